/* Implements `show`: picks the table of figures for a topic, sorts and cuts it, and prints it as
 * text, CSV or JSON. */
#include "analysis/show/show.h"

#include "analysis/show/ending_ways.h"
#include "analysis/stats/exposure.h"
#include "analysis/show/assumption_notes.h"
#include "analysis/show/chooser_notes.h"
#include "analysis/show/economy.h"
#include "analysis/show/epilogues.h"
#include "analysis/stats/frequencies.h"
#include "analysis/show/deck_notes.h"
#include "analysis/show/generations.h"
#include "analysis/show/hand.h"
#include "analysis/show/personas.h"
#include "analysis/show/rules.h"
#include "analysis/show/signals.h"
#include "analysis/show/summary.h"
#include "analysis/show/survival.h"
#include "analysis/show/wording.h"
#include "model/util/text.h"

const char *const TOPIC_NAMES[] = {
    "summary",     "scenes",   "responses", "tests",   "economy",   "outcomes",  "assumptions",
    "lines",       "passages", "events",    "repeats", "discovery", "personas",  "rules",
    "generations", "survival", "values",    "deck",    "signals",   "epilogues", NULL};

static Table *deck_or_hand(const Results *results) {
    g_autoptr(Table) hand = hand_table(results);
    return table_rows(hand) ? g_steal_pointer(&hand) : figures_deck(results, 0);
}

static Table *figures_of(const Results *results, Topic topic, int replays) {
    switch (topic) {
    case TOPIC_RESPONSES: return figures_responses(results);
    case TOPIC_TESTS: return figures_tests(results);
    case TOPIC_ECONOMY: return figures_economy(results);
    case TOPIC_VALUES: return figures_frequencies(results, EVERY_VALUE);
    case TOPIC_OUTCOMES: return figures_outcomes(results);
    case TOPIC_RULES: return figures_rules(results);
    case TOPIC_ASSUMPTIONS: return figures_assumptions(results);
    case TOPIC_LINES: return figures_lines(results);
    case TOPIC_PASSAGES: return figures_passages(results);
    case TOPIC_SIGNALS: return signals_table(results);
    case TOPIC_EPILOGUES: return epilogues_table(results);
    case TOPIC_EVENTS: return figures_events(results);
    case TOPIC_REPEATS: return figures_repeats(results);
    case TOPIC_DISCOVERY: return figures_discovery(results);
    case TOPIC_DECK: return deck_or_hand(results);
    case TOPIC_GENERATIONS: return generations_table(results);
    case TOPIC_PERSONAS: return figures_personas(results);
    default: return figures_scenes(results, replays);
    }
}

static Table *whole_table(const Results *results, Topic topic, int replays, MarkStyle style) {
    if (topic == TOPIC_SURVIVAL) return survival_table(results, &(ShowOptions){.all = true});
    Table *table = figures_of(results, topic, replays);
    if (topic == TOPIC_RESPONSES || topic == TOPIC_LINES) table_keep_if(table, response_is_real);
    switch (topic) {
    case TOPIC_RESPONSES:
    case TOPIC_LINES:
    case TOPIC_PASSAGES: assumption_notes_add(table, results, ROWS_LINES, style); break;
    case TOPIC_EPILOGUES:
    case TOPIC_SIGNALS: assumption_notes_add(table, results, ROWS_SIGNALS, style); break;
    case TOPIC_TESTS: assumption_notes_add(table, results, ROWS_TESTS, style); break;
    case TOPIC_VALUES:
    case TOPIC_ECONOMY: assumption_notes_add(table, results, ROWS_TRACKED, style); break;
    case TOPIC_OUTCOMES: assumption_notes_add(table, results, ROWS_OUTCOMES, style); break;
    case TOPIC_ASSUMPTIONS: assumption_notes_add_reach(table, results); break;
    case TOPIC_DECK:
    case TOPIC_DISCOVERY:
    case TOPIC_PERSONAS:
    case TOPIC_GENERATIONS:
    case TOPIC_RULES: break;
    default: assumption_notes_add(table, results, ROWS_SCENES, style);
    }
    return table;
}

static bool is_designers(const Table *lines, int row) {
    return table_number(lines, row, "built_in") == 0;
}

