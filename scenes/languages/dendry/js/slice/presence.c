/* A loop over the qualities can tell that one is there without reading it. So a write that the
 * slice removes leaves its key behind, holding undefined. That is spared where every such loop
 * first tests for a number, as in `if (key.endsWith('_won') && Q[key] === 1)`. */
#include "scenes/languages/dendry/js/slice/slicer.h"

static bool tests_value(const JsNode *test, const char *key) {
    if (js_is(test, JS_NODE_BINARY, "&&"))
        return tests_value(test->a, key) || tests_value(test->b, key);
    return (js_is(test, JS_NODE_BINARY, "===") || js_is(test, JS_NODE_BINARY, "==")) &&
           test->b->kind == JS_NODE_NUMBER && test->a->kind == JS_NODE_MEMBER &&
           js_is(test->a->a, JS_NODE_NAME, "Q") && js_is(test->a->b, JS_NODE_NAME, key);
}

static const char *key_of(const JsNode *loop) {
    return (loop->a->kind == JS_NODE_DECLARE ? loop->a->a : loop->a)->text;
}

/* A method such as `filter` also counts its rounds, in statements that quote the call. */
static bool only_prepares(const JsNode *statement, const JsNode *loop) {
    return statement->kind == JS_NODE_DECLARE ||
           (statement->kind == JS_NODE_EXPRESSION && statement->a->kind == JS_NODE_UPDATE &&
            statement->source == loop->source);
}

static bool needs_a_value(const JsNode *loop) {
    const char *key = key_of(loop);
    for (const JsNode *node = loop->d->list; node; node = node->next) {
        bool is_tested = node->kind == JS_NODE_IF && !node->c && tests_value(node->a, key);
        if (!is_tested && !only_prepares(node, loop)) return false;
    }
    return true;
}

static bool lists_qualities(const JsNode *node) {
    return node && node->kind == JS_NODE_CALL && js_is(node->list, JS_NODE_NAME, "Q") &&
           !g_strcmp0(js_member_name(node->a), "keys");
}

typedef struct {
    const JsNode *list; /* the local that was last declared as Object.keys(Q), or NULL */
    int unexplained;    /* lists that are not known to go to a loop that needs a value */
} Lists;

static bool count_list(JsNode *node, void *context) {
    Lists *lists = context;
    const char *name = lists->list ? lists->list->text : NULL;
    if (node->kind == JS_NODE_DECLARE && lists_qualities(node->b)) {
        lists->list = node->a;
        lists->unexplained += name != NULL;
        return false;
    }
    if (node->kind == JS_NODE_FOR_IN && js_is(node->b, JS_NODE_NAME, "Q"))
        lists->unexplained += !needs_a_value(node);
    if (node->kind == JS_NODE_FOR_OF &&
        (lists_qualities(node->b) || (name && js_is(node->b, JS_NODE_NAME, name))))
        lists->unexplained -= needs_a_value(node);
    lists->unexplained += lists_qualities(node) || (name && js_is(node, JS_NODE_NAME, name));
    return true;
}

bool slicer_sees_bare_keys(const DryGame *game) {
    for (const DryCode *code = game->code; code; code = code->next_in_game) {
        Lists lists = {0};
        if (!code->is_logic) js_walk(code->body, count_list, &lists);
        if (lists.unexplained) return true;
    }
    return false;
}

void slicer_note_key(Slicer *s, const JsNode *target) {
    if (!s->sees_bare_keys || !s->statement || !js_is(target->a, JS_NODE_NAME, "Q")) return;
    Statement *statement = g_steal_pointer(&s->statement);
    Vertex *user = s->user;
    s->user = statement->key_vertex = slicer_vertex(s);
    s->user->is_optional = true;
    statement->key = target;
    slicer_need(s, s->user, s->control);
    slicer_need(s, ((Object *)s->objects->pdata[QUALITIES])->keys, s->user);
    statement->key_names = slicer_as_strings(s, slicer_evaluate(s, target->b));
    s->keyed = slicer_link(s, statement, s->keyed);
    s->statement = statement;
    s->user = user;
}

