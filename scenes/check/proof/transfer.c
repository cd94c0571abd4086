/* The transfer functions of the abstract interpretation: what each instruction does to the cells
 * and the local facts. They must allow all that sim/vm/machine.c can do. Where nothing better is
 * known, a slot may hold anything. */
#include "scenes/check/proof/fixpoint.h"
#include "scenes/check/proof/float_ranges.h"

static const LocalFacts NO_FACTS;

/* Whether the slot holds the host's own answer, which an assumption only stands in for. */
static bool is_hosts_answer(const Fixpoint *fixpoint, int32_t slot) {
    if (!fixpoint_is_hosts(fixpoint, slot)) return false;
    const Program *program = fixpoint->program;
    for (int32_t i = 0; i < catalog_count(program->catalog, ITEM_ASSUMPTION); i++)
        if (program->debug_info->assumption_slots[i] == slot) return true;
    return false;
}

static void put(Fixpoint *fixpoint, LocalFacts *facts, int32_t slot, const Range *range) {
    if (slot >= 0 && fixpoint_life(fixpoint, slot) != SLOT_WILD && !is_hosts_answer(fixpoint, slot))
        facts_put(facts, (LocalFact){range, slot, ALWAYS, fixpoint->address});
}

/* The host has control at each line, command and menu, so what was known of its cells is lost. */
static void yield_to_host(const Fixpoint *fixpoint, LocalFacts *facts) {
    for (int32_t i = facts->count - 1; fixpoint->host_starts && i >= 0; i--) {
        const LocalFact *fact = &facts->at[i];
        if (fixpoint_is_hosts(fixpoint, fact->slot) ||
            (fact->once != ALWAYS && fixpoint_is_hosts(fixpoint, fact->once / 2)))
            facts_drop(facts, i);
    }
}

/* False if there is no value to assign, since the instruction always faults. */
static bool assign(Fixpoint *fixpoint, LocalFacts *facts, int32_t slot, const Range *range) {
    if (range_is_empty(range)) return false;
    const Instruction *at = &fixpoint->program->code[fixpoint->address];
    bool is_computed = at->op != OP_MOVE || at->b >= 0;
    int32_t column = program_column_of(fixpoint->program, slot);
    fixpoint_add(fixpoint, slot, range, is_computed);
    if (column != NO_CELL) fixpoint_add(fixpoint, column, range, is_computed);
    facts_forget(facts, slot, 1);
    put(fixpoint, facts, slot, range);
    return true;
}

/* ---- tests ---- */

/* Narrows the slot to the range, and applies the facts that were conditional on its truth. Returns
 * false on a contradiction. */
static bool learn(Fixpoint *fixpoint, LocalFacts *facts, LocalFact news) {
    const Range *before = fixpoint_read(fixpoint, facts, news.slot);
    news.range = range_meet(fixpoint->ranges, before, news.range);
    if (range_is_empty(news.range)) return false;
    if (news.slot < 0 || fixpoint_life(fixpoint, news.slot) == SLOT_WILD) return true;
    if (news.range != before) facts_put(facts, news);
    bool truth = news.range != fixpoint->ranges->zero;
    if (truth && range_has(news.range, value_number(0))) return true;
    for (int32_t i = 0; i < facts->count; i++) {
        LocalFact waiting = facts->at[i];
        if (waiting.once != once_slot_is(news.slot, truth)) continue;
        facts_drop(facts, i);
        waiting.once = ALWAYS;
        if (!learn(fixpoint, facts, waiting)) return false;
        i = -1;
    }
    return true;
}

typedef struct {
    int32_t relation, left, right;
} SlotRelation;

static bool suppose(Fixpoint *fixpoint, LocalFacts *facts, SlotRelation question, bool sense) {
    const Range *left = fixpoint_read(fixpoint, facts, question.left);
    const Range *right = fixpoint_read(fixpoint, facts, question.right);
    return range_op_relation(&fixpoint->evaluator, question.relation, sense, &left, &right) &&
           learn(fixpoint, facts, (LocalFact){left, question.left, ALWAYS, fixpoint->address}) &&
           learn(fixpoint, facts, (LocalFact){right, question.right, ALWAYS, fixpoint->address});
}

