/* A Dendry game as its .dry files describe it, with every id resolved. It lives in the Ast's arena,
 * and lists are linked through `next`. */
#pragma once

#include "scenes/ast/ast.h"
#include "scenes/languages/dendry/js/syntax.h"

/* One {! block !} or one run of logic. An exception ends only the piece that it is thrown in. */
typedef struct DryCode {
    /* A JS_NODE_BLOCK. In a condition or an insert it returns the value, so logic there is one
     * JS_NODE_RETURN. Logic writes a quality by assigning to Q[name]. */
    JsNode *body;
    bool is_logic;
    bool is_only_narrated; /* it is in text, and js_slice empties it unless the Ast is narrating */
    const char *source;    /* as written */
    Place place;
    struct DryScene *scene; /* that it is written in, or NULL */
    struct DryCode *next;   /* among the pieces of one action */
    struct DryCode *next_in_game;
} DryCode;

/* A part of a paragraph or title, with its markup taken out. */
typedef struct DrySpan {
    const char *words;   /* or NULL */
    DryCode *insert;     /* or NULL */
    const char *display; /* the insert's qdisplay, or NULL */
    DryCode *condition;  /* or NULL */
    struct DrySpan *if_it_holds;
    struct DrySpan *next;
} DrySpan;

/* A paragraph, or a title. */
typedef struct DryText {
    const char *source; /* as written */
    Place place;
    DrySpan *spans;
    struct DryText *next;
} DryText;

typedef enum {
    DRY_TO_SCENE,
    DRY_TO_PREVIOUS,
    DRY_TO_PREVIOUS_TOP,
    DRY_TO_JUMP,
    DRY_TO_BEFORE_SPECIAL,
    DRY_TO_RETURN,  /* the empty scene returnScene */
    DRY_TO_QUALITY, /* go-to-ref: `name` is the quality that holds the id */
    DRY_TO_MISSING, /* a `call` of `name`, which no scene has, so the engine crashes there */
} DryTargetKind;

/* A clause of a go-to, or any other property that names a scene. */
typedef struct DryTarget {
    DryTargetKind kind;
    struct DryScene *scene;
    const char *name;
    DryCode *condition; /* or NULL */
    Place place;
    struct DryTarget *next;
} DryTarget;

typedef struct {
    bool is_given;
    double value;
    Place place;
} DryNumber;

/* What an option and a scene can both say about an entry of a menu. Any may be absent. */
typedef struct {
    DryText *title, *subtitle, *unavailable_subtitle;
    DryCode *view_if, *choose_if;
    DryNumber order, priority, frequency;
} DryEntry;

typedef struct DryOption {
    const char *tag; /* or NULL, if it has a target */
    DryTarget *target;
    DryEntry entry;
    Place place;
    struct DryOption *next;
} DryOption;

typedef struct DryScene {
    const char *id; /* in full */
    int index;      /* in loading order */
    Place place;
    DryEntry entry;
    DryText *text;
    DryOption *options;
    const char **tags; /* ends with NULL */
    DryCode *on_arrival, *on_display, *on_departure;
    DryTarget *call, *go_to, *go_to_ref, *set_jump;
    const char *achievement;
    DryNumber game_over; /* 1 or 0, since `false` differs from absent */
    bool set_root, new_page, is_special, is_hand, is_deck, is_card, is_pinned_card;
    DryNumber max_visits, count_visits_max, min_choices, max_choices, max_cards;
    DryCode *max_visits_var;
    const char *check_quality;
    DryNumber broad_difficulty, narrow_difficulty, difficulty_scaler, difficulty_increment;
    DryTarget *check_success, *check_failure;
} DryScene;

typedef struct DryQuality {
    const char *id;
    Place place;
    DryNumber initial, min, max;
    JsNode *other_initial; /* a string or a boolean, in place of `initial`; or NULL */
    DryCode *is_valid;
    bool has_signal;
    struct DryQuality *next;
} DryQuality;

/* One line of a qdisplay. */
typedef struct DryRange {
    DryNumber low, high;
    const char *words; /* or NULL, for the number itself */
    struct DryRange *next;
} DryRange;

typedef struct DryDisplay {
    const char *id;
    DryRange *ranges;
    struct DryDisplay *next;
} DryDisplay;

/* A quality's name, or a pattern of names, of which the slice has left something out. */
typedef struct DryLost {
    const char *pattern;
    bool is_one_name;
    struct DryLost *next;
} DryLost;

/* A change to the game by a function of the page that the engine or the browser calls by itself. */
typedef struct DryHookWrite {
    const char *hook;
    const char *quality; /* or NULL if its name is built, or if the change is to start a scene */
    bool starts_scene;
    Place place; /* only its line counts if it is in the usual script, which is not a source */
    bool is_in_usual_script;
    /* The scene whose on-arrival the hook runs, or NULL. js_slice finds what that writes. */
    const DryScene *sidebar;
    struct DryHookWrite *next;
} DryHookWrite;

typedef struct {
    const char *title;
    DryScene **scenes; /* in loading order: by file, with its sections before its own scene */
    DryScene **scenes_by_id;
    int scene_count;
    DryScene *first, *root;
    DryQuality *qualities;            /* those that have files */
    DryLost *lost_values, *lost_keys; /* what a loop over Q cannot read, or cannot tell is there */
    /* The functions of out/html/game.js that change the game. It ends with NULL, or is NULL. */
    const char *const *page_writers;
    DryHookWrite *hook_writes;
    bool has_quality_signal;
    DryDisplay *displays;
    DryCode *page; /* the manifest's `javascript`, an action that runs before play; or NULL */
    DryCode *code; /* every piece in the game, through `next_in_game` */
} DryGame;

/* Reads the Ast's files. It reports every mistake that it can find, and then returns NULL. */
DryGame *dry_read_game(Ast *ast);
/* By full id; NULL if there is none. */
DryScene *dry_find_scene(const DryGame *game, const char *id);
