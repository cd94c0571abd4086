/* Random trees on floats and JS values. Each is worked out as it is grown, by the operators alone,
 * and every engine must then play it to the same values. */
#include "scenes/ast/float_tree.h"
#include "scenes/compile.h"
#include "sim/batch/batch.h"
#include "tests/support/soundness.h"
#include "tests/support/support.h"

enum { FLOATS = 5, VARIABLES = FLOATS + 2, STATEMENTS = 40, HEAP_VALUES = 1 << 16 };

static const char *const WORDS[] = {"", "2", "left"};

typedef struct {
    Ast *ast;
    GRand *dice;
    Place place;
    Variable *variables[VARIABLES];
    Value values[VARIABLES];
    HeapView view;
} Grower;

/* An expression, and what it comes to at this point of the game. */
typedef struct {
    Expr *expr;
    Value value;
} Grown;

static int below(Grower *g, int count) { return g_rand_int_range(g->dice, 0, count); }

static Grown grow_constant(Grower *g) {
    static const double NUMBERS[] = {0,    0,     -0.0,     1,         2,          -1,
                                     3,    0.5,   -0.5,     0.125,     1.005,      -2.5,
                                     1e17, 1e308, HUGE_VAL, -HUGE_VAL, (double)NAN};
    Value value =
        below(g, 20) ? value_number(NUMBERS[below(g, G_N_ELEMENTS(NUMBERS))]) : VALUE_UNSET;
    return (Grown){tree_value(g->ast, value, g->place), value};
}

static Grown grow_variable(Grower *g, int which) {
    return (Grown){tree_variable(g->ast, g->variables[which], g->place), g->values[which]};
}

static Grown apply(Grower *g, FloatOp op, Grown left, Grown right) {
    return (Grown){
        tree_float(g->ast, op, left.expr, float_op_is_unary(op) ? NULL : right.expr, g->place),
        float_operate(op, left.value, right.value)};
}

static Grown apply_js(Grower *g, JsOp op, Grown left, Grown right) {
    Grown grown = {tree_js(g->ast, op, left.expr, js_op_is_unary(op) ? NULL : right.expr, g->place),
                   {0}};
    assert_true(js_operate(&g->view, op, left.value, right.value, &grown.value));
    return grown;
}

static Grown grow_test(Grower *g, int depth);
static Grown grow_any(Grower *g, int depth);

static Grown grow_float(Grower *g, int depth) {
    int kind = below(g, depth ? 12 : 3);
    if (kind < 3) return kind ? grow_variable(g, below(g, FLOATS)) : grow_constant(g);
    if (kind == 3) return grow_test(g, depth - 1);
    if (kind == 4) {
        /* An operand with a tag must be converted, though the tree does not say so. */
        Grown any = grow_any(g, depth - 1);
        any.value = apply_js(g, JS_TO_NUMBER, any, any).value;
        return apply(g, FLOAT_SUBTRACT, any, grow_constant(g));
    }
    Grown left = grow_float(g, depth - 1), right = grow_float(g, depth - 1);
    FloatOp op =
        kind < 7 ? FLOAT_OR_ZERO : (FloatOp)below(g, kind < 9 ? FLOAT_DIVIDE + 1 : FLOAT_OPS);
    return apply(g, op, left, right);
}

static Grown grow_any(Grower *g, int depth) {
    int kind = below(g, depth ? 7 : 4), word = below(g, G_N_ELEMENTS(WORDS));
    if (kind == 0)
        return (Grown){tree_text(g->ast, WORDS[word], g->place),
                       value_tagged(TAG_TEXT, (uint64_t)word)};
    if (kind < 4) return kind == 1 ? grow_float(g, depth) : grow_variable(g, below(g, VARIABLES));
    JsOp op = (JsOp)below(g, JS_OPS);
    Grown left = (op == JS_BOOLEAN ? grow_test : grow_any)(g, depth - 1);
    return apply_js(g, op, left, op == JS_PLAIN ? grow_constant(g) : grow_any(g, 0));
}

static bool compare(ExprKind kind, double left, double right) {
    const bool answers[] = {left == right, left != right, left<right, left <= right, left> right,
                            left >= right};
    return answers[kind - EXPR_EQUAL];
}

