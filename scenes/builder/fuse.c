#include "scenes/builder/fuse.h"

/* Larger than this, a constant and a die could overflow 32 bits together. */
#define LARGEST_SHIFT 1e9

/* What the instruction adds to `from`, if that is a whole constant. */
static bool adds_whole(const Builder *builder, const Instruction *step, Slot from,
                       int32_t *amount) {
    Value value;
    if ((step->op != OP_ADD && step->op != OP_SUBTRACT) || step->b != from ||
        !builder_known(builder, step->c, &value) || !(fabs(value.number) <= LARGEST_SHIFT) ||
        value.number != floor(value.number))
        return false;
    *amount = (int32_t)value.number * (step->op == OP_ADD ? 1 : -1);
    return true;
}

/* The instruction that many from the end, if it can still be rewritten. */
static Instruction *recent(const Builder *builder, int32_t back) {
    int32_t address = builder_here(builder) - back;
    return address >= builder->fence ? builder_at(builder, address) : NULL;
}

void fuse_effect(Builder *builder, guint mark) {
    Instruction *last = recent(builder, 1);
    if (!builder->fusing || !last || (last->op != OP_ADD && last->op != OP_SUBTRACT) ||
        last->a != last->b)
        return;
    Instruction effect = {.op = OP_EFFECT, .a = last->a};
    const Instruction *die = recent(builder, 2);
    int32_t sign = last->op == OP_ADD ? 1 : -1;
    if (adds_whole(builder, last, last->a, &effect.c)) {
        Slot amount = builder_number(builder, effect.c);
        if (amount < -LARGEST_D) return;
        set_d(&effect, amount);
        *last = effect;
    } else if (die && die->op == OP_DIE && die->a == last->c &&
               builder_is_scratch_since(builder, die->a, mark)) {
        int32_t sides = die->b, lowest = sign * (die->c + 1);
        builder->site = g_array_index(builder->sites, Site, builder_here(builder) - 1);
        builder_rewind(builder, builder_here(builder) - 2);
        set_d(builder_emit(builder, OP_EFFECT, effect.a, sides, lowest), sign);
    }
}

static bool on_this_line(const Builder *builder, int32_t back) {
    const Site *site = &g_array_index(builder->sites, Site, builder_here(builder) - back);
    return site->line == builder->site.line && site->file == builder->site.file;
}

/* Takes back the last instruction if it is of that kind and only fills this scratch slot. */
static bool take_back(Builder *builder, Op op, Slot slot, guint mark, Instruction *taken) {
    const Instruction *last = recent(builder, 1);
    if (!last || last->op != op || last->a != slot || last->c < -LARGEST_D ||
        !on_this_line(builder, 1) || !builder_is_scratch_since(builder, slot, mark))
        return false;
    *taken = *last;
    builder_rewind(builder, builder_here(builder) - 1);
    return true;
}

/* Every way of writing a term is exactly (b - c) * d, so the sum rounds as the plain code does. */
Slot fuse_sum(Builder *builder, Op op, Slot left, Slot right, guint mark) {
    if (!builder->fusing || left == right) return 0;
    Instruction *die = recent(builder, 1), product, difference, total;
    int32_t shift;
    if (die && die->op == OP_DIE && die->a == left && die->c == 0 &&
        builder_is_scratch_since(builder, left, mark) &&
        adds_whole(builder, &(Instruction){.op = op & 0xFFU, .b = left, .c = right}, left,
                   &shift)) {
        die->c = shift;
        return left;
    }
    if (!take_back(builder, OP_MULTIPLY, right, mark, &product)) return 0;
    if (product.b == product.c || !take_back(builder, OP_SUBTRACT, product.b, mark, &difference))
        difference = (Instruction){.b = product.b, .c = builder_number(builder, 0)};
    bool goes_on = take_back(builder, OP_TOTAL, left, mark, &total), adds = op == OP_ADD;
    set_d(builder_emit(builder, goes_on ? OP_TERM : OP_SUM, left,
                       adds ? difference.b : difference.c, adds ? difference.c : difference.b),
          product.c);
    return builder_operate(builder, OP_TOTAL, 0, 0, mark);
}

static void emit_guard(Builder *builder, Clause guard, int32_t option) {
    set_d(builder_emit(builder, OP_GUARD, guard.slot,
                       builder_constant(builder, (Value){.bits = guard.low}),
                       builder_constant(builder, (Value){.bits = guard.span})),
          option);
}

bool fuse_menu(Builder *builder, int32_t index, Label *empty) {
    const Menu *menu = &g_array_index(builder->menus, Menu, index);
    if (!builder->fusing || menu->offer_count > PICK_MOST_OPTIONS) return false;
    int32_t pick = builder_here(builder);
    builder_jump(builder, OP_PICK, index, 0, empty);
    for (int32_t i = 0; i < menu->offer_count; i++) {
        Clause guard = g_array_index(builder->offers, Offer, menu->first_offer + i).guard;
        if (guard.span == UINT64_MAX) {
            builder_at(builder, pick)->b |= 1 << i;
        } else {
            emit_guard(builder, guard, i);
        }
    }
    for (int32_t i = 0; i < menu->offer_count; i++) builder_emit(builder, OP_OPTION, 0, 0, 0);
    return true;
}

static Clause between(Slot slot, uint64_t low, uint64_t high) {
    return low > high ? CLAUSE_NEVER : (Clause){low, high - low, slot};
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
