/* Taking a member of a quality that is not set yet throws, even in a statement that is left out. So
 * each cell has a second vertex, its presence, which needs only what decides whether it is set. A
 * removed write that is needed for that leaves a fixed string in place of its value, so that a log
 * costs play one store and one test, and no array. Where presence cannot tell, as for an element
 * of that log, the value itself is needed. */
#include "scenes/languages/dendry/js/slice/definitions.h"
#include "scenes/languages/dendry/js/slice/slicer.h"

static const char LEFT_OUT[] = "...";

static bool is_local(const JsNode *node) {
    return node->kind == JS_NODE_NAME && js_name_is_local(node->text);
}

static bool is_variable(Slicer *s, const JsNode *node) {
    return is_local(node) || (node->kind == JS_NODE_NAME && !js_is(node, JS_NODE_NAME, "Q") &&
                              slicer_global_kind(s, node->text) == GLOBAL_OWN &&
                              slicer_cell(s, GLOBALS, node->text)->may_be_unset);
}

static bool is_nothing(const JsNode *node) {
    return node->kind == JS_NODE_NULL || js_is(node, JS_NODE_NAME, "undefined");
}

/* Evaluates for a vertex other than the statement's, which may be NULL, and notes no exception. */
static Possible evaluate_for(Slicer *s, Vertex *vertex, const JsNode *node) {
    Statement *statement = g_steal_pointer(&s->statement);
    Vertex *user = s->user;
    s->user = vertex;
    Possible value = slicer_evaluate(s, node);
    s->statement = statement;
    s->user = user;
    return value;
}

/* A key that can be any text would make every quality one that has to be kept. */
static bool is_quality(Slicer *s, const JsNode *node) {
    if (node->kind != JS_NODE_MEMBER || !js_is(node->a, JS_NODE_NAME, "Q")) return false;
    if (js_member_name(node)) return true;
    Possible key = evaluate_for(s, NULL, node->b);
    return !(key.flags & MAY_BE_LISTED) &&
           slicer_as_strings(s, key) != strings_of(s->sets, ANY_TEXT);
}

bool slicer_may_be_unset(Slicer *s, const JsNode *node) {
    if (!is_local(node)) return is_variable(s, node) || is_quality(s, node);
    for (const Definition *one = g_hash_table_lookup(s->reaching, node); one; one = one->next) {
        const Cell *cell = one->target ? g_hash_table_lookup(s->variables, one->target) : NULL;
        if (cell && cell->may_be_unset) return true;
    }
    return false;
}

static bool is_always_set(Slicer *s, int32_t object, const char *key) {
    if (object == QUALITIES || ((const Object *)s->objects->pdata[object])->is_array) return false;
    const Cell *cell = slicer_cell(s, object, key);
    for (const Link *link = cell->overlapping; link; link = link->next)
        if (((const Cell *)link->item)->is_rewritten) return false;
    return cell->is_made_set && !cell->is_rewritten && !pattern_has_wildcard(key);
}

static bool may_lack_member(Slicer *s, const JsNode *member) {
    Set objects = evaluate_for(s, NULL, member->a).objects;
    if (!objects || !g_strcmp0(js_member_name(member), "length")) return false;
    Possible key = evaluate_for(s, NULL, member->b);
    if (objects == s->qualities && key.flags & MAY_BE_LISTED) return false;
    Set keys = slicer_as_strings(s, key);
    for (int i = 0; i < sets_size(s->sets, objects); i++)
        for (int k = 0; k < sets_size(s->sets, keys); k++)
            if (!is_always_set(s, sets_member(s->sets, objects, i),
                               strings_member(s->sets, keys, k)))
                return true;
    return false;
}

static bool may_be_nothing(Slicer *s, const JsNode *node) {
    return is_nothing(node) || slicer_may_be_unset(s, node) || slicer_may_be_missing(s, node);
}

bool slicer_may_be_missing(Slicer *s, const JsNode *node) {
    static const char *const TAKERS[] = {"pop", "shift", "at", NULL};
    switch (node->kind) {
    case JS_NODE_MEMBER: return !is_quality(s, node) && may_lack_member(s, node);
    case JS_NODE_CALL:
        return js_member_name(node->a) && g_strv_contains(TAKERS, js_member_name(node->a)) &&
               evaluate_for(s, NULL, node->a->a).objects;
    case JS_NODE_CONDITION: return may_be_nothing(s, node->b) || may_be_nothing(s, node->c);
    case JS_NODE_ASSIGN: return g_str_equal(node->text, "=") && may_be_nothing(s, node->b);
    case JS_NODE_BINARY:
        if (g_str_equal(node->text, "&&"))
            return may_be_nothing(s, node->b) || may_be_nothing(s, node->a);
        return (g_str_equal(node->text, "||") || g_str_equal(node->text, "??")) &&
               may_be_nothing(s, node->b);
    default: return false;
    }
}

void slicer_note_global(Slicer *s, const JsNode *assignment) {
    const JsNode *target = assignment->a, *value = assignment->b;
    if (target->kind != JS_NODE_NAME || is_local(target)) return;
    /* What a local may hold is not known before the last run. */
    if (is_local(value) || may_be_nothing(s, value))
        slicer_cell(s, GLOBALS, target->text)->may_be_unset = true;
}