static Grown grow_test(Grower *g, int depth) {
    Grown left = grow_float(g, depth),
          right = below(g, 3) ? grow_constant(g) : grow_float(g, depth);
    if (!below(g, 5)) return apply(g, FLOAT_TRUTH, left, left);
    if (below(g, 2)) left = apply(g, FLOAT_OR_ZERO, left, left);
    Grown sides[] = {left, right, left}, *pair = sides + below(g, 2);
    ExprKind kind = (ExprKind)(EXPR_EQUAL + below(g, 6));
    Grown test = {tree_operate(g->ast, kind, pair[0].expr, pair[1].expr, g->place),
                  value_number(compare(kind, pair[0].value.number, pair[1].value.number))};
    if (below(g, 4)) return test;
    return (Grown){tree_operate(g->ast, EXPR_NOT, test.expr, NULL, g->place),
                   value_number(!value_is_true(test.value))};
}

static Stmt *line(Grower *g, const char *words) {
    return tree_say(g->ast, &(StmtList){0}, NULL, tree_plain(g->ast, words, g->place));
}

/* Says "Right" if the test comes out as expected, and "Wrong" if not. */
static void add_check(Grower *g, StmtList *block, Grown test) {
    bool holds = value_is_true(test.value);
    Stmt *yes = line(g, holds ? "Right" : "Wrong"), *no = line(g, holds ? "Wrong" : "Right");
    if (below(g, 2)) {
        tree_if(g->ast, block, test.expr, yes, no, g->place);
        return;
    }
    Stmt *menu = tree_choice(g->ast, block, g->place);
    tree_option(g->ast, menu, tree_plain(g->ast, "Go", g->place), test.expr)->body = yes;
    menu->otherwise = no;
}

/* The text of a value tells NaN from unset, and its reciprocal's tells -0 from 0. */
static void check_value(Grower *g, StmtList *block, Grown grown) {
    Grown text = apply_js(g, JS_TO_STRING, grown, grown);
    Expr *expected = tree_text(g->ast, heap_view_text(&g->view, text.value), g->place);
    add_check(
        g, block,
        (Grown){tree_operate(g->ast, EXPR_EQUAL, text.expr, expected, g->place), value_number(1)});
}

static void grow_statement(Grower *g, StmtList *block) {
    g->place.line++;
    int which = below(g, VARIABLES);
    if (below(g, 2)) {
        add_check(g, block, grow_test(g, below(g, 2)));
        return;
    }
    Grown given = (which < FLOATS ? grow_float : grow_any)(g, below(g, 4));
    tree_set(g->ast, block, g->variables[which], given.expr, g->place);
    g->values[which] = given.value;
    if (below(g, 2)) return;
    check_value(g, block, grow_variable(g, which));
    Grown one = {tree_number(g->ast, 1, g->place), value_number(1)};
    if (which < FLOATS) check_value(g, block, apply(g, FLOAT_DIVIDE, one, grow_variable(g, which)));
}

/* A reader takes no context, so this stands in for one. */
static guint32 seed;

static void grow_game(Ast *ast) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_autofree Value *heap = g_new(Value, HEAP_VALUES);
    uint32_t used = 0;
    Grower g = {ast, dice, {0, 1, 1}, .view = {.words = WORDS, .heap = heap, .heap_used = &used}};
    for (int i = 0; i < VARIABLES; i++) {
        g.variables[i] = ast_variable(ast, (char[]){(char)('p' + i), '\0'}, g.place);
        (i < FLOATS ? variable_holds_floats : variable_holds_js_values)(ast, g.variables[i]);
        g.values[i] = VALUE_UNSET;
    }
    StmtList block = {0};
    for (int i = 0; i < STATEMENTS; i++) grow_statement(&g, &block);
    ast_script(ast, "sums", ROLE_ENTRY, g.place)->setup = block.first;
}

static Program *compile(void (*read)(Ast *), const char *manifest, const Options *options,
                        Purpose purpose) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    sources_add(sources, SOURCE_GAME, "game.yaml", "game.yaml", manifest);
    Program *program = compile_game_from(read, sources, options, purpose, diagnostics);
    if (!program) diagnostics_print(diagnostics, sources, 0, stderr);
    g_assert(program);
    return program;
}

