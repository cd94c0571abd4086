/* Reads a Yarn project: its project file first, since the version decides a warning, and then its
 * scripts in the byte order of their paths. */
#include "scenes/languages/yarn/read/project_file.h"
#include "scenes/languages/yarn/read/reader.h"

#include <string.h>

static const char *name_of(const Ast *ast, int32_t file) {
    return sources_at(ast->sources, file)->name;
}

static gint compare_names(gconstpointer one, gconstpointer other, gpointer ast) {
    return strcmp(name_of(ast, *(const int32_t *)one), name_of(ast, *(const int32_t *)other));
}

static void read_project_file(YarnReader *r, int32_t file) {
    g_autoptr(YarnProjectFile) settings =
        yarn_project_file_read(r->ast->sources, file, r->ast->diagnostics);
    if (!settings) return;
    r->project->version = settings->version;
    if (settings->language)
        r->ast->manifest->text_language = arena_strdup(r->ast->arena, settings->language);
    if (settings->version != YARN_STUB_VERSION) return;
    /* Unity kept the project's declarations in the stub's node, which is never played. */
    YarnNode **end = r->nodes_end;
    yarn_read_nodes(r, file);
    r->nodes_end = end;
    *end = NULL;
}

static void warn_of_empty_nodes(const Ast *ast, const YarnProject *project) {
    for (const YarnNode *node = project->nodes; node; node = node->next)
        if (!node->body)
            diagnose_warning(ast->diagnostics, node->place,
                             "Yarn Spinner drops a node that is empty, so going to %s is a fault",
                             node->title);
}

YarnProject *yarn_read_project(Ast *ast) {
    YarnProject *project = ARENA_NEW(ast->arena, YarnProject);
    g_autoptr(GPtrArray) tagged = g_ptr_array_new();
    g_autoptr(GArray) scripts = g_array_new(FALSE, FALSE, sizeof(int32_t));
    YarnReader r = {
        ast, project, &project->nodes, &project->declarations, &project->enums, .tagged = tagged};
    int errors = ast->diagnostics->errors;
    for (int i = 0; i < ast->file_count; i++) {
        if (yarn_is_project_file(name_of(ast, ast->files[i])))
            read_project_file(&r, ast->files[i]);
        else
            g_array_append_val(scripts, ast->files[i]);
    }
    g_array_sort_with_data(scripts, compare_names, ast);
    for (guint i = 0; i < scripts->len; i++)
        yarn_read_nodes(&r, g_array_index(scripts, int32_t, i));
    yarn_check_names(&r);
    if (ast->diagnostics->errors != errors) return NULL;
    warn_of_empty_nodes(ast, project);
    return project;
}
