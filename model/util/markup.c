/* Resolves a line's markup in one pass from left to right, with a list of the markers that are
 * open. Markers may overlap, so one that closes need not be the latest. */
#include "model/util/markup.h"

#include "model/util/plural_forms.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define SPACES " \t"

typedef struct {
    const char *at;
    GString *text;
    GPtrArray *open;       /* the names of markers */
    GPtrArray *properties; /* of the latest marker: a name, its value, the next name... */
    gssize colon;          /* where in the text the first one is that was not escaped, or -1 */
    char *problem;
    const char *language;
} Resolver;

G_GNUC_PRINTF(2, 3) static bool broken(Resolver *r, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    r->problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return false;
}

static bool take(Resolver *r, char sign) {
    r->at += strspn(r->at, SPACES);
    if (*r->at != sign) return false;
    r->at++;
    return true;
}

static bool is_in_name(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == MARKUP_UNKNOWN || (guchar)c >= 0x80;
}

/* It is empty if no name comes next. */
static char *take_name(Resolver *r) {
    const char *start = r->at += strspn(r->at, SPACES);
    while (is_in_name(*r->at)) r->at++;
    return g_strndup(start, (gsize)(r->at - start));
}

static bool is_escape(const char *at, const char *signs) {
    return at[0] == '\\' && at[1] && strchr(signs, at[1]);
}

/* NULL if there is none, or its quotes are not closed. */
static char *take_value(Resolver *r) {
    if (!take(r, '"')) {
        const char *start = r->at;
        r->at += strcspn(start, SPACES "/]");
        return r->at > start ? g_strndup(start, (gsize)(r->at - start)) : NULL;
    }
    GString *value = g_string_new(NULL);
    for (; *r->at && *r->at != '"'; r->at++) {
        r->at += is_escape(r->at, "\"\\[]:");
        g_string_append_c(value, *r->at);
    }
    return g_string_free(value, !take(r, '"'));
}

static const char *property(const Resolver *r, const char *name) {
    for (guint i = 0; i < r->properties->len; i += 2)
        if (!g_ascii_strcasecmp(r->properties->pdata[i], name)) return r->properties->pdata[i + 1];
    return NULL;
}

static bool take_property(Resolver *r, const char *name) {
    char *value = take_value(r);
    if (!value) return broken(r, "\"%s=\" lacks a value, or its closing quote", name);
    g_ptr_array_add(r->properties, g_strdup(name));
    g_ptr_array_add(r->properties, value);
    return true;
}

/* Reads up to the / or ] that ends a marker. */
static bool take_properties(Resolver *r, const char *marker) {
    g_ptr_array_set_size(r->properties, 0);
    if (take(r, '=') && !take_property(r, marker)) return false;
    for (;;) {
        g_autofree char *name = take_name(r);
        if (!*name) return true;
        if (!take(r, '=')) return broken(r, "\"%s\" in [%s] has no = and value", name, marker);
        if (!take_property(r, name)) return false;
    }
}

/* The name of the property that the value picks, or NULL if the value should be a number. */
static const char *form_for(const Resolver *r, const char *marker, const char *value) {
    bool selects = g_str_equal(marker, "select");
    if (strchr(value, MARKUP_UNKNOWN))
        return selects || !property(r, "other") ? r->properties->pdata[r->properties->len - 2]
                                                : "other";
    if (selects) return value;
    char *end;
    double number = g_ascii_strtod(value, &end);
    if (end == value || *end) return NULL;
    return plural_form(r->language,
                       g_str_equal(marker, "ordinal") ? PLURAL_ORDINAL : PLURAL_CARDINAL, number);
}

static bool replace(Resolver *r, const char *marker) {
    const char *value = property(r, "value");
    if (!value) return broken(r, "[%s] needs a value=", marker);
    const char *form = form_for(r, marker, value);
    if (!form) return broken(r, "the value of [%s] must be a number", marker);
    const char *words = property(r, form);
    if (!words) return broken(r, "[%s] has no text for \"%s\"", marker, form);
    for (; *words; words++) {
        if (*words == '%') {
            g_string_append(r->text, value);
            continue;
        }
        words += is_escape(words, "%");
        g_string_append_c(r->text, *words);
    }
    return true;
}

static bool copy_untouched(Resolver *r) {
    static const char CLOSER[] = "[/nomarkup]";
    const char *end = strstr(r->at, CLOSER);
    if (!end) return broken(r, "[nomarkup] is never closed");
    g_string_append_len(r->text, r->at, end - r->at);
    r->at = end + strlen(CLOSER);
    return true;
}

static bool close_marker(Resolver *r) {
    g_autofree char *name = take_name(r);
    if (!take(r, ']')) return broken(r, "[/%s has no ]", name);
    guint index;
    if (!*name)
        g_ptr_array_set_size(r->open, 0);
    else if (g_ptr_array_find_with_equal_func(r->open, name, g_str_equal, &index))
        g_ptr_array_remove_index(r->open, index);
    else
        return broken(r, "[/%s] closes nothing", name);
    return true;
}

/* Reads what follows a [. */
static bool take_marker(Resolver *r) {
    static const char *const REPLACED[] = {"select", "plural", "ordinal", NULL};
    if (take(r, '/')) return close_marker(r);
    g_autofree char *name = take_name(r);
    if (!*name) return broken(r, "a [ has no name after it");
    if (!take_properties(r, name)) return false;
    bool stands_alone = take(r, '/');
    if (!take(r, ']')) return broken(r, "[%s has no ]", name);
    if (!stands_alone) {
        if (g_str_equal(name, "nomarkup")) return copy_untouched(r);
        g_ptr_array_add(r->open, g_steal_pointer(&name));
        return true;
    }
    if (g_strv_contains(REPLACED, name)) return replace(r, name);
    const char *trims = property(r, "trimwhitespace");
    if (!trims || g_ascii_strcasecmp(trims, "false") != 0) r->at += *r->at == ' ' || *r->at == '\t';
    return true;
}

static bool resolve(Resolver *r) {
    while (*r->at) {
        if (*r->at == '[') {
            r->at++;
            if (!take_marker(r)) return false;
            continue;
        }
        if (*r->at == ':' && r->colon < 0) r->colon = (gssize)r->text->len;
        r->at += is_escape(r->at, "[]:");
        g_string_append_c(r->text, *r->at++);
    }
    return true;
}

PlainLine markup_resolve(const char *line, const char *language) {
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) properties = g_ptr_array_new_with_free_func(g_free);
    Resolver r = {line, g_string_new(NULL), open, properties, -1, NULL, language};
    bool is_read = resolve(&r), is_unclosed = is_read && open->len;
    if (is_unclosed) broken(&r, "[%s] is never closed", (char *)open->pdata[0]);
    if (r.problem) {
        g_string_assign(r.text, line);
        size_t colon = strcspn(line, ":[\\");
        r.colon = line[colon] == ':' ? (gssize)colon : -1;
    }
    bool has_speaker = r.colon > 0 && r.text->str[r.colon + 1] == ' ';
    return (PlainLine){g_string_free(r.text, FALSE), has_speaker ? (size_t)r.colon : 0, r.problem,
                       is_unclosed};
}

void plain_line_clear(PlainLine *line) {
    g_free(line->text);
    g_free(line->problem);
}
