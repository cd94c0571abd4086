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
} Cfg;

Cfg cfg_new(const Program *program);
void cfg_clear(Cfg *cfg);

static inline int32_t cfg_point(const Cfg *cfg, PointKind kind, int32_t index) {
    return cfg->program->code_size + ((int32_t)kind - 1) * cfg->program->script_count + index;
}

/* `index` gets the address, script or offer. */
PointKind cfg_kind(const Cfg *cfg, int32_t point, int32_t *index);

bool cfg_in_deck(const Cfg *cfg, int32_t script);
/* Past a routine's last instruction. */
static inline int32_t cfg_routine_end(const Cfg *cfg, int32_t routine) {
    return cfg->program->code[routine - 1].c;
}

typedef struct {
    int32_t reads[OPERANDS], read_count; /* cells, or constants */
    int32_t writes;                      /* a cell, or NO_CELL */
    bool goes_on, jumps;                 /* to the next address, and to c */
} Effect;

/* A menu's guards and targets are not in it. */
Effect cfg_effect(const Cfg *cfg, int32_t address);
