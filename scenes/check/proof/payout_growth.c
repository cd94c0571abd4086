/* Follows rare luck through one game, by iterating each assignment's formula once for each of its
 * chances. The game is cut into rounds, over which each line's chances are spread evenly, and
 * every stroke of luck comes in the first.
 *
 * What is followed is each variable's excess over its ordinary range. A line of ordinary play
 * passes on only the difference that its inputs' excess makes, since the rest is in the values
 * seen. So an excess ends where the variable is set anew or clamped, and compounds where it is
 * multiplied. A line that waits on a variable with such luck pays in full while the luck lasts, and
 * so does every repeated line for as long as luck puts off the game's end. */
#include "scenes/check/proof/payout_growth.h"

#include "scenes/check/proof/payout_endings.h"
#include "scenes/check/proof/payout_formula.h"
#include "scenes/check/proof/payout_walk.h"

/* These bound the time. A line with more chances than there are rounds takes several in a round,
 * and those past MOST_STEPS in closed form. */
enum { FEWEST_ROUNDS = 32, MOST_TERM_ROUNDS = 1 << 19, MOST_ROUNDS = 1 << 12, MOST_STEPS = 12 };

/* The days of a story that luck keeps from ending. It is the usual cap on choices. */
enum { ENDLESS_STORY = 10000 };

typedef enum { FALL, RISE, SIDES } Side;

typedef struct {
    int32_t address, variable;
    const Way *way;
    Formula formula;
    Interval runs_with; /* the bounds that the tests before it put on the variable */
    int32_t rounds;     /* in which it has chances */
    double paid[SIDES]; /* all the excess that it has added */
    bool compounds;
} Line;

typedef struct {
    double now[SIDES];
    /* What a stroke that multiplies gave. It is reckoned on the largest value seen, which has had
     * its ordinary growth already, so it does not compound again. */
    double held[SIDES];
    double most[SIDES], room[SIDES]; /* the room is what the prover allows */
    double struck[SIDES]; /* by the strokes that came last, on the way from `struck_from` */
    int32_t struck_from;
    bool is_marked;   /* luck last set it, though perhaps to a word or within its ordinary range */
    bool accumulates; /* in ordinary play */
    bool is_seen, is_needed;
} Variable;

struct Growth {
    const LineFacts *facts;
    Repeats *repeats;
    GArray *lines;  /* of Line, by address */
    Graph lines_of; /* for each variable, its lines */
    GArray *ends;   /* of EndTest */
    Variable *variables;
    Interval *ordinary, *lucky; /* by variable */
    int32_t rounds;
};

#define EACH_LINE(g, line)                                                                         \
    for (Line *line = (Line *)(g)->lines->data, *end_ = line ? line + (g)->lines->len : NULL;      \
         line != end_; line++)

static double end_of(Interval interval, Side side) {
    return side == RISE ? interval.high : interval.low;
}

static double outwards(Side side, double amount) { return side == RISE ? amount : -amount; }

/* ---- the lines ---- */

static bool is_letter(const Program *program, int32_t slot) {
    return slot >= program->first_letter && slot < program->first_letter + program->letter_count;
}

static void need(Growth *g, GArray *pending, int32_t variable) {
    if (g->variables[variable].is_needed) return;
    g->variables[variable].is_needed = true;
    g_array_append_val(pending, variable);
}

static gint by_address(gconstpointer one, gconstpointer other) {
    const Line *a = one, *b = other;
    return a->address != b->address ? a->address - b->address : a->variable - b->variable;
}

static Interval values_before(const LineFacts *facts, int32_t address, int32_t variable) {
    int32_t slot = cfg_effect(&facts->fixpoint->cfg, address).writes;
    Op op = facts->program->code[address].op;
    bool is_direct =
        op != OP_SET && op != OP_STORE && variable_of(facts->program, slot) == variable;
    if (!is_direct) return ALL_NUMBERS;
    Interval here = proven_at(facts, slot, address),
             ever = numbers_of(facts->fixpoint->cells[slot].range);
    return (Interval){here.low > ever.low ? here.low : -HUGE_VAL,
                      here.high < ever.high ? here.high : HUGE_VAL};
}

