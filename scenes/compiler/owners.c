/* Identifies the owner of a field by value numbering. A slot is followed backwards through copies
 * and reads of fields, to a constant or to the instruction in the opening that made its value. */
#include "scenes/compiler/owners.h"

#include "model/program/control_flow.h"

enum { LONGEST_CHAIN = 16, NO_ASSIGNMENT = -1 };

/* The least and greatest address from which play can jump to an instruction. */
typedef struct {
    int32_t first, last;
} Jumps;

struct Owners {
    const Program *program;
    int32_t opening_end;
    Jumps *jumps; /* by address */
};

Owners *owners_new(const Program *program, int32_t opening_end) {
    Jumps *jumps = g_new0(Jumps, (gsize)program->code_size + 1);
    for (int32_t at = 0; at <= program->code_size; at++) jumps[at] = (Jumps){INT32_MAX, -1};
    for (int32_t at = 0; at < program->code_size; at++) {
        EACH_SUCCESSOR(program, at, next) {
            Jumps *to = &jumps[next.to];
            *to = (Jumps){MIN(to->first, at), at};
        }
    }
    return g_memdup2(&(Owners){program, opening_end, jumps}, sizeof(Owners));
}

void owners_free(Owners *owners) {
    g_free(owners->jumps);
    g_free(owners);
}

static bool is_in_opening(const Owners *owners, int32_t address) {
    return address >= owners->program->entry && address < owners->opening_end;
}

static bool may_write(const Program *program, const Instruction *at, Slot slot) {
    return instruction_writes(at, slot) ||
           (at->op == OP_SET && at->c == program_column_of(program, slot));
}

static bool runs_other_code(Op op) {
    return op == OP_CALL || op == OP_HOOK || op == OP_DRAW || op == OP_DUE || op == OP_MENU ||
           op == OP_ASK;
}

/* The nearest instruction that may assign the slot, if every way to the address passes it. */
static int32_t assignment_before(const Owners *owners, Slot slot, int32_t address) {
    const Program *program = owners->program;
    int32_t earliest = address;
    for (int32_t at = address; at > 0; at--) {
        Jumps jumps = owners->jumps[at];
        if (jumps.last < 0 || jumps.last >= address) break;
        earliest = MIN(earliest, jumps.first);
        const Instruction *before = &program->code[at - 1];
        if (may_write(program, before, slot)) return earliest >= at - 1 ? at - 1 : NO_ASSIGNMENT;
        if (runs_other_code((Op)before->op)) break;
    }
    return NO_ASSIGNMENT;
}

/* Whether the opening comes to the address with no entity in the slot. */
static bool is_yet_to_be_given(const Owners *owners, Slot slot, int32_t address) {
    const Program *program = owners->program;
    for (const Instruction *at = program->code + program->entry; at < program->code + address; at++)
        if (may_write(program, at, slot) || runs_other_code((Op)at->op)) return false;
    return !value_is(program_value(program, slot), TAG_ENTITY);
}

/* The top bit is set, so that it is no row. */
static OwnerId derived_id(OwnerId from, int32_t step) {
    OwnerId id =
        (from * UINT64_C(0x9e3779b97f4a7c15) + (uint64_t)step) * UINT64_C(0xbf58476d1ce4e5b9);
    return (id ^ id >> 31) | UINT64_C(1) << 63;
}

int32_t owner_row(OwnerId owner) { return owner <= INT32_MAX ? (int32_t)owner : 0; }

static OwnerId identify(const Owners *owners, Slot slot, int32_t address, GHashTable *assumed,
                        int depth) {
    const Program *program = owners->program;
    if (slot < 0) {
        Value value = program_value(program, slot);
        return value_is(value, TAG_ENTITY) ? (OwnerId)value_row(value) : NO_OWNER;
    }
    if (depth++ == LONGEST_CHAIN) return UNKNOWN_OWNER;
    int32_t assigned = assignment_before(owners, slot, address);
    if (assigned == NO_ASSIGNMENT && !is_in_opening(owners, address)) {
        g_hash_table_add(assumed, GINT_TO_POINTER(slot));
        assigned = assignment_before(owners, slot, owners->opening_end);
    }
    if (assigned == NO_ASSIGNMENT)
        return is_in_opening(owners, address) && is_yet_to_be_given(owners, slot, address)
                   ? NO_OWNER
                   : UNKNOWN_OWNER;
    const Instruction *at = &program->code[assigned];
    if (at->op == OP_MOVE) return identify(owners, at->b, assigned, assumed, depth);
    if (at->op != OP_GET)
        return is_in_opening(owners, assigned) ? derived_id(UNKNOWN_OWNER, assigned)
                                               : UNKNOWN_OWNER;
    OwnerId holder = identify(owners, at->b, assigned, assumed, depth);
    if (holder == UNKNOWN_OWNER || holder == NO_OWNER) return holder;
    if (owner_row(holder))
        return identify(owners, at->c + owner_row(holder), assigned, assumed, depth);
    /* A column's first slot belongs to no row, so it stands for the whole column. */
    g_hash_table_add(assumed, GINT_TO_POINTER(at->c));
    return derived_id(holder, at->c);
}

OwnerId owners_identify(const Owners *owners, Slot slot, int32_t address, GHashTable *assumed) {
    return identify(owners, slot, address, assumed, 0);
}

bool owners_upset_by(const Owners *owners, int32_t address, GHashTable *assumed) {
    if (is_in_opening(owners, address)) return false;
    const Instruction *at = &owners->program->code[address];
    GHashTableIter each;
    g_hash_table_iter_init(&each, assumed);
    for (gpointer slot; g_hash_table_iter_next(&each, &slot, NULL);)
        if (may_write(owners->program, at, GPOINTER_TO_INT(slot))) return true;
    return false;
}
