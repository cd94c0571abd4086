/* A log does not hold the dice, so each game is retraced with several sets of them. Offers are
 * believed only as far as all the tries agree. */
#include "experiments/fit/retrace.h"

#include "sim/vm/machine.h"

enum { TRIES = 24 };

typedef struct {
    LoggedChoices *logged;
    Game *game;
    uint64_t seed;
    int64_t begun;     /* games so far, so that each has dice of its own */
    bool skips_forced; /* the log is taken to leave out menus with one offer */
} Retracer;

static void begin(Retracer *retracer) {
    game_begin(retracer->game, key_of_game(retracer->seed, retracer->begun++));
    retracer->game->habit = HABIT_NONE;
}

/* False if the game ends first. */
static bool play_to_menu(Retracer *retracer) {
    Game *game = retracer->game;
    while (machine_run(game) == STOP_MENU) {
        if (!retracer->skips_forced || game->state.offer_count > 1) return true;
        machine_choose(game, 0);
    }
    return false;
}

/* -1 unless exactly one response fits. */
static int32_t position_taken(const Catalog *catalog, const LoggedChoice *choice, OfferList list) {
    int32_t taken = -1;
    for (int32_t i = 0; i < list.count && !choice->problem; i++) {
        if (!logged_choice_fits(catalog, choice, list, i)) continue;
        if (taken >= 0) return -1;
        taken = i;
    }
    return taken;
}

/* Puts the number of each menu's list into `offers`, and returns how many choices it could follow.
 * Choices that are left when a game ends belong to the player's next game. */
static guint follow(Retracer *retracer, const GArray *choices, guint most, int32_t *offers) {
    Game *game = retracer->game;
    begin(retracer);
    for (guint i = 0; i < most; i++) {
        if (!play_to_menu(retracer)) {
            if (game->program->carries_over) return i;
            begin(retracer);
            if (!play_to_menu(retracer)) return i;
        }
        int32_t responses[LIMIT_OFFERS];
        OfferList list = {responses, game->state.offer_count};
        for (int32_t j = 0; j < list.count; j++) responses[j] = response_at(game, j);
        int32_t taken = position_taken(retracer->logged->catalog,
                                       &g_array_index(choices, LoggedChoice, i), list);
        if (taken < 0) return i;
        offers[i] = offer_lists_add(&retracer->logged->lists, list);
        machine_choose(game, taken);
    }
    return most;
}

static void retrace_game(Retracer *retracer, GArray *choices) {
    guint wanted = 0;
    for (guint i = 0; i < choices->len; i++) {
        const LoggedChoice *choice = &g_array_index(choices, LoggedChoice, i);
        if (!choice->problem && choice->offers == OFFERS_UNKNOWN) wanted = i + 1;
    }
    if (!wanted) return;
    g_autofree int32_t *offers = g_new0(int32_t, wanted), *other = g_new0(int32_t, wanted);
    retracer->skips_forced = false;
    guint with_forced = follow(retracer, choices, wanted, offers);
    retracer->skips_forced = true;
    retracer->skips_forced = follow(retracer, choices, wanted, offers) > with_forced;
    guint agreed = follow(retracer, choices, wanted, offers);
    for (int tried = 1; tried < TRIES && agreed; tried++) {
        guint followed = follow(retracer, choices, agreed, other);
        for (agreed = 0; agreed < followed && other[agreed] == offers[agreed];) agreed++;
    }
    for (guint i = 0; i < agreed; i++) g_array_index(choices, LoggedChoice, i).offers = offers[i];
}

void retrace_games(LoggedChoices *logged, const Content *content) {
    g_autoptr(Jit) jit = jit_new(content->program);
    g_autoptr(Game) game = game_new(content->program, content->options);
    game->jit = jit;
    Retracer retracer = {logged, game, content->options->seed, 0, false};
    for (guint i = 0; i < logged->games->len; i++)
        retrace_game(&retracer, ((LoggedGame *)logged->games->pdata[i])->choices);
}
