/* Folds the methods of strings. The owner and the arguments are each a choice among constants, so
 * the method is worked out here, with GLib, for every way that they can fall. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include "model/limits.h"

#include <string.h>

enum { MOST_ARGUMENTS = 2 };

typedef struct {
    const JsNode *call, *regex;
    const char *name;
    Term given[MOST_ARGUMENTS + 1]; /* the owner, then the arguments */
} Folding;

bool js_is_string_method(const char *name) {
    static const char *const NAMES[] = {
        "at",          "charAt",      "charCodeAt",    "endsWith",   "includes",
        "indexOf",     "lastIndexOf", "localeCompare", "normalize",  "padEnd",
        "padStart",    "repeat",      "replace",       "replaceAll", "slice",
        "split",       "startsWith",  "substr",        "substring",  "toLowerCase",
        "toUpperCase", "trim",        "trimEnd",       "trimStart",  NULL};
    return g_strv_contains(NAMES, name);
}

/* It frees the text. */
static Term made(JsCompiler *js, char *text) {
    Term term = js_term_string(js, text);
    g_free(text);
    return term;
}

static const char *text_at(JsCompiler *js, const Folding *f, int index) {
    return atom_as_string(js->u, f->given[index].constant)->text;
}

static glong number_at(const Folding *f, int index, glong usual) {
    const Atom *atom = f->given[index].constant;
    if (atom->kind == ATOM_UNDEFINED) return usual;
    double number = atom->text ? g_ascii_strtod(atom->text, NULL) : atom->number;
    return isnan(number) ? 0 : (glong)CLAMP(number, -LIMIT_STRING_BYTES, LIMIT_STRING_BYTES);
}

/* The first argument, as a pattern for PCRE, which spells \uXXXX differently. NULL if it is bad. */
static GRegex *compile_pattern(JsCompiler *js, const Folding *f) {
    if (!f->regex) {
        g_autofree char *escaped = g_regex_escape_string(text_at(js, f, 1), -1);
        return g_regex_new(escaped, 0, 0, NULL);
    }
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (const char *at = f->regex->text; *at; at++) {
        if (at[0] == '\\' && at[1] == 'u' && strspn(at + 2, "0123456789abcdefABCDEF") >= 4) {
            g_string_append_printf(pattern, "\\x{%.4s}", at + 2);
            at += strlen("uXXXX");
            continue;
        }
        if (at[0] == '\\' && at[1]) g_string_append_c(pattern, *at++);
        g_string_append_c(pattern, *at);
    }
    const char *flags = f->regex->flags ? f->regex->flags : "";
    return g_regex_new(pattern->str,
                       (strchr(flags, 'i') ? G_REGEX_CASELESS : 0) |
                           (strchr(flags, 'm') ? G_REGEX_MULTILINE : 0) |
                           (strchr(flags, 's') ? G_REGEX_DOTALL : 0),
                       0, NULL);
}

typedef struct {
    const char *with;
    bool is_once;
} Replacement;

static gboolean replace_match(const GMatchInfo *match, GString *result, gpointer context) {
    const Replacement *replacement = context;
    for (const char *at = replacement->with; *at; at++) {
        if (at[0] == '$' && (at[1] == '&' || (at[1] >= '1' && at[1] <= '9'))) {
            at++;
            g_autofree char *group = g_match_info_fetch(match, *at == '&' ? 0 : *at - '0');
            if (group) g_string_append(result, group);
            continue;
        }
        if (at[0] == '$' && at[1] == '$') at++;
        g_string_append_c(result, *at);
    }
    return replacement->is_once;
}

static Term split(JsCompiler *js, const Folding *f, const GRegex *regex) {
    g_auto(GStrv) parts = g_regex_split(regex, text_at(js, f, 0), 0);
    int count = (int)g_strv_length(parts);
    g_autofree Term *values = g_new(Term, (gsize)count + 1);
    for (int i = 0; i < count; i++) values[i] = js_term_string(js, parts[i]);
    if (!count && (f->regex || *text_at(js, f, 1))) values[count++] = js_term_string(js, "");
    count = (int)CLAMP(number_at(f, 2, count), 0, count);
    return js_allocate(js, f->call, ATOM_ARRAY, count, NULL, values);
}

