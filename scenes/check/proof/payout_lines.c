/* Spreads a tally's counts over the lines that must have run with them, and indexes the program by
 * what leads to each line and what assigns each variable. */
#include "scenes/check/proof/payout_lines.h"

#include "model/program/control_flow.h"

/* Marks the straight code before a counted address, and all that no branch can skip after it. */
static void mark_run(LineFacts *facts, int32_t counted, uint64_t count) {
    const Cfg *cfg = &facts->fixpoint->cfg;
    uint64_t *times = facts->times;
    if (!count) return;
    facts->is_counted[counted] = true;
    for (int32_t at = counted; at > 0 && !cfg->block_starts[at] && !times[at - 1]; at--) {
        if (!cfg_effect(cfg, at - 1).goes_on) break;
        times[at - 1] = count;
    }
    for (int32_t at = counted, skipped_to = 0; at < facts->program->code_size; at++) {
        if (at >= skipped_to && at > counted && times[at]) return;
        if (at >= skipped_to) times[at] = MAX(times[at], count);
        const Instruction *step = &facts->program->code[at];
        Effect effect = cfg_effect(cfg, at);
        /* The routine that gives a line's text lies among the script's code, which jumps over it.
         */
        if (step->op == OP_RETURN && at < skipped_to) continue;
        bool only_jumps = step->op == OP_JUMP || step->op == OP_WALK;
        if (!effect.goes_on && (!only_jumps || step->c <= at)) return;
        if (effect.jumps && step->op != OP_CALL) skipped_to = MAX(skipped_to, step->c);
    }
}

/* The tally's counts, by the program's counters. Results of format 1 number theirs otherwise, and
 * lack some kinds of item. The caller frees it. */
static uint64_t *counts_by_counter(const LineFacts *facts, const Catalog *catalog,
                                   const Tally *tally) {
    const Catalog *own = facts->program->catalog;
    uint64_t *counts = g_new0(uint64_t, (gsize)own->counter_count + 1);
    for (ItemKind kind = 0; kind < ITEM_KINDS; kind++) {
        if (catalog_count(own, kind) != catalog_count(catalog, kind)) continue;
        for (int32_t i = 0; i < catalog_count(own, kind); i++)
            for (int32_t next = 0; next < catalog_counters_of(kind); next++)
                counts[catalog_item(own, kind, i)->counter + next] =
                    tally_count(tally, catalog_item(catalog, kind, i)->counter + next).times;
    }
    return counts;
}

static void find_runs(LineFacts *facts, const Catalog *catalog, const Tally *tally) {
    const Program *program = facts->program;
    g_autofree uint64_t *counts = counts_by_counter(facts, catalog, tally);
    for (int32_t at = program->code_size - 1; at >= 0; at--)
        if (program->code[at].op == OP_COUNT) mark_run(facts, at, counts[program->code[at].a]);
    for (int32_t i = 0; i < program->script_count; i++)
        mark_run(facts, program->scripts[i].entry,
                 counts[program->scripts[i].counter + SCENE_RUNS]);
    for (int32_t i = 0; i < program->menu_count; i++) {
        const Offer *first = program->offers + program->menus[i].first_offer;
        for (const Offer *offer = first; offer < first + program->menus[i].offer_count; offer++)
            mark_run(facts, offer->target, counts[offer->counter + RESPONSE_CHOSEN]);
    }
    for (const Instruction *at = program->code; at < program->code + program->code_size; at++)
        if (at->op == OP_GATHER && at->a >= 0)
            mark_run(facts, at->c, counts[program->offers[at->a].counter + RESPONSE_CHOSEN]);
    uint64_t games = MAX(tally_games(tally), 1);
    for (int32_t i = 0; i < program->catalog->metric_count; i++)
        mark_run(facts, program->metrics[i].routine, games);
    for (int32_t i = 0; i < program->goal_count; i++)
        mark_run(facts, program->goals[i].routine, games);
    mark_run(facts, program->entry, games);
}

