/* The built-in functions that are not in the core, written in JavaScript and inlined like a game's
 * own. In them `list` is the array that a method is called on. */
#include "scenes/languages/dendry/js/simplify/simplifier.h"
#include "model/limits.h"

#include <string.h>

/* A loop over the items that the list had at the start. `grows` says whether the callback can add
 * to it, since otherwise it need not be counted. */
#define EACH(body)                                                                                 \
    "const size = grows ? list.length : 0; let next = 0;"                                          \
    "for (const item of list) { if (grows) if (next >= size) break;"                               \
    "const i = next; next++; " body " }"
#define VISIT "f.call(self, item, i, list)"
#define REVERSE(count)                                                                             \
    "for (let low = 0; 2 * low + 1 < " count "; low++) { const kept = list[low];"                  \
    "list[low] = list[" count " - 1 - low]; list[" count " - 1 - low] = kept; }"
/* Binary insertion after the first run, which is stable. Node and Chrome make the same comparisons
 * on a short array, so a comparator that is random or inconsistent gives what it gives there. */
#define SORT                                                                                       \
    "let done = 1, falls = false;"                                                                 \
    "for (; done < list.length; done++) { const is_less = less(list[done], list[done - 1]);"       \
    "if (done == 1) falls = is_less; else if (is_less != falls) break; }"                          \
    "if (falls) " REVERSE(                                                                         \
        "done") "for (; done < list.length; done++) { const item = list[done]; let low = 0, high " \
                "= done;"                                                                          \
                "while (low < high) { const middle = Math.floor((low + high) / 2);"                \
                "if (less(item, list[middle])) high = middle; else low = middle + 1; }"            \
                "for (let i = done; i > low; i--) list[i] = list[i - 1]; list[low] = item; } "     \
                "return list;"

typedef struct {
    const char *name;
    int fewest, most; /* arguments */
    const char *parameters, *body;
} Builtin;

/* A first parameter `f` is a callback. */
static const Builtin METHODS[] = {
    {"forEach", 1, 2, "f, self", EACH(VISIT ";")},
    {"map", 1, 2, "f, self", "const made = [];" EACH("made.push(" VISIT ");") "return made;"},
    {"flatMap", 1, 2, "f, self",
     "let made = [];" EACH("made = made.concat(" VISIT ");") "return made;"},
    {"filter", 1, 2, "f, self",
     "const kept = [];" EACH("if (" VISIT ") kept.push(item);") "return kept;"},
    {"some", 1, 2, "f, self",
     "let any = false;" EACH("if (" VISIT ") { any = true; break; }") "return any;"},
    {"every", 1, 2, "f, self",
     "let all = true;" EACH("if (!" VISIT ") { all = false; break; }") "return all;"},
    {"find", 1, 2, "f, self",
     "let found;" EACH("if (" VISIT ") { found = item; break; }") "return found;"},
    {"findIndex", 1, 2, "f, self",
     "let found = -1;" EACH("if (" VISIT ") { found = i; break; }") "return found;"},
    {"reduce", 2, 2, "f, start",
     "let total = start;" EACH("total = f(total, item, i, list);") "return total;"},
    {"reduce", 1, 1, "f",
     "if (list.length == 0) throw 'empty'; let total = list[0];" EACH(
         "if (i > 0) total = f(total, item, i, list);") "return total;"},
    {"sort", 1, 1, "f", "const less = (a, b) => f(a, b) < 0;" SORT},
    {"sort", 0, 0, "", "const less = (a, b) => '' + a < '' + b;" SORT},
    {"reverse", 0, 0, "", REVERSE("list.length") "return list;"},
    {"unshift", 1, 1, "item", "list.splice(0, 0, item); return list.length;"},
    {"fill", 1, 1, "item", "for (let i = 0; i < list.length; i++) list[i] = item; return list;"},
    {"at", 1, 1, "i", "return list[i < 0 ? list.length + i : i];"},
    {0},
};

