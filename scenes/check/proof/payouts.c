/* Interval arithmetic over the assignments that feed a gauge, followed backwards. The prover's own
 * ranges have no end for anything that accumulates, so each assignment is applied just once, to the
 * values that were seen. The prover then rules out dead lines, and caps the result.
 *
 * Intervals lose how values depend on each other, and along a chain of products they would soon
 * make every mean in an economy seem wild. So luck and unseen lines further up the chain may move
 * an assignment by no more than the stake: the largest amount that the scripts write along it. */
#include "scenes/check/proof/payouts.h"

#include "model/program/control_flow.h"
#include "scenes/check/proof/prover.h"

#include <string.h>

/* Assignments further back than this are not followed, which bounds the stack. */
enum { DEEPEST = 500 };

typedef struct {
    double low, high;
} Interval;

#define NO_NUMBERS ((Interval){INFINITY, -INFINITY})

typedef struct {
    Interval usual;    /* by lines that surely ran, with the lowest luck */
    Interval possible; /* by any line, with any luck; it holds `usual` */
    double stake;      /* 0 or more */
} Extent;

typedef struct {
    Extent extent;
    bool is_begun; /* so that a value which feeds itself takes what is known so far */
} Finding;

struct Payouts {
    const Program *program;
    const Tally *tally;
    Fixpoint *fixpoint;
    bool *ran;     /* by address: the tally shows that some game came to it */
    Graph before;  /* for each address, those that lead to it */
    Graph writers; /* for each variable, the live addresses that may assign it */

    /* These are for one gauge. */
    Interval *seen;               /* by variable */
    Finding *variables, *results; /* by variable, and by address */
    int32_t variable;             /* whose assignments are being followed */
    int32_t depth;
};

static bool is_empty(Interval interval) { return !(interval.low <= interval.high); }

static Interval hull(Interval one, Interval other) {
    return (Interval){fmin(one.low, other.low), fmax(one.high, other.high)};
}

static Extent exactly(Value value) {
    double number = value_is_number(value) ? value.number : 0;
    return (Extent){{number, number}, {number, number}, fabs(number)};
}

static Extent by_luck(double low, double high) {
    return (Extent){{low, low}, {low, fmax(low, high)}, fmax(fabs(low), fabs(high))};
}

/* A field is one variable, whoever's it is. */
static int32_t variable_of(const Program *program, int32_t slot) {
    int32_t column = program_column_of(program, slot);
    return column == NO_CELL ? slot : column;
}

/* ---- which lines ran ---- */

/* Marks the straight code before a counted address, and all that no branch can skip after it. */
static void mark_run(Payouts *p, int32_t counted) {
    const Cfg *cfg = &p->fixpoint->cfg;
    for (int32_t at = counted; at > 0 && !cfg->block_starts[at] && !p->ran[at - 1]; at--) {
        if (!cfg_effect(cfg, at - 1).goes_on) break;
        p->ran[at - 1] = true;
    }
    for (int32_t at = counted, skipped_to = 0; at < p->program->code_size; at++) {
        if (at >= skipped_to && at > counted && p->ran[at]) return;
        p->ran[at] |= at >= skipped_to;
        const Instruction *step = &p->program->code[at];
        Effect effect = cfg_effect(cfg, at);
        if (!effect.goes_on && (step->op != OP_JUMP || step->c <= at)) return;
        if (effect.jumps && step->op != OP_CALL) skipped_to = MAX(skipped_to, step->c);
    }
}

static void find_runs(Payouts *p) {
    const Program *program = p->program;
    for (int32_t at = program->code_size - 1; at >= 0; at--)
        if (program->code[at].op == OP_COUNT && tally_count(p->tally, program->code[at].a).times)
            mark_run(p, at);
    for (int32_t i = 0; i < program->script_count; i++)
        if (tally_count(p->tally, program->scripts[i].counter + SCENE_RUNS).times)
            mark_run(p, program->scripts[i].entry);
    for (int32_t i = 0; i < program->menu_count; i++) {
        const Offer *first = program->offers + program->menus[i].first_offer;
        for (const Offer *offer = first; offer < first + program->menus[i].offer_count; offer++)
            if (tally_count(p->tally, offer->counter + RESPONSE_CHOSEN).times)
                mark_run(p, offer->target);
    }
    for (int32_t i = 0; i < program->catalog->gauge_count; i++)
        mark_run(p, program->gauges[i].routine);
    mark_run(p, program->entry);
}

