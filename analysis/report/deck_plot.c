/* Writes the gnuplot script for the deck's health: eligible scenes against the left axis, and empty
 * and forced draws against the right. */
#include "analysis/report/deck_plot.h"

#include "analysis/show/wording.h"
#include "analysis/stats/deck_health.h"

enum { HEIGHT = 560 };

/* The columns are the time, and then each figure with its two bounds. */
static void add_data(Picture *picture, const Table *deck) {
    int first = table_column(deck, "eligible_per_draw");
    picture_add(picture, "$deck << END\n");
    for (int row = 1; row < table_rows(deck); row++) {
        picture_add(picture, "%.0f", table_number(deck, row, "point"));
        for (int i = 0; first + i < deck->column_count; i++) {
            double figure = table_cell(deck, row, first + i).number;
            /* One player's games give no interval. */
            if (isnan(figure)) figure = table_cell(deck, row, first + i - i % 3).number;
            picture_add(picture, " %.6g", i < 3 ? figure : 100 * figure);
        }
        picture_add(picture, "\n");
    }
    picture_add(picture, "END\n");
}

void deck_plot_design(GPtrArray *pictures, const Results *results) {
    g_autoptr(Table) deck = figures_deck(results, 0);
    int rows = table_rows(deck);
    if (rows < 2) return;
    double most = 1, games = table_number(deck, 0, "games");
    for (int row = 1; row < rows; row++)
        most = fmax(most, table_number(deck, row, "eligible_per_draw"));
    g_autofree char *subtitle =
        g_strdup_printf("Measured in %s game%s, chooser %s", say_count(games).text, plural(games),
                        results->options->chooser);
    Picture *picture =
        plots_begin(pictures, "deck", "What does a draw have to choose from?", subtitle, HEIGHT);
    add_data(picture, deck);
    double last = table_number(deck, rows - 1, "point");
    picture_span(picture, 0, fmax(last, 1));
    const char *style = rows > 2 ? "lines" : "points pt 7";
    picture_add(picture,
                "set rmargin 9\nset border 11\nset y2range [0:102]\nset format y2 '%%g%%%%'\n"
                "set y2tics nomirror out scale 0.5 tc rgb " INK "\n"
                "set yrange [0:%.6g]\n%s"
                "set xlabel 'By %s, with 95%% intervals' tc rgb " INK "\n"
                "plot $deck using 1:3:4 with filledcurves lc rgb '#d5e3f1' notitle, "
                "$deck using 1:6:7 axes x1y2 with filledcurves lc rgb '#f6ddc0' notitle, "
                "$deck using 1:9:10 axes x1y2 with filledcurves lc rgb '#c9eadf' notitle, "
                "$deck using 1:2 with %s lw 2.5 lc rgb '#3b75af' title 'Eligible scenes', "
                "$deck using 1:5 axes x1y2 with %s lw 2 lc rgb '#d55e00' title 'Empty (right)', "
                "$deck using 1:8 axes x1y2 with %s lw 2 lc rgb '#009e73' title 'Forced (right)'\n",
                most * 1.15, last < 10 ? "set xtics 1\n" : "",
                results->catalog->seasons ? "year" : "turn", style, style, style);
}
