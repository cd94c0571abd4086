/* What the tree has beyond OSL, built directly: labels, jumps, runs and menus that go on. Random
 * trees are checked against a walk of the tree itself, and the fast engine against the plain. */
#include "model/limits.h"
#include "scenes/compile.h"
#include "scenes/ast/tree.h"
#include "sim/batch/batch.h"
#include "tests/support/soundness.h"
#include "tests/support/support.h"

#include <string.h>

enum { SCRIPTS = 4, LABELS = 3, VARIABLES = 3, FUEL = 40, TURNS = 3, MOST_LINES = 4096 };

typedef struct {
    Program *program;
    Tally *tally;
} Batched;

static void batched_clear(Batched *batched) {
    tally_free(batched->tally);
    program_free(batched->program);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batched, batched_clear)

static Batched play(void (*read)(Ast *), const char *manifest, const char *chooser, Engine engine,
                    int64_t games) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Options) options = options_new();
    sources_add(sources, SOURCE_GAME, "game.yaml", "game.yaml", manifest);
    g_free(options->chooser);
    options->chooser = g_strdup(chooser);
    options->engine = engine;
    options->games = games;
    Program *program = compile_game_from(read, sources, options, FOR_COUNTING, diagnostics);
    if (!program) diagnostics_print(diagnostics, sources, 0, stderr);
    g_assert(program);
    g_autoptr(Chooser) player = chooser_new(program);
    Batch batch = {program, options, player, .threads = 1};
    return (Batched){program, batch_play(&batch)};
}

static Place on(int32_t line) { return (Place){0, line, 1}; }

static Count count_of(const Batched *batched, ItemKind kind, int32_t item) {
    return tally_count(batched->tally,
                       catalog_item(batched->program->catalog, kind, item)->counter);
}

/* Growing a tree. Every statement has a line of its own. */

typedef struct {
    Ast *ast;
    GRand *dice;
    Variable *variables[VARIABLES], *fuel;
    int32_t line;
    int labels; /* placed so far in this script */
} Grower;

static const char *const SCRIPT_NAMES[SCRIPTS] = {"a", "b-1", "c/d.e", "扉"};
static const char *const LABEL_NAMES[LABELS] = {"x", "X", "y z"};

static int below(Grower *g, int count) { return g_rand_int_range(g->dice, 0, count); }

static Expr *grow_condition(Grower *g) {
    return tree_operate(g->ast, below(g, 2) ? EXPR_LESS : EXPR_GREATER,
                        tree_variable(g->ast, g->variables[below(g, VARIABLES)], on(g->line)),
                        tree_number(g->ast, below(g, 6), on(g->line)), on(g->line));
}

/* Each burns fuel, so that every game ends. */
static void grow_jump(Grower *g, StmtList *block, Place place) {
    StmtList body = {0};
    tree_set(g->ast, &body, g->fuel, tree_number(g->ast, 1, place), place)->kind = STMT_DECREASE;
    (below(g, 3) ? tree_jump : tree_run)(g->ast, &body,
                                         below(g, 2) ? SCRIPT_NAMES[below(g, SCRIPTS)] : NULL,
                                         below(g, 4) ? LABEL_NAMES[below(g, LABELS)] : NULL, place);
    tree_if(g->ast, block, tree_variable(g->ast, g->fuel, place), body.first, NULL, place);
}

static StmtList grow_block(Grower *g, int depth);

static void grow_menu(Grower *g, StmtList *block, int depth, Place place) {
    Stmt *menu = tree_choice(g->ast, block, place);
    for (int count = below(g, 6) ? 1 + below(g, 3) : 10; count > 0; count--) {
        Response *option = tree_option(g->ast, menu, tree_plain(g->ast, "Go", place),
                                       below(g, 2) ? grow_condition(g) : NULL);
        option->body = grow_block(g, depth + 1).first;
    }
    StmtList otherwise = {0};
    tree_say(g->ast, &otherwise, NULL, tree_plain(g->ast, "Nothing", on(++g->line)));
    menu->otherwise = otherwise.first;
}

