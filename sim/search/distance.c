/* Estimates the distance to a goal by a relaxed plan, as classical planners do: a plan that
 * pretends that nothing is ever undone. It takes the links to the target, the links to whatever
 * writes a variable that one of their conditions lacks, and so on, and counts each once. The
 * cheapest cost of each link is found by repeated relaxation (Bellman-Ford). */
#include "sim/search/distance.h"

#include "model/value/convert.h"
#include "model/value/exponential.h"
#include "model/value/set_algebra.h"
#include "sim/players/chooser.h"
#include "sim/search/distance_code.h"
#include "sim/vm/calls.h"
#include "sim/vm/machine.h"

enum {
    MOST_WRITES = 64, /* a variable with more is the economy's, and only its value is a lead */
    MOST_PASSES = 32, /* over the links, which are in such an order that two or three settle it */
    MOST_RETURNS = 8, /* the innermost calls, after which play may go on */
    LINKS_PER_EFFORT = 25,
    MEMORY = 1 << 14, /* answers */
};

#define FAR ((double)INFINITY)
#define UNMET 0.25       /* so that a clause that holds beats one that is about to */
#define ANOTHER_TIME 2.0 /* for each further step of a counter */
#define MANY_STEPS 64.0  /* past these a gap counts by its logarithm */
#define TIE_BREAK 1e-6   /* the plan's weight beside a guide */

typedef struct {
    double cost, own; /* with and without what it takes to come to it */
    int32_t from;     /* the link before it, or -1 where a plan starts */
    bool free;        /* play has met its conditions already */
    bool planned;
} Leg;

typedef struct {
    uint64_t key, era;
    double distance;
} Remembered;

struct Heuristic {
    const Program *program;
    const StoryGraph *story_graph;
    SearchGoal sought;
    int32_t until; /* among the conditions, or -1 */

    /* What can matter, nearest the target first. */
    GArray *links, *variables, *draws;
    bool *heeds_link, *heeds_variable;
    bool *followed;                   /* by variable: its writes are part of plans */
    bool *opens;                      /* by scene: it is a hook that runs before the first turn */
    int32_t *link_before;             /* by address */
    bool *halts;                      /* by address */
    bool *has_halts;                  /* by scene */
    bool *before_roll, *before_scene; /* by link */
    ItemTest *item_tests;             /* by part */

    /* The present plan. */
    Game *game;
    int32_t at; /* the link just passed, or -1 */
    Leg *legs;
    PartReading *readings;
    uint64_t plan, *read_in, *counted_in; /* its number, by condition and by part */
    GArray *lacks;

    Remembered *memory;
    uint64_t era;
    int64_t links_tried;
};

static int32_t nth(const GArray *indices, guint n) { return g_array_index(indices, int32_t, n); }

static void heed_link(Heuristic *heuristic, int32_t link) {
    if (link < 0 || heuristic->heeds_link[link]) return;
    heuristic->heeds_link[link] = true;
    g_array_append_val(heuristic->links, link);
}

static bool is_scripted(const VariableWrite *write) {
    return write->origin.scene >= 0 && write->link >= 0;
}

static void heed_variable(Heuristic *heuristic, int32_t index) {
    const StoryVariable *variable = &heuristic->story_graph->variables[index];
    if (heuristic->heeds_variable[index]) return;
    heuristic->heeds_variable[index] = true;
    g_array_append_val(heuristic->variables, index);
    if (variable->write_count > MOST_WRITES) return;
    if (variable->slots && variable->slot < SLOTS_FIXED) return;
    for (int32_t i = 0; i < variable->write_count; i++) {
        const VariableWrite *write = &variable->writes[i];
        /* A story's function can be called from anywhere, and no link says where. */
        if (is_scripted(write) ? write->origin.built_in : heuristic->program->has_unlinked_writes)
            return;
    }
    heuristic->followed[index] = true;
    for (int32_t i = 0; i < variable->write_count; i++)
        if (is_scripted(&variable->writes[i])) heed_link(heuristic, variable->writes[i].link);
}

static void heed_condition(Heuristic *heuristic, int32_t condition) {
    if (condition < 0) return;
    const ConditionPart *parts = heuristic->story_graph->parts;
    int32_t whole = heuristic->story_graph->conditions[condition].part;
    for (int32_t part = whole; part < parts[whole].end; part++)
        for (int32_t i = 0; i < parts[part].variables.count; i++)
            heed_variable(heuristic, parts[part].variables.at[i]);
}

