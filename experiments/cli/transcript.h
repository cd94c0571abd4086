/* Prints one game for a reader, as it is played. */
#pragma once

#include "experiments/run/content.h"
#include "sim/players/narrate.h"

/* Gives the index of the offer to take, or -1 to stop. The scene's text has been printed. */
typedef int32_t (*Reader)(const ShownMenu *menu);

/* With no player, the game's chooser decides. */
void transcript_print(const Content *content, int64_t number, Reader player);
/* Prints the game that a route leads through, with no title. */
void transcript_print_way(const Content *content, RouteNarration *guide);
/* For another program to read: finished lines of text, their tags and numbered options, and nothing
 * else. A fault or limit goes to standard error. */
void transcript_print_bare(const Content *content, int64_t number, Reader player);
