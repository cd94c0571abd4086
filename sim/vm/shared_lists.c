/* Empty ink lists as objects that variables share, for the stories that could tell
 * (scenes/languages/ink/lower/list_sharing.c).
 *
 * In inkle's engine an assignment changes the empty list that it is given, and so every variable
 * and literal that holds the same one. Such a list has two sets of origins. It hands its `given`
 * ones on to the list that replaces it. LIST_ALL and LIST_INVERT see its `shown` ones, which catch
 * up whenever it is read, unless it has no given ones.
 *
 * Here it is an object on the heap with both sets, each padded with SET_NOTHING to a part for every
 * family. Its value covers only the shown half, so to all other code it is an ordinary empty set.
 * The collector and game_copy keep who shares what. */
#include "model/value/set_algebra.h"
#include "sim/vm/heap.h"
#include "sim/vm/ops.h"

#include <string.h>

static uint32_t half_length(const Game *game) { return (uint32_t)game->program->sets.family_count; }

static Value *shown_origins(const Game *game, Value list) {
    return game->heap + list_offset(list) + 1;
}

static Value *given_origins(const Game *game, Value list) {
    return shown_origins(game, list) + half_length(game);
}

static bool is_shared(const Game *game, Value list) {
    return value_is(list, TAG_LIST) &&
           (uint32_t)game->heap[list_offset(list)].bits != list_length(list) &&
           set_is_empty(&game->store, list);
}

static void give_origins(Game *game, Value list, Value from) {
    Value *given = given_origins(game, list), *end = given + half_length(game);
    if (is_shared(game, from)) {
        memmove(given, given_origins(game, from), half_length(game) * sizeof(Value));
        return;
    }
    Value origins = set_emptied(&game->store, from);
    Parts parts = heap_view_parts(&game->store, &origins);
    while (given < end) *given++ = parts.at < parts.end ? *parts.at++ : SET_NOTHING;
}

static void show_origins(Game *game, Value list) {
    const Value *given = given_origins(game, list);
    if (given->bits != SET_NOTHING.bits)
        memcpy(shown_origins(game, list), given, half_length(game) * sizeof(Value));
}

static Value copy_of(Game *game, Value empty) {
    uint32_t half = half_length(game);
    Value whole = heap_view_keep(&game->store, TAG_LIST, 2 * half);
    Value copy = value_list(TAG_LIST, list_offset(whole), half);
    give_origins(game, copy, empty);
    memcpy(shown_origins(game, copy),
           is_shared(game, empty) ? shown_origins(game, empty) : given_origins(game, copy),
           half * sizeof(Value));
    return copy;
}

Fault op_SHARE(Game *game, const Instruction *at) {
    if (heap_make_room(game)) return PAST_HEAP;
    Value list = game->slots[at->b], old = game->slots[at->c];
    if (value_is_set(list) && set_is_empty(&game->store, list)) {
        if (at->d == SHARING_COPY || !is_shared(game, list)) list = copy_of(game, list);
        if (at->d != SHARING_ASSIGN)
            show_origins(game, list);
        else if (value_is_set(old))
            give_origins(game, list, old);
    }
    game->slots[at->a] = list;
    return NO_FAULT;
}
