/* Recovers the source line of each compiled object. Each scene is decompiled to tokens in the
 * order in which it was written, and align.c matches those with the tokens under the scene's
 * header in the source. An object with no match takes the place of a neighbour. */
#include "scenes/languages/ink/match/locate.h"

#include "model/limits.h"
#include "scenes/languages/ink/match/align.h"
#include "scenes/languages/ink/load/terms.h"

/* A run of up to this many source words that the story lacks could be names of constants or
 * labels, and so does not show that the export is out of date. */
enum { MOST_UNMATCHED_WORDS = 3 };

/* Objects that share a place: a term, or a container without what is in it. */
typedef struct {
    InkTerm term;
    guint first_token, end_token;
    /* A unit that only introduces what follows, such as a condition, takes the place of the next
     * matched unit, if that unit's index is below this one. */
    guint lead_end;
    Place place; /* NOWHERE until it is found */
} Unit;

typedef struct {
    InkStory *story;
    Arena *scratch;
    GArray *units, *tokens; /* of the scene in hand */
    bool *is_listed;        /* by container */
    bool found_label;
    Place difference;
} Locator;

static Unit *unit_at(const Locator *locator, guint i) {
    return &g_array_index(locator->units, Unit, i);
}

static void place_deeply(InkObject *object, Place place) {
    object->place = place;
    const InkContainer *container = object->container;
    for (int32_t i = 0; container && i < container->count; i++)
        place_deeply(&container->content[i], place);
    for (int32_t i = 0; container && i < container->named_count; i++)
        place_deeply(container->named[i]->object, place);
}

/* ---- a scene in the order written ---- */

/* Parameters, and the return addresses of choices, have no words of their own. */
static bool is_compilers_own(InkTerm term) {
    return term.last->kind == INK_ASSIGN && (term.first == term.last || *term.last->text == '$');
}

static void add_tokens(Locator *locator, InkTerm term) {
    const char *code = term.code, *text = term.text;
    if (term.kind == TERM_CHOICE)
        g_array_append_vals(locator->tokens, &(InkToken){.text = INK_BULLET}, 1);
    if (term.kind == TERM_DIVERT) code = arena_printf(locator->scratch, "->%s", code);
    if (term.kind == TERM_NESTED && term.first->container->role == INK_ROLE_LABEL)
        text = term.first->container->name;
    if (is_compilers_own(term)) return;
    ink_tokenize(code, NOWHERE, locator->scratch, locator->tokens);
    ink_tokenize(text, NOWHERE, locator->scratch, locator->tokens);
}

static guint add_unit(Locator *locator, InkTerm term, bool is_written) {
    Unit unit = {term, locator->tokens->len, 0, 0, NOWHERE};
    if (is_written) add_tokens(locator, term);
    unit.end_token = locator->tokens->len;
    g_array_append_val(locator->units, unit);
    return locator->units->len - 1;
}

static void list_inside(Locator *locator, InkContainer *container, int depth);

static void list_container(Locator *locator, InkContainer *container, int depth, bool leads) {
    if (locator->is_listed[container->id] || container->scene == container ||
        container == locator->story->declarations)
        return;
    locator->is_listed[container->id] = true;
    InkObject *object = container->object;
    guint unit = add_unit(locator, (InkTerm){TERM_NESTED, object, object, "", ""}, true);
    if (!ink_is_start_text(container)) list_inside(locator, container, depth + 1);
    if (leads) unit_at(locator, unit)->lead_end = locator->units->len;
}

/* A choice's body is written after the choice, but stored beside it or beside its wrapper. */
static InkContainer *body_of(const InkObject *choice) {
    InkContainer *body = choice->target.container;
    bool is_near = body->parent == choice->parent || body->parent == choice->parent->parent;
    return is_near && body->parent && body->object->index < 0 ? body : NULL;
}

static void list_inside(Locator *locator, InkContainer *container, int depth) {
    if (depth > 4 * LIMIT_INK_NESTING) return;
    bool is_sequence = ink_is_sequence(container), is_head = is_sequence || ink_arm_of(container);
    g_autoptr(GArray) leading = g_array_new(FALSE, FALSE, sizeof(guint));
    INK_EACH_TERM(locator->scratch, container, term) {
        if (term.kind == TERM_NESTED) {
            list_container(locator, term.first->container, depth, true);
            continue;
        }
        guint unit = add_unit(locator, term, !is_sequence);
        if (is_head || term.kind == TERM_CONDITION) g_array_append_val(leading, unit);
        if (term.kind != TERM_CHOICE) continue;
        if (container->named_count == 1 && ink_is_start_text(container->named[0]))
            list_container(locator, container->named[0], depth, false);
        if (body_of(term.last)) list_container(locator, body_of(term.last), depth, false);
    }
    for (int32_t i = 0; i < container->named_count; i++)
        list_container(locator, container->named[i], depth, true);
    for (guint i = 0; i < leading->len; i++)
        unit_at(locator, g_array_index(leading, guint, i))->lead_end = locator->units->len;
}

/* ---- places ---- */

static void note_difference(Locator *locator, Place place) {
    if (locator->difference.file < 0) locator->difference = place;
}

