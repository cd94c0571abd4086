/* Runs the optimizer's passes, each once and in a fixed order. */
#include "scenes/optimize/optimize.h"

#include "scenes/optimize/passes.h"

void optimize_program(Program *program) {
    drop_generation_checks(program);
    /* Memos come before the rest, while equal expressions still have equal code. */
    Memos *memos = memos_choose(program);
    specialize(program);
    simplify(program);
    fuse_instructions(program);
    vectorize(program);
    find_single_rolls(program);
    memos_invalidate(memos, program);
    choose_superinstructions(program);
}