/* An assignment through a reference may be to any variable that is ever referred to. */
static void find_writers(Payouts *p) {
    const Program *program = p->program;
    g_autoptr(GArray) stores = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autofree bool *referred = g_new0(bool, (gsize)program->slot_count);
    graph_add(&p->before, program->code_size + 1);
    graph_add(&p->writers, program->slot_count);
    for (int32_t at = 0; at < program->code_size; at++) {
        EACH_SUCCESSOR(program, at, each) graph_link(&p->before, each.to, at);
        if (!p->fixpoint->reached[at]) continue;
        const Instruction *step = &program->code[at];
        int32_t written = cfg_effect(&p->fixpoint->cfg, at).writes;
        if (written >= 0) graph_link(&p->writers, variable_of(program, written), at);
        if (step->op == OP_STORE) g_array_append_val(stores, at);
        if (step->op == OP_REFER && step->b >= 0) referred[step->b] = true;
    }
    for (int32_t slot = 0; slot < program->slot_count; slot++)
        for (guint i = 0; referred[slot] && i < stores->len; i++)
            graph_link(&p->writers, slot, g_array_index(stores, int32_t, i));
}

/* ---- what they could give ---- */

static Extent result_at(Payouts *p, int32_t address);

static Interval within_proof(const Payouts *p, int32_t variable, Extent extent) {
    double low, high;
    if (!range_ends(p->fixpoint->cells[variable].range, &low, &high)) return extent.possible;
    Interval allowed = {fmax(extent.possible.low, low), fmin(extent.possible.high, high)};
    return hull(extent.usual, allowed);
}

/* Lines that ran come first, since the rest start from the values that those give. */
static Extent extent_of_variable(Payouts *p, int32_t variable) {
    Extent *own = &p->variables[variable].extent;
    if (p->variables[variable].is_begun) return *own;
    p->variables[variable].is_begun = true;
    bool was_seen = !is_empty(p->seen[variable]);
    Interval start = exactly(program_value(p->program, variable)).usual;
    own->usual = own->possible = was_seen ? p->seen[variable] : start;
    double stake = own->stake = was_seen ? 1 : fabs(start.low);
    int32_t outer = p->variable;
    p->variable = variable;
    Interval possible = NO_NUMBERS;
    for (int ran = 1; ran >= 0; ran--) {
        EACH_LINKED(&p->writers, variable, at) {
            if (p->ran[at] != ran) continue;
            Extent given = result_at(p, at);
            bool varies =
                given.possible.low < given.usual.low || given.possible.high > given.usual.high;
            Interval within_stake = {fmax(given.possible.low, given.usual.low - given.stake),
                                     fmin(given.possible.high, given.usual.high + given.stake)};
            if (varies || !ran) possible = hull(possible, within_stake);
            stake = fmax(stake, given.stake);
            if (ran && !was_seen) own->usual = own->possible = hull(own->usual, given.usual);
        }
    }
    p->variable = outer;
    own->possible = hull(own->usual, possible);
    own->possible = within_proof(p, variable, *own);
    double beyond = fmax(own->usual.low - own->possible.low, own->possible.high - own->usual.high);
    /* What a variable was seen to do is in the readings already, unless it could do far more. */
    if (!was_seen)
        own->stake = stake;
    else if (beyond > own->usual.high - own->usual.low)
        own->stake = beyond;
    return *own;
}

/* The addresses whose value a scratch slot may hold at this one: its reaching definitions. */
static GArray *reaching_definitions(const Payouts *p, int32_t slot, int32_t address) {
    GArray *definitions = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    g_array_append_val(pending, address);
    for (guint i = 0; i < pending->len; i++) {
        EACH_LINKED(&p->before, g_array_index(pending, int32_t, i), at) {
            if (!g_hash_table_add(passed, (gpointer)&p->program->code[at])) continue;
            bool makes = cfg_effect(&p->fixpoint->cfg, at).writes == slot &&
                         p->program->code[at].op != OP_RESTORE;
            g_array_append_val(makes ? definitions : pending, at);
        }
    }
    return definitions;
}

