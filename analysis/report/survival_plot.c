/* Draws the survival curve, with the share of each ending stacked above it up to 100%. */
#include "analysis/report/survival_plot.h"

#include "analysis/report/plots.h"
#include "analysis/stats/survival.h"

enum { NAME_WIDTH = 28 };

/* The columns are the point, the curve's bounds, the curve, and then the top of each band. */
static void add_row(Picture *picture, const Table *survival, int row, double point) {
    double top = 100 * table_number(survival, row, "share");
    picture_add(picture, "%.0f %.6g %.6g %.6g", point,
                100 * table_number(survival, row, "share_low"),
                100 * table_number(survival, row, "share_high"), top);
    for (int way = 0; way < survival_ways(survival); way++) {
        top += 100 * table_cell(survival, row, survival_way_column(way)).number;
        picture_add(picture, " %.6g", top);
    }
    picture_add(picture, "\n");
}

void survival_plot(Picture *picture, const Table *survival, const char *unit) {
    static const char *const COLOURS[SURVIVAL_PLOT_WAYS + 1] = {
        "#e8a15c", "#6fbf9f", "#cc8fb3", "#e6d36a", "#9a8fd1", "#d9695f", "#a98467", "#b5bcc4"};
    int rows = table_rows(survival);
    double last = table_number(survival, rows - 1, "point");
    picture_span(picture, 0, last);
    picture_add(picture, "$games << END\n");
    for (int row = 0; row < rows; row++)
        add_row(picture, survival, row, table_number(survival, row, "point"));
    picture_add(picture,
                "END\nset yrange [0:100]\nset format y '%%g%%%%'\n%s"
                "set xlabel 'Share of all games, by %s' tc rgb " INK "\n"
                "plot $games using 1:(0):4 with filledcurves lc rgb '#d5e3f1'"
                " title 'Still being played'",
                last < 10 ? "set xtics 1\n" : "", unit);
    for (int way = 0; way < survival_ways(survival); way++) {
        picture_add(picture, ", $games using 1:%d:%d with filledcurves lc rgb '%s' title ", way + 4,
                    way + 5, COLOURS[way]);
        picture_text(picture, survival->columns[survival_way_column(way)].heading, NAME_WIDTH);
    }
    picture_add(picture, ", $games using 1:4 with lines lw 2.5 lc rgb '#3b75af' notitle, "
                         "$games using 1:2 with lines dt 3 lc rgb " INK " title '95%% interval', "
                         "$games using 1:3 with lines dt 3 lc rgb " INK " notitle\n");
}
