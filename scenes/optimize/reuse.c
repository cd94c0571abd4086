/* Reuses values that scratch slots already hold: the textbook's copy propagation and elimination of
 * common subexpressions, from available expressions. Facts follow forward jumps only, so one sweep
 * finds them all. Lengths and rolls of constants are folded on the way. */
#include "scenes/optimize/passes.h"
#include "scenes/optimize/rewrite.h"

enum { MOST_FACTS = 12 };

/* Each is an instruction whose scratch slot a holds just what running it now would give. */
typedef struct {
    int count;
    Instruction at[MOST_FACTS];
} Facts;

/* The others may write slots that they do not name, and some read theirs late. */
static bool is_simple(Op op) {
    if (op == OP_NEXT || op == OP_WALK) return false;
    return op_has(op, IS_PURE | ROLLS) || op == OP_SET_FIELD || op == OP_SET || op == OP_RETURN ||
           op == OP_COUNT || op == OP_VARIANT;
}

static bool can_be_reused(Op op) {
    return op_has(op, IS_ARITHMETIC | IS_FLOAT) || op == OP_GET || op == OP_GET_FIELD ||
           op == OP_EXISTS || op == OP_LENGTH;
}

static bool same_expression(const Instruction *one, const Instruction *other) {
    return one->op == other->op && one->b == other->b &&
           (one->op != OP_FLOAT || one->d == other->d) &&
           (operand_role(one, OPERAND_C) == ROLE__ || one->c == other->c);
}

/* A field of the player's is both a slot and part of a column. */
static bool overwrites(const Program *program, const Instruction *at, Role role, int32_t slot) {
    bool writes_column = role_writes_column(operand_role(at, OPERAND_C));
    if (!role_reads_column(role))
        return instruction_writes(at, slot) ||
               (writes_column && program_column_of(program, slot) == at->c);
    for (int which = 0; which < OPERANDS; which++)
        if (role_writes(operand_role(at, which)) &&
            program_column_of(program, operand_of(at, which)) == slot)
            return true;
    return writes_column && at->c == slot;
}

static bool outdates(const Program *program, const Instruction *at, const Instruction *fact) {
    for (int which = 0; which < OPERAND_D; which++) {
        Role role = operand_role(fact, which);
        if (role != ROLE__ && overwrites(program, at, role, operand_of(fact, which))) return true;
    }
    return false;
}

static void use_originals(const Facts *facts, Instruction *at) {
    for (const Instruction *fact = facts->at; fact < facts->at + facts->count; fact++)
        for (int which = 0; fact->op == OP_MOVE && which < OPERAND_D; which++)
            if (operand_role(at, which) == ROLE_IN && operand_of(at, which) == fact->a)
                set_operand(at, which, fact->b);
}

static void fold_constant(Program *program, Instruction *at) {
    if ((at->op != OP_LENGTH && at->op != OP_ROLL) || at->b >= 0) return;
    Value value = program_value(program, at->b);
    if (at->op == OP_LENGTH && value_is_list(value)) {
        int32_t length = rewrite_constant(program, value_number(list_length(value)));
        *at = (Instruction){.op = OP_MOVE, .a = at->a, .b = length};
    } else if (at->op == OP_ROLL && value.number >= 1 && value.number <= LIMIT_DIE_SIDES) {
        *at = (Instruction){.op = OP_DIE, .a = at->a, .b = (int32_t)value.number};
    }
}

static void reuse_in(Program *program, Facts *facts, Instruction *at) {
    if (!is_simple(at->op)) {
        facts->count = 0;
        return;
    }
    use_originals(facts, at);
    fold_constant(program, at);
    for (int i = 0; i < facts->count && can_be_reused(at->op); i++)
        if (same_expression(&facts->at[i], at))
            *at = (Instruction){.op = OP_MOVE, .a = at->a, .b = facts->at[i].a};
    if (at->op == OP_MOVE && at->a == at->b) return;
    for (int i = facts->count; i-- > 0;)
        if (outdates(program, at, &facts->at[i])) facts->at[i] = facts->at[--facts->count];
    Instruction fact = *at;
    if (at->op == OP_SET_FIELD && program_column_of(program, at->b) != at->c)
        set_op(&fact, OP_GET_FIELD);
    if ((fact.op == OP_MOVE || can_be_reused(fact.op)) && fact.a >= 0 &&
        program->is_scratch[fact.a] && !instruction_reads(&fact, fact.a) &&
        facts->count < MOST_FACTS)
        facts->at[facts->count++] = fact;
}

static void keep_shared(Facts *facts, const Facts *others) {
    for (int i = facts->count; i-- > 0;) {
        bool is_shared = false;
        for (const Instruction *other = others->at; other < others->at + others->count; other++)
            is_shared |= other->a == facts->at[i].a && same_expression(other, &facts->at[i]);
        if (!is_shared) facts->at[i] = facts->at[--facts->count];
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
static void note_entry(void *is_entry, int32_t *address, bool is_offer G_GNUC_UNUSED) {
    ((bool *)is_entry)[*address] = true;
}

/* By address: whether play can come there other than by a forward jump or by going on. */
static bool *find_entries(const Program *program) {
    bool *is_entry = g_new0(bool, (gsize)program->code_size + 1);
    program_each_address(program, note_entry, is_entry);
    for (int32_t address = 0; address < program->code_size; address++) {
        const Instruction *at = &program->code[address];
        if ((op_jumps(at->op) && at->c <= address) ||
            (operand_role(at, OPERAND_C) == ROLE_ROUTINE && at->c != NO_ROUTINE))
            is_entry[at->c] = true;
    }
    return is_entry;
}

void reuse_values(Program *program) {
    g_autofree bool *is_entry = find_entries(program);
    g_autofree Facts **jumped_with = g_new0(Facts *, (gsize)program->code_size);
    Facts facts = {.count = 0};
    bool goes_on = false;
    for (int32_t address = 0; address < program->code_size; address++) {
        g_autofree Facts *jumped = jumped_with[address];
        if (jumped && goes_on)
            keep_shared(&facts, jumped);
        else if (jumped)
            facts = *jumped;
        if (is_entry[address] || (!jumped && !goes_on)) facts.count = 0;
        Instruction *at = &program->code[address];
        reuse_in(program, &facts, at);
        goes_on = !op_has(at->op, NEVER_GOES_ON);
        if (!op_jumps(at->op) || at->c <= address) continue;
        if (jumped_with[at->c])
            keep_shared(jumped_with[at->c], &facts);
        else
            jumped_with[at->c] = g_memdup2(&facts, sizeof facts);
    }
}
