/* Reads the prover's view of each instruction from the table of instructions. */
#include "scenes/check/proof/cfg.h"

#include "model/program/control_flow.h"

static bool ends_string(const Instruction *weave) {
    return weave->d == WEAVE_STRING_END || weave->d == WEAVE_LABEL_END;
}

Effect roads_effect(const Roads *roads, int32_t address) {
    const Instruction *at = &roads->program->code[address];
    Effect effect = {
        .writes = NO_CELL, .goes_on = !op_has(at->op, NEVER_GOES_ON), .jumps = op_jumps(at->op)};
    for (int which = 0; which < OPERANDS; which++) {
        Role role = operand_role(at, which);
        /* What is read of a field is its column, whoever's field it is. */
        if (role_reads_column(role)) effect.read_count = 0;
        if (role_reads(role) || role_reads_column(role))
            effect.reads[effect.read_count++] = operand_of(at, which);
        if (role_writes_column(role) || (role_writes(role) && which == OPERAND_A))
            effect.writes = operand_of(at, which);
    }
    if (at->op == OP_TEST) effect.writes = at->d;
    if (at->op == OP_WEAVE && !ends_string(at)) effect.writes = NO_CELL;
    if (at->op == OP_SEEN && at->b < 0 &&
        value_is(program_value(roads->program, at->b), TAG_SCRIPT))
        effect.reads[0] =
            roads->program->slot_count + (int32_t)value_index(program_value(roads->program, at->b));
    return effect;
}

PointKind roads_kind(const Roads *roads, int32_t point, int32_t *index) {
    PointKind kind = POINT_CODE;
    while (kind < POINT_OFFERED && point >= roads_point(roads, kind + 1, 0)) kind++;
    *index = kind == POINT_CODE ? point : point - roads_point(roads, kind, 0);
    return kind;
}

bool roads_in_deck(const Roads *roads, int32_t script) {
    return catalog_item(roads->program->catalog, ITEM_SCENE, script)->flags & ITEM_IN_DECK;
}

static void mark_routine(Roads *roads, int32_t routine, int32_t script) {
    if (routine == NO_ROUTINE) return;
    roads->landings[routine] = true;
    for (int32_t at = routine; at < roads_routine_end(roads, routine); at++)
        roads->answering[at] = script;
}

Roads roads_new(const Program *program) {
    const Entities *entities = &program->entities;
    Roads roads = {.program = program,
                   .cell_count = program->slot_count + program->script_count,
                   .landings = g_new0(bool, (gsize)program->code_size + 1),
                   .answering = g_new(int32_t, (gsize)program->code_size),
                   .fixed_rows = entities->row_count};
    roads.point_count = roads_point(&roads, POINT_OFFERED, program->offer_count);
    g_autofree uint8_t *arrivals = program_arrivals(program);
    for (int32_t address = 0; address < program->code_size; address++) {
        roads.landings[address] = arrivals[address] & ARRIVAL_JUMP;
        roads.answering[address] = -1;
    }
    roads.landings[program->entry] = true;
    for (int32_t i = 0; i < program->script_count; i++) {
        roads.landings[program->scripts[i].entry] = true;
        mark_routine(&roads, program->scripts[i].condition, i);
        if (roads_in_deck(&roads, i)) mark_routine(&roads, program->deck.rules[i + 1].weigh, i);
    }
    for (int32_t row = 0; row < entities->row_count; row++)
        if (entities->row_kinds[row] >= 0)
            roads.fixed_rows =
                MIN(roads.fixed_rows, entities->kinds[entities->row_kinds[row]].first_row);
    return roads;
}

void roads_clear(Roads *roads) {
    g_free(roads->landings);
    g_free(roads->answering);
}
