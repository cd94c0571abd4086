/* Debug information: facts about the source that the bytecode does not keep, and that a proof of
 * impossibility needs. The program owns all of it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What can change a slot, and for how long its value matters. */
typedef enum {
    SLOT_LASTS,   /* only the scripts' own instructions change it */
    SLOT_SCRATCH, /* it holds a value for the length of an expression or statement */
    SLOT_WILD,    /* the machine or a text's routine may change it at any time */
} SlotLife;

/* One use of a param. Params are folded into the code as constants, so this is the only record of
 * where they went. The same goes for the fallback that stands in for a function of the host's. */
typedef struct {
    const char *name, *file;
    int32_t line;
    int32_t weighs;   /* the scene in whose weight it stands, or -1 */
    bool is_external; /* it is a host function's fallback, not a param */
    /* It is the manifest's account of the host: a function or effect that a hosted story calls, or
     * the visits to a scene. */
    bool is_account;
} ParamUse;

/* Whether the host, which is the engine that runs the real game, may start a script by itself. */
typedef enum {
    HOST_NEVER_STARTS,
    HOST_STARTS_IF_LOST, /* if nothing in the story leads to it */
    HOST_STARTS,         /* the manifest or the script's name says that it does */
} HostStart;

typedef struct {
    uint8_t *lives;            /* a SlotLife for each slot */
    const char **names;        /* by slot, as the author would say it; NULL if it has none */
    int32_t *assumption_slots; /* one per assumption in the catalog */
    ParamUse *param_uses;
    int32_t param_use_count;
    /* One per script. True if it is a mistake for nothing to lead to the script, and no reader of a
     * language reports that mistake. */
    bool *needs_a_way;
    /* A host runs the story, so the calendar and the params only stand in for what it does. */
    bool has_host;
    bool *host_sets;      /* by slot: it is an assumption, or a variable that the host can write */
    uint8_t *host_starts; /* a HostStart for each script */
    /* By slot: NULL, or the thing of which it holds only the manifest's account, such as an effect
     * or a count of visits. The host can write such a slot. */
    const char **accounts;
    bool *in_manifest; /* by address: the code is the manifest's account of the host */
    /* The reader emitted no code for the host to start some scenes by. `started_anywhere` is then
     * the same game with that code, if it has been compiled; or else NULL. */
    bool omits_starts;
    struct Program *started_anywhere;
} DebugInfo;
