/* A fact is a hash: of a variable and its rough value, a list and one member, a scene that has been
 * seen, a waiting trigger, or the menu on offer. Facts, pairs of them and whole states are looked
 * up in tables of a fixed size, where a rare collision only hides one piece of news. */
#include "sim/search/facts.h"

#include "model/value/convert.h"
#include "sim/players/route.h"

enum {
    FACT_BITS = 20,
    PAIR_BITS = 23,
    STATE_BITS = 23,
    MOST_SLOTS = 2048,   /* that are looked at, since each costs every stop */
    MOST_ROWS = 64,      /* of one field */
    MOST_MEMBERS = 256,  /* of one list */
    MOST_PAIRS = 2048,   /* looked up at one stop */
    EXACT_VALUES = 64,   /* whole numbers up to this are facts in themselves */
    STEPS_IN_OCTAVE = 8, /* and larger ones are rounded to these */
    FRESH_VALUES = 16,
    TURN_DEPTH = 4, /* a turn counts as this many choices, since a game has only so many */
};

enum { OF_MENU, OF_SCENE, OF_TRIGGER, OF_TIME, OF_VARIABLES };

typedef struct {
    int32_t slot, family;
    bool as_flag; /* a count of which the game asks only whether it is 0 */
} Looked;

typedef struct {
    uint64_t hash;
    int32_t family;
} Fact;

typedef struct {
    Fact *at;
    size_t count, room;
} FactList;

struct Facts {
    GArray *looked;
    uint32_t *values_met; /* by family */
    /* How early each was met, counted down from the top so that 0 is never. */
    uint16_t *fact_table, *pair_table, *state_table;
    bool *ran; /* by address */
    bool ran_new, rolled;
    FactList now, before;
    uint64_t *changed;
    size_t changed_room;
    int64_t effort;
    uint64_t whole; /* of the present state, with exact values */
};

/* Which slots to look at */

static bool is_only_a_flag(const StoryGraph *story_graph, const StoryVariable *variable,
                           const bool *measured) {
    for (int32_t i = 0; i < variable->write_count; i++) {
        const VariableWrite *write = &variable->writes[i];
        if (write->kind != WRITE_RAISES && (write->kind != WRITE_SETS || isnan(write->amount)))
            return false;
    }
    return !measured[variable - story_graph->variables];
}

static int32_t look_at_variables(GArray *looked, const StoryGraph *story_graph) {
    g_autofree bool *read = g_new0(bool, (gsize)story_graph->variable_count + 1);
    g_autofree bool *measured = g_new0(bool, (gsize)story_graph->variable_count + 1);
    for (const ConditionPart *part = story_graph->parts;
         part < story_graph->parts + story_graph->part_count; part++)
        for (int32_t i = 0; part_is_clause(part) && i < part->variables.count; i++) {
            read[part->variables.at[i]] = true;
            measured[part->variables.at[i]] |=
                part->kind != PART_TRUTH || part->variables.count > 1;
        }
    for (int32_t i = 0; i < story_graph->variable_count; i++) {
        const StoryVariable *variable = &story_graph->variables[i];
        if (variable->slot < SLOTS_FIXED) continue;
        bool as_flag = read[i] && is_only_a_flag(story_graph, variable, measured);
        for (int32_t row = 0; row < MIN(variable->slots, MOST_ROWS); row++) {
            Looked one = {variable->slot + row, OF_VARIABLES + i, as_flag};
            if (looked->len < MOST_SLOTS) g_array_append_val(looked, one);
        }
    }
    return OF_VARIABLES + story_graph->variable_count;
}

static int32_t look_at_slots(GArray *looked, const Program *program) {
    for (int32_t slot = SLOTS_FIXED; slot < MIN(program->slot_count, MOST_SLOTS); slot++) {
        Looked one = {slot, OF_VARIABLES + slot, false};
        g_array_append_val(looked, one);
    }
    return OF_VARIABLES + MOST_SLOTS;
}

Facts *facts_new(const Program *program) {
    Facts *facts = g_new0(Facts, 1);
    facts->looked = g_array_new(FALSE, FALSE, sizeof(Looked));
    int32_t families = program->story_graph ? look_at_variables(facts->looked, program->story_graph)
                                            : look_at_slots(facts->looked, program);
    facts->values_met = g_new0(uint32_t, (gsize)families);
    facts->fact_table = g_new0(uint16_t, 1U << FACT_BITS);
    facts->pair_table = g_new0(uint16_t, 1U << PAIR_BITS);
    facts->state_table = g_new0(uint16_t, 1U << STATE_BITS);
    facts->ran = g_new0(bool, (gsize)program->code_size + 1);
    return facts;
}

