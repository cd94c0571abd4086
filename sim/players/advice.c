/* Gives a menu's lines of advice to advisers. Each line, in order, goes to the most skilled adviser
 * who fits it and has not yet spoken. */
#include "sim/players/advice.h"

#include "sim/vm/entities.h"
#include "sim/vm/heap.h"
#include "sim/vm/machine.h"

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

static inline bool passes_field_test(const Game *game, const AdviceLine *line, int32_t row) {
    return clause_is_always(line->field_test) || clause_holds(&line->field_test, game->slots + row);
}

static int32_t hear_lines(Game *game, const Menu *menu, Stream whim, Counsel *heard) {
    int32_t count = 0;
    game->slots[SLOT_SUBJECT] = value_number(0);
    for (int32_t i = 0; i < menu->advice_count && count < MOST_ADVISERS; i++) {
        const AdviceLine *line = &game->program->advice[menu->first_advice + i];
        bool last_resort = line->fits_anyone && !line->priority;
        if (last_resort
                ? count == 0
                : passes_field_test(game, line, 0) && fits(game, line, advice_key(whim, i + 1)))
            heard[count++] = (Counsel){line, -1, NO_SKILL};
    }
    return count;
}

typedef struct {
    Value who[MOST_ADVISERS];
    int32_t rows[MOST_ADVISERS];
    uint64_t silent; /* a bit for each who has yet to speak */
} Advisers;

/* The silent adviser who fits the line and knows most of its matter, or adviser -1. */
static Counsel best_speaker(Game *game, const AdviceLine *line, Stream whim, int32_t position,
                            const Advisers *advisers) {
    uint64_t able = advisers->silent, key = advice_key(whim, position + 1);
    for (uint64_t left = clause_is_always(line->field_test) ? 0 : able; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        able ^= (uint64_t)!passes_field_test(game, line, advisers->rows[i]) << i;
    }
    Counsel best = {line, -1, NO_SKILL};
    if (!able || (line->is_impersonal && !fits(game, line, key))) return best;
    for (; able; able &= able - 1) {
        int i = __builtin_ctzll(able);
        game->slots[SLOT_SUBJECT] = advisers->who[i];
        if (!line->is_impersonal && !fits(game, line, key)) continue;
        if (line->skill == NO_ROUTINE) return (Counsel){line, i, NO_SKILL};
        double skill = line->skill_column >= 0
                           ? game->slots[line->skill_column + advisers->rows[i]].number
                           : work_out(game, line->skill, advice_key(whim, 0)).number;
        if (best.adviser < 0 || skill > best.skill) best = (Counsel){line, i, skill};
    }
    return best;
}

static bool outweighs(const Counsel *a, const Counsel *b) {
    return a->line->priority != b->line->priority ? a->line->priority : a->skill > b->skill;
}

static int32_t hear_advisers(Game *game, const Menu *menu, Stream whim, List listed,
                             Counsel *heard) {
    /* Only entities advise, and they stay put while routines move the heap. */
    Advisers advisers;
    advisers.silent = 0;
    for (uint32_t i = 0; i < listed.length; i++) {
        advisers.who[i] = listed.members[i];
        advisers.rows[i] = entity_row(game, listed.members[i]);
        advisers.silent |= (uint64_t)value_is(listed.members[i], TAG_ENTITY) << i;
    }
    int32_t count = 0;
    for (int32_t i = 0; i < menu->advice_count; i++) {
        const AdviceLine *line = &game->program->advice[menu->first_advice + i];
        Counsel counsel = best_speaker(game, line, whim, i, &advisers);
        if (counsel.adviser < 0) continue;
        advisers.silent ^= UINT64_C(1) << counsel.adviser;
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
