/* Lowers the manifest's `clock`: settles its unit and its points, and compiles its expression for
 * sim/vm/clock.c to read. */
#include "scenes/compiler/clock.h"

#include "model/limits.h"
#include "model/util/text.h"
#include "model/util/time_units.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/schedule.h"

enum { USUAL_MOST = 10000 };

static bool has_variable_called_clock(const Ast *ast) {
    for (const Variable *variable = ast->variables; variable; variable = variable->next)
        if (text_same_name(variable->name.text, "clock")) return true;
    return false;
}

void clock_take_setting(Ast *ast) {
    if (!ast->runs_by_choices || has_variable_called_clock(ast)) return;
    for (Entry **link = &ast->manifest->variables; *link; link = &(*link)->next) {
        if (!(*link)->from_option || !text_same_name((*link)->name.text, "clock")) continue;
        ast->manifest->clock.value = (*link)->value;
        *link = (*link)->next;
        return;
    }
}

static const char *unit_of(Compiler *c) {
    const ClockEntry *clock = &c->manifest->clock;
    if (!clock->unit.text) {
        bool is_name = g_regex_match_simple("^[\\w.]+\\z", clock->value.text, 0, 0);
        const char *named = is_name ? time_unit_in(clock->value.text) : NULL;
        return named ? named : "tick";
    }
    if (g_regex_match_simple("^\\pL[\\pL\\pM -]{0,19}\\z", clock->unit.text, 0, 0))
        return clock->unit.text;
    diagnose_error(c->diagnostics, clock->unit.place,
                   "a clock's unit is a word of at most 20 letters, such as month");
    return "tick";
}

static void lower_reading(Compiler *c, const Expr *expr) {
    Builder *builder = c->builder;
    int32_t first = builder_here(builder);
    TrackedCode code = builder->program->clock = schedule_probe(c, expr, "the clock");
    for (int32_t at = first; at < builder_here(builder); at++)
        if (op_has(builder_at(builder, at)->op, ROLLS))
            diagnose_error(c->diagnostics, expr->place, "a clock cannot go by dice");
    if (code.routine == NO_ROUTINE && code.slot < 0 && !c->diagnostics->errors) {
        diagnose_error(c->diagnostics, expr->place, "this never changes, so it is no clock");
        diagnose_hint(c->diagnostics, "name the variable that counts the story's time");
    }
}

static bool is_usable(Compiler *c) {
    const ClockEntry *clock = &c->manifest->clock;
    if (!clock->value.text) {
        const Snippet *stray = clock->unit.text ? &clock->unit : &clock->most;
        if (stray->text)
            diagnose_error(c->diagnostics, stray->place,
                           "a clock needs a value, as in clock: {value: time, unit: month}");
        return false;
    }
    if (c->ast->runs_by_choices) return true;
    diagnose_error(c->diagnostics, clock->value.place,
                   "this game goes by the turns of its calendar, so it takes no clock");
    return false;
}

bool clock_lower(Compiler *c, int32_t most_even) {
    const ClockEntry *clock = &c->manifest->clock;
    Catalog *catalog = c->builder->program->catalog;
    if (!is_usable(c)) return false;
    guint said = c->diagnostics->list->len;
    const Expr *expr = resolve_snippet(c, &clock->value);
    if (!expr) return false;
    lower_reading(c, expr);
    /* A slip in a name would quietly stop time. */
    diagnostics_harden(c->diagnostics, said, expr->place.file);
    catalog->clock = arena_strdup(catalog->arena, clock->value.text);
    catalog->clock_most =
        lower_setting(c, &clock->most, "a clock's \"most\"", 1, LIMIT_CLOCK, USUAL_MOST);
    catalog->point_unit = arena_strdup(catalog->arena, unit_of(c));
    catalog->point_count = MIN(catalog->clock_most, most_even) + 1;
    return true;
}
