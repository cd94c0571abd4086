/* Interval arithmetic over the assignments that feed a metric, followed backwards. The prover's own
 * ranges have no end for anything that accumulates, so each assignment is applied once to the
 * values that were seen. What repeats and compounding could make of the luck is then joined to that
 * (payout_growth.h). The prover rules out dead lines, and caps the result.
 *
 * Intervals lose how values depend on each other, and along a chain of products they would soon
 * make every mean in an economy seem wild. So luck and unseen lines further up the chain may move
 * an assignment by no more than the stake: the largest amount that the scripts write along it, or
 * what one factor's stake makes of a product whose other factor is as usual, or is rare too. */
#include "scenes/check/proof/payouts.h"

#include "scenes/check/proof/float_ranges.h"
#include "scenes/check/proof/payout_formula.h"
#include "scenes/check/proof/payout_growth.h"
#include "scenes/check/proof/payout_odds.h"
#include "scenes/check/proof/payout_shares.h"

/* Assignments further back than this are not followed, which bounds the stack. */
enum { DEEPEST = 500 };

typedef struct {
    Interval usual;    /* by lines that surely ran, with the lowest luck */
    Interval possible; /* by any line, with any luck; it holds `usual` */
    double stake;      /* 0 or more */
} Extent;

typedef struct {
    Extent extent;
    /* The question in which it was begun. A value that feeds itself takes what is known so far. */
    uint32_t question;
} Finding;

/* What one assignment could give the variable that is being measured. */
typedef struct {
    int32_t address;
    Interval possible;
    double size; /* how far beyond the usual values that is */
    bool compounds;
} Assigned;

struct Payouts {
    LineFacts facts;
    const Program *program;
    Fixpoint *fixpoint;
    const Catalog *catalog; /* the tally's */
    const Tally *tally;
    Interval *seen;  /* by variable */
    Interval *later; /* the same, leaving out the start */
    Growth *growth;
    int32_t followed; /* an untracked variable whose readings the growth rests on, or NO_CELL */

    /* These are for one metric or tracked value. */
    uint32_t question;            /* counts them, so that old findings need no clearing */
    Finding *variables, *results; /* by variable, and by address */
    int32_t variable;             /* whose assignments are being followed */
    int32_t depth;
    int32_t measured; /* the variable that is all that it reads, or NO_CELL */
    GArray *assigned; /* of Assigned, for that variable */
};

static Extent exactly(Value value) {
    double number = value_is_number(value) ? value.number : 0;
    if (value_is(value, TAG_SINGLE) && isfinite(single_of(value)))
        number = (double)single_of(value);
    return (Extent){{number, number}, {number, number}, fabs(number)};
}

/* Negative if they overlap. */
static double gap_between(Interval one, Interval other) {
    return fmax(one.low - other.high, other.low - one.high);
}

static Interval within_stake(Extent extent) {
    return (Interval){fmax(extent.possible.low, extent.usual.low - extent.stake),
                      fmin(extent.possible.high, extent.usual.high + extent.stake)};
}

/* Whether it has one value, unless by luck or on a line that is not known to have run. */
static bool is_rare(Extent extent) {
    return extent.usual.low == extent.usual.high &&
           reach_beyond(within_stake(extent), extent.usual) > 0;
}

static Extent by_luck(double low, double high) {
    return (Extent){{low, low}, {low, fmax(low, high)}, fmax(fabs(low), fabs(high))};
}

/* ---- what they could give ---- */

static Extent result_at(Payouts *p, int32_t address);

static Interval within_proof(const Payouts *p, int32_t variable, Extent extent) {
    Interval proven = numbers_of(p->fixpoint->cells[variable].range);
    Interval allowed = {fmax(extent.possible.low, proven.low),
                        fmin(extent.possible.high, proven.high)};
    return hull(extent.usual, allowed);
}

