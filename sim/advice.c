#include "sim/advice.h"

#include "sim/heap.h"
#include "sim/machine.h"

#define NO_SKILL (-(double)INFINITY)

/* A line that goes wrong is not said: advice must never change a game. */
static Value work_out(Game *game, int32_t routine, uint64_t salt) {
    Value value;
    uint64_t key = key_for(game_whim(game), KEY_ADVICE, salt);
    return machine_evaluate(game, routine, key, &value, NULL) ? value : value_number(0);
}

static List advisers_of(Game *game) {
    List advisers = {NULL, 0};
    if (game->program->advisers != NO_ROUTINE)
        list_view(game, work_out(game, game->program->advisers, 0), &advisers);
    advisers.length = MIN(advisers.length, MOST_ADVISERS);
    return advisers;
}

void advice_turn_to(Game *game, int32_t adviser) {
    List advisers = advisers_of(game);
    bool listed = adviser >= 0 && (uint32_t)adviser < advisers.length;
    game->slots[SLOT_SUBJECT] = listed ? advisers.members[adviser] : value_number(0);
}

static bool fits(Game *game, const AdviceLine *line, int32_t position) {
    return line->condition == NO_ROUTINE ||
           value_is_true(work_out(game, line->condition, (uint64_t)position + 1));
}

static int32_t hear_lines(Game *game, const Menu *menu, Counsel *heard) {
    int32_t count = 0;
    game->slots[SLOT_SUBJECT] = value_number(0);
    for (int32_t i = 0; i < menu->advice_count && count < MOST_ADVISERS; i++) {
        const AdviceLine *line = &game->program->advice[menu->first_advice + i];
        bool last_resort = line->condition == NO_ROUTINE && !line->priority;
        if (last_resort ? count == 0 : fits(game, line, i))
            heard[count++] = (Counsel){line, -1, NO_SKILL};
    }
    return count;
}

/* The silent adviser who fits the line and knows most of its matter, or adviser -1. */
static Counsel best_speaker(Game *game, const AdviceLine *line, int32_t position,
                            const Value *silent, int32_t count) {
    Counsel best = {line, -1, NO_SKILL};
    for (int32_t i = 0; i < count; i++) {
        game->slots[SLOT_SUBJECT] = silent[i];
        if (!value_is_true(silent[i]) || !fits(game, line, position)) continue;
        if (line->skill == NO_ROUTINE) return (Counsel){line, i, NO_SKILL};
        double skill = work_out(game, line->skill, 0).number;
        if (best.adviser < 0 || skill > best.skill) best = (Counsel){line, i, skill};
    }
    return best;
}

static bool outweighs(const Counsel *a, const Counsel *b) {
    return a->line->priority != b->line->priority ? a->line->priority : a->skill > b->skill;
}

int32_t advice_hear(Game *game, Counsel heard[MOST_ADVISERS]) {
    const Program *program = game->program;
    if (game->state.menu < 0) return 0;
    const Menu *menu = &program->menus[game->state.menu];
    if (menu->advice_count == 0) return 0;
    if (program->advisers == NO_ROUTINE) return hear_lines(game, menu, heard);

    /* Only entities advise, and they stay put while routines move the heap. */
    List advisers = advisers_of(game);
    Value silent[MOST_ADVISERS];
    for (uint32_t i = 0; i < advisers.length; i++)
        silent[i] =
            value_is(advisers.members[i], TAG_ENTITY) ? advisers.members[i] : value_number(0);
    int32_t count = 0;
    for (int32_t i = 0; i < menu->advice_count; i++) {
        const AdviceLine *line = &program->advice[menu->first_advice + i];
        Counsel counsel = best_speaker(game, line, i, silent, (int32_t)advisers.length);
        if (counsel.adviser < 0) continue;
        silent[counsel.adviser] = value_number(0);
        int32_t at = count++;
        for (; at > 0 && outweighs(&counsel, &heard[at - 1]); at--) heard[at] = heard[at - 1];
        heard[at] = counsel;
    }
    return count;
}
