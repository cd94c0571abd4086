/* Something that an author wants players to come to, and the way there. The program must be
 * compiled for explaining. */
#pragma once

#include "model/program.h"

typedef enum { TARGET_SCENE, TARGET_PASSAGE, TARGET_RESPONSE, TARGET_ENDING } TargetKind;

typedef struct {
    TargetKind kind;
    int32_t item; /* in the catalog, among its items of that kind or its endings */
} WayTarget;

/* From a scene's or ending's name, a passage's or response's id, or FILE:LINE. "ending:NAME" is the
 * ending where a scene has the same name. Otherwise gives a message, which the caller frees. */
bool target_find(const Catalog *catalog, const char *word, WayTarget *target, char **complaint);
/* Its id, or an ending's name. */
const char *target_name(const Catalog *catalog, WayTarget target);
/* "scene", "passage", "response" or "ending". */
const char *target_noun(WayTarget target);
/* Whether to pass the link is to come to the target. */
bool target_is_at(WayTarget target, const WayLink *link);

enum { NO_WAY = INT32_MAX };

/* Lengths count the links that are steps, take no notice of conditions, and may be NO_WAY. */
typedef struct {
    WayTarget target;
    int32_t
        *left_after; /* by link: the fewest still to pass once it has been, by `WayLink.after` */
    /* By address: the same for a game that is about to run it, leaving aside the triggers and
     * choices that wait in that game. watch_links_left takes those in. */
    int32_t *left_at;
    int32_t *left_by_response; /* once it has been chosen */
    /* The links of one shortest way, from the start to the target; empty if there is none. */
    int32_t *chain, chain_length;
} Approach;

Approach *way_find(const Program *program, WayTarget target);
void way_free(Approach *way);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Approach, way_free)

/* "drawing scene_7Ferry", "choosing \"Pay the toll\"". The caller frees it. */
char *link_describe(const Program *program, const WayLink *link);
