/* Novelty search. States that showed something new are kept in priority queues, one for each kind
 * of novelty. Each try takes the least tried state from one queue, gives it fresh random keys, and
 * plays on at random for as long as that shows something new. The queues are picked equally often,
 * so that a common kind of novelty cannot bury a rare one. Judging a large game costs far more than
 * playing it, so some tries only play. */
#include "sim/search/novelty.h"

#include "sim/search/facts.h"
#include "sim/search/snapshot.h"

enum { QUEUE_CLOSEST = NOTHING_NEW, QUEUES };

enum {
    QUEUE_BYTES = 48 << 20,
    STATES_IN_A_TRY = 2,   /* kept for no other reason than that the whole is new */
    MOST_FORKS = 4096,     /* behind one state, whose keys stay in memory with it */
    CLOSE_LOOK_EVERY = 4,  /* tries, in which states between a script's rolls are judged too */
    FACTS_FOR_A_STOP = 32, /* looked at, for each stop of a try that only plays */
    NEW_GAME_EVERY = 16,   /* tries, since some things are settled when a game begins */
};

typedef struct {
    uint64_t due;   /* the least goes first */
    int64_t serial; /* and then the least of these */
    uint32_t cost, forks;
    size_t size;
    ForkHistory fork_history;
    uint64_t snapshot[];
} SavedState;

typedef struct {
    GPtrArray *heap;
    size_t bytes;
} StateQueue;

typedef struct {
    const RouteSearch *search;
    Game *game;
    ForkHistory fork_history;
    uint32_t forks;
    Facts *facts;
    StateQueue queues[QUEUES];
    Stream random;
    int64_t games, blind_stops;
    bool *seen; /* by script */
    Exploration found;

    /* The nearest miss. */
    ForkHistory nearest;
    double nearness;
    int32_t nearest_turns, nearest_choices;
} Explorer;

/* Queues */

static void saved_rows_free(void *kept) {
    fork_history_clear(&((SavedState *)kept)->fork_history);
    g_free(kept);
}

static bool goes_before(const SavedState *one, const SavedState *other) {
    return one->due != other->due ? one->due < other->due : one->serial < other->serial;
}

