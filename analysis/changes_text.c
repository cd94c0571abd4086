/* A comparison for a terminal, and as Markdown for a pull request. */
#include "analysis/changes.h"
#include "analysis/wording.h"
#include "model/text.h"

#include <math.h>
#include <string.h>

static Table *first_in_words(const Table *table, int most) {
    Table *words = changes_in_words(table);
    if (most) table_keep_first(words, most);
    return words;
}

static void print_rest(const Table *table, const Table *shown, FILE *out) {
    int rest = table_rows(table) - table_rows(shown);
    if (rest) fprintf(out, "And %s more, which --all lists.\n", say_count(rest).text);
}

static void print_line(const char *lead, const char *text, FILE *out) {
    g_autofree char *safe = text_printable(text);
    if (*safe) fprintf(out, "%s%s\n", lead, safe);
}

static void print_sides(const Changes *changes, const char *indent, FILE *out) {
    g_autofree char *old = changes_batch(&changes->old), *new = changes_batch(&changes->new);
    g_autofree char *pairing = changes_pairing(changes);
    fputs(indent, out);
    print_line("Old  ", old, out);
    fputs(indent, out);
    print_line("New  ", new, out);
    print_line(indent, pairing, out);
}

/* The two commands differ from row to row only in their number, so one pair stands for all. */
static void print_replays(const Table *const tables[2], FILE *out) {
    for (int i = 0; i < 2; i++) {
        for (int row = 0; row < table_rows(tables[i]); row++) {
            if (isnan(table_number(tables[i], row, "game"))) continue;
            fputs("Replay a row's game in both versions by its number:\n\n", out);
            print_line("    ", table_text(tables[i], row, "replay_old"), out);
            print_line("    ", table_text(tables[i], row, "replay_new"), out);
            fputc('\n', out);
            return;
        }
    }
}

static void print_cautions(const Changes *changes, FILE *out) {
    g_auto(GStrv) cautions = changes_cautions(changes);
    for (char **caution = cautions; *caution; caution++) fprintf(out, "%s\n", *caution);
}

void changes_print(const Changes *changes, int most, int width, FILE *out) {
    g_autofree char *verdict = changes_verdict(changes);
    g_autoptr(Table) figures = changes_figures(changes);
    g_autoptr(Table) arrivals = changes_arrivals(changes);
    const Table *const tables[] = {figures, arrivals};
    print_sides(changes, "", out);
    fprintf(out, "\n%s.\n\n", verdict);
    for (int i = 0; i < 2; i++) {
        if (!table_rows(tables[i])) continue;
        g_autoptr(Table) words = first_in_words(tables[i], most);
        table_print(words, 2, width, out);
        print_rest(tables[i], words, out);
        fputc('\n', out);
    }
    print_replays(tables, out);
    print_cautions(changes, out);
}

/* Markdown */

/* Only in a code span is text safe from becoming a link or a mention, as well as markup. */
static void print_code(const char *text, bool in_table, FILE *out) {
    g_autofree char *safe = text_printable(text);
    if (!*safe) return;
    size_t longest = 0;
    for (const char *at = safe; *at; at++) longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    fprintf(out, "%s ", fence);
    for (const char *at = safe; *at; at++) {
        /* Readers disagree on what a backslash before an escaped bar means. */
        if (in_table && *at == '|') fputs(at > safe && at[-1] == '\\' ? " \\" : "\\", out);
        fputc(*at, out);
    }
    fprintf(out, " %s", fence);
}

static void print_markdown_cell(const Table *words, int row, int column, FILE *out) {
    Cell cell = table_cell(words, row, column);
    if (column == table_column(words, "name"))
        print_code(cell.text, true, out);
    else if (words->columns[column].type == COLUMN_TEXT)
        fputs(cell.text, out);
    else if (!isnan(cell.number))
        fprintf(out, "%.0f", cell.number);
}

static void print_markdown_table(const Table *words, FILE *out) {
    enum { HEADINGS = -2, RULE };
    for (int row = HEADINGS; row < table_rows(words); row++) {
        for (int column = 0; column < words->column_count; column++) {
            const char *heading = words->columns[column].heading;
            if (!heading) continue;
            fprintf(out, "| %s", row == HEADINGS ? heading : row == RULE ? "---" : "");
            if (row >= 0) print_markdown_cell(words, row, column, out);
            fputc(' ', out);
        }
        fputs("|\n", out);
    }
    fputc('\n', out);
}

void changes_print_markdown(const Changes *changes, int most, FILE *out) {
    g_autofree char *verdict = changes_verdict(changes);
    g_autoptr(Table) figures = changes_figures(changes);
    g_autoptr(Table) arrivals = changes_arrivals(changes);
    const Table *const tables[] = {figures, arrivals};
    fprintf(out, "### sagasim: %s\n\n", verdict);
    print_sides(changes, "    ", out);
    fputc('\n', out);
    const GPtrArray *warnings = changes->comparison->warnings;
    for (guint i = 0; i < warnings->len; i++) {
        fputs("**Warning:** ", out);
        print_code(warnings->pdata[i], false, out);
        fputs("\n\n", out);
    }
    for (int i = 0; i < 2; i++) {
        if (!table_rows(tables[i])) continue;
        g_autoptr(Table) words = first_in_words(tables[i], most);
        print_markdown_table(words, out);
        print_rest(tables[i], words, out);
        if (table_rows(words) < table_rows(tables[i])) fputc('\n', out);
    }
    print_replays(tables, out);
    print_cautions(changes, out);
}
