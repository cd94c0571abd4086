/* Counts a line's chances by walking the control-flow graph back to lines that the tally counted,
 * through the calls and triggers that lead to it. The tests on the way give its odds and its gates,
 * and loops that hold no counter multiply the chances. */
#include "scenes/check/proof/payout_repeats.h"

#include "model/program/control_flow.h"
#include "scenes/check/proof/payout_loops.h"
#include "scenes/check/proof/payout_walk.h"

/* This bounds the time of a walk through a part of the story that no game came to. It counts sets
 * of lines that run together. */
enum { LONGEST_WAY = 200 };

/* A line that is expected in this many games is missed by one batch in 10^13. */
enum { SURE_GAMES = 30 };

/* A die that passes less often than this makes a line rare. */
static const double LONG_ODDS = 0.01;

struct Repeats {
    const LineFacts *facts;
    Passes *passes;  /* by address */
    Way **ways;      /* by address, or NULL until it is asked for */
    GPtrArray *made; /* owns every way */
    int32_t *begins; /* by address: the script that begins there, plus one */
    /* By address: the first of the lines that run just as often. The next two are for those. */
    int32_t *firsts;
    uint64_t *counts;  /* of a counter among them, or 0 */
    bool *never_ran;   /* they have a counter, which is 0 */
    GHashTable *tests; /* of TestOdds, by twice the address and 1 more for its jump */
    int32_t depth;
};

static double most_turns(const Program *program) {
    return fmax((double)program->calendar.longest * program->calendar.turns_each, 1);
}

/* ---- lines that run together ---- */

/* The test at which the branches begin that all join at this address; or -1 if there is none, or
 * play can enter or leave them otherwise. */
static int32_t fork_before(const Repeats *r, int32_t join) {
    const LineFacts *facts = r->facts;
    int32_t fork = join;
    for (int32_t at = join; at == join || at > fork; at--) {
        if (r->begins[at] || join - at > LONGEST_WALK) return -1;
        EACH_LINKED(&facts->before, at, from) {
            if (from > join || (facts->program->code[from].op == OP_CALL && from + 1 != at))
                return -1;
            fork = MIN(fork, from);
        }
    }
    for (int32_t at = fork; at < join; at++) {
        if (!facts->fixpoint->reached[at]) continue;
        bool goes_on = facts->program->code[at].op == OP_CALL;
        if (goes_on) continue;
        EACH_SUCCESSOR(facts->program, at, each) {
            if (each.to <= fork || each.to > join) return -1;
            goes_on = true;
        }
        if (!goes_on) return -1;
    }
    return fork < join ? fork : -1;
}

static void find_firsts(Repeats *r) {
    const LineFacts *facts = r->facts;
    for (int32_t at = 0; at < facts->program->code_size; at++) {
        int32_t edge = graph_first(&facts->before, at);
        bool follows = edge >= 0 && graph_edge(&facts->before, edge).next < 0 && !r->begins[at] &&
                       graph_edge(&facts->before, edge).from == at - 1;
        int32_t before =
            !follows ? (edge < 0 ? -1 : fork_before(r, at))
            : facts->program->code[at - 1].op == OP_NEXT ||
                    (cfg_effect(&facts->fixpoint->cfg, at - 1).goes_on && !is_test(facts, at - 1))
                ? at - 1
                : -1;
        int32_t first = r->firsts[at] = before < 0 ? at : r->firsts[before];
        if (facts->is_counted[at]) r->counts[first] = MAX(r->counts[first], facts->times[at]);
        r->never_ran[first] |= facts->program->code[at].op == OP_COUNT && !facts->is_counted[at];
    }
}

/* ---- ways ---- */

static void add_gate(Way *way, Gate gate) {
    for (guint i = 0; i < way->gates->len; i++) {
        Gate *known = &g_array_index(way->gates, Gate, i);
        if (known->variable != gate.variable) continue;
        known->passing = hull(known->passing, gate.passing);
        known->wants_less |= gate.wants_less;
        known->wants_more |= gate.wants_more;
        return;
    }
    g_array_append_val(way->gates, gate);
}

