/* Looks through a batch's figures for what a writer should act on, such as faults, scenes that come
 * too often and tests that nobody loses. Each find_ function gathers the items of one kind of
 * finding. */
#include "analysis/report/findings.h"

#include "analysis/report/review.h"
#include "analysis/stats/deck_health.h"
#include "analysis/stats/exposure.h"
#include "analysis/stats/figures.h"
#include "analysis/show/assumption_notes.h"
#include "analysis/show/mistakes.h"
#include "analysis/stats/odds.h"
#include "analysis/show/rules.h"
#include "analysis/show/stops.h"
#include "analysis/show/wording.h"

#include <math.h>

/* Odds are judged by the cautious end of their interval, so a short batch claims little. */
static const double NEARLY_ALL_GAMES = 0.95, NEARLY_ALL_TRIES = 0.9, SOME_GAMES = 0.05;
static const double FEW_GAMES = 0.1, FAR_BELOW_ZERO = 100;
enum { MANY_RUNS = 3, SHORT_GAP = 10 };

static const Excerpt *excerpt_of(const Review *review, double game) {
    const GArray *excerpts = review->options->excerpts;
    for (guint i = 0; excerpts && i < excerpts->len; i++)
        if ((double)g_array_index(excerpts, Excerpt, i).game == game)
            return &g_array_index(excerpts, Excerpt, i);
    return NULL;
}

static void find_faults(Review *review) {
    g_autoptr(Table) outcomes = stops_outcomes(review->results);
    stops_keep(outcomes);
    double stopped = 0;
    for (int row = 0; row < table_rows(outcomes); row++) {
        double games = table_number(outcomes, row, "games");
        double first = table_number(outcomes, row, "first_game");
        const Excerpt *excerpt = excerpt_of(review, first);
        const char *trap = excerpt ? excerpt->trap : NULL;
        stopped += games;
        review_add(review, table_text(outcomes, row, "name"), outcomes, row, first,
                   "stopped %s game%s (%s). The first was game %.0f.%s%s", say_count(games).text,
                   plural(games), say_share(games / review->games).text, first, trap ? " " : "",
                   trap ? trap : "");
        if (excerpt)
            table_set_last(review->items, row,
                           (Cell){.text = table_keep_text(review->items, excerpt->transcript)});
    }
    review_conclude(review, "faults", TONE_BAD, "fault stops games", "faults stop games",
                    "%s of games broke off before their end.",
                    say_share(stopped / review->games).text);
}

static void find_mistakes(Review *review) {
    g_autoptr(Table) played = mistakes_in_play(review->results);
    for (int row = 0; row < table_rows(played); row++) {
        double games = table_number(played, row, "games_seen");
        review_add(review, table_text(played, row, "scene"), played, row,
                   table_number(played, row, "first_game"), "in %s game%s (%s), %s.",
                   say_count(games).text, plural(games), say_share(games / review->games).text,
                   table_text(played, row, "name"));
    }
    review_conclude(review, "mistakes_in_play", TONE_WARNING, "likely mistake came up in play",
                    "likely mistakes came up in play",
                    "Play went on, as it does in the game's own engine.");
    g_autoptr(Table) read = mistakes_in_scripts(review->results);
    for (int row = 0; row < table_rows(read); row++) {
        const char *message = table_text(read, row, "name");
        g_autofree char *kind = g_strdelimit(g_strdup(table_text(read, row, "kind")), "_", ' ');
        g_autofree char *name = g_strconcat(kind, ":", NULL);
        review_add(review, name, read, row, NAN, "%s%s", message,
                   g_str_has_suffix(message, "?") ? "" : ".");
    }
    review_conclude(review, "mistakes_in_scripts", TONE_WARNING, "likely mistake is in the scripts",
                    "likely mistakes are in the scripts",
                    "These were found by reading the scripts, whether or not a game came to them.");
}

static void find_rare(Review *review, Table *scenes) {
    int replays = replays_within_career(review->results, review->options->replays);
    table_sort(scenes, "games_seen", NULL);
    for (int row = 0; row < table_rows(scenes); row++) {
        double seen = table_number(scenes, row, "p_seen");
        if (seen > 0 && table_number(scenes, row, "p_never_in_replays_low") > 0.5)
            review_add(review, table_text(scenes, row, "name"), scenes, row, NAN,
                       "has odds of %s in a game.", say_odds(seen).text);
    }
    review_conclude(review, "rare", TONE_NOTE, "scene is rare", "scenes are rare",
                    "After %d game%s, most players would still not have met such a scene.", replays,
                    plural(replays));
}

/* A story that goes by choices has no deck: its one card is where it starts. */
static bool has_deck(const Results *results) { return !catalog_runs_by_choices(results->catalog); }

