/* Looks through a batch's figures for what a writer should act on, such as faults, scenes that
 * nobody sees and tests that nobody loses. Each find_ function gathers the items of one kind of
 * finding. */
#include "analysis/report/findings.h"

#include "analysis/report/unseen.h"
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
#include <stdarg.h>
#include <string.h>

/* Odds are judged by the cautious end of their interval, so a short batch claims little. */
static const double NEARLY_ALL_GAMES = 0.95, NEARLY_ALL_TRIES = 0.9, SOME_GAMES = 0.05;
static const double FEW_GAMES = 0.1, FAR_BELOW_ZERO = 100;
enum { MANY_RUNS = 3, MANY_OFFERS = 100, SHORT_GAP = 10, NAME_WIDTH = 80 };

#define OTHER_VALUES "Other values for the assumptions, or the real game, may lead there."

static const Column ITEMS[] = {
    {"name", NULL, COLUMN_TEXT},
    {"text", NULL, COLUMN_TEXT},
    {"scene", NULL, COLUMN_TEXT},
    {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},
    {"command", NULL, COLUMN_TEXT},
    {"verdict", NULL, COLUMN_TEXT},
    {"transcript", NULL, COLUMN_TEXT}, /* last, so that table_set_last can fill it */
    {0},
};

typedef struct {
    const Results *results;
    const FindingOptions *options;
    double games;
    GPtrArray *findings;
    Table *items; /* of the finding that is being gathered */
    const char *last_reason;
} Review;

static void finding_free(gpointer pointer) {
    Finding *finding = pointer;
    g_free(finding->title);
    g_free(finding->text);
    table_free(finding->items);
    g_free(finding);
}

/* The scene that a row of figures is about, or that holds it; or "". */
static const char *scene_of_row(const Table *table, int row) {
    if (table && table_column(table, "in_deck") >= 0) return table_text(table, row, "name");
    return table && table_column(table, "scene") >= 0 ? table_text(table, row, "scene") : "";
}

/* An item with the place of a table's row, if there is a table. */
static void add_row(Review *review, const char *name, const char *text, const Table *table, int row,
                    const char *command, const char *verdict) {
    g_autofree char *fitted = text_fitted(name, NAME_WIDTH);
    table_add_text(review->items, fitted);
    table_add_text(review->items, text);
    table_add_text(review->items, scene_of_row(table, row));
    table_add_text(review->items, table ? table_text(table, row, "file") : "");
    table_add_number(review->items, table ? table_number(table, row, "line") : 0);
    table_add_text(review->items, command);
    table_add_text(review->items, verdict);
    table_add_text(review->items, "");
}

/* Adds such an item to the finding, with the number of a game to replay, or NaN for none. */
static G_GNUC_PRINTF(6, 7) void add_item(Review *review, const char *name, const Table *table,
                                         int row, double game, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *command =
        isnan(game) ? g_strdup("")
                    : g_strdup_printf("sagasim replay %s --game %.0f", review->options->file, game);
    add_row(review, name, text, table, row, command, "");
}

/* Adds an item for something that no game had, with its reason and the command that tells more. */
static G_GNUC_PRINTF(6, 7) void add_unseen(Review *review, const char *name, const Table *table,
                                           int row, StoryTarget target, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *fact = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Reason *reason = reasons_find(review->options->reasons, target);
    if (!reason) {
        add_row(review, name, fact, table, row, "", "");
        return;
    }
    int rows = table_rows(review->items);
    bool repeats = rows && *table_text(review->items, rows - 1, "verdict") &&
                   g_str_equal(review->last_reason, reason->text);
    review->last_reason = reason->text;
    g_autofree char *text =
        g_strconcat(fact, " ", repeats ? "The reason is the same as above." : reason->text, NULL);
    g_autofree char *command =
        g_strdup_printf("sagasim why %s %s", review->options->file, reason->word);
    add_row(review, name, text, table, row, command, reason->verdict);
}

/* Marks the findings from that one on as being of unseen things, and says where their reasons come
 * from. */
