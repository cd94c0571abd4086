/* Novelty search, for goals such as a rare ending. An archive keeps each game that met something
 * new at a menu: a response, a feature's value, or a combination of values. New games are made from
 * those in the archive by changing one choice. */
#include "experiments/train/search.h"
#include "sim/players/chooser.h"

enum {
    GAMES_AT_ONCE = 128,
    LONGEST_TRAIL = 1000, /* choices; a game is left off there */
    MARK_BITS = 24,
    MOST_KEPT = 20000,
    PATIENCE = 200, /* rounds that find nothing new */
    ROUNDS_AFTER_A_FIND = 20,
    SMALL_VALUE = 32, /* larger values are told apart only by their powers of 2 */
};

typedef struct {
    int64_t number;    /* of the game, whose dice its offspring mostly keep */
    GArray *responses; /* of int32_t */
    double value;
} Trail;

typedef struct {
    Trail trail;
    GArray *marks;        /* of uint32_t: single things that no earlier round met */
    GArray *combinations; /* likewise, for whole states */
} Attempt;

typedef struct {
    Practice *practice;
    uint8_t *met;    /* a bit for each mark */
    GArray *kept[2]; /* of Trail: for a single thing, and for a combination */
    Trail best;
    double worst;
} Archive;

static bool was_met(const Archive *archive, uint32_t mark) {
    return archive->met[mark / 8] >> mark % 8 & 1;
}

static void note(const Archive *archive, GArray *marks, uint64_t hash) {
    uint32_t mark = (uint32_t)(mix(hash) >> (64 - MARK_BITS));
    if (!was_met(archive, mark)) g_array_append_val(marks, mark);
}

static void note_state(const Archive *archive, Attempt *attempt, Seat *seat, uint64_t place) {
    const GArray *features = archive->practice->features;
    uint64_t whole = mix(place);
    for (guint i = 0; i < features->len; i++) {
        double value = read_feature(seat->game, g_array_index(features, int32_t, i));
        double size =
            fabs(value) <= SMALL_VALUE ? round(value) : copysign(SMALL_VALUE + logb(value), value);
        uint64_t hash = mix(value_number(size + 0.0).bits + i);
        note(archive, attempt->marks, hash ^ place);
        whole = mix(whole ^ hash);
    }
    note(archive, attempt->marks, place);
    note(archive, attempt->combinations, whole);
    seat->work += features->len / 8;
}

/* Later trails have gone further, so half of the draws favour them. */
static const Trail *draw_parent(const Archive *archive, uint64_t key) {
    const GArray *kept = archive->kept[key_below(mix(key + 1), 3) == 0];
    if (!kept->len || key_below(mix(key + 2), 16) == 0) return NULL;
    if (archive->best.value > archive->worst && key_below(mix(key + 3), 4) == 0)
        return &archive->best;
    uint32_t among = key_below(mix(key + 4), 2) ? kept->len : MIN(kept->len, 16U);
    return &g_array_index(kept, Trail, kept->len - 1 - key_below(mix(key + 5), among));
}

/* Where the trail's choice at that step is on the menu, or -1. */
static int32_t follow(const Trail *trail, uint32_t step, const Game *game) {
    for (int32_t i = 0; trail && step < trail->responses->len && i < game->state.offer_count; i++)
        if (response_at(game, i) == g_array_index(trail->responses, int32_t, step)) return i;
    return -1;
}

static void attempt_game(const Archive *archive, Attempt *attempt, int64_t number) {
    uint64_t key = mix(key_of_game(archive->practice->seed, number));
    const Trail *parent = draw_parent(archive, key);
    uint32_t change = parent ? key_below(mix(key + 6), parent->responses->len + 1) : 0;
    bool rejoins = key_below(mix(key + 7), 2);
    Trail *trail = &attempt->trail;
    trail->number = parent && key_below(mix(key + 8), 8) ? parent->number : number;
    g_array_set_size(trail->responses, 0);
    g_array_set_size(attempt->marks, 0);
    g_array_set_size(attempt->combinations, 0);
    Seat *seat = practice_begin(archive->practice, trail->number);
    for (uint32_t step = 0; step < LONGEST_TRAIL && seat_next_menu(seat); step++) {
        Game *game = seat->game;
        if (step >= change) note_state(archive, attempt, seat, mix((uint64_t)game->offers[0]));
        int32_t position =
            step < change || (step > change && rejoins) ? follow(parent, step, game) : -1;
        if (position < 0)
            position = (int32_t)key_below(mix(mix(key) + step), (uint32_t)game->state.offer_count);
        int32_t response = response_at(game, position);
        note(archive, attempt->marks, (uint64_t)response);
        g_array_append_val(trail->responses, response);
        seat_choose(seat, position);
    }
    note_state(archive, attempt, seat, GOLDEN);
    trail->value = practice_goal(archive->practice, seat);
}

