/* Sorts a game's likely mistakes into those that play showed and those that reading did, and prints
 * their part of a run's summary. */
#include "analysis/show/mistakes.h"

#include "analysis/stats/figures.h"

enum { MOST_PRINTED = 5 };

static bool has_happened(const Table *mistakes, int row) {
    return table_number(mistakes, row, "games_seen") > 0;
}

Table *mistakes_in_play(const Results *results) {
    Table *table = figures_details(results, ITEM_MISTAKE);
    table_keep_if(table, has_happened);
    table_sort(table, "-games_seen", NULL);
    return table;
}

static bool is_among(const Item *item, const Table *mistakes) {
    for (int row = 0; row < table_rows(mistakes); row++)
        if (table_number(mistakes, row, "line") == item->line &&
            g_str_equal(table_text(mistakes, row, "kind"), item->kind) &&
            g_str_equal(table_text(mistakes, row, "file"), item->file))
            return true;
    return false;
}

static bool is_listed(const Table *mistakes, int row) {
    return table_number(mistakes, row, "listed") != 0;
}

Table *mistakes_in_scripts(const Results *results) {
    g_autoptr(Table) played = mistakes_in_play(results);
    Table *table = figures_details(results, ITEM_MISTAKE);
    table_widen(table, (Column){"listed", NULL, COLUMN_INDEX});
    for (int row = 0; row < table_rows(table); row++) {
        const Item *item = catalog_item(results->catalog, ITEM_MISTAKE, row);
        bool listed = !(item->flags & ITEM_IN_PLAY) && !is_among(item, played);
        table_set_last(table, row, (Cell){.number = listed});
    }
    table_keep_if(table, is_listed);
    table_sort(table, "line", NULL);
    table_sort(table, "file", NULL);
    return table;
}

static void print_played(const Table *played, int row, TextOut out) {
    double games = table_number(played, row, "games_seen");
    g_autofree char *place =
        say_place(table_text(played, row, "file"), table_number(played, row, "line"));
    print_wrapped(out, "  ", "%s: %s", place, table_text(played, row, "name"));
    print_safely(out.file, "    %s game%s (%s), first in game %.0f", say_count(games).text,
                 plural(games), say_share(table_number(played, row, "p_seen")).text,
                 table_number(played, row, "first_game"));
}

void mistakes_print(const Results *results, const char *path, TextOut out) {
    g_autoptr(Table) played = mistakes_in_play(results);
    g_autoptr(Table) read = mistakes_in_scripts(results);
    int printed = MIN(table_rows(played), MOST_PRINTED);
    int rest = table_rows(played) - printed + table_rows(read);
    if (printed) fputs("\nLikely mistakes, after which play went on\n", out.file);
    for (int row = 0; row < printed; row++) print_played(played, row, out);
    if (!rest) return;
    g_autofree char *word = shell_word(path ? path : "FILE");
    if (printed) {
        print_safely(out.file, "  and %s more, from play or from the scripts: sagasim report %s",
                     say_count(rest).text, word);
        return;
    }
    fputc('\n', out.file);
    print_safely(out.file, "The scripts have %s likely mistake%s: sagasim report %s",
                 say_count(rest).text, plural(rest), word);
}
