/* Turns a Comparison into tables and summary sentences, and gives it as CSV and JSON. */
#include "analysis/compare/changes.h"

#include "analysis/show/stops.h"
#include "analysis/show/wording.h"

#include <math.h>

static const Column COLUMNS[] = {
    {"name", NULL, COLUMN_TEXT},         {"measure", NULL, COLUMN_TEXT},
    {"id", NULL, COLUMN_TEXT},           {"scene", NULL, COLUMN_TEXT},
    {"when", NULL, COLUMN_TEXT},         {"old_name", NULL, COLUMN_TEXT},
    {"file", NULL, COLUMN_TEXT},         {"line", NULL, COLUMN_INDEX},
    {"old", NULL, COLUMN_REAL},          {"new", NULL, COLUMN_REAL},
    {"low", NULL, COLUMN_REAL},          {"high", NULL, COLUMN_REAL},
    {"size", NULL, COLUMN_REAL},         {"game", NULL, COLUMN_INDEX},
    {"game_differs", NULL, COLUMN_FLAG}, {"replay_old", NULL, COLUMN_TEXT},
    {"replay_new", NULL, COLUMN_TEXT},   {"old_left", NULL, COLUMN_SHARE},
    {"new_left", NULL, COLUMN_SHARE},    {0},
};

typedef enum {
    ADDED,
    REMOVED,
    RENAMED,
    ADDED_ENDING,
    REMOVED_ENDING,
    NEW_FAULT,
    VANISHED_FAULT,
    UNSURE_NEW_FAULT,
    UNSURE_OLD_FAULT,
    ARRIVALS
} Arrival;

static const AspectInfo ARRIVAL_INFO[ARRIVALS] = {
    {"added", "scene added", true},
    {"removed", "scene removed", true},
    {"renamed", "probably renamed", true},
    {"added_ending", "ending added", true},
    {"removed_ending", "ending removed", true},
    {"new_fault", "new fault", true},
    {"vanished_fault", "fault no longer met", true},
    {"unsure_new_fault", "rare fault, perhaps in both", true},
    {"unsure_old_fault", "rare fault, perhaps in both", true},
};

static guint content_changed(const Comparison *comparison) {
    return comparison->added->len + comparison->removed->len + comparison->renamed->len +
           comparison->added_endings->len + comparison->removed_endings->len;
}

bool changes_found(const Changes *changes) {
    const Comparison *comparison = changes->comparison;
    return comparison_changed(comparison) || content_changed(comparison);
}

/* The command that replays a game; empty for NO_GAME or one past the batch. The caller frees it. */
static char *changes_replay(const Side *side, double game) {
    if (!(game >= 0 && game < (double)side->results->options->games)) return g_strdup("");
    return g_strdup_printf("%s --game %.0f", side->replay, game);
}

/* Tables */

static void add_row(Table *table, const Changes *changes, const char *measure, const char *old_name,
                    const Change *change) {
    const char *const texts[] = {change->name, measure,  change->id,  change->scene,
                                 change->when, old_name, change->file};
    double game = change->game == NO_GAME ? (double)NAN : (double)change->game;
    const double numbers[] = {change->line, change->old,  change->new, change->low,
                              change->high, change->size, game,        change->game_differs};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        table_add_text(table, texts[i] ? texts[i] : "");
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) table_add_number(table, numbers[i]);
    g_autofree char *old = changes_replay(&changes->old, game);
    g_autofree char *new = changes_replay(&changes->new, game);
    table_add_text(table, old);
    table_add_text(table, new);
    bool at_point = change->old_left > 0 || change->new_left > 0;
    table_add_number(table, at_point ? change->old_left : (double)NAN);
    table_add_number(table, at_point ? change->new_left : (double)NAN);
}

Table *changes_figures(const Changes *changes) {
    Table *table = table_new(COLUMNS);
    const GArray *list = changes->comparison->changes;
    for (guint i = 0; i < list->len; i++) {
        const Change *change = &g_array_index(list, Change, i);
        add_row(table, changes, ASPECT_INFO[change->measure].key, "", change);
    }
    return table;
}

