/* Chooses a ledger's accounts, periods and games, and has its books kept with a progress bar. */
#include "experiments/ledger/audit.h"

#include "experiments/run/failure.h"
#include "experiments/run/progress.h"
#include "sim/batch/bookkeeping.h"

enum { USUAL_PERIODS = 40, MOST_PERIODS = 250 };
/* Enough to rank what moves a clause, while `why` stays quick. Long games are fewer, since each
 * choice is traced slowly, and says more. */
enum {
    FEWEST_GAMES_FOR_CLAUSES = 400,
    MOST_GAMES_FOR_CLAUSES = 2000,
    CHOICES_FOR_CLAUSES = 100000
};

static bool draw_bar(void *bar, int64_t played, const Rows *rows G_GNUC_UNUSED) {
    progress_show(bar, played);
    return true;
}

static Ledger *keep_books(const Content *content, int64_t games, const GArray *accounts,
                          Periods periods, int threads) {
    Ledger *ledger = ledger_new(content->program, (const Account *)accounts->data,
                                (int32_t)accounts->len, periods);
    if (!accounts->len) return ledger;
    Options options = *content->options;
    options.games = games;
    Progress bar = progress_begin(games, "games traced");
    Batch batch = {content->program, &options,        content->chooser,
                   threads,          .context = &bar, .on_progress = draw_bar};
    bookkeeping_play(&batch, ledger);
    progress_end(&bar);
    return ledger;
}

/* The last point at which any game has a tracked value. */
static int32_t furthest_point(const Results *results) {
    const Catalog *catalog = results->catalog;
    int32_t cell = catalog_cell(catalog, catalog->point_count, 0);
    while (cell-- > 0)
        for (int group = 0; group < TALLY_GROUPS; group++)
            if (results->tally->groups[group].moments[cell].count)
                return cell / (int32_t)catalog->tracked->len;
    return 0;
}

/* The least of 1, 2, 5, 10, 20, 50... that gives few enough periods. */
static int32_t round_steps(int32_t furthest) {
    static const int32_t ROUND[] = {1, 2, 5};
    for (int32_t tens = 1;; tens *= 10)
        for (size_t i = 0; i < G_N_ELEMENTS(ROUND); i++)
            if (ROUND[i] * tens * USUAL_PERIODS >= furthest) return ROUND[i] * tens;
}

Ledger *audit_tracked(const Content *content, const Results *results, int64_t every, int threads,
                      GError **error) {
    const Catalog *catalog = results->catalog;
    int32_t furthest = furthest_point(results), stride = catalog->point_stride;
    int32_t steps =
        every ? (int32_t)MIN((every + stride - 1) / stride, furthest + 1) : round_steps(furthest);
    if (furthest > steps * MOST_PERIODS) {
        fail_input(error,
                   "a ledger has at most %d periods; for these games, give --every %d or more",
                   MOST_PERIODS, (furthest + MOST_PERIODS - 1) / MOST_PERIODS * stride);
        return NULL;
    }
    g_autoptr(GArray) accounts = g_array_new(FALSE, FALSE, sizeof(Account));
    for (int32_t i = 0; i < (int32_t)catalog->tracked->len; i++)
        g_array_append_vals(accounts, &(Account){ACCOUNT_TRACKED, i}, 1);
    Periods periods = {furthest / steps + 1, steps};
    return keep_books(content, results->options->games, accounts, periods, threads);
}

static void add_once(GArray *accounts, Account account) {
    for (guint i = 0; i < accounts->len; i++) {
        Account other = g_array_index(accounts, Account, i);
        if (other.kind == account.kind && other.index == account.index) return;
    }
    g_array_append_val(accounts, account);
}

Ledger *audit_clauses(const Content *content, const Results *results, const GArray *clauses,
                      int threads) {
    const StoryGraph *graph = content->program->story_graph;
    g_autoptr(GArray) accounts = g_array_new(FALSE, FALSE, sizeof(Account));
    for (guint i = 0; i < clauses->len; i++) {
        int32_t index = g_array_index(clauses, int32_t, i);
        const ConditionPart *clause = &graph->parts[index];
        if (clause->peek != NO_ROUTINE && !clause->peek_is_local && clause->variables.count)
            add_once(accounts, (Account){ACCOUNT_CLAUSE, index});
        for (int32_t nth = 0; nth < clause->variables.count; nth++)
            if (graph->variables[clause->variables.at[nth]].slots)
                add_once(accounts, (Account){ACCOUNT_VARIABLE, clause->variables.at[nth]});
    }
    double counted = (double)tally_games(results->tally);
    double wanted = CHOICES_FOR_CLAUSES * counted / ((double)tally_choices(results->tally) + 1);
    double share =
        fmin(CLAMP(wanted, FEWEST_GAMES_FOR_CLAUSES, MOST_GAMES_FOR_CLAUSES) / counted, 1);
    int64_t games = llround(share * (double)results->options->games);
    return keep_books(content, games, accounts, (Periods){0, 1}, threads);
}