static void add_line(Growth *g, GArray *pending, int32_t address, int32_t variable,
                     const Way *way) {
    if (!way) return;
    Line line = {address, variable, way, formula_new(g->facts, g->repeats, address, variable),
                 .runs_with = values_before(g->facts, address, variable)};
    for (guint i = 0; i < line.formula.reads->len; i++)
        need(g, pending, g_array_index(line.formula.reads, int32_t, i));
    for (guint i = 0; i < way->gates->len; i++)
        need(g, pending, g_array_index(way->gates, Gate, i).variable);
    g_array_append_val(g->lines, line);
}

/* Letter variables serve many scripts for many ends, so they count only where a formula reads one.
 */
static void find_lines(Growth *g) {
    const LineFacts *facts = g->facts;
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t slot = 0; slot < facts->program->slot_count; slot++)
        if (fixpoint_life(facts->fixpoint, slot) != SLOT_SCRATCH &&
            (!is_letter(facts->program, slot) || !is_empty(facts->means[slot])))
            need(g, pending, slot);
    for (guint i = 0; i < pending->len; i++) {
        int32_t variable = g_array_index(pending, int32_t, i);
        EACH_LINKED(&facts->writers, variable, at) {
            add_line(g, pending, at, variable, repeats_way_to(g->repeats, at));
            add_line(g, pending, at, variable, repeats_detour_to(g->repeats, at));
        }
    }
    g_array_sort(g->lines, by_address);
    graph_add(&g->lines_of, facts->program->slot_count);
    for (guint i = 0; i < g->lines->len; i++)
        graph_link(&g->lines_of, g_array_index(g->lines, Line, i).variable, (int32_t)i);
}

static void spread_over_rounds(Growth *g) {
    double most = 1, terms = 1;
    EACH_LINE(g, line) {
        most = fmax(most, ceil(line->way->arrivals));
        terms += line->formula.terms->len;
    }
    for (int32_t at = 0; at < g->facts->program->code_size; at++)
        most = fmax(most, ceil((double)g->facts->times[at] / g->facts->games));
    double allowed = CLAMP(MOST_TERM_ROUNDS / terms, FEWEST_ROUNDS, MOST_ROUNDS);
    g->rounds = (int32_t)fmin(most, allowed);
    EACH_LINE(g, line) line->rounds = (int32_t)CLAMP(ceil(line->way->arrivals), 1, g->rounds);
}

static bool has_chance(const Growth *g, const Line *line, int32_t round) {
    return round * line->rounds % g->rounds < line->rounds;
}

/* ---- one line's steps ---- */

/* One side of one line, as a function of the excess on that side. */
typedef struct {
    const Line *line;
    Side side;
    FormulaInputs lucky, plain;
    Interval edges;  /* from which the excess is measured */
    double opposite; /* the excess on the other side, which a negative factor turns over */
    bool in_full;    /* the line does not run in ordinary play, so nothing of it is in the edges */
    double weight;   /* the odds that it runs at one chance */
} Step;

static double excess_from(const Step *step, Side from, double excess) {
    FormulaInputs lucky = step->lucky, plain = step->plain;
    plain.own = end_of(step->edges, from);
    lucky.own = plain.own + outwards(from, excess);
    const Formula *formula = &step->line->formula;
    Interval base = step->in_full ? step->edges : formula_value(formula, plain);
    double beyond = end_of(formula_value(formula, lucky), step->side) - end_of(base, step->side);
    return CLAMP(outwards(step->side, beyond), 0, FORMULA_LARGEST);
}

static double step_once(const Step *step, double excess) {
    double next = excess_from(step, step->side, excess);
    if (step->line->formula.builds && (step->opposite > 0 || step->in_full))
        next = fmax(next, excess_from(step, step->side == RISE ? FALL : RISE, step->opposite));
    return step->weight * next + (1 - step->weight) * excess;
}

