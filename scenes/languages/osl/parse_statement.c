/* Parses OSL's statements and blocks by recursive descent. After a mistake it recovers in panic
 * mode: it skips the rest of the statement and any block that opens there. */
#include "scenes/languages/osl/parse.h"

#include "model/limits.h"

#include <string.h>

static Stmt *parse_statement(Parser *parser);

static Stmt *begin(Parser *parser, StmtKind kind) {
    Stmt *stmt = ARENA_NEW(parser->arena, Stmt);
    stmt->kind = kind;
    stmt->place = scan_place(parser);
    return stmt;
}

static bool nest(Parser *parser) {
    return scan_deepen(parser, &parser->nesting, LIMIT_NESTING, "statements are nested");
}

/* Reports a block that ended without its }. Nested blocks that end at the same line get one
 * error between them, and a later stray } is then forgiven. */
static void report_open_brace(Parser *parser, Place brace, LineKind line) {
    if (line == LINE_END) {
        scan_warning(parser, brace, "this { is never closed, so its block runs to the end");
        return;
    }
    parser->forgiven_braces++;
    if (parser->blamed == parser->cursor.at) return;
    parser->blamed = parser->cursor.at;
    scan_error(parser, brace, "this { is not closed before the %s on line %d",
               line == LINE_HEADER     ? "next script"
               : line == LINE_RESPONSE ? "response"
                                       : "advice",
               parser->cursor.place.line);
    scan_hint(parser, line == LINE_RESPONSE
                          ? "add a }, or put \"NewChoices:\" before responses inside a block"
                          : "add a } where the block ends");
}

/* block = "{" { stmt } "}" */
Stmt *parse_block(Parser *parser) {
    if (!nest(parser)) return NULL;
    Place brace = scan_place(parser);
    int32_t outer_line = parser->block_line;
    parser->cursor.at++;
    parser->blocks++;
    parser->block_line = brace.line;
    Stmt *body = parse_body(parser);
    LineKind line = parse_next_line(parser);
    if (line == LINE_CLOSE) {
        parser->cursor.at++;
        parser->closed_line = parser->cursor.place.line;
    } else {
        report_open_brace(parser, brace, line);
    }
    parser->block_line = outer_line;
    parser->blocks--;
    parser->nesting--;
    return body;
}

/* branch = block | stmt */
static bool parse_branch(Parser *parser, Stmt **body) {
    scan_peek(parser);
    scan_place(parser);
    Cursor before = parser->cursor;
    if (scan_at_line_end(parser) ? parse_next_line(parser) != LINE_STATEMENT
                                 : *parser->cursor.at == '}') {
        if (parser->abandoned) return false;
        parser->cursor = before;
        scan_expected(parser, "a statement or a { block }");
        return false;
    }
    if (*parser->cursor.at == '{') {
        *body = parse_block(parser);
        return true;
    }
    if (!nest(parser)) return false;
    *body = parse_statement(parser);
    parser->nesting--;
    return *body != NULL;
}

/* Takes a keyword that carries on the present statement, on this line or a later one. */
static bool take_continuation(Parser *parser, const char *keyword, bool is_fork_arm) {
    scan_place(parser);
    Cursor before = parser->cursor;
    scan_skip_lines(parser);
    if ((!is_fork_arm || parse_starts_fork_arm(parser->cursor.at)) &&
        scan_take_word(parser, keyword)) {
        scan_take(parser, ":");
        return true;
    }
    parser->cursor = before;
    return false;
}

/* "if" "[" expr "]" "then" branch [ "else" branch ] */
static bool parse_if(Parser *parser, Stmt *stmt) {
    stmt->value = parse_condition(parser);
    if (!stmt->value) return false;
    take_continuation(parser, "then", false);
    if (!parse_branch(parser, &stmt->body)) return false;
    if (!take_continuation(parser, "else", false)) return true;
    scan_peek(parser);
    if (!scan_is(scan_word_at(parser->cursor.at), "if"))
        return parse_branch(parser, &stmt->otherwise);
    /* To a writer a chain of `else if` is flat, so it has the more generous limit. */
    if (!scan_deepen(parser, &parser->else_ifs, LIMIT_EXPRESSION_DEPTH, "\"else if\" is chained"))
        return false;
    stmt->otherwise = parse_statement(parser);
    parser->else_ifs--;
    return stmt->otherwise != NULL;
}

