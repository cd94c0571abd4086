/* Which of an instruction's operands are slots that it reads or writes. */
#pragma once

#include "model/instructions.h"

enum { OPERAND_A = 1, OPERAND_B = 2, OPERAND_C = 4, OPERAND_D = 8 };

typedef struct {
    int reads, writes; /* of those bits */
} Operands;

Operands operands_of(Op op);
int32_t instruction_operand(const Instruction *step, int which);
bool instruction_writes(const Instruction *step, int32_t slot);
