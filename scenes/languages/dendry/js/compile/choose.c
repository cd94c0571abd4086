/* Turns a value that is known only in play into a choice among the constants that it can be, each
 * with code of its own. Partial evaluation calls this bounded static variation. Where every arm
 * gives a constant, the result is a table, so a chain of such steps costs one choice in all. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include "model/limits.h"

/* A choice with more arms than this is wide: enough of those can take all of a machine's memory. */
enum { MOST_NARROW = 16 };

/* More arms than this are left by jumps, since `else` would nest too deeply. */
enum { MOST_NESTED = 4 };

typedef struct {
    const Atom *atom; /* NULL for all that is vague */
    StmtList block;
    Term result;
    bool is_dead;
} Case;

typedef struct {
    Term term;
    Case *cases;
    int count;
    Case *rest; /* the one that needs no test */
} Choice;

static Case *case_of(const Choice *choice, const Atom *atom) {
    if (atom_is(atom, MAY_BE_VAGUE)) return choice->rest;
    int low = 0, high = choice->count - 1;
    if (choice->term.kinds->mask & MAY_BE_VAGUE) high--;
    while (low < high) {
        int middle = (low + high) / 2;
        if (choice->cases[middle].atom->id < atom->id)
            low = middle + 1;
        else
            high = middle;
    }
    return &choice->cases[low];
}

static void run_case(JsCompiler *js, Case *one, Term given, Arm arm, void *context) {
    StmtList *outer = js->at.block;
    int temporaries = js->at.temporaries;
    js->at.block = &one->block;
    one->result = arm(js, given, context);
    one->is_dead = js->at.is_dead;
    if (!one->is_dead && one->result.table)
        one->result = one->result.kinds == js->u->booleans
                          ? js_term_test(js, js_term_bit(js, one->result))
                          : js_term_value(one->result.kinds, js_term_expr(js, one->result));
    js->at.temporaries = temporaries;
    js->at.block = outer;
}

static void run_cases(JsCompiler *js, Choice *choice, Arm arm, void *context) {
    Term term = choice->term;
    Join join = join_open(js);
    for (int i = 0; i <= term.kinds->count; i++) {
        const Atom *atom = i < term.kinds->count ? term.kinds->atoms[i] : NULL;
        if (atom ? atom_is(atom, MAY_BE_VAGUE) : !(term.kinds->mask & MAY_BE_VAGUE)) continue;
        Term given = atom ? js_term_of(atom)
                          : js_term_value(kinds_only(js->u, term.kinds, MAY_BE_VAGUE), term.expr);
        join_rewind(js, &join);
        Case *one = &choice->cases[choice->count++];
        one->atom = atom;
        if (!atom) choice->rest = one;
        run_case(js, one, given, arm, context);
        join_arrive(js, &join);
    }
    join_close(js, &join);
}

static bool is_bare(const Case *one) { return !one->block.first && one->result.constant; }

/* Cases that do just what the last resort does need no test either. */
static void pick_rest(JsCompiler *js, Choice *choice) {
    if (choice->rest) return;
    choice->rest = &choice->cases[choice->count - 1];
    if (choice->term.kinds == js->u->booleans) return;
    for (int i = 0; i < choice->count; i++)
        if (is_bare(&choice->cases[i]) &&
            (!is_bare(choice->rest) || choice->rest->result.constant != js->u->undefined))
            choice->rest = &choice->cases[i];
}

static Expr *result_expr(JsCompiler *js, const Case *one, bool as_test) {
    return as_test ? js_term_bit(js, one->result) : js_term_expr(js, one->result);
}

static void finish_case(JsCompiler *js, Case *one, const Variable *result, bool as_test) {
    if (result && !one->is_dead)
        tree_set(js->ast, &one->block, result, result_expr(js, one, as_test), js->at.place);
}