/* Here `list` is the first argument. */
static const Builtin FUNCTIONS[] = {
    {"Object.values", 0, 0, "",
     "const made = []; for (const key of Object.keys(list)) made.push(list[key]); return made;"},
    {"Object.entries", 0, 0, "",
     "const made = []; for (const key of Object.keys(list)) made.push([key, list[key]]); return "
     "made;"},
    {"Object.fromEntries", 0, 0, "",
     "const made = {}; for (const pair of list) made[pair[0]] = pair[1]; return made;"},
    {"Object.assign", 0, 0, "", "return list;"},
    {"Object.assign", 1, 1, "from", "for (const key in from) list[key] = from[key]; return list;"},
    {"Object.freeze", 0, 0, "", "return list;"},
    {"Array.from", 0, 0, "",
     "const made = []; for (const item of list) made.push(item); return made;"},
    {0},
};

/* Calls whose arguments are spread, which `list` then holds. */
static const Builtin OVER_LISTS[] = {
    {"Math.max", 0, 0, "",
     "let most = -Infinity; for (const item of list) most = Math.max(most, item); return most;"},
    {"Math.min", 0, 0, "",
     "let least = Infinity; for (const item of list) least = Math.min(least, item); return least;"},
    {0},
};

static const Builtin PUSH_ALL = {"push", 1, 1, "items",
                                 "for (const item of items) list.push(item); return list.length;"};
static const Builtin ADD_ALL = {"", 1, 1, "items",
                                "for (const item of items) list.push(item); return list;"};
static const Builtin ADD_NEW = {
    "", 1, 1, "items",
    "for (const item of items) if (!list.includes(item)) list.push(item); return list;"};

static const Builtin *find(const Builtin *table, const char *name, int arguments) {
    for (; name && table->name; table++)
        if (g_str_equal(table->name, name) && arguments >= table->fewest &&
            arguments <= table->most)
            return table;
    return NULL;
}

typedef struct {
    Simplifier *s;
    const JsNode *call, *list;
    bool grows;
} Use;

/* Messages about a built-in's code point to the call. */
static bool adapt(JsNode *node, void *context) {
    const Use *use = context;
    if (js_is(node, JS_NODE_NAME, "list")) {
        js_replace(node, js_copy(use->s->arena, use->list));
        return false;
    }
    if (js_is(node, JS_NODE_NAME, "grows"))
        js_replace(node, js_node_boolean(use->s->arena, use->grows, node));
    /* Only `at`, whose index is a condition, can ask for a member that is not there. */
    if (node->kind == JS_NODE_MEMBER && node->b->kind != JS_NODE_CONDITION) node->number = 1;
    node->place = use->call->place;
    node->source = node->kind == JS_NODE_FUNCTION ? NULL : use->call->source;
    node->source_length = use->call->source_length;
    return true;
}

static bool find_growth(JsNode *node, void *context) {
    Use *use = context;
    if (node->kind != JS_NODE_CALL) return true;
    if (simplify_call_changes(node))
        use->grows |=
            !g_strcmp0(simplify_path(use->s, node->a->a), simplify_path(use->s, use->list));
    else
        use->grows |= simplify_function_of(use->s, node->a) != NULL;
    return true;
}

/* A call of the built-in, on a `list` that is yet to be rewritten. */
static JsNode *call_builtin(Simplifier *s, const Builtin *builtin, JsNode *list, JsNode *arguments,
                            const JsNode *like) {
    /* A path is used as it stands, so that the array needs no second name. */
    bool is_path = simplify_path(s, list);
    g_autofree char *text = g_strdup_printf("(%s%s) => { %s }", is_path ? "" : "list, ",
                                            builtin->parameters, builtin->body);
    JsNode *body = js_parse(text, strlen(text), like->place, s->arena, NULL);
    simplify_scopes(s, body);
    Use use = {s, like, list, false};
    const JsNode *callback = arguments ? simplify_function_of(s, arguments) : NULL;
    if (callback && is_path) js_walk(callback->a, find_growth, &use);
    js_walk(body, adapt, &use);

    /* Through a name, it is inlined as any function is, with its arguments put in place. */
    JsNode *call = js_node(s->arena, JS_NODE_CALL, like);
    call->a = js_node_text(s->arena, JS_NODE_NAME, simplify_new_name(s, "builtin"), like);
    call->a->number = LOCAL_IS_FIXED;
    simplify_stand_for(s, call->a, body->list->a);
    call->list = is_path ? arguments : list;
    if (!is_path) list->next = arguments;
    return call;
}