static Extent operand_at(Payouts *p, int32_t slot, int32_t address) {
    if (slot < 0) return exactly(program_value(p->program, slot));
    if (fixpoint_life(p->fixpoint, slot) != SLOT_SCRATCH)
        return extent_of_variable(p, variable_of(p->program, slot));
    g_autoptr(GArray) definitions = reaching_definitions(p, slot, address);
    if (definitions->len == 1) return result_at(p, g_array_index(definitions, int32_t, 0));
    Interval any = NO_NUMBERS;
    double stake = 0;
    for (guint i = 0; i < definitions->len; i++) {
        int32_t at = g_array_index(definitions, int32_t, i);
        /* The prover does not go through a gauge's own code. */
        if (!p->fixpoint->reached[at] && p->fixpoint->reached[address]) continue;
        Extent one = result_at(p, at);
        any = hull(any, one.possible);
        stake = fmax(stake, one.stake);
    }
    if (is_empty(any)) return exactly(value_number(0));
    double smallest = CLAMP(0, any.low, any.high);
    return (Extent){{smallest, smallest}, any, stake};
}

static const Range *range_from(const Payouts *p, Interval interval) {
    bool whole = interval.low == floor(interval.low) && interval.high == floor(interval.high);
    return range_between(p->fixpoint->ranges, interval.low, interval.high, whole);
}

/* A result with no end, as of dividing by what may be near 0, says nothing of a payout's size. */
static Interval worked_out(Payouts *p, const Instruction *at, Interval left, Interval right) {
    const Range *b = range_from(p, left), *c = range_from(p, right);
    const Range *range = at->op == OP_OPERATE
                             ? range_op_typed(&p->fixpoint->evaluator, (Operator)at->d, b, c)
                             : range_op_arithmetic(p->fixpoint->ranges, (Op)at->op, b, c);
    Interval result;
    bool has_ends = range_ends(range, &result.low, &result.high) && result.low > -DBL_MAX &&
                    result.high < DBL_MAX;
    return has_ends ? result : left;
}

/* An operation with a constant is applied to the stake, as in `1000 * prize`. */
static double stake_of(Payouts *p, const Instruction *at, double left, double right) {
    if (at->b >= 0 && at->c >= 0) return fmax(left, right);
    double result = worked_out(p, at, (Interval){left, left}, (Interval){right, right}).high;
    return fmax(fabs(result), fmax(left, right));
}

static Extent work_out(Payouts *p, int32_t address) {
    const Instruction *at = &p->program->code[address];
    if (op_is_comparison(at->op) || (at->op == OP_OPERATE && range_op_is_test((Operator)at->d)))
        return by_luck(0, 1);
    if (op_has(at->op, IS_ARITHMETIC) || at->op == OP_OPERATE) {
        Extent b = operand_at(p, at->b, address);
        Extent c = op_has(at->op, IS_UNARY) ? b : operand_at(p, at->c, address);
        Interval usual = worked_out(p, at, b.usual, c.usual);
        Interval possible = hull(usual, worked_out(p, at, b.possible, c.possible));
        return (Extent){usual, possible, stake_of(p, at, b.stake, c.stake)};
    }
    switch (at->op) {
    case OP_MOVE:
    case OP_BIND:
    case OP_STORE: return operand_at(p, at->b, address);
    case OP_SET: return operand_at(p, at->a, address);
    case OP_GET: return extent_of_variable(p, variable_of(p->program, at->c));
    case OP_FETCH: {
        Extent own = operand_at(p, at->b, address);
        if (p->variable == NO_CELL) return own;
        Extent referred = extent_of_variable(p, p->variable);
        return (Extent){hull(own.usual, referred.usual), hull(own.possible, referred.possible),
                        own.stake};
    }
    case OP_DIE: return by_luck(1.0 + at->c, (double)at->b + at->c);
    case OP_ROLL: return by_luck(1, operand_at(p, at->b, address).possible.high);
    case OP_BETWEEN:
        return by_luck(operand_at(p, at->b, address).possible.low,
                       operand_at(p, at->c, address).possible.high);
    case OP_NORMAL: return by_luck(-3, 3); /* all but 3 draws in 1,000 */
    case OP_UNIFORM:
    case OP_LOT:
    case OP_HAS:
    case OP_EXISTS:
    case OP_SEEN:
    case OP_ENDED: return by_luck(0, 1);
    case OP_INHERIT:
    case OP_RESTORE: return extent_of_variable(p, variable_of(p->program, at->a));
    default: return exactly(value_number(0));
    }
}

