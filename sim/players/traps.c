/* Searches breadth first for a way out, in two passes. The first widens any number that takes more
 * than a few values, which is quick and shows most traps. The second follows numbers much further,
 * and runs only if the first found a way out that may be an effect of its widening. */
#include "sim/players/traps.h"

#include "model/tally/trapped.h"
#include "sim/players/trap_steps.h"

#include <string.h>

enum { MOST_CHOICES = 100, MOST_STEPS = 20000, REMEMBERED = 4096 };

static const double SPREADS[] = {2, 200};

typedef struct {
    uint64_t digest; /* of the states that the search began with */
    TrapVerdict verdict;
    const CodePlace *menu; /* the first in the source, of those that were met */
    int32_t script;
} Judgement;

struct TrapSearch {
    TrapStates states;
    Judgement remembered[REMEMBERED];
};

TrapSearch *trap_search_new(const Program *program, const Options *options) {
    TrapSearch *search = g_new0(TrapSearch, 1);
    trap_states_init(&search->states, program, options);
    return search;
}

void trap_search_free(TrapSearch *search) {
    if (!search) return;
    trap_states_clear(&search->states);
    g_free(search);
}

static void note_menu(Judgement *judgement, const Game *game) {
    Op op = game->program->code[game->state.at].op;
    if (op != OP_MENU && op != OP_ASK) return;
    const CodePlace *site = &game->program->sites[game->state.at], *first = judgement->menu;
    int32_t script = site->script ? site->script - 1 : game->state.script;
    int order = first ? strcmp(site->file, first->file) : -1;
    if (!order)
        order = site->line != first->line ? site->line - first->line : script - judgement->script;
    if (order >= 0) return;
    judgement->menu = site;
    judgement->script = script;
}

/* The budget is chiefly one of choices, which are the same however the program was compiled. */
static TrapStep exhaust(TrapStates *states, Judgement *judgement) {
    int32_t steps_left = MOST_STEPS, choices = 0;
    judgement->menu = NULL;
    for (bool after_choice; !states->full && trap_states_next(states, &after_choice);) {
        choices += after_choice;
        if (choices > MOST_CHOICES) return TRAP_STEP_UNKNOWN;
        TrapStep step = trap_steps_play(states, &steps_left);
        if (step != TRAP_STEP_QUEUED) return step;
        note_menu(judgement, states->game);
    }
    return states->full || !judgement->menu ? TRAP_STEP_UNKNOWN : TRAP_STEP_QUEUED;
}

static void begin(TrapStates *states, const Game *game, int32_t position, double spread) {
    trap_states_begin(states, game, spread);
    if (game->state.over) {
        int32_t steps_left = MOST_STEPS;
        states->game->state.at = (int32_t)(game->state.end.site - game->program->sites);
        trap_steps_play(states, &steps_left);
        return;
    }
    for (int32_t i = 0; i < game->state.offer_count; i++)
        if (position == EVERY_OFFER || position == i) trap_steps_choose(states, i);
}

static const Judgement *judge(TrapSearch *search, const Game *game, int32_t position) {
    TrapStates *states = &search->states;
    begin(states, game, position, SPREADS[0]);
    Judgement *judgement = &search->remembered[states->digest % REMEMBERED];
    if (judgement->digest == states->digest) return judgement;
    *judgement = (Judgement){.digest = states->digest};
    for (size_t pass = 0; pass < G_N_ELEMENTS(SPREADS) && !judgement->verdict; pass++) {
        if (pass) begin(states, game, position, SPREADS[pass]);
        TrapStep step = exhaust(states, judgement);
        if (step == TRAP_STEP_QUEUED) judgement->verdict = TRAP_SHOWN;
        if (step == TRAP_STEP_LEAVES && states->sure) judgement->verdict = TRAP_ESCAPED;
        if (step == TRAP_STEP_UNKNOWN && states->sure) break;
    }
    return judgement;
}

TrapVerdict trap_search_at_menu(TrapSearch *search, const Game *game, int32_t position) {
    return judge(search, game, position)->verdict;
}

bool trap_search_name_outcome(TrapSearch *search, Game *game) {
    const Judgement *judgement = judge(search, game, EVERY_OFFER);
    if (judgement->verdict != TRAP_SHOWN) return false;
    game->state.end.name = OUTCOME_TRAPPED;
    game->state.end.site = judgement->menu;
    game->state.end.script = judgement->script;
    return true;
}