static void grow_statement(Grower *g, StmtList *block, int depth) {
    Place place = on(++g->line);
    int kind = below(g, depth < 2 ? 13 : 10);
    if (kind < 2 && g->labels < LABELS) {
        tree_label(g->ast, block, LABEL_NAMES[g->labels++], place);
    } else if (kind < 5) {
        tree_say(g->ast, block, NULL, tree_plain(g->ast, "Words", place));
    } else if (kind < 7) {
        tree_set(g->ast, block, g->variables[below(g, VARIABLES)],
                 tree_number(g->ast, below(g, 4), place), place)
            ->kind = below(g, 3) ? STMT_INCREASE : STMT_ASSIGN;
    } else if (kind == 9 && depth && below(g, 2)) {
        tree_stop(g->ast, block, place);
    } else if (kind < 10) {
        grow_jump(g, block, place);
    } else if (kind == 10) {
        Stmt *fork = tree_if(g->ast, block, grow_condition(g), NULL, NULL, place);
        fork->body = grow_block(g, depth + 1).first;
        fork->otherwise = grow_block(g, depth + 1).first;
    } else {
        grow_menu(g, block, depth, place);
    }
}

static StmtList grow_block(Grower *g, int depth) {
    StmtList block = {0};
    for (int count = depth ? below(g, 4) : 7; count > 0; count--) grow_statement(g, &block, depth);
    return block;
}

/* Walking it, always taking the first option. */

typedef struct {
    const Script *scripts[SCRIPTS];
    double values[VARIABLES + 1];
    uint64_t lines[MOST_LINES], runs[SCRIPTS];
} Walker;

typedef struct {
    int script;
    const char *sought; /* the label being looked for, or NULL */
    const Stmt *left_by;
} Walking;

static double *value_of(Walker *w, const Expr *variable) {
    return &w->values[variable->name.text[0] - 'a'];
}

static bool holds(Walker *w, const Expr *test) {
    if (!test || test->kind == EXPR_NAME) return !test || *value_of(w, test) != 0;
    double left = *value_of(w, test->left), right = test->right->number;
    return test->kind == EXPR_LESS ? left < right : left > right;
}

static void walk_block(Walker *w, Walking *at, const Stmt *stmt);

static void walk_from(Walker *w, int script, const Stmt *jump) {
    while (jump->kind != STMT_STOP) {
        Walking at = {script, jump->name.text, NULL};
        for (int i = 0; i < SCRIPTS; i++)
            if (!g_strcmp0(SCRIPT_NAMES[i], jump->against.text)) at.script = i;
        w->runs[at.script] += at.script != script || !at.sought;
        walk_block(w, &at, w->scripts[at.script]->setup);
        if (!at.left_by) return;
        jump = at.left_by;
        script = at.script;
    }
}

static void seek_in(Walker *w, Walking *at, const Stmt *stmt) {
    if (stmt->kind == STMT_LABEL && g_str_equal(stmt->name.text, at->sought)) at->sought = NULL;
    if (at->sought) walk_block(w, at, stmt->body);
    if (at->sought) walk_block(w, at, stmt->otherwise);
    for (const Response *option = stmt->responses; option && at->sought; option = option->next)
        walk_block(w, at, option->body);
}

static void walk_statement(Walker *w, Walking *at, const Stmt *stmt) {
    const Response *option = stmt->responses;
    while (option && !holds(w, option->guard)) option = option->next;
    switch (stmt->kind) {
    case STMT_TEXT: w->lines[stmt->place.line]++; break;
    case STMT_ASSIGN: *value_of(w, stmt->target) = stmt->value->number; break;
    case STMT_INCREASE: *value_of(w, stmt->target) += stmt->value->number; break;
    case STMT_DECREASE: *value_of(w, stmt->target) -= stmt->value->number; break;
    case STMT_IF: walk_block(w, at, holds(w, stmt->value) ? stmt->body : stmt->otherwise); break;
    case STMT_CHOICE: walk_block(w, at, option ? option->body : stmt->otherwise); break;
    case STMT_RUN: walk_from(w, at->script, stmt); break;
    case STMT_LABEL: break;
    default: at->left_by = stmt;
    }
}

static void walk_block(Walker *w, Walking *at, const Stmt *stmt) {
    for (; stmt && !at->left_by; stmt = stmt->next)
        (at->sought ? seek_in : walk_statement)(w, at, stmt);
}

/* A reader takes no context, so these stand in for one. */
static guint32 seed;
static Walker walked;

