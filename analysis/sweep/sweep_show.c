/* Prints a sweep's points and its ranking of settings as text, CSV or JSON. */
#include "analysis/sweep/sweep_show.h"

#include "analysis/stats/odds.h"
#include "analysis/sweep/influence.h"
#include "analysis/show/wording.h"

#include <math.h>

const char *const SWEEP_TOPIC_NAMES[] = {"summary", "points", "ranking", NULL};

const char SWEEP_LACKS_PAYOUTS[] =
    "This sweep is shown as sagasim 0.1.0 stored it, whose means made no allowance for a payout "
    "that never ran. Sweep again for intervals that do.";

enum { MOST_POINTS_IN_SUMMARY = 50 };

bool sweep_is_long(const Sweep *sweep) { return sweep->point_count > MOST_POINTS_IN_SUMMARY; }

static json_t *level_to_json(const SweepSetting *setting, int32_t level) {
    double number = setting->numbers[level];
    if (isnan(number)) return json_string(setting->texts[level]);
    bool whole = number == floor(number) && fabs(number) < 1e15;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *real(double number) { return cell_to_json((Cell){.number = number}, COLUMN_REAL); }

static json_t *point_to_json(const Sweep *sweep, int32_t point) {
    json_t *set = json_object(), *measures = json_array();
    for (int32_t i = 0; i < sweep->setting_count; i++)
        json_object_set_new(set, sweep->settings[i].name,
                            level_to_json(&sweep->settings[i], sweep_point(sweep, point)[i]));
    for (int32_t i = 0; i < sweep->measure_count; i++) {
        size_t cell = sweep_cell(sweep, point, i);
        Estimate estimate = sweep->estimates[cell];
        json_array_append_new(measures, json_pack("{ss so so so sI}", "name", sweep->measures[i],
                                                  "value", real(estimate.value), "low",
                                                  real(estimate.low), "high", real(estimate.high),
                                                  "games", (json_int_t)sweep->games[cell]));
    }
    return json_pack("{so so sI}", "set", set, "measures", measures, "broken",
                     (json_int_t)sweep->broken[point]);
}

static bool has_ends(const Influence *influence) { return influence->swing.value > 0; }

static Table *ranking_table(const Sweep *sweep) {
    static const Column COLUMNS[] = {
        {"measure", NULL, COLUMN_TEXT},    {"setting", NULL, COLUMN_TEXT},
        {"rank", NULL, COLUMN_INDEX},      {"verdict", NULL, COLUMN_TEXT},
        {"value", NULL, COLUMN_REAL},      {"low", NULL, COLUMN_REAL},
        {"high", NULL, COLUMN_REAL},       {"lowest_at", NULL, COLUMN_TEXT},
        {"highest_at", NULL, COLUMN_TEXT}, {0}};
    Table *table = table_new(COLUMNS);
    for (int32_t measure = 0; measure < sweep->measure_count; measure++) {
        g_autofree Influence *ranked = influences_on(sweep, measure);
        for (int32_t rank = 0; rank < sweep->setting_count; rank++) {
            const Influence *influence = &ranked[rank];
            const SweepSetting *setting = &sweep->settings[influence->setting];
            table_add_text(table, sweep->measures[measure]);
            table_add_text(table, setting->name);
            table_add_number(table, rank + 1);
            table_add_text(table, INFLUENCE_NAMES[influence->verdict]);
            table_add_estimate(table, influence->swing);
            table_add_text(table, has_ends(influence) ? setting->texts[influence->lowest] : "");
            table_add_text(table, has_ends(influence) ? setting->texts[influence->highest] : "");
        }
    }
    return table;
}

static void print_as_json(const Sweep *sweep, FILE *out) {
    g_autoptr(Table) ranking = ranking_table(sweep);
    json_t *points = json_array();
    for (int32_t point = 0; point < sweep->point_count; point++)
        json_array_append_new(points, point_to_json(sweep, point));
    g_autofree char *digest = sweep_digest(sweep);
    json_t *answer = json_pack(
        "{ss ss ss sI so so so}", "game", sweep->game, "digest", digest, "design",
        DESIGN_NAMES[sweep->design], "games", (json_int_t)sweep->options->games, "options",
        options_to_json(sweep->options), "points", points, "ranking", table_to_json(ranking));
    print_json(answer, out);
    json_decref(answer);
}

/* A setting's name may be any text, and so is made safe as a cell's is. */
static const char *heading_for(const char *name, Arena *arena) {
    g_autofree char *safe = text_fitted(name, 0);
    return arena_strdup(arena, safe);
}

static void print_points_as_csv(const Sweep *sweep, FILE *out) {
    static const Column LAST[] = {{"measure", NULL, COLUMN_TEXT}, {"value", NULL, COLUMN_REAL},
                                  {"low", NULL, COLUMN_REAL},     {"high", NULL, COLUMN_REAL},
                                  {"games", NULL, COLUMN_COUNT},  {0}};
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    for (int32_t i = 0; i < sweep->setting_count; i++) {
        const char *key = sweep->settings[i].name;
        for (const Column *last = LAST; last->key; last++)
            if (g_str_equal(key, last->key)) key = arena_printf(sweep->arena, "%s_", key);
        Column column = {key, NULL,
                         sweep_is_numeric(&sweep->settings[i]) ? COLUMN_REAL : COLUMN_TEXT};
        g_array_append_val(columns, column);
    }
    g_array_append_vals(columns, LAST, G_N_ELEMENTS(LAST));
    g_autoptr(Table) table = table_new((const Column *)columns->data);
    for (int32_t point = 0; point < sweep->point_count; point++) {
        for (int32_t measure = 0; measure < sweep->measure_count; measure++) {
            for (int32_t i = 0; i < sweep->setting_count; i++) {
                int32_t level = sweep_point(sweep, point)[i];
                if (table->columns[i].type == COLUMN_TEXT)
                    table_add_text(table, sweep->settings[i].texts[level]);
                else
                    table_add_number(table, sweep->settings[i].numbers[level]);
            }
            table_add_text(table, sweep->measures[measure]);
            table_add_estimate(table, sweep->estimates[sweep_cell(sweep, point, measure)]);
            table_add_number(table, (double)sweep->games[sweep_cell(sweep, point, measure)]);
        }
    }
    table_print_csv(table, out);
}

static void add_in_words(Table *table, Estimate estimate, int32_t scale) {
    Words (*say)(double) = scale == SCALE_SHARE ? say_share : say_number;
    g_autofree char *interval =
        g_strdup_printf("%s to %s", say(estimate.low).text, say(estimate.high).text);
    table_add_text(table, say(estimate.value).text);
    table_add_text(table, isnan(estimate.low) ? "-" : interval);
}

double sweep_broken_games(const Sweep *sweep) {
    double broken = 0;
    for (int32_t point = 0; point < sweep->point_count; point++)
        broken += (double)sweep->broken[point];
    return broken;
}

static void print_points(const Sweep *sweep, int width, FILE *out) {
    g_autoptr(GArray) columns = g_array_new(TRUE, TRUE, sizeof(Column));
    for (int32_t i = 0; i < sweep->setting_count; i++) {
        Column column = {"setting", heading_for(sweep->settings[i].name, sweep->arena),
                         sweep_is_numeric(&sweep->settings[i]) ? COLUMN_FIGURE : COLUMN_TEXT};
        g_array_append_val(columns, column);
    }
    for (int32_t i = 0; i < sweep->measure_count; i++) {
        Column pair[] = {{"value", heading_for(sweep->measures[i], sweep->arena), COLUMN_FIGURE},
                         {"interval", "95% interval", COLUMN_FIGURE}};
        g_array_append_vals(columns, pair, 2);
    }
    bool any_broken = sweep_broken_games(sweep) > 0;
    Column broken = {"broken", "Fault or limit", COLUMN_FIGURE};
    if (any_broken) g_array_append_val(columns, broken);
    g_autoptr(Table) table = table_new((const Column *)columns->data);
    for (int32_t point = 0; point < sweep->point_count; point++) {
        for (int32_t i = 0; i < sweep->setting_count; i++)
            table_add_text(table, sweep->settings[i].texts[sweep_point(sweep, point)[i]]);
        for (int32_t i = 0; i < sweep->measure_count; i++)
            add_in_words(table, sweep->estimates[sweep_cell(sweep, point, i)], sweep->scales[i]);
        if (any_broken) table_add_text(table, say_count((double)sweep->broken[point]).text);
    }
    fputc('\n', out);
    table_print(table, 2, width, out);
}

static void print_ranking(const Sweep *sweep, int32_t measure, int width, FILE *out) {
    static const Column COLUMNS[] = {{"setting", "Setting", COLUMN_TEXT},
                                     {"value", "Swing", COLUMN_FIGURE},
                                     {"interval", "95% interval", COLUMN_FIGURE},
                                     {"verdict", "Verdict", COLUMN_TEXT},
                                     {0}};
    static const char *const VERDICTS[] = {NULL, "moves it, but that depends on other settings",
                                           "could be noise", "made no difference",
                                           "cannot tell: too few points have a value"};
    g_autoptr(Table) table = table_new(COLUMNS);
    g_autofree Influence *ranked = influences_on(sweep, measure);
    for (const Influence *at = ranked; at < ranked + sweep->setting_count; at++) {
        const SweepSetting *setting = &sweep->settings[at->setting];
        g_autofree char *moves =
            g_strdup_printf("moves it: lowest at %s, highest at %s", setting->texts[at->lowest],
                            setting->texts[at->highest]);
        table_add_text(table, setting->name);
        add_in_words(table, at->swing, sweep->scales[measure]);
        table_add_text(table, at->verdict == INFLUENCE_MOVES ? moves : VERDICTS[at->verdict]);
    }
    fprintf(out, "\nWhat moves %s\n", heading_for(sweep->measures[measure], sweep->arena));
    table_print(table, 2, width, out);
}

static void print_as_text(const Sweep *sweep, SweepTopic topic, int width, FILE *out) {
    g_autofree char *description = sweep_describe(sweep), *safe = text_fitted(description, 0);
    fprintf(out, "%s\n", safe);
    double broken = sweep_broken_games(sweep);
    if (broken > 0)
        fprintf(out, "%s game%s stopped at a fault or a limit; `sagasim run` shows where.\n",
                say_count(broken).text, plural(broken));
    if (topic == SWEEP_POINTS || (topic == SWEEP_SUMMARY && !sweep_is_long(sweep)))
        print_points(sweep, width, out);
    for (int32_t i = 0; topic != SWEEP_POINTS && i < sweep->measure_count; i++)
        print_ranking(sweep, i, width, out);
}

void sweep_show(const Sweep *sweep, SweepTopic topic, Format format, int width, FILE *out) {
    if (format == FORMAT_JSON) {
        print_as_json(sweep, out);
    } else if (format == FORMAT_TEXT) {
        print_as_text(sweep, topic, width, out);
    } else if (topic == SWEEP_RANKING) {
        g_autoptr(Table) ranking = ranking_table(sweep);
        table_print_csv(ranking, out);
    } else {
        print_points_as_csv(sweep, out);
    }
}