/* Walks the story graph backwards from the goal, breadth first, to list the links and variables
 * that can affect it. */
static void find_what_matters(Heuristic *heuristic) {
    const StoryGraph *story_graph = heuristic->story_graph;
    heed_condition(heuristic, heuristic->until);
    for (int32_t i = 0; heuristic->sought.until == NO_ROUTINE && i < story_graph->link_count; i++)
        if (goal_is_at(heuristic->sought, story_graph, i)) heed_link(heuristic, i);
    for (guint next = 0; next < heuristic->links->len; next++) {
        const StoryLink *link = &story_graph->links[nth(heuristic->links, next)];
        for (int32_t i = 0; i < link->before.count; i++) heed_link(heuristic, link->before.at[i]);
        heed_condition(heuristic, link->condition);
        if (link->kind != LINK_DRAW) continue;
        heed_condition(heuristic, link->weight);
        g_array_append_val(heuristic->draws, link->item);
    }
}

static void map_the_code(Heuristic *heuristic) {
    const Program *program = heuristic->program;
    for (int32_t at = program->entry; at < program->code_size; at++) {
        if (program->code[at].op == OP_TURN) break;
        if (program->code[at].op == OP_HOOK) heuristic->opens[program->code[at].a] = true;
    }
    for (int32_t at = 0; at <= program->code_size; at++) heuristic->link_before[at] = -1;
    for (int32_t i = 0; i < heuristic->story_graph->link_count; i++) {
        const StoryLink *link = &heuristic->story_graph->links[i];
        if (link->address >= 0 && program->code[link->address].op == OP_PASS)
            heuristic->link_before[link->address + 1] = i;
    }
    for (int32_t at = 1; at <= program->code_size; at++)
        if (heuristic->link_before[at] < 0)
            heuristic->link_before[at] = heuristic->link_before[at - 1];
}

static void find_halts(Heuristic *heuristic) {
    for (guint i = 0; i < heuristic->variables->len; i++) {
        const StoryVariable *variable =
            &heuristic->story_graph->variables[nth(heuristic->variables, i)];
        for (int32_t w = 0; w < variable->write_count; w++) {
            const VariableWrite *write = &variable->writes[w];
            if (!is_scripted(write) || write->origin.built_in ||
                !distance_code_rolls_after(heuristic->program, write->address))
                continue;
            heuristic->halts[write->address + 1] = heuristic->has_halts[write->origin.scene] = true;
        }
    }
}

Heuristic *heuristic_new(const Program *program, SearchGoal sought) {
    const StoryGraph *story_graph = program->story_graph;
    Heuristic *heuristic = g_new(Heuristic, 1);
    *heuristic = (Heuristic){
        .program = program,
        .story_graph = story_graph,
        .sought = sought,
        .until = -1,
        .links = g_array_new(FALSE, FALSE, sizeof(int32_t)),
        .variables = g_array_new(FALSE, FALSE, sizeof(int32_t)),
        .draws = g_array_new(FALSE, FALSE, sizeof(int32_t)),
        .heeds_link = g_new0(bool, (gsize)story_graph->link_count),
        .heeds_variable = g_new0(bool, (gsize)story_graph->variable_count),
        .followed = g_new0(bool, (gsize)story_graph->variable_count),
        .opens = g_new0(bool, (gsize)program->script_count),
        .link_before = g_new(int32_t, (gsize)program->code_size + 1),
        .legs = g_new0(Leg, (gsize)story_graph->link_count),
        .readings = g_new0(PartReading, (gsize)story_graph->part_count),
        .read_in = g_new0(uint64_t, (gsize)story_graph->condition_count),
        .counted_in = g_new0(uint64_t, (gsize)story_graph->part_count),
        .memory = g_new0(Remembered, MEMORY),
        .item_tests = g_new(ItemTest, (gsize)story_graph->part_count),
        .halts = g_new0(bool, (gsize)program->code_size + 1),
        .has_halts = g_new0(bool, (gsize)program->script_count),
        .era = 1,
    };
    for (int32_t i = 0; sought.until != NO_ROUTINE && i < story_graph->condition_count; i++)
        if (story_graph->conditions[i].kind == CONDITION_METRIC &&
            story_graph->conditions[i].item == 0)
            heuristic->until = i;
    for (int32_t i = 0; i < story_graph->part_count; i++)
        heuristic->item_tests[i] = distance_code_item_test(program, &story_graph->parts[i]);
    find_what_matters(heuristic);
    map_the_code(heuristic);
    find_halts(heuristic);
    heuristic->before_roll = distance_code_links_before(program, LUCK_OF_ROLLS, heuristic->halts);
    heuristic->before_scene = distance_code_links_before(program, LUCK_OF_SCENES, heuristic->halts);
    return heuristic;
}

