/* Makes a formula by substituting reaching definitions, and works it out in interval arithmetic.
 * A variable that the same script has just set is replaced by what it was set to, so that
 * `interest = gold / 10` and `gold += interest` make one formula in gold. */
#include "scenes/check/proof/payout_formula.h"

#include "scenes/check/proof/payout_shares.h"
#include "scenes/check/proof/payout_tests.h"

/* These bound the time of making and working out one formula. */
enum { MOST_TERMS = 256, MOST_TRIES = 1024, LONGEST_SEARCH = 200 };

typedef enum {
    TERM_NUMBER,
    TERM_DIE,
    TERM_ROLL, /* from its left to its right */
    TERM_VARIABLE,
    TERM_OWN,
    TERM_ARITHMETIC,
    TERM_COMPARISON,
    TERM_CLAMPED,  /* its left, by the lines that follow */
    TERM_EITHER,   /* of two branches that are both taken in ordinary play */
    TERM_UNLIKELY, /* the right is a branch that is not known to be */
    TERM_SMALLER,  /* neither is known to be, so the smaller stands for ordinary play */
} TermKind;

/* Its operands are earlier terms. */
typedef struct {
    TermKind kind;
    Op op;
    int32_t left, right, variable;
    Interval numbers; /* of a number or die; or the bounds of a variable or clamp */
} Term;

typedef struct {
    const LineFacts *facts;
    Repeats *repeats;
    int32_t target;
    Formula *formula;
    GArray *open; /* the addresses whose terms are being made */
    int32_t tries;
} Making;

static Term *term_at(const Making *m, int32_t index) {
    return &g_array_index(m->formula->terms, Term, index);
}

static int32_t add_term(Making *m, Term term) {
    g_array_append_val(m->formula->terms, term);
    return (int32_t)m->formula->terms->len - 1;
}

static int32_t add_numbers(Making *m, TermKind kind, double low, double high) {
    return add_term(m, (Term){kind, .numbers = {low, high}});
}

static int32_t add_variable(Making *m, int32_t variable) {
    return add_term(m, (Term){variable == m->target ? TERM_OWN : TERM_VARIABLE,
                              .variable = variable, .numbers = ALL_NUMBERS});
}

/* The tests on the way to where a variable is read may bound it. */
static int32_t add_variable_at(Making *m, int32_t slot, int32_t address) {
    int32_t index = add_variable(m, variable_of(m->facts->program, slot));
    if (term_at(m, index)->kind == TERM_VARIABLE)
        term_at(m, index)->numbers = proven_at(m->facts, slot, address);
    return index;
}

static int32_t add_result(Making *m, int32_t address);

static bool has_room(Making *m) {
    return m->formula->terms->len < MOST_TERMS && m->open->len < MOST_TERMS &&
           m->tries++ < MOST_TRIES;
}

static bool lists(const GArray *numbers, int32_t number) {
    for (guint i = 0; i < numbers->len; i++)
        if (g_array_index(numbers, int32_t, i) == number) return true;
    return false;
}

static bool is_open(const Making *m, int32_t address) { return lists(m->open, address); }

static bool begins_cleared(const Program *program, int32_t slot, int32_t address) {
    int32_t script = program->sites[address].script - 1;
    return slot >= program->first_letter && slot < program->first_letter + program->letter_count &&
           script >= 0 && program->scripts[script].clears_letters;
}

/* Finds the assignments whose value a variable may hold at an address. Returns false if it may hold
 * one from another script, or from outside a loop, which could serve many passes. */
static bool find_local_assignments(const Making *m, int32_t slot, int32_t address, GArray *made) {
    const LineFacts *facts = m->facts;
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_array_append_val(pending, address);
    for (guint i = 0; i < pending->len; i++) {
        int32_t line = g_array_index(pending, int32_t, i);
        if (graph_first(&facts->before, line) < 0 && !begins_cleared(facts->program, slot, line))
            return false;
        EACH_LINKED(&facts->before, line, at) {
            if (!facts->fixpoint->reached[at]) continue;
            const Instruction *step = &facts->program->code[at];
            bool makes = facts->written[at] == slot;
            if (at >= address || (makes ? is_open(m, at) : op_has(step->op, RUNS_SCRIPTS)))
                return false;
            if (!lists(makes ? made : pending, at)) g_array_append_val(makes ? made : pending, at);
        }
        if (pending->len > LONGEST_SEARCH) return false;
    }
    return true;
}

static int32_t join(Making *m, TermKind kind, int32_t left, int32_t right) {
    if (left < 0 || right < 0) return MAX(left, right);
    m->formula->has_branch |= kind != TERM_EITHER;
    return add_term(m, (Term){kind, .left = left, .right = right});
}

