/* What each instruction does to what is known. It follows sim/vm/machine.c, and where it does not know
 * better it lets a slot hold anything. */
#include "scenes/check/proof/fixpoint.h"

static const LocalFacts NO_FACTS;

static void put(Inquiry *inquiry, LocalFacts *facts, int32_t slot, const Range *range) {
    if (slot >= 0 && inquiry_life(inquiry, slot) != SLOT_WILD)
        facts_put(facts, (LocalFact){range, slot, ALWAYS, inquiry->address});
}

/* False if there is no value to assign, since the instruction always faults. */
static bool assign(Inquiry *inquiry, LocalFacts *facts, int32_t slot, const Range *range) {
    if (range_is_empty(range)) return false;
    const Instruction *at = &inquiry->program->code[inquiry->address];
    bool is_computed = at->op != OP_MOVE || at->b >= 0;
    int32_t column = program_column_of(inquiry->program, slot);
    inquiry_add(inquiry, slot, range, is_computed);
    if (column != NO_CELL) inquiry_add(inquiry, column, range, is_computed);
    facts_forget(facts, slot, 1);
    put(inquiry, facts, slot, range);
    return true;
}

/* ---- tests ---- */

/* Learns that the slot is within the range, and whatever was waiting on that. False if it cannot
 * be. */
static bool learn(Inquiry *inquiry, LocalFacts *facts, LocalFact news) {
    const Range *before = inquiry_read(inquiry, facts, news.slot);
    news.range = range_meet(inquiry->ranges, before, news.range);
    if (range_is_empty(news.range)) return false;
    if (news.slot < 0 || inquiry_life(inquiry, news.slot) == SLOT_WILD) return true;
    if (news.range != before) facts_put(facts, news);
    bool truth = news.range != inquiry->ranges->zero;
    if (truth && range_has(news.range, value_number(0))) return true;
    for (int32_t i = 0; i < facts->count; i++) {
        LocalFact waiting = facts->at[i];
        if (waiting.once != once_slot_is(news.slot, truth)) continue;
        facts_drop(facts, i);
        waiting.once = ALWAYS;
        if (!learn(inquiry, facts, waiting)) return false;
        i = -1;
    }
    return true;
}

typedef struct {
    int32_t relation, left, right;
} SlotRelation;

static bool suppose(Inquiry *inquiry, LocalFacts *facts, SlotRelation question, bool sense) {
    const Range *left = inquiry_read(inquiry, facts, question.left);
    const Range *right = inquiry_read(inquiry, facts, question.right);
    return reckon_relation(&inquiry->reckoner, question.relation, sense, &left, &right) &&
           learn(inquiry, facts, (LocalFact){left, question.left, ALWAYS, inquiry->address}) &&
           learn(inquiry, facts, (LocalFact){right, question.right, ALWAYS, inquiry->address});
}

static bool branch(Inquiry *inquiry, LocalFacts *facts, const Instruction *at) {
    int32_t relation = instruction_relation(at);
    bool sense = !op_has(at->op, JUMPS_IF_FALSE);
    SlotRelation question = {relation, at->a, relation == RELATION_TRUTH ? at->a : at->b};
    LocalFacts taken;
    facts_copy(&taken, facts);
    if (suppose(inquiry, &taken, question, sense)) inquiry_go(inquiry, at->c, &taken);
    return suppose(inquiry, facts, question, !sense);
}

/* Assigns a value whose truth answers the question, and remembers what each answer would mean. */
static bool answer(Inquiry *inquiry, LocalFacts *facts, SlotRelation question, const Range *range) {
    int32_t slot = inquiry->program->code[inquiry->address].a;
    bool is_fixed = question.left < 0 && question.right < 0;
    LocalFacts meanings, supposed;
    meanings.count = 0;
    for (int sense = 0; sense <= 1; sense++) {
        facts_copy(&supposed, facts);
        if (!suppose(inquiry, &supposed, question, sense)) {
            range = range_meet(inquiry->ranges, range,
                               sense ? inquiry->ranges->zero : inquiry->ranges->not_zero);
            continue;
        }
        for (int32_t i = 0; i < supposed.count; i++) {
            LocalFact fact = supposed.at[i];
            const LocalFact *known = facts_find(facts, fact.slot, ALWAYS);
            /* A constant is the answer of an "and" or an "or", and stands for the way to it. */
            bool is_news = is_fixed || !known || known->range != fact.range;
            if (fact.once != ALWAYS || !is_news || fact.slot == slot ||
                inquiry_life(inquiry, fact.slot) != SLOT_LASTS)
                continue;
            fact.once = once_slot_is(slot, sense);
            facts_put(&meanings, fact);
        }
    }
    if (!assign(inquiry, facts, slot, range)) return false;
    if (inquiry_life(inquiry, slot) == SLOT_WILD) return true;
    for (int32_t i = 0; i < meanings.count; i++) facts_put(facts, meanings.at[i]);
    put(inquiry, facts, slot, range);
    return true;
}

