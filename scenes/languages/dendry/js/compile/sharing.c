/* Keeps a wide choice that a loop copies many times from being written out each time. Once the
 * copies are large, the choice becomes a script of its own, which the rest of them run. This is
 * procedural abstraction. The script assumes nothing about cells, so it suits every caller, and
 * each caller learns what the choice does by going through it silently, just as the analysis did.
 */
#include "scenes/languages/dendry/js/compile/compiler.h"

/* The cases that the copies of one choice may come to. A copy is faster in play than a script. */
enum { MOST_CASES_COPIED = 1000 };

typedef struct {
    int cases;
    const Script *script; /* NULL until it is needed */
    const Variable *selector, *value, *result;
} Shared;

/* One script serves for all numbers and all strings. */
static const Kinds *general_kinds(Universe *u, const Kinds *kinds) {
    const Kinds *general = kinds_only(u, kinds, ~(MAY_BE_NUMBER | MAY_BE_STRING));
    if (kinds->mask & MAY_BE_NUMBER) general = kinds_union(u, general, u->any_number->alone);
    if (kinds->mask & MAY_BE_STRING) general = kinds_union(u, general, u->any_string->alone);
    return general;
}

static Term selector_of(Term term) { return term.table ? *term.table->selector : term; }

/* Atoms and sets are interned, so their addresses tell them apart. */
static Shared *shared_for(JsCompiler *js, const WideChoice *choice) {
    const Kinds *selectors = selector_of(choice->term).kinds;
    Place place = js->at.place;
    uintptr_t facts[] = {(uintptr_t)place.file,
                         (uintptr_t)place.line,
                         (uintptr_t)place.column,
                         (uintptr_t)choice->purpose,
                         js->at.keeps_keys,
                         (uintptr_t)selectors,
                         choice->value ? (uintptr_t)general_kinds(js->u, choice->value->kinds) : 0};
    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (guint8 *)facts, sizeof facts);
    if (choice->term.table)
        g_byte_array_append(bytes, (const guint8 *)choice->term.table->values,
                            (guint)(sizeof(Atom *) * (size_t)selectors->count));
    g_autoptr(GBytes) key = g_byte_array_free_to_bytes(bytes);
    Shared *shared = g_hash_table_lookup(js->shared_choices, key);
    if (shared) return shared;
    shared = ARENA_NEW(js->u->arena, Shared);
    g_hash_table_insert(js->shared_choices, g_steal_pointer(&key), shared);
    return shared;
}

static void write_script(JsCompiler *js, Shared *shared, const WideChoice *choice) {
    const Kinds *anything = js->u->any_string->alone;
    bool keeps_keys = js->at.keeps_keys;
    StmtList body = {0};
    Position outer = js_begin_run(js, NULL, &body, js->at.place);
    js->at.keeps_keys = keeps_keys;
    shared->selector = js_hidden_variable(js, "key", anything);
    Term term = choice->term;
    Term selector = js_term_value(selector_of(term).kinds, js_emit_read(js, shared->selector));
    Table table = {&selector, term.table ? term.table->values : NULL};
    term = term.table ? (Term){.kinds = term.kinds, .table = &table} : selector;
    if (choice->value) {
        Term given = *choice->value;
        shared->value = js_hidden_variable(js, "value", anything);
        *choice->value =
            js_term_value(general_kinds(js->u, given.kinds), js_emit_read(js, shared->value));
        js_choose(js, term, choice->arm, choice->context);
        *choice->value = given;
    } else {
        shared->result = js_hidden_variable(js, "value", anything);
        js_emit_set(js, shared->result,
                    js_term_expr(js, js_choose(js, term, choice->arm, choice->context)));
    }
    js_end_run(js, outer);
    g_autofree char *name = g_strdup_printf("(choice of key %d)", ++js->names);
    Script *script = ast_script(js->ast, name, ROLE_HIDDEN, js->at.place);
    script->setup = body.first;
    shared->script = script;
}

static void run_script(JsCompiler *js, Shared *shared, const WideChoice *choice) {
    if (!shared->script) write_script(js, shared, choice);
    js_emit_set(js, shared->selector, js_term_expr(js, selector_of(choice->term)));
    if (choice->value) js_emit_set(js, shared->value, js_term_expr(js, *choice->value));
    tree_run(js->ast, js->at.block, shared->script->name.text, NULL, js->at.place);
}

static Term choose_silently(JsCompiler *js, const WideChoice *choice) {
    js->is_silent = true;
    Term result = js_choose(js, choice->term, choice->arm, choice->context);
    js->is_silent = false;
    return result;
}

Term js_choose_or_share(JsCompiler *js, const WideChoice *choice) {
    Shared *shared = shared_for(js, choice);
    if (shared->cases < MOST_CASES_COPIED) {
        shared->cases += choice->term.kinds->count;
        return js_choose(js, choice->term, choice->arm, choice->context);
    }
    if (choice->value) {
        run_script(js, shared, choice);
        return choose_silently(js, choice);
    }
    Term known = choose_silently(js, choice);
    /* The analysis has relied on such a result being a constant or a table. */
    if (!known.expr) {
        js->at.is_dead = false;
        return js_choose(js, choice->term, choice->arm, choice->context);
    }
    run_script(js, shared, choice);
    Term result = js_term_value(known.kinds, js_emit_read(js, shared->result));
    return js_term_kept(js, known.is_test ? js_term_test(js, js_term_bit(js, result)) : result);
}