/* `known` says more about one of the variables, or about NO_CELL. */
static Reading add_gates_read_at(const Repeats *r, int32_t address, Gate known, Way *way) {
    g_auto(Found) read = found_new();
    Reading reading = add_reads(r->facts, address, &read);
    for (guint i = 0; i < read.list->len; i++)
        add_gate(way, nth(&read, i) == known.variable ? known : gate_on(nth(&read, i)));
    return reading;
}

static void add_gates_of_routine(const Repeats *r, int32_t routine, Way *way) {
    if (routine == NO_ROUTINE) return;
    for (int32_t at = routine; at < cfg_routine_end(&r->facts->fixpoint->cfg, routine); at++)
        add_gates_read_at(r, at, gate_on(NO_CELL), way);
}

static void add_gates_of_menu(const Repeats *r, int32_t address, int32_t target, Way *way) {
    const Program *program = r->facts->program;
    const Menu *menu = &program->menus[program->code[address].a];
    for (int32_t i = 0; i < menu->offer_count; i++) {
        const Offer *offer = &program->offers[menu->first_offer + i];
        if (offer->target != target || clause_is_always(offer->guard)) continue;
        if (fixpoint_life(r->facts->fixpoint, offer->guard.slot) != SLOT_SCRATCH) {
            add_gate(way, gate_on(variable_of(program, offer->guard.slot)));
            continue;
        }
        g_autoptr(GArray) made = reaching_definitions(r->facts, offer->guard.slot, address);
        for (guint k = 0; k < made->len; k++)
            add_gates_read_at(r, g_array_index(made, int32_t, k), gate_on(NO_CELL), way);
    }
}

/* The walk back from a line. */
typedef struct {
    Way *way;
    Found lines;
    bool is_one_path; /* so far, so that the odds of its tests multiply */
    double kept_odds; /* of the tests of dice that variables keep */
    GArray *kept;     /* of Gate: those tests */
    int32_t varying;  /* tests that a tracked variable passes at its mean */
    bool has_unknown; /* another test, or a branch in the way */
    double calls;     /* times that one coming of play could enter the function or script */
} Walk;

/* The walks from many lines pass the same tests. */
static TestOdds odds_of_test(const Repeats *r, int32_t address, int32_t to) {
    gpointer key = GINT_TO_POINTER(2 * address + (to != address + 1));
    const TestOdds *known = g_hash_table_lookup(r->tests, key);
    if (known) return *known;
    TestOdds test = test_odds(r->facts, address, to);
    g_hash_table_insert(r->tests, key, g_memdup2(&test, sizeof test));
    return test;
}

static void pass_test(const Repeats *r, int32_t address, int32_t to, Walk *walk) {
    TestOdds test = odds_of_test(r, address, to);
    Gate gate = test.gate;
    bool is_known = walk->is_one_path && test.odds > 0;
    walk->has_unknown |= !is_known;
    if (test.asks == ASKS_UNKNOWN) {
        walk->way->is_rare |= add_gates_read_at(r, address, gate, walk->way).rolls;
    } else if (test.asks == ASKS_FRESH_DIE) {
        walk->way->is_rare |= test.odds < LONG_ODDS;
        if (is_known) walk->way->odds *= test.odds;
    } else if (test.asks == ASKS_KEPT_DIE && is_known) {
        walk->kept_odds *= test.odds;
        g_array_append_val(walk->kept, gate);
    } else {
        walk->varying += is_known && test.odds < 1;
        if (test.odds < 1) add_gate(walk->way, gate);
    }
}

