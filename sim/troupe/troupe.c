/* Takes all lanes through the calendar together. */
#include "model/vectors.h"
#include "sim/machine.h"
#include "sim/menus.h"
#include "sim/troupe/stage.h"
#include "sim/turns.h"

#include <string.h>

enum {
    CACHE_LINE = 64,
    /* Past these, the machine alone is faster. */
    GAMES_FOR_A_DROP = 3,
    DRAWS_FOR_A_LOAN = 8,
};

INLINE void fill_row(Value *row, Value value) {
    for (int lane = 0; lane < TROUPE_LANES; lane++) row[lane] = value;
}

static void list_options(Troupe *troupe) {
    for (unsigned open = 0; open < OPTION_SETS; open++) {
        troupe->open_bytes[open] = option_bytes(open);
        for (uint8_t option = 0; option < (uint8_t)PICK_MOST_OPTIONS; option++)
            if (open >> option & 1) troupe->nth_open[open][troupe->open_counts[open]++] = option;
    }
}

Troupe *troupe_new(const Program *program, const Options *options) {
    CueBook book;
    if (!cue_book_write(&book, program)) {
        cue_book_clear(&book);
        return NULL;
    }
    /* The logs are left as they come, so that only the parts in use take memory. */
    Troupe *troupe = g_aligned_alloc(1, sizeof(Troupe), CACHE_LINE);
    memset(troupe, 0, offsetof(Troupe, runs));
    troupe->program = program;
    troupe->book = book;
    troupe->most_picks = (uint32_t)MIN(options->max_choices, LOG_ROOM);
    troupe->values = g_aligned_alloc((gsize)program->slot_count + book.constants->len,
                                     TROUPE_LANES * sizeof(Value), CACHE_LINE);
    for (guint i = 0; i < book.constants->len; i++)
        fill_row(troupe->values + ((gsize)program->slot_count + i) * TROUPE_LANES,
                 g_array_index(book.constants, Value, i));
    troupe->finals = g_new(Value, (gsize)program->slot_count * TROUPE_LANES);
    troupe->ready = g_new(Lanes, (gsize)program->deck.card_count);
    troupe->cooling = g_new(Cooling, LOG_ROOM);
    memset(troupe->kinds, CUE_DONE, sizeof troupe->kinds);
    troupe->understudy = game_new(program, options);
    game_begin(troupe->understudy, 0);
    list_options(troupe);
    return troupe;
}

void troupe_free(Troupe *troupe) {
    if (!troupe) return;
    cue_book_clear(&troupe->book);
    game_free(troupe->understudy);
    g_aligned_free(troupe->values);
    g_free(troupe->finals);
    g_free(troupe->ready);
    g_free(troupe->cooling);
    g_aligned_free(troupe);
}

uint64_t stage_second_run(const Troupe *troupe, uint64_t lane, int32_t script) {
    uint32_t length = troupe->runs.lengths[lane], turn = (uint32_t)troupe->turn;
    for (uint32_t i = length; i-- > 0;) {
        uint32_t run = troupe->runs.entries[i][lane];
        if (run % (1U << RUN_TURN_BITS) != turn) break;
        if (run >> RUN_TURN_BITS == (uint32_t)script)
            return (length + 1 - troupe->runs_before[lane] + troupe->refrains_in_turn) * GOLDEN;
    }
    return 0;
}

void stage_end_game(Troupe *troupe, uint64_t lane, OutcomeKind kind, const char *name) {
    Exit *exit = &troupe->exits[lane];
    *exit = (Exit){{kind, name, -1, NULL}, troupe->turns_begun, .points = troupe->points};
    for (int32_t slot = 0; slot < troupe->program->slot_count; slot++)
        stage_finals(troupe, lane)[slot] = stage_row(troupe, slot)[lane];
    memcpy(exit->refrains, troupe->refrains, sizeof exit->refrains);
    troupe->playing &= ~(UINT64_C(1) << lane);
}

void stage_clear_letters(Troupe *troupe) {
    Lanes lanes = troupe->to_clear;
    troupe->to_clear = 0;
    if (!lanes) return;
    Value *first = stage_row(troupe, troupe->program->first_letter);
    int32_t count = troupe->program->letter_count * TROUPE_LANES;
    if (lanes == troupe->playing) {
        memset(first, 0, (size_t)count * sizeof(Value));
        return;
    }
    EACH_LANE(lane, lanes)
    for (int32_t i = 0; i < count; i += TROUPE_LANES) (first + lane)[i].bits = 0;
}

