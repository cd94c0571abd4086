/* Templates for what is larger than a number: entities' fields, lists and memos. */
#include "sim/jit/emit.h"
#include "sim/vm/ops.h"

static Operand field(int32_t column) { return x86_indexed(slot(column), ROW); }

/* Leaves the row in ROW, if the slot holds 0 or an entity that has its row. */
static void find_row(Emitter *e, int32_t entity, bool is_known) {
    if (e->row_of == entity) return;
    const Entities *entities = &e->program->entities;
    op(e, X_LOAD16, ROW, slot(entity));
    e->row_of = entity;
    e->row_is_entitys = false;
    if (is_known) return;
    x86_sum(e->code, SUM_CMP, x86_register(ROW), entities->row_count);
    emit_bail(e, AT_OR_ABOVE);
    op(e, X_LOAD, RAX, slot(entity));
    op(e, X_CMP, RAX, field(entities->identities));
    emit_bail(e, DIFFERENT);
}

static void read_field(Emitter *e, const Instruction *at, int32_t column) {
    find_row(e, at->b, at->op == OP_GET_FIELD);
    Register holder = emit_fresh(e);
    op(e, X_LOADSD, holder, field(column));
    emit_store(e, at->a, holder);
}

/* A field of the player's is also a slot, of which a register or ROW may hold an old value. */
static void write_field(Emitter *e, int32_t column, Register holder) {
    op(e, X_STORESD, holder, field(column));
    for (int i = 0; i < XMM_REGISTERS; i++)
        if (e->held[i] >= 0 && program_column_of(e->program, e->held[i]) == column)
            e->held[i] = NO_SLOT;
    if (e->row_of >= 0 && program_column_of(e->program, e->row_of) == column) e->row_of = NO_SLOT;
}

static void set_field(Emitter *e, const Instruction *at) {
    find_row(e, at->b, at->op == OP_SET_FIELD);
    if (at->op == OP_SET && !e->row_is_entitys) {
        between(e, X_TEST32, ROW, ROW);
        emit_bail(e, SAME);
    }
    e->row_is_entitys = true;
    write_field(e, at->c, emit_load(e, at->a));
}

static void add_to_field(Emitter *e, const Instruction *at) {
    find_row(e, at->b, true);
    op(e, X_LOADSD, XMM0, field(at->c));
    op(e, X_ADDSD, XMM0, emit_number(e, at->a));
    emit_check_number(e, XMM0);
    write_field(e, at->c, XMM0);
}

/* A kind's rows follow one another, but for the player's, which comes first of all. */
static void test_kind(Emitter *e, const Instruction *at) {
    const Entities *entities = &e->program->entities;
    const Kind *kind = &entities->kinds[at->b];
    find_row(e, at->a, false);
    guint is_player = 0;
    if (entities->row_kinds[PLAYER_ROW] == at->b) {
        x86_sum(e->code, SUM_CMP, x86_register(ROW), PLAYER_ROW);
        is_player = x86_jump(e->code, SAME, 0);
    }
    op(e, X_LEA, RAX, x86_memory(ROW, -kind->first_row));
    x86_sum(e->code, SUM_CMP, x86_register(RAX), kind->most);
    emit_jump(e, AT_OR_ABOVE, at->c);
    if (is_player) emit_land(e, is_player);
}

/* Bails unless RAX is a list or 0. Uses RDX. */
static void check_list(Emitter *e) {
    between(e, X_LOAD, RDX, RAX);
    x86_shift(e->code, SHIFT_SHR, RDX, VALUE_TAG_SHIFT + 1);
    x86_sum(e->code, SUM_CMP, x86_register(RDX), TAG_LIST >> 1);
    guint is_list = x86_jump(e->code, SAME, 0);
    between(e, X_TEST, RAX, RAX);
    emit_bail(e, DIFFERENT);
    emit_land(e, is_list);
}