/* "[" expr "]" ( branch | [ "yes:" branch ] [ "no:" branch ] ) */
static bool parse_guarded(Parser *parser, Stmt *stmt) {
    stmt->value = parse_condition(parser);
    if (!stmt->value) return false;
    if (!scan_at_line_end(parser) && !parse_starts_fork_arm(parser->cursor.at))
        return parse_branch(parser, &stmt->body);
    bool yes = take_continuation(parser, "yes", true);
    if (yes && !parse_branch(parser, &stmt->body)) return false;
    bool no = take_continuation(parser, "no", true);
    if (no && !parse_branch(parser, &stmt->otherwise)) return false;
    if (no && !yes && take_continuation(parser, "yes", true))
        return parse_branch(parser, &stmt->body);
    if (yes || no) return true;
    scan_error(parser, stmt->place, "nothing depends on this condition");
    scan_hint(parser, "put a statement after it on the same line, or \"yes:\" on the next");
    return false;
}

static bool parse_text(Parser *parser, Stmt *stmt) {
    stmt->prose = parse_prose(parser, parser->cursor.line_end);
    return true;
}

static bool parse_setting(Parser *parser, Stmt *stmt) {
    stmt->value = parse_value(parser);
    return stmt->value != NULL;
}

static bool require(Parser *parser, bool found, const char *wanted) {
    if (!found) scan_expected(parser, wanted);
    return found;
}

static bool parse_bonus(Parser *parser, Stmt *stmt) {
    if (!require(parser, scan_take_word(parser, "bonus"), "\"bonus:\"")) return false;
    scan_take(parser, ":");
    stmt->bonus = parse_value(parser);
    return stmt->bonus != NULL;
}

/* "test" SKILL [ "(" expr ")" ] ( "vs" | "vs." ) NAME expr [ "," "bonus:" expr ] */
static bool parse_test(Parser *parser, Stmt *stmt) {
    if (!require(parser, scan_take_name(parser, &stmt->name), "the skill to test")) return false;
    if (scan_take(parser, "(")) {
        stmt->target = parse_value(parser);
        if (!stmt->target || !require(parser, scan_take(parser, ")"), "\")\"")) return false;
    }
    bool is_valid = require(parser, scan_take_word(parser, "vs"), "\"vs\"");
    if (is_valid) scan_take(parser, ".");
    is_valid =
        is_valid &&
        require(parser, scan_take_name(parser, &stmt->against), "a word for the opposition") &&
        require(parser, !scan_at_line_end(parser), "the opposition's strength");
    if (!is_valid) {
        scan_hint(parser, "a test looks like: test Bargaining vs Greed d4 + 1");
        return false;
    }
    return parse_setting(parser, stmt) && (!scan_take(parser, ",") || parse_bonus(parser, stmt));
}

static bool is_outcome(const Stmt *stmt) {
    return stmt->kind == STMT_WIN || stmt->kind == STMT_LOSE;
}

/* ( "win" | "lose" ) [ ":" ] branch */
static bool parse_outcome(Parser *parser, Stmt *stmt) {
    scan_take(parser, ":");
    if (!parse_branch(parser, &stmt->body)) return false;
    if (!stmt->body || !is_outcome(stmt->body) || stmt->body->kind == stmt->kind) return true;
    scan_error(parser, stmt->place, "this outcome holds the other one, which could never happen");
    scan_hint(parser, "write { } for an outcome in which nothing happens");
    return true;
}

static bool at_statement_end(Parser *parser) {
    return scan_at_line_end(parser) || *parser->cursor.at == '}';
}

static bool at_trigger_end(Parser *parser) {
    return at_statement_end(parser) || scan_is(scan_word_at(parser->cursor.at), "else") ||
           parse_starts_fork_arm(parser->cursor.at);
}

/* Whether a bracket opens with a name that stands alone or is given a value. */
static bool opens_carried(const char *at) {
    if (*at != '(') return false;
    Lexeme word = scan_word_at(scan_past_blanks(at + 1));
    const char *next = scan_past_blanks(scan_after(word));
    bool is_die = word.length > 1 && g_ascii_tolower(*word.start) == 'd' &&
                  strspn(word.start + 1, G_CSET_DIGITS) == word.length - 1;
    return scan_starts_name(word.start) && !is_die && !scan_is(word, "true") &&
           !scan_is(word, "false") &&
           (*next == ',' || *next == ')' || (*next == '=' && next[1] != '='));
}

