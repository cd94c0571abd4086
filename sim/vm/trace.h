/* Lets a caller observe the conditions and links that a game passes, through callbacks. The program
 * must be compiled for explaining. Set the game's `watcher`, which a fork does not copy. Watching
 * never changes the game. */
#pragma once

#include "model/program/target.h"
#include "sim/vm/game.h"

/* What came of one part of a condition. */
typedef struct {
    bool known; /* false if play skipped it and it cannot be peeked at, or that went wrong */
    bool held;
    bool skipped;       /* play had its answer without it */
    double left, right; /* a clause's sides; NaN where they are no numbers */
    /* How far it is from holding, and from failing. One is 0 and the other above 0: the gap between
     * the sides, with 1 more where they must also part, or 1 where there is no measure. `and` adds
     * up its parts' and `or` takes the least. Both are 1 if it is not known. */
    double to_hold, to_fail;
} PartReading;

/* Any callback may be NULL. One that returns true has machine_run return STOP_WATCH: at once in a
 * script, and otherwise as soon as the draw or the like is settled. So no die that has been seen is
 * still to take effect, and the game can be forked and salted there. */
typedef struct LinkWatcher {
    /* A condition has been worked out. `readings` lies along all the program's parts. A scene's
     * condition and weight are read at every draw for which it is not cooling down or used up. */
    bool (*read)(void *context, Game *game, int32_t condition, const PartReading *readings);
    /* A condition that is not wanted has been worked out, and none of its clauses was read. */
    void (*came_out)(void *context, int32_t condition, bool held);
    bool (*passed)(void *context, Game *game, int32_t link);
    /* Follows the readings of a draw. `scene` is -1 if none could be drawn. */
    bool (*drawn)(void *context, Game *game, int32_t scene);
    void *context;
    /* By condition and by link: which to report. All are at first; fewer are faster. */
    bool *wants_condition, *wants_link;

    /* By address: compiled code need not report that instruction. None is muted at first. */
    bool *is_muted;
    /* A PASS or an unwanted JUDGE mutes itself, until watcher_unmute_repeats. */
    bool mutes_repeats;

    /* Its own. */
    Indices repeats;  /* the addresses that have muted themselves */
    Indices surveyed; /* the scenes whose condition or weight may be wanted at a draw */
    PartReading *readings;
    bool *is_fresh; /* by part: play has read it since its condition began */
    bool peeking;
    bool owes_stop; /* compiled code has reported this instruction, and a callback asked to stop */
} LinkWatcher;

/* One serves any number of games on one thread. */
LinkWatcher *watcher_new(const Program *program);
void watcher_free(LinkWatcher *watcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LinkWatcher, watcher_free)
/* Mutes every instruction that no callback is wanted for. After that, only wanted conditions can be
 * peeked at, and no callback may ask for a stop. */
void watcher_mute_unwanted(LinkWatcher *watcher, const Program *program);
void watcher_unmute_repeats(LinkWatcher *watcher);

/* How a condition stands now, wherever the game is: also from a callback, but for that callback's
 * own condition. Its dice are thrown from `key`, and tell nothing of the game's. Gives the
 * watcher's readings, in which a clause that cannot be peeked at is not known. */
const PartReading *watch_peek(LinkWatcher *watcher, Game *game, int32_t condition, uint64_t key);

/* For the machine: does WATCH to SURVEY, and says whether to stop. */
bool watch_step(Game *game, const Instruction *at);
/* For compiled code, which cannot stop: after 1, it must leave the instruction to the machine. */
int32_t watch_compiled_step(Game *game, const Instruction *at);
