/* Allocates, begins, copies and ends games. All of a game's arrays are cut from one block, so that
 * playing allocates nothing. */
#include "sim/vm/game.h"

#include "sim/vm/eligible.h"
#include "sim/vm/fault.h"
#include "sim/vm/heap.h"

#include <string.h>

static const char *const FAULT_NAMES[FAULT_KINDS] = {
    [FAULT_DIVISION] = "division by zero",
    [FAULT_NOT_A_NUMBER] = "arithmetic on something that is not a number",
    [FAULT_TOO_LARGE] = "a number too large",
    [FAULT_ROOT] = "square root of a negative number",
    [FAULT_LOGARITHM] = "a logarithm that does not exist",
    [FAULT_POWER] = "a negative number to a power that is not whole",
    [FAULT_NOT_A_LIST] = "a list was needed",
    [FAULT_NO_FIELDS] = "a field of something that has none",
    [FAULT_VOID] = "use of a function's result where it returned none",
    [FAULT_TYPES] = "an operation on a value of the wrong type",
    [FAULT_PLACE_AS_CONDITION] = "a divert target used as a condition",
    [FAULT_NO_SUCH_LIST] = "no list of that name",
    [FAULT_NO_SUCH_ITEM] = "no list item of that name",
    [FAULT_RANDOM_RANGE] = "a random number from an impossible range",
    [FAULT_DEAD_END] = "dead end",
    [PAST_STEPS] = "too many steps in one turn",
    [PAST_SCRIPTS] = "too many scripts in one turn",
    [PAST_JUMPS] = "a loop that never ends",
    [PAST_RUN_DEPTH] = "too many scripts within one another",
    [PAST_CALL_DEPTH] = "too many calls within one another",
    [PAST_CHOICES] = "too many choices",
    [PAST_TRIGGERS] = "too many triggers waiting",
    [PAST_OFFERS] = "too many options in one menu",
    [PAST_ENTITIES] = "too many entities of one kind",
    [PAST_DIE_SIDES] = "a die with too many sides",
    [PAST_LIST_LENGTH] = "a list too long",
    [PAST_STRING_BYTES] = "a string too long",
    [PAST_HEAP] = "too many lists and strings",
    [PAST_HORIZON] = "the horizon",
};

/* Hands out the next part of a block; with no block, it only adds up their sizes. */
static void *part(char *block, size_t *used, size_t count, size_t size) {
    void *start = block ? block + *used : NULL;
    *used += (count * size / CACHE_LINE + 1) * CACHE_LINE;
    return start;
}

static size_t lay_out(Game *game, char *block) {
    const Program *program = game->program;
    size_t used = 0, cards = (size_t)program->deck.card_count;
    size_t values = (size_t)program->constant_count + (size_t)program->slot_count;
    game->slots = part(block, &used, values, sizeof(Value));
    game->ready_at = part(block, &used, cards, sizeof(int32_t));
    game->last_runs = part(block, &used, 8 * game_seen_bytes(program), sizeof(uint32_t));
    size_t card_blocks = (size_t)program->deck.card_block_count;
    game->known_cards = part(block, &used, card_blocks, sizeof(KnownCards));
    game->open = part(block, &used, card_blocks + 1, sizeof(CardSet));
    game->slot_filter_readings =
        part(block, &used, (size_t)program->deck.slot_filter_count, sizeof(SlotFilterReading));
    game->weights = part(block, &used, cards, sizeof(double));
    game->eligible = part(block, &used, cards + 1, sizeof(int32_t));
    game->offers = part(block, &used, LIMIT_OFFERS + 1, sizeof(int32_t));
    game->answers = part(block, &used, LIMIT_OFFERS + 1, sizeof(double));
    game->waiting = part(block, &used, LIMIT_TRIGGERS + 1, sizeof(Waiting));
    game->carried =
        part(block, &used, (LIMIT_TRIGGERS + 1) * (size_t)program->largest_inbox, sizeof(Value));
    game->text_buffer = part(block, &used, LIMIT_STRING_BYTES + 2, 1);
    game->heap = part(block, &used, program->fixed_list_size + HEAP_ROOM, sizeof(Value));
    game->spare_heap = part(block, &used, program->fixed_list_size + HEAP_ROOM, sizeof(Value));
    for (int i = 0; i < STACK_KINDS; i++)
        game->stacks[i] = part(block, &used, LIMIT_STACK, sizeof(Value));
    return used;
}

static Game *allocate(const Program *program, const Options *options) {
    /* Aligned, so that two threads' games never share a cache line. */
    Game *game = g_aligned_alloc0(sizeof(Game) / CACHE_LINE + 1, CACHE_LINE, CACHE_LINE);
    game->program = program;
    game->max_choices = game->choice_limit = options->max_choices;
    game->pause_turn = game->pause_time = NEVER;
    game->block = g_aligned_alloc(1, lay_out(game, NULL), CACHE_LINE);
    lay_out(game, game->block);
    memcpy(game->slots, program->start, (size_t)program->constant_count * sizeof(Value));
    game->slots += program->constant_count;
    game->store = (HeapView){&program->sets, program->words, program->fixed_lists, game->heap,
                             &game->state.heap_used};
    game->waiting[0] = (Waiting){INT32_MAX, -1};
    heap_init(game);
    eligible_init(game);
    counters_init(&game->counters, program);
    return game;
}

