/* Keeps a ledger of a batch's first games, and copies its lines into a report's traffic. A trial of
 * a few games tells how many can be afforded. That goes by counts and not by the clock, so that a
 * file always gives the same page. */
#include "experiments/why/scene_flows.h"

#include "analysis/ledger/flows.h"
#include "sim/batch/bookkeeping.h"

#include <math.h>

enum { TRIAL_GAMES = 4, MOST_TRIAL_GAMES_PLAYED = 1000, MOST_GAMES = 2000 };
/* Work is measured in traced instructions. The most is well under a second's worth. */
#define MOST_WORK 4e7
enum { WORK_OF_A_READ = 10 };
/* With --given, each game is first played untraced, at about this share of the cost. */
#define UNTRACED_COST 0.1

static Ledger *ledger_of_first(const Content *content, int64_t games) {
    int32_t count = (int32_t)content->program->catalog->tracked->len;
    g_autofree Account *accounts = g_new(Account, (gsize)count);
    for (int32_t i = 0; i < count; i++) accounts[i] = (Account){ACCOUNT_TRACKED, i};
    Ledger *ledger = ledger_new(content->program, accounts, count, (Periods){0, 1});
    Options options = *content->options;
    options.games = games;
    bookkeeping_play(
        &(Batch){.program = content->program, .options = &options, .chooser = content->chooser},
        ledger);
    return ledger;
}

/* `counted` is the share of games that meet --given. A career's games differ, so whole careers are
 * played if there is time for one. */
static int64_t games_afforded(const Ledger *trial, const Options *options, double counted) {
    double each =
        (double)(trial->traced + WORK_OF_A_READ * trial->reads + 1) / (double)trial->games;
    if (options->given) each *= counted + UNTRACED_COST;
    int64_t games = (int64_t)fmin(MOST_WORK / each, MOST_GAMES / counted);
    return games > options->career ? games - games % options->career : games;
}

static void copy_flows(Traffic *traffic, const Ledger *ledger, int32_t account) {
    GStringChunk *strings = traffic->strings;
    const char *variable = ledger->program->catalog->tracked->pdata[account];
    g_autoptr(GPtrArray) flows = flows_ranked(ledger, account, BY_LINE, FLOW_SIDES);
    for (guint i = 0; i < flows->len; i++) {
        const Flow *flow = flows->pdata[i];
        const Item *response = flow_response(ledger, flow);
        SceneFlow copy = {flow->key.place.scene,
                          g_string_chunk_insert_const(strings, variable),
                          g_string_chunk_insert_const(strings, response ? response->text : ""),
                          g_string_chunk_insert_const(strings, flow->key.place.file),
                          flow->key.place.line,
                          ledger_mean(ledger, flow, WHOLE_GAME, GAIN),
                          ledger_mean(ledger, flow, WHOLE_GAME, LOSS)};
        g_array_append_val(traffic->flows, copy);
    }
}

void scene_flows_count(Traffic *traffic, const Content *content, const Results *results) {
    int64_t kept = (int64_t)tally_games(results->tally);
    if (!kept || !content->program->catalog->tracked->len) return;
    int64_t played = kept + (int64_t)results->tally->passed_over;
    double counted = (double)kept / (double)played;
    int64_t tried = MIN((int64_t)fmin(TRIAL_GAMES / counted, MOST_TRIAL_GAMES_PLAYED), played);
    g_autoptr(Ledger) trial = ledger_of_first(content, tried);
    if (!trial->games) return;
    int64_t games = MIN(games_afforded(trial, content->options, counted), played);
    g_autoptr(Ledger) longer = games > tried ? ledger_of_first(content, games) : NULL;
    const Ledger *ledger = longer ? longer : trial;
    if (!traffic->strings) traffic->strings = g_string_chunk_new(4096);
    traffic->flows = g_array_new(FALSE, FALSE, sizeof(SceneFlow));
    traffic->flow_games = (int64_t)ledger->games;
    for (int32_t i = 0; i < ledger->account_count; i++) copy_flows(traffic, ledger, i);
}
