/* Finds why play cannot take a blocked edge. A branch usually tests a scratch slot, so
 * use-definition chains are followed back to the comparison that the author wrote. */
#include "scenes/check/proof/prover.h"

/* How many instructions back a definition is looked for, how many definitions deep a test is
 * traced, and how many causes are kept. */
enum { LOOK_BACK = 4096, DEEPEST = 32, MOST_CAUSES = 16 };

static bool reads(const Effect *effect, int32_t slot) {
    for (int32_t i = 0; i < effect->read_count; i++)
        if (effect->reads[i] == slot) return true;
    return false;
}

/* The next instruction back from `before` whose value a scratch slot may hold at `use`, or -1. */
static int32_t earlier_definition(const Prover *prover, int32_t slot, int32_t before, int32_t use) {
    const Cfg *cfg = &prover->fixpoint->cfg;
    if (fixpoint_life(prover->fixpoint, slot) != SLOT_SCRATCH) return -1;
    if (before < use) {
        Effect later = cfg_effect(cfg, before);
        int32_t block = before + 1;
        while (block <= use && !cfg->block_starts[block]) block++;
        if (block > use || reads(&later, slot)) return -1;
    }
    for (int32_t address = before - 1; address >= MAX(use - LOOK_BACK, 0); address--) {
        Effect effect = cfg_effect(cfg, address);
        Op op = (Op)prover->program->code[address].op;
        if (effect.writes == slot) return address;
        if (before < use && (reads(&effect, slot) || op == OP_MENU)) break;
    }
    return -1;
}

int32_t causes_definition(const Prover *prover, int32_t slot, int32_t address) {
    int32_t definition = earlier_definition(prover, slot, address, address);
    return definition < 0 || earlier_definition(prover, slot, definition, address) >= 0
               ? -1
               : definition;
}

static Cause cause_at(const Prover *prover, CauseKind kind, int32_t address) {
    const CodePlace *site = &prover->program->sites[address];
    return (Cause){
        kind, address, site->file, site->line, .cell = NO_CELL, .since = -1, .would_set = NO_NODE};
}

static bool can_meet(Prover *prover, const Need *need, const Range *left, const Range *right) {
    Fixpoint *fixpoint = prover->fixpoint;
    if (need->wanted) return !range_is_empty(range_meet(fixpoint->ranges, left, need->wanted));
    if (need->left == need->right) right = left;
    return range_op_relation(&fixpoint->evaluator, need->relation, need->sense, &left, &right);
}

/* The first variable in what a slot holds at the address. */
static int32_t cell_behind(const Prover *prover, int32_t slot, int32_t address, int depth) {
    if (slot < 0) return NO_CELL;
    if (fixpoint_life(prover->fixpoint, slot) != SLOT_SCRATCH) return slot;
    int32_t definition = depth < DEEPEST / 4 ? causes_definition(prover, slot, address) : -1,
            cell = NO_CELL;
    Effect effect = definition < 0 ? (Effect){0} : cfg_effect(&prover->fixpoint->cfg, definition);
    for (int32_t i = 0; i < effect.read_count && cell == NO_CELL; i++)
        cell = cell_behind(prover, effect.reads[i], definition, depth + 1);
    return cell;
}

static void find_would_set(Prover *prover, Cause *cause, const Range *left, const Range *right) {
    Fixpoint *fixpoint = prover->fixpoint;
    const Need *need = &cause->need;
    EACH_LINKED(&prover->writers, cause->cell, writer) {
        if (fixpoint->reached[writer]) continue;
        const Instruction *at =
            writer < prover->program->code_size ? &prover->program->code[writer] : NULL;
        const Range *given =
            at && at->op == OP_MOVE && at->b < 0
                ? range_of(fixpoint->ranges, program_value(fixpoint->program, at->b))
                : NULL;
        bool is_left = need->left == cause->cell;
        if (given && (is_left || need->right == cause->cell) &&
            !can_meet(prover, need, is_left ? given : left, is_left ? right : given))
            continue;
        /* Prefer an assignment behind a blocked edge, which explains more than one in a scene that
         * nothing leads to. */
        cause->would_set = writer;
        if (prover->blockers[writer].from != NO_NODE) return;
    }
}

