/* Counts the times that a rare payout could be repeated, by walking the control-flow graph back to
 * lines that surely ran. Luck that is rolled afresh at each chance pays once, since the odds that a
 * batch allows it cover all of a game's chances. Luck that a variable keeps pays at every chance
 * until the variable is set anew, and a loop that never ran pays on every pass. */
#include "scenes/check/proof/payout_repeats.h"

#include "model/program/control_flow.h"

/* These bound the time of one walk, and the stack. */
enum { LONGEST_WALK = 2000, DEEPEST = 50 };

struct Repeats {
    const LineFacts *facts;
    Holding *holdings;
    double *renewals; /* by variable, or 0 until it is asked for */
    int32_t depth;
};

/* A set of addresses or variables, in the order in which they were added. */
typedef struct {
    GArray *list;
    GHashTable *members;
} Found;

static Found found_new(void) {
    return (Found){g_array_new(FALSE, FALSE, sizeof(int32_t)), g_hash_table_new(NULL, NULL)};
}

static void found_clear(Found *found) {
    g_array_unref(found->list);
    g_hash_table_unref(found->members);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Found, found_clear)

static void found_add(Found *found, int32_t number) {
    if (g_hash_table_add(found->members, GINT_TO_POINTER(number)))
        g_array_append_val(found->list, number);
}

static bool found_has(const Found *found, int32_t number) {
    return g_hash_table_contains(found->members, GINT_TO_POINTER(number));
}

static int32_t nth(const Found *found, guint i) { return g_array_index(found->list, int32_t, i); }

/* Adds the variables that an instruction reads, itself or through scratch slots. Returns the size
 * of the largest number among them and its constants. */
static double add_reads(const Repeats *r, int32_t address, Found *variables) {
    const Program *program = r->facts->program;
    g_auto(Found) steps = found_new();
    found_add(&steps, address);
    double size = 0;
    for (guint i = 0; i < steps.list->len && i < LONGEST_WALK; i++) {
        const Instruction *at = &program->code[nth(&steps, i)];
        const int32_t operands[OPERANDS] = {at->a, at->b, at->c, at->d};
        for (int j = 0; j < OPERANDS; j++) {
            Role role = OP_FACTS[at->op].roles[j];
            bool is_column = role == ROLE_COL_IN;
            if (!is_column && role != ROLE_IN && (role != ROLE_IO || op_has(at->op, ROLLS)))
                continue;
            int32_t slot = operands[j];
            if (slot < 0) {
                Value constant = program_value(program, slot);
                if (value_is_number(constant)) size = fmax(size, fabs(constant.number));
            } else if (is_column || fixpoint_life(r->facts->fixpoint, slot) != SLOT_SCRATCH) {
                found_add(variables, variable_of(program, slot));
                size = fmax(size, r->holdings[variable_of(program, slot)].size);
            } else {
                g_autoptr(GArray) made = reaching_definitions(r->facts, slot, nth(&steps, i));
                for (guint k = 0; k < made->len; k++)
                    found_add(&steps, g_array_index(made, int32_t, k));
            }
        }
    }
    return size;
}

static bool builds_on(const Repeats *r, int32_t address, int32_t variable) {
    g_auto(Found) read = found_new();
    add_reads(r, address, &read);
    /* Ink's assignments read the variable for its type alone. */
    const Instruction *at = &r->facts->program->code[address];
    if (at->op != OP_OPERATE || (at->d != OPERATOR_ADOPT && at->d != OPERATOR_REPLACE))
        return found_has(&read, variable);
    if (at->c < 0 || fixpoint_life(r->facts->fixpoint, at->c) != SLOT_SCRATCH) return false;
    g_auto(Found) amount = found_new();
    g_autoptr(GArray) made = reaching_definitions(r->facts, at->c, address);
    for (guint i = 0; i < made->len; i++) add_reads(r, g_array_index(made, int32_t, i), &amount);
    return found_has(&amount, variable);
}

static bool is_test(const LineFacts *facts, int32_t address) {
    Effect effect = cfg_effect(&facts->fixpoint->cfg, address);
    return effect.jumps && effect.goes_on && facts->program->code[address].op != OP_CALL;
}

/* The lines that lead to an assignment, back to the last that surely ran. */
typedef struct {
    Found lines, variables; /* the variables decide its amount, or whether it runs */
    double chances;         /* in a game */
    bool returns;           /* its script can trigger itself again */
} Way;

static void way_clear(Way *way) {
    found_clear(&way->lines);
    found_clear(&way->variables);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Way, way_clear)

static double most_turns(const Program *program) {
    return fmax((double)program->calendar.longest * program->calendar.turns_each, 1);
}

static void add_way_into(const Repeats *r, int32_t script, Way *way) {
    const Program *program = r->facts->program;
    const Cfg *cfg = &r->facts->fixpoint->cfg;
    int32_t condition = program->scripts[script].condition;
    for (int32_t at = condition; condition != NO_ROUTINE && at < cfg_routine_end(cfg, condition);
         at++)
        add_reads(r, at, &way->variables);
    EACH_LINKED(&r->facts->askers, script, at) {
        if (program->code[at].op != OP_COUNT) found_add(&way->lines, at);
    }
    if (cfg_in_deck(cfg, script))
        way->chances +=
            ceil(most_turns(program) / MAX(program->deck.rules[script + 1].cooldown, 1));
}