static bool branch(Fixpoint *fixpoint, LocalFacts *facts, const Instruction *at) {
    int32_t relation = instruction_relation(at);
    bool sense = !op_has(at->op, JUMPS_IF_FALSE);
    SlotRelation question = {relation, at->a, relation == RELATION_TRUTH ? at->a : at->b};
    LocalFacts taken;
    facts_copy(&taken, facts);
    if (suppose(fixpoint, &taken, question, sense)) fixpoint_go(fixpoint, at->c, &taken);
    return suppose(fixpoint, facts, question, !sense);
}

/* Assigns the result of a test, and records as conditional facts what each result would imply. */
static bool answer(Fixpoint *fixpoint, LocalFacts *facts, SlotRelation question,
                   const Range *range) {
    int32_t slot = fixpoint->program->code[fixpoint->address].a;
    bool is_fixed = question.left < 0 && question.right < 0;
    LocalFacts meanings, supposed;
    meanings.count = 0;
    for (int sense = 0; sense <= 1; sense++) {
        facts_copy(&supposed, facts);
        if (!suppose(fixpoint, &supposed, question, sense)) {
            range = range_meet(fixpoint->ranges, range,
                               sense ? fixpoint->ranges->zero : fixpoint->ranges->not_zero);
            continue;
        }
        for (int32_t i = 0; i < supposed.count; i++) {
            LocalFact fact = supposed.at[i];
            const LocalFact *known = facts_find(facts, fact.slot, ALWAYS);
            /* A constant is the result of a short-circuit "and" or "or", so it implies all that was
             * learnt on the path to it. */
            bool is_news = is_fixed || !known || known->range != fact.range;
            if (fact.once != ALWAYS || !is_news || fact.slot == slot ||
                fixpoint_life(fixpoint, fact.slot) != SLOT_LASTS)
                continue;
            fact.once = once_slot_is(slot, sense);
            facts_put(&meanings, fact);
        }
    }
    if (!assign(fixpoint, facts, slot, range)) return false;
    if (fixpoint_life(fixpoint, slot) == SLOT_WILD || is_hosts_answer(fixpoint, slot)) return true;
    for (int32_t i = 0; i < meanings.count; i++) facts_put(facts, meanings.at[i]);
    put(fixpoint, facts, slot, range);
    return true;
}

static bool copy(Fixpoint *fixpoint, LocalFacts *facts, int32_t to, int32_t from) {
    const Range *range = fixpoint_read(fixpoint, facts, from);
    bool may_be_answer =
        from >= 0 || range == fixpoint->ranges->zero || range == fixpoint->ranges->one;
    if (!may_be_answer || fixpoint_life(fixpoint, to) != SLOT_SCRATCH)
        return assign(fixpoint, facts, to, range);
    return answer(fixpoint, facts, (SlotRelation){RELATION_TRUTH, from, from}, range);
}

static bool operate_typed(Fixpoint *fixpoint, LocalFacts *facts, const Instruction *at) {
    Operator op = (Operator)at->d;
    const Range *range =
        range_op_typed(&fixpoint->evaluator, op, fixpoint_read(fixpoint, facts, at->b),
                       fixpoint_read(fixpoint, facts, at->c));
    if (!range_op_is_test(op)) return assign(fixpoint, facts, at->a, range);
    return answer(fixpoint, facts, (SlotRelation){RELATION_TYPED + at->d, at->b, at->c}, range);
}

static bool offer_menu(Fixpoint *fixpoint, LocalFacts *facts, const Instruction *at) {
    const Menu *menu = &fixpoint->program->menus[at->a];
    for (int sense = 1; sense >= 0; sense--) {
        for (int32_t i = menu->first_offer; i < menu->first_offer + menu->offer_count; i++) {
            const Offer *offer = &fixpoint->program->offers[i];
            LocalFact guard = {range_of_clause(fixpoint->ranges, offer->guard), offer->guard.slot,
                               ALWAYS, fixpoint->address};
            if (!sense) {
                guard.range =
                    range_without(fixpoint->ranges, fixpoint->ranges->anything, guard.range);
                if (!learn(fixpoint, facts, guard)) return false;
                continue;
            }
            LocalFacts chosen;
            facts_copy(&chosen, facts);
            if (!learn(fixpoint, &chosen, guard)) continue;
            fixpoint->reached[cfg_point(&fixpoint->cfg, POINT_OFFERED, i)] = true;
            yield_to_host(fixpoint, &chosen);
            fixpoint_go(fixpoint, offer->target, &chosen);
        }
    }
    fixpoint_go(fixpoint, at->c, facts);
    return false;
}