void slicer_note_walk(Slicer *s, const JsNode *loop, Set names) {
    Set tested = 0;
    bool is_choosy = key_of(loop) && loop->d->kind == JS_NODE_BLOCK;
    for (const JsNode *node = loop->d->list; node && is_choosy; node = node->next) {
        Set patterns = node->kind == JS_NODE_IF && !node->c
                           ? slicer_patterns_required(s, node->a, key_of(loop))
                           : 0;
        tested = strings_union(s->sets, tested, patterns);
        is_choosy = patterns || only_prepares(node, loop);
    }
    Walk *walk = ARENA_NEW(s->arena, Walk);
    *walk = (Walk){loop, s->statement->vertex, is_choosy ? tested : names};
    s->walks = slicer_link(s, walk, s->walks);
}

/* The compiler tries a loop on each name that is lost, which it cannot do for a pattern. */
static void refuse_walks_that_meet(Slicer *s, const char *pattern) {
    for (const Link *link = s->walks; link; link = link->next) {
        Walk *walk = link->item;
        for (int i = 0; i < sets_size(s->sets, walk->names) && walk->vertex->marks & MARK_KEPT;
             i++) {
            if (!patterns_overlap(pattern, strings_member(s->sets, walk->names, i))) continue;
            g_autofree char *what =
                g_strdup_printf("a loop over Q that meets the left-out quality \"%s\"", pattern);
            js_refuse(s->ast, walk->node, g_strdelimit(what, ANY_TEXT ANY_NUMBER, '*'));
            walk->names = 0;
        }
    }
}

static void add_loss(Slicer *s, DryLost **list, const char *pattern) {
    /* Where loops see bare keys, a lost value leaves its key, and the compiler meets that. */
    if (pattern_has_wildcard(pattern) && (list == &s->game->lost_keys || !s->sees_bare_keys))
        refuse_walks_that_meet(s, pattern);
    DryLost *lost = ARENA_NEW(s->ast->arena, DryLost);
    *lost = (DryLost){arena_strdup(s->ast->arena, pattern), !pattern_has_wildcard(pattern), *list};
    *list = lost;
}

/* A loop reads a cell through an optional vertex, which has that one user. */
static bool is_read_by_a_loop(const Cell *cell) {
    for (const Link *link = cell->vertex->needed_by; link; link = link->next) {
        const Vertex *read = link->item;
        if (read->is_optional && read->needed_by && !read->needs->next &&
            ((const Vertex *)read->needed_by->item)->marks & MARK_KEPT)
            return true;
    }
    return false;
}

void slicer_note_losses(Slicer *s) {
    const Object *qualities = s->objects->pdata[QUALITIES];
    if (!(qualities->keys->marks & MARK_KEPT)) return;
    for (const Link *link = qualities->cells; link; link = link->next) {
        const Cell *cell = link->item;
        bool may_matter = s->sees_bare_keys || cell->value.flags & (MAY_BE_NUMBER | MAY_BE_FOREIGN);
        if (may_matter && cell->vertex->needs && !(cell->vertex->marks & MARK_KEPT) &&
            is_read_by_a_loop(cell))
            add_loss(s, &s->game->lost_values, cell->key);
    }
    for (const Link *link = s->keyed; link; link = link->next) {
        const Statement *statement = link->item;
        if ((statement->vertex->marks | statement->key_vertex->marks) & MARK_KEPT) continue;
        for (int i = 0; i < sets_size(s->sets, statement->key_names); i++)
            add_loss(s, &s->game->lost_keys, strings_member(s->sets, statement->key_names, i));
    }
}

bool js_is_lost(const DryLost *lost, const char *name) {
    while (lost && !patterns_overlap(name, lost->pattern)) lost = lost->next;
    return lost != NULL;
}
