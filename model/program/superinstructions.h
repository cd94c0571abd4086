/* The interpreter's superinstructions: short sequences of instructions that it carries out with one
 * dispatch, passing each result on to the next in a register.
 *
 * They exist only in a program's `super_code`, where one replaces the opcode of the first
 * instruction of its sequence. The others stay where they are, so every address keeps its meaning
 * and a jump may land in the middle of a sequence. */
#pragma once

#include "model/program/instructions.h"

/* Each instruction after the first is followed by the operand in which it must read the result of
 * the one before: A, B or C, or else NONE. An ADD or MULTIPLY is turned round to read it in b. */
/* clang-format off */
#define AFTER_ARITHMETIC(PAIR, first)                                                              \
    PAIR(first, ADD, B) PAIR(first, SUBTRACT, B) PAIR(first, SUBTRACT, C) PAIR(first, MULTIPLY, B) \
    PAIR(first, MAX, B)
#define BEFORE_COMPARISON(PAIR, first)                                                             \
    PAIR(first, UNLESS_LESS, A) PAIR(first, UNLESS_LESS, B)                                        \
    PAIR(first, UNLESS_AT_MOST, A) PAIR(first, UNLESS_AT_MOST, B)
#define AFTER_FIELD(PAIR, TRIPLE, first)                                                           \
    TRIPLE(first, KEEP_HIGHEST, B, NEXT, NONE) BEFORE_COMPARISON(PAIR, first)                      \
    PAIR(first, ADD, B) PAIR(first, SUBTRACT, B) PAIR(first, SUBTRACT, C) PAIR(first, MULTIPLY, B) \
    PAIR(first, IF_SAME, A) PAIR(first, UNLESS_SAME, A)

/* The first row that fits is taken. */
#define SUPERINSTRUCTIONS(PAIR, TRIPLE)                                                            \
    TRIPLE(ADD, MAX, B, MIN, B) TRIPLE(SUBTRACT, MAX, B, MIN, B) TRIPLE(MULTIPLY, MAX, B, MIN, B)  \
    TRIPLE(GET_FIELD, SUBTRACT, C, UNLESS_LESS, A) TRIPLE(GET_FIELD, SUBTRACT, C, UNLESS_LESS, B)  \
    TRIPLE(GET_FIELD, SUBTRACT, C, UNLESS_AT_MOST, A)                                              \
    TRIPLE(GET_FIELD, SUBTRACT, C, UNLESS_AT_MOST, B)                                              \
    TRIPLE(UNIFORM, MULTIPLY, B, ADD, B) TRIPLE(LENGTH, ROLL, B, ITEM, NONE)                       \
    TRIPLE(ADD_FIELD, ADD_FIELD, NONE, ADD_FIELD, NONE)                                            \
    AFTER_ARITHMETIC(PAIR, ADD) AFTER_ARITHMETIC(PAIR, SUBTRACT)                                   \
    AFTER_ARITHMETIC(PAIR, MULTIPLY) AFTER_ARITHMETIC(PAIR, DIVIDE)                                \
    AFTER_FIELD(PAIR, TRIPLE, GET_FIELD) AFTER_FIELD(PAIR, TRIPLE, GET)                            \
    BEFORE_COMPARISON(PAIR, SUBTRACT)                                                              \
    PAIR(ADD, ROUND, B) PAIR(MULTIPLY, ROUND, B) PAIR(ROUND, MAX, B) PAIR(MAX, MIN, B)             \
    PAIR(ADD, SET_FIELD, A) PAIR(SUBTRACT, SET_FIELD, A) PAIR(MIN, SET_FIELD, A)                   \
    PAIR(UNIFORM, MULTIPLY, B) PAIR(UNIFORM, UNLESS_LESS, A)                                       \
    PAIR(DIE, ADD, B) PAIR(DIE, UNLESS_SAME, A) PAIR(DIE, ITEM, NONE)                              \
    PAIR(EXISTS, UNLESS, A) PAIR(LENGTH, UNLESS_LESS, B)                                           \
    PAIR(UNLESS_KIND, GET_FIELD, NONE) PAIR(UNLESS_KIND, GET, NONE)                                \
    PAIR(ADD, NEXT, NONE) PAIR(APPEND, NEXT, NONE) PAIR(KEEP_HIGHEST, NEXT, NONE)                  \
    PAIR(SET_FIELD, NEXT, NONE) PAIR(SET_FIELD, GET_FIELD, NONE) PAIR(ADD_FIELD, ADD_FIELD, NONE)  \
    PAIR(MOVE, MOVE, NONE) PAIR(MOVE, JUMP, NONE) PAIR(MOVE, WALK, NONE) PAIR(MOVE, FINISH, NONE)  \
    PAIR(FLOAT_OR_ZERO, FLOAT_ADD, B) PAIR(FLOAT_OR_ZERO, FLOAT_SUBTRACT, B)                       \
    PAIR(FLOAT_MULTIPLY, FLOAT_ADD, C) PAIR(FLOAT_MULTIPLY, FLOAT_MULTIPLY, B)                     \
    PAIR(FLOAT_ADD, FLOAT_ADD, B)                                                                  \
    PAIR(COUNT, MENU, NONE) PAIR(COUNT, FINISH, NONE)                                              \
    PAIR(FORGET, MOVE, NONE) PAIR(FORGET, ADD_FIELD, NONE)

#define PAIR_ENUM(first, second, link) SUPER_##first##_##second##_##link,
#define TRIPLE_ENUM(first, second, link, third, next_link)                                         \
    SUPER_##first##_##second##_##link##_##third##_##next_link,
/* Their opcodes follow those of the instructions. */
enum { BEFORE_SUPERS = OP_KINDS - 1, SUPERINSTRUCTIONS(PAIR_ENUM, TRIPLE_ENUM) AFTER_SUPERS };
#undef PAIR_ENUM
#undef TRIPLE_ENUM
/* clang-format on */

_Static_assert(AFTER_SUPERS <= UINT8_MAX + 1, "an opcode has eight bits");