/* ---- scripts ---- */

static void see(Fixpoint *fixpoint, LocalFacts *facts, int32_t script) {
    int32_t cell = fixpoint->program->slot_count + script;
    fixpoint_add(fixpoint, cell, fixpoint->ranges->one, false);
    facts_forget(facts, cell, 1);
}

/* Begins a script. The facts that its condition established still hold, except those about the
 * letter variables, which are cleared. */
static void begin(Fixpoint *fixpoint, const LocalFacts *admitted, int32_t script) {
    LocalFacts facts;
    facts.count = 0;
    for (int32_t i = 0; i < admitted->count; i++) {
        LocalFact fact = admitted->at[i];
        if (fact.once == ALWAYS && fixpoint_life(fixpoint, fact.slot) == SLOT_LASTS)
            facts.at[facts.count++] = fact;
    }
    facts_forget(&facts, fixpoint->program->first_letter, fixpoint->program->letter_count);
    see(fixpoint, &facts, script);
    fixpoint->reached[cfg_point(&fixpoint->cfg, POINT_BEGUN, script)] = true;
    fixpoint_go(fixpoint, fixpoint->program->scripts[script].entry, &facts);
}

void transfer_host_start(Fixpoint *fixpoint, int32_t script) { begin(fixpoint, &NO_FACTS, script); }

static void admit(Fixpoint *fixpoint, const LocalFacts *facts, int32_t script) {
    fixpoint->reached[cfg_point(&fixpoint->cfg, POINT_ADMITTED, script)] = true;
    if (fixpoint->triggered[script]) begin(fixpoint, facts, script);
    if (!cfg_in_deck(&fixpoint->cfg, script)) return;
    const CardRule *rule = &fixpoint->program->deck.rules[script + 1];
    if (rule->weigh != NO_ROUTINE)
        fixpoint_go(fixpoint, rule->weigh, facts);
    else if (rule->weight > 0)
        begin(fixpoint, facts, script);
}

static void ask(Fixpoint *fixpoint, int32_t script, bool summons) {
    bool *asked = &fixpoint->reached[cfg_point(&fixpoint->cfg, POINT_ASKED, script)];
    if (summons ? fixpoint->triggered[script] : *asked) return;
    fixpoint->triggered[script] |= summons;
    *asked = true;
    int32_t condition = fixpoint->program->scripts[script].condition;
    if (condition == NO_ROUTINE) {
        admit(fixpoint, &NO_FACTS, script);
        return;
    }
    fixpoint_go(fixpoint, condition, &NO_FACTS);
    /* The deck may have tested the condition already, and then found that the script had no weight.
     */
    for (int32_t at = condition; at < cfg_routine_end(&fixpoint->cfg, condition); at++)
        if (fixpoint->cfg.block_starts[at] && fixpoint->reached[at]) fixpoint_revisit(fixpoint, at);
}

static void give_answer(Fixpoint *fixpoint, LocalFacts *facts, int32_t slot) {
    int32_t script = fixpoint->cfg.answering[fixpoint->address];
    if (script < 0 || !suppose(fixpoint, facts, (SlotRelation){RELATION_TRUTH, slot, slot}, true))
        return;
    int32_t condition = fixpoint->program->scripts[script].condition;
    bool is_condition = condition != NO_ROUTINE && fixpoint->address >= condition &&
                        fixpoint->address < cfg_routine_end(&fixpoint->cfg, condition);
    (is_condition ? admit : begin)(fixpoint, facts, script);
}

static void trigger(Fixpoint *fixpoint, const LocalFacts *facts, const Instruction *at) {
    double delay, turn, unused;
    range_ends(fixpoint_read(fixpoint, facts, at->b), &delay, &unused);
    range_ends(fixpoint_read(fixpoint, facts, SLOT_TURN), &turn, &unused);
    if (turn + MIN(delay, LIMIT_TURNS) <= fixpoint_last_turn(fixpoint)) ask(fixpoint, at->a, true);
}

/* ---- values ---- */