static void count_arms(JsCompiler *js, int count) {
    bool was_within = js->arms <= LIMIT_JS_ARMS;
    js->arms += count;
    if (!was_within || js->arms <= LIMIT_JS_ARMS) return;
    diagnose_error(js->ast->diagnostics, js->at.place,
                   "the game's JavaScript chooses among more than %d keys and values in all, "
                   "and passes that limit here",
                   LIMIT_JS_ARMS);
    diagnose_hint(js->ast->diagnostics,
                  "build fewer keys in play, or give this a stand-in in game.yaml");
}

static void emit_cases(JsCompiler *js, Choice *choice, const Variable *result, bool as_test) {
    Case *rest = choice->rest;
    g_autoptr(GPtrArray) tested = g_ptr_array_new();
    for (int i = 0; i < choice->count; i++) {
        Case *one = &choice->cases[i];
        bool is_alike =
            !one->block.first && !rest->block.first &&
            (!result || (is_bare(one) && one->result.constant == rest->result.constant));
        if (one != rest && !is_alike) g_ptr_array_add(tested, one);
    }
    count_arms(js, (int)tested->len);
    Place place = js->at.place;
    const char *done = tested->len > MOST_NESTED ? js_new_label(js) : NULL;
    finish_case(js, rest, result, as_test);
    StmtList chain = done ? (StmtList){0} : rest->block;
    for (guint i = 0; i < tested->len; i++) {
        Case *one = tested->pdata[done ? i : tested->len - 1 - i];
        Expr *test = js_term_bit(js, js_term_is(js, choice->term, one->atom));
        finish_case(js, one, result, as_test);
        if (done && !one->is_dead) tree_jump(js->ast, &one->block, NULL, done, place);
        Stmt *otherwise = done ? NULL : chain.first;
        if (!done) chain = (StmtList){0};
        tree_if(js->ast, &chain, test, one->block.first, otherwise, place);
    }
    js_emit_block(js, chain);
    if (!done) return;
    js_emit_block(js, rest->block);
    tree_label(js->ast, js->at.block, done, place);
}

/* Two cases with no statements make an expression, so that logic stays one. */
static Expr *as_expression(JsCompiler *js, const Choice *choice, bool as_test) {
    const Case *no = choice->rest, *yes = &choice->cases[no == choice->cases];
    Expr *test = js_term_bit(js, js_term_is(js, choice->term, yes->atom));
    if (as_test && no->result.constant == js->u->no)
        return js_emit_logic(js, EXPR_AND, test, result_expr(js, yes, true));
    if (as_test && yes->result.constant == js->u->yes)
        return js_emit_logic(js, EXPR_OR, test, result_expr(js, no, true));
    Expr *first = result_expr(js, yes, as_test);
    return js_emit_either(js, test, first, result_expr(js, no, as_test));
}

static Expr *emit_result(JsCompiler *js, Choice *choice, int temporary, bool as_test) {
    if (js->is_silent) return js->blank;
    if (choice->count == 2 && !choice->cases[0].block.first && !choice->cases[1].block.first)
        return as_expression(js, choice, as_test);
    const Variable *result = js_temporary(js, temporary);
    emit_cases(js, choice, result, as_test);
    return js_emit_read(js, result);
}

static const Table *as_table(JsCompiler *js, const Choice *choice) {
    static const Table UNSEEN = {0};
    if (js->is_silent) return &UNSEEN;
    const Table *before = choice->term.table;
    Table *table = ARENA_NEW(js->u->arena, Table);
    Term *selector = ARENA_NEW(js->u->arena, Term);
    *selector = before ? *before->selector : choice->term;
    table->selector = selector;
    table->values = arena_alloc(js->u->arena, sizeof(Atom *) * (size_t)selector->kinds->count);
    for (int i = 0; i < selector->kinds->count; i++) {
        const Atom *atom = before ? before->values[i] : selector->kinds->atoms[i];
        const Case *one = atom ? case_of(choice, atom) : NULL;
        table->values[i] = one && !one->is_dead ? one->result.constant : NULL;
    }
    return table;
}

