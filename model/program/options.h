/* Everything besides the content that decides which games are played. Results store it. */
#pragma once

#include "model/util/sources.h"

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    ENGINE_FAST,
    ENGINE_PLAIN, /* no fused instructions or flattened conditions: the very same games */
    ENGINE_SCAN,  /* plain, and every draw tests the whole deck: other games, the same odds */
} Engine;

/* What a program allows for the real game's host to do, beyond what the manifest says of it. Only
 * programs that are compiled for proofs allow anything, and it changes none of their games. */
typedef enum {
    HOST_AS_DESCRIBED,
    HOST_IN_DOUBT,        /* it may leave an effect undone, or start with other visits */
    HOST_STARTS_ANYWHERE, /* and every scene has code for the host to start, with any arguments */
} HostFreedom;

/* Where an option's text stands in an experiment file. Everything in it is borrowed. */
typedef struct {
    const char *flag, *text;
    const Source *source;
    Place place;
    Place value_place; /* for K=V that was written `K: V`; otherwise its line is 0 */
} OptionPlace;

enum { AT_THE_END = -1 };

/* An expression that is read once in each game, for a measure. Everything in it is borrowed. */
typedef struct {
    const char *expression;
    bool is_condition; /* read as 1 or 0 */
    int32_t year;      /* or AT_THE_END. A game that ends sooner is read at its end */
    const Source *source;
    Place place, year_place; /* in `source` */
    int32_t generation; /* if not 0, it is read at the end of that one, in games that reach it */
} Metric;

typedef struct {
    int64_t games;
    uint64_t seed;
    char *chooser;
    GPtrArray *set;   /* of "K=V" strings, in the order given */
    GPtrArray *track; /* of expressions, besides the manifest's */
    int32_t turns;    /* 0: as the manifest says */
    char *start;      /* NULL: as the manifest says */
    int32_t max_choices;
    bool strict; /* an assumption that is left out is an error */
    Engine engine;
    int32_t career;   /* games that one player plays in a row: game i is player i / career's */
    char *given;      /* NULL, or only games that end with this true are counted */
    double precision; /* 0, or the width of interval that `games` was chosen to reach */
    /* True if the options were read from a results file, whose games must replay even if a name in
     * the options matches nothing. The first `stored_track_count` of `track` came from that file.
     * Neither field is itself stored. */
    bool were_stored;
    guint stored_track_count;
    /* For games stored under RANDOM_SCHEME, in which SEED_RANDOM did nothing unless `ink.random`
     * asked for it. The scheme's name is what stores this. */
    bool ignores_story_seed;
    bool plays_simpler_ink; /* for games stored under a scheme without EXACT_INK */
    /* For games stored under a scheme without FAR_SIGHTED, whose greedy had a depth of 0 unless it
     * was given one. */
    bool greedy_is_near_sighted;
    /* Games before this one are never named as trapped, since stored results say that they were
     * not. It is not itself stored. */
    int64_t traps_from;
    HostFreedom host_freedom; /* not stored */
    GArray *metrics;          /* of Metric. They change no game, and are not in the JSON */
    GArray *origins;          /* of OptionPlace, for messages; not stored */
    /* Borrowed, and not stored. NULL unless goals are wanted; empty for the manifest's own. */
    const GPtrArray *goals;
} Options;

/* With every default in place. */
Options *options_new(void);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

json_t *options_to_json(const Options *options);
/* Keys that are absent keep their defaults. NULL if a key has the wrong type or range. */
Options *options_from_json(json_t *json);

/* Describes the metrics in a text that can be compared, to tell whether two runs measured the same
 * things. NULL if there are none. The caller frees it. */
char *options_metrics_in_words(const Options *options);

/* NULL-terminated, in the order of Engine. */
extern const char *const ENGINE_NAMES[];

/* Where an experiment file gave that text to a flag, such as "--set". NULL if no file did. */
const OptionPlace *options_place_of(const Options *options, const char *flag, const char *text);
/* Adds what messages should quote for an option's text to the sources, and gives its place. */
Place options_quote(const Options *options, const char *flag, const char *text, Sources *sources);
