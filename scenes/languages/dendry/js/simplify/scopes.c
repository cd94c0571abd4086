/* Resolves JavaScript's names by lexical scope, and gives each local a name of its own.
 *
 * A `var` belongs to its whole function. But where every use follows a declaration in the same
 * block or one around it, each such declaration makes a separate local that is never undefined,
 * which lets the compiler know more about it. Only the other `var`s are hoisted. */
#include "scenes/languages/dendry/js/simplify/simplifier.h"

#include <string.h>

typedef struct {
    const char *name; /* the new one. For a `var`, NULL while no declaration covers the code */
    GPtrArray *uses;  /* every JS_NODE_NAME of it */
    const struct Scope *function;
    const LoopAround *around; /* or NULL */
    int declarations;
    bool is_var, is_hoisted, is_captured;
    bool is_ambiguous; /* outside their blocks, two functions have this name */
    bool is_used;
} Binding;

typedef struct Scope {
    GHashTable *bindings; /* by the author's name; NULL until there is one */
    struct Scope *outer, *function;
    const JsNode *loop; /* the innermost around it, or NULL */
    bool is_loop_head;
    /* For a function: whether it is a callback, which is taken to run where it is written, and
     * whether it is called before the place at which it is declared. */
    bool runs_at_once, runs_early;
} Scope;

typedef struct {
    Simplifier *s;
    Scope *scope;
    GPtrArray *covered;    /* the `var`s that a declaration covers here, innermost last */
    GHashTable *rewritten; /* the new names that something assigns to */
} Resolver;

static void resolve(Resolver *r, JsNode *node);

const char *simplify_new_name(Simplifier *s, const char *stem) {
    return arena_printf(s->arena, "%.*s#%d", (int)strcspn(stem, "#"), stem, ++s->names);
}

static void free_binding(void *binding) { g_ptr_array_unref(((Binding *)binding)->uses); }

static Binding *find_in(const Scope *scope, const char *name) {
    return scope->bindings ? g_hash_table_lookup(scope->bindings, name) : NULL;
}

static Binding *declare(Resolver *r, Scope *scope, const char *name, bool is_var) {
    Binding *binding = find_in(scope, name);
    if (binding) return binding;
    binding = ARENA_NEW(r->s->arena, Binding);
    *binding = (Binding){.name = is_var ? NULL : simplify_new_name(r->s, name),
                         .uses = g_ptr_array_new(),
                         .function = scope->function,
                         .is_var = is_var};
    if (scope->loop) {
        LoopAround *around = ARENA_NEW(r->s->arena, LoopAround);
        *around = (LoopAround){scope->loop->place, scope->is_loop_head};
        binding->around = around;
    }
    if (!scope->bindings)
        scope->bindings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_binding);
    g_hash_table_insert(scope->bindings, (char *)name, binding);
    return binding;
}

/* The part of a pattern's element that is written. */
static JsNode *target_of(JsNode *element) {
    if (element->kind == JS_NODE_PROPERTY) element = element->b;
    return element->kind == JS_NODE_ASSIGN || element->kind == JS_NODE_SPREAD ? element->a
                                                                              : element;
}

static void declare_all(Resolver *r, Scope *scope, JsNode *target, bool is_var) {
    if (js_is_pattern(target)) {
        for (JsNode *item = target->list; item; item = item->next)
            declare_all(r, scope, target_of(item), is_var);
        return;
    }
    /* Q and state are the outermost function's parameters, which `var` does not hide. */
    bool is_parameter = js_is(target, JS_NODE_NAME, "Q") || js_is(target, JS_NODE_NAME, "state");
    if (js_is(target, JS_NODE_NAME, "undefined") || (is_var && is_parameter && !scope->outer))
        return;
    declare(r, scope, target->text, is_var);
}

static bool declare_vars(JsNode *node, void *resolver) {
    Resolver *r = resolver;
    if (js_is(node, JS_NODE_DECLARE, "var")) declare_all(r, r->scope, node->a, true);
    return node->kind > JS_NODE_DECLARE;
}

static void declare_lexical(Resolver *r, JsNode *list) {
    for (JsNode *node = list; node; node = node->next) {
        if (node->kind == JS_NODE_CASE || (node->kind == JS_NODE_BLOCK && node->number != 0))
            declare_lexical(r, node->list);
        else if (node->kind == JS_NODE_DECLARE && !g_str_equal(node->text, "var"))
            declare_all(r, r->scope, node->a, false);
    }
}

