/* Cuts logic into tokens by the longest match, as the engine does. So a hyphen goes into the name
 * before it, and a minus into the number after it. */
#include "scenes/languages/dendry/read/logic_tokens.h"

#include "model/limits.h"

#include <string.h>

typedef struct {
    const char *text;
    LogicTokenKind kind;
} Spelt;

static const Spelt WORDS[] = {
    {"and", LOGIC_AND},       {"AND", LOGIC_AND},      {"or", LOGIC_OR},
    {"OR", LOGIC_OR},         {"not", LOGIC_NOT},      {"NOT", LOGIC_NOT},
    {"true", LOGIC_BOOLEAN},  {"TRUE", LOGIC_BOOLEAN}, {"false", LOGIC_BOOLEAN},
    {"FALSE", LOGIC_BOOLEAN}, {"if", LOGIC_IF},        {"then", LOGIC_THEN},
    {"else", LOGIC_ELSE},
};

/* The longer come first. */
static const Spelt SIGNS[] = {
    {"<=", LOGIC_COMPARE}, {">=", LOGIC_COMPARE}, {"!=", LOGIC_COMPARE}, {"==", LOGIC_COMPARE},
    {"+=", LOGIC_MODIFY},  {"-=", LOGIC_MODIFY},  {"*=", LOGIC_MODIFY},  {"/=", LOGIC_MODIFY},
    {"<", LOGIC_COMPARE},  {">", LOGIC_COMPARE},  {"=", LOGIC_EQUALS},   {"+", LOGIC_ADD},
    {"-", LOGIC_ADD},      {"*", LOGIC_MULTIPLY}, {"/", LOGIC_MULTIPLY}, {"%", LOGIC_MULTIPLY},
    {"(", LOGIC_OPEN},     {")", LOGIC_CLOSE},    {",", LOGIC_COMMA},    {";", LOGIC_SEMICOLON},
};

static const char *digits_end(const char *at, const char *end) {
    while (at < end && g_ascii_isdigit(*at)) at++;
    return at;
}

/* NULL if no number starts the slice. */
static const char *number_end(DrySlice rest) {
    const char *start = rest.start + (*rest.start == '-'), *at = digits_end(start, rest.end);
    bool has_point = at < rest.end && *at == '.';
    if (has_point) at = digits_end(at + 1, rest.end);
    return at - start > has_point ? at : NULL;
}

static LogicToken word_at(DrySlice rest) {
    LogicToken token = {.kind = LOGIC_NAME, .text = {rest.start, rest.start}};
    while (token.text.end < rest.end && dry_is_id_letter(*token.text.end)) token.text.end++;
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (dry_equals(token.text, WORDS[i].text)) token.kind = WORDS[i].kind;
    return token;
}

/* A LOGIC_END if no token starts the slice. */
static LogicToken token_at(DrySlice rest) {
    const char *at = rest.start, *end = number_end(rest);
    if (end) return (LogicToken){.kind = LOGIC_NUMBER, .text = {at, end}};
    if (g_ascii_isalpha(*at)) return word_at(rest);
    if (*at == '@') {
        end = dry_id_end(at + 1, rest.end);
        if (end > at + 1) return (LogicToken){.kind = LOGIC_SCENE, .text = {at, end}};
    }
    if (*at == '"' || *at == '\'') {
        end = memchr(at + 1, *at, (size_t)(rest.end - at - 1));
        if (end) return (LogicToken){.kind = LOGIC_STRING, .text = {at, end + 1}};
    }
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++)
        if (dry_starts_with(rest, SIGNS[i].text))
            return (LogicToken){.kind = SIGNS[i].kind, .text = {at, at + strlen(SIGNS[i].text)}};
    return (LogicToken){.kind = LOGIC_END};
}

static void refuse_letter(DryReader *reader, const char *at) {
    static const struct {
        const char *start, *hint;
    } HINTS[] = {
        {"&", "write \"and\""},
        {"|", "write \"or\""},
        {"!}", "no {! comes before it"},
        {"!", "write \"not\""},
        {"{", "JavaScript goes between {! and !}"},
        {".", "a quality is named without \"Q.\", and a scene's visits are @id"},
        {"@", "a scene's visits are @id, with no dot before the id"},
        {"#", "a comment must start in the first column"},
        {"_", "a name starts with a letter"},
        {"\"", "the string is never closed"},
        {"'", "the string is never closed"},
        {"\u201C", "use straight quotes"},
        {"\u2018", "use straight quotes"},
    };
    dry_error(reader, at, "logic cannot have \"%.*s\" here", (int)(g_utf8_next_char(at) - at), at);
    for (size_t i = 0; i < G_N_ELEMENTS(HINTS); i++) {
        if (strncmp(at, HINTS[i].start, strlen(HINTS[i].start)) != 0) continue;
        diagnose_hint(reader->diagnostics, "%s", HINTS[i].hint);
        return;
    }
}

GArray *dry_scan_logic(DryReader *reader, DrySlice slice) {
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(LogicToken));
    for (slice = dry_trim(slice); slice.start < slice.end;) {
        LogicToken token = token_at(slice);
        if (token.kind == LOGIC_END) {
            refuse_letter(reader, slice.start);
            return NULL;
        }
        if (tokens->len == LIMIT_DRY_TOKENS) {
            dry_error(reader, slice.start,
                      "this logic is longer than the limit of %d names, numbers and signs",
                      LIMIT_DRY_TOKENS);
            return NULL;
        }
        token.place = dry_place(reader, slice.start);
        g_array_append_val(tokens, token);
        slice.start = dry_skip_spaces(token.text.end, slice.end);
    }
    LogicToken end = {LOGIC_END, {slice.end, slice.end}, dry_place(reader, slice.end)};
    g_array_append_val(tokens, end);
    return g_steal_pointer(&tokens);
}
