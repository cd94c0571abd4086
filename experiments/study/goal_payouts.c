/* A study's own games count nothing, so this plays the first of them again as an ordinary batch, to
 * learn which lines run. Then it asks the prover about each goal. */
#include "experiments/study/goal_payouts.h"

#include "model/program/control_flow.h"
#include "scenes/check/proof/prover.h"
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

/* For each address, those that lead to it, as a jump does or as a line that starts its script. */
static Graph ways_back(const Program *program) {
    Graph before = graph_new();
    graph_add(&before, program->code_size + 1);
    for (int32_t at = 0; at < program->code_size; at++) {
        const Instruction *step = &program->code[at];
        EACH_SUCCESSOR(program, at, each) graph_link(&before, each.to, at);
        if (operand_role(step, OPERAND_A) == ROLE_SCRIPT && step->op != OP_ENTER &&
            step->op != OP_SEEN)
            graph_link(&before, program->scripts[step->a].entry, at);
    }
    return before;
}

static double size_of(const PayingLine *line) { return fmax(line->fall, line->rise); }

static gint largest_first(gconstpointer one, gconstpointer other) {
    return (size_of(one) < size_of(other)) - (size_of(one) > size_of(other));
}

/* By address, the size of the largest line that it leads to. The lines come largest first, so the
 * walk back from each stops where an earlier one has been. */
static double *largest_ahead(const Program *program, const GArray *lines) {
    double *sizes = g_new0(double, (gsize)program->code_size + 1);
    Graph before = ways_back(program);
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (guint i = 0, next = 0; i < lines->len; i++) {
        const PayingLine *line = &g_array_index(lines, PayingLine, i);
        for (g_array_append_val(waiting, line->address); next < waiting->len; next++) {
            int32_t at = g_array_index(waiting, int32_t, next);
            if (sizes[at] > 0) continue;
            sizes[at] = size_of(line);
            EACH_LINKED(&before, at, from) g_array_append_val(waiting, from);
        }
    }
    graph_clear(&before);
    return sizes;
}

/* A goal may scale its variables, so lines are scaled until the largest is the goal's payout. */
static void place_payout(Payouts *payouts, const Program *program, int32_t goal, GoalRange *range) {
    double whole = fmax(range->payout.fall, range->payout.rise);
    if (whole == 0) return;
    g_autoptr(GArray) lines = lines_behind(payouts, program, program->goals[goal].routine);
    if (!lines->len) return;
    g_array_sort(lines, largest_first);
    double largest = size_of(&g_array_index(lines, PayingLine, 0));
    g_autofree double *sizes = largest_ahead(program, lines);
    g_autofree double *by_offer = g_new0(double, (gsize)program->offer_count + 1);
    for (const Menu *menu = program->menus; menu < program->menus + program->menu_count; menu++)
        for (int32_t i = menu->first_offer; i < menu->first_offer + menu->offer_count; i++)
            by_offer[i] = sizes[program->offers[i].target];
    for (const Instruction *at = program->code; at < program->code + program->code_size; at++)
        if (at->op == OP_GATHER && at->a >= 0)
            by_offer[at->a] = fmax(by_offer[at->a], sizes[at->c]);
    for (int32_t i = 0; i < program->offer_count; i++) {
        double *own = &range->by_response[program->offer_notes[i].response];
        *own = fmax(*own, by_offer[i] / largest * whole);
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
        if (ranges[i].by_response) place_payout(payouts, program, i, &ranges[i]);
    }
}
