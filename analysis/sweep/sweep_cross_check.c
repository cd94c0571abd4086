/* Checks a sweep of sagasim 0.1.0 that has lost its seal. The stored digest vouches for each
 * point's settings, estimates and group sums. Intervals are held to those, and names and intervals
 * to the copies that /ranking and /grid have. */
#include "analysis/sweep/sweep_cross_check.h"

#include <math.h>

static bool is_same(double one, double other) {
    return one == other || (isnan(one) && isnan(other));
}

static bool is_within(double one, double other, double tolerance) {
    return is_same(one, other) || fabs(one - other) <= tolerance;
}

static Estimate share_of(const GroupSums *sums) {
    double hits = 0, games = 0;
    for (int group = 0; group < TALLY_GROUPS; group++) {
        hits += sums->sum[group];
        games += sums->count[group];
    }
    return estimate_share(hits, games);
}

/* A share of independent games is worked out again. The spread of other values was not stored, but
 * that version put a mean in the middle of its interval. */
static bool interval_agrees(const Sweep *sweep, size_t cell, Scale scale) {
    Estimate stored = sweep->estimates[cell];
    if (scale == SCALE_SHARE && sweep->options->career == 1) {
        Estimate wanted = share_of(&sweep->groups[cell]);
        return is_within(stored.value, wanted.value, 1e-9) &&
               is_within(stored.low, wanted.low, 1e-9) && is_within(stored.high, wanted.high, 1e-9);
    }
    if (isnan(stored.low) || isnan(stored.high)) return is_same(stored.low, stored.high);
    double size = fabs(stored.low) + fabs(stored.high);
    /* A median is the value of a histogram's bin, which may lie just outside the extremes. */
    double slack = size * (scale == SCALE_MEDIAN ? HISTOGRAM_ERROR : 1e-9);
    if (stored.value < stored.low - slack || stored.value > stored.high + slack) return false;
    return scale != SCALE_MEAN ||
           is_within(stored.value - stored.low, stored.high - stored.value, slack);
}

static Scale scale_named(const char *measure) {
    if (g_regex_match_simple("^\\s*mean", measure, G_REGEX_CASELESS, 0)) return SCALE_MEAN;
    return g_regex_match_simple("^\\s*median", measure, G_REGEX_CASELESS, 0) ? SCALE_MEDIAN
                                                                             : SCALE_SHARE;
}

static void check_measures(Hdf *hdf, const Sweep *sweep) {
    for (int32_t i = 0; i < sweep->measure_count; i++) {
        Scale scale = scale_named(sweep->measures[i]);
        hdf_require_unchanged(hdf, sweep->scales[i] == (int32_t)scale, "/scale or /measure");
        for (int32_t point = 0; point < sweep->point_count; point++) {
            size_t cell = sweep_cell(sweep, point, i);
            if (!sweep->played[point]) continue;
            hdf_require_unchanged(hdf, interval_agrees(sweep, cell, scale),
                                  "/value, /low or /high");
            hdf_require_unchanged(hdf, sweep->games[cell] <= (uint64_t)sweep->options->games,
                                  "/options");
        }
    }
}

/* A text may be its number rounded. */
static void check_numbers(Hdf *hdf, const SweepSetting *setting) {
    for (int32_t level = 0; level < setting->levels; level++) {
        double number = setting->numbers[level];
        double written = g_ascii_strtod(setting->texts[level], NULL);
        hdf_require_unchanged(hdf, isnan(number) || is_within(number, written, 1e-5 * fabs(number)),
                              "/set_number");
    }
}

static void check_names(Hdf *hdf, const char *axis, int32_t count) {
    hdf_enter(hdf, "/", "");
    g_autofree const char **names = (const char **)hdf_read(hdf, axis, HDF_TEXT, AXES(axis));
    hdf_enter(hdf, "/", "ranking");
    g_autofree char *path = g_strconcat("/", axis, NULL);
    hdf_require_unchanged(hdf, hdf_length(hdf, axis) == (size_t)count, path);
    g_autofree const char **copies = (const char **)hdf_read(hdf, axis, HDF_TEXT, AXES(axis));
    for (int32_t i = 0; names && copies && i < count; i++)
        hdf_require_unchanged(hdf, g_str_equal(names[i], copies[i]), path);
}

static void check_grid(Hdf *hdf, const Sweep *sweep) {
    hdf_enter(hdf, "/", "");
    bool is_grid = sweep->design == DESIGN_GRID;
    if (!hdf_require_unchanged(hdf, hdf_has(hdf, "grid") == is_grid, "/design") || !is_grid) return;
    hdf_enter(hdf, "/", "grid");
    size_t cells = sweep_cell(sweep, sweep->point_count, 0);
    g_autofree double *low = hdf_read_all(hdf, "low", HDF_REAL, cells);
    g_autofree double *high = hdf_read_all(hdf, "high", HDF_REAL, cells);
    for (size_t cell = 0; low && high && cell < cells; cell++) {
        hdf_require_unchanged(hdf, is_same(low[cell], sweep->estimates[cell].low), "/low");
        hdf_require_unchanged(hdf, is_same(high[cell], sweep->estimates[cell].high), "/high");
    }
}

void sweep_cross_check(Hdf *hdf, const Sweep *sweep) {
    /* Reading it as a signed number cuts a seed off at the largest of those. */
    hdf_require_unchanged(
        hdf, (uint64_t)hdf_get_integer(hdf, "seed") == MIN(sweep->options->seed, INT64_MAX),
        "/seed");
    if (!sweep->lacks_digest) {
        g_autofree char *digest = sweep_digest(sweep);
        hdf_require_unchanged(hdf, g_str_equal(digest, hdf_get_text(hdf, "digest")), "its figures");
    }
    check_measures(hdf, sweep);
    for (int32_t i = 0; i < sweep->setting_count; i++) check_numbers(hdf, &sweep->settings[i]);
    if (sweep->lacks_digest) return;
    check_names(hdf, "measure", sweep->measure_count);
    check_names(hdf, "setting", sweep->setting_count);
    check_grid(hdf, sweep);
}