static void mark_unseen(Review *review, guint first) {
    const Reasons *reasons = review->options->reasons;
    for (guint i = first; i < review->findings->len; i++) {
        Finding *finding = review->findings->pdata[i];
        finding->is_unseen = true;
        if (!reasons || !reasons->note) continue;
        g_autofree char *text = finding->text;
        finding->text = g_strconcat(text, " ", reasons->note, NULL);
    }
}

/* Makes a finding of the items gathered, if any. Its title is their number, then `one` or `many`.
 */
static G_GNUC_PRINTF(6, 7) void conclude(Review *review, const char *kind, Tone tone,
                                         const char *one, const char *many, const char *format,
                                         ...) {
    int count = table_rows(review->items);
    if (!count) return;
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){kind,
                         tone,
                         g_strdup_printf("%s %s", say_count(count).text, count == 1 ? one : many),
                         g_strdup_vprintf(format, arguments),
                         review->items,
                         false};
    va_end(arguments);
    g_ptr_array_add(review->findings, finding);
    review->items = table_new(ITEMS);
}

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
        add_item(review, table_text(outcomes, row, "name"), outcomes, row, first,
                 "stopped %s game%s (%s). The first was game %.0f.%s%s", say_count(games).text,
                 plural(games), say_share(games / review->games).text, first, trap ? " " : "",
                 trap ? trap : "");
        if (excerpt)
            table_set_last(review->items, row,
                           (Cell){.text = table_keep_text(review->items, excerpt->transcript)});
    }
    conclude(review, "faults", TONE_BAD, "fault stops games", "faults stop games",
             "%s of games broke off before their end.", say_share(stopped / review->games).text);
}

static void find_mistakes(Review *review) {
    g_autoptr(Table) played = mistakes_in_play(review->results);
    for (int row = 0; row < table_rows(played); row++) {
        double games = table_number(played, row, "games_seen");
        add_item(review, table_text(played, row, "scene"), played, row,
                 table_number(played, row, "first_game"), "in %s game%s (%s), %s.",
                 say_count(games).text, plural(games), say_share(games / review->games).text,
                 table_text(played, row, "name"));
    }
    conclude(review, "mistakes_in_play", TONE_WARNING, "likely mistake came up in play",
             "likely mistakes came up in play",
             "Play went on, as it does in the game's own engine.");
    g_autoptr(Table) read = mistakes_in_scripts(review->results);
    for (int row = 0; row < table_rows(read); row++) {
        const char *message = table_text(read, row, "name");
        g_autofree char *kind = g_strdelimit(g_strdup(table_text(read, row, "kind")), "_", ' ');
        g_autofree char *name = g_strconcat(kind, ":", NULL);
        add_item(review, name, read, row, NAN, "%s%s", message,
                 g_str_has_suffix(message, "?") ? "" : ".");
    }
    conclude(review, "mistakes_in_scripts", TONE_WARNING, "likely mistake is in the scripts",
             "likely mistakes are in the scripts",
             "These were found by reading the scripts, whether or not a game came to them.");
}

/* The upper bound on the odds of something that no game of this batch had. */
static Words say_bound(const Review *review) {
    return say_odds(odds_of_games(review->results, (uint64_t[TALLY_GROUPS]){0}).high);
}

static StoryTarget scene_at(const Review *review, const Table *scenes, int row) {
    return (StoryTarget){TARGET_SCENE, catalog_find_scene(review->results->catalog,
                                                          table_text(scenes, row, "name"), NULL)};
}

