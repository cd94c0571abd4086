/* The content of a game, made ready to play: read, compiled, and given its chooser. */
#pragma once

#include "experiments/sagasim.h"
#include "scenes/compile.h"
#include "sim/players/chooser.h"

/* This is the library's SagasimGame, and only sagasim_load makes one. It is reference-counted
 * (g_rc_box), because the results of a run borrow its catalog and sources. */
typedef struct SagasimGame {
    const Options *options; /* borrowed, unless they are `own_options` */
    Sources *sources;
    Program *program;
    Chooser *chooser;
    Options *own_options; /* from sagasim_set_option; NULL in a command */
    int threads;          /* likewise; 0 in a command */
} Content;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Content, sagasim_game_free)

/* Fails, saying how many, if there are errors. */
bool content_is_sound(const Diagnostics *diagnostics, GError **error);

/* Whether a path names a game, for a command that takes either a game or a results file. */
bool content_is_at(const char *path);
/* "ashvale" for games/ashvale, games/ashvale/game.yaml or ashvale.osl. The caller frees it. */
char *content_stem(const char *path);

/* The index of the scene with that name; or -1, with a suggestion. */
int32_t content_find_scene(const Catalog *catalog, const char *name, GError **error);

/* The rest are the commands' side of the library, and print on standard error. They are in
 * content_console.c. */

/* More warnings would bury the answer, and `check` lists them all. */
enum { MOST_WARNINGS = 10 };

typedef enum { WITH_WARNINGS, WITHOUT_WARNINGS } Warnings;

/* Loads a game from its folder, its manifest or its one script. */
Content *content_load(const char *path, const Options *options, Purpose purpose, Warnings warnings,
                      GError **error);
/* Loads a game from the sources stored in a results file, which it takes. It prints no warnings,
 * since the run that stored the sources gave them. */
Content *content_restore(Sources *sources, const Options *options, Purpose purpose, GError **error);

/* Says which story is played, unless `path` names it: a folder can hold several stories, or a
 * source beside its export. */
void content_note_story(const Sources *sources, const char *path);
/* Says so if the game plays in a built-in world that it did not ask for. */
void content_note_world(const Sources *sources);
