/* Finds the loops that hold no counter, as a loop nesting forest in which a loop's head is its
 * lowest address. A loop is allowed as many passes as its list has members or its test reads, and
 * the passes of nested loops multiply. */
#include "scenes/check/proof/payout_loops.h"

#include "model/program/control_flow.h"
#include "scenes/check/proof/payout_walk.h"

/* What is known of the lengths of lists. */
typedef struct {
    double longest;        /* of those that are written out, or of entities */
    const Passes *earlier; /* as found with that length for every list; or NULL */
} Lists;

static double longest_list(const LineFacts *facts) {
    const Program *program = facts->program;
    double longest = program->entities.row_count;
    for (uint64_t at = 0; at < program->fixed_list_size; at += program->fixed_lists[at].bits + 1)
        longest = fmax(longest, (double)program->fixed_lists[at].bits);
    return longest;
}

/* A list that is built in play has at most a member for each time that one is added. */
static double members_added(const LineFacts *facts, const Passes *passes, int32_t variable) {
    const Instruction *code = facts->program->code;
    double members = 0;
    EACH_LINKED(&facts->writers, variable, at) {
        int32_t made = code[at].op == OP_MOVE && at > 0 ? at - 1 : at, counted = at;
        if (code[made].op != OP_WITH && code[made].op != OP_INCLUDE) continue;
        while (counted > 0 && at - counted < LONGEST_WALK && !facts->times[counted]) counted--;
        members += passes[at].all * fmax((double)facts->times[counted] / facts->games, 1);
    }
    return fmin(members, LIMIT_LIST_LENGTH);
}

static double members_walked(const LineFacts *facts, const Lists *lists, int32_t next) {
    const Program *program = facts->program;
    int32_t slot = program->code[next].b;
    if (slot >= 0 && fixpoint_life(facts->fixpoint, slot) == SLOT_SCRATCH) {
        g_autoptr(GArray) made = reaching_definitions(facts, slot, next);
        if (made->len == 1)
            instruction_copies(&program->code[g_array_index(made, int32_t, 0)], &slot);
    }
    bool is_fixed = slot < 0 && value_is_list(program_value(program, slot));
    if (is_fixed) return list_length(program_value(program, slot));
    bool may_be_built =
        slot >= 0 && lists->earlier && fixpoint_life(facts->fixpoint, slot) != SLOT_SCRATCH;
    return fmax(lists->longest,
                may_be_built ? members_added(facts, lists->earlier, variable_of(program, slot))
                             : 0);
}

/* A count from 0 up to a number, or down from it, may take in both ends. */
static double passes_allowed(const LineFacts *facts, const Lists *lists, int32_t test,
                             Found *read) {
    return facts->program->code[test].op == OP_NEXT ? members_walked(facts, lists, test)
                                                    : floor(add_reads(facts, test, read).size) + 1;
}

/* A cycle through a line that is counted is already in that line's count. */
static bool may_be_in_loop(const LineFacts *facts, int32_t address, int32_t head) {
    return address >= head && facts->fixpoint->reached[address] && !facts->is_counted[address] &&
           facts->program->code[address].op != OP_TURN;
}

/* A call of a scene goes by way of an ENTER and a jump. */
static bool calls_head(const Program *program, int32_t address, int32_t head) {
    const Instruction *at = &program->code[address];
    if (at->op != OP_CALL) return false;
    const Instruction *to = &program->code[at->c];
    return at->c == head || (to->op == OP_ENTER && to[1].op == OP_JUMP && to[1].c == head);
}

