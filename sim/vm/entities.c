/* Creates and removes entities. Each has a row of its kind's, and a serial number that tells it
 * from the row's earlier owners. */
#include "sim/vm/entities.h"

#include "sim/vm/ops.h"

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

Fault op_CREATE(Game *game, const Instruction *at) {
    const Entities *entities = &game->program->entities;
    const Kind *kind = &entities->kinds[at->b];
    int32_t slot = at->a, row = free_row(game, kind);
    if (!row) return PAST_ENTITIES;
    Value *fields = game->slots + entities->first_field + row;
#pragma GCC unroll 4
    for (int32_t left = entities->field_count, rows = entities->row_count; left--; fields += rows)
        *fields = value_number(0);
    game->slots[entities->present + row] = value_number(1);
    game->slots[slot] = value_entity(row, ++game->state.serial);
    game->slots[entities->identities + row] = game->slots[slot];
    return lists_with(game, kind->list, kind->list, slot);
}

Fault op_REMOVE(Game *game, const Instruction *at) {
    int32_t slot = at->a;
    const Entities *entities = &game->program->entities;
    Value entity = game->slots[slot];
    if (value_is_true(entity) && !value_is(entity, TAG_ENTITY)) return FAULT_NO_FIELDS;
    int32_t row = entity_row(game, entity), kind = entities->row_kinds[row];
    game->slots[entities->present + row] = value_number(0);
    if (kind < 0) return NO_FAULT;
    return lists_without(game, entities->kinds[kind].list, entities->kinds[kind].list, slot);
}

Fault op_LOT(Game *game, const Instruction *at) {
    Value entity = game->slots[at->b], name = game->slots[at->c];
    uint64_t key = key_for(game->state.key, KEY_LOT, entity.bits);
    game->slots[at->a] =
        value_number(entity_row(game, entity) ? bits_to_fraction(mix(key ^ name.bits)) : 1);
    return NO_FAULT;
}
