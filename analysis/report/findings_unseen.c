/* The findings of what no game had, kind by kind, each item with its reason where there is one.
 * unseen.c groups the same things by their cause. */
#include "analysis/report/review.h"
#include "analysis/report/unseen.h"
#include "analysis/show/assumption_notes.h"
#include "analysis/show/wording.h"
#include "analysis/stats/exposure.h"
#include "analysis/stats/figures.h"
#include "analysis/stats/odds.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { MANY_OFFERS = 100, CONTEXT_WIDTH = 120 };

#define OTHER_VALUES "Other values for the assumptions, or the real game, may lead there."

/* Adds an item for something that no game had, with its reason and the command that tells more. */
static G_GNUC_PRINTF(6, 7) void add_unseen(Review *review, const char *name, const Table *table,
                                           int row, StoryTarget target, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *fact = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Reason *reason = reasons_find(review->options->reasons, target);
    if (!reason) {
        review_add_row(review, name, fact, table, row, "", "");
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
    review_add_row(review, name, text, table, row, command, reason->verdict);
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

/* The upper bound on the odds of something that no game of this batch had. */
static Words say_bound(const Review *review) {
    return say_odds(odds_of_games(review->results, (uint64_t[TALLY_GROUPS]){0}).high);
}

static void find_unseen(Review *review, const Table *scenes) {
    for (int row = 0; row < table_rows(scenes); row++) {
        if (table_number(scenes, row, "games_seen") > 0 || *assumption_notes_at(scenes, row))
            continue;
        add_unseen(review, table_text(scenes, row, "name"), scenes, row,
                   (StoryTarget){TARGET_SCENE, review_scene_at(review, scenes, row)}, "%s",
                   table_number(scenes, row, "triggers_dropped") > 0
                       ? "was triggered, but its condition always failed."
                   : table_number(scenes, row, "in_deck") != 0 ? "was never drawn."
                                                               : "was never reached.");
    }
    review_conclude(
        review, "never_seen", TONE_WARNING, "scene was never seen", "scenes were never seen",
        "That alone does not prove a scene impossible, but after %s game%s its odds in a game are "
        "very likely below %s.",
        say_count(review->games).text, plural(review->games), say_bound(review).text);
    for (int row = 0; row < table_rows(scenes); row++)
        if (table_number(scenes, row, "games_seen") == 0 && *assumption_notes_at(scenes, row))
            add_unseen(review, table_text(scenes, row, "name"), scenes, row,
                       (StoryTarget){TARGET_SCENE, review_scene_at(review, scenes, row)},
                       "rests on %s.", assumption_notes_at(scenes, row));
    review_conclude(review, "never_seen_as_assumed", TONE_NOTE,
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
    review_conclude(review, "endings_never_reached", TONE_WARNING, "ending was never reached",
                    "endings were never reached",
                    "For players like these, the odds of such an ending are very likely below %s.",
                    say_bound(review).text);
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
    review_conclude(
        review, "never_offered", TONE_WARNING, "response was never offered",
        "responses were never offered",
        "The scene came up, but the response's condition never held, or no player took the "
        "way to its menu.");
    if (!review->results->catalog->assumption_use) return;
    gather_unoffered(review, true);
    review_conclude(review, "never_offered_as_assumed", TONE_NOTE,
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
    review_conclude(review, "never_read", TONE_WARNING, "line was never read",
                    "lines were never read", "That is %s word%s.", say_count(round(words)).text,
                    plural(round(words)));
}

static void find_untaken(Review *review) {
    const Catalog *catalog = review->results->catalog;
    g_autoptr(Table) responses = figures_responses(review->results);
    for (int row = 0; row < table_rows(responses); row++) {
        const Item *item = catalog_item(catalog, ITEM_RESPONSE, row);
        double offered = table_number(responses, row, "offered");
        if (offered >= MANY_OFFERS && !g_str_equal(item->kind, "input") &&
            !tally_count(review->results->tally, item->counter + RESPONSE_CHOSEN).times)
            review_add(review, item->text, responses, row, NAN, "was offered %s times.",
                       say_count(offered).text);
    }
    review_conclude(
        review, "never_taken", TONE_NOTE, "response was never taken", "responses were never taken",
        "These players passed over such a response each time, so the report says nothing of "
        "what follows it.");
}

/* The passages and responses that some game showed, by their ids. It borrows them. */
static GHashTable *shown_lines(const Results *results) {
    static const ItemKind KINDS[] = {ITEM_PASSAGE, ITEM_RESPONSE};
    GHashTable *lines = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t k = 0; k < G_N_ELEMENTS(KINDS); k++)
        for (int32_t i = 0; i < catalog_count(results->catalog, KINDS[k]); i++) {
            Item *item = catalog_item(results->catalog, KINDS[k], i);
            if (tally_count(results->tally, item->counter).times)
                g_hash_table_insert(lines, (gpointer)item->id, item);
        }
    return lines;
}

/* A variant in a line that was never read is no news. */
static void find_unread_variants(Review *review) {
    g_autoptr(Table) variants = figures_variants(review->results);
    g_autoptr(GHashTable) shown = shown_lines(review->results);
    table_sort(variants, "-words", NULL);
    for (int row = 0; row < table_rows(variants); row++) {
        if (table_number(variants, row, "games_seen") != 0 ||
            table_number(variants, row, "words") == 0)
            continue;
        const char *id = table_text(variants, row, "id"), *bar = strrchr(id, '|');
        g_autofree char *line_id = g_strndup(id, bar ? (gsize)(bar - id) : 0);
        const Item *line = g_hash_table_lookup(shown, line_id);
        if (!line) continue;
        g_autofree char *context = text_fitted(line->text, CONTEXT_WIDTH);
        review_add(review, table_text(variants, row, "text"), variants, row, NAN,
                   "was never read in: %s", context);
    }
    review_conclude(review, "variants_never_read", TONE_NOTE, "variant was never read",
                    "variants were never read",
                    "The line came up, but its text never varied in this way.");
}

/* Tags and labels go with their lines, which have their own finding. */
static void find_untold_signals(Review *review) {
    g_autoptr(Table) signals = figures_details(review->results, ITEM_SIGNAL);
    for (int row = 0; row < table_rows(signals); row++) {
        const char *kind = table_text(signals, row, "kind");
        if (table_number(signals, row, "games_seen") == 0 && !g_str_equal(kind, "tag") &&
            !g_str_equal(kind, "label"))
            review_add(review, table_text(signals, row, "name"), signals, row, NAN,
                       "came in no game.");
    }
    review_conclude(review, "signals_never_told", TONE_NOTE, "signal was never sent",
                    "signals were never sent",
                    "The story can tell the game's engine of these, and never did.");
}

void review_unseen_scenes(Review *review, const Table *scenes) {
    guint first = review->findings->len;
    find_unseen(review, scenes);
    find_unreached_endings(review);
    mark_unseen(review, first);
}

void review_unseen_text(Review *review) {
    guint first = review->findings->len;
    find_unoffered(review);
    find_unread(review);
    mark_unseen(review, first);
}

void review_unseen_details(Review *review) {
    find_untaken(review);
    find_unread_variants(review);
    find_untold_signals(review);
}