static void add_need(Prover *prover, Need need, GArray *causes) {
    Fixpoint *fixpoint = prover->fixpoint;
    Cause cause = cause_at(prover, CAUSE_NEED, need.address);
    cause.need = need;
    LocalFacts facts;
    fixpoint_facts_at(fixpoint, need.address, &facts);
    const Range *left = fixpoint_read(fixpoint, &facts, need.left);
    const Range *right = fixpoint_read(fixpoint, &facts, need.right);
    cause.cell = cell_behind(prover, need.left, need.address, 0);
    if (cause.cell == NO_CELL) cause.cell = cell_behind(prover, need.right, need.address, 0);
    if (cause.cell != NO_CELL) {
        const LocalFact *fact = facts_find(&facts, cause.cell, ALWAYS);
        const Range *ever = fixpoint->cells[cause.cell].range;
        bool is_left = need.left == cause.cell, is_side = is_left || need.right == cause.cell;
        cause.is_local =
            fact && fact->range != ever &&
            (!is_side || can_meet(prover, &need, is_left ? ever : left, is_left ? right : ever));
        /* If each side could meet the need alone, the two fail only together, and no earlier line
         * is to blame. */
        if (!cause.is_local)
            find_would_set(prover, &cause, left, right);
        else if (!can_meet(prover, &need, left, right))
            cause.since = fact->since;
    }
    g_array_append_val(causes, cause);
}

/* Whether the need is only for its left side to be true, or false. If so `truth` gets which. */
static bool asks_truth(const Prover *prover, const Need *need, bool *truth) {
    const Ranges *ranges = prover->fixpoint->ranges;
    if (need->wanted) {
        *truth = need->wanted == ranges->not_zero;
        return *truth || need->wanted == ranges->zero;
    }
    bool is_not = need->relation == RELATION_TYPED + OPERATOR_NOT ||
                  (need->relation == RELATION_EQUAL && need->right < 0 &&
                   !value_is_true(program_value(prover->program, need->right)));
    *truth = need->sense != is_not;
    return is_not || need->relation == RELATION_TRUTH ||
           need->relation == RELATION_TYPED + OPERATOR_TRUTH;
}

static Need need_of_truth(int32_t address, int32_t slot, bool truth) {
    return (Need){address, RELATION_TRUTH, slot, slot, truth, NULL};
}

/* False unless the instruction's value is a copy, or a test's answer. */
static bool need_of_definition(const Prover *prover, int32_t address, bool truth, Need *need) {
    const Instruction *at = &prover->program->code[address];
    *need = (Need){address, instruction_relation(at), at->b, at->c, truth, NULL};
    if (at->op == OP_MOVE) *need = need_of_truth(address, at->b, truth);
    if (at->op == OP_OPERATE) need->relation = RELATION_TYPED + at->d;
    return at->op == OP_MOVE || op_is_comparison(at->op) ||
           (at->op == OP_OPERATE && range_op_is_test((Operator)at->d));
}

static bool can_be(Prover *prover, Need need) {
    LocalFacts facts;
    fixpoint_facts_at(prover->fixpoint, need.address, &facts);
    const Range *range = fixpoint_read(prover->fixpoint, &facts, need.left);
    return can_meet(prover, &need, range, range);
}

static void trace(Prover *prover, Need need, int depth, GArray *causes);

static void trace_definitions(Prover *prover, Need need, bool truth, int depth, GArray *causes) {
    for (int32_t definition = need.address;
         (definition = earlier_definition(prover, need.left, definition, need.address)) >= 0;) {
        const Instruction *at = &prover->program->code[definition];
        Need inner;
        if (at->op == OP_MOVE && at->b < 0 &&
            value_is_true(program_value(prover->program, at->b)) != truth)
            continue;
        if (!prover->fixpoint->reached[definition]) {
            Cause dead = cause_at(prover, CAUSE_DEAD, definition);
            g_array_append_val(causes, dead);
        } else if (need_of_definition(prover, definition, truth, &inner)) {
            trace(prover, inner, depth + 1, causes);
        }
    }
}

/* A typed "and" or "or", whose sides have both been worked out. */
static void trace_sides(Prover *prover, Need need, int depth, GArray *causes) {
    bool needs_both = need.sense == (need.relation == RELATION_TYPED + OPERATOR_AND);
    guint before = causes->len;
    for (int side = 0; side < 2 && !(needs_both && causes->len > before); side++) {
        Need inner = need_of_truth(need.address, side ? need.right : need.left, need.sense);
        if (!can_be(prover, inner)) trace(prover, inner, depth + 1, causes);
    }
}

static void trace(Prover *prover, Need need, int depth, GArray *causes) {
    guint before = causes->len;
    bool truth, is_truth = asks_truth(prover, &need, &truth);
    if (is_truth && (need.wanted || need.relation < RELATION_TYPED) &&
        (need.relation != RELATION_EQUAL ||
         fixpoint_life(prover->fixpoint, need.left) == SLOT_SCRATCH))
        need = need_of_truth(need.address, need.left, truth);
    if (depth < DEEPEST && before < MOST_CAUSES) {
        if (is_truth && !can_be(prover, need_of_truth(need.address, need.left, truth)))
            trace_definitions(prover, need, truth, depth, causes);
        else if (need.relation == RELATION_TYPED + OPERATOR_AND ||
                 need.relation == RELATION_TYPED + OPERATOR_OR)
            trace_sides(prover, need, depth, causes);
    }
    if (causes->len == before) add_need(prover, need, causes);
}