static bool fits_screen(const ShowOptions *options) {
    return options->format == FORMAT_TEXT && !options->all && !options->sort && !options->limit;
}

static Table *table_to_print(const Results *results, const ShowOptions *options) {
    if (options->topic == TOPIC_SURVIVAL) return survival_table(results, options);
    if (options->topic != TOPIC_VALUES || !fits_screen(options))
        return whole_table(results, options->topic, options->replays,
                           options->format == FORMAT_TEXT ? NOTES_BRIEF : NOTES_WHOLE);
    Table *ranges = figures_frequencies(results, VALUES_ON_SCREEN);
    assumption_notes_add(ranges, results, ROWS_TRACKED, NOTES_BRIEF);
    return ranges;
}

static Table *chosen_rows(const Results *results, const ShowOptions *options, GError **error) {
    g_autoptr(Table) table = table_to_print(results, options);
    if (options->format == FORMAT_TEXT && options->topic == TOPIC_SCENES) {
        if (!options->all) table_keep_if(table, scene_is_visible);
        table_sort(table, "games_seen", NULL);
    }
    if (options->format == FORMAT_TEXT && options->topic == TOPIC_DECK && !options->all &&
        !is_hand_table(table)) {
        table_free(table);
        table = figures_deck(results, DECK_TEXT_ROWS);
    }
    if (options->format == FORMAT_TEXT && options->topic == TOPIC_SIGNALS) signals_sort(table);
    if (options->format == FORMAT_TEXT && options->topic == TOPIC_EPILOGUES) epilogues_sort(table);
    if (options->format == FORMAT_TEXT && options->topic == TOPIC_OUTCOMES)
        table_sort(table, "-games", NULL);
    if (options->format == FORMAT_TEXT && options->topic == TOPIC_REPEATS)
        table_sort(table, "-games_repeated", NULL);
    if (options->format == FORMAT_TEXT && options->topic == TOPIC_LINES && !options->all)
        table_keep_if(table, is_designers);
    if (options->value && !economy_keep_value(table, results->catalog, options->value, error))
        return NULL;
    if (options->topic == TOPIC_VALUES) economy_show_ranges(table);
    if (options->topic == TOPIC_ECONOMY) economy_show_extremes(table, results);
    if (options->topic == TOPIC_ECONOMY && fits_screen(options)) economy_fit_screen(table);
    if (options->sort && !table_sort(table, options->sort, error)) return NULL;
    if (options->limit > 0) table_keep_first(table, options->limit);
    return g_steal_pointer(&table);
}

static void print_discovery_legend(const Results *results, FILE *out) {
    double scenes = discoverable_scenes(results->catalog);
    fprintf(out,
            "Seen so far: the share of the %s scene%s that a player has met after so many games.\n"
            "Anything new: the odds that this game shows them a scene for the first time.\n"
            "Low to High is a 95%% interval.\n",
            say_count(scenes).text, plural(scenes));
    if (results->options->given) fputs("Only games that met the condition are numbered.\n", out);
}