void heuristic_free(Heuristic *heuristic) {
    g_array_unref(heuristic->links);
    g_array_unref(heuristic->variables);
    g_array_unref(heuristic->draws);
    g_free(heuristic->heeds_link);
    g_free(heuristic->heeds_variable);
    g_free(heuristic->followed);
    g_free(heuristic->opens);
    g_free(heuristic->link_before);
    g_free(heuristic->halts);
    g_free(heuristic->has_halts);
    g_free(heuristic->before_roll);
    g_free(heuristic->before_scene);
    g_free(heuristic->item_tests);
    g_free(heuristic->legs);
    g_free(heuristic->readings);
    g_free(heuristic->read_in);
    g_free(heuristic->counted_in);
    g_free(heuristic->memory);
    g_free(heuristic);
}

static bool is_near_halts(const Heuristic *heuristic, int32_t link) {
    int32_t scene = link < 0 ? -1 : heuristic->story_graph->links[link].origin.scene;
    return scene >= 0 && heuristic->has_halts[scene];
}

Heed heuristic_heeds(const Heuristic *heuristic, int32_t link) {
    bool near_halts = is_near_halts(heuristic, link);
    if (!near_halts && !heuristic->heeds_link[link] && heuristic->sought.guide == NO_ROUTINE)
        return HEED_NOT;
    if (heuristic->before_roll[link]) return HEED_BEFORE_ROLL;
    if (heuristic->before_scene[link]) return HEED_BEFORE_SCENE;
    return near_halts ? HEED_FOR_HALTS : HEED_NOT;
}

bool heuristic_minds_link(const Heuristic *heuristic, int32_t link) {
    return heuristic->heeds_link[link];
}

bool heuristic_follows(const Heuristic *heuristic, int32_t variable) {
    return heuristic->followed[variable];
}

int32_t heuristic_until(const Heuristic *heuristic) { return heuristic->until; }

const bool *heuristic_halts(const Heuristic *heuristic, const Game *game) {
    return is_near_halts(heuristic, heuristic->link_before[game->state.at]) ? heuristic->halts
                                                                            : NULL;
}

int32_t heuristic_link_before(const Heuristic *heuristic, int32_t address) {
    return heuristic->link_before[address];
}

int64_t heuristic_take_effort(Heuristic *heuristic) {
    int64_t effort = heuristic->links_tried / LINKS_PER_EFFORT;
    heuristic->links_tried = 0;
    return effort;
}

void heuristic_forget(Heuristic *heuristic) { heuristic->era++; }

/* From 0 up to 1, for a gap that orders games but is no count of steps. */
static double slightly(double gap) { return gap / (gap + 10); }

static double cost_of_steps(double steps) {
    if (steps > MANY_STEPS) steps = MANY_STEPS * (1 + portable_log(steps / MANY_STEPS));
    return ANOTHER_TIME * MAX(steps - 1, 0);
}

/* A clause that does not have the truth that is wanted, and one variable in it. */
typedef struct {
    PartKind kind;
    bool wanted;
    double left, right, gap;
    enum { ON_THE_LEFT, ON_THE_RIGHT, SOMEWHERE } side;
} Want;