bool findings_need_deals(const Results *results, int32_t scene) {
    const Item *item = catalog_item(results->catalog, ITEM_SCENE, scene);
    if (!has_deck(results) || !(item->flags & ITEM_IN_DECK)) return false;
    Count runs = tally_count(results->tally, item->counter + SCENE_RUNS);
    double games = (double)tally_games(results->tally);
    return runs.times && ((double)runs.games >= NEARLY_ALL_GAMES * games ||
                          (double)(runs.times - runs.games) >= SOME_GAMES * games);
}

/* Where draws were not counted, runs stand for them. A scene that only ever came back within the
 * same turn is taken to have been dealt once. */
static Deals deals_at(const Review *review, const Table *scenes, int row) {
    int32_t scene = review_scene_at(review, scenes, row);
    const Deals *counted = reasons_deals(review->options->reasons, scene);
    if (counted) return *counted;
    const char *runs = table_number(scenes, row, "mean_gap") == 0 ? "games_seen" : "runs";
    return (Deals){scene,
                   table_number(scenes, row, runs) / review->games,
                   {table_number(scenes, row, "p_seen"), table_number(scenes, row, "p_seen_low"),
                    table_number(scenes, row, "p_seen_high")}};
}

static const char *const WEIGHT_ADVICE[] = {
    [WEIGHT_UNKNOWN] = "",
    [WEIGHT_HELPS] = " A lower weight would make it rarer.",
    [WEIGHT_NO_RIVAL] = " It is mostly drawn because nothing else is eligible.",
    [WEIGHT_RUNS_EMPTY] = " The deck often runs empty, so little else can take its place.",
};

static void find_overexposed(Review *review, Table *scenes) {
    table_sort(scenes, "-runs", NULL);
    if (!has_deck(review->results)) return;
    for (int row = 0; row < table_rows(scenes); row++) {
        if (table_number(scenes, row, "in_deck") == 0) continue;
        Deals deals = deals_at(review, scenes, row);
        if (deals.per_game < MANY_RUNS && deals.share.low < NEARLY_ALL_GAMES) continue;
        review_add(review, table_text(scenes, row, "name"), scenes, row, NAN,
                   "comes up in %s of games, %s time%s a game.%s",
                   say_share(deals.share.value).text, say_number(deals.per_game).text,
                   plural(deals.per_game),
                   WEIGHT_ADVICE[deck_weight_effect(review->results, deals.scene)]);
    }
    review_conclude(
        review, "overexposed", TONE_WARNING, "scene may wear thin", "scenes may wear thin",
        "The deck deals such a scene in nearly every game, or at least %d times in an average "
        "one. A stricter condition, or more scenes to draw from, would keep it fresh.",
        MANY_RUNS);
}

static void find_repeats(Review *review, Table *scenes) {
    table_sort(scenes, "mean_gap", NULL);
    for (int row = 0; row < table_rows(scenes); row++) {
        if (table_number(scenes, row, "in_deck") == 0 ||
            !(table_number(scenes, row, "p_repeat_low") >= SOME_GAMES))
            continue;
        /* These figures are per game. A return that the deck did not deal is the player's or the
         * author's own doing, so the turns that passed are shared only among the returns that it
         * dealt. */
        Deals deals = deals_at(review, scenes, row);
        double dealt_again = deals.per_game - deals.share.value;
        double returns =
            (table_number(scenes, row, "runs") - table_number(scenes, row, "games_seen")) /
            review->games;
        if (dealt_again < SOME_GAMES) continue;
        double gap = table_number(scenes, row, "mean_gap");
        if (reasons_deals(review->options->reasons, deals.scene))
            gap *= MAX(returns / dealt_again, 1);
        if (gap <= SHORT_GAP)
            review_add(review, table_text(scenes, row, "name"), scenes, row, NAN,
                       "comes back in %s of games, after %s turn%s on average.",
                       say_share(table_number(scenes, row, "p_repeat")).text, say_number(gap).text,
                       plural(gap));
    }
    review_conclude(review, "repeats_quickly", TONE_WARNING, "scene comes back quickly",
                    "scenes come back quickly",
                    "Players notice a scene that returns within %d turns or so.", SHORT_GAP);
}

static void add_test(Review *review, const Table *tests, int row) {
    review_add(review, table_text(tests, row, "text"), tests, row, NAN,
               "was won in %s of %s tries.", say_share(table_number(tests, row, "win_rate")).text,
               say_count(table_number(tests, row, "tried")).text);
}

