/* Emits a game's main program: it gives the starting values, and then loops over turns, running
 * hooks, triggered scenes and draws from the deck. */
#include "scenes/compiler/schedule.h"

#include "model/limits.h"
#include "model/util/text.h"
#include "scenes/compiler/lower_picking.h"
#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/assumptions.h"
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/clock.h"
#include "scenes/compiler/declare.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/endings.h"
#include "scenes/compiler/generations.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/names.h"
#include "scenes/compiler/overwritten.h"

ScriptInfo *schedule_script(Compiler *c, Snippet name) {
    return names_require_script(c, compiler_name(c, name));
}

void schedule_seasons(Compiler *c) {
    Program *program = c->builder->program;
    g_autoptr(GArray) names = g_array_new(FALSE, TRUE, sizeof(Value));
    for (const Word *season = c->manifest->seasons; season; season = season->next) {
        Value symbol =
            builder_symbol(c->builder, compiler_name(c, season->word).key, season->word.text);
        g_array_append_val(names, symbol);
    }
    program->catalog->seasons = (int32_t)names->len;
    g_array_set_size(names, MAX(names->len, 1));
    program->calendar.seasons = (int32_t)names->len;
    program->calendar.season_names = program_keep(program, names);
    builder_start_with(c->builder, SLOT_SEASON, program->calendar.season_names[0]);
}

static void describe_length(Catalog *catalog, const Calendar *calendar, bool in_years) {
    g_autoptr(GString) words = g_string_new(NULL);
    if (calendar->shortest < calendar->longest)
        g_string_printf(words, "%d to ", calendar->shortest);
    g_string_append_printf(words, "%d %s%s", calendar->longest, in_years ? "year" : "turn",
                           plural(calendar->longest));
    if (in_years && catalog->seasons)
        g_string_append_printf(words, " of %d season%s", catalog->seasons,
                               plural(catalog->seasons));
    catalog->length = arena_strdup(catalog->arena, words->str);
}

static void settle_length(Compiler *c, int32_t deck_size) {
    const Manifest *manifest = c->manifest;
    Calendar *calendar = &c->builder->program->calendar;
    bool in_years = !manifest->turns_low.text && manifest->years_low.text;
    const Snippet *low = in_years ? &manifest->years_low : &manifest->turns_low;
    const Snippet *high = in_years ? &manifest->years_high : &manifest->turns_high;
    const char *what = in_years ? "years" : "turns";
    calendar->turns_each = in_years ? calendar->seasons : 1;
    int32_t most = LIMIT_TURNS / calendar->turns_each, usual = deck_size > 1 ? 2 * deck_size : 1;
    if (c->ast->turns > 0) usual = MIN(c->ast->turns, most);
    calendar->shortest = lower_setting(c, low, what, 1, most, low->text ? 1 : usual);
    calendar->longest = lower_setting(c, high, what, 1, most, calendar->shortest);
    if (calendar->longest < calendar->shortest)
        diagnose_error(c->diagnostics, low->place, "this range of %s runs backwards", what);
    describe_length(c->builder->program->catalog, calendar, in_years);
}

/* Tracking can read a typed variable as it is, with no conversion. */
TrackedCode schedule_probe(Compiler *c, const Expr *expr, const char *what) {
    const Definition *named =
        expr && expr->kind == EXPR_NAME ? symbols_find(&c->symbols, expr->name) : NULL;
    if (!named && expr && expr->kind == EXPR_NAME && names_find_script(c, expr->name, NULL)) {
        diagnose_warning(c->diagnostics, expr->place, "\"%s\" names a scene, so it is no number",
                         expr->name.text);
        diagnose_hint(c->diagnostics, "for whether it has come, write Seen(%s)", expr->name.text);
    }
    if (named && named->typed) return (TrackedCode){NO_ROUTINE, named->slot};
    TrackedCode code = lower_probe(c, expr, what);
    if (named && named->holds == HOLDS_SINGLES) code.slot = named->slot;
    return code;
}

