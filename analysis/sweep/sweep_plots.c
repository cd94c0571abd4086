/* For each measure: a curve along each setting, a heat map of the two that move it most, and the
 * ranking. */
#include "analysis/report/plots.h"
#include "analysis/sweep/influence.h"
#include "analysis/sweep/sweep_show.h"
#include "analysis/sweep/trend.h"
#include "analysis/show/wording.h"

#include <math.h>

enum { HEIGHT = 560, LABEL_WIDTH = 28, AXIS_WIDTH = 56 };
enum { MOST_TICS = 12, MOST_LABELLED_CELLS = 150, MOST_BARRED_POINTS = 200 };

static const char *const COLOURS[] = {"#3b75af", "#d9822b", "#3f9b6b",
                                      "#b5495b", "#7e62b3", "#6b6b6b"};

typedef struct {
    const Sweep *sweep;
    int32_t measure;
    const Influence *ranked;
    GPtrArray *pictures;
    bool is_share;
    double unit;    /* shares are drawn as percentages */
    double largest; /* of the points' estimates and finite bounds, in size */
} Canvas;

/* Numbers keep names apart, so a name needs only to be recognisable. */
static void append_slug(GString *name, int32_t index, const char *text) {
    g_string_append_printf(name, "%d-", index + 1);
    plots_append_slug(name, text, name->len + LABEL_WIDTH);
    if (name->str[name->len - 1] != '-') g_string_append_c(name, '-');
}

/* `setting` is -1 if it is of no one setting. */
static Picture *begin(const Canvas *canvas, const char *kind, int32_t setting, const char *title,
                      int height) {
    const Sweep *sweep = canvas->sweep;
    g_autoptr(GString) name = g_string_new(NULL);
    append_slug(name, canvas->measure, sweep->measures[canvas->measure]);
    g_string_append_printf(name, "%s-", kind);
    if (setting >= 0) append_slug(name, setting, sweep->settings[setting].name);
    g_string_truncate(name, name->len - 1);
    g_autofree char *description = sweep_describe(sweep);
    return plots_begin(canvas->pictures, name->str, title, description, height);
}

static void label_axis(Picture *picture, const char *axis, const char *text) {
    picture_add(picture, "set %slabel ", axis);
    picture_text(picture, text, AXIS_WIDTH);
    picture_add(picture, " tc rgb " INK "\n");
}

static void format_axis(const Canvas *canvas, Picture *picture, const char *axis) {
    picture_add(picture, "set format %s '%%.8g%s'\n", axis, canvas->is_share ? "%%" : "");
}

/* Levels one step apart, each under its own text. Gives each level's position; caller frees. */
static double *space_evenly(Picture *picture, const char *axis, const SweepSetting *setting) {
    g_autofree int32_t *order = sweep_levels_in_order(setting);
    double *positions = g_new0(double, (gsize)setting->levels);
    int32_t every = (setting->levels + MOST_TICS - 1) / MOST_TICS;
    int width = *axis == 'x' ? MIN(LABEL_WIDTH, 96 * every / setting->levels) : LABEL_WIDTH;
    picture_add(picture, "set %srange [-0.5:%g]\nset %stics (", axis, setting->levels - 0.5, axis);
    for (int32_t i = 0; i < setting->levels; i++) {
        positions[order[i]] = i;
        if (i % every) continue;
        picture_add(picture, "%s", i ? ", " : "");
        picture_tic(picture, setting->texts[order[i]], width);
        picture_add(picture, " %d", i);
    }
    picture_add(picture, ")\n");
    label_axis(picture, axis, setting->name);
    return positions;
}

static bool is_continuous(const SweepSetting *setting) {
    return setting->levels > 1 && sweep_is_numeric(setting);
}

static double *space_by_number(Picture *picture, const char *axis, const SweepSetting *setting) {
    if (!is_continuous(setting)) return space_evenly(picture, axis, setting);
    g_autofree int32_t *order = sweep_levels_in_order(setting);
    double low = setting->numbers[order[0]], high = setting->numbers[order[setting->levels - 1]];
    picture_add(picture, "set %srange [%.15g:%.15g]\n", axis, low - (high - low) / 40,
                high + (high - low) / 40);
    label_axis(picture, axis, setting->name);
    return g_memdup2(setting->numbers, (gsize)setting->levels * sizeof(double));
}

static Estimate estimate_at(const Canvas *canvas, int32_t point) {
    return canvas->sweep->estimates[sweep_cell(canvas->sweep, point, canvas->measure)];
}

