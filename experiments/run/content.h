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

/* Hands a game's errors and warnings to whoever is loading it. Their places point into `sources`.
 */
typedef void ReportDiagnostics(void *context, Diagnostics *diagnostics, const Sources *sources);

/* Compiles the sources, which it takes, and calls `report` once, whether or not that succeeds.
 * `diagnostics` may already hold the mistakes that were found in reading the files. */
Content *content_compile(Sources *sources, const Options *options, Purpose purpose,
                         Diagnostics *diagnostics, ReportDiagnostics *report, void *context,
                         GError **error);
void content_free(Content *content);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Content, content_free)

/* Fails, saying how many, if there are errors. */
bool content_is_sound(const Diagnostics *diagnostics, GError **error);

/* Whether a path names a game, for a command that takes either a game or a results file. */
bool content_is_at(const char *path);
/* "ashvale" for games/ashvale, games/ashvale/game.yaml or ashvale.osl. The caller frees it. */
char *content_stem(const char *path);

/* The index of the scene with that name; or -1, with a suggestion. */
int32_t content_find_scene(const Catalog *catalog, const char *name, GError **error);

/* The rest print on standard error, so they are for commands and not for the library. They are in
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
