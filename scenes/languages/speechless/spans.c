/* The inline forms of one line. Only the brackets matter to the flow, so styles, expressions and
 * pauses are recognised just to leave them out of the words. */
#include "scenes/languages/speechless/document.h"

#include "model/limits.h"

#include <string.h>

typedef struct {
    const char *at;
    const char *counted; /* where `place` is */
    const char *last_bracket, *last_parenthesis;
    Place place;
    int depth;
    bool failed;
    Arena *arena;
    Diagnostics *diagnostics;
} Reader;

typedef enum { BOLD, ITALIC, UNDERLINE, STRUCK, RAISED, QUOTED, TWICE_QUOTED, STYLES } Style;

/* An opening mark is a span of its own, which stays as text unless its style is closed. */
typedef struct {
    Span *first, **tail;
    GSList *open[STYLES];
} Run;

static Place here(Reader *r) {
    r->place.column += (int32_t)g_utf8_strlen(r->counted, r->at - r->counted);
    r->counted = r->at;
    return r->place;
}

static bool is_at(const Reader *r, const char *mark) {
    return strncmp(r->at, mark, strlen(mark)) == 0;
}

static void skip_spaces(Reader *r) { r->at += strspn(r->at, " \t"); }

static Span *add_span(Reader *r, Run *run, SpanKind kind) {
    Span *span = *run->tail = ARENA_NEW(r->arena, Span);
    span->kind = kind;
    run->tail = &span->next;
    return span;
}

static Span *take_words(Reader *r, Run *run, size_t length) {
    Span *span = add_span(r, run, SPAN_WORDS);
    span->words = arena_strndup(r->arena, r->at, length);
    r->at += length;
    return span;
}

static bool open_style(Reader *r, Run *run, Style style, size_t length) {
    run->open[style] = g_slist_prepend(run->open[style], take_words(r, run, length));
    return true;
}

static bool close_style(Reader *r, Run *run, Style style, size_t length) {
    GSList *open = run->open[style];
    if (!open) return false;
    ((Span *)open->data)->words = "";
    run->open[style] = g_slist_delete_link(open, open);
    r->at += length;
    return true;
}

/* The length of the (...) at `text`, or 0. */
static size_t parenthesised(const Reader *r, const char *text) {
    return *text == '(' && r->last_parenthesis && text < r->last_parenthesis
               ? strcspn(text, ")") + 1
               : 0;
}

/* "text"(options) */
static bool read_quote(Reader *r, Run *run, Style style, size_t length) {
    size_t options = run->open[style] ? parenthesised(r, r->at + length) : 0;
    if (options && r->at[length + 1] != ':') return close_style(r, run, style, length + options);
    return open_style(r, run, style, length);
}

/* (:word) */
static bool skip_expression(Reader *r) {
    const char *end = r->at + 2;
    while (*end && !strchr("() \t", *end)) end++;
    if (*end != ')') return false;
    r->at = end + 1;
    return true;
}

static bool read_style(Reader *r, Run *run) {
    static const char *const paired[] = {[BOLD] = "**", [ITALIC] = "//", [UNDERLINE] = "__"};
    for (Style style = BOLD; style <= UNDERLINE; style++)
        if (is_at(r, paired[style]))
            return close_style(r, run, style, 2) || open_style(r, run, style, 2);
    if (is_at(r, "<-")) return open_style(r, run, STRUCK, 2);
    if (is_at(r, "->")) return close_style(r, run, STRUCK, 2);
    if (is_at(r, "(:")) return skip_expression(r);
    if ((is_at(r, "^(") || is_at(r, "v(")) && r->at[2] != ':') return open_style(r, run, RAISED, 2);
    if (is_at(r, ")")) return close_style(r, run, RAISED, 1);
    if (is_at(r, "\"")) return read_quote(r, run, QUOTED, 1);
    if (is_at(r, "''")) return read_quote(r, run, TWICE_QUOTED, 2);
    if (!is_at(r, "-/-") && !is_at(r, "--")) return false;
    /* A pause or a line break still parts two words. */
    r->at += is_at(r, "-/-") || is_at(r, "---") ? 3 : 2;
    add_span(r, run, SPAN_WORDS)->words = " ";
    return true;
}

static Form *read_form(Reader *r) {
    Form *form = lisp_read_inline(r->at, here(r), &r->at, r->arena, r->diagnostics);
    r->failed |= !form;
    return form;
}

static void fail(Reader *r, Place place, const char *message) {
    if (r->failed) return;
    diagnose_error(r->diagnostics, place, "%s", message);
    diagnose_hint(r->diagnostics, "to show a bracket as text, put a \\ before it");
    r->failed = true;
}

