/* Runs the `reach` study. Pilot runs choose between counting ordinary games and multilevel
 * splitting, and choose the size. They are then thrown away, and the estimate comes from fresh
 * repeats whose number is settled beforehand, which keeps it unbiased. Sizes go by steps of play,
 * so they do not depend on the machine's speed. */
#include "experiments/reach/reach.h"

#include "experiments/reach/learned_way.h"
#include "scenes/check/proof/proof.h"
#include "sim/search/novelty.h"

enum {
    PILOT_REPEATS = 12,
    FEWEST_REPEATS = 40, /* fewer would say too little of their own spread */
    MOST_REPEATS = 1000,
    FIRST_CROWD = 32,
    GROWTH = 3,
    PILOT_GAMES = 80,     /* in each repeat of plain games */
    ENOUGH_TO_COUNT = 10, /* arrivals among those */
    FEWEST_LUCKY = 10,
    FEWEST_TAKEN =
        30, /* times that forks must take an approach, for its share of the odds to show */
};

#define WANTED_ERROR 0.05 /* the standard error, as a share of the odds */
#define STEADY 0.4        /* the spread at which a crowd is large enough */
#define BEARABLE 1.0      /* the same, where a larger one would cost too much */
#define ROUGH_ERROR 0.25
/* What a core does in about an eighth of a second. Precision is bought with that much for each
 * second allowed, so that the usual answer comes long before the limit. */
#define EFFORT_PER_SECOND 4e5
#define FOR_A_HARD_CASE 4 /* times as much, where no crowd is large enough */
#define SECONDS_IF_RULED_OUT 1.0

/* The shares of the time by which each part must be done. */
#define COUNT_PILOT_ENDS 0.1
#define LONG_COUNT_PILOT_ENDS 0.35
#define LEARNING_ENDS 0.4
#define LONG_LEARNING_ENDS 0.75
#define PILOTS_END 0.45
#define SEARCH_ENDS 0.75
#define ESTIMATE_ENDS 0.85
#define BOUND_ENDS 0.92

typedef struct {
    RepeatPool *pool;
    RouteSearch route_search;
    int64_t began;
    double seconds;
    Reached found;
    RepeatSummary plain; /* the pilot of ordinary games, which are not forked */
    Route *route;
} Study;

static int64_t time_at(const Study *study, double share) {
    return study->began + (int64_t)(study->seconds * share * G_USEC_PER_SEC);
}

static double seconds_until(const Study *study, double share) {
    return (double)MAX(time_at(study, share) - g_get_monotonic_time(), 0) / G_USEC_PER_SEC;
}

static RepeatSummary play(Study *study, Repeats repeats, double ends) {
    RepeatSummary summary = repeat_pool_play(study->pool, repeats, time_at(study, ends));
    study->found.out_of_time |= summary.finished < repeats.count;
    study->found.arrived |= summary.hits > 0;
    return summary;
}

/* How many repeats like the pilot's the effort allows. */
static double affordable(const Study *study, const RepeatSummary *pilot) {
    return study->seconds * EFFORT_PER_SECOND * pilot->finished / (double)MAX(pilot->effort, 1);
}

static void add_games(Reached *found, const RepeatSummary *summary) {
    found->games += summary->games;
    found->hits += summary->hits;
    found->stops.games += (double)summary->games;
    found->stops.faults += summary->faulted * (double)summary->games;
    found->stops.limits += summary->cut_off * (double)summary->games;
}

static void adopt(Reached *found, Repeats repeats, const RepeatSummary *summary) {
    found->method = repeats.forks ? ODDS_SPLIT : ODDS_COUNTED;
    found->odds = summary->odds;
    found->repeats = summary->finished;
    found->games = found->hits = 0;
    found->stops = (Stops){0};
    add_games(found, summary);
}

/* Lists the steps towards the target that forks hardly took, except those that a proof shows no
 * game can take. */
static void find_untried(Study *study) {
    const Program *program = study->pool->search.program;
    g_autoptr(GArray) seldom = repeat_pool_seldom_took(study->pool, FEWEST_TAKEN);
    if (!seldom->len) return;
    g_autoptr(Prover) prover = prover_new(program);
    for (guint i = 0; i < seldom->len; i++) {
        int32_t approach = g_array_index(seldom, int32_t, i),
                links = program->story_graph->link_count;
        int32_t address = approach < links ? program->story_graph->links[approach].address : -1;
        if (address < 0 || !prover_rules_out_code(prover, address))
            g_array_append_val(study->found.untried, approach);
    }
}

/* Forks find what comes in steps, and plain games what comes by one stroke of luck. Plain games
 * miss no approach, so their count stands where the two disagree, and otherwise bounds what the
 * forks may have missed. */
