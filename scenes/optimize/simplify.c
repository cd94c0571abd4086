/* The classic clean-up passes: jump threading, removal of unreachable code, coalescing of moves,
 * and removal of dead stores. They clear away what writing functions out in place leaves behind. */
#include "scenes/optimize/liveness.h"
#include "scenes/optimize/passes.h"
#include "scenes/optimize/rewrite.h"

enum { LONGEST_CHAIN = 8 };

static int32_t final_target(const Program *program, int32_t address) {
    for (int hops = 0; hops < LONGEST_CHAIN && program->code[address].op == OP_JUMP; hops++)
        address = program->code[address].c;
    return address;
}

static void thread_jumps(Program *program) {
    for (Instruction *at = program->code; at < program->code + program->code_size; at++) {
        if (at->op != OP_JUMP && at->op != OP_UNLESS_KIND && !op_is_branch(at->op)) continue;
        at->c = final_target(program, at->c);
        const Instruction *target = &program->code[at->c];
        if (at->op == OP_JUMP && (target->op == OP_FINISH || target->op == OP_RETURN))
            *at = *target;
    }
}

static void drop_unreachable(Program *program) {
    Rewrite rewrite = rewrite_begin(program);
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t address = 0; address < program->code_size; address++) {
        rewrite.dropped[address] = !(rewrite.arrivals[address] & ARRIVAL_ENTRY);
        if (!rewrite.dropped[address]) g_array_append_val(waiting, address);
    }
    for (guint i = 0; i < waiting->len; i++) {
        EACH_SUCCESSOR(program, g_array_index(waiting, int32_t, i), next) {
            if (rewrite.dropped[next.to]) g_array_append_val(waiting, next.to);
            rewrite.dropped[next.to] = false;
        }
    }
    rewrite_finish(&rewrite);
}

/* A jump to the next address goes, and a branch over a jump becomes the opposite branch. */
static void drop_short_jumps(Program *program) {
    Rewrite rewrite = rewrite_begin(program);
    for (int32_t address = 0; address + 1 < program->code_size; address++) {
        Instruction *at = &program->code[address];
        if (at->op == OP_JUMP && at->c == address + 1) rewrite_drop(&rewrite, address);
        if (!op_is_branch(at->op) || at->c != address + 2 || at[1].op != OP_JUMP ||
            rewrite.arrivals[address + 1])
            continue;
        set_op(at, op_branch(op_relation(at->op), op_has(at->op, JUMPS_IF_FALSE)));
        at->c = at[1].c;
        rewrite_drop(&rewrite, address + 1);
    }
    rewrite_finish(&rewrite);
}

/* It reads its operands before it writes a, and writes nothing else. */
static bool only_fills_a(const Instruction *at) {
    return op_has(at->op, IS_PURE | ROLLS) && !op_jumps(at->op) &&
           operand_role(at, OPERAND_A) == ROLE_OUT && !role_writes(operand_role(at, OPERAND_C)) &&
           !role_writes(operand_role(at, OPERAND_D));
}

static bool never_faults(const Instruction *at) {
    return at->op == OP_MOVE || at->op == OP_GET_FIELD || op_is_comparison(at->op) ||
           op_has(at->op, IS_FLOAT) ||
           (op_has(at->op, IS_ARITHMETIC) && at->d & ARITHMETIC_CANNOT_FAULT);
}

/* An instruction whose result is only moved elsewhere puts it there itself. */
static void coalesce_moves(Program *program) {
    Rewrite rewrite = rewrite_begin(program);
    g_auto(Liveness) liveness = liveness_find(program);
    for (int32_t address = 0; address + 2 < program->code_size; address++) {
        Instruction *at = &program->code[address];
        if (rewrite.dropped[address] || !only_fills_a(at)) continue;
        if (at->op == OP_MOVE && at->a == at->b) {
            rewrite_drop(&rewrite, address);
        } else if (at[1].op == OP_MOVE && at[1].b == at->a && !rewrite.arrivals[address + 1] &&
                   is_dead_at(&liveness, at->a, address + 2)) {
            at->a = at[1].a;
            rewrite_drop(&rewrite, address + 1);
        } else if (never_faults(at) && is_dead_at(&liveness, at->a, address + 1)) {
            rewrite_drop(&rewrite, address);
        }
    }
    rewrite_finish(&rewrite);
}

/* Where a branch leads just after the move, or -1 if that is not known. */
static int32_t known_outcome(const Program *program, const Instruction *move, int32_t address) {
    const Instruction *branch = &program->code[address];
    Relation relation = op_relation(branch->op);
    if (!op_is_branch(branch->op) || relation == RELATION_EQUAL || relation == RELATION_TYPED)
        return -1;
    int32_t a = branch->a == move->a ? move->b : branch->a;
    int32_t b = relation == RELATION_TRUTH ? a : branch->b == move->a ? move->b : branch->b;
    if (a >= 0 || b >= 0) return -1;
    Value left = program_value(program, a), right = program_value(program, b);
    bool holds = relation == RELATION_TRUTH  ? value_is_true(left)
                 : relation == RELATION_SAME ? left.bits == right.bits
                                             : numbers_relate(relation, left.number, right.number);
    return holds != op_has(branch->op, JUMPS_IF_FALSE) ? branch->c : address + 1;
}

/* Each side of a conditional expression leaves its value in scratch, for the instruction where the
 * sides meet. If that only returns, tests or moves the value, the side does so itself. */
static void thread_values(Program *program) {
    g_autofree uint8_t *arrivals = program_arrivals(program);
    g_auto(Liveness) liveness = liveness_find(program);
    for (int32_t address = 0; address + 2 < program->code_size; address++) {
        Instruction *at = &program->code[address];
        if (!only_fills_a(at) || !liveness.bit_of[at->a]) continue;
        int32_t meeting = final_target(program, address + 1);
        if (meeting <= address) continue;
        const Instruction *user = &program->code[meeting];
        int32_t outcome = at->op == OP_MOVE ? known_outcome(program, at, meeting) : -1;
        if (outcome > address && is_dead_at(&liveness, at->a, outcome)) {
            *at = (Instruction){.op = OP_JUMP, .c = outcome};
            arrivals[outcome] |= ARRIVAL_JUMP;
        } else if (at->op == OP_MOVE && user->op == OP_RETURN && user->a == at->a) {
            *at = (Instruction){.op = OP_RETURN, .a = at->b};
        } else if (at[1].op == OP_JUMP && !arrivals[address + 1] && user->op == OP_MOVE &&
                   user->b == at->a && is_dead_at(&liveness, at->a, meeting + 1)) {
            at->a = user->a;
            at[1].c = meeting + 1;
            arrivals[meeting + 1] |= ARRIVAL_JUMP;
            address++;
        }
    }
}

static void tidy_jumps(Program *program) {
    thread_jumps(program);
    drop_unreachable(program);
    drop_short_jumps(program);
}

/* Each step makes work for the others, and a third round would find little. */
void simplify(Program *program) {
    tidy_jumps(program);
    coalesce_moves(program);
    for (int round = 0; round < 2; round++) {
        thread_values(program);
        tidy_jumps(program);
        reuse_values(program);
        coalesce_moves(program);
    }
}
