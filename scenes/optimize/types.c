/* Type inference by abstract interpretation: it sweeps over the code until it reaches a fixpoint,
 * where no slot's type grows any more. */
#include "scenes/optimize/types.h"

#include "model/program/control_flow.h"
#include "model/value/js_ops.h"

#include <string.h>

enum { MOST_FACTS = 24, MOST_SWEEPS = 40, KIND_BITS = 21 };
#define LARGEST_MODEST 1e100

static const Type ANYTHING = {UINT32_MAX, UINT32_MAX};

typedef struct {
    int32_t slot;
    Type type;
} Fact;

typedef struct {
    int32_t count;
    Fact at[MOST_FACTS];
} Facts;

/* The facts that hold however play comes to the start of a block. */
typedef struct {
    int32_t first, count; /* in the pool; `count` is -1 until the block has been reached */
} Block;

struct Types {
    const Program *program;
    uint8_t *arrivals;
    Type *ever;        /* by slot, constants included; a column's is at its first slot */
    uint32_t recycled; /* the kinds whose entities may be removed, so that their rows are reused */
    Block *blocks;     /* by address */
    GArray *pool;      /* of Fact */
    Facts facts;       /* at the present instruction */
    bool has_grown;
};

/* A kind that has no bit of its own could be any. */
static uint32_t kind_bit(int32_t kind) {
    return kind < KIND_BITS ? (uint32_t)TYPE_FIRST_KIND << kind : TYPE_ENTITY;
}

static uint32_t kind_with_player(const Types *types, int32_t kind) {
    bool is_players = types->program->entities.row_kinds[PLAYER_ROW] == kind;
    return kind_bit(kind) | (is_players ? TYPE_PLAYER : 0);
}

bool types_may_be_kind(const Types *types, Type type, int32_t kind) {
    return type.self & kind_with_player(types, kind);
}

bool types_may_miss_kind(const Types *types, Type type, int32_t kind) {
    return kind >= KIND_BITS || !type_within(type, kind_with_player(types, kind));
}

static Type type_of_value(const Program *program, Value value) {
    if (value_is_number(value))
        return (Type){!value.bits                            ? TYPE_ZERO
                      : fabs(value.number) <= LARGEST_MODEST ? TYPE_MODEST
                                                             : TYPE_NUMBER,
                      0};
    if (value_is(value, TAG_SYMBOL) || value_is(value, TAG_SCRIPT)) return (Type){TYPE_SYMBOL, 0};
    if (value_is_text(value)) return (Type){TYPE_FIXED_TEXT, 0};
    if (value_is(value, TAG_ENTITY))
        return (Type){value_row(value) == PLAYER_ROW ? TYPE_PLAYER : TYPE_THING, 0};
    if (!value_is(value, TAG_FIXED_LIST)) return (Type){TYPE_OTHER, 0};
    Type list = {TYPE_LIST, 0};
    for (uint32_t i = 1; i <= list_length(value); i++)
        list.members |= type_of_value(program, program->fixed_lists[list_offset(value) + i]).self;
    return list;
}

static Type *ever_of(const Types *types, int32_t slot) {
    int32_t column = program_column_of(types->program, slot);
    return &types->ever[types->program->constant_count + (column < 0 ? slot : column)];
}

static int32_t find_fact(const Facts *facts, int32_t slot) {
    int32_t i = facts->count - 1;
    while (i >= 0 && facts->at[i].slot != slot) i--;
    return i;
}

Type types_of(const Types *types, int32_t slot) {
    int32_t i = slot < 0 ? -1 : find_fact(&types->facts, slot);
    return i < 0 ? *ever_of(types, slot) : types->facts.at[i].type;
}

static void grow(Types *types, Type *type, Type more) {
    types->has_grown |= (more.self & ~type->self) || (more.members & ~type->members);
    type->self |= more.self;
    type->members |= more.members;
}

/* What the type becomes once entities of those kinds may have been created. */
static Type aged(Type type, uint32_t kinds) {
    if (type.self & kinds) type.self |= TYPE_STALE;
    if (type.members & kinds) type.members |= TYPE_STALE;
    return type;
}

static void drop_fact(Facts *facts, int32_t i) {
    memmove(facts->at + i, facts->at + i + 1, (size_t)(--facts->count - i) * sizeof(Fact));
}

/* No fact is kept of a slot that can change with no instruction naming it. */
static void learn(Types *types, int32_t slot, Type type) {
    const Program *program = types->program;
    Facts *facts = &types->facts;
    int32_t old = find_fact(facts, slot);
    if (old >= 0) drop_fact(facts, old);
    if (slot < SLOTS_FIXED || program_column_of(program, slot) >= 0) return;
    if (facts->count == MOST_FACTS) drop_fact(facts, 0);
    facts->at[facts->count++] = (Fact){slot, type};
}

