/* Tests each figure of two batches for a difference, and ranks what changed. Batches that share
 * their dice get paired tests (McNemar's, or Student's on the groups). Bonferroni's correction
 * bounds the odds of any false alarm among all the figures. */
#include "analysis/compare/compare.h"

#include "analysis/compare/compare_figures.h"
#include "analysis/stats/rare_payouts.h"
#include "model/util/diagnostics.h"
#include "model/util/text.h"
#include "model/program/scheme.h"

enum { OFTEN = 2 }; /* runs of a scene in a game */

const AspectInfo ASPECT_INFO[ASPECTS] = {
    [ASPECT_SCENE] = {"scene_seen", "seen in games", true},
    [ASPECT_RUNS] = {"scene_runs", "runs per game", false},
    [ASPECT_PASSAGE] = {"passage_read", "read per visit", false},
    [ASPECT_OFFERED] = {"response_offered", "offered per visit", false},
    [ASPECT_RESPONSE] = {"response_chosen", "chosen when offered", true},
    [ASPECT_TEST] = {"test_won", "won when tried", true},
    [ASPECT_OUTCOME] = {"outcome", "ends games", true},
    [ASPECT_FAULT] = {"fault", "stops games", true},
    [ASPECT_EPILOGUE] = {"epilogue_offered", "offered in games", true},
    [ASPECT_SIGNAL] = {"signal_seen", "seen in games", true},
    [ASPECT_MEAN] = {"tracked_mean", "mean", false},
    [ASPECT_SPREAD] = {"tracked_spread", "spread", false},
    [ASPECT_GENERATION_MEAN] = {"generation_mean", "mean", false},
    [ASPECT_GENERATION_REACHED] = {"generation_reached", "reached in games", true},
    [ASPECT_GENERATION_LENGTH] = {"generation_length", "mean", false},
    [ASPECT_GENERATION_NEW] = {"generation_new", "share of scenes", true},
    [ASPECT_GENERATION_SCENE] = {"generation_scene", "seen in games", true},
};

/* Settings */

static const char *stored_scheme(const Results *results) {
    return results->random_scheme ? results->random_scheme : RANDOM_SCHEME;
}

static uint64_t games_played(const Results *results) {
    return tally_games(results->tally) + results->tally->passed_over;
}

static void warn_if_unlike(Comparison *comparison, const char *what, const char *old,
                           const char *new) {
    if (!old || !*old) old = "none";
    if (!new || !*new) new = "none";
    if (!g_str_equal(old, new))
        g_ptr_array_add(comparison->warnings,
                        g_strdup_printf("The results differ in %s: %s in the old, %s in the new.",
                                        what, old, new));
}

static void warn_if_unequal(Comparison *comparison, const char *what, int32_t old, int32_t new) {
    g_autofree char *was = g_strdup_printf("%d", old), *is = g_strdup_printf("%d", new);
    warn_if_unlike(comparison, what, old ? was : NULL, new ? is : NULL);
}

