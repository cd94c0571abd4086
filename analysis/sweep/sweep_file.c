/* A sweep's HDF5 file. /grid and /ranking are for other programs, and are never shown. */
#include "analysis/file/store.h"
#include "analysis/sweep/influence.h"
#include "analysis/sweep/sweep_cross_check.h"
#include "model/version.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const HdfFormat FORMAT = {"sagasim sweep", 1}, CHECKPOINT = {"sagasim sweep checkpoint", 1};

typedef struct {
    const char *name;
    size_t offset;
} Part;

static const Part ESTIMATE_PARTS[] = {{"value", offsetof(Estimate, value)},
                                      {"low", offsetof(Estimate, low)},
                                      {"high", offsetof(Estimate, high)},
                                      {0}};
static const Part GROUP_PARTS[] = {
    {"group_sum", offsetof(GroupSums, sum)}, {"group_games", offsetof(GroupSums, count)}, {0}};

/* An array of structs, whose parts are each so many bytes of doubles. */
typedef struct {
    const Part *parts;
    char *first;
    size_t count, size, part_size;
} Records;

static Records estimates_of(const Sweep *sweep) {
    return (Records){ESTIMATE_PARTS, (char *)sweep->estimates,
                     sweep_cell(sweep, sweep->point_count, 0), sizeof(Estimate), sizeof(double)};
}

static Records groups_of(const Sweep *sweep) {
    return (Records){GROUP_PARTS, (char *)sweep->groups, sweep_cell(sweep, sweep->point_count, 0),
                     sizeof(GroupSums), TALLY_GROUPS * sizeof(double)};
}

static void write_records(Hdf *hdf, Records records, Axes axes) {
    g_autofree char *values = g_malloc_n(records.count, records.part_size);
    for (const Part *part = records.parts; part->name; part++) {
        for (size_t i = 0; i < records.count; i++)
            memcpy(values + i * records.part_size, records.first + i * records.size + part->offset,
                   records.part_size);
        hdf_write(hdf, part->name, HDF_REAL, axes, values);
    }
}

static void read_records(Hdf *hdf, Records records, Axes axes) {
    for (const Part *part = records.parts; part->name; part++) {
        g_autofree char *values = hdf_read(hdf, part->name, HDF_REAL, axes);
        for (size_t i = 0; values && i < records.count; i++)
            memcpy(records.first + i * records.size + part->offset, values + i * records.part_size,
                   records.part_size);
    }
}

static void write_stamp(Hdf *hdf, const Sweep *sweep) {
    json_t *json = options_to_json(sweep->options);
    char *options = json_dumps(json, JSON_ENSURE_ASCII);
    hdf_set_text(hdf, "sagasim_version", SAGASIM_VERSION);
    hdf_set_text(hdf, "random_scheme", sweep->random_scheme);
    hdf_set_text(hdf, "game", sweep->game);
    hdf_set_text(hdf, "design", DESIGN_NAMES[sweep->design]);
    hdf_set(hdf, "seed", HDF_UINT64, &sweep->options->seed);
    hdf_require(hdf, options, "the options");
    hdf_set_text(hdf, "options", options);
    hdf_set_text(hdf, "content_digest", sweep->content_digest);
    free(options);
    json_decref(json);
}

static void write_name_axes(Hdf *hdf, const Sweep *sweep) {
    const char *names[HDF_MOST_AXES];
    for (int32_t i = 0; i < sweep->setting_count; i++) names[i] = sweep->settings[i].name;
    hdf_labelled_axis(hdf, "setting", HDF_TEXT, (size_t)sweep->setting_count, (void *)names);
    hdf_labelled_axis(hdf, "measure", HDF_TEXT, (size_t)sweep->measure_count,
                      (void *)sweep->measures);
}

/* The fields of a payout's lines, each of which is 64 bits wide. */
static const Field LINE_FIELDS[] = {{"payout_fall", HDF_REAL, offsetof(PayoutLine, fall)},
                                    {"payout_rise", HDF_REAL, offsetof(PayoutLine, rise)},
                                    {"payout_chances", HDF_REAL, offsetof(PayoutLine, chances)},
                                    {"payout_mark", HDF_UINT64, offsetof(PayoutLine, mark)},
                                    {0}};
#define LINE_AXES AXES("point", "measure", "payout")

static void *line_field(const Sweep *sweep, size_t index, const Field *field) {
    return (char *)&sweep->payouts[index / PAYOUT_LINES].lines[index % PAYOUT_LINES] +
           field->offset;
}

