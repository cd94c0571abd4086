/* Reads params and tables from CSV files. A spreadsheet saves a number as it shows it, so each file
 * is first searched for a cell that shows whether its decimal mark is a point or a comma. */
#include "scenes/manifest/sheet.h"

#include "model/util/csv.h"
#include "model/util/path.h"
#include "model/util/text.h"
#include "model/util/textfile.h"
#include "scenes/files/omissions.h"

#include <math.h>
#include <string.h>

bool sheet_is_named(const YamlNode *node) {
    return node->kind == NODE_TEXT &&
           g_regex_match_simple("\\.[ct]sv\\z", node->text, G_REGEX_CASELESS, 0);
}

static void gather(const YamlNode *node, const char *folder, Sources *sources,
                   Diagnostics *diagnostics) {
    if (!sheet_is_named(node) || sources_find(sources, node->text) >= 0) return;
    g_autofree char *relative = path_from_text(node->text), *path = path_join(folder, relative);
    /* Results and reports quote a game's files, so it must not be able to name private ones. */
    g_autofree char *outside = name_outside(folder, path);
    if (outside || path_is_rooted(node->text)) {
        diagnose_error(diagnostics, node->place, "\"%s\" is outside the game's folder", node->text);
        diagnose_hint(diagnostics, "copy it there, and give its path from that folder");
    } else if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        textfile_read_table(sources, node->text, path, diagnostics);
    }
}

void sheets_gather(const YamlNode *manifest, const char *folder, Sources *sources,
                   Diagnostics *diagnostics) {
    const YamlNode *params = yaml_member(manifest, "params");
    const YamlNode *tables = yaml_member(manifest, "tables");
    if (params) gather(params, folder, sources, diagnostics);
    for (const YamlNode *item = params && params->kind == NODE_LIST ? params->first : NULL; item;
         item = item->next)
        gather(item, folder, sources, diagnostics);
    for (const YamlNode *item = tables ? tables->first : NULL; item; item = item->next)
        gather(item, folder, sources, diagnostics);
}

static const Csv *open_sheet(Layers *layers, const YamlNode *node, const char *const *headings) {
    if (!sheet_is_named(node)) {
        yaml_report_shape(node, "the name of a .csv or .tsv file", layers->diagnostics);
        return NULL;
    }
    int32_t file = sources_find(layers->sources, node->text);
    if (file >= 0)
        return csv_read(layers->sources, file, headings, layers->arena, layers->diagnostics);
    diagnose_error(layers->diagnostics, node->place,
                   layers->in_option ? "game.yaml does not name \"%s\", so it is not read"
                                     : "the game's folder has no file \"%s\"",
                   node->text);
    return NULL;
}

/* ---- numbers ---- */

enum { MARK_POINT = 1, MARK_COMMA = 2 };

/* Copies digits, leaving out the marks between thousands. False if those are out of place. */
static bool take_whole_part(const char **at, char grouper, GString *plain) {
    size_t run = strspn(*at, G_CSET_DIGITS);
    bool may_group = run >= 1 && run <= 3 && **at != '0';
    g_string_append_len(plain, *at, (gssize)run);
    for (*at += run; **at == grouper || (**at == ' ' && g_ascii_isdigit((*at)[1])); *at += 4) {
        if (!may_group || strspn(*at + 1, G_CSET_DIGITS) != 3) return false;
        g_string_append_len(plain, *at + 1, 3);
    }
    return true;
}

/* NaN if the text is no number under that decimal mark. */
static double number_under(const char *text, int mark) {
    static const char *const SWAPS[][2] = {{"−", "-"}, {"\u00A0", " "}, {"\u202F", " "},
                                           {"$", ""},  {"€", ""},       {"£", ""}};
    if (!g_ascii_strcasecmp(text, "true")) return 1;
    if (!g_ascii_strcasecmp(text, "false")) return 0;
    g_autoptr(GString) cell = g_string_new(text);
    g_autoptr(GString) plain = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SWAPS); i++)
        g_string_replace(cell, SWAPS[i][0], SWAPS[i][1], 0);
    const char *at = g_strstrip(cell->str);
    if (*at == '-' || *at == '+') g_string_append_c(plain, *at++);
    if (!take_whole_part(&at, mark == MARK_POINT ? ',' : '.', plain)) return NAN;
    if (*at == (mark == MARK_POINT ? '.' : ',')) {
        g_string_append_c(plain, '.');
        at++;
    }
    size_t rest = strspn(at, G_CSET_DIGITS "eE+-");
    g_string_append_len(plain, at, (gssize)rest);
    at += rest + strspn(at + rest, " ");
    /* As an exponent, so that 7% is the very number that 0.07 is. */
    if (*at == '%') g_string_append(plain, "e-2");
    char *end = NULL;
    double number = g_ascii_strtod(plain->str, &end);
    return end == plain->str || *end || at[*at == '%'] || !isfinite(number) ? (double)NAN
                                                                            : number + 0.0;
}

static bool is_number(const char *text) {
    return !isnan(number_under(text, MARK_POINT)) || !isnan(number_under(text, MARK_COMMA));
}

/* The marks that some cell can only be read by. */
static int marks_shown(const Csv *csv) {
    int marks = 0;
    for (const CsvCell *cell = csv->cells; cell < csv_row(csv, csv->row_count); cell++) {
        if (!strpbrk(cell->text, ".,")) continue;
        bool point = !isnan(number_under(cell->text, MARK_POINT));
        bool comma = !isnan(number_under(cell->text, MARK_COMMA));
        if (point != comma) marks |= point ? MARK_POINT : MARK_COMMA;
    }
    return marks;
}