/* "(" NAME [ "=" expr ] { "," NAME [ "=" expr ] } ")" */
static bool parse_carried(Parser *parser, Stmt **tail) {
    parser->cursor.at++;
    do {
        Stmt *each = *tail = begin(parser, STMT_ASSIGN);
        tail = &each->next;
        each->value = each->target = parse_operand(parser);
        if (!each->target) return false;
        if (each->target->kind != EXPR_NAME) {
            scan_error(parser, each->target->place, "a value that a trigger carries needs a name");
            scan_hint(parser, "it looks like: trigger news_Raid(o, n = d6) 3");
            return false;
        }
        if (scan_take(parser, "=") && !parse_setting(parser, each)) return false;
    } while (scan_take(parser, ","));
    return require(parser, scan_take(parser, ")"), "\",\" or \")\"");
}

/* Reads what is at the cursor as a delay, without a message. NULL if it is no whole one. */
static Expr *try_delay(const Parser *parser) {
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    Parser trial = *parser;
    trial.diagnostics = unheard;
    Expr *delay = parse_value(&trial);
    return delay && at_trigger_end(&trial) ? delay : NULL;
}

/* "trigger" NAME [ carried ] [ expr ] */
static bool parse_trigger(Parser *parser, Stmt *stmt) {
    if (!require(parser, scan_take_label(parser, &stmt->name), "the name of a script"))
        return false;
    /* Else `trigger news-a` would quietly be `news` after a delay of -a. */
    if (!require(parser, *parser->cursor.at != '-', "a space after the script's name"))
        return false;
    if (opens_carried(parser->cursor.at)) {
        Cursor before = parser->cursor;
        stmt->as_delay = try_delay(parser);
        if (!parse_carried(parser, &stmt->carried)) return false;
        if (stmt->as_delay && !at_trigger_end(parser)) {
            /* The bracket only begins the delay, as in (n) * 2. */
            parser->cursor = before;
            stmt->carried = NULL;
            stmt->as_delay = NULL;
        }
    }
    return at_trigger_end(parser) || parse_setting(parser, stmt);
}

/* "foreach" NAME "in" expr branch */
static bool parse_foreach(Parser *parser, Stmt *stmt) {
    return require(parser, scan_take_name(parser, &stmt->name), "a name for each member") &&
           require(parser, scan_take_word(parser, "in"), "\"in\"") && parse_setting(parser, stmt) &&
           parse_branch(parser, &stmt->body);
}

/* "NewChoices:" { stmt } { response } */
static bool parse_new_choices(Parser *parser, Stmt *stmt) {
    if (!nest(parser)) return false;
    int errors = parser->diagnostics->errors;
    stmt->body = parse_body(parser);
    stmt->responses = parse_responses(parser);
    parser->nesting--;
    if (!stmt->responses && errors == parser->diagnostics->errors) {
        scan_error(parser, stmt->place, "\"NewChoices:\" has no responses");
        scan_hint(parser, "they follow it, inside the same { block }");
    }
    return true;
}

static const struct {
    const char *word;
    StmtKind kind;
    bool colon;
    bool (*parse_rest)(Parser *parser, Stmt *stmt);
} KEYWORDS[] = {
    {"text", STMT_TEXT, true, parse_text},
    {"if", STMT_IF, false, parse_if},
    {"saga", STMT_SAGA, true, parse_text},
    {"music", STMT_MUSIC, true, parse_setting},
    {"speaker", STMT_SPEAKER, true, parse_setting},
    {"test", STMT_TEST, false, parse_test},
    {"win", STMT_WIN, false, parse_outcome},
    {"lose", STMT_LOSE, false, parse_outcome},
    {"trigger", STMT_TRIGGER, false, parse_trigger},
    {"foreach", STMT_FOREACH, false, parse_foreach},
    {"SceneContinues", STMT_CONTINUES, false, NULL},
    {"NewChoices", STMT_MENU, true, parse_new_choices},
};