static Want want_of(const Heuristic *heuristic, int32_t part, bool wanted,
                    const StoryVariable *variable) {
    const PartReading *reading = &heuristic->readings[part];
    const ConditionPart *clause = &heuristic->story_graph->parts[part];
    Want want = {clause->kind,
                 wanted,
                 reading->left,
                 reading->right,
                 wanted ? reading->to_hold : reading->to_fail,
                 SOMEWHERE};
    if (variable->slots != 1) return want;
    Value value = heuristic->game->slots[variable->slot];
    double number = value_is_number(value) ? value.number : convert_to_number(value);
    if (value_is_nan(value)) number = 0; /* as a clause reads it, if it reads a number at all */
    if (want.kind == PART_TRUTH && isnan(want.left)) want.left = reading->held;
    if (number == want.right && want.kind != PART_TRUTH) want.side = ON_THE_RIGHT;
    if (number == want.left) want.side = ON_THE_LEFT;
    if (want.kind == PART_TRUTH && g_ascii_strcasecmp(clause->left, variable->name) != 0)
        want.side = SOMEWHERE;
    return want;
}

static bool is_met_by(const Want *want, double value) {
    return want->wanted == (want->side == ON_THE_LEFT ? part_holds(want->kind, value, want->right)
                                                      : part_holds(want->kind, want->left, value));
}

/* What is left to do once play has come to the write; FAR if it is no help. */
static double cost_after(const Want *want, const VariableWrite *write) {
    if (write->kind == WRITE_SETS) {
        if (isnan(write->amount) || want->side == SOMEWHERE) return slightly(want->gap);
        return is_met_by(want, write->amount) ? 0 : FAR;
    }
    if (write->kind != WRITE_CHANGES && want->side != SOMEWHERE) {
        double now = want->side == ON_THE_LEFT ? want->left : want->right;
        if (!is_met_by(want, write->kind == WRITE_RAISES ? now + want->gap : now - want->gap))
            return FAR;
    }
    bool fixed = write->kind != WRITE_CHANGES && write->amount > 0;
    return cost_of_steps(fixed ? ceil(want->gap / write->amount) : want->gap);
}

/* A write may lie past other links than its own, as after an `if`. */
static int32_t link_to(const Heuristic *heuristic, const VariableWrite *write) {
    if (heuristic->at < 0) return write->link;
    const StoryLink *here = &heuristic->story_graph->links[heuristic->at];
    bool between = heuristic->story_graph->links[write->link].address <= here->address &&
                   here->address < write->address && here->origin.scene == write->origin.scene;
    return between ? heuristic->at : write->link;
}

/* The link of the nearest write that may add the item, or take it away; or -1. */
static int32_t nearest_change(const Heuristic *heuristic, const StoryVariable *variable, Value item,
                              int sign) {
    int32_t nearest = -1;
    for (int32_t w = 0; w < variable->write_count; w++) {
        const VariableWrite *write = &variable->writes[w];
        int32_t link = link_to(heuristic, write);
        if (heuristic->legs[link].cost >= (nearest < 0 ? FAR : heuristic->legs[nearest].cost))
            continue;
        Value items;
        int change = distance_code_item_change(heuristic->program, write, &items);
        if (!change || (change == sign && set_contains(&heuristic->game->store, items, item)))
            nearest = link;
    }
    return nearest;
}

/* Every missing item must be gained, but any one will do to be lost. */
static Leg items_leg(const Heuristic *heuristic, const ItemTest *test, bool gains) {
    const HeapView *store = &heuristic->game->store;
    const StoryVariable *variable = &heuristic->story_graph->variables[test->variable];
    Value held = heuristic->game->slots[variable->slot];
    double missing = 0, chosen = gains ? -1 : FAR;
    int32_t from = -1;
    for (int32_t item = -1; (item = set_next(store, test->items, item)) >= 0;) {
        if (gains && set_contains(store, held, set_of_item(item))) continue;
        missing += gains;
        int32_t link = heuristic->followed[test->variable]
                           ? nearest_change(heuristic, variable, set_of_item(item), gains ? 1 : -1)
                           : -1;
        double cost = link < 0 ? FAR : heuristic->legs[link].cost;
        if (gains ? cost <= chosen : cost >= chosen) continue;
        chosen = cost;
        from = link;
    }
    double own = UNMET + cost_of_steps(missing);
    if (from < 0 && heuristic->followed[test->variable]) own += HOPELESS;
    return (Leg){own + (from < 0 ? 0 : MIN(chosen, HOPELESS)), own, .from = from};
}