static void copy_variables(const Troupe *troupe, uint64_t lane, Game *game) {
    for (int32_t slot = 0; slot < troupe->program->slot_count; slot++)
        game->slots[slot] = stage_row(troupe, slot)[lane];
}

Game *stage_lend(Troupe *troupe, uint64_t lane) {
    Game *game = troupe->understudy;
    copy_variables(troupe, lane, game);
    game->state.over = false;
    game->state.turn = troupe->turn;
    game->state.turn_key = troupe->turn_keys[lane];
    return game;
}

static void begin_games(Troupe *troupe, const uint64_t *keys, int count) {
    const Program *program = troupe->program;
    troupe->playing = UINT64_MAX >> (TROUPE_LANES - count);
    troupe->dropped = 0;
    troupe->turn = troupe->turns_begun = troupe->season = troupe->points = 0;
    troupe->year = 1;
    troupe->draws_made = troupe->draws_cooled = 0;
    troupe->refrains_in_turn = 0;
    memset(troupe->refrains, 0, sizeof troupe->refrains);
    troupe->draws = troupe->loans = 0;
    for (int32_t slot = 0; slot < program->slot_count; slot++)
        fill_row(stage_row(troupe, slot),
                 without_minus_zero(program->start[program->constant_count + slot]));
    memset(troupe->ready, 0xFF, (size_t)program->deck.card_count * sizeof(Lanes));
    troupe->ready[0] = 0;
    for (int lane = 0; lane < count; lane++) {
        troupe->keys[lane] = keys[lane];
        troupe->turn_keys[lane] = key_for(keys[lane], KEY_TURN, 0);
        troupe->dice[lane] = 0;
        troupe->whims[lane] = key_offset(KEY_CHOOSER, 0);
        troupe->lengths[lane] = game_length(program, keys[lane]);
        troupe->waiting[lane][0] = (Waiting){troupe->next_dues[lane] = INT32_MAX, -1};
        troupe->waiting_counts[lane] = troupe->admissions[lane] = 0;
        troupe->shut[lane] = troupe->runs_before[lane] = 0;
        troupe->runs.lengths[lane] = troupe->picks.lengths[lane] = troupe->counts.lengths[lane] = 0;
    }
}

/* Those that are playing, and whose number is at most `most`. */
WITH_VECTORS static Lanes lanes_up_to(const Troupe *troupe, const int32_t *numbers, int32_t most) {
    Lanes lanes = 0;
#pragma omp simd reduction(| : lanes)
    for (uint64_t lane = 0; lane < TROUPE_LANES; lane++)
        lanes |= (Lanes)(numbers[lane] <= most) << lane;
    return lanes & troupe->playing;
}

WITH_VECTORS static void begin_turn(Troupe *troupe) {
    const Calendar *calendar = &troupe->program->calendar;
    EACH_LANE(lane, lanes_up_to(troupe, troupe->lengths, troupe->turns_begun))
    stage_end_game(troupe, lane, OUTCOME_TIME, "time");
    if (!troupe->playing) return;
    troupe->turn = troupe->turns_begun++;
    troupe->season = troupe->turn % calendar->seasons;
    troupe->year = troupe->turn / calendar->seasons + 1;
    fill_row(stage_row(troupe, SLOT_YEAR), value_number(troupe->year));
    fill_row(stage_row(troupe, SLOT_TURN), value_number(troupe->turn));
    fill_row(stage_row(troupe, SLOT_SEASON), calendar->season_names[troupe->season]);
    uint64_t offset = key_offset(KEY_TURN, (uint64_t)troupe->turns_begun);
    ALL_LANES troupe->turn_keys[lane] = stir_in_halves(troupe->keys[lane] + offset);
    memcpy(troupe->runs_before, troupe->runs.lengths, sizeof troupe->runs_before);
    troupe->refrains_in_turn = 0;
    memset(troupe->admissions, 0, sizeof troupe->admissions);
    draws_begin_turn(troupe);
}

/* Cues a hook or a triggered script, if its condition holds. */
static bool admit(Troupe *troupe, uint64_t lane, int32_t script) {
    if (troupe->book.roles[script].has_condition) {
        Game *game = stage_lend(troupe, lane);
        game->state.admissions = troupe->admissions[lane]++;
        bool holds = turns_admit(game, script);
        if (game->state.over) stage_drop(troupe, lane);
        if (!holds) return false;
    }
    stage_cue_script(troupe, lane, script);
    return true;
}

