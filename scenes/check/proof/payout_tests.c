/* Finds the odds of a test by following its operands back to a die and a constant, narrowing the
 * die's range as the prover would, and measuring what is left. */
#include "scenes/check/proof/payout_tests.h"

/* This bounds a chain of copies, which may be a cycle. */
enum { MOST_COPIES = 8 };

/* Where a value comes from: a constant or variable, or else the instruction that made it. */
typedef struct {
    int32_t slot;
    int32_t address; /* or -1 */
} Origin;

static Origin origin_of(const LineFacts *facts, int32_t slot, int32_t address) {
    for (int i = 0; i < MOST_COPIES; i++) {
        if (slot < 0 || fixpoint_life(facts->fixpoint, slot) != SLOT_SCRATCH) break;
        g_autoptr(GArray) made = reaching_definitions(facts, slot, address);
        if (made->len != 1) break;
        address = g_array_index(made, int32_t, 0);
        if (!instruction_copies(&facts->program->code[address], &slot))
            return (Origin){slot, address};
    }
    return (Origin){slot, -1};
}

static bool constant_at(const LineFacts *facts, int32_t slot, int32_t address, double *number) {
    Origin origin = origin_of(facts, slot, address);
    if (origin.slot >= 0) return false;
    *number = number_in(program_value(facts->program, origin.slot));
    return true;
}

bool die_faces(const LineFacts *facts, int32_t address, Interval *faces) {
    const Instruction *at = &facts->program->code[address];
    *faces = (Interval){1, 1};
    switch (at->op) {
    case OP_DIE: *faces = (Interval){1.0 + at->c, (double)at->b + at->c}; return true;
    case OP_UNIFORM: faces->low = 0; return true;
    case OP_ROLL: return constant_at(facts, at->b, address, &faces->high);
    case OP_BETWEEN:
        return constant_at(facts, at->b, address, &faces->low) &&
               constant_at(facts, at->c, address, &faces->high);
    default: return false;
    }
}

/* NULL unless the address is a die's. */
static const Range *range_of_die(const LineFacts *facts, int32_t address) {
    Interval faces;
    if (address < 0 || !die_faces(facts, address, &faces)) return NULL;
    return range_between(facts->fixpoint->ranges, faces.low, faces.high,
                         facts->program->code[address].op != OP_UNIFORM);
}

/* The die that a variable holds, if its only assignment surely ran and is of one; or NULL. */
static const Range *kept_die(const LineFacts *facts, int32_t variable) {
    int32_t edge = graph_first(&facts->writers, variable), slot;
    if (edge < 0 || graph_edge(&facts->writers, edge).next >= 0) return NULL;
    int32_t at = graph_edge(&facts->writers, edge).from;
    if (!facts->times[at]) return NULL;
    bool copies = instruction_copies(&facts->program->code[at], &slot);
    return range_of_die(facts, copies ? origin_of(facts, slot, at).address : at);
}

static double measure_of(const Range *range, bool counts_wholes) {
    double measure = 0;
    for (int32_t i = 0; i < range->count && span_is_numbers(range->spans[i]); i++) {
        double low = span_low(range->spans[i]), high = span_high(range->spans[i]);
        measure += counts_wholes ? floor(high) - ceil(low) + 1 : high - low;
    }
    return measure;
}

typedef struct {
    TypedEvaluator *evaluator;
    int32_t relation;
    const Range *constant; /* NULL if the test has one operand */
    bool constant_is_left;
} Question;

static const Range *passing(Question question, const Range *values, bool sense) {
    const Range *other = question.constant ? question.constant : values;
    bool holds =
        question.constant_is_left
            ? range_op_relation(question.evaluator, question.relation, sense, &other, &values)
            : range_op_relation(question.evaluator, question.relation, sense, &values, &other);
    return holds ? values : question.evaluator->ranges->nothing;
}

/* A narrowed range may keep too much, so what fails is measured too. It is 0 if neither tells. */
static double share_passing(Question question, const Range *values, bool sense) {
    double all = measure_of(values, values->whole);
    double passes = measure_of(passing(question, values, sense), values->whole) / all;
    double fails = measure_of(passing(question, values, !sense), values->whole) / all;
    return !(all > 0) ? 0 : passes < 1 ? passes : 1 - fails;
}

static Gate gate_of(Question question, int32_t variable, bool sense) {
    Interval passes = numbers_of(passing(question, question.evaluator->ranges->numbers, sense));
    bool has_floor = passes.low > -DBL_MAX, has_ceiling = passes.high < DBL_MAX;
    return (Gate){variable, passes, !has_floor || has_ceiling, !has_ceiling || has_floor};
}

static bool asks_truth(int32_t relation) {
    return relation == RELATION_TRUTH || relation == RELATION_TYPED + OPERATOR_TRUTH;
}

TestOdds test_odds(const LineFacts *facts, int32_t address, int32_t to) {
    const Program *program = facts->program;
    Ranges *ranges = facts->fixpoint->ranges;
    const Instruction *at = &program->code[address];
    TestOdds found = {ASKS_UNKNOWN, 0, gate_on(NO_CELL)};
    if (!op_is_branch(at->op) || at->c == address + 1) return found;
    bool sense = (to == at->c) != op_has(at->op, JUMPS_IF_FALSE);
    Question question = {&facts->fixpoint->evaluator, instruction_relation(at), NULL, false};
    Origin left = origin_of(facts, at->a, address);
    Origin right = asks_truth(question.relation) ? left : origin_of(facts, at->b, address);
    const Instruction *made = left.address < 0 ? NULL : &program->code[left.address];
    if (asks_truth(question.relation) && made && instruction_compares(made)) {
        question.relation =
            made->op == OP_OPERATE ? RELATION_TYPED + made->d : instruction_relation(made);
        right = origin_of(facts, made->c, left.address);
        left = origin_of(facts, made->b, left.address);
    }
    question.constant_is_left = left.slot < 0;
    Origin asked = left.slot < 0 ? right : left, other = left.slot < 0 ? left : right;
    if (asked.slot < 0) return found;
    if (other.slot >= 0 && !asks_truth(question.relation)) {
        if (fixpoint_life(facts->fixpoint, asked.slot) == SLOT_SCRATCH) return found;
        /* It leans the same way against any number. */
        question.constant = ranges->zero;
        found.gate = gate_of(question, variable_of(program, asked.slot), sense);
        found.gate.passing = ALL_NUMBERS;
        if (found.gate.wants_less == found.gate.wants_more)
            found.gate = gate_on(found.gate.variable);
        return found;
    }
    if (other.slot < 0) question.constant = range_of(ranges, program_value(program, other.slot));

    const Range *die = range_of_die(facts, asked.address);
    if (die) return (TestOdds){ASKS_FRESH_DIE, share_passing(question, die, sense), found.gate};
    if (asked.slot == SLOT_SEASON && question.relation == RELATION_EQUAL) {
        double one = 1.0 / program->calendar.seasons;
        return (TestOdds){ASKS_FRESH_DIE, sense ? one : 1 - one, found.gate};
    }
    if (fixpoint_life(facts->fixpoint, asked.slot) == SLOT_SCRATCH) return found;
    found.gate = gate_of(question, variable_of(program, asked.slot), sense);
    die = kept_die(facts, found.gate.variable);
    Interval means = facts->means[found.gate.variable];
    found.asks = die ? ASKS_KEPT_DIE : ASKS_VARIABLE;
    if (die || means.low < means.high)
        found.odds = share_passing(
            question, die ? die : range_between(ranges, means.low, means.high, false), sense);
    return found;
}
