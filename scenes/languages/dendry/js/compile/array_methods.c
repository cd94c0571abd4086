/* The methods of arrays that js_simplify leaves. All but push are written here in core JavaScript
 * and compiled in place, so they are unrolled and folded just as the game's own loops are. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include <string.h>

/* The array is `a`, the arguments are `x` and `y`, and the result is left in `r`. */
#define FROM(index, given, usual)                                                                  \
    "n = a.length; " index " = " given " === undefined ? " usual " : Math.trunc(" given ") || 0;"  \
    "if (" index " < 0) " index " = Math.max(0, n + " index "); " index " = Math.min(" index       \
    ", n);"

static const struct {
    const char *name;
    bool makes_array; /* `r` starts as a new one */
    bool repeats;     /* once for each argument, which is `x` */
    const char *code;
} METHODS[] = {
    {"pop", false, false, "n = a.length; if (n > 0) { r = a[n - 1]; a.length = n - 1; }"},
    {"shift", false, false,
     "n = a.length; if (n > 0) { r = a[0]; for (i = 1; i < n; i++) a[i - 1] = a[i];"
     "a.length = n - 1; }"},
    {"at", false, false, "i = x < 0 ? a.length + x : x; if (i >= 0 && i < a.length) r = a[i];"},
    {"indexOf", false, false,
     FROM("j", "y", "0") "r = -1; i = 0; for (v of a) { if (i >= j && v === x) { r = i; break; }"
                         "i++; }"},
    {"lastIndexOf", false, false, "r = -1; i = 0; for (v of a) { if (v === x) r = i; i++; }"},
    {"includes", false, false, "r = false; for (v of a) if (v === x) { r = true; break; }"},
    {"join", false, false,
     "r = ''; i = 0; if (x === undefined) x = ',';"
     "for (v of a) { if (i > 0) r += x; if (v !== undefined && v !== null) r += v; i++; }"},
    {"slice", true, false,
     "if (x === undefined && y === undefined) { for (v of a) r.push(v); } else {" FROM(
         "j", "x", "0") FROM("k", "y", "n") "for (i = j; i < k; i++) r.push(a[i]); }"},
    {"concat", true, true, "if (Array.isArray(x)) { for (v of x) r.push(v); } else r.push(x);"},
    {"reverse", false, false,
     "n = a.length; for (i = 0; 2 * i + 1 < n; i++) { v = a[i]; a[i] = a[n - 1 - i];"
     "a[n - 1 - i] = v; } r = a;"},
    {"fill", false, false, "n = a.length; for (i = 0; i < n; i++) a[i] = x; r = a;"},
    {"splice", true, false,
     FROM("j", "x", "n") "k = y === undefined ? n - j : Math.max(0, Math.min(y, n - j));"
                         "for (i = j; i < j + k; i++) r.push(a[i]);"
                         "for (i = j + k; i < n; i++) a[i - k] = a[i]; a.length = n - k;"},
};

/* Puts `x` at index `j`, and moves `j` on. */
static const char INSERT[] =
    "a.push(x); for (i = a.length - 1; i > j; i--) a[i] = a[i - 1]; a[j] = x; j++;";

static void set(JsCompiler *js, const char *name, Term value) {
    cell_write(js, cell_of_name(js, name), value);
}

static void run(JsCompiler *js, const char *code) {
    JsNode *body = g_hash_table_lookup(js->routines, code);
    if (!body) {
        body = js_parse(code, strlen(code), js->at.place, js->u->arena, js->ast->diagnostics);
        g_hash_table_insert(js->routines, (gpointer)code, body);
    }
    js_execute(js, body);
}

static void insert_all(JsCompiler *js, const Term *values, int count) {
    for (int i = 0; i < count; i++) {
        set(js, "x", values[i]);
        run(js, INSERT);
    }
}

static void run_method(JsCompiler *js, const JsNode *call, const Term *arguments, int count) {
    const char *name = call->a->b->text;
    if (g_str_equal(name, "unshift")) {
        set(js, "j", js_term_number(js, 0));
        insert_all(js, arguments, count);
        run(js, "r = a.length;");
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
        if (!g_str_equal(name, METHODS[i].name)) continue;
        if (METHODS[i].makes_array) set(js, "r", js_allocate(js, call, ATOM_ARRAY, 0, NULL, NULL));
        if (METHODS[i].repeats) run(js, "for (v of a) r.push(v);");
        for (int k = 0; k < (METHODS[i].repeats ? count : 1); k++) {
            set(js, "x", k < count ? arguments[k] : js_term_undefined(js));
            set(js, "y", count > 1 ? arguments[1] : js_term_undefined(js));
            run(js, METHODS[i].code);
        }
        if (g_str_equal(name, "splice") && count > 2) insert_all(js, arguments + 2, count - 2);
        return;
    }
    js_reject(js, "an array's %s()", name);
}

Term js_array_method(JsCompiler *js, const JsNode *call, Term array, const Term *arguments,
                     int count) {
    const char *name = call->a->b->text;
    g_autofree Term *kept = g_new(Term, (gsize)count + 1);
    for (int i = 0; i < count; i++) kept[i] = js_term_kept(js, arguments[i]);
    if (g_str_equal(name, "push")) {
        array = js_term_kept(js, array);
        for (int i = 0; i < count; i++) js_push(js, array, kept[i]);
        return call == js->at.discarded ? js_term_undefined(js) : js_length(js, array);
    }
    if (js_is_string_method(name) && !js_is_array_method(name)) return js_throw(js);
    Position outer = js->at;
    js->at.is_built_in = true;
    js->at.context = mix(outer.context ^ (uintptr_t)call);
    set(js, "a", array);
    set(js, "r", js_term_undefined(js));
    run_method(js, call, kept, count);
    Term result = js_term_kept(js, cell_read(js, cell_of_name(js, "r")));
    /* What these held is not to count as reachable. Each is set before it is next read. */
    for (const char *local = "arvxy"; *local; local++)
        cell_assume(js, cell_of_name(js, (char[]){*local, '\0'}), js->u->undefined->alone);
    js->at.is_built_in = outer.is_built_in;
    js->at.context = outer.context;
    return result;
}

bool js_is_array_method(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++)
        if (g_str_equal(name, METHODS[i].name)) return true;
    return g_str_equal(name, "push") || g_str_equal(name, "unshift");
}