static int32_t add_any_of(Making *m, const GArray *made) {
    int32_t sure = -1, unsure = -1;
    for (guint i = 0; i < made->len; i++) {
        int32_t at = g_array_index(made, int32_t, i);
        if (!m->facts->fixpoint->reached[at] || is_open(m, at) || !has_room(m)) continue;
        const Way *way = made->len > 1 ? repeats_way_to(m->repeats, at) : NULL;
        if (way) g_array_append_vals(m->formula->gates, way->gates->data, way->gates->len);
        if (!way || way->is_sure)
            sure = join(m, TERM_EITHER, sure, add_result(m, at));
        else
            unsure = join(m, TERM_SMALLER, unsure, add_result(m, at));
    }
    int32_t any = join(m, TERM_UNLIKELY, sure, unsure);
    return any < 0 ? add_numbers(m, TERM_NUMBER, 0, 0) : any;
}

static int32_t add_operand(Making *m, int32_t slot, int32_t address) {
    const LineFacts *facts = m->facts;
    if (slot < 0) {
        double number = number_in(program_value(facts->program, slot));
        return add_numbers(m, TERM_NUMBER, number, number);
    }
    if (fixpoint_life(facts->fixpoint, slot) == SLOT_SCRATCH) {
        g_autoptr(GArray) made = reaching_definitions(facts, slot, address);
        return add_any_of(m, made);
    }
    int32_t variable = variable_of(facts->program, slot);
    g_autoptr(GArray) made = g_array_new(FALSE, FALSE, sizeof(int32_t));
    if (variable == m->target || variable != slot || graph_first(&facts->writers, slot) < 0 ||
        !has_room(m) || !find_local_assignments(m, slot, address, made))
        return add_variable_at(m, slot, address);
    /* One that builds on its earlier value is followed through the game as a variable. */
    guint first = m->formula->terms->len, gates = m->formula->gates->len;
    int32_t replaced = add_any_of(m, made);
    bool builds = m->formula->terms->len >= MOST_TERMS || m->tries >= MOST_TRIES;
    for (guint i = first; i < m->formula->terms->len; i++)
        builds |= term_at(m, (int32_t)i)->kind == TERM_VARIABLE &&
                  term_at(m, (int32_t)i)->variable == variable;
    if (!builds) return replaced;
    g_array_set_size(m->formula->terms, first);
    g_array_set_size(m->formula->gates, gates);
    return add_variable_at(m, slot, address);
}

/* A die that is compared loses the faces at each end that the batch may have missed. */
static int32_t add_comparison(Making *m, int32_t address) {
    const Instruction *at = &m->facts->program->code[address];
    int32_t first = (int32_t)m->formula->terms->len;
    int32_t left = add_operand(m, at->b, address), right = add_operand(m, at->c, address);
    for (int32_t i = first; i < (int32_t)m->formula->terms->len; i++) {
        Term *term = term_at(m, i);
        double span = term->numbers.high - term->numbers.low;
        double cut = span * fmin(10 / m->facts->games, 0.5);
        if (term->kind == TERM_DIE && (cut >= 1 || span <= 1))
            term->numbers = (Interval){term->numbers.low + cut, term->numbers.high - cut};
        Gate gate = gate_on(term->variable);
        if (term->kind == TERM_VARIABLE) g_array_append_val(m->formula->gates, gate);
    }
    m->formula->has_branch = true;
    bool is_typed = at->op == OP_OPERATE;
    bool swaps = is_typed && (at->d == OPERATOR_GREATER || at->d == OPERATOR_AT_LEAST);
    bool orders = is_typed ? at->d >= OPERATOR_LESS && at->d <= OPERATOR_AT_LEAST
                           : at->op == OP_LESS || at->op == OP_AT_MOST;
    return add_term(m, (Term){TERM_COMPARISON, orders ? OP_LESS : OP_EQUAL, swaps ? right : left,
                              swaps ? left : right, .variable = NO_CELL});
}

static int32_t add_arithmetic(Making *m, int32_t address) {
    const Instruction *at = &m->facts->program->code[address];
    Op op = plain_op(at);
    int32_t left = add_operand(m, at->b, address);
    if (at->op == OP_OPERATE ? at->d == OPERATOR_NEGATE
                             : op_has(at->op, IS_FLOAT) && at->d == FLOAT_NEGATE)
        return add_term(m, (Term){TERM_ARITHMETIC, OP_SUBTRACT, add_numbers(m, TERM_NUMBER, 0, 0),
                                  left, .variable = NO_CELL});
    if (op == OP_MOVE) return left;
    int32_t right = op_has(op, IS_UNARY) ? left : add_operand(m, at->c, address);
    return add_term(m, (Term){TERM_ARITHMETIC, op, left, right, .variable = NO_CELL});
}

