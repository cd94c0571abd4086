/* Checks each operand of a program against its role in the table of instructions. */
#include "model/program/verify.h"

static bool is_address(const Program *program, int32_t address) {
    return address >= 0 && address < program->code_size;
}

static bool operand_is_sound(const Program *program, Role role, int32_t operand) {
    /* Constants are negative slots, and are shared by every game, so none may be written. */
    if (role_writes(role)) return operand >= 0 && operand < program->slot_count;
    if (role_reads(role))
        return operand >= -program->constant_count && operand < program->slot_count;
    if (role_reads_column(role) || role_writes_column(role))
        return operand >= 0 && operand + program->entities.row_count <= program->slot_count;
    switch (role) {
    case ROLE_TO: return is_address(program, operand);
    case ROLE_ROUTINE: return operand == NO_ROUTINE || is_address(program, operand);
    case ROLE_SCRIPT: return operand >= 0 && operand < program->script_count;
    case ROLE_MENU: return operand >= 0 && operand < program->menu_count;
    default: return true;
    }
}

void program_verify(const Program *program) {
    for (int32_t address = 0; address < program->code_size; address++) {
        const Instruction *at = &program->code[address];
        g_assert(at->op < OP_KINDS);
        for (int which = 0; which < OPERANDS; which++)
            if (!operand_is_sound(program, operand_role(at, which), operand_of(at, which)))
                g_error("operand %c of %s at address %d is out of range", 'a' + which,
                        OP_FACTS[at->op].name, address);
    }
    g_assert(is_address(program, program->entry));
    for (int32_t i = 0; i < program->script_count; i++)
        g_assert(is_address(program, program->scripts[i].entry));
    for (int32_t i = 0; i < program->offer_count; i++)
        g_assert(is_address(program, program->offers[i].target));
}
