/* Searches the control-flow graph backwards from each roll, and recognises the instructions that
 * test or change a set. */
#include "sim/search/distance_code.h"

#include "model/value/typed_ops.h"

enum { LONGEST_STRETCH = 64 }; /* of instructions, that is searched for a roll */

bool *distance_code_links_before(const Program *program, Luck luck, const bool *halts) {
    const StoryGraph *story_graph = program->story_graph;
    g_autofree bool *met = g_new0(bool, (gsize)program->code_size + HUBS);
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t at = 0; at < program->code_size; at++) {
        const Instruction *step = &program->code[at];
        if (luck == LUCK_OF_ROLLS ? op_has(step->op, ROLLS)
                                  : step->op == OP_DRAW || step->op == OP_FINISH)
            g_array_append_val(waiting, at);
    }
    for (guint next = 0; next < waiting->len; next++) {
        int32_t to = g_array_index(waiting, int32_t, next);
        if (to < program->code_size && halts[to]) continue;
        Indices from = story_graph->comes_from[to];
        for (int32_t i = 0; i < from.count; i++) {
            int32_t at = from.at[i];
            if (met[at]) continue;
            met[at] = true;
            if (at >= program->code_size || program->code[at].op != OP_PASS)
                g_array_append_val(waiting, at);
        }
    }
    bool *links = g_new0(bool, (gsize)story_graph->link_count);
    for (int32_t i = 0; i < story_graph->link_count; i++)
        links[i] = story_graph->links[i].address >= 0 && met[story_graph->links[i].address];
    return links;
}

bool distance_code_rolls_after(const Program *program, int32_t address) {
    for (int32_t at = address + 1; at < MIN(program->code_size, address + LONGEST_STRETCH); at++) {
        if (program->code[at].op == OP_PASS || program->code[at].op == OP_FINISH) return false;
        if (op_has(program->code[at].op, ROLLS)) return true;
    }
    return false;
}

static bool operates_on_items(const Program *program, const Instruction *step, Value *items) {
    if (step->op != OP_OPERATE || step->c >= 0) return false;
    *items = program_value(program, step->c);
    return value_is_set(*items);
}

ItemTest distance_code_item_test(const Program *program, const ConditionPart *clause) {
    ItemTest test = {.variable = -1};
    if (clause->kind != PART_TRUTH || clause->peek == NO_ROUTINE || clause->variables.count != 1)
        return test;
    const Instruction *step = &program->code[clause->peek];
    const StoryVariable *variable = &program->story_graph->variables[clause->variables.at[0]];
    bool tests = step->d == OPERATOR_HAS || step->d == OPERATOR_LACKS;
    if (operates_on_items(program, step, &test.items) && tests && step->b == variable->slot &&
        step[1].op == OP_WATCH) {
        test.variable = clause->variables.at[0];
        test.negated = step->d == OPERATOR_LACKS;
    }
    return test;
}

int distance_code_item_change(const Program *program, const VariableWrite *write, Value *items) {
    const Instruction *step = &program->code[write->address];
    int32_t slot = step->a;
    if (write->address > 0 && step->op != OP_OPERATE && step[-1].a == step->b) step--;
    if (!operates_on_items(program, step, items) || step->b != slot) return 0;
    return (step->d == OPERATOR_ADD) - (step->d == OPERATOR_SUBTRACT);
}
