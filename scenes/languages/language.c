/* The table of languages. It finds a file's language by its ending, and calls each language's
 * reader on that language's files. No other shared file includes a language's folder. */
#include "scenes/languages/language.h"

#include "scenes/languages/conv/conv.h"
#include "scenes/languages/dendry/dendry.h"
#include "scenes/languages/ink/ink.h"
#include "scenes/languages/jam/jam.h"
#include "scenes/languages/mud/mud.h"
#include "scenes/languages/osl/osl.h"
#include "scenes/languages/speechless/speechless.h"
#include "scenes/languages/yarn/yarn.h"

#include <string.h>

const Language LANGUAGES[] = {
    {.name = "OSL", .endings = {".osl"}, .world = "clan", .read = osl_read},
    {"ink",
     "ink",
     {".ink", ".json", ".js"},
     .claims = ink_claims,
     .read = ink_read,
     .skips = ink_skips,
     .gather = ink_gather,
     .has_host = true,
     .has_main_file = true,
     .survey = ink_survey},
    {"Dendry",
     "dendry",
     {".dry"},
     .read = dendry_read,
     .skips = dendry_skips,
     .home = dendry_home,
     .supplement = js_gather_page},
    {"Yarn",
     "yarn",
     {".yarn", ".yarnproject"},
     .read = yarn_read,
     .home = yarn_home,
     .gather = yarn_gather,
     .has_host = true,
     .survey = yarn_survey},
    {"Unholy Conversations", "conv", {".conv.txt"}, .read = conv_read, .has_host = true},
    {"Speechless",
     "speechless",
     {".spess", ".lisp"},
     .claims = speechless_claims,
     .read = speechless_read,
     .has_host = true},
    {"GraphicMUD", "mud", {".xml"}, .claims = mud_claims, .read = mud_read, .has_host = true},
    {"the jam language",
     "jam",
     {".narrative.txt", ".asset", ".meta"},
     .claims = jam_claims,
     .read = jam_read,
     .skips = jam_skips,
     .has_host = true},
    {0},
};

const Language *language_of(const char *file_name, size_t *stem_length) {
    size_t length = strlen(file_name);
    for (const Language *language = LANGUAGES; language->name; language++) {
        for (const char *const *ending = language->endings; *ending; ending++) {
            size_t tail = strlen(*ending);
            if (tail > length || g_ascii_strcasecmp(file_name + length - tail, *ending) != 0)
                continue;
            if (stem_length) *stem_length = length - tail;
            return language;
        }
    }
    return NULL;
}

static bool is_written_in(const Source *source, SourceKind kind, const Language *language) {
    return source->kind == kind && language_of(source->name, NULL) == language;
}

bool language_is_used(const Language *language, const Sources *sources) {
    for (int32_t file = 0; file < sources_count(sources); file++)
        if (is_written_in(sources_at(sources, file), SOURCE_GAME, language)) return true;
    return false;
}

bool languages_skip(const char *folder) {
    for (const Language *language = LANGUAGES; language->name; language++)
        if (language->skips && language->skips(folder)) return true;
    return false;
}

const char *languages_world(const Sources *sources) {
    const char *world = LANGUAGES[0].world;
    for (const Language *language = LANGUAGES; language->name; language++)
        if (g_strcmp0(language->world, world) != 0 && language_is_used(language, sources))
            return NULL;
    return world;
}

const char *languages_story(const Sources *sources) {
    for (int32_t file = 0; file < sources_count(sources); file++) {
        const Source *source = sources_at(sources, file);
        const Language *language = language_of(source->name, NULL);
        if (source->kind == SOURCE_GAME && language && language->has_main_file) return source->name;
    }
    return NULL;
}

/* Points the AST at the language's files and section. The caller frees the array. */
static GArray *turn_to(Ast *ast, const Language *language) {
    GArray *files = g_array_new(FALSE, FALSE, sizeof(int32_t));
    /* The game's files come first, since its scripts take the place of its world's. */
    for (SourceKind kind = SOURCE_GAME; kind <= SOURCE_WORLD; kind++)
        for (int32_t file = 0; file < sources_count(ast->sources); file++)
            if (is_written_in(sources_at(ast->sources, file), kind, language))
                g_array_append_val(files, file);
    ast->section =
        language->section ? yaml_member(&ast->manifest->sections, language->section) : NULL;
    ast->files = (const int32_t *)files->data;
    ast->file_count = (int)files->len;
    return files;
}

/* Gives the host the variables from `first` on, but for those of the reader's own working, which
 * are scratch or are named in brackets. */
static void share_with_host(Variable *first) {
    for (Variable *variable = first; variable; variable = variable->next)
        variable->host_sets |= !variable->is_scratch && variable->name.text[0] != '(';
}

static void read_language(Ast *ast, const Language *language) {
    g_autoptr(GArray) files = turn_to(ast, language);
    Variable **first = ast->variables_end;
    if (files->len)
        language->read(ast);
    else if (ast->section)
        diagnose_warning(ast->diagnostics, ast->section->key_place,
                         "this section does nothing, since the game has no files of %s",
                         language->name);
    ast->has_host |= files->len && language->has_host;
    if (ast->has_host) share_with_host(*first);
    ast->files = NULL;
    ast->file_count = 0;
}

void languages_read(Ast *ast) {
    for (const Language *language = LANGUAGES; language->name; language++)
        read_language(ast, language);
}

bool languages_survey(Ast *ast, struct HostSurvey *survey) {
    bool is_whole = true;
    for (const Language *language = LANGUAGES; language->name; language++) {
        if (!language_is_used(language, ast->sources)) continue;
        G_GNUC_UNUSED g_autoptr(GArray) files = turn_to(ast, language);
        if (language->survey)
            language->survey(ast, survey);
        else
            is_whole = false;
        ast->files = NULL;
        ast->file_count = 0;
    }
    return is_whole;
}
