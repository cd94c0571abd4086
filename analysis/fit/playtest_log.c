/* Tells JSON Lines from CSV by a log's first character, and picks out the columns that fit uses. */
#include "analysis/fit/playtest_log.h"

#include "model/util/csv.h"
#include "model/util/text.h"

#include <jansson.h>
#include <string.h>

enum { PLAYER, SCENE, CHOICE, GAME, OFFERED, FIELDS, REQUIRED_FIELDS = GAME };
static const char *const HEADINGS[] = {"player", "scene", "choice", "game", "offered", NULL};

#define NEEDS "a log needs player, scene and choice, and may have game and offered"

static void add_row(GArray *rows, Place place, const char *const *fields) {
    LogRow row = {place,         fields[PLAYER], fields[GAME],
                  fields[SCENE], fields[CHOICE], fields[OFFERED]};
    g_array_append_val(rows, row);
}

static bool find_columns(const Csv *csv, int32_t *columns, Diagnostics *diagnostics) {
    for (int field = 0; field < FIELDS; field++) {
        columns[field] = csv_column(csv, HEADINGS[field], 0);
        int32_t again = csv_column(csv, HEADINGS[field], columns[field] + 1);
        if (again >= 0) {
            diagnose_error(diagnostics, csv->header[again].place, "there are two columns \"%s\"",
                           HEADINGS[field]);
            return false;
        }
        if (columns[field] >= 0 || field >= REQUIRED_FIELDS) continue;
        diagnose_error(diagnostics, csv->header[0].place, "there is no column \"%s\"",
                       HEADINGS[field]);
        diagnose_hint(diagnostics, NEEDS);
        return false;
    }
    return true;
}

static void read_csv(const Sources *sources, int32_t file, GArray *rows, Arena *arena,
                     Diagnostics *diagnostics) {
    const Csv *csv = csv_read(sources, file, HEADINGS, arena, diagnostics);
    int32_t columns[FIELDS];
    if (!csv || !find_columns(csv, columns, diagnostics)) return;
    for (int32_t row = 0; row < csv->row_count; row++) {
        const CsvCell *cells = csv_row(csv, row);
        const char *fields[FIELDS];
        for (int field = 0; field < FIELDS; field++)
            fields[field] = columns[field] < 0 ? "" : cells[columns[field]].text;
        add_row(rows, cells[0].place, fields);
    }
}

static const char *text_of(const json_t *value, Arena *arena) {
    if (json_is_null(value)) return "";
    if (json_is_string(value)) return g_strstrip(arena_strdup(arena, json_string_value(value)));
    g_autofree char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    return arena_strdup(arena, dumped);
}

/* Sets a bit in `*keys` for each field that the object has. */
static void read_object(json_t *object, Place place, GArray *rows, Arena *arena, unsigned *keys) {
    const char *fields[FIELDS] = {"", "", "", "", ""}, *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        g_autofree char *name = g_strstrip(g_strdup(key));
        for (int field = 0; field < FIELDS; field++) {
            if (g_ascii_strcasecmp(name, HEADINGS[field]) != 0) continue;
            fields[field] = text_of(value, arena);
            *keys |= 1U << field;
        }
    }
    add_row(rows, place, fields);
}

static void read_json_lines(const char *text, int32_t file, GArray *rows, Arena *arena,
                            Diagnostics *diagnostics) {
    unsigned keys = 0;
    for (int32_t line = 1; *text; line++) {
        if (g_str_has_prefix(text, "\xEF\xBB\xBF")) text += 3;
        size_t length = strcspn(text, "\n");
        if (strspn(text, " \t") < length) {
            json_error_t error;
            json_t *object = json_loadb(text, length, 0, &error);
            bool sound = json_is_object(object);
            if (sound) {
                read_object(object, (Place){file, line, 1}, rows, arena, &keys);
            } else {
                g_autofree char *why = g_utf8_make_valid(object ? "it is a list" : error.text, -1);
                diagnose_error(diagnostics, (Place){file, line, object ? 1 : MAX(error.column, 1)},
                               "this line is not a JSON object: %s", why);
                diagnose_hint(diagnostics, "JSON Lines has one whole object on each line");
            }
            json_decref(object);
            if (!sound) return;
        }
        text += length + (text[length] == '\n');
    }
    for (int field = 0; field < REQUIRED_FIELDS; field++) {
        if (keys >> field & 1) continue;
        diagnose_error(diagnostics, (Place){file, 0, 0}, "no line has the key \"%s\"",
                       HEADINGS[field]);
        diagnose_hint(diagnostics, NEEDS);
    }
}

void playtest_log_read(const Sources *sources, int32_t file, GArray *rows, Arena *arena,
                       Diagnostics *diagnostics) {
    const char *text = sources_at(sources, file)->text;
    if (g_regex_match_simple("\\A\\s*+(\\[\\s*+)?\\{", text, 0, 0))
        read_json_lines(text, file, rows, arena, diagnostics);
    else
        read_csv(sources, file, rows, arena, diagnostics);
}
