/* Tells the game's own globals from the browser's, the page's and those that nobody declares. The
 * page's scripts are not at hand, so a name that the game never sets is judged by its use. One that
 * is called, has a method called, or is tested with typeof is the page's. Any other is a slip, such
 * as `gold` for `Q.gold`, and throws as it would in a browser. */
#include "scenes/languages/dendry/js/page.h"
#include "scenes/languages/dendry/js/slice/slicer.h"

#include <string.h>

static const char *const STANDARD[] = {
    "Q",      "this",    "undefined",  "NaN",      "Infinity", "Math",     "Object", "Array",
    "Number", "Boolean", "parseFloat", "parseInt", "isNaN",    "isFinite", "String", NULL};

/* Those that may be read with no call. Any that is called is known by that. */
static const char *const BROWSER[] = {"window",
                                      "globalThis",
                                      "self",
                                      "document",
                                      "console",
                                      "navigator",
                                      "location",
                                      "localStorage",
                                      "sessionStorage",
                                      "history",
                                      "screen",
                                      "performance",
                                      "innerWidth",
                                      "innerHeight",
                                      "outerWidth",
                                      "outerHeight",
                                      "scrollX",
                                      "scrollY",
                                      "pageXOffset",
                                      "pageYOffset",
                                      "event",
                                      "top",
                                      "parent",
                                      "name",
                                      "status",
                                      "d3",
                                      "$",
                                      "jQuery",
                                      "dendryUI",
                                      "Date",
                                      "JSON",
                                      "Intl",
                                      "Symbol",
                                      "Node",
                                      "Element",
                                      "HTMLElement",
                                      "Error",
                                      "TypeError",
                                      "Promise",
                                      "Map",
                                      "Set",
                                      "RegExp",
                                      "arguments",
                                      "devicePixelRatio",
                                      NULL};

/* Calling one of these shows that the name was meant for the game's own data. */
static const char *const DATA_METHODS[] = {"push",     "pop",     "shift",  "splice", "indexOf",
                                           "includes", "toFixed", "concat", "join",   NULL};

static bool is_window(const JsNode *node) {
    return js_is(node, JS_NODE_NAME, "window") || js_is(node, JS_NODE_NAME, "globalThis");
}

const char *js_global_named(const JsNode *node) {
    if (node->kind == JS_NODE_NAME) return js_name_is_local(node->text) ? NULL : node->text;
    return js_member_name(node) && is_window(node->a) ? js_member_name(node) : NULL;
}

bool js_name_is_local(const char *name) { return strchr(name, '#') != NULL; }

static void note_page_name(Slicer *s, const JsNode *node) {
    if (js_global_named(node)) g_hash_table_add(s->from_page, (gpointer)js_global_named(node));
}

static bool note_globals(JsNode *node, void *slicer) {
    Slicer *s = slicer;
    bool assigns = js_is(node, JS_NODE_ASSIGN, "=") || node->kind == JS_NODE_FOR_OF ||
                   node->kind == JS_NODE_FOR_IN;
    const char *assigned = assigns ? js_global_named(node->a) : NULL;
    if (assigned && !g_strv_contains(STANDARD, assigned))
        g_hash_table_add(s->assigned, (gpointer)assigned);

    if (node->kind == JS_NODE_CALL || node->kind == JS_NODE_NEW) {
        const JsNode *callee = node->a;
        const char *method = js_member_name(callee);
        while (callee->kind == JS_NODE_MEMBER) callee = callee->a;
        if (!method || !g_strv_contains(DATA_METHODS, method)) note_page_name(s, callee);
    }
    if (js_is(node, JS_NODE_UNARY, "typeof")) note_page_name(s, node->a);
    if (node->kind == JS_NODE_MEMBER) note_page_name(s, node);
    return true;
}

static bool is_always_there(const JsNode *node) {
    return is_window(node) || js_is(node, JS_NODE_NAME, "document") ||
           js_is(node, JS_NODE_NAME, "console") ||
           (!g_strcmp0(js_member_name(node), "ui") && js_is(node->a, JS_NODE_NAME, "this")) ||
           !g_strcmp0(js_global_named(node), "dendryUI");
}

static void settle_test(Slicer *s, JsNode *test) {
    if (is_always_there(test)) {
        js_replace(test, js_node_boolean(s->ast->arena, true, test));
    } else if (js_is(test, JS_NODE_BINARY, "&&") || js_is(test, JS_NODE_BINARY, "||")) {
        settle_test(s, test->a);
        settle_test(s, test->b);
    }
}