static Leg clause_leg(const Heuristic *heuristic, int32_t part, bool wanted) {
    const ConditionPart *clause = &heuristic->story_graph->parts[part];
    const PartReading *reading = &heuristic->readings[part];
    double gap = wanted ? reading->to_hold : reading->to_fail;
    if (clause->rolls || !reading->known) {
        double own = 1 + (clause->variables.count && reading->known ? slightly(gap) : 0);
        return (Leg){own, own, .from = -1};
    }
    if (reading->held == wanted) return (Leg){.from = -1};
    const ItemTest *test = &heuristic->item_tests[part];
    if (test->variable >= 0 &&
        value_is_set(
            heuristic->game->slots[heuristic->story_graph->variables[test->variable].slot]))
        return items_leg(heuristic, test, wanted != test->negated);
    double unaided = UNMET + cost_of_steps(gap);
    bool followed = clause->variables.count > 0;
    for (int32_t i = 0; i < clause->variables.count; i++)
        followed &= heuristic->followed[clause->variables.at[i]];
    if (!followed) return (Leg){unaided, unaided, .from = -1};

    Leg best = {HOPELESS + unaided, HOPELESS + unaided, .from = -1};
    double soonest = FAR;
    for (int32_t i = 0; i < clause->variables.count; i++) {
        const StoryVariable *variable = &heuristic->story_graph->variables[clause->variables.at[i]];
        Want want = want_of(heuristic, part, wanted, variable);
        for (int32_t w = 0; w < variable->write_count; w++) {
            if (!is_scripted(&variable->writes[w])) continue;
            int32_t link = link_to(heuristic, &variable->writes[w]);
            if (heuristic->legs[link].cost >= soonest) continue;
            double own = UNMET + cost_after(&want, &variable->writes[w]);
            if (heuristic->legs[link].cost + own >= soonest) continue;
            soonest = heuristic->legs[link].cost + own;
            best = (Leg){MIN(soonest, HOPELESS + unaided), own, .from = link};
        }
    }
    return best;
}

static double part_cost(const Heuristic *heuristic, int32_t part, bool wanted) {
    const ConditionPart *parts = heuristic->story_graph->parts;
    if (part_is_clause(&parts[part])) return clause_leg(heuristic, part, wanted).cost;
    if (parts[part].kind == PART_NOT) return part_cost(heuristic, part + 1, !wanted);
    bool all = (parts[part].kind == PART_ALL) == wanted;
    double total = all ? 0 : FAR;
    for (int32_t own = part + 1; own < parts[part].end; own = parts[own].end) {
        double cost = part_cost(heuristic, own, wanted);
        total = all ? total + cost : MIN(total, cost);
    }
    return total;
}

static double condition_cost(Heuristic *heuristic, int32_t condition, bool wanted) {
    if (condition < 0) return 0;
    int32_t whole = heuristic->story_graph->conditions[condition].part;
    if (heuristic->read_in[condition] != heuristic->plan) {
        const PartReading *readings =
            watch_peek(heuristic->game->watcher, heuristic->game, condition, GOLDEN);
        for (int32_t i = whole; i < heuristic->story_graph->parts[whole].end; i++)
            heuristic->readings[i] = readings[i];
        heuristic->read_in[condition] = heuristic->plan;
    }
    return part_cost(heuristic, whole, wanted);
}

/* A fork draws its length afresh, so to favour the games that drew a long one would be a bias. */
static int32_t most_turns(const Game *game) {
    return game->program->calendar.longest * game->program->calendar.turns_each;
}

static bool is_used_up(const Game *game, int32_t scene) {
    return scene + 1 < game->program->deck.card_count &&
           game->ready_at[scene + 1] >= most_turns(game);
}

/* It has been gathered for a menu that is still to be put. */
static bool is_on_offer(const Game *game, const StoryLink *link) {
    for (int32_t i = 0; link->kind == LINK_RESPONSE && i < game->state.offer_count; i++)
        if (response_at(game, i) == link->item) return true;
    return false;
}

static double own_cost(const Heuristic *heuristic, const StoryLink *link) {
    bool too_late = heuristic->game->state.turns_begun >= most_turns(heuristic->game);
    switch (link->kind) {
    case LINK_DRAW: return too_late || is_used_up(heuristic->game, link->item) ? HOPELESS : 1;
    case LINK_HOOK:
        return heuristic->opens[link->item] || heuristic->program->runs_by_choices ? HOPELESS : 0;
    case LINK_RESPONSE:
    case LINK_TEST: return 1;
    default: return 0;
    }
}