static void trace_guard(Prover *prover, int32_t address, int32_t offer, GArray *causes) {
    const Program *program = prover->program;
    Clause guard = program->offers[offer].guard;
    guint first = causes->len;
    trace(prover,
          (Need){address, RELATION_TRUTH, guard.slot, guard.slot, true,
                 range_of_clause(prover->fixpoint->ranges, guard)},
          0, causes);
    const Item *response =
        catalog_item(program->catalog, ITEM_RESPONSE, program->offer_notes[offer].response);
    for (guint i = first; i < causes->len; i++) {
        Cause *cause = &g_array_index(causes, Cause, i);
        if (cause->need.address != address) continue;
        cause->file = response->file;
        cause->line = response->line;
    }
}

static Cause cause_in_script(const Prover *prover, CauseKind kind, int32_t point, int32_t script) {
    const Item *scene = catalog_item(prover->program->catalog, ITEM_SCENE, script);
    return (Cause){
        kind, point, scene->file, scene->line, .cell = NO_CELL, .since = -1, .would_set = NO_NODE};
}

static Cause cause_of_weight(Prover *prover, BlockedEdge blocked, int32_t script) {
    const Fixpoint *fixpoint = prover->fixpoint;
    Cause cause = cause_in_script(prover, CAUSE_WEIGHT, blocked.to, script);
    int32_t routine = prover->program->deck.rules[script + 1].weigh;
    if (routine == NO_ROUTINE) return cause;
    int32_t last = cfg_routine_end(&fixpoint->cfg, routine) - 1;
    cause.cell = cell_behind(prover, prover->program->code[last].a, last, 0);
    cause.need.left = cause.need.right = NO_CELL;
    if (cause.cell != NO_CELL) find_would_set(prover, &cause, NULL, NULL);
    return cause;
}

static Cause cause_of_no_way(const Prover *prover, int32_t point) {
    int32_t index;
    PointKind kind = cfg_kind(&prover->fixpoint->cfg, point, &index);
    if (kind == POINT_CODE) return cause_at(prover, CAUSE_NO_WAY, point);
    if (kind != POINT_OFFERED) return cause_in_script(prover, CAUSE_NO_WAY, point, index);
    Cause cause = cause_at(prover, CAUSE_NO_WAY, 0);
    cause.point = point;
    cause.file = "";
    cause.line = 0;
    return cause;
}

/* Whether it is the jump by which the real host leaves an effect undone. Its slot, unlike a count
 * of visits, starts at 0. */
static bool skips_effect(const Prover *prover, const Instruction *at) {
    return at->op == OP_IF && at->a >= 0 && prover->program->debug_info->accounts[at->a] &&
           !value_is_true(program_value(prover->program, at->a));
}

void causes_of(Prover *prover, BlockedEdge blocked, GArray *causes) {
    const Cfg *cfg = &prover->fixpoint->cfg;
    int32_t index;
    Cause cause;
    if (blocked.from == NO_NODE) {
        cause = cause_of_no_way(prover, blocked.to);
    } else if (cfg_kind(cfg, blocked.from, &index) != POINT_CODE) {
        cause = cause_of_weight(prover, blocked, index);
    } else {
        const Instruction *at = &prover->program->code[blocked.from];
        bool is_menu = at->op == OP_MENU, jumps = blocked.to == at->c;
        if (skips_effect(prover, at) && jumps) {
            cause = cause_at(prover, CAUSE_EFFECT, blocked.from);
            g_array_append_val(causes, cause);
            return;
        }
        if (op_is_branch(at->op)) {
            int32_t right = op_relation(at->op) == RELATION_TRUTH ? at->a : at->b;
            Need need = {blocked.from,
                         instruction_relation(at),
                         at->a,
                         right,
                         jumps != op_has(at->op, JUMPS_IF_FALSE),
                         NULL};
            trace(prover, need, 0, causes);
            return;
        }
        if (is_menu && cfg_kind(cfg, blocked.to, &index) == POINT_OFFERED) {
            trace_guard(prover, blocked.from, index, causes);
            return;
        }
        cause = cause_at(prover,
                         is_menu                                                  ? CAUSE_FULL_MENU
                         : at->op == OP_TRIGGER && blocked.to != blocked.from + 1 ? CAUSE_DELAY
                                                                                  : CAUSE_FAULT,
                         blocked.from);
    }
    g_array_append_val(causes, cause);
}
