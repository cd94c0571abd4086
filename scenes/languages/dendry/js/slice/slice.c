/* Decides what is kept, by marking the dependence graph backward from what play needs: conditions,
 * the engine's state and whatever the user asks for. Numbers that nothing reads are kept too unless
 * they need a browser, and so is the text of a transcript where that is safe. */
#include "scenes/languages/dendry/js/slice/definitions.h"
#include "model/util/path.h"
#include "scenes/languages/dendry/js/slice/slicer.h"

#include <string.h>

enum { MOST_REFUSALS = 10, QUOTED_LETTERS = 50 };

/* ---- what is wanted ---- */

typedef struct {
    Slicer *s;
    GPtrArray *read;  /* the names of the qualities that the engine or the user reads */
    GPtrArray *shown; /* of Vertex: the results of the pieces in text */
} Wants;

static Vertex *want_result(Wants *wants, const DryCode *code) {
    Vertex *result = slicer_vertex(wants->s);
    g_hash_table_insert(wants->s->results, (gpointer)code, result);
    return result;
}

static void want_condition(Wants *wants, const DryCode *code) {
    if (code) want_result(wants, code)->is_root = true;
}

static void want_spans(Wants *wants, const DrySpan *span) {
    for (; span; span = span->next) {
        if (span->insert) g_ptr_array_add(wants->shown, want_result(wants, span->insert));
        if (span->condition) g_ptr_array_add(wants->shown, want_result(wants, span->condition));
        want_spans(wants, span->if_it_holds);
    }
}

static void want_text(Wants *wants, const DryText *text) {
    for (; text; text = text->next) want_spans(wants, text->spans);
}

static void want_entry(Wants *wants, const DryEntry *entry) {
    want_condition(wants, entry->view_if);
    want_condition(wants, entry->choose_if);
    want_text(wants, entry->title);
    want_text(wants, entry->subtitle);
    want_text(wants, entry->unavailable_subtitle);
}

static void want_targets(Wants *wants, const DryTarget *target) {
    for (; target; target = target->next) {
        want_condition(wants, target->condition);
        if (target->kind == DRY_TO_QUALITY) g_ptr_array_add(wants->read, g_strdup(target->name));
    }
}

/* Something other than code gives the quality a number. */
static void note_set(Slicer *s, const char *prefix, const char *name) {
    g_autofree char *whole = g_strconcat(prefix, name, NULL);
    slicer_cell(s, QUALITIES, whole)->value.flags |= MAY_BE_NUMBER;
}

static void want_scene(Wants *wants, const DryScene *scene) {
    want_entry(wants, &scene->entry);
    want_text(wants, scene->text);
    want_condition(wants, scene->max_visits_var);
    for (const DryOption *option = scene->options; option; option = option->next)
        want_entry(wants, &option->entry);
    const DryTarget *const targets[] = {scene->call,          scene->go_to,
                                        scene->go_to_ref,     scene->set_jump,
                                        scene->check_success, scene->check_failure};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) want_targets(wants, targets[i]);
    if (scene->check_quality) g_ptr_array_add(wants->read, g_strdup(scene->check_quality));
    if (scene->achievement) {
        note_set(wants->s, "achievement_", scene->achievement);
        note_set(wants->s, "game_achievement_", scene->achievement);
    }
}

/* The user's expressions are not parsed yet, so any word or quoted text in one may be a quality. */
static void want_words(Wants *wants, const char *text) {
    for (const char *at = text ? text : ""; *at; at++) {
        const char *close = *at == '"' ? strchr(at + 1, '"') : NULL;
        if (close) g_ptr_array_add(wants->read, g_strndup(at + 1, (size_t)(close - at - 1)));
        size_t length = 0;
        while (g_ascii_isalnum(at[length]) || at[length] == '_' || at[length] & 0x80) length++;
        if (length) g_ptr_array_add(wants->read, g_strndup(at, length));
        if (length) at += length - 1;
    }
}

static void want_what_is_asked(Wants *wants) {
    const Ast *ast = wants->s->ast;
    const Manifest *manifest = ast->manifest;
    const Word *const lists[] = {manifest->track, manifest->metrics, manifest->carry};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const Word *word = lists[i]; word; word = word->next)
            want_words(wants, word->word.text);
    for (const Entry *goal = manifest->goals; goal; goal = goal->next)
        want_words(wants, goal->name.text);
    for (const Entry *variable = manifest->variables; variable; variable = variable->next)
        note_set(wants->s, "", variable->name.text);
    for (const FunctionEntry *function = manifest->functions; function; function = function->next) {
        want_words(wants, function->statements.text);
        want_words(wants, function->gives.text);
    }
    want_words(wants, manifest->given.text);
    for (int32_t file = 0; file < sources_count(ast->sources); file++) {
        const Source *source = sources_at(ast->sources, file);
        if (source->kind == SOURCE_CHOOSER || source->kind == SOURCE_ARGUMENT)
            want_words(wants, source->text);
    }
}

