/* A game's scenes as a tree of groups, each with few enough members to read on one map. */
#pragma once

#include "model/program/catalog.h"

enum { MOST_MEMBERS_IN_A_GROUP = 40 };

/* A scene, or a group of them. */
typedef struct {
    char *name;     /* no two groups have the same; the root's is empty */
    char *label;    /* the name, less what it shares with the others in its group */
    int32_t scene;  /* in the catalog, or -1 for a group */
    int32_t parent; /* -1 for the root */
} GroupMember;

/* An array of GroupMember that starts with the root, and has each group before its members.
 * `scenes` is an array of int32_t. */
GArray *scene_groups_new(const Catalog *catalog, const GArray *scenes);
