/* Yarn Spinner 2 and 3, as docs/reference/yarn.md describes them. It checks the manifest's `yarn`
 * section, and runs the stages in order: reading, type checking and lowering. */
#include "scenes/languages/yarn/yarn.h"

#include "scenes/languages/yarn/host/variables.h"
#include "scenes/languages/yarn/lower/lower.h"
#include "scenes/languages/yarn/types/types.h"

static void check_section(Ast *ast) {
    static const char *const KEYS[] = {"project", "version", "saliency", "functions", NULL};
    const YamlNode *section = ast->section, *project = yaml_member(section, "project");
    if (!section || !yaml_expect(section, NODE_MAP, "keys and values", ast->diagnostics)) return;
    for (const YamlNode *key = section->first; key; key = key->next)
        if (!g_strv_contains(KEYS, key->folded_key)) yaml_report_key(key, KEYS, ast->diagnostics);
    if (!project || project->kind == NODE_EMPTY) return;
    /* The files were gathered before --set was applied. */
    for (int i = 0; project->kind == NODE_TEXT && i < ast->file_count; i++)
        if (yarn_names_project(project->text, sources_at(ast->sources, ast->files[i])->name))
            return;
    diagnose_error(ast->diagnostics, project->place, "only game.yaml can choose the project");
    diagnose_hint(ast->diagnostics, "or name the project's file in place of the folder");
}

void yarn_read(Ast *ast) {
    check_section(ast);
    yarn_drop_signs(ast);
    YarnProject *project = yarn_read_project(ast);
    if (!project) return;
    if (project->versions.range.newest < YARN_LATEST)
        diagnose_note(ast->diagnostics, "Played as %s.",
                      yarn_versions_words(ast, &project->versions));
    if (yarn_check_types(ast, project)) yarn_lower(ast, project);
}