Game *game_new(const Program *program, const Options *options) {
    Game *game = allocate(program, options);
    if (!program->looks_ahead) return game;
    game->ahead = allocate(program, options);
    game->ahead->counters.mark = 1;
    return game;
}

void game_free(Game *game) {
    if (!game) return;
    game_free(game->ahead);
    counters_clear(&game->counters);
    g_aligned_free(game->block);
    g_aligned_free(game);
}

int32_t game_length(const Program *program, uint64_t key) {
    const Calendar *calendar = &program->calendar;
    Stream lengths = key_for(key, KEY_LENGTH, 0);
    uint32_t extra = pcg_below(&lengths, (uint32_t)(calendar->longest - calendar->shortest) + 1);
    return (calendar->shortest + (int32_t)extra) * calendar->turns_each;
}

void game_begin(Game *game, uint64_t key) {
    const Program *program = game->program;
    game->state = (GameState){
        .key = key,
        .future_key = key,
        .turn_key = key_for(key, KEY_TURN, 0),
        .at = program->entry,
        .script = -1,
        .length = game_length(program, key),
        .year = 1,
        .steps_left = LIMIT_STEPS,
        .deck_is_thin = game->state.deck_is_thin,
        .heap_used = program->fixed_list_size,
        .heap_tidy_at = program->fixed_list_size + HEAP_FIRST_TIDY,
    };
    memcpy(game->slots, program->start + program->constant_count,
           (size_t)program->slot_count * sizeof(Value));
    memset(game->ready_at, 0, (size_t)program->deck.card_count * sizeof(int32_t));
    game->ready_at[0] = NEVER;
    eligible_forget(game);
    memset(game->last_runs, 0, 8 * game_seen_bytes(program) * sizeof(uint32_t));
}

void game_parts(const Game *game, const GameState *state, GamePart *parts) {
    const Program *program = game->program;
    *parts++ = (GamePart){game->slots, (size_t)program->slot_count * sizeof(Value)};
    *parts++ = (GamePart){game->ready_at, (size_t)program->deck.card_count * sizeof(int32_t)};
    *parts++ = (GamePart){game->last_runs, 8 * game_seen_bytes(program) * sizeof(uint32_t)};
    *parts++ = (GamePart){game->waiting, ((size_t)state->waiting_count + 1) * sizeof(Waiting)};
    *parts++ =
        (GamePart){game_carried(game, 1),
                   (size_t)state->waiting_count * (size_t)program->largest_inbox * sizeof(Value)};
    *parts++ = (GamePart){game->offers, (size_t)state->offer_count * sizeof(int32_t)};
    *parts++ = (GamePart){game->answers, (size_t)state->offer_count * sizeof(double)};
    *parts++ = (GamePart){game->text_buffer, state->text_buffer_length};
    *parts++ = (GamePart){game->heap + program->fixed_list_size,
                          (state->heap_used - program->fixed_list_size) * sizeof(Value)};
    for (int i = 0; i < STACK_KINDS; i++)
        *parts++ = (GamePart){game->stacks[i], state->stack_heights[i] * sizeof(Value)};
}

void game_copy(Game *into, const Game *from) {
    GamePart sources[GAME_PARTS], targets[GAME_PARTS];
    into->state = from->state;
    eligible_forget(into);
    game_parts(from, &from->state, sources);
    game_parts(into, &from->state, targets);
    for (int i = 0; i < GAME_PARTS; i++)
        if (sources[i].size) memcpy(targets[i].start, sources[i].start, sources[i].size);
}

void game_list_seen(const Game *game, uint8_t *seen) {
    const uint32_t *runs = game->last_runs;
    for (uint8_t *end = seen + game_seen_bytes(game->program); seen < end; seen++, runs += 8) {
        unsigned bits = 0;
#pragma GCC unroll 8
        for (int i = 7; i >= 0; i--) bits += bits + (runs[i] > 0);
        *seen = (uint8_t)bits;
    }
}

void game_salt(Game *game, uint64_t salt) {
    GameState *state = &game->state;
    salt = mix(salt);
    state->future_key = key_for(state->future_key ^ salt, KEY_FORK, 0);
    state->turn_key = key_for(state->turn_key ^ salt, KEY_FORK, 0);
    state->script_key = key_for(state->script_key ^ salt, KEY_FORK, 0);
    state->dice = state->script_key;
}

void game_end(Game *game, OutcomeKind kind, const char *name) {
    game->state.over = true;
    game->state.end = (GameEnd){kind, name, .script = -1};
}

GameEnd game_failure(const Game *game, Fault fault, const CodePlace *site) {
    int32_t script = !site ? -1 : site->script ? site->script - 1 : game->state.script;
    return (GameEnd){fault < FIRST_LIMIT ? OUTCOME_FAULT : OUTCOME_LIMIT,
                     FAULT_NAMES[fault],
                     script,
                     site,
                     fault,
                     .detail = fault_detail(game, fault, site)};
}

void game_fail(Game *game, Fault fault, const CodePlace *site) {
    game->state.over = true;
    game->state.end = game_failure(game, fault, site);
}

OutcomePlace game_end_place(const Program *program, const GameEnd *end) {
    if (!end->site) return (OutcomePlace){"", "", 0};
    const char *scene =
        end->script < 0 ? "" : catalog_item(program->catalog, ITEM_SCENE, end->script)->id;
    return (OutcomePlace){scene, end->site->file, end->site->line};
}
