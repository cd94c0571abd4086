/* Reads what stands between << and >> in Yarn: a statement, found by its keyword in a table, or
 * else a command for the game. */
#include "scenes/languages/yarn/read/reader.h"

#include <string.h>

static YarnStatement *new_statement(const YarnReader *r, YarnItem *item, YarnStatementKind kind) {
    item->statement = ARENA_NEW(r->ast->arena, YarnStatement);
    *item->statement = (YarnStatement){.kind = kind, .place = item->place};
    return item->statement;
}

static bool read_nothing(YarnReader *r G_GNUC_UNUSED, YarnItem *item G_GNUC_UNUSED) { return true; }

static bool read_clause(YarnReader *r, YarnItem *item) {
    item->branch = ARENA_NEW(r->ast->arena, YarnBranch);
    YarnLine *line = &item->branch->line;
    line->place = item->place;
    if (item->kind == YARN_ITEM_ELSE)
        return !yarn_take_word(r, "if") || yarn_fail(r, "write `elseif` as one word");
    line->condition = yarn_read_condition(r, item->kind == YARN_ITEM_ONCE, item->place);
    return line->condition != NULL;
}

static bool take_assignment(YarnReader *r) { return yarn_take(r, "=") || yarn_take_word(r, "to"); }

static bool read_set(YarnReader *r, YarnItem *item) {
    static const struct {
        const char *sign;
        YarnExprKind kind;
    } CHANGES[] = {{"+=", YARN_EXPR_ADD},
                   {"-=", YARN_EXPR_SUBTRACT},
                   {"*=", YARN_EXPR_MULTIPLY},
                   {"/=", YARN_EXPR_DIVIDE},
                   {"%=", YARN_EXPR_REMAINDER}};
    YarnStatement *set = new_statement(r, item, YARN_SET);
    if (!(set->target = yarn_read_variable(r))) return false;
    if (take_assignment(r)) return (set->value = yarn_read_expression(r)) != NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(CHANGES); i++) {
        if (!yarn_take(r, CHANGES[i].sign)) continue;
        YarnExpr *amount = yarn_read_expression(r);
        if (!amount) return false;
        YarnExpr *old = ARENA_NEW(r->ast->arena, YarnExpr);
        *old = *set->target;
        const char *source = arena_printf(
            r->ast->arena, "$%s %c %s%.*s%s", old->text, *CHANGES[i].sign, amount->right ? "(" : "",
            amount->source_length, amount->source, amount->right ? ")" : "");
        set->value = ARENA_NEW(r->ast->arena, YarnExpr);
        *set->value = (YarnExpr){CHANGES[i].kind,     old->place,  source,
                                 (int)strlen(source), .left = old, .right = amount};
        return true;
    }
    return yarn_fail(r, "expected =, `to` or a sign such as += here");
}

static bool is_literal(const YarnExpr *value) {
    return value->kind == YARN_EXPR_NUMBER || value->kind == YARN_EXPR_STRING ||
           value->kind == YARN_EXPR_BOOLEAN;
}

static bool read_declare(YarnReader *r, YarnItem *item) {
    new_statement(r, item, YARN_DECLARATION);
    const YarnExpr *variable = yarn_read_variable(r);
    if (!variable) return false;
    if (!take_assignment(r))
        return yarn_fail(r, "a declaration needs a value, as in <<declare $%s = 0>>",
                         variable->text);
    YarnDeclaration *declaration = ARENA_NEW(r->ast->arena, YarnDeclaration);
    *declaration =
        (YarnDeclaration){variable->text, variable->place, .value = yarn_read_expression(r)};
    if (!declaration->value) return false;
    if (!is_literal(declaration->value) &&
        !yarn_needs_3(r, declaration->value->place, "a declaration with an expression"))
        return false;
    if (yarn_take_word(r, "as")) {
        yarn_skip_spaces(r);
        declaration->type_name = yarn_name(r);
        if (!declaration->type_name) return yarn_fail(r, "expected number, string or bool here");
    }
    *r->declarations_end = declaration;
    r->declarations_end = &declaration->next;
    return true;
}

static bool read_enum_part(YarnReader *r, YarnItem *item) {
    yarn_skip_spaces(r);
    YarnDeclaration *named = item->named = ARENA_NEW(r->ast->arena, YarnDeclaration);
    named->place = yarn_here(r);
    if (!(named->name = yarn_name(r))) return yarn_fail(r, "expected a name here");
    if (item->kind == YARN_ITEM_ENUM) return yarn_needs_3(r, item->place, "an enum");
    if (!take_assignment(r)) return true;
    return (named->value = yarn_read_expression(r)) != NULL;
}

static bool read_destination(YarnReader *r, YarnStatement *statement) {
    if (yarn_take(r, "{"))
        return (statement->value = yarn_read_expression(r)) != NULL && yarn_expect(r, "}");
    YarnExpr *title = statement->value = ARENA_NEW(r->ast->arena, YarnExpr);
    *title = (YarnExpr){YARN_EXPR_STRING, yarn_here(r), .source = r->at};
    if (!(title->text = yarn_title(r)))
        return yarn_fail(r, "expected a node's title here, or an expression between { and }");
    title->source_length = (int)strlen(title->text);
    return true;
}

static bool read_jump(YarnReader *r, YarnItem *item) {
    return read_destination(r, new_statement(r, item, YARN_JUMP));
}