void facts_free(Facts *facts) {
    g_array_unref(facts->looked);
    g_free(facts->values_met);
    g_free(facts->fact_table);
    g_free(facts->pair_table);
    g_free(facts->state_table);
    g_free(facts->ran);
    g_free(facts->now.at);
    g_free(facts->before.at);
    g_free(facts->changed);
    g_free(facts);
}

/* Reading a state */

static void add_fact(Facts *facts, int32_t family, uint64_t what) {
    FactList *list = &facts->now;
    if (list->count == list->room)
        list->at = g_renew(Fact, list->at, list->room = 2 * list->room + 64);
    uint64_t hash = mix(what ^ (uint64_t)family * GOLDEN);
    list->at[list->count++] = (Fact){hash, family};
    facts->whole += hash;
}

/* Does not depend on where things lie in the heap. */
static uint64_t identity_of(const HeapView *store, Value value) {
    if (value_is(value, TAG_STRING)) return mix_name(heap_view_text(store, value));
    if (value_is(value, TAG_ENTITY))
        return value_tagged(TAG_ENTITY, (uint64_t)value_row(value)).bits;
    return value_is(value, TAG_LIST) ? TAG_LIST : value_canonical(value).bits;
}

static void add_number(Facts *facts, int32_t family, double number) {
    Value rough = value_number(number + 0.0);
    if (fabs(number) > EXACT_VALUES || number != floor(number))
        rough.bits &= ~((UINT64_C(1) << (DBL_MANT_DIG - 1)) / STEPS_IN_OCTAVE - 1);
    add_fact(facts, family, rough.bits);
    facts->whole += mix(value_number(number).bits + (uint64_t)family);
}

static void add_members(Facts *facts, const HeapView *store, int32_t family, const Value *value) {
    Parts parts = heap_view_parts(store, value);
    uint64_t all = 0;
    for (int taken = 0; parts.at < parts.end && taken < MOST_MEMBERS; parts.at++, taken++) {
        uint64_t identity = identity_of(store, *parts.at);
        all = mix(all ^ identity);
        if (!value_is(*parts.at, TAG_SET)) {
            add_fact(facts, family, identity);
            continue;
        }
        for (uint32_t left = set_members(*parts.at); left; left &= left - 1)
            add_fact(facts, family, set_of(set_block(*parts.at), left & (0 - left)).bits);
    }
    add_fact(facts, family, all);
}

static void add_value(Facts *facts, const Game *game, const Looked *looked) {
    const Value *value = &game->slots[looked->slot];
    if (value_is_set(*value))
        add_members(facts, &game->store, looked->family, value);
    else if (value_is(*value, TAG_SINGLE))
        add_number(facts, looked->family, convert_to_number(*value));
    else if (!value_is_number(*value))
        add_fact(facts, looked->family, identity_of(&game->store, *value));
    else if (looked->as_flag && value->number > 0)
        add_fact(facts, looked->family, true);
    else
        add_number(facts, looked->family, value->number);
}

static uint64_t place_of(const Game *game, Stop stop) {
    if (stop != STOP_MENU) return (uint64_t)game->state.at;
    uint64_t menu = 0;
    for (int32_t i = 0; i < game->state.offer_count; i++)
        menu = mix(menu ^ (uint64_t)game->offers[i]);
    return menu;
}

/* The list is in the order of its families. */
static void read_state(Facts *facts, const Game *game, Stop stop) {
    FactList spare = facts->before;
    facts->before = facts->now;
    facts->now = (FactList){spare.at, 0, spare.room};
    facts->whole = 0;
    add_fact(facts, OF_MENU, place_of(game, stop));
    for (int32_t script = 0; script < game->program->script_count; script++)
        if (game_saw(game, script)) add_fact(facts, OF_SCENE, (uint64_t)script);
    for (int32_t i = 1; i <= MIN(game->state.waiting_count, MOST_MEMBERS); i++)
        add_fact(facts, OF_TRIGGER,
                 (uint64_t)game->waiting[i].script << 32 |
                     (uint32_t)MAX(game->waiting[i].due - game->state.turn, -1));
    uint64_t timeless = facts->whole;
    add_number(facts, OF_TIME, game->state.turns_begun);
    facts->whole = timeless;
    for (guint i = 0; i < facts->looked->len; i++)
        add_value(facts, game, &g_array_index(facts->looked, Looked, i));
}

void facts_start(Facts *facts, const Game *game, Stop stop) {
    read_state(facts, game, stop);
    facts->ran_new = facts->rolled = false;
}