static void find_wants(Wants *wants) {
    const DryGame *game = wants->s->game;
    for (int i = 0; i < game->scene_count; i++) want_scene(wants, game->scenes[i]);
    for (const DryQuality *quality = game->qualities; quality; quality = quality->next) {
        want_condition(wants, quality->is_valid);
        note_set(wants->s, "", quality->id);
    }
    want_what_is_asked(wants);
}

/* ---- marking ---- */

/* Passes a mark on to all that depend on a vertex that has it, except through what is kept. */
static void spread(Slicer *s, int mark) {
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    for (guint i = 0; i < s->vertices->len; i++) {
        Vertex *vertex = s->vertices->pdata[i];
        if (vertex->foreign) vertex->marks |= mark;
        if (vertex->marks & MARK_KEPT) vertex->marks &= ~mark;
        if (vertex->marks & mark) g_ptr_array_add(stack, vertex);
    }
    while (stack->len) {
        const Vertex *vertex = g_ptr_array_steal_index_fast(stack, stack->len - 1);
        for (const Link *link = vertex->needed_by; link && !vertex->is_optional;
             link = link->next) {
            Vertex *user = link->item;
            if (user->marks & (mark | MARK_KEPT)) continue;
            user->marks |= mark;
            g_ptr_array_add(stack, user);
        }
    }
}

/* Keeps a vertex and all that it needs, nearest first. The optional ones among those are only added
 * to `optional`, which may be NULL. */
static void keep(Vertex *first, int marks, GPtrArray *optional) {
    if (first->marks & MARK_KEPT) return;
    first->marks |= marks;
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, first);
    for (guint i = 0; i < queue->len; i++) {
        const Vertex *vertex = queue->pdata[i];
        for (const Link *link = vertex->needs; link; link = link->next) {
            Vertex *needed = link->item;
            if (needed->marks & MARK_KEPT) continue;
            if (needed->is_optional) {
                if (optional) g_ptr_array_add(optional, needed);
                continue;
            }
            needed->marks |= marks;
            needed->kept_for = vertex;
            g_ptr_array_add(queue, needed);
        }
    }
}

/* Numbers, truths and the strings that are written out in the game cost next to nothing. */
static bool is_worth_keeping(const Cell *cell) {
    if (cell->vertex->marks & MARK_FOREIGN || cell->is_given_built_string) return false;
    if (cell->value.flags & (MAY_BE_NUMBER | MAY_BE_BOOLEAN)) return true;
    return !cell->value.objects && !(cell->value.flags & (MAY_BE_BUILT | MAY_BE_LOOKED_UP));
}

static bool decides_exception(const Cell *cell) {
    const Vertex *first = cell->vertex;
    while (first->kept_for) first = first->kept_for;
    return first->throws_at || (cell->presence && cell->presence->marks & MARK_KEPT);
}

static bool needs_cell(const Cell *cell, bool for_exceptions) {
    return for_exceptions ? decides_exception(cell) : (cell->vertex->marks & MARK_KEPT) != 0;
}

/* Whether the slice so far needs a quality, or else needs it to tell whether a statement throws.
 * NULL stands for any quality. */
static bool is_needed(Slicer *s, const char *quality, bool for_exceptions) {
    const Object *qualities = s->objects->pdata[QUALITIES];
    for (const Link *link = qualities->cells; link; link = link->next) {
        const Cell *cell = link->item;
        if (needs_cell(cell, for_exceptions) && (!quality || patterns_overlap(quality, cell->key)))
            return true;
    }
    return false;
}

static bool is_read_outside(const Cell *cell, const DryScene *scene) {
    for (const Link *link = cell->readers; link; link = link->next) {
        const DryCode *code = link->item;
        if (code && code->scene != scene) return true;
    }
    return false;
}

/* The first write of a sidebar's that play needs, as if its hook made it; or NULL. */
static const DryHookWrite *needed_sidebar_write(Slicer *s, bool for_exceptions) {
    const SidebarWrite *first = NULL;
    for (const Link *link = s->sidebar_writes; link; link = link->next) {
        const SidebarWrite *write = link->item;
        const Cell *cell = write->cell;
        /* A local is needed only for the sake of another write, which makes the better message. */
        bool is_outside = is_read_outside(cell, write->hook->sidebar);
        if (needs_cell(cell, for_exceptions) &&
            (is_outside || (cell->vertex->quality && !for_exceptions)))
            first = write;
    }
    if (!first) return NULL;
    const char *quality = first->cell->vertex->quality;
    DryHookWrite *write = ARENA_NEW(s->arena, DryHookWrite);
    *write = (DryHookWrite){.hook = first->hook->hook,
                            .sidebar = first->hook->sidebar,
                            .place = first->place,
                            .quality = quality && !pattern_has_wildcard(quality) ? quality : NULL};
    return write;
}

