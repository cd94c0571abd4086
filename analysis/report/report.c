/* Lays out the report on one batch, section by section, from its findings, pictures and tables of
 * figures. */
#include "analysis/report/report.h"

#include "analysis/show/stops.h"
#include "analysis/stats/exposure.h"
#include "analysis/show/assumption_notes.h"
#include "analysis/show/epilogues.h"
#include "analysis/report/findings_page.h"
#include "analysis/report/chart.h"
#include "analysis/report/economy.h"
#include "analysis/report/plots.h"
#include "analysis/report/sections.h"
#include "analysis/report/script_view.h"
#include "analysis/report/scene_view.h"
#include "analysis/report/story_map.h"
#include "analysis/show/rules.h"
#include "analysis/show/wording.h"

typedef struct {
    Page *page;
    const Results *results;
    int replays;
    Table *scenes; /* that players meet, rarest first */
    GPtrArray *pictures;
} Report;

static void add_options(Page *page, const Results *results) {
    const Options *options = results->options;
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, options->seed);
    g_autofree char *career = g_strdup_printf("%d games in a row", options->career);
    page_fact(page, "Chooser", options->chooser);
    if (options->given) page_fact(page, "Only games where", options->given);
    if (options->career > 1) page_fact(page, "Each player's career", career);
    if (options->start) page_fact(page, "Only scene in the deck", options->start);
    for (guint i = 0; i < options->set->len; i++) page_fact(page, "Set", options->set->pdata[i]);
    page_fact(page, "Seed", seed);
    Shard shard = results->extent.shard;
    g_autofree char *part = g_strdup_printf("%d/%d of the batch", shard.number, shard.count);
    if (shard_is_part(shard)) page_fact(page, "Part", part);
    if (results_unfinished(results)) page_fact(page, "Unfinished", "the run was stopped early");
}

static void add_facts(const Report *report) {
    const Results *results = report->results;
    g_autofree char *digest = results_digest(results);
    if (*results->catalog->story) page_fact(report->page, "Story", results->catalog->story);
    page_fact(report->page, "Games", say_count((double)tally_games(results->tally)).text);
    if (*results->catalog->length) page_fact(report->page, "A game", results->catalog->length);
    if (results->catalog->clock) page_fact(report->page, "Clock", results->catalog->clock);
    add_options(report->page, results);
    page_fact(report->page, "Digest", digest);
}

static void add_views(const Report *report) {
    const Catalog *catalog = report->results->catalog;
    json_t *scenes = json_array();
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_SCENE); i++)
        json_array_append_new(scenes, json_string(catalog_item(catalog, ITEM_SCENE, i)->id));
    page_views(report->page, "scene", scenes);
}

static void add_tiles(const Report *report) {
    const Tally *tally = report->results->tally;
    int count = table_rows(report->scenes), seen = 0;
    double in_one = 0, in_replays = 0;
    for (int row = 0; row < count; row++) {
        seen += table_number(report->scenes, row, "games_seen") > 0;
        in_one += table_number(report->scenes, row, "p_seen");
        in_replays += 1 - table_number(report->scenes, row, "p_never_in_replays");
    }
    g_autofree char *reached =
        g_strdup_printf("%s of %s", say_count(seen).text, say_count(count).text);
    g_autofree char *replays =
        g_strdup_printf("different scenes in %d game%s", report->replays, plural(report->replays));
    page_tile(report->page, reached, "scenes came up");
    page_tile(report->page, say_number(in_one).text, "different scenes in a game");
    page_tile(report->page, say_number(in_replays).text, replays);
    page_tile(report->page,
              say_number((double)tally_choices(tally) / (double)tally_games(tally)).text,
              "choices in a game");
    WordsRead reading = figures_reading(report->results);
    if (reading.words > 0)
        page_tile(report->page, say_number(reading.per_game.value).text, "words read in a game");
}

