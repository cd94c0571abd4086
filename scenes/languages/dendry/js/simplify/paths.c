/* Works out which names only ever hold one function, or one part of the engine. It goes by every
 * write in the game, without regard to the order in which they run. */
#include "scenes/languages/dendry/js/simplify/simplifier.h"

#include <string.h>

/* What all the writes to a path agree on. */
typedef struct {
    const JsNode *function;
    const char *alias;
    int writes;
    bool may_be_function; /* or to have one inside it */
} Holding;

/* The objects that stay the same all game, so that another name for one can be replaced by it. */
static const char *const LASTING[] = {"Q",
                                      "this",
                                      "this.state",
                                      "this.state.visits",
                                      "this.game",
                                      "this.game.scenes",
                                      "this.state.currentHands",
                                      "window",
                                      "dendryUI",
                                      "Math",
                                      NULL};

static const struct {
    const char *path, *usual;
} SPELLINGS[] = {
    {"dendryUI.dendryEngine", "this"},
    {"dendryUI.game", "this.game"},
    {"this.state.qualities", "Q"},
    {"globalThis", "window"},
};

static bool is_lasting(const char *path) {
    return path && (g_strv_contains(LASTING, path) || g_str_has_prefix(path, "Math."));
}

static const Holding *holding_of(const Simplifier *s, const char *path) {
    return path ? g_hash_table_lookup(s->holdings, path) : NULL;
}

static const char *join(Simplifier *s, const char *object, const char *member) {
    if (!object || !member || strpbrk(member, ".#")) return NULL;
    /* A member of the window is a global, though Q and state are not globals. */
    if (g_str_equal(object, "window") && !g_str_equal(member, "Q") && !g_str_equal(member, "this"))
        return member;
    g_autofree char *path = g_strconcat(object, ".", member, NULL);
    return g_string_chunk_insert_const(s->paths, path);
}

/* The path as a place to write to: an alias in its last part is not followed. */
static const char *written_path(Simplifier *s, const JsNode *node) {
    if (node->kind == JS_NODE_NAME) return node->text;
    const char *member = js_member_name(node);
    return member ? join(s, simplify_path(s, node->a), member) : NULL;
}

const char *simplify_path(Simplifier *s, const JsNode *node) {
    const char *path = written_path(s, node);
    for (size_t i = 0; path && i < G_N_ELEMENTS(SPELLINGS); i++)
        if (g_str_equal(path, SPELLINGS[i].path)) return SPELLINGS[i].usual;
    const Holding *holding = holding_of(s, path);
    return holding && holding->alias ? holding->alias : path;
}

JsNode *simplify_alias(Simplifier *s, const JsNode *node) {
    const char *path = simplify_path(s, node);
    if (!path) return NULL;
    const Holding *holding = holding_of(s, written_path(s, node));
    bool is_own_global = node->kind == JS_NODE_MEMBER && holding && !strchr(path, '.');
    if (!is_lasting(path) && !is_own_global && !(holding && holding->alias)) return NULL;
    g_auto(GStrv) parts = g_strsplit(path, ".", -1);
    if (!parts[0]) return NULL;
    JsNode *usual = js_node_text(s->arena, JS_NODE_NAME, arena_strdup(s->arena, parts[0]), node);
    usual->is_optional = is_own_global && !is_lasting(path);
    for (char **part = parts + 1; *part; part++)
        usual = js_node_member(s->arena, usual, arena_strdup(s->arena, *part));
    return usual;
}

/* f.bind(x), where x is a path, is f with a first line that sets its `this`. */
static const JsNode *bound_function(Simplifier *s, const JsNode *call) {
    bool binds = !g_strcmp0(js_member_name(call->a), "bind") && js_count(call->list) == 1;
    if (!binds || !is_lasting(simplify_path(s, call->list))) return NULL;
    JsNode *function = js_copy(s->arena, simplify_function_of(s, call->a->a));
    if (!function || !function->b) return function;
    JsNode *line = js_node_pair(s->arena, JS_NODE_DECLARE, "const", g_steal_pointer(&function->b),
                                simplify_alias(s, call->list));
    line->next = function->a->list;
    function->a->list = line;
    return function;
}

