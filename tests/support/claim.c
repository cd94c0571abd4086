/* Parses a claim, follows its path through a JSON answer, and compares the value found with the one
 * expected. */
#include "tests/support/claim.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    json_t *answer;
    const char *at;
    json_t *made; /* an array that owns the values made while reading */
    char *fault;  /* the first */
    bool missing; /* the fault is only that a path led nowhere */
} Reader;

typedef struct {
    json_t *value;
    double trials; /* of which the value is a share; NaN if it is not one */
    double error;  /* the standard error of a mean; NaN for anything else */
} Figure;

G_GNUC_PRINTF(2, 3) static void refuse(Reader *reader, const char *format, ...) {
    if (reader->fault) return;
    va_list list;
    va_start(list, format);
    reader->fault = g_strdup_vprintf(format, list);
    va_end(list);
}

static json_t *made(Reader *reader, json_t *value) {
    if (value) json_array_append_new(reader->made, value);
    return value;
}

static bool take(Reader *reader, const char *word) {
    reader->at += strspn(reader->at, " ");
    if (!g_str_has_prefix(reader->at, word)) return false;
    reader->at += strlen(word);
    return true;
}

/* Any JSON value; NULL, having read nothing, if none starts here. */
static json_t *read_literal(Reader *reader) {
    json_error_t end;
    json_t *value = json_loads(reader->at, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &end);
    if (value) reader->at += end.position;
    return made(reader, value);
}

static char *read_word(Reader *reader, const char *ends) {
    take(reader, "");
    if (*reader->at == '"') {
        json_t *quoted = read_literal(reader);
        if (quoted) return g_strdup(json_string_value(quoted));
    }
    size_t length = strcspn(reader->at, ends);
    reader->at += length;
    return g_strchomp(g_strndup(reader->at - length, length));
}

static bool reads_as(const json_t *value, const char *text) {
    if (json_is_string(value)) return g_str_equal(json_string_value(value), text);
    g_autofree char *written = json_dumps(value, JSON_ENCODE_ANY);
    return g_strcmp0(written, text) == 0;
}

/* test = [ KEY "=" ] WORD. Returns the rows that pass it. */
static json_t *read_test(Reader *reader, json_t *rows) {
    g_autofree char *first = read_word(reader, "=,]");
    g_autofree char *second = take(reader, "=") ? read_word(reader, ",]") : NULL;
    const char *const named[] = {"name", "id", "label", NULL}, *const given[] = {first, NULL};
    json_t *kept = made(reader, json_array());
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        bool passes = !second && json_is_string(row) && reads_as(row, first);
        for (const char *const *key = second ? given : named; *key; key++)
            passes = passes || reads_as(json_object_get(row, *key), second ? second : first);
        if (passes) json_array_append(kept, row);
    }
    return kept;
}

/* selector = test { "," test } "]". One row, unless they are about to be counted or indexed. */
static json_t *read_selector(Reader *reader, json_t *rows) {
    do rows = read_test(reader, rows);
    while (take(reader, ","));
    if (!take(reader, "]")) refuse(reader, "a [ is not closed");
    if (*reader->at == '[' || g_str_has_prefix(reader->at, ".length")) return rows;
    if (json_array_size(rows) > 1) refuse(reader, "%zu rows match", json_array_size(rows));
    return json_array_get(rows, 0);
}

static bool read_index(Reader *reader, const json_t *array, size_t *index) {
    char *end = NULL;
    gint64 number = g_ascii_strtoll(reader->at, &end, 10);
    if (end == reader->at || *end != ']') return false;
    reader->at = end + 1;
    *index = (size_t)(number < 0 ? (gint64)json_array_size(array) + number : number);
    return true;
}

static double number_at(const json_t *row, const char *key, size_t index) {
    return json_number_value(json_array_get(json_object_get(row, key), index));
}

/* path = KEY { "." KEY | "[" INDEX "]" | "[" selector } */
static Figure read_path(Reader *reader) {
    const char *start = reader->at;
    Figure figure = {reader->answer, json_number_value(json_object_get(reader->answer, "games")),
                     NAN};
    do {
        g_autofree char *key = read_word(reader, ".[ /=<>~!");
        json_t *row = figure.value;
        figure.value = json_is_array(row) && g_str_equal(key, "length")
                           ? made(reader, json_integer((json_int_t)json_array_size(row)))
                           : json_object_get(row, key);
        /* A misspelt key must not pass for something that is rightly absent. */
        if (row && !figure.value && *reader->at == '[') refuse(reader, "there is no key %s", key);
        while (*reader->at == '[') {
            reader->at++;
            size_t i = 0;
            if (!read_index(reader, figure.value, &i)) {
                figure.value = read_selector(reader, figure.value);
                continue;
            }
            figure.value = json_array_get(figure.value, i);
            if (g_str_equal(key, "mean"))
                figure.error = number_at(row, "sd", i) / sqrt(number_at(row, "games", i));
        }
    } while (*reader->at == '.' && reader->at++);
    if (!figure.value && !reader->fault) {
        reader->missing = true;
        refuse(reader, "there is no %.*s", (int)(reader->at - start), start);
    }
    return figure;
}

