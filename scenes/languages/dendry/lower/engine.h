/* The state of Dendry's engine, as far as a game's JavaScript can reach it through `this`. */
#pragma once

#include "scenes/languages/dendry/js/compile.h"

/* The places in which the engine remembers a scene. */
typedef enum {
    DRY_PRESENT_SCENE,
    DRY_PREVIOUS_SCENE,
    DRY_PREVIOUS_TOP_SCENE,
    DRY_JUMP_SCENE,
    DRY_LAST_PLAYED_CARD,
    DRY_SCENE_REGISTERS,
} DryRegister;

/* All that the JavaScript compiler asks for in js_compiler_new is kept up to date by the scenes,
 * which are lowered after it. */

/* A variable that holds the scene's index plus one, or 0 for none. */
Variable *dry_register(DryEngine *engine, DryRegister which);
bool dry_register_can_hold(const DryEngine *engine, DryRegister which, const DryScene *scene);

/* The scene's count of visits, or NULL if the engine keeps none for it. */
Variable *dry_visits(DryEngine *engine, const DryScene *scene);

/* Says that JavaScript can put this card in this hand. */
void dry_hand_may_get(DryEngine *engine, const DryScene *hand, const DryScene *card);
void dry_hand_add(DryEngine *engine, StmtList *block, const DryScene *scene, const DryScene *gift,
                  Place place);
void dry_hand_empty(DryEngine *engine, StmtList *block, const DryScene *scene, Place place);
Expr *dry_hand_size(DryEngine *engine, const DryScene *scene, Place place);

/* What _compileChoices would give for a scene, after the statements that are added to the block. */
typedef struct {
    Expr *count; /* of its entries, with any "Continue..."; 0 where the engine gives null */
    Expr *starts_with_continue; /* 1 if the first entry is that "Continue..." */
} DryMenuAnswer;

DryMenuAnswer dry_ask_menu(DryEngine *engine, StmtList *block, const DryScene *scene, Place place);

/* A real number from 0 up to 1, for Math.random. */
Expr *dry_fraction(DryEngine *engine, Place place);