typedef struct {
    double low, high;
} Extent;

static void add_row(const Canvas *canvas, Picture *picture, double x, Estimate y, Extent *extent) {
    if (isnan(y.value)) return;
    double low = fmin(y.low, y.value) * canvas->unit, high = fmax(y.high, y.value) * canvas->unit;
    double value = y.value * canvas->unit;
    picture_add(picture, "%.15g %.12g %.12g %.12g\n", x, value, plots_end(low, canvas->largest),
                plots_end(high, canvas->largest));
    *extent = (Extent){fmin(extent->low, isinf(low) ? value : low),
                       fmax(extent->high, isinf(high) ? value : high)};
}

/* Gnuplot cannot scale an axis to one value. */
static void fit_axis(const Canvas *canvas, Picture *picture, const char *axis, Extent extent) {
    if (isnan(extent.low)) extent = (Extent){0, 1};
    double margin = (extent.high - extent.low) / 25, size = fabs(extent.high);
    if (margin <= size * 1e-9) margin = size > 0 ? size / 10 : 1;
    extent = (Extent){extent.low - margin, extent.high + margin};
    if (canvas->is_share) extent = (Extent){fmax(extent.low, 0), fmin(extent.high, 100)};
    picture_add(picture, "set %srange [%.12g:%.12g]\n", axis, extent.low, extent.high);
    format_axis(canvas, picture, axis);
}

/* A band, a line and dots for numbers; dots with bars for words. */
static void add_series(Picture *picture, int32_t series, bool joined, bool dotted,
                       const char *title) {
    const char *colour = COLOURS[series];
    if (joined)
        picture_add(picture,
                    "$curve%d using 1:3:4 with filledcurves fs transparent solid 0.2 lc rgb '%s' "
                    "notitle, $curve%d using 1:2 with linespoints lw 2 pt 7 ps %g ",
                    series, colour, series, dotted ? 0.7 : 0);
    else
        picture_add(picture, "$curve%d using 1:2:3:4 with yerrorbars lw 2 pt 7 ", series);
    picture_add(picture, "lc rgb '%s' title ", colour);
    picture_text(picture, title, AXIS_WIDTH);
}

/* In a grid of two settings, one curve for each level of the other. */
static void add_family(const Canvas *canvas, Picture *picture, int32_t setting, const double *x) {
    const SweepSetting *along = &canvas->sweep->settings[setting];
    const SweepSetting *other = &canvas->sweep->settings[1 - setting];
    g_autofree int32_t *order = sweep_levels_in_order(along);
    Extent extent = {NAN, NAN};
    for (int32_t series = 0; series < other->levels; series++) {
        double aside = is_continuous(along) ? 0 : 0.06 * (series - (other->levels - 1) / 2.0);
        picture_add(picture, "$curve%d << END\n", series);
        for (int32_t i = 0; i < along->levels; i++) {
            int32_t point =
                setting ? series * along->levels + order[i] : order[i] * other->levels + series;
            add_row(canvas, picture, x[order[i]] + aside, estimate_at(canvas, point), &extent);
        }
        picture_add(picture, "END\n");
    }
    fit_axis(canvas, picture, "y", extent);
    for (int32_t series = 0; series < other->levels; series++) {
        g_autofree char *title = g_strdup_printf("%s = %s", other->name, other->texts[series]);
        picture_add(picture, "%s", series ? ", " : "plot ");
        add_series(picture, series, is_continuous(along), true, title);
    }
}

static void add_trend(const Canvas *canvas, Picture *picture, int32_t setting, const double *x) {
    const Sweep *sweep = canvas->sweep;
    g_autoptr(Trend) trend = trend_new(sweep, canvas->measure);
    g_autoptr(GArray) levels = trend_levels(trend, setting);
    Extent extent = {NAN, NAN};
    picture_add(picture, "$curve0 << END\n");
    for (guint i = 0; i < levels->len; i++) {
        int32_t level = g_array_index(levels, int32_t, i);
        add_row(canvas, picture, x[level], trend_at(trend, setting, level), &extent);
    }
    picture_add(picture, "END\n$points << END\n");
    for (int32_t point = 0; point < sweep->point_count; point++)
        add_row(canvas, picture, x[sweep_point(sweep, point)[setting]], estimate_at(canvas, point),
                &extent);
    picture_add(picture, "END\n");
    fit_axis(canvas, picture, "y", extent);
    bool alone = sweep->design == DESIGN_GRID && sweep->setting_count == 1;
    picture_add(picture, "set bars 0\nplot ");
    if (!alone)
        picture_add(picture, "$points using 1:2%s pt 7 ps 0.8 lc rgb '#b4bcc5' title 'Points', ",
                    sweep->point_count <= MOST_BARRED_POINTS ? ":3:4 with yerrorbars" : "");
    add_series(picture, 0, is_continuous(&sweep->settings[setting]), sweep->design == DESIGN_GRID,
               alone ? "With 95% interval" : "Averaged over the other settings, with 95% interval");
}

