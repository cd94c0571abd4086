#include "scenes/proof/roads.h"

enum { READS_A = 1, READS_B = 2, READS_C = 4, READS_D = 8, WRITES_A = 16, JUMPS = 32, STOPS = 64 };

/* Every instruction is listed, so that the compiler points out a new one. */
static unsigned manner_of(Op op) {
    switch (op) {
        /* clang-format off */
    case OP_MOVE: case OP_ABS: case OP_FLOOR: case OP_CEIL: case OP_ROUND: case OP_SQRT:
    case OP_ROLL: case OP_VARIANT: case OP_LIST: case OP_LENGTH: case OP_ANY_ITEM: case OP_SHUFFLE:
    case OP_GET: case OP_EXISTS: case OP_LOT: case OP_SEEN: case OP_REFER: case OP_BIND:
    case OP_FETCH: case OP_STORE:
        return WRITES_A | READS_B;
    case OP_ADD: case OP_SUBTRACT: case OP_MULTIPLY: case OP_DIVIDE: case OP_MOD: case OP_MIN:
    case OP_MAX: case OP_LESS: case OP_AT_MOST: case OP_EQUAL: case OP_JOIN: case OP_SORT:
    case OP_ITEM: case OP_TAKE: case OP_HAS: case OP_WITH: case OP_WITHOUT: case OP_INCLUDE:
    case OP_OPERATE: case OP_BETWEEN:
        return WRITES_A | READS_B | READS_C;
    case OP_EFFECT: case OP_SEAL: case OP_INHERIT:
        return WRITES_A | READS_A;
    case OP_SUM: case OP_TERM:
        return READS_B | READS_C | READS_D;
    case OP_TOTAL: case OP_DIE: case OP_UNIFORM: case OP_CREATE: case OP_ENDED: case OP_RESTORE:
    case OP_GATHERED: case OP_WEAVE:
        return WRITES_A;
    case OP_NEXT: case OP_ASK:
        return WRITES_A | JUMPS;
    case OP_JUMP: case OP_LOOP:
        return JUMPS | STOPS;
    case OP_IF: case OP_UNLESS: case OP_UNLESS_KIND:
        return JUMPS | READS_A;
    case OP_IF_LESS: case OP_UNLESS_LESS: case OP_IF_AT_MOST: case OP_UNLESS_AT_MOST:
    case OP_IF_EQUAL: case OP_UNLESS_EQUAL: case OP_IF_HOLDS: case OP_UNLESS_HOLDS:
        return JUMPS | READS_A | READS_B;
    case OP_RUN: case OP_CALL: case OP_SPLIT: case OP_GATHER: case OP_MID_YEAR:
        return JUMPS;
    case OP_MENU: case OP_PICK:
        return JUMPS | STOPS;
    case OP_RETURN:
        return STOPS | READS_A;
    case OP_FAULT: case OP_FINISH: case OP_END: case OP_DEAD_END: case OP_GUARD: case OP_OPTION:
    case OP_KINDS:
        return STOPS;
    case OP_SET: case OP_TEST:
        return READS_A;
    case OP_TRIGGER:
        return READS_B;
    case OP_KEY: case OP_APPEND: case OP_SEED: case OP_REMOVE: case OP_COUNT: case OP_OFFER:
    case OP_ENTER: case OP_BACK: case OP_TELL: case OP_KEEP: case OP_LEAVE: case OP_UNWIND:
    case OP_REJOIN: case OP_CHOOSE: case OP_CHOSEN: case OP_LAP: case OP_TURN: case OP_HOOK:
    case OP_DUE: case OP_DRAW: case OP_SAMPLE: case OP_WATCH: case OP_JUDGE: case OP_PASS:
    case OP_ARRIVE: case OP_SURVEY:
        break;
        /* clang-format on */
    }
    return 0;
}

static bool ends_string(const Instruction *weave) {
    return weave->d == WEAVE_STRING_END || weave->d == WEAVE_LABEL_END;
}

Effect roads_effect(const Roads *roads, int32_t address) {
    const Instruction *at = &roads->program->code[address];
    unsigned manner = manner_of((Op)at->op);
    Effect effect = {.writes = manner & WRITES_A ? at->a : NO_CELL,
                     .goes_on = !(manner & STOPS),
                     .jumps = manner & JUMPS};
    const int32_t operands[] = {at->a, at->b, at->c, at->d};
    for (unsigned i = 0; i < G_N_ELEMENTS(operands); i++)
        if (manner & 1U << i) effect.reads[effect.read_count++] = operands[i];
    if (at->op == OP_GET) effect.reads[0] = at->c;
    if (at->op == OP_SET) effect.writes = at->c;
    if (at->op == OP_TEST) effect.writes = at->d;
    if (at->op == OP_WEAVE && !ends_string(at)) effect.writes = NO_CELL;
    if (at->op == OP_SEEN && at->b < 0 && value_is(roads_constant(roads, at->b), TAG_SCRIPT))
        effect.reads[0] =
            roads->program->slot_count + (int32_t)value_index(roads_constant(roads, at->b));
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

int32_t roads_column_of(const Roads *roads, int32_t slot) {
    const Entities *entities = &roads->program->entities;
    int32_t offset = slot - entities->first_field;
    bool inside = offset >= 0 && offset < entities->field_count * entities->row_count;
    return inside ? slot - offset % entities->row_count : NO_CELL;
}

static void mark_routine(Roads *roads, int32_t routine, int32_t script) {
    if (routine == NO_ROUTINE) return;
    roads->landings[routine] = true;
    for (int32_t at = routine; at < roads_routine_end(roads, routine); at++)
        roads->answering[at] = script;
}

/* Gives the number of offers. */
static int32_t mark_code(Roads *roads) {
    const Program *program = roads->program;
    int32_t offers = 0;
    for (int32_t address = 0; address < program->code_size; address++) {
        const Instruction *at = &program->code[address];
        roads->answering[address] = -1;
        if (manner_of((Op)at->op) & JUMPS) roads->landings[at->c] = true;
        if (at->op == OP_OFFER || at->op == OP_GATHER) offers = MAX(offers, at->a + 1);
        if (at->op != OP_MENU && at->op != OP_PICK) continue;
        const Menu *menu = &program->menus[at->a];
        offers = MAX(offers, menu->first_offer + menu->offer_count);
        for (int32_t i = 0; i < menu->offer_count; i++)
            roads->landings[program->offers[menu->first_offer + i].target] = true;
    }
    return offers;
}

Roads roads_new(const Program *program) {
    const Entities *entities = &program->entities;
    Roads roads = {.program = program,
                   .cell_count = program->slot_count + program->script_count,
                   .landings = g_new0(bool, (gsize)program->code_size + 1),
                   .answering = g_new(int32_t, (gsize)program->code_size),
                   .fixed_rows = entities->row_count};
    roads.point_count = roads_point(&roads, POINT_OFFERED, mark_code(&roads));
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
