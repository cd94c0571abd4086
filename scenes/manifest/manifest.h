/* A game's manifest, as docs/reference/manifest.md describes it: game.yaml laid over the world that
 * it extends, with the options' --set, --track, --turns and --start laid over both. Its shape is
 * checked here. Expressions stay text, with their places, for the compiler. */
#pragma once

#include "model/program/options.h"
#include "model/util/yaml.h"
#include "scenes/ast/syntax.h"

/* Lists are linked through `next`, in the order written: the world's entries first, and an entry
 * that overrides another in that one's position. */
typedef struct Word {
    Snippet word;
    struct Word *next;
    bool is_number; /* a member of a fixed list, written as a number with no quotes */
} Word;

typedef struct Entry {
    Snippet name;
    Snippet value; /* an expression, or absent where `words` stands in its place */
    Word *words;
    bool from_option; /* a --set that no key of the manifest matched: scripts must know the name */
    struct Entry *next;
} Entry;

typedef struct KindEntry {
    Snippet name;
    Snippet list;  /* name of the list of all of them; optional */
    Snippet most;  /* constant expression; optional */
    Entry *traits; /* words */
    Entry *fields, *derived;
    struct KindEntry *next;
} KindEntry;

typedef struct {
    Snippet written;
    double number; /* 0 for an empty cell */
    bool is_text;
} TableCell;

typedef struct TableEntry {
    Snippet name;
    int32_t column_count, row_count;
    Snippet *headings; /* empty for a column that holds nothing */
    TableCell *cells;  /* row after row; the first of a row names it */
    struct TableEntry *next;
} TableEntry;

typedef struct FunctionEntry {
    Snippet signature;  /* the key: Name(a, b = 1) */
    Snippet statements; /* `do`; optional */
    Snippet gives;      /* optional where there are statements */
    struct FunctionEntry *next;
} FunctionEntry;

typedef enum { ASSUME_PER_GAME, ASSUME_PER_TURN, ASSUME_PER_READ } AssumePer;

typedef enum {
    ASSUMED_BY_USER,
    ASSUMED_BY_DEFAULT, /* a language's reader declared it, and the designer left it out */
    ASSUMED_IN_ORDER,   /* a flag of `story_order` */
    ASSUMED_AS_POINT,   /* how far such an order has got, where the designer does not say */
} AssumptionOrigin;

typedef struct AssumptionEntry {
    Snippet name;
    Snippet value, chance, trait; /* exactly one is present */
    AssumePer per;
    AssumptionOrigin origin;
    bool per_is_stated;
    bool is_bare;     /* its value has no key, so is a chance if a reader declares a test */
    bool is_declared; /* by a reader */
    struct AssumptionEntry *next;
} AssumptionEntry;

typedef enum { UNSTATED, STATED_NO, STATED_YES, STATED_EACH_GENERATION } Stated;

typedef struct SceneEntry {
    Snippet name;
    Snippet when, weight; /* optional */
    Stated repeats, in_deck;
    struct SceneEntry *next;
} SceneEntry;

/* The `host` section: what the engine around the story does. Every part is optional. */
typedef struct {
    Snippet once;      /* a tag: scenes that have it come once, and the others repeat */
    Snippet next;      /* a variable that holds the scene to play next */
    Snippet hand;      /* how many eligible scenes the player picks among, or "all" */
    Entry *visits;     /* made before the game starts */
    FunctionEntry *on; /* effects, whose signatures scenes/ast/host_effects.c reads */
} HostEntry;

/* The story's own clock. All are absent if it names none. */
typedef struct {
    Snippet value; /* an expression */
    Snippet unit;  /* a word; optional */
    Snippet most;  /* a constant expression; optional */
} ClockEntry;

typedef struct {
    const char *name;  /* its `name`, or else the stem of the only script, or else "Game" */
    const char *world; /* the built-in world that it extends, or NULL */

    Word *seasons;
    /* Constant expressions. Both ends are present or neither, and they are alike for one number.
     * `turns` wins where both are given. */
    Snippet years_low, years_high, turns_low, turns_high;
    Snippet draws_per_season, cooldown_years, cooldown_turns, turns_per_delay; /* optional */

    Entry *params, *variables;
    Word *start_hooks, *season_hooks, *year_hooks;
    Word *track;
    const char *text_language; /* a tag such as "pt-BR", which a reader may fill in; or NULL */
    bool states_name;
    bool states_track; /* the game's own manifest does, rather than its world or an option */
    Word *keys_set;    /* the plain keys that --set gave, which a variable could also be called */
    Word *carry;       /* from one game of a career to the next */
    Snippet given;     /* from --given */
    Word *metrics;     /* along the options' */
    Entry *goals;      /* each name is an expression, and its value an optional tolerance */
    Snippet horizon;
    Snippet generation; /* optional */
    ClockEntry clock;
    Word *endings;
    Snippet start;
    SceneEntry *scenes;
    HostEntry host;
    Entry *tags; /* names are without the @ */

    Snippet player; /* the kind of the player's entity; optional */
    KindEntry *kinds;
    TableEntry *tables;
    Entry *lists; /* an expression or words */
    FunctionEntry *functions;
    Entry *patterns;                   /* each name holds "<Trait>" once */
    Snippet testers, margin, advisers; /* optional */
    AssumptionEntry *assumptions;
    AssumptionEntry *last_assumed; /* by manifest_assume, which goes on from there; or NULL */
    Snippet default_chance;        /* of every test that is left out; optional */
    YamlNode sections;             /* a map of the languages' own */
} Manifest;

/* Reads "game.yaml" among the sources, if it is there. Adds to them the files of the world that it
 * extends, unless they are there already, as in a stored game. `default_world` is extended where
 * there is no manifest, and may be NULL. The result is usable even after errors. */
Manifest *manifest_read(Sources *sources, const Options *options, const char *default_world,
                        Arena *arena, Diagnostics *diagnostics);

/* The form in which assumptions' names are compared: without case, brackets, quotes or spacing. The
 * caller frees it. */
char *assumption_key(const char *name);
/* Declares a reader's assumption, and returns its entry, which takes the reader's spelling. `given`
 * is the entry that it has already, or NULL. `usual` supplies whatever the user left out. */
AssumptionEntry *manifest_assume(Manifest *manifest, AssumptionEntry *given, AssumptionEntry usual,
                                 Arena *arena);