/* The passes of a loop in which the instruction adds to a total, as `Sum` does; otherwise 1. */
static double passes_of_total(const Making *m, int32_t address) {
    const Instruction *at = &m->facts->program->code[address];
    if (at->op != OP_ADD || at->a != at->b || m->open->len < 2 ||
        fixpoint_life(m->facts->fixpoint, at->a) != SLOT_SCRATCH)
        return 1;
    /* A list's length is often bounded only loosely, and a chain of variables would multiply the
     * slack. So an ordinary line's total is taken at that length only where it is measured. */
    if (is_empty(m->facts->means[m->target]) &&
        !repeats_way_to(m->repeats, g_array_index(m->open, int32_t, 0))->is_rare)
        return 1;
    int32_t reader = g_array_index(m->open, int32_t, m->open->len - 2);
    return repeats_passes_at(m->repeats, address) / repeats_passes_at(m->repeats, reader);
}

/* The numbers in all the lists that the scripts write out. */
static int32_t add_member(Making *m) {
    const Program *program = m->facts->program;
    Interval numbers = NO_NUMBERS;
    for (uint64_t at = 0; at < program->fixed_list_size; at += program->fixed_lists[at].bits + 1) {
        for (uint64_t i = 1; i <= program->fixed_lists[at].bits; i++) {
            Value member = program->fixed_lists[at + i];
            if (value_is_number(member))
                numbers = hull(numbers, (Interval){member.number, member.number});
        }
    }
    return is_empty(numbers) ? add_numbers(m, TERM_NUMBER, 0, 0)
                             : add_numbers(m, TERM_DIE, numbers.low, numbers.high);
}

static int32_t add_work(Making *m, int32_t address) {
    const Program *program = m->facts->program;
    const Instruction *at = &program->code[address];
    int32_t slot;
    Interval faces;
    if (instruction_copies(at, &slot)) return add_operand(m, slot, address);
    if (instruction_compares(at)) return add_comparison(m, address);
    double passes = passes_of_total(m, address);
    if (passes > 1) {
        int32_t each = add_operand(m, at->c, address),
                count = add_numbers(m, TERM_NUMBER, passes, passes);
        return add_term(m, (Term){TERM_ARITHMETIC, OP_MULTIPLY, each, count, .variable = NO_CELL});
    }
    if (die_faces(m->facts, address, &faces) || share_at(m->facts, address, &faces))
        return add_numbers(m, TERM_DIE, faces.low, faces.high);
    if (op_has(at->op, IS_ARITHMETIC | IS_FLOAT) || at->op == OP_OPERATE || at->op == OP_JS)
        return add_arithmetic(m, address);
    switch (at->op) {
    case OP_BIND:
    case OP_STORE: return add_operand(m, at->b, address);
    case OP_SET: return add_operand(m, at->a, address);
    case OP_GET: return add_variable(m, variable_of(program, at->c));
    case OP_FETCH: {
        /* What is stored through a reference was most likely fetched through it. */
        bool is_stored = program->code[g_array_index(m->open, int32_t, 0)].op == OP_STORE;
        return is_stored ? add_variable(m, m->target) : add_operand(m, at->b, address);
    }
    case OP_INHERIT:
    case OP_RESTORE: return add_variable(m, variable_of(program, at->a));
    case OP_ROLL:
    case OP_BETWEEN: {
        int32_t low =
            at->op == OP_ROLL ? add_numbers(m, TERM_NUMBER, 1, 1) : add_operand(m, at->b, address);
        return join(m, TERM_ROLL, low, add_operand(m, at->op == OP_ROLL ? at->b : at->c, address));
    }
    case OP_NEXT: return add_member(m);
    case OP_NORMAL: return add_numbers(m, TERM_DIE, -3, 3); /* all but 3 draws in 1,000 */
    case OP_LOT:
    case OP_HAS:
    case OP_EXISTS:
    case OP_SEEN: return add_numbers(m, TERM_DIE, 0, 1);
    default: return add_numbers(m, TERM_NUMBER, 0, 0);
    }
}

static int32_t add_result(Making *m, int32_t address) {
    g_array_append_val(m->open, address);
    int32_t term = add_work(m, address);
    g_array_set_size(m->open, m->open->len - 1);
    return term;
}

