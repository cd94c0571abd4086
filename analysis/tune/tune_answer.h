/* What `tune` found, and its answer in words and as JSON (docs/reference/tune.md). The search
 * itself is in experiments/tune. */
#pragma once

#include "analysis/report/page.h"
#include "analysis/show/wording.h"
#include "analysis/stats/statistics.h"

/* A setting, the value that was found for it, and where a designer would write that value. */
typedef struct {
    const char *name;
    const char *text; /* the value that was found, as --set would take it */
    double number;
    const char *present_text; /* the value that the game has; NULL if that is not known */
    double present_number;
    int in_the_way; /* -1 if the low end of its range keeps a target from being met, 1 if the high
                     */

    const char *const *keys; /* its path in the manifest, outermost first and ending with NULL */
    const char *per;         /* how often an assumption is drawn, or NULL for the usual */
    const char *world;       /* that a new manifest has to extend, or NULL */

    const char *file; /* the script that gives the value; NULL if the manifest does */
    int32_t line;
    const char *edited_line; /* that line with the new value in it */
} TunedSetting;

/* A target, and how its measure came out in the games that confirmed the settings. */
typedef struct {
    const char *text; /* the whole target as written */
    const char *name; /* only its measure */
    bool is_share;
    bool exact; /* it was written "= X", and the search chose the tolerance */
    double tolerance;
    double least, most; /* the range that it was held to */
    Estimate estimate;
    bool met;
    bool close; /* its interval reaches over an end of that range */
    bool moved; /* some setting had an effect on it */
} TunedMeasure;

/* It owns nothing. */
typedef struct {
    const char *game;
    const TunedSetting *settings;
    const TunedMeasure *targets;
    int setting_count, target_count;
    bool met; /* every target is */
    bool has_manifest;
    bool took_fractions; /* no whole numbers would do, in ranges that looked whole */

    /* The fresh games that confirmed the settings. */
    const char *chooser;
    uint64_t seed;
    int64_t games;
    uint64_t broken;      /* those that ended in a fault or at a limit */
    uint64_t faults;      /* those that ended in a fault */
    bool too_many_broken; /* the figures say more of that than of the game, so no target is met */

    bool passed_over;     /* the search avoided some values, because too many games broke there */
    int64_t games_in_all; /* played by the whole search */
    TextOut out;          /* for the caller to set before printing */
} TuneAnswer;

#define TUNE_TOOK_FRACTIONS                                                                        \
    "No whole numbers would do. To allow nothing else, write a range as \"1..9 by 1\"."

/* The words that the text and the page share. The caller frees those that are not const. */
char *tune_verdict(const TuneAnswer *answer); /* with no full stop */
char *tune_say_target(const TunedMeasure *target);
char *tune_say_result(const TunedMeasure *target);
char *tune_say_stops(const TuneAnswer *answer); /* NULL if no fresh game stopped short */
const char *tune_say_met(const TunedMeasure *target);
const char *tune_say_manifest(const TuneAnswer *answer);
/* Of sentences, which the array owns: what keeps the targets from being met. */
GPtrArray *tune_obstacles(const TuneAnswer *answer);
/* The YAML that gives the settings their new values. A setting whose value is written in a script
 * is left out unless `all` is set. */
char *tune_manifest_lines(const TuneAnswer *answer, bool all);

Page *tune_page(const TuneAnswer *answer);
void tune_answer_print(const TuneAnswer *answer);
json_t *tune_answer_to_json(const TuneAnswer *answer);
