/* What the files of this folder share while a game is lowered. In their expressions, a NULL test is
 * one that always holds. */
#pragma once

#include "scenes/ast/float_tree.h"
#include "scenes/languages/dendry/defaults/epilogues.h"
#include "scenes/languages/dendry/lower/engine.h"
#include "scenes/languages/dendry/lower/lower.h"

/* One way for a scene to come into a menu: an option that names it, or a tag that it has. */
typedef struct {
    const DryOption *option;
    const DryTarget *target;
    const DryScene *scene; /* or NULL, for a name such as prevScene */
    const char *id;
    GPtrArray *rivals; /* of DryOption: those that take this one's place if their view-if holds */
    double order, priority, frequency;
    int position;
    int level; /* 0 for the menu's highest priority */
} DryMenuEntry;

typedef struct DryHand DryHand;

/* What is known of a scene before its script is built. */
typedef struct {
    const DryScene *scene;
    Script *script;
    Variable *visits;   /* or NULL */
    GPtrArray *entries; /* of DryMenuEntry, in the order shown; NULL until asked for */
    DryHand *hand;      /* or NULL */
    GPtrArray *gifts;   /* of DryScene: what JavaScript can put in its hand */
    GPtrArray *sources; /* of DryScene: those from which play can come here */
    bool is_played;     /* play can arrive at it */
    bool is_machinery;  /* play only draws from it or calls it, or only the page opens it */
    bool is_restored;   /* backSpecialScene can lead to it */
    bool is_being_built;
    int callers;
} DrySceneFacts;

struct DryEngine {
    Ast *ast;
    DryGame *game;
    JsCompiler *js; /* NULL until it has been made */
    const DryDice *dice;
    const DryEpilogues *epilogues;
    DrySceneFacts *facts; /* by index; the last is for the empty scene returnScene */
    int scene_count;      /* with that one */
    const DryScene *start;
    const DryScene *present; /* whose script is being built */

    GHashTable *tagged;                   /* of arrays of DryScene, by tag */
    GPtrArray *roots, *jumps;             /* of DryScene: what set-root and set-jump can name */
    GHashTable *links;                    /* each pair of scenes between which play can move */
    bool is_kept[DRY_SCENE_REGISTERS];    /* something reads the register */
    bool *can_hold[DRY_SCENE_REGISTERS];  /* by scene, where JavaScript reads the register */
    bool keeps_special;                   /* something goes to backSpecialScene */
    GHashTable *conditions, *subroutines; /* what each DryCode has been compiled to */
    GPtrArray *lists;                     /* every array from dry_list */
    int serial;                           /* makes labels and variables unique */
};

static inline DrySceneFacts *facts_of(const DryEngine *engine, const DryScene *scene) {
    return &engine->facts[scene->index];
}

/* engine.c */