/* The page's hooks are never run, so none may change what play reads. One is reported at a time. */
static void refuse_hooks(Slicer *s, bool for_exceptions) {
    const DryHookWrite *write = s->game->hook_writes;
    while (write && (write->sidebar ||
                     (!write->starts_scene && !is_needed(s, write->quality, for_exceptions))))
        write = write->next;
    if (!write) write = needed_sidebar_write(s, for_exceptions);
    if (!write) return;
    s->game->hook_writes = NULL;
    s->sidebar_writes = NULL;
    g_autofree char *how =
        write->sidebar
            ? g_strdup_printf("runs the scene \"%s\" for a sidebar, which ", write->sidebar->id)
            : g_strdup("");
    g_autofree char *where = write->is_in_usual_script
                                 ? g_strdup_printf("out/html/game.js:%d: ", write->place.line)
                                 : g_strdup("");
    g_autofree char *what =
        write->quality
            ? g_strdup_printf("changes the quality \"%s\", which play reads", write->quality)
            : g_strdup(write->starts_scene ? "starts a scene"
                                           : "changes a quality that play may read");
    diagnose_error(s->ast->diagnostics, write->is_in_usual_script ? NOWHERE : write->place,
                   "%sthe page runs window.%s by itself, which cannot be simulated, and it %s%s",
                   where, write->hook, how, what);
    diagnose_hint(s->ast->diagnostics,
                  "make the change in a scene, or in a stand-in for one of its lines, and put "
                  "\"window.%s = null\" last under dendry: {javascript: [...]} in game.yaml",
                  write->hook);
}

/* Warns, once for a line, of the exceptions that play depends on and that need a browser. */
static void warn_of_exceptions(Slicer *s, const GPtrArray *optional) {
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < optional->len; i++) {
        const Vertex *vertex = optional->pdata[i];
        if (!vertex->throws_at || vertex->marks & MARK_KEPT) continue;
        Place place = vertex->throws_at->place;
        if (g_hash_table_add(lines, g_strdup_printf("%d:%d", place.file, place.line)))
            diagnose_warning(s->ast->diagnostics, place,
                             "only a browser can tell whether this throws and ends its block, so "
                             "it is taken not to");
    }
}

static void keep_for_play(Slicer *s) {
    g_autoptr(GPtrArray) optional = g_ptr_array_new();
    spread(s, MARK_FOREIGN);
    for (guint i = 0; i < s->vertices->len; i++) {
        Vertex *vertex = s->vertices->pdata[i];
        if (vertex->is_root) keep(vertex, MARK_KEPT, optional);
    }
    refuse_hooks(s, false);
    const Object *qualities = s->objects->pdata[QUALITIES];
    for (const Link *link = qualities->cells; link; link = link->next) {
        Cell *cell = link->item;
        if (is_worth_keeping(cell)) keep(cell->vertex, MARK_KEPT, optional);
    }
    spread(s, MARK_COSTLY);
    for (guint i = 0; i < optional->len; i++) {
        Vertex *vertex = optional->pdata[i];
        int left_out = MARK_FOREIGN | (vertex->throws_at ? 0 : MARK_COSTLY);
        if (!(vertex->marks & left_out)) keep(vertex, MARK_KEPT, optional);
    }
    warn_of_exceptions(s, optional);
    refuse_hooks(s, true);
}

/* A piece of text stays if all that it reads does. A transcript keeps more for its sake. */
static void keep_for_text(Slicer *s, const GPtrArray *shown) {
    for (guint i = 0; i < s->vertices->len; i++) {
        Vertex *vertex = s->vertices->pdata[i];
        if (vertex->quality && vertex->needs) vertex->marks |= MARK_NARRATED;
    }
    int left_out = MARK_UNSHOWABLE | (s->ast->is_narrating ? 0 : MARK_NARRATED);
    spread(s, MARK_NARRATED);
    spread(s, MARK_UNSHOWABLE);
    for (guint i = 0; i < shown->len; i++) {
        Vertex *result = shown->pdata[i];
        if (!(result->marks & left_out)) keep(result, MARK_KEPT | MARK_SHOWN, NULL);
    }
}

/* The page can run a function that it is given whenever it likes, as at a click. That makes it the
 * game's host, unless play reads nothing that the function writes. */