static bool rewrite(JsNode *node, void *slicer) {
    Slicer *s = slicer;
    Arena *arena = s->ast->arena;
    if (js_is(node, JS_NODE_UNARY, "typeof") && is_always_there(node->a))
        js_replace(node, js_node_text(arena, JS_NODE_STRING, "object", node));
    if (node->kind == JS_NODE_IF || node->kind == JS_NODE_CONDITION ||
        js_is(node, JS_NODE_UNARY, "!"))
        settle_test(s, node->a);
    const char *name = node->kind == JS_NODE_MEMBER ? js_global_named(node) : NULL;
    if (name && slicer_global_kind(s, name) <= GLOBAL_STANDARD && !g_str_equal(name, "Q")) {
        js_replace(node, js_node_text(arena, JS_NODE_NAME, name, node));
        node->is_optional = true;
    }
    return true;
}

/* ---- the browser's storage ----
 * Dendry keeps the achievements of earlier games there, under TITLE_achievements, and each game
 * here is a new player's. */

typedef struct {
    Arena *arena;
    GHashTable *values; /* a local -> what it is declared with, or NULL if it is set again */
} Constants;

static bool note_constant(JsNode *node, void *values) {
    bool declares = node->kind == JS_NODE_DECLARE;
    if ((declares || node->kind == JS_NODE_ASSIGN || node->kind == JS_NODE_UPDATE) &&
        node->a->kind == JS_NODE_NAME) {
        bool is_first = declares && !g_hash_table_contains(values, node->a->text);
        g_hash_table_insert(values, (gpointer)node->a->text, is_first ? node->b : NULL);
    }
    return true;
}

static const JsNode *constant_of(const Constants *constants, const JsNode *node) {
    const JsNode *value =
        node->kind == JS_NODE_NAME ? g_hash_table_lookup(constants->values, node->text) : NULL;
    return value ? value : node;
}

/* The only argument, if the node is a call of that method of that global. */
static const JsNode *argument_of(const JsNode *node, const char *global, const char *method) {
    bool is_call = node->kind == JS_NODE_CALL && js_count(node->list) == 1 &&
                   !g_strcmp0(js_member_name(node->a), method) &&
                   !g_strcmp0(js_global_named(node->a->a), global);
    return is_call ? node->list : NULL;
}

static bool forget_achievements(JsNode *node, void *context) {
    const Constants *constants = context;
    const JsNode *key = argument_of(node, "localStorage", "getItem");
    const JsNode *json = argument_of(node, "JSON", "parse");
    /* The walk goes from the top down, so the reading inside a parse has not been met yet. */
    if (json) forget_achievements(node->list, context);
    if (key) key = constant_of(constants, key);
    if ((key && key->kind == JS_NODE_STRING && g_str_has_suffix(key->text, "_achievements")) ||
        (json && constant_of(constants, json)->kind == JS_NODE_NULL))
        js_replace(node, js_node(constants->arena, JS_NODE_NULL, node));
    return true;
}

static void empty_storage(Slicer *s, JsNode *body) {
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    js_walk(body, note_constant, values);
    js_walk(body, forget_achievements, &(Constants){s->ast->arena, values});
}

/* ---- the whole game ---- */

typedef struct {
    Slicer *s;
    GHashTable *homes; /* a local -> the first piece that uses it */
    DryCode *code;
} Sharing;

/* A function that is stored for later can bring its locals into another piece. */
static bool note_shared_local(JsNode *node, void *context) {
    Sharing *sharing = context;
    if (node->kind != JS_NODE_NAME || !js_name_is_local(node->text)) return true;
    const DryCode *home = g_hash_table_lookup(sharing->homes, node->text);
    if (!home) g_hash_table_insert(sharing->homes, (gpointer)node->text, sharing->code);
    if (home && home != sharing->code) g_hash_table_add(sharing->s->assigned, (gpointer)node->text);
    return true;
}

void slicer_read_globals(Slicer *s) {
    g_autoptr(GHashTable) homes = g_hash_table_new(g_str_hash, g_str_equal);
    for (DryCode *code = s->game->code; code; code = code->next_in_game) {
        if (code->is_logic) continue;
        js_walk(code->body, note_shared_local, &(Sharing){s, homes, code});
        js_walk(code->body, note_globals, s);
        if (strstr(code->source, "localStorage")) empty_storage(s, code->body);
    }
    for (DryCode *code = s->game->code; code; code = code->next_in_game)
        if (!code->is_logic) js_walk(code->body, rewrite, s);
}

GlobalKind slicer_global_kind(const Slicer *s, const char *name) {
    if (g_strv_contains(STANDARD, name)) return GLOBAL_STANDARD;
    if (g_hash_table_contains(s->assigned, name)) return GLOBAL_OWN;
    bool is_foreign = g_hash_table_contains(s->from_page, name) || g_strv_contains(BROWSER, name);
    return is_foreign ? GLOBAL_FOREIGN : GLOBAL_UNDECLARED;
}