static void note_instruction(void *context, Game *game, const Instruction *at) {
    Facts *facts = context;
    bool *ran = &facts->ran[at - game->program->code];
    facts->ran_new |= !*ran;
    *ran = true;
    facts->rolled |= is_roll(game, at);
}

int64_t facts_effort(const Facts *facts) { return facts->effort; }
bool facts_ran_new_code(const Facts *facts) { return facts->ran_new; }
bool facts_rolled_dice(const Facts *facts) { return facts->rolled; }

Tracer facts_tracer(Facts *facts) { return (Tracer){note_instruction, facts, NULL}; }

/* Judging it */

/* To come to the same thing sooner, by more than the margin, is news too: it leaves more time for
 * what follows. */
static bool meet(uint16_t *table, int bits, uint64_t hash, uint32_t depth, uint32_t margin) {
    uint16_t *earliest = &table[hash >> (64 - bits)];
    if (*earliest && depth + margin >= (uint32_t)(UINT16_MAX - *earliest)) return false;
    *earliest = (uint16_t)(UINT16_MAX - depth);
    return true;
}

/* `from` is where the search of the earlier state stands, and moves on with the facts. */
static bool held_before(const FactList *before, Fact fact, size_t *from) {
    while (*from < before->count && before->at[*from].family < fact.family) ++*from;
    for (size_t i = *from; i < before->count && before->at[i].family == fact.family; i++)
        if (before->at[i].hash == fact.hash) {
            *from = i + 1;
            return true;
        }
    return false;
}

static uint32_t staleness_of(const Facts *facts, int32_t family) {
    if (family < OF_TIME) return 0;
    return g_bit_storage(facts->values_met[family] / FRESH_VALUES + 1) - 1;
}

static void judge_facts(Facts *facts, uint32_t depth, Novelty *novelty, size_t *changed) {
    size_t from = 0;
    for (const Fact *fact = facts->now.at; fact < facts->now.at + facts->now.count; fact++) {
        if (held_before(&facts->before, *fact, &from)) continue;
        if (fact->family != OF_TIME) facts->changed[(*changed)++] = (size_t)(fact - facts->now.at);
        bool unheard_of = !facts->fact_table[fact->hash >> (64 - FACT_BITS)];
        if (!meet(facts->fact_table, FACT_BITS, fact->hash, depth, 0)) continue;
        facts->values_met[fact->family] += unheard_of;
        novelty->staleness = MIN(novelty->staleness, staleness_of(facts, fact->family));
        novelty->newness = NEW_FACT;
    }
}

static void judge_pairs(Facts *facts, uint32_t depth, Novelty *novelty, size_t changed) {
    const Fact *first = facts->now.at, *end = first + facts->now.count;
    Novelty of_pairs = {NOTHING_NEW, UINT32_MAX};
    size_t taken = MIN(changed, MOST_PAIRS / facts->now.count + 1);
    facts->effort += (int64_t)((1 + taken) * facts->now.count);
    for (size_t i = 0; i < taken; i++) {
        const Fact *one = first + facts->changed[(facts->whole + i) % changed];
        for (const Fact *other = first; other < end; other++) {
            if (other == one || other->family == OF_TIME ||
                !meet(facts->pair_table, PAIR_BITS, one->hash + other->hash, depth, depth / 8))
                continue;
            uint32_t staleness =
                staleness_of(facts, one->family) + staleness_of(facts, other->family);
            of_pairs = (Novelty){NEW_PAIR, MIN(of_pairs.staleness, staleness)};
        }
    }
    if (novelty->newness == NOTHING_NEW) *novelty = of_pairs;
}

Novelty facts_judge(Facts *facts, const Game *game, Stop stop, bool wants_state) {
    const GameState *state = &game->state;
    uint32_t depth =
        (uint32_t)MIN((int64_t)state->turns_begun * TURN_DEPTH + state->choices, UINT16_MAX - 1);
    Novelty novelty = facts->ran_new ? (Novelty){NEW_FACT, 0} : (Novelty){NOTHING_NEW, UINT32_MAX};
    facts_start(facts, game, stop);
    if (facts->changed_room < facts->now.room)
        facts->changed = g_renew(uint64_t, facts->changed, facts->changed_room = facts->now.room);
    size_t changed = 0;
    judge_facts(facts, depth, &novelty, &changed);
    judge_pairs(facts, depth, &novelty, changed);
    bool kept = novelty.newness != NOTHING_NEW;
    if ((kept || wants_state) &&
        meet(facts->state_table, STATE_BITS, facts->whole, depth, depth / 8) && !kept)
        return (Novelty){NEW_STATE, 0};
    return novelty;
}