/* 0 after an error. */
static double read_number(Layers *layers, const CsvCell *cell, int marks, const char *of) {
    double point = number_under(cell->text, MARK_POINT),
           comma = number_under(cell->text, MARK_COMMA);
    if (isnan(point) && isnan(comma)) {
        if (*cell->text)
            diagnose_error(layers->diagnostics, cell->place,
                           "\"%s\" needs a number, but this cell holds \"%s\"", of, cell->text);
        else
            diagnose_error(layers->diagnostics, cell->place,
                           "\"%s\" needs a number, but this cell is empty", of);
        return 0;
    }
    if (isnan(point) || isnan(comma) || point == comma) return isnan(point) ? comma : point;
    if (marks == MARK_COMMA) return comma;
    if (marks == MARK_POINT || (!marks && !strchr(cell->text, ','))) return point;
    diagnose_error(layers->diagnostics, cell->place, "\"%s\" could be %g or %g", cell->text, point,
                   comma);
    diagnose_hint(layers->diagnostics,
                  "save numbers with no mark between thousands, and not with three decimals");
    return 0;
}

/* With the fewest decimals that give the number back, and no exponent, as OSL reads it. */
static const char *as_expression(Arena *arena, double number) {
    char text[700] = "", format[16];
    for (int decimals = 0; !*text || g_ascii_strtod(text, NULL) != number; decimals++) {
        g_snprintf(format, sizeof format, "%%.%df", decimals);
        g_ascii_formatd(text, sizeof text, format, number);
    }
    return arena_strdup(arena, text);
}

/* ---- params and tables ---- */

/* A heading such as "Base price" is the name Base_price. */
static Snippet as_name(Layers *layers, const CsvCell *cell) {
    return (Snippet){g_strdelimit(arena_strdup(layers->arena, cell->text), " ", '_'), cell->place};
}

static void read_param(Layers *layers, const CsvCell *name, const CsvCell *value, int marks) {
    if (!*name->text) {
        if (*value->text)
            diagnose_error(layers->diagnostics, value->place, "this value has no name");
        return;
    }
    Entry *entry = layer_entry(layers, NAMED_LIST(&layers->manifest->params, Entry),
                               as_name(layers, name), false);
    double number = read_number(layers, value, marks, name->text);
    if (entry) entry->value = (Snippet){as_expression(layers->arena, number), value->place};
}

void sheet_read_params(Layers *layers, const YamlNode *node) {
    const Csv *csv = open_sheet(layers, node, (const char *const[]){"name", "value", NULL});
    if (!csv) return;
    int32_t names = MAX(csv_column(csv, "name", 0), 0), values = csv_column(csv, "value", 0);
    if (values < 0) values = names + 1;
    if (values == names || values >= csv->column_count) {
        diagnose_error(layers->diagnostics, csv->header->place,
                       "params need the columns \"name\" and \"value\"");
        return;
    }
    int32_t layer = layers->file;
    layers->file = csv->header->place.file;
    int marks = marks_shown(csv);
    if (is_number(csv->header[values].text))
        read_param(layers, &csv->header[names], &csv->header[values], marks);
    for (int32_t row = 0; row < csv->row_count; row++)
        read_param(layers, &csv_row(csv, row)[names], &csv_row(csv, row)[values], marks);
    layers->file = layer;
}

/* A column is of numbers if at least half of what it holds are. */
static bool holds_numbers(const Csv *csv, int32_t column) {
    int32_t balance = 0;
    for (int32_t row = 0; row < csv->row_count; row++) {
        const char *text = csv_row(csv, row)[column].text;
        if (*text) balance += is_number(text) ? 1 : -1;
    }
    return balance >= 0;
}

/* What a spreadsheet saves for a formula that failed, such as #REF! or #N/A. */
static bool is_failed_formula(const char *text) {
    return *text == '#' && g_regex_match_simple("^#(N/A|[A-Z/0]+[!?]|#+)\\z", text, 0, 0);
}

static void read_column(Layers *layers, const Csv *csv, int32_t column, int marks,
                        TableEntry *table) {
    const CsvCell *heading = &csv->header[column];
    bool of_numbers = holds_numbers(csv, column);
    table->headings[column] = as_name(layers, heading);
    for (int32_t row = 0; row < csv->row_count; row++) {
        const CsvCell *cell = &csv_row(csv, row)[column];
        TableCell *read = &table->cells[(size_t)row * (size_t)csv->column_count + (size_t)column];
        read->written = (Snippet){cell->text, cell->place};
        if (!*cell->text) continue;
        if (!*heading->text)
            diagnose_error(layers->diagnostics, cell->place, "this cell's column has no heading");
        else if (is_failed_formula(cell->text))
            diagnose_error(layers->diagnostics, cell->place,
                           "this cell holds the spreadsheet's error \"%s\"", cell->text);
        else if (of_numbers)
            read->number = read_number(layers, cell, marks, heading->text);
        else
            read->is_text = true;
    }
}

void sheet_read_table(Layers *layers, const YamlNode *node, TableEntry *table) {
    const Csv *csv = open_sheet(layers, node, (const char *const[]){NULL});
    if (!csv) return;
    size_t columns = (size_t)csv->column_count;
    table->column_count = csv->column_count;
    table->row_count = csv->row_count;
    table->headings = arena_alloc(layers->arena, columns * sizeof(Snippet));
    table->cells = arena_alloc(layers->arena, columns * (size_t)csv->row_count * sizeof(TableCell));
    int marks = marks_shown(csv);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int32_t column = 0; column < csv->column_count; column++) {
        read_column(layers, csv, column, marks, table);
        Snippet heading = table->headings[column];
        if (*heading.text && !g_hash_table_add(seen, text_fold(heading.text)))
            diagnose_error(layers->diagnostics, heading.place,
                           "there is already a column named \"%s\"", heading.text);
    }
}
