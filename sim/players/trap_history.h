/* How one game came to be trapped: the cycle that it goes round, and the last choice that could
 * have avoided it. */
#pragma once

#include "sim/players/chooser.h"

typedef struct {
    int32_t choices;        /* made before the first menu that is shown to have no way out */
    GArray *scenes;         /* of int32_t: those of the cycle, in the order of play */
    GArray *responses;      /* likewise */
    int32_t last_choice;    /* counting from 1; or 0 if none was found that could have avoided it */
    int32_t taken, instead; /* the response at that choice, and one from which play can get out */
} TrapHistory;

/* NULL unless that game is trapped. */
TrapHistory *trap_history_of(const Program *program, const Options *options, const Chooser *chooser,
                             int64_t number);
void trap_history_free(TrapHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrapHistory, trap_history_free)