static void write_payouts(Hdf *hdf, const Sweep *sweep) {
    size_t count = sweep_cell(sweep, sweep->point_count, 0) * PAYOUT_LINES;
    g_autofree uint64_t *words = g_new(uint64_t, count);
    hdf_axis(hdf, "payout", PAYOUT_LINES, 1);
    for (const Field *field = LINE_FIELDS; field->name; field++) {
        for (size_t i = 0; i < count; i++)
            memcpy(&words[i], line_field(sweep, i, field), sizeof *words);
        hdf_write(hdf, field->name, field->type, LINE_AXES, words);
    }
}

static void read_payouts(Hdf *hdf, Sweep *sweep) {
    if (!hdf_has(hdf, "payout") ||
        !hdf_require(hdf, hdf_length(hdf, "payout") == PAYOUT_LINES, "payout"))
        return;
    size_t count = sweep_cell(sweep, sweep->point_count, 0) * PAYOUT_LINES;
    for (const Field *field = LINE_FIELDS; field->name; field++) {
        g_autofree uint64_t *words = hdf_read(hdf, field->name, field->type, LINE_AXES);
        for (size_t i = 0; words && i < count; i++)
            memcpy(line_field(sweep, i, field), &words[i], sizeof *words);
    }
    for (size_t i = 0; i < count; i++) {
        Payout *payout = &sweep->payouts[i / PAYOUT_LINES];
        payout->fall = fmax(payout->fall, payout->lines[i % PAYOUT_LINES].fall);
        payout->rise = fmax(payout->rise, payout->lines[i % PAYOUT_LINES].rise);
    }
}

static void write_points(Hdf *hdf, const Sweep *sweep) {
    size_t count = (size_t)sweep->point_count * (size_t)sweep->setting_count;
    g_autofree const char **texts = g_new(const char *, count);
    g_autofree double *numbers = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        const SweepSetting *setting = &sweep->settings[i % (size_t)sweep->setting_count];
        texts[i] = setting->texts[sweep->levels[i]];
        numbers[i] = setting->numbers[sweep->levels[i]];
    }
    write_name_axes(hdf, sweep);
    hdf_axis(hdf, "point", (size_t)sweep->point_count, 1);
    hdf_axis(hdf, "group", TALLY_GROUPS, 1);
    hdf_write(hdf, "scale", HDF_INT32, AXES("measure"), sweep->scales);
    hdf_write(hdf, "set_level", HDF_INT32, AXES("point", "setting"), sweep->levels);
    hdf_write(hdf, "set_text", HDF_TEXT, AXES("point", "setting"), (void *)texts);
    hdf_write(hdf, "set_number", HDF_REAL, AXES("point", "setting"), numbers);
    hdf_write(hdf, "broken", HDF_UINT64, AXES("point"), sweep->broken);
    hdf_write(hdf, "chooser_mark", HDF_UINT64, AXES("point"), sweep->chooser_marks);
    hdf_write(hdf, "games", HDF_UINT64, AXES("point", "measure"), sweep->games);
    write_records(hdf, estimates_of(sweep), AXES("point", "measure"));
    write_records(hdf, groups_of(sweep), AXES("point", "measure", "group"));
    write_payouts(hdf, sweep);
}

static void write_grid(Hdf *hdf, const Sweep *sweep) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    Axes axes = {0};
    hdf_enter(hdf, "/", "grid");
    for (int32_t i = 0; i < sweep->setting_count; i++) {
        const SweepSetting *setting = &sweep->settings[i];
        GString *name = g_string_new(setting->name);
        g_strdelimit(name->str, "/", '_');
        while (g_regex_match_simple("^(measure|value|low|high|games)$", name->str, 0, 0) ||
               hdf_has(hdf, name->str))
            g_string_append_c(name, '_');
        g_ptr_array_add(names, g_string_free(name, FALSE));
        axes.names[i] = names->pdata[i];
        bool numeric = sweep_is_numeric(setting);
        hdf_labelled_axis(hdf, axes.names[i], numeric ? HDF_REAL : HDF_TEXT,
                          (size_t)setting->levels,
                          numeric ? (void *)setting->numbers : (void *)setting->texts);
    }
    axes.names[sweep->setting_count] = "measure";
    hdf_labelled_axis(hdf, "measure", HDF_TEXT, (size_t)sweep->measure_count,
                      (void *)sweep->measures);
    hdf_write(hdf, "games", HDF_UINT64, axes, sweep->games);
    write_records(hdf, estimates_of(sweep), axes);
}

