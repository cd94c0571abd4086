#include "scenes/fuse.h"

/* slot = (slot, if it is kept) + sign * (die + shift) + add. With 0 sides there is no die. */
typedef struct {
    Slot slot;
    bool keeps;
    int32_t sides, sign, shift;
    double add;
} Effect;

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
    Slot sum = effect->slot;
    Value value;
    if (reader->next->op == OP_MOVE && builder_known(reader->builder, reader->next->b, &value)) {
        effect->add = value.number;
        reader->next++;
        return value_is_number(value);
    }
    if (reader->next->op != OP_DIE) {
        effect->keeps = true;
        return take_constant(reader, &sum, &effect->add);
    }
    Slot die = reader->next->a;
    effect->sides = reader->next++->b;
    effect->sign = 1;
    double shift = 0;
    take_constant(reader, &die, &shift);
    if (reader->next == reader->end) {
        effect->add = shift;
        return true;
    }
    if (fabs(shift) > EFFECT_LARGEST_SHIFT || shift != floor(shift) || reader->next->c != die)
        return false;
    effect->keeps = true;
    effect->sign = take_sum(reader, effect->slot);
    effect->shift = (int32_t)shift;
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

    builder->site = g_array_index(builder->sites, Site, start + count - 1);
    builder_rewind(builder, start);
    /* The machine takes a missing die for a 1. */
    int32_t shape = (effect.sides ? effect.shift : -1) * EFFECT_SHIFT +
                    (effect.keeps ? EFFECT_KEEPS : 0) + (effect.sign < 0 ? EFFECT_SUBTRACTS : 0);
    set_d(builder_emit(builder, OP_EFFECT, effect.slot, effect.sides,
                       builder_number(builder, effect.add)),
          shape);
}

Slot fuse_sum(Builder *builder, Slot left, Slot right, guint mark) {
    int32_t last = builder_here(builder) - 1;
    if (!builder->fusing || builder->fence > last) return 0;
    Instruction *product = builder_at(builder, last);
    const Site *site = &g_array_index(builder->sites, Site, last);
    if (product->op != OP_MULTIPLY || product->a != right || left == right ||
        site->line != builder->site.line || site->file != builder->site.file || left < -LARGEST_D ||
        !builder_is_scratch_since(builder, right, mark))
        return 0;
    builder_release(builder, mark);
    product->op = OP_ADD_PRODUCT;
    set_d(product, left);
    return product->a = builder_scratch(builder);
}

bool fuse_menu(Builder *builder, int32_t index, Label *empty) {
    const Menu *menu = &g_array_index(builder->menus, Menu, index);
    const Offer *offers = &g_array_index(builder->offers, Offer, menu->first_offer);
    if (!builder->fusing || menu->offer_count > PICK_MOST_OPTIONS ||
        builder->program->catalog->counter_count >= PICK_MOST_COUNTERS)
        return false;
    int32_t always = 0, shared = -1;
    for (int32_t i = 0; i < menu->offer_count; i++) {
        const Clause *guard = &offers[i].guard;
        if (guard->span != UINT64_MAX) {
            set_d(builder_emit(builder, OP_GUARD, guard->slot,
                               builder_constant(builder, (Value){.bits = guard->low}),
                               builder_constant(builder, (Value){.bits = guard->span})),
                  offers[i].counter * PICK_MOST_OPTIONS + i);
            continue;
        }
        /* Options with no guard are always offered together, so one count serves them all. */
        Echo echo = {offers[i].counter, shared};
        if (always)
            g_array_append_val(builder->echoes, echo);
        else
            shared = offers[i].counter;
        always |= 1 << i;
    }
    builder_jump(builder, OP_PICK, index, always, empty);
    set_d(builder_at(builder, builder_here(builder) - 1), MAX(shared, 0));
    for (int32_t i = 0; i < menu->offer_count; i++)
        builder_emit(builder, OP_OPTION, offers[i].counter, 0, 0);
    return true;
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
