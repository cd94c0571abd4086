/* Allocates a Sweep, and gives its description, its levels in order and the digest of its
 * figures. */
#include "analysis/sweep/sweep.h"

#include "analysis/show/wording.h"
#include "model/version.h"

#include <math.h>
#include <string.h>

const char *const DESIGN_NAMES[] = {"grid", "hypercube", NULL};

Sweep *sweep_new(Options *options, int32_t settings, int32_t measures, int32_t points) {
    Arena *arena = arena_new();
    size_t cells = (size_t)points * (size_t)measures;
    Sweep *sweep = g_new(Sweep, 1);
    *sweep =
        (Sweep){.arena = arena,
                .options = options,
                .setting_count = settings,
                .measure_count = measures,
                .point_count = points,
                .settings = arena_alloc(arena, (size_t)settings * sizeof(SweepSetting)),
                .measures = (const char **)arena_alloc(arena, (size_t)measures * sizeof(char *)),
                .scales = arena_alloc(arena, (size_t)measures * sizeof(int32_t)),
                .levels = arena_alloc(arena, (size_t)points * (size_t)settings * sizeof(int32_t)),
                .broken = arena_alloc(arena, (size_t)points * sizeof(uint64_t)),
                .random_scheme = RANDOM_SCHEME,
                .played = arena_alloc(arena, (size_t)points),
                .chooser_marks = arena_alloc(arena, (size_t)points * sizeof(uint64_t)),
                .estimates = arena_alloc(arena, cells * sizeof(Estimate)),
                .games = arena_alloc(arena, cells * sizeof(uint64_t)),
                .groups = arena_alloc(arena, cells * sizeof(GroupSums)),
                .payouts = arena_alloc(arena, cells * sizeof(Payout))};
    return sweep;
}

void sweep_free(Sweep *sweep) {
    options_free(sweep->options);
    arena_free(sweep->arena);
    g_free(sweep);
}

void sweep_make_levels(Sweep *sweep, SweepSetting *setting, int32_t levels) {
    setting->levels = levels;
    setting->texts = (const char **)arena_alloc(sweep->arena, (size_t)levels * sizeof(char *));
    setting->numbers = arena_alloc(sweep->arena, (size_t)levels * sizeof(double));
}

bool sweep_lacks_payouts(const Sweep *sweep) {
    for (int32_t measure = 0; measure < sweep->measure_count; measure++)
        if (sweep->is_from_first_release && sweep->scales[measure] == SCALE_MEAN) return true;
    return false;
}

bool sweep_is_numeric(const SweepSetting *setting) {
    for (int32_t level = 0; level < setting->levels; level++)
        if (isnan(setting->numbers[level])) return false;
    return true;
}

static int by_number(gconstpointer one, gconstpointer other, gpointer numbers) {
    double first = ((double *)numbers)[*(const int32_t *)one];
    double second = ((double *)numbers)[*(const int32_t *)other];
    return (first > second) - (first < second);
}

int32_t *sweep_levels_in_order(const SweepSetting *setting) {
    GArray *order = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t level = 0; level < setting->levels; level++) g_array_append_val(order, level);
    if (sweep_is_numeric(setting)) g_array_sort_with_data(order, by_number, setting->numbers);
    return (int32_t *)g_array_free(order, FALSE);
}

char *sweep_describe(const Sweep *sweep) {
    const Options *options = sweep->options;
    GString *words = g_string_new(NULL);
    g_string_printf(words, "%s: a %s of %s point%s, %s game%s each", sweep->game,
                    sweep->design == DESIGN_GRID ? "grid" : "Latin hypercube",
                    say_count(sweep->point_count).text, plural(sweep->point_count),
                    say_count((double)options->games).text, plural((double)options->games));
    bool chooser_varies = false;
    for (int32_t i = 0; i < sweep->setting_count; i++)
        chooser_varies |= g_ascii_strcasecmp(sweep->settings[i].name, "chooser") == 0;
    if (!chooser_varies) g_string_append_printf(words, ", chooser %s", options->chooser);
    g_string_append_printf(words, ", seed %" G_GUINT64_FORMAT, options->seed);
    if (options->given) g_string_append_printf(words, ", given %s", options->given);
    if (sweep_points_played(sweep) < sweep->point_count)
        g_string_append_printf(words, "; unfinished, with %s played",
                               say_count(sweep_points_played(sweep)).text);
    return g_string_free(words, FALSE);
}

int32_t sweep_points_played(const Sweep *sweep) {
    int32_t count = 0;
    for (int32_t point = 0; point < sweep->point_count; point++) count += sweep->played[point] != 0;
    return count;
}

static void digest_count(GChecksum *sum, uint64_t count) {
    count = GUINT64_TO_LE(count);
    g_checksum_update(sum, (const guchar *)&count, sizeof count);
}

/* Processors differ in the bits of a NaN. */
static void digest_real(GChecksum *sum, double real) {
    uint64_t bits = UINT64_MAX;
    if (!isnan(real)) memcpy(&bits, &real, sizeof bits);
    digest_count(sum, bits);
}

static void digest_text(GChecksum *sum, const char *text) {
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

char *sweep_digest(const Sweep *sweep) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (int32_t point = 0; point < sweep->point_count; point++) {
        for (int32_t i = 0; i < sweep->setting_count; i++)
            digest_text(sum, sweep->settings[i].texts[sweep_point(sweep, point)[i]]);
        digest_count(sum, sweep->broken[point]);
        for (int32_t measure = 0; measure < sweep->measure_count; measure++) {
            size_t cell = sweep_cell(sweep, point, measure);
            digest_count(sum, sweep->games[cell]);
            digest_real(sum, sweep->estimates[cell].value);
            for (int group = 0; group < TALLY_GROUPS; group++) {
                digest_real(sum, sweep->groups[cell].sum[group]);
                digest_real(sum, sweep->groups[cell].count[group]);
            }
        }
    }
    return g_strdup(g_checksum_get_string(sum));
}