static Term search(JsCompiler *js, const Folding *f) {
    g_autoptr(GRegex) regex = compile_pattern(js, f);
    if (!regex) return js_reject(js, "this regular expression");
    const char *text = text_at(js, f, 0);
    if (g_str_equal(f->name, "test"))
        return js_term_boolean(js, g_regex_match(regex, text, 0, NULL));
    if (g_str_equal(f->name, "split")) return split(js, f, regex);
    bool is_global = g_str_equal(f->name, "replaceAll") ||
                     (f->regex && f->regex->flags && strchr(f->regex->flags, 'g'));
    char *result = g_regex_replace_eval(regex, text, -1, 0, 0, replace_match,
                                        &(Replacement){text_at(js, f, 2), !is_global}, NULL);
    return result ? made(js, result) : js_reject(js, "this regular expression");
}

static glong from_either_end(glong index, glong length) {
    return index < 0 ? MAX(0, length + index) : MIN(index, length);
}

static Term part(JsCompiler *js, const Folding *f) {
    const char *text = text_at(js, f, 0), *name = f->name;
    glong length = g_utf8_strlen(text, -1), from = number_at(f, 1, 0), to = number_at(f, 2, length);
    if (g_str_equal(name, "substring")) {
        glong low = MIN(from, to), high = MAX(from, to);
        return made(js, g_utf8_substring(text, CLAMP(low, 0, length), CLAMP(high, 0, length)));
    }
    if (*name == 's') {
        from = from_either_end(from, length);
        to = g_str_equal(name, "substr") ? MIN(from + to, length) : from_either_end(to, length);
        return made(js, g_utf8_substring(text, from, MAX(from, to)));
    }
    bool is_code = g_str_equal(name, "charCodeAt");
    if (*name == 'a' && from < 0) from += length;
    if (from < 0 || from >= length)
        return *name == 'a' ? js_term_undefined(js)
               : is_code    ? js_term_number(js, NAN)
                            : js_term_string(js, "");
    return is_code ? js_term_number(js, g_utf8_get_char(g_utf8_offset_to_pointer(text, from)))
                   : made(js, g_utf8_substring(text, from, from + 1));
}

static Term lengthen(JsCompiler *js, const Folding *f) {
    const char *text = text_at(js, f, 0), *filler = text;
    int64_t length = g_utf8_strlen(text, -1), more = number_at(f, 1, 0) * length;
    if (*f->name == 'p') {
        filler = f->given[2].constant == js->u->undefined ? " " : text_at(js, f, 2);
        more = number_at(f, 1, 0) - length;
    }
    if (more > LIMIT_STRING_BYTES) return js_fault(js, "this string is too long");
    GString *result = g_string_new(g_str_equal(f->name, "padEnd") ? text : "");
    for (const char *at = filler; *filler && more > 0; more--) {
        g_string_append_unichar(result, g_utf8_get_char(at));
        at = g_utf8_next_char(at);
        if (!*at) at = filler;
    }
    if (g_str_equal(f->name, "padStart")) g_string_append(result, text);
    return made(js, g_string_free(result, false));
}

static Term find(JsCompiler *js, const Folding *f) {
    const char *text = text_at(js, f, 0), *sought = text_at(js, f, 1), *name = f->name;
    glong length = g_utf8_strlen(text, -1), from = number_at(f, 2, *name == 'e' ? length : 0);
    const char *rest = g_utf8_offset_to_pointer(text, CLAMP(from, 0, length));
    if (g_str_equal(name, "startsWith")) return js_term_boolean(js, g_str_has_prefix(rest, sought));
    if (g_str_equal(name, "endsWith")) {
        g_autofree char *start = g_strndup(text, (gsize)(rest - text));
        return js_term_boolean(js, g_str_has_suffix(start, sought));
    }
    const char *found = *name == 'l' ? g_strrstr(text, sought) : strstr(rest, sought);
    if (g_str_equal(name, "includes")) return js_term_boolean(js, found);
    return js_term_number(js, found ? (double)g_utf8_pointer_to_offset(text, found) : -1);
}

