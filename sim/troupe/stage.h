/* The state of a troupe's games, for its own files. Arrays of TROUPE_LANES are by lane. */
#pragma once

#include "sim/troupe/cues.h"

#define INLINE __attribute__((always_inline)) static inline
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

typedef uint64_t Lanes; /* a bit for each */

#define ALL_LANES _Pragma("omp simd") for (int lane = 0; lane < TROUPE_LANES; lane++)
#define EACH_LANE(lane, lanes)                                                                     \
    for (uint64_t left_ = (lanes), lane; left_ && (lane = (uint64_t)__builtin_ctzll(left_), 1);    \
         left_ &= left_ - 1)

enum {
    LOG_ROOM = 1 << 13,
    MOST_WAITING = 64,
    MOST_REFRAINS = 8,
    RUN_TURN_BITS = 14, /* a logged run is its script, and then its turn */
    PICK_OPEN_SHIFT = 3,
    PICK_MENU_SHIFT = 11, /* a logged pick is its menu, its open options and the one taken */
    OPTION_SETS = 1 << PICK_MOST_OPTIONS,
};

/* What each game did, to be counted once it is known not to have been dropped. */
typedef struct {
    uint32_t lengths[TROUPE_LANES];
    uint32_t entries[LOG_ROOM][TROUPE_LANES + 16]; /* padded, to spread a lane over the cache */
} Log;

/* The runs of a hook that all lanes play together, which are evenly spaced and need no log. */
typedef struct {
    int32_t script, first_turn, last_turn, runs;
} Refrain;

/* The scenes of one draw that will come back. */
typedef struct {
    Lanes lanes;
    uint32_t cards[TROUPE_LANES];
} Cooling;

typedef struct {
    GameEnd end;
    int32_t turns_begun, points;
    Refrain refrains[MOST_REFRAINS];
} Exit;

struct Troupe {
    _Alignas(64) Stream dice[TROUPE_LANES];
    uint64_t keys[TROUPE_LANES], turn_keys[TROUPE_LANES];
    uint64_t whims[TROUPE_LANES];       /* stirred, it is the key of the script's next decision */
    uint32_t shut[TROUPE_LANES];        /* options of the coming menu */
    uint32_t runs_before[TROUPE_LANES]; /* this turn */
    int32_t lengths[TROUPE_LANES], next_dues[TROUPE_LANES], admissions[TROUPE_LANES];
    Call calls[TROUPE_LANES];
    uint8_t kinds[TROUPE_LANES]; /* the calls' lowest bytes, closer together */
    Value *values;
    Value *finals; /* each lane's slots, as its game ended */

    Lanes playing, dropped;
    Lanes to_clear; /* their letters, before their scripts are played */
    int32_t turn, turns_begun, season, year, points;
    Refrain refrains[MOST_REFRAINS];
    uint32_t refrains_in_turn;
    bool has_pressing; /* a trigger may be due as soon as its script ends */
    Habit habit;
    uint32_t most_picks;

    Lanes *ready;     /* by card */
    Cooling *cooling; /* by draw */
    int32_t draws_made, draws_cooled, draws_in_turn;
    int64_t draws, loans;

    const Program *program;
    CueBook book;
    Game *understudy; /* takes on a lane's variables, for the rare things that the machine does */
    uint8_t open_counts[OPTION_SETS], nth_open[OPTION_SETS][PICK_MOST_OPTIONS];
    uint64_t open_bytes[OPTION_SETS]; /* as menu_add takes them */
    Exit exits[TROUPE_LANES];
    int32_t waiting_counts[TROUPE_LANES];
    Waiting waiting[TROUPE_LANES][MOST_WAITING + 1]; /* as a Game has them */
    Log runs, picks, counts;
};

static inline Value *stage_row(const Troupe *troupe, int32_t slot) {
    return troupe->values + troupe->book.rows[slot];
}

static inline Value *stage_finals(const Troupe *troupe, uint64_t lane) {
    return troupe->finals + lane * (uint64_t)troupe->program->slot_count;
}

