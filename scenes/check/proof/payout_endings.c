/* Walks back from each ending that the games had, as far as the lines that a game repeats. A test
 * with just one of its sides on that walk decides between ending and going on. */
#include "scenes/check/proof/payout_endings.h"

#include "scenes/check/proof/payout_walk.h"

static void add_ways_in(const LineFacts *facts, int32_t line, Found *walk) {
    const Program *program = facts->program;
    EACH_LINKED(&facts->before, line, at) {
        if (facts->fixpoint->reached[at]) found_add(walk, at);
    }
    /* A story that is all one scene comes back to the calendar only when it is over. */
    bool is_over = program->runs_by_choices && program->code[line].op == OP_DRAW;
    for (int32_t at = 0; is_over && at < program->code_size; at++)
        if (program->code[at].op == OP_FINISH && facts->fixpoint->reached[at]) found_add(walk, at);
    if (graph_first(&facts->before, line) >= 0) return;
    for (int32_t script = 0; script < program->script_count; script++) {
        if (program->scripts[script].entry != line) continue;
        EACH_LINKED(&facts->askers, script, at) found_add(walk, at);
    }
}

static void add_tests_before(const LineFacts *facts, Found *walk, int32_t outcome, GArray *tests) {
    for (guint i = 0; i < walk->list->len && i < LONGEST_WALK; i++) {
        int32_t line = nth(walk, i);
        if (!facts->is_counted[line] || (double)facts->times[line] <= facts->games)
            add_ways_in(facts, line, walk);
    }
    for (guint i = 0; i < walk->list->len; i++) {
        int32_t line = nth(walk, i), target = facts->program->code[line].c;
        if (!is_test(facts, line) || found_has(walk, line + 1) == found_has(walk, target)) continue;
        EndTest test = {line, found_has(walk, target) ? target : line + 1, outcome};
        g_array_append_val(tests, test);
    }
}

static bool add_tests_of(const LineFacts *facts, const char *ending, GArray *tests) {
    const Program *program = facts->program;
    g_auto(Found) walk = found_new();
    for (int32_t at = 0; at < program->code_size; at++)
        if (program->code[at].op == OP_END && facts->fixpoint->reached[at] &&
            g_str_equal(program->catalog->endings->pdata[program->code[at].a], ending))
            found_add(&walk, at);
    guint before = tests->len;
    int32_t outcome = before ? g_array_index(tests, EndTest, before - 1).outcome + 1 : 0;
    add_tests_before(facts, &walk, outcome, tests);
    return tests->len > before;
}

GArray *end_tests_find(const LineFacts *facts, const Tally *tally) {
    GArray *tests = g_array_new(FALSE, FALSE, sizeof(EndTest));
    for (guint i = 0; i < tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(tally->outcomes, Outcome, i);
        if (outcome->kind == OUTCOME_FAULT) continue;
        if (outcome->kind != OUTCOME_ENDING || !add_tests_of(facts, outcome->name, tests))
            return g_array_set_size(tests, 0);
    }
    return tests;
}
