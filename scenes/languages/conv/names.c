/* The symbol table of Unholy Conversations: it declares and looks up conversations and their
 * variables. Names are compared without case. */
#include "scenes/languages/conv/conversation.h"

#include "model/util/text.h"
#include "scenes/ast/host_effects.h"

#include <string.h>

static const char *spelt_as_name(Arena *arena, const char *text) {
    g_autofree char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = composed; at && *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        g_string_append_unichar(name, conv_is_name_letter(letter) ? letter : '_');
    }
    return arena_strdup(arena, name->str);
}

const char *conv_key(ConvGame *game, const char *name) {
    g_autofree char *folded = text_fold(name);
    return spelt_as_name(game->ast->arena, folded);
}

Conversation *conv_find(ConvGame *game, const char *name) {
    return g_hash_table_lookup(game->spaces, conv_key(game, name));
}

const char *conv_nearest(const ConvGame *game, const char *name) {
    Spelling spelling = spelling_of(name);
    for (int i = 0; i < game->ast->file_count; i++)
        spelling_offer(&spelling, game->conversations[i].space);
    return spelling.best;
}

static Variable *add_variable(ConvGame *game, Conversation *owner, const char *name, Place place) {
    Ast *ast = game->ast;
    const char *full =
        arena_printf(ast->arena, "%s.%s", owner->space, spelt_as_name(ast->arena, name));
    Variable *variable = ast_variable(ast, full, place);
    g_hash_table_insert(owner->variables, (gpointer)conv_key(game, name), variable);
    return variable;
}

static bool is_truth(const char *word) {
    return g_ascii_strcasecmp(word, "true") == 0 || g_ascii_strcasecmp(word, "false") == 0;
}

static bool is_reserved(const char *key) {
    static const char *const words[] = {"true", "false", "not", "and", "or", NULL};
    return g_strv_contains(words, key);
}

/* declare name (true | false)
 * The two automatic variables can be declared too, to give them another first value. */
static void read_declaration(ConvGame *game, Conversation *owner, const ConvLine *line,
                             GHashTable *declared) {
    Ast *ast = game->ast;
    Snippet after = conv_past_name(line->rest);
    Snippet name = conv_until(line->rest, after, ast->arena);
    Snippet value = conv_past_spaces(after);
    const char *key = conv_key(game, name.text);
    const ConvLine *earlier = g_hash_table_lookup(declared, key);
    if (!*key || is_reserved(key)) {
        diagnose_error(ast->diagnostics, name.place, "declare needs a variable's name");
        diagnose_hint(ast->diagnostics, "as in: declare is_angry false");
        return;
    }
    if (*after.text == '.') {
        diagnose_error(ast->diagnostics, name.place,
                       "a conversation can declare only its own variables");
        diagnose_hint(ast->diagnostics, "leave out \"%s.\"", name.text);
        return;
    }
    if (earlier) {
        diagnose_error(ast->diagnostics, name.place, "\"%s\" is already declared, on line %d",
                       name.text, earlier->whole.place.line);
        return;
    }
    g_hash_table_insert(declared, (gpointer)key, (gpointer)line);
    if (!is_truth(value.text)) {
        diagnose_error(ast->diagnostics, value.place, "\"%s\" needs a first value: true or false",
                       name.text);
        diagnose_hint(ast->diagnostics, "as in: declare %s false", name.text);
    }
    Variable *variable = g_hash_table_lookup(owner->variables, key);
    if (!variable) variable = add_variable(game, owner, name.text, name.place);
    variable->start = tree_number(ast, g_ascii_strcasecmp(value.text, "true") == 0, value.place);
    variable->tracked = true;
}

void conv_declare(ConvGame *game, Conversation *conversation) {
    Ast *ast = game->ast;
    conversation->space = spelt_as_name(ast->arena, conversation->stem);
    const Conversation *twin = conv_find(game, conversation->stem);
    if (twin) {
        diagnose_error(ast->diagnostics, conversation->place,
                       "there is already a conversation named \"%s\", in %s", twin->space,
                       sources_at(ast->sources, twin->place.file)->path);
        diagnose_hint(ast->diagnostics, "they would share their variables: rename one file");
        return;
    }
    g_hash_table_insert(game->spaces, (gpointer)conv_key(game, conversation->stem), conversation);
    conversation->script = ast_script(ast, conversation->stem, ROLE_ENTRY, conversation->place);
    conversation->script->noun = "conversation";
    conversation->visited = add_variable(game, conversation, "visited", conversation->place);
    conversation->gate = add_variable(game, conversation, "gate", conversation->place);
    conversation->gate->start = tree_number(ast, 1, conversation->place);

    g_autoptr(GHashTable) declared = g_hash_table_new(g_str_hash, g_str_equal);
    for (const ConvLine *line = conversation->lines; line->kind != LINE_LAST; line++)
        if (line->kind == LINE_DECLARE) read_declaration(game, conversation, line, declared);
}

