/* Recognises the conditions of cards that are a single roll against a constant. */
#include "scenes/optimize/passes.h"

static bool returns(const Program *program, const Instruction *at, bool truth) {
    return at->op == OP_RETURN && at->a < 0 &&
           value_is_true(program_value(program, at->a)) == truth;
}

/* The routine is a roll, a branch to `RETURN 0` unless a relation holds, and then `RETURN 1`. */
static bool read_single_roll(const Program *program, const Instruction *roll,
                             SingleRoll *single_roll) {
    const Instruction *test = roll + 1;
    if ((roll->op != OP_DIE && roll->op != OP_UNIFORM) || !op_is_branch(test->op) ||
        !op_has(test->op, JUMPS_IF_FALSE) || !returns(program, test + 1, true) ||
        !returns(program, &program->code[test->c], false))
        return false;
    Relation relation = op_relation(test->op);
    bool roll_is_left = test->a == roll->a;
    int32_t other = roll_is_left ? test->b : test->a;
    if (relation == RELATION_TRUTH || relation == RELATION_APART || relation == RELATION_TYPED ||
        other >= 0 || (!roll_is_left && test->b != roll->a) ||
        !value_is_number(program_value(program, other)))
        return false;
    double bound = program_value(program, other).number;
    if (relation == RELATION_LESS) bound = nextafter(bound, roll_is_left ? -HUGE_VAL : HUGE_VAL);
    *single_roll = (SingleRoll){0, bound, bound};
    if (relation == RELATION_LESS || relation == RELATION_AT_MOST)
        *(roll_is_left ? &single_roll->low : &single_roll->high) =
            roll_is_left ? -HUGE_VAL : HUGE_VAL;
    if (roll->op == OP_DIE)
        *single_roll = (SingleRoll){(uint32_t)roll->b, ceil(single_roll->low) - roll->c - 1,
                                    floor(single_roll->high) - roll->c - 1};
    return roll->op == OP_UNIFORM || roll->b > 0;
}

void find_single_rolls(Program *program) {
    Deck *deck = &program->deck;
    deck->single_rolls = program_alloc(program, (size_t)deck->card_count, sizeof(SingleRoll));
    for (int32_t i = 0; i < deck->size; i++) {
        int32_t card = deck->order[i], routine = deck->rules[card].condition;
        if (routine != NO_ROUTINE &&
            read_single_roll(program, &program->code[routine], &deck->single_rolls[card]))
            deck->card_blocks[i / CARDS_IN_A_CARD_BLOCK].single_rolls |=
                card_set_of(i % CARDS_IN_A_CARD_BLOCK);
    }
}
