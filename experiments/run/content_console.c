/* Loads a game for a command: calls sagasim_load, and prints its diagnostics and notes on
 * standard error. This is apart from content.c so that the library links nothing that prints. */
#include "analysis/show/wording.h"
#include "experiments/library/commands.h"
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

static Content *load(const char *path, Loading loading, Warnings warnings, GError **error) {
    g_autoptr(Sagasim) sagasim = sagasim_new();
    loading.report = print_diagnostics;
    loading.context = &warnings;
    library_set_loading(sagasim, loading);
    SagasimGame *game = NULL;
    return library_succeeded(sagasim, sagasim_load(sagasim, path, &game), error) ? game : NULL;
}

Content *content_load(const char *path, const Options *options, Purpose purpose, Warnings warnings,
                      GError **error) {
    Content *content =
        load(path, (Loading){.options = options, .purpose = purpose}, warnings, error);
    if (content && warnings == WITH_WARNINGS) content_note_story(content->sources, path);
    return content;
}

Content *content_restore(Sources *sources, const Options *options, Purpose purpose,
                         GError **error) {
    Loading loading = {.options = options, .purpose = purpose, .sources = sources};
    return load(NULL, loading, WITHOUT_WARNINGS, error);
}

void content_note_world(const Sources *sources) {
    const char *world = languages_world(sources);
    if (!world || sources_find(sources, "game.yaml") >= 0) return;
    const Language *language = LANGUAGES;
    while (g_strcmp0(language->world, world) != 0) language++;
    fprintf(stderr,
            "sagasim: note: with no game.yaml, %s plays in the built-in %s world, with its own\n"
            "scenes and endings. For a world of your own, add one: `sagasim init` writes an "
            "example\n",
            language->name, world);
}
