/* Keeps the books of games as they are played. An instruction that may change an account marks it.
 * When play leaves that line, the account is read, and the difference from its last reading is
 * entered for the line. So a line counts by its net effect each time that it runs, and the entries
 * of a game add up to its end less its start. The books open at the first sample. */
#include "sim/batch/bookkeeping.h"

#include "sim/batch/accounts.h"
#include "sim/players/career.h"
#include "sim/vm/calls.h"
#include "sim/vm/clock.h"
#include "sim/vm/machine.h"

#include <omp.h>

/* Progress is told after each round of about this many games for each thread. */
enum { ROUND_GAMES = 256 };

/* Where changes go that no script makes, as when an age rises with the year. */
static const StoryPlace CALENDAR = {"", 0, -1, -1, false};

/* A flow's amounts in the present career. */
typedef struct Entry {
    Flow *flow;
    struct Entry *above; /* at the next level, or NULL */
    uint64_t last_game;  /* the ledger's count of games when it was last added to */
    bool is_used;
    double cells[];
} Entry;

/* One thread's part in the batch. */
typedef struct {
    const Batch *batch;
    const GPtrArray *changed; /* from accounts_by_address */
    Ledger *ledger;
    GPtrArray *entries; /* along the ledger's flows */
    GPtrArray *used;    /* the entries of the present career */
    AccountReader *reader;
    Career career;
    Game *game;
    bool *is_wanted; /* by game of the present career */

    int32_t first_step; /* a story's clock may start above 0 */
    bool is_open;
    int32_t sampled_turns; /* how many turns had begun at the latest sample */
    int32_t points;        /* and how many samples there had been */
    double *readings;      /* by account */
    /* The accounts that the line at `place` may have changed since they were read. */
    bool *is_marked;
    int32_t *marked, marked_count;
    const StoryPlace *place;
    bool is_summons; /* they were marked by an instruction that may have begun a script */
} Bookkeeper;

static Entry *entry_for(Bookkeeper *keeper, FlowKey key) {
    Flow *flow = ledger_flow(keeper->ledger, key);
    if ((guint)flow->index < keeper->entries->len) return keeper->entries->pdata[flow->index];
    Entry *entry = g_malloc0(sizeof(Entry) + (size_t)ledger_cells(keeper->ledger) * sizeof(double));
    g_ptr_array_add(keeper->entries, entry);
    entry->flow = flow;
    if (key.level != BY_ACCOUNT) entry->above = entry_for(keeper, flow_key_above(key));
    return entry;
}

static void enter(Bookkeeper *keeper, int32_t account, const StoryPlace *place, int32_t step) {
    double reading = account_read(keeper->reader, account);
    keeper->ledger->reads++;
    double change = reading - keeper->readings[account];
    if (change == 0) return;
    keeper->readings[account] = reading;
    const Ledger *ledger = keeper->ledger;
    FlowSide side = change > 0 ? GAIN : LOSS;
    int32_t period = MIN((step - 1) / ledger->periods.steps, ledger->periods.count - 1);
    Entry *entry = entry_for(keeper, (FlowKey){account, BY_LINE, *place});
    for (; entry; entry = entry->above) {
        if (!entry->is_used) g_ptr_array_add(keeper->used, entry);
        entry->is_used = true;
        entry->flow->games += entry->last_game != ledger->games;
        entry->last_game = ledger->games;
        entry->cells[flow_cell(WHOLE_GAME, side)] += fabs(change);
        if (period >= 0) entry->cells[flow_cell(period, side)] += fabs(change);
    }
}

static void settle(Bookkeeper *keeper) {
    Game *game = keeper->game;
    StoryPlace place = keeper->is_summons ? CALENDAR : *keeper->place;
    if (keeper->is_summons && game->state.script >= 0) {
        const Item *scene = catalog_item(game->program->catalog, ITEM_SCENE, game->state.script);
        place = (StoryPlace){scene->file, scene->line, game->state.script, -1, false};
    }
    account_reader_look_at(keeper->reader, game);
    for (int32_t i = 0; i < keeper->marked_count; i++) {
        keeper->is_marked[keeper->marked[i]] = false;
        enter(keeper, keeper->marked[i], &place, keeper->points);
    }
    keeper->marked_count = 0;
}

