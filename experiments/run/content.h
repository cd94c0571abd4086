/* The content of a game, made ready to play: read, compiled, and given its chooser. */
#pragma once

#include "scenes/compile.h"
#include "sim/players/chooser.h"

typedef struct {
    const Options *options; /* borrowed */
    Sources *sources;
    Program *program;
    Chooser *chooser;
} Content;

/* More would bury the answer, and `check` lists them all. */
enum { MOST_WARNINGS = 10 };

typedef enum { WITH_WARNINGS, WITHOUT_WARNINGS } Warnings;

/* From a folder, its manifest or one script. Mistakes in it are printed to standard error. */
Content *content_load(const char *path, const Options *options, Purpose purpose, Warnings warnings,
                      GError **error);
/* From the sources that results hold, which it takes. Their warnings have been given before. */
Content *content_restore(Sources *sources, const Options *options, Purpose purpose, GError **error);
void content_free(Content *content);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Content, content_free)

/* Fails, saying how many, if there are errors. */
bool content_is_sound(const Diagnostics *diagnostics, GError **error);

/* For a command that takes either a game or a results file. */
bool content_is_at(const char *path);
/* "ashvale" for games/ashvale, games/ashvale/game.yaml or ashvale.osl. The caller frees it. */
char *content_stem(const char *path);

/* Names the story on standard error, unless `path` does: a folder can hold several stories, and a
 * source beside its export. */
void content_note_story(const Sources *sources, const char *path);
/* Says so on standard error if the game plays in a built-in world that it did not ask for. */
void content_note_world(const Sources *sources);

/* The index of the scene with that name; or -1, with a suggestion. */
int32_t content_find_scene(const Catalog *catalog, const char *name, GError **error);