/* The lines on cycles through the head. A function that calls itself repeats all of its lines. */
static Found loop_at(const LineFacts *facts, int32_t head) {
    g_auto(Found) returning = found_new();
    found_add(&returning, head);
    for (guint i = 0; i < returning.list->len && i < LONGEST_WALK; i++) {
        EACH_LINKED(&facts->before, nth(&returning, i), at) {
            if (may_be_in_loop(facts, at, head)) found_add(&returning, at);
        }
    }
    Found loop = found_new();
    found_add(&loop, head);
    bool comes_back = false, recurs = false;
    for (guint i = 0; i < loop.list->len; i++) {
        EACH_SUCCESSOR(facts->program, nth(&loop, i), each) {
            comes_back |= each.to == head;
            recurs |= calls_head(facts->program, nth(&loop, i), head);
            if (found_has(&returning, each.to)) found_add(&loop, each.to);
        }
    }
    if (!comes_back) g_array_set_size(loop.list, 0);
    for (guint i = 0; recurs && i < loop.list->len && i < LONGEST_WALK; i++) {
        EACH_SUCCESSOR(facts->program, nth(&loop, i), each) {
            bool enters = each.at->op == OP_CALL && each.to == each.at->c;
            if (!enters && may_be_in_loop(facts, each.to, head)) found_add(&loop, each.to);
        }
    }
    return loop;
}

static bool leaves(const LineFacts *facts, const Found *loop, int32_t test) {
    return !found_has(loop, test + 1) || !found_has(loop, facts->program->code[test].c);
}

static bool goes_straight_to(const LineFacts *facts, int32_t address, int32_t head) {
    for (int i = 0; i < DEEPEST_WALK && address != head; i++) {
        Effect effect = cfg_effect(&facts->fixpoint->cfg, address);
        if (effect.goes_on == effect.jumps || effect.writes != NO_CELL) return false;
        address = effect.jumps ? facts->program->code[address].c : address + 1;
    }
    return address == head;
}

/* Whether the loop both steps one of these variables and starts it again. */
static bool restarts_one(const LineFacts *facts, const Found *loop, const Found *variables) {
    for (guint i = 0; i < variables->list->len; i++) {
        int writers = 0;
        EACH_LINKED(&facts->writers, nth(variables, i), at) writers += found_has(loop, at);
        if (writers > 1) return true;
    }
    return false;
}

/* The most offers at any menu in the loop, or 0. Loops through a menu are mostly ways back to one
 * hub. They lie side by side and not within one another, so their passes do not multiply. */
static int32_t offers_in(const Program *program, const Found *loop) {
    int32_t most = 0, gathered = 0;
    for (guint i = 0; i < loop->list->len; i++) {
        const Instruction *at = &program->code[nth(loop, i)];
        gathered += at->op == OP_GATHER;
        if (at->op == OP_MENU) most = MAX(most, program->menus[at->a].offer_count);
    }
    return MAX(most, gathered);
}

/* Whether the loop makes one of these variables from its own earlier value, as it does a count. */
static bool steps_one(const LineFacts *facts, const Found *loop, const Found *variables) {
    for (guint i = 0; i < variables->list->len; i++) {
        EACH_LINKED(&facts->writers, nth(variables, i), at) {
            if (!found_has(loop, at)) continue;
            g_auto(Found) read = found_new();
            add_reads(facts, at, &read);
            if (found_has(&read, nth(variables, i))) return true;
        }
    }
    return false;
}

/* How many times one call of a function can call it again, counting from the call at `first`. */
static int32_t calls_from(const LineFacts *facts, const Found *loop, int32_t first, int32_t head) {
    g_auto(Found) after = found_new();
    found_add(&after, first);
    int32_t calls = 0;
    for (guint i = 0; i < after.list->len; i++) {
        calls += calls_head(facts->program, nth(&after, i), head);
        EACH_SUCCESSOR(facts->program, nth(&after, i), each) {
            if (each.to != head && found_has(loop, each.to)) found_add(&after, each.to);
        }
    }
    return calls;
}

/* The most that any test allows which leaves the loop or, in a function, skips its call of itself.
 * That is multiplied by the passes of any inner loop with the same head. A function that calls
 * itself twice doubles its passes at each level. */
