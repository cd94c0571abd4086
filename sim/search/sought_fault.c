/* Finds the code of a line from the places that instructions keep, and the links that lead to it.
 */
#include "sim/search/sought_fault.h"

#include "model/util/path.h"

#include <string.h>

static char *find_file(const Program *program, const char *name, const char **file) {
    const char *other = NULL;
    for (int32_t at = 0; at < program->code_size; at++) {
        const char *own = program->sites[at].file;
        if (!own || (!path_ends_in(own, name) && !path_ends_in(name, own))) continue;
        if (*file && !g_str_equal(*file, own)) other = *file;
        *file = own;
        if (g_str_equal(own, name)) return NULL;
    }
    if (other) return g_strdup_printf("\"%s\" could be %s or %s", name, other, *file);
    return *file ? NULL : g_strdup_printf("the game has no script \"%s\"", name);
}

static bool is_at(SourceLine place, const char *file, int32_t line) {
    return line == place.line && g_strcmp0(file, place.file) == 0;
}

/* False if the line has no code. */
static bool mark_links(const Program *program, SoughtFault *fault) {
    const StoryGraph *graph = program->story_graph;
    g_autofree bool *is_link = g_new0(bool, (gsize)program->code_size);
    g_autofree bool *leads_there = g_new0(bool, (gsize)program->code_size);
    for (int32_t i = 0; i < graph->link_count; i++)
        if (graph->links[i].address >= 0) is_link[graph->links[i].address] = true;
    bool has_code = false;
    for (int32_t at = 0, latest = 0; at < program->code_size; at++) {
        const CodePlace *site = &program->sites[at];
        if (is_link[at]) latest = at;
        if (is_at(fault->place, site->file, site->line) ||
            is_at(fault->place, site->caller.file, site->caller.line))
            has_code = leads_there[latest] = true;
    }
    for (int32_t i = 0; i < graph->link_count; i++)
        fault->follows[i] = graph->links[i].address >= 0 && leads_there[graph->links[i].address];
    return has_code;
}

SoughtFault *sought_fault_find(const Program *program, const char *word, char **complaint) {
    const char *colon = strrchr(word, ':');
    gint64 line = 0;
    if (!colon || !g_ascii_string_to_signed(colon + 1, 10, 1, INT32_MAX, &line, NULL)) {
        *complaint = g_strdup_printf("a fault is given as FILE:LINE, and \"%s\" is not", word);
        return NULL;
    }
    g_autofree char *name = g_strndup(word, (gsize)(colon - word));
    g_autoptr(SoughtFault) fault = g_new(SoughtFault, 1);
    *fault =
        (SoughtFault){{NULL, (int32_t)line}, g_new0(bool, (gsize)program->story_graph->link_count)};
    *complaint = find_file(program, name, &fault->place.file);
    if (*complaint) return NULL;
    if (mark_links(program, fault)) return g_steal_pointer(&fault);
    *complaint = g_strdup_printf("nothing is played at %s, so no game can stop there", word);
    return NULL;
}

void sought_fault_free(SoughtFault *fault) {
    if (!fault) return;
    g_free(fault->follows);
    g_free(fault);
}

bool sought_fault_stopped(const SoughtFault *fault, const Game *game) {
    const GameEnd *end = &game->state.end;
    if (!game->state.over || !end->site || end->fault == PAST_CHOICES) return false;
    return is_at(fault->place, end->site->file, end->site->line) ||
           is_at(fault->place, end->detail.caller.file, end->detail.caller.line);
}
