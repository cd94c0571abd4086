/* The spelling of ids, and what one means in the scene where it is written: the innermost scene of
 * that name, as with lexical scope. */
#include "model/util/text.h"
#include "scenes/languages/dendry/read/reader.h"

#include <string.h>

enum { MOST_SUGGESTIONS = 20 };

static const char *const BUILT_IN[] = {
    [DRY_TO_PREVIOUS] = "prevScene", [DRY_TO_PREVIOUS_TOP] = "prevTopScene",
    [DRY_TO_JUMP] = "jumpScene",     [DRY_TO_BEFORE_SPECIAL] = "backSpecialScene",
    [DRY_TO_RETURN] = "returnScene",
};

bool dry_is_id_letter(char letter) {
    return g_ascii_isalnum(letter) || letter == '_' || letter == '-';
}

const char *dry_id_end(const char *at, const char *end) {
    const char *start = at;
    while (at < end && (dry_is_id_letter(*at) ||
                        (*at == '.' && at > start && at + 1 < end && dry_is_id_letter(at[1]))))
        at++;
    return at;
}

const char *dry_relative_id_end(const char *at, const char *end) {
    while (at < end && *at == '.') at++;
    return dry_id_end(at, end);
}

bool dry_is_id(DrySlice slice) {
    return slice.start < slice.end && dry_id_end(slice.start, slice.end) == slice.end;
}

bool dry_is_quality_name(DrySlice slice) {
    return dry_is_id(slice) && g_ascii_isalpha(*slice.start) && !dry_find(slice, ".");
}

DryTargetKind dry_built_in(const char *id) {
    for (DryTargetKind kind = DRY_TO_PREVIOUS; kind <= DRY_TO_RETURN; kind++)
        if (g_str_equal(id, BUILT_IN[kind])) return kind;
    return DRY_TO_SCENE;
}

static gint compare_with_scene(gconstpointer id, gconstpointer scene) {
    return strcmp(id, (*(DryScene *const *)scene)->id);
}

DryScene *dry_find_scene(const DryGame *game, const char *id) {
    DryScene **found = bsearch(id, (const void *)game->scenes_by_id, (size_t)game->scene_count,
                               sizeof(DryScene *), compare_with_scene);
    return found ? *found : NULL;
}

void dry_suggest_scene(DryReader *reader, const char *id) {
    if (reader->suggestions++ >= MOST_SUGGESTIONS) return;
    Spelling spelling = spelling_of(id);
    const char *elsewhere = NULL;
    for (int i = 0; i < reader->game->scene_count; i++) {
        const DryScene *scene = reader->game->scenes[i];
        const char *dot = strrchr(scene->id, '.');
        bool is_near = scene->place.file == reader->file->index;
        spelling_offer(&spelling, scene->id);
        if (dot && g_str_equal(dot + 1, id) && (is_near || !elsewhere))
            elsewhere = scene->id;
        else if (dot && is_near)
            spelling_offer(&spelling, dot + 1);
    }
    diagnose_suggest(reader->diagnostics, elsewhere ? elsewhere : spelling.best);
}

/* Drops the last part of an id. False if it had none. */
static bool go_up(GString *scope) {
    const char *dot = strrchr(scope->str, '.');
    bool had_part = scope->len > 0;
    g_string_truncate(scope, dot ? (gsize)(dot - scope->str) : 0);
    return had_part;
}

static bool find_within(DryReader *reader, const GString *scope, const char *name,
                        DryTarget *target) {
    g_autofree char *id = g_strconcat(scope->str, scope->len && *name ? "." : "", name, NULL);
    target->scene = dry_find_scene(reader->game, id);
    target->kind = dry_built_in(id);
    target->name = target->scene ? target->scene->id : BUILT_IN[target->kind];
    return target->name;
}

DryTarget *dry_resolve(DryReader *reader, DrySlice id) {
    const char *written = dry_copy(reader, id);
    size_t dots = strspn(written, ".");
    const char *name = written + dots;
    bool is_global = !reader->scene || (dots == 1 && *name), is_in_reach = true;
    g_autoptr(GString) scope = g_string_new(is_global ? "" : reader->scene->id);
    for (size_t up = 1; up < dots && is_in_reach; up++) is_in_reach = go_up(scope);

    DryTarget *target = ARENA_NEW(reader->arena, DryTarget);
    target->place = dry_place(reader, id.start);
    for (; is_in_reach; is_in_reach = !dots && go_up(scope))
        if (find_within(reader, scope, name, target)) return target;
    dry_error(reader, id.start, "there is no scene \"%.*s\"", DRY_QUOTE(id));
    dry_suggest_scene(reader, name);
    return NULL;
}