static void find_unseen(Review *review, const Table *scenes) {
    for (int row = 0; row < table_rows(scenes); row++) {
        if (table_number(scenes, row, "games_seen") > 0 || *assumption_notes_at(scenes, row))
            continue;
        add_unseen(review, table_text(scenes, row, "name"), scenes, row,
                   scene_at(review, scenes, row), "%s",
                   table_number(scenes, row, "triggers_dropped") > 0
                       ? "was triggered, but its condition always failed."
                   : table_number(scenes, row, "in_deck") != 0 ? "was never drawn."
                                                               : "was never reached.");
    }
    conclude(
        review, "never_seen", TONE_WARNING, "scene was never seen", "scenes were never seen",
        "That alone does not prove a scene impossible, but after %s game%s its odds in a game are "
        "very likely below %s.",
        say_count(review->games).text, plural(review->games), say_bound(review).text);
    for (int row = 0; row < table_rows(scenes); row++)
        if (table_number(scenes, row, "games_seen") == 0 && *assumption_notes_at(scenes, row))
            add_unseen(review, table_text(scenes, row, "name"), scenes, row,
                       scene_at(review, scenes, row), "rests on %s.",
                       assumption_notes_at(scenes, row));
    conclude(review, "never_seen_as_assumed", TONE_NOTE,
             "scene was never seen under these assumptions",
             "scenes were never seen under these assumptions", OTHER_VALUES);
}

static void find_unreached_endings(Review *review) {
    const GArray *outcomes = review->results->tally->outcomes;
    const GPtrArray *endings = review->results->catalog->endings;
    g_autoptr(GHashTable) reached = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        if (outcome->kind == OUTCOME_ENDING && outcome_games(outcome))
            g_hash_table_add(reached, outcome->name);
    }
    for (guint i = 0; i < endings->len; i++) {
        if (g_hash_table_contains(reached, endings->pdata[i]) || is_stand_in(endings->pdata[i]) ||
            !catalog_expects_ending(review->results->catalog, (int32_t)i))
            continue;
        g_autofree char *mark = assumption_notes_of(review->results, SUBJECT_ENDING, (int32_t)i);
        add_unseen(review, endings->pdata[i], NULL, 0, (StoryTarget){TARGET_ENDING, (int32_t)i},
                   "was never reached%s%s.", *mark ? " under these assumptions: it rests on " : "",
                   mark);
    }
    conclude(review, "endings_never_reached", TONE_WARNING, "ending was never reached",
             "endings were never reached",
             "For players like these, the odds of such an ending are very likely below %s.",
             say_bound(review).text);
}

static void find_rare(Review *review, Table *scenes) {
    int replays = replays_within_career(review->results, review->options->replays);
    table_sort(scenes, "games_seen", NULL);
    for (int row = 0; row < table_rows(scenes); row++) {
        double seen = table_number(scenes, row, "p_seen");
        if (seen > 0 && table_number(scenes, row, "p_never_in_replays_low") > 0.5)
            add_item(review, table_text(scenes, row, "name"), scenes, row, NAN,
                     "has odds of %s in a game.", say_odds(seen).text);
    }
    conclude(review, "rare", TONE_NOTE, "scene is rare", "scenes are rare",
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
    int32_t scene = scene_at(review, scenes, row).item;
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
        add_item(review, table_text(scenes, row, "name"), scenes, row, NAN,
                 "comes up in %s of games, %s time%s a game.%s", say_share(deals.share.value).text,
                 say_number(deals.per_game).text, plural(deals.per_game),
                 WEIGHT_ADVICE[deck_weight_effect(review->results, deals.scene)]);
    }
    conclude(review, "overexposed", TONE_WARNING, "scene may wear thin", "scenes may wear thin",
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
            add_item(review, table_text(scenes, row, "name"), scenes, row, NAN,
                     "comes back in %s of games, after %s turn%s on average.",
                     say_share(table_number(scenes, row, "p_repeat")).text, say_number(gap).text,
                     plural(gap));
    }
    conclude(review, "repeats_quickly", TONE_WARNING, "scene comes back quickly",
             "scenes come back quickly",
             "Players notice a scene that returns within %d turns or so.", SHORT_GAP);
}

static void add_test(Review *review, const Table *tests, int row) {
    add_item(review, table_text(tests, row, "text"), tests, row, NAN, "was won in %s of %s tries.",
             say_share(table_number(tests, row, "win_rate")).text,
             say_count(table_number(tests, row, "tried")).text);
}

