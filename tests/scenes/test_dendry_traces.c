/* Follows whole games of Social Democracy that Dendry's own engine recorded. The game is compiled
 * with the recordings' rule in place of dice, and must then offer as many actions at every choice
 * and hold the very same numbers at every checkpoint, on the plain engine and the fast one. */
#include "scenes/ast/tree.h"
#include "scenes/compile.h"
#include "scenes/files/find_files.h"
#include "scenes/languages/dendry/dendry.h"
#include "scenes/languages/dendry/lower/lower.h"
#include "sim/vm/machine.h"
#include "tests/support/support.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

enum { TRACES = 20, MODULUS = 65521 };

static const char CONSTANT[] = "the trace's constant", CHOICES[] = "the choices made";

static Expr *times(Ast *ast, Expr *left, Expr *right) {
    return tree_operate(ast, EXPR_MULTIPLY, left, right, left->place);
}

static Expr *plus(Ast *ast, Expr *left, Expr *right) {
    return tree_operate(ast, EXPR_ADD, left, right, left->place);
}

/* (1009 k + 31 n^2 + 17 n) mod 65521 */
static Expr *recorded_number(Ast *ast, Place place) {
    Expr *k = tree_variable(ast, ast_variable(ast, CONSTANT, place), place);
    Expr *n = tree_variable(ast, ast_variable(ast, CHOICES, place), place);
    Expr *slope =
        plus(ast, times(ast, tree_number(ast, 31, place), n), tree_number(ast, 17, place));
    Expr *sum = plus(ast, times(ast, tree_number(ast, 1009, place), k), times(ast, slope, n));
    return tree_call(ast, "Mod", place, sum, tree_number(ast, MODULUS, place), NULL);
}

static Expr *recorded_pick(Ast *ast, Expr *count, Place place) {
    return plus(ast, tree_call(ast, "Mod", place, recorded_number(ast, place), count, NULL),
                tree_number(ast, 1, place));
}

static Expr *recorded_fraction(Ast *ast, Place place) {
    return tree_operate(ast, EXPR_DIVIDE, recorded_number(ast, place),
                        tree_number(ast, MODULUS, place), place);
}

/* Has every response begin by counting itself. */
static void count_choices(Ast *ast, Stmt *stmt) {
    for (; stmt; stmt = stmt->next) {
        count_choices(ast, stmt->body);
        count_choices(ast, stmt->otherwise);
        for (Response *response = stmt->responses; response; response = response->next) {
            Stmt *count = tree_set(ast, &(StmtList){0}, ast_variable(ast, CHOICES, stmt->place),
                                   tree_number(ast, 1, stmt->place), stmt->place);
            count->kind = STMT_INCREASE;
            count->next = response->body;
            response->body = count;
        }
    }
}

/* Tracking a variable is what lets the test find its slot. */
static void read_with_recorded_dice(Ast *ast) {
    int32_t *files = arena_alloc(ast->arena, (size_t)sources_count(ast->sources) * sizeof(int32_t));
    ast->files = files;
    for (int32_t i = 0; i < sources_count(ast->sources); i++)
        if (g_str_has_suffix(sources_at(ast->sources, i)->name, ".dry"))
            files[ast->file_count++] = i;
    DryGame *game = dendry_prepare(ast);
    assert_non_null(game);
    dry_lower_with(ast, game, &(DryDice){recorded_pick, recorded_fraction});
    for (Script *script = ast->scripts; script; script = script->next)
        count_choices(ast, script->setup);
    Place place = game->root->place;
    /* It is rolled so that it is not taken for a constant. Each trace then writes its own. */
    ast_variable(ast, CONSTANT, place)->start =
        tree_call(ast, "Roll", place, tree_number(ast, TRACES, place), NULL);
    for (Variable *variable = ast->variables; variable; variable = variable->next)
        variable->tracked = true;
}

static const TrackedCode *find_tracked(const Program *program, const char *name) {
    guint index;
    if (!g_ptr_array_find_with_equal_func(program->catalog->tracked, name, g_str_equal, &index))
        return NULL;
    return &program->tracked[index];
}

static const char *scene_of(const Game *game) {
    return catalog_item(game->program->catalog, ITEM_SCENE, game->state.script)->id;
}

/* A response's id ends in that of the scene that it leads to. */
static bool leads_to(const Game *game, int32_t position, const char *scene) {
    const Program *program = game->program;
    int32_t response = program->offer_notes[game->offers[position]].response;
    const char *target = strrchr(catalog_item(program->catalog, ITEM_RESPONSE, response)->id, '/');
    return strcspn(target + 1, "~") == strlen(scene) && g_str_has_prefix(target + 1, scene);
}

