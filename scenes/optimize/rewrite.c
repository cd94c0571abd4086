/* Lays edited code out afresh, and relocates every address in the program. */
#include "scenes/optimize/rewrite.h"

#include <string.h>

typedef struct {
    int32_t address, skips;
    Instruction added;
} Insertion;

Rewrite rewrite_begin(Program *program) {
    return (Rewrite){program, program_arrivals(program), g_new0(bool, (gsize)program->code_size),
                     g_array_new(FALSE, FALSE, sizeof(Insertion))};
}

void rewrite_insert(Rewrite *rewrite, int32_t address, Instruction added, int32_t skips) {
    GArray *insertions = rewrite->insertions;
    g_assert(!insertions->len ||
             g_array_index(insertions, Insertion, insertions->len - 1).address <= address);
    Insertion insertion = {address, skips, added};
    g_array_append_val(insertions, insertion);
}

static void relocate(void *moved, int32_t *address, bool is_offer G_GNUC_UNUSED) {
    *address = ((const int32_t *)moved)[*address];
}

static void lay_out(const Rewrite *rewrite, int32_t *moved, Instruction *code, CodePlace *sites) {
    const Program *program = rewrite->program;
    guint next = 0;
    int32_t size = 0;
    for (int32_t address = 0; address < program->code_size; address++) {
        for (; next < rewrite->insertions->len; next++, size++) {
            const Insertion *insertion = &g_array_index(rewrite->insertions, Insertion, next);
            if (insertion->address != address) break;
            code[size] = insertion->added;
            sites[size] = program->sites[address];
            if (op_jumps(code[size].op)) code[size].c = size + 1 + insertion->skips;
        }
        if (rewrite->dropped[address]) continue;
        Instruction *at = &code[size];
        *at = program->code[address];
        sites[size++] = program->sites[address];
        Role role = operand_role(at, OPERAND_C);
        if (role == ROLE_TO || (role == ROLE_ROUTINE && at->c != NO_ROUTINE)) at->c = moved[at->c];
    }
}

void rewrite_finish(Rewrite *rewrite) {
    Program *program = rewrite->program;
    /* The last instruction stays, so that every address has somewhere to move to. */
    rewrite->dropped[program->code_size - 1] = false;
    g_autofree int32_t *moved = g_new(int32_t, (gsize)program->code_size);
    int32_t size = 0;
    guint next = 0;
    for (int32_t address = 0; address < program->code_size; address++) {
        moved[address] = size;
        for (; next < rewrite->insertions->len &&
               g_array_index(rewrite->insertions, Insertion, next).address == address;
             next++)
            size++;
        size += !rewrite->dropped[address];
    }
    if (next || size != program->code_size) {
        Instruction *code = program_alloc(program, (size_t)size, sizeof(Instruction));
        CodePlace *sites = program_alloc(program, (size_t)size, sizeof(CodePlace));
        lay_out(rewrite, moved, code, sites);
        program_each_address(program, relocate, moved);
        program_release(program, program->code);
        program_release(program, program->sites);
        program->code = code;
        program->sites = sites;
        program->code_size = size;
    }
    g_free(rewrite->arrivals);
    g_free(rewrite->dropped);
    g_array_unref(rewrite->insertions);
}

static void grow_start(Program *program, int32_t constants, int32_t slots) {
    size_t before = (size_t)program->constant_count + (size_t)program->slot_count;
    Value *start = program_alloc(program, before + (size_t)(constants + slots), sizeof(Value));
    memcpy(start + constants, program->start, before * sizeof(Value));
    program_release(program, program->start);
    program->start = start;
    program->constant_count += constants;
    program->slot_count += slots;
}

int32_t rewrite_add_slots(Program *program, int32_t count) {
    int32_t first = program->slot_count;
    grow_start(program, 0, count);
    bool *is_scratch = program_alloc(program, (size_t)program->slot_count, sizeof(bool));
    memcpy(is_scratch, program->is_scratch, (size_t)first * sizeof(bool));
    program_release(program, program->is_scratch);
    program->is_scratch = is_scratch;
    return first;
}

int32_t rewrite_constant(Program *program, Value value) {
    for (int32_t slot = -1; slot >= -program->constant_count; slot--)
        if (program_value(program, slot).bits == value.bits) return slot;
    grow_start(program, 1, 0);
    program->start[0] = value;
    return -program->constant_count;
}