static Binding *look_up(const Resolver *r, const char *name) {
    for (const Scope *scope = r->scope; scope; scope = scope->outer)
        if (find_in(scope, name)) return find_in(scope, name);
    return NULL;
}

static void note_loop(Resolver *r, const char *name, const Binding *binding) {
    if (binding->around)
        g_hash_table_insert(r->s->loops_around, (char *)name, (gpointer)binding->around);
}

static void use(Resolver *r, JsNode *name, bool writes) {
    Binding *binding = look_up(r, name->text);
    if (!binding) {
        if (g_str_equal(name->text, "state") && !writes) {
            JsNode *engine = js_node_text(r->s->arena, JS_NODE_NAME, "this", name);
            js_replace(name, js_node_member(r->s->arena, engine, "state"));
        } else if (g_str_equal(name->text, "arguments")) {
            js_replace(name, simplify_unsupported(r->s, "arguments", name));
        }
        return;
    }
    if (binding->is_ambiguous) {
        js_replace(name, simplify_unsupported(r->s, "a function that two blocks declare", name));
        return;
    }
    binding->is_used = true;
    for (const Scope *f = r->scope->function; f != binding->function; f = f->outer->function) {
        binding->is_captured |= !f->runs_at_once;
        binding->is_hoisted |= binding->is_var && f->runs_early;
    }
    g_ptr_array_add(binding->uses, name);
    if (!binding->name)
        binding->is_hoisted = true;
    else
        name->text = binding->name;
    if (writes) g_hash_table_add(r->rewritten, (char *)name->text);
}

static void resolve_target(Resolver *r, JsNode *element, bool declares) {
    JsNode *target = target_of(element);
    if (element->kind == JS_NODE_PROPERTY) {
        resolve(r, element->a);
        element = element->b;
    }
    if (element->kind == JS_NODE_ASSIGN) resolve(r, element->b);
    if (js_is_pattern(target)) {
        for (JsNode *item = target->list; item; item = item->next)
            resolve_target(r, item, declares);
        return;
    }
    if (target->kind != JS_NODE_NAME) {
        resolve(r, target);
        return;
    }
    Binding *binding = declares ? look_up(r, target->text) : NULL;
    bool is_first = binding && (binding->is_var ? !binding->name : !binding->declarations);
    if (is_first) {
        binding->declarations++;
        target->number = LOCAL_IS_DECLARED_HERE;
        if (binding->is_var) {
            binding->name = simplify_new_name(r->s, target->text);
            g_ptr_array_add(r->covered, binding);
        }
    }
    use(r, target, !is_first);
    if (is_first) note_loop(r, target->text, binding);
}

static void uncover(Resolver *r, guint count) {
    while (r->covered->len > count)
        ((Binding *)g_ptr_array_steal_index(r->covered, r->covered->len - 1))->name = NULL;
}

/* Code that need not run, or need not run to its end. */
static void resolve_branch(Resolver *r, JsNode *node) {
    guint count = r->covered->len;
    resolve(r, node);
    uncover(r, count);
}

static void enter(Resolver *r, Scope *scope) {
    scope->outer = r->scope;
    if (!scope->loop) scope->loop = r->scope->loop;
    if (!scope->function) scope->function = r->scope->function;
    r->scope = scope;
}

static void leave(Resolver *r) {
    g_clear_pointer(&r->scope->bindings, g_hash_table_unref);
    r->scope = r->scope->outer;
}

/* Resolves a list in the order of writing, and then moves its functions to the front. */
static JsNode *resolve_list(Resolver *r, JsNode *list) {
    JsList functions = {0}, others = {0};
    guint count = r->covered->len;
    for (JsNode *node = list, *next; node; node = next) {
        next = node->next;
        resolve(r, node);
        js_append(js_is(node, JS_NODE_DECLARE, "function") ? &functions : &others, node);
    }
    uncover(r, count);
    simplify_add_all(&functions, others);
    return functions.first;
}

static int by_place(const void *a, const void *b) {
    const JsNode *x = *(JsNode *const *)a, *y = *(JsNode *const *)b;
    return x->place.line != y->place.line ? x->place.line - y->place.line
                                          : x->place.column - y->place.column;
}