static Term fold(JsCompiler *js, const Folding *f) {
    static const char *const SEARCHES[] = {"replace", "replaceAll", "split", "test", NULL};
    static const char *const PARTS[] = {"at",     "charAt",    "charCodeAt", "slice",
                                        "substr", "substring", NULL};
    const char *text = text_at(js, f, 0), *name = f->name;
    if (g_strv_contains(SEARCHES, name)) return search(js, f);
    if (g_strv_contains(PARTS, name)) return part(js, f);
    if (g_str_has_prefix(name, "pad") || g_str_equal(name, "repeat")) return lengthen(js, f);
    if (g_str_equal(name, "toLowerCase")) return made(js, g_utf8_strdown(text, -1));
    if (g_str_equal(name, "toUpperCase")) return made(js, g_utf8_strup(text, -1));
    if (g_str_equal(name, "trim")) return made(js, g_strstrip(g_strdup(text)));
    if (g_str_equal(name, "trimStart")) return made(js, g_strchug(g_strdup(text)));
    if (g_str_equal(name, "trimEnd")) return made(js, g_strchomp(g_strdup(text)));
    const char *other = text_at(js, f, 1);
    if (g_str_equal(name, "localeCompare")) {
        g_autofree char *left = g_utf8_casefold(text, -1), *right = g_utf8_casefold(other, -1);
        int order = strcmp(left, right) != 0 ? strcmp(left, right) : strcmp(other, text);
        return js_term_number(js, (order > 0) - (order < 0));
    }
    if (!g_str_equal(name, "normalize")) return find(js, f);
    GNormalizeMode mode = g_str_equal(other, "NFD")    ? G_NORMALIZE_NFD
                          : g_str_equal(other, "NFKD") ? G_NORMALIZE_NFKD
                          : g_str_equal(other, "NFKC") ? G_NORMALIZE_NFKC
                                                       : G_NORMALIZE_NFC;
    char *normal = g_utf8_normalize(text, -1, mode);
    return normal ? made(js, normal) : f->given[0];
}

static Term settle(JsCompiler *js, const Folding *f);

static Term settled_arm(JsCompiler *js, Term one, void *context) {
    Folding f = *(const Folding *)context;
    if (!one.constant) return js_fault(js, "%s() is given a value that is made in play", f.name);
    Term *open = f.given;
    while (open->constant) open++;
    *open = one;
    return settle(js, &f);
}

static Term settle(JsCompiler *js, const Folding *f) {
    for (int i = 0; i <= MOST_ARGUMENTS; i++) {
        if (kinds_within(f->given[i].kinds, MAY_BE_VAGUE | MAY_BE_REFERENCE))
            return js_reject(js, "%s() of a value that is made in play", f->name);
        if (!f->given[i].constant) return js_choose(js, f->given[i], settled_arm, (void *)f);
    }
    return fold(js, f);
}

Term js_string_method(JsCompiler *js, const JsNode *call, Term string, const Term *arguments,
                      int count) {
    Folding f = {.call = call, .name = call->a->b->text, .given = {string}};
    if (g_str_equal(f.name, "concat")) {
        for (int i = 0; i < count; i++) string = js_binary(js, "+", string, arguments[i]);
        return string;
    }
    if (call->a->a->kind == JS_NODE_REGEX)
        f.regex = call->a->a;
    else if (!js_is_string_method(f.name))
        return js_is_array_method(f.name) ? js_throw(js) : js_reject(js, "a string's %s()", f.name);
    else if (call->list && call->list->kind == JS_NODE_REGEX)
        f.regex = call->list;
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        f.given[i + 1] = i < count ? arguments[i] : js_term_undefined(js);
    return settle(js, &f);
}
