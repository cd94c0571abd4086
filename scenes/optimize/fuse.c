/* Superinstructions, each of which does the work of a few that often come together; and the hints
 * by which the JIT checks a run of arithmetic only at its end. */
#include "scenes/optimize/liveness.h"
#include "scenes/optimize/passes.h"
#include "scenes/optimize/rewrite.h"

static bool is_unbroken(const Rewrite *rewrite, int32_t first, int32_t length) {
    if (first + length >= rewrite->program->code_size) return false;
    for (int32_t address = first + 1; address < first + length; address++)
        if (rewrite->arrivals[address]) return false;
    return true;
}

/* `p.field += amount`. The sum's own instruction is the one kept, since a fault has its place. */
static bool fuse_field_sum(Rewrite *rewrite, const Liveness *liveness, int32_t address) {
    Instruction *get = &rewrite->program->code[address], *add = get + 1, *set = get + 2;
    if (get->op != OP_GET_FIELD || !is_unbroken(rewrite, address, 3) || add->op != OP_ADD ||
        set->op != OP_SET_FIELD || add->b != get->a || add->c == get->a || set->a != add->a ||
        set->b != get->b || set->c != get->c || get->a == get->b || add->a == get->b ||
        !is_dead_at(liveness, get->a, address + 3) || !is_dead_at(liveness, add->a, address + 3))
        return false;
    *add = (Instruction){.op = OP_ADD_FIELD, .a = add->c, .b = get->b, .c = get->c};
    rewrite_drop(rewrite, address);
    rewrite_drop(rewrite, address + 2);
    return true;
}

/* The three instructions with which the loop of Best or Worst ends. The sum turns -0 into 0, which
 * the fused instruction does not, so the record must be scratch that is only compared. */
static bool fuse_best(Rewrite *rewrite, const Liveness *liveness, int32_t address) {
    const Program *program = rewrite->program;
    Instruction *test = &program->code[address], *add = test + 1, *move = test + 2;
    if (test->op != OP_IF_AT_MOST || !is_unbroken(rewrite, address, 3) || test->c != address + 3 ||
        test[3].op != OP_NEXT || add->op != OP_ADD || add->c >= 0 ||
        program_value(program, add->c).bits || move->op != OP_MOVE || move->b != test[3].a)
        return false;
    int32_t record = add->a, value = add->b;
    bool highest = test->a == value && test->b == record;
    if ((!highest && (test->a != record || test->b != value)) || value == record ||
        move->a == value || !is_dead_at(liveness, record, address + 4))
        return false;
    *add = (Instruction){.a = move->a, .b = value, .c = record};
    set_op(add, highest ? OP_KEEP_HIGHEST : OP_KEEP_LOWEST);
    set_d(add, move->b);
    rewrite_drop(rewrite, address);
    rewrite_drop(rewrite, address + 2);
    return true;
}

/* Whether the result is no number whenever the slot's value is none. */
static bool carries_through(const Instruction *at, int32_t slot) {
    if (at->op == OP_MIN || at->op == OP_MAX) return false;
    return at->b == slot || (at->op != OP_DIVIDE && instruction_reads(at, slot));
}

/* Marks the run if everything but its last result can stay unstored and unchecked. */
static bool mark_run(Instruction *run, int32_t length, const Liveness *liveness, int32_t after) {
    bool may_be_bad[LONGEST_ARITHMETIC_RUN] = {false};
    for (int32_t i = 0; i + 1 < length; i++) {
        if (!liveness->bit_of[run[i].a] ||
            (run[i].a != run[length - 1].a && !is_dead_at(liveness, run[i].a, after)))
            return false;
        /* MIN and MAX check their operands, and then cannot overflow. */
        may_be_bad[i] |=
            !(run[i].d & ARITHMETIC_CANNOT_FAULT) && run[i].op != OP_MIN && run[i].op != OP_MAX;
        if (!may_be_bad[i]) continue;
        int32_t user = i + 1;
        while (user < length && !carries_through(&run[user], run[i].a) && run[user].a != run[i].a)
            user++;
        if (user == length || !carries_through(&run[user], run[i].a)) return false;
        may_be_bad[user] = true;
    }
    for (int32_t i = 0; i + 1 < length; i++) set_d(&run[i], run[i].d | ARITHMETIC_CARRIES);
    if (may_be_bad[length - 1]) set_d(&run[length - 1], 0);
    return true;
}

/* Returns how many instructions the run that starts here has. */
static int32_t mark_longest_run(const Rewrite *rewrite, const Liveness *liveness, int32_t address) {
    Instruction *run = &rewrite->program->code[address];
    int32_t length = 0;
    while (length < LONGEST_ARITHMETIC_RUN && op_has(run[length].op, IS_ARITHMETIC) &&
           !op_is_called(run[length].op) && (!length || !rewrite->arrivals[address + length]))
        length++;
    while (length > 1 && !mark_run(run, length, liveness, address + length)) length--;
    return MAX(length, 1);
}

void fuse_instructions(Program *program) {
    Rewrite rewrite = rewrite_begin(program);
    g_auto(Liveness) liveness = liveness_find(program);
    for (int32_t address = 0; address < program->code_size;)
        address +=
            fuse_field_sum(&rewrite, &liveness, address) || fuse_best(&rewrite, &liveness, address)
                ? 3
                : mark_longest_run(&rewrite, &liveness, address);
    rewrite_finish(&rewrite);
}
