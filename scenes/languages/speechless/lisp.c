/* Reads Lisp text into forms by recursive descent, and prints a form in one canonical spelling. */
#include "scenes/languages/speechless/lisp.h"

#include "model/limits.h"
#include "model/util/text.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *at;
    Place place; /* of `at` */
    bool is_inline;
    int depth;
    Arena *arena;
    Diagnostics *diagnostics;
} Lisp;

static Form *read_form(Lisp *lisp);

static bool at_end(const Lisp *lisp) {
    return !*lisp->at || (lisp->is_inline && *lisp->at == '\n');
}

static void advance(Lisp *lisp) {
    if (*lisp->at == '\n') {
        lisp->place.line++;
        lisp->place.column = 0;
    }
    lisp->place.column++;
    lisp->at = g_utf8_next_char(lisp->at);
}

static bool take(Lisp *lisp, const char *mark) {
    if (!g_str_has_prefix(lisp->at, mark)) return false;
    for (; *mark; mark++) advance(lisp);
    return true;
}

static bool at_space(const Lisp *lisp) { return g_unichar_isspace(g_utf8_get_char(lisp->at)); }

static Form *refuse(Lisp *lisp, Place place, const char *message) {
    diagnose_error(lisp->diagnostics, place, "%s", message);
    return NULL;
}

/* #| … |#, which nests. */
static bool skip_block_comment(Lisp *lisp, Place start) {
    for (int open = 1; open > 0;) {
        if (at_end(lisp)) {
            refuse(lisp, start, "this comment is never closed with |#");
            return false;
        }
        if (take(lisp, "|#"))
            open--;
        else if (take(lisp, "#|"))
            open++;
        else
            advance(lisp);
    }
    return true;
}

static Form *read_nested(Lisp *lisp, Form *(*reader)(Lisp *)) {
    if (lisp->depth == LIMIT_NESTING) {
        diagnose_error(lisp->diagnostics, lisp->place, "forms are nested more than %d deep",
                       LIMIT_NESTING);
        return NULL;
    }
    lisp->depth++;
    Form *form = reader(lisp);
    lisp->depth--;
    return form;
}

/* Spaces, comments, and forms switched off with #+(or), #+nil or #++. False after an error. */
static bool skip_blanks(Lisp *lisp) {
    while (!at_end(lisp)) {
        Place start = lisp->place;
        if (at_space(lisp)) {
            advance(lisp);
        } else if (*lisp->at == ';') {
            while (*lisp->at && *lisp->at != '\n') advance(lisp);
        } else if (take(lisp, "#|")) {
            if (!skip_block_comment(lisp, start)) return false;
        } else if (take(lisp, "#+")) {
            /* We have no features, so the feature and then its form are both dropped. */
            for (int i = 0; i < 2; i++)
                if (!read_nested(lisp, read_form)) return false;
        } else {
            break;
        }
    }
    return true;
}

static Form *new_form(Lisp *lisp, FormKind kind) {
    Form *form = ARENA_NEW(lisp->arena, Form);
    *form = (Form){.kind = kind, .place = lisp->place, .source = lisp->at, .text = ""};
    return form;
}

static Form *read_list(Lisp *lisp) {
    Form *list = new_form(lisp, FORM_LIST);
    advance(lisp);
    for (Form **tail = &list->items;; tail = &(*tail)->next) {
        if (!skip_blanks(lisp)) return NULL;
        if (take(lisp, ")")) break;
        if (at_end(lisp) || (lisp->is_inline && strchr("]}", *lisp->at)))
            return refuse(lisp, list->place, "this ( is never closed");
        *tail = read_form(lisp);
        if (!*tail) return NULL;
        list->item_count++;
    }
    if (!list->items) {
        list->kind = FORM_SYMBOL;
        list->text = "nil";
    }
    return list;
}

/* 'x or #'x */
static Form *read_quoted(Lisp *lisp) {
    Form *list = new_form(lisp, FORM_LIST);
    list->items = new_form(lisp, FORM_SYMBOL);
    list->items->text = take(lisp, "#") ? "function" : "quote";
    list->item_count = 2;
    advance(lisp);
    list->items->next = read_form(lisp);
    return list->items->next ? list : NULL;
}

static Form *read_string(Lisp *lisp) {
    Form *string = new_form(lisp, FORM_STRING);
    g_autoptr(GString) text = g_string_new(NULL);
    advance(lisp);
    while (!take(lisp, "\"")) {
        take(lisp, "\\");
        if (at_end(lisp)) return refuse(lisp, string->place, "this string is never closed");
        const char *from = lisp->at;
        advance(lisp);
        g_string_append_len(text, from, lisp->at - from);
    }
    string->text = arena_strdup(lisp->arena, text->str);
    return string;
}