static void find_lopsided_tests(Review *review) {
    g_autoptr(Table) tests = figures_tests(review->results);
    table_sort(tests, "-win_rate", NULL);
    for (int row = 0; row < table_rows(tests); row++)
        if (table_number(tests, row, "win_rate_low") >= NEARLY_ALL_TRIES)
            add_test(review, tests, row);
    conclude(review, "tests_won", TONE_WARNING, "test is nearly always won",
             "tests are nearly always won", "Few players will read what follows a loss.");
    table_sort(tests, "win_rate", NULL);
    for (int row = 0; row < table_rows(tests); row++)
        if (table_number(tests, row, "win_rate_high") <= 1 - NEARLY_ALL_TRIES)
            add_test(review, tests, row);
    conclude(review, "tests_lost", TONE_WARNING, "test is nearly always lost",
             "tests are nearly always lost", "Few players will read what follows a win.");
}

static void gather_unoffered(Review *review, bool assumed) {
    const Catalog *catalog = review->results->catalog;
    g_autoptr(Table) responses = figures_responses(review->results);
    assumption_notes_add(responses, review->results, ROWS_LINES, NOTES_BRIEF);
    for (int row = 0; row < table_rows(responses); row++) {
        int32_t index = catalog_item(catalog, ITEM_RESPONSE, row)->scene;
        if (index < 0 || table_number(responses, row, "offered") > 0) continue;
        const char *mark = assumption_notes_at(responses, row);
        if (!response_is_real(responses, row) || (*mark != '\0') != assumed) continue;
        const Item *scene = catalog_item(catalog, ITEM_SCENE, index);
        double runs =
            (double)tally_count(review->results->tally, scene->counter + SCENE_RUNS).times;
        if (runs > 0)
            add_unseen(review, table_text(responses, row, "label"), responses, row,
                       (StoryTarget){TARGET_RESPONSE, row},
                       "was never offered, though %s ran %s time%s%s%s.", scene->id,
                       say_count(runs).text, plural(runs), assumed ? ". That rests on " : "", mark);
    }
}

static void find_unoffered(Review *review) {
    gather_unoffered(review, false);
    conclude(review, "never_offered", TONE_WARNING, "response was never offered",
             "responses were never offered",
             "The scene came up, but the response's condition never held, or no player took the "
             "way to its menu.");
    if (!review->results->catalog->assumption_use) return;
    gather_unoffered(review, true);
    conclude(review, "never_offered_as_assumed", TONE_NOTE,
             "response was never offered under these assumptions",
             "responses were never offered under these assumptions", OTHER_VALUES);
}

static void find_unread(Review *review) {
    const Results *results = review->results;
    g_autoptr(Table) passages = figures_passages(results);
    double words = 0;
    for (int row = 0; row < table_rows(passages); row++) {
        if (!passage_is_unread(results, row)) continue;
        words += table_number(passages, row, "words");
        g_autofree char *mark = assumption_notes_of(results, SUBJECT_PASSAGE, row);
        add_unseen(review, table_text(passages, row, "text"), passages, row,
                   (StoryTarget){TARGET_PASSAGE, row}, "was never read%s%s.",
                   *mark ? " under these assumptions: it rests on " : "", mark);
    }
    conclude(review, "never_read", TONE_WARNING, "line was never read", "lines were never read",
             "That is %s word%s.", say_count(round(words)).text, plural(round(words)));
}

static void find_untaken(Review *review) {
    const Catalog *catalog = review->results->catalog;
    g_autoptr(Table) responses = figures_responses(review->results);
    for (int row = 0; row < table_rows(responses); row++) {
        const Item *item = catalog_item(catalog, ITEM_RESPONSE, row);
        double offered = table_number(responses, row, "offered");
        if (offered >= MANY_OFFERS && !g_str_equal(item->kind, "input") &&
            !tally_count(review->results->tally, item->counter + RESPONSE_CHOSEN).times)
            add_item(review, item->text, responses, row, NAN, "was offered %s times.",
                     say_count(offered).text);
    }
    conclude(review, "never_taken", TONE_NOTE, "response was never taken",
             "responses were never taken",
             "These players passed over such a response each time, so the report says nothing of "
             "what follows it.");
}

