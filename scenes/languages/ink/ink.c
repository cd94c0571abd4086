/* Reads an ink story by running the stages of ink.h in order: it checks the manifest's `ink`
 * section, applies changed constants, loads the JSON, matches it with the source, and declares
 * the story to the compiler. */
#include "scenes/languages/ink/ink.h"

#include "scenes/languages/ink/lower/picking.h"
#include "scenes/languages/ink/source/constants.h"
#include "scenes/languages/ink/match/locate.h"
#include "scenes/languages/ink/lower/lower.h"
#include "scenes/languages/ink/match/postfix.h"
#include "scenes/languages/ink/load/terms.h"

#include <string.h>

static const char *name_of(const Ast *ast, int32_t file) {
    return sources_at(ast->sources, file)->name;
}

/* The first of the language's files that is, or is not, compiled; or -1. */
static int32_t first_file(const Ast *ast, bool compiled) {
    for (int i = 0; i < ast->file_count; i++)
        if (ink_is_compiled(name_of(ast, ast->files[i])) == compiled) return ast->files[i];
    return -1;
}

static void check_section(Ast *ast) {
    static const char *const KEYS[] = {"story", "random", NULL};
    const YamlNode *section = ast->section, *story = yaml_member(section, "story");
    if (!section || !yaml_expect(section, NODE_MAP, "keys and values", ast->diagnostics)) return;
    for (const YamlNode *key = section->first; key; key = key->next)
        if (!g_strv_contains(KEYS, key->folded_key)) yaml_report_key(key, KEYS, ast->diagnostics);
    if (!story || story->kind == NODE_EMPTY ||
        (story->kind == NODE_TEXT && ink_names_file(story->text, name_of(ast, ast->files[0]))))
        return;
    diagnose_error(ast->diagnostics, story->place, "only game.yaml can choose the story");
    diagnose_hint(ast->diagnostics, "or name the story's file in place of the folder");
}

/* Inky's web export takes a story's name from a tag at its top: `# title: The Intercept`. */
static void take_title(Ast *ast, const InkStory *story) {
    const InkContainer *top = story->root;
    while (top->count && top->content[0].container) top = top->content[0].container;
    INK_EACH_TERM(ast->arena, top, term) {
        if (term.kind != TERM_TAG && term.kind != TERM_LINE_END) return;
        const char *tag = ink_tidy(ast->arena, term.text);
        if (g_ascii_strncasecmp(tag, "title:", strlen("title:")) != 0) continue;
        const char *title = ink_tidy(ast->arena, tag + strlen("title:"));
        if (*title) ast->manifest->name = title;
        return;
    }
}

static void take_lines(Ast *ast, InkStory *story, int32_t main) {
    Place difference = ink_locate(story, ast->sources, main);
    bool was_compiled_here = main < story->file;
    Place part = was_compiled_here ? NOWHERE : ink_first_mismatch(story, ast->sources, main);
    if (part.file < 0) return;
    if (difference.file < 0) difference = part;
    diagnose_warning(ast->diagnostics, difference, "this differs from %s, which is what is played",
                     name_of(ast, story->file));
    diagnose_hint(ast->diagnostics, "compile it again, or name %s to play the source",
                  sources_at(ast->sources, main)->path);
}

void ink_read(Ast *ast) {
    int32_t compiled = first_file(ast, true), main = first_file(ast, false);
    if (compiled < 0) {
        diagnose_error(ast->diagnostics, (Place){main, 0, 0}, "this has not been compiled");
        return;
    }
    check_section(ast);
    if (main >= 0) compiled = ink_set_constants(ast, main, compiled);
    if (compiled < 0) return;
    InkStory *story = ink_load(ast->sources, compiled, ast->arena, ast->diagnostics);
    if (!story) return;
    if (main >= 0) take_lines(ast, story, main);
    if (!ast->manifest->states_name) take_title(ast, story);
    ink_take_deck(ast, story);
    if (!ast->manifest->host.next.text) ink_report_unreached(ast, story);
    ink_lower(ast, story);
}