static void check_by_counting(Study *study) {
    Reached *found = &study->found;
    if (!study->plain.finished) return;
    double games =
        affordable(study, &study->plain) * (double)study->plain.games / study->plain.finished;
    Repeats repeats = {false, (int64_t)(games / MOST_REPEATS) + 1, MOST_REPEATS};
    RepeatSummary summary = play(study, repeats, BOUND_ENDS);
    if (!summary.hits) return;
    bool enough = summary.hits >= ENOUGH_TO_COUNT;
    if (summary.odds.low > found->odds.value || summary.odds.high < found->odds.value ||
        (!enough && summary.odds.value > found->odds.high)) {
        adopt(found, repeats, &summary);
    } else {
        found->odds.high = MAX(found->odds.high, summary.odds.high);
    }
    found->rough = !enough;
    if (enough) g_array_set_size(found->untried, 0);
}

static bool take_estimate(Study *study, Repeats repeats) {
    RepeatSummary summary = play(study, repeats, ESTIMATE_ENDS);
    if (!(summary.odds.value > 0)) return false;
    Reached *found = &study->found;
    adopt(found, repeats, &summary);
    if (!repeats.forks) return true;
    /* Forks are spent on the games that come close, so plain games tell better how the rest stop.
     */
    if (study->plain.faulted > 0) found->stops.faults = study->plain.faulted * found->stops.games;
    if (study->plain.cut_off > 0) found->stops.limits = study->plain.cut_off * found->stops.games;
    find_untried(study);
    found->rough = found->untried->len || summary.lucky < FEWEST_LUCKY ||
                   sqrt(summary.spread / summary.finished) > ROUGH_ERROR;
    if (found->rough) check_by_counting(study);
    return true;
}

static bool count_if_common(Study *study) {
    int64_t size = PILOT_GAMES;
    RepeatSummary pilot = play(study, (Repeats){false, size, PILOT_REPEATS}, COUNT_PILOT_ENDS);
    /* A repeat that is cut short counts for nothing, so long games get shorter repeats. */
    if (pilot.hits < ENOUGH_TO_COUNT && pilot.finished < PILOT_REPEATS &&
        (study->pool->best.way_length || !pilot.finished)) {
        size = 1;
        double ends = study->pool->best.way_length ? LONG_COUNT_PILOT_ENDS : 2 * COUNT_PILOT_ENDS;
        pilot = play(study, (Repeats){false, size, PILOT_REPEATS * PILOT_GAMES}, ends);
    }
    study->plain = pilot;
    if (pilot.hits < ENOUGH_TO_COUNT) return false;
    double wanted = 4 / (WANTED_ERROR * WANTED_ERROR * pilot.odds.value * (double)size);
    double count =
        MAX(MIN(wanted, affordable(study, &pilot)), PILOT_REPEATS * PILOT_GAMES / (double)size);
    return take_estimate(study, (Repeats){false, size, (int32_t)count});
}

/* Tries ever larger crowds, until their repeats agree. Gives a count of 0 if none arrived. */
static Repeats plan_splitting(Study *study) {
    Repeats plan = {true, 0, 0};
    for (int64_t crowd = FIRST_CROWD;;) {
        RepeatSummary pilot = play(study, (Repeats){true, crowd, PILOT_REPEATS}, PILOTS_END);
        bool late = pilot.finished < PILOT_REPEATS, full = crowd >= pilot.room;
        double most = affordable(study, &pilot);
        if (pilot.hits && (!late || !plan.count)) {
            double wanted = MIN(pilot.spread / (WANTED_ERROR * WANTED_ERROR),
                                pilot.spread > BEARABLE ? most * FOR_A_HARD_CASE : most);
            plan = (Repeats){true, crowd, (int32_t)CLAMP(wanted, FEWEST_REPEATS, MOST_REPEATS)};
        }
        if (pilot.surprised && !late) {
            study->pool->search.doubts = true;
            continue;
        }
        if (late || (plan.count && (full || pilot.spread <= STEADY))) return plan;
        /* Past what is affordable, a crowd grows only while its repeats disagree badly. */
        if (most < FEWEST_REPEATS * GROWTH && pilot.spread <= BEARABLE) return plan;
        crowd = MIN(crowd * GROWTH, MAX(pilot.room, FIRST_CROWD));
    }
}

/* Counts ordinary games for the time that is left. Few or none will arrive, so stopping on the
 * clock hardly biases the bound. */
static void count_for_a_bound(Study *study) {
    Reached *found = &study->found;
    if (!study->plain.hits) add_games(found, &study->plain);
    for (Repeats repeats = {false, 1, FEWEST_REPEATS};;) {
        RepeatSummary summary = play(study, repeats, BOUND_ENDS);
        add_games(found, &summary);
        if (summary.finished < repeats.count) break;
        repeats.size += repeats.size / 2 + 1;
    }
    found->odds = found->games ? estimate_share((double)found->hits, (double)found->games)
                               : (Estimate){0, 0, 1};
    found->method = found->hits ? ODDS_COUNTED : ODDS_UNKNOWN;
    if (!found->hits) found->odds.value = NAN;
}