static void length_of(Emitter *e, Register to) {
    if (to != RAX) between(e, X_LOAD32, to, RAX);
    x86_sum(e->code, SUM_AND, x86_register(to), (1 << LIST_LENGTH_BITS) - 1);
}

/* As list_offset, of RAX. */
static void offset_of(Emitter *e) {
    x86_shift(e->code, SHIFT_SHL, RAX, 64 - VALUE_TAG_SHIFT);
    x86_shift(e->code, SHIFT_SHR, RAX, 64 - VALUE_TAG_SHIFT + LIST_LENGTH_BITS);
}

/* Turns the list in RAX into the address of its header. Uses RDX. */
static void find_header(Emitter *e) {
    offset_of(e);
    op(e, X_LOAD, RDX, IN_GAME(heap));
    op(e, X_LEA, RAX, x86_indexed(x86_memory(RDX, 0), RAX));
}

static void next_member(Emitter *e, const Instruction *at) {
    op(e, X_LOAD32, RDX, slot(at->b));
    op(e, X_LOAD, RCX, slot(at->d));
    x86_sum(e->code, SUM_AND, x86_register(RDX), (1 << LIST_LENGTH_BITS) - 1);
    between(e, X_CMP32, RCX, RDX);
    guint done = x86_jump(e->code, AT_OR_ABOVE, 0);
    /* The interpreter faults whether it finds no steps left or fewer. */
    x86_sum(e->code, SUM_SUB, IN_GAME(state.steps_left), 1);
    emit_bail(e, LESS);
    x86_sum(e->code, SUM_ADD, x86_register(RCX), 1);
    op(e, X_STORE, RCX, slot(at->d));
    op(e, X_LOAD, RAX, slot(at->b));
    offset_of(e);
    between(e, X_ADD, RAX, RCX);
    op(e, X_LOAD, RDX, IN_GAME(heap));
    op(e, X_LOAD, RAX, x86_indexed(x86_memory(RDX, 0), RAX));
    emit_store_bits(e, at->a);
    emit_jump(e, ALWAYS, at->c);
    emit_land(e, done);
}

static void append(Emitter *e, const Instruction *at) {
    op(e, X_LOAD, RAX, slot(at->a));
    find_header(e);
    op(e, X_LOAD, RCX, x86_memory(RAX, 0));
    op(e, X_LEA, RCX, x86_memory(RCX, 1));
    op(e, X_STORE, RCX, x86_memory(RAX, 0));
    between(e, X_LOAD32, RCX, RCX);
    op(e, X_LOAD, RDX, slot(at->b));
    op(e, X_STORE, RDX, x86_indexed(x86_memory(RAX, 0), RCX));
}

/* A position that is not a member's is left to the interpreter. */
static void item(Emitter *e, const Instruction *at) {
    op(e, X_LOAD, RAX, slot(at->b));
    check_list(e);
    length_of(e, RDX);
    op(e, X_TO_INT, RCX, emit_number(e, at->c));
    op(e, X_LEA, RCX, x86_memory(RCX, -1));
    between(e, X_CMP, RCX, RDX);
    emit_bail(e, AT_OR_ABOVE);
    find_header(e);
    op(e, X_LOAD, RAX, x86_indexed(x86_memory(RAX, sizeof(Value)), RCX));
    emit_store_bits(e, at->a);
}

static void walk(Emitter *e, const Instruction *at) {
    op(e, X_LOAD, RAX, slot(at->b));
    check_list(e);
    op(e, WIDE | X_SET32, 0, slot(at->a));
    x86_bytes(e->code, 0, 4);
    if (at->d) {
        length_of(e, RAX);
        x86_sum(e->code, SUM_CMP, x86_register(RAX), SHORTEST_COMPILED_SCAN);
        emit_jump(e, BELOW, at->c);
        x86_set(e->code, RSI, (uintptr_t)at);
        emit_call(e, (uintptr_t)scan_run);
    }
    emit_jump(e, ALWAYS, at->c);
}