static void design_curve(const Canvas *canvas, int32_t setting) {
    const Sweep *sweep = canvas->sweep;
    const char *measure = sweep->measures[canvas->measure];
    g_autofree char *title = g_strdup_printf("%s by %s", measure, sweep->settings[setting].name);
    Picture *picture = begin(canvas, "curve", setting, title, HEIGHT);
    g_autofree double *x = space_by_number(picture, "x", &sweep->settings[setting]);
    label_axis(picture, "y", measure);
    bool few = sweep->design == DESIGN_GRID && sweep->setting_count == 2 &&
               sweep->settings[1 - setting].levels <= (int32_t)G_N_ELEMENTS(COLOURS);
    (few ? add_family : add_trend)(canvas, picture, setting, x);
    picture_add(picture, "\n");
}

static Words say(const Canvas *canvas, double value) {
    return canvas->is_share ? say_share(value) : say_number(value);
}

/* The mean of a grid's points at each pair of levels, the second fastest. Caller frees. */
static double *cell_means(const Canvas *canvas, int32_t across, int32_t up) {
    const Sweep *sweep = canvas->sweep;
    int32_t rows = sweep->settings[up].levels, cells = sweep->settings[across].levels * rows;
    double *means = g_new0(double, (gsize)cells);
    for (int32_t point = 0; point < sweep->point_count; point++)
        means[sweep_point(sweep, point)[across] * rows + sweep_point(sweep, point)[up]] +=
            estimate_at(canvas, point).value;
    for (int32_t cell = 0; cell < cells; cell++) means[cell] /= (double)sweep->point_count / cells;
    return means;
}

static void add_cells(const Canvas *canvas, Picture *picture, int32_t across, int32_t up) {
    const SweepSetting *settings = canvas->sweep->settings;
    g_autofree double *x = space_evenly(picture, "x", &settings[across]);
    g_autofree double *y = space_evenly(picture, "y", &settings[up]);
    g_autofree double *means = cell_means(canvas, across, up);
    int32_t rows = settings[up].levels, cells = settings[across].levels * rows;
    Extent extent = {NAN, NAN};
    picture_add(picture, "$cells << END\n");
    for (int32_t cell = 0; cell < cells; cell++) {
        if (isnan(means[cell])) continue;
        picture_add(picture, "%g ", y[cell % rows]);
        add_row(canvas, picture, x[cell / rows], (Estimate){means[cell], NAN, NAN}, &extent);
    }
    picture_add(picture, "END\n");
    bool labelled = cells <= MOST_LABELLED_CELLS && settings[across].levels <= MOST_TICS;
    for (int32_t cell = 0; labelled && cell < cells; cell++) {
        picture_add(picture, "set label ");
        picture_text(picture, say(canvas, means[cell]).text, 0);
        picture_add(picture, " at first %g,%g center front tc rgb '#111111'\n", x[cell / rows],
                    y[cell % rows]);
    }
    fit_axis(canvas, picture, "cb", extent);
    picture_add(picture, "plot $cells using 2:1:(0.5):(0.5):3 with boxxyerror lc palette\n");
}

static void add_dots(const Canvas *canvas, Picture *picture, int32_t across, int32_t up) {
    const Sweep *sweep = canvas->sweep;
    g_autofree double *x = space_by_number(picture, "x", &sweep->settings[across]);
    g_autofree double *y = space_by_number(picture, "y", &sweep->settings[up]);
    Extent extent = {NAN, NAN};
    picture_add(picture, "$dots << END\n");
    for (int32_t point = 0; point < sweep->point_count; point++) {
        Estimate value = {estimate_at(canvas, point).value, NAN, NAN};
        if (isnan(value.value)) continue;
        picture_add(picture, "%.15g ", y[sweep_point(sweep, point)[up]]);
        add_row(canvas, picture, x[sweep_point(sweep, point)[across]], value, &extent);
    }
    picture_add(picture, "END\n");
    fit_axis(canvas, picture, "cb", extent);
    picture_add(picture, "plot $dots using 2:1:3 with points pt 7 ps %g lc palette\n",
                fmin(3, 30 / sqrt(sweep->point_count)));
}