static bool copy(Inquiry *inquiry, LocalFacts *facts, int32_t to, int32_t from) {
    const Range *range = inquiry_read(inquiry, facts, from);
    bool may_be_answer =
        from >= 0 || range == inquiry->ranges->zero || range == inquiry->ranges->one;
    if (!may_be_answer || inquiry_life(inquiry, to) != SLOT_SCRATCH)
        return assign(inquiry, facts, to, range);
    return answer(inquiry, facts, (SlotRelation){RELATION_TRUTH, from, from}, range);
}

static bool operate_typed(Inquiry *inquiry, LocalFacts *facts, const Instruction *at) {
    Operator op = (Operator)at->d;
    const Range *range = reckon_typed(&inquiry->reckoner, op, inquiry_read(inquiry, facts, at->b),
                                      inquiry_read(inquiry, facts, at->c));
    if (!reckon_is_test(op)) return assign(inquiry, facts, at->a, range);
    return answer(inquiry, facts, (SlotRelation){RELATION_TYPED + at->d, at->b, at->c}, range);
}

static bool offer_menu(Inquiry *inquiry, LocalFacts *facts, const Instruction *at) {
    const Menu *menu = &inquiry->program->menus[at->a];
    for (int sense = 1; sense >= 0; sense--) {
        for (int32_t i = menu->first_offer; i < menu->first_offer + menu->offer_count; i++) {
            const Offer *offer = &inquiry->program->offers[i];
            LocalFact guard = {range_of_clause(inquiry->ranges, offer->guard), offer->guard.slot,
                               ALWAYS, inquiry->address};
            if (!sense) {
                guard.range =
                    range_without(inquiry->ranges, inquiry->ranges->anything, guard.range);
                if (!learn(inquiry, facts, guard)) return false;
                continue;
            }
            LocalFacts chosen;
            facts_copy(&chosen, facts);
            if (!learn(inquiry, &chosen, guard)) continue;
            inquiry->reached[roads_point(&inquiry->roads, POINT_OFFERED, i)] = true;
            inquiry_go(inquiry, offer->target, &chosen);
        }
    }
    inquiry_go(inquiry, at->c, facts);
    return false;
}

/* ---- scripts ---- */

static void see(Inquiry *inquiry, LocalFacts *facts, int32_t script) {
    int32_t cell = inquiry->program->slot_count + script;
    inquiry_add(inquiry, cell, inquiry->ranges->one, false);
    facts_forget(facts, cell, 1);
}

/* What its condition found still holds as it begins, but for the letters, which are cleared. */
static void begin(Inquiry *inquiry, const LocalFacts *admitted, int32_t script) {
    LocalFacts facts;
    facts.count = 0;
    for (int32_t i = 0; i < admitted->count; i++) {
        LocalFact fact = admitted->at[i];
        if (fact.once == ALWAYS && inquiry_life(inquiry, fact.slot) == SLOT_LASTS)
            facts.at[facts.count++] = fact;
    }
    facts_forget(&facts, inquiry->program->first_letter, inquiry->program->letter_count);
    see(inquiry, &facts, script);
    inquiry->reached[roads_point(&inquiry->roads, POINT_BEGUN, script)] = true;
    inquiry_go(inquiry, inquiry->program->scripts[script].entry, &facts);
}

static void admit(Inquiry *inquiry, const LocalFacts *facts, int32_t script) {
    inquiry->reached[roads_point(&inquiry->roads, POINT_ADMITTED, script)] = true;
    if (inquiry->summoned[script]) begin(inquiry, facts, script);
    if (!roads_in_deck(&inquiry->roads, script)) return;
    const CardRule *rule = &inquiry->program->deck.rules[script + 1];
    if (rule->weigh != NO_ROUTINE)
        inquiry_go(inquiry, rule->weigh, facts);
    else if (rule->weight > 0)
        begin(inquiry, facts, script);
}

