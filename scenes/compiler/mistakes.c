/* Enters likely mistakes in the catalog, and emits the counts of those that show in play. */
#include "scenes/compiler/mistakes.h"

#include "scenes/ast/mistakes.h"

static int32_t declare(Compiler *c, const char *kind, Place place, const char *text,
                       int32_t flags) {
    Item item = compiler_item(c, place);
    g_autofree char *id =
        g_strdup_printf("%s:%s:%d#%08x", kind, item.file, item.line, g_str_hash(text));
    item.id = id;
    item.kind = kind;
    item.text = text;
    item.parent = -1;
    item.flags |= flags;
    if (!(flags & ITEM_IN_PLAY)) item.scene = -1;
    return builder_shared_item(c->builder, ITEM_MISTAKE, item);
}

void mistakes_declare(Compiler *c) {
    for (const Mistake *mistake = c->ast->mistakes; mistake; mistake = mistake->next) {
        g_autofree char *text = g_strconcat(mistake->message, "; ", mistake->hint, NULL);
        declare(c, mistake->kind, mistake->place, text, 0);
    }
}

void mistakes_lower_statement(Compiler *c, const Stmt *stmt) {
    if (c->at.pure_in) return;
    int32_t mistake = declare(c, stmt->name.text, stmt->place, stmt->prose->source, ITEM_IN_PLAY);
    builder_emit(c->builder, OP_COUNT, builder_counter(c->builder, ITEM_MISTAKE, mistake), 0, 0);
}
