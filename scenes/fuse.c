#include "scenes/fuse.h"

typedef struct {
    const Builder *builder;
    const Instruction *next, *end;
} Reader;

/* Takes an instruction that adds to or takes from `from`, and gives the sign. Else 0. */
static int take_sum(Reader *reader, Slot from) {
    const Instruction *at = reader->next;
    if (at == reader->end || (at->op != OP_ADD && at->op != OP_SUBTRACT) || at->b != from) return 0;
    reader->next++;
    return at->op == OP_ADD ? 1 : -1;
}

/* The same, where what is added is a constant number. `from` follows the result. */
static bool take_constant(Reader *reader, Slot *from, double *amount) {
    Value value;
    if (reader->next == reader->end || !builder_known(reader->builder, reader->next->c, &value) ||
        !value_is_number(value))
        return false;
    int sign = take_sum(reader, *from);
    if (!sign) return false;
    *amount = sign * value.number;
    *from = reader->next[-1].a;
    return true;
}

/* Sums are kept in the order written, since rounding depends on it. */
static bool read_effect(Reader *reader, Effect *effect) {
    const double largest_shift = 1e6;
    Slot sum = effect->slot;
    Value value;
    if (reader->next->op == OP_MOVE && builder_known(reader->builder, reader->next->b, &value)) {
        effect->add = value.number;
        reader->next++;
        return value_is_number(value);
    }
    if (reader->next->op != OP_DIE) {
        effect->keep = UINT64_MAX;
        return take_constant(reader, &sum, &effect->add);
    }
    Slot die = reader->next->a;
    effect->sides = (uint32_t)reader->next++->b;
    effect->sign = 1;
    double shift = 0;
    take_constant(reader, &die, &shift);
    if (reader->next == reader->end) {
        effect->add = shift;
        return true;
    }
    if (fabs(shift) > largest_shift || shift != floor(shift) || reader->next->c != die)
        return false;
    effect->keep = UINT64_MAX;
    effect->sign = take_sum(reader, effect->slot);
    effect->shift = effect->sign * (int32_t)shift;
    sum = reader->next[-1].a;
    take_constant(reader, &sum, &effect->add);
    return effect->sign != 0;
}

void fuse_effect(Builder *builder, int32_t start, guint mark) {
    int32_t count = builder_here(builder) - start;
    if (!builder->fusing || count == 0 || builder->fence > start) return;
    Reader reader = {builder, builder_at(builder, start), builder_at(builder, start) + count};
    Effect effect = {.slot = reader.end[-1].a};
    for (const Instruction *step = reader.next; step < reader.end - 1; step++)
        if (!builder_is_scratch_since(builder, step->a, mark)) return;
    if (!read_effect(&reader, &effect) || reader.next != reader.end) return;

    Site site = g_array_index(builder->sites, Site, start + count - 1);
    builder_rewind(builder, start);
    Instruction *before = builder->fence < start ? builder_at(builder, start - 1) : NULL;
    if (before && before->op == OP_EFFECTS &&
        before->a + before->b == (int32_t)builder->effects->len)
        before->b++;
    else
        builder_emit(builder, OP_EFFECTS, (int32_t)builder->effects->len, 1, 0);
    g_array_append_val(builder->effects, effect);
    g_array_append_val(builder->effect_sites, site);
}

static Clause between(Slot slot, uint64_t low, uint64_t high) {
    /* No value has rank 0. */
    return low > high ? (Clause){0, 0, slot} : (Clause){low, high - low, slot};
}

static Clause opposite(Clause clause) {
    return (Clause){clause.low + clause.span + 1, ~clause.span - 1, clause.slot};
}

/* 0 has two ranks, one for each sign. */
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
    bool on_left = builder_known(builder, test->b, &bound);
    if (test->op < OP_LESS || test->op > OP_EQUAL) return false;
    if (!on_left && !builder_known(builder, test->c, &bound)) return false;
    Slot slot = on_left ? test->c : test->b;
    uint64_t low = lowest_rank(bound), high = highest_rank(bound), strict = test->op == OP_LESS;
    if (test->op == OP_EQUAL) {
        *clause = between(slot, low, high);
        return !value_is_text(bound) && !value_is_list(bound);
    }
    *clause = on_left ? between(slot, strict ? high + 1 : low, value_rank(value_number(DBL_MAX)))
                      : between(slot, value_rank(value_number(-DBL_MAX)), strict ? low - 1 : high);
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
