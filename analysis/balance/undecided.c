/* Sorts undecided responses and habits by what keeps them from a verdict, and gives each cause the
 * flags that would help, with values worked out from this study. */
#include "analysis/balance/undecided.h"

#include "model/limits.h"

#include <math.h>

enum {
    MORE_PLAY = 4,                          /* times as much, which halves an interval */
    MORE_PLAYERS = 2 * WORTH_LEAST_PLAYERS, /* times the games, so that one player becomes ten */
    MOST_SCENES = 3,
    SHORT_HORIZON = 5,
};

/* Each is harder to cure than the one before it. */
typedef enum { TOO_CLOSE, TOO_RARE, ENDS_OTHERWISE, CUT_SHORT, NEVER_OFFERED, CAUSES } Cause;

static const struct {
    const char *title, *text;
} CAUSE_WORDS[CAUSES] = {
    [TOO_CLOSE] = {"Too close to call",
                   "Luck moved the goals more than the choice did, so these games could not tell "
                   "which is better. Run it again with any of these."},
    [TOO_RARE] = {"Met in too few games",
                  "A verdict needs five players who met the response beside its rival."},
    [ENDS_OTHERWISE] = {"Games end at another time",
                        "One response is ahead only because its games last longer or end sooner. "
                        "More games will not settle that."},
    [CUT_SHORT] = {"Faults or limits are in the way",
                   "Games stopped short after these, so their goals say little. More games will "
                   "not settle that."},
    [NEVER_OFFERED] = {"Never offered",
                       "No game put these on a menu, so there was nothing to measure."},
};

typedef struct {
    const WorthRow *row;
    bool is_habit;
    Cause cause;
} Undecided;

static Cause cause_in(const Contrast *pair) {
    if (pair->rests_on_faults) return CUT_SHORT;
    if (pair->standings[0].ahead_by_end || pair->standings[1].ahead_by_end) return ENDS_OTHERWISE;
    return pair->groups < WORTH_LEAST_PLAYERS ? TOO_RARE : TOO_CLOSE;
}

static Cause cause_of(const Worth *worth) {
    Cause cause = worth->effect ? TOO_CLOSE : NEVER_OFFERED;
    for (guint i = 0; i < worth->pairs->len; i++)
        cause = MAX(cause, cause_in(worth->pairs->pdata[i]));
    return cause;
}

static GArray *list_undecided(const Balance *balance, const WorthRows *all) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Undecided));
    for (guint i = 0; i < all->rows->len; i++) {
        const WorthRow *row = &g_array_index(all->rows, WorthRow, i);
        if (row->verdict == VERDICT_UNDECIDED) {
            Undecided once = {row, false, cause_of(&balance->worths[row->response])};
            g_array_append_val(list, once);
        }
        if (row->habit && row->habit_verdict == VERDICT_UNDECIDED) {
            Undecided always = {row, true, cause_in(row->habit)};
            g_array_append_val(list, always);
        }
    }
    return list;
}

/* Remedies */

static double times(double count, int factor) {
    return fmin(ceil(count) * factor, (double)LIMIT_GAMES);
}

static void suggest_scenes(Page *page, const WorthRows *all, const GArray *list) {
    g_autoptr(GString) flags = g_string_new(NULL);
    const char *last = "";
    int named = 0, scenes = 0;
    for (guint i = 0; i < list->len && named < MOST_SCENES; i++) {
        const Undecided *open = &g_array_index(list, Undecided, i);
        if (open->cause != TOO_CLOSE || !*open->row->scene || g_str_equal(open->row->scene, last))
            continue;
        last = open->row->scene;
        g_autofree char *word = shell_word(last);
        g_string_append_printf(flags, "%s--scene %s", named++ ? " " : "", word);
    }
    const WorthRow *rows = (const WorthRow *)all->rows->data;
    for (guint i = 0; i < all->rows->len; i++)
        scenes += i == 0 || rows[i].item->scene != rows[i - 1].item->scene;
    if (named && named < scenes)
        page_card_item(page, "Ask about fewer scenes.", "All the play then goes to them.", NULL,
                       flags->str);
}

