/* Shortens a route by delta debugging, followed by random edits. An edited route is played loosely,
 * passing over steps that no longer fit, and what really happened is written down. So any route
 * that is kept plays exactly, and arrives. */
#include "sim/search/route_search.h"
#include "sim/vm/fork.h"

enum {
    MOST_STOPS = 6000000, /* in all, which settles the result where a clock would not */
    WANDERINGS = 4000,    /* random edits in a row that gain nothing, before giving up */
    PLAIN_GAMES = 200,    /* tried in place of keys */
    MOST_SKIPPED = 64,    /* steps looked through for one that fits */
};

typedef struct {
    const RouteSearch *search;
    Game *game;
    Route *best, *edit, *played;
    GArray *turn_keys; /* of the game last played, from its first turn */
    GArray *widths;    /* of its menus */
    Stream random;
    int64_t stops, deadline;
} Shortener;

static int64_t length_of(const Route *route) { return (int64_t)route->turns + route->choices; }

/* Game 0 with no keys is the one that `play` starts without being told. */
static int64_t complexity_of(const Route *route) {
    return 4 * (int64_t)route_keys(route) + 2 * (int64_t)(route->length != 0) +
           (route->number != 0);
}

static bool is_better(const Route *route, const Route *than) {
    if (length_of(route) != length_of(than)) return length_of(route) < length_of(than);
    return complexity_of(route) < complexity_of(than);
}

static bool is_spent(const Shortener *s) {
    return s->stops > MOST_STOPS || g_get_monotonic_time() > s->deadline;
}

/* Playing loosely */

/* Passes over steps that do not fit, and with none left in this turn takes the first offer. */
static int32_t pick_loosely(RoutePlayer *route_player, Game *game) {
    const Route *route = route_player->route;
    guint end = MIN(route->steps->len, route_player->next + MOST_SKIPPED);
    for (guint i = route_player->next; i < end; i++) {
        const Step *step = route_step(route, i);
        if (step->turn > game->state.turns_begun) break;
        int32_t position = step->kind == STEP_CHOICE && step->choice.response == ANY_RESPONSE
                               ? step->choice.skip % game->state.offer_count
                               : step_position(step, game);
        if (position < 0) continue;
        route_player->next = i + 1;
        return position;
    }
    return 0;
}

static void pass_over_turn(RoutePlayer *route_player, const Game *game) {
    for (const Step *step;
         (step = route_player_step(route_player)) && step->turn <= game->state.turns_begun;)
        route_player->next++;
}

static void choose(Shortener *s, RoutePlayer *route_player) {
    route_player_give_keys(route_player, s->game, STOP_MENU);
    int32_t position = pick_loosely(route_player, s->game);
    Step step = step_choosing(s->game, position);
    g_array_append_val(s->played->steps, step);
    g_array_append_val(s->widths, s->game->state.offer_count);
    machine_choose(s->game, position);
}

static void begin_turn(Shortener *s, RoutePlayer *route_player) {
    pass_over_turn(route_player, s->game);
    route_player_give_keys(route_player, s->game, STOP_PAUSE);
    uint64_t key = game_present_key(s->game);
    g_array_append_val(s->turn_keys, key);
}

/* Whether it arrives, and no later than the best does. */
static bool play(Shortener *s, const Route *route) {
    const RouteSearch *search = s->search;
    const GameState *state = &s->game->state;
    RoutePlayer route_player;
    game_begin(s->game, key_of_game(search->options->seed, route->number));
    route_player_begin(&route_player, route, s->game);
    route_player.record = s->played;
    g_array_set_size(s->played->steps, 0);
    g_array_set_size(s->turn_keys, 0);
    g_array_set_size(s->widths, 0);
    for (;; s->stops++) {
        Stop stop = route_player_run(&route_player, s->game);
        if (search->reached(search->context, s->game)) break;
        if (stop == STOP_OVER) return false;
        if (stop != STOP_MENU && stop != STOP_PAUSE) continue;
        if ((int64_t)state->turns_begun + state->choices >= length_of(s->best)) return false;
        (stop == STOP_MENU ? choose : begin_turn)(s, &route_player);
    }
    *s->played =
        (Route){route->number, route->length, s->played->steps, state->turns_begun, state->choices};
    return true;
}

static void swap(Route **one, Route **other) {
    Route *held = *one;
    *one = *other;
    *other = held;
}

static bool try_edit(Shortener *s) {
    if (!play(s, s->edit) || !is_better(s->played, s->best)) return false;
    swap(&s->best, &s->played);
    return true;
}

/* Edits */

static void add_steps(Shortener *s, const Route *from, guint first, guint end) {
    if (end > first) g_array_append_vals(s->edit->steps, route_step(from, first), end - first);
}