/* Makes one local of all the uses of each `var` that needs it, declared at the top. */
static void hoist_vars(Resolver *r, JsNode *body) {
    g_autoptr(GPtrArray) declarations = g_ptr_array_new();
    g_autoptr(GList) bindings =
        r->scope->bindings ? g_hash_table_get_values(r->scope->bindings) : NULL;
    for (const GList *link = bindings; link; link = link->next) {
        const Binding *binding = link->data;
        bool is_shared = binding->is_captured && binding->declarations > 1;
        if (!binding->is_var || !(binding->is_hoisted || is_shared)) continue;
        JsNode *name = js_copy(r->s->arena, binding->uses->pdata[0]);
        name->text = simplify_new_name(r->s, name->text);
        name->number = LOCAL_IS_DECLARED_HERE;
        note_loop(r, name->text, binding);
        g_hash_table_add(r->rewritten, (char *)name->text);
        for (guint i = 0; i < binding->uses->len; i++) {
            JsNode *node = binding->uses->pdata[i];
            node->text = name->text;
            node->number = 0;
        }
        g_ptr_array_add(declarations,
                        js_node_pair(r->s->arena, JS_NODE_DECLARE, "let", name, NULL));
    }
    g_ptr_array_sort(declarations, by_place);
    for (guint i = declarations->len; i-- > 0;) {
        JsNode *declaration = declarations->pdata[i];
        declaration->next = body->list;
        body->list = declaration;
    }
}

static void resolve_body(Resolver *r, JsNode *body) {
    declare_lexical(r, body->list);
    js_walk(body, declare_vars, r);
    body->list = resolve_list(r, body->list);
    hoist_vars(r, body);
}

static void resolve_function(Resolver *r, JsNode *function, Scope scope) {
    scope.function = &scope;
    enter(r, &scope);
    for (JsNode *item = function->list; item; item = item->next)
        declare_all(r, &scope, target_of(item), false);
    if (function->number == 0) {
        function->b = js_node_text(r->s->arena, JS_NODE_NAME, "this", function);
        declare(r, &scope, "this", false);
        resolve_target(r, function->b, true);
    }
    for (JsNode *item = function->list; item; item = item->next) resolve_target(r, item, true);
    resolve_body(r, function->a);
    leave(r);
}

static void resolve_function_declaration(Resolver *r, JsNode *node) {
    const char *name = node->a->text;
    if (js_is(node->a, JS_NODE_NAME, "undefined")) return;
    Binding *binding = declare(r, r->scope, name, false);
    bool runs_early = binding->is_used;
    /* Of two declarations the later holds throughout, so neither counts as an assignment. */
    binding->declarations = 0;
    resolve_target(r, node->a, true);
    /* Outside strict mode the name can also be used after its block. */
    if (r->scope != r->scope->function) {
        Binding *outer = find_in(r->scope->function, name);
        if (!outer)
            declare(r, r->scope->function, name, false)->name = binding->name;
        else if (!outer->is_var && !outer->declarations && outer->name != binding->name)
            outer->is_ambiguous = true;
    }
    if (node->b->kind == JS_NODE_FUNCTION)
        resolve_function(r, node->b, (Scope){.runs_early = runs_early});
}

static void resolve_declaration(Resolver *r, JsNode *node) {
    if (g_str_equal(node->text, "function")) {
        resolve_function_declaration(r, node);
    } else if (g_str_equal(node->text, "var") && !node->b && node->a->kind == JS_NODE_NAME) {
        /* It leaves the variable as it was. */
        js_replace(node, js_node(r->s->arena, JS_NODE_BLOCK, node));
    } else {
        resolve(r, node->b);
        resolve_target(r, node->a, true);
    }
}

static void resolve_loop(Resolver *r, JsNode *loop) {
    r->scope->loop = loop;
    r->scope->is_loop_head = true;
    if (loop->kind == JS_NODE_FOR) {
        declare_lexical(r, loop->a);
        resolve(r, loop->a);
        resolve(r, loop->b);
        resolve(r, loop->c);
    } else if (loop->kind == JS_NODE_DO) {
        resolve_branch(r, loop->b);
    } else {
        bool declares = loop->a->kind == JS_NODE_DECLARE;
        resolve(r, loop->b);
        declare_lexical(r, loop->a);
        if (declares) loop->a = loop->a->a;
        resolve_target(r, loop->a, declares);
    }
    resolve(r, loop->d);
}