static void note_host(Slicer *s) {
    for (const Link *link = s->writers; link; link = link->next) {
        const char *names = ((const JsNode *)link->item)->flags;
        s->ast->has_host |= !names;
        g_auto(GStrv) qualities = g_strsplit(names ? names : "", "\n", -1);
        for (char **name = qualities; *name; name++) {
            const Cell *cell = slicer_cell(s, QUALITIES, *name);
            int marks = cell->vertex->marks;
            for (const Link *other = cell->overlapping; other; other = other->next)
                marks |= ((const Cell *)other->item)->vertex->marks;
            s->ast->has_host |= (marks & MARK_KEPT) != 0;
        }
    }
}

/* ---- refusing ---- */

static void hint_stand_in(Ast *ast, const JsNode *node) {
    g_autofree char *file = node->place.file < 0
                                ? g_strdup("FILE")
                                : path_name(sources_at(ast->sources, node->place.file)->name);
    diagnose_hint(ast->diagnostics,
                  "say what happens instead in game.yaml, as dendry: {stand_ins: {\"%s:%d\": "
                  "JAVASCRIPT}}; a stand-in can also be for a name or a call, and dendry: "
                  "{javascript: out/html/game.js} reads the page's functions",
                  file, node->place.line);
}

void js_refuse(Ast *ast, const JsNode *node, const char *what) {
    diagnose_error(ast->diagnostics, node->place, "play depends on %s, which cannot be simulated",
                   what);
    hint_stand_in(ast, node);
}

static void refuse(Slicer *s, const Vertex *vertex) {
    const JsNode *node = vertex->foreign;
    g_autoptr(GString) what = g_string_new(NULL);
    if (node->kind == JS_NODE_UNSUPPORTED || node->kind == JS_NODE_FUNCTION || !node->source) {
        g_string_append(what, node->kind == JS_NODE_UNSUPPORTED ? node->text
                              : node->kind == JS_NODE_FUNCTION  ? "a function as a value"
                                                                : "this code");
    } else {
        g_autofree char *source = g_strndup(node->source, (size_t)node->source_length);
        source[strcspn(source, "\n")] = '\0';
        g_autofree char *start =
            g_utf8_substring(source, 0, MIN(QUOTED_LETTERS, g_utf8_strlen(source, -1)));
        g_string_append_printf(what, "\"%s\"", start);
    }
    while (vertex && !vertex->quality) vertex = vertex->kept_for;
    if (vertex && !pattern_has_wildcard(vertex->quality))
        g_string_append_printf(what, " (through the quality \"%s\")", vertex->quality);
    js_refuse(s->ast, node, what->str);
}

static bool refuse_all(Slicer *s) {
    int count = 0;
    for (guint i = 0; i < s->vertices->len && count < MOST_REFUSALS; i++) {
        const Vertex *vertex = s->vertices->pdata[i];
        if (!vertex->foreign || !(vertex->marks & MARK_KEPT)) continue;
        refuse(s, vertex);
        count++;
    }
    return count > 0;
}

/* ---- the pass ---- */

static void object_clear(gpointer object) { g_hash_table_unref(((Object *)object)->cells_by_key); }

void js_slice(Ast *ast, DryGame *game) {
    g_autoptr(GHashTable) assigned = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) from_page = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) reaching = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) objects_by_node = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) statements = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) stale = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) vertices = g_ptr_array_new();
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
    Slicer s = {.ast = ast,
                .game = game,
                .arena = arena_new(),
                .sets = sets_new(),
                .assigned = assigned,
                .from_page = from_page,
                .reaching = reaching,
                .variables = variables,
                .objects = g_ptr_array_new_with_free_func(object_clear),
                .objects_by_node = objects_by_node,
                .stale = stale,
                .vertices = vertices,
                .statements = statements,
                .results = results,
                .jumps = jumps};
    s.qualities = slicer_object(&s, NULL, false).objects;
    slicer_object(&s, NULL, false);

    slicer_read_globals(&s);
    for (DryCode *code = game->code; code; code = code->next_in_game)
        if (!code->is_logic) js_find_definitions(code->body, s.arena, reaching);
    g_autoptr(GPtrArray) read = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    find_wants(&(Wants){&s, read, shown});
    slicer_run(&s);

    s.user = slicer_vertex(&s);
    s.user->is_root = true;
    for (guint i = 0; i < read->len; i++) {
        Set name = strings_of(s.sets, read->pdata[i]);
        if (name != strings_of(s.sets, ANY_TEXT)) slicer_read(&s, s.qualities, name);
    }
    keep_for_play(&s);
    if (!refuse_all(&s)) {
        note_host(&s);
        keep_for_text(&s, shown);
        slicer_note_losses(&s);
        slicer_sweep(&s);
    }
    g_ptr_array_unref(s.objects);
    sets_free(s.sets);
    arena_free(s.arena);
}
