/* The distance is the length of a plan that pretends nothing is ever undone: the links to the
 * target, the links to whatever writes a variable that one of their conditions lacks, and so on,
 * each counted once. */
#include "sim/search/distance.h"

#include "model/value/convert.h"
#include "model/value/set_algebra.h"
#include "sim/players/chooser.h"
#include "sim/vm/calls.h"
#include "sim/search/distance_code.h"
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

struct Compass {
    const Program *program;
    const Ways *ways;
    Sought sought;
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

static void heed_link(Compass *compass, int32_t link) {
    if (link < 0 || compass->heeds_link[link]) return;
    compass->heeds_link[link] = true;
    g_array_append_val(compass->links, link);
}

static bool is_scripted(const WayWrite *write) {
    return write->origin.scene >= 0 && write->link >= 0;
}

static void heed_variable(Compass *compass, int32_t index) {
    const WayVariable *variable = &compass->ways->variables[index];
    if (compass->heeds_variable[index]) return;
    compass->heeds_variable[index] = true;
    g_array_append_val(compass->variables, index);
    if (variable->write_count > MOST_WRITES) return;
    if (variable->slots && variable->slot < SLOTS_FIXED) return;
    for (int32_t i = 0; i < variable->write_count; i++) {
        const WayWrite *write = &variable->writes[i];
        /* A story's function can be called from anywhere, and no link says where. */
        if (is_scripted(write) ? write->origin.built_in : compass->program->woven) return;
    }
    compass->followed[index] = true;
    for (int32_t i = 0; i < variable->write_count; i++)
        if (is_scripted(&variable->writes[i])) heed_link(compass, variable->writes[i].link);
}

static void heed_condition(Compass *compass, int32_t condition) {
    if (condition < 0) return;
    const WayPart *parts = compass->ways->parts;
    int32_t whole = compass->ways->conditions[condition].part;
    for (int32_t part = whole; part < parts[whole].end; part++)
        for (int32_t i = 0; i < parts[part].variables.count; i++)
            heed_variable(compass, parts[part].variables.at[i]);
}

static void find_what_matters(Compass *compass) {
    const Ways *ways = compass->ways;
    heed_condition(compass, compass->until);
    for (int32_t i = 0; compass->sought.until == NO_ROUTINE && i < ways->link_count; i++)
        if (target_is_at(compass->sought.target, &ways->links[i])) heed_link(compass, i);
    for (guint next = 0; next < compass->links->len; next++) {
        const WayLink *link = &ways->links[nth(compass->links, next)];
        for (int32_t i = 0; i < link->before.count; i++) heed_link(compass, link->before.at[i]);
        heed_condition(compass, link->condition);
        if (link->kind != LINK_DRAW) continue;
        heed_condition(compass, link->weight);
        g_array_append_val(compass->draws, link->item);
    }
}

static void map_the_code(Compass *compass) {
    const Program *program = compass->program;
    for (int32_t at = program->entry; at < program->code_size; at++) {
        if (program->code[at].op == OP_TURN) break;
        if (program->code[at].op == OP_HOOK) compass->opens[program->code[at].a] = true;
    }
    for (int32_t at = 0; at <= program->code_size; at++) compass->link_before[at] = -1;
    for (int32_t i = 0; i < compass->ways->link_count; i++) {
        const WayLink *link = &compass->ways->links[i];
        if (link->address >= 0 && program->code[link->address].op == OP_PASS)
            compass->link_before[link->address + 1] = i;
    }
    for (int32_t at = 1; at <= program->code_size; at++)
        if (compass->link_before[at] < 0) compass->link_before[at] = compass->link_before[at - 1];
}

static void find_halts(Compass *compass) {
    for (guint i = 0; i < compass->variables->len; i++) {
        const WayVariable *variable = &compass->ways->variables[nth(compass->variables, i)];
        for (int32_t w = 0; w < variable->write_count; w++) {
            const WayWrite *write = &variable->writes[w];
            if (!is_scripted(write) || write->origin.built_in ||
                !landmarks_rolls_after(compass->program, write->address))
                continue;
            compass->halts[write->address + 1] = compass->has_halts[write->origin.scene] = true;
        }
    }
}

Compass *compass_new(const Program *program, Sought sought) {
    const Ways *ways = program->ways;
    Compass *compass = g_new(Compass, 1);
    *compass = (Compass){
        .program = program,
        .ways = ways,
        .sought = sought,
        .until = -1,
        .links = g_array_new(FALSE, FALSE, sizeof(int32_t)),
        .variables = g_array_new(FALSE, FALSE, sizeof(int32_t)),
        .draws = g_array_new(FALSE, FALSE, sizeof(int32_t)),
        .heeds_link = g_new0(bool, (gsize)ways->link_count),
        .heeds_variable = g_new0(bool, (gsize)ways->variable_count),
        .followed = g_new0(bool, (gsize)ways->variable_count),
        .opens = g_new0(bool, (gsize)program->script_count),
        .link_before = g_new(int32_t, (gsize)program->code_size + 1),
        .legs = g_new0(Leg, (gsize)ways->link_count),
        .readings = g_new0(PartReading, (gsize)ways->part_count),
        .read_in = g_new0(uint64_t, (gsize)ways->condition_count),
        .counted_in = g_new0(uint64_t, (gsize)ways->part_count),
        .memory = g_new0(Remembered, MEMORY),
        .item_tests = g_new(ItemTest, (gsize)ways->part_count),
        .halts = g_new0(bool, (gsize)program->code_size + 1),
        .has_halts = g_new0(bool, (gsize)program->script_count),
        .era = 1,
    };
    for (int32_t i = 0; sought.until != NO_ROUTINE && i < ways->condition_count; i++)
        if (ways->conditions[i].kind == CONDITION_GAUGE && ways->conditions[i].item == 0)
            compass->until = i;
    for (int32_t i = 0; i < ways->part_count; i++)
        compass->item_tests[i] = landmarks_item_test(program, &ways->parts[i]);
    find_what_matters(compass);
    map_the_code(compass);
    find_halts(compass);
    compass->before_roll = landmarks_links_before(program, LUCK_OF_ROLLS, compass->halts);
    compass->before_scene = landmarks_links_before(program, LUCK_OF_SCENES, compass->halts);
    return compass;
}

void compass_free(Compass *compass) {
    g_array_unref(compass->links);
    g_array_unref(compass->variables);
    g_array_unref(compass->draws);
    g_free(compass->heeds_link);
    g_free(compass->heeds_variable);
    g_free(compass->followed);
    g_free(compass->opens);
    g_free(compass->link_before);
    g_free(compass->halts);
    g_free(compass->has_halts);
    g_free(compass->before_roll);
    g_free(compass->before_scene);
    g_free(compass->item_tests);
    g_free(compass->legs);
    g_free(compass->readings);
    g_free(compass->read_in);
    g_free(compass->counted_in);
    g_free(compass->memory);
    g_free(compass);
}

static bool is_near_halts(const Compass *compass, int32_t link) {
    int32_t scene = link < 0 ? -1 : compass->ways->links[link].origin.scene;
    return scene >= 0 && compass->has_halts[scene];
}

Heed compass_heeds(const Compass *compass, int32_t link) {
    bool near_halts = is_near_halts(compass, link);
    if (!near_halts && !compass->heeds_link[link] && compass->sought.guide == NO_ROUTINE)
        return HEED_NOT;
    if (compass->before_roll[link]) return HEED_BEFORE_ROLL;
    if (compass->before_scene[link]) return HEED_BEFORE_SCENE;
    return near_halts ? HEED_FOR_HALTS : HEED_NOT;
}

bool compass_minds_link(const Compass *compass, int32_t link) { return compass->heeds_link[link]; }

bool compass_follows(const Compass *compass, int32_t variable) {
    return compass->followed[variable];
}

int32_t compass_until(const Compass *compass) { return compass->until; }

const bool *compass_halts(const Compass *compass, const Game *game) {
    return is_near_halts(compass, compass->link_before[game->state.at]) ? compass->halts : NULL;
}

int32_t compass_link_before(const Compass *compass, int32_t address) {
    return compass->link_before[address];
}

int64_t compass_take_effort(Compass *compass) {
    int64_t effort = compass->links_tried / LINKS_PER_EFFORT;
    compass->links_tried = 0;
    return effort;
}

void compass_forget(Compass *compass) { compass->era++; }

/* From 0 up to 1, for a gap that orders games but is no count of steps. */
static double slightly(double gap) { return gap / (gap + 10); }

static double cost_of_steps(double steps) {
    if (steps > MANY_STEPS) steps = MANY_STEPS * (1 + log(steps / MANY_STEPS));
    return ANOTHER_TIME * MAX(steps - 1, 0);
}

/* A clause that does not have the truth that is wanted, and one variable in it. */
typedef struct {
    PartKind kind;
    bool wanted;
    double left, right, gap;
    enum { ON_THE_LEFT, ON_THE_RIGHT, SOMEWHERE } side;
} Want;

static Want want_of(const Compass *compass, int32_t part, bool wanted,
                    const WayVariable *variable) {
    const PartReading *reading = &compass->readings[part];
    const WayPart *clause = &compass->ways->parts[part];
    Want want = {clause->kind,
                 wanted,
                 reading->left,
                 reading->right,
                 wanted ? reading->to_hold : reading->to_fail,
                 SOMEWHERE};
    if (variable->slots != 1) return want;
    Value value = compass->game->slots[variable->slot];
    double number = value_is_number(value) ? value.number : plain_number(value);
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
static double cost_after(const Want *want, const WayWrite *write) {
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
static int32_t link_to(const Compass *compass, const WayWrite *write) {
    if (compass->at < 0) return write->link;
    const WayLink *here = &compass->ways->links[compass->at];
    bool between = compass->ways->links[write->link].address <= here->address &&
                   here->address < write->address && here->origin.scene == write->origin.scene;
    return between ? compass->at : write->link;
}

/* The link of the nearest write that may add the item, or take it away; or -1. */
static int32_t nearest_change(const Compass *compass, const WayVariable *variable, Value item,
                              int sign) {
    int32_t nearest = -1;
    for (int32_t w = 0; w < variable->write_count; w++) {
        const WayWrite *write = &variable->writes[w];
        int32_t link = link_to(compass, write);
        if (compass->legs[link].cost >= (nearest < 0 ? FAR : compass->legs[nearest].cost)) continue;
        Value items;
        int change = landmarks_item_change(compass->program, write, &items);
        if (!change || (change == sign && set_contains(&compass->game->store, items, item)))
            nearest = link;
    }
    return nearest;
}

/* Every missing item must be gained, but any one will do to be lost. */
static Leg items_leg(const Compass *compass, const ItemTest *test, bool gains) {
    const Store *store = &compass->game->store;
    const WayVariable *variable = &compass->ways->variables[test->variable];
    Value held = compass->game->slots[variable->slot];
    double missing = 0, chosen = gains ? -1 : FAR;
    int32_t from = -1;
    for (int32_t item = -1; (item = set_next(store, test->items, item)) >= 0;) {
        if (gains && set_contains(store, held, set_of_item(item))) continue;
        missing += gains;
        int32_t link = compass->followed[test->variable]
                           ? nearest_change(compass, variable, set_of_item(item), gains ? 1 : -1)
                           : -1;
        double cost = link < 0 ? FAR : compass->legs[link].cost;
        if (gains ? cost <= chosen : cost >= chosen) continue;
        chosen = cost;
        from = link;
    }
    double own = UNMET + cost_of_steps(missing);
    if (from < 0 && compass->followed[test->variable]) own += HOPELESS;
    return (Leg){own + (from < 0 ? 0 : MIN(chosen, HOPELESS)), own, .from = from};
}

static Leg clause_leg(const Compass *compass, int32_t part, bool wanted) {
    const WayPart *clause = &compass->ways->parts[part];
    const PartReading *reading = &compass->readings[part];
    double gap = wanted ? reading->to_hold : reading->to_fail;
    if (clause->rolls || !reading->known) {
        double own = 1 + (clause->variables.count && reading->known ? slightly(gap) : 0);
        return (Leg){own, own, .from = -1};
    }
    if (reading->held == wanted) return (Leg){.from = -1};
    const ItemTest *test = &compass->item_tests[part];
    if (test->variable >= 0 &&
        value_is_set(compass->game->slots[compass->ways->variables[test->variable].slot]))
        return items_leg(compass, test, wanted != test->negated);
    double unaided = UNMET + cost_of_steps(gap);
    bool followed = clause->variables.count > 0;
    for (int32_t i = 0; i < clause->variables.count; i++)
        followed &= compass->followed[clause->variables.at[i]];
    if (!followed) return (Leg){unaided, unaided, .from = -1};

    Leg best = {HOPELESS + unaided, HOPELESS + unaided, .from = -1};
    double soonest = FAR;
    for (int32_t i = 0; i < clause->variables.count; i++) {
        const WayVariable *variable = &compass->ways->variables[clause->variables.at[i]];
        Want want = want_of(compass, part, wanted, variable);
        for (int32_t w = 0; w < variable->write_count; w++) {
            if (!is_scripted(&variable->writes[w])) continue;
            int32_t link = link_to(compass, &variable->writes[w]);
            if (compass->legs[link].cost >= soonest) continue;
            double own = UNMET + cost_after(&want, &variable->writes[w]);
            if (compass->legs[link].cost + own >= soonest) continue;
            soonest = compass->legs[link].cost + own;
            best = (Leg){MIN(soonest, HOPELESS + unaided), own, .from = link};
        }
    }
    return best;
}

static double part_cost(const Compass *compass, int32_t part, bool wanted) {
    const WayPart *parts = compass->ways->parts;
    if (part_is_clause(&parts[part])) return clause_leg(compass, part, wanted).cost;
    if (parts[part].kind == PART_NOT) return part_cost(compass, part + 1, !wanted);
    bool all = (parts[part].kind == PART_ALL) == wanted;
    double total = all ? 0 : FAR;
    for (int32_t own = part + 1; own < parts[part].end; own = parts[own].end) {
        double cost = part_cost(compass, own, wanted);
        total = all ? total + cost : MIN(total, cost);
    }
    return total;
}

static double condition_cost(Compass *compass, int32_t condition, bool wanted) {
    if (condition < 0) return 0;
    int32_t whole = compass->ways->conditions[condition].part;
    if (compass->read_in[condition] != compass->plan) {
        const PartReading *readings =
            watch_peek(compass->game->watcher, compass->game, condition, GOLDEN);
        for (int32_t i = whole; i < compass->ways->parts[whole].end; i++)
            compass->readings[i] = readings[i];
        compass->read_in[condition] = compass->plan;
    }
    return part_cost(compass, whole, wanted);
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
static bool is_on_offer(const Game *game, const WayLink *link) {
    for (int32_t i = 0; link->kind == LINK_RESPONSE && i < game->state.offer_count; i++)
        if (response_at(game, i) == link->item) return true;
    return false;
}

static double own_cost(const Compass *compass, const WayLink *link) {
    bool too_late = compass->game->state.turns_begun >= most_turns(compass->game);
    switch (link->kind) {
    case LINK_DRAW: return too_late || is_used_up(compass->game, link->item) ? HOPELESS : 1;
    case LINK_HOOK:
        return compass->opens[link->item] || compass->program->runs_by_choices ? HOPELESS : 0;
    case LINK_RESPONSE:
    case LINK_TEST: return 1;
    default: return 0;
    }
}

/* Returns whether it has become cheaper. */
static bool improve(Compass *compass, int32_t index) {
    const WayLink *link = &compass->ways->links[index];
    Leg *leg = &compass->legs[index];
    int32_t from = -1;
    bool comes_round = link->kind == LINK_DRAW || link->kind == LINK_HOOK;
    double cost = comes_round ? 0 : FAR;
    for (int32_t i = 0; !comes_round && i < link->before.count; i++)
        if (compass->legs[link->before.at[i]].cost < cost)
            cost = compass->legs[from = link->before.at[i]].cost;
    for (int32_t i = 1; link->kind == LINK_DUE && i <= compass->game->state.waiting_count; i++) {
        const Waiting *waiting = &compass->game->waiting[i];
        if (waiting->script != link->item || waiting->due >= most_turns(compass->game)) continue;
        cost = 0;
        from = -1;
    }
    if (is_on_offer(compass->game, link)) {
        cost = 0;
        from = -1;
    }
    double own = own_cost(compass, link);
    if (cost + own >= leg->cost) return false;
    cost += own + condition_cost(compass, link->condition, link->sense);
    if (link->kind == LINK_DRAW) cost += condition_cost(compass, link->weight, true);
    if (cost >= leg->cost) return false;
    *leg = (Leg){cost, own, .from = from};
    return true;
}

static double count_links(Compass *compass, int32_t last);

static double count_part(Compass *compass, int32_t part, bool wanted) {
    const WayPart *parts = compass->ways->parts;
    if (part_is_clause(&parts[part])) {
        if (compass->counted_in[part] == compass->plan) return 0;
        compass->counted_in[part] = compass->plan;
        Leg leg = clause_leg(compass, part, wanted);
        const PartReading *reading = &compass->readings[part];
        if (compass->lacks && leg.own > 0 && reading->known && !parts[part].rolls)
            g_array_append_vals(compass->lacks,
                                &(Lack){part, wanted, reading->left, reading->right}, 1);
        return leg.own + count_links(compass, leg.from);
    }
    if (parts[part].kind == PART_NOT) return count_part(compass, part + 1, !wanted);
    bool all = (parts[part].kind == PART_ALL) == wanted;
    double total = 0, least = all ? 0 : part_cost(compass, part, wanted);
    for (int32_t own = part + 1; own < parts[part].end; own = parts[own].end) {
        if (all)
            total += count_part(compass, own, wanted);
        else if (part_cost(compass, own, wanted) == least)
            return count_part(compass, own, wanted);
    }
    return total;
}

static double count_condition(Compass *compass, int32_t condition, bool wanted) {
    return condition < 0 ? 0
                         : count_part(compass, compass->ways->conditions[condition].part, wanted);
}

/* Adds to the plan the links that lead to the last, and returns the cost of those that are new. */
static double count_links(Compass *compass, int32_t last) {
    double total = 0;
    for (int32_t i = last; i >= 0 && !compass->legs[i].planned; i = compass->legs[i].from) {
        const WayLink *link = &compass->ways->links[i];
        compass->legs[i].planned = true;
        if (compass->legs[i].free) break;
        total += compass->legs[i].own + count_condition(compass, link->condition, link->sense);
        if (link->kind == LINK_DRAW) total += count_condition(compass, link->weight, true);
    }
    return total;
}

/* The links just before the calls that have yet to return. */
static int32_t list_calls(const Compass *compass, const Game *game, int32_t *calls) {
    int32_t count = frames_list_returns(game, calls, MOST_RETURNS);
    for (int32_t i = 0; i < count; i++) calls[i] = compass->link_before[calls[i]];
    return count;
}

static double plan(Compass *compass, Game *game, int32_t link) {
    const Leg passed = {.from = -1, .free = true};
    compass->game = game;
    compass->at = link;
    compass->plan++;
    for (guint i = 0; i < compass->links->len; i++)
        compass->legs[nth(compass->links, i)] = (Leg){.cost = FAR, .from = -1};
    int32_t calls[MOST_RETURNS];
    for (int32_t i = list_calls(compass, game, calls); i-- > 0;)
        if (calls[i] >= 0) compass->legs[calls[i]] = passed;
    if (link >= 0) compass->legs[link] = passed;

    bool changed = true;
    for (int pass = 0; changed && pass < MOST_PASSES; pass++) {
        changed = false;
        compass->links_tried += compass->links->len;
        for (guint i = compass->links->len; i-- > 0;)
            changed |= improve(compass, nth(compass->links, i));
    }
    if (compass->sought.until != NO_ROUTINE) {
        condition_cost(compass, compass->until, true);
        return count_condition(compass, compass->until, true);
    }
    int32_t best = -1;
    for (guint i = 0; i < compass->links->len; i++) {
        int32_t last = nth(compass->links, i);
        if (!target_is_at(compass->sought.target, &compass->ways->links[last])) break;
        if (compass->legs[last].cost < (best < 0 ? FAR : compass->legs[best].cost)) best = last;
    }
    return best < 0 ? HOPELESS * HOPELESS : count_links(compass, best);
}

static uint64_t hash_values(const Compass *compass, const Game *game) {
    uint64_t hash = GOLDEN;
    for (guint i = 0; i < compass->variables->len; i++) {
        const WayVariable *variable = &compass->ways->variables[nth(compass->variables, i)];
        for (int32_t row = 0; row < variable->slots; row++) {
            Value value = game->slots[variable->slot + row];
            for (Parts parts = store_parts(&game->store, &value); parts.at < parts.end; parts.at++)
                hash = stir(hash + parts.at->bits + GOLDEN);
        }
        for (int32_t w = 0; !variable->slots && w < variable->write_count; w++) {
            int32_t scene = variable->writes[w].origin.scene;
            hash = stir(hash + (scene >= 0 && game_saw(game, scene)) + GOLDEN);
        }
    }
    for (guint i = 0; i < compass->draws->len; i++)
        hash = stir(hash + is_used_up(game, nth(compass->draws, i)) + GOLDEN);
    return hash;
}

static uint64_t hash_place(const Compass *compass, const Game *game, int32_t link) {
    uint64_t hash = mix((uint64_t)link);
    int32_t calls[MOST_RETURNS];
    for (int32_t i = list_calls(compass, game, calls); i-- > 0;)
        hash = stir(hash + (uint64_t)calls[i]);
    for (int32_t i = 0; i < game->state.offer_count; i++)
        hash = stir(hash + (uint64_t)response_at(game, i) + GOLDEN);
    for (int32_t i = 1; i <= game->state.waiting_count; i++) {
        const Waiting *waiting = &game->waiting[i];
        int32_t due = compass->ways->scenes[waiting->script].due;
        if (due >= 0 && compass->heeds_link[due])
            hash = stir(hash + ((uint64_t)waiting->due << 32) + (uint64_t)waiting->script);
    }
    return hash;
}

Standing compass_read(Compass *compass, Game *game, int32_t link) {
    Standing standing = {0, hash_values(compass, game), hash_place(compass, game, link)};
    uint64_t key = mix(standing.values ^ standing.place) ^ mix((uint64_t)game->state.turns_begun);
    Remembered *known = &compass->memory[key % MEMORY];
    if (known->key != key || known->era != compass->era)
        *known = (Remembered){key, compass->era, plan(compass, game, link)};
    standing.distance = known->distance;
    if (compass->sought.guide == NO_ROUTINE) return standing;
    double guide = machine_probe(game, (Probe){compass->sought.guide, 0}, 0);
    standing.distance = isnan(guide) ? DBL_MAX : standing.distance * TIE_BREAK - guide;
    return standing;
}

void compass_list_lacks(Compass *compass, Game *game, int32_t link, GArray *lacks) {
    compass->lacks = lacks;
    plan(compass, game, link);
    compass->lacks = NULL;
}
