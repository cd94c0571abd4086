/* Facts that the distance heuristic reads from a program's instructions, because the story graph
 * does not hold them. */
#pragma once

#include "model/program/program.h"

typedef enum {
    LUCK_OF_ROLLS,
    LUCK_OF_SCENES, /* what follows a script: a draw, or a triggered scene whose condition rolls */
} Luck;

/* By link: whether such luck can follow it with no other link between, nor any of the `halts`,
 * which lie along the code. The caller frees it. */
bool *distance_code_links_before(const Program *program, Luck luck, const bool *halts);
/* Whether a roll follows that address, with no link between. */
bool distance_code_rolls_after(const Program *program, int32_t address);

/* A test of whether a variable has some fixed items, as in ink's `clues ? (knife, note)`. */
typedef struct {
    int32_t variable; /* or -1, if the clause is of another kind */
    Value items;
    bool negated;
} ItemTest;

ItemTest distance_code_item_test(const Program *program, const ConditionPart *clause);
/* 1 if the write adds fixed items to a set, -1 if it takes them away, and otherwise 0. */
int distance_code_item_change(const Program *program, const VariableWrite *write, Value *items);