static void print_legend(const Results *results, const ShowOptions *options, FILE *out) {
    g_autofree char *formula = text_printable(results->catalog->test_formula);
    const char *unit = results->catalog->seasons ? "year" : "turn";
    switch (options->topic) {
    case TOPIC_SCENES:
        fprintf(out,
                "Seen: the share of games with the scene, with a 95%% interval from Low to High.\n"
                "Never: the odds of missing it in one game. In replays: in %d.\n"
                "First %s: the mean %s in which it first came.\n",
                options->replays, unit, unit);
        summary_print_career_caution(results, out);
        break;
    case TOPIC_LINES:
        fputs("Seen: the share of games that showed the text or offered the response, with a 95%\n"
              "interval from Low to High. Per game: the mean number of times.\n"
              "Chosen: the share of all games in which the response was chosen.\n",
              out);
        summary_print_reading(results, out);
        break;
    case TOPIC_PASSAGES:
        fputs("Seen: the share of games that showed it, with a 95% interval from Low to High.\n",
              out);
        break;
    case TOPIC_EVENTS:
        fputs("Seen: the share of all games with that very scene, with a 95% interval from Low to "
              "High.\n"
              "A follow-up counts however it was reached, and does not count towards its event.\n",
              out);
        break;
    case TOPIC_REPEATS:
        fputs(
            "Repeats: the share of all games in which it came back, with a 95% interval from Low "
            "to High.\n"
            "Runs: the mean over games that saw it. Gaps are in turns, from one run to the next.\n",
            out);
        break;
    case TOPIC_SURVIVAL: survival_print_legend(results, options, out); break;
    case TOPIC_SIGNALS: signals_print_legend(out); break;
    case TOPIC_EPILOGUES: epilogues_print_legend(out); break;
    case TOPIC_DECK: deck_notes_print(results, out); break;
    case TOPIC_DISCOVERY: print_discovery_legend(results, out); break;
    case TOPIC_PERSONAS:
        fputs("Choices, Words and Scenes are means for one game. Unseen: scenes in none of its "
              "games.\n"
              "For intervals, ask for any topic with --persona NAME.\n",
              out);
        personas_print(results, options, out);
        break;
    case TOPIC_RESPONSES:
        fputs("Share: of the menus that offered it, with a 95% interval from Low to High.\n", out);
        break;
    case TOPIC_TESTS:
        fprintf(out, "Rate: of wins, with a 95%% interval from Low to High.\nTest formula: %s\n",
                formula);
        break;
    case TOPIC_ECONOMY:
        fputs(results->tally->from_format_1
                  ? "A row counts only the games left, since these results are from an older "
                    "sagasim.\n"
                  : "A row counts every game; one that has ended counts with its last value.\n",
              out);
        fputs("Games left: those still being played. \"end\" is each game's own end.\n", out);
        if (fits_screen(options))
            fputs("At most a screenful is shown: --all gives every row, and --value NAME one "
                  "value's.\n",
                  out);
        break;
    case TOPIC_VALUES:
        fputs("Share: of games that ended so, with a 95% interval from Low to High.\n"
              "Or more: of those that ended at least so high. A stat's least and most are exact,\n"
              "as are whole numbers below 512; others are within 0.2%.\n",
              out);
        break;
    case TOPIC_RULES:
        fputs("Set aside: a ban would leave nothing, a list had no choice that fitted, or greedy "
              "was unsure.\n",
              out);
        break;
    case TOPIC_OUTCOMES:
        fputs("Share: of games, with a 95% interval from Low to High.\n", out);
        break;
    default:
        fputs("Default: the game gave no value, so sagasim chose one.\n", out);
        if (results->catalog->assumption_use)
            fputs("Scenes, Responses, Passages: how many rest on it.\n", out);
    }
}

static void print_nothing(const Results *results, Topic topic, FILE *out) {
    if (topic == TOPIC_REPEATS)
        fputs("No scene came twice in one game.\n", out);
    else if (topic == TOPIC_SURVIVAL)
        fputs("These results are from before sagasim counted when games end; run the game again.\n",
              out);
    else if (topic == TOPIC_SIGNALS)
        signals_print_none(results, out);
    else if (topic == TOPIC_DECK)
        deck_notes_print_absence(results, out);
    else if (topic == TOPIC_GENERATIONS)
        generations_print_none(out);
    else if (topic == TOPIC_PERSONAS)
        fputs("Only one kind of player is in these games.\n", out);
    else if (topic == TOPIC_DISCOVERY && discoverable_scenes(results->catalog))
        fputs("These results are from before sagasim counted discovery; run the game again.\n",
              out);
    else if (topic == TOPIC_DISCOVERY)
        fputs("This game has no scenes.\n", out);
    else
        fprintf(out, "This game has no %s.\n",
                topic == TOPIC_ECONOMY || topic == TOPIC_VALUES ? "tracked values"
                                                                : TOPIC_NAMES[topic]);
}