const JsNode *simplify_function_of(Simplifier *s, const JsNode *node) {
    if (node->kind == JS_NODE_FUNCTION) return node;
    if (node->kind == JS_NODE_CALL) return bound_function(s, node);
    const Holding *holding = holding_of(s, simplify_path(s, node));
    if (!holding || !holding->function) return NULL;
    /* Replacing an object replaces its methods. */
    for (; node->kind == JS_NODE_MEMBER; node = node->a) {
        const Holding *owner = holding_of(s, simplify_path(s, node->a));
        if (owner && owner->writes > holding->writes) return NULL;
    }
    return holding->function;
}

bool simplify_may_be_function(Simplifier *s, const JsNode *node) {
    switch (node->kind) {
    case JS_NODE_FUNCTION: return true;
    case JS_NODE_NAME:
    case JS_NODE_MEMBER: {
        const char *path = simplify_path(s, node);
        const Holding *holding = holding_of(s, path);
        if (holding || node->kind == JS_NODE_NAME) return holding && holding->may_be_function;
        return !path && simplify_may_be_function(s, node->a);
    }
    case JS_NODE_CALL: return false;
    default:
        JS_EACH_CHILD(child, node) if (simplify_may_be_function(s, child)) return true;
        return false;
    }
}

static Holding *new_holding(Simplifier *s, GHashTable *holdings, const char *path) {
    Holding *holding = ARENA_NEW(s->arena, Holding);
    g_hash_table_insert(holdings, (char *)path, holding);
    return holding;
}

void simplify_set_alias(Simplifier *s, const JsNode *name, const char *path) {
    new_holding(s, s->holdings, name->text)->alias = path;
}

bool simplify_stand_for(Simplifier *s, const JsNode *name, const JsNode *value) {
    const char *path = simplify_path(s, value);
    const JsNode *function = simplify_function_of(s, value);
    if (is_lasting(path))
        simplify_set_alias(s, name, path);
    else if (function)
        *new_holding(s, s->holdings, name->text) = (Holding){function, NULL, 1, true};
    return function || is_lasting(path);
}

typedef struct {
    Simplifier *s;
    GHashTable *holdings;
    /* The locals of the functions around here that can run more than once. Each call of those has
     * locals of its own, so a function that reads them cannot be called from elsewhere. */
    GHashTable *passing;
    bool reads_passing;
} Survey;

static bool note_passing(JsNode *node, void *passing) {
    if (local_has(node, LOCAL_IS_DECLARED_HERE)) g_hash_table_add(passing, (char *)node->text);
    return node->kind != JS_NODE_FUNCTION;
}

static bool forget_passing(JsNode *node, void *passing) {
    if (local_has(node, LOCAL_IS_DECLARED_HERE)) g_hash_table_remove(passing, node->text);
    return node->kind != JS_NODE_FUNCTION;
}

static bool find_passing(JsNode *node, void *survey) {
    Survey *v = survey;
    v->reads_passing |= node->kind == JS_NODE_NAME && g_hash_table_contains(v->passing, node->text);
    return true;
}

typedef struct {
    GHashTable *numbers; /* of the locals that a function declares, in order */
    Arena *arena;
} Numbering;

static bool number_local(JsNode *node, void *numbering) {
    Numbering *n = numbering;
    if (local_has(node, LOCAL_IS_DECLARED_HERE))
        g_hash_table_insert(n->numbers, (char *)node->text,
                            arena_printf(n->arena, "#%u", g_hash_table_size(n->numbers)));
    return true;
}

/* The function's text, with its own locals numbered from 0. To be freed. */
static char *print_alike(Simplifier *s, const JsNode *function) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    JsNode *copy = js_copy(s->arena, function);
    js_walk(copy, number_local, &(Numbering){numbers, s->arena});
    js_walk(copy, simplify_change_name, numbers);
    return js_print(copy);
}

/* Two scenes may each store the same function. */
static bool is_same_function(Simplifier *s, const JsNode *a, const JsNode *b) {
    if (!a || !b) return false;
    g_autofree char *first = print_alike(s, a);
    g_autofree char *second = print_alike(s, b);
    return g_str_equal(first, second);
}