static void design_heat_map(const Canvas *canvas) {
    const Sweep *sweep = canvas->sweep;
    bool is_grid = sweep->design == DESIGN_GRID;
    g_autofree char *title =
        g_strconcat(sweep->measures[canvas->measure],
                    is_grid && sweep->setting_count > 2 ? ", averaged over the rest" : "", NULL);
    Picture *picture = begin(canvas, "heat", -1, title, HEIGHT);
    picture_add(picture, "unset key\nunset grid\nset rmargin at screen 0.86\n"
                         "set palette defined (0 '#fdeeb5', 1 '#93cfb8', 2 '#4a88c7')\n");
    (is_grid ? add_cells : add_dots)(canvas, picture, canvas->ranked[0].setting,
                                     canvas->ranked[1].setting);
}

static void design_ranking(const Canvas *canvas) {
    const Sweep *sweep = canvas->sweep;
    int32_t count = sweep->setting_count;
    g_autofree char *title = g_strdup_printf("What moves %s", sweep->measures[canvas->measure]);
    Picture *picture = begin(canvas, "ranking", -1, title, 170 + 30 * count);
    Extent extent = {0, 0};
    picture_add(picture, "$bars << END\n");
    for (int32_t rank = 0; rank < count; rank++) {
        const Influence *influence = &canvas->ranked[rank];
        picture_add(picture, "%d ", influence->verdict == INFLUENCE_MOVES ? 0x6A9FD0 : 0xC5CBD3);
        add_row(canvas, picture, rank,
                isnan(influence->swing.value) ? (Estimate){0} : influence->swing, &extent);
    }
    picture_add(picture, "END\nset ytics scale 0 (");
    for (int32_t rank = 0; rank < count; rank++) {
        picture_tic(picture, sweep->settings[canvas->ranked[rank].setting].name, LABEL_WIDTH);
        picture_add(picture, " %d%s", rank, rank + 1 < count ? ", " : ")\n");
    }
    for (int32_t rank = 0; rank < count; rank++)
        picture_add(picture, "set label '%s' at graph 1, first %d offset 1,0 tc rgb " INK "\n",
                    INFLUENCE_NAMES[canvas->ranked[rank].verdict], rank);
    format_axis(canvas, picture, "x");
    label_axis(picture, "x", "Swing from lowest to highest, with 95% intervals");
    picture_add(picture,
                "unset key\nset grid noytics\nset rmargin 12\nset xrange [0:%.12g]\n"
                "set yrange [%g:-0.7]\n"
                "plot $bars using 3:2:(0):3:($2-0.36):($2+0.36):1 with boxxyerror lc rgb variable, "
                "$bars using 4:2:($5-$4):(0) with vectors nohead lw 1.5 lc rgb " INK "\n",
                extent.high > 0 ? extent.high * 1.02 : 1, count - 0.3);
}

static bool has_values(const Canvas *canvas) {
    for (int32_t point = 0; point < canvas->sweep->point_count; point++)
        if (!isnan(estimate_at(canvas, point).value)) return true;
    return false;
}

static double largest_drawn(const Canvas *canvas) {
    double largest = 0;
    for (int32_t point = 0; point < canvas->sweep->point_count; point++) {
        Estimate one = estimate_at(canvas, point);
        const double numbers[] = {one.value, one.low, one.high};
        for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
            if (isfinite(numbers[i])) largest = fmax(largest, fabs(numbers[i]) * canvas->unit);
    }
    return largest;
}

GPtrArray *sweep_pictures(const Sweep *sweep) {
    GPtrArray *pictures = plots_new();
    for (int32_t measure = 0; measure < sweep->measure_count; measure++) {
        g_autofree Influence *ranked = influences_on(sweep, measure);
        bool is_share = sweep->scales[measure] == SCALE_SHARE;
        Canvas canvas = {sweep, measure, ranked, pictures, is_share, is_share ? 100 : 1, 0};
        if (!has_values(&canvas)) continue;
        canvas.largest = largest_drawn(&canvas);
        for (int32_t i = 0; i < sweep->setting_count; i++) design_curve(&canvas, i);
        if (sweep->setting_count < 2) continue;
        design_heat_map(&canvas);
        design_ranking(&canvas);
    }
    return pictures;
}