static Change untested(const char *name, const char *file, int32_t line, int64_t game) {
    return (Change){.name = name,
                    .id = name,
                    .file = file,
                    .line = line,
                    .low = NAN,
                    .high = NAN,
                    .size = NAN,
                    .game = game};
}

static void add_scenes(Table *table, const Changes *changes, Arrival arrival, const GArray *list) {
    for (guint i = 0; i < list->len; i++) {
        const SceneChange *scene = &g_array_index(list, SceneChange, i);
        Change change = untested(scene->name, scene->file, scene->line, scene->game);
        change.old = scene->old;
        change.new = scene->new;
        add_row(table, changes, ARRIVAL_INFO[arrival].key, scene->old_name, &change);
    }
}

static void add_faults(Table *table, const Changes *changes, Arrival arrival, const GArray *list) {
    for (guint i = 0; i < list->len; i++) {
        const FaultChange *fault = &g_array_index(list, FaultChange, i);
        Change change = untested(fault->name, fault->file, fault->line, fault->game);
        change.scene = fault->scene;
        *(arrival == NEW_FAULT || arrival == UNSURE_NEW_FAULT ? &change.new : &change.old) =
            fault->share;
        add_row(table, changes, ARRIVAL_INFO[arrival].key, "", &change);
    }
}

static void add_arrivals(Table *table, const Changes *changes, Arrival arrival) {
    const Comparison *comparison = changes->comparison;
    const GArray *const lists[ARRIVALS] = {
        comparison->added,           comparison->removed,          comparison->renamed,
        comparison->added_endings,   comparison->removed_endings,  comparison->new_faults,
        comparison->vanished_faults, comparison->unsure_faults[1], comparison->unsure_faults[0]};
    (arrival < NEW_FAULT ? add_scenes : add_faults)(table, changes, arrival, lists[arrival]);
}

static Table *with_arrivals(Table *table, const Changes *changes) {
    static const Arrival ORDER[] = {NEW_FAULT,      VANISHED_FAULT,   ADDED,
                                    REMOVED,        RENAMED,          ADDED_ENDING,
                                    REMOVED_ENDING, UNSURE_NEW_FAULT, UNSURE_OLD_FAULT};
    for (int i = 0; i < ARRIVALS; i++) add_arrivals(table, changes, ORDER[i]);
    return table;
}

Table *changes_arrivals(const Changes *changes) {
    return with_arrivals(table_new(COLUMNS), changes);
}

Presence changes_presence(const char *key) {
    static const Presence PRESENCES[ARRIVALS] = {[ADDED] = IN_NEW_ONLY,
                                                 [REMOVED] = IN_OLD_ONLY,
                                                 [ADDED_ENDING] = IN_NEW_ONLY,
                                                 [REMOVED_ENDING] = IN_OLD_ONLY,
                                                 [NEW_FAULT] = IN_NEW_ONLY,
                                                 [VANISHED_FAULT] = IN_OLD_ONLY,
                                                 [UNSURE_NEW_FAULT] = IN_NEW_ONLY,
                                                 [UNSURE_OLD_FAULT] = IN_OLD_ONLY};
    for (int i = 0; i < ARRIVALS; i++)
        if (g_str_equal(key, ARRIVAL_INFO[i].key)) return PRESENCES[i];
    return IN_BOTH;
}

static void set_cell(Table *table, int row, const char *key, Cell cell) {
    g_array_index(table->cells, Cell, row * table->column_count + table_column(table, key)) = cell;
}

int changes_keep_differing_replays(Table *table, const Changes *changes) {
    bool same_games = changes->comparison->paired && !changes->old.results->options->given &&
                      !changes->new.results->options->given;
    int kept = 0;
    for (int row = 0; row < table_rows(table); row++) {
        Presence presence = changes_presence(table_text(table, row, "measure"));
        bool differs =
            presence == IN_BOTH ? table_number(table, row, "game_differs") != 0 : same_games;
        if (!differs && presence != IN_OLD_ONLY)
            set_cell(table, row, "replay_old", (Cell){.text = ""});
        if (!differs && presence != IN_NEW_ONLY)
            set_cell(table, row, "replay_new", (Cell){.text = ""});
        if (*table_text(table, row, "replay_old") || *table_text(table, row, "replay_new"))
            kept++;
        else
            set_cell(table, row, "game", (Cell){.number = NAN});
    }
    return kept;
}