/* { FORM } */
static void read_value(Reader *r, Run *run) {
    Place place = here(r);
    r->at++;
    Form *form = read_form(r);
    if (!form) return;
    skip_spaces(r);
    if (*r->at != '}') {
        fail(r, place, "this { needs a } after its one Lisp form");
        return;
    }
    r->at++;
    add_span(r, run, SPAN_VALUE)->form = form;
}

static Span *read_run(Reader *r);

/* [ FORM a | b ]  or  [? a | b | c ] */
static void read_arms(Reader *r, Run *run) {
    Place place = here(r);
    if (r->depth >= LIMIT_NESTING) {
        diagnose_error(r->diagnostics, place, "brackets can be nested at most %d deep",
                       LIMIT_NESTING);
        r->failed = true;
        return;
    }
    r->at++;
    skip_spaces(r);
    Span span = {.kind = *r->at == '?' ? SPAN_RANDOM : SPAN_CONDITION};
    if (span.kind == SPAN_RANDOM)
        r->at++;
    else
        span.form = read_form(r);
    if (!r->failed && span.form && *r->at == ']') {
        diagnose_warning(r->diagnostics, place, "these brackets hold a test and no text");
        diagnose_hint(r->diagnostics, "to show a bracket as text, put a \\ before it");
    }
    r->depth++;
    for (Arm **tail = &span.arms; !r->failed; tail = &(*tail)->next) {
        *tail = ARENA_NEW(r->arena, Arm);
        (*tail)->spans = read_run(r);
        span.arm_count++;
        if (!*r->at) fail(r, place, "this [ is never closed");
        if (r->failed || *r->at++ == ']') break;
    }
    r->depth--;
    if (r->failed) return;
    if (span.kind == SPAN_CONDITION) {
        if (span.arm_count > 2)
            diagnose_warning(r->diagnostics, place,
                             "a test picks between two texts, so the third is never shown");
        if (!span.arms->next) span.arms->next = ARENA_NEW(r->arena, Arm);
        span.arms->next->next = NULL;
        span.arm_count = 2;
    }
    *add_span(r, run, span.kind) = span;
}

/* Joins neighbouring words, with single spaces, and trims both ends. */
static Span *tidied(Reader *r, Span *first) {
    g_autoptr(GString) words = g_string_new(NULL);
    Span **link = &first;
    while (*link) {
        Span *span = *link, *after = span;
        g_string_truncate(words, 0);
        for (; after && after->kind == SPAN_WORDS; after = after->next)
            for (const char *letter = after->words; *letter; letter++) {
                bool spaced = words->len ? words->str[words->len - 1] == ' ' : span == first;
                if (!g_ascii_isspace(*letter))
                    g_string_append_c(words, *letter);
                else if (!spaced)
                    g_string_append_c(words, ' ');
            }
        if (span->kind == SPAN_WORDS) {
            span->words = arena_strdup(r->arena, after ? words->str : g_strchomp(words->str));
            span->next = after;
        }
        if (span->kind == SPAN_WORDS && !*span->words)
            *link = after;
        else
            link = &span->next;
    }
    return first;
}

static Span *read_run(Reader *r) {
    Run run = {.tail = &run.first};
    while (*r->at && !r->failed && !(r->depth && strchr("|]", *r->at))) {
        if (*r->at == '\\' && r->at[1]) {
            r->at++;
            take_words(r, &run, (size_t)(g_utf8_next_char(r->at) - r->at));
        } else if (*r->at == '{') {
            read_value(r, &run);
        } else if (*r->at == '[' && r->last_bracket && r->at < r->last_bracket) {
            read_arms(r, &run);
        } else if (*r->at == '[') {
            diagnose_warning(r->diagnostics, here(r), "this [ is never closed, so it is text");
            take_words(r, &run, 1);
        } else if (!read_style(r, &run)) {
            take_words(r, &run, 1 + strcspn(r->at + 1, "\\{[]|*/_<-()^v\"'"));
        }
    }
    for (Style style = 0; style < STYLES; style++) g_slist_free(run.open[style]);
    return tidied(r, run.first);
}

Span *spans_read(const char *line, Place place, Arena *arena, Diagnostics *diagnostics) {
    Reader reader = {.at = line,
                     .counted = line,
                     .last_bracket = strrchr(line, ']'),
                     .last_parenthesis = strrchr(line, ')'),
                     .place = place,
                     .arena = arena,
                     .diagnostics = diagnostics};
    return read_run(&reader);
}
