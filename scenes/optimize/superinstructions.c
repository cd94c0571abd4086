/* Makes the interpreter's copy of the code, by matching the table of superinstructions at each
 * address. */
#include "model/program/superinstructions.h"

#include "scenes/optimize/passes.h"

#include <string.h>

enum { OPERAND_NONE = -1, LONGEST_SEQUENCE = 3 };

typedef struct {
    int32_t length;
    Op ops[LONGEST_SEQUENCE];
    int links[LONGEST_SEQUENCE]; /* the operand that reads the result of the instruction before */
} Sequence;

#define PAIR_ROW(first, second, link)                                                              \
    {2, {OP_##first, OP_##second}, {OPERAND_NONE, OPERAND_##link}},
#define TRIPLE_ROW(first, second, link, third, next_link)                                          \
    {3, {OP_##first, OP_##second, OP_##third}, {OPERAND_NONE, OPERAND_##link, OPERAND_##next_link}},
static const Sequence SEQUENCES[] = {SUPERINSTRUCTIONS(PAIR_ROW, TRIPLE_ROW)};

static bool starts_with(const Instruction *at, const Instruction *end, const Sequence *sequence) {
    for (int32_t i = 0; i < sequence->length; i++) {
        int link = sequence->links[i];
        if (at + i == end || at[i].op != sequence->ops[i] ||
            (link != OPERAND_NONE && operand_of(&at[i], link) != at[i - 1].a))
            return false;
    }
    return true;
}

void choose_superinstructions(Program *program) {
    Instruction *code = program_alloc(program, (size_t)program->code_size, sizeof(Instruction));
    const Instruction *end = code + program->code_size;
    memcpy(code, program->code, (size_t)program->code_size * sizeof(Instruction));
    for (Instruction *at = code + 1; at < end; at++) {
        if ((at->op != OP_ADD && at->op != OP_MULTIPLY) || at->c != at[-1].a) continue;
        at->c = at->b;
        at->b = at[-1].a;
    }
    bool can_start[OP_KINDS] = {false};
    for (size_t i = 0; i < G_N_ELEMENTS(SEQUENCES); i++) can_start[SEQUENCES[i].ops[0]] = true;
    for (Instruction *at = code; at < end; at++) {
        if (!can_start[at->op]) continue;
        size_t i = 0;
        while (i < G_N_ELEMENTS(SEQUENCES) && !starts_with(at, end, &SEQUENCES[i])) i++;
        if (i < G_N_ELEMENTS(SEQUENCES)) at->op = (uint8_t)(OP_KINDS + i);
    }
    program->super_code = code;
}