static void report_undeclared(ConvGame *game, const Conversation *owner, Snippet name) {
    Diagnostics *diagnostics = game->ast->diagnostics;
    diagnose_error(diagnostics, name.place, "\"%s\" is not declared in the conversation \"%s\"",
                   name.text, owner->stem);
    const char *key = conv_key(game, name.text);
    size_t prefix = strlen(owner->space) + 1;
    Spelling spelling = spelling_of(name.text);
    for (const Variable *other = game->ast->variables; other; other = other->next)
        if (other->name.place.file == owner->place.file && strlen(other->name.text) > prefix)
            spelling_offer(&spelling, other->name.text + prefix);
    for (int i = 0; !spelling.best && i < game->ast->file_count; i++) {
        const Variable *other = g_hash_table_lookup(game->conversations[i].variables, key);
        if (other) spelling.best = other->name.text;
    }
    if (spelling.best)
        diagnose_suggest(diagnostics, spelling.best);
    else
        diagnose_hint(diagnostics, "add the line: declare %s false", name.text);
}

static bool manifest_assumes(ConvGame *game, const char *name) {
    g_autofree char *wanted = text_fold(name);
    for (const AssumptionEntry *entry = game->ast->manifest->assumptions; entry;
         entry = entry->next) {
        g_autofree char *given = text_fold(entry->name.text);
        if (strcmp(given, wanted) == 0) return true;
    }
    return false;
}

/* A variable of a conversation that is not here. In a lone file it is an unknown input. Among
 * several files it is more likely a slip, unless the manifest assumes it. */
static Variable *absent_variable(ConvGame *game, Snippet space, Snippet name) {
    Ast *ast = game->ast;
    const char *full =
        arena_printf(ast->arena, "%s.%s", conv_key(game, space.text), conv_key(game, name.text));
    Variable *variable = ast_find_variable(ast, full);
    if (variable) return variable;
    const char *meant = conv_nearest(game, space.text);
    if (ast->file_count > 1 && !manifest_assumes(game, full)) {
        diagnose_error(ast->diagnostics, space.place, "there is no conversation named \"%s\"",
                       space.text);
        diagnose_hint(ast->diagnostics, "add %s.conv.txt, or give %s under assumptions", space.text,
                      full);
        diagnose_suggest(ast->diagnostics, meant);
        return NULL;
    }
    variable = ast_variable(ast, full, space.place);
    variable->start = ast_assumption(ast, full, "Chance(0.5)", ASSUME_PER_GAME, space.place);
    return variable;
}

Variable *conv_variable(ConvGame *game, const Conversation *here, Snippet *text) {
    Ast *ast = game->ast;
    Snippet space = {0}, start = *text;
    *text = conv_past_name(start);
    if (*text->text == '.' && text->text != start.text) {
        space = conv_until(start, *text, ast->arena);
        start = conv_past(*text, 1);
        *text = conv_past_name(start);
    }
    Snippet name = conv_until(start, *text, ast->arena);
    const char *key = conv_key(game, name.text);
    if (!*key || is_reserved(key)) {
        diagnose_error(ast->diagnostics, name.place, "a variable's name is missing here");
        return NULL;
    }
    const Conversation *owner = space.text ? conv_find(game, space.text) : here;
    if (!owner) return absent_variable(game, space, name);
    Variable *variable = g_hash_table_lookup(owner->variables, key);
    if (variable)
        variable->tracked = true;
    else
        report_undeclared(game, owner, name);
    return variable;
}

void conv_report_constants(const ConvGame *game) {
    Diagnostics *diagnostics = game->ast->diagnostics;
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < game->readings->len; i++) {
        const VariableRead *reading = &g_array_index(game->readings, VariableRead, i);
        const Variable *variable = reading->variable;
        bool is_assumed = variable->start && variable->start->kind != EXPR_NUMBER;
        if (is_assumed || g_hash_table_contains(game->changed, variable) ||
            !g_hash_table_add(reported, (gpointer)variable))
            continue;
        if (host_effects_mention(game->ast, variable->name.text)) continue;
        bool value = variable->start && variable->start->number != 0;
        diagnose_warning(diagnostics, reading->place, "nothing sets %s, so it is always %s here",
                         variable->name.text, value ? "true" : "false");
        diagnose_hint(diagnostics, "set it in a conversation, or give it under variables in the "
                                   "manifest if the game does");
    }
}