static double passes_of(const LineFacts *facts, const Lists *lists, const Found *loop,
                        int32_t head) {
    int32_t calls = 0;
    for (guint i = 0; i < loop->list->len; i++)
        if (calls_head(facts->program, nth(loop, i), head))
            calls = MAX(calls, calls_from(facts, loop, nth(loop, i), head));
    bool recurs = calls > 0;
    /* A player who can leave goes round about once for each offer, unless a count keeps them. */
    int32_t offers = offers_in(facts->program, loop);
    double passes = MAX(offers, 1), inner = 1;
    for (guint i = 0; i < loop->list->len; i++) {
        int32_t at = nth(loop, i);
        if (!is_test(facts, at)) continue;
        g_auto(Found) read = found_new();
        if (recurs || leaves(facts, loop, at)) {
            double allowed = passes_allowed(facts, lists, at, &read);
            if (!offers || steps_one(facts, loop, &read)) passes = fmax(passes, allowed);
        } else if (goes_straight_to(facts, at + 1, head) ||
                   goes_straight_to(facts, facts->program->code[at].c, head)) {
            double allowed = passes_allowed(facts, lists, at, &read);
            if (restarts_one(facts, loop, &read)) inner *= allowed;
        }
    }
    if (calls > 1) passes = fmin(pow(calls, passes), LIMIT_STEPS);
    return offers ? passes : passes * inner;
}

/* The slots that hold another entity in each pass: the loop's member, any that it creates, and
 * copies of those. A loop that sets a field of one pays each entity once. */
static Found members_of(const Program *program, const Found *loop, int32_t head) {
    Found members = found_new();
    for (int copies = 0; copies <= 1; copies++) {
        for (guint i = 0; i < loop->list->len; i++) {
            const Instruction *at = &program->code[nth(loop, i)];
            if ((at->op == OP_NEXT && at->c == head) || at->op == OP_CREATE ||
                (at->op == OP_MOVE && found_has(&members, at->b)))
                found_add(&members, at->a);
        }
    }
    return members;
}

/* The machine ends a game that makes more than LIMIT_STEPS passes in one turn. */
static double with_passes(double outer, double passes, bool asks) {
    return fmin(asks ? fmax(outer, passes) : outer * passes, LIMIT_STEPS);
}

static Passes *find_passes(const LineFacts *facts, const Lists *lists) {
    Passes *found = g_new(Passes, (gsize)facts->program->code_size);
    for (int32_t at = 0; at < facts->program->code_size; at++) found[at] = (Passes){1, 1, false};
    for (int32_t head = 0; head < facts->program->code_size; head++) {
        bool is_head = false;
        EACH_LINKED(&facts->before, head, at) is_head |= may_be_in_loop(facts, at, head);
        if (!is_head || !may_be_in_loop(facts, head, head)) continue;
        g_auto(Found) loop = loop_at(facts, head);
        double passes = passes_of(facts, lists, &loop, head);
        g_auto(Found) members = members_of(facts->program, &loop, head);
        bool ran = false, asks = offers_in(facts->program, &loop) > 0;
        for (guint i = 0; i < loop.list->len; i++) ran |= facts->times[nth(&loop, i)] > 0;
        for (guint i = 0; i < loop.list->len; i++) {
            const Instruction *at = &facts->program->code[nth(&loop, i)];
            if (at->op == OP_SET && found_has(&members, at->b)) continue;
            Passes *own = &found[nth(&loop, i)];
            own->recurs |= calls_head(facts->program, nth(&loop, i), head);
            own->all = with_passes(own->all, passes, asks);
            own->unrun = with_passes(own->unrun, ran ? 1 : passes, asks);
        }
    }
    return found;
}

Passes *loops_find_passes(const LineFacts *facts) {
    Lists lists = {longest_list(facts), NULL};
    g_autofree Passes *earlier = find_passes(facts, &lists);
    lists.earlier = earlier;
    return find_passes(facts, &lists);
}