static void begin_edit(Shortener *s, const Route *from, guint kept) {
    GArray *steps = g_array_set_size(s->edit->steps, 0);
    *s->edit = *from;
    s->edit->steps = steps;
    add_steps(s, from, 0, kept);
}

/* The same route with a key at the start of every turn, so that no turn's luck rests on another. */
static Route *pinned(Shortener *s, const Route *route) {
    Route *pins = route_copy(route);
    g_array_set_size(pins->steps, 0);
    play(s, route);
    for (guint turn = 0, i = 0; turn <= s->turn_keys->len; turn++) {
        Step pin = {STEP_KEY_AT_START, (int32_t)turn,
                    .key = turn ? g_array_index(s->turn_keys, uint64_t, turn - 1) : 0};
        if (turn) g_array_append_val(pins->steps, pin);
        for (; i < route->steps->len && route_step(route, i)->turn == (int32_t)turn; i++)
            if (route_step(route, i)->kind != STEP_KEY_AT_START)
                g_array_append_val(pins->steps, *route_step(route, i));
    }
    return pins;
}

static void cut_turns(Shortener *s, const Route *pins, int32_t first, int32_t count) {
    begin_edit(s, pins, 0);
    for (guint i = 0; i < pins->steps->len; i++) {
        Step step = *route_step(pins, i);
        if (step.turn >= first && step.turn < first + count) continue;
        if (step.turn >= first) step.turn -= count;
        g_array_append_val(s->edit->steps, step);
    }
}

static void cut_steps(Shortener *s, guint first, guint count) {
    begin_edit(s, s->best, first);
    add_steps(s, s->best, first + count, s->best->steps->len);
}

/* Passes, each of which goes once through the route */

static void drop_turns(Shortener *s) {
    g_autoptr(Route) pins = pinned(s, s->best);
    for (int32_t count = s->best->turns / 2; count > 0; count /= 2)
        for (int32_t first = 1; first + count <= s->best->turns && !is_spent(s);) {
            cut_turns(s, pins, first, count);
            if (!try_edit(s)) {
                first += count;
                continue;
            }
            route_free(pins);
            pins = pinned(s, s->best);
        }
}

/* Merges two turns into one, by leaving out the choice that ended the first. */
static void join_turns(Shortener *s) {
    g_autoptr(Route) pins = pinned(s, s->best);
    for (guint last = 0; last + 1 < pins->steps->len && !is_spent(s); last++) {
        if (route_step(pins, last)->kind != STEP_CHOICE ||
            route_step(pins, last + 1)->kind != STEP_KEY_AT_START)
            continue;
        begin_edit(s, pins, last);
        add_steps(s, pins, last + 2, pins->steps->len);
        for (guint i = last; i < s->edit->steps->len; i++) route_step(s->edit, i)->turn--;
        if (try_edit(s)) return;
    }
}

static void drop_steps(Shortener *s) {
    for (guint count = s->best->steps->len; count > 0; count /= 2)
        for (guint first = 0; first + count <= s->best->steps->len && !is_spent(s);) {
            cut_steps(s, first, count);
            if (!try_edit(s)) first += count;
        }
}

/* A loop can be of any length, so every stretch within a turn is tried, the longest first. */
static void drop_loops(Shortener *s) {
    for (guint first = 0; first < s->best->steps->len; first++) {
        int32_t turn = route_step(s->best, first)->turn;
        guint end = first + 1;
        while (end < s->best->steps->len && route_step(s->best, end)->turn == turn) end++;
        for (guint count = end - first; count > 0 && !is_spent(s); count--) {
            if (first + count > s->best->steps->len) continue;
            cut_steps(s, first, count);
            if (try_edit(s)) break;
        }
    }
}

/* Takes another offer in place of a stretch of choices. */
static void take_short_cuts(Shortener *s) {
    play(s, s->best);
    g_autoptr(GArray) widths = g_array_copy(s->widths);
    for (guint first = 0, menu = 0; first < s->best->steps->len; first++) {
        Step other = *route_step(s->best, first);
        if (other.kind != STEP_CHOICE) continue;
        int32_t width = g_array_index(widths, int32_t, menu++);
        for (guint end = first + 1;
             end <= s->best->steps->len && route_step(s->best, end - 1)->turn == other.turn; end++)
            for (int32_t position = 0; position < width; position++) {
                other.choice = (ListedChoice){ANY_RESPONSE, position};
                cut_steps(s, first, end - first);
                g_array_insert_val(s->edit->steps, first, other);
                if (is_spent(s) || try_edit(s)) return;
            }
    }
}