static void print_topic(const Results *results, const Table *table, const ShowOptions *options,
                        FILE *out) {
    summary_print_heading(results, out);
    fputc('\n', out);
    if (!table_rows(table)) {
        print_nothing(results, options->topic, out);
        return;
    }
    table_print(table, 0, options->width, out);
    fputc('\n', out);
    if (options->topic == TOPIC_GENERATIONS)
        generations_print_rest(results, table, options->all, options->width, out);
    else if (is_hand_table(table))
        hand_print_legend(out);
    else
        print_legend(results, options, out);
    if (table_column(table, "rests_on") >= 0) {
        fputs("Rests on: assumptions behind the row; --csv names them all. A marked 0 means never\n"
              "under these assumptions.\n",
              out);
        summary_print_assumed_caution(results, out);
    }
    if (options->topic == TOPIC_OUTCOMES) ending_ways_print(results, options, out);
    if (options->topic == TOPIC_OUTCOMES)
        summary_print_faults(results, options, options->limit > 0 ? options->limit : G_MAXINT, out);
}

/* One tracked value: an array by point for each figure, and the figures at each game's end. */
static json_t *series_to_json(const Table *economy, int first, int end) {
    json_t *series = json_pack("{ss}", "name", table_text(economy, end, "name"));
    json_t *final = json_object();
    for (int i = 0; i < economy->column_count; i++) {
        const Column *column = &economy->columns[i];
        if (column->type == COLUMN_LIST)
            json_object_set_new(series, column->key,
                                cell_to_json(table_cell(economy, end, i), column->type));
        if (column->type == COLUMN_TEXT || column->type == COLUMN_LIST) continue;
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
    if (is_hand_table(table)) {
        json_object_set_new(answer, "deck", json_null());
        json_object_set_new(answer, "hand", table_to_json(table));
        return;
    }
    if (topic == TOPIC_DECK) {
        json_object_set_new(answer, "deck", deck_notes_to_json(results, table));
        return;
    }
    if (topic == TOPIC_SURVIVAL) {
        survival_add_to_json(answer, results, table);
        return;
    }
    if (topic == TOPIC_GENERATIONS) {
        generations_add_to_json(answer, results, table);
        return;
    }
    if (topic == TOPIC_OUTCOMES) ending_ways_add_to_json(answer, results);
    if (topic != TOPIC_ECONOMY) {
        json_object_set_new(answer, TOPIC_NAMES[topic], table_to_json(table));
        return;
    }
    json_t *all = json_array();
    for (int first = 0, row = 0; row < table_rows(table); row++) {
        if (!isnan(table_number(table, row, "point"))) continue;
        json_array_append_new(all, series_to_json(table, first, row));
        first = row + 1;
    }
    json_object_set_new(answer, "tracked", all);
}

static json_t *text_to_json(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return json_string(valid);
}

static void set_estimate(json_t *object, const char *key, Estimate estimate) {
    static const char *const ENDINGS[] = {"", "_low", "_high"};
    double numbers[] = {estimate.value, estimate.low, estimate.high};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_autofree char *whole = g_strconcat(key, ENDINGS[i], NULL);
        json_object_set_new(object, whole, cell_to_json((Cell){.number = numbers[i]}, COLUMN_REAL));
    }
}

/* What a persona has for itself, as well as the batch. */
static void add_totals(json_t *object, const Results *results) {
    uint64_t played = tally_games(results->tally) + results->tally->passed_over;
    WordsRead reading = figures_reading(results);
    json_object_set_new(object, "games_played", json_integer((json_int_t)played));
    set_estimate(object, "p_given", figures_given(results));
    chooser_notes_add_to_json(object, results);
    json_object_set_new(object, "words",
                        cell_to_json((Cell){.number = reading.words}, COLUMN_REAL));
    set_estimate(object, "words_per_game", reading.per_game);
    set_estimate(object, "share_of_words_seen", reading.share_seen);
}

static void add_players(json_t *answer, const Results *results) {
    const Options *options = results->options;
    json_object_set_new(answer, "career", json_integer(options->career));
    json_object_set_new(answer, "given",
                        options->given ? text_to_json(options->given) : json_null());
    json_object_set_new(answer, "persona",
                        results->persona ? text_to_json(results->persona) : json_null());
}

static void add_assumption_use(json_t *answer, const Results *results) {
    const GPtrArray *names = results->catalog->endings;
    if (!results->catalog->assumption_use) return;
    json_t *endings = json_array();
    for (guint i = 0; i < names->len; i++)
        json_array_append_new(endings,
                              assumption_notes_to_json(results, SUBJECT_ENDING, (int32_t)i));
    json_object_set_new(answer, "endings_rest_on", endings);
    json_object_set_new(answer, "indirectly_rests_on",
                        assumption_notes_to_json(results, SUBJECT_GAME, GAME_INDIRECTLY));
}

