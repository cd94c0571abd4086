/* A comparison put into words and tables, and the forms in which it is given
 * (docs/guides/compare.md). */
#pragma once

#include "analysis/compare/compare.h"
#include "analysis/report/page.h"

typedef struct {
    const char *label; /* as the user would name it: "old.h5", "ferry at main" */
    const Results *results;
    const char *settings; /* other than games, seed and chooser, each after a comma */
    const char *replay;   /* a command that replays a game once " --game I" is added */
} Side;

/* Borrows everything. */
typedef struct {
    const Comparison *comparison;
    Side old, new;
} Changes;

/* Whether any figure, scene, ending or fault differs. */
bool changes_found(const Changes *changes);

/* The figures that changed, largest first; and the scenes and faults that came or went. They have
 * the same columns, which docs/reference/compare.md lists. */
Table *changes_figures(const Changes *changes);
Table *changes_arrivals(const Changes *changes);
/* For a key in their column "measure". */
const AspectInfo *changes_measure(const char *key);
typedef enum { IN_BOTH, IN_OLD_ONLY, IN_NEW_ONLY } Presence;
Presence changes_presence(const char *key);
/* Leaves a figure its replay only if that game is known to differ. What one version alone has is
 * replayed there, and in the other too if that played the same game. Returns how many are left. */
int changes_keep_differing_replays(Table *table, const Changes *changes);
/* Either of those with its numbers in words, row for row. Its columns have no headings. */
Table *changes_in_words(const Table *table);

enum { CHANGES_WORD_COLUMNS = 12 };

/* The rows of one measure in words, under headings that suit it. */
typedef struct {
    Column columns[CHANGES_WORD_COLUMNS];
    Table *words;
    int left_out;
} ChangeTopic;

/* Faults and scenes that came or went, then the measures in the order of their largest changes.
 * Each keeps `most` rows, or all if that is 0. The array owns them. */
GPtrArray *changes_topics(const Changes *changes, int most);

/* Sentences, which the caller frees. The first two hold none of the user's text. */
char *changes_verdict(const Changes *changes);
/* What the intervals mean, or what could have been missed: a NULL-terminated list. */
char **changes_cautions(const Changes *changes);
char *changes_pairing(const Changes *changes);
/* "ferry at main: 10,000 games, chooser random, seed 1" */
char *changes_batch(const Side *side);

/* `most` is as for changes_topics. */
void changes_print(const Changes *changes, int most, int width, FILE *out);
void changes_print_markdown(const Changes *changes, int most, FILE *out);
void changes_print_csv(const Changes *changes, FILE *out);
json_t *changes_to_json(const Changes *changes);

/* A setting that --set made differ. A value is NULL if it is the game's own, and is not known. */
typedef struct {
    const char *name, *old, *new;
} SettingChange;

/* `settings` is of SettingChange. */
Page *changes_page(const Changes *changes, const GArray *settings);