static void ask(Inquiry *inquiry, int32_t script, bool summons) {
    bool *asked = &inquiry->reached[roads_point(&inquiry->roads, POINT_ASKED, script)];
    if (summons ? inquiry->summoned[script] : *asked) return;
    inquiry->summoned[script] |= summons;
    *asked = true;
    int32_t condition = inquiry->program->scripts[script].condition;
    if (condition == NO_ROUTINE) {
        admit(inquiry, &NO_FACTS, script);
        return;
    }
    inquiry_go(inquiry, condition, &NO_FACTS);
    /* The deck may have asked already, and had no weight for it. */
    for (int32_t at = condition; at < roads_routine_end(&inquiry->roads, condition); at++)
        if (inquiry->roads.landings[at] && inquiry->reached[at]) inquiry_revisit(inquiry, at);
}

static void give_answer(Inquiry *inquiry, LocalFacts *facts, int32_t slot) {
    int32_t script = inquiry->roads.answering[inquiry->address];
    if (script < 0 || !suppose(inquiry, facts, (SlotRelation){RELATION_TRUTH, slot, slot}, true))
        return;
    int32_t condition = inquiry->program->scripts[script].condition;
    bool is_condition = condition != NO_ROUTINE && inquiry->address >= condition &&
                        inquiry->address < roads_routine_end(&inquiry->roads, condition);
    (is_condition ? admit : begin)(inquiry, facts, script);
}

static void trigger(Inquiry *inquiry, const LocalFacts *facts, const Instruction *at) {
    double delay, turn, unused;
    range_ends(inquiry_read(inquiry, facts, at->b), &delay, &unused);
    range_ends(inquiry_read(inquiry, facts, SLOT_TURN), &turn, &unused);
    if (turn + MIN(delay, LIMIT_TURNS) <= inquiry_last_turn(inquiry)) ask(inquiry, at->a, true);
}

/* ---- values ---- */

static void set_field(Inquiry *inquiry, LocalFacts *facts, const Instruction *at) {
    const Range *range = inquiry_read(inquiry, facts, at->a),
                *owners = inquiry_read(inquiry, facts, at->b);
    inquiry_add(inquiry, at->c, range, true);
    for (int32_t row = 1; row < inquiry->roads.fixed_rows; row++)
        if (range_has(owners, value_entity(row, 0))) inquiry_add(inquiry, at->c + row, range, true);
    facts_forget(facts, at->c, inquiry->program->entities.row_count);
}

/* The last game may have stopped at any point, even before the variable had its starting value.
 * Entities stay behind, and leave a 0. */
static const Range *inherited(Inquiry *inquiry, const LocalFacts *facts, int32_t slot) {
    RangeDraft draft;
    range_add(range_begin(&draft), inquiry_read(inquiry, &NO_FACTS, slot));
    range_add(&draft, inquiry_read(inquiry, facts, slot));
    range_add_value(&draft, program_value(inquiry->program, slot));
    range_add_value(&draft, value_number(0));
    return range_finish(inquiry->ranges, &draft);
}

static const Range *rolled(Inquiry *inquiry, const Range *sides) {
    double fewest, most;
    range_ends(sides, &fewest, &most);
    return range_between(inquiry->ranges, fewest >= 1, MAX(most, 0), true);
}

static const Range *drawn_between(Inquiry *inquiry, const Range *from, const Range *to) {
    double low, high, unused;
    range_ends(from, &low, &unused);
    range_ends(to, &unused, &high);
    return range_between(inquiry->ranges, low, high, true);
}

/* Of an instruction that only puts a value in a. */
static const Range *result_of(Inquiry *inquiry, const LocalFacts *facts, const Instruction *at) {
    Ranges *ranges = inquiry->ranges;
    if (op_has(at->op, IS_ARITHMETIC))
        return reckon_arithmetic(
            ranges, (Op)at->op, inquiry_read(inquiry, facts, at->b),
            inquiry_read(inquiry, facts, op_has(at->op, IS_UNARY) ? at->b : at->c));
    switch (at->op) {
    case OP_DIE: return range_between(ranges, 1.0 + at->c, (double)MAX(at->b, 1) + at->c, true);
    case OP_ROLL:
    case OP_VARIANT: return rolled(inquiry, inquiry_read(inquiry, facts, at->b));
    case OP_UNIFORM: return range_between(ranges, 0, nextafter(1, 0), false);
    case OP_LOT: return range_between(ranges, 0, 1, false);
    case OP_BETWEEN:
        return drawn_between(inquiry, inquiry_read(inquiry, facts, at->b),
                             inquiry_read(inquiry, facts, at->c));
    case OP_SHUFFLE: return range_between(ranges, 0, at->d, true);
    case OP_LENGTH:
        if (inquiry_read(inquiry, facts, at->b) == ranges->zero) return ranges->zero;
        return range_between(ranges, 0, DBL_MAX, true);
    case OP_GATHERED: return range_between(ranges, 0, DBL_MAX, true);
    case OP_HAS:
        return inquiry_read(inquiry, facts, at->b) == ranges->zero ? ranges->zero : ranges->either;
    case OP_EXISTS:
    case OP_SEEN:
    case OP_ENDED: return ranges->either;
    case OP_JOIN: return range_of_tag(ranges, TAG_STRING);
    case OP_CREATE: return range_of_tag(ranges, TAG_ENTITY);
    case OP_GET: return inquiry_read(inquiry, &NO_FACTS, at->c);
    case OP_INHERIT: return inherited(inquiry, facts, at->a);
    case OP_RESTORE: return inquiry_read(inquiry, &NO_FACTS, at->a);
    default: return ranges->anything;
    }
}