static void add_every_topic(json_t *answer, const Results *results, int replays) {
    for (Topic topic = TOPIC_SCENES; TOPIC_NAMES[topic]; topic++) {
        if (topic == TOPIC_LINES || topic == TOPIC_SURVIVAL || topic == TOPIC_VALUES ||
            (topic == TOPIC_PERSONAS && results->persona))
            continue;
        g_autoptr(Table) whole = whole_table(results, topic, replays, NOTES_WHOLE);
        add_topic(answer, results, topic, whole);
    }
}

/* The rows of `personas` may have been sorted or cut, so each is found by its name. */
static void fill_personas(json_t *personas, const Results *results, int replays) {
    for (size_t row = 0; row < json_array_size(personas); row++) {
        json_t *object = json_array_get(personas, row);
        for (int32_t i = 0; i < (int32_t)results->tally->personas->len; i++) {
            Results own = results_of_persona(results, i);
            if (!g_str_equal(own.persona, json_string_value(json_object_get(object, "name"))))
                continue;
            add_totals(object, &own);
            add_every_topic(object, &own, replays);
        }
    }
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
        "{so so* sI ss so so ss so so si so so so so* so*}", "name", text_to_json(catalog->name),
        "story", *catalog->story ? text_to_json(catalog->story) : NULL, "games", (json_int_t)games,
        "digest", digest, "content_digest", text_to_json(results->content_digest), "chooser",
        text_to_json(results->options->chooser), "seed", seed, "length",
        text_to_json(catalog->length), "choices_per_game", cell_to_json(choices, COLUMN_REAL),
        "replays", replays, "test_formula", text_to_json(catalog->test_formula), "point_unit",
        text_to_json(catalog->point_unit), "endings", endings, "options",
        options_to_json(results->options), "clock",
        catalog->clock ? text_to_json(catalog->clock) : NULL);
}

static void add_extent(json_t *answer, const Results *results) {
    Shard shard = results->extent.shard;
    json_object_set_new(answer, "shard",
                        shard_is_part(shard) ? json_sprintf("%d/%d", shard.number, shard.count)
                                             : json_null());
    json_object_set_new(answer, "finished", json_boolean(!results_unfinished(results)));
    json_object_set_new(answer, "games_planned",
                        json_integer(MAX(results->extent.planned, results->options->games)));
}

/* With no table, every topic. */
static json_t *answer_to_json(const Results *results, const Table *table,
                              const ShowOptions *options) {
    json_t *answer = header_to_json(results, options->replays);
    add_extent(answer, results);
    add_players(answer, results);
    add_totals(answer, results);
    add_assumption_use(answer, results);
    if (table)
        add_topic(answer, results, options->topic, table);
    else
        add_every_topic(answer, results, options->replays);
    fill_personas(json_object_get(answer, "personas"), results, options->replays);
    return answer;
}

static void print_answer(const Results *results, const Table *table, const ShowOptions *options,
                         FILE *out) {
    json_auto_t *answer = answer_to_json(results, table, options);
    print_json(answer, out);
}

static int replays_to_show(const Results *results, int asked) {
    return replays_within_career(results, asked > 0 ? asked : DEFAULT_REPLAYS);
}

Table *show_table(const Results *results, Topic topic) {
    return whole_table(results, topic, replays_to_show(results, 0), NOTES_WHOLE);
}

json_t *show_summary_json(const Results *results, int replays) {
    return answer_to_json(results, NULL,
                          &(ShowOptions){.replays = replays_to_show(results, replays)});
}

bool show_results(const Results *results, const ShowOptions *options, FILE *out, GError **error) {
    ShowOptions asked = *options;
    asked.replays = replays_to_show(results, asked.replays);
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
    else if (!tally_games(results->tally))
        summary_print_no_games(results, out);
    else if (table)
        print_topic(results, table, &asked, out);
    else
        summary_print(results, &asked, out);
    return true;
}