/* 12, -1.5, .5, 1e3, 1d0 or 1/2, already folded */
static bool read_number(const char *token, double *number) {
    if (!strchr("+-.0123456789", *token) || token[strspn(token, "+-./0123456789edf")]) return false;
    g_autofree char *text = g_strdelimit(g_strdup(token), "df", 'e');
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    if (end == text) return false;
    if (*end == '/' && g_ascii_isdigit(end[1])) *number /= g_ascii_strtod(end + 1, &end);
    return !*end;
}

static Form *read_atom(Lisp *lisp) {
    Form *atom = new_form(lisp, FORM_SYMBOL);
    if (take(lisp, "#@"))
        atom->kind = FORM_TRANSLATION;
    else if (take(lisp, ":"))
        atom->kind = FORM_KEYWORD;
    else
        take(lisp, "#:");
    g_autoptr(GString) token = g_string_new(NULL);
    const char *stops = lisp->is_inline ? "()'\";|]}" : "()'\";";
    while (!at_end(lisp) && !at_space(lisp) && !strchr(stops, *lisp->at)) {
        if (take(lisp, "\\") && at_end(lisp)) break;
        const char *from = lisp->at;
        advance(lisp);
        if (*from != ':' || *lisp->at != ':') g_string_append_len(token, from, lisp->at - from);
    }
    if (!token->len) return refuse(lisp, atom->place, "expected a Lisp form here");
    g_autofree char *folded = text_fold(token->str);
    atom->text = arena_strdup(lisp->arena, folded);
    if (atom->kind == FORM_SYMBOL && read_number(folded, &atom->number)) {
        atom->kind = FORM_NUMBER;
        if (!isfinite(atom->number)) return refuse(lisp, atom->place, "this number is too large");
    }
    return atom;
}

static Form *read_form(Lisp *lisp) {
    if (!skip_blanks(lisp)) return NULL;
    Form *form = NULL;
    if (*lisp->at == '(')
        form = read_nested(lisp, read_list);
    else if (*lisp->at == '\'' || *lisp->at == '`' || g_str_has_prefix(lisp->at, "#'"))
        form = read_nested(lisp, read_quoted);
    else if (*lisp->at == '"')
        form = read_string(lisp);
    else if (*lisp->at == ')')
        refuse(lisp, lisp->place, "this ) closes nothing");
    else
        form = read_atom(lisp);
    if (form) form->source_length = (int)(lisp->at - form->source);
    return form;
}

Form *lisp_read_file(const Sources *sources, int32_t file, Arena *arena, Diagnostics *diagnostics) {
    Lisp lisp = {sources_at(sources, file)->text, {file, 1, 1}, false, 0, arena, diagnostics};
    Form *forms = NULL;
    for (Form **tail = &forms; skip_blanks(&lisp) && !at_end(&lisp); tail = &(*tail)->next) {
        *tail = read_form(&lisp);
        if (!*tail) break;
    }
    return forms;
}

Form *lisp_read_inline(const char *text, Place place, const char **end, Arena *arena,
                       Diagnostics *diagnostics) {
    Lisp lisp = {text, place, true, 0, arena, diagnostics};
    Form *form = read_form(&lisp);
    *end = lisp.at;
    return form;
}

bool form_is_symbol(const Form *form, const char *name) {
    return form && form->kind == FORM_SYMBOL && strcmp(form->text, name) == 0;
}

bool form_is_keyword(const Form *form, const char *name) {
    return form && form->kind == FORM_KEYWORD && strcmp(form->text, name) == 0;
}

const char *form_head(const Form *form) {
    const Form *head = form_item(form, 0);
    if (!head || (head->kind != FORM_SYMBOL && head->kind != FORM_KEYWORD)) return "";
    const char *colon = strrchr(head->text, ':');
    return colon ? colon + 1 : head->text;
}

const Form *form_item(const Form *form, int index) {
    const Form *item = form ? form->items : NULL;
    for (; item && index > 0; index--) item = item->next;
    return item;
}

static bool is_quoted(const Form *form) {
    return form && form->item_count == 2 && form_is_symbol(form->items, "quote");
}

const Form *form_unquoted(const Form *form) { return is_quoted(form) ? form->items->next : form; }

static void print_form(const Form *form, GString *out) {
    if (is_quoted(form)) {
        g_string_append_c(out, '\'');
        print_form(form->items->next, out);
    } else if (form->kind == FORM_LIST) {
        for (const Form *item = form->items; item; item = item->next) {
            g_string_append_c(out, item == form->items ? '(' : ' ');
            print_form(item, out);
        }
        g_string_append_c(out, ')');
    } else if (form->kind == FORM_STRING) {
        g_autofree char *text = text_printable(form->text);
        g_string_append_printf(out, "\"%s\"", text);
    } else {
        g_string_append(out, form->kind == FORM_KEYWORD       ? ":"
                             : form->kind == FORM_TRANSLATION ? "#@"
                                                              : "");
        g_string_append(out, form->text);
    }
}

const char *form_printed(const Form *form, Arena *arena) {
    g_autoptr(GString) out = g_string_new(NULL);
    print_form(form, out);
    return arena_strdup(arena, out->str);
}