static void open_books(Bookkeeper *keeper) {
    account_reader_look_at(keeper->reader, keeper->game);
    for (int32_t i = 0; i < keeper->ledger->account_count; i++)
        keeper->readings[i] = account_read(keeper->reader, i);
    keeper->is_open = true;
    keeper->first_step = MAX(keeper->game->state.points - 1, 0);
}

/* Within a function, that is the line of the outermost call. */
static const StoryPlace *place_of(const Game *game, const Instruction *at) {
    if (at->op == OP_TURN) return &CALENDAR;
    int32_t call = game->state.stack_heights[STACK_CALLS] ? calls_outermost_function(game) : -1;
    return &game->program->story_graph->places[call >= 0 ? call : at - game->program->code];
}

/* A line is over at these, even if the same one runs next. */
static bool ends_line(Op op) {
    return op == OP_MENU || op == OP_ASK || op == OP_SAMPLE || op == OP_TURN || op == OP_LOOP ||
           op == OP_ENTER || op_summons(op);
}

static void before_instruction(void *context, Game *game, const Instruction *at) {
    Bookkeeper *keeper = context;
    keeper->ledger->traced++;
    if (keeper->marked_count && (keeper->is_summons || ends_line(at->op) ||
                                 !story_places_match(keeper->place, place_of(game, at))))
        settle(keeper);
    if (game->state.points != keeper->points) {
        if (!keeper->is_open) open_books(keeper);
        keeper->points = game->state.points;
        keeper->sampled_turns = game->state.turns_begun;
    }
    const GArray *accounts = keeper->changed->pdata[at - game->program->code];
    if (!accounts || !keeper->is_open) return;
    keeper->place = place_of(game, at);
    keeper->is_summons = op_summons(at->op);
    for (guint i = 0; i < accounts->len; i++) {
        int32_t account = g_array_index(accounts, int32_t, i);
        if (!keeper->is_marked[account]) keeper->marked[keeper->marked_count++] = account;
        keeper->is_marked[account] = true;
    }
}

/* A value may also depend on how the game ended, which no instruction writes. */
static void close_books(Bookkeeper *keeper) {
    Game *game = keeper->game;
    Ledger *ledger = keeper->ledger;
    /* The clock's last reading may be the first with which it starts. */
    if (game->program->catalog->clock) clock_advance(game);
    if (!keeper->is_open) {
        open_books(keeper);
        for (int32_t i = 0; i < ledger->account_count && !game->state.points; i++)
            moments_add(&ledger->unsampled[i], &keeper->readings[i], 1);
        return;
    }
    if (keeper->marked_count) settle(keeper);
    bool ended_at_sample =
        !game->program->runs_by_choices && game->state.turns_begun == keeper->sampled_turns;
    int32_t steps = MAX(keeper->points - ended_at_sample, 1), each = ledger->periods.steps;
    account_reader_look_at(keeper->reader, game);
    for (int32_t i = 0; i < ledger->account_count; i++) enter(keeper, i, &CALENDAR, steps);
    for (int32_t i = keeper->first_step / each; i < ledger->periods.count && i * each < steps; i++)
        ledger->played[i] += (uint64_t)(ledger_time(ledger, MIN(steps, (i + 1) * each)) -
                                        ledger_time(ledger, MAX(i * each, keeper->first_step)));
}

static void trace_game(Bookkeeper *keeper) {
    Game *game = keeper->game;
    Player *player = keeper->career.player;
    keeper->ledger->games++;
    keeper->is_open = false;
    keeper->points = 0;
    Tracer tracer = {before_instruction, keeper, NULL};
    for (Stop stop; (stop = machine_trace(game, &tracer)) != STOP_OVER && stop != STOP_PAUSE;) {
        if (stop != STOP_MENU) continue;
        int32_t position = player_pick(player, game);
        player_note(player, game, position);
        machine_choose(game, position);
    }
    close_books(keeper);
}