/* Returns whether it has become cheaper. */
static bool improve(Heuristic *heuristic, int32_t index) {
    const StoryLink *link = &heuristic->story_graph->links[index];
    Leg *leg = &heuristic->legs[index];
    int32_t from = -1;
    bool comes_round = link->kind == LINK_DRAW || link->kind == LINK_HOOK;
    double cost = comes_round ? 0 : FAR;
    for (int32_t i = 0; !comes_round && i < link->before.count; i++)
        if (heuristic->legs[link->before.at[i]].cost < cost)
            cost = heuristic->legs[from = link->before.at[i]].cost;
    for (int32_t i = 1; link->kind == LINK_DUE && i <= heuristic->game->state.waiting_count; i++) {
        const Waiting *waiting = &heuristic->game->waiting[i];
        if (waiting->script != link->item || waiting->due >= most_turns(heuristic->game)) continue;
        cost = 0;
        from = -1;
    }
    if (is_on_offer(heuristic->game, link)) {
        cost = 0;
        from = -1;
    }
    double own = own_cost(heuristic, link);
    if (cost + own >= leg->cost) return false;
    cost += own + condition_cost(heuristic, link->condition, link->sense);
    if (link->kind == LINK_DRAW) cost += condition_cost(heuristic, link->weight, true);
    if (cost >= leg->cost) return false;
    *leg = (Leg){cost, own, .from = from};
    return true;
}

static double count_links(Heuristic *heuristic, int32_t last);

static double count_part(Heuristic *heuristic, int32_t part, bool wanted) {
    const ConditionPart *parts = heuristic->story_graph->parts;
    if (part_is_clause(&parts[part])) {
        if (heuristic->counted_in[part] == heuristic->plan) return 0;
        heuristic->counted_in[part] = heuristic->plan;
        Leg leg = clause_leg(heuristic, part, wanted);
        const PartReading *reading = &heuristic->readings[part];
        if (heuristic->lacks && leg.own > 0 && reading->known && !parts[part].rolls)
            g_array_append_vals(heuristic->lacks,
                                &(Lack){part, wanted, reading->left, reading->right}, 1);
        return leg.own + count_links(heuristic, leg.from);
    }
    if (parts[part].kind == PART_NOT) return count_part(heuristic, part + 1, !wanted);
    bool all = (parts[part].kind == PART_ALL) == wanted;
    double total = 0, least = all ? 0 : part_cost(heuristic, part, wanted);
    for (int32_t own = part + 1; own < parts[part].end; own = parts[own].end) {
        if (all)
            total += count_part(heuristic, own, wanted);
        else if (part_cost(heuristic, own, wanted) == least)
            return count_part(heuristic, own, wanted);
    }
    return total;
}

static double count_condition(Heuristic *heuristic, int32_t condition, bool wanted) {
    return condition < 0
               ? 0
               : count_part(heuristic, heuristic->story_graph->conditions[condition].part, wanted);
}

/* Adds to the plan the links that lead to the last, and returns the cost of those that are new. */
static double count_links(Heuristic *heuristic, int32_t last) {
    double total = 0;
    for (int32_t i = last; i >= 0 && !heuristic->legs[i].planned; i = heuristic->legs[i].from) {
        const StoryLink *link = &heuristic->story_graph->links[i];
        heuristic->legs[i].planned = true;
        if (heuristic->legs[i].free) break;
        total += heuristic->legs[i].own + count_condition(heuristic, link->condition, link->sense);
        if (link->kind == LINK_DRAW) total += count_condition(heuristic, link->weight, true);
    }
    return total;
}

/* The links just before the calls that have yet to return. */
static int32_t list_calls(const Heuristic *heuristic, const Game *game, int32_t *calls) {
    int32_t count = calls_list_returns(game, calls, MOST_RETURNS);
    for (int32_t i = 0; i < count; i++) calls[i] = heuristic->link_before[calls[i]];
    return count;
}

/* Finds the cheapest cost of every link from where the game stands, and returns the cost of the
 * plan that ends at the goal. */