static Operand remembered(uint32_t word) {
    return x86_memory(
        GAME, (int64_t)(offsetof(Game, state.remembered) + (size_t)word * sizeof(uint32_t)));
}

static void recall(Emitter *e, const Instruction *at) {
    int32_t memo = memo_slot(e->program, at->b);
    op(e, X_LOAD32, RCX, IN_GAME(state.steps_left));
    op(e, X_UNARY32, UNARY_TEST, remembered(memo_word(at->b)));
    x86_bytes(e->code, memo_bit(at->b), 4);
    guint out_of_date = x86_jump(e->code, SAME, 0);
    op(e, X_SUB, RCX, slot(memo + MEMO_STEPS));
    emit_bail(e, BELOW);
    op(e, X_STORE32, RCX, IN_GAME(state.steps_left));
    op(e, X_LOAD, RAX, slot(memo + MEMO_VALUE));
    emit_store_bits(e, at->a);
    emit_jump(e, ALWAYS, at->c);
    emit_land(e, out_of_date);
    op(e, X_STORE, RCX, slot(memo + MEMO_STEPS));
}

static void remember(Emitter *e, const Instruction *at) {
    int32_t memo = memo_slot(e->program, at->b);
    op(e, X_LOAD, RAX, slot(at->a));
    op(e, X_STORE, RAX, slot(memo + MEMO_VALUE));
    op(e, X_LOAD32, RAX, IN_GAME(state.steps_left));
    op(e, X_SUB_FROM, RAX, slot(memo + MEMO_STEPS));
    x86_sum(e->code, SUM_OR, remembered(memo_word(at->b)), (int32_t)memo_bit(at->b));
}

static void forget(Emitter *e, const MemoSet *set) {
    for (uint32_t word = 0; word < MEMO_WORDS; word++)
        if (set->words[word])
            x86_sum(e->code, SUM_AND, remembered(word), (int32_t)~set->words[word]);
}

static void keep_best(Emitter *e, const Instruction *at) {
    bool highest = at->op == OP_KEEP_HIGHEST;
    Register value = emit_load(e, at->b);
    op(e, X_LOADSD, XMM0, slot(at->c));
    between(e, X_COMPARESD, value, XMM0);
    emit_bail(e, UNORDERED);
    op(e, X_LOAD, RAX, slot(at->a));
    op(e, X_LOAD_IF + (highest ? ABOVE : BELOW), RAX, slot(at->d));
    emit_store_bits(e, at->a);
    between(e, highest ? X_MAXSD : X_MINSD, XMM0, value);
    emit_store(e, at->c, XMM0);
    e->held[XMM0] = NO_SLOT;
}

bool emit_data(Emitter *e, const Instruction *at) {
    switch (at->op) {
    case OP_GET:
    case OP_GET_FIELD: read_field(e, at, at->c); break;
    case OP_EXISTS: read_field(e, at, e->program->entities.present); break;
    case OP_SET:
    case OP_SET_FIELD: set_field(e, at); break;
    case OP_ADD_FIELD: add_to_field(e, at); break;
    case OP_UNLESS_KIND: test_kind(e, at); break;
    case OP_NEXT: next_member(e, at); break;
    case OP_APPEND: append(e, at); break;
    case OP_ITEM: item(e, at); break;
    case OP_WALK: walk(e, at); break;
    case OP_RECALL: recall(e, at); break;
    case OP_REMEMBER: remember(e, at); break;
    case OP_FORGET: forget(e, &e->program->forgotten[at->a]); break;
    case OP_KEEP_HIGHEST:
    case OP_KEEP_LOWEST: keep_best(e, at); break;
    case OP_LENGTH:
        op(e, X_LOAD, RAX, slot(at->b));
        check_list(e);
        length_of(e, RAX);
        emit_store_whole(e, at->a);
        break;
    default: return false;
    }
    return true;
}
