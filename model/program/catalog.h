/* The names and places of everything in a game that is counted. The compiler makes the catalog, and
 * a results file stores it, so that analysis needs neither the scripts nor their language. */
#pragma once

#include "model/util/arena.h"
#include "model/program/assumption_use.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    ITEM_SCENE,      /* any script. Counts: runs; triggers dropped because its condition failed */
    ITEM_RESPONSE,   /* Counts: menus that offered it; times chosen */
    ITEM_PASSAGE,    /* a line of text. Count: times read */
    ITEM_TEST,       /* Counts: times tried; times won */
    ITEM_ASSUMPTION, /* Count: times read */
    ITEM_RULE,       /* of a scripted chooser. Counts: menus matched; times set aside */
    ITEM_SIGNAL,     /* something that the story tells its host. Count: times told */
    ITEM_VARIANT,    /* a branch of inline text. Count: times read */
    ITEM_MISTAKE,    /* a likely one. Count: times it happened, if it is ITEM_IN_PLAY */
    ITEM_KINDS,
} ItemKind;

/* The kinds from this one on are details. They are left out of the digest, and a tally that is
 * `from_format_1` has not counted them in all its games. */
#define ITEM_FIRST_DETAIL ITEM_SIGNAL

/* Add these to an item's `counter`. */
enum { SCENE_RUNS = 0, SCENE_DROPPED = 1 };
enum { RESPONSE_OFFERED = 0, RESPONSE_CHOSEN = 1 };
enum { TEST_TRIED = 0, TEST_WON = 1 };
enum { RULE_MATCHED = 0, RULE_SET_ASIDE = 1 };

enum {
    ITEM_IN_DECK = 1,     /* a scene that can be drawn */
    ITEM_REPEATS = 2,     /* a scene that can be drawn again */
    ITEM_HIDDEN = 4,      /* a script that players do not meet as a scene, such as the economy's */
    ITEM_BUILT_IN = 8,    /* written in a built-in world, not by the designer */
    ITEM_DEFAULT = 16,    /* an assumption that the designer left out */
    ITEM_IN_PLAY = 32,    /* a mistake that games count, and not one found by reading the scripts */
    ITEM_HAS_MARKUP = 64, /* its text is resolved as it is told (model/util/markup.h) */
};

/* The kind of signal that says that a closing scene was offered. */
#define SIGNAL_EPILOGUE "epilogue"

/* Starts the text of an assumption that is a chance. */
#define CHANCE_PREFIX "chance "

/* No string is NULL; those that do not apply are empty.
 *
 *             id                    kind                 text                  parent
 * scene       scene_7Ferry          scene, news, code... (empty)               a follow-up's event
 * response    scene_7Ferry/3/1      response, input      the label as written  response it is under
 * passage     scene_7Ferry/3#9f2c41 text, saga           the text as written   response it is under
 * test        scene_7Ferry/3/test1  test                 Bargaining vs Greed   response it is under
 * assumption  AtWar                 game, turn, read,    its value as written  (none)
 *                                   trait, order
 * rule        1, 2, ...             pick, ban, weight,   the rule on one line  (none)
 *                                   use, choices
 * signal      call:award("DIVER")   call, command, tag,  award("DIVER")        (none)
 *                                   label, item, epilogue
 * variant     scene_7Ferry/3#9f2c41|2  variant           the branch as written response it is under
 * mistake     nan:a.scene.dry:7#9f  nan, overlap...      the message           (none)
 */
typedef struct {
    const char *id; /* unique in its kind, and unchanged by edits elsewhere */
    const char *kind;
    const char *text;
    const char *tags;    /* a scene's, as "@help @river" */
    const char *line_id; /* that a tag gives a passage, response or variant, as "a1b2" */
    const char *file;
    int32_t line;
    int32_t scene;  /* the scene that holds it, or -1 */
    int32_t parent; /* an index among scenes for a scene, and among responses otherwise; or -1 */
    int32_t flags;
    double words;    /* in a passage or label, averaged over its variants */
    int32_t counter; /* the first of its counters in a tally */
} Item;

typedef struct {
    const char *name;
    double share; /* of the players; the shares add up to 1 */
} Persona;