static gint rising(gconstpointer one, gconstpointer other) {
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

/* The median, over the comparisons that are still open, of the most that the goal could differ by.
 * It is rounded up to two digits, and NaN if there is none. */
static double median_reach(const Balance *balance, int32_t goal) {
    g_autoptr(GArray) reaches = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < balance->contrasts->len; i++) {
        const Contrast *pair = balance->contrasts->pdata[i];
        if (contrast_is_effect(pair) || pair->reading == AT_HORIZON || !pair->samples ||
            !contrast_is_wanted(balance, pair) || !contrast_is_open(balance, pair))
            continue;
        Estimate gap = contrast_estimate(balance, pair, goal_series(goal, SERIES_PLAIN),
                                         balance_strict_tail(balance));
        double reach = fmax(fabs(gap.low), fabs(gap.high));
        if (isfinite(reach) && reach > 0) g_array_append_val(reaches, reach);
    }
    if (!reaches->len) return NAN;
    g_array_sort(reaches, rising);
    double median = g_array_index(reaches, double, reaches->len / 2);
    double unit = pow(10, floor(log10(median)) - 1);
    return ceil(median / unit) * unit;
}

/* An interval allows for a rare event, by more under a wider tolerance. So this comes down from an
 * endless one, and each step is wide enough for the intervals that it would itself give. */
static double tolerance_to_settle(const Balance *balance, int32_t goal) {
    enum { STEPS = 3 };
    g_autofree WorthGoal *goals =
        g_memdup2(balance->goals, (gsize)balance->goal_count * sizeof *goals);
    Balance trial = *balance;
    trial.goals = goals;
    goals[goal].tolerance = HUGE_VAL;
    for (int i = 0; i < STEPS; i++) goals[goal].tolerance = median_reach(&trial, goal);
    return goals[goal].tolerance;
}

static void suggest_tolerances(Page *page, const Balance *balance) {
    g_autoptr(GString) flags = g_string_new(NULL);
    for (int32_t i = 0; i < balance->goal_count; i++) {
        double wider = tolerance_to_settle(balance, i);
        if (!(wider > balance->goals[i].tolerance)) continue;
        g_autofree char *setting = g_strdup_printf("%s=%.6g", balance->goals[i].text, wider);
        g_autofree char *word = shell_word(setting);
        g_string_append_printf(flags, "%s--tolerance %s", flags->len ? " " : "", word);
    }
    if (flags->len)
        page_card_item(page, "Let small differences go.",
                       "Do so only if players would not feel a difference of this size.", NULL,
                       flags->str);
}

static void suggest_for_close(Page *page, const Balance *balance, const WorthRows *all,
                              const GArray *list) {
    g_autofree char *more =
        g_strdup_printf("-n %.0f --budget %.0f", times((double)balance->games, MORE_PLAY),
                        times(balance->budget, MORE_PLAY));
    page_card_item(page, "Play more.", "Four times the play about halves the doubt.", NULL, more);
    suggest_scenes(page, all, list);
    suggest_tolerances(page, balance);
    bool is_long =
        balance->catalog->point_count * balance->catalog->point_stride > 2 * SHORT_HORIZON;
    if (balance->horizon >= 0 || balance->counts_choices || !is_long) return;
    g_autofree char *horizon = g_strdup_printf("--horizon %d", SHORT_HORIZON);
    page_card_item(page, "Look sooner.",
                   "In a long game, a trade-off shows best before later luck buries it.", NULL,
                   horizon);
}

static void suggest_for_cut_short(Page *page, const Balance *balance) {
    for (guint i = 0; i < balance->faults->len; i++) {
        const ForkOutcome *stop = &g_array_index(balance->faults, ForkOutcome, i);
        g_autofree char *place =
            stop->file && *stop->file ? say_place(stop->file, stop->line) : NULL;
        page_card_item(page,
                       stop->kind == OUTCOME_FAULT ? "Mend this fault:"
                                                   : "Let games end before this limit:",
                       stop->name, place, NULL);
    }
}

