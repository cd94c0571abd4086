/* How a setting stands in a game: what it is now, and where a manifest would change it. */
#pragma once

#include "model/util/arena.h"
#include "model/program/options.h"

enum { MOST_STANDING_KEYS = 8 };

typedef struct {
    const char *keys[MOST_STANDING_KEYS + 1]; /* from the outermost, ending with NULL */
    const char *text;                         /* its value as written; NULL if that is not known */
    double number;                            /* NaN unless that is a plain number */
    const char *per;                          /* an assumption's, unless it is the usual */
    bool is_weight;
    bool is_whole; /* its language declares it with a whole number */
    /* Where a script gives the value, and the manifest does not: that line, in three parts. */
    const char *file; /* NULL if there is none to edit */
    int32_t line;
    const char *before, *after; /* the value */
    bool needs_point;           /* or else the language would take it for a whole number */
    const char *world;          /* that a new manifest has to extend; or NULL */
} CurrentSetting;

/* `name` is one that --set accepts for this game. Strings are in the arena. */
CurrentSetting current_setting_of(const char *name, Sources *sources, const Options *options,
                                  Arena *arena);
