/* Finds the scenes and responses that a log's words name. */
#pragma once

#include "model/program/catalog.h"

typedef struct ResponseNames ResponseNames;

ResponseNames *response_names_new(const Catalog *catalog);
void response_names_free(ResponseNames *names);

enum { ANY_SCENE = -1, NO_SUCH_SCENE = -2 };

/* An empty name gives ANY_SCENE. */
int32_t response_names_scene(const ResponseNames *names, const char *name);
/* The responses, as int32_t, that have this id, or this label in that scene or its follow-ups. NULL
 * if there are none. The same responses come in the same array, which lasts as long as `names`. */
const GArray *response_names_find(ResponseNames *names, int32_t scene, const char *text);
/* The same for the response that is written nth in a scene, from 1, and under no other. */
const GArray *response_names_nth(const ResponseNames *names, int32_t scene, int32_t nth);
/* All of those, in order. */
const GArray *response_names_top_level(const ResponseNames *names, int32_t scene);