/* Steps past the first few go on as a geometric series. The last is worked out, for any clamp. */
static double step_times(Step step, double excess, double times) {
    if (!step.line->formula.builds) times = fmin(times, 1);
    double change = 0, ratio = 1;
    for (int i = 0; i < MOST_STEPS && times >= 1; i++) {
        double next = step_once(&step, excess);
        if (next == excess) return excess;
        if (i > 0) ratio = fmax((next - excess) / change, 0);
        change = next - excess;
        excess = next;
        times--;
    }
    if (times > 1) {
        double steps = times - 1;
        double sum = fabs(ratio - 1) < 1e-9 ? steps : ratio * (pow(ratio, steps) - 1) / (ratio - 1);
        excess = CLAMP(excess + change * sum, 0, FORMULA_LARGEST);
        times = 1;
    }
    step.weight *= times;
    return times > 0 ? step_once(&step, excess) : excess;
}

static Step step_of(const Growth *g, const Line *line, Side side) {
    FormulaInputs inputs = {g->ordinary, .takes_means = line->formula.builds};
    return (Step){line, side, inputs, inputs, g->ordinary[line->variable], .weight = 1};
}

/* ---- ordinary play ---- */

static Interval proven_range(const Growth *g, int32_t variable) {
    Interval ends = numbers_of(g->facts->fixpoint->cells[variable].range);
    return (Interval){fmax(ends.low, -FORMULA_LARGEST), fmin(ends.high, FORMULA_LARGEST)};
}

static void add_ordinary(Growth *g, const Line *line, Interval *present) {
    Interval *ordinary = &g->ordinary[line->variable], given;
    if (line->formula.builds) {
        double excess[SIDES];
        for (Side side = FALL; side < SIDES; side++) {
            Step step = step_of(g, line, side);
            step.edges = (Interval){end_of(*present, side), end_of(*present, side)};
            step.in_full = true;
            step.weight = line->way->odds;
            excess[side] = step_times(step, 0, line->way->chances / line->rounds);
        }
        given = (Interval){present->low - excess[FALL], present->high + excess[RISE]};
    } else {
        given = formula_value(&line->formula, step_of(g, line, RISE).plain);
    }
    Interval proven = proven_range(g, line->variable);
    *present = clamped(given, proven);
    /* A variable that every game sets is taken not to be read before that. */
    bool is_first = !line->formula.builds && ordinary->low == 0 && ordinary->high == 0 &&
                    !g->variables[line->variable].is_marked &&
                    (double)g->facts->times[line->address] >= g->facts->games;
    g->variables[line->variable].is_marked = true;
    *ordinary = is_first ? *present : hull(*ordinary, *present);
}

/* Variables that were not recorded have the values that the lines which surely ran give them. */
static void find_ordinary(Growth *g, const Interval *seen) {
    const LineFacts *facts = g->facts;
    g_autofree Interval *present = g_new0(Interval, (gsize)facts->program->slot_count);
    for (int32_t slot = 0; slot < facts->program->slot_count; slot++) {
        double start = number_in(program_value(facts->program, slot));
        g->variables[slot] = (Variable){.is_seen = !is_empty(seen[slot]), .struck_from = -1};
        present[slot] = g->variables[slot].is_seen ? seen[slot] : (Interval){start, start};
        if (slot == SLOT_TURN || slot == SLOT_YEAR) present[slot] = proven_range(g, slot);
        present[slot] = clamped(present[slot], (Interval){-FORMULA_LARGEST, FORMULA_LARGEST});
        g->ordinary[slot] = present[slot];
    }
    for (int32_t round = 0; round < g->rounds; round++) {
        EACH_LINE(g, line) {
            if (!line->way->is_sure || !has_chance(g, line, round)) continue;
            g->variables[line->variable].accumulates |= line->formula.builds;
            if (!g->variables[line->variable].is_seen)
                add_ordinary(g, line, &present[line->variable]);
        }
    }
    for (int32_t slot = 0; slot < facts->program->slot_count; slot++) {
        Interval proven = proven_range(g, slot);
        Variable *v = &g->variables[slot];
        v->is_marked = false;
        /* The excess is added to the values at each point, which may be far from the edge. */
        v->room[FALL] = fmax(fmax(g->ordinary[slot].low, facts->means[slot].high) - proven.low, 0);
        v->room[RISE] = fmax(proven.high - fmin(g->ordinary[slot].high, facts->means[slot].low), 0);
        for (Side side = FALL; side < SIDES; side++)
            v->room[side] = fmin(v->room[side], FORMULA_LARGEST);
        g->lucky[slot] = g->ordinary[slot];
    }
}

