#include "analysis/show.h"

#include "analysis/figures.h"
#include "analysis/summary.h"
#include "model/text.h"

const char *const TOPIC_NAMES[] = {"summary", "scenes",   "responses",   "tests",
                                   "economy", "outcomes", "assumptions", NULL};

static Table *whole_table(const Results *results, Topic topic, int replays) {
    switch (topic) {
    case TOPIC_RESPONSES: return figures_responses(results);
    case TOPIC_TESTS: return figures_tests(results);
    case TOPIC_ECONOMY: return figures_economy(results);
    case TOPIC_OUTCOMES: return figures_outcomes(results);
    case TOPIC_ASSUMPTIONS: return figures_assumptions(results);
    default: return figures_scenes(results, replays);
    }
}

static Table *chosen_rows(const Results *results, const ShowOptions *options, GError **error) {
    g_autoptr(Table) table = whole_table(results, options->topic, options->replays);
    if (options->format == FORMAT_TEXT && options->topic == TOPIC_SCENES) {
        if (!options->all) table_keep_if(table, scene_is_visible);
        table_sort(table, "games_seen", NULL);
    }
    if (options->format == FORMAT_TEXT && options->topic == TOPIC_OUTCOMES)
        table_sort(table, "-games", NULL);
    if (options->sort && !table_sort(table, options->sort, error)) return NULL;
    if (options->limit > 0) table_keep_first(table, options->limit);
    return g_steal_pointer(&table);
}

static void print_legend(const Results *results, const ShowOptions *options, FILE *out) {
    g_autofree char *formula = text_printable(results->catalog->test_formula);
    switch (options->topic) {
    case TOPIC_SCENES:
        fprintf(out,
                "Seen: the share of games with the scene, with a 95%% interval from Low to High.\n"
                "Never: the odds of missing it in one game. In replays: in %d.\n"
                "First year: the mean year in which it first came.\n",
                options->replays);
        break;
    case TOPIC_RESPONSES:
        fputs("Share: of the menus that offered it, with a 95% interval from Low to High.\n", out);
        break;
    case TOPIC_TESTS:
        fprintf(out, "Rate: of wins, with a 95%% interval from Low to High.\nTest formula: %s\n",
                formula);
        break;
    case TOPIC_ECONOMY:
        fputs("A row counts the games still being played; \"end\" is each game's own end.\n", out);
        break;
    case TOPIC_OUTCOMES:
        fputs("Share: of games, with a 95% interval from Low to High.\n", out);
        break;
    default: fputs("Default: the game gave no value, so sagasim chose one.\n", out);
    }
}

static void print_topic(const Results *results, const Table *table, const ShowOptions *options,
                        FILE *out) {
    summary_print_heading(results, out);
    fputc('\n', out);
    if (!table_rows(table)) {
        fprintf(out, "This game has no %s.\n",
                options->topic == TOPIC_ECONOMY ? "tracked values" : TOPIC_NAMES[options->topic]);
        return;
    }
    table_print(table, 0, options->width, out);
    fputc('\n', out);
    print_legend(results, options, out);
    if (options->topic == TOPIC_OUTCOMES)
        summary_print_faults(results, options, options->limit > 0 ? options->limit : G_MAXINT, out);
}

/* One tracked value: an array by point for each figure, and the figures at each game's end. */
static json_t *series_to_json(const Table *economy, int first, int end) {
    json_t *series = json_pack("{ss}", "name", table_text(economy, end, "name"));
    json_t *final = json_object();
    for (int i = 0; i < economy->column_count; i++) {
        const Column *column = &economy->columns[i];
        if (column->type == COLUMN_TEXT) continue;
        json_t *values = json_array();
        for (int row = first; row < end; row++)
            json_array_append_new(values, cell_to_json(table_cell(economy, row, i), column->type));
        json_object_set_new(series, column->key, values);
        if (i >= ECONOMY_FIGURES)
            json_object_set_new(final, column->key,
                                cell_to_json(table_cell(economy, end, i), column->type));
    }
    json_object_set_new(series, "end", final);
    return series;
}

static void add_topic(json_t *answer, const Results *results, Topic topic, const Table *table) {
    if (topic != TOPIC_ECONOMY) {
        json_object_set_new(answer, TOPIC_NAMES[topic], table_to_json(table));
        return;
    }
    json_t *all = json_array();
    int tracked = (int)results->catalog->tracked->len;
    for (int i = 0; i < tracked; i++) {
        int rows = table_rows(table) / tracked;
        json_array_append_new(all, series_to_json(table, i * rows, (i + 1) * rows - 1));
    }
    json_object_set_new(answer, "tracked", all);
}

static json_t *text_to_json(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return json_string(valid);
}

static json_t *header_to_json(const Results *results, int replays) {
    const Catalog *catalog = results->catalog;
    uint64_t games = tally_games(results->tally);
    Cell choices = {.number = (double)tally_choices(results->tally) / (double)games};
    g_autofree char *digest = results_digest(results);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, results->options->seed);
    json_t *endings = json_array();
    for (guint i = 0; i < catalog->endings->len; i++)
        json_array_append_new(endings, text_to_json(catalog->endings->pdata[i]));
    return json_pack(
        "{so sI ss so so ss so so si so so so so*}", "name", text_to_json(catalog->name), "games",
        (json_int_t)games, "digest", digest, "content_digest",
        text_to_json(results->content_digest), "chooser", text_to_json(results->options->chooser),
        "seed", seed, "length", text_to_json(catalog->length), "choices_per_game",
        cell_to_json(choices, COLUMN_REAL), "replays", replays, "test_formula",
        text_to_json(catalog->test_formula), "point_unit", text_to_json(catalog->point_unit),
        "endings", endings, "options", options_to_json(results->options));
}

/* With no table, every topic. */
static void print_answer(const Results *results, const Table *table, const ShowOptions *options,
                         FILE *out) {
    json_t *answer = header_to_json(results, options->replays);
    if (table) add_topic(answer, results, options->topic, table);
    for (Topic topic = TOPIC_SCENES; !table && TOPIC_NAMES[topic]; topic++) {
        g_autoptr(Table) whole = whole_table(results, topic, options->replays);
        add_topic(answer, results, topic, whole);
    }
    print_json(answer, out);
    json_decref(answer);
}

bool show_results(const Results *results, const ShowOptions *options, FILE *out, GError **error) {
    ShowOptions asked = *options;
    if (asked.replays <= 0) asked.replays = DEFAULT_REPLAYS;
    if (asked.topic == TOPIC_ECONOMY && asked.format == FORMAT_JSON) {
        /* Its arrays run over every point, in order. */
        asked.sort = NULL;
        asked.limit = 0;
    }
    g_autoptr(Table) table = NULL;
    if (asked.topic != TOPIC_SUMMARY || asked.format == FORMAT_CSV) {
        table = chosen_rows(results, &asked, error);
        if (!table) return false;
    }
    if (asked.format == FORMAT_JSON)
        print_answer(results, table, &asked, out);
    else if (asked.format == FORMAT_CSV)
        table_print_csv(table, out);
    else if (table)
        print_topic(results, table, &asked, out);
    else
        summary_print(results, &asked, out);
    return true;
}
