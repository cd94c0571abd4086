/* Menus: counting what they offer, and taking the player's choice. A short menu's open offers are a
 * mask, so that one is counted and chosen without a branch. */
#pragma once

#include "sim/vm/game.h"

static inline int32_t menu_habit(const Game *game, int32_t count) {
    if (game->habit == HABIT_FIRST) return 0;
    return (int32_t)key_below(game_whim(game), (uint32_t)count);
}

/* A byte for each of up to 8 options, from a bit for each. */
static inline uint64_t option_bytes(uint32_t open) {
    return ((open * EACH_BYTE & UINT64_C(0x8040201008040201)) + 0x7F * EACH_BYTE) >> 7 & EACH_BYTE;
}

/* Counts the menu and the choice of the option at that position, which it returns. */
static inline int menu_take(Game *game, int32_t menu, uint64_t offered, int position) {
    game->state.choices++;
    game->state.choices_in_script++;
    menu_add(&game->counters, menu, offered, UINT64_C(1) << 8 * position);
    return position;
}

/* Takes the habitual choice, and returns the option's position. Multiplying gives each byte a count
 * of the open options so far, from which the nth is found without a branch. */
static inline int menu_pick(Game *game, int32_t menu, uint32_t open) {
    uint64_t offered = option_bytes(open), counts = offered * EACH_BYTE;
    int32_t nth = menu_habit(game, (int32_t)(counts >> 56));
    int top_bit = __builtin_ctzll((counts + (uint64_t)(0x7F - nth) * EACH_BYTE) & 0x80 * EACH_BYTE);
    return menu_take(game, menu, offered, top_bit / 8);
}

/* The same, and quicker, where all of the menu's `count` options are open. */
static inline int menu_pick_any(Game *game, int32_t menu, int32_t count) {
    return menu_take(game, menu, EACH_BYTE >> 8 * (SHORT_MENU_OFFERS - count),
                     menu_habit(game, count));
}

/* Counts the menu, and leaves its offers for a chooser. */
static inline void menu_list(Game *game, int32_t menu, uint32_t open) {
    GameState *state = &game->state;
    menu_add(&game->counters, menu, option_bytes(open), 0);
    state->menu = menu;
    for (state->offer_count = 0; open; open &= open - 1)
        game->offers[state->offer_count++] =
            game->program->menus[menu].first_offer + __builtin_ctz(open);
}

/* A bit for each of a short menu's offers whose guard holds. */
static inline uint32_t menu_open_offers(const Game *game, const Menu *menu) {
    uint32_t open = (1U << menu->offer_count) - 1;
    for (uint32_t left = menu->guarded; left; left &= left - 1) {
        int offer = __builtin_ctz(left);
        const Clause *guard = &game->program->offers[menu->first_offer + offer].guard;
        open ^= (uint32_t)!clause_holds(guard, game->slots) << offer;
    }
    return open;
}

/* Lists the open offers of a menu of any length, and counts them unless no choice is left. */
void menu_open_long(Game *game, int32_t menu);
/* Counts the offers of a menu that was built in play, which the instruction before `next` asks. */
void menu_open_built(Game *game, int32_t next);
/* Takes one of the game's offers, by its position, and returns where play goes on. */
int32_t menu_choose(Game *game, int32_t position);
