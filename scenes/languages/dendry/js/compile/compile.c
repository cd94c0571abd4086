/* The JavaScript compiler's way in. It runs every piece of the game, round after round, until no
 * cell can hold anything new (a fixed point), and then emits pieces as they are asked for. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include "model/limits.h"
#include "scenes/languages/dendry/js/nodes.h"

/* A block that unrolls to more terms than this has the game compiled with shorter arrays.
 * Its keys can still hold the number of any month. */
enum { CROWDED_STEPS = 300000, CROWDED_KEY_NUMBER = 13 };

/* The terms that one round over the game may take, which bounds the size of its program, and those
 * that all rounds may take, which bounds the time. */
enum { MOST_ROUND_STEPS = 2000000, MOST_ANALYSIS_STEPS = 20000000 };

Position js_begin_run(JsCompiler *js, const DryCode *code, StmtList *block, Place place) {
    PieceState *piece = g_hash_table_lookup(js->pieces, code);
    if (!piece) {
        piece = ARENA_NEW(js->u->arena, PieceState);
        piece->body = code ? code->body : NULL;
        cells_init(js, &piece->locals);
        piece->temporaries = g_ptr_array_new();
        g_ptr_array_add(js->owned_lists, piece->temporaries);
        g_hash_table_insert(js->pieces, (gpointer)code, piece);
    }
    Position outer = js->at;
    js->at = (Position){
        .run = ++js->runs, .piece = piece, .block = block, .place = place, .start = join_open(js)};
    if (!outer.run) js->work = 0;
    for (guint i = 0; i < piece->locals.list->len && !js->is_silent; i++) {
        Cell *local = piece->locals.list->pdata[i];
        if (local->needs_reset)
            js_emit_set(js, cell_variable(js, local), js_emit_atom(js, js->u->undefined));
    }
    return outer;
}

void js_end_run(JsCompiler *js, Position outer) {
    join_rewind(js, &js->at.start);
    js->at = outer;
}

bool js_is_full(const JsCompiler *js) {
    return !js->is_settled && (js->cells > LIMIT_JS_CELLS || js->u->members > LIMIT_JS_SET_MEMBERS);
}

/* It stops once it is past `most_work`, since the whole analysis is then given up. */
static void analyse_piece(JsCompiler *js, const DryCode *code, int64_t most_work) {
    Position outer = js_begin_run(js, code, NULL, code->place);
    js->most_work = most_work;
    js_run(js, code, false, false, js_term_undefined(js));
    js->most_work = LIMIT_JS_STEPS;
    js_end_run(js, outer);
}

static void refuse_size(JsCompiler *js, Place largest) {
    diagnose_error(js->ast->diagnostics, largest,
                   "the game's JavaScript is too large once its loops are unrolled, and this "
                   "block is the largest");
    diagnose_hint(js->ast->diagnostics,
                  "loop over fewer keys, or give its loops a stand-in in game.yaml");
}

/* False if it gives up: with an error, unless there are lower limits to try. */
static bool settle(JsCompiler *js) {
    bool is_crowded = js->longest_array != LIMIT_JS_ARRAY;
    int64_t most = 0;
    Place largest = NOWHERE;
    do {
        js->has_grown = false;
        int64_t before = js->all_work;
        if (++js->round > LIMIT_JS_ROUNDS) {
            if (is_crowded)
                diagnose_error(js->ast->diagnostics, js->last_growth,
                               "what this can hold is still growing after %d rounds of analysis",
                               LIMIT_JS_ROUNDS);
            return false;
        }
        for (const DryCode *code = js->game->code; code; code = code->next_in_game) {
            bool had_grown = js->has_grown;
            analyse_piece(js, code, is_crowded ? MOST_ROUND_STEPS : CROWDED_STEPS);
            if (js->work > CROWDED_STEPS && !is_crowded) return false;
            if (js->work > most) largest = code->place;
            most = MAX(most, js->work);
            js->all_work += js->work;
            if (js->all_work - before > MOST_ROUND_STEPS || js->all_work > MOST_ANALYSIS_STEPS ||
                js_is_full(js)) {
                if (is_crowded) refuse_size(js, largest);
                return false;
            }
            if (js->has_grown && !had_grown) js->last_growth = code->place;
        }
    } while (js->has_grown);
    return true;
}

