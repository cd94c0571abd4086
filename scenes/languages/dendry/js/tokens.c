/* Cuts JavaScript into tokens, one at a time as the parser asks for them. */
#include "model/limits.h"
#include "scenes/languages/dendry/js/parser.h"

#include <string.h>

enum { LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029, REPLACEMENT = 0xFFFD };

/* Each comes before any that it starts with. */
static const char *const SIGNS[] = {"(",   ")",   ";",   ",",  "{",   "}",   "[",  "]",    "...",
                                    ".",   "===", "==",  "=>", "=",   "++",  "+=", "+",    "--",
                                    "-=",  "-",   "**=", "**", "*=",  "*",   "/=", "/",    "%=",
                                    "%",   "!==", "!=",  "!",  "<<=", "<<",  "<=", "<",    ">>>=",
                                    ">>>", ">>=", ">>",  ">=", ">",   "&&=", "&&", "&=",   "&",
                                    "||=", "||",  "|=",  "|",  "^=",  "^",   "~",  "?\?=", "??",
                                    "?.",  "?",   ":",   "`",  "#"};

static const char *const RESERVED[] = {
    "break",  "case",     "catch",  "class",  "const",  "continue",   "debugger", "default",
    "delete", "do",       "else",   "enum",   "export", "extends",    "false",    "finally",
    "for",    "function", "if",     "import", "in",     "instanceof", "new",      "null",
    "return", "super",    "switch", "this",   "throw",  "true",       "try",      "typeof",
    "var",    "void",     "while",  "with",   NULL};

void js_fail(JsParser *p, Place place, const char *format, ...) {
    if (!p->failed && p->diagnostics) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *message = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        diagnose_error(p->diagnostics, place, "%s", message);
    }
    p->failed = true;
    p->token.kind = JS_TOKEN_END;
}

void js_fail_expecting(JsParser *p, const char *wanted) {
    const JsToken *token = &p->token;
    if (token->kind == JS_TOKEN_END)
        js_fail(p, token->place, "the JavaScript ends where it needs %s", wanted);
    else if (token->kind == JS_TOKEN_STRING)
        js_fail(p, token->place, "JavaScript needs %s here, not a string", wanted);
    else
        js_fail(p, token->place, "JavaScript needs %s here, not `%.*s`", wanted,
                (int)(p->at - token->start), token->start);
}

static gunichar here(const JsParser *p) { return g_utf8_get_char(p->at); }

static bool ends_line(gunichar c) {
    return c == '\n' || c == '\r' || c == LINE_SEPARATOR || c == PARAGRAPH_SEPARATOR;
}

/* Passes one character, unless the text has ended, and gives it. */
static gunichar take(JsParser *p) {
    gunichar c = here(p);
    if (!c) return c;
    p->at = g_utf8_next_char(p->at);
    p->place.column++;
    if (c == '\n') {
        p->place.line++;
        p->place.column = 1;
    }
    return c;
}

static bool take_text(JsParser *p, const char *text) {
    if (*p->at != *text || strncmp(p->at, text, strlen(text)) != 0) return false;
    for (; *text; text++) take(p);
    return true;
}

/* Passes spaces and comments, and says whether a line ended among them. */
static bool skip_space(JsParser *p) {
    bool line_ended = false;
    for (;;) {
        Place start = p->place;
        gunichar c = here(p);
        if (take_text(p, "//") || take_text(p, "<!--") || (line_ended && take_text(p, "-->"))) {
            while (*p->at && !ends_line(here(p))) take(p);
        } else if (take_text(p, "/*")) {
            while (*p->at && !(p->at[0] == '*' && p->at[1] == '/'))
                line_ended |= ends_line(take(p));
            if (!take_text(p, "*/")) js_fail(p, start, "this comment has no closing */");
        } else if (g_unichar_isspace(c) || c == '\v' || c == 0xFEFF) {
            line_ended |= ends_line(take(p));
        } else {
            return line_ended;
        }
    }
}

/* Up to `most` digits in that base. It gives how many there were. */
static int take_digits(JsParser *p, int base, int most, double *value) {
    int count = 0;
    for (*value = 0; count < most; count++) {
        int digit = g_ascii_xdigit_value(*p->at);
        if (digit < 0 || digit >= base) break;
        *value = *value * base + digit;
        take(p);
    }
    return count;
}

/* What follows \u. */
static gunichar take_code_point(JsParser *p) {
    Place start = p->place;
    double code;
    bool is_whole = take_text(p, "{") ? take_digits(p, 16, G_MAXINT, &code) && take_text(p, "}")
                                      : take_digits(p, 16, 4, &code) == 4;
    if (is_whole && code <= 0x10FFFF) return (gunichar)code;
    js_fail(p, start, "\\u needs four hexadecimal digits, or a character's code in braces");
    return REPLACEMENT;
}