/* ---- luck ---- */

static double excess_of(const Variable *v, Side side) { return fmax(v->now[side], v->held[side]); }

/* Whether luck could take play through the gate: to values that pass where no ordinary one does, or
 * further beyond the ordinary range than that is wide. */
static bool is_open(const Growth *g, const Gate *gate) {
    const Variable *v = &g->variables[gate->variable];
    Interval ordinary = g->ordinary[gate->variable];
    if (v->is_marked) return true;
    if (!overlap(g->lucky[gate->variable], gate->passing)) return false;
    double width = ordinary.high - ordinary.low;
    return !overlap(ordinary, gate->passing) || (gate->wants_less && excess_of(v, FALL) > width) ||
           (gate->wants_more && excess_of(v, RISE) > width);
}

static bool is_any_open(const Growth *g, const GArray *gates) {
    for (guint i = 0; i < gates->len; i++)
        if (is_open(g, &g_array_index(gates, Gate, i))) return true;
    return false;
}

static bool reads_luck(const Growth *g, const Line *line, bool *is_marked) {
    bool reads = false;
    for (guint i = 0; i < line->formula.reads->len; i++) {
        int32_t variable = g_array_index(line->formula.reads, int32_t, i);
        reads |= reach_beyond(g->lucky[variable], g->ordinary[variable]) > 0;
        *is_marked |= g->variables[variable].is_marked;
    }
    return reads;
}

static void record(Growth *g, int32_t variable) {
    Variable *v = &g->variables[variable];
    for (Side side = FALL; side < SIDES; side++) {
        v->now[side] = fmin(v->now[side], v->room[side]);
        v->held[side] = fmin(v->held[side], v->room[side]);
        v->most[side] = fmax(v->most[side], excess_of(v, side));
    }
    g->lucky[variable] = (Interval){g->ordinary[variable].low - excess_of(v, FALL),
                                    g->ordinary[variable].high + excess_of(v, RISE)};
}

/* Whether a value that a line gives at long odds may be one that no game had. The ends of a
 * recorded range were seen, and a roll that is kept may have missed the very face that a test asks
 * for. */
static bool may_be_unmet(const Growth *g, const Line *line) {
    Interval ordinary = g->ordinary[line->variable];
    Interval all =
        formula_value(&line->formula, (FormulaInputs){g->ordinary, .takes_branches = true});
    if (line->way->is_sure) {
        Interval mean =
            formula_value(&line->formula, (FormulaInputs){g->ordinary, .takes_means = true});
        return !line->formula.reads->len && reach_beyond(all, mean) > 0 &&
               !g->variables[line->variable].is_seen;
    }
    bool was_seen = all.low == all.high && (all.low == ordinary.low || all.low == ordinary.high);
    if (!line->way->is_rare && ordinary.low < ordinary.high) return false;
    if (!g->variables[line->variable].is_seen) return true;
    return !was_seen && !g->variables[line->variable].accumulates;
}

/* Such a test keeps the amount within bounds that a formula does not know. */
static bool tests_what_it_reads(const Line *line) {
    for (guint i = 0; i < line->way->gates->len; i++)
        for (guint k = 0; k < line->formula.reads->len; k++)
            if (g_array_index(line->way->gates, Gate, i).variable ==
                g_array_index(line->formula.reads, int32_t, k))
                return true;
    return false;
}