static void write_ranking(Hdf *hdf, const Sweep *sweep) {
    size_t settings = (size_t)sweep->setting_count, count = settings * (size_t)sweep->measure_count;
    g_autofree Estimate *swings = g_new0(Estimate, count);
    g_autofree const char **verdicts = g_new0(const char *, count);
    g_autofree int32_t *ranks = g_new0(int32_t, count);
    for (int32_t measure = 0; measure < sweep->measure_count; measure++) {
        g_autofree Influence *ranked = influences_on(sweep, measure);
        for (size_t rank = 0; rank < settings; rank++) {
            size_t at = (size_t)measure * settings + (size_t)ranked[rank].setting;
            swings[at] = ranked[rank].swing;
            verdicts[at] = INFLUENCE_NAMES[ranked[rank].verdict];
            ranks[at] = (int32_t)rank + 1;
        }
    }
    hdf_enter(hdf, "/", "ranking");
    write_name_axes(hdf, sweep);
    Axes axes = AXES("measure", "setting");
    write_records(
        hdf, (Records){ESTIMATE_PARTS, (char *)swings, count, sizeof(Estimate), sizeof(double)},
        axes);
    hdf_write(hdf, "verdict", HDF_TEXT, axes, (void *)verdicts);
    hdf_write(hdf, "rank", HDF_INT32, axes, ranks);
}

bool sweep_write_checkpoint(const Sweep *sweep, const char *path, GError **error) {
    Hdf *hdf = hdf_create(path, CHECKPOINT, error);
    if (!hdf) return false;
    write_stamp(hdf, sweep);
    write_points(hdf, sweep);
    hdf_write(hdf, "played", HDF_UINT8, AXES("point"), sweep->played);
    return hdf_commit(hdf, error);
}

bool sweep_write(const Sweep *sweep, const char *path, GError **error) {
    Hdf *hdf = hdf_create(path, FORMAT, error);
    if (!hdf) return false;
    g_autofree char *digest = sweep_digest(sweep);
    hdf_set_text(hdf, "digest", digest);
    write_stamp(hdf, sweep);
    write_points(hdf, sweep);
    if (sweep->design == DESIGN_GRID) write_grid(hdf, sweep);
    write_ranking(hdf, sweep);
    return hdf_commit(hdf, error);
}

bool sweep_is_at(const char *path) {
    return hdf_is_of(path, FORMAT) || hdf_is_of(path, CHECKPOINT);
}

static void read_into(Hdf *hdf, const char *name, HdfType type, Axes axes, void *to, size_t bytes) {
    g_autofree void *values = hdf_read(hdf, name, type, axes);
    if (values) memcpy(to, values, bytes);
}

static const char *kept(Sweep *sweep, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return arena_strdup(sweep->arena, valid);
}

static void read_measures(Hdf *hdf, Sweep *sweep) {
    read_into(hdf, "scale", HDF_INT32, AXES("measure"), sweep->scales,
              (size_t)sweep->measure_count * sizeof(int32_t));
    g_autofree const char **names =
        (const char **)hdf_read(hdf, "measure", HDF_TEXT, AXES("measure"));
    for (int32_t i = 0; names && i < sweep->measure_count; i++) {
        sweep->measures[i] = kept(sweep, names[i]);
        hdf_require(hdf, sweep->scales[i] >= SCALE_SHARE && sweep->scales[i] <= SCALE_MEDIAN,
                    "scale");
    }
}

/* Every level is at some point, so the points give them all. */
static void read_levels(Hdf *hdf, Sweep *sweep, int32_t index, const char *const *texts,
                        const double *numbers) {
    SweepSetting *setting = &sweep->settings[index];
    int32_t last = 0;
    for (int32_t point = 0; point < sweep->point_count; point++) {
        int32_t level = sweep_point(sweep, point)[index];
        if (!hdf_require(hdf, level >= 0 && level < sweep->point_count, "set_level")) return;
        last = MAX(last, level);
    }
    sweep_make_levels(sweep, setting, last + 1);
    for (int32_t point = 0; point < sweep->point_count; point++) {
        ptrdiff_t at = (ptrdiff_t)point * sweep->setting_count + index;
        setting->texts[sweep->levels[at]] = kept(sweep, texts[at]);
        setting->numbers[sweep->levels[at]] = numbers[at];
    }
    for (int32_t level = 0; level <= last; level++)
        hdf_require(hdf, setting->texts[level], "set_level");
}

