/* How a setting stands in a game: what it is now, and where a manifest would change it. */
#pragma once

#include "model/arena.h"
#include "model/options.h"

enum { MOST_STANDING_KEYS = 8 };

typedef struct {
    const char *keys[MOST_STANDING_KEYS + 1]; /* from the outermost, ending with NULL */
    const char *text;                         /* its value as written; NULL if that is not known */
    double number;                            /* NaN unless that is a plain number */
    const char *per;                          /* an assumption's, unless it is the usual */
    bool is_weight;
} SettingStanding;

/* `name` is one that --set accepts for this game. Strings are in the arena. */
SettingStanding standing_of(const char *name, Sources *sources, const Options *options,
                            Arena *arena);
