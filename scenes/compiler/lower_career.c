/* Lowers the expressions that look beyond one game: the values that a career carries to its next
 * game, the condition of --given, measures and goals. A metric is the expression that a measure
 * reads once in each game. The built-in Ending() is here too, as only a finished game has one. */
#include "model/limits.h"
#include "model/util/text.h"
#include "scenes/check/story_graph/conditions.h"
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/misspellings.h"

/* 0, with an error, unless it names a variable or a field of something that is always there. */
static Slot carried_slot(Compiler *c, const Expr *target) {
    const Definition *named =
        target->kind == EXPR_NAME ? symbols_find(&c->symbols, target->name) : NULL;
    if (named && named->kind == NAME_VARIABLE) return named->slot;
    Field *field =
        target->kind == EXPR_PROPERTY ? symbols_find_field(&c->symbols, target->name.key) : NULL;
    if (field && (field->assigned || field->started || field->declared)) {
        guint mark = builder_mark(c->builder);
        Slot slot = field_fixed_slot(c, lower_owner(c, target), field);
        builder_release(c->builder, mark);
        if (slot) return slot;
    }
    diagnose_error(c->diagnostics, target->place, "the game has no variable \"%.*s\" to carry over",
                   target->source_length, target->source);
    if (target->kind == EXPR_NAME && !named)
        diagnose_suggest(c->diagnostics, misspellings_nearest_name(c, target->name.text, false));
    if (target->kind == EXPR_PROPERTY)
        diagnose_suggest(c->diagnostics, misspellings_nearest_field(c, target->name.text));
    return 0;
}

void lower_carried(Compiler *c) {
    for (const Word *word = c->manifest->carry; word; word = word->next) {
        const Expr *target = resolve_snippet(c, &word->word);
        Slot slot = target ? carried_slot(c, target) : 0;
        if (!slot) continue;
        compiler_set_place(c, target->place);
        builder_emit(c->builder, OP_INHERIT, slot, 0, 0);
        c->builder->program->carries_over = true;
    }
}

void lower_given_condition(Compiler *c) {
    const Expr *given = resolve_snippet(c, &c->manifest->given);
    if (!given) return;
    PureRoutine pure = pure_routine_begin(c, "--given", false);
    c->at.game_is_over = true;
    c->builder->program->given = pure_routine_end(c, &pure, lower_quantity(c, given));
    c->at.game_is_over = false;
}

static void check_year(Compiler *c, const Metric *metric, int32_t file) {
    const Program *program = c->builder->program;
    const Calendar *calendar = &program->calendar;
    int32_t last = calendar->longest * calendar->turns_each / calendar->seasons;
    if (c->ast->runs_by_choices) last = c->options->max_choices;
    if (metric->year <= last || program->catalog->clock) return;
    diagnose_error(c->diagnostics,
                   (Place){file, metric->year_place.line, metric->year_place.column},
                   "no game lasts past %s %d", program->catalog->point_unit, last);
    diagnose_hint(c->diagnostics, "leave the number out to measure at each game's end");
}

static void check_generation(Compiler *c, const Metric *metric, int32_t file) {
    if (!metric->generation || c->manifest->generation.text) return;
    diagnose_error(c->diagnostics,
                   (Place){file, metric->year_place.line, metric->year_place.column},
                   "the game has no generations");
    diagnose_hint(c->diagnostics, "say in game.yaml what begins one: generation: .reign");
}

void lower_metrics(Compiler *c) {
    Program *program = c->builder->program;
    g_autoptr(GArray) codes = g_array_new(FALSE, FALSE, sizeof(MetricCode));
    for (const Word *word = c->manifest->metrics; word; word = word->next) {
        const Metric *metric = &g_array_index(c->options->metrics, Metric, codes->len);
        const Expr *expr = resolve_snippet(c, &word->word);
        check_year(c, metric, word->word.place.file);
        check_generation(c, metric, word->word.place.file);
        PureRoutine pure = pure_routine_begin(c, "a measure", false);
        c->at.game_is_over = metric->year == AT_THE_END && !metric->generation;
        Slot value = (metric->is_condition ? lower_quantity : lower_measured)(c, expr);
        MetricCode code = {pure_routine_end(c, &pure, value), metric->year, metric->is_condition,
                           metric->generation};
        if (c->notes && expr && metric->is_condition) watch_metric(c, expr, (int32_t)codes->len);
        c->at.game_is_over = false;
        g_array_append_val(codes, code);
    }
    program->catalog->metric_count = (int32_t)codes->len;
    program->metrics = program_keep(program, codes);
}

static double tolerance_of(Compiler *c, const Entry *goal) {
    const Expr *given = resolve_snippet(c, &goal->value);
    Value tolerance;
    if (!given || !lower_constant(c, given, "a tolerance", &tolerance)) return NAN;
    if (!(tolerance.number >= 0))
        diagnose_error(c->diagnostics, given->place, "a tolerance must be a number, 0 or more");
    return tolerance.number;
}

void lower_goals(Compiler *c) {
    Program *program = c->builder->program;
    g_autoptr(GArray) goals = g_array_new(FALSE, FALSE, sizeof(Goal));
    for (const Entry *entry = c->manifest->goals; entry; entry = entry->next) {
        guint said = c->diagnostics->list->len;
        const Expr *expr = resolve_snippet(c, &entry->name);
        double tolerance = tolerance_of(c, entry);
        PureRoutine pure = pure_routine_begin(c, "a goal", false);
        c->at.game_is_over = true;
        Goal goal = {arena_strdup(program->catalog->arena, entry->name.text),
                     pure_routine_end(c, &pure, lower_quantity(c, expr)), tolerance};
        c->at.game_is_over = false;
        g_array_append_val(goals, goal);
        /* A slip in a name would quietly make every response fair. */
        diagnostics_harden(c->diagnostics, said, entry->name.place.file);
    }
    program->goal_count = (int32_t)goals->len;
    program->goals = program_keep(program, goals);
    program->horizon = lower_setting(c, &c->manifest->horizon, "horizon", 0, LIMIT_TURNS, NEVER);
}

Slot lower_ending(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    const GPtrArray *endings = c->builder->program->catalog->endings;
    const char *name = expr_literal_string(c, call->arguments);
    if (!c->at.game_is_over || !name) {
        diagnose_error(
            c->diagnostics, call->place,
            name ? "only a finished game has an ending, so this belongs in --given or greedy"
                 : "an ending's name is a plain string, as in Ending(\"Starved\")");
        return compiler_zero(c);
    }
    g_autofree char *wanted = text_fold(name);
    Spelling spelling = spelling_of(name);
    guint mark = builder_mark(c->builder);
    Slot found = 0;
    for (guint i = 0; i < endings->len; i++) {
        g_autofree char *folded = text_fold(endings->pdata[i]);
        spelling_offer(&spelling, endings->pdata[i]);
        if (!g_str_equal(folded, wanted)) continue;
        Slot ended = builder_operate(c->builder, OP_ENDED, (int32_t)i, 0, builder_mark(c->builder));
        found = found ? builder_operate(c->builder, OP_MAX, found, ended, mark) : ended;
    }
    if (found) return found;
    if (g_str_equal(wanted, "time")) return builder_operate(c->builder, OP_ENDED, -1, 0, mark);
    diagnose_error(c->diagnostics, call->arguments->place, "the game has no ending named \"%s\"",
                   name);
    diagnose_suggest(c->diagnostics, spelling.best);
    return compiler_zero(c);
}