static char *settings_of(const Options *options) {
    GString *text = g_string_new("");
    for (guint i = 0; i < options->set->len; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", (char *)options->set->pdata[i]);
    return g_string_free(text, FALSE);
}

static void warn_of_settings(Comparison *comparison, const Results *old, const Results *new) {
    const Options *was = old->options, *is = new->options;
    g_autofree char *old_set = settings_of(was), *new_set = settings_of(is);
    const char *old_digest = old->catalog->chooser_digest,
               *new_digest = new->catalog->chooser_digest;
    /* One chooser file has two paths when each version has its own folder. */
    if (!*old_digest || !g_str_equal(old_digest, new_digest))
        warn_if_unlike(comparison, "--chooser", was->chooser, is->chooser);
    if (g_str_equal(was->chooser, is->chooser) && !g_str_equal(old_digest, new_digest))
        g_ptr_array_add(comparison->warnings,
                        g_strdup_printf("The chooser %s was edited between the two.", is->chooser));
    guint earlier = comparison->warnings->len;
    warn_if_unlike(comparison, "--set", old_set, new_set);
    if (comparison->warnings->len > earlier)
        comparison->set_warning = comparison->warnings->pdata[earlier];
    warn_if_unlike(comparison, "--start", was->start, is->start);
    warn_if_unlike(comparison, "--given", was->given, is->given);
    warn_if_unlike(comparison, "--persona", old->persona, new->persona);
    warn_if_unequal(comparison, "--turns", was->turns, is->turns);
    warn_if_unequal(comparison, "--career", was->career, is->career);
    warn_if_unequal(comparison, "--max-choices", was->max_choices, is->max_choices);
    warn_if_unlike(comparison, "the test formula", old->catalog->test_formula,
                   new->catalog->test_formula);
    if (was->turns == is->turns)
        warn_if_unlike(comparison, "a game's length", old->catalog->length, new->catalog->length);
}

static bool same_dice(const Results *old, const Results *new) {
    return schemes_share_dice(stored_scheme(old), stored_scheme(new)) &&
           old->options->seed == new->options->seed;
}

/* Careers of two lengths put one game in different groups, so those cannot be set side by side. */
static bool can_pair(const Results *old, const Results *new) {
    return same_dice(old, new) && old->options->career == new->options->career;
}

static char *pairing_of(const Results *old, const Results *new) {
    const Options *was = old->options, *is = new->options;
    if (!schemes_share_dice(stored_scheme(old), stored_scheme(new)))
        return g_strdup_printf("the random schemes differ (%s and %s)", stored_scheme(old),
                               stored_scheme(new));
    if (was->seed != is->seed)
        return g_strdup_printf("the seeds differ (%" G_GUINT64_FORMAT " and %" G_GUINT64_FORMAT ")",
                               was->seed, is->seed);
    if (was->career != is->career)
        return g_strdup_printf("the careers differ (%d and %d)", was->career, is->career);
    if (games_played(old) == games_played(new))
        return g_strdup("both played the same games with the same seed");
    return g_strdup("the larger batch begins with the games of the smaller");
}

/* Whether the two results are of the same game at all. Sharing a built-in world's scripts does not
 * show that, unless one game has no scripts of its own. */
static bool have_common_scenes(const Results *old, const Results *new, const Matching *matching) {
    bool own[SIDES] = {false, false}, any = false;
    for (int side = 0; side < SIDES; side++) {
        const Catalog *catalog = (side == OLD ? old : new)->catalog;
        const int32_t *other = (side == OLD ? matching->new_of : matching->old_of)[ITEM_SCENE];
        for (int32_t i = 0; i < catalog_count(catalog, ITEM_SCENE); i++) {
            bool written = !(catalog_item(catalog, ITEM_SCENE, i)->flags & ITEM_BUILT_IN);
            if (written && other[i] >= 0) return true;
            own[side] |= written;
            any |= other[i] >= 0;
        }
    }
    return any && !(own[OLD] && own[NEW]);
}

/* Judging */

/* Whether the batches can be paired game by game. Under --given they count different games, so only
 * their groups pair fairly. */
static bool has_every_pair(const Comparing *c) {
    for (int side = 0; side < SIDES; side++)
        if (!c->rows[side] || (uint64_t)c->rows[side]->count != games_played(c->results[side]))
            return false;
    return c->rows[OLD]->count == c->rows[NEW]->count && !c->results[OLD]->options->given &&
           !c->results[NEW]->options->given;
}

static Difference test_figure(const Comparing *c, const Figure *figure, double tail) {
    const Results *old = c->results[OLD], *new = c->results[NEW];
    double games[SIDES] = {(double)c->comparison->old_games, (double)c->comparison->new_games};
    double career = MAX(old->options->career, new->options->career);
    bool by_game = figure->of_games && career == 1;
    if (by_game && !c->comparison->paired)
        return difference_of_shares(round(group_mean(&figure->sums[OLD]) * games[OLD]), games[OLD],
                                    round(group_mean(&figure->sums[NEW]) * games[NEW]), games[NEW],
                                    tail);
    /* A game's row does not say which signals it told. */
    if (by_game && has_every_pair(c) && figure->change.measure != ASPECT_SIGNAL &&
        figure->change.measure != ASPECT_EPILOGUE)
        return difference_of_pairs((double)figure->discord.only[NEW],
                                   (double)figure->discord.only[OLD], games[NEW], tail);
    /* Shared dice can drive batches apart as well as together, as when responses swap places. */
    double played = (double)games_played(old) / (double)games_played(new);
    Grouping grouping = {c->comparison->paired,
                         same_dice(old, new) ? sqrt(fmin(played, 1 / played)) : 0,
                         figure->step * career};
    return difference_of_groups(&figure->sums[OLD], &figure->sums[NEW], grouping, tail);
}

static bool is_tracked(Aspect measure) {
    return measure == ASPECT_MEAN || measure == ASPECT_SPREAD || measure == ASPECT_GENERATION_MEAN;
}

static Change change_of(const Figure *figure, Difference difference) {
    Change change = figure->change;
    change.old = group_mean(&figure->sums[OLD]);
    change.new = group_mean(&figure->sums[NEW]);
    change.low = difference.low;
    change.high = difference.high;
    if (change.measure == ASPECT_SPREAD) {
        change.old = sqrt(change.old);
        change.new = sqrt(change.new);
        change.low = fmax(change.low / (change.old + change.new), -change.old);
        change.high /= change.old + change.new;
    } else if (ASPECT_INFO[change.measure].share) {
        change.low = fmax(change.low, -1);
        change.high = fmin(change.high, 1);
    }
    double larger = fmax(fabs(change.old), fabs(change.new));
    double scale = !is_tracked(change.measure) ? fmax(1, larger)
                   : figure->scale > 0         ? figure->scale
                                               : larger;
    change.size = fabs(change.new - change.old) / scale;
    double *values[] = {&change.old, &change.new, &change.low, &change.high};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) *values[i] = ldexp(*values[i], figure->power);
    return change;
}