/* Careers are independent where their games are not, so intervals rest on careers' amounts. */
static void add_career(Bookkeeper *keeper) {
    keeper->ledger->careers++;
    for (guint i = 0; i < keeper->used->len; i++) {
        Entry *entry = keeper->used->pdata[i];
        for (int32_t cell = 0; cell < ledger_cells(keeper->ledger); cell++) {
            if (entry->cells[cell] == 0) continue;
            amounts_add(&entry->flow->cells[cell], entry->cells[cell]);
            entry->cells[cell] = 0;
        }
        entry->is_used = false;
    }
    g_ptr_array_set_size(keeper->used, 0);
}

/* With --given, the career is first played at full speed, to learn which of its games count. */
static void play_career(Bookkeeper *keeper, int64_t first) {
    const Batch *batch = keeper->batch;
    int64_t count = MIN(batch->options->career, batch->options->games - first), wanted_to = 0;
    int32_t persona = career_persona(batch->chooser, batch->options, first);
    for (int64_t i = 0; i < count; i++) {
        if (batch->program->given != NO_ROUTINE) {
            career_begin_game(&keeper->career, keeper->game, first + i, persona);
            career_finish_game(&keeper->career, keeper->game);
        }
        keeper->is_wanted[i] = game_is_wanted(keeper->game);
        if (keeper->is_wanted[i]) wanted_to = i + 1;
    }
    for (int64_t i = 0; i < wanted_to; i++) {
        career_begin_game(&keeper->career, keeper->game, first + i, persona);
        if (keeper->is_wanted[i]) trace_game(keeper);
        career_finish_game(&keeper->career, keeper->game);
    }
    if (wanted_to) add_career(keeper);
}

static Bookkeeper *keeper_new(const Batch *batch, const Ledger *like, const GPtrArray *changed,
                              const Jit *jit) {
    gsize accounts = (gsize)like->account_count;
    Bookkeeper *keeper = g_new(Bookkeeper, 1);
    *keeper = (Bookkeeper){
        .batch = batch,
        .changed = changed,
        .ledger = ledger_new(like->program, like->accounts, like->account_count, like->periods),
        .entries = g_ptr_array_new_with_free_func(g_free),
        .used = g_ptr_array_new(),
        .reader = account_reader_new(like, batch->options, jit),
        .game = game_new(batch->program, batch->options),
        .is_wanted = g_new(bool, (gsize)batch->options->career),
        .readings = g_new(double, accounts),
        .is_marked = g_new0(bool, accounts),
        .marked = g_new(int32_t, accounts)};
    keeper->game->jit = jit;
    career_init(&keeper->career, batch->chooser, batch->program, batch->options, jit);
    return keeper;
}

static void keeper_finish(Bookkeeper *keeper, Ledger *into) {
    if (!keeper) return;
    ledger_merge(into, keeper->ledger);
    ledger_free(keeper->ledger);
    g_ptr_array_unref(keeper->entries);
    g_ptr_array_unref(keeper->used);
    account_reader_free(keeper->reader);
    career_clear(&keeper->career);
    game_free(keeper->game);
    g_free(keeper->is_wanted);
    g_free(keeper->readings);
    g_free(keeper->is_marked);
    g_free(keeper->marked);
    g_free(keeper);
}

void bookkeeping_play(const Batch *batch, Ledger *ledger) {
    int threads = batch->threads ? batch->threads : omp_get_max_threads();
    g_autoptr(GPtrArray) changed = accounts_by_address(ledger);
    Jit *jit = jit_new(batch->program);
    Bookkeeper **keepers = g_new0(Bookkeeper *, (gsize)threads);
    int64_t career = batch->options->career, games = batch->options->games;
    int64_t round = (ROUND_GAMES / career + 1) * career * threads;
    for (int64_t begin = 0; begin < games; begin += round) {
        int64_t end = MIN(begin + round, games);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (int64_t first = begin; first < end; first += career) {
            Bookkeeper **keeper = &keepers[omp_get_thread_num()];
            if (!*keeper) *keeper = keeper_new(batch, ledger, changed, jit);
            play_career(*keeper, first);
        }
        if (batch->on_progress && !batch->on_progress(batch->context, end, NULL)) break;
    }
    for (int i = 0; i < threads; i++) keeper_finish(keepers[i], ledger);
    g_free((void *)keepers);
    jit_free(jit);
}
