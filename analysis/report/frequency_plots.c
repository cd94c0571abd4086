/* Draws each stat's final values as a bar chart, with a bar for each value or range of values. */
#include "analysis/report/frequency_plots.h"

#include "analysis/stats/frequencies.h"

#include <math.h>

enum { HEIGHT = 480, MOST_BARS = 50 };

static void design(GPtrArray *pictures, const Results *results, int32_t tracked,
                   const Table *odds) {
    const char *expression = results->catalog->tracked->pdata[tracked];
    g_autofree char *name = plots_name_of_value("values", tracked, expression);
    g_autofree char *title = g_strdup_printf("%s at the end of a game", expression);
    Picture *picture = plots_begin_batch(pictures, results, name, title, HEIGHT);
    int rows = table_rows(odds);
    double least = table_number(odds, 0, "value"), most = table_number(odds, rows - 1, "up_to");
    double gap = most - least;
    for (int row = 1; row < rows; row++)
        gap = fmin(gap, table_number(odds, row, "value") - table_number(odds, row - 1, "up_to"));
    /* A bar reaches a little past its values, so that one for a single value can be seen. */
    double margin = fmax(0.4 * gap, (most - least) / 1000);
    picture_add(picture, "$odds << END\n");
    for (int row = 0; row < rows; row++)
        picture_add(
            picture, "%.17g %.17g %.6g %.6g %.6g\n", table_number(odds, row, "value") - margin,
            table_number(odds, row, "up_to") + margin, 100 * table_number(odds, row, "share"),
            100 * table_number(odds, row, "share_low"),
            100 * table_number(odds, row, "share_high"));
    bool by_ones = table_number(odds, 0, "exact") != 0 && most - least <= 25;
    picture_add(picture,
                "END\nunset key\nset grid noxtics\nset format y '%%g%%%%'\n%s"
                "set ylabel 'Share of games, with 95%% intervals' tc rgb " INK "\n"
                "set xrange [%.17g:%.17g]\nset yrange [0:*]\n"
                "plot $odds using 1:3:1:2:(0):3 with boxxyerror lc rgb '#6a9fd0', "
                "$odds using (($1+$2)/2):4:(0):($5-$4) with vectors nohead lw 1.5 lc rgb " INK "\n",
                by_ones ? "set xtics 1\n" : "", least - 2 * margin, most + 2 * margin);
}

void frequency_plots_add(GPtrArray *pictures, const Results *results) {
    /* gnuplot cannot lay out an axis whose length is near the largest number. */
    static const double LARGEST = 1e300;
    for (int32_t tracked = 0; tracked < (int32_t)results->catalog->tracked->len; tracked++) {
        g_autoptr(Table) odds = figures_frequencies_of(results, tracked, MOST_BARS);
        int rows = table_rows(odds);
        if (rows > 1 &&
            table_number(odds, rows - 1, "up_to") - table_number(odds, 0, "value") < LARGEST)
            design(pictures, results, tracked, odds);
    }
}