/* A NULL `value` is one that is not known. */
static void note_write(Survey *v, const char *path, JsNode *value) {
    Simplifier *s = v->s;
    if (!path || is_lasting(path)) return;
    /* x = x || y gives x no value but y. */
    bool is_fallback = js_is(value, JS_NODE_BINARY, "||") || js_is(value, JS_NODE_BINARY, "??");
    if (value && is_fallback && !g_strcmp0(written_path(s, value->a), path)) value = value->b;
    /* Logic can read any quality, so none is replaced by what it holds. */
    const char *alias = value && !g_str_has_prefix(path, "Q.") ? simplify_path(s, value) : NULL;
    JsNode *function = value ? js_copy(s->arena, simplify_function_of(s, value)) : NULL;
    v->reads_passing = false;
    js_walk(function, find_passing, v);
    if (v->reads_passing) function = NULL;

    Holding *holding = g_hash_table_lookup(v->holdings, path);
    if (!holding) {
        holding = new_holding(s, v->holdings, path);
        *holding = (Holding){.function = function, .alias = is_lasting(alias) ? alias : NULL};
    } else {
        if (!is_same_function(s, holding->function, function)) holding->function = NULL;
        if (g_strcmp0(holding->alias, alias) != 0) holding->alias = NULL;
    }
    holding->writes++;
    holding->may_be_function |= function || (value && simplify_may_be_function(s, value));
    if (!value || value->kind != JS_NODE_OBJECT) return;
    for (JsNode *item = value->list; item; item = item->next)
        if (item->kind == JS_NODE_PROPERTY && item->a->kind == JS_NODE_STRING)
            note_write(v, join(s, path, item->a->text), item->b);
}

static void note_target(Survey *v, JsNode *target, JsNode *value) {
    if (target->kind == JS_NODE_ARRAY || target->kind == JS_NODE_OBJECT) {
        for (JsNode *item = target->list; item; item = item->next) note_target(v, item, NULL);
    } else if (target->kind == JS_NODE_PROPERTY) {
        note_target(v, target->b, NULL);
    } else if (target->kind == JS_NODE_ASSIGN || target->kind == JS_NODE_SPREAD) {
        note_target(v, target->a, NULL);
    } else {
        note_write(v, written_path(v->s, target), value);
    }
}

static void survey(Survey *v, JsNode *node, bool runs_once) {
    if (node->kind == JS_NODE_FUNCTION) {
        if (!runs_once) JS_EACH_CHILD(child, node) js_walk(child, note_passing, v->passing);
        for (JsNode *item = node->list; item; item = item->next) note_target(v, item, NULL);
        survey(v, node->a, false);
        JS_EACH_CHILD(child, node) js_walk(child, forget_passing, v->passing);
        return;
    }
    if (js_is(node, JS_NODE_ASSIGN, "=") || (node->kind == JS_NODE_DECLARE && node->b))
        note_target(v, node->a, node->b);
    else if (node->kind == JS_NODE_ASSIGN || node->kind == JS_NODE_UPDATE ||
             node->kind == JS_NODE_FOR_OF || node->kind == JS_NODE_FOR_IN ||
             js_is(node, JS_NODE_UNARY, "delete"))
        note_target(v, node->a, NULL);
    JS_EACH_CHILD(child, node) survey(v, child, node->kind == JS_NODE_CALL && child == node->a);
}

/* A function can be written above an alias that it uses, so a second round starts from the first.
 */
void simplify_find_holdings(Simplifier *s, const GPtrArray *bodies) {
    for (int round = 0; round < 2; round++) {
        g_autoptr(GHashTable) passing = g_hash_table_new(g_str_hash, g_str_equal);
        Survey v = {s, g_hash_table_new(g_str_hash, g_str_equal), passing, false};
        if (round == 0) s->holdings = g_hash_table_ref(v.holdings);
        for (guint i = 0; i < bodies->len; i++) survey(&v, bodies->pdata[i], false);
        g_hash_table_unref(s->holdings);
        s->holdings = v.holdings;
    }
}