static void assign(Types *types, int32_t slot, Type type) {
    if (slot < 0) return; /* A spare slot may be a constant that nothing writes. */
    grow(types, ever_of(types, slot), aged(type, types->recycled));
    learn(types, slot, type);
}

/* Where two control-flow edges meet, a fact about a slot is kept only if both edges have one. */
static void go_to(Types *types, int32_t address, const Facts *facts) {
    Block *block = &types->blocks[address];
    if (block->count < 0) {
        *block = (Block){(int32_t)types->pool->len, facts->count};
        g_array_append_vals(types->pool, facts->at, (guint)facts->count);
        types->has_grown = true;
        return;
    }
    for (int32_t i = block->count; i-- > 0;) {
        Fact *kept = &g_array_index(types->pool, Fact, block->first);
        /* Two edges have mostly the same facts, in the same order. */
        bool is_in_step = i < facts->count && facts->at[i].slot == kept[i].slot;
        int32_t found = is_in_step ? i : find_fact(facts, kept[i].slot);
        if (found >= 0) {
            grow(types, &kept[i].type, facts->at[found].type);
            continue;
        }
        kept[i] = kept[--block->count];
        types->has_grown = true;
    }
}

static Type member_of(Type list) {
    return (Type){list.members, list.members & TYPE_LIST ? UINT32_MAX : 0};
}

static Type list_of(uint32_t members) { return (Type){TYPE_ZERO | TYPE_LIST, members}; }

/* What a value adds to a list: its members if it is a list, and otherwise itself. */
static uint32_t as_members(Type type) { return type.members | (type.self & ~(uint32_t)TYPE_LIST); }

static Type result_of_js(const Types *types, const Instruction *at) {
    JsOp op = (JsOp)at->d;
    uint32_t left = types_of(types, at->b).self, right = types_of(types, at->c).self;
    if (js_op_is_test(op)) return (Type){TYPE_ZERO | TYPE_MODEST, 0};
    if (op == JS_OR_ZERO || op == JS_PLAIN) return (Type){left | TYPE_NUMERIC | TYPE_OTHER, 0};
    bool joins = (left | right) & (TYPE_TEXT | TYPE_FIXED_TEXT | TYPE_SYMBOL);
    if (js_op_gives_float(op) || op == JS_BOOLEAN || (op == JS_ADD && !joins))
        return (Type){TYPE_NUMERIC | TYPE_OTHER, 0};
    bool makes_text = op != JS_ADOPT || left & TYPE_SYMBOL;
    return (Type){left | TYPE_NUMERIC | TYPE_OTHER | (makes_text ? TYPE_TEXT : 0), 0};
}

static Type result_of(const Types *types, const Instruction *at) {
    if (op_has(at->op, GIVES_NUMBER)) return (Type){TYPE_NUMERIC, 0};
    if (op_has(at->op, GIVES_MODEST)) return (Type){TYPE_ZERO | TYPE_MODEST, 0};
    if (op_has(at->op, GIVES_STRING)) return (Type){TYPE_TEXT, 0};
    if (op_has(at->op, IS_FLOAT)) return (Type){TYPE_NUMERIC | TYPE_OTHER, 0};
    switch (at->op) {
    case OP_JS: return result_of_js(types, at);
    case OP_MOVE: return types_of(types, at->b);
    case OP_GET: return *ever_of(types, at->c);
    case OP_CREATE: return (Type){kind_bit(at->b), 0};
    case OP_LIST: return list_of(0);
    case OP_APPEND: return list_of(types_of(types, at->a).members | types_of(types, at->b).self);
    case OP_SEAL: return list_of(types_of(types, at->a).members);
    case OP_NEXT: return member_of(types_of(types, at->b));
    case OP_SORT:
    case OP_TAKE:
    case OP_WITHOUT: return list_of(types_of(types, at->b).members);
    case OP_ITEM: {
        Type member = member_of(types_of(types, at->b));
        member.self |= TYPE_ZERO;
        return member;
    }
    case OP_WITH: {
        /* A 0 is an empty list here, and no member. */
        uint32_t more = as_members(types_of(types, at->c));
        more = (more & ~(uint32_t)TYPE_ZERO) | (types_of(types, at->c).members & TYPE_ZERO);
        return list_of(types_of(types, at->b).members | more);
    }
    case OP_INCLUDE:
        return list_of(types_of(types, at->b).members | as_members(types_of(types, at->c)));
    case OP_INHERIT: {
        Type before = *ever_of(types, at->a);
        before.self |= TYPE_ZERO;
        return before;
    }
    default: return ANYTHING;
    }
}

static void write_results(Types *types, const Instruction *at) {
    for (int which = 0; which < OPERANDS; which++) {
        Role role = operand_role(at, which);
        if (role_writes(role))
            assign(types, operand_of(at, which),
                   which == OPERAND_A || op_has(at->op, GIVES_NUMBER) ? result_of(types, at)
                                                                      : (Type){TYPE_OTHER, 0});
        else if (role == ROLE_REF)
            assign(types, operand_of(at, which), ANYTHING);
        else if (role_writes_column(role))
            assign(types, operand_of(at, which), types_of(types, at->a));
    }
}

