/* Unholy Conversations, as docs/conv.md describes it. Any file can use another's variables, so all
 * are declared before the first body is read. */
#include "scenes/conv/conv.h"

#include "scenes/conv/conversation.h"

void conv_read(Draft *draft) {
    g_autofree Conversation *conversations = g_new0(Conversation, (gsize)draft->file_count);
    g_autoptr(GHashTable) spaces = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) cast = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) commands = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) openings = g_array_new(false, false, sizeof(Opening));
    Society society = {.draft = draft,
                       .conversations = conversations,
                       .spaces = spaces,
                       .openings = openings,
                       .cast = cast,
                       .commands = commands};
    int errors = draft->diagnostics->errors;
    conv_read_lists(&society);
    for (int i = 0; i < draft->file_count; i++) {
        Conversation *conversation = &conversations[i];
        int32_t file = draft->files[i];
        conversation->stem = draft_stem(draft, file);
        conversation->place = (Place){file, 1, 1};
        conversation->lines = conv_lines(draft->sources, file, draft->arena, draft->diagnostics,
                                         &conversation->paired);
        conversation->variables = g_hash_table_new(g_str_hash, g_str_equal);
        conv_declare(&society, conversation);
    }
    for (int i = 0; i < draft->file_count; i++)
        if (conversations[i].script) conv_read_body(&society, &conversations[i]);
    society.is_sound = draft->diagnostics->errors == errors;
    conv_read_gates(&society);
    for (int i = 0; i < draft->file_count; i++) g_hash_table_unref(conversations[i].variables);
}
