/* Translates the lines of one conversation into the statements and menus of a script in the AST. */
#include "scenes/languages/conv/conversation.h"

#include "model/limits.h"
#include "model/util/text.h"
#include "scenes/ast/host_effects.h"

#include <string.h>

typedef struct {
    ConvGame *game;
    Ast *ast;
    const Conversation *here;
    const ConvLine *line;
    GHashTable *labels; /* from folded name to its line */
    int depth;
    bool gave_up; /* the structure is past following, so further errors would mislead */
} Parser;

static Stmt *parse_block(Parser *p);

static bool has_name(Parser *p, const ConvLine *line) {
    if (*line->rest.text && !*conv_past_name(line->rest).text) return true;
    diagnose_error(p->ast->diagnostics, line->rest.place,
                   "%s takes one name, made of letters, digits and _", line->word.text);
    return false;
}

static void find_labels(Parser *p) {
    for (const ConvLine *line = p->line; line->kind != LINE_LAST; line++) {
        if (line->kind != LINE_LABEL || !has_name(p, line)) continue;
        const char *key = conv_key(p->game, line->rest.text);
        const ConvLine *earlier = g_hash_table_lookup(p->labels, key);
        if (earlier)
            diagnose_error(p->ast->diagnostics, line->rest.place,
                           "there is already a label \"%s\", on line %d", line->rest.text,
                           earlier->whole.place.line);
        else
            g_hash_table_insert(p->labels, (gpointer)key, (gpointer)line);
    }
}

static const ConvLine *label_named(Parser *p, const ConvLine *line) {
    return g_hash_table_lookup(p->labels, conv_key(p->game, line->rest.text));
}

static void parse_jump(Parser *p, StmtList *block, const ConvLine *line) {
    if (!has_name(p, line)) return;
    const ConvLine *label = label_named(p, line);
    if (label) {
        tree_jump(p->ast, block, NULL, label->rest.text, line->whole.place);
        return;
    }
    diagnose_error(p->ast->diagnostics, line->rest.place,
                   "there is no label \"%s\" in this conversation", line->rest.text);
    Spelling spelling = spelling_of(line->rest.text);
    for (label = p->here->lines; label->kind != LINE_LAST; label++)
        if (label->kind == LINE_LABEL) spelling_offer(&spelling, label->rest.text);
    diagnose_suggest(p->ast->diagnostics, spelling.best);
}

/* "set" variable condition */
static void parse_set(Parser *p, StmtList *block, const ConvLine *line) {
    Snippet rest = line->rest;
    const Variable *variable = conv_variable(p->game, p->here, &rest);
    Expr *value = variable ? conv_condition(p->game, p->here, conv_past_spaces(rest)) : NULL;
    if (!value) return;
    tree_set(p->ast, block, variable, value, line->whole.place);
    g_hash_table_add(p->game->changed, (gpointer)variable);
    bool is_true = value->kind == EXPR_NUMBER && value->number != 0;
    if (!is_true && g_str_has_suffix(variable->name.text, ".gate")) {
        Opening opening = {p->here, variable, line->whole.place};
        g_array_append_val(p->game->openings, opening);
    }
}

static bool is_character(ConvGame *game, const char *name) {
    const char *key = conv_key(game, name);
    return strcmp(key, "hero") == 0 || g_hash_table_contains(game->spaces, key) ||
           g_hash_table_contains(game->cast, key);
}

static void check_speaker(ConvGame *game, Snippet speaker) {
    if (!game->characters || is_character(game, speaker.text)) return;
    Diagnostics *diagnostics = game->ast->diagnostics;
    diagnose_error(diagnostics, speaker.place, "there is no character named \"%s\"", speaker.text);
    Spelling spelling = spelling_of(speaker.text);
    spelling_offer(&spelling, "hero");
    for (const YamlNode *name = game->characters->first; name; name = name->next)
        if (name->kind == NODE_TEXT) spelling_offer(&spelling, name->text);
    diagnose_hint(diagnostics, "add it to conv.characters in the manifest");
    diagnose_suggest(diagnostics, spelling.best ? spelling.best : conv_nearest(game, speaker.text));
}

