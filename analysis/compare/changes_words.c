/* A comparison's rows as people read them: one long table, or a short one for each measure. */
#include "analysis/compare/changes.h"
#include "analysis/show/wording.h"

#include <math.h>
#include <string.h>

enum { NAME, MEASURE, PLACE, OLD, NEW, BY, GAME };
enum { MOST_DECIMALS = 6 };

static const Column COLUMNS[CHANGES_WORD_COLUMNS] = {
    [NAME] = {"name", NULL, COLUMN_TEXT},   [MEASURE] = {"measure", NULL, COLUMN_TEXT},
    [PLACE] = {"place", NULL, COLUMN_TEXT}, [OLD] = {"old", NULL, COLUMN_FIGURE},
    [NEW] = {"new", NULL, COLUMN_FIGURE},   [BY] = {"by", NULL, COLUMN_FIGURE},
    [GAME] = {"game", NULL, COLUMN_INDEX},  {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},           {"replay_old", NULL, COLUMN_TEXT},
    {"replay_new", NULL, COLUMN_TEXT},
};

static char *subject_of(const Table *table, int row) {
    const char *name = table_text(table, row, "name"), *scene = table_text(table, row, "scene");
    const char *old_name = table_text(table, row, "old_name");
    const char *when = table_text(table, row, "when");
    if (*old_name) return g_strdup_printf("%s, was %s", name, old_name);
    double old_left = table_number(table, row, "old_left"),
           new_left = table_number(table, row, "new_left");
    if (old_left < 1 || new_left < 1)
        return g_strdup_printf("%s at %s (games left: %s, then %s)", name, when,
                               say_share(old_left).text, say_share(new_left).text);
    if (*when) return g_strdup_printf("%s at %s", name, when);
    /* A fault that came or went is given with its place, so its message can have the room. */
    bool placed = g_str_has_suffix(table_text(table, row, "measure"), "_fault");
    if (placed || !*scene || g_str_equal(scene, name)) return g_strdup(name);
    return g_strdup_printf("%s: %s", scene, name);
}

/* The number of decimal places that shows `step` to two digits. */
static int decimals_for(double step) { return step > 0 ? (int)fmax(1 - floor(log10(step)), 0) : 0; }

static char *say_fixed(double number, int decimals, bool sign) {
    const char *plus = sign && number > 0 ? "+" : "";
    if (decimals && isfinite(number))
        return g_strconcat(plus, say_to_places(number, decimals).text, NULL);
    return g_strconcat(plus, fabs(number) > 0.5 ? say_count(number).text : "0", NULL);
}

/* Uses enough digits that the old and new values never look the same. */
static void add_values(Table *words, double old, double new, bool share) {
    Words (*say)(double) = share ? say_share : say_number;
    double scale = share ? 100 : 1, step = scale * fabs(new - old);
    bool alike = step > 0 && g_str_equal(say(old).text, say(new).text);
    for (int i = 0; i < 2; i++) {
        double value = i ? new : old;
        g_autofree char *digits = say_fixed(scale * value, decimals_for(step), false);
        g_autofree char *fine = g_strconcat(digits, share ? "%" : "", NULL);
        table_add_text(words, alike ? fine : say(value).text);
    }
}

static char *range_of(double low, double high, const char *unit) {
    if (isnan(low)) return g_strdup("");
    /* The range must not seem to be one point, nor to reach 0. */
    double near = fmin(fabs(low), fabs(high)), far = fmax(fabs(low), fabs(high));
    int fewest = decimals_for(far), most = MAX(MOST_DECIMALS, fewest + 1);
    int decimals = CLAMP(decimals_for(fmin(near, high - low)) - 1, fewest, most);
    g_autofree char *from = say_fixed(low, decimals, true), *to = say_fixed(high, decimals, true);
    return g_strdup_printf("%s to %s%s", from, to, unit);
}

static void add_words(Table *words, const Table *table, int row, const char *points) {
    const AspectInfo *info = changes_measure(table_text(table, row, "measure"));
    const char *file = table_text(table, row, "file");
    double line = table_number(table, row, "line"), scale = info->share ? 100 : 1;
    g_autofree char *subject = subject_of(table, row);
    g_autofree char *place = say_place(file, line);
    g_autofree char *range =
        range_of(scale * table_number(table, row, "low"), scale * table_number(table, row, "high"),
                 info->share ? points : "");
    table_add_text(words, subject);
    table_add_text(words, info->words);
    table_add_text(words, place);
    add_values(words, table_number(table, row, "old"), table_number(table, row, "new"),
               info->share);
    table_add_text(words, range);
    table_add_number(words, table_number(table, row, "game"));
    table_add_text(words, file);
    table_add_number(words, line);
    table_add_text(words, table_text(table, row, "replay_old"));
    table_add_text(words, table_text(table, row, "replay_new"));
}

