/* Quest files, which schedule the dialogue when a game has any. */
#pragma once

#include "scenes/languages/speechless/translate.h"

typedef struct Story Story;

/* Whether a Lisp file that starts so defines quests. */
bool story_claims(const char *head);
/* Reads the game's Lisp files, or returns NULL if there are none. One Story serves every pass. */
Story *story_read(Ast *ast);
void story_free(Story *story);

/* Makes every script of the game, those of `s->documents` included. */
void quests_schedule(Spess *s, Story *story);
