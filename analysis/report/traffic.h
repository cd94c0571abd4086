/* How play passes from scene to scene, and what each scene does to the economy, as a report learns
 * by playing a batch's first games again. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { FROM_START = -1, FROM_DECK = -2 }; /* the second also stands for hooks */

typedef struct {
    int32_t from, to; /* scenes in the catalog, or one of the above */
    const char *how;  /* static: "jump", "call", "trigger", "draw" or "hook" */
    double per_game;  /* 0 for a link that is written, and that no game took */
    double share;     /* of games that took it */
} SceneLink;

/* A source or sink of a tracked variable, as `ledger` gives it. */
typedef struct {
    int32_t scene;
    const char *variable, *label, *file; /* these last as long as the Traffic */
    int32_t line;
    double gain, loss; /* means in a game, neither negative */
} SceneFlow;

typedef struct {
    GArray *links; /* of SceneLink, one for each pair of scenes and way between them */
    GArray *flows; /* of SceneFlow */
    int64_t link_games, flow_games; /* that each rests on */
    GStringChunk *strings;
} Traffic;
