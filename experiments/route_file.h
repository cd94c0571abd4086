/* The file that holds a way through a game (docs/routes.md). */
#pragma once

#include "experiments/content.h"
#include "sim/route.h"

/* What the way leads to, as `reach` was told it. One of the two is NULL. */
typedef struct {
    const char *scene, *until;
} Destination;

/* Fails unless the path ends in .way and is free or holds an earlier way. Ask before searching. */
bool route_file_may_write(const char *path, GError **error);

/* The labels of the route's choices as a player reads them, as a NULL-terminated list. */
char **route_labels(const Content *content, Destination destination, const Route *route);

/* Writes all of it or nothing. `game` is the path from which the content was loaded. */
bool route_file_write(const char *path, const char *game, const Content *content,
                      Destination destination, const Route *route, GError **error);