const AspectInfo *changes_measure(const char *key) {
    for (int i = 0; i < ARRIVALS; i++)
        if (g_str_equal(key, ARRIVAL_INFO[i].key)) return &ARRIVAL_INFO[i];
    int measure = 0;
    while (measure < ASPECTS - 1 && !g_str_equal(key, ASPECT_INFO[measure].key)) measure++;
    return &ASPECT_INFO[measure];
}

/* Sentences */

static void add_clause(GString *text, guint count, const char *noun, const char *verb) {
    if (count)
        g_string_append_printf(text, "%s%s %s%s%s", text->len ? ", " : "", say_count(count).text,
                               noun, plural(count), verb);
}

char *changes_verdict(const Changes *changes) {
    const Comparison *comparison = changes->comparison;
    if (!changes_found(changes))
        return g_strdup(comparison->too_small ? "No change large enough to list"
                                              : "No change found");
    GString *text = g_string_new(NULL);
    add_clause(text, comparison->new_faults->len, "new fault", "");
    add_clause(text, comparison->vanished_faults->len, "fault", " no longer met");
    add_clause(text, comparison->added->len, "scene", " added");
    add_clause(text, comparison->removed->len, "scene", " removed");
    add_clause(text, comparison->renamed->len, "scene", " probably renamed");
    add_clause(text, comparison->added_endings->len, "ending", " added");
    add_clause(text, comparison->removed_endings->len, "ending", " removed");
    add_clause(text, comparison->changes->len, "figure", " changed");
    return g_string_free(text, FALSE);
}