/* What follows a backslash in a string. Text is UTF-8 that ends with a zero, so a zero or half of a
 * surrogate pair becomes the replacement character. */
static void take_escape(JsParser *p, GString *text) {
    static const char LETTERS[] = "bfnrtv", MEANINGS[] = "\b\f\n\r\t\v";
    double code;
    gunichar c;
    if (take_digits(p, 8, *p->at <= '3' ? 3 : 2, &code)) {
        c = (gunichar)code;
    } else if (take_text(p, "x")) {
        if (take_digits(p, 16, 2, &code) != 2)
            js_fail(p, p->place, "\\x needs two hexadecimal digits");
        c = (gunichar)code;
    } else if (take_text(p, "u")) {
        c = take_code_point(p);
        if (c >> 10 == 0xD800 >> 10 && (!strncmp(p->at, "\\ud", 3) || !strncmp(p->at, "\\uD", 3))) {
            take_text(p, "\\u");
            c = 0x10000 + ((c & 0x3FF) << 10) + (take_code_point(p) & 0x3FF);
        }
    } else {
        const char *letter = *p->at ? strchr(LETTERS, *p->at) : NULL;
        c = take(p);
        if (c == '\r') take_text(p, "\n");
        if (ends_line(c)) return;
        if (letter) c = (gunichar)MEANINGS[letter - LETTERS];
    }
    g_string_append_unichar(text, c && g_unichar_validate(c) ? c : REPLACEMENT);
}

static void scan_string(JsParser *p) {
    g_autoptr(GString) text = g_string_new(NULL);
    gunichar quote = take(p);
    for (gunichar c = take(p); c != quote; c = take(p)) {
        if (!c || c == '\n' || c == '\r') {
            js_fail(p, p->token.place, "this string has no closing quote on its line");
            break;
        }
        if (c == '\\')
            take_escape(p, text);
        else
            g_string_append_unichar(text, c);
    }
    p->token.kind = JS_TOKEN_STRING;
    p->token.text = arena_strdup(p->arena, text->str);
}

bool js_scan_template(JsParser *p, const char **words) {
    g_autoptr(GString) text = g_string_new(NULL);
    bool goes_on = false;
    while (!p->failed && !take_text(p, "`") && !(goes_on = take_text(p, "${"))) {
        gunichar c = take(p);
        if (!c)
            js_fail(p, p->token.place, "this template has no closing backquote");
        else if (c == '\\')
            take_escape(p, text);
        else
            g_string_append_unichar(text, c);
    }
    *words = arena_strdup(p->arena, text->str);
    js_advance(p);
    return goes_on;
}

static bool starts_word(gunichar c) {
    if (c < 0x80) return g_ascii_isalpha(c) || c == '_' || c == '$' || c == '\\';
    return g_unichar_isalpha(c) || g_unichar_type(c) == G_UNICODE_LETTER_NUMBER;
}

static bool continues_word(gunichar c) {
    if (c < 0x80) return starts_word(c) || g_ascii_isdigit(c);
    /* The last three are the middle dot and the two zero-width joiners. */
    return starts_word(c) || g_unichar_isdigit(c) || g_unichar_ismark(c) ||
           g_unichar_type(c) == G_UNICODE_CONNECT_PUNCTUATION || c == 0xB7 || c == 0x200C ||
           c == 0x200D;
}

static void scan_word(JsParser *p) {
    g_autoptr(GString) text = g_string_new(NULL);
    while (!p->failed && continues_word(here(p))) {
        gunichar c = take_text(p, "\\u") ? take_code_point(p) : take(p);
        if (c == '\\' || !continues_word(c))
            js_fail(p, p->token.place, "a backslash in a name can only spell a letter, with \\u");
        g_string_append_unichar(text, c);
    }
    p->token.kind = JS_TOKEN_WORD;
    p->token.text = arena_strdup(p->arena, text->str);
}

void js_scan_regex(JsParser *p, JsNode *regex) {
    p->at = p->token.start;
    p->place = p->token.place;
    take(p);
    const char *start = p->at;
    for (bool in_class = false; in_class || *p->at != '/';) {
        gunichar c = take(p);
        if (c == '[' || c == ']') in_class = c == '[';
        if (c == '\\') c = take(p);
        if (c && !ends_line(c)) continue;
        js_fail(p, regex->place, "this regular expression has no closing slash on its line");
        return;
    }
    regex->text = arena_strndup(p->arena, start, (size_t)(p->at - start));
    take(p);
    for (start = p->at; g_ascii_isalpha(*p->at);) take(p);
    regex->flags = arena_strndup(p->arena, start, (size_t)(p->at - start));
    js_advance(p);
}

/* Digits in that base, with single underscores between them. They are added to `digits`. */
static bool take_run(JsParser *p, int base, GString *digits) {
    size_t before = digits->len;
    for (;;) {
        bool is_parted = *p->at == '_' && digits->len > before;
        int digit = g_ascii_xdigit_value(p->at[is_parted]);
        if (digit < 0 || digit >= base) return digits->len > before;
        if (is_parted) take(p);
        g_string_append_c(digits, (char)take(p));
    }
}