/* The engine lists held cards by age, so a card that is played is found by its scene. */
static void make_choice(Game *game, const json_t *choice, const char *where) {
    int32_t position = (int32_t)json_integer_value(json_array_get(choice, 0));
    int32_t actions = (int32_t)json_integer_value(json_array_get(choice, 1));
    const char *kind = json_string_value(json_array_get(choice, 2));
    const char *scene = json_string_value(json_array_get(choice, 3));
    if (game->state.offer_count != actions)
        fail_msg("%s: %s has %d actions, and not %d", where, scene_of(game),
                 game->state.offer_count, actions);
    if (g_str_equal(kind, "play"))
        for (position = 0; position < actions && !leads_to(game, position, scene);) position++;
    bool continues = actions == 1 && leads_to(game, 0, "continue");
    if (position == actions || !(continues || leads_to(game, position, scene)))
        fail_msg("%s: %s does not offer %s there", where, scene_of(game), scene);
    machine_choose(game, position);
}

static void check_values(Game *game, const json_t *names, const json_t *checkpoint,
                         const char *where) {
    assert_string_equal(scene_of(game), json_string_value(json_object_get(checkpoint, "scene")));
    const json_t *values = json_object_get(checkpoint, "values");
    int compared = 0, wrong = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const TrackedCode *tracked = find_tracked(game->program, name);
        if (!tracked) continue;
        const json_t *value = json_array_get(values, i);
        double wanted = json_is_number(value)    ? json_number_value(value)
                        : json_is_boolean(value) ? json_is_true(value)
                                                 : NAN;
        double got = machine_read_tracked(game, *tracked, 0);
        compared++;
        if (got == wanted || (isnan(got) && isnan(wanted))) continue;
        print_error("%s: %s is %.17g, and not %.17g\n", where, name, got, wanted);
        wrong++;
    }
    assert_int_equal(wrong, 0);
    /* Only those that serve nothing but the page may have been left out. */
    assert_true(compared > 0.9 * (double)json_array_size(names));
}

static void follow(Game *game, const json_t *trace, int number) {
    const json_t *choices = json_object_get(trace, "choices");
    const json_t *checkpoints = json_object_get(trace, "checkpoints");
    game_begin(game, 0);
    Stop stop = machine_run(game);
    game->slots[find_tracked(game->program, CONSTANT)->slot] =
        value_number(json_number_value(json_object_get(trace, "k")));
    size_t passed = 0;
    for (size_t made = 1; made <= json_array_size(choices); made++) {
        char where[64];
        g_snprintf(where, sizeof where, "trace %d, choice %zu", number, made);
        if (stop != STOP_MENU) fail_msg("%s: the game is over in %s", where, scene_of(game));
        make_choice(game, json_array_get(choices, made - 1), where);
        stop = machine_run(game);
        const json_t *checkpoint = json_array_get(checkpoints, passed);
        if (json_integer_value(json_object_get(checkpoint, "after")) != (json_int_t)made) continue;
        check_values(game, json_object_get(trace, "names"), checkpoint, where);
        passed++;
    }
    assert_int_equal(passed, json_array_size(checkpoints));
    assert_int_equal(stop, STOP_OVER);
    assert_int_equal(game->state.end.kind, OUTCOME_ENDING);
    assert_string_equal(game->state.end.name, json_string_value(json_object_get(trace, "ending")));
}

static void follow_all(Engine engine) {
    g_autofree char *folder = shared_or_skip("samples/dendry/social-democracy");
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Sources) sources = find_game_files(folder, diagnostics);
    g_autoptr(Options) options = options_new();
    options->engine = engine;
    options->max_choices = 2000;
    g_autoptr(Program) program =
        compile_game_from(read_with_recorded_dice, sources, options, FOR_COUNTING, diagnostics);
    if (!program) diagnostics_print(diagnostics, sources, 0, stderr);
    assert_non_null(program);
    g_autoptr(Jit) jit = engine == ENGINE_FAST ? jit_new(program) : NULL;
    g_autoptr(Game) game = game_new(program, options);
    game->jit = jit;
    for (int number = 1; number <= TRACES; number++) {
        g_autofree char *path = g_strdup_printf("%s/traces/%02d.json", folder, number);
        json_t *trace = json_load_file(path, 0, NULL);
        assert_non_null(trace);
        follow(game, trace, number);
        json_decref(trace);
    }
}

static void the_plain_engine_follows_every_trace(void **state G_GNUC_UNUSED) {
    follow_all(ENGINE_PLAIN);
}

static void the_fast_engine_follows_every_trace(void **state G_GNUC_UNUSED) {
    follow_all(ENGINE_FAST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plain_engine_follows_every_trace),
        cmocka_unit_test(the_fast_engine_follows_every_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