static void grow_game(Ast *ast) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    Grower g = {.ast = ast, .dice = dice};
    for (int i = 0; i <= VARIABLES; i++) {
        Variable *variable = ast_variable(ast, (char[]){(char)('a' + i), '\0'}, on(1));
        *(i < VARIABLES ? &g.variables[i] : &g.fuel) = variable;
        variable->tracked = true;
    }
    g.fuel->start = tree_number(ast, FUEL, on(1));
    walked = (Walker){.values[VARIABLES] = FUEL};
    for (int i = 0; i < SCRIPTS; i++) {
        ScriptRole role = i == 0 ? ROLE_ENTRY : i == 1 ? ROLE_HIDDEN : ROLE_PART;
        Script *script = ast_script(ast, SCRIPT_NAMES[i], role, on(++g.line));
        g.labels = 0;
        StmtList block = grow_block(&g, 0);
        while (g.labels < LABELS) tree_label(ast, &block, LABEL_NAMES[g.labels++], on(++g.line));
        script->setup = block.first;
        walked.scripts[i] = script;
    }
    assert_true(g.line < MOST_LINES);
    ast->turns = TURNS;
    for (int turn = 0; turn < TURNS; turn++) walk_from(&walked, 0, &(Stmt){.kind = STMT_JUMP});
}

static void random_trees_play_as_they_are_walked(void **state G_GNUC_UNUSED) {
    for (seed = 1; seed <= 150; seed++) {
        g_auto(Batched) fast = play(grow_game, "", "first", ENGINE_FAST, 1);
        const Catalog *catalog = fast.program->catalog;
        for (int32_t i = 0; i < SCRIPTS; i++)
            assert_int_equal(count_of(&fast, ITEM_SCENE, i).times, walked.runs[i]);
        for (int32_t i = 0; i < catalog_count(catalog, ITEM_PASSAGE); i++)
            assert_int_equal(count_of(&fast, ITEM_PASSAGE, i).times,
                             walked.lines[catalog_item(catalog, ITEM_PASSAGE, i)->line]);
        for (int32_t i = 0; i <= VARIABLES; i++) {
            Moments end = tally_moments(fast.tally, catalog_cell(catalog, catalog->point_count, i));
            assert_float_equal(moments_mean(&end), walked.values[i], 0);
        }
    }
}

static void the_engines_agree_on_random_trees(void **state G_GNUC_UNUSED) {
    for (seed = 1; seed <= 60; seed++) {
        const char *chooser = seed % 10 ? "random" : "greedy:a - b";
        g_auto(Batched) fast = play(grow_game, "", chooser, ENGINE_FAST, 40);
        g_auto(Batched) plain = play(grow_game, "", chooser, ENGINE_PLAIN, 40);
        for (int32_t i = 0; i < fast.tally->counter_count; i++) {
            Count ours = tally_count(fast.tally, i), theirs = tally_count(plain.tally, i);
            assert_memory_equal(&ours, &theirs, sizeof ours);
        }
    }
}

static void no_random_tree_belies_a_proof(void **state G_GNUC_UNUSED) {
    int proved = 0;
    for (seed = 1; seed <= 150; seed++) {
        g_auto(Batched) played = play(grow_game, "", "random", ENGINE_FAST, 40);
        g_autoptr(Sources) sources = sources_new();
        g_autoptr(Diagnostics) diagnostics = diagnostics_new();
        g_autoptr(Options) options = options_new();
        sources_add(sources, SOURCE_GAME, "game.yaml", "game.yaml", "");
        g_autoptr(Program) program =
            compile_game_from(grow_game, sources, options, FOR_PROVING, diagnostics);
        assert_no_fault(soundness_fault(program, played.tally, &proved));
    }
    assert_true(proved > 150);
}

/* Small games, with answers worked out on paper. */

static const Outcome *only_outcome(const Batched *batched) {
    assert_int_equal(batched->tally->outcomes->len, 1);
    return &g_array_index(batched->tally->outcomes, Outcome, 0);
}

/* Line 2 is a label, 3 a menu if `asks`, and 4 goes back while fewer than `rounds` were made. */
static void read_loop(Ast *ast) {
    StmtList block = {0}, asking = {0}, again = {0};
    Variable *made = ast_variable(ast, "made", on(1));
    tree_label(ast, &block, "top", on(2));
    tree_option(ast, tree_choice(ast, &asking, on(3)), tree_plain(ast, "On", on(3)), NULL);
    tree_if(ast, &block, tree_name(ast, "asks", on(3)), asking.first, NULL, on(3));
    tree_set(ast, &again, made, tree_number(ast, 1, on(4)), on(4))->kind = STMT_INCREASE;
    tree_jump(ast, &again, NULL, "top", on(4));
    Expr *more = tree_operate(ast, EXPR_LESS, tree_variable(ast, made, on(4)),
                              tree_name(ast, "rounds", on(4)), on(4));
    tree_if(ast, &block, more, again.first, NULL, on(4));
    ast_script(ast, "loop", ROLE_ENTRY, on(1))->setup = block.first;
}

