#include "sim/entities.h"

#include "sim/heap.h"

/* Rows are used in rotation, so that the dead keep their fields for as long as can be. */
static int32_t free_row(Game *game, const Kind *kind) {
    const Value *present = game->slots + game->program->entities.present + kind->first_row;
    int32_t at = (int32_t)game->slots[kind->cursor].number;
    for (int32_t tried = 0; tried < kind->most; tried++, at++) {
        if (at == kind->most) at = 0;
        if (value_is_true(present[at])) continue;
        game->slots[kind->cursor] = value_number(at + 1);
        return kind->first_row + at;
    }
    return 0;
}

Trouble entity_create(Game *game, const Kind *kind, int32_t slot) {
    const Entities *entities = &game->program->entities;
    int32_t row = free_row(game, kind);
    if (!row) return PAST_ENTITIES;
    Value *fields = game->slots + entities->first_field + row;
    for (int32_t i = 0; i < entities->field_count; i++, fields += entities->row_count)
        *fields = value_number(0);
    game->slots[entities->present + row] = value_number(1);
    game->slots[slot] = value_entity(row, ++game->state.serial);
    game->slots[entities->identities + row] = game->slots[slot];
    return heap_operate(game, OP_WITH, kind->list, kind->list, slot);
}

Trouble entity_remove(Game *game, int32_t slot) {
    const Entities *entities = &game->program->entities;
    Value entity = game->slots[slot];
    if (value_is_true(entity) && !value_is(entity, TAG_ENTITY)) return FAULT_NO_FIELDS;
    int32_t row = entity_row(game, entity), kind = entities->row_kinds[row];
    game->slots[entities->present + row] = value_number(0);
    if (kind < 0) return NO_TROUBLE;
    return heap_operate(game, OP_WITHOUT, entities->kinds[kind].list, entities->kinds[kind].list,
                        slot);
}
