/* Pilots choose the method and its size, and then are thrown away: the estimate comes from fresh
 * repeats, whose number is settled beforehand. Sizes go by effort, which no clock affects. */
#include "experiments/reach/reach.h"

#include "scenes/compile.h"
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
#define PILOTS_END 0.45
#define SEARCH_ENDS 0.75
#define ESTIMATE_ENDS 0.85
#define BOUND_ENDS 0.92

typedef struct {
    Hunters *hunters;
    RouteSearch quest;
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
    RepeatSummary haul = hunters_play(study->hunters, repeats, time_at(study, ends));
    study->found.out_of_time |= haul.finished < repeats.count;
    study->found.arrived |= haul.hits > 0;
    return haul;
}

/* How many repeats like the pilot's the effort allows. */
static double affordable(const Study *study, const RepeatSummary *pilot) {
    return study->seconds * EFFORT_PER_SECOND * pilot->finished / (double)MAX(pilot->effort, 1);
}

static void add_games(Reached *found, const RepeatSummary *haul) {
    found->games += haul->games;
    found->hits += haul->hits;
    found->stops.games += (double)haul->games;
    found->stops.faults += haul->faulted * (double)haul->games;
    found->stops.limits += haul->cut_off * (double)haul->games;
}

static void adopt(Reached *found, Repeats repeats, const RepeatSummary *haul) {
    found->method = repeats.forks ? ODDS_SPLIT : ODDS_COUNTED;
    found->odds = haul->odds;
    found->repeats = haul->finished;
    found->games = found->hits = 0;
    found->stops = (Stops){0};
    add_games(found, haul);
}

/* Leaves out the approaches that a proof shows no game to take. */
static void find_untried(Study *study) {
    const Program *program = study->hunters->hunt.program;
    g_autoptr(GArray) seldom = hunters_seldom_took(study->hunters, FEWEST_TAKEN);
    if (!seldom->len) return;
    g_autoptr(Prover) prover = prover_new(program);
    for (guint i = 0; i < seldom->len; i++) {
        int32_t approach = g_array_index(seldom, int32_t, i), links = program->ways->link_count;
        int32_t address = approach < links ? program->ways->links[approach].address : -1;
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
    RepeatSummary haul = play(study, repeats, BOUND_ENDS);
    if (!haul.hits) return;
    bool enough = haul.hits >= ENOUGH_TO_COUNT;
    if (haul.odds.low > found->odds.value || haul.odds.high < found->odds.value ||
        (!enough && haul.odds.value > found->odds.high)) {
        adopt(found, repeats, &haul);
    } else {
        found->odds.high = MAX(found->odds.high, haul.odds.high);
    }
    found->rough = !enough;
    if (enough) g_array_set_size(found->untried, 0);
}

static bool take_estimate(Study *study, Repeats repeats) {
    RepeatSummary haul = play(study, repeats, ESTIMATE_ENDS);
    if (!(haul.odds.value > 0)) return false;
    Reached *found = &study->found;
    adopt(found, repeats, &haul);
    if (!repeats.forks) return true;
    /* Forks are spent on the games that come close, so plain games tell better how the rest stop.
     */
    if (study->plain.faulted > 0) found->stops.faults = study->plain.faulted * found->stops.games;
    if (study->plain.cut_off > 0) found->stops.limits = study->plain.cut_off * found->stops.games;
    find_untried(study);
    found->rough = found->untried->len || haul.lucky < FEWEST_LUCKY ||
                   sqrt(haul.spread / haul.finished) > ROUGH_ERROR;
    if (found->rough) check_by_counting(study);
    return true;
}

static bool count_if_common(Study *study) {
    int64_t size = PILOT_GAMES;
    RepeatSummary pilot = play(study, (Repeats){false, size, PILOT_REPEATS}, COUNT_PILOT_ENDS);
    /* A repeat that is cut short counts for nothing, so long games get shorter repeats. */
    if (pilot.hits < ENOUGH_TO_COUNT && pilot.finished < PILOT_REPEATS &&
        (study->hunters->best.way_length || !pilot.finished)) {
        size = 1;
        double ends =
            study->hunters->best.way_length ? LONG_COUNT_PILOT_ENDS : 2 * COUNT_PILOT_ENDS;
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
            study->hunters->hunt.doubts = true;
            continue;
        }
        if (late || (plan.count && (full || pilot.spread <= STEADY))) return plan;
        /* Past what is affordable, a crowd grows only while its repeats disagree badly. */
        if (most < FEWEST_REPEATS * GROWTH && pilot.spread <= BEARABLE) return plan;
        crowd = MIN(crowd * GROWTH, MAX(pilot.room, FIRST_CROWD));
    }
}

