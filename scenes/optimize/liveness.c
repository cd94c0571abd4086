/* Finds live slots by a backward data-flow analysis, repeated until nothing changes.
 *
 * The compiler keeps no scratch from one script to the next, so nothing is live where a script
 * ends. Everything is live where play may go on at an address that is not known. */
#include "scenes/optimize/liveness.h"

#include "model/program/control_flow.h"

#include <string.h>

enum { MOST_SWEEPS = 20 };

static uint64_t bit_of(const Liveness *liveness, int32_t slot) {
    return slot < 0 ? 0 : liveness->bit_of[slot];
}

static uint64_t live_before(const Liveness *liveness, int32_t address) {
    const Program *program = liveness->program;
    const Instruction *at = &program->code[address];
    if (op_has(at->op, RESUMES)) return UINT64_MAX;
    uint64_t read = 0, written = 0, live = 0;
    for (int which = 0; which < OPERANDS; which++) {
        Role role = operand_role(at, which);
        if (role_reads(role)) read |= bit_of(liveness, operand_of(at, which));
        if (role == ROLE_OUT) written |= bit_of(liveness, operand_of(at, which));
    }
    if (at->op == OP_MENU) {
        const Menu *menu = &program->menus[at->a];
        for (int32_t i = 0; i < menu->offer_count; i++)
            read |= bit_of(liveness, program->offers[menu->first_offer + i].guard.slot);
    }
    EACH_SUCCESSOR(program, address, next) {
        bool writes = !op_has(at->op, WRITES_ONLY_IF_IT_JUMPS) || next.step > 1;
        live |= liveness->before[next.to] & ~(writes ? written : 0);
    }
    return live | read;
}

Liveness liveness_find(const Program *program) {
    Liveness liveness = {program, g_new0(uint64_t, (gsize)program->slot_count),
                         g_new0(uint64_t, (gsize)program->code_size)};
    uint64_t bit = 1;
    for (int32_t slot = 0; slot < program->slot_count; slot++) {
        if (!program->is_scratch[slot]) continue;
        liveness.bit_of[slot] = bit;
        bit <<= 1;
    }
    for (const Instruction *at = program->code; at < program->code + program->code_size; at++)
        if (operand_role(at, OPERAND_B) == ROLE_REF) liveness.bit_of[at->b] = 0;
    bool changed = true;
    for (int sweep = 0; changed && sweep < MOST_SWEEPS; sweep++) {
        changed = false;
        for (int32_t address = program->code_size; address-- > 0;) {
            uint64_t live = live_before(&liveness, address);
            changed |= live != liveness.before[address];
            liveness.before[address] = live;
        }
    }
    /* A long chain of backward jumps would take a sweep for each, so it gets the safe answer. */
    if (changed) memset(liveness.before, 0xFF, (size_t)program->code_size * sizeof(uint64_t));
    return liveness;
}

void liveness_clear(Liveness *liveness) {
    g_free(liveness->bit_of);
    g_free(liveness->before);
}