static void rise(void **heap, guint at) {
    SavedState *kept = heap[at];
    for (; at > 0 && goes_before(kept, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = kept;
}

/* The state stays on the queue, further back. */
static const SavedState *take_least_tried(StateQueue *queue) {
    void **heap = queue->heap->pdata;
    SavedState *kept = heap[0];
    kept->due += kept->cost;
    guint at = 0;
    for (guint next; (next = 2 * at + 1) < queue->heap->len; at = next) {
        next += next + 1 < queue->heap->len && goes_before(heap[next + 1], heap[next]);
        if (!goes_before(heap[next], kept)) break;
        heap[at] = heap[next];
    }
    heap[at] = kept;
    return kept;
}

/* A full queue loses states from its back half, which is where the much tried ones sink. */
static void make_room(StateQueue *queue, size_t size, Stream *random) {
    GPtrArray *heap = queue->heap;
    while (heap->len && queue->bytes + size > QUEUE_BYTES) {
        guint at = heap->len - 1 - pcg_below(random, (heap->len + 1) / 2);
        queue->bytes -= ((SavedState *)heap->pdata[at])->size;
        g_ptr_array_remove_index_fast(heap, at);
        if (at < heap->len) rise(heap->pdata, at);
    }
}

/* Of states that are tried alike, the latest news goes first, as it took longest to find. Whole
 * states go in the order in which they came, so that no corner is left out. */
static void keep(Explorer *explorer, int which, uint32_t staleness) {
    if (explorer->forks >= MOST_FORKS) return;
    StateQueue *queue = &explorer->queues[which];
    size_t bytes = sizeof(SavedState) + snapshot_size(explorer->game, NULL);
    size_t size = bytes + explorer->forks * sizeof(Forking);
    make_room(queue, size, &explorer->random);
    SavedState *kept = g_malloc(bytes);
    uint32_t cost = 1 + staleness;
    int64_t serial = explorer->found.states++;
    *kept =
        (SavedState){cost, which == NEW_STATE ? serial : -serial, cost, explorer->forks, size, {0}};
    fork_history_copy(&kept->fork_history, &explorer->fork_history);
    snapshot_save(explorer->game, NULL, kept->snapshot);
    g_ptr_array_add(queue->heap, kept);
    rise(queue->heap->pdata, queue->heap->len - 1);
    queue->bytes += size;
}

/* Tries */

static int32_t note_scenes(Explorer *explorer) {
    const Program *program = explorer->search->program;
    int32_t count = 0;
    for (int32_t script = 0; script < program->script_count; script++) {
        if (!game_saw(explorer->game, script) ||
            catalog_item(program->catalog, ITEM_SCENE, script)->flags & ITEM_HIDDEN)
            continue;
        count++;
        explorer->found.scenes_seen += !explorer->seen[script];
        explorer->seen[script] = true;
    }
    return count;
}

/* With no measure of closeness, the nearest miss is the game that saw most. Returns whether this
 * one is closer than any before, or as close and sooner. */
static bool note_nearness(Explorer *explorer, Novelty novelty) {
    const RouteSearch *search = explorer->search;
    const GameState *state = &explorer->game->state;
    double scenes = novelty.newness < NEW_STATE ? note_scenes(explorer) : -1;
    double nearness =
        search->closeness ? search->closeness(search->context, explorer->game) : scenes;
    bool sooner = (int64_t)state->turns_begun + state->choices <
                  (int64_t)explorer->nearest_turns + explorer->nearest_choices;
    if (!(nearness > explorer->nearness || (nearness == explorer->nearness && sooner)))
        return false;
    explorer->nearness = nearness;
    explorer->nearest_turns = state->turns_begun;
    explorer->nearest_choices = state->choices;
    fork_history_copy(&explorer->nearest, &explorer->fork_history);
    return true;
}

/* Returns whether it was news enough to play on for. */
static bool look_around(Explorer *explorer, Stop stop, int *states_left) {
    Novelty novelty = facts_judge(explorer->facts, explorer->game, stop, *states_left > 0);
    bool nearer = note_nearness(explorer, novelty);
    if (stop == STOP_OVER) return false;
    if (nearer) keep(explorer, QUEUE_CLOSEST, 0);
    if (novelty.newness != NOTHING_NEW) keep(explorer, (int)novelty.newness, novelty.staleness);
    *states_left -= novelty.newness == NEW_STATE;
    return nearer || (novelty.newness < NEW_STATE && novelty.staleness == 0);
}

/* Stops that a try goes on for without news. Each doubling is less than half as likely, so most
 * tries are short, and yet a long stretch in which nothing happens is crossed in the end. */
static int64_t draw_patience(Explorer *explorer) {
    int64_t patience = 4;
    while (patience < LIMIT_TURNS && pcg_below(&explorer->random, 5) < 2) patience *= 2;
    return patience;
}

static Stop play_to_next_stop(Explorer *explorer, const Tracer *tracer) {
    const RouteSearch *search = explorer->search;
    Game *game = explorer->game;
    game->pause_turn = game->state.turns_begun + (explorer->fork_history.stop == STOP_PAUSE);
    if (explorer->fork_history.stop == STOP_MENU)
        machine_choose(game,
                       (int32_t)key_below(game_whim(game), (uint32_t)game->state.offer_count));
    explorer->fork_history.stop = machine_trace(game, tracer);
    explorer->found.arrived = search->reached(search->context, game);
    return explorer->fork_history.stop;
}

static void play_for_news(Explorer *explorer) {
    Facts *facts = explorer->facts;
    Tracer tracer = facts_tracer(facts);
    int64_t patience = draw_patience(explorer);
    int states_left = STATES_IN_A_TRY;
    bool closely = pcg_below(&explorer->random, CLOSE_LOOK_EVERY) == 0;
    facts_start(facts, explorer->game, explorer->fork_history.stop);
    for (int64_t left = patience; left > 0 && !explorer->game->state.over;) {
        Stop stop = play_to_next_stop(explorer, &tracer);
        if (explorer->found.arrived) return;
        if (stop == STOP_WATCH && !facts_ran_new_code(facts) &&
            !(closely && facts_rolled_dice(facts)))
            continue;
        left = look_around(explorer, stop, &states_left) ? patience : left - 1;
    }
}

static void play_blindly(Explorer *explorer) {
    do explorer->blind_stops++;
    while (play_to_next_stop(explorer, NULL) != STOP_OVER && !explorer->found.arrived);
}

static void begin_game(Explorer *explorer) {
    int64_t number = explorer->games++ % LIMIT_GAMES;
    game_begin(explorer->game, key_of_game(explorer->search->options->seed, number));
    fork_history_begin(&explorer->fork_history, number);
    explorer->forks = 0;
}

static void take_up(Explorer *explorer, const SavedState *kept) {
    snapshot_load(explorer->game, NULL, kept->snapshot);
    fork_history_copy(&explorer->fork_history, &kept->fork_history);
    fork_history_salt(&explorer->fork_history, explorer->game, (uint64_t)explorer->found.tries);
    explorer->forks = kept->forks + 1;
}

static void try_once(Explorer *explorer) {
    Stream *random = &explorer->random;
    bool blind = explorer->blind_stops < facts_effort(explorer->facts) / FACTS_FOR_A_STOP;
    StateQueue *queue = &explorer->queues[pcg_below(random, QUEUES)];
    if (!queue->heap->len) queue = &explorer->queues[NEW_FACT];
    explorer->found.tries++;
    if (!queue->heap->len || pcg_below(random, blind ? 2 : NEW_GAME_EVERY) == 0)
        begin_game(explorer);
    else if (blind)
        take_up(explorer, queue->heap->pdata[pcg_below(random, queue->heap->len)]);
    else
        take_up(explorer, take_least_tried(queue));
    (blind ? play_blindly : play_for_news)(explorer);
}

static Route *route_found(const Explorer *explorer) {
    if (explorer->found.arrived)
        return route_of_fork_history(explorer->search, NULL, &explorer->fork_history);
    Route *route = route_of_fork_history(explorer->search, NULL, &explorer->nearest);
    route_cut_short(route, explorer->nearest_turns, explorer->nearest_choices);
    return route;
}

Exploration novelty_search(const RouteSearch *search, double seconds, bool (*interrupted)(void)) {
    int64_t deadline = g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC);
    g_autoptr(Game) game = route_search_game(search);
    g_autoptr(Facts) facts = facts_new(search->program);
    g_autofree bool *seen = g_new0(bool, (gsize)search->program->script_count + 1);
    Explorer explorer = {search,         game,
                         .facts = facts, .random = mix(search->options->seed),
                         .seen = seen,   .nearness = -(double)INFINITY};
    for (int i = 0; i < QUEUES; i++)
        explorer.queues[i].heap = g_ptr_array_new_with_free_func(saved_rows_free);
    do try_once(&explorer);
    while (!explorer.found.arrived && g_get_monotonic_time() < deadline &&
           !(interrupted && interrupted()));
    explorer.found.route = route_found(&explorer);
    explorer.found.closeness = search->closeness ? explorer.nearness : (double)NAN;
    for (int i = 0; i < QUEUES; i++) g_ptr_array_unref(explorer.queues[i].heap);
    fork_history_clear(&explorer.fork_history);
    fork_history_clear(&explorer.nearest);
    return explorer.found;
}