void slicer_need_presence(Slicer *s, Vertex *vertex, const JsNode *node) {
    bool is_name = node->kind == JS_NODE_NAME;
    Set keys = is_name ? 0 : slicer_as_strings(s, evaluate_for(s, vertex, node->b));
    Vertex *user = s->user;
    s->user = vertex;
    s->reads_presence = true;
    if (is_name)
        slicer_read_variable(s, node);
    else
        slicer_read(s, s->qualities, keys);
    s->reads_presence = false;
    s->user = user;
}

/* ---- writes ---- */

static void begin_setting(Slicer *s, const JsNode *target) {
    s->statement->target = target;
    s->statement->presence = slicer_vertex(s);
    slicer_need(s, s->statement->presence, s->control);
    if (target->kind == JS_NODE_MEMBER) evaluate_for(s, s->statement->presence, target->b);
}

/* The assignment or declaration that is the whole statement, if no other is inside it; or NULL. */
static const JsNode *setting_of(const JsNode *statement) {
    const JsNode *node = statement->kind == JS_NODE_EXPRESSION ? statement->a : statement;
    bool sets = (node->kind == JS_NODE_ASSIGN || node->kind == JS_NODE_DECLARE) && node->b;
    return sets && node->b->kind != JS_NODE_ASSIGN && node->b->kind != JS_NODE_UPDATE ? node : NULL;
}

static bool copies(Slicer *s, const JsNode *setting) {
    return (setting->kind == JS_NODE_DECLARE || g_str_equal(setting->text, "=")) &&
           (is_nothing(setting->b) || slicer_may_be_unset(s, setting->b));
}

static bool gives_missing(Slicer *s, const JsNode *setting) {
    return (setting->kind == JS_NODE_DECLARE || g_str_equal(setting->text, "=")) &&
           slicer_may_be_missing(s, setting->b);
}

void slicer_note_setting(Slicer *s, const JsNode *statement) {
    const JsNode *node = s->statement && !s->code->is_logic ? setting_of(statement) : NULL;
    if (!node || (!is_variable(s, node->a) && !is_quality(s, node->a))) return;
    if (node == s->fallback) {
        s->setter = s->fallback_setter;
        return;
    }
    /* With no setter, the presence needs the whole statement. */
    s->sets_unset = gives_missing(s, node);
    if (s->sets_unset) return;
    begin_setting(s, node->a);
    s->setter = s->statement->presence;
    s->sets_unset = copies(s, node);
    if (!s->sets_unset) return;
    s->statement->copied = node->b;
    if (!is_nothing(node->b)) slicer_need_presence(s, s->setter, node->b);
}

static bool is_same_quality(const JsNode *node, const JsNode *quality) {
    return !g_strcmp0(js_member_name(node), js_member_name(quality)) &&
           js_is(node->a, JS_NODE_NAME, "Q");
}

static bool holds_if_unset(const JsNode *test, const JsNode *quality) {
    if (js_is(test, JS_NODE_BINARY, "||"))
        return holds_if_unset(test->a, quality) || holds_if_unset(test->b, quality);
    if (js_is(test, JS_NODE_UNARY, "!")) {
        bool tests_kind =
            test->a->kind == JS_NODE_CALL && !g_strcmp0(js_member_name(test->a->a), "isArray");
        return is_same_quality(tests_kind && test->a->list ? test->a->list : test->a, quality);
    }
    if (!js_is(test, JS_NODE_BINARY, "==") && !js_is(test, JS_NODE_BINARY, "===")) return false;
    if (js_is(test->a, JS_NODE_UNARY, "typeof"))
        return js_is(test->b, JS_NODE_STRING, "undefined") && is_same_quality(test->a->a, quality);
    return is_nothing(test->b) && is_same_quality(test->a, quality);
}

/* After `if (!Q.log) Q.log = []` the quality is set, so the test's value is not needed. */
void slicer_note_fallback(Slicer *s, const JsNode *branch) {
    const JsNode *body = branch->b;
    while (body && body->kind == JS_NODE_BLOCK) body = body->list;
    const JsNode *node = body && s->statement && !s->code->is_logic ? setting_of(body) : NULL;
    if (!node || !js_member_name(node->a) || !is_quality(s, node->a) ||
        !holds_if_unset(branch->a, node->a) || copies(s, node) || gives_missing(s, node))
        return;
    begin_setting(s, node->a);
    s->fallback = node;
    s->fallback_setter = s->statement->presence;
}

/* ---- what is left ---- */

JsNode *slicer_unset_test(Arena *arena, const JsNode *node) {
    return js_node_pair(arena, JS_NODE_BINARY, "==", js_copy(arena, node),
                        js_node(arena, JS_NODE_NULL, node));
}

JsNode *slicer_bare_setting(Arena *arena, const Statement *statement, bool keeps_value) {
    const JsNode *target = statement->target;
    JsNode *value = statement->copied ? js_copy(arena, statement->copied)
                                      : js_node_text(arena, JS_NODE_STRING, LEFT_OUT, target);
    JsNode *setting = js_node_pair(arena, JS_NODE_ASSIGN, "=", js_copy(arena, target), value);
    setting = js_node_pair(arena, JS_NODE_EXPRESSION, NULL, setting, NULL);
    if (statement->copied || !keeps_value) return setting;
    return js_node_pair(arena, JS_NODE_IF, NULL, slicer_unset_test(arena, target), setting);
}