static void search_by_novelty(Study *study) {
    Exploration search =
        novelty_search(&study->route_search, seconds_until(study, SEARCH_ENDS), NULL);
    study->route = search.route;
    study->found.arrived = study->found.route_arrives = search.arrived;
}

static void search_by_learning(Study *study, Sources *sources) {
    /* Where even the pilot of plain games was too slow to finish, forks have little hope. */
    int64_t deadline =
        time_at(study, study->found.out_of_time ? LONG_LEARNING_ENDS : LEARNING_ENDS);
    study->route = learned_way(&study->route_search, sources, study->pool->threads, deadline);
    study->found.out_of_time |= !study->route && g_get_monotonic_time() >= deadline;
    study->found.arrived = study->found.route_arrives = study->route != NULL;
}

static void settle_route(Study *study) {
    Reached *found = &study->found;
    Catch *best = &study->pool->best;
    const Chooser *chooser = study->pool->search.chooser;
    if (best->way_length && !found->route_arrives) {
        route_free(study->route);
        study->route = route_of_fork_history(&study->route_search, chooser, &best->way);
        found->route_arrives = true;
    }
    if (found->route_arrives) {
        g_autoptr(Route) whole = study->route;
        study->route = route_shorten(&study->route_search, whole, seconds_until(study, 1));
    } else if (found->arrived) {
        g_clear_pointer(&study->route, route_free);
    } else if (best->miss.lacks &&
               best->miss.fork_history.number % study->route_search.options->career == 0) {
        route_free(study->route);
        study->route =
            route_of_fork_history(&study->route_search, chooser, &best->miss.fork_history);
        route_cut_short(study->route, best->miss.turns, best->miss.choices);
        for (guint i = 0; i < best->miss.lacks->len; i++) {
            Lack lack = g_array_index(best->miss.lacks, Lack, i);
            UnmetClause clause = {lack.part, lack.wanted, lack.left, lack.right};
            g_array_append_val(found->unmet, clause);
        }
    }
}

static Proof *prove_ruled_out(const OddsSearch *search, Sources *sources) {
    static const ProofSubject PROOFS[] = {[TARGET_SCENE] = PROOF_OF_SCENE,
                                          [TARGET_PASSAGE] = PROOF_OF_PASSAGE,
                                          [TARGET_RESPONSE] = PROOF_OF_RESPONSE,
                                          [TARGET_ENDING] = PROOF_OF_ENDING,
                                          [TARGET_SIGNAL] = PROOF_OF_SIGNAL};
    if (search->sought.until != NO_ROUTINE || search->sought.fault) return NULL;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = proofs_compile(sources, search->options, diagnostics);
    if (!program) return NULL;
    g_autoptr(Prover) prover = prover_new(program);
    return prover_prove(prover, PROOFS[search->sought.target.kind], search->sought.target.item);
}

Reached reach_study(const OddsSearch *search, Sources *sources, int threads, double seconds,
                    Route **route) {
    g_autoptr(RepeatPool) pool = repeat_pool_new(search, threads);
    g_autoptr(GoalTest) goal_test = goal_test_new(search->program, search->sought);
    Study study = {pool,
                   goal_test_route_search(goal_test, search->options, search->jit),
                   g_get_monotonic_time(),
                   seconds,
                   {.unmet = g_array_new(FALSE, FALSE, sizeof(UnmetClause)),
                    .untried = g_array_new(FALSE, FALSE, sizeof(int32_t))},
                   {.finished = 0},
                   NULL};
    if (!count_if_common(&study)) {
        if (!study.found.arrived) search_by_learning(&study, sources);
        g_autoptr(Proof) proof = study.route ? NULL : prove_ruled_out(search, sources);
        study.found.ruled_out = proof && !proof->on_host;
        study.found.ruled_out_here = proof != NULL;
        if (proof) study.seconds = MIN(seconds, SECONDS_IF_RULED_OUT);
        Repeats plan = plan_splitting(&study);
        if (!plan.count || !take_estimate(&study, plan)) {
            if (!study.found.arrived && !pool->best.way_length) search_by_novelty(&study);
            count_for_a_bound(&study);
        }
    }
    study.found.arrived |= pool->best.way_length > 0;
    study.found.ruled_out &= !study.found.arrived;
    study.found.ruled_out_here &= !study.found.arrived;
    settle_route(&study);
    *route = study.route;
    return study.found;
}

void reached_clear(Reached *reached) {
    if (reached->unmet) g_array_unref(reached->unmet);
    if (reached->untried) g_array_unref(reached->untried);
}
