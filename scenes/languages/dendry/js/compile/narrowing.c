/* Works out which strings a local can hold on each side of a test such as key.startsWith("a"), by
 * evaluating the test for each string. This is flow-sensitive narrowing. Without it, a list that
 * gains prefix + key for each key that lacks the prefix would seem to grow without end. */
#include "scenes/languages/dendry/js/compile/compiler.h"

static bool is_text_test(const JsNode *call) {
    static const char *const NAMES[] = {"startsWith", "endsWith", "includes", NULL};
    const JsNode *method = call->a;
    return method->kind == JS_NODE_MEMBER && method->b->kind == JS_NODE_STRING &&
           g_strv_contains(NAMES, method->b->text);
}

static Cell *local_with_strings(JsCompiler *js, const JsNode *node) {
    Cell *cell = node->kind == JS_NODE_NAME ? cells_find(&js->at.piece->locals, node->text) : NULL;
    const Kinds *kinds = cell ? cell_kinds(js, cell) : js->u->nothing;
    return kinds->count > 1 && kinds->mask & 1 << ATOM_STRING ? cell : NULL;
}

/* Whether it changes nothing. `subject` gets the first local whose text it tests. */
static bool only_reads(JsCompiler *js, const JsNode *node, Cell **subject) {
    for (; node; node = node->next) {
        if (node->kind == JS_NODE_CALL) {
            if (!is_text_test(node)) return false;
            if (!*subject) *subject = local_with_strings(js, node->a->a);
        } else if (node->kind == JS_NODE_UNARY) {
            if (g_str_equal(node->text, "delete")) return false;
        } else if (node->kind > JS_NODE_NAME && node->kind != JS_NODE_MEMBER &&
                   node->kind != JS_NODE_BINARY) {
            return false;
        }
        if (!only_reads(js, node->a, subject) || !only_reads(js, node->b, subject) ||
            !only_reads(js, node->list, subject))
            return false;
    }
    return true;
}

const Atom *js_try_test(JsCompiler *js, const JsNode *test, Cell *cell, const Atom *held) {
    bool was_silent = js->is_silent;
    int temporaries = js->at.temporaries;
    Join trial = join_open(js), *handler = js->at.handler;
    trial.is_last = js->is_silent = true;
    js->at.handler = &trial;
    if (cell) cell_assume(js, cell, held->alone);
    const Atom *answer = js_evaluate_truth(js, test).constant;
    join_rewind(js, &trial);
    js->at.handler = handler;
    js->at.temporaries = temporaries;
    js->is_silent = was_silent;
    return answer;
}

Narrowing js_narrowing(JsCompiler *js, const JsNode *test) {
    Cell *cell = NULL;
    if (js->at.is_dead || !only_reads(js, test, &cell) || !cell) return (Narrowing){0};
    const Kinds *kinds = cell_kinds(js, cell);
    GPtrArray *failing = g_ptr_array_new(), *passing = g_ptr_array_new();
    for (int i = 0; i < kinds->count; i++) {
        const Atom *atom = kinds->atoms[i];
        const Atom *answer = atom->kind == ATOM_STRING ? js_try_test(js, test, cell, atom) : NULL;
        if (answer != js->u->yes) g_ptr_array_add(failing, (gpointer)atom);
        if (answer != js->u->no) g_ptr_array_add(passing, (gpointer)atom);
    }
    return (Narrowing){cell, {kinds_of(js->u, failing), kinds_of(js->u, passing)}};
}

void js_narrow(JsCompiler *js, const Narrowing *narrowing, bool holds) {
    if (!narrowing->cell) return;
    if (narrowing->sides[holds]->count)
        cell_assume(js, narrowing->cell, narrowing->sides[holds]);
    else
        js->at.is_dead = true;
}