/* An assignment through a reference may be to any variable that is ever referred to. */
static void find_writers(LineFacts *facts) {
    const Program *program = facts->program;
    g_autoptr(GArray) stores = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autofree bool *referred = g_new0(bool, (gsize)program->slot_count);
    graph_add(&facts->before, program->code_size + 1);
    graph_add(&facts->writers, program->slot_count);
    graph_add(&facts->askers, program->script_count);
    for (int32_t at = 0; at < program->code_size; at++) {
        EACH_SUCCESSOR(program, at, each) graph_link(&facts->before, each.to, at);
        int32_t written = facts->written[at] = cfg_effect(&facts->fixpoint->cfg, at).writes;
        if (!facts->fixpoint->reached[at]) continue;
        const Instruction *step = &program->code[at];
        if (written >= 0) graph_link(&facts->writers, variable_of(program, written), at);
        if (OP_FACTS[step->op].roles[OPERAND_A] == ROLE_SCRIPT && step->op != OP_ENTER)
            graph_link(&facts->askers, step->a, at);
        if (step->op == OP_STORE) g_array_append_val(stores, at);
        if (step->op == OP_REFER && step->b >= 0) referred[step->b] = true;
    }
    for (int32_t slot = 0; slot < program->slot_count; slot++)
        for (guint i = 0; referred[slot] && i < stores->len; i++)
            graph_link(&facts->writers, slot, g_array_index(stores, int32_t, i));
}

LineFacts line_facts_new(const Program *program, const char *chooser, const Catalog *catalog,
                         const Tally *tally) {
    LineFacts facts = {.program = program,
                       .fixpoint = fixpoint_new(program),
                       .times = g_new0(uint64_t, (gsize)program->code_size),
                       .is_counted = g_new0(bool, (gsize)program->code_size),
                       .written = g_new(int32_t, (gsize)program->code_size),
                       .means = g_new(Interval, (gsize)program->slot_count),
                       .sizes = g_new0(double, (gsize)program->slot_count),
                       .games = (double)MAX(tally_games(tally), 1),
                       .chooser = chooser,
                       .before = graph_new(),
                       .writers = graph_new(),
                       .askers = graph_new()};
    for (int32_t slot = 0; slot < program->slot_count; slot++) facts.means[slot] = NO_NUMBERS;
    find_runs(&facts, catalog, tally);
    find_writers(&facts);
    return facts;
}

void line_facts_clear(LineFacts *facts) {
    fixpoint_free(facts->fixpoint);
    graph_clear(&facts->before);
    graph_clear(&facts->writers);
    graph_clear(&facts->askers);
    g_free(facts->times);
    g_free(facts->is_counted);
    g_free(facts->written);
    g_free(facts->means);
    g_free(facts->sizes);
}

static bool defines(const LineFacts *facts, int32_t address, int32_t slot) {
    return facts->written[address] == slot && facts->program->code[address].op != OP_RESTORE;
}

static bool only_leads_from(const LineFacts *facts, int32_t address, int32_t from) {
    int32_t edge = graph_first(&facts->before, address);
    return edge >= 0 && graph_edge(&facts->before, edge).next < 0 &&
           graph_edge(&facts->before, edge).from == from;
}

GArray *reaching_definitions(const LineFacts *facts, int32_t slot, int32_t address) {
    GArray *definitions = g_array_new(FALSE, FALSE, sizeof(int32_t));
    /* Nearly every one is in the straight code just before, where no record need be kept. */
    for (int32_t at = address - 1; only_leads_from(facts, at + 1, at); at--)
        if (defines(facts, at, slot)) return g_array_append_val(definitions, at);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    g_array_append_val(pending, address);
    for (guint i = 0; i < pending->len; i++) {
        EACH_LINKED(&facts->before, g_array_index(pending, int32_t, i), at) {
            if (!g_hash_table_add(passed, (gpointer)&facts->program->code[at])) continue;
            g_array_append_val(defines(facts, at, slot) ? definitions : pending, at);
        }
    }
    return definitions;
}

Interval numbers_of(const Range *range) {
    Interval ends;
    /* A range's ends leave out 32-bit floats. */
    if (range_has_tag(range, TAG_SINGLE) || !range_ends(range, &ends.low, &ends.high))
        return ALL_NUMBERS;
    return range_has_tag(range, TAG_TRUE) ? hull(ends, (Interval){1, 1}) : ends;
}