static inline void stage_drop(Troupe *troupe, uint64_t lane) {
    troupe->playing &= ~(UINT64_C(1) << lane);
    troupe->dropped |= UINT64_C(1) << lane;
}

/* False if the lane had to be dropped. */
static inline bool stage_log(Troupe *troupe, Log *log, uint64_t lane, uint32_t entry) {
    uint32_t length = log->lengths[lane];
    if (UNLIKELY(length == LOG_ROOM)) {
        stage_drop(troupe, lane);
        return false;
    }
    log->entries[length][lane] = entry;
    log->lengths[lane] = length + 1;
    return true;
}

static inline void stage_call(Troupe *troupe, Call call, uint64_t lane) {
    troupe->calls[lane] = call;
    troupe->kinds[lane] = (uint8_t)call;
}

/* The same as `stir`, in multiplications that vectors have. */
static inline uint64_t stir_in_halves(uint64_t key) {
    uint64_t other = key ^ STIRRER, a = key >> 32, b = key & UINT32_MAX, c = other >> 32,
             d = other & UINT32_MAX;
    uint64_t lowest = b * d, middle = a * d + (lowest >> 32),
             crossed = b * c + (middle & UINT32_MAX);
    return (a * c + (middle >> 32) + (crossed >> 32)) ^ (crossed << 32 | (lowest & UINT32_MAX));
}

static inline void stage_key_dice(Troupe *troupe, uint64_t lane, uint64_t name_hash) {
    uint64_t key = troupe->dice[lane] = stir(troupe->turn_keys[lane] ^ name_hash);
    troupe->whims[lane] = key + key_offset(KEY_CHOOSER, 0);
}

/* What to add to a script's hash if it has run in this turn already. */
uint64_t stage_second_run(const Troupe *troupe, uint64_t lane, int32_t script);

/* Begins a script as turns_begin_script does, for solos_play to play. */
INLINE void stage_cue_script(Troupe *troupe, uint64_t lane, int32_t script) {
    const Role *role = &troupe->book.roles[script];
    uint64_t name_hash = role->name_hash;
    if (role->may_run_again) name_hash += stage_second_run(troupe, lane, script);
    if (!stage_log(troupe, &troupe->runs, lane,
                   (uint32_t)script << RUN_TURN_BITS | (uint32_t)troupe->turn))
        return;
    stage_key_dice(troupe, lane, name_hash);
    stage_call(troupe, role->first, lane);
    troupe->to_clear |= (Lanes)role->clears_letters << lane;
}

/* Whether a branch jumps. In a test of equality, one of the values `is_equal_by_bits`. */
static inline bool branch_is_taken(Op op, Value left, Value right) {
    bool holds = op <= OP_UNLESS        ? value_is_true(left)
                 : op <= OP_UNLESS_LESS ? left.number < right.number
                 : op <= OP_UNLESS_AT_MOST
                     ? left.number <= right.number
                     : (left.number == right.number) | (left.bits == right.bits);
    return holds != (op - OP_IF) % 2;
}

/* What ADD to EQUAL work out. */
static inline double worked_out(Op op, Value left, Value right) {
    if (op < OP_LESS) return arithmetic(op, left.number, right.number) + 0.0;
    return branch_is_taken(OP_IF_LESS + 2 * (op - OP_LESS), left, right);
}

void stage_end_game(Troupe *troupe, uint64_t lane, OutcomeKind kind, const char *name);
/* The understudy, with the lane's variables and place in the calendar. */
Game *stage_lend(Troupe *troupe, uint64_t lane);

/* Clears the letters in the lanes `to_clear`. */
void stage_clear_letters(Troupe *troupe);

/* Begins and plays a hook that is `in_chorus`, in every lane that is playing. */
void chorus_play(Troupe *troupe, int32_t script);
/* Plays the lanes that have been called, each to the end of its script. */
void solos_play(Troupe *troupe);
/* Puts back the scenes that have cooled by this turn. */
void draws_begin_turn(Troupe *troupe);
/* Makes the turn's draw with that number in every lane, and cues the scenes. */
void draws_make(Troupe *troupe, int32_t number);