DryEngine *dry_engine_new(Ast *ast, DryGame *game, const DryDice *dice);
void dry_engine_free(DryEngine *engine);
/* An array that lasts as long as the engine. */
GPtrArray *dry_list(DryEngine *engine);
/* One of the engine's own variables. Its name is a phrase, since messages can quote it. */
Variable *dry_own_variable(DryEngine *engine, Place place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
Variable *dry_root_register(DryEngine *engine);
Variable *dry_special_register(DryEngine *engine);
/* How far the scene's visits are counted, if they are. */
DryNumber dry_most_visits(const DryScene *scene);

/* expressions.c */

Expr *dry_both(DryEngine *engine, Expr *left, Expr *right);
Expr *dry_not(DryEngine *engine, Expr *test, Place place);
/* Whether any of the tests holds. */
Expr *dry_any(DryEngine *engine, const GPtrArray *tests, Place place);
Expr *dry_compare(DryEngine *engine, const Variable *variable, ExprKind kind, double number,
                  Place place);
void dry_set(DryEngine *engine, StmtList *block, const Variable *variable, double number,
             Place place);
void dry_add(DryEngine *engine, StmtList *block, const Variable *variable, double number,
             Place place);
/* Adds the body, to be run if the test holds. */
void dry_when(DryEngine *engine, StmtList *block, Expr *test, StmtList body, Place place);
/* Gives a test that can be read any number of times, until a quality changes. JavaScript is run
 * once, by statements added to the block, and only if `needed` holds. `code` may be NULL. */
Expr *dry_test(DryEngine *engine, StmtList *block, const DryCode *code, bool if_it_throws,
               Expr *needed);
/* Runs an action that is written out in `uses` places. `owner` is the scene that has it. */
void dry_act(DryEngine *engine, StmtList *block, const DryCode *code, int uses,
             const DryScene *owner, const char *property);
/* Whether a piece of JavaScript has a string or a property of that name. */
bool dry_mentions(const DryCode *code, const char *name);

/* entries.c */

const GPtrArray *dry_entries(DryEngine *engine, const DryScene *scene);
/* Whether some entry is sure to be enabled, whatever the state of the game. */
bool dry_menu_is_never_empty(DryEngine *engine, const DryScene *scene);

/* routes.c */

/* Finds where play can go. It is called before the JavaScript compiler is made, and again after. */
void dry_find_routes(DryEngine *engine);
/* The scenes to which the target can lead from that scene. The caller frees the array. */
GPtrArray *dry_destinations(DryEngine *engine, const DryScene *from, const DryTarget *target);
bool dry_has_check(const DryScene *scene);
/* Whether play can get as far as building the scene's menu. */
bool dry_comes_to_menu(const DryScene *scene);

/* moves.c. Each leaves the present scene. */

#define DRY_RESTORED_LABEL "restored"

/* What every arrival does, even one that skips on-arrival. */
void dry_note_arrival(DryEngine *engine, StmtList *block, const DryScene *scene);
void dry_move_to_scene(DryEngine *engine, StmtList *block, const DryScene *to, Place place);
void dry_move(DryEngine *engine, StmtList *block, const DryTarget *target, Place place);
void dry_lower_go_to(DryEngine *engine, StmtList *block, const DryTarget *clauses);
void dry_lower_check(DryEngine *engine, StmtList *block, const DryScene *scene);

/* selection.c */

/* Tests for each of a menu's entries, which hold until a quality changes. */
typedef struct {
    const GPtrArray *entries;
    Expr **shown;    /* it is in the menu, whether enabled or not */
    Expr **enabled;  /* it passes choose-if */
    Variable *count; /* of those shown, if that was asked for */
    /* Less for one that a browser lists earlier, and below the square of one more than the number
     * of entries. NULL unless max-choices can shuffle them and some chooser takes the first. */
    Expr **positions;
} DrySelection;

DrySelection dry_select(DryEngine *engine, StmtList *block, const DryScene *scene, bool counts);
/* Whether the scene passes its own max-visits and view-if. */
Expr *dry_is_viewable(DryEngine *engine, StmtList *block, const DryScene *scene, Expr *needed);
Expr *dry_any_is_enabled(DryEngine *engine, const DrySelection *selection, Place place);

/* menus.c */

const DryText *dry_entry_title(const DryMenuEntry *entry);
/* Adds a response to a menu. Any statements that its title needs are added to `before`. */
Response *dry_respond(DryEngine *engine, StmtList *before, Stmt *choice, const DryText *title,
                      const char *id, Expr *guard, Place place);
/* The engine crashes on showing an entry that has no title. */
void dry_require_titles(DryEngine *engine, StmtList *block, const DrySelection *selection);
/* Ends the game unless "Continue..." can be offered, and gives whether it ever can. */
bool dry_end_unless_continued(DryEngine *engine, StmtList *block);
void dry_lower_menu(DryEngine *engine, StmtList *block);

/* hands.c */

void dry_lower_hand(DryEngine *engine, StmtList *block);

/* text.c */

Prose *dry_lower_title(DryEngine *engine, StmtList *block, const DryText *title);
void dry_lower_text(DryEngine *engine, StmtList *block, const DryText *paragraphs);
