/* A study's own games count nothing, so this plays the first of them again as an ordinary batch, to
 * learn which lines run. Then it asks the prover about each goal. */
#include "experiments/study/goal_payouts.h"

#include "model/program/control_flow.h"
#include "scenes/check/proof/payouts.h"
#include "sim/batch/batch.h"

/* A line that only later games come to is taken never to have run, which errs on the wide side. */
enum { MOST_GAMES = 2000 };

/* Of PayingLine: those of each variable that the routine reads. */
static GArray *lines_behind(Payouts *payouts, const Program *program, int32_t routine) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(PayingLine));
    for (int32_t address = routine, last = routine; address <= last; address++) {
        const Instruction *at = &program->code[address];
        EACH_SUCCESSOR(program, address, each) last = MAX(last, each.to);
        for (int which = 0; which < OPERANDS; which++) {
            Role role = operand_role(at, which);
            int32_t slot = operand_of(at, which);
            if (!role_reads_column(role) &&
                (!role_reads(role) || slot < 0 || program->is_scratch[slot]))
                continue;
            g_autoptr(GArray) more = payouts_lines_of(payouts, slot);
            g_array_append_vals(lines, more->data, more->len);
        }
    }
    return lines;
}

/* A goal may scale its variables, so lines are scaled until the largest is the goal's payout. */
static void place_payout(Payouts *payouts, const Program *program, int32_t goal, GoalRange *range) {
    double whole = fmax(range->payout.fall, range->payout.rise), largest = 0;
    if (whole == 0) return;
    g_autoptr(GArray) lines = lines_behind(payouts, program, program->goals[goal].routine);
    const PayingLine *all = (const PayingLine *)lines->data;
    for (guint i = 0; i < lines->len; i++) largest = fmax(largest, fmax(all[i].fall, all[i].rise));
    for (guint i = 0; i < lines->len; i++) {
        int32_t scene = program->sites[all[i].address].script - 1;
        if (scene < 0) continue;
        range->by_scene[scene] =
            fmax(range->by_scene[scene], fmax(all[i].fall, all[i].rise) / largest * whole);
    }
}

void goals_find_payouts(const Content *content, int threads, GoalRange *ranges, int32_t count) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program =
        compile_game(content->sources, content->options, FOR_PROVING, diagnostics);
    for (int32_t i = 0; i < count; i++) ranges[i].payout = PAYOUT_UNKNOWN;
    if (!program) return;
    Options options = *content->options;
    options.games = MIN(options.games, MOST_GAMES);
    g_autoptr(Tally) tally =
        batch_play(&(Batch){content->program, &options, content->chooser, .threads = threads});
    g_autoptr(Payouts) payouts =
        payouts_new(program, options.chooser, content->program->catalog, tally);
    for (int32_t i = 0; i < count; i++) {
        ranges[i].payout = payouts_of_goal(payouts, i, ranges[i].least, ranges[i].most);
        if (ranges[i].by_scene) place_payout(payouts, program, i, &ranges[i]);
    }
}
