/* Dendry and DendryNexus, as docs/reference/dendry.md describes them. This runs the stages in
 * order, and stops after any that finds an error, since each relies on what the last one promises.
 */
#include "scenes/languages/dendry/dendry.h"

#include "scenes/languages/dendry/check/check.h"
#include "scenes/languages/dendry/defaults/defaults.h"
#include "scenes/languages/dendry/js/passes.h"
#include "scenes/languages/dendry/js/starts.h"
#include "scenes/languages/dendry/lower/lower.h"

static void check_section(Ast *ast) {
    static const char *const KEYS[] = {"epilogues", "javascript", "stand_ins", NULL};
    const YamlNode *section = ast->section;
    if (!section ||
        !yaml_expect(section, NODE_MAP, "keys such as \"epilogues:\"", ast->diagnostics))
        return;
    for (const YamlNode *member = section->first; member; member = member->next) {
        const char *const *key = KEYS;
        while (*key && yaml_member(section, *key) != member) key++;
        if (!*key) yaml_report_key(member, KEYS, ast->diagnostics);
    }
}

DryGame *dendry_prepare(Ast *ast) {
    static void (*const REWRITES[])(Ast *, DryGame *) = {
        js_read_page, js_stand_in, js_replace_starts, js_simplify, js_guard_cards, js_slice};
    int errors = ast->diagnostics->errors;
    check_section(ast);
    DryGame *game = dry_read_game(ast);
    if (!game || ast->diagnostics->errors != errors) return NULL;
    if (!ast->manifest->states_name && *game->title) ast->manifest->name = game->title;
    dry_check(ast, game);
    for (size_t i = 0; i < G_N_ELEMENTS(REWRITES); i++) {
        REWRITES[i](ast, game);
        if (ast->diagnostics->errors != errors) return NULL;
    }
    return game;
}

void dendry_read(Ast *ast) {
    DryGame *game = dendry_prepare(ast);
    if (!game) return;
    dry_lower(ast, game);
    if (ast->scripts) dry_choose_defaults(ast, game);
}
