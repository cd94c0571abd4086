/* Unholy Conversations, as docs/reference/conv.md describes it. Any file can use another's
 * variables, so all are declared before the first body is read. */
#include "scenes/languages/conv/conv.h"

#include "scenes/languages/conv/conversation.h"

/* Hooks, starting values and other languages can set a variable too. */
static bool has_only_conversations(const Ast *ast) {
    const Manifest *manifest = ast->manifest;
    if (manifest->variables || manifest->start_hooks || manifest->season_hooks ||
        manifest->year_hooks || manifest->carry)
        return false;
    int scripts = 0;
    for (const Script *script = ast->scripts; script; script = script->next) scripts++;
    return scripts == ast->file_count;
}

void conv_read(Ast *ast) {
    g_autofree Conversation *conversations = g_new0(Conversation, (gsize)ast->file_count);
    g_autoptr(GHashTable) spaces = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) cast = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) commands = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) openings = g_array_new(false, false, sizeof(Opening));
    g_autoptr(GArray) readings = g_array_new(false, false, sizeof(VariableRead));
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    ConvGame game = {.ast = ast,
                     .conversations = conversations,
                     .spaces = spaces,
                     .openings = openings,
                     .readings = readings,
                     .changed = changed,
                     .cast = cast,
                     .commands = commands};
    int errors = ast->diagnostics->errors;
    conv_read_lists(&game);
    for (int i = 0; i < ast->file_count; i++) {
        Conversation *conversation = &conversations[i];
        int32_t file = ast->files[i];
        conversation->stem = ast_stem(ast, file);
        conversation->place = (Place){file, 1, 1};
        conversation->lines =
            conv_lines(ast->sources, file, ast->arena, ast->diagnostics, &conversation->paired);
        conversation->variables = g_hash_table_new(g_str_hash, g_str_equal);
        conv_declare(&game, conversation);
    }
    for (int i = 0; i < ast->file_count; i++)
        if (conversations[i].script) conv_read_body(&game, &conversations[i]);
    game.is_whole = ast->diagnostics->errors == errors && has_only_conversations(ast);
    if (game.is_whole) conv_report_constants(&game);
    conv_read_gates(&game);
    for (int i = 0; i < ast->file_count; i++) g_hash_table_unref(conversations[i].variables);
}