static int64_t first_counted(const Results *results) {
    int64_t first = NO_GAME;
    for (guint i = 0; i < results->tally->outcomes->len; i++)
        first = MIN(first, g_array_index(results->tally->outcomes, Outcome, i).first_game);
    return first;
}

/* The game whose final value moved furthest the same way. */
static void choose_tracked_game(const Comparing *c, Change *change) {
    double furthest = 0;
    change->game = first_counted(c->results[NEW]);
    for (int32_t row[SIDES] = {0}; compare_align(c, row); row[OLD]++, row[NEW]++) {
        const Rows *old = c->rows[OLD], *new = c->rows[NEW];
        double moved = new->finals[(int64_t)row[NEW] * new->tracked_count + change->new_index] -
                       old->finals[(int64_t)row[OLD] * old->tracked_count + change->old_index];
        if (change->measure == ASPECT_SPREAD)
            moved = fabs(moved);
        else if (change->new < change->old)
            moved = -moved;
        if (!(moved > furthest)) continue;
        furthest = moved;
        change->game = new->game[row[NEW]];
        change->game_differs = true;
    }
}

static void choose_game(const Comparing *c, const Figure *figure, Change *change) {
    int more = change->new > change->old ? NEW : OLD;
    if (is_tracked(change->measure)) {
        choose_tracked_game(c, change);
    } else if (figure->discord.only[more]) {
        change->game = figure->discord.first[more];
        change->game_differs = true;
    } else {
        change->game = figure->first[more];
        change->game_differs = c->comparison->paired && !c->results[!more]->options->given &&
                               change->game < figure->first[!more] &&
                               (uint64_t)change->game < games_played(c->results[!more]);
    }
}

/* Whether two changes are reported as one. All the points of a tracked value are, and all the
 * generations of a figure. So are a scene's
 * odds and its runs, unless the scene comes so often that its odds have little room to move. */
static bool one_change(const Change *a, const Change *b) {
    if (a->old_index != b->old_index || a->new_index != b->new_index) return false;
    return (a->measure >= ASPECT_MEAN && a->measure == b->measure) ||
           (a->measure == ASPECT_SCENE && b->measure == ASPECT_RUNS &&
            fmin(b->old, b->new) < OFTEN);
}

static void record(const Comparing *c, const Figure *figure, Change change) {
    GArray *changes = c->comparison->changes;
    Change *last = changes->len ? &g_array_index(changes, Change, changes->len - 1) : NULL;
    if (last && one_change(last, &change)) {
        bool shown = last->size >= c->comparison->settings.min_effect;
        if (change.size < last->size || (change.measure == ASPECT_RUNS && shown)) return;
        g_array_set_size(changes, changes->len - 1);
    }
    choose_game(c, figure, &change);
    g_array_append_val(changes, change);
}

