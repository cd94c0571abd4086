/* The classic clean-up passes: jump threading, removal of unreachable code, copy propagation, and
 * removal of dead stores. They clear away what writing functions out in place leaves behind. */
#include "scenes/optimize/liveness.h"
#include "scenes/optimize/passes.h"
#include "scenes/optimize/rewrite.h"

enum { LONGEST_CHAIN = 8, MOST_COPIES = 8 };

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

/* Scratch slots that are known to hold the same as some other slot. */
typedef struct {
    struct {
        int32_t copy, original;
    } at[MOST_COPIES];
    int count;
} Copies;

static void use_originals(const Copies *copies, Instruction *at) {
    for (int which = 0; which < OPERAND_D; which++)
        for (int i = 0; i < copies->count && operand_role(at, which) == ROLE_IN; i++)
            if (operand_of(at, which) == copies->at[i].copy)
                set_operand(at, which, copies->at[i].original);
}

static void propagate_copies(Program *program) {
    g_autofree uint8_t *arrivals = program_arrivals(program);
    Copies copies = {.count = 0};
    for (int32_t address = 0; address < program->code_size; address++) {
        Instruction *at = &program->code[address];
        if (arrivals[address]) copies.count = 0;
        /* These others may write slots that they do not name, and some read theirs late. */
        bool is_simple = op_has(at->op, IS_PURE | ROLLS) || at->op == OP_SET_FIELD ||
                         at->op == OP_SET || at->op == OP_RETURN;
        if (!is_simple || at->op == OP_NEXT || at->op == OP_WALK) copies.count = 0;
        use_originals(&copies, at);
        bool writes_column = role_writes_column(operand_role(at, OPERAND_C));
        for (int i = copies.count; i-- > 0;)
            if (instruction_writes(at, copies.at[i].copy) ||
                instruction_writes(at, copies.at[i].original) ||
                (writes_column && program_column_of(program, copies.at[i].original) == at->c))
                copies.at[i] = copies.at[--copies.count];
        if (at->op != OP_MOVE || at->a == at->b || !program->is_scratch[at->a] ||
            copies.count == MOST_COPIES)
            continue;
        copies.at[copies.count].copy = at->a;
        copies.at[copies.count++].original = at->b;
    }
}

/* It reads its operands before it writes a, and writes nothing else. */
static bool only_fills_a(const Instruction *at) {
    return op_has(at->op, IS_PURE | ROLLS) && !op_jumps(at->op) &&
           operand_role(at, OPERAND_A) == ROLE_OUT && !role_writes(operand_role(at, OPERAND_C)) &&
           !role_writes(operand_role(at, OPERAND_D));
}

static bool never_faults(const Instruction *at) {
    return at->op == OP_MOVE || at->op == OP_GET_FIELD || op_is_comparison(at->op);
}

/* An instruction whose result is only moved elsewhere puts it there itself. */
static void coalesce_moves(Program *program) {
    Rewrite rewrite = rewrite_begin(program);
    g_auto(Liveness) liveness = liveness_find(program);
    for (int32_t address = 0; address + 2 < program->code_size; address++) {
        Instruction *at = &program->code[address];
        if (rewrite.dropped[address] || !only_fills_a(at)) continue;
        if (at[1].op == OP_MOVE && at[1].b == at->a && !rewrite.arrivals[address + 1] &&
            is_dead_at(&liveness, at->a, address + 2)) {
            at->a = at[1].a;
            rewrite_drop(&rewrite, address + 1);
        } else if (never_faults(at) && is_dead_at(&liveness, at->a, address + 1)) {
            rewrite_drop(&rewrite, address);
        }
    }
    rewrite_finish(&rewrite);
}

void simplify(Program *program) {
    thread_jumps(program);
    drop_unreachable(program);
    drop_short_jumps(program);
    coalesce_moves(program);
    propagate_copies(program);
    coalesce_moves(program);
}