static bool is_local(const Program *program, int32_t slot) {
    return program->is_scratch[slot] ||
           (slot >= program->first_letter && slot < program->first_letter + program->letter_count);
}

/* Forgets what the instruction may make untrue without naming it. */
static void take_side_effects(Types *types, const Instruction *at) {
    Facts *facts = &types->facts;
    if (op_has(at->op, RUNS_SCRIPTS) || at->op == OP_STORE) facts->count = 0;
    /* A routine has scratch of its own, and may draw an assumption afresh. */
    for (int32_t i = facts->count; op_has(at->op, RUNS_ROUTINES) && i-- > 0;)
        if (!is_local(types->program, facts->at[i].slot)) drop_fact(facts, i);
    for (int32_t i = 0; at->op == OP_CREATE && i < facts->count; i++)
        facts->at[i].type = aged(facts->at[i].type, kind_bit(at->b) & types->recycled);
    if (at->op != OP_REMOVE) return;
    uint32_t kinds = types_of(types, at->a).self & ~(uint32_t)(TYPE_FIRST_KIND - 1);
    types->has_grown |= (kinds & ~types->recycled) != 0;
    types->recycled |= kinds;
}

static bool test_kind(Types *types, const Instruction *at) {
    Type type = types_of(types, at->a);
    if (types_may_miss_kind(types, type, at->b)) go_to(types, at->c, &types->facts);
    if (at->a >= 0) learn(types, at->a, (Type){type.self & kind_with_player(types, at->b), 0});
    return types_may_be_kind(types, type, at->b);
}

/* Returns whether play can go on to the next address. */
static bool step(Types *types, int32_t address) {
    const Instruction *at = &types->program->code[address];
    /* A memo gives just what the code after its RECALL would, so that code alone is followed. */
    if (at->op == OP_RECALL) return true;
    if (at->op == OP_UNLESS_KIND) return test_kind(types, at);
    if (op_has(at->op, WRITES_ONLY_IF_IT_JUMPS)) {
        Facts before = types->facts;
        write_results(types, at);
        go_to(types, at->c, &types->facts);
        types->facts = before;
        return true;
    }
    take_side_effects(types, at);
    write_results(types, at);
    if (op_jumps(at->op)) {
        EACH_SUCCESSOR(types->program, address, next) {
            if (next.step > 1 || op_has(at->op, NEVER_GOES_ON))
                go_to(types, next.to, &types->facts);
        }
    }
    return !op_has(at->op, NEVER_GOES_ON);
}

void types_walk(Types *types, void (*visit)(void *context, const Types *types, int32_t address),
                void *context) {
    Facts *facts = &types->facts;
    bool reached = false;
    for (int32_t address = 0; address < types->program->code_size; address++) {
        if (types->arrivals[address]) {
            if (reached) go_to(types, address, facts);
            Block block = types->blocks[address];
            reached = block.count >= 0;
            for (facts->count = 0; facts->count < block.count; facts->count++)
                facts->at[facts->count] =
                    g_array_index(types->pool, Fact, block.first + facts->count);
        }
        if (!reached) continue;
        if (visit) visit(context, types, address);
        reached = step(types, address);
    }
}

static void start_types(Types *types) {
    const Program *program = types->program;
    for (int32_t slot = -program->constant_count; slot < program->slot_count; slot++)
        grow(types, ever_of(types, slot), type_of_value(program, program_value(program, slot)));
    *ever_of(types, SLOT_YEAR) = *ever_of(types, SLOT_TURN) = (Type){TYPE_ZERO | TYPE_MODEST, 0};
    *ever_of(types, SLOT_SUBJECT) = ANYTHING;
    for (int32_t i = 0; i < program->entities.kind_count; i++)
        *ever_of(types, program->entities.kinds[i].list) = list_of(kind_bit(i));
    for (int32_t address = 0; address < program->code_size; address++)
        types->blocks[address] = (Block){0, types->arrivals[address] & ARRIVAL_ENTRY ? 0 : -1};
}

Types *types_infer(const Program *program) {
    Types *types = g_new0(Types, 1);
    types->program = program;
    types->arrivals = program_arrivals(program);
    types->ever = g_new0(Type, (gsize)program->constant_count + (gsize)program->slot_count);
    types->blocks = g_new(Block, (gsize)program->code_size);
    types->pool = g_array_new(FALSE, FALSE, sizeof(Fact));
    start_types(types);
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        types->has_grown = false;
        types_walk(types, NULL, NULL);
        if (!types->has_grown) return types;
    }
    types_free(types);
    return NULL;
}

void types_free(Types *types) {
    g_free(types->arrivals);
    g_free(types->ever);
    g_free(types->blocks);
    g_array_unref(types->pool);
    g_free(types);
}
