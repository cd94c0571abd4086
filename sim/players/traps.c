/* Searches breadth first for a way out, in two passes. The first widens any number that takes more
 * than a few values, which is quick and shows most traps. The second follows numbers much further,
 * and runs only if the first found a way out that may be an effect of its widening.
 *
 * Random play is far cheaper than the search, so it is tried first. It rules out only what the
 * search would fail to show, and so it never changes a verdict. */
#include "sim/players/traps.h"

#include "model/tally/trapped.h"
#include "sim/players/trap_steps.h"
#include "sim/players/value_range.h"
#include "sim/vm/fork.h"
#include "sim/vm/machine.h"

#include <string.h>

enum {
    REMEMBERED = 4096,
    /* The bounds grow with the cap, so that a search costs in proportion to the game. */
    FEWEST_STATES = 100,
    MOST_STATES = 2000,
    CAP_PER_STATE = 5,
    FEWEST_RESPONSES = 25,
    STATES_PER_RESPONSE = 10,
    FEWEST_STEPS = 8000,
    MOST_STEPS = 400000,
    STEPS_PER_CAP = 40,
    RANDOM_CHOICES_PER_STATE = 2,
};

static const double SPREADS[] = {2, 200};

typedef struct {
    uint64_t digest; /* of the states that the search began with */
    TrapVerdict verdict;
    const CodePlace *menu; /* the first in the source, of those that were met */
    int32_t script;
} Judgement;

struct TrapSearch {
    TrapStates states;
    int32_t most_states, most_responses; /* only states that follow a choice count */
    int32_t most_steps;
    Game *fork;
    uint64_t *offered_in, count_number; /* by response: the last count in which it was offered */
    int32_t offered;                    /* different responses, in the present count */
    int32_t fruitless_tries, tries_to_skip; /* of random play; the first are those in a row */
    Judgement remembered[REMEMBERED];
};

TrapSearch *trap_search_new(const Program *program, const Options *options) {
    TrapSearch *search = g_new0(TrapSearch, 1);
    trap_states_init(&search->states, program, options);
    search->most_states = CLAMP(options->max_choices / CAP_PER_STATE, FEWEST_STATES, MOST_STATES);
    search->most_responses = MAX(search->most_states / STATES_PER_RESPONSE, FEWEST_RESPONSES);
    search->most_steps =
        (int32_t)CLAMP((int64_t)options->max_choices * STEPS_PER_CAP, FEWEST_STEPS, MOST_STEPS);
    search->fork = fork_new(program, options, NULL);
    search->fork->habit = HABIT_NONE;
    search->fork->max_choices = search->fork->choice_limit = INT32_MAX;
    search->offered_in =
        g_new0(uint64_t, (gsize)catalog_count(program->catalog, ITEM_RESPONSE) + 1);
    return search;
}

void trap_search_free(TrapSearch *search) {
    if (!search) return;
    trap_states_clear(&search->states);
    game_free(search->fork);
    g_free(search->offered_in);
    g_free(search);
}

static void restart_count(TrapSearch *search) {
    search->count_number++;
    search->offered = 0;
}

static void count_offer(TrapSearch *search, const Program *program, int32_t offer) {
    uint64_t *last = &search->offered_in[program->offer_notes[offer].response];
    search->offered += *last != search->count_number;
    *last = search->count_number;
}

static void count_listed_offers(TrapSearch *search, const Game *game) {
    for (int32_t i = 0; i < game->state.offer_count; i++)
        count_offer(search, game->program, game->offers[i]);
}

/* Counts all that may be on offer, if the state in hand has come to a menu. */
static void count_possible_offers(TrapSearch *search) {
    const Game *game = search->states.game;
    const Program *program = game->program;
    const Instruction *at = &program->code[game->state.at];
    if (at->op == OP_ASK) count_listed_offers(search, game);
    if (at->op != OP_MENU) return;
    const Menu *menu = &program->menus[at->a];
    for (int32_t i = menu->first_offer; i < menu->first_offer + menu->offer_count; i++) {
        const Clause *guard = &program->offers[i].guard;
        if (!value_is_exact(game->slots[guard->slot]) || clause_holds(guard, game->slots))
            count_offer(search, program, i);
    }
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
static TrapStep exhaust(TrapSearch *search, Judgement *judgement) {
    TrapStates *states = &search->states;
    int32_t steps_left = search->most_steps, choices = 0;
    judgement->menu = NULL;
    restart_count(search);
    if (states->game->state.over) count_possible_offers(search);
    for (bool after_choice; !states->full && trap_states_next(states, &after_choice);) {
        choices += after_choice;
        /* At the cap only a trap is sought, and to show one needs every state that is queued. */
        int32_t needed = states->game->state.over ? states->queued_after_choice : choices;
        if (needed > search->most_states) return TRAP_STEP_UNKNOWN;
        TrapStep step = trap_steps_play(states, &steps_left);
        if (step != TRAP_STEP_QUEUED) return step;
        count_possible_offers(search);
        if (search->offered > search->most_responses) return TRAP_STEP_UNKNOWN;
        note_menu(judgement, states->game);
    }
    return states->full || !judgement->menu ? TRAP_STEP_UNKNOWN : TRAP_STEP_QUEUED;
}

static int32_t capped_menu(const Game *game) {
    return (int32_t)(game->state.end.site - game->program->sites);
}

/* Whether random play from the cap gets out, or is offered more responses than a search allows. */
static bool play_shows_wandering(TrapSearch *search, const Game *game) {
    Game *fork = search->fork;
    game_copy(fork, game);
    fork->jit = game->jit;
    fork->previous = game->previous;
    fork->state.over = false;
    fork->state.at = capped_menu(game);
    restart_count(search);
    for (int32_t left = search->most_states * RANDOM_CHOICES_PER_STATE; left > 0; left--) {
        Stop stop = machine_run(fork);
        while (stop == STOP_TELL) stop = machine_run(fork);
        if (stop != STOP_MENU) return stop == STOP_OVER && fork->state.end.kind != OUTCOME_LIMIT;
        count_listed_offers(search, fork);
        if (search->offered > search->most_responses) return true;
        machine_choose(fork,
                       (int32_t)key_below(game_whim(fork), (uint32_t)fork->state.offer_count));
    }
    return false;
}

/* Random play is tried ever less often while it shows nothing. */
static bool wanders(TrapSearch *search, const Game *game) {
    if (search->tries_to_skip > 0) {
        search->tries_to_skip--;
        return false;
    }
    if (play_shows_wandering(search, game)) {
        search->fruitless_tries = 0;
        return true;
    }
    search->tries_to_skip = search->fruitless_tries++;
    return false;
}

static void begin(TrapStates *states, const Game *game, int32_t position, double spread) {
    trap_states_begin(states, game, spread);
    if (game->state.over) {
        int32_t steps_left = FEWEST_STEPS;
        states->game->state.at = capped_menu(game);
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
    static const Judgement WANDERS = {.verdict = TRAP_UNDECIDED};
    if (game->state.over && wanders(search, game)) return &WANDERS;
    *judgement = (Judgement){.digest = states->digest};
    for (size_t pass = 0; pass < G_N_ELEMENTS(SPREADS) && !judgement->verdict; pass++) {
        if (pass) begin(states, game, position, SPREADS[pass]);
        TrapStep step = exhaust(search, judgement);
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