static void assert_outcome(void (*read)(Ast *), const char *manifest, const char *name, int line) {
    for (Engine engine = ENGINE_FAST; engine <= ENGINE_PLAIN; engine++) {
        g_auto(Batched) batched = play(read, manifest, "random", engine, 3);
        assert_string_equal(only_outcome(&batched)->name, name);
        assert_int_equal(only_outcome(&batched)->line, line);
    }
}

static void endless_loops_are_limits_with_places(void **state G_GNUC_UNUSED) {
    G_STATIC_ASSERT(LIMIT_JUMPS == 20000);
    assert_outcome(read_loop, "params: {asks: 0, rounds: 20000}", "time", 0);
    assert_outcome(read_loop, "params: {asks: 0, rounds: 20001}", "a loop that never ends", 4);
    assert_outcome(read_loop, "params: {asks: 1, rounds: 20001}", "too many choices", 3);
}

static void read_recursion(Ast *ast) {
    StmtList block = {0}, deeper = {0};
    Variable *left = ast_variable(ast, "left", on(1));
    tree_set(ast, &deeper, left, tree_number(ast, 1, on(2)), on(2))->kind = STMT_DECREASE;
    tree_run(ast, &deeper, "deep", NULL, on(2));
    tree_if(ast, &block, tree_variable(ast, left, on(2)), deeper.first, NULL, on(2));
    tree_fault(ast, &block, "the bottom", on(3));
    ast_script(ast, "deep", ROLE_ENTRY, on(1))->setup = block.first;
}

static void runs_nest_to_a_limit(void **state G_GNUC_UNUSED) {
    G_STATIC_ASSERT(LIMIT_RUN_DEPTH == 1000);
    assert_outcome(read_recursion, "variables: {left: 1000}", "the bottom", 3);
    assert_outcome(read_recursion, "variables: {left: 1001}", "too many scripts within one another",
                   2);
}

/* A hub runs a toss twice, and the toss has a menu of two. */
static void read_tosses(Ast *ast) {
    StmtList hub = {0}, toss = {0}, heads = {0};
    Variable *count = ast_variable(ast, "coin:heads", on(1));
    tree_set(ast, &heads, count, tree_number(ast, 1, on(1)), on(1))->kind = STMT_INCREASE;
    Stmt *menu = tree_choice(ast, &toss, on(1));
    tree_option(ast, menu, tree_plain(ast, "Heads", on(1)), NULL)->body = heads.first;
    tree_option(ast, menu, tree_plain(ast, "Tails", on(1)), NULL);
    for (int i = 0; i < 2; i++) tree_run(ast, &hub, "the-toss (2)", NULL, on(1));
    ast_script(ast, "hub", ROLE_ENTRY, on(1))->setup = hub.first;
    ast_script(ast, "the-toss (2)", ROLE_PART, on(1))->setup = toss.first;
}

static void a_script_entered_twice_has_fresh_dice(void **state G_GNUC_UNUSED) {
    enum { GAMES = 4000 };
    g_auto(Batched) batched =
        play(read_tosses, "track:\n- Var(\"coin:heads\") = 1 and Seen(\"The-Toss (2)\")", "random",
             ENGINE_FAST, GAMES);
    Moments one = tally_moments(batched.tally, batched.program->catalog->point_count);
    assert_odds(moments_mean(&one) * GAMES, GAMES, 0.5);
    assert_int_equal(count_of(&batched, ITEM_SCENE, 1).times, 2 * GAMES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_trees_play_as_they_are_walked),
        cmocka_unit_test(the_engines_agree_on_random_trees),
        cmocka_unit_test(no_random_tree_belies_a_proof),
        cmocka_unit_test(endless_loops_are_limits_with_places),
        cmocka_unit_test(runs_nest_to_a_limit),
        cmocka_unit_test(a_script_entered_twice_has_fresh_dice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