static bool meet(Archive *archive, const GArray *marks) {
    bool is_new = false;
    for (guint i = 0; i < marks->len; i++) {
        uint32_t mark = g_array_index(marks, uint32_t, i);
        is_new |= !was_met(archive, mark);
        archive->met[mark / 8] |= (uint8_t)(1U << mark % 8);
    }
    return is_new;
}

static GArray *list_new(void) { return g_array_new(FALSE, FALSE, sizeof(int32_t)); }

static Trail trail_copy(const Trail *trail) {
    return (Trail){trail->number,
                   g_array_append_vals(list_new(), trail->responses->data, trail->responses->len),
                   trail->value};
}

/* Returns whether it met anything new. */
static bool file_attempt(Archive *archive, const Attempt *attempt) {
    const Trail *trail = &attempt->trail;
    archive->worst = fmin(archive->worst, trail->value);
    if (trail->value > archive->best.value ||
        (trail->value == archive->best.value &&
         trail->responses->len < archive->best.responses->len)) {
        g_array_unref(archive->best.responses);
        archive->best = trail_copy(trail);
    }
    bool single = meet(archive, attempt->marks), combined = meet(archive, attempt->combinations);
    if (!single && !combined) return false;
    GArray *kept = archive->kept[!single];
    if (kept->len == MOST_KEPT) g_array_remove_range(kept, 0, MOST_KEPT / 2);
    Trail copy = trail_copy(trail);
    g_array_append_val(kept, copy);
    return true;
}

static void trail_clear(void *trail) { g_array_unref(((Trail *)trail)->responses); }

GArray *explore(Practice *practice, int64_t until) {
    g_autofree uint8_t *met = g_malloc0((1U << MARK_BITS) / 8);
    Archive archive = {practice, met, .best = {0, list_new(), -(double)INFINITY},
                       .worst = practice->lowest};
    for (int i = 0; i < 2; i++) {
        archive.kept[i] = g_array_new(FALSE, FALSE, sizeof(Trail));
        g_array_set_clear_func(archive.kept[i], trail_clear);
    }
    Attempt attempts[GAMES_AT_ONCE];
    for (int i = 0; i < GAMES_AT_ONCE; i++)
        attempts[i] = (Attempt){{0, list_new(), 0}, list_new(), list_new()};
    for (int idle = 0, since_find = 0;
         idle < PATIENCE && since_find < ROUNDS_AFTER_A_FIND && practice_spent(practice) < until;) {
        int64_t first = practice_deal(practice, GAMES_AT_ONCE);
#pragma omp parallel for schedule(dynamic, 4) num_threads(practice->threads)
        for (int i = 0; i < GAMES_AT_ONCE; i++) attempt_game(&archive, &attempts[i], first + i);
        double before = archive.best.value;
        idle++;
        for (int i = 0; i < GAMES_AT_ONCE; i++)
            if (file_attempt(&archive, &attempts[i])) idle = 0;
        since_find = archive.best.value == before && before > archive.worst ? since_find + 1 : 0;
    }
    for (int i = 0; i < GAMES_AT_ONCE; i++) {
        trail_clear(&attempts[i].trail);
        g_array_unref(attempts[i].marks);
        g_array_unref(attempts[i].combinations);
    }
    for (int i = 0; i < 2; i++) g_array_unref(archive.kept[i]);
    if (!(archive.best.value > archive.worst)) g_array_set_size(archive.best.responses, 0);
    return archive.best.responses;
}
