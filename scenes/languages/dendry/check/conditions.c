/* A small satisfiability search. A test is and, or and not over comparisons of a term with a
 * constant, where a term is any other expression, known by its shape. The search backtracks over a
 * few values for each term: its constants, and one in each gap between them. */
#include "scenes/languages/dendry/check/conditions.h"

#include "scenes/languages/dendry/check/rules.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 100000, MOST_TERMS = 64 };
/* Strings are numbered from here, far from any number that a game compares with. */
static const double FIRST_STRING = 1e15;

/* The orders of a term and a constant in which a comparison holds. */
enum { BELOW = 1, SAME = 2, ABOVE = 4 };

typedef enum { FORMULA_COMPARE, FORMULA_NOT, FORMULA_AND, FORMULA_OR } FormulaKind;
typedef enum { FAILS, OPEN, HOLDS } Truth;

typedef struct {
    FormulaKind kind;
    int left, right; /* positions among the formulas; or for a comparison, its term and orders */
    double constant;
} Formula;

typedef struct {
    GArray *formulas;
    GPtrArray *terms, *strings; /* of text */
    double values[MOST_TERMS];
    int chosen; /* terms that have values */
    int steps;
    bool tries_fractions;
} Solver;

static Solver solver_new(void) {
    return (Solver){.formulas = g_array_new(FALSE, FALSE, sizeof(Formula)),
                    .terms = g_ptr_array_new_with_free_func(g_free),
                    .strings = g_ptr_array_new_with_free_func(g_free)};
}

static void solver_clear(Solver *solver) {
    g_array_unref(solver->formulas);
    g_ptr_array_unref(solver->terms);
    g_ptr_array_unref(solver->strings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Solver, solver_clear)

static int position_of(GPtrArray *texts, const char *text) {
    guint position = texts->len;
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, &position))
        g_ptr_array_add(texts, g_strdup(text));
    return (int)position;
}

static void append_shape(const JsNode *node, GString *shape) {
    const char *quality = dry_named_quality(node);
    if (quality) {
        g_string_append_printf(shape, "(Q.%s)", quality);
    } else if (node->kind == JS_NODE_CALL || node->kind == JS_NODE_UPDATE ||
               node->kind == JS_NODE_ASSIGN) {
        /* It may give another answer each time. */
        g_string_append_printf(shape, "(%p)", (const void *)node);
    } else {
        g_string_append_printf(shape, "(%d %s %a", node->kind, node->text ? node->text : "",
                               node->number);
        JS_EACH_CHILD(child, node) append_shape(child, shape);
        g_string_append_c(shape, ')');
    }
}

static char *shape_of(const JsNode *node) {
    GString *shape = g_string_new(NULL);
    append_shape(node, shape);
    return g_string_free(shape, FALSE);
}

static int add(Solver *solver, Formula formula) {
    g_array_append_val(solver->formulas, formula);
    return (int)solver->formulas->len - 1;
}

static int add_comparison(Solver *solver, const char *term, int orders, double constant) {
    return add(solver,
               (Formula){FORMULA_COMPARE, position_of(solver->terms, term), orders, constant});
}

/* 0 if the node is no comparison. */
static int orders_of(const JsNode *node) {
    static const struct {
        const char *sign;
        int orders;
    } SIGNS[] = {{"<", BELOW}, {"<=", BELOW | SAME}, {">", ABOVE},          {">=", ABOVE | SAME},
                 {"==", SAME}, {"===", SAME},        {"!=", BELOW | ABOVE}, {"!==", BELOW | ABOVE}};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++)
        if (js_is(node, JS_NODE_BINARY, SIGNS[i].sign)) return SIGNS[i].orders;
    return 0;
}

static int mirrored(int orders) {
    return (orders & SAME) | (orders & BELOW ? ABOVE : 0) | (orders & ABOVE ? BELOW : 0);
}

/* Gives the number for one side of a comparison, if that side is a constant. */
static bool is_constant(Solver *solver, const JsNode *side, const JsNode *comparison,
                        double *constant) {
    bool is_negated = js_is(side, JS_NODE_UNARY, "-") && side->a->kind == JS_NODE_NUMBER;
    bool is_strict = strlen(comparison->text) == 3, is_equality = strchr("=!", *comparison->text);
    if (side->kind == JS_NODE_STRING && is_equality) {
        *constant = *side->text ? FIRST_STRING + position_of(solver->strings, side->text) : 0;
        return true;
    }
    *constant = is_negated ? -side->a->number : side->number;
    return is_negated || side->kind == JS_NODE_NUMBER ||
           (side->kind == JS_NODE_BOOLEAN && !is_strict);
}