static void resolve_in_scope(Resolver *r, JsNode *node) {
    Scope scope = {0};
    guint count = r->covered->len;
    enter(r, &scope);
    if (node->kind == JS_NODE_BLOCK) {
        declare_lexical(r, node->list);
        node->list = resolve_list(r, node->list);
    } else if (node->kind == JS_NODE_SWITCH) {
        resolve(r, node->a);
        declare_lexical(r, node->list);
        for (JsNode *item = node->list; item; item = item->next) {
            resolve(r, item->a);
            item->list = resolve_list(r, item->list);
        }
    } else if (node->kind == JS_NODE_TRY) {
        if (node->b) {
            declare_all(r, &scope, node->b, false);
            resolve_target(r, node->b, true);
        }
        resolve(r, node->c);
    } else {
        resolve_loop(r, node);
    }
    uncover(r, count);
    leave(r);
}

/* A function expression's name is known only inside it, where calling it is recursion. */
static void resolve_function_value(Resolver *r, JsNode *function, bool runs_at_once) {
    Scope own = {0};
    enter(r, &own);
    if (function->text) declare(r, &own, function->text, false)->is_ambiguous = true;
    resolve_function(r, function, (Scope){.runs_at_once = runs_at_once});
    leave(r);
}

static void resolve(Resolver *r, JsNode *node) {
    if (!node) return;
    switch (node->kind) {
    case JS_NODE_NAME: use(r, node, false); break;
    case JS_NODE_FUNCTION: resolve_function_value(r, node, false); break;
    case JS_NODE_DECLARE: resolve_declaration(r, node); break;
    case JS_NODE_ASSIGN:
    case JS_NODE_UPDATE:
        resolve_target(r, node->a, false);
        resolve(r, node->b);
        break;
    case JS_NODE_CALL:
        JS_EACH_CHILD(child, node) {
            if (child->kind == JS_NODE_FUNCTION)
                resolve_function_value(r, child, true);
            else
                resolve(r, child);
        }
        break;
    case JS_NODE_TRY:
        resolve(r, node->a);
        resolve_in_scope(r, node);
        resolve(r, node->d);
        break;
    case JS_NODE_BLOCK:
        if (node->number == 0)
            resolve_in_scope(r, node);
        else
            JS_EACH_CHILD(child, node) resolve(r, child);
        break;
    case JS_NODE_DO:
    case JS_NODE_FOR:
    case JS_NODE_FOR_OF:
    case JS_NODE_FOR_IN:
    case JS_NODE_SWITCH: resolve_in_scope(r, node); break;
    default: JS_EACH_CHILD(child, node) resolve_branch(r, child);
    }
}

static bool mark_fixed(JsNode *node, void *rewritten) {
    if (node->kind == JS_NODE_NAME && strchr(node->text, '#') &&
        !g_hash_table_contains(rewritten, node->text))
        node->number = (int)node->number | LOCAL_IS_FIXED;
    return true;
}

void simplify_scopes(Simplifier *s, JsNode *body) {
    g_autoptr(GPtrArray) covered = g_ptr_array_new();
    g_autoptr(GHashTable) rewritten = g_hash_table_new(g_str_hash, g_str_equal);
    Scope scope = {.function = &scope};
    Resolver r = {.s = s, .scope = &scope, .covered = covered, .rewritten = rewritten};
    resolve_body(&r, body);
    leave(&r);
    js_walk(body, mark_fixed, rewritten);
}

typedef struct {
    Simplifier *s;
    GHashTable *names;
} Renaming;

static bool choose_name(JsNode *node, void *renaming) {
    Renaming *r = renaming;
    if (local_has(node, LOCAL_IS_DECLARED_HERE))
        g_hash_table_insert(r->names, (char *)node->text,
                            (char *)simplify_new_name(r->s, node->text));
    return true;
}

bool simplify_change_name(JsNode *node, void *names) {
    const char *name = node->kind == JS_NODE_NAME ? g_hash_table_lookup(names, node->text) : NULL;
    if (name) node->text = name;
    return true;
}

void simplify_rename(Simplifier *s, JsNode *function) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    js_walk(function, choose_name, &(Renaming){s, names});
    js_walk(function, simplify_change_name, names);
}