static G_GNUC_PRINTF(2, 3) void add_sentence(GPtrArray *sentences, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(sentences, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* Rounds up to two digits, so as never to claim more than is known. */
static Words say_bound(double bound) {
    double unit = bound > 0 ? pow(10, floor(log10(bound)) - 1) : 1;
    return say_number(ceil(bound / unit - 1e-9) * unit);
}

static void add_missed(GPtrArray *sentences, const Comparison *comparison) {
    Words typical = say_bound(100 * comparison->missed_typical);
    Words worst = say_bound(100 * comparison->missed_worst);
    if (isfinite(comparison->missed_typical) && g_str_equal(typical.text, worst.text))
        add_sentence(sentences, "It could have missed up to %s points in a scene's odds.",
                     worst.text);
    else if (isfinite(comparison->missed_typical))
        add_sentence(sentences,
                     "It could have missed up to %s points in a typical scene's odds, %s at worst.",
                     typical.text, worst.text);
    if (comparison->changes->len) return;
    if (isfinite(comparison->missed_tracked))
        add_sentence(sentences,
                     "It could have missed up to %s standard deviations in a tracked final mean.",
                     say_bound(comparison->missed_tracked).text);
    if (comparison->identical) return;
    add_sentence(sentences, "%s find smaller changes.",
                 comparison->paired ? "More games (-n)"
                                    : "More games (-n), or paired ones (one seed, equal numbers),");
}

static void add_stopped(GPtrArray *sentences, const char *version, const Side *side) {
    g_autofree char *stopped = stops_in_brief(stops_of(side->results->tally));
    if (stopped) add_sentence(sentences, "In the %s version, %s.", version, stopped);
}

char **changes_cautions(const Changes *changes) {
    const Comparison *comparison = changes->comparison;
    GPtrArray *sentences = g_ptr_array_new();
    Words figures = say_count(comparison->figures);
    if (comparison->identical)
        add_sentence(sentences, "Every figure (%s) came out the very same in both.", figures.text);
    else
        add_sentence(sentences, "%s figure%s tested. The odds of any false alarm are at most %g%%.",
                     figures.text, comparison->figures == 1 ? " was" : "s were",
                     100 * comparison->settings.alpha);
    if (comparison->too_small)
        add_sentence(sentences, "--min-effect %g left out %s smaller change%s.",
                     comparison->settings.min_effect, say_count(comparison->too_small).text,
                     plural(comparison->too_small));
    if (comparison->unsure_faults[0]->len + comparison->unsure_faults[1]->len)
        add_sentence(
            sentences,
            "A fault that so few games met may be in both versions. More games (-n) can tell.");
    add_stopped(sentences, "old", &changes->old);
    add_stopped(sentences, "new", &changes->new);
    add_missed(sentences, comparison);
    g_ptr_array_add(sentences, NULL);
    return (char **)g_ptr_array_free(sentences, FALSE);
}

char *changes_pairing(const Changes *changes) {
    const Comparison *comparison = changes->comparison;
    return g_strdup_printf("Games were %spaired: %s.", comparison->paired ? "" : "not ",
                           comparison->pairing);
}

char *changes_batch(const Side *side) {
    const Options *options = side->results->options;
    double games = (double)tally_games(side->results->tally);
    return g_strdup_printf("%s: %s game%s, chooser %s, seed %" G_GUINT64_FORMAT "%s", side->label,
                           say_count(games).text, plural(games), options->chooser, options->seed,
                           side->settings);
}

/* For programs */

void changes_print_csv(const Changes *changes, FILE *out) {
    g_autoptr(Table) table = with_arrivals(changes_figures(changes), changes);
    table_print_csv(table, out);
}

static json_t *side_to_json(const Side *side) {
    json_t *json = json_pack("{ss sI so}", "label", side->label, "games",
                             (json_int_t)tally_games(side->results->tally), "options",
                             options_to_json(side->results->options));
    stops_add_to_json(json, stops_of(side->results->tally));
    return json;
}

static json_t *names_to_json(const GArray *scenes) {
    json_t *names = json_array();
    for (guint i = 0; i < scenes->len; i++)
        json_array_append_new(names, json_string(g_array_index(scenes, SceneChange, i).name));
    return names;
}

static json_t *arrivals_to_json(const Changes *changes, Arrival arrival) {
    g_autoptr(Table) table = table_new(COLUMNS);
    add_arrivals(table, changes, arrival);
    return table_to_json(table);
}

json_t *changes_to_json(const Changes *changes) {
    const Comparison *comparison = changes->comparison;
    g_autoptr(Table) figures = changes_figures(changes);
    json_t *warnings = json_array();
    for (guint i = 0; i < comparison->warnings->len; i++)
        json_array_append_new(warnings, json_string(comparison->warnings->pdata[i]));
    json_t *answer = json_pack(
        "{sb so so sb ss sb sf sf si si so s{so so so}}", "changed", changes_found(changes), "old",
        side_to_json(&changes->old), "new", side_to_json(&changes->new), "paired",
        comparison->paired, "pairing", comparison->pairing, "identical", comparison->identical,
        "alpha", comparison->settings.alpha, "min_effect", comparison->settings.min_effect,
        "figures", comparison->figures, "too_small", comparison->too_small, "warnings", warnings,
        "could_miss", "typical_scene", number_to_json(comparison->missed_typical), "worst_scene",
        number_to_json(comparison->missed_worst), "tracked",
        number_to_json(comparison->missed_tracked));
    json_object_set_new(answer, "changes", table_to_json(figures));
    json_object_set_new(answer, "added", names_to_json(comparison->added));
    json_object_set_new(answer, "removed", names_to_json(comparison->removed));
    static const char *const KEYS[ARRIVALS] = {
        "added_scenes",    "removed_scenes",    "renamed",
        "added_endings",   "removed_endings",   "new_faults",
        "vanished_faults", "unsure_new_faults", "unsure_old_faults"};
    for (Arrival arrival = 0; arrival < ARRIVALS; arrival++)
        json_object_set_new(answer, KEYS[arrival], arrivals_to_json(changes, arrival));
    return answer;
}