static gint rising(gconstpointer one, gconstpointer other) {
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

static gint largest_first(gconstpointer one, gconstpointer other) {
    return rising(&((const Change *)other)->size, &((const Change *)one)->size);
}

static bool is_identical(const Figure *figure) {
    const GroupSums *old = &figure->sums[OLD], *new = &figure->sums[NEW];
    for (int g = 0; g < TALLY_GROUPS; g++)
        if (old->sum[g] != new->sum[g] || old->count[g] != new->count[g]) return false;
    return figure->discord.only[OLD] == 0;
}

static bool lists_scene(const GArray *scenes, const char *name) {
    for (guint i = 0; i < scenes->len; i++)
        if (g_str_equal(g_array_index(scenes, SceneChange, i).name, name)) return true;
    return false;
}

/* Sets aside the faults that only one batch met, where that could be luck. This is a sign test: if
 * a fault were equally likely in both versions, each player who met it would fall in a batch with
 * odds in proportion to that batch's size. A fault in a scene that one version lacks needs no
 * test. */
static void set_aside_unsure_faults(const Comparing *c, int side, double tail) {
    Comparison *comparison = c->comparison;
    GArray *faults = side == NEW ? comparison->new_faults : comparison->vanished_faults;
    const GArray *own_scenes = side == NEW ? comparison->added : comparison->removed;
    double own = (double)tally_games(c->results[side]->tally);
    double share = own / (double)(comparison->old_games + comparison->new_games);
    double career = MAX(c->results[OLD]->options->career, c->results[NEW]->options->career);
    guint kept = 0;
    for (guint i = 0; i < faults->len; i++) {
        FaultChange fault = g_array_index(faults, FaultChange, i);
        if (pow(share, ceil((double)fault.games / career)) <= tail ||
            lists_scene(own_scenes, fault.scene))
            g_array_index(faults, FaultChange, kept++) = fault;
        else
            g_array_append_val(comparison->unsure_faults[side], fault);
    }
    g_array_set_size(faults, kept);
}

/* Faults matter most and are often rare, so they have half of alpha to themselves, if either batch
 * met any. Returns what is left for the figures. */
static double judge_faults(const Comparing *c) {
    double alpha = c->comparison->settings.alpha, faults = 0;
    for (guint i = 0; i < c->figures->len; i++)
        faults += g_array_index(c->figures, Figure, i).change.measure == ASPECT_FAULT;
    if (faults == 0) return alpha;
    for (int side = 0; side < SIDES; side++)
        set_aside_unsure_faults(c, side, alpha / 2 / SIDES / faults);
    return alpha / 2;
}

static bool has_ending(const Catalog *catalog, const char *name) {
    for (guint i = 0; i < catalog->endings->len; i++)
        if (text_same_name(catalog->endings->pdata[i], name)) return true;
    return false;
}

/* Lists the endings that one version has and the other lacks, whether or not any game reached
 * them. */
static void list_own_endings(const Comparing *c, int side, GArray *list) {
    const Results *results = c->results[side];
    for (guint i = 0; i < results->catalog->endings->len; i++) {
        const char *name = results->catalog->endings->pdata[i];
        if (has_ending(c->results[!side]->catalog, name)) continue;
        SceneChange ending = {
            g_string_chunk_insert(c->comparison->strings, name), "", "", 0, NAN, NAN, NO_GAME};
        double games = 0;
        int32_t met = tally_find_outcome(results->tally, OUTCOME_ENDING, name, "", "", 0);
        if (met >= 0) {
            const Outcome *outcome = &g_array_index(results->tally->outcomes, Outcome, met);
            games = (double)outcome_games(outcome);
            ending.game = outcome->first_game;
        }
        *(side == OLD ? &ending.old : &ending.new) = games / (double)tally_games(results->tally);
        g_array_append_val(list, ending);
    }
}

/* The payouts of the tracked value that was last asked about, since its figures are neighbours. */
typedef struct {
    int32_t tracked; /* in the new version, or -1 */
    Payout sides[SIDES];
    bool is_partial; /* a side's cannot be known, and is zeroed */
} KnownPayouts;

static void warn_once(Comparison *comparison, const char *warning) {
    if (!g_ptr_array_find_with_equal_func(comparison->warnings, warning, g_str_equal, NULL))
        g_ptr_array_add(comparison->warnings, g_strdup(warning));
}

static void find_payouts(const Comparing *c, const Change *change, KnownPayouts *known) {
    if (known->tracked == change->new_index) return;
    *known = (KnownPayouts){.tracked = change->new_index};
    const CompareSettings *settings = &c->comparison->settings;
    const int32_t index[SIDES] = {change->old_index, change->new_index};
    for (int side = 0; side < SIDES; side++)
        known->is_partial |= !settings->find_payout(settings->payout_contexts[side], index[side],
                                                    &known->sides[side]);
}

static Payout in_units(Payout payout, int power) {
    payout.fall = ldexp(payout.fall, -power);
    payout.rise = ldexp(payout.rise, -power);
    for (PayoutLine *line = payout.lines; line < payout.lines + PAYOUT_LINES; line++) {
        line->fall = ldexp(line->fall, -power);
        line->rise = ldexp(line->rise, -power);
    }
    return payout;
}

static Difference with_payouts(const Comparing *c, const Figure *figure, Difference difference,
                               const KnownPayouts *known, double tail) {
    Payout payouts[SIDES];
    WeightedPayout parts[SIDES];
    for (int side = 0; side < SIDES; side++) {
        payouts[side] = in_units(known->sides[side], figure->power);
        if (figure->change.measure == ASPECT_SPREAD)
            payouts[side] = payout_of_variance(&payouts[side], figure->scale);
        double games = 0;
        for (int g = 0; g < TALLY_GROUPS; g++) games += figure->sums[side].count[g];
        parts[side] = (WeightedPayout){&payouts[side], side == OLD ? -1 : 1,
                                       ceil(games / c->results[side]->options->career)};
    }
    Estimate seen = {group_mean(&figure->sums[NEW]) - group_mean(&figure->sums[OLD]),
                     difference.low, difference.high};
    Estimate wide = allow_for_payouts(seen, parts, SIDES, tail);
    return (Difference){wide.low, wide.high, difference.missed};
}

static bool is_sure(const Change *change) { return change->low > 0 || change->high < 0; }

/* Records a change that the games show, unless a payout that they never met could reverse it. */
static void record_if_safe(const Comparing *c, const Figure *figure, Difference difference,
                           KnownPayouts *known, double tail) {
    Change change = change_of(figure, difference);
    if (is_tracked(change.measure) && c->comparison->settings.find_payout) {
        find_payouts(c, &change, known);
        change = change_of(figure, with_payouts(c, figure, difference, known, tail));
    }
    if (is_sure(&change)) {
        /* The games differ, but a payout of unknown size leaves the true mean with no bound. */
        if (is_tracked(change.measure) && known->is_partial) {
            change.low = change.high = NAN;
            warn_once(c->comparison,
                      "A tracked value differs in these games, but its change has no interval: one "
                      "version's results do not say what a payout that never ran could add. Run "
                      "that version again for one.");
        }
        record(c, figure, change);
    } else if (change.measure == ASPECT_MEAN && g_str_equal(change.when, "the end")) {
        /* A change as large as the widened interval could be held back in the same way. */
        c->comparison->missed_tracked =
            fmax(c->comparison->missed_tracked, (change.high - change.low) / figure->scale);
        g_autofree char *warning =
            g_strdup_printf("The mean of %s at the end went from %.4g to %.4g in these games, but "
                            "a payout that none "
                            "of them met could reverse that. More games would tell.",
                            change.name, change.old, change.new);
        warn_once(c->comparison, warning);
    }
}

static void judge(const Comparing *c) {
    Comparison *comparison = c->comparison;
    /* Bonferroni's rule, which holds however the figures depend on one another. */
    double tail = judge_faults(c) / 2 / c->figures->len;
    KnownPayouts known = {.tracked = -1};
    g_autoptr(GArray) missed = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < c->figures->len; i++) {
        const Figure *figure = &g_array_index(c->figures, Figure, i);
        Difference difference = test_figure(c, figure, tail);
        Change change = change_of(figure, difference);
        comparison->identical &= is_identical(figure);
        if (is_sure(&change)) record_if_safe(c, figure, difference, &known, tail);
        double share = fmin(difference.missed, 1);
        if (change.measure == ASPECT_SCENE) g_array_append_val(missed, share);
        if (change.measure == ASPECT_MEAN && g_str_equal(change.when, "the end") &&
            isfinite(difference.missed / figure->scale))
            comparison->missed_tracked =
                fmax(comparison->missed_tracked, difference.missed / figure->scale);
    }
    g_array_sort(missed, rising);
    if (missed->len == 0) return;
    comparison->missed_typical = g_array_index(missed, double, missed->len / 2);
    comparison->missed_worst = g_array_index(missed, double, missed->len - 1);
}