static int add_test(Solver *solver, const JsNode *test) {
    if (js_is(test, JS_NODE_UNARY, "!"))
        return add(solver, (Formula){.kind = FORMULA_NOT, .left = add_test(solver, test->a)});
    bool is_and = js_is(test, JS_NODE_BINARY, "&&");
    if (is_and || js_is(test, JS_NODE_BINARY, "||")) {
        int left = add_test(solver, test->a), right = add_test(solver, test->b);
        return add(solver, (Formula){is_and ? FORMULA_AND : FORMULA_OR, left, right, 0});
    }
    int orders = orders_of(test);
    g_autofree char *left = shape_of(orders ? test->a : test);
    if (!orders) return add_comparison(solver, left, BELOW | ABOVE, 0);
    g_autofree char *right = shape_of(test->b);
    double constant = 0;
    if (is_constant(solver, test->b, test, &constant))
        return add_comparison(solver, left, orders, constant);
    if (is_constant(solver, test->a, test, &constant))
        return add_comparison(solver, right, mirrored(orders), constant);
    /* The term is the difference of the two sides. */
    bool in_order = strcmp(left, right) <= 0;
    g_autofree char *both = g_strconcat(in_order ? left : right, in_order ? right : left, NULL);
    return add_comparison(solver, both, in_order ? orders : mirrored(orders), 0);
}

static Truth evaluate(Solver *solver, int position) {
    const Formula *formula = &g_array_index(solver->formulas, Formula, position);
    solver->steps++;
    if (formula->kind == FORMULA_COMPARE) {
        if (formula->left >= solver->chosen) return OPEN;
        double value = solver->values[formula->left];
        int order = value < formula->constant ? BELOW : value > formula->constant ? ABOVE : SAME;
        return formula->right & order ? HOLDS : FAILS;
    }
    Truth left = evaluate(solver, formula->left);
    if (formula->kind == FORMULA_NOT) return HOLDS - left;
    Truth right = evaluate(solver, formula->right);
    return formula->kind == FORMULA_AND ? MIN(left, right) : MAX(left, right);
}

static bool search(Solver *solver, int whole) {
    Truth truth = evaluate(solver, whole);
    if (truth != OPEN) return truth == HOLDS;
    int term = solver->chosen++;
    for (guint i = 0; i < solver->formulas->len && solver->steps < MOST_STEPS; i++) {
        const Formula *formula = &g_array_index(solver->formulas, Formula, i);
        if (formula->kind != FORMULA_COMPARE || formula->left != term) continue;
        double at = formula->constant;
        bool by_one = !solver->tries_fractions && at == floor(at);
        const double tries[] = {at, by_one ? at + 1 : nextafter(at, INFINITY),
                                by_one ? at - 1 : nextafter(at, -INFINITY)};
        for (size_t k = 0; k < G_N_ELEMENTS(tries); k++) {
            solver->values[term] = tries[k];
            if (search(solver, whole)) return true;
        }
    }
    solver->chosen--;
    return false;
}

DemandsAnswer demands_solve(const Demand *demands, int count) {
    g_auto(Solver) solver = solver_new();
    int whole = -1;
    for (int i = 0; i < count; i++) {
        int test = add_test(&solver, demands[i].test);
        if (!demands[i].holds) test = add(&solver, (Formula){.kind = FORMULA_NOT, .left = test});
        whole = i ? add(&solver, (Formula){FORMULA_AND, whole, test, 0}) : test;
    }
    if (solver.terms->len > MOST_TERMS) return DEMANDS_UNDECIDED;
    if (search(&solver, whole)) return DEMANDS_MET;
    solver.tries_fractions = true;
    return search(&solver, whole) || solver.steps >= MOST_STEPS ? DEMANDS_UNDECIDED
                                                                : DEMANDS_CONFLICT;
}

bool test_is_within(const JsNode *test, const JsNode *other) {
    g_auto(Solver) solver = solver_new();
    add_test(&solver, other);
    guint terms = solver.terms->len;
    add_test(&solver, test);
    return solver.terms->len == terms;
}