static void drop_keys(Shortener *s) {
    for (int32_t count = route_keys(s->best); count > 0; count /= 2)
        for (int32_t first = 0; first + count <= route_keys(s->best) && !is_spent(s);) {
            begin_edit(s, s->best, 0);
            int32_t keys = 0;
            for (guint i = 0; i < s->best->steps->len; i++) {
                bool is_key = route_step(s->best, i)->kind != STEP_CHOICE;
                if (!is_key || keys < first || keys >= first + count)
                    add_steps(s, s->best, i, i + 1);
                keys += is_key;
            }
            if (!try_edit(s)) first += count;
        }
    begin_edit(s, s->best, s->best->steps->len);
    s->edit->length = 0;
    if (s->best->length) try_edit(s);
}

static void try_plain_games(Shortener *s) {
    for (int64_t number = 0; number < PLAIN_GAMES && complexity_of(s->best) && !is_spent(s);
         number++) {
        begin_edit(s, s->best, 0);
        for (guint i = 0; i < s->best->steps->len; i++)
            if (route_step(s->best, i)->kind == STEP_CHOICE) add_steps(s, s->best, i, i + 1);
        s->edit->number = number;
        s->edit->length = 0;
        try_edit(s);
    }
}

/* A random walk among routes of equal length, some of which may allow a cut that the best does not
 */

static guint any_below(Shortener *s, guint count) {
    return count ? pcg_below(&s->random, count) : 0;
}

static void change_step(Shortener *s) {
    if (!s->edit->steps->len) return;
    guint index = any_below(s, s->edit->steps->len);
    Step *step = route_step(s->edit, index);
    uint64_t key = mix(s->random = pcg_advance(s->random));
    if (step->kind != STEP_CHOICE) {
        step->key = key;
    } else if (any_below(s, 2)) {
        step->choice = (ListedChoice){ANY_RESPONSE, (int32_t)any_below(s, LIMIT_OFFERS)};
    } else {
        Step luck = {STEP_KEY_AT_MENU, step->turn, .key = key};
        g_array_insert_val(s->edit->steps, index, luck);
    }
}

/* Swaps two neighbouring stretches of steps. */
static void move_steps(Shortener *s, const Route *from) {
    guint count = from->steps->len, first = any_below(s, count);
    guint middle = first + any_below(s, count - first), end = middle + any_below(s, count - middle);
    begin_edit(s, from, first);
    add_steps(s, from, middle, end);
    add_steps(s, from, first, middle);
    add_steps(s, from, end, count);
}

static void edit_at_random(Shortener *s, const Route *pins) {
    guint count = pins->steps->len, lot = any_below(s, 4);
    if (lot == 0 && pins->turns > 1) {
        cut_turns(s, pins, 1 + (int32_t)any_below(s, (guint)pins->turns - 1), 1);
    } else if (lot < 2 && pins->turns <= 1) {
        move_steps(s, pins);
        return;
    } else {
        begin_edit(s, pins, count);
        if (lot == 2 && count) g_array_remove_index(s->edit->steps, any_below(s, count));
    }
    if (lot == 3 || any_below(s, 2)) change_step(s);
}

static void wander(Shortener *s) {
    g_autoptr(Route) pins = pinned(s, s->best);
    for (int tries = 0; tries < WANDERINGS && !is_spent(s); tries++) {
        edit_at_random(s, pins);
        if (!play(s, s->edit)) continue;
        g_autoptr(Route) found = route_copy(s->played);
        if (is_better(found, s->best)) {
            swap(&s->best, &s->played);
            tries = 0;
        }
        route_free(pins);
        pins = pinned(s, found);
    }
}

/* The cheap passes come first, and again whenever a dearer one has gained something. */
static void improve(Shortener *s) {
    static void (*const PASSES[])(Shortener *) = {drop_turns,      drop_steps, try_plain_games,
                                                  drop_keys,       join_turns, drop_loops,
                                                  take_short_cuts, wander};
    for (size_t pass = 0; pass < G_N_ELEMENTS(PASSES) && !is_spent(s);) {
        int64_t length = length_of(s->best);
        PASSES[pass](s);
        pass = length_of(s->best) < length ? 0 : pass + 1;
    }
}

Route *route_shorten(const RouteSearch *search, const Route *route, double seconds) {
    g_autoptr(Game) game = route_search_game(search);
    g_autoptr(GArray) turn_keys = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GArray) widths = g_array_new(FALSE, FALSE, sizeof(int32_t));
    Shortener s = {search,
                   game,
                   route_copy(route),
                   route_new(0),
                   route_new(0),
                   turn_keys,
                   widths,
                   .random = mix(search->options->seed)};
    int64_t start = g_get_monotonic_time(), allowed = (int64_t)(seconds * G_USEC_PER_SEC);
    if (play(&s, route)) {
        s.deadline = start + allowed / 8 * 7;
        improve(&s);
        /* Something is kept back for the keys that the last edits brought in. */
        s.deadline = start + allowed;
        s.stops = MIN(s.stops, MOST_STOPS - MOST_STOPS / 8);
        try_plain_games(&s);
        drop_keys(&s);
    }
    route_free(s.edit);
    route_free(s.played);
    return s.best;
}
