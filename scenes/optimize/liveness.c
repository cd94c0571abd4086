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

/* What an instruction does to the live slots, which is worked out once for all sweeps. */
typedef struct {
    uint64_t read, written;
    int32_t target; /* of its jump, or -1 */
    bool goes_on, writes_if_it_goes_on, is_menu;
} Transfer;

static Transfer transfer_of(const Liveness *liveness, const Instruction *at) {
    Transfer transfer = {.target = op_jumps(at->op) ? at->c : -1,
                         .goes_on = !op_has(at->op, NEVER_GOES_ON),
                         .writes_if_it_goes_on = !op_has(at->op, WRITES_ONLY_IF_IT_JUMPS),
                         .is_menu = operand_role(at, OPERAND_A) == ROLE_MENU};
    if (op_has(at->op, RESUMES)) return (Transfer){.read = UINT64_MAX, .target = -1};
    for (int which = 0; which < OPERANDS; which++) {
        Role role = operand_role(at, which);
        if (role_reads(role)) transfer.read |= bit_of(liveness, operand_of(at, which));
        if (role == ROLE_OUT) transfer.written |= bit_of(liveness, operand_of(at, which));
    }
    if (at->op == OP_MENU) {
        const Program *program = liveness->program;
        const Menu *menu = &program->menus[at->a];
        for (int32_t i = 0; i < menu->offer_count; i++)
            transfer.read |= bit_of(liveness, program->offers[menu->first_offer + i].guard.slot);
    }
    return transfer;
}

static uint64_t live_before(const Liveness *liveness, const Transfer *transfer, int32_t address) {
    uint64_t live = transfer->read, kept = ~transfer->written;
    if (transfer->is_menu) {
        EACH_SUCCESSOR(liveness->program, address, next) live |= liveness->before[next.to] & kept;
        return live;
    }
    if (transfer->target >= 0) live |= liveness->before[transfer->target] & kept;
    if (transfer->goes_on)
        live |=
            liveness->before[address + 1] & (transfer->writes_if_it_goes_on ? kept : UINT64_MAX);
    return live;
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
    g_autofree Transfer *transfers = g_new(Transfer, (gsize)program->code_size);
    for (int32_t address = 0; address < program->code_size; address++)
        transfers[address] = transfer_of(&liveness, &program->code[address]);
    bool changed = true;
    for (int sweep = 0; changed && sweep < MOST_SWEEPS; sweep++) {
        changed = false;
        for (int32_t address = program->code_size; address-- > 0;) {
            uint64_t live = live_before(&liveness, &transfers[address], address);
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
