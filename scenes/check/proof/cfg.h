/* The prover's view of the control-flow graph (model/program/control_flow.h). It adds points for
 * what the machine does between instructions, such as admitting a script or making an offer, and
 * says which cells each instruction reads and writes. */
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

/* A cell is the prover's variable, and holds every value that its slot ever does. After the slots'
 * cells, each script has one for whether it has been seen. The first cell of a field's column
 * belongs to no entity, and stands for the whole column. */
enum { NO_CELL = -1 };

typedef struct {
    const Program *program;
    int32_t point_count, cell_count;
    bool *block_starts; /* by address: a basic block starts here */
    int32_t *answering; /* by address: the script whose condition or weight a RETURN gives */
    int32_t fixed_rows; /* how many entity rows always exist, counting row 0 */
} Cfg;

Cfg cfg_new(const Program *program);
void cfg_clear(Cfg *cfg);

static inline int32_t cfg_point(const Cfg *cfg, PointKind kind, int32_t index) {
    return cfg->program->code_size + ((int32_t)kind - 1) * cfg->program->script_count + index;
}

/* The kind of a point. `index` gets its address, script or offer. */
PointKind cfg_kind(const Cfg *cfg, int32_t point, int32_t *index);

bool cfg_in_deck(const Cfg *cfg, int32_t script);
/* The address just past a routine's last instruction. */
static inline int32_t cfg_routine_end(const Cfg *cfg, int32_t routine) {
    return cfg->program->code[routine - 1].c;
}

typedef struct {
    int32_t reads[OPERANDS], read_count; /* cells, or constants */
    int32_t writes;                      /* a cell, or NO_CELL */
    bool goes_on, jumps;                 /* to the next address, and to c */
} Effect;

/* What one instruction reads and writes, and where it leads. A menu's guards and targets are left
 * out. */
Effect cfg_effect(const Cfg *cfg, int32_t address);