static double plan(Heuristic *heuristic, Game *game, int32_t link) {
    const Leg passed = {.from = -1, .free = true};
    heuristic->game = game;
    heuristic->at = link;
    heuristic->plan++;
    for (guint i = 0; i < heuristic->links->len; i++)
        heuristic->legs[nth(heuristic->links, i)] = (Leg){.cost = FAR, .from = -1};
    int32_t calls[MOST_RETURNS];
    for (int32_t i = list_calls(heuristic, game, calls); i-- > 0;)
        if (calls[i] >= 0) heuristic->legs[calls[i]] = passed;
    if (link >= 0) heuristic->legs[link] = passed;

    bool changed = true;
    for (int pass = 0; changed && pass < MOST_PASSES; pass++) {
        changed = false;
        heuristic->links_tried += heuristic->links->len;
        for (guint i = heuristic->links->len; i-- > 0;)
            changed |= improve(heuristic, nth(heuristic->links, i));
    }
    if (heuristic->sought.until != NO_ROUTINE) {
        condition_cost(heuristic, heuristic->until, true);
        return count_condition(heuristic, heuristic->until, true);
    }
    int32_t best = -1;
    for (guint i = 0; i < heuristic->links->len; i++) {
        int32_t last = nth(heuristic->links, i);
        if (!goal_is_at(heuristic->sought, heuristic->story_graph, last)) break;
        if (heuristic->legs[last].cost < (best < 0 ? FAR : heuristic->legs[best].cost)) best = last;
    }
    return best < 0 ? HOPELESS * HOPELESS : count_links(heuristic, best);
}

static uint64_t hash_values(const Heuristic *heuristic, const Game *game) {
    uint64_t hash = GOLDEN;
    for (guint i = 0; i < heuristic->variables->len; i++) {
        const StoryVariable *variable =
            &heuristic->story_graph->variables[nth(heuristic->variables, i)];
        for (int32_t row = 0; row < variable->slots; row++) {
            Value value = game->slots[variable->slot + row];
            for (Parts parts = heap_view_parts(&game->store, &value); parts.at < parts.end;
                 parts.at++)
                hash = stir(hash + value_canonical(*parts.at).bits + GOLDEN);
        }
        for (int32_t w = 0; !variable->slots && w < variable->write_count; w++) {
            int32_t scene = variable->writes[w].origin.scene;
            hash = stir(hash + (scene >= 0 && game_saw(game, scene)) + GOLDEN);
        }
    }
    for (guint i = 0; i < heuristic->draws->len; i++)
        hash = stir(hash + is_used_up(game, nth(heuristic->draws, i)) + GOLDEN);
    return hash;
}

static uint64_t hash_place(const Heuristic *heuristic, const Game *game, int32_t link) {
    uint64_t hash = mix((uint64_t)link);
    int32_t calls[MOST_RETURNS];
    for (int32_t i = list_calls(heuristic, game, calls); i-- > 0;)
        hash = stir(hash + (uint64_t)calls[i]);
    for (int32_t i = 0; i < game->state.offer_count; i++)
        hash = stir(hash + (uint64_t)response_at(game, i) + GOLDEN);
    for (int32_t i = 1; i <= game->state.waiting_count; i++) {
        const Waiting *waiting = &game->waiting[i];
        int32_t due = heuristic->story_graph->scenes[waiting->script].due;
        if (due >= 0 && heuristic->heeds_link[due])
            hash = stir(hash + ((uint64_t)waiting->due << 32) + (uint64_t)waiting->script);
    }
    return hash;
}

Standing heuristic_read(Heuristic *heuristic, Game *game, int32_t link) {
    Standing standing = {0, hash_values(heuristic, game), hash_place(heuristic, game, link)};
    uint64_t key = mix(standing.values ^ standing.place) ^ mix((uint64_t)game->state.turns_begun);
    Remembered *known = &heuristic->memory[key % MEMORY];
    if (known->key != key || known->era != heuristic->era)
        *known = (Remembered){key, heuristic->era, plan(heuristic, game, link)};
    standing.distance = known->distance;
    if (heuristic->sought.guide == NO_ROUTINE) return standing;
    double guide = machine_read_tracked(game, (TrackedCode){heuristic->sought.guide, 0}, 0);
    standing.distance = isnan(guide) ? DBL_MAX : standing.distance * TIE_BREAK - guide;
    return standing;
}

void heuristic_list_lacks(Heuristic *heuristic, Game *game, int32_t link, GArray *lacks) {
    heuristic->lacks = lacks;
    plan(heuristic, game, link);
    heuristic->lacks = NULL;
}