static void add_findings(const Report *report, const Reasons *reasons, const GPtrArray *findings) {
    const Options *options = report->results->options;
    page_section(report->page, "findings", "Findings");
    page_paragraph(
        report->page,
        "These are the odds for simulated players who choose by \"%s\". People who play "
        "another way will see other things. The small figures in tables are 95%% intervals: the "
        "true value is very likely between them, and more games bring them closer together.",
        options->chooser);
    g_autofree char *caution = assumption_notes_caution(report->results);
    if (report->results->catalog->assumption_use)
        page_paragraph(report->page,
                       "Some things that only the game's own engine knows are assumed. "
                       "The tables say which results rest on them. %s",
                       caution ? caution : "");
    if (options->given)
        page_paragraph(report->page,
                       "Only the %s of games that ended with \"%s\" true are counted.",
                       say_share(figures_given(report->results).value).text, options->given);
    if (options->career > 1)
        page_paragraph(
            report->page,
            "Each player played %d games in a row, and the odds are for any one of them. "
            "The figures for %d games follow each player from their first game on.",
            options->career, report->replays);
    report_findings(report->page, report->results, reasons, findings);
}

static void chart_discovery(const Report *report, const Table *discovery) {
    g_autoptr(Chart) chart = chart_new(report->pictures, "discovery", "games played", 2);
    if (!chart) return;
    for (int row = 0; row < table_rows(discovery); row++) {
        double game = table_number(discovery, row, "game");
        g_autofree char *when = g_strdup_printf("Game %s", say_count(game).text);
        chart_point(chart, game, when);
        chart_estimate(chart, "Scenes seen so far", discovery, row, "share_seen");
        chart_estimate(chart, "Odds of a new scene", discovery, row, "p_new");
    }
    chart_show(report->page, chart);
}

static void add_discovery(const Report *report) {
    g_autoptr(Table) discovery = figures_discovery(report->results);
    if (!table_rows(report->scenes)) return;
    page_section(report->page, "discovery", "Discovery");
    page_paragraph(
        report->page,
        "How much a player has seen after each game, and whether the next holds anything new.");
    chart_discovery(report, discovery);
    section_pictures(report->page, report->pictures, "never-seen");
    if (table_rows(discovery))
        page_table(report->page, "games", discovery,
                   COLUMNS(PLAIN("game", "Game"), INTERVAL("share_seen", "Scenes seen so far"),
                           PLAIN("scenes_seen", "Their number"),
                           INTERVAL("p_new", "Shows something new"),
                           PLAIN("scenes_new", "New scenes")));
}

static void add_scenes(const Report *report) {
    const char *first = report->results->catalog->seasons ? "First year" : "First turn";
    if (!table_rows(report->scenes)) return;
    g_autofree char *missed =
        g_strdup_printf("Missed in %d game%s", report->replays, plural(report->replays));
    page_section(report->page, "scenes", "Scenes");
    page_paragraph(report->page, "The share of games that show each scene at least once, rarest "
                                 "first. Press a heading to sort by it.");
    section_pictures(report->page, report->pictures, "exposure");
    section_table(report->page, report->results, ROWS_SCENES, "scenes", report->scenes,
                  COLUMNS(SCENE("name", "Scene"), INTERVAL("p_seen", "Seen in a game"),
                          INTERVAL("p_never_in_replays", missed), PLAIN("runs", "Runs"),
                          PLAIN("first_year", first), PLAIN("tags", "Tags"), PLACE));
}

/* Opens a section for a table, unless it is empty. */
static bool open_section(const Report *report, const Table *table, const char *id,
                         const char *heading, const char *about) {
    if (!table_rows(table)) return false;
    page_section(report->page, id, heading);
    page_paragraph(report->page, "%s", about);
    return true;
}

static bool is_in_chain(const Table *events, int row) {
    return table_number(events, row, "follow_up") != 0 ||
           table_number(events, row, "follow_ups") > 0;
}

static void add_events(const Report *report) {
    g_autoptr(Table) events = figures_events(report->results);
    table_keep_if(events, is_in_chain);
    if (open_section(report, events, "events", "Events",
                     "Events that have follow-ups, and how many games get as far as each step."))
        section_table(report->page, report->results, ROWS_SCENES, "events", events,
                      COLUMNS(SCENE("event", "Event"), SCENE("name", "Scene"),
                              PLAIN("follow_up", "Follow-up"), INTERVAL("p_seen", "Seen in a game"),
                              PLAIN("runs", "Runs"), PLACE));
}

