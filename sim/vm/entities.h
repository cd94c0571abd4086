/* Finds the row that holds the fields of an entity: a clan, a person or the like. */
#pragma once

#include "sim/vm/game.h"

/* 0 for anything but an entity that still has its row. */
static inline int32_t entity_row(const Game *game, Value value) {
    const Entities *entities = &game->program->entities;
    int32_t row = value_row(value);
    return row < entities->row_count && game->slots[entities->identities + row].bits == value.bits
               ? row
               : 0;
}