/* The ids of the passages and responses that some game showed. It borrows them. */
static GHashTable *shown_ids(const Results *results) {
    static const ItemKind KINDS[] = {ITEM_PASSAGE, ITEM_RESPONSE};
    GHashTable *ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t k = 0; k < G_N_ELEMENTS(KINDS); k++)
        for (int32_t i = 0; i < catalog_count(results->catalog, KINDS[k]); i++) {
            const Item *item = catalog_item(results->catalog, KINDS[k], i);
            if (tally_count(results->tally, item->counter).times)
                g_hash_table_add(ids, (gpointer)item->id);
        }
    return ids;
}

/* A variant in a line that was never read is no news. */
static void find_unread_variants(Review *review) {
    const Results *results = review->results;
    g_autoptr(Table) variants = figures_variants(results);
    g_autoptr(GHashTable) shown = shown_ids(results);
    for (int row = 0; row < table_rows(variants); row++) {
        if (table_number(variants, row, "games_seen") != 0) continue;
        const char *id = table_text(variants, row, "id"), *bar = strrchr(id, '|');
        g_autofree char *line = g_strndup(id, bar ? (gsize)(bar - id) : 0);
        if (table_number(variants, row, "words") > 0 && g_hash_table_contains(shown, line))
            add_item(review, table_text(variants, row, "text"), variants, row, NAN,
                     "was never read.");
    }
    conclude(review, "variants_never_read", TONE_NOTE, "variant was never read",
             "variants were never read",
             "The line came up, but its text never varied in this way.");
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
        add_item(review, catalog->tracked->pdata[tracked], NULL, 0, NAN,
                 "ends below 0 in %s of games, and as low as %s, though its median is %s.",
                 say_share(below / review->games).text, say_number(ends->least).text,
                 say_number(median).text);
    }
    conclude(review, "below_zero", TONE_NOTE, "value can end far below 0",
             "values can end far below 0",
             "If such a value is a count of people or things, nothing stops it at 0.");
}

static void find_defaults(Review *review) {
    g_autoptr(Table) assumptions = figures_assumptions(review->results);
    table_sort(assumptions, "-games_read", NULL);
    for (int row = 0; row < table_rows(assumptions); row++) {
        double games = table_number(assumptions, row, "games_read");
        if (games > 0 && table_number(assumptions, row, "default") != 0)
            add_item(review, table_text(assumptions, row, "name"), assumptions, row, NAN,
                     "was taken to be %s, in %s of games.", table_text(assumptions, row, "value"),
                     say_share(games / review->games).text);
    }
    conclude(review, "default_assumptions", TONE_WARNING, "assumption was left to its default",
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
            add_item(review, text, rules, row, NAN, "ran out, or did not fit a menu.");
        else if (table_number(rules, row, "matched") == 0)
            add_item(review, text, rules, row, NAN, "never matched.");
    }
    conclude(review, "idle_rules", TONE_WARNING, "rule of the chooser was not followed",
             "rules of the chooser were not followed",
             "The simulated players may not be the ones that you meant.");
}

GPtrArray *findings_of(const Results *results, const FindingOptions *options) {
    GPtrArray *findings = g_ptr_array_new_with_free_func(finding_free);
    if (!tally_games(results->tally)) return findings;
    Review review = {results,  options,          (double)tally_games(results->tally),
                     findings, table_new(ITEMS), ""};
    g_autoptr(Table) scenes =
        figures_scenes(results, replays_within_career(results, options->replays));
    table_keep_if(scenes, scene_is_visible);
    assumption_notes_add(scenes, results, ROWS_SCENES, NOTES_BRIEF);
    find_faults(&review);
    find_mistakes(&review);
    guint first_unseen = findings->len;
    find_unseen(&review, scenes);
    find_unreached_endings(&review);
    mark_unseen(&review, first_unseen);
    find_overexposed(&review, scenes);
    find_repeats(&review, scenes);
    find_lopsided_tests(&review);
    guint first_unoffered = findings->len;
    find_unoffered(&review);
    find_unread(&review);
    mark_unseen(&review, first_unoffered);
    find_defaults(&review);
    find_idle_rules(&review);
    find_below_zero(&review);
    find_untaken(&review);
    find_unread_variants(&review);
    find_rare(&review, scenes);
    table_free(review.items);
    return findings;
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