static void lower_tracked(Compiler *c) {
    const Calendar *calendar = &c->builder->program->calendar;
    Catalog *catalog = c->builder->program->catalog;
    for (const Word *word = c->manifest->track; word; word = word->next) {
        TrackedCode probe = schedule_probe(c, resolve_snippet(c, &word->word), "a tracked value");
        g_array_append_val(c->builder->tracked, probe);
        g_ptr_array_add(catalog->tracked, arena_strdup(catalog->arena, word->word.text));
    }
    c->builder->program->steady_samples |= c->ast->steady_samples;
    int32_t years = calendar->longest * calendar->turns_each / calendar->seasons;
    int32_t room = MAX(LIMIT_CELLS / (int32_t)MAX(catalog->tracked->len, 1), 1);
    catalog->point_unit = catalog->seasons ? "year" : "turn";
    catalog->point_stride = MAX((years + room - 1) / room, 1);
    catalog->point_count = years / catalog->point_stride + 1;
    if (!c->manifest->states_track) catalog->untracked = c->ast->untracked;
    bool has_clock = clock_lower(c, MIN(LIMIT_CHOICE_POINTS, room));
    if (!c->ast->runs_by_choices) return;
    if (c->options->turns) {
        diagnose_warning(c->diagnostics, NOWHERE,
                         "--turns does not shorten a story that has no deck");
        diagnose_hint(c->diagnostics, "--max-choices stops a game after so many choices");
    }
    c->builder->program->runs_by_choices = true;
    catalog->length = "the story's own length";
    catalog->point_stride = 1;
    if (!has_clock) {
        catalog->point_unit = "choice";
        catalog->point_count = MIN(MIN(c->options->max_choices, LIMIT_CHOICE_POINTS), room) + 1;
        if (c->ast->evident_clock)
            catalog->evident_clock = arena_strdup(catalog->arena, c->ast->evident_clock);
    }
    catalog_add_later_points(catalog, c->options->max_choices);
}

/* Whether the instruction may test a condition that calls one of the story's functions. A trigger
 * sees to that itself (carried.c). */
static bool asks_story(const Compiler *c, Op op, int32_t a) {
    if (!c->ast->before_draw) return false;
    if (op == OP_HOOK) {
        const ScriptInfo *script = c->symbols.scripts->pdata[a];
        return script->tree == c->ast->hand || (script->entry && script->entry->when.text);
    }
    return op == OP_DRAW;
}

static void lower_hook(Compiler *c, const Script *tree) {
    schedule_summons(c, OP_HOOK, names_find_script(c, tree->name, NULL)->index);
}

void schedule_summons(Compiler *c, Op op, int32_t a) {
    if (asks_story(c, op, a)) lower_hook(c, c->ast->before_draw);
    if (c->notes && op != OP_DUE)
        builder_emit(c->builder, OP_SURVEY, op == OP_DRAW ? SURVEY_DRAW : SURVEY_HOOK, 0, 0);
    builder_emit(c->builder, op, a, 0, 0);
    if (c->notes) builder_emit(c->builder, OP_SURVEY, SURVEY_DONE, 0, 0);
}

static void lower_hooks(Compiler *c, const Word *hook) {
    for (; hook; hook = hook->next) {
        const ScriptInfo *script = schedule_script(c, hook->word);
        if (script) schedule_summons(c, OP_HOOK, script->index);
    }
}

static void lower_readers_hooks(Compiler *c, ScriptRole role) {
    for (guint i = 0; i < c->symbols.scripts->len; i++) {
        const ScriptInfo *script = c->symbols.scripts->pdata[i];
        if (script->tree->role == role) schedule_summons(c, OP_HOOK, script->index);
    }
}

static void lower_sample(Compiler *c) {
    builder_emit(c->builder, OP_SAMPLE, 0, 0, 0);
    lower_event(c, EVENT_SAMPLE, -1, NO_ROUTINE, 0);
}

static void lower_start(Compiler *c) {
    c->builder->program->entry = builder_landing(c->builder);
    note_start(c);
    lower_first_assumptions(c);
    lower_declared_starts(c);
    for (const Entry *entry = c->manifest->variables; entry; entry = entry->next) {
        const Expr *target = declare_target(c, entry), *value = resolve_snippet(c, &entry->value);
        if (!target || !value) continue;
        /* The dice are seeded by the variable's name, so that adding a variable changes no other's
         * rolls. */
        if (value->kind != EXPR_NUMBER) lower_key(c, compiler_name(c, entry->name).key);
        lower_assignment(c, target, OP_MOVE, value);
        note_given_start(c, entry);
    }
    lower_carried(c);
    lower_written_variables(c, ASSUME_PER_GAME);
    lower_written_variables(c, ASSUME_PER_TURN);
    generations_note_start(c);
    lower_readers_hooks(c, ROLE_GAME_START);
    lower_hooks(c, c->manifest->start_hooks);
    generations_note_start(c);
    lower_sample(c);
}