static void rank(Comparison *comparison) {
    GArray *changes = comparison->changes;
    g_array_sort(changes, largest_first);
    guint kept = 0;
    while (kept < changes->len &&
           g_array_index(changes, Change, kept).size >= comparison->settings.min_effect)
        kept++;
    comparison->too_small = (int32_t)(changes->len - kept);
    g_array_set_size(changes, kept);
}

static Comparison *comparison_new(const Results *old, const Results *new,
                                  CompareSettings settings) {
    g_autofree char *why = pairing_of(old, new);
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){.settings = settings,
                               .old_games = tally_games(old->tally),
                               .new_games = tally_games(new->tally),
                               .paired = can_pair(old, new),
                               .identical = can_pair(old, new),
                               .changes = g_array_new(FALSE, FALSE, sizeof(Change)),
                               .added = g_array_new(FALSE, FALSE, sizeof(SceneChange)),
                               .removed = g_array_new(FALSE, FALSE, sizeof(SceneChange)),
                               .renamed = g_array_new(FALSE, FALSE, sizeof(SceneChange)),
                               .added_endings = g_array_new(FALSE, FALSE, sizeof(SceneChange)),
                               .removed_endings = g_array_new(FALSE, FALSE, sizeof(SceneChange)),
                               .unsure_faults = {g_array_new(FALSE, FALSE, sizeof(FaultChange)),
                                                 g_array_new(FALSE, FALSE, sizeof(FaultChange))},
                               .new_faults = g_array_new(FALSE, FALSE, sizeof(FaultChange)),
                               .vanished_faults = g_array_new(FALSE, FALSE, sizeof(FaultChange)),
                               .warnings = g_ptr_array_new_with_free_func(g_free),
                               .missed_typical = NAN,
                               .missed_worst = NAN,
                               .missed_tracked = NAN,
                               .strings = g_string_chunk_new(4096)};
    comparison->pairing = g_string_chunk_insert(comparison->strings, why);
    warn_of_settings(comparison, old, new);
    comparison->same_game = comparison->warnings->len == 0 && old->content_digest &&
                            g_strcmp0(old->content_digest, new->content_digest) == 0;
    return comparison;
}

