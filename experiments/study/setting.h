/* The settings that a study varies: K=A,B,C, or K=LOW..HIGH with perhaps `by STEP` or `in COUNT`.
 * K is whatever --set reaches, or `chooser`. Whether the game has it is for a trial to find. */
#pragma once

#include "experiments/study/line_cursor.h"
#include "model/util/arena.h"
#include "model/program/options.h"

enum {
    MOST_SETTINGS = 24, /* HDF5 gives an array 32 axes at most */
    MOST_VALUES = 10000 /* of one setting; each is a batch of games at the least */
};

typedef struct {
    const char *text; /* as --set would take it */
    double number;    /* NaN if it is not one */
    Place place;
} SettingValue;

typedef struct {
    const char *name; /* as written */
    bool is_chooser;
    bool is_range;       /* written with two dots */
    bool is_numeric;     /* all its values are numbers, from `low` to `high` */
    bool is_whole;       /* it takes only whole numbers: a count of turns, or a range `by 1` */
    bool looks_whole;    /* or it is a range such as 10..50, written with no decimal point */
    bool written_whole;  /* a range with whole ends, and neither a decimal point nor a step */
    int32_t asked_count; /* by `in COUNT`; otherwise 0 */
    double low, high;
    SettingValue *values; /* in the order written */
    int32_t count;        /* 0 for a range with neither step nor count */
    const Source *source; /* borrowed from the cursor */
    Place place, value_place;
} Setting;

/* Reads the whole cursor; false if it was reported. What it makes is in the arena. */
bool setting_read(Setting *setting, LineCursor *cursor, Arena *arena);
/* Reports too many settings, one given twice under any of its names, or one that the options would
 * overrule. */
void settings_check(const Setting *settings, int32_t count, const Options *options,
                    Diagnostics *diagnostics);

/* A value of a numeric setting, rounded if it must be whole, and otherwise to 12 figures. */
SettingValue setting_value(const Setting *setting, double number, Arena *arena);
/* The game holds this setting as a whole number, so it stays one unless fractions were written. */
void setting_keep_whole(Setting *setting, Arena *arena);
/* Gives a bare range so many even values, or fewer if it has not that many whole ones. */
void setting_spread(Setting *setting, int32_t count, Arena *arena);
