/* Menus whose offers are kept in a list: those that are long or built in play, and any that waits
 * for a chooser. */
#include "sim/vm/menus.h"

#include "sim/vm/ops.h"

/* Most of a long menu is shut as a rule, so only what is offered is gone over to be counted. */
void menu_open_long(Game *game, int32_t menu) {
    const Menu *opened = &game->program->menus[menu];
    const Offer *offers = game->program->offers;
    const Value *slots = game->slots;
    int32_t *open = game->offers, offered = 0, end = opened->first_offer + opened->offer_count;
    for (int32_t i = opened->first_offer; i < end; i++) {
        open[offered] = i;
        offered += (int32_t)clause_holds(&offers[i].guard, slots);
    }
    for (int32_t i = 0; game->state.choices < game->max_choices && i < offered; i++)
        counter_add(&game->counters, offers[open[i]].counter + RESPONSE_OFFERED, 1);
    game->state.menu = menu;
    game->state.offer_count = offered;
}

Fault op_OFFER(Game *game, const Instruction *at) {
    GameState *state = &game->state;
    if (state->offer_count == LIMIT_OFFERS) return PAST_OFFERS;
    game->offers[state->offer_count] = at->a;
    game->answers[state->offer_count++] = game->slots[at->b].number;
    return NO_FAULT;
}

/* An offer that was added several times, by threads or as "8th or later", counts once. */
void menu_open_built(Game *game, int32_t next) {
    game->state.menu = MENU_BUILT_IN_PLAY;
    game->state.at = next;
    uint64_t met = 0; /* by offer modulo 64, which spares nearly every search for an earlier one */
    for (int32_t i = 0; i < game->state.offer_count; i++) {
        int32_t offer = game->offers[i], first = i;
        uint64_t bit = UINT64_C(1) << (uint32_t)offer % 64;
        if (UNLIKELY(met & bit))
            for (first = 0; game->offers[first] != offer;) first++;
        met |= bit;
        counter_add(&game->counters, game->program->offers[offer].counter + RESPONSE_OFFERED,
                    first == i);
    }
}

int32_t menu_choose(Game *game, int32_t position) {
    GameState *state = &game->state;
    const Offer *offer = &game->program->offers[game->offers[position]];
    counter_add(&game->counters, offer->counter + RESPONSE_CHOSEN, 1);
    state->choices++;
    state->choices_in_script++;
    state->offer_count = 0;
    if (state->menu != MENU_BUILT_IN_PLAY) return offer->target;
    game->slots[game->program->code[state->at - 1].a] = value_number(game->answers[position]);
    return state->at;
}
