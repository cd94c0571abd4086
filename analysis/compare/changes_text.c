/* A comparison for a terminal, and as Markdown for a pull request. */
#include "analysis/compare/changes.h"
#include "analysis/show/wording.h"
#include "model/util/text.h"

#include <math.h>
#include <string.h>

/* The width allowed for a name in Markdown, which has no terminal to fit. */
enum { WIDEST_NAME = 90 };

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

/* The commands differ from row to row only in their number, so one row's stand for all. It is the
 * first row with a command for each version, or else the first with either. */
static void print_replays(const GPtrArray *topics, FILE *out) {
    const char *old = "", *new = "";
    for (guint i = 0; i < topics->len; i++) {
        const Table *words = ((const ChangeTopic *)topics->pdata[i])->words;
        for (int row = 0; row < table_rows(words); row++) {
            const char *in_old = table_text(words, row, "replay_old");
            const char *in_new = table_text(words, row, "replay_new");
            if (!!*in_old + !!*in_new <= !!*old + !!*new) continue;
            old = in_old;
            new = in_new;
        }
    }
    if (!*old && !*new) return;
    fprintf(out, "To read a row's game in %s, give its number under Replay:\n\n",
            *old && *new ? "both versions" : "the version that has it");
    print_line("    ", old, out);
    print_line("    ", new, out);
    fputc('\n', out);
}

static void print_cautions(const Changes *changes, FILE *out) {
    g_auto(GStrv) cautions = changes_cautions(changes);
    if (changes->comparison->changes->len)
        fputs("Each change is given as the range in which the true one lies.\n", out);
    for (char **caution = cautions; *caution; caution++) fprintf(out, "%s\n", *caution);
}

void changes_print(const Changes *changes, int most, int width, FILE *out) {
    g_autofree char *verdict = changes_verdict(changes);
    g_autoptr(GPtrArray) topics = changes_topics(changes, most);
    print_sides(changes, "", out);
    fprintf(out, "\n%s.\n\n", verdict);
    for (guint i = 0; i < topics->len; i++) {
        const ChangeTopic *topic = topics->pdata[i];
        table_print_titled(topic->words, width, out);
        if (topic->left_out)
            fprintf(out, "  and %s more, which --all lists\n", say_count(topic->left_out).text);
        fputc('\n', out);
    }
    print_replays(topics, out);
    print_cautions(changes, out);
}

/* Markdown */

/* Only in a code span is text safe from becoming a link or a mention, as well as markup. */
static void print_code(const char *text, bool in_table, FILE *out) {
    g_autofree char *safe = text_fitted(text, in_table ? WIDEST_NAME : 0);
    if (!*safe) return;
    size_t longest = 0;
    for (const char *at = safe; *at; at++) longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    const char *padding = longest ? " " : "";
    fprintf(out, "%s%s", fence, padding);
    for (const char *at = safe; *at; at++) {
        /* Readers disagree on what a backslash before an escaped bar means. */
        if (in_table && *at == '|') fputs(at > safe && at[-1] == '\\' ? " \\" : "\\", out);
        fputc(*at, out);
    }
    fprintf(out, "%s%s", padding, fence);
}

static void print_markdown_cell(const Table *words, int row, int column, FILE *out) {
    Cell cell = table_cell(words, row, column);
    if (words->columns[column].type == COLUMN_TEXT)
        print_code(cell.text, true, out);
    else if (words->columns[column].type == COLUMN_FIGURE)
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
            const char *rule = words->columns[column].type == COLUMN_TEXT ? "---" : "--:";
            fprintf(out, "| %s", row == HEADINGS ? heading : row == RULE ? rule : "");
            if (row >= 0) print_markdown_cell(words, row, column, out);
            fputc(' ', out);
        }
        fputs("|\n", out);
    }
    fputc('\n', out);
}

void changes_print_markdown(const Changes *changes, int most, FILE *out) {
    g_autofree char *verdict = changes_verdict(changes);
    g_autoptr(GPtrArray) topics = changes_topics(changes, most);
    fprintf(out, "### sagasim: %s\n\n", verdict);
    print_sides(changes, "    ", out);
    fputc('\n', out);
    const GPtrArray *warnings = changes->comparison->warnings;
    for (guint i = 0; i < warnings->len; i++) {
        fputs("**Warning:** ", out);
        print_code(warnings->pdata[i], false, out);
        fputs("\n\n", out);
    }
    for (guint i = 0; i < topics->len; i++) {
        const ChangeTopic *topic = topics->pdata[i];
        print_markdown_table(topic->words, out);
        if (topic->left_out)
            fprintf(out, "And %s more, which `--all` lists.\n\n", say_count(topic->left_out).text);
    }
    print_replays(topics, out);
    print_cautions(changes, out);
}
