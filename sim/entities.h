/* Clans, people and the like: making them, finding their rows, and taking them away. */
#pragma once

#include "sim/game.h"

/* 0 for anything but an entity that still has its row. */
static inline int32_t entity_row(const Game *game, Value value) {
    const Entities *entities = &game->program->entities;
    int32_t row = value_row(value);
    return row < entities->row_count && game->slots[entities->identities + row].bits == value.bits
               ? row
               : 0;
}

/* The slot is one that the heap may look into, and that gets the new entity. */
Trouble entity_create(Game *game, const Kind *kind, int32_t slot);
Trouble entity_remove(Game *game, int32_t slot);
