/* The shape of a program, whatever values it meets: where play can go from each point, and what
 * each instruction reads and writes. */
#pragma once

#include "model/program/program.h"

/* A point is an address, or one of these, which are numbered after the code. */
typedef enum {
    POINT_CODE,
    POINT_ASKED,    /* a script's condition is tested */
    POINT_ADMITTED, /* and holds */
    POINT_BEGUN,    /* the deck, a hook or a trigger begins the script */
    POINT_OFFERED,  /* an offer is made */
} PointKind;

/* A cell holds all that a slot ever does. After the slots, each script has one for whether it has
 * been seen. A column's first, which is nobody's, stands for the whole column. */
enum { NO_CELL = -1 };

typedef struct {
    const Program *program;
    int32_t point_count, cell_count;
    bool *landings;     /* by address: play can come to it other than from the one before */
    int32_t *answering; /* by address: the script whose condition or weight a RETURN gives */
    int32_t fixed_rows; /* of entities that are always there, with nobody's */
} Roads;

Roads roads_new(const Program *program);
void roads_clear(Roads *roads);

static inline int32_t roads_point(const Roads *roads, PointKind kind, int32_t index) {
    return roads->program->code_size + ((int32_t)kind - 1) * roads->program->script_count + index;
}

/* `index` gets the address, script or offer. */
PointKind roads_kind(const Roads *roads, int32_t point, int32_t *index);

bool roads_in_deck(const Roads *roads, int32_t script);
/* Past a routine's last instruction. */
static inline int32_t roads_routine_end(const Roads *roads, int32_t routine) {
    return roads->program->code[routine - 1].c;
}

typedef struct {
    int32_t reads[OPERANDS], read_count; /* cells, or constants */
    int32_t writes;                      /* a cell, or NO_CELL */
    bool goes_on, jumps;                 /* to the next address, and to c */
} Effect;

/* A menu's guards and targets are not in it. */
Effect roads_effect(const Roads *roads, int32_t address);
