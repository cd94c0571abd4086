/* What a scene's view quotes from the scripts, which only a compiled game knows. */
#pragma once

#include "model/program/program.h"

#include <jansson.h>

/* An array with an object for each scene, from a program that was compiled for explaining. A key is
 * left out where it does not apply, and every object but the scene's has `file` and `line`.
 *
 *   condition, weight   its own, as `text`
 *   ways                the places that lead to it under some condition: `from` (a scene, or -1),
 *                       and `needs`, each with `text` and with `holds`, which is what it must give;
 *                       a test has `is_test` too, and its text ends in "is won"
 *   signals             the places where it tells its host something: `signal`, in the catalog */
json_t *scenes_as_written(const Program *program);

/* Adds to one of the lists in a scene's object, which it makes if need be. It takes over `entry`,
 * and drops it if `scene` is NULL. */
void scene_entry_append(json_t *scene, const char *list, json_t *entry);
