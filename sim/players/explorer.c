/* Explores by counts and by learning real-time search (Korf's LRTA*). The explorer first takes what
 * it has tried least in this situation, which is the menu together with the variables. Among those
 * it takes the response that seems nearest to something new: a scene, a response on offer, or a
 * variable's value. A response that brings nothing new is put further off than the best of the menu
 * that it led to, so circles grow ever less attractive.
 *
 * Facts and situations are hashed into tables of a fixed size, where a collision only hides one
 * piece of news. The hashes are made of names and values, and never of slots or addresses, so that
 * every engine and a replay play the same game. */
#include "sim/players/explorer.h"

#include "model/value/js_ops.h"
#include "sim/players/chooser.h"

#include <string.h>

enum {
    FACT_BITS = 1 << 16,
    SITUATIONS = 1 << 14,
    EXACT_VALUES =
        8, /* beyond this a number is new only when it doubles, or clocks would be news */
};

/* Above any distance, so that tries in this situation count first. */
#define WEIGHT_OF_A_TRY 0x1p32

struct ExplorerMemory {
    uint64_t game;      /* the key of the one that all this is about */
    uint64_t situation; /* at the latest menu */
    int32_t menus;      /* one more than the choices that were made before that menu */
    int32_t taken;      /* one more than the response whose outcome is awaited, or 0 */
    int32_t scenes;     /* seen by then */
    uint8_t facts[FACT_BITS / 8];
    uint8_t tries[SITUATIONS]; /* by situation and position */
    uint32_t distances[];      /* by response: choices from it to news, or 0 if it is untried */
};

size_t explorer_memory_size(const Program *program) {
    return sizeof(ExplorerMemory) +
           (size_t)catalog_count(program->catalog, ITEM_RESPONSE) * sizeof(uint32_t);
}

static uint64_t hash_of_number(double number) {
    double size = fabs(number);
    int rough = size <= EXACT_VALUES ? (int)ceil(size) : EXACT_VALUES + ilogb(size);
    return 2 * (uint64_t)rough + (number < 0);
}

/* Of anything but a list. */
static uint64_t hash_of_value(const Game *game, Value value) {
    if (value_is_number(value)) return hash_of_number(value.number);
    if (value_is_text(value) || value_is(value, TAG_SYMBOL))
        return mix_name(heap_view_text(&game->store, value));
    if (value_is(value, TAG_SINGLE)) {
        uint32_t bits = value_index(value);
        float single;
        memcpy(&single, &bits, sizeof single);
        return isfinite(single) ? hash_of_number((double)single) : 0;
    }
    if (value_is(value, TAG_PLACE)) return mix_name(game->program->words[value.bits & 0xFFFFFF]);
    bool is_address = value_is(value, TAG_REFERENCE) || value_is_list(value);
    return is_address ? 0 : value_canonical(value).bits;
}

/* Adds the fact to the situation, and returns whether it is new. */
static bool learn(ExplorerMemory *memory, uint64_t fact) {
    uint8_t *byte = &memory->facts[fact % FACT_BITS / 8], bit = (uint8_t)(1U << fact % 8);
    bool is_new = !(*byte & bit);
    *byte |= bit;
    memory->situation += fact;
    return is_new;
}

/* Returns whether anything is new. Variables that are 0 or unset are passed over, since one that
 * only an option such as --track names must make no difference. */
static bool look_around(ExplorerMemory *memory, const Game *game) {
    const ChooserTable *table = &game->program->strategies;
    int32_t scenes = 0;
    for (int32_t i = 0; i < game->program->script_count; i++) scenes += game_saw(game, i);
    bool is_new = scenes > memory->scenes;
    memory->scenes = scenes;
    memory->situation = 0;
    for (int32_t i = 0; i < game->state.offer_count; i++)
        is_new |= learn(memory, mix((uint64_t)response_at(game, i)));
    for (int32_t i = 0; i < table->variable_count; i++) {
        const Value *value = &game->slots[table->variables[i].slot];
        if (!value_is_true(*value) || value->bits == VALUE_UNSET.bits) continue;
        for (Parts parts = heap_view_parts(&game->store, value); parts.at < parts.end; parts.at++)
            is_new |= learn(memory, mix(table->variables[i].name ^ hash_of_value(game, *parts.at)));
    }
    return is_new;
}

/* Learns, once at each menu, what the latest choice led to. */
static void arrive(ExplorerMemory *memory, const Game *game) {
    if (memory->game != game->state.key) {
        memset(memory, 0, explorer_memory_size(game->program));
        memory->game = game->state.key;
    }
    if (memory->menus == game->state.choices + 1) return;
    memory->menus = game->state.choices + 1;
    bool is_new = look_around(memory, game);
    if (!memory->taken) return;
    uint32_t *distance = &memory->distances[memory->taken - 1], nearest = UINT32_MAX;
    for (int32_t i = 0; i < game->state.offer_count; i++)
        nearest = MIN(nearest, memory->distances[response_at(game, i)]);
    *distance = is_new ? 1 : 1 + MAX(*distance, nearest);
    memory->taken = 0;
}

static uint8_t *tries_of(ExplorerMemory *memory, int32_t position) {
    return &memory->tries[(mix(memory->situation) + (uint64_t)position) % SITUATIONS];
}

void explorer_score(ExplorerMemory *memory, const Game *game, double *scores) {
    arrive(memory, game);
    for (int32_t i = 0; i < game->state.offer_count; i++) {
        uint32_t distance = memory->distances[response_at(game, i)];
        scores[i] = distance ? -(WEIGHT_OF_A_TRY * *tries_of(memory, i) + distance) : 0;
    }
}

void explorer_note(ExplorerMemory *memory, const Game *game, int32_t position) {
    arrive(memory, game);
    uint8_t *tries = tries_of(memory, position);
    *tries = (uint8_t)(*tries + (*tries < UINT8_MAX));
    memory->taken = response_at(game, position) + 1;
}
