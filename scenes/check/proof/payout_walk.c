/* Finds what an instruction reads, by following scratch slots back to their reaching definitions.
 */
#include "scenes/check/proof/payout_walk.h"

Reading add_reads(const LineFacts *facts, int32_t address, Found *variables) {
    const Program *program = facts->program;
    g_auto(Found) steps = found_new();
    found_add(&steps, address);
    Reading reading = {0};
    for (guint i = 0; i < steps.list->len && i < LONGEST_WALK; i++) {
        const Instruction *at = &program->code[nth(&steps, i)];
        const int32_t operands[OPERANDS] = {at->a, at->b, at->c, at->d};
        reading.rolls |= op_has(at->op, ROLLS);
        for (int j = 0; j < OPERANDS; j++) {
            Role role = OP_FACTS[at->op].roles[j];
            bool is_column = role == ROLE_COL_IN;
            if (!is_column && role != ROLE_IN && (role != ROLE_IO || op_has(at->op, ROLLS)))
                continue;
            int32_t slot = operands[j];
            if (slot < 0) {
                reading.size = fmax(reading.size, fabs(number_in(program_value(program, slot))));
            } else if (is_column || fixpoint_life(facts->fixpoint, slot) != SLOT_SCRATCH) {
                found_add(variables, variable_of(program, slot));
                reading.size = fmax(reading.size, facts->sizes[variable_of(program, slot)]);
            } else {
                g_autoptr(GArray) made = reaching_definitions(facts, slot, nth(&steps, i));
                for (guint k = 0; k < made->len; k++)
                    found_add(&steps, g_array_index(made, int32_t, k));
            }
        }
    }
    return reading;
}

bool is_test(const LineFacts *facts, int32_t address) {
    Effect effect = cfg_effect(&facts->fixpoint->cfg, address);
    return effect.jumps && effect.goes_on && facts->program->code[address].op != OP_CALL;
}
