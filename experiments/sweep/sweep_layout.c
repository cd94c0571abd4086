/* Which points a sweep plays: a grid, or a Latin hypercube. */
#include "analysis/show/wording.h"
#include "experiments/run/failure.h"
#include "experiments/sweep/sweep.h"

#include <math.h>

enum {
    MOST_RANGES_IN_GRID = 3,
    VALUES_OF_ONE_RANGE = 11,
    VALUES_OF_EACH_RANGE = 5,
    POINTS_FOR_EACH_SETTING = 20,
};
G_STATIC_ASSERT((int)MOST_SETTINGS < (int)HDF_MOST_AXES);

static int32_t bare_ranges(const TrialPlan *plan) {
    int32_t ranges = 0;
    for (int32_t i = 0; i < plan->setting_count; i++) ranges += !plan->settings[i].count;
    return ranges;
}

/* Of the settings that have their values. */
static double combinations(const TrialPlan *plan) {
    double product = 1;
    for (int32_t i = 0; i < plan->setting_count; i++) product *= MAX(plan->settings[i].count, 1);
    return product;
}

static Design design_for(const TrialPlan *plan, Layout layout) {
    if (layout.chosen) return layout.design;
    bool many = layout.points ? plan->setting_count > 1 : bare_ranges(plan) > MOST_RANGES_IN_GRID;
    return many ? DESIGN_HYPERCUBE : DESIGN_GRID;
}

static int32_t values_of_each_range(const TrialPlan *plan, Layout layout) {
    int32_t ranges = bare_ranges(plan);
    if (!layout.points)
        return plan->setting_count == 1 ? VALUES_OF_ONE_RANGE : VALUES_OF_EACH_RANGE;
    return (int32_t)fmax(pow(layout.points / combinations(plan), 1.0 / MAX(ranges, 1)) + 1e-9, 2);
}

static int32_t longest_list(const TrialPlan *plan) {
    int32_t longest = 0;
    for (int32_t i = 0; i < plan->setting_count; i++)
        longest = MAX(longest, plan->settings[i].count);
    return longest;
}

static void fill_grid(Sweep *sweep) {
    for (int32_t point = 0; point < sweep->point_count; point++) {
        for (int32_t i = sweep->setting_count, rest = point; i-- > 0;) {
            sweep_point(sweep, point)[i] = rest % sweep->settings[i].levels;
            rest /= sweep->settings[i].levels;
        }
    }
}

/* Each setting's levels are dealt out evenly and shuffled, but the first's, which order the table.
 */
static void fill_hypercube(Sweep *sweep) {
    uint64_t seed = sweep->options->seed;
    g_autoptr(GRand) dice =
        g_rand_new_with_seed_array((guint32[]){(guint32)seed, (guint32)(seed >> 32)}, 2);
    for (int32_t i = 0; i < sweep->setting_count; i++) {
        for (int32_t point = 0; point < sweep->point_count; point++) {
            int32_t other = i ? (int32_t)(g_rand_int(dice) % (guint32)(point + 1)) : point;
            sweep_point(sweep, point)[i] = sweep_point(sweep, other)[i];
            sweep_point(sweep, other)[i] = point * sweep->settings[i].levels / sweep->point_count;
        }
    }
}

static Sweep *sweep_of(const TrialPlan *plan, int32_t points) {
    Sweep *sweep = sweep_new(trial_copy_options(plan->options), plan->setting_count,
                             plan->measure_count, points);
    for (int32_t i = 0; i < plan->setting_count; i++) {
        const Setting *setting = &plan->settings[i];
        SweepSetting *kept = &sweep->settings[i];
        kept->name = arena_strdup(sweep->arena, setting->name);
        sweep_make_levels(sweep, kept, setting->count);
        for (int32_t level = 0; level < setting->count; level++) {
            kept->texts[level] = arena_strdup(sweep->arena, setting->values[level].text);
            kept->numbers[level] = setting->values[level].number;
        }
    }
    for (int32_t i = 0; i < plan->measure_count; i++) {
        const Measure *measure = &plan->measures[i];
        sweep->measures[i] = arena_strdup(sweep->arena, measure->name);
        sweep->scales[i] = (int32_t)measure_scale(measure);
    }
    return sweep;
}

static bool grid_fits(double points, Layout layout, GError **error) {
    if (points > MOST_POINTS)
        return fail_input(error,
                          "this grid has %s points, and the most is %s; give fewer values, or "
                          "--points N for a Latin hypercube",
                          points < 1e15 ? say_count(points).text : "countless",
                          say_count(MOST_POINTS).text);
    return !layout.points || points <= layout.points ||
           fail_input(error, "this grid has %s points, which is more than --points %d",
                      say_count(points).text, layout.points);
}

Sweep *sweep_lay_out(Setting *settings, TrialPlan plan, Layout layout, Arena *arena,
                     GError **error) {
    Design design = design_for(&plan, layout);
    int32_t longest = longest_list(&plan), points = layout.points;
    if (!points) points = MAX(POINTS_FOR_EACH_SETTING * plan.setting_count, longest);
    int32_t values = design == DESIGN_GRID ? values_of_each_range(&plan, layout) : points;
    for (int32_t i = 0; i < plan.setting_count; i++)
        if (!settings[i].count) setting_spread(&settings[i], values, arena);
    if (design == DESIGN_GRID) {
        if (!grid_fits(combinations(&plan), layout, error)) return NULL;
        points = (int32_t)combinations(&plan);
    } else if (points < longest) {
        fail_input(error, "--points %d is too few for a setting with %d values", points, longest);
        return NULL;
    }
    Sweep *sweep = sweep_of(&plan, points);
    sweep->design = design;
    (design == DESIGN_GRID ? fill_grid : fill_hypercube)(sweep);
    return sweep;
}