/* Lines that ran come first, since the rest start from the values that those give. */
static Extent extent_of_variable(Payouts *p, int32_t variable) {
    Extent *own = &p->variables[variable].extent;
    if (p->variables[variable].question == p->question) return *own;
    p->variables[variable].question = p->question;
    bool was_seen = !is_empty(p->seen[variable]);
    Interval start = exactly(program_value(p->program, variable)).usual;
    own->usual = own->possible = was_seen ? p->seen[variable] : start;
    double stake = own->stake = was_seen ? 1 : fabs(start.low);
    int32_t outer = p->variable;
    p->variable = variable;
    Interval possible = NO_NUMBERS;
    for (int ran = 1; ran >= 0; ran--) {
        EACH_LINKED(&p->facts.writers, variable, at) {
            if ((p->facts.times[at] > 0) != ran) continue;
            Extent given = result_at(p, at);
            Interval clamp = clamp_after(&p->facts, at);
            given.usual = clamped(given.usual, clamp);
            given.possible = clamped(given.possible, clamp);
            bool varies =
                given.possible.low < given.usual.low || given.possible.high > given.usual.high;
            Interval likely = within_stake(given);
            if (varies || !ran) possible = hull(possible, likely);
            if ((varies || !ran) && variable == p->measured)
                g_array_append_val(p->assigned, ((Assigned){at, likely, 0, false}));
            stake = fmax(stake, given.stake);
            if (!ran) stake = fmax(stake, gap_between(given.usual, own->usual));
            if (ran && !was_seen) own->usual = own->possible = hull(own->usual, given.usual);
        }
    }
    p->variable = outer;
    own->possible = hull(own->usual, possible);
    own->possible = within_proof(p, variable, *own);
    double reach = reach_beyond(own->possible, own->usual);
    /* What a variable was seen to do is in the readings already, unless it could do far more. */
    if (!was_seen)
        own->stake = stake;
    else if (reach > own->usual.high - own->usual.low)
        own->stake = reach;
    return *own;
}

static Interval beyond(Interval usual, Excess excess) {
    return (Interval){usual.low - excess.fall, usual.high + excess.rise};
}

/* Growth is followed through all variables at once, so it is added only to those that a measure
 * itself reads. */
static Extent extent_as_read(Payouts *p, int32_t variable) {
    Extent extent = extent_of_variable(p, variable);
    if (p->growth && p->variable == NO_CELL)
        extent.possible =
            hull(extent.possible, beyond(extent.usual, growth_of_variable(p->growth, variable)));
    return extent;
}

/* The assignment to a slot that comes just before a line that never ran, and so would run with it;
 * or -1. */
static int32_t assigned_along_with(const Payouts *p, int32_t slot, int32_t address) {
    const Cfg *cfg = &p->fixpoint->cfg;
    for (int32_t at = address; at > 0 && !cfg->block_starts[at] && !p->facts.times[at - 1]; at--)
        if (p->fixpoint->reached[at - 1] && cfg_effect(cfg, at - 1).writes == slot) return at - 1;
    return -1;
}

