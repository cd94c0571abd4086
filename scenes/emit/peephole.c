/* Peephole rewrites of the code that has just been emitted: a die with its bonus, and a comparison
 * with a constant as a Clause. */
#include "scenes/emit/peephole.h"

/* Larger than this, a constant and a die could overflow 32 bits together. */
#define LARGEST_BONUS 1e9

bool fuse_die_bonus(Builder *builder, Op op, Slot left, Slot right, guint mark) {
    if (!builder->fusing || builder_here(builder) <= builder->fence) return false;
    Instruction *die = builder_at(builder, builder_here(builder) - 1);
    Value bonus;
    if ((op != OP_ADD && op != OP_SUBTRACT) || die->op != OP_DIE || die->a != left || die->c ||
        !builder_is_scratch_since(builder, left, mark) || !builder_known(builder, right, &bonus) ||
        !(fabs(bonus.number) <= LARGEST_BONUS) || bonus.number != floor(bonus.number))
        return false;
    die->c = (int32_t)bonus.number * (op == OP_ADD ? 1 : -1);
    return true;
}

static Clause between(Slot slot, uint64_t low, uint64_t high) {
    return low > high ? CLAUSE_NEVER : (Clause){low, high - low, slot};
}

static Clause opposite(Clause clause) {
    return (Clause){clause.low + clause.span + 1, ~clause.span - 1, clause.slot};
}

/* Floating point has both 0 and -0, and each has a rank of its own. */
static uint64_t lowest_rank(Value value) {
    return value_rank(value_is_true(value) ? value : value_number(-0.0));
}

static uint64_t highest_rank(Value value) {
    return value_rank(value_is_true(value) ? value : value_number(0.0));
}

Clause clause_of_truth(Slot slot, bool sense) {
    Clause zero = between(slot, lowest_rank(value_number(0)), highest_rank(value_number(0)));
    return sense ? opposite(zero) : zero;
}

static bool read_comparison(const Builder *builder, const Instruction *test, Clause *clause) {
    Value bound;
    if (!op_is_comparison(test->op) || test->op == OP_APART) return false;
    bool on_left = builder_known(builder, test->b, &bound);
    if (!on_left && !builder_known(builder, test->c, &bound)) return false;
    Slot slot = on_left ? test->c : test->b;
    uint64_t low = lowest_rank(bound), high = highest_rank(bound), strict = test->op == OP_LESS;
    if (test->op == OP_EQUAL) {
        *clause = between(slot, low, high);
        return !value_is_text(bound) && !value_is_list(bound) && !value_is_nan(bound);
    }
    *clause = on_left ? between(slot, strict ? high + 1 : low, value_rank(value_number(HUGE_VAL)))
                      : between(slot, value_rank(value_number(-HUGE_VAL)), strict ? low - 1 : high);
    return value_is_number(bound);
}

bool fuse_clause(const Builder *builder, int32_t start, Slot value, Clause *clause) {
    if (!builder->fusing || builder->fence > start) return false;
    *clause = clause_of_truth(value, true);
    if (start == builder_here(builder)) return true;
    if (!read_comparison(builder, builder_at(builder, start), clause)) return false;
    Slot result = builder_at(builder, start)->a;
    for (int32_t address = start + 1; address < builder_here(builder); address++) {
        const Instruction *step = builder_at(builder, address);
        Value other;
        if (step->op != OP_EQUAL || step->b != result || !builder_known(builder, step->c, &other) ||
            value_is_true(other))
            return false;
        *clause = opposite(*clause);
        result = step->a;
    }
    return result == value;
}