/* Adds a call or a trigger. One whose own way is still being found leads back to itself. */
static void add_caller(Repeats *r, int32_t address, Walk *walk) {
    if (r->passes[address].recurs) return;
    const Way *caller = r->depth < DEEPEST_WALK ? repeats_way_to(r, address) : NULL;
    if (!caller || !(caller->at_once > 0)) return;
    Way *way = walk->way;
    way->arrivals += caller->arrivals;
    way->chances += caller->chances * caller->odds;
    way->is_rare |= caller->is_rare;
    walk->has_unknown |= !caller->is_sure;
    walk->calls += caller->is_sure ? 0 : caller->at_once;
    for (guint i = 0; i < caller->gates->len; i++)
        add_gate(way, g_array_index(caller->gates, Gate, i));
}

/* For a script that never ran. */
static void add_way_into(Repeats *r, int32_t script, Walk *walk) {
    const Program *program = r->facts->program;
    Way *way = walk->way;
    way->is_rare = true;
    add_gates_of_routine(r, program->scripts[script].condition, way);
    bool returns = false;
    EACH_LINKED(&r->facts->askers, script, at) {
        returns |= !r->facts->times[at] && program->sites[at].script == script + 1;
        if (program->sites[at].script != script + 1) add_caller(r, at, walk);
    }
    if (returns) {
        walk->calls = fmax(walk->calls, most_turns(program));
        way->chances = fmax(way->chances, most_turns(program));
    }
    if (!cfg_in_deck(&r->facts->fixpoint->cfg, script)) return;
    const CardRule *rule = &program->deck.rules[script + 1];
    double draws = ceil(most_turns(program) / MAX(rule->cooldown, 1));
    add_gates_of_routine(r, rule->weigh, way);
    way->arrivals += draws;
    way->chances += draws;
}

static void step_back(Repeats *r, int32_t line, Walk *walk) {
    const LineFacts *facts = r->facts;
    const Instruction *code = facts->program->code;
    int ways_in = 0;
    EACH_LINKED(&facts->before, line, at) ways_in += facts->fixpoint->reached[at];
    walk->is_one_path &= ways_in <= 1;
    walk->way->is_rare |= r->never_ran[line];
    if (r->begins[line] && graph_first(&facts->before, line) < 0)
        add_way_into(r, r->begins[line] - 1, walk);
    EACH_LINKED(&facts->before, line, at) {
        if (!facts->fixpoint->reached[at]) continue;
        if (code[at].op == OP_CALL && code[at].c == line) {
            add_caller(r, at, walk);
            continue;
        }
        bool is_choice = code[at].op == OP_MENU || (code[at].op == OP_GATHER && code[at].c == line);
        walk->way->is_rare |= is_choice || r->begins[line];
        if (code[at].op == OP_MENU) add_gates_of_menu(r, at, line, walk->way);
        if (is_test(facts, at)) pass_test(r, at, line, walk);
        found_add(&walk->lines, r->firsts[at]);
    }
}

static void note_detour(const Repeats *r, int32_t caller, Way *way) {
    if (!r->facts->times[caller] && r->facts->fixpoint->reached[caller] &&
        !r->passes[caller].recurs)
        g_array_append_val(way->detours, caller);
}

/* For a line that ran, and may begin a script or function. */
static void note_detours(const Repeats *r, int32_t line, Way *way) {
    const Instruction *code = r->facts->program->code;
    EACH_LINKED(&r->facts->before, line, at) {
        if (code[at].op == OP_CALL && code[at].c == line) note_detour(r, at, way);
    }
    if (!r->begins[line]) return;
    EACH_LINKED(&r->facts->askers, r->begins[line] - 1, at) note_detour(r, at, way);
}