/* The line's own stroke of luck: it runs though it never did, or takes a branch that it never took.
 * Strokes on one way add up. Others are different kinds of game, so only the largest counts. */
static void strike(Growth *g, Line *line) {
    Variable *v = &g->variables[line->variable];
    const Way *way = line->way;
    if (!line->formula.builds) v->is_marked |= may_be_unmet(g, line);
    if (way->is_sure ? !line->formula.has_branch : !way->is_rare && tests_what_it_reads(line))
        return;
    bool follows = line->formula.builds && way->from == v->struck_from;
    v->struck_from = way->from;
    for (Side side = FALL; side < SIDES; side++) {
        Step step = step_of(g, line, side);
        step.in_full = !way->is_sure;
        step.lucky.takes_branches = true;
        if (way->is_rare && line->formula.builds) step.lucky.variables = g->lucky;
        step.lucky.takes_means &= way->is_sure;
        double before = follows ? v->struck[side] : 0;
        double whole = fmin(step_times(step, before, way->at_once), v->room[side]), added = whole;
        if (line->formula.builds) {
            double start = number_in(program_value(g->facts->program, line->variable));
            Interval ever = hull(step.edges, (Interval){start, start});
            step.edges.low = step.edges.high = CLAMP(0, ever.low, ever.high);
            added = fmin(step_times(step, before, way->at_once), whole);
        }
        v->struck[side] = fmax(before, whole);
        v->now[side] = fmax(v->now[side], added);
        if (way->is_rare) v->held[side] = fmax(v->held[side], whole);
        v->most[side] = fmax(v->most[side], whole);
        line->paid[side] = fmax(line->paid[side], whole);
    }
    record(g, line->variable);
}

/* Only a line that surely comes back can be relied on to end an excess, and a field that is set may
 * be another entity's. */
static bool can_end_luck(const Growth *g, const Line *line, int32_t round) {
    Op op = g->facts->program->code[line->address].op;
    return line->way->is_steady && op != OP_SET && op != OP_STORE && line->rounds > 1 &&
           (round > 0 || line->rounds == g->rounds);
}

/* A line that waits for a variable to be low does not meet its rise, and likewise its fall. */
static void hide_other_side(Growth *g, const Line *line) {
    for (guint i = 0; i < line->way->gates->len; i++) {
        const Gate *gate = &g_array_index(line->way->gates, Gate, i);
        if (gate->variable == line->variable) continue;
        if (!gate->wants_more) g->lucky[gate->variable].high = g->ordinary[gate->variable].high;
        if (!gate->wants_less) g->lucky[gate->variable].low = g->ordinary[gate->variable].low;
    }
}

