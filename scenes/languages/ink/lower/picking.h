/* ink's side of how a host picks what plays next (scenes/ast/picking.h). */
#pragma once

#include "scenes/languages/ink/lower/steps.h"

/* host_calls.c */
/* Expands the manifest's deck. If that calls the story's functions, adds a hidden knot to the story
 * that calls them too, and keeps each result in a global that is named after the call. */
void ink_take_deck(Ast *ast, InkStory *story);
/* The ink literal that an argument in the manifest stands for; NULL, with an error, if none. */
InkObject *ink_argument(Ast *ast, const InkStory *story, const Expr *argument);
/* A scene's tags: those above its first line, as the engine's TagsForContentAtPath gives them. */
Tag *ink_tags_of(Ast *ast, const InkContainer *top);
/* The knot, stitch or label that ink calls by that name, or NULL. */
InkContainer *ink_counted_named(const InkStory *story, const char *name);

/* The name of that hidden knot. */
#define INK_DECK_CALLS "(deck)"

/* host_state.c */
/* Takes the start's arguments and the visits from the manifest, once the story is declared. */
void ink_take_start(Lowering *l);
/* Before the walk: gives counts their starting values, and finds the variable of `host.next`. */
void ink_start_host(Lowering *l);
/* An argument with which the real host starts a scene, and which could be anything. */
StepInput ink_hosts_argument(Lowering *l);
/* After the walk: tells the compiler which divert target stands for each scene. */
void ink_name_places(Lowering *l);
/* A reading of the assumption that takes the place of each read of the global, or NULL. */
const Expr *ink_read_instead(const Lowering *l, const InkGlobal *global);