static void parse_speech(Parser *p, StmtList *block, const ConvLine *line) {
    const char *speaker = *line->word.text ? line->word.text : p->here->stem;
    if (*line->word.text) check_speaker(p->game, line->word);
    tree_say(p->ast, block, tree_text(p->ast, speaker, line->whole.place),
             tree_plain(p->ast, line->rest.text, line->whole.place));
}

static void parse_command(Parser *p, StmtList *block, const ConvLine *line) {
    static const char *const keywords[] = {"if",       "else",    "endif", "label",
                                           "go-label", "declare", "set",   NULL};
    Diagnostics *diagnostics = p->ast->diagnostics;
    tree_command(p->ast, block, line->whole.text, line->whole.place);
    if (host_effect_for(p->ast, MESSAGE_COMMAND, line->whole.text)) return;
    if (!g_hash_table_add(p->game->commands, (gpointer)conv_key(p->game, line->word.text))) return;
    diagnose_warning(diagnostics, line->whole.place,
                     "\"%s\" is taken for a command of the game's, which changes nothing here",
                     line->word.text);
    const char *meant = spelling_nearest(line->word.text, keywords);
    if (meant)
        diagnose_suggest(diagnostics, meant);
    else if (strchr(line->whole.text, ':'))
        diagnose_hint(diagnostics, "if this is speech, make the speaker's name one word");
    else
        diagnose_hint(diagnostics, "if it is one, list it under conv.commands in the manifest");
}

static Expr *parse_test(Parser *p) {
    const ConvLine *line = p->line++;
    Expr *condition = conv_condition(p->game, p->here, line->rest);
    return condition ? condition : tree_number(p->ast, 1, line->whole.place);
}

static void give_up(Parser *p, Place place, const char *message, const char *hint) {
    if (p->gave_up) return;
    p->gave_up = true;
    diagnose_error(p->ast->diagnostics, place, "%s", message);
    diagnose_hint(p->ast->diagnostics, "%s", hint);
}

static void report_overlap(Parser *p, const ConvLine *test) {
    give_up(p, test->whole.place, "this if and a menu overlap",
            "an if holds a whole menu, or whole options, or lies inside one option");
}

static bool descend(Parser *p) {
    if (++p->depth > LIMIT_NESTING)
        give_up(p, p->line->whole.place,
                arena_printf(p->ast->arena, "ifs and menus are nested more than %d deep",
                             LIMIT_NESTING),
                "move the inner part under a label, and reach it with go-label");
    return !p->gave_up;
}

/* The first option that an `if` guards, if it is wrapped around options and not around a menu. */
static const ConvLine *guarded_option(const ConvLine *test) {
    if (test->kind != LINE_IF) return NULL;
    const ConvLine *line = test;
    while (line->kind == LINE_IF || line->kind == LINE_ELSE) line++;
    return line->kind == LINE_OPTION && line->end > test->end ? line : NULL;
}

static Expr *both(Parser *p, Expr *outer, Expr *inner) {
    return outer ? tree_operate(p->ast, EXPR_AND, outer, inner, inner->place) : inner;
}

static void parse_options(Parser *p, Stmt *choice, const ConvLine *close, Expr *guard);

/* guarded = "if" condition options ["else" options] "endif" */
static void parse_guarded(Parser *p, Stmt *choice, const ConvLine *close, Expr *outer) {
    const ConvLine *test = p->line;
    if (!descend(p)) return;
    Expr *condition = parse_test(p);
    parse_options(p, choice, close, both(p, outer, condition));
    if (p->line->kind == LINE_ELSE) {
        Expr *opposite = tree_operate(p->ast, EXPR_NOT, condition, NULL, p->line->whole.place);
        p->line++;
        parse_options(p, choice, close, both(p, outer, opposite));
    }
    p->depth--;
    if (p->line == test->end)
        p->line++;
    else
        report_overlap(p, test);
}

