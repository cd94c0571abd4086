/* Emits instructions, jumps and routines. Constants are folded as code is emitted, and forward
 * jumps are backpatched when their label is bound. */
#include "scenes/emit/builder.h"

int32_t builder_here(const Builder *builder) { return (int32_t)builder->code->len; }

Instruction *builder_at(const Builder *builder, int32_t address) {
    return &g_array_index(builder->code, Instruction, address);
}

Instruction *builder_emit(Builder *builder, Op op, int32_t a, int32_t b, int32_t c) {
    /* A move cannot go wrong, so whatever was counted before it is reached after it. */
    if (op == OP_MOVE && builder->counted_at == builder_here(builder)) builder->counted_at++;
    Instruction instruction = {.op = op & 0xFFU, .a = a, .b = b, .c = c};
    g_array_append_val(builder->code, instruction);
    g_array_append_val(builder->sites, builder->site);
    return builder_at(builder, builder_here(builder) - 1);
}

void builder_rewind(Builder *builder, int32_t address) {
    g_array_set_size(builder->code, (guint)address);
    g_array_set_size(builder->sites, (guint)address);
    if (builder->counted_at > address) builder->counted_at = -1;
}

/* False if only the machine can say, as when it would be a fault. */
static bool fold(Op op, Value left, Value right, double *result) {
    if (op == OP_EQUAL) {
        bool numbers = value_is_float(left) && value_is_float(right);
        *result = numbers ? left.number == right.number : left.bits == right.bits;
        return !value_is_list(left);
    }
    if (op_is_comparison(op))
        *result = numbers_relate(op_relation(op), left.number, right.number);
    else
        *result = arithmetic(op, left.number, right.number);
    return value_is_number(value_number(*result));
}

Slot builder_operate(Builder *builder, Op op, Slot left, Slot right, guint mark) {
    Value ours, theirs;
    double folded;
    builder_release(builder, mark);
    if ((op_has(op, IS_ARITHMETIC) || op_is_comparison(op)) &&
        builder_known(builder, left, &ours) && builder_known(builder, right, &theirs) &&
        fold(op, ours, theirs, &folded))
        return builder_number(builder, folded);
    Slot result = builder_scratch(builder);
    builder_emit(builder, op, result, left, right);
    return result;
}

/* The last instruction, if all that it does is to fill this scratch slot. */
static Instruction *maker_of(const Builder *builder, Slot slot, guint mark) {
    if (builder_here(builder) <= builder->fence) return NULL;
    Instruction *last = builder_at(builder, builder_here(builder) - 1);
    bool fills = op_has(last->op, IS_ARITHMETIC | IS_FLOAT) || last->op == OP_JS ||
                 op_is_comparison(last->op) || last->op == OP_MOVE || last->op == OP_DIE ||
                 last->op == OP_GET;
    return fills && last->a == slot && builder_is_scratch_since(builder, slot, mark) ? last : NULL;
}

void builder_move(Builder *builder, Slot to, Slot from, guint mark) {
    if (to == from) return;
    Instruction *maker = maker_of(builder, from, mark);
    if (maker)
        maker->a = to;
    else
        builder_emit(builder, OP_MOVE, to, from, 0);
}

void builder_jump(Builder *builder, Op op, int32_t a, int32_t b, Label *label) {
    builder_emit(builder, op, a, b, label->last_jump);
    label->last_jump = builder_here(builder);
}

void builder_branch(Builder *builder, Slot value, bool sense, Label *label, guint mark) {
    Value known;
    if (builder_known(builder, value, &known) && !builder->keeps_tests) {
        if (value_is_true(known) == sense) builder_jump(builder, OP_JUMP, 0, 0, label);
        return;
    }
    const Instruction *maker = maker_of(builder, value, mark);
    if (!maker || !op_is_comparison(maker->op)) {
        builder_jump(builder, sense ? OP_IF : OP_UNLESS, value, 0, label);
        return;
    }
    Instruction test = *maker;
    builder_rewind(builder, builder_here(builder) - 1);
    if (test.op == OP_EQUAL && test.c == builder_number(builder, 0)) {
        builder_branch(builder, test.b, !sense, label, mark);
        return;
    }
    builder_jump(builder, op_branch(op_relation(test.op), sense), test.b, test.c, label);
}

int32_t builder_menu(Builder *builder, int32_t first_offer, int32_t offer_count) {
    Menu menu = {.first_offer = first_offer,
                 .offer_count = offer_count,
                 .is_short = builder->fusing && offer_count <= SHORT_MENU_OFFERS};
    for (int32_t i = 0; menu.is_short && i < offer_count; i++)
        if (!clause_is_always(g_array_index(builder->offers, Offer, first_offer + i).guard))
            menu.guarded |= (uint8_t)(1U << i);
    int32_t index = (int32_t)g_array_append_val(builder->menus, menu)->len - 1;
    Label empty = {0};
    builder_jump(builder, OP_MENU, index, 0, &empty);
    builder_bind(builder, &empty);
    return index;
}

int32_t builder_landing(Builder *builder) {
    builder->counted_at = -1;
    return builder->fence = builder_here(builder);
}

void builder_bind(Builder *builder, Label *label) {
    while (label->last_jump) {
        Instruction *jump = builder_at(builder, label->last_jump - 1);
        label->last_jump = jump->c;
        jump->c = builder_landing(builder);
    }
}

Routine builder_begin_routine(Builder *builder) {
    Routine routine = {.scratch = builder->scratch,
                       .mark = builder->routine_scratch.used,
                       .start = builder_here(builder),
                       .fence = builder->fence,
                       .counted_at = builder->counted_at,
                       .counted = builder->counted};
    builder_jump(builder, OP_JUMP, 0, 0, &routine.past);
    routine.address = builder_landing(builder);
    builder->scratch = &builder->routine_scratch;
    return routine;
}

int32_t builder_end_routine(Builder *builder, Routine *routine, Slot result) {
    builder_emit(builder, OP_RETURN, result, 0, 0);
    builder_release(builder, routine->mark);
    builder->scratch = routine->scratch;
    builder_bind(builder, &routine->past);
    return routine->address;
}

void builder_drop_routine(Builder *builder, Routine *routine) {
    builder_rewind(builder, routine->start);
    builder_release(builder, routine->mark);
    builder->scratch = routine->scratch;
    builder->fence = routine->fence;
    builder->counted_at = routine->counted_at;
    builder->counted = routine->counted;
}

void builder_counted(Builder *builder, int32_t counter) {
    builder->counted = counter;
    builder->counted_at = builder_here(builder);
}

void builder_count(Builder *builder, int32_t counter) {
    if (builder->fusing && builder->counted_at == builder_here(builder)) {
        CounterAlias counter_alias = {counter, builder->counted};
        g_array_append_val(builder->counter_aliases, counter_alias);
        return;
    }
    builder_emit(builder, OP_COUNT, counter, 0, 0);
    builder_counted(builder, counter);
}