Formula formula_new(const LineFacts *facts, Repeats *repeats, int32_t address, int32_t variable) {
    Formula formula = {.terms = g_array_new(FALSE, FALSE, sizeof(Term)),
                       .reads = g_array_new(FALSE, FALSE, sizeof(int32_t)),
                       .gates = g_array_new(FALSE, FALSE, sizeof(Gate))};
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(int32_t));
    Making m = {facts, repeats, variable, &formula, open, 0};
    int32_t whole = add_result(&m, address);
    Interval clamp = clamp_after(facts, address);
    if (isfinite(clamp.low) || isfinite(clamp.high))
        whole = add_term(&m, (Term){TERM_CLAMPED, .left = whole, .numbers = clamp});
    g_array_set_size(formula.terms, (guint)whole + 1);
    for (int32_t i = 0; i < (int32_t)formula.terms->len; i++) {
        const Term *term = term_at(&m, i);
        formula.builds |= term->kind == TERM_OWN;
        if (term->kind == TERM_VARIABLE && !lists(formula.reads, term->variable))
            g_array_append_val(formula.reads, term->variable);
    }
    return formula;
}

void formula_clear(Formula *formula) {
    g_array_unref(formula->terms);
    g_array_unref(formula->reads);
    g_array_unref(formula->gates);
}

/* ---- working it out ---- */

/* A result with no end, as of dividing by what may be 0, says nothing of a payout's size. */
static Interval arithmetic_of(Op op, Interval left, Interval right) {
    if (op == OP_MOD) return hull((Interval){0, 0}, right);
    if (op == OP_DIVIDE && right.low < 0 && right.high > 0) return left;
    Interval result = op == OP_ABS && left.low < 0 && left.high > 0 ? (Interval){0, 0} : NO_NUMBERS;
    for (int corner = 0; corner < 4; corner++) {
        double b = corner & 1 ? left.high : left.low, c = corner & 2 ? right.high : right.low;
        double value = arithmetic(op, b, c);
        bool has_no_end = isinf(value) && (b == 0 || c == 0);
        if (isnan(value) || has_no_end) continue;
        value = CLAMP(value, -FORMULA_LARGEST, FORMULA_LARGEST);
        result = (Interval){MIN(result.low, value), MAX(result.high, value)};
    }
    return is_empty(result) ? left : result;
}

static Interval comparison_of(Op op, Interval left, Interval right) {
    if (op == OP_EQUAL) return (Interval){0, overlap(left, right)};
    return (Interval){left.high < right.low, left.low <= right.high};
}

static Interval mean_of(Interval one, Interval other) {
    return (Interval){(one.low + other.low) / 2, (one.high + other.high) / 2};
}

static Interval term_value(const Term *term, const Interval *values, FormulaInputs in) {
    Interval left = values[term->left], right = values[term->right];
    switch (term->kind) {
    case TERM_NUMBER: return term->numbers;
    case TERM_DIE: {
        double mean = (term->numbers.low + term->numbers.high) / 2;
        return in.takes_means ? (Interval){mean, mean} : term->numbers;
    }
    case TERM_VARIABLE: return clamped(in.variables[term->variable], term->numbers);
    case TERM_CLAMPED: return clamped(left, term->numbers);
    case TERM_OWN: return (Interval){in.own, in.own};
    case TERM_ARITHMETIC: {
        bool is_rounding = term->op == OP_FLOOR || term->op == OP_CEIL || term->op == OP_ROUND;
        return is_rounding && !in.rounds ? left : arithmetic_of(term->op, left, right);
    }
    case TERM_COMPARISON:
        return in.takes_branches ? (Interval){0, 1} : comparison_of(term->op, left, right);
    case TERM_ROLL: return in.takes_means ? mean_of(left, right) : hull(left, right);
    case TERM_EITHER:
        return in.takes_means && !in.takes_branches ? mean_of(left, right) : hull(left, right);
    case TERM_UNLIKELY: return in.takes_branches ? hull(left, right) : left;
    case TERM_SMALLER:
        return in.takes_branches                 ? hull(left, right)
               : size_of(left) <= size_of(right) ? left
                                                 : right;
    }
    return left;
}

Interval formula_value(const Formula *formula, FormulaInputs inputs) {
    guint count = formula->terms->len;
    Interval *values = g_newa(Interval, count);
    values[0] = (Interval){0, 0}; /* The first term has no operands, and names itself for them. */
    for (guint i = 0; i < count; i++)
        values[i] = term_value(&g_array_index(formula->terms, Term, i), values, inputs);
    return values[count - 1];
}

double formula_opened(double number) {
    return fabs(number) > FORMULA_LARGEST / 2 ? copysign(INFINITY, number) : number;
}

Interval formula_open_arithmetic(Op op, Interval left, Interval right) {
    Interval result = arithmetic_of(op, left, right);
    return (Interval){formula_opened(result.low), formula_opened(result.high)};
}