static void take_matches(Locator *locator, const InkSection *section, const int32_t *matches) {
    for (guint i = 0; i < locator->units->len; i++) {
        Unit *unit = unit_at(locator, i);
        for (guint t = unit->first_token; t < unit->end_token && unit->place.file < 0; t++) {
            if (matches[t] < 0) continue;
            const InkToken *token = &g_array_index(section->tokens, InkToken, matches[t]);
            unit->place = token->place;
            if (!token->label || unit->term.kind != TERM_CHOICE) continue;
            unit->term.last->target.container->label =
                arena_strdup(locator->story->arena, token->label);
            locator->found_label = true;
        }
    }
}

static void fill_gaps(Locator *locator, Place start) {
    guint next = locator->units->len; /* the nearest with a match */
    for (guint i = locator->units->len; i-- > 0;) {
        Unit *unit = unit_at(locator, i);
        if (unit->place.file >= 0)
            next = i;
        else if (next < unit->lead_end)
            unit->place = unit_at(locator, next)->place;
    }
    for (guint i = 0; i < locator->units->len; i++) {
        Unit *unit = unit_at(locator, i);
        if (unit->place.file < 0) unit->place = i ? unit[-1].place : start;
        for (InkObject *object = unit->term.first; object <= unit->term.last; object++)
            if (unit->term.kind != TERM_NESTED || ink_is_start_text(object->container))
                place_deeply(object, unit->place);
            else
                object->place = unit->place;
    }
}

/* Notes where the source and the story differ. Only prose and choices are compared, since
 * different code can compile alike. */
static void find_differences(Locator *locator, const InkSection *section, const int32_t *matches) {
    const InkToken *theirs = (const InkToken *)section->tokens->data;
    g_autoptr(GHashTable) words = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree bool *is_matched = g_new0(bool, section->tokens->len + 1);
    for (guint t = 0; t < section->tokens->len; t++)
        g_hash_table_add(words, (gpointer)theirs[t].text);
    for (guint i = 0; i < locator->units->len; i++) {
        const Unit *unit = unit_at(locator, i);
        for (guint t = unit->first_token; t < unit->end_token; t++) {
            const char *word = g_array_index(locator->tokens, InkToken, t).text;
            if (matches[t] >= 0)
                is_matched[matches[t]] = true;
            else if (unit->term.kind == TERM_WORDS && !g_hash_table_contains(words, word))
                note_difference(locator, unit->place);
        }
    }
    for (guint t = 0, unmatched = 0; t < section->tokens->len; t++) {
        unmatched = is_matched[t] || theirs[t].is_logic ? 0 : unmatched + 1;
        if (unmatched > MOST_UNMATCHED_WORDS)
            note_difference(locator, theirs[t - MOST_UNMATCHED_WORDS].place);
    }
}

static void locate_scene(Locator *locator, InkContainer *scene, const InkSection *section) {
    g_array_set_size(locator->units, 0);
    g_array_set_size(locator->tokens, 0);
    scene->object->place = section->place;
    if (section->is_function && scene->role == INK_ROLE_KNOT) scene->role = INK_ROLE_FUNCTION;
    list_inside(locator, scene, 0);
    g_autofree int32_t *matches = ink_align(locator->tokens, section->tokens);
    take_matches(locator, section, matches);
    fill_gaps(locator, section->place);
    find_differences(locator, section, matches);
}

static void locate_scenes(Locator *locator, const InkOutline *outline, int32_t main) {
    InkStory *story = locator->story;
    locator->is_listed = arena_alloc(locator->scratch, (size_t)story->container_count);
    locator->difference = NOWHERE;
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    for (int32_t i = 0; i < story->container_count; i++) {
        InkContainer *scene = story->containers[i];
        if (scene != story->root && scene->scene != scene) continue;
        InkSection *section =
            g_hash_table_lookup(outline->by_name, scene->scene ? ink_scene_name(story, scene) : "");
        if (section) locate_scene(locator, scene, section);
        g_hash_table_add(met, section);
    }
    for (guint i = 0; i < outline->sections->len; i++) {
        const InkSection *section = outline->sections->pdata[i];
        if (!g_hash_table_contains(met, section)) note_difference(locator, section->place);
    }
    if (g_hash_table_contains(met, NULL)) note_difference(locator, (Place){main, 0, 0});
}

/* Each value comes before the name that it is given to. */
static void locate_declarations(InkContainer *declarations, const InkOutline *outline) {
    const InkToken *name = NULL;
    for (int32_t i = declarations->count - 1; i >= 0; i--) {
        InkObject *object = &declarations->content[i];
        if (object->kind == INK_ASSIGN)
            name = g_hash_table_lookup(outline->declarations, object->text);
        if (name) place_deeply(object, name->place);
    }
}

Place ink_locate(InkStory *story, const Sources *sources, int32_t main) {
    g_autoptr(GArray) units = g_array_new(FALSE, FALSE, sizeof(Unit));
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(InkToken));
    Locator locator = {story, arena_new(), units, tokens, NULL, false, NOWHERE};
    InkOutline outline = ink_outline(sources, main, locator.scratch);
    locate_scenes(&locator, &outline, main);
    /* Conditions and diverts that name a choice can be spelled only now. */
    if (locator.found_label) locate_scenes(&locator, &outline, main);
    if (story->declarations) locate_declarations(story->declarations, &outline);
    ink_outline_clear(&outline);
    arena_free(locator.scratch);
    return locator.difference;
}
