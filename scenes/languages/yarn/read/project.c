/* Reads a Yarn project: its project file, and then its scripts in the byte order of their paths.
 * Where the version of Yarn Spinner is in doubt, the scripts are first read in silence, to see
 * which versions they could be written for. */
#include "scenes/languages/yarn/read/project_file.h"
#include "scenes/languages/yarn/read/reader.h"

#include <string.h>

typedef struct {
    Ast *ast;
    GArray *scripts;  /* of int32_t, in the order that they are read */
    int32_t stub;     /* the project file if it is one, or -1 */
    int file_version; /* as in a YarnProject */
} Files;

static const char *name_of(const Ast *ast, int32_t file) {
    return sources_at(ast->sources, file)->name;
}

static gint compare_names(gconstpointer one, gconstpointer other, gpointer ast) {
    return strcmp(name_of(ast, *(const int32_t *)one), name_of(ast, *(const int32_t *)other));
}

static void read_project_file(Files *files, int32_t file) {
    Ast *ast = files->ast;
    g_autoptr(YarnProjectFile) settings =
        yarn_project_file_read(ast->sources, file, ast->diagnostics);
    if (!settings) return;
    files->file_version = settings->version;
    if (settings->language)
        ast->manifest->text_language = arena_strdup(ast->arena, settings->language);
    if (settings->version == YARN_STUB_VERSION) files->stub = file;
}

static YarnProject *read_scripts(const Files *files, YarnVersions versions) {
    YarnProject *project = ARENA_NEW(files->ast->arena, YarnProject);
    *project = (YarnProject){.file_version = files->file_version, .versions = versions};
    g_autoptr(GPtrArray) tagged = g_ptr_array_new();
    YarnReader r = {files->ast,      project,         &project->nodes, &project->declarations,
                    &project->enums, .tagged = tagged};
    int errors = files->ast->diagnostics->errors;
    if (files->stub >= 0) {
        /* Unity kept the project's declarations in the stub's node, which is never played. */
        yarn_read_nodes(&r, files->stub);
        r.nodes_end = &project->nodes;
        project->nodes = NULL;
    }
    for (guint i = 0; i < files->scripts->len; i++)
        yarn_read_nodes(&r, g_array_index(files->scripts, int32_t, i));
    yarn_check_names(&r);
    project->is_sound = files->ast->diagnostics->errors == errors;
    return project;
}

/* Reads the scripts as that one version would, with no messages. */
static const YarnProject *try_as(const Files *files, int version) {
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    Diagnostics *heard = files->ast->diagnostics;
    files->ast->diagnostics = unheard;
    const YarnProject *project =
        read_scripts(files, (YarnVersions){{version, version}, .evidence = "a trial"});
    files->ast->diagnostics = heard;
    return project;
}

static bool straddles(YarnRange range, int version) {
    return range.oldest < version && version <= range.newest;
}

static void narrow_by_syntax(const Files *files, YarnVersions *versions) {
    if (!straddles(versions->range, YARN_3_0) && !straddles(versions->range, YARN_2_5)) return;
    const YarnProject *trial = try_as(files, YARN_LATEST);
    if (trial->needs)
        yarn_narrow(versions, (YarnRange){trial->needs, YARN_LATEST}, "what the scripts use");
    if (trial->has_old_title)
        yarn_narrow(versions, (YarnRange){YARN_2_0, YARN_3_0 - 1}, "a title that 3 refuses");
}

static bool is_same_place(Place one, Place other) {
    return one.line == other.line && one.column == other.column;
}

/* Where two readings of one body first nest it differently, or NULL. */
static const Place *first_difference(const YarnStatement *one, const YarnStatement *other) {
    for (; one && other; one = one->next, other = other->next) {
        if (!is_same_place(one->place, other->place)) return &one->place;
        const YarnBranch *a = one->branches, *b = other->branches;
        for (; a && b; a = a->next, b = b->next) {
            const Place *place = first_difference(a->body, b->body);
            if (place) return place;
        }
        if (a || b) return &(a ? a : b)->line.place;
    }
    return one ? &one->place : other ? &other->place : NULL;
}

static void check_older_layout(const Files *files, YarnProject *project) {
    if (!straddles(project->versions.range, YARN_2_3)) return;
    const YarnProject *older = try_as(files, YARN_2_3 - 1);
    for (const YarnNode *a = project->nodes, *b = older->nodes; older->is_sound && a && b;
         a = a->next, b = b->next) {
        const Place *place = first_difference(a->body, b->body);
        if (place)
            yarn_since(files->ast, &project->versions, YARN_2_3, *place,
                       "the blank lines and indentation here make other menus");
    }
}

/* The mistakes may be none in the version that the scripts were written for. */
static void suggest_older_version(const Files *files, YarnRange range) {
    static const struct {
        int version;
        const char *name;
    } OLDER[] = {{YARN_3_0, "2.5"}, {YARN_2_3, "2.2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(OLDER); i++) {
        if (!straddles(range, OLDER[i].version) || !try_as(files, OLDER[i].version - 1)->is_sound)
            continue;
        diagnose_warning(files->ast->diagnostics, NOWHERE,
                         "Yarn Spinner %s reads these scripts otherwise, and accepts them",
                         OLDER[i].name);
        yarn_hint_version(files->ast);
        return;
    }
}

/* Where it is not known whether the node is dropped, going to it is a fault, and so is heard of. */
static void settle_empty_nodes(const Ast *ast, const YarnProject *project) {
    YarnRange range = project->versions.range;
    for (YarnNode *node = project->nodes; node; node = node->next) {
        if (node->body) continue;
        if (range.newest < YARN_2_4_2) {
            node->body = ARENA_NEW(ast->arena, YarnStatement);
            *node->body = (YarnStatement){.kind = YARN_DECLARATION, .place = node->place};
            continue;
        }
        diagnose_warning(ast->diagnostics, node->place,
                         "Yarn Spinner drops a node that is empty, so going to %s is a fault",
                         node->title);
        if (range.oldest < YARN_2_4_2)
            diagnose_hint(ast->diagnostics, "Versions before 2.4.2 keep it. If your game has one, "
                                            "say so, as in `--set yarn.version=2.3`.");
    }
}

YarnProject *yarn_read_project(Ast *ast) {
    g_autoptr(GArray) scripts = g_array_new(FALSE, FALSE, sizeof(int32_t));
    Files files = {ast, scripts, .stub = -1};
    int errors = ast->diagnostics->errors;
    for (int i = 0; i < ast->file_count; i++) {
        if (yarn_is_project_file(name_of(ast, ast->files[i])))
            read_project_file(&files, ast->files[i]);
        else
            g_array_append_val(scripts, ast->files[i]);
    }
    g_array_sort_with_data(scripts, compare_names, ast);
    YarnVersions versions = yarn_versions_known(ast, files.file_version);
    YarnRange known = versions.range;
    bool has_evidence = versions.evidence;
    narrow_by_syntax(&files, &versions);
    if (!has_evidence) yarn_narrow(&versions, (YarnRange){YARN_3_0, YARN_LATEST}, "the default");
    YarnProject *project = read_scripts(&files, versions);
    if (project->is_sound)
        check_older_layout(&files, project);
    else
        suggest_older_version(&files, known);
    if (ast->diagnostics->errors != errors) return NULL;
    settle_empty_nodes(ast, project);
    return project;
}