static Tally *play(const Program *program, Options *options) {
    /* The JIT leaves whatever is counted for the first time to the interpreter. */
    options->games = 2;
    g_autoptr(Chooser) player = chooser_new(program);
    return batch_play(&(Batch){program, options, player, .threads = 1});
}

static void play_random_trees(Engine engine) {
    int proved = 0;
    for (seed = 1; seed <= 200; seed++) {
        g_autoptr(Options) options = options_new();
        options->engine = engine;
        g_autoptr(Program) program = compile(grow_game, "", options, FOR_COUNTING);
        g_autoptr(Tally) tally = play(program, options);
        for (int32_t i = 0; i < catalog_count(program->catalog, ITEM_PASSAGE); i++) {
            const Item *said = catalog_item(program->catalog, ITEM_PASSAGE, i);
            if (tally_count(tally, said->counter).times !=
                (g_str_equal(said->text, "Right") ? 2 : 0))
                fail_msg("seed %u goes wrong on line %d", seed, said->line);
        }
        if (engine != ENGINE_PLAIN) continue;
        g_autoptr(Program) proving = compile(grow_game, "", options, FOR_PROVING);
        assert_no_fault(soundness_fault(proving, tally, &proved));
    }
    assert_true(engine != ENGINE_PLAIN || proved > 2000);
}

static void the_plain_engine_and_the_prover_agree(void **state G_GNUC_UNUSED) {
    play_random_trees(ENGINE_PLAIN);
}

static void the_fast_engine_agrees(void **state G_GNUC_UNUSED) { play_random_trees(ENGINE_FAST); }

static void the_fast_engine_agrees_without_its_jit(void **state G_GNUC_UNUSED) {
    g_setenv("SAGASIM_NO_JIT", "1", TRUE);
    play_random_trees(ENGINE_FAST);
    g_unsetenv("SAGASIM_NO_JIT");
}

static void read_qualities(Ast *ast) {
    const struct {
        const char *name;
        Value value;
    } qualities[] = {
        {"unset", VALUE_UNSET}, {"broken", VALUE_NAN},  {"endless", value_number(HUGE_VAL)},
        {"given", VALUE_UNSET}, {"no", VALUE_JS_FALSE}, {"yes", VALUE_TRUE}};
    Place place = {0, 1, 1};
    StmtList block = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(qualities); i++) {
        Variable *variable = ast_variable(ast, qualities[i].name, place);
        Value value = qualities[i].value;
        (value_is_float(value) ? variable_holds_floats : variable_holds_js_values)(ast, variable);
        if (value.bits != VALUE_UNSET.bits)
            tree_set(ast, &block, variable, tree_value(ast, value, place), place);
    }
    ast_script(ast, "set", ROLE_ENTRY, place)->setup = block.first;
}

static void a_user_sees_unset_and_nan_as_zero_but_tracks_no_number(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *expression;
        double mean;
    } CASES[] = {{"unset", NAN},
                 {"broken", NAN},
                 {"endless", NAN},
                 {"endless + 1", NAN},
                 {"given", 4},
                 {"no", 0},
                 {"yes", 1},
                 {"yes + no + 1", 2},
                 {"unset + broken + 3", 3},
                 {"unset = 0 and broken < 1 and not no", 1},
                 {"2 * endless > 1000000", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *manifest =
            g_strconcat("variables: {given: 4}\ntrack:\n- ", CASES[i].expression, NULL);
        g_autoptr(Options) options = options_new();
        g_autoptr(Program) program = compile(read_qualities, manifest, options, FOR_COUNTING);
        g_autoptr(Tally) tally = play(program, options);
        Moments end = tally_moments(tally, program->catalog->point_count);
        assert_int_equal(end.count, isnan(CASES[i].mean) ? 0 : 2);
        if (end.count) assert_float_equal(moments_mean(&end), CASES[i].mean, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plain_engine_and_the_prover_agree),
        cmocka_unit_test(the_fast_engine_agrees),
        cmocka_unit_test(the_fast_engine_agrees_without_its_jit),
        cmocka_unit_test(a_user_sees_unset_and_nan_as_zero_but_tracks_no_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