typedef struct {
    Arena *arena; /* owns every string */
    const char *name;
    GArray *items[ITEM_KINDS]; /* of Item, in the order of the source, a menu at a time */
    int32_t counter_count;

    GPtrArray *tracked;             /* expressions, as written */
    int32_t metric_count;           /* of metrics; stored only for resuming */
    const char *generation;         /* the expression as written, or NULL. A tally stores it */
    GPtrArray *endings;             /* every ending that the content names, reached or not */
    int32_t named_endings;          /* how many of those, from the first, the manifest names */
    GByteArray *incidental_endings; /* 1 for each that no author wrote, else 0; or empty */
    AssumptionUse *assumption_use;  /* NULL unless the game reads an assumption */
    GArray *personas;               /* of Persona; empty unless the chooser is a population */

    /* Tracked values are sampled at points in time. Point p comes after p * point_stride of these
     * units: "year", "turn", "choice" or the clock's. The last `later_count` points are the
     * exception: they lie ever further apart, at the times that `later_points` lists. */
    const char *point_unit;
    int32_t point_count, point_stride, later_count;
    const int32_t *later_points;
    const char *clock;          /* the story's own, as written; or NULL */
    int32_t clock_most;         /* the time of its last point */
    const char *evident_clock;  /* what the manifest could give as one, or NULL. Not stored */
    const char *text_language;  /* for plurals in markup, or NULL for English. Not stored */
    int32_t untracked;          /* variables that a reader's choice of what to track left out */
    int32_t seasons;            /* turns in a year, or 0 where there are no seasons */
    const char *length;         /* of a game, in words: "48 to 58 years of 5 seasons" */
    const char *story;          /* the file that an ink story starts from; otherwise empty */
    const char *test_formula;   /* on which every win rate depends */
    const char *chooser_digest; /* of the chooser's files; empty if it has none */
} Catalog;

Catalog *catalog_new(void);
void catalog_free(Catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

/* Copies the item's strings (NULL becomes empty), gives it counters, and returns its index. */
int32_t catalog_add(Catalog *catalog, ItemKind kind, Item item);
int32_t catalog_counters_of(ItemKind kind);

static inline int32_t catalog_count(const Catalog *catalog, ItemKind kind) {
    return (int32_t)catalog->items[kind]->len;
}

static inline Item *catalog_item(const Catalog *catalog, ItemKind kind, int32_t index) {
    return &g_array_index(catalog->items[kind], Item, index);
}

/* Whether some game ought to reach the ending. Where the manifest names endings, the others are
 * only for games that enter none of those. */
static inline bool catalog_expects_ending(const Catalog *catalog, int32_t ending) {
    if (catalog->named_endings) return ending < catalog->named_endings;
    const GByteArray *incidental = catalog->incidental_endings;
    return (guint)ending >= incidental->len || !incidental->data[ending];
}

/* How many results of that kind there are. */
int32_t catalog_subjects(const Catalog *catalog, Subject subject);
/* Call this once all else is in the catalog. Every result starts with set 0, and the caller makes
 * the sets. */
AssumptionUse *catalog_add_assumption_use(Catalog *catalog);

/* The scene with that name, ignoring case. If there is none, it returns -1 and sets `meant`, if
 * given, to a similar name or NULL. */
int32_t catalog_find_scene(const Catalog *catalog, const char *name, const char **meant);

/* Whether the game is one story with no deck. */
static inline bool catalog_runs_by_choices(const Catalog *catalog) {
    return catalog->clock || !g_strcmp0(catalog->point_unit, "choice");
}

/* In such a story, adds ever sparser points as far as the clock's most, or else `max_choices`. */
void catalog_add_later_points(Catalog *catalog, int32_t max_choices);

static inline int32_t catalog_even_points(const Catalog *catalog) {
    return catalog->point_count - catalog->later_count;
}

/* The years, turns or choices after which a point is taken. */
static inline int64_t catalog_point_at(const Catalog *catalog, int32_t point) {
    int32_t later = point - catalog_even_points(catalog);
    return later < 0 ? (int64_t)point * catalog->point_stride : catalog->later_points[later];
}

/* A cell is one tracked value at one point. Point `point_count` is each game's own end. */
static inline int32_t catalog_cell(const Catalog *catalog, int32_t point, int32_t tracked) {
    return point * (int32_t)catalog->tracked->len + tracked;
}

static inline int32_t catalog_cell_count(const Catalog *catalog) {
    return catalog_cell(catalog, catalog->point_count + 1, 0);
}

/* A second range of cells holds the final values of games that ended early. A game goes under the
 * first `point` that it did not reach. */
static inline int32_t catalog_ended_cell(const Catalog *catalog, int32_t point, int32_t tracked) {
    return catalog_cell_count(catalog) + catalog_cell(catalog, point, tracked);
}

/* The last range has two cells for each metric: its reading, and 1 or 0 for whether the reading had
 * a fraction. */
enum { METRIC_READING, METRIC_FRACTION, METRIC_CELLS };

static inline int32_t catalog_metric_cell(const Catalog *catalog, int32_t metric) {
    return catalog_ended_cell(catalog, catalog->point_count, 0) + metric * METRIC_CELLS;
}