static Extent operand_at(Payouts *p, int32_t slot, int32_t address) {
    if (slot < 0) return exactly(program_value(p->program, slot));
    if (fixpoint_life(p->fixpoint, slot) != SLOT_SCRATCH) {
        Extent any = extent_as_read(p, variable_of(p->program, slot));
        int32_t assigned = assigned_along_with(p, slot, address);
        return assigned < 0 ? any : result_at(p, assigned);
    }
    g_autoptr(GArray) definitions = reaching_definitions(&p->facts, slot, address);
    if (definitions->len == 1) return result_at(p, g_array_index(definitions, int32_t, 0));
    Interval any = NO_NUMBERS;
    double stake = 0;
    for (guint i = 0; i < definitions->len; i++) {
        int32_t at = g_array_index(definitions, int32_t, i);
        /* The prover does not go through a metric's own code. */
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

static bool find_ends(const Range *range, Interval *ends) {
    return range_ends(range, &ends->low, &ends->high) && ends->low > -DBL_MAX &&
           ends->high < DBL_MAX;
}

/* A result with no end, as of dividing by what may be near 0, says nothing of a payout's size. */
static Interval worked_out(Payouts *p, const Instruction *at, Interval left, Interval right) {
    if (isinf(size_of(left)) || isinf(size_of(right))) {
        Op op = plain_op(at);
        if (op != OP_MOVE) return formula_open_arithmetic(op, left, right);
    }
    const Range *b = range_from(p, left), *c = range_from(p, right);
    const Range *range =
        op_has(at->op, IS_FLOAT) ? range_op_float(p->fixpoint->ranges, (FloatOp)at->d, b, c)
        : at->op == OP_JS        ? range_op_js(&p->fixpoint->evaluator, (JsOp)at->d, b, c)
        : at->op == OP_OPERATE   ? range_op_typed(&p->fixpoint->evaluator, (Operator)at->d, b, c)
                                 : range_op_arithmetic(p->fixpoint->ranges, (Op)at->op, b, c);
    Interval result;
    if (find_ends(range, &result)) return result;
    if (at->op == OP_OPERATE && (at->d == OPERATOR_ADOPT || at->d == OPERATOR_REPLACE))
        return right;
    if (plain_op(at) == OP_MOVE) return left;
    range = range_op_arithmetic(p->fixpoint->ranges, plain_op(at), b, c);
    return find_ends(range, &result) ? result : left;
}

/* Whether it is no more than an amount that the scripts write, whatever the luck. */
static bool is_as_written(Extent extent) {
    return reach_beyond(extent.possible, extent.usual) == 0 &&
           size_of(extent.usual) <= extent.stake;
}

/* What rare luck in one factor could make of a product, while the other is as usual or, if
 * both are rare, has its own luck. */
static double stake_of_product(Extent one, Extent other) {
    if (is_as_written(one) && is_as_written(other))
        return size_of(one.usual) * size_of(other.usual);
    Interval factor = is_rare(one) && is_rare(other) ? within_stake(other) : other.usual;
    return reach_beyond(within_stake(one), one.usual) * size_of(factor);
}

/* An operation with a constant is applied to the stake, as in `1000 * prize`. */
static double stake_of(Payouts *p, const Instruction *at, double left, double right) {
    if (at->b >= 0 && at->c >= 0) return fmax(left, right);
    double result = worked_out(p, at, (Interval){left, left}, (Interval){right, right}).high;
    return fmax(fabs(result), fmax(left, right));
}

static Extent work_out(Payouts *p, int32_t address) {
    const Instruction *at = &p->program->code[address];
    if (instruction_compares(at)) return by_luck(0, 1);
    Interval share;
    if (share_at(&p->facts, address, &share)) return by_luck(share.low, share.high);
    if (instruction_only_converts(at)) return operand_at(p, at->b, address);
    if (op_has(at->op, IS_ARITHMETIC | IS_FLOAT) || at->op == OP_OPERATE || at->op == OP_JS) {
        Extent b = operand_at(p, at->b, address);
        Extent c = op_has(at->op, IS_UNARY) ? b : operand_at(p, at->c, address);
        Interval usual = worked_out(p, at, b.usual, c.usual);
        Interval possible = hull(usual, worked_out(p, at, b.possible, c.possible));
        double stake = stake_of(p, at, b.stake, c.stake);
        if (plain_op(at) == OP_MULTIPLY)
            stake = fmax(stake, fmax(stake_of_product(b, c), stake_of_product(c, b)));
        return (Extent){usual, possible, stake};
    }
    switch (at->op) {
    case OP_MOVE:
    case OP_BIND:
    case OP_STORE: return operand_at(p, at->b, address);
    case OP_SET: return operand_at(p, at->a, address);
    case OP_GET: return extent_as_read(p, variable_of(p->program, at->c));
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
    if (finding->question == p->question) return finding->extent;
    if (p->depth == DEEPEST) return (Extent){0};
    *finding = (Finding){.question = p->question};
    p->depth++;
    finding->extent = work_out(p, address);
    p->depth--;
    return finding->extent;
}

/* ---- what was seen ---- */

static Interval seen_in(const Payouts *p, int32_t cell) {
    const Histogram *values = &p->tally->histograms[cell];
    return values->used ? (Interval){values->least, values->most} : NO_NUMBERS;
}

/* The variable that a routine gives as a number, or NO_CELL. */
static int32_t variable_given_by(const Payouts *p, int32_t routine) {
    const Instruction *first = &p->program->code[routine];
    int32_t slot = NO_CELL;
    if (first->op == OP_RETURN)
        slot = first->a;
    else if (first[1].op == OP_RETURN && first[1].a == first->a)
        instruction_copies(first, &slot);
    return slot < 0 ? NO_CELL : variable_of(p->program, slot);
}

static void find_seen(Payouts *p) {
    const Program *program = p->program;
    for (int32_t slot = 0; slot < program->slot_count; slot++)
        p->seen[slot] = p->later[slot] = NO_NUMBERS;
    guint count = MIN(program->catalog->tracked->len, p->catalog->tracked->len);
    for (int32_t i = 0; i < (int32_t)count; i++) {
        TrackedCode code = program->tracked[i];
        int32_t variable = code.routine != NO_ROUTINE ? variable_given_by(p, code.routine)
                           : code.slot < 0            ? NO_CELL
                                                      : variable_of(program, code.slot);
        for (int32_t point = 0; variable != NO_CELL && point <= p->catalog->point_count; point++) {
            int32_t cell = catalog_cell(p->catalog, point, i);
            Interval values = seen_in(p, cell);
            if (is_empty(values)) continue;
            p->seen[variable] = hull(p->seen[variable], values);
            if (point == 0) continue;
            Moments moments = tally_moments(p->tally, cell);
            double mean = moments_mean(&moments);
            p->later[variable] = hull(p->later[variable], values);
            p->facts.means[variable] = hull(p->facts.means[variable], (Interval){mean, mean});
        }
    }
}

/* Has the growth rest on the readings of a variable that is not tracked, or on none. */
static void follow_growth(Payouts *p, int32_t variable, Interval readings) {
    if (variable != NO_CELL && !is_empty(p->later[variable])) variable = NO_CELL;
    if (variable == NO_CELL && p->followed == NO_CELL) return;
    if (variable != NO_CELL) p->later[variable] = readings;
    growth_follow(p->growth, p->later);
    if (variable != NO_CELL) p->later[variable] = NO_NUMBERS;
    p->followed = variable;
}

/* ---- the payout ---- */

static void begin_finding(Payouts *p, int32_t measured) {
    p->question++;
    p->measured = measured;
    g_array_set_size(p->assigned, 0);
}

static PayoutLine beyond_usual(Extent all, Interval possible) {
    return (PayoutLine){.fall = fmax(all.usual.low - fmax(possible.low, all.possible.low), 0),
                        .rise = fmax(fmin(possible.high, all.possible.high) - all.usual.high, 0)};
}

static gint largest_first(gconstpointer one, gconstpointer other) {
    double a = ((const Assigned *)one)->size, b = ((const Assigned *)other)->size;
    return (a < b) - (a > b);
}

/* Fills in `assigned` too. */
static Extent measure_variable(Payouts *p, int32_t variable) {
    begin_finding(p, variable);
    Extent all = extent_as_read(p, variable);
    g_autoptr(GArray) lines = growth_lines_of(p->growth, variable);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* in `assigned`, plus one */
    for (guint i = 0; i < p->assigned->len; i++)
        g_hash_table_insert(places,
                            GINT_TO_POINTER(g_array_index(p->assigned, Assigned, i).address),
                            GUINT_TO_POINTER(i + 1));
    for (guint i = 0; i < lines->len; i++) {
        GrowthLine line = g_array_index(lines, GrowthLine, i);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GINT_TO_POINTER(line.address)));
        if (!place)
            g_array_append_val(p->assigned, ((Assigned){line.address, NO_NUMBERS, 0, false}));
        Assigned *one =
            &g_array_index(p->assigned, Assigned, (place ? place : p->assigned->len) - 1);
        one->possible = hull(one->possible, beyond(all.usual, line.excess));
        one->compounds = line.compounds;
    }
    return all;
}

static Payout payout_of_variable(Payouts *p, int32_t variable) {
    Extent all = measure_variable(p, variable);
    PayoutLine whole = beyond_usual(all, all.possible);
    Payout payout = {.fall = whole.fall, .rise = whole.rise};
    for (guint i = 0; i < p->assigned->len; i++) {
        Assigned *one = &g_array_index(p->assigned, Assigned, i);
        PayoutLine own = beyond_usual(all, one->possible);
        one->size = fmax(own.fall, own.rise);
    }
    g_array_sort(p->assigned, largest_first);
    for (guint i = 0; i < p->assigned->len; i++) {
        const Assigned *one = &g_array_index(p->assigned, Assigned, i);
        if (!(one->size > 0)) break;
        PayoutLine own = beyond_usual(all, one->possible);
        PayoutLine *line = &payout.lines[MIN(i, PAYOUT_LINES - 1)];
        *line =
            (PayoutLine){.fall = fmax(line->fall, own.fall), .rise = fmax(line->rise, own.rise)};
        if (i < PAYOUT_LINES)
            payout_odds_of_line(&p->facts, one->address, one->compounds ? NO_CELL : variable, line);
    }
    return payout;
}

/* The one variable that a routine reads, or NO_CELL. */
static int32_t only_variable_in(const Payouts *p, int32_t routine) {
    const Cfg *cfg = &p->fixpoint->cfg;
    int32_t only = NO_CELL;
    for (int32_t at = routine; at < cfg_routine_end(cfg, routine); at++) {
        Effect effect = cfg_effect(cfg, at);
        for (int32_t i = 0; i < effect.read_count; i++) {
            int32_t slot = effect.reads[i];
            if (slot < 0 || fixpoint_life(p->fixpoint, slot) == SLOT_SCRATCH) continue;
            if (slot >= p->program->slot_count) return NO_CELL;
            if (only != NO_CELL && only != variable_of(p->program, slot)) return NO_CELL;
            only = variable_of(p->program, slot);
        }
    }
    return only;
}

static Payout payout_of_routine(Payouts *p, int32_t routine) {
    const Program *program = p->program;
    begin_finding(p, NO_CELL);
    Extent all = {NO_NUMBERS, NO_NUMBERS, 0};
    for (int32_t at = routine; at < cfg_routine_end(&p->fixpoint->cfg, routine); at++) {
        if (program->code[at].op != OP_RETURN) continue;
        Extent one = operand_at(p, program->code[at].a, at);
        all = (Extent){hull(all.usual, one.usual), hull(all.possible, one.possible), 0};
    }
    PayoutLine whole = beyond_usual(all, all.possible);
    /* A routine that only converts a variable to a number has that variable's lines. */
    int32_t only = only_variable_in(p, routine);
    if (only != NO_CELL) {
        Payout own = payout_of_variable(p, only);
        if (own.fall == whole.fall && own.rise == whole.rise) return own;
    }
    payout_odds_of_routine(&p->facts, routine, &whole);
    return (Payout){.fall = whole.fall, .rise = whole.rise, .lines = {whole}};
}

static Payout payout_of_readings(Payouts *p, int32_t routine, Interval readings) {
    int32_t variable = variable_given_by(p, routine);
    follow_growth(p, variable, readings);
    if (variable == NO_CELL) return payout_of_routine(p, routine);
    /* A variable that is the whole expression counts with the expression's own readings alone. */
    Interval tracked = p->seen[variable];
    p->seen[variable] = readings;
    Payout payout = payout_of_variable(p, variable);
    p->seen[variable] = tracked;
    return payout;
}

Payout payouts_of_metric(Payouts *p, int32_t metric) {
    return payout_of_readings(p, p->program->metrics[metric].routine,
                              seen_in(p, catalog_metric_cell(p->catalog, metric) + METRIC_READING));
}

Payout payouts_of_goal(Payouts *p, int32_t goal, double least, double most) {
    return payout_of_readings(p, p->program->goals[goal].routine,
                              least <= most ? (Interval){least, most} : NO_NUMBERS);
}

GArray *payouts_lines_of(Payouts *p, int32_t slot) {
    follow_growth(p, NO_CELL, NO_NUMBERS);
    Extent all = measure_variable(p, variable_of(p->program, slot));
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(PayingLine));
    for (guint i = 0; i < p->assigned->len; i++) {
        const Assigned *one = &g_array_index(p->assigned, Assigned, i);
        PayoutLine own = beyond_usual(all, one->possible);
        if (own.fall > 0 || own.rise > 0)
            g_array_append_val(lines, ((PayingLine){one->address, own.fall, own.rise}));
    }
    return lines;
}