static Way way_to(const Repeats *r, int32_t address) {
    const LineFacts *facts = r->facts;
    const Program *program = facts->program;
    Way way = {.lines = found_new(), .variables = found_new()};
    found_add(&way.lines, address);
    add_reads(r, address, &way.variables);
    for (guint i = 0; i < way.lines.list->len && i < LONGEST_WALK; i++) {
        int32_t line = nth(&way.lines, i);
        if (is_test(facts, line)) add_reads(r, line, &way.variables);
        way.chances += (double)facts->times[line] / facts->games;
        if (facts->times[line]) continue;
        bool is_entered = graph_first(&facts->before, line) < 0;
        for (int32_t script = 0; is_entered && script < program->script_count; script++) {
            if (program->scripts[script].entry != line) continue;
            EACH_LINKED(&facts->askers, script, at) {
                way.returns |= !facts->times[at] && program->sites[at].script == script + 1;
            }
            add_way_into(r, script, &way);
        }
        EACH_LINKED(&facts->before, line, at) {
            if (facts->fixpoint->reached[at]) found_add(&way.lines, at);
        }
    }
    return way;
}

static double renewals_of(Repeats *r, int32_t variable);

static double fewest_renewals(Repeats *r, const Way *way, int32_t skipped) {
    double fewest = INFINITY;
    for (guint i = 0; i < way->variables.list->len; i++)
        if (nth(&way->variables, i) != skipped)
            fewest = fmin(fewest, renewals_of(r, nth(&way->variables, i)));
    return fewest;
}

/* How often in a game a rare variable's luck is rolled afresh: 1 or more. Infinite for others. */
static double renewals_of(Repeats *r, int32_t variable) {
    if (!r->holdings[variable].is_rare) return INFINITY;
    double *own = &r->renewals[variable];
    if (*own > 0) return *own;
    *own = 1;
    EACH_LINKED(&r->facts->writers, variable, at) {
        if (r->facts->times[at] && !builds_on(r, at, variable))
            *own = fmax(*own, (double)r->facts->times[at] / r->facts->games);
    }
    /* A variable that is set anew from luck that another keeps lasts as long as that one. */
    r->depth++;
    EACH_LINKED(&r->facts->writers, variable, at) {
        if (*own == 1 || r->depth > DEEPEST) break;
        g_auto(Way) way = way_to(r, at);
        *own = fmin(*own, fewest_renewals(r, &way, variable));
    }
    r->depth--;
    return *own;
}

static double longest_list(const Program *program) {
    double longest = program->entities.row_count;
    for (uint64_t at = 0; at < program->fixed_list_size; at += program->fixed_lists[at].bits + 1)
        longest = fmax(longest, (double)program->fixed_lists[at].bits);
    return longest;
}

/* The passes of a loop around the assignment that is not known to have run; otherwise 1. They are
 * taken as the largest number that a test which leaves the loop reads, or the longest list. */
static double passes_of(const Repeats *r, const Way *way, int32_t address) {
    const Program *program = r->facts->program;
    g_auto(Found) loop = found_new();
    found_add(&loop, address);
    bool comes_back = false;
    for (guint i = 0; i < loop.list->len; i++) {
        EACH_SUCCESSOR(program, nth(&loop, i), each) {
            if (!found_has(&way->lines, each.to)) continue;
            /* A loop's own test surely ran if play came to the loop. */
            if (r->facts->times[each.to] && !is_test(r->facts, each.to)) continue;
            comes_back |= each.to == address;
            found_add(&loop, each.to);
        }
    }
    double passes = 1;
    g_auto(Found) read = found_new();
    for (guint i = 0; comes_back && i < loop.list->len; i++) {
        int32_t at = nth(&loop, i);
        if (!is_test(r->facts, at) || r->facts->times[at]) continue;
        EACH_SUCCESSOR(program, at, each) {
            if (found_has(&loop, each.to)) continue;
            passes = fmax(passes, program->code[at].op == OP_NEXT ? longest_list(program)
                                                                  : add_reads(r, at, &read));
        }
    }
    return passes;
}

double repeats_of(Repeats *r, int32_t address, int32_t variable) {
    if (!builds_on(r, address, variable)) return 1;
    g_auto(Way) way = way_to(r, address);
    double kept = fmax(way.chances / fewest_renewals(r, &way, variable), 1);
    if (way.returns) kept = fmax(kept, most_turns(r->facts->program));
    /* A loop that sets a field of each member in turn pays each of them once. */
    bool sets_field = r->facts->program->code[address].op == OP_SET;
    return sets_field ? kept : kept * passes_of(r, &way, address);
}

Repeats *repeats_new(const LineFacts *facts, Holding *holdings) {
    Repeats *r = g_new(Repeats, 1);
    *r = (Repeats){facts, holdings, g_new0(double, (gsize)facts->program->slot_count), 0};
    return r;
}

void repeats_free(Repeats *r) {
    g_free(r->holdings);
    g_free(r->renewals);
    g_free(r);
}