static bool take_test(Inquiry *inquiry, LocalFacts *facts, const Instruction *at) {
    double low, high;
    if (!range_ends(inquiry_read(inquiry, facts, at->a), &low, &high)) return false;
    return assign(inquiry, facts, at->c,
                  range_between(inquiry->ranges, 0, MAX(-low, high), false)) &&
           assign(inquiry, facts, at->d,
                  range_between(inquiry->ranges, high >= 0 ? TEST_RESULT_WON : TEST_RESULT_LOST,
                                low < 0 ? TEST_RESULT_LOST : TEST_RESULT_WON, true));
}

/* Play may have done anything by the time that it goes on, so only the cells are known there. */
static bool leave_script(Inquiry *inquiry, LocalFacts *facts, const Instruction *at) {
    if (at->op == OP_CALL) inquiry_go(inquiry, at->c, facts);
    if (at->op == OP_HOOK) ask(inquiry, at->a, true);
    for (int32_t i = 0; at->op == OP_DRAW && at->a == 0 && i < inquiry->program->deck.size; i++)
        ask(inquiry, inquiry->program->deck.order[i] - 1, false);
    facts->count = 0;
    return true;
}

static bool move_on(Inquiry *inquiry, LocalFacts *facts, const Instruction *at) {
    Effect effect = roads_effect(&inquiry->roads, inquiry->address);
    if (at->op == OP_SEEN && effect.reads[0] != at->b)
        return copy(inquiry, facts, at->a, effect.reads[0]);
    if (effect.writes != NO_CELL && !assign(inquiry, facts, at->a, result_of(inquiry, facts, at)))
        return false;
    if (effect.jumps) inquiry_go(inquiry, at->c, facts);
    return effect.goes_on;
}

bool moves_make(Inquiry *inquiry, LocalFacts *facts) {
    const Instruction *at = &inquiry->program->code[inquiry->address];
    if (op_is_branch(at->op)) return branch(inquiry, facts, at);
    if (op_is_comparison(at->op))
        return answer(inquiry, facts, (SlotRelation){instruction_relation(at), at->b, at->c},
                      inquiry->ranges->either);
    switch (at->op) {
    case OP_MOVE: return copy(inquiry, facts, at->a, at->b);
    case OP_OPERATE: return operate_typed(inquiry, facts, at);
    case OP_MENU: return offer_menu(inquiry, facts, at);
    case OP_TEST: return take_test(inquiry, facts, at);
    case OP_RETURN: give_answer(inquiry, facts, at->a); return false;
    case OP_TRIGGER: trigger(inquiry, facts, at); return true;
    case OP_ENTER: see(inquiry, facts, at->a); return true;
    case OP_SET: set_field(inquiry, facts, at); return true;
    case OP_NEXT:
        assign(inquiry, facts, at->d, inquiry->ranges->anything);
        return move_on(inquiry, facts, at);
    case OP_REFER:
        inquiry_add(inquiry, at->b, inquiry->ranges->anything, false);
        return move_on(inquiry, facts, at);
    case OP_STORE: facts->count = 0; return move_on(inquiry, facts, at);
    case OP_APPEND: return true; /* An unfinished list may hold anything already. */
    case OP_OFFER:
        inquiry->reached[roads_point(&inquiry->roads, POINT_OFFERED, at->a)] = true;
        return true;
    case OP_GATHER:
    case OP_SPLIT:
        if (at->op == OP_GATHER && at->a >= 0)
            inquiry->reached[roads_point(&inquiry->roads, POINT_OFFERED, at->a)] = true;
        inquiry_go(inquiry, at->c, &NO_FACTS);
        return true;
    case OP_CALL:
    case OP_TURN:
    case OP_HOOK:
    case OP_DUE:
    case OP_DRAW: return leave_script(inquiry, facts, at);
    default: return move_on(inquiry, facts, at);
    }
}