static void set_field(Fixpoint *fixpoint, LocalFacts *facts, const Instruction *at) {
    const Range *range = fixpoint_read(fixpoint, facts, at->a),
                *owners = fixpoint_read(fixpoint, facts, at->b);
    fixpoint_add(fixpoint, at->c, range, true);
    for (int32_t row = 1; row < fixpoint->cfg.fixed_rows; row++)
        if (range_has(owners, value_entity(row, 0)))
            fixpoint_add(fixpoint, at->c + row, range, true);
    facts_forget(facts, at->c, fixpoint->program->entities.row_count);
}

/* What a career's game can inherit. The previous game may have ended at any point, even before the
 * variable had its starting value. An entity is not inherited, and leaves a 0. */
static const Range *inherited(Fixpoint *fixpoint, const LocalFacts *facts, int32_t slot) {
    RangeBuilder builder;
    range_add(range_begin(&builder), fixpoint_read(fixpoint, &NO_FACTS, slot));
    range_add(&builder, fixpoint_read(fixpoint, facts, slot));
    range_add_value(&builder, program_value(fixpoint->program, slot));
    range_add_value(&builder, value_number(0));
    return range_finish(fixpoint->ranges, &builder);
}

static const Range *rolled(Fixpoint *fixpoint, const Range *sides) {
    double fewest, most;
    range_ends(sides, &fewest, &most);
    return range_between(fixpoint->ranges, fewest >= 1, MAX(most, 0), true);
}

static const Range *drawn_between(Fixpoint *fixpoint, const Range *from, const Range *to) {
    double low, high, unused;
    range_ends(from, &low, &unused);
    range_ends(to, &unused, &high);
    return range_between(fixpoint->ranges, low, high, true);
}

/* The range of the result of an instruction that only writes its operand a. */
static const Range *result_of(Fixpoint *fixpoint, const LocalFacts *facts, const Instruction *at) {
    Ranges *ranges = fixpoint->ranges;
    if (op_has(at->op, IS_ARITHMETIC))
        return range_op_arithmetic(
            ranges, (Op)at->op, fixpoint_read(fixpoint, facts, at->b),
            fixpoint_read(fixpoint, facts, op_has(at->op, IS_UNARY) ? at->b : at->c));
    if (op_has(at->op, IS_FLOAT))
        return range_op_float(ranges, (FloatOp)at->d, fixpoint_read(fixpoint, facts, at->b),
                              fixpoint_read(fixpoint, facts, at->c));
    switch (at->op) {
    case OP_JS:
        return range_op_js(&fixpoint->evaluator, (JsOp)at->d, fixpoint_read(fixpoint, facts, at->b),
                           fixpoint_read(fixpoint, facts, at->c));
    case OP_DIE: return range_between(ranges, 1.0 + at->c, (double)MAX(at->b, 1) + at->c, true);
    case OP_ROLL:
    case OP_VARIANT: return rolled(fixpoint, fixpoint_read(fixpoint, facts, at->b));
    case OP_UNIFORM: return range_between(ranges, 0, nextafter(1, 0), false);
    case OP_NORMAL: return range_between(ranges, -FARTHEST_NORMAL, FARTHEST_NORMAL, false);
    case OP_LOT: return range_between(ranges, 0, 1, false);
    case OP_BETWEEN:
        return drawn_between(fixpoint, fixpoint_read(fixpoint, facts, at->b),
                             fixpoint_read(fixpoint, facts, at->c));
    case OP_SHUFFLE: return range_between(ranges, 0, at->d, true);
    case OP_LENGTH:
        if (fixpoint_read(fixpoint, facts, at->b) == ranges->zero) return ranges->zero;
        return range_between(ranges, 0, DBL_MAX, true);
    case OP_GATHERED: return range_between(ranges, 0, DBL_MAX, true);
    case OP_HAS:
        return fixpoint_read(fixpoint, facts, at->b) == ranges->zero ? ranges->zero
                                                                     : ranges->either;
    case OP_EXISTS:
    case OP_SEEN:
    case OP_ENDED: return ranges->either;
    case OP_JOIN: return range_of_tag(ranges, TAG_STRING);
    case OP_CREATE: return range_of_tag(ranges, TAG_ENTITY);
    case OP_GET: return fixpoint_read(fixpoint, &NO_FACTS, at->c);
    case OP_INHERIT: return inherited(fixpoint, facts, at->a);
    case OP_RESTORE: return fixpoint_read(fixpoint, &NO_FACTS, at->a);
    default: return ranges->anything;
    }
}