static void find_way(Repeats *r, int32_t address, Way *way) {
    const LineFacts *facts = r->facts;
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(Gate));
    Walk walk = {way, found_new(), .is_one_path = true, .kept_odds = 1, .kept = kept};
    found_add(&walk.lines, r->firsts[address]);
    way->from = r->firsts[address];
    for (guint i = 0; i < walk.lines.list->len && i < LONGEST_WAY; i++) {
        int32_t line = nth(&walk.lines, i);
        way->arrivals += (double)r->counts[line] / facts->games;
        way->chances += (double)r->counts[line] / facts->games;
        if (!r->counts[line] && !facts->times[line]) way->from = line;
        if (r->counts[line])
            note_detours(r, line, way);
        else
            step_back(r, line, &walk);
    }
    found_clear(&walk.lines);
    double games = facts->games * fmin(way->chances * way->odds, 1) * walk.kept_odds;
    /* Two tests of tracked variables may never pass together, and a lone chance may come too soon.
     */
    bool is_likely = walk.varying == 0 || (walk.varying == 1 && way->arrivals >= 2);
    way->is_sure = facts->times[address] ||
                   (!walk.has_unknown && !way->is_rare && is_likely && games >= SURE_GAMES);
    if (facts->games * walk.kept_odds < SURE_GAMES)
        for (guint i = 0; i < kept->len; i++) add_gate(way, g_array_index(kept, Gate, i));
    way->is_steady = way->is_sure && !walk.has_unknown && !walk.varying && !kept->len;
    if (facts->times[address]) {
        way->is_rare = false;
        g_array_set_size(way->gates, 0);
    }
    way->chances *= r->passes[address].all;
    way->at_once = fmin(r->passes[address].unrun * fmax(walk.calls, 1), LIMIT_STEPS);
}

static Way *way_new(Repeats *r) {
    Way *way = g_new(Way, 1);
    *way = (Way){.odds = 1,
                 .gates = g_array_new(FALSE, FALSE, sizeof(Gate)),
                 .detours = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    g_ptr_array_add(r->made, way);
    return way;
}

static void way_free(gpointer data) {
    Way *way = data;
    g_array_unref(way->gates);
    g_array_unref(way->detours);
    g_free(way);
}

const Way *repeats_detour_to(Repeats *r, int32_t address) {
    const Way *usual = repeats_way_to(r, address);
    if (!usual->detours->len) return NULL;
    Walk walk = {.way = way_new(r)};
    for (guint i = 0; i < usual->detours->len; i++) {
        int32_t caller = g_array_index(usual->detours, int32_t, i);
        if (!repeats_way_to(r, caller)->is_sure) add_caller(r, caller, &walk);
    }
    Way *way = walk.way;
    way->chances *= r->passes[address].all;
    way->at_once = fmin(r->passes[address].all * fmax(walk.calls, 1), LIMIT_STEPS);
    way->odds = usual->odds;
    way->from = usual->from;
    way->is_rare = true;
    return way->chances > 0 ? way : NULL;
}

const Way *repeats_way_to(Repeats *r, int32_t address) {
    if (r->ways[address]) return r->ways[address];
    Way *way = r->ways[address] = way_new(r);
    r->depth++;
    find_way(r, address, way);
    r->depth--;
    return way;
}

double repeats_passes_at(const Repeats *r, int32_t address) { return r->passes[address].all; }

Repeats *repeats_new(const LineFacts *facts) {
    const Program *program = facts->program;
    Repeats *r = g_new(Repeats, 1);
    *r = (Repeats){.facts = facts,
                   .passes = loops_find_passes(facts),
                   .ways = g_new0(Way *, (gsize)program->code_size),
                   .made = g_ptr_array_new_with_free_func(way_free),
                   .tests = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                   .begins = g_new0(int32_t, (gsize)program->code_size),
                   .firsts = g_new(int32_t, (gsize)program->code_size),
                   .counts = g_new0(uint64_t, (gsize)program->code_size),
                   .never_ran = g_new0(bool, (gsize)program->code_size)};
    for (int32_t i = 0; i < program->script_count; i++)
        r->begins[program->scripts[i].entry] = i + 1;
    find_firsts(r);
    return r;
}

void repeats_free(Repeats *r) {
    g_ptr_array_unref(r->made);
    g_hash_table_unref(r->tests);
    g_free(r->ways);
    g_free(r->passes);
    g_free(r->begins);
    g_free(r->firsts);
    g_free(r->counts);
    g_free(r->never_ran);
    g_free(r);
}