/* Takes the line's chances of one round. */
static void take_chances(Growth *g, Line *line, int32_t round) {
    Variable *v = &g->variables[line->variable];
    const Way *way = line->way;
    bool is_let_in = is_any_open(g, way->gates), branches = is_any_open(g, line->formula.gates);
    bool reads_marked = false, reads = reads_luck(g, line, &reads_marked);
    bool has_excess = excess_of(v, FALL) > 0 || excess_of(v, RISE) > 0;
    if (!is_let_in &&
        (way->is_rare || !(branches || reads || has_excess || v->is_marked || reads_marked)))
        return;
    if (!is_let_in && !way->is_sure && tests_what_it_reads(line)) return;
    bool can_end = round >= 0 && round < g->rounds && can_end_luck(g, line, round);
    bool builds = line->formula.builds;
    hide_other_side(g, line);
    /* Chances that come in some turns may come in more, which counts for much if they compound. */
    const Calendar *calendar = &g->facts->program->calendar;
    double turns = fmin(g->rounds, (double)calendar->longest * calendar->turns_each);
    double spread = is_let_in && builds && line->rounds > 1 ? fmax(turns / line->rounds, 1) : 1;
    double times = spread * way->chances / line->rounds, was[SIDES] = {v->now[FALL], v->now[RISE]};
    for (Side side = FALL; side < SIDES; side++) {
        /* A line for those who have little does not come to those who were given much. */
        double reached = end_of(g->lucky[line->variable], side);
        if (was[side] > 0 && outwards(side, reached - end_of(line->runs_with, side)) > 0) continue;
        Step step = step_of(g, line, side);
        step.lucky.variables = g->lucky;
        step.lucky.takes_branches = branches;
        step.in_full = is_let_in;
        step.opposite = was[side == RISE ? FALL : RISE];
        step.weight = way->odds / spread;
        step.lucky.rounds = is_let_in && times <= MOST_STEPS;
        double next = fmin(step_times(step, was[side], times), v->room[side]);
        if (!builds) {
            step.weight = 1;
            double given = step_once(&step, 0);
            if (given > was[side]) next = fmin(given, v->room[side]);
        }
        /* A line with one chance takes it either first or last. */
        if (round == g->rounds && builds) next -= line->paid[side];
        if (can_end && v->held[side] > 0)
            v->held[side] = fmin(v->held[side], step_times(step, v->held[side], times));
        if (next > was[side]) {
            line->compounds |=
                builds && was[side] > 0 && next - was[side] > 1.001 * step_times(step, 0, times);
            line->paid[side] =
                builds ? line->paid[side] + (next - was[side]) : fmax(line->paid[side], next);
        }
        if (can_end || next > was[side]) v->now[side] = next;
    }
    for (guint i = 0; i < way->gates->len; i++)
        record(g, g_array_index(way->gates, Gate, i).variable);
    if (!builds) {
        bool marks = reads_marked || branches || (is_let_in && !way->is_sure);
        v->is_marked = marks ? !v->accumulates || v->is_marked : v->is_marked && !can_end;
    }
    record(g, line->variable);
}

/* ---- luck that puts off the end ---- */

static bool is_within(Interval inner, Interval outer) {
    return inner.low >= outer.low && inner.high <= outer.high;
}

/* How many times as often a lucky game could come to the test. A flag can put the end off for good,
 * and an amount does so in proportion to what the test ordinarily compares. */
static double stretch_at(const Growth *g, EndTest test) {
    const Program *program = g->facts->program;
    double longest = program->runs_by_choices
                         ? ENDLESS_STORY
                         : (double)program->calendar.longest * program->calendar.turns_each;
    double arrivals = repeats_way_to(g->repeats, test.address)->arrivals;
    if (program->runs_by_choices && arrivals <= 1) return 1;
    double most = fmax(longest / fmax(arrivals, 1), 1), excess = 0, size = 1;
    Gate ending = test_odds(g->facts, test.address, test.to).gate;
    bool orders = ending.wants_less != ending.wants_more;
    g_auto(Found) read = found_new();
    add_reads(g->facts, test.address, &read);
    for (guint i = 0; i < read.list->len; i++) {
        const Variable *v = &g->variables[nth(&read, i)];
        Interval ordinary = g->ordinary[nth(&read, i)];
        Interval lucky = {ordinary.low - v->most[FALL], ordinary.high + v->most[RISE]};
        if (nth(&read, i) == ending.variable && is_within(ordinary, ending.passing) &&
            !is_within(lucky, ending.passing))
            return most;
        if (orders || v->accumulates) excess = fmax(excess, reach_beyond(lucky, ordinary));
        size = fmax(size, size_of(ordinary));
    }
    return fmin(1 + excess / size, most);
}

/* A game lasts longer only as far as every ending is put off. */
static double stretch_of_game(const Growth *g) {
    double least = g->ends->len ? HUGE_VAL : 1, own = 1;
    for (guint i = 0; i < g->ends->len; i++) {
        const EndTest *test = &g_array_index(g->ends, EndTest, i);
        own = fmax(own, stretch_at(g, *test));
        if (i + 1 < g->ends->len && test[1].outcome == test->outcome) continue;
        least = fmin(least, own);
        own = 1;
    }
    return least;
}