/* With the time that is left. Few or none will arrive, so stopping on the clock hardly matters. */
static void count_for_a_bound(Study *study) {
    Reached *found = &study->found;
    for (Repeats repeats = {false, 1, FEWEST_REPEATS};;) {
        RepeatSummary haul = play(study, repeats, BOUND_ENDS);
        add_games(found, &haul);
        if (haul.finished < repeats.count) break;
        repeats.size += repeats.size / 2 + 1;
    }
    found->odds = found->games ? estimate_share((double)found->hits, (double)found->games)
                               : (Estimate){0, 0, 1};
    found->method = found->hits ? ODDS_COUNTED : ODDS_UNKNOWN;
    if (!found->hits) found->odds.value = NAN;
}

static void search_by_novelty(Study *study) {
    Exploration search = novelty_search(&study->quest, seconds_until(study, SEARCH_ENDS), NULL);
    study->route = search.route;
    study->found.arrived = study->found.route_arrives = search.arrived;
}

static void settle_route(Study *study) {
    Reached *found = &study->found;
    Catch *best = &study->hunters->best;
    const Chooser *chooser = study->hunters->hunt.chooser;
    if (best->way_length && !found->route_arrives) {
        route_free(study->route);
        study->route = route_of_fork_history(&study->quest, chooser, &best->way);
        found->route_arrives = true;
    }
    if (found->route_arrives) {
        g_autoptr(Route) whole = study->route;
        study->route = route_shorten(&study->quest, whole, seconds_until(study, 1));
    } else if (found->arrived) {
        g_clear_pointer(&study->route, route_free);
    } else if (best->miss.lacks &&
               best->miss.fork_history.number % study->quest.options->career == 0) {
        route_free(study->route);
        study->route = route_of_fork_history(&study->quest, chooser, &best->miss.fork_history);
        route_cut_short(study->route, best->miss.turns, best->miss.choices);
        for (guint i = 0; i < best->miss.lacks->len; i++) {
            Lack lack = g_array_index(best->miss.lacks, Lack, i);
            UnmetClause clause = {lack.part, lack.wanted, lack.left, lack.right};
            g_array_append_val(found->unmet, clause);
        }
    }
}

static bool is_ruled_out(const OddsSearch *hunt, Sources *sources) {
    static const ProofSubject PROOFS[] = {[TARGET_SCENE] = PROOF_OF_SCENE,
                                          [TARGET_PASSAGE] = PROOF_OF_PASSAGE,
                                          [TARGET_RESPONSE] = PROOF_OF_RESPONSE,
                                          [TARGET_ENDING] = PROOF_OF_ENDING};
    if (hunt->sought.until != NO_ROUTINE) return false;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = compile_game(sources, hunt->options, FOR_PROVING, diagnostics);
    if (!program) return false;
    g_autoptr(Prover) prover = prover_new(program);
    return prover_rules_out(prover, PROOFS[hunt->sought.target.kind], hunt->sought.target.item);
}

Reached reach_study(const OddsSearch *hunt, Sources *sources, int threads, double seconds,
                    Route **route) {
    g_autoptr(Hunters) hunters = hunters_new(hunt, threads);
    g_autoptr(GoalTest) goal_test = goal_test_new(hunt->program, hunt->sought);
    Study study = {hunters,
                   goal_test_route_search(goal_test, hunt->options, hunt->jit),
                   g_get_monotonic_time(),
                   seconds,
                   {.unmet = g_array_new(FALSE, FALSE, sizeof(UnmetClause)),
                    .untried = g_array_new(FALSE, FALSE, sizeof(int32_t))},
                   {.finished = 0},
                   NULL};
    if (!count_if_common(&study)) {
        study.found.ruled_out = is_ruled_out(hunt, sources);
        if (study.found.ruled_out) study.seconds = MIN(seconds, SECONDS_IF_RULED_OUT);
        Repeats plan = plan_splitting(&study);
        if (!plan.count || !take_estimate(&study, plan)) {
            if (!study.found.arrived && !hunters->best.way_length) search_by_novelty(&study);
            count_for_a_bound(&study);
        }
    }
    study.found.arrived |= hunters->best.way_length > 0;
    study.found.ruled_out &= !study.found.arrived;
    settle_route(&study);
    *route = study.route;
    return study.found;
}

void reached_clear(Reached *reached) {
    if (reached->unmet) g_array_unref(reached->unmet);
    if (reached->untried) g_array_unref(reached->untried);
}
