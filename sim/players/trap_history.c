/* Plays a trapped game again. A trap is never left, so bisection finds the menu at which it closed.
 * From there it works back to a menu with another offer from which a way out is really found. */
#include "sim/players/trap_history.h"

#include "sim/players/career.h"
#include "sim/players/traps.h"
#include "sim/vm/fork.h"
#include "sim/vm/machine.h"

enum {
    MOST_MENUS_BACK = 200,
    TRIES = 16, /* random games from an offer that the search cannot decide */
    CHOICES_IN_A_TRY = 1000,
    CHOICES_IN_A_CYCLE = 2000,
};

typedef struct {
    Game *start, *game, *fork;
    GArray *positions; /* of int32_t: the choices that were made */
    TrapSearch *search;
} Retracer;

static bool play_to_menu(Game *game) {
    for (;;) {
        Stop stop = machine_run(game);
        if (stop != STOP_TELL && stop != STOP_WATCH) return stop == STOP_MENU;
    }
}

static int32_t position_at(const Retracer *retracer, int32_t choice) {
    return g_array_index(retracer->positions, int32_t, choice);
}

/* Leaves the game at the menu that follows so many choices. */
static void go_to(Retracer *retracer, int32_t choices) {
    game_copy(retracer->game, retracer->start);
    for (int32_t i = 0; play_to_menu(retracer->game) && i < choices; i++)
        machine_choose(retracer->game, position_at(retracer, i));
}

static int32_t find_closing(Retracer *retracer) {
    int32_t low = 0, high = (int32_t)retracer->positions->len;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        go_to(retracer, middle);
        if (trap_search_at_menu(retracer->search, retracer->game, EVERY_OFFER) == TRAP_SHOWN)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool leads_out(Retracer *retracer, int32_t position) {
    TrapVerdict verdict = trap_search_at_menu(retracer->search, retracer->game, position);
    Game *fork = retracer->fork;
    for (uint64_t salt = 0; verdict == TRAP_UNDECIDED && salt < TRIES; salt++) {
        fork_from(fork, retracer->game, salt);
        fork->max_choices = fork->choice_limit =
            (int32_t)MIN((int64_t)fork->state.choices + CHOICES_IN_A_TRY, INT32_MAX);
        machine_choose(fork, position);
        play_to_menu(fork);
        OutcomeKind kind = fork->state.end.kind;
        if (fork->state.over && (kind == OUTCOME_ENDING || kind == OUTCOME_TIME)) return true;
    }
    return verdict == TRAP_ESCAPED;
}

static void find_last_choice(Retracer *retracer, TrapHistory *history) {
    for (int32_t choice = history->choices, tried = 0; choice-- > 0 && tried < MOST_MENUS_BACK;) {
        go_to(retracer, choice);
        int32_t taken = position_at(retracer, choice);
        tried++;
        for (int32_t other = 0; other < retracer->game->state.offer_count; other++) {
            if (other == taken || !leads_out(retracer, other)) continue;
            history->last_choice = choice + 1;
            history->taken = response_at(retracer->game, taken);
            history->instead = response_at(retracer->game, other);
            return;
        }
    }
}

static void add_once(GArray *items, int32_t item) {
    for (guint i = 0; i < items->len; i++)
        if (g_array_index(items, int32_t, i) == item) return;
    g_array_append_val(items, item);
}

static void note_scene(void *context, Game *game G_GNUC_UNUSED, const Instruction *at) {
    if (at->op == OP_ENTER) add_once(context, at->a);
}

/* Plays on at random from the cap, by when all that comes only once has gone by. */
static void find_cycle(Retracer *retracer, TrapHistory *history) {
    Game *game = retracer->game;
    game->max_choices = game->choice_limit = INT32_MAX;
    go_to(retracer, (int32_t)retracer->positions->len);
    Tracer tracer = {note_scene, history->scenes, NULL};
    for (int i = 0; i < CHOICES_IN_A_CYCLE && !game->state.over; i++) {
        int32_t position = (int32_t)key_below(game_whim(game), (uint32_t)game->state.offer_count);
        if (game->state.script >= 0) add_once(history->scenes, game->state.script);
        add_once(history->responses, response_at(game, position));
        machine_choose(game, position);
        while (machine_trace(game, &tracer) == STOP_TELL) continue;
    }
}

TrapHistory *trap_history_of(const Program *program, const Options *options, const Chooser *chooser,
                             int64_t number) {
    g_autoptr(Game) start = game_new(program, options);
    g_autoptr(Game) game = game_new(program, options);
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(int32_t));
    Career career;
    career_init(&career, chooser, program, options, NULL);
    int32_t persona = career_persona(chooser, options, number);
    career_play_up_to(&career, game, number, persona);
    game->habit = HABIT_NONE;
    game_copy(start, game);
    while (play_to_menu(game)) {
        int32_t position = player_pick(career.player, game);
        g_array_append_val(positions, position);
        player_note(career.player, game, position);
        machine_choose(game, position);
    }
    TrapHistory *history = NULL;
    if (career_judge_trap(&career, game)) {
        g_autoptr(Game) fork = fork_new(program, options, NULL);
        Retracer retracer = {start, game, fork, positions, career.trap_search};
        history = g_new(TrapHistory, 1);
        *history = (TrapHistory){find_closing(&retracer),
                                 g_array_new(FALSE, FALSE, sizeof(int32_t)),
                                 g_array_new(FALSE, FALSE, sizeof(int32_t)),
                                 0,
                                 -1,
                                 -1};
        find_last_choice(&retracer, history);
        find_cycle(&retracer, history);
    }
    career_clear(&career);
    return history;
}

void trap_history_free(TrapHistory *history) {
    if (!history) return;
    g_array_unref(history->scenes);
    g_array_unref(history->responses);
    g_free(history);
}