Interval proven_at(const LineFacts *facts, int32_t slot, int32_t address) {
    /* The prover works forwards from the start of the block, so this bounds the time. */
    enum { LONGEST_BLOCK = 64 };
    int32_t start = address;
    while (start > 0 && address - start < LONGEST_BLOCK &&
           !facts->fixpoint->cfg.block_starts[start])
        start--;
    if (address - start == LONGEST_BLOCK || !facts->fixpoint->reached[address]) return ALL_NUMBERS;
    LocalFacts known;
    fixpoint_facts_at(facts->fixpoint, address, &known);
    return numbers_of(fixpoint_read(facts->fixpoint, &known, slot));
}

Interval clamp_after(const LineFacts *facts, int32_t address) {
    enum { FURTHEST = 32 };
    const Program *program = facts->program;
    int32_t slot = facts->written[address];
    Interval bounds = ALL_NUMBERS;
    if (slot < 0 || variable_of(program, slot) != slot || program->code[address].op == OP_SET ||
        program->code[address].op == OP_STORE)
        return bounds;
    bool is_clamped = false;
    for (int32_t at = address + 1, joins_at = 0; at < MIN(address + FURTHEST, program->code_size);
         at++) {
        const Instruction *step = &program->code[at];
        if (is_clamped && at >= joins_at) {
            Interval proven = proven_at(facts, slot, at);
            bounds = (Interval){fmax(bounds.low, proven.low), fmin(bounds.high, proven.high)};
            is_clamped = false;
        }
        if (facts->written[at] == slot) {
            if (at >= joins_at || step->op != OP_MOVE || step->b >= 0) break;
            is_clamped = true;
        }
        Effect effect = cfg_effect(&facts->fixpoint->cfg, at);
        if (effect.jumps ? step->c <= at || step->op == OP_CALL : !effect.goes_on) break;
        if (effect.jumps) joins_at = MAX(joins_at, step->c);
    }
    return is_empty(bounds) ? ALL_NUMBERS : bounds;
}

double number_in(Value value) {
    if (value_is(value, TAG_SINGLE))
        return isfinite(single_of(value)) ? (double)single_of(value) : 0;
    return value_is_number(value) ? value.number : value_is(value, TAG_TRUE);
}

bool instruction_copies(const Instruction *at, int32_t *slot) {
    bool is_typed = at->op == OP_OPERATE;
    if (is_typed && (at->d == OPERATOR_ADOPT || at->d == OPERATOR_REPLACE))
        *slot = at->c;
    else if (at->op == OP_MOVE || instruction_only_converts(at) ||
             (is_typed && at->d == OPERATOR_PLAIN))
        *slot = at->b;
    else
        return false;
    return true;
}

bool instruction_compares(const Instruction *at) {
    return op_is_comparison(at->op) || (at->op == OP_OPERATE && range_op_is_test((Operator)at->d));
}

static Op plain_op_of_float(FloatOp op) {
    switch (op) {
    case FLOAT_ADD: return OP_ADD;
    case FLOAT_SUBTRACT: return OP_SUBTRACT;
    case FLOAT_MULTIPLY: return OP_MULTIPLY;
    case FLOAT_DIVIDE: return OP_DIVIDE;
    case FLOAT_REMAINDER: return OP_MOD;
    case FLOAT_POWER: return OP_POW;
    case FLOAT_MIN: return OP_MIN;
    case FLOAT_MAX: return OP_MAX;
    case FLOAT_ABS: return OP_ABS;
    case FLOAT_SQRT: return OP_SQRT;
    case FLOAT_EXP: return OP_EXP;
    case FLOAT_LOG: return OP_LOG;
    default: return OP_MOVE;
    }
}

Op plain_op(const Instruction *at) {
    if (op_has(at->op, IS_ARITHMETIC)) return (Op)at->op;
    if (op_has(at->op, IS_FLOAT)) return plain_op_of_float((FloatOp)at->d);
    if (at->op == OP_JS) return at->d == JS_ADD ? OP_ADD : OP_MOVE;
    if (at->op != OP_OPERATE) return OP_MOVE;
    switch (at->d) {
    case OPERATOR_ADD: return OP_ADD;
    case OPERATOR_SUBTRACT: return OP_SUBTRACT;
    case OPERATOR_MULTIPLY: return OP_MULTIPLY;
    case OPERATOR_DIVIDE: return OP_DIVIDE;
    case OPERATOR_REMAINDER: return OP_MOD;
    case OPERATOR_POWER: return OP_POW;
    case OPERATOR_MIN: return OP_MIN;
    case OPERATOR_MAX: return OP_MAX;
    default: return OP_MOVE;
    }
}