/* Takes one round's share of the chances that a line has after ordinary games have ended. */
static void take_later_chances(Growth *g, Line *line, double share) {
    Variable *v = &g->variables[line->variable];
    for (Side side = FALL; side < SIDES; side++) {
        Step step = step_of(g, line, side);
        step.lucky.variables = g->lucky;
        step.in_full = true;
        step.weight = line->way->odds;
        double next =
            fmin(step_times(step, v->now[side], share * line->way->chances), v->room[side]);
        line->paid[side] += fmax(next - v->now[side], 0);
        v->now[side] = next;
    }
    record(g, line->variable);
}

static void play_on(Growth *g) {
    double share = (stretch_of_game(g) - 1) / FEWEST_ROUNDS;
    for (int32_t round = 0; share > 0 && round < FEWEST_ROUNDS; round++) {
        EACH_LINE(g, line) {
            bool repeats = line->way->arrivals > 1 || g->rounds == 1;
            if (!line->formula.builds)
                take_chances(g, line, -1);
            else if (repeats && (line->way->is_sure || is_any_open(g, line->way->gates)))
                take_later_chances(g, line, share);
        }
    }
}

void growth_follow(Growth *g, const Interval *seen) {
    find_ordinary(g, seen);
    /* Addresses are not in the order of play, so what is set by luck is set before all else too. */
    EACH_LINE(g, line) {
        line->paid[FALL] = line->paid[RISE] = 0;
        line->compounds = false;
        if (!line->formula.builds) strike(g, line);
    }
    EACH_LINE(g, line) if (!line->formula.builds) take_chances(g, line, -1);
    for (int32_t round = 0; round < g->rounds; round++) {
        EACH_LINE(g, line) {
            if (has_chance(g, line, round)) take_chances(g, line, round);
            if (round == 0) strike(g, line);
        }
    }
    EACH_LINE(g, line) if (line->rounds == 1 && g->rounds > 1) take_chances(g, line, g->rounds);
    play_on(g);
}

Excess growth_of_variable(const Growth *g, int32_t variable) {
    const double *most = g->variables[variable].most;
    return (Excess){formula_opened(most[FALL]), formula_opened(most[RISE])};
}

GArray *growth_lines_of(const Growth *g, int32_t variable) {
    GArray *found = g_array_new(FALSE, FALSE, sizeof(GrowthLine));
    const double *most = g->variables[variable].most;
    EACH_LINKED(&g->lines_of, variable, index) {
        const Line *line = &g_array_index(g->lines, Line, index);
        Excess own = {formula_opened(fmin(line->paid[FALL], most[FALL])),
                      formula_opened(fmin(line->paid[RISE], most[RISE]))};
        if (own.fall > 0 || own.rise > 0)
            g_array_append_val(found, ((GrowthLine){line->address, own, line->compounds}));
    }
    return found;
}

Growth *growth_new(const LineFacts *facts, const Tally *tally) {
    gsize slots = (gsize)facts->program->slot_count;
    Growth *g = g_new(Growth, 1);
    *g = (Growth){.facts = facts,
                  .repeats = repeats_new(facts),
                  .lines = g_array_new(FALSE, FALSE, sizeof(Line)),
                  .lines_of = graph_new(),
                  .ends = end_tests_find(facts, tally),
                  .variables = g_new0(Variable, slots),
                  .ordinary = g_new(Interval, slots),
                  .lucky = g_new(Interval, slots)};
    find_lines(g);
    spread_over_rounds(g);
    return g;
}

void growth_free(Growth *g) {
    EACH_LINE(g, line) formula_clear(&line->formula);
    repeats_free(g->repeats);
    g_array_unref(g->lines);
    graph_clear(&g->lines_of);
    g_array_unref(g->ends);
    g_free(g->variables);
    g_free(g->ordinary);
    g_free(g->lucky);
    g_free(g);
}
