/* Tells a player who can never get out of a cycle of menus from one who only wanders, by exhausting
 * the states that can be reached (docs/reference/traps.md). */
#pragma once

#include "sim/vm/game.h"

typedef enum {
    TRAP_UNDECIDED,
    TRAP_SHOWN,   /* no choices and no dice lead out */
    TRAP_ESCAPED, /* some do */
} TrapVerdict;

/* Each thread needs one of its own. A verdict never depends on what it has judged before. */
typedef struct TrapSearch TrapSearch;

TrapSearch *trap_search_new(const Program *program, const Options *options);
void trap_search_free(TrapSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrapSearch, trap_search_free)

enum { EVERY_OFFER = -1 };

/* Judges a game that waits at a menu, if it took the offer at that position or EVERY_OFFER. */
TrapVerdict trap_search_at_menu(TrapSearch *search, const Game *game, int32_t position);

static inline bool game_met_choice_cap(const Game *game) {
    return game->state.over && game->state.end.fault == PAST_CHOICES;
}

/* For a game that met the cap on choices. If it is shown to be trapped, its outcome is renamed and
 * placed at the first of the trap's menus, so that one trap is one outcome. */
bool trap_search_name_outcome(TrapSearch *search, Game *game);