/* A setting of the deck that is worked out in play, with dice of its own under that key. */
static Slot lower_deck_setting(Compiler *c, const Expr *expr, const char *key, double factor) {
    const char *pure_in = c->at.pure_in;
    c->at.pure_in = "a setting of the deck";
    guint mark = builder_mark(c->builder);
    lower_key(c, key);
    Slot value = lower_quantity(c, expr);
    c->at.pure_in = pure_in;
    compiler_set_place(c, expr->place);
    /* Adding 0 makes it a fault if the value is no number. */
    if (factor == 1) return builder_operate(c->builder, OP_ADD, value, compiler_zero(c), mark);
    return builder_operate(c->builder, OP_MULTIPLY, value, builder_number(c->builder, factor),
                           mark);
}

static void lower_draw(Compiler *c, int32_t draw, const Expr *cooldown) {
    Builder *builder = c->builder;
    if (c->ast->hand) {
        lower_hook(c, c->ast->hand);
        return;
    }
    if (cooldown) {
        guint mark = builder_mark(builder);
        int32_t unit = c->manifest->cooldown_turns.text ? 1 : builder->program->calendar.seasons;
        const char *key = arena_printf(c->arena, "deck cooldown %d", draw);
        builder_emit(builder, OP_COOL, 0, lower_deck_setting(c, cooldown, key, unit), 0);
        builder_release(builder, mark);
    }
    schedule_summons(c, OP_DRAW, draw);
}

/* Each draw has its own number for its dice, so all that there could be are written out. */
static void lower_varying_draws(Compiler *c, const Expr *draws, const Expr *cooldown) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Slot wanted = builder_slots(builder, 1);
    builder_move(builder, wanted, lower_deck_setting(c, draws, "deck draws", 1), mark);
    builder_release(builder, mark);
    double bound = expr_upper_bound(c, draws);
    int32_t most = (int32_t)CLAMP(bound, 1, LIMIT_VARYING_DRAWS);
    Label done = {0};
    for (int32_t draw = 0; draw < most; draw++) {
        builder_jump(builder, OP_IF_LESS, wanted, builder_number(builder, draw + 1), &done);
        lower_draw(c, draw, cooldown);
    }
    if (bound >= most + 1) {
        const char *fault = arena_printf(c->arena, "more than %d draws in one turn", most);
        compiler_set_place(c, draws->place);
        builder_jump(builder, OP_IF_LESS, wanted, builder_number(builder, most + 1), &done);
        builder_emit(builder, OP_FAULT, builder_constant(builder, builder_text(builder, fault)), 0,
                     0);
    }
    builder_bind(builder, &done);
}

static void lower_draws(Compiler *c, int32_t deck_size) {
    const Snippet *setting = &c->manifest->draws_per_season;
    const Expr *varying = lower_if_varying(c, setting, "the number of draws");
    const Expr *cooldown = schedule_varying_cooldown(c);
    int32_t draws = varying ? 0 : lower_setting(c, setting, "draws_per_season", 0, LIMIT_DRAWS, 1);
    if (!deck_size) return;
    if (varying) lower_varying_draws(c, varying, cooldown);
    for (int32_t draw = 0; draw < draws; draw++) lower_draw(c, draw, cooldown);
}

void schedule_calendar(Compiler *c, int32_t deck_size) {
    Builder *builder = c->builder;
    const Manifest *manifest = c->manifest;
    settle_length(c, deck_size);
    lower_tracked(c);
    lower_start(c);

    int32_t turn = builder_landing(builder);
    endings_before_turn(c);
    builder_emit(builder, OP_TURN, 0, 0, 0);
    lower_event(c, EVENT_TURN, -1, NO_ROUTINE, 0);
    lower_assumptions_due(c, ASSUME_PER_TURN);
    lower_written_variables(c, ASSUME_PER_TURN);
    lower_readers_hooks(c, ROLE_TURN_START);
    lower_hooks(c, manifest->season_hooks);
    schedule_summons(c, OP_DUE, 0);
    Label played = {0};
    lower_next_scene(c, deck_size > 0, &played);
    lower_draws(c, deck_size);
    if (played.last_jump) builder_bind(builder, &played);
    lower_readers_hooks(c, ROLE_TURN_END);
    builder_emit(builder, OP_MID_YEAR, 0, 0, turn);
    lower_hooks(c, manifest->year_hooks);
    if (!c->ast->runs_by_choices) lower_sample(c);
    builder_emit(builder, OP_JUMP, 0, 0, turn);
}
