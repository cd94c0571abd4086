/* Loads a game for a command: calls content_compile, and prints its diagnostics and notes on
 * standard error. This is apart from content.c so that the library links nothing that prints. */
#include "analysis/show/wording.h"
#include "experiments/run/content.h"
#include "scenes/files/find_files.h"
#include "scenes/languages/language.h"

static void print_diagnostics(void *context, Diagnostics *diagnostics, const Sources *sources) {
    const Warnings *warnings = context;
    diagnostics_print(diagnostics, sources, *warnings == WITH_WARNINGS ? MOST_WARNINGS : 0, stderr);
}

void content_note_story(const Sources *sources, const char *path) {
    const char *story = languages_story(sources);
    if (story && !language_of(path, NULL))
        print_safely(stderr, "sagasim: note: the story played is %s",
                     sources_at(sources, sources_find(sources, story))->path);
}

Content *content_load(const char *path, const Options *options, Purpose purpose, Warnings warnings,
                      GError **error) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Content *content = content_compile(find_game_files(path, diagnostics), options, purpose,
                                       diagnostics, print_diagnostics, &warnings, error);
    if (content && warnings == WITH_WARNINGS) content_note_story(content->sources, path);
    return content;
}

Content *content_restore(Sources *sources, const Options *options, Purpose purpose,
                         GError **error) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Warnings warnings = WITHOUT_WARNINGS;
    return content_compile(sources, options, purpose, diagnostics, print_diagnostics, &warnings,
                           error);
}

void content_note_world(const Sources *sources) {
    if (sources_find(sources, "game.yaml") < 0 && languages_world(sources))
        fputs(
            "sagasim: note: with no game.yaml, OSL plays in the built-in clan world, with its own\n"
            "scenes and endings. For a world of your own, add one: `sagasim init` writes an "
            "example\n",
            stderr);
}