static void find_lopsided_tests(Review *review) {
    g_autoptr(Table) tests = figures_tests(review->results);
    table_sort(tests, "-win_rate", NULL);
    for (int row = 0; row < table_rows(tests); row++)
        if (table_number(tests, row, "win_rate_low") >= NEARLY_ALL_TRIES)
            add_test(review, tests, row);
    review_conclude(review, "tests_won", TONE_WARNING, "test is nearly always won",
                    "tests are nearly always won", "Few players will read what follows a loss.");
    table_sort(tests, "win_rate", NULL);
    for (int row = 0; row < table_rows(tests); row++)
        if (table_number(tests, row, "win_rate_high") <= 1 - NEARLY_ALL_TRIES)
            add_test(review, tests, row);
    review_conclude(review, "tests_lost", TONE_WARNING, "test is nearly always lost",
                    "tests are nearly always lost", "Few players will read what follows a win.");
}

/* A value that may well be negative, such as a mood or a balance, is so in many games or is never
 * far from 0. One that nearly always ends well above it is more likely a count with no floor. */
static void find_below_zero(Review *review) {
    const Catalog *catalog = review->results->catalog;
    for (int32_t tracked = 0; tracked < (int32_t)catalog->tracked->len; tracked++) {
        const Histogram *ends =
            &review->results->tally
                 ->histograms[catalog_cell(catalog, catalog->point_count, tracked)];
        if (!ends->used || ends->least > -FAR_BELOW_ZERO) continue;
        g_autofree Bin *bins = histogram_bins(ends);
        double below = 0, games = 0, median = 0;
        for (uint32_t i = 0; i < ends->used; i++) {
            games += (double)bins[i].count;
            if (bins[i].value < 0) below += (double)bins[i].count;
        }
        histogram_quantiles(ends, &(double){0.5}, &median, 1);
        if (below > FEW_GAMES * games || median < FAR_BELOW_ZERO || ends->least > -median / 2)
            continue;
        review_add(review, catalog->tracked->pdata[tracked], NULL, 0, NAN,
                   "ends below 0 in %s of games, and as low as %s, though its median is %s.",
                   say_share(below / review->games).text, say_number(ends->least).text,
                   say_number(median).text);
    }
    review_conclude(review, "below_zero", TONE_NOTE, "value can end far below 0",
                    "values can end far below 0",
                    "If such a value is a count of people or things, nothing stops it at 0.");
}

static void find_defaults(Review *review) {
    g_autoptr(Table) assumptions = figures_assumptions(review->results);
    table_sort(assumptions, "-games_read", NULL);
    for (int row = 0; row < table_rows(assumptions); row++) {
        double games = table_number(assumptions, row, "games_read");
        if (games > 0 && table_number(assumptions, row, "default") != 0)
            review_add(review, table_text(assumptions, row, "name"), assumptions, row, NAN,
                       "was taken to be %s, in %s of games.", table_text(assumptions, row, "value"),
                       say_share(games / review->games).text);
    }
    review_conclude(
        review, "default_assumptions", TONE_WARNING, "assumption was left to its default",
        "assumptions were left to their defaults",
        "The scripts ask what only the game's own engine knows, so these odds rest on a "
        "guess. Give a better one in game.yaml.");
}

static void find_idle_rules(Review *review) {
    g_autoptr(Table) rules = figures_rules(review->results);
    for (int row = 0; row < table_rows(rules); row++) {
        const char *text = table_text(rules, row, "text");
        if (table_number(rules, row, "built_in") != 0) continue;
        if (g_str_equal(table_text(rules, row, "kind"), "choices") &&
            table_number(rules, row, "set_aside") > 0)
            review_add(review, text, rules, row, NAN, "ran out, or did not fit a menu.");
        else if (table_number(rules, row, "matched") == 0)
            review_add(review, text, rules, row, NAN, "never matched.");
    }
    review_conclude(review, "idle_rules", TONE_WARNING, "rule of the chooser was not followed",
                    "rules of the chooser were not followed",
                    "The simulated players may not be the ones that you meant.");
}

GPtrArray *findings_of(const Results *results, const FindingOptions *options) {
    Review review = review_begin(results, options);
    if (!tally_games(results->tally)) return review_end(&review);
    g_autoptr(Table) scenes =
        figures_scenes(results, replays_within_career(results, options->replays));
    table_keep_if(scenes, scene_is_visible);
    assumption_notes_add(scenes, results, ROWS_SCENES, NOTES_BRIEF);
    find_faults(&review);
    find_mistakes(&review);
    review_unseen_scenes(&review, scenes);
    find_overexposed(&review, scenes);
    find_repeats(&review, scenes);
    find_lopsided_tests(&review);
    review_unseen_text(&review);
    find_defaults(&review);
    find_idle_rules(&review);
    find_below_zero(&review);
    review_unseen_details(&review);
    find_rare(&review, scenes);
    return review_end(&review);
}

json_t *findings_to_json(const GPtrArray *findings) {
    json_t *json = json_array();
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        json_array_append_new(json, json_pack("{ss ss ss so}", "kind", finding->kind, "title",
                                              finding->title, "text", finding->text, "items",
                                              table_to_json(finding->items)));
    }
    return json;
}
