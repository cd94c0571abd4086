/* Reads a scene's text or a title into paragraphs of words, inserts and conditional parts, in one
 * pass with a stack of the open conditions. Other markup and HTML tags are taken out. */
#include "model/limits.h"
#include "scenes/languages/dendry/read/reader.h"

#include <string.h>

typedef struct {
    DryReader *reader;
    DrySlice whole;
    const char *at;
    bool has_paragraphs, has_failed;
    const char *hideable; /* the [ that is open, or NULL */
    char opening;         /* of the paragraph: = or >, or else 0 */
    GString *words;       /* not yet in a span */
    bool has_content;     /* the paragraph has, so a space is worth keeping */
    const char *start;    /* of the paragraph */
    DrySpan *spans;
    DrySpan **ends[LIMIT_NESTING + 1]; /* where the next span goes, at each depth */
    const char *opened[LIMIT_NESTING + 1];
    int depth;
    DryText *first, **end;
} TextReader;

static DrySlice rest(const TextReader *text) { return (DrySlice){text->at, text->whole.end}; }

static bool take(TextReader *text, const char *mark) {
    if (!dry_starts_with(rest(text), mark)) return false;
    text->at += strlen(mark);
    return true;
}

static void fail(TextReader *text, const char *at, const char *message, const char *hint) {
    dry_error(text->reader, at, "%s", message);
    diagnose_hint(text->reader->diagnostics, "%s", hint);
    text->has_failed = true;
}

/* ---- spans ---- */

static DrySpan *new_span(TextReader *text) {
    DrySpan *span = *text->ends[text->depth] = ARENA_NEW(text->reader->arena, DrySpan);
    text->ends[text->depth] = &span->next;
    return span;
}

static void end_words(TextReader *text) {
    if (text->words->len)
        new_span(text)->words = arena_strdup(text->reader->arena, text->words->str);
    g_string_truncate(text->words, 0);
}

static bool ends_in_space(const GString *words) {
    return words->len && words->str[words->len - 1] == ' ';
}

static void add_space(TextReader *text) {
    if (text->has_content && !ends_in_space(text->words)) g_string_append_c(text->words, ' ');
}

static void end_paragraph(TextReader *text, const char *end) {
    if (ends_in_space(text->words)) g_string_truncate(text->words, text->words->len - 1);
    end_words(text);
    if (text->spans || !text->has_paragraphs) {
        DrySlice written = dry_trim((DrySlice){text->start, end});
        DryText *paragraph = *text->end = ARENA_NEW(text->reader->arena, DryText);
        *paragraph = (DryText){dry_copy_line(text->reader, written),
                               dry_place(text->reader, written.start), text->spans, NULL};
        text->end = &paragraph->next;
    }
    text->spans = NULL;
    text->ends[0] = &text->spans;
    text->start = end;
    text->has_content = false;
}

/* ---- words ---- */

/* Passes over an HTML tag, unless it has markup of Dendry's within it. */
static bool take_tag(TextReader *text, const char *end) {
    const char *at = text->at + 1;
    if (*text->at != '<' || at == end || !(g_ascii_isalpha(*at) || *at == '/')) return false;
    while (at < end && !strchr("<>[]\n", *at)) at++;
    if (at == end || *at != '>') return false;
    if (!g_ascii_strncasecmp(text->at, "<br", 3)) add_space(text);
    text->at = at + 1;
    return true;
}

static void take_letter(TextReader *text, const char *end) {
    if (take_tag(text, end)) return;
    int space = dry_space_at(text->at);
    if (space) {
        add_space(text);
        text->at += space;
        return;
    }
    g_string_append_c(text->words, *text->at++);
    text->has_content = true;
}

/* Outside an insert or a condition, a block is HTML. */
static void take_html(TextReader *text) {
    const char *close = dry_find(rest(text), "!}"), *end = close ? close : text->whole.end;
    while (text->at < end) take_letter(text, end);
    take(text, "!}");
}

/* ---- inserts and conditions ---- */

/* The first `mark` from here on, which a block that comes first may also hold; or NULL. */
static const char *find_after_block(const TextReader *text, const char *mark) {
    DrySlice after = {dry_skip_spaces(text->at, text->whole.end), text->whole.end};
    if (dry_starts_with(after, "{!")) after.start = dry_find(after, "!}");
    return after.start ? dry_find(after, mark) : NULL;
}

static DryCode *read_code(TextReader *text, DrySlice code, DryCodeKind kind) {
    return dry_read_value(text->reader, code, (DryUse){kind, text->has_paragraphs, false});
}

static void take_insert(TextReader *text) {
    const char *close = find_after_block(text, "+]");
    if (!close) {
        fail(text, text->at - 2, "this [+ is never closed", "end it with +]");
        return;
    }
    DrySlice inside = {text->at, close};
    const char *block_end = dry_find(inside, "!}");
    const char *colon = dry_find((DrySlice){block_end ? block_end : inside.start, close}, ":");
    end_words(text);
    DrySpan *span = new_span(text);
    span->insert = read_code(text, (DrySlice){inside.start, colon ? colon : close}, DRY_EXPRESSION);
    DrySlice display = dry_trim((DrySlice){colon ? colon + 1 : close, close});
    if (dry_is_quality_name(display))
        span->display = dry_copy(text->reader, display);
    else if (display.start < display.end)
        fail(text, display.start, "expected the name of a qdisplay",
             "such as [+ gold : cardinal +]");
    text->has_content = true;
    text->at = close + 2;
}

