/* Quest files, which schedule the dialogue when a game has any. */
#pragma once

#include "scenes/languages/speechless/translate.h"

typedef struct Story Story;

/* Whether a Lisp file that starts so defines quests. */
bool story_claims(const char *head);
/* Reads the Lisp files among the draft's; NULL if there are none. One story serves both passes. */
Story *story_read(Ast *ast);
void story_free(Story *story);

/* Makes every script of the game, those of `s->documents` included. */
void quests_schedule(Spess *s, Story *story);
