/* Drops the checks for a new generation that could find none. It marks what the expression reads,
 * and follows the control-flow graph from each instruction that can write any of that as far as
 * the next check. Where it cannot follow, every check stays. */
#include "scenes/optimize/passes.h"

#include "scenes/optimize/rewrite.h"

typedef struct {
    const Program *program;
    bool *read;      /* by slot */
    bool *columns;   /* by a column's first slot: some field in it is read */
    bool reads_rows; /* creating or removing an entity could change the expression */
    bool unfollowed; /* it can change in a way that this pass does not see */
    bool *reached;   /* by address */
    GArray *queue;   /* of addresses */
} Watch;

static void reach(Watch *watch, int32_t address) {
    if (watch->reached[address]) return;
    watch->reached[address] = true;
    g_array_append_val(watch->queue, address);
}

static void note_read(Watch *watch, int32_t slot) {
    const Program *program = watch->program;
    if (slot < 0) return;
    watch->read[slot] = true;
    int32_t column = program_column_of(program, slot);
    if (column >= 0) watch->columns[column] = true;
    /* The machine itself writes the calendar's slots, and clears the one-letter variables. */
    watch->unfollowed |=
        slot < SLOTS_FIXED ||
        (slot >= program->first_letter && slot < program->first_letter + program->letter_count);
    for (int32_t kind = 0; kind < program->entities.kind_count; kind++)
        watch->reads_rows |= program->entities.kinds[kind].list == slot;
}

static void note_routine(Watch *watch, int32_t routine) {
    const Program *program = watch->program;
    watch->reads_rows = true;
    reach(watch, routine);
    for (guint i = 0; i < watch->queue->len; i++) {
        int32_t address = g_array_index(watch->queue, int32_t, i);
        const Instruction *at = &program->code[address];
        watch->unfollowed |= !op_has(at->op, IS_PURE) && at->op != OP_RETURN;
        for (int which = 0; which < OPERANDS; which++) {
            Role role = operand_role(at, which);
            if (role_reads(role)) note_read(watch, operand_of(at, which));
            for (int32_t row = 0; role_reads_column(role) && row < program->entities.row_count;
                 row++)
                note_read(watch, operand_of(at, which) + row);
        }
        EACH_SUCCESSOR(program, address, next) reach(watch, next.to);
    }
    g_array_set_size(watch->queue, 0);
}

static bool can_change(Watch *watch, const Instruction *at) {
    bool changes = watch->reads_rows && op_has(at->op, CHANGES_ROWS);
    for (int which = 0; which < OPERANDS; which++) {
        Role role = operand_role(at, which);
        int32_t slot = operand_of(at, which);
        if (slot < 0) continue;
        if (role == ROLE_REF) watch->unfollowed |= watch->read[slot];
        if (role_writes(role)) changes |= watch->read[slot];
        if (role_writes_column(role)) changes |= watch->columns[slot] || watch->read[slot];
    }
    return changes;
}

static bool leaves_the_graph(Op op) {
    return op_has(op, RESUMES) || op == OP_FINISH || op == OP_TURN || op == OP_HOOK ||
           op == OP_DUE || op == OP_DRAW;
}

static void follow_writes(Watch *watch) {
    const Program *program = watch->program;
    for (int32_t address = 0; address < program->code_size; address++)
        if (can_change(watch, &program->code[address])) reach(watch, address);
    for (guint i = 0; i < watch->queue->len; i++) {
        int32_t address = g_array_index(watch->queue, int32_t, i);
        Op op = program->code[address].op;
        if (op == OP_GENERATION) continue;
        watch->unfollowed |= leaves_the_graph(op);
        EACH_SUCCESSOR(program, address, next) reach(watch, next.to);
    }
}

void drop_generation_checks(Program *program) {
    if (!program->catalog->generation) return;
    g_autofree bool *read = g_new0(bool, (gsize)program->slot_count);
    g_autofree bool *columns = g_new0(bool, (gsize)program->slot_count);
    g_autofree bool *reached = g_new0(bool, (gsize)program->code_size + 1);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(int32_t));
    Watch watch = {program, read, columns, .reached = reached, .queue = queue};
    if (program->generation.routine != NO_ROUTINE)
        note_routine(&watch, program->generation.routine);
    note_read(&watch, program->generation.slot);
    follow_writes(&watch);
    if (watch.unfollowed) return;
    Rewrite rewrite = rewrite_begin(program);
    for (int32_t address = 0; address < program->code_size; address++) {
        const Instruction *at = &program->code[address];
        if (at->op == OP_GENERATION && !at->d && !reached[address]) rewrite_drop(&rewrite, address);
    }
    rewrite_finish(&rewrite);
}