static Figure read_term(Reader *reader) {
    take(reader, "");
    json_t *literal = read_literal(reader);
    return literal ? (Figure){literal, NAN, NAN} : read_path(reader);
}

static double number_of(Reader *reader, Figure figure) {
    if (!json_is_number(figure.value)) refuse(reader, "a number is needed");
    return json_number_value(figure.value);
}

/* figure = term [ "/" term ] */
static Figure read_figure(Reader *reader) {
    Figure figure = read_term(reader);
    if (!take(reader, "/")) return figure;
    double part = number_of(reader, figure), whole = number_of(reader, read_term(reader));
    if (whole == 0) refuse(reader, "it divides by 0");
    return (Figure){made(reader, json_real(part / whole)), whole, NAN};
}

/* Answers are rounded to nine digits, so eight can be compared. */
static bool same(const json_t *a, const json_t *b) {
    if (json_is_number(a) && json_is_number(b))
        return fabs(json_number_value(a) - json_number_value(b)) <=
               1e-8 * (json_is_real(a) || json_is_real(b)) * MAX(1, fabs(json_number_value(b)));
    if (!json_is_array(a) || !json_is_array(b)) return json_equal(a, b);
    for (size_t i = 0; i < json_array_size(a); i++)
        if (!same(json_array_get(a, i), json_array_get(b, i))) return false;
    return json_array_size(a) == json_array_size(b);
}

static bool is_near(Reader *reader, Figure found, double expected) {
    double allowed = MOST_STANDARD_ERRORS * found.error;
    if (take(reader, "+-"))
        allowed = number_of(reader, read_figure(reader));
    else if (isnan(allowed))
        allowed = MOST_STANDARD_ERRORS * sqrt(expected * (1 - expected) / found.trials);
    if (!isfinite(allowed)) refuse(reader, "it is neither a share nor a mean, so it needs a +-");
    return fabs(number_of(reader, found) - expected) <= allowed;
}

static bool holds(Reader *reader, Figure found) {
    if (take(reader, "=")) return same(found.value, read_figure(reader).value);
    if (take(reader, "!=")) return !same(found.value, read_figure(reader).value);
    if (take(reader, "~")) return is_near(reader, found, number_of(reader, read_figure(reader)));
    if (take(reader, "has ")) {
        g_autofree char *part = read_word(reader, "");
        return json_is_string(found.value) && strstr(json_string_value(found.value), part);
    }
    bool less = take(reader, "<");
    if (!less && !take(reader, ">")) return false;
    bool or_equal = take(reader, "=");
    double a = number_of(reader, found), b = number_of(reader, read_figure(reader));
    return a == b ? or_equal : less == (a < b);
}

char *claim_fault(json_t *answer, const char *claim) {
    if (!answer) return g_strdup("the answer is not JSON");
    Reader reader = {.answer = answer, .at = claim, .made = json_array()};
    bool absent = take(&reader, "no "), held = false;
    Figure found = read_figure(&reader);
    if (absent && reader.missing) {
        g_clear_pointer(&reader.fault, g_free);
        held = true;
    } else if (!absent) {
        held = holds(&reader, found);
    }
    if (take(&reader, "") && *reader.at) refuse(&reader, "cannot read \"%s\"", reader.at);
    if (!held) {
        g_autofree char *written =
            json_dumps(found.value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
        refuse(&reader, "it is %.300s", written ? written : "missing");
    }
    json_decref(reader.made);
    return reader.fault;
}

json_t *claim_find(json_t *answer, const char *path) {
    Reader reader = {.answer = answer, .at = path, .made = json_array()};
    json_t *value = read_path(&reader).value;
    /* What the reader made, such as a length, does not outlive it. */
    for (size_t i = 0; i < json_array_size(reader.made); i++)
        if (value == json_array_get(reader.made, i)) value = NULL;
    if (reader.fault) value = NULL;
    g_free(reader.fault);
    json_decref(reader.made);
    return value;
}
