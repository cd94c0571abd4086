/* A target is a scene, passage, response, ending or signal that an author wants players to reach.
 * This finds one by its name, and matches it to links of the story graph. */
#pragma once

#include "model/program/program.h"

typedef enum {
    TARGET_SCENE,
    TARGET_PASSAGE,
    TARGET_RESPONSE,
    TARGET_ENDING,
    TARGET_SIGNAL
} TargetKind;

typedef struct {
    TargetKind kind;
    int32_t item; /* in the catalog, among its items of that kind or its endings */
} StoryTarget;

/* Finds a target from a scene's or ending's name, a passage's or response's id, a signal, or
 * FILE:LINE. "ending:NAME" picks the ending where a scene has the same name. On failure it sets
 * `complaint`, which the caller frees. */
bool target_find(const Catalog *catalog, const char *word, StoryTarget *target, char **complaint);
/* The item in the catalog of any target but an ending. */
const Item *target_item(const Catalog *catalog, StoryTarget target);
/* Its id, or an ending's name. */
const char *target_name(const Catalog *catalog, StoryTarget target);
/* "scene", "passage", "response", "ending" or "signal". */
const char *target_noun(StoryTarget target);
/* Whether passing the link reaches the target. */
bool target_is_at(StoryTarget target, const StoryLink *link);

/* "drawing scene_7Ferry", "choosing \"Pay the toll\"". The caller frees it. */
char *link_describe(const Program *program, const StoryLink *link);
