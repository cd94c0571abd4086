/* The file that holds a way through a game (docs/reference/routes.md). */
#pragma once

#include "experiments/run/content.h"
#include "sim/players/route.h"

/* What the way leads to, as `reach` was told it. Only one of the strings is given. */
typedef struct {
    const char *scene, *until;
    bool missed;       /* it is only the nearest miss */
    const char *fault; /* FILE:LINE */
} Destination;

enum { ROUTE_FILE_VERSION = 1 };

/* By its ending. */
bool route_file_is_at(const char *path);

/* Writing */

/* Fails unless the path ends in .way and is free or holds an earlier way. Ask before searching. */
bool route_file_may_write(const char *path, GError **error);

/* The labels of the route's choices as a player reads them, as a NULL-terminated list. */
char **route_labels(const Content *content, Destination destination, const Route *route);

/* Writes all of it or nothing. `game` is the path from which the content was loaded. */
bool route_file_write(const char *path, const char *game, const Content *content,
                      Destination destination, const Route *route, GError **error);

/* Reading */

typedef struct {
    Arena *arena;     /* owns the strings */
    const char *game; /* a path from the working folder */
    const char *digest;
    Destination destination;
    Options *options;
    Route *route; /* its choices mean nothing until route_file_bind */
    /* Along the steps. */
    GPtrArray *ids; /* of the responses; NULL for a key */
    GArray *lines;  /* of int32_t */
} RouteFile;

/* Mistakes in it are printed to standard error. */
RouteFile *route_file_read(const char *path, GError **error);
void route_file_free(RouteFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RouteFile, route_file_free)

/* Finds its responses in the game as it is now. One that is gone becomes LOST_RESPONSE. */
void route_file_bind(RouteFile *file, const Catalog *catalog);