static void add_repeats(const Report *report) {
    g_autoptr(Table) repeats = figures_repeats(report->results);
    table_sort(repeats, "-games_repeated", NULL);
    if (open_section(report, repeats, "repetition", "Repetition",
                     "Scenes that come back within one game. Gaps are in turns."))
        section_table(report->page, report->results, ROWS_SCENES, "repeats", repeats,
                      COLUMNS(SCENE("name", "Scene"), INTERVAL("p_repeat", "Games that repeat it"),
                              PLAIN("runs_when_seen", "Runs, when seen"),
                              PLAIN("mean_gap", "Average gap"),
                              PLAIN("shortest_gap", "Shortest gap"), PLACE));
}

static void add_passages(const Report *report) {
    g_autoptr(Table) passages = figures_passages(report->results);
    if (!open_section(report, passages, "passages", "Passages",
                      "The share of games in which each passage is read at least once."))
        return;
    WordsRead reading = figures_reading(report->results);
    if (reading.words > 0)
        page_paragraph(report->page,
                       "Passages and responses hold %s words, of which one game shows %s.",
                       say_count(reading.words).text, say_share(reading.share_seen.value).text);
    section_table(report->page, report->results, ROWS_LINES, "passages", passages,
                  COLUMNS(SCENE("scene", "Scene"), PROSE("text", "Passage"),
                          INTERVAL("p_seen", "Read in a game"), PLAIN("words", "Words"), PLACE));
}

static void add_variants(const Report *report) {
    g_autoptr(Table) variants = figures_variants(report->results);
    table_sort(variants, "games_seen", NULL);
    if (open_section(report, variants, "variants", "Variants",
                     "The branches of text that varies within a line, with the least read first."))
        section_table(report->page, report->results, ROWS_LINES, "variants", variants,
                      COLUMNS(SCENE("scene", "Scene"), PROSE("text", "Variant"),
                              INTERVAL("p_seen", "Read in a game"), PLAIN("words", "Words"),
                              PLACE));
}

static void add_responses(const Report *report) {
    g_autoptr(Table) responses = figures_responses(report->results);
    table_keep_if(responses, response_is_real);
    if (open_section(report, responses, "responses", "Responses",
                     "How many games offer each response, and how often it is taken when offered."))
        section_table(report->page, report->results, ROWS_LINES, "responses", responses,
                      COLUMNS(SCENE("scene", "Scene"), PROSE("label", "Response"),
                              INTERVAL("p_seen", "Offered in a game"),
                              INTERVAL("share", "Taken when offered"), PLACE));
}

static void add_tests(const Report *report) {
    g_autoptr(Table) tests = figures_tests(report->results);
    const char *formula = report->results->catalog->test_formula;
    if (!open_section(report, tests, "tests", "Tests", "How often each test is won.")) return;
    if (*formula) page_paragraph(report->page, "Every rate rests on this formula: %s", formula);
    section_table(report->page, report->results, ROWS_TESTS, "tests", tests,
                  COLUMNS(SCENE("scene", "Scene"), PROSE("text", "Test"), PLAIN("tried", "Tries"),
                          INTERVAL("win_rate", "Won"), PLACE));
}

static void add_outcomes(const Report *report) {
    g_autoptr(Table) outcomes = stops_outcomes(report->results);
    if (!open_section(report, outcomes, "outcomes", "Outcomes",
                      "How games end. \"time\" means that the calendar ran out."))
        return;
    section_pictures(report->page, report->pictures, "outcomes");
    section_table(report->page, report->results, ROWS_OUTCOMES, "outcomes", outcomes,
                  COLUMNS(SCENE("name", "Outcome"), PLAIN("kind", "Kind"), PLAIN("games", "Games"),
                          INTERVAL("share", "Share"), PLAIN("first_game", "First game"), PLACE));
}

static void add_epilogues(const Report *report) {
    g_autoptr(Table) epilogues = epilogues_table(report->results);
    epilogues_sort(epilogues);
    if (open_section(
            report, epilogues, "epilogues", "Epilogues",
            "The closing scenes that games offer, read or not. One game can offer several."))
        section_table(report->page, report->results, ROWS_SIGNALS, "epilogues", epilogues,
                      COLUMNS(SCENE("name", "Epilogue"), PLAIN("games_seen", "Games"),
                              INTERVAL("p_seen", "Offered in a game"),
                              PLAIN("first_game", "First game"), PLACE));
}