/* options = {"->" text block | guarded} */
static void parse_options(Parser *p, Stmt *choice, const ConvLine *close, Expr *guard) {
    while (!p->gave_up) {
        const ConvLine *option = p->line->kind == LINE_OPTION ? p->line : guarded_option(p->line);
        if (!option || option->end != close) return;
        if (option != p->line) {
            parse_guarded(p, choice, close, guard);
            continue;
        }
        p->line++;
        Prose *label = tree_plain(p->ast, option->rest.text, option->whole.place);
        tree_option(p->ast, choice, label, guard)->body = parse_block(p);
    }
}

/* menu = options "->" */
static void parse_menu(Parser *p, StmtList *block, const ConvLine *first) {
    if (!descend(p)) return;
    parse_options(p, tree_choice(p->ast, block, first->whole.place), first->end, NULL);
    p->depth--;
    if (p->line == first->end)
        p->line++;
    else
        give_up(p, p->line->whole.place, "this line is in a menu, but in none of its options",
                "an if holds a whole menu, or whole options, or lies inside one option");
}

/* conditional = "if" condition block ["else" block] "endif" */
static void parse_if(Parser *p, StmtList *block) {
    const ConvLine *test = p->line;
    if (!descend(p)) return;
    Expr *condition = parse_test(p);
    Stmt *body = parse_block(p), *otherwise = NULL;
    if (p->line->kind == LINE_ELSE) {
        p->line++;
        otherwise = parse_block(p);
    }
    p->depth--;
    tree_if(p->ast, block, condition, body, otherwise, test->whole.place);
    if (p->line == test->end)
        p->line++;
    else
        report_overlap(p, test);
}

/* Reads one statement, unless the block ends here. */
static bool parse_statement(Parser *p, StmtList *block) {
    const ConvLine *line = p->line;
    const ConvLine *option = line->kind == LINE_OPTION ? line : guarded_option(line);
    if (option) {
        if (option->opens_menu) parse_menu(p, block, option);
        return option->opens_menu;
    }
    switch (line->kind) {
    case LINE_IF: parse_if(p, block); return true;
    case LINE_LABEL:
        if (label_named(p, line) == line)
            tree_label(p->ast, block, line->rest.text, line->whole.place);
        break;
    case LINE_JUMP: parse_jump(p, block, line); break;
    case LINE_SET: parse_set(p, block, line); break;
    case LINE_SPEECH: parse_speech(p, block, line); break;
    case LINE_COMMAND: parse_command(p, block, line); break;
    case LINE_DECLARE: break;
    default: return false;
    }
    p->line++;
    return true;
}

static void parse_into(Parser *p, StmtList *block) {
    while (!p->gave_up && !diagnostics_hopeless(p->ast->diagnostics))
        if (!parse_statement(p, block)) return;
    p->gave_up = true;
}

static Stmt *parse_block(Parser *p) {
    StmtList block = {0};
    parse_into(p, &block);
    return block.first;
}

void conv_read_body(ConvGame *game, Conversation *conversation) {
    if (!conversation->paired) return;
    Ast *ast = game->ast;
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    Parser parser = {.game = game,
                     .ast = ast,
                     .here = conversation,
                     .line = conversation->lines,
                     .labels = labels};
    find_labels(&parser);
    StmtList block = {0};
    parse_into(&parser, &block);
    if (parser.gave_up) return;
    /* No jump leaves the file, so every way through it comes here. */
    Place end = {.file = conversation->place.file};
    tree_set(ast, &block, conversation->visited, tree_number(ast, 1, end), end);
    g_hash_table_add(game->changed, conversation->visited);
    conversation->script->setup = block.first;
}