/* What a quality with a file starts as: its `initial`, within its limits and if that is valid. */
static const Atom *initial_value(JsCompiler *js, const DryQuality *file) {
    if (file->other_initial) return js_evaluate(js, file->other_initial).constant;
    if (!file->initial.is_given) return js->u->undefined;
    double value = file->initial.value;
    if (file->min.is_given) value = MAX(value, file->min.value);
    if (file->max.is_given) value = MIN(value, file->max.value);
    const Atom *atom = atom_number(js->u, value + 0.0);
    if (!file->is_valid) return atom;
    Position outer = js_begin_run(js, file->is_valid, NULL, file->place);
    cell_assume(js, cell_of_quality(js, file->id), atom->alone);
    bool is_invalid =
        js_run(js, file->is_valid, true, false, js_term_boolean(js, true)).constant == js->u->no;
    js_end_run(js, outer);
    return is_invalid ? js->u->undefined : atom;
}

/* The qualities that the engine itself reads or writes. */
static void name_engine_qualities(JsCompiler *js) {
    for (const DryQuality *file = js->game->qualities; file; file = file->next) {
        js->at.place = file->place;
        Cell *cell = cell_of_quality(js, file->id);
        cell->file = file;
        cell->is_named = true;
        cell->initial = initial_value(js, file);
        cell_admit(js, cell, cell->initial->alone);
    }
    for (int i = 0; i < js->game->scene_count; i++) {
        const DryScene *scene = js->game->scenes[i];
        Position outer = js_begin_run(js, NULL, NULL, scene->place);
        if (scene->achievement) js_achieve(js, scene->achievement);
        if (scene->check_quality) cell_of_quality(js, scene->check_quality);
        js_end_run(js, outer);
    }
}

/* The user can start a quality at any number, so no number is ruled out for one that holds them. */
static void open_qualities(JsCompiler *js) {
    for (guint i = 0; i < js->qualities.list->len; i++) {
        Cell *cell = js->qualities.list->pdata[i];
        if (!(cell->all->mask & (MAY_BE_STRING | MAY_BE_REFERENCE)))
            cell_admit(js, cell, js->u->any_number->alone);
    }
}

/* NULL if it gives up. */
static JsCompiler *analyse(Ast *ast, DryGame *game, DryEngine *engine, bool is_crowded) {
    JsCompiler *js = g_new(JsCompiler, 1);
    *js = (JsCompiler){
        .ast = ast,
        .game = game,
        .engine = engine,
        .u = g_new(Universe, 1),
        .roots = g_ptr_array_new(),
        .pieces = g_hash_table_new(NULL, NULL),
        .sites = g_hash_table_new(NULL, NULL),
        .loop_heads = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
                                            (GDestroyNotify)g_array_unref),
        .heavy_loops = g_hash_table_new(NULL, NULL),
        .longest_array = is_crowded ? LIMIT_JS_CROWDED_ARRAY : LIMIT_JS_ARRAY,
        .key_numbers = is_crowded ? CROWDED_KEY_NUMBER : LIMIT_JS_KEY_NUMBER,
        .rounds = g_hash_table_new(NULL, NULL),
        .shared_choices =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .most_work = LIMIT_JS_STEPS,
        .key_lists = g_ptr_array_new(),
        .routines = g_hash_table_new(NULL, NULL),
        .owned_tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
        .owned_lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .trail = g_array_new(false, false, sizeof(Change)),
        .is_silent = true,
        .blank = tree_number(ast, 0, NOWHERE)};
    universe_init(js->u);
    cells_init(js, &js->qualities);
    cells_init(js, &js->globals);
    name_engine_qualities(js);
    do {
        if (!settle(js)) {
            js_compiler_free(js);
            return NULL;
        }
        open_qualities(js);
    } while (js->has_grown);
    return js;
}

JsCompiler *js_compiler_new(Ast *ast, DryGame *game, DryEngine *engine) {
    JsCompiler *js = analyse(ast, game, engine, false);
    if (!js) js = analyse(ast, game, engine, true);
    if (!js) return NULL;
    js->is_settled = true;
    js->is_silent = false;
    for (guint i = 0; i < js->qualities.list->len; i++) {
        Cell *cell = js->qualities.list->pdata[i];
        Variable *variable = cell_variable(js, cell);
        if (!cell->file) continue;
        js->at.place = cell->file->initial.is_given ? cell->file->initial.place : cell->place;
        variable->start = js_emit_atom(js, cell->initial);
    }
    return js;
}

void js_compiler_free(JsCompiler *js) {
    g_ptr_array_unref(js->roots);
    g_hash_table_unref(js->pieces);
    g_hash_table_unref(js->sites);
    g_hash_table_unref(js->heavy_loops);
    g_hash_table_unref(js->loop_heads);
    g_hash_table_unref(js->routines);
    g_hash_table_unref(js->rounds);
    g_hash_table_unref(js->shared_choices);
    g_ptr_array_unref(js->key_lists);
    g_ptr_array_unref(js->owned_tables);
    g_ptr_array_unref(js->owned_lists);
    g_array_unref(js->trail);
    universe_clear(js->u);
    g_free(js->u);
    g_free(js);
}

