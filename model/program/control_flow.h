/* The control-flow graph of a program. Its nodes are instructions, named by their addresses, and
 * its edges follow from the table of instructions. Every analysis of code walks this one graph. */
#pragma once

#include "model/program/program.h"

/* Visits the places where play can go from one instruction without leaving its script or routine.
 * A call leads both into what it calls and on to what follows it, and a return leads nowhere. */
typedef struct {
    const Program *program;
    const Instruction *at;
    int32_t step;
    int32_t to; /* the present successor */
} Successors;

Successors successors_of(const Program *program, int32_t address);
/* Moves to the next successor. False if there are no more. */
bool successors_next(Successors *successors);

#define EACH_SUCCESSOR(program, address, each)                                                     \
    for (Successors each = successors_of(program, address); successors_next(&(each));)

/* Calls `visit` for every address that is kept in the program's tables: the game's start, its
 * scripts and routines, and the targets of its offers. The address may be changed. */
typedef void AddressVisitor(void *context, int32_t *address, bool is_offer);
void program_each_address(const Program *program, AddressVisitor *visit, void *context);

typedef enum {
    ARRIVAL_JUMP = 1,  /* a jump or an offer leads here */
    ARRIVAL_ENTRY = 2, /* the game, a script or a routine starts here */
} Arrival;

/* For each address, the ways in which play can arrive other than from the instruction before. An
 * address with any is the start of a basic block. The caller frees the result. */
uint8_t *program_arrivals(const Program *program);
