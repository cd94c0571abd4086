/* Draws estimates as dots with bars for their intervals, one to a row, over a target's band. */
#include "analysis/report/interval_plot.h"

#include "analysis/report/plots.h"

#include <math.h>

enum { WIDTH = 560, FRAME_HEIGHT = 130, ROW_HEIGHT = 36, LABEL_WIDTH = 22 };

typedef struct {
    double low, high;
} Extent;

static void reach(Extent *extent, double value) {
    if (isfinite(value)) *extent = (Extent){fmin(extent->low, value), fmax(extent->high, value)};
}

/* Gnuplot cannot scale an axis to one value. */
static Extent with_margins(Extent extent, bool is_share) {
    double margin = (extent.high - extent.low) / 5, size = fabs(extent.high);
    if (margin <= size * 1e-9) margin = size > 0 ? size / 10 : 1;
    extent = (Extent){extent.low - margin, extent.high + margin};
    bool is_bounded = is_share && extent.low < 100 && extent.high > 0;
    return is_bounded ? (Extent){fmax(extent.low, 0), fmin(extent.high, 100)} : extent;
}

void interval_plot_add(Page *page, const IntervalPlot *plot) {
    double unit = plot->is_share ? 100 : 1;
    g_autoptr(Picture) picture =
        picture_new("intervals", WIDTH, FRAME_HEIGHT + ROW_HEIGHT * plot->count);
    plots_frame(picture, plot->title);
    Extent extent = {NAN, NAN};
    for (int i = 0; i < plot->count; i++) {
        Estimate row = plot->estimates[i];
        if (!isfinite(row.value)) continue;
        reach(&extent, unit * row.value);
        reach(&extent, unit * row.low);
        reach(&extent, unit * row.high);
    }
    if (isnan(extent.low)) return;
    if (plot->has_band) {
        reach(&extent, unit * plot->least);
        reach(&extent, unit * plot->most);
    }
    double largest = fmax(fabs(extent.low), fabs(extent.high));
    picture_add(picture, "$rows << END\n");
    for (int i = 0; i < plot->count; i++) {
        Estimate row = plot->estimates[i];
        if (!isfinite(row.value)) continue;
        double low = unit * (isnan(row.low) ? row.value : row.low);
        double high = unit * (isnan(row.high) ? row.value : row.high);
        picture_add(picture, "%.12g %d %.12g %.12g\n", unit * row.value, i, plots_end(low, largest),
                    plots_end(high, largest));
    }
    picture_add(picture, "END\nset ytics scale 0 (");
    for (int i = 0; i < plot->count; i++) {
        picture_tic(picture, plot->labels[i], LABEL_WIDTH);
        picture_add(picture, " %d%s", i, i + 1 < plot->count ? ", " : ")\n");
    }
    extent = with_margins(extent, plot->is_share);
    if (plot->has_band)
        picture_add(picture,
                    "set object rectangle from first %.12g, graph 0 to first %.12g, graph 1 behind "
                    "fc rgb '#cfe8d8' fs solid noborder\n",
                    fmax(unit * plot->least, extent.low), fmin(unit * plot->most, extent.high));
    picture_add(picture,
                "unset key\nset rmargin 5\nset format x '%%.8g%s'\nset xrange [%.12g:%.12g]\n"
                "set yrange [%g:-0.6]\n"
                "plot $rows using 1:2:3:4 with xerrorbars lw 2 pt 7 lc rgb '#3b75af'\n",
                plot->is_share ? "%%" : "", extent.low, extent.high, plot->count - 0.4);
    page_picture(page, picture, plot->title);
}