Comparison *compare_results(const Results *old, const Rows *old_rows, const Results *new,
                            const Rows *new_rows, CompareSettings settings, GError **error) {
    if (tally_games(old->tally) == 0 || tally_games(new->tally) == 0) {
        g_set_error(error, SAGASIM_ERROR, FAILURE_INPUT,
                    "the %s results count no games, so there is nothing to compare",
                    tally_games(old->tally) ? "new" : "old");
        return NULL;
    }
    g_autoptr(Matching) matching = matching_new(old, new);
    if (!have_common_scenes(old, new, matching)) {
        g_set_error(error, SAGASIM_ERROR, FAILURE_INPUT,
                    "\"%s\" and \"%s\" have nothing in common: no scene of one is in the other",
                    old->catalog->name, new->catalog->name);
        return NULL;
    }
    /* Rows are of every persona's games, and point at the outcomes of them all. */
    bool rows = same_dice(old, new) && old_rows && new_rows && !old->persona && !new->persona;
    g_autoptr(GArray) figures = g_array_new(FALSE, FALSE, sizeof(Figure));
    Comparison *comparison = comparison_new(old, new, settings);
    Comparing comparing = {{old, new},
                           {rows ? old_rows : NULL, rows ? new_rows : NULL},
                           matching,
                           comparison,
                           figures};
    compare_gather(&comparing);
    comparison->figures = (int32_t)figures->len;
    list_own_endings(&comparing, OLD, comparison->removed_endings);
    list_own_endings(&comparing, NEW, comparison->added_endings);
    judge(&comparing);
    rank(comparison);
    return comparison;
}

void comparison_free(Comparison *comparison) {
    if (!comparison) return;
    g_array_unref(comparison->changes);
    g_array_unref(comparison->added);
    g_array_unref(comparison->removed);
    g_array_unref(comparison->renamed);
    g_array_unref(comparison->added_endings);
    g_array_unref(comparison->removed_endings);
    for (int side = 0; side < SIDES; side++) g_array_unref(comparison->unsure_faults[side]);
    g_array_unref(comparison->new_faults);
    g_array_unref(comparison->vanished_faults);
    g_ptr_array_unref(comparison->warnings);
    g_string_chunk_free(comparison->strings);
    g_free(comparison);
}

bool comparison_changed(const Comparison *comparison) {
    return comparison->changes->len > 0 || comparison->new_faults->len > 0 ||
           comparison->vanished_faults->len > 0;
}