/* A callback such as Number or Math.round, as x => Number(x). NULL if it is none of those. */
static JsNode *wrap_callback(Simplifier *s, const JsNode *callback) {
    static const char *const UNARY[] = {"Boolean",    "Number",    "String",    "parseFloat",
                                        "isNaN",      "isFinite",  "Math.abs",  "Math.round",
                                        "Math.floor", "Math.ceil", "Math.sqrt", NULL};
    const char *path = simplify_path(s, callback);
    if (!path || !g_strv_contains(UNARY, path)) return NULL;
    JsNode *body =
        js_parse("x => list(x)", strlen("x => list(x)"), callback->place, s->arena, NULL);
    simplify_scopes(s, body);
    js_walk(body, adapt, &(Use){s, callback, callback, false});
    return body->list->a;
}

static JsNode *array_of(Simplifier *s, JsNode *items, const JsNode *like) {
    JsNode *array = js_node(s->arena, JS_NODE_ARRAY, like);
    array->list = items;
    return array;
}

static bool is_set_of_list(const JsNode *node) {
    return node->kind == JS_NODE_NEW && js_is(node->a, JS_NODE_NAME, "Set") &&
           js_count(node->list) == 1;
}

JsNode *simplify_spread(Simplifier *s, JsNode *literal) {
    const Builtin *add =
        literal->kind == JS_NODE_ARRAY ? &ADD_ALL : find(FUNCTIONS, "Object.assign", 1);
    JsNode *made = NULL;
    for (JsNode *item = literal->list; item;) {
        JsList plain = {0};
        for (JsNode *next; item && item->kind != JS_NODE_SPREAD; item = next) {
            next = item->next;
            js_append(&plain, item);
        }
        JsNode *part = js_node(s->arena, literal->kind, literal);
        part->list = plain.first;
        if (!made)
            made = part;
        else if (part->list)
            made = call_builtin(s, add, made, part, literal);
        if (!item) break;
        bool is_unique = add == &ADD_ALL && !literal->list->next && is_set_of_list(item->a);
        made = call_builtin(s, is_unique ? &ADD_NEW : add, made,
                            is_unique ? item->a->list : item->a, literal);
        item = item->next;
    }
    return made;
}

static JsNode *spread_call(Simplifier *s, JsNode *call) {
    const char *method = js_member_name(call->a);
    if (!g_strcmp0(method, "apply") && js_count(call->list) == 2) {
        const Builtin *builtin = find(OVER_LISTS, simplify_path(s, call->a->a), 0);
        return builtin ? call_builtin(s, builtin, call->list->next, NULL, call) : NULL;
    }
    if (!js_has_spread(call->list)) return NULL;
    const Builtin *builtin = find(OVER_LISTS, simplify_path(s, call->a), 0);
    JsNode *items = array_of(s, call->list, call);
    if (builtin)
        return call_builtin(s, builtin, call->list->next ? items : call->list->a, NULL, call);
    return g_strcmp0(method, "push") ? NULL : call_builtin(s, &PUSH_ALL, call->a->a, items, call);
}

static JsNode *function_call(Simplifier *s, JsNode *call) {
    const char *path = simplify_path(s, call->a);
    JsNode *first = call->list;
    if (!path || !first) return NULL;
    if (g_str_equal(path, "Array.from") && !first->next && is_set_of_list(first))
        return call_builtin(s, &ADD_NEW, array_of(s, NULL, call), first->list, call);
    if (g_str_equal(path, "Object.assign") && first->next) {
        JsNode *made = js_copy(s->arena, first);
        for (const JsNode *from = first->next; from; from = from->next)
            made = call_builtin(s, find(FUNCTIONS, path, 1), made, js_copy(s->arena, from), call);
        return made;
    }
    const Builtin *builtin = find(FUNCTIONS, path, js_count(first) - 1);
    return builtin ? call_builtin(s, builtin, first, NULL, call) : NULL;
}

JsNode *simplify_library_call(Simplifier *s, JsNode *call) {
    if (s->inlined_nodes > LIMIT_JS_INLINED) return NULL;
    JsNode *written_out = spread_call(s, call);
    if (written_out || js_has_spread(call->list)) return written_out;
    const Builtin *method = find(METHODS, js_member_name(call->a), js_count(call->list));
    if (!method) return function_call(s, call);
    if (method->parameters[0] == 'f' && !simplify_function_of(s, call->list)) {
        JsNode *wrapped = wrap_callback(s, call->list);
        if (!wrapped) return NULL;
        js_replace(call->list, wrapped);
    }
    return call_builtin(s, method, call->a->a, call->list, call);
}