static bool read_detour(YarnReader *r, YarnItem *item) {
    return read_destination(r, new_statement(r, item, YARN_DETOUR));
}

static bool read_return(YarnReader *r, YarnItem *item) {
    new_statement(r, item, YARN_RETURN);
    return true;
}

static bool read_call(YarnReader *r, YarnItem *item) {
    const YarnExpr *call = new_statement(r, item, YARN_CALL)->value = yarn_read_expression(r);
    if (call && call->kind != YARN_EXPR_CALL)
        diagnose_error(r->ast->diagnostics, call->place,
                       "`call` takes a function and its arguments, as in <<call ring(3)>>");
    return call && call->kind == YARN_EXPR_CALL;
}

static const struct {
    const char *word;
    YarnItemKind kind;
    bool (*read)(YarnReader *r, YarnItem *item);
} KEYWORDS[] = {
    {"if", YARN_ITEM_IF, read_clause},
    {"elseif", YARN_ITEM_ELSEIF, read_clause},
    {"else", YARN_ITEM_ELSE, read_clause},
    {"endif", YARN_ITEM_ENDIF, read_nothing},
    {"once", YARN_ITEM_ONCE, read_clause},
    {"endonce", YARN_ITEM_ENDONCE, read_nothing},
    {"enum", YARN_ITEM_ENUM, read_enum_part},
    {"case", YARN_ITEM_CASE, read_enum_part},
    {"endenum", YARN_ITEM_ENDENUM, read_nothing},
    {"set", YARN_ITEM_STATEMENT, read_set},
    {"declare", YARN_ITEM_STATEMENT, read_declare},
    {"jump", YARN_ITEM_STATEMENT, read_jump},
    {"detour", YARN_ITEM_STATEMENT, read_detour},
    {"return", YARN_ITEM_STATEMENT, read_return},
    {"call", YARN_ITEM_STATEMENT, read_call},
};

/* Games do name commands Jump or Call, so a keyword in capitals is only taken for a slip where the
 * rest looks like the statement too. */
static void warn_of_near_keyword(const YarnReader *r, const YarnLine *command) {
    Diagnostics *diagnostics = r->ast->diagnostics;
    const char *text = command->source;
    size_t length = strcspn(text, " \t($!{\"");
    const char *rest = text + length + strspn(text + length, " \t");
    if (length == strlen("stop") && !g_ascii_strncasecmp(text, "stop", length) && !*rest) {
        diagnose_warning(diagnostics, command->place,
                         "this is a command for the game, and does not stop the conversation");
        diagnose_hint(diagnostics, "To stop, write exactly <<stop>>.");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(KEYWORDS); i++) {
        const char *word = KEYWORDS[i].word;
        if (strlen(word) != length || g_ascii_strncasecmp(text, word, length) != 0) continue;
        bool lacks_space = strncmp(text, word, length) == 0;
        bool is_like = strchr(rest, '$') ||
                       (KEYWORDS[i].read == read_jump ? *rest && !strchr(rest, ' ')
                                                      : KEYWORDS[i].kind != YARN_ITEM_STATEMENT);
        if (!lacks_space && !is_like) return;
        diagnose_warning(diagnostics, command->place,
                         "Yarn takes this for a command for the game, and not for `%s`", word);
        diagnose_hint(diagnostics,
                      lacks_space ? "Put a space after `%s`." : "Write `%s` in lower case.", word);
    }
}

/* A lone <<return>> is as likely to be a command of a Yarn 2 game, so it is no evidence. */
static bool is_keyword_here(YarnReader *r, const char *word, Place place) {
    static const struct {
        const char *word;
        YarnSignOf3 sign;
    } NEW[] = {{"once", YARN_SHOWS_3_IF_ALLOWED},
               {"endonce", YARN_SHOWS_3_IF_ALLOWED},
               {"detour", YARN_SHOWS_3},
               {"return", YARN_SHOWS_NOTHING}};
    for (size_t i = 0; i < G_N_ELEMENTS(NEW); i++)
        if (g_str_equal(NEW[i].word, word))
            return yarn_reads_as_3(
                r, place, NEW[i].sign,
                arena_printf(r->ast->arena, "<<%s>> is a command for the game", word));
    return true;
}

bool yarn_read_command(YarnReader *r, YarnItem *item) {
    yarn_skip_spaces(r);
    size_t length = strcspn(r->at, " \t\n>");
    bool is_later_keyword = false;
    for (size_t i = 0; i < G_N_ELEMENTS(KEYWORDS); i++) {
        if (strlen(KEYWORDS[i].word) != length || !yarn_sees(r, KEYWORDS[i].word)) continue;
        is_later_keyword = !is_keyword_here(r, KEYWORDS[i].word, item->place);
        if (is_later_keyword) break;
        r->at += length;
        item->kind = KEYWORDS[i].kind;
        return KEYWORDS[i].read(r, item) && yarn_expect(r, ">>");
    }
    if (yarn_take(r, "stop>>")) {
        new_statement(r, item, YARN_STOP);
        return true;
    }
    YarnLine *line = &new_statement(r, item, YARN_COMMAND)->line;
    line->place = item->place;
    bool is_read = yarn_read_command_text(r, line);
    if (line->source && !is_later_keyword) warn_of_near_keyword(r, line);
    return is_read;
}