Table *changes_in_words(const Table *table) {
    Table *words = table_new(COLUMNS);
    for (int row = 0; row < table_rows(table); row++) add_words(words, table, row, " points");
    return words;
}

/* Topics */

static const char *title_of(const char *measure) {
    static const char *const TITLES[][2] = {
        {"new_fault", "New faults"},
        {"vanished_fault", "Faults no longer met"},
        {"added", "Scenes added"},
        {"removed", "Scenes removed"},
        {"renamed", "Scenes probably renamed"},
        {"added_ending", "Endings added"},
        {"removed_ending", "Endings removed"},
        {"unsure_new_fault", "Rare faults that only new games met"},
        {"unsure_old_fault", "Rare faults that only old games met"},
        {"scene_seen", "Games that see a scene"},
        {"scene_runs", "Times a scene runs in a game"},
        {"passage_read", "Times a line is read in a visit"},
        {"response_offered", "Times a response is offered in a visit"},
        {"response_chosen", "Responses chosen when offered"},
        {"test_won", "Tests won"},
        {"outcome", "How games end"},
        {"fault", "Games that stopped at a fault"},
        {"epilogue_offered", "Games that offer an epilogue"},
        {"signal_seen", "Games in which the host is told"},
        {"tracked_mean", "Tracked values: the mean"},
        {"tracked_spread", "Tracked values: the spread"},
        {"generation_mean", "Tracked values at a generation's end"},
        {"generation_reached", "Games that reach a generation"},
        {"generation_length", "How long a generation lasts"},
        {"generation_new", "Scenes in a generation that are new to the game"},
        {"generation_scene", "Games that see a scene in a generation"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(TITLES); i++)
        if (g_str_equal(measure, TITLES[i][0])) return TITLES[i][1];
    return changes_measure(measure)->words;
}

static void topic_free(gpointer topic) {
    table_free(((ChangeTopic *)topic)->words);
    g_free(topic);
}

static ChangeTopic *topic_new(const char *measure, bool tested) {
    ChangeTopic *topic = g_new0(ChangeTopic, 1);
    Column *columns = memcpy(topic->columns, COLUMNS, sizeof COLUMNS);
    Presence presence = changes_presence(measure);
    columns[NAME].heading = title_of(measure);
    if (presence != IN_BOTH) {
        if (!g_str_has_suffix(measure, "_ending")) columns[PLACE].heading = "Where";
        columns[presence == IN_NEW_ONLY ? NEW : OLD].heading = "Of games";
    } else {
        columns[OLD].heading = "Old";
        columns[NEW].heading = "New";
    }
    if (tested)
        columns[BY].heading = changes_measure(measure)->share ? "Change (points)" : "Change";
    topic->words = table_new(columns);
    return topic;
}

/* The column of replays appears with its first game. */
static void add_to_topic(ChangeTopic *topic, const Table *table, int row) {
    add_words(topic->words, table, row, "");
    if (!isnan(table_number(table, row, "game"))) topic->columns[GAME].heading = "Replay";
}

static void add_topics(GPtrArray *topics, const Table *table, bool tested, int most) {
    g_autoptr(GHashTable) by_measure = g_hash_table_new(g_str_hash, g_str_equal);
    for (int row = 0; row < table_rows(table); row++) {
        const char *measure = table_text(table, row, "measure");
        ChangeTopic *topic = g_hash_table_lookup(by_measure, measure);
        if (!topic) {
            topic = topic_new(measure, tested);
            g_hash_table_insert(by_measure, (char *)measure, topic);
            g_ptr_array_add(topics, topic);
        }
        if (most && table_rows(topic->words) == most)
            topic->left_out++;
        else
            add_to_topic(topic, table, row);
    }
}

GPtrArray *changes_topics(const Changes *changes, int most) {
    g_autoptr(Table) arrivals = changes_arrivals(changes);
    g_autoptr(Table) figures = changes_figures(changes);
    changes_keep_differing_replays(arrivals, changes);
    changes_keep_differing_replays(figures, changes);
    GPtrArray *topics = g_ptr_array_new_with_free_func(topic_free);
    add_topics(topics, arrivals, false, most);
    add_topics(topics, figures, true, most);
    return topics;
}