static void open_condition(TextReader *text) {
    const char *open = text->at - 2;
    text->at = dry_skip_spaces(text->at, text->whole.end);
    bool has_if = take(text, "if");
    const char *colon = find_after_block(text, ":"), *close = find_after_block(text, "?]");
    bool is_block = dry_starts_with(dry_trim(rest(text)), "{!");
    if (!(has_if || is_block) || !colon || (close && close < colon)) {
        fail(text, open, "expected \"if\", a condition and a colon after this [?",
             "such as [? if gold > 9 : You are rich. ?]");
        return;
    }
    if (text->depth == LIMIT_NESTING) {
        fail(text, open, "conditions in text are nested more deeply than the limit allows",
             "is a ?] missing?");
        return;
    }
    end_words(text);
    DrySpan *span = new_span(text);
    span->condition = read_code(text, (DrySlice){text->at, colon}, DRY_CONDITION);
    text->ends[++text->depth] = &span->if_it_holds;
    text->opened[text->depth] = open;
    text->at = dry_skip_spaces(colon + 1, text->whole.end);
}

/* ---- the rest of the markup ---- */

static void close_hideable(TextReader *text) {
    if (!text->hideable)
        fail(text, text->at - 1, "this bracket closes nothing", "write \\] for a plain bracket");
    text->hideable = NULL;
}

static void open_hideable(TextReader *text) {
    if (text->hideable)
        fail(text, text->at - 1, "this [ is within another, which is not closed",
             "write \\[ for a plain bracket");
    text->hideable = text->at - 1;
}

static bool take_escape(TextReader *text) {
    static const char *const MARKS[] = {"\\[?", "\\[+", "\\[", "\\?]", "\\+]", "\\]",
                                        "\\{!", "\\!}", "\\*", "\\`",  "\\//"};
    for (size_t i = 0; *text->at == '\\' && i < G_N_ELEMENTS(MARKS); i++) {
        if (!take(text, MARKS[i])) continue;
        g_string_append(text->words, MARKS[i] + 1);
        text->has_content = true;
        return true;
    }
    return false;
}

static void take_inline(TextReader *text) {
    if (!strchr("[]?{*`/\\", *text->at)) {
        take_letter(text, text->whole.end);
    } else if (take(text, "[+")) {
        take_insert(text);
    } else if (take(text, "[?")) {
        open_condition(text);
    } else if (text->depth && take(text, "?]")) {
        end_words(text);
        text->depth--;
    } else if (take(text, "[")) {
        open_hideable(text);
    } else if (take(text, "]")) {
        close_hideable(text);
    } else if (take(text, "{!")) {
        take_html(text);
    } else if (dry_starts_with(rest(text), "//\n")) {
        text->at += 2;
    } else if (!take_escape(text) && !take(text, "**") && !take(text, "`") &&
               (text->depth || !take(text, "*"))) {
        take_letter(text, text->whole.end);
    }
}

/* A blank line, a rule, or a change to a heading or quotation starts a paragraph. */
static void start_line(TextReader *text) {
    const char *start = text->at, *end = dry_find(rest(text), "\n");
    DrySlice line = dry_trim((DrySlice){start, end ? end : text->whole.end});
    bool is_break = line.start == line.end || dry_equals(line, "---");
    char opening = (char)(!is_break && strchr("=>", *line.start) ? *line.start : 0);
    if (!is_break && !opening) return;
    text->at = is_break ? line.end : line.start + 1 + dry_starts_with(line, ">>");
    if (opening && opening == text->opening) return;
    text->opening = opening;
    if (text->depth) {
        fail(text, text->opened[text->depth], "this [? is not closed within its paragraph",
             "end it with ?], and repeat the condition in the next paragraph");
        return;
    }
    end_paragraph(text, start);
    if (is_break) text->start = line.end;
}

static DryText *read_text(DryReader *reader, DrySlice slice, bool has_paragraphs) {
    if (!slice.start || slice.start == slice.end) return NULL;
    g_autoptr(GString) words = g_string_new(NULL);
    TextReader text = {reader,         slice,          slice.start,
                       has_paragraphs, .words = words, .start = slice.start};
    text.ends[0] = &text.spans;
    text.end = &text.first;
    for (const char *line = NULL; text.at < slice.end && !text.has_failed;) {
        bool starts_line = text.at == slice.start || text.at[-1] == '\n';
        if (has_paragraphs && starts_line && line != text.at) {
            line = text.at;
            start_line(&text);
        } else {
            take_inline(&text);
        }
    }
    if (text.has_failed) return NULL;
    end_paragraph(&text, slice.end);
    return text.first;
}

DryText *dry_read_paragraphs(DryReader *reader, DrySlice slice) {
    return read_text(reader, slice, true);
}

DryText *dry_read_title(DryReader *reader, DrySlice slice) {
    return read_text(reader, slice, false);
}