static void suggest(Page *page, Cause cause, const Balance *balance, const WorthRows *all,
                    const GArray *list) {
    if (cause == TOO_CLOSE) {
        suggest_for_close(page, balance, all, list);
    } else if (cause == CUT_SHORT) {
        suggest_for_cut_short(page, balance);
    } else if (cause == ENDS_OTHERWISE) {
        page_card_item(page, "Say which ending players want.", "Add it as a goal, with its name.",
                       NULL, "--goal 'Ending(\"NAME\")'");
    } else {
        g_autofree char *more =
            g_strdup_printf("-n %.0f", times((double)balance->games, MORE_PLAYERS));
        page_card_item(page, "Play more games.", "More players then come this way, if any can.",
                       NULL, more);
        if (!g_str_equal(balance->chooser, "explorer"))
            page_card_item(page, "Try another player.", "This one gets further into a story.", NULL,
                           "--chooser explorer");
        if (cause == NEVER_OFFERED)
            page_card_item(page, "Find what keeps them away.",
                           "The game's report, and `sagasim why`, name the condition.", NULL, NULL);
    }
}

static void add_table(Page *page, const GArray *list) {
    static const Column COLUMNS[] = {{"label", NULL, COLUMN_TEXT}, {"cause", NULL, COLUMN_TEXT},
                                     {"scene", NULL, COLUMN_TEXT}, {"file", NULL, COLUMN_TEXT},
                                     {"line", NULL, COLUMN_INDEX}, {0}};
    static const PageColumn SHOWN[] = {{"label", "Response", SHOWN_PROSE},
                                       {"cause", "Why", SHOWN_PLAIN},
                                       {"scene", "Scene", SHOWN_PLAIN},
                                       {"file", "Where", SHOWN_PLACE},
                                       {0}};
    g_autoptr(Table) table = table_new(COLUMNS);
    for (guint i = 0; i < list->len; i++) {
        const Undecided *open = &g_array_index(list, Undecided, i);
        g_autofree char *label =
            g_strconcat(open->is_habit ? "Always: " : "", open->row->item->text, NULL);
        table_add_text(table, label);
        table_add_text(table, CAUSE_WORDS[open->cause].title);
        table_add_text(table, open->row->scene);
        table_add_text(table, open->row->item->file);
        table_add_number(table, open->row->item->line);
    }
    page_table(page, "undecided responses", table, SHOWN);
}

void undecided_add_section(Page *page, const Balance *balance, const WorthRows *all) {
    g_autoptr(GArray) list = list_undecided(balance, all);
    if (!list->len) return;
    int responses[CAUSES] = {0}, habits[CAUSES] = {0};
    for (guint i = 0; i < list->len; i++) {
        const Undecided *open = &g_array_index(list, Undecided, i);
        (open->is_habit ? habits : responses)[open->cause]++;
    }
    page_section(page, "undecided", "Undecided");
    page_paragraph(
        page, "\"Undecided\" means that these games were not enough to say. It does not mean "
              "fair, and it does not mean broken: such a response may still prove to be either.");
    for (Cause cause = 0; cause < CAUSES; cause++) {
        int once = responses[cause], always = habits[cause];
        if (!once && !always) continue;
        g_autoptr(GString) title = g_string_new(CAUSE_WORDS[cause].title);
        if (once)
            g_string_append_printf(title, ": %s response%s", say_count(once).text, plural(once));
        if (always)
            g_string_append_printf(title, "%s %s habit%s", once ? " and" : ":",
                                   say_count(always).text, plural(always));
        page_card(page, TONE_NOTE, title->str, CAUSE_WORDS[cause].text);
        suggest(page, cause, balance, all, list);
    }
    add_table(page, list);
}