/* Why a line that starts like this cannot stand here, or NULL if it is no keyword. */
static const char *why_misplaced(Lexeme word) {
    const char *next = scan_past_blanks(scan_after(word));
    if (*word.start == '@') return "a tag belongs under the script's header, before any statement";
    if (scan_is(word, "weight") && *next == ':')
        return "\"weight:\" belongs under the script's header, before any statement";
    if (scan_is(word, "mayRepeat") || (word.length && *next == ',' && !scan_is(word, "yes") &&
                                       g_ascii_isdigit(scan_after(word)[-1])))
        return "a scene's attributes belong under its header, before any statement";
    if (scan_is(word, "else")) return "this \"else\" follows no \"if\"";
    if (parse_starts_fork_arm(word.start))
        return "\"yes:\" and \"no:\" follow a [condition] that has a line to itself";
    if (*word.start == '{') return "this { belongs to no response, \"if\" or other statement";
    if (scan_is(word, "response")) return "a response starts its own line, with one guard at most";
    return NULL;
}

/* What OSL has in place of a line that starts as it would in ink or a programming language. */
static const char *instead_of(Lexeme word) {
    if (scan_is(word, "goto") || scan_is(word, "jump") || g_str_has_prefix(word.start, "->"))
        return "to go on to another script, write: trigger NAME";
    if (scan_is(word, "var") || scan_is(word, "set") || scan_is(word, "let") || *word.start == '~')
        return "a variable needs no keyword: write x = 1";
    if (scan_is(word, "end"))
        return "End(\"name\") ends the game; a scene or a block needs no such line";
    if (*word.start == '*' || *word.start == '+') return "a choice looks like: response 1: Pay it.";
    if (*word.start == '/' || *word.start == ';') return "a comment starts with #";
    return NULL;
}

static void report_unknown(Parser *parser, Place place, Lexeme word) {
    const char *why = why_misplaced(word), *meant = parse_keyword_meant(word);
    const char *next = scan_past_blanks(scan_after(word)), *instead = instead_of(word);
    if (why) {
        scan_error(parser, place, "%s", why);
        return;
    }
    if (!word.length) {
        scan_expected(parser, "a statement");
        if (instead) scan_hint(parser, instead);
        return;
    }
    scan_error(parser, place, "no statement starts with \"%.*s%s\"", scan_shown(word), word.start,
               *next == ':' ? ":" : "");
    scan_hint(parser,
              instead ? instead
                      : "prose follows \"text:\", on one line, and an assignment looks like x = 1");
    if (instead || scan_is(word, "the") || scan_is(word, "they"))
        return; /* these are not misspellings of "then" */
    if (scan_is(word, "elseif") || scan_is(word, "elif")) meant = "else if";
    if (scan_is(word, "for")) meant = "foreach";
    scan_suggest(parser, meant);
}

/* place ( "=" | "+=" | "-=" ) expr | NAME "(" args ")" */
static bool parse_change(Parser *parser, Stmt *stmt) {
    Expr *first = parse_operand(parser);
    if (!first) return false;
    if (scan_take(parser, "+=")) {
        stmt->kind = STMT_INCREASE;
    } else if (scan_take(parser, "-=") || scan_take(parser, "−=")) {
        stmt->kind = STMT_DECREASE;
    } else if (scan_peek(parser) == '=' && parser->cursor.at[1] != '=') {
        parser->cursor.at++;
    } else if (first->kind == EXPR_CALL) {
        stmt->kind = STMT_CALL;
        stmt->value = first;
        return true;
    } else {
        scan_expected(parser, "\"=\", \"+=\" or \"-=\"");
        if (*parser->cursor.at == '=')
            scan_hint(parser, "an assignment has a single =");
        else if (*parser->cursor.at && strchr("+-*/", *parser->cursor.at))
            scan_hint(parser, "a change looks like x += 1, x -= 1 or x = x * 2");
        return false;
    }
    stmt->target = first;
    if (first->kind == EXPR_NAME || first->kind == EXPR_PROPERTY || is_quoted_variable(first))
        return parse_setting(parser, stmt);
    Lexeme written = {first->source, (size_t)first->source_length};
    scan_error(parser, first->place, "\"%.*s\" is %s, so it cannot be assigned",
               scan_shown(written), written.start,
               first->kind == EXPR_DIE ? "a die" : "not a variable or a property");
    return false;
}

