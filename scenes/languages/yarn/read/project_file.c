/* Reads a .yarnproject. Comments and trailing commas are blanked out, which keeps every line and
 * column, and Jansson parses the rest. */
#include "scenes/languages/yarn/read/project_file.h"

#include "model/limits.h"
#include "model/util/text.h"

#include <jansson.h>
#include <string.h>

enum { OLDEST_JSON_VERSION = 2, NEWEST_VERSION = 4 };

bool yarn_is_project_file(const char *name) { return text_ends_in(name, ".yarnproject"); }

/* Blanks the comment that starts at `at`, and returns its end. */
static char *blank_comment(char *at) {
    const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    const char *end = close ? close + 2 : at + strcspn(at, at[1] == '*' ? "" : "\n");
    for (; at < end; at++)
        if (*at != '\n') *at = ' ';
    return at;
}

static char *strict_json(const char *text) {
    char *json = g_strdup(text), *comma = NULL;
    for (char *at = json; *at;) {
        if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
            at = blank_comment(at);
            continue;
        }
        if (comma && (*at == ']' || *at == '}')) *comma = ' ';
        if (!g_ascii_isspace(*at)) comma = *at == ',' ? at : NULL;
        if (*at++ != '"') continue;
        while (*at && *at != '"') at += *at == '\\' && at[1] ? 2 : 1;
        if (*at) at++;
    }
    return json;
}

static json_t *member(json_t *object, const char *name) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (!g_ascii_strcasecmp(key, name)) return value;
    }
    return NULL;
}

/* NULL after an error. */
static GStrv read_globs(json_t *root, const char *key, const char *usual, Place place,
                        Diagnostics *diagnostics) {
    json_t *list = member(root, key);
    if (!list || json_is_null(list)) return g_strsplit(usual, " ", -1);
    size_t count = json_array_size(list);
    bool is_sound = json_is_array(list) && count <= LIMIT_YARN_GLOBS;
    g_auto(GStrv) globs = g_new0(char *, count + 1);
    for (size_t i = 0; is_sound && i < count; i++) {
        globs[i] = g_strdup(json_string_value(json_array_get(list, i)));
        is_sound = globs[i] && strlen(globs[i]) <= LIMIT_YARN_GLOB_BYTES;
    }
    if (is_sound) return g_steal_pointer(&globs);
    diagnose_error(diagnostics, place,
                   "%s must be a list of at most %d paths such as \"**/*.yarn\", each of at most "
                   "%d bytes",
                   key, LIMIT_YARN_GLOBS, LIMIT_YARN_GLOB_BYTES);
    return NULL;
}

static bool read_settings(YarnProjectFile *project, json_t *root, Place place,
                          Diagnostics *diagnostics) {
    json_int_t version = json_integer_value(member(root, "projectFileVersion"));
    if (version < OLDEST_JSON_VERSION) {
        diagnose_error(diagnostics, place, "a project file needs a projectFileVersion, from %d up",
                       OLDEST_JSON_VERSION);
        return false;
    }
    if (version > NEWEST_VERSION)
        diagnose_warning(diagnostics, place,
                         "this project file is newer than version %d, but is played as that",
                         NEWEST_VERSION);
    project->version = (int)MIN(version, NEWEST_VERSION);
    const char *language = json_string_value(member(root, "baseLanguage"));
    if (language && *language) project->language = g_strdup(language);
    project->includes = read_globs(root, "sourceFiles", "**/*.yarn", place, diagnostics);
    project->excludes = read_globs(root, "excludeFiles", "", place, diagnostics);
    return project->includes && project->excludes;
}

YarnProjectFile *yarn_project_file_read(const Sources *sources, int32_t file,
                                        Diagnostics *diagnostics) {
    g_autoptr(YarnProjectFile) project = g_new0(YarnProjectFile, 1);
    g_autofree char *json = strict_json(sources_at(sources, file)->text);
    if (json[strspn(json, " \t\n")] != '{') {
        *project =
            (YarnProjectFile){YARN_STUB_VERSION, .includes = g_strsplit("**/*.yarn", " ", -1),
                              .excludes = g_new0(char *, 1)};
        return g_steal_pointer(&project);
    }
    json_error_t error;
    json_t *root = json_loads(json, 0, &error);
    if (!root) {
        diagnose_error(diagnostics, (Place){file, MAX(error.line, 1), MAX(error.column, 1)},
                       "this project file is not valid JSON: %s", error.text);
        return NULL;
    }
    bool is_sound = read_settings(project, root, (Place){file, 1, 1}, diagnostics);
    json_decref(root);
    return is_sound ? g_steal_pointer(&project) : NULL;
}

void yarn_project_file_free(YarnProjectFile *project) {
    if (!project) return;
    g_free(project->language);
    g_strfreev(project->includes);
    g_strfreev(project->excludes);
    g_strfreev(project->script_ids);
    g_free(project);
}