static void read_settings(Hdf *hdf, Sweep *sweep) {
    Axes axes = AXES("point", "setting");
    read_into(hdf, "set_level", HDF_INT32, axes, sweep->levels,
              (size_t)sweep->point_count * (size_t)sweep->setting_count * sizeof(int32_t));
    g_autofree const char **names =
        (const char **)hdf_read(hdf, "setting", HDF_TEXT, AXES("setting"));
    g_autofree const char **texts = (const char **)hdf_read(hdf, "set_text", HDF_TEXT, axes);
    g_autofree double *numbers = hdf_read(hdf, "set_number", HDF_REAL, axes);
    double grid = 1;
    for (int32_t i = 0; names && texts && numbers && i < sweep->setting_count; i++) {
        sweep->settings[i].name = kept(sweep, names[i]);
        read_levels(hdf, sweep, i, texts, numbers);
        grid *= sweep->settings[i].levels;
    }
    hdf_require(hdf, sweep->design != DESIGN_GRID || grid == sweep->point_count, "point");
}

static int32_t length_within(Hdf *hdf, const char *axis, size_t least, size_t most) {
    size_t length = hdf_length(hdf, axis);
    return hdf_require(hdf, length >= least && length <= most, axis) ? (int32_t)length : 1;
}

static Sweep *read_file(const char *path, bool is_checkpoint, GError **error) {
    Hdf *hdf = hdf_open(path, is_checkpoint ? CHECKPOINT : FORMAT, error);
    if (!hdf) return NULL;
    json_t *json = json_loads(hdf_get_text(hdf, "options"), JSON_REJECT_DUPLICATES, NULL);
    g_autoptr(Sweep) sweep = sweep_new(json ? options_from_json(json) : NULL,
                                       length_within(hdf, "setting", 1, HDF_MOST_AXES - 1),
                                       length_within(hdf, "measure", 1, MOST_MEASURES),
                                       length_within(hdf, "point", 1, MOST_POINTS));
    json_decref(json);
    hdf_require(hdf, sweep->options, "options");
    length_within(hdf, "group", TALLY_GROUPS, TALLY_GROUPS);
    sweep->game = kept(sweep, hdf_get_text(hdf, "game"));
    sweep->content_digest = kept(sweep, hdf_get_text(hdf, "content_digest"));
    sweep->random_scheme = kept(sweep, hdf_get_text(hdf, "random_scheme"));
    bool is_grid = g_str_equal(hdf_get_text(hdf, "design"), DESIGN_NAMES[DESIGN_GRID]);
    sweep->design = is_grid ? DESIGN_GRID : DESIGN_HYPERCUBE;
    read_measures(hdf, sweep);
    read_settings(hdf, sweep);
    read_into(hdf, "broken", HDF_UINT64, AXES("point"), sweep->broken,
              (size_t)sweep->point_count * sizeof(uint64_t));
    read_into(hdf, "games", HDF_UINT64, AXES("point", "measure"), sweep->games,
              sweep_cell(sweep, sweep->point_count, 0) * sizeof(uint64_t));
    size_t points = (size_t)sweep->point_count;
    memset(sweep->played, 1, points);
    if (is_checkpoint) read_into(hdf, "played", HDF_UINT8, AXES("point"), sweep->played, points);
    if (hdf_has(hdf, "chooser_mark"))
        read_into(hdf, "chooser_mark", HDF_UINT64, AXES("point"), sweep->chooser_marks,
                  points * sizeof(uint64_t));
    read_records(hdf, estimates_of(sweep), AXES("point", "measure"));
    read_records(hdf, groups_of(sweep), AXES("point", "measure", "group"));
    read_payouts(hdf, sweep);
    sweep->is_from_first_release = !hdf_has(hdf, "payout");
    sweep->lacks_checksums = hdf_lacks_checksums(hdf);
    sweep->lacks_digest = is_checkpoint && sweep->lacks_checksums;
    if (sweep->lacks_checksums && hdf_ok(hdf, NULL)) sweep_cross_check(hdf, sweep);
    return hdf_close(hdf, error) ? g_steal_pointer(&sweep) : NULL;
}

Sweep *sweep_read(const char *path, GError **error) { return read_file(path, false, error); }

Sweep *sweep_read_checkpoint(const char *path, GError **error) {
    return read_file(path, true, error);
}

Sweep *sweep_read_either(const char *path, GError **error) {
    Sweep *sweep = read_file(path, hdf_is_of(path, CHECKPOINT), error);
    for (int32_t point = 0; sweep && point < sweep->point_count; point++)
        for (int32_t i = 0; !sweep->played[point] && i < sweep->measure_count; i++)
            sweep->estimates[sweep_cell(sweep, point, i)] = (Estimate){NAN, NAN, NAN};
    return sweep;
}