int32_t payouts_variable_read_by(const Payouts *p, int32_t tracked) {
    TrackedCode code = p->program->tracked[tracked];
    if (code.routine != NO_ROUTINE) return only_variable_in(p, code.routine);
    return code.slot < 0 ? NO_CELL : variable_of(p->program, code.slot);
}

Payout payouts_of_tracked(Payouts *p, int32_t tracked) {
    follow_growth(p, NO_CELL, NO_NUMBERS);
    TrackedCode code = p->program->tracked[tracked];
    if (code.routine != NO_ROUTINE) return payout_of_routine(p, code.routine);
    return code.slot < 0 ? (Payout){0} : payout_of_variable(p, variable_of(p->program, code.slot));
}

static void find_sizes(Payouts *p) {
    begin_finding(p, NO_CELL);
    for (int32_t slot = 0; slot < p->program->slot_count; slot++)
        if (fixpoint_life(p->fixpoint, slot) != SLOT_SCRATCH)
            p->facts.sizes[slot] = size_of(extent_of_variable(p, slot).possible);
}

Payouts *payouts_new(const Program *program, const char *chooser, const Catalog *catalog,
                     const Tally *tally) {
    gsize slots = (gsize)program->slot_count;
    Payouts *p = g_new(Payouts, 1);
    *p = (Payouts){.facts = line_facts_new(program, chooser, catalog, tally),
                   .program = program,
                   .catalog = catalog,
                   .tally = tally,
                   .seen = g_new0(Interval, slots),
                   .later = g_new0(Interval, slots),
                   .followed = NO_CELL,
                   .variables = g_new0(Finding, slots),
                   .results = g_new0(Finding, (gsize)program->code_size),
                   .variable = NO_CELL,
                   .assigned = g_array_new(FALSE, FALSE, sizeof(Assigned))};
    p->fixpoint = p->facts.fixpoint;
    find_seen(p);
    find_sizes(p);
    p->growth = growth_new(&p->facts, tally);
    growth_follow(p->growth, p->later);
    return p;
}

void payouts_free(Payouts *p) {
    growth_free(p->growth);
    line_facts_clear(&p->facts);
    g_free(p->seen);
    g_free(p->later);
    g_free(p->variables);
    g_free(p->results);
    g_array_unref(p->assigned);
    g_free(p);
}
