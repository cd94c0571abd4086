/* Reads the prover's view of each instruction from the table of instructions. */
#include "scenes/check/proof/cfg.h"

#include "model/program/control_flow.h"

static bool ends_string(const Instruction *weave) {
    return weave->d == TEXT_STRING_END || weave->d == TEXT_LABEL_END;
}

Effect cfg_effect(const Cfg *cfg, int32_t address) {
    const Instruction *at = &cfg->program->code[address];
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
    if (at->op == OP_BUILD_TEXT && !ends_string(at)) effect.writes = NO_CELL;
    if (at->op == OP_SEEN && at->b < 0 && value_is(program_value(cfg->program, at->b), TAG_SCRIPT))
        effect.reads[0] =
            cfg->program->slot_count + (int32_t)value_index(program_value(cfg->program, at->b));
    return effect;
}

PointKind cfg_kind(const Cfg *cfg, int32_t point, int32_t *index) {
    PointKind kind = POINT_CODE;
    while (kind < POINT_OFFERED && point >= cfg_point(cfg, kind + 1, 0)) kind++;
    *index = kind == POINT_CODE ? point : point - cfg_point(cfg, kind, 0);
    return kind;
}

bool cfg_in_deck(const Cfg *cfg, int32_t script) {
    return catalog_item(cfg->program->catalog, ITEM_SCENE, script)->flags & ITEM_IN_DECK;
}

static void mark_routine(Cfg *cfg, int32_t routine, int32_t script) {
    if (routine == NO_ROUTINE) return;
    cfg->block_starts[routine] = true;
    for (int32_t at = routine; at < cfg_routine_end(cfg, routine); at++)
        cfg->answering[at] = script;
}

Cfg cfg_new(const Program *program) {
    const Entities *entities = &program->entities;
    Cfg cfg = {.program = program,
               .cell_count = program->slot_count + program->script_count,
               .block_starts = g_new0(bool, (gsize)program->code_size + 1),
               .answering = g_new(int32_t, (gsize)program->code_size),
               .fixed_rows = entities->row_count};
    cfg.point_count = cfg_point(&cfg, POINT_OFFERED, program->offer_count);
    g_autofree uint8_t *arrivals = program_arrivals(program);
    for (int32_t address = 0; address < program->code_size; address++) {
        cfg.block_starts[address] = arrivals[address] & ARRIVAL_JUMP;
        cfg.answering[address] = -1;
    }
    cfg.block_starts[program->entry] = true;
    for (int32_t i = 0; i < program->script_count; i++) {
        cfg.block_starts[program->scripts[i].entry] = true;
        mark_routine(&cfg, program->scripts[i].condition, i);
        if (cfg_in_deck(&cfg, i)) mark_routine(&cfg, program->deck.rules[i + 1].weigh, i);
    }
    for (int32_t row = 0; row < entities->row_count; row++)
        if (entities->row_kinds[row] >= 0)
            cfg.fixed_rows =
                MIN(cfg.fixed_rows, entities->kinds[entities->row_kinds[row]].first_row);
    return cfg;
}

void cfg_clear(Cfg *cfg) {
    g_free(cfg->block_starts);
    g_free(cfg->answering);
}