/* False, with the path ended, if the game is too large for another wide choice. */
static bool has_room(JsCompiler *js) {
    if (js->arms > LIMIT_JS_ARMS || js_is_full(js) || (!js->is_settled && js->work > js->most_work))
        js->at.is_dead = true;
    return !js->at.is_dead;
}

/* What the live cases give that is no constant. It goes by halves, since a union for each case in
 * turn would take quadratic room. */
static const Kinds *kinds_of_cases(Universe *u, const Case *cases, int count) {
    if (count == 1)
        return cases->is_dead || cases->result.constant ? u->nothing : cases->result.kinds;
    const Kinds *first = kinds_of_cases(u, cases, count / 2);
    return kinds_union(u, first, kinds_of_cases(u, cases + count / 2, count - count / 2));
}

Term js_choose(JsCompiler *js, Term term, Arm arm, void *context) {
    if (js->at.is_dead) return js_term_undefined(js);
    if (term.constant || kinds_within(term.kinds, MAY_BE_VAGUE)) return arm(js, term, context);
    js->work += term.kinds->count;
    if (term.kinds->count > MOST_NARROW && !has_room(js)) return js_term_undefined(js);
    g_autofree Case *cases = g_new0(Case, (gsize)term.kinds->count);
    Choice choice = {.term = term, .cases = cases};
    int temporary = js->at.temporaries++;
    run_cases(js, &choice, arm, context);
    pick_rest(js, &choice);
    const Kinds *kinds = js->u->nothing;
    bool all_are_constant = true;
    GPtrArray *constants = NULL; /* gathered, since a union for each would be quadratic */
    if (choice.count > MOST_NESTED) constants = g_ptr_array_new();
    if (constants) kinds = kinds_of_cases(js->u, cases, choice.count);
    for (int i = 0; i < choice.count; i++) {
        if (cases[i].is_dead) continue;
        if (constants && cases[i].result.constant)
            g_ptr_array_add(constants, (gpointer)cases[i].result.constant);
        else if (!constants)
            kinds = kinds_union(js->u, kinds, cases[i].result.kinds);
        all_are_constant &= cases[i].result.constant != NULL;
    }
    if (constants) kinds = kinds_union(js->u, kinds, kinds_of(js->u, constants));
    if (!all_are_constant) {
        bool as_test = kinds == js->u->booleans;
        Expr *expr = emit_result(js, &choice, temporary, as_test);
        return (Term){.kinds = kinds, .expr = expr, .is_test = as_test};
    }
    const Table *table = kinds->count > 1 ? as_table(js, &choice) : NULL;
    if (!js->is_silent) emit_cases(js, &choice, NULL, false);
    if (table) return (Term){.kinds = kinds, .table = table};
    return kinds->count ? js_term_of(kinds->atoms[0]) : js_term_undefined(js);
}

Expr *js_look_up(JsCompiler *js, Term term) {
    if (term.kinds->count > MOST_NARROW && js->arms > LIMIT_JS_ARMS && !has_room(js))
        return js->blank;
    g_autofree Case *cases = g_new0(Case, (gsize)term.kinds->count);
    Choice choice = {.term = term, .cases = cases, .count = term.kinds->count};
    for (int i = 0; i < choice.count; i++)
        cases[i] = (Case){.atom = term.kinds->atoms[i], .result = js_term_of(term.kinds->atoms[i])};
    pick_rest(js, &choice);
    return emit_result(js, &choice, js->at.temporaries++, false);
}

static Term select_arm(JsCompiler *js, Term truth, void *context) {
    return ((const Term *)context)[truth.constant == js->u->yes];
}

Term js_select(JsCompiler *js, Term truth, Term yes, Term no) {
    return js_choose(js, truth, select_arm, (Term[]){no, yes});
}

static Term leave_arm(JsCompiler *js, Term truth, void *context) {
    if (truth.constant == js->u->yes) join_jump(js, context);
    return js_term_undefined(js);
}

void js_leave_if(JsCompiler *js, Term truth, Join *join) {
    js_choose(js, truth, leave_arm, join ? join : js->at.handler);
}
