/* Takes a quotient for a share if its dividend is one variable, perhaps times a constant, and the
 * lines just before it have made its divisor by a sum to which that variable goes. */
#include "scenes/check/proof/payout_shares.h"

#include "scenes/check/proof/payout_walk.h"

/* These bound the time of one search, in instructions. */
enum { MOST_STEPS = 400, LONGEST_PASSAGE = 20000 };

/* A search for what a value is made from, among the assignments from `start` on. */
typedef struct {
    const LineFacts *facts;
    int32_t start;
    Found steps, variables;
    bool sums;
} Makers;

static void makers_clear(Makers *makers) {
    found_clear(&makers->steps);
    found_clear(&makers->variables);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Makers, makers_clear)

/* The first of the lines before an address that have no menu or scene's edge among them. */
static int32_t start_of_passage(const Program *program, int32_t address) {
    int32_t start = address;
    for (; start > 0 && address - start < LONGEST_PASSAGE; start--) {
        Op op = (Op)program->code[start - 1].op;
        if (op == OP_ENTER || op == OP_MENU || op == OP_GATHER || op == OP_FINISH) break;
    }
    return start;
}

static void add_makers(Makers *makers, int32_t slot, int32_t address) {
    const LineFacts *facts = makers->facts;
    if (slot < 0 || slot >= facts->program->slot_count) return;
    if (fixpoint_life(facts->fixpoint, slot) == SLOT_SCRATCH) {
        g_autoptr(GArray) made = reaching_definitions(facts, slot, address);
        for (guint i = 0; i < made->len; i++)
            found_add(&makers->steps, g_array_index(made, int32_t, i));
        return;
    }
    int32_t variable = variable_of(facts->program, slot), latest = -1;
    found_add(&makers->variables, variable);
    EACH_LINKED(&facts->writers, variable, at) {
        if (at >= makers->start && at < address) latest = MAX(latest, at);
    }
    if (latest >= 0) found_add(&makers->steps, latest);
}

static Makers makers_of(const LineFacts *facts, int32_t slot, int32_t address) {
    Makers makers = {facts, start_of_passage(facts->program, address), found_new(), found_new(),
                     false};
    add_makers(&makers, slot, address);
    for (guint i = 0; i < makers.steps.list->len && i < MOST_STEPS; i++) {
        int32_t at = nth(&makers.steps, i);
        makers.sums |= plain_op(&facts->program->code[at]) == OP_ADD;
        Effect effect = cfg_effect(&facts->fixpoint->cfg, at);
        for (int32_t k = 0; k < effect.read_count; k++) add_makers(&makers, effect.reads[k], at);
    }
    return makers;
}

/* Follows a slot back through copies and constant factors. Returns false unless that leads to a
 * variable. */
static bool find_part(const LineFacts *facts, int32_t *slot, int32_t address, double *factor) {
    for (int i = 0; i < DEEPEST_WALK && *slot >= 0; i++) {
        if (fixpoint_life(facts->fixpoint, *slot) != SLOT_SCRATCH) return true;
        g_autoptr(GArray) made = reaching_definitions(facts, *slot, address);
        if (made->len != 1) return false;
        address = g_array_index(made, int32_t, 0);
        const Instruction *at = &facts->program->code[address];
        if (instruction_copies(at, slot)) continue;
        if (plain_op(at) != OP_MULTIPLY || MIN(at->b, at->c) >= 0) return false;
        *factor *= number_in(program_value(facts->program, MIN(at->b, at->c)));
        *slot = MAX(at->b, at->c);
    }
    return false;
}

/* A part may also have been made, beside the whole, from nothing but what went to that. */
static bool goes_to(const Makers *whole, int32_t slot, int32_t address) {
    if (found_has(&whole->variables, variable_of(whole->facts->program, slot))) return true;
    g_auto(Makers) part = makers_of(whole->facts, slot, address);
    for (guint i = 1; i < part.variables.list->len; i++)
        if (!found_has(&whole->variables, nth(&part.variables, i))) return false;
    return part.variables.list->len > 1;
}

bool share_at(const LineFacts *facts, int32_t address, Interval *span) {
    const Instruction *at = &facts->program->code[address];
    int32_t part = at->b;
    double factor = 1;
    if (plain_op(at) != OP_DIVIDE || at->c < 0 || !find_part(facts, &part, address, &factor))
        return false;
    g_auto(Makers) whole = makers_of(facts, at->c, address);
    *span = (Interval){fmin(factor, 0), fmax(factor, 0)};
    return whole.sums && goes_to(&whole, part, address);
}