static Stmt *parse_statement(Parser *parser) {
    Stmt *stmt = begin(parser, STMT_ASSIGN);
    const char *at = parser->cursor.at;
    if (*at == '[') {
        stmt->kind = STMT_IF;
        return parse_guarded(parser, stmt) ? stmt : NULL;
    }
    Lexeme word = scan_word_at(at);
    const char *next = scan_past_blanks(scan_after(word));
    /* A keyword can also name a variable, as in `win += 1`. */
    bool assigned = parse_is_assigned(word);
    for (size_t i = 0; !assigned && i < G_N_ELEMENTS(KEYWORDS); i++) {
        if (!scan_is(word, KEYWORDS[i].word)) continue;
        if (*next == ':' && (KEYWORDS[i].kind == STMT_TEST || KEYWORDS[i].kind == STMT_TRIGGER))
            break;
        if (KEYWORDS[i].colon && *next != ':') break;
        stmt->kind = KEYWORDS[i].kind;
        parser->cursor.at = next + KEYWORDS[i].colon;
        return !KEYWORDS[i].parse_rest || KEYWORDS[i].parse_rest(parser, stmt) ? stmt : NULL;
    }
    bool operator_follows = *next && (strchr("(=+-*/", *next) || !strncmp(next, "−", strlen("−")));
    bool has_property = *scan_after(word) == '.' && scan_starts_name(scan_after(word) + 1);
    if (has_property || (word.length && operator_follows))
        return parse_change(parser, stmt) ? stmt : NULL;
    report_unknown(parser, stmt->place, word);
    return NULL;
}

/* Passes over the rest of a line that has a mistake, and any block that opens there. */
static void parse_recover(Parser *parser) {
    int32_t line = parser->cursor.place.line;
    for (char c = *parser->cursor.at; c && c != '\n' && c != '#'; c = *parser->cursor.at) {
        if (c == '}' && parser->blocks) return;
        if (c != '{') {
            parser->cursor.at++;
            continue;
        }
        parse_block(parser);
        if (parser->cursor.place.line != line && parser->cursor.place.line != parser->closed_line)
            return;
    }
}

/* After a line with a mistake, passes over the parts of it that stand on later lines. */
static void skip_continuations(Parser *parser) {
    while (parse_next_line(parser) == LINE_STATEMENT) {
        const char *at = parser->cursor.at;
        if (*at != '{' && !scan_is(scan_word_at(at), "else") && !parse_starts_fork_arm(at)) return;
        parse_recover(parser);
    }
}

void parse_stray_brace(Parser *parser) {
    if (parser->forgiven_braces)
        parser->forgiven_braces--;
    else
        scan_error(parser, scan_place(parser), "this } closes no block");
    parser->cursor.at++;
    skip_continuations(parser);
}

/* Only a closing brace, or a test before its outcomes, lets another statement share the line. */
static bool ends_properly(Parser *parser, const Stmt *stmt) {
    if (at_statement_end(parser)) return true;
    const char *at = parser->cursor.at;
    /* A statement that ended by finding what came next has left the cursor there. */
    if (at == parser->line_found) return true;
    if (parser->closed_line == parser->cursor.place.line &&
        scan_before_blanks(parser->text, at)[-1] == '}')
        return true;
    Lexeme word = scan_word_at(at);
    if ((stmt->kind == STMT_TEST || is_outcome(stmt)) &&
        (scan_is(word, "win") || scan_is(word, "lose")))
        return true;
    parse_expected_after_value(parser, "the end of the line");
    if (scan_is(word, "bonus")) scan_hint(parser, "put a comma before \"bonus:\"");
    return false;
}

Stmt *parse_body(Parser *parser) {
    Stmt *body = NULL, **tail = &body;
    while (parse_next_line(parser) == LINE_STATEMENT) {
        Stmt *stmt = parse_statement(parser);
        if (stmt && ends_properly(parser, stmt)) {
            *tail = stmt;
            tail = &stmt->next;
        } else {
            parse_recover(parser);
            skip_continuations(parser);
        }
    }
    return body;
}

Stmt *parse_statements(Snippet snippet, Arena *arena, Diagnostics *diagnostics) {
    Parser parser = scan_start(snippet, arena, diagnostics);
    parser.in_snippet = true;
    Stmt *body = NULL, **tail = &body;
    for (LineKind line; (line = parse_next_line(&parser)) != LINE_END;) {
        if (line == LINE_STATEMENT) {
            *tail = parse_body(&parser);
            while (*tail) tail = &(*tail)->next;
        } else if (line == LINE_CLOSE) {
            parse_stray_brace(&parser);
        } else if (line == LINE_RESPONSE) {
            scan_error(&parser, scan_place(&parser), "a response here needs \"NewChoices:\" first");
            parse_responses(&parser);
        } else {
            scan_expected(&parser, "a statement");
            parser.cursor.at = parser.cursor.line_end;
        }
    }
    return body;
}