static int take_base(JsParser *p) {
    if (*p->at != '0') return 10;
    if (take_text(p, "0x") || take_text(p, "0X")) return 16;
    if (take_text(p, "0o") || take_text(p, "0O")) return 8;
    if (take_text(p, "0b") || take_text(p, "0B")) return 2;
    /* Outside strict mode 010 is eight, though 019 is nineteen. */
    size_t octal = strspn(p->at, "01234567");
    return octal > 1 && !g_ascii_isdigit(p->at[octal]) ? 8 : 10;
}

static void scan_number(JsParser *p) {
    g_autoptr(GString) digits = g_string_new(NULL);
    int base = take_base(p);
    bool is_whole = take_run(p, base, digits);
    p->token.kind = take_text(p, "n") ? JS_TOKEN_BIG_INTEGER : JS_TOKEN_NUMBER;
    if (base == 10) {
        if (take_text(p, ".")) is_whole |= take_run(p, base, g_string_append_c(digits, '.'));
        if (take_text(p, "e") || take_text(p, "E")) {
            g_string_append_c(digits, 'e');
            if (*p->at == '+' || *p->at == '-') g_string_append_c(digits, (char)take(p));
            is_whole = take_run(p, base, digits);
        }
        p->token.number = g_ascii_strtod(digits->str, NULL);
    } else {
        for (const char *digit = digits->str; *digit; digit++)
            p->token.number = p->token.number * base + g_ascii_xdigit_value(*digit);
    }
    if (!is_whole || continues_word(here(p)))
        js_fail(p, p->token.place, "this is not a number, and a name cannot start with a digit");
}

static void scan_sign(JsParser *p) {
    p->token.kind = JS_TOKEN_SIGN;
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++) {
        if (*SIGNS[i] != *p->at) continue;
        /* In a?.5:1 the dot belongs to the number. */
        if (g_str_equal(SIGNS[i], "?.") && p->at[1] && g_ascii_isdigit(p->at[2])) continue;
        p->token.text = SIGNS[i];
        if (take_text(p, SIGNS[i])) return;
    }
    if (g_unichar_isgraph(here(p)))
        js_fail(p, p->place, "JavaScript has no use for `%.*s` here",
                (int)(g_utf8_next_char(p->at) - p->at), p->at);
    else
        js_fail(p, p->place, "JavaScript has no use for the character U+%04X here", here(p));
}

void js_advance(JsParser *p) {
    if (p->failed) return;
    p->previous_end = p->at;
    bool starts_line = skip_space(p);
    p->token = (JsToken){.text = "", .start = p->at, .place = p->place, .starts_line = starts_line};
    if (!*p->at) return;
    if (g_ascii_isdigit(p->at[*p->at == '.']))
        scan_number(p);
    else if (*p->at == '"' || *p->at == '\'')
        scan_string(p);
    else if (starts_word(here(p)))
        scan_word(p);
    else
        scan_sign(p);
    if (p->failed) p->token.kind = JS_TOKEN_END;
}

JsToken js_peek(const JsParser *p) {
    JsParser ahead = *p;
    ahead.diagnostics = NULL;
    js_advance(&ahead);
    return ahead.token;
}

bool js_token_is(const JsToken *token, const char *text) {
    return (token->kind == JS_TOKEN_SIGN || token->kind == JS_TOKEN_WORD) &&
           *token->text == *text && g_str_equal(token->text, text);
}

bool js_token_is_name(const JsToken *token) {
    return token->kind == JS_TOKEN_WORD && !g_strv_contains(RESERVED, token->text);
}

bool js_at(const JsParser *p, const char *text) { return js_token_is(&p->token, text); }

bool js_accept(JsParser *p, const char *text) {
    if (!js_at(p, text)) return false;
    js_advance(p);
    return true;
}

void js_expect(JsParser *p, const char *text) {
    if (js_accept(p, text)) return;
    g_autofree char *wanted = g_strdup_printf("`%s`", text);
    js_fail_expecting(p, wanted);
}

bool js_before(const JsParser *p, const char *closer) {
    return p->token.kind != JS_TOKEN_END && !js_at(p, closer);
}

JsNode *js_begin(JsParser *p, JsNodeKind kind) {
    return js_node(p->arena, kind, &(JsNode){.place = p->token.place, .source = p->token.start});
}

JsNode *js_finish(const JsParser *p, JsNode *node) {
    node->source_length = (int)MAX(p->previous_end - node->source, 0);
    return node;
}

void js_nest(JsParser *p) {
    if (++p->nesting > LIMIT_NESTING)
        js_fail(p, p->token.place, "JavaScript can be nested at most %d deep", LIMIT_NESTING);
}