static void add_personas(const Report *report) {
    g_autoptr(Table) personas = figures_personas(report->results);
    if (open_section(report, personas, "personas", "Personas",
                     "An average game for each kind of player. All other figures mix them."))
        page_table(report->page, "personas", personas,
                   COLUMNS(PLAIN("name", "Persona"), PLAIN("share", "Players"),
                           PLAIN("games", "Games"), PLAIN("scenes_per_game", "Scenes"),
                           PLAIN("choices_per_game", "Choices"), PLAIN("words_per_game", "Words"),
                           PLAIN("scenes_never_seen", "Scenes never seen"),
                           SCENE("commonest_outcome", "Commonest outcome"),
                           INTERVAL("commonest_outcome_share", "Its share")));
}

static void add_rules(const Report *report) {
    g_autoptr(Table) rules = figures_rules(report->results);
    if (open_section(report, rules, "rules", "Rules",
                     "How often each of the chooser's rules applied to a menu."))
        page_table(report->page, "rules", rules,
                   COLUMNS(PROSE("text", "Rule"), PLAIN("matched", "Menus matched"),
                           PLAIN("games_matched", "In games"), PLAIN("set_aside", "Set aside"),
                           PLACE));
}

static void add_assumptions(const Report *report) {
    g_autoptr(Table) assumptions = figures_assumptions(report->results);
    assumption_notes_add_reach(assumptions, report->results);
    table_sort(assumptions, "-games_read", NULL);
    /* With no key, the columns end there. */
    const char *scenes = report->results->catalog->assumption_use ? "scenes" : NULL;
    if (open_section(report, assumptions, "assumptions", "Assumptions",
                     "What stands in for things that only the game's own engine knows."))
        page_table(report->page, "assumptions", assumptions,
                   COLUMNS(PLAIN("name", "Assumption"), PLAIN("kind", "Kind"),
                           PLAIN("value", "Value"), PLAIN("default", "Left to default"),
                           PLAIN("games_read", "Games that read it"), PLACE,
                           PLAIN(scenes, "Scenes resting on it"), PLAIN("responses", "Responses"),
                           PLAIN("passages", "Passages")));
}

Page *report_page(const Results *results, const Reasons *reasons, const GPtrArray *findings,
                  int replays) {
    const char *name = results->catalog->name;
    replays = replays_within_career(results, replays);
    g_autoptr(Table) scenes = figures_scenes(results, replays);
    g_autoptr(GPtrArray) pictures = plots_design(results, replays);
    table_keep_if(scenes, scene_is_visible);
    table_sort(scenes, "games_seen", NULL);
    Report report = {page_new("What will players see?", *name ? name : "Untitled game"), results,
                     replays, scenes, pictures};
    add_facts(&report);
    if (!tally_games(results->tally)) {
        page_card(report.page, TONE_WARNING, "No game was counted", "There is nothing to report.");
        return report.page;
    }
    add_tiles(&report);
    add_views(&report);
    report_scene_views(report.page, results, reasons, replays);
    page_part(report.page, "What to look at", "What most deserves a writer's time comes first.");
    add_findings(&report, reasons, findings);
    page_part(report.page, "The story", "Where games go, and how they end.");
    report_map(report.page, results, reasons);
    add_outcomes(&report);
    report_survival(report.page, results, pictures);
    add_epilogues(&report);
    add_scenes(&report);
    add_events(&report);
    page_part(report.page, "The text", "What players read, what they choose, and how they fare.");
    report_script(report.page, results, reasons);
    add_passages(&report);
    add_variants(&report);
    add_responses(&report);
    add_tests(&report);
    page_part(report.page, "Playing again", "How long the game stays new, and what comes back.");
    add_discovery(&report);
    add_repeats(&report);
    report_deck(report.page, results, pictures);
    page_part(report.page, "The numbers", "What the game keeps count of as it goes.");
    report_economy(report.page, results, reasons, pictures);
    page_part(report.page, "Behind the odds", "Who played, and what had to be assumed.");
    add_personas(&report);
    add_rules(&report);
    add_assumptions(&report);
    return report.page;
}