static bool take_test(Fixpoint *fixpoint, LocalFacts *facts, const Instruction *at) {
    double low, high;
    if (!range_ends(fixpoint_read(fixpoint, facts, at->a), &low, &high)) return false;
    return assign(fixpoint, facts, at->c,
                  range_between(fixpoint->ranges, 0, MAX(-low, high), false)) &&
           assign(fixpoint, facts, at->d,
                  range_between(fixpoint->ranges, high >= 0 ? TEST_RESULT_WON : TEST_RESULT_LOST,
                                low < 0 ? TEST_RESULT_LOST : TEST_RESULT_WON, true));
}

/* Other scripts may run before play comes back, so no local fact survives. */
static bool leave_script(Fixpoint *fixpoint, LocalFacts *facts, const Instruction *at) {
    if (at->op == OP_CALL) fixpoint_go(fixpoint, at->c, facts);
    if (at->op == OP_HOOK) ask(fixpoint, at->a, true);
    for (int32_t i = 0; at->op == OP_DRAW && at->a == 0 && i < fixpoint->program->deck.size; i++)
        ask(fixpoint, fixpoint->program->deck.order[i] - 1, false);
    facts->count = 0;
    return true;
}

static bool move_on(Fixpoint *fixpoint, LocalFacts *facts, const Instruction *at) {
    Effect effect = cfg_effect(&fixpoint->cfg, fixpoint->address);
    if (at->op == OP_SEEN && effect.reads[0] != at->b)
        return copy(fixpoint, facts, at->a, effect.reads[0]);
    if (effect.writes != NO_CELL && !assign(fixpoint, facts, at->a, result_of(fixpoint, facts, at)))
        return false;
    if (effect.jumps) fixpoint_go(fixpoint, at->c, facts);
    return effect.goes_on;
}

bool transfer_instruction(Fixpoint *fixpoint, LocalFacts *facts) {
    const Instruction *at = &fixpoint->program->code[fixpoint->address];
    if (op_is_branch(at->op)) return branch(fixpoint, facts, at);
    if (op_is_comparison(at->op))
        return answer(fixpoint, facts, (SlotRelation){instruction_relation(at), at->b, at->c},
                      fixpoint->ranges->either);
    switch (at->op) {
    case OP_MOVE: return copy(fixpoint, facts, at->a, at->b);
    case OP_OPERATE: return operate_typed(fixpoint, facts, at);
    case OP_MENU: return offer_menu(fixpoint, facts, at);
    case OP_TEST: return take_test(fixpoint, facts, at);
    case OP_RETURN: give_answer(fixpoint, facts, at->a); return false;
    case OP_TRIGGER: trigger(fixpoint, facts, at); return true;
    case OP_ENTER: see(fixpoint, facts, at->a); return true;
    case OP_SET: set_field(fixpoint, facts, at); return true;
    case OP_NEXT:
        assign(fixpoint, facts, at->d, fixpoint->ranges->anything);
        return move_on(fixpoint, facts, at);
    case OP_REFER:
        fixpoint_add(fixpoint, at->b, fixpoint->ranges->anything, false);
        return move_on(fixpoint, facts, at);
    case OP_COUNT:
    case OP_COUNT_ONE_OF: yield_to_host(fixpoint, facts); return move_on(fixpoint, facts, at);
    case OP_STORE: facts->count = 0; return move_on(fixpoint, facts, at);
    case OP_APPEND: return true; /* An unfinished list may hold anything already. */
    case OP_OFFER:
        fixpoint->reached[cfg_point(&fixpoint->cfg, POINT_OFFERED, at->a)] = true;
        return true;
    case OP_GATHER:
    case OP_SPLIT:
        if (at->op == OP_GATHER && at->a >= 0)
            fixpoint->reached[cfg_point(&fixpoint->cfg, POINT_OFFERED, at->a)] = true;
        fixpoint_go(fixpoint, at->c, &NO_FACTS);
        return true;
    case OP_CALL:
    case OP_TURN:
    case OP_HOOK:
    case OP_DUE:
    case OP_DRAW: return leave_script(fixpoint, facts, at);
    default: return move_on(fixpoint, facts, at);
    }
}
