/* What the code alone does not say, and a proof of impossibility needs. It belongs to the program.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SLOT_LASTS,   /* only the scripts' own instructions change it */
    SLOT_SCRATCH, /* it holds a value for the length of an expression or statement */
    SLOT_WILD,    /* the machine or a text's routine may change it at any time */
} SlotLife;

/* A param is a constant in the code, so only this shows where it went. The same goes for the
 * fallback that stands in for a function of the host's. */
typedef struct {
    const char *name, *file;
    int32_t line;
    int32_t weighs;   /* the scene in whose weight it stands, or -1 */
    bool is_external; /* it is such a function, and no param */
} ParamUse;

typedef struct {
    uint8_t *lives;            /* a SlotLife for each slot */
    const char **names;        /* likewise, as the author would say; NULL if it has none */
    int32_t *assumption_slots; /* along the catalog's */
    ParamUse *param_uses;
    int32_t param_use_count;
    /* Along the scripts: if nothing leads to it, that is a mistake which no reader reports. */
    bool *needs_a_way;
} DebugInfo;
