#include "sim/advice.h"

#include "sim/heap.h"
#include "sim/machine.h"

#define NO_SKILL (-(double)INFINITY)

/* A line that goes wrong is not said: advice must never change a game. The dice have been saved. */
static ALWAYS_INLINE Value work_out(Game *game, int32_t routine, uint64_t key) {
    return machine_call(game, routine, key, NULL) ? game->verdict : value_number(0);
}

static uint64_t advice_key(Stream whim, int32_t salt) {
    return key_for(whim, KEY_ADVICE, (uint64_t)salt);
}

static List advisers_of(Game *game) {
    List advisers = {NULL, 0};
    Value list;
    if (game->program->advisers != NO_ROUTINE &&
        machine_evaluate(game, game->program->advisers, advice_key(game_whim(game), 0), &list,
                         NULL))
        list_view(game, list, &advisers);
    advisers.length = MIN(advisers.length, MOST_ADVISERS);
    return advisers;
}

void advice_turn_to(Game *game, int32_t adviser) {
    List advisers = advisers_of(game);
    bool listed = adviser >= 0 && (uint32_t)adviser < advisers.length;
    game->slots[SLOT_SUBJECT] = listed ? advisers.members[adviser] : value_number(0);
}

static ALWAYS_INLINE bool fits(Game *game, const AdviceLine *line, uint64_t key) {
    return line->condition == NO_ROUTINE || value_is_true(work_out(game, line->condition, key));
}

static int32_t hear_lines(Game *game, const Menu *menu, Stream whim, Counsel *heard) {
    int32_t count = 0;
    game->slots[SLOT_SUBJECT] = value_number(0);
    for (int32_t i = 0; i < menu->advice_count && count < MOST_ADVISERS; i++) {
        const AdviceLine *line = &game->program->advice[menu->first_advice + i];
        bool last_resort = line->condition == NO_ROUTINE && !line->priority;
        if (last_resort ? count == 0 : fits(game, line, advice_key(whim, i + 1)))
            heard[count++] = (Counsel){line, -1, NO_SKILL};
    }
    return count;
}

/* The silent adviser who fits the line and knows most of its matter, or adviser -1. */
static Counsel best_speaker(Game *game, const AdviceLine *line, Stream whim, int32_t position,
                            const Value *silent, int32_t count) {
    Counsel best = {line, -1, NO_SKILL};
    uint64_t key = advice_key(whim, position + 1), skill_key = advice_key(whim, 0);
    for (int32_t i = 0; i < count; i++) {
        game->slots[SLOT_SUBJECT] = silent[i];
        if (!value_is_true(silent[i]) || !fits(game, line, key)) continue;
        if (line->skill == NO_ROUTINE) return (Counsel){line, i, NO_SKILL};
        double skill = work_out(game, line->skill, skill_key).number;
        if (best.adviser < 0 || skill > best.skill) best = (Counsel){line, i, skill};
    }
    return best;
}

static bool outweighs(const Counsel *a, const Counsel *b) {
    return a->line->priority != b->line->priority ? a->line->priority : a->skill > b->skill;
}

static int32_t hear_advisers(Game *game, const Menu *menu, Stream whim, List advisers,
                             Counsel *heard) {
    /* Only entities advise, and they stay put while routines move the heap. */
    Value silent[MOST_ADVISERS];
    for (uint32_t i = 0; i < advisers.length; i++)
        silent[i] =
            value_is(advisers.members[i], TAG_ENTITY) ? advisers.members[i] : value_number(0);
    int32_t count = 0;
    for (int32_t i = 0; i < menu->advice_count; i++) {
        const AdviceLine *line = &game->program->advice[menu->first_advice + i];
        Counsel counsel = best_speaker(game, line, whim, i, silent, (int32_t)advisers.length);
        if (counsel.adviser < 0) continue;
        silent[counsel.adviser] = value_number(0);
        int32_t at = count++;
        for (; at > 0 && outweighs(&counsel, &heard[at - 1]); at--) heard[at] = heard[at - 1];
        heard[at] = counsel;
    }
    return count;
}

int32_t advice_hear(Game *game, Counsel heard[MOST_ADVISERS]) {
    if (game->state.menu < 0) return 0;
    const Menu *menu = &game->program->menus[game->state.menu];
    if (menu->advice_count == 0) return 0;
    Stream whim = game_whim(game);
    List advisers = advisers_of(game);
    SavedDice saved = machine_save_dice(game);
    int32_t count = game->program->advisers == NO_ROUTINE
                        ? hear_lines(game, menu, whim, heard)
                        : hear_advisers(game, menu, whim, advisers, heard);
    machine_restore_dice(game, saved);
    return count;
}