void js_action(JsCompiler *js, StmtList *block, const DryCode *code) {
    for (; code; code = code->next) {
        Position outer = js_begin_run(js, code, block, code->place);
        js_run(js, code, false, false, js_term_undefined(js));
        js_end_run(js, outer);
    }
}

static bool reads_a_quality(const JsNode *node) {
    JS_EACH_CHILD(child, node) if (reads_a_quality(child)) return true;
    return node->kind == JS_NODE_QUALITY || js_is(node, JS_NODE_NAME, "Q");
}

/* A test is compiled for the keys and strings that the game's own code makes, and the page can make
 * others. So a proof is shown a variable with which the page could give either answer. */
static Expr *open_to_the_page(JsCompiler *js, const DryCode *code, Expr *test) {
    Variable *answer = ast_variable(js->ast, "(a quality from the page)", code->place);
    answer->host_sets = true;
    Expr *is_given =
        js_emit_logic(js, EXPR_GREATER, js_emit_read(js, answer), js_emit_number(js, 0));
    Expr *holds = js_emit_logic(js, EXPR_GREATER, js_emit_read(js, answer), js_emit_number(js, 1));
    return tree_meaning(js->ast, js_emit_either(js, is_given, holds, test), "%s", code->source);
}

Expr *js_condition(JsCompiler *js, StmtList *block, const DryCode *code, bool if_it_throws) {
    Position outer = js_begin_run(js, code, block, code->place);
    Term truth = js_run(js, code, true, false, js_term_boolean(js, if_it_throws));
    Expr *test = js_term_bit(js, truth);
    if (js->ast->is_proving && js->ast->has_host && (truth.constant || !code->is_logic) &&
        code->body && reads_a_quality(code->body))
        test = open_to_the_page(js, code, test);
    js_end_run(js, outer);
    return test;
}

Expr *js_value(JsCompiler *js, StmtList *block, const DryCode *code) {
    if (!code->body || !code->body->list) return NULL;
    StmtList own = {0};
    Position outer = js_begin_run(js, code, &own, code->place);
    /* Text can do without a value that cannot be compiled, and a limit on visits cannot. */
    js->at.is_optional = !code->scene || code != code->scene->max_visits_var;
    Expr *value = js_term_expr(js, js_run(js, code, false, true, js_term_undefined(js)));
    js->at.block = block;
    if (js->at.was_refused)
        value = NULL;
    else
        js_emit_block(js, own);
    js_end_run(js, outer);
    return value;
}

Expr *js_quality_number(JsCompiler *js, const char *name, Place place) {
    Position outer = js_begin_run(js, NULL, NULL, place);
    Term value = cell_read(js, cell_of_quality(js, name));
    value.kinds = kinds_only(js->u, value.kinds, ~MAY_BE_REFERENCE);
    Expr *number = js_term_expr(js, js_term_numeric(js, js_term_or_zero(js, value)));
    js_end_run(js, outer);
    return number;
}

void js_set_quality(JsCompiler *js, StmtList *block, const char *name, Expr *number, Place place) {
    Position outer = js_begin_run(js, NULL, block, place);
    cell_write(js, cell_of_quality(js, name), js_term_float(js, number));
    js_end_run(js, outer);
}

const char *const *js_quality_strings(JsCompiler *js, const char *name) {
    const Kinds *kinds = cell_of_quality(js, name)->all;
    const char **strings = arena_alloc(
        js->ast->arena, sizeof(char *) * (size_t)(kinds->count + js->game->scene_count + 1));
    int count = 0;
    for (int i = 0; i < kinds->count; i++)
        if (kinds->atoms[i]->kind == ATOM_STRING)
            strings[count++] = arena_strdup(js->ast->arena, kinds->atoms[i]->text);
    /* A string that is made in play matters to the engine only if it is a scene's id. */
    const Kinds *vague = kinds_only(js->u, kinds, MAY_BE_VAGUE_STRING);
    for (int k = 0; k < js->game->scene_count && vague->count; k++) {
        const char *id = js->game->scenes[k]->id;
        bool fits = false;
        for (int i = 0; i < vague->count; i++) fits |= atom_matches(vague->atoms[i], id);
        if (fits && !kinds_have(kinds, atom_string(js->u, id))) strings[count++] = id;
    }
    return strings;
}

Expr *js_quality_is(JsCompiler *js, const char *name, const char *string, Place place) {
    Position outer = js_begin_run(js, NULL, NULL, place);
    Term value = cell_read(js, cell_of_quality(js, name));
    Expr *test = js_term_bit(js, js_term_is(js, value, atom_string(js->u, string)));
    js_end_run(js, outer);
    return test;
}