static Extent result_at(Payouts *p, int32_t address) {
    Finding *finding = &p->results[address];
    if (finding->is_begun || p->depth == DEEPEST) return finding->extent;
    finding->is_begun = true;
    p->depth++;
    finding->extent = work_out(p, address);
    p->depth--;
    return finding->extent;
}

/* ---- what was seen ---- */

static void note_seen(Payouts *p, int32_t slot, int32_t cell) {
    const Histogram *values = &p->tally->histograms[cell];
    if (slot < 0 || !values->used) return;
    Interval *seen = &p->seen[variable_of(p->program, slot)];
    *seen = hull(*seen, (Interval){values->least, values->most});
}

/* A variable that is the whole gauge counts with the gauge's own readings alone. */
static void find_seen(Payouts *p, int32_t gauge) {
    const Program *program = p->program;
    const Catalog *catalog = program->catalog;
    for (int32_t slot = 0; slot < program->slot_count; slot++) p->seen[slot] = NO_NUMBERS;
    for (int32_t i = 0; i < (int32_t)catalog->tracked->len; i++) {
        if (program->tracked[i].routine != NO_ROUTINE) continue;
        for (int32_t point = 0; point <= catalog->point_count; point++)
            note_seen(p, program->tracked[i].slot, catalog_cell(catalog, point, i));
    }
    const Instruction *first = &program->code[program->gauges[gauge].routine];
    if (first->op != OP_RETURN || first->a < 0) return;
    p->seen[variable_of(program, first->a)] = NO_NUMBERS;
    note_seen(p, first->a, catalog_gauge_cell(catalog, gauge) + GAUGE_READING);
}

Payout payouts_of_gauge(Payouts *p, int32_t gauge) {
    const Program *program = p->program;
    memset(p->variables, 0, (size_t)program->slot_count * sizeof(Finding));
    memset(p->results, 0, (size_t)program->code_size * sizeof(Finding));
    find_seen(p, gauge);
    Extent all = {NO_NUMBERS, NO_NUMBERS, 0};
    int32_t routine = program->gauges[gauge].routine;
    for (int32_t at = routine; at < cfg_routine_end(&p->fixpoint->cfg, routine); at++) {
        if (program->code[at].op != OP_RETURN) continue;
        Extent one = operand_at(p, program->code[at].a, at);
        all = (Extent){hull(all.usual, one.usual), hull(all.possible, one.possible), 0};
    }
    return (Payout){fmax(all.usual.low - all.possible.low, 0),
                    fmax(all.possible.high - all.usual.high, 0)};
}

Payouts *payouts_new(const Program *program, const Tally *tally) {
    Payouts *p = g_new(Payouts, 1);
    *p = (Payouts){.program = program,
                   .tally = tally,
                   .fixpoint = fixpoint_new(program),
                   .ran = g_new0(bool, (gsize)program->code_size),
                   .before = graph_new(),
                   .writers = graph_new(),
                   .seen = g_new(Interval, (gsize)program->slot_count),
                   .variables = g_new(Finding, (gsize)program->slot_count),
                   .results = g_new(Finding, (gsize)program->code_size),
                   .variable = NO_CELL};
    find_runs(p);
    find_writers(p);
    return p;
}

void payouts_free(Payouts *p) {
    fixpoint_free(p->fixpoint);
    graph_clear(&p->before);
    graph_clear(&p->writers);
    g_free(p->ran);
    g_free(p->seen);
    g_free(p->variables);
    g_free(p->results);
    g_free(p);
}
