/* The answers that a batch's results give, as text, CSV or JSON (docs/reference/results.md). */
#pragma once

#include "analysis/file/results.h"
#include "analysis/show/table.h"

#include <stdio.h>

typedef enum {
    TOPIC_SUMMARY, /* as text, what ends a run; as JSON, every topic; as CSV, the scenes */
    TOPIC_SCENES,
    TOPIC_RESPONSES,
    TOPIC_TESTS,
    TOPIC_ECONOMY,
    TOPIC_OUTCOMES,
    TOPIC_ASSUMPTIONS,
    TOPIC_LINES, /* left out of the summary's JSON, which has its passages and responses */
    TOPIC_PASSAGES,
    TOPIC_EVENTS,
    TOPIC_REPEATS,
    TOPIC_DISCOVERY,
    TOPIC_PERSONAS,
    TOPIC_RULES,
    TOPIC_GENERATIONS,
    TOPIC_SURVIVAL, /* left out of the summary's JSON, since it can be very long */
    TOPIC_VALUES,   /* left out of the summary's JSON, since it can be long */
    TOPIC_DECK,
    TOPIC_SIGNALS,
    TOPIC_EPILOGUES,
} Topic;

/* NULL-terminated, in the order of Topic: "summary", "scenes" and so on. */
extern const char *const TOPIC_NAMES[];

typedef enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON } Format;

enum { DEFAULT_REPLAYS = 12 };

/* A zeroed ShowOptions gives the summary as text. */
typedef struct {
    Topic topic;
    Format format;
    int replays;      /* K, for the odds of never seeing a scene in K games; 0: DEFAULT_REPLAYS */
    const char *path; /* of the results file, for the commands that are suggested; NULL: none are */
    int width;        /* of the terminal, to which long text is cut; 0: nothing is cut */
    const char *sort; /* a topic's column, after "-" for falling order; NULL: the usual order */
    int limit;        /* a topic's most rows; 0: all */
    bool all;         /* text tables leave out no row */
    const char *value; /* the one tracked value of the economy or the values; NULL: all */
    /* For suggesting `reach`: the game's path, or NULL if it is not known, and the flags that play
     * the same games, or NULL to suggest nothing. */
    const char *game, *game_flags;
    /* Prints how that game came to be trapped, which takes playing it again. May be NULL. */
    void (*explain_trap)(const Results *results, int64_t game, FILE *out);
} ShowOptions;

/* A topic's whole table, as CSV gives it. The summary's table is that of the scenes. */
Table *show_table(const Results *results, Topic topic);
/* The summary as JSON, with every topic, for a caller that adds keys of its own. `replays` is as in
 * ShowOptions. */
json_t *show_summary_json(const Results *results, int replays);

/* Fails, with FAILURE_INPUT and having printed nothing, only if `sort` or `value` names nothing.
 * The caller flushes `out` and checks it for errors. */
bool show_results(const Results *results, const ShowOptions *options, FILE *out, GError **error);