static void play_due(Troupe *troupe, int32_t turn) {
    for (Lanes due; (due = lanes_up_to(troupe, troupe->next_dues, turn));) {
        EACH_LANE(lane, due) {
            const Waiting *next = &troupe->waiting[lane][troupe->waiting_counts[lane]--];
            troupe->next_dues[lane] = next[-1].due;
            if (!admit(troupe, lane, next->script))
                stage_log(troupe, &troupe->counts, lane,
                          (uint32_t)troupe->program->scripts[next->script].counter + SCENE_DROPPED);
        }
        solos_play(troupe);
    }
    troupe->has_pressing = false;
}

static void play_cued(Troupe *troupe) {
    solos_play(troupe);
    if (troupe->has_pressing) play_due(troupe, -1);
}

static void play_hook(Troupe *troupe, int32_t script) {
    const Role *role = &troupe->book.roles[script];
    Refrain *refrain = troupe->refrains, *end = refrain + MOST_REFRAINS;
    while (refrain < end && refrain->runs && refrain->script != script) refrain++;
    if (!troupe->book.in_chorus[script] || role->may_run_again || refrain == end) {
        EACH_LANE(lane, troupe->playing) admit(troupe, lane, script);
        play_cued(troupe);
        return;
    }
    *refrain = (Refrain){script, refrain->runs ? refrain->first_turn : troupe->turn, troupe->turn,
                         refrain->runs + 1};
    troupe->refrains_in_turn++;
    chorus_play(troupe, script);
}

typedef struct {
    double *values;
    size_t stride;
    int count;
} Samples;

WITH_VECTORS static void sample(Troupe *troupe, Samples samples) {
    const Program *program = troupe->program;
    const Catalog *catalog = program->catalog;
    if (troupe->turns_begun > 0 && troupe->year != troupe->points * catalog->point_stride) return;
    double *first =
        samples.values + (size_t)catalog_cell(catalog, troupe->points++, 0) * samples.stride;
    int64_t needs_machine = 0;
    for (guint i = 0; i < catalog->tracked->len && !needs_machine; i++) {
        if ((needs_machine = program->tracked[i].routine != NO_ROUTINE)) break;
        const Value *row = stage_row(troupe, program->tracked[i].slot);
        double *into = first + i * samples.stride;
#pragma omp simd reduction(| : needs_machine)
        for (int lane = 0; lane < samples.count; lane++) {
            into[lane] = row[lane].number + 0.0;
            needs_machine |= isnan(row[lane].number) != 0;
        }
    }
    if (!needs_machine) return;
    EACH_LANE(lane, troupe->playing)
    machine_sample(stage_lend(troupe, lane), first + lane, samples.stride);
}

/* Returns the address of the calendar instruction that ends it. */
static int32_t play_stretch(Troupe *troupe, int32_t address) {
    EACH_LANE(lane, troupe->playing) stage_call(troupe, troupe->book.calls[address], lane);
    solos_play(troupe);
    if (troupe->has_pressing) EACH_LANE(lane, troupe->playing) stage_drop(troupe, lane);
    while (!op_is_of_calendar(troupe->program->code[address].op)) address++;
    return address;
}

/* Returns the next address. */
static int32_t play_calendar(Troupe *troupe, int32_t address, Samples samples) {
    const Instruction *at = &troupe->program->code[address];
    switch (at->op) {
    case OP_TURN: begin_turn(troupe); break;
    case OP_HOOK: play_hook(troupe, at->a); break;
    case OP_DUE: play_due(troupe, troupe->turn); break;
    case OP_DRAW:
        if (troupe->draws_made == LOG_ROOM) {
            EACH_LANE(lane, troupe->playing) stage_drop(troupe, lane);
            break;
        }
        draws_make(troupe, at->a);
        play_cued(troupe);
        break;
    case OP_MID_YEAR:
        return troupe->season + 1 < troupe->program->calendar.seasons ? at->c : address + 1;
    case OP_SAMPLE: sample(troupe, samples); break;
    case OP_JUMP: return at->c;
    default: return play_stretch(troupe, address);
    }
    return address + 1;
}

bool troupe_play(Troupe *troupe, const uint64_t *keys, int count, Habit habit, double *samples,
                 size_t sample_stride) {
    troupe->habit = habit;
    troupe->has_pressing = false;
    begin_games(troupe, keys, count);
    for (int32_t address = troupe->program->entry; troupe->playing;)
        address = play_calendar(troupe, address, (Samples){samples, sample_stride, count});
    int dropped = __builtin_popcountll(troupe->dropped);
    return (dropped - 1) * GAMES_FOR_A_DROP <= count &&
           troupe->loans * DRAWS_FOR_A_LOAN <= troupe->draws;
}
