/* The state of one game. It lies in one block that is allocated once and used for game after game,
 * and holds no pointer into itself, so a fork is a copy of the parts in use. */
#pragma once

#include "model/limits.h"
#include "model/tally/trails.h"
#include "model/value/heap_view.h"
#include "sim/vm/counters.h"
#include "sim/vm/pcg.h"

/* What can stop a game short: a bug in its scripts (FAULT_), or a limit that it passed (PAST_). */
typedef enum {
    NO_FAULT,
    FAULT_DIVISION,
    FAULT_NOT_A_NUMBER,
    FAULT_TOO_LARGE,
    FAULT_ROOT,
    FAULT_LOGARITHM,
    FAULT_POWER,
    FAULT_NOT_A_LIST,
    FAULT_NO_FIELDS,
    FAULT_VOID,
    FAULT_TYPES,
    FAULT_PLACE_AS_CONDITION,
    FAULT_NO_SUCH_LIST,
    FAULT_NO_SUCH_ITEM,
    FAULT_RANDOM_RANGE,
    FAULT_DEAD_END,
    FIRST_LIMIT,
    PAST_STEPS = FIRST_LIMIT,
    PAST_SCRIPTS,
    PAST_JUMPS,
    PAST_RUN_DEPTH,
    PAST_CALL_DEPTH,
    PAST_CHOICES,
    PAST_TRIGGERS,
    PAST_OFFERS,
    PAST_ENTITIES,
    PAST_DIE_SIDES,
    PAST_LIST_LENGTH,
    PAST_STRING_BYTES,
    PAST_HEAP,
    PAST_HORIZON, /* only pauses a fork */
    FAULT_KINDS,
} Fault;

/* What a fault met, in words that are static. Any may be NULL. */
typedef struct {
    const char *sign, *left, *right;
    SourceLine caller;
} FaultDetail;

typedef struct {
    OutcomeKind kind;
    const char *name;      /* this and the site belong to the program, or are static */
    int32_t script;        /* where there was a fault, or -1 */
    const CodePlace *site; /* likewise, or NULL */
    Fault fault;
    FaultDetail detail;
    SceneTrail trail; /* of an ending */
} GameEnd;

typedef struct {
    int32_t due; /* a turn, or -1 for as soon as the present script ends */
    int32_t script;
} Waiting;

enum { LAST_RUN_TURN = 4 };
enum { MENU_BUILT_IN_PLAY = -1 };

/* The stack, and the copies of it that wait for a thread to end or a choice to be made. */
typedef enum { STACK_CALLS, STACK_THREADS, STACK_GATHERED, STACK_KINDS } Stack;

/* What decides whether a newline would end the present line of text (lookahead.c). */
typedef struct {
    uint32_t silent_calls; /* the innermost functions that have said nothing yet */
    bool has_piece, ends_in_newline, is_glued;
    bool glue_lasts; /* a tag follows the glue, so that later text does not use it up */
} LineOutline;

/* Everything of a game's state that is not an array. */
typedef struct {
    uint64_t key;        /* the random key for what is settled for the whole game */
    uint64_t future_key; /* the same, until a fork is salted */
    uint64_t turn_key, script_key;
    Stream dice;
    uint64_t words_drawn;
    uint64_t
        varied_passages; /* read so far, which keys the dice for counting the next one's variants */
    int32_t at;          /* the next instruction */
    int32_t resume;      /* where the calendar goes on when the script ends */
    int32_t script;      /* or -1 */
    int32_t turn, turns_begun, length, season, year;
    int32_t steps_left, scripts_run, admissions; /* in this turn */
    int32_t choices, choices_in_script;
    int32_t cooldown; /* in turns, where it is worked out in play; added to a card's own */
    int32_t waiting_count, offer_count;
    uint32_t jumps, jumps_since; /* the count began when turns and choices added up to this */
    int32_t menu;                /* that is being put to the player, or MENU_BUILT_IN_PLAY */
    int32_t points;              /* sampled so far */
    int32_t times_reached;       /* by the story's own clock: its highest reading, plus 1 */
    uint32_t serial;             /* of the newest entity */
    uint32_t heap_used, heap_tidy_at;
    uint32_t text_buffer_length;    /* 0 unless a string is being built */
    uint32_t story_seed, last_draw; /* the seed counts only once the story has `seeded` itself */
    bool seeded;
    bool over;
    bool deck_is_thin; /* as last seen. It changes how a draw is made, and never what is drawn */
    bool must_stop;    /* the watcher has asked for a stop that is still to come */
    uint8_t arriving;  /* for a watcher: LINK_DRAW or LINK_HOOK while one is under way, else 0 */
    GameEnd end;
    SceneTrail trail;
    int32_t trail_turn, trail_resume;    /* `turn` and `resume` as they were when the trail began */
    uint32_t stack_heights[STACK_KINDS]; /* values in each */
    uint32_t depth;                      /* of the calls on the stack */
    uint32_t fallback;                   /* where the first one's copy of the stack ends */
    int32_t fallback_count;
    LineOutline line;
    uint32_t remembered[MEMO_WORDS]; /* a bit for each memo that is up to date */
} GameState;

typedef struct Jit Jit;

/* A habit is a chooser so simple that the machine applies it without stopping at the menu. */
typedef enum { HABIT_NONE, HABIT_RANDOM, HABIT_FIRST } Habit;

typedef struct Game {
    GameState state;
    Value *slots;        /* constants lie before slot 0 */
    int32_t *ready_at;   /* by card: the first turn on which it can be drawn */
    uint32_t *last_runs; /* by script: a turn times LAST_RUN_TURN, plus how often it ran, up to 2 */
    Waiting *waiting;    /* from index 1, latest first; index 0 is never due */
    Value *carried;      /* along `waiting`: a row of the program's `largest_inbox` for each */
    int32_t *offers;     /* of the present menu */
    double *answers;     /* along the offers of an input */
    Value *heap, *spare_heap;
    uint8_t *text_buffer; /* the strings that are being built */

    /* What draws keep for one another. It follows from the state, so a fork does not copy it. */
    struct SlotFilterReading *slot_filter_readings;
    struct KnownCards *known_cards; /* by card block */
    int32_t cards_known_at;         /* the turn to which they are up to date, or -1 */
    uint64_t *open;                 /* the eligible cards, as bits */
    double *weights;                /* scratch for a draw, by card */
    int32_t *eligible;              /* likewise: a list of cards */
    struct {
        uint64_t cards, refused; /* as bits: those still to ask, and those that have said no */
        const void **entries;    /* of their routines */
    } asking;                    /* for jit_ask */

    /* How the game is played, which a fork does not copy. */
    const Program *program;
    const Jit *jit;              /* may be NULL */
    const struct Game *previous; /* in its career, as it ended; or NULL */
    HeapView store;              /* its own heap and the program's tables, as operators see them */
    Value verdict;               /* the result of a typed test, or of a routine */
    Counters counters;
    double *samples; /* by cell; NULL to take none */
    Habit habit;
    int32_t max_choices; /* it stops at a menu after this many; at `choice_limit` that ends it */
    int32_t choice_limit;
    int32_t pause_turn; /* the machine stops before it begins this turn */
    int32_t pause_time; /* and for good at the first menu that the story's clock puts this late */
    void *block;
    struct GenerationLog *generations; /* NULL to record none */
    struct DeckSurvey *deck_survey;    /* NULL unless its draws are being counted */
    struct LinkWatcher *watcher;       /* may be NULL */
    struct Game *ahead; /* a copy to look ahead in, if the program does and this is not one */
    Value *stacks[STACK_KINDS]; /* part of the state, but last since most games have none */
} Game;

Game *game_new(const Program *program, const Options *options);
void game_free(Game *game);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Game, game_free)

/* In turns, of the game with that key. */
int32_t game_length(const Program *program, uint64_t key);
/* Resets the game to the program's starting state. All of its luck follows from the key. */
void game_begin(Game *game, uint64_t key);

/* One of a game's arrays, as far as it is in use. */
typedef struct {
    void *start;
    size_t size;
} GamePart;

enum { GAME_PARTS = 9 + STACK_KINDS };

/* Lists the arrays that a game in that state uses. With the state, they are all that a copy needs.
 */
void game_parts(const Game *game, const GameState *state, GamePart *parts);
void game_copy(Game *into, const Game *from);
/* Changes the game's random keys, so that it meets other dice than the game that it was copied
 * from. */
void game_salt(Game *game, uint64_t salt);

void game_end(Game *game, OutcomeKind kind, const char *name);
/* How the game would end if it had this fault now. */
GameEnd game_failure(const Game *game, Fault fault, const CodePlace *site);
void game_fail(Game *game, Fault fault, const CodePlace *site);

/* The place of a fault or limit, as an Outcome has it. */
typedef struct {
    const char *scene, *file;
    int32_t line;
} OutcomePlace;

OutcomePlace game_end_place(const Program *program, const GameEnd *end);

/* The random stream from which a chooser decides the present menu. It is apart from the dice, so
 * choosing never changes a roll. */
static inline Stream game_whim(const Game *game) {
    return key_for(game->state.script_key, KEY_CHOOSER, (uint64_t)game->state.choices_in_script);
}

/* Rolls a die whose number of sides is only known in play. */
static inline Fault game_roll(Stream *stream, Value sides, Value *result) {
    if (!value_is_number(sides)) return FAULT_NOT_A_NUMBER;
    if (sides.number >= LIMIT_DIE_SIDES + 1.0) return PAST_DIE_SIDES;
    *result = value_number(sides.number < 1 ? 0 : pcg_below(stream, (uint32_t)sides.number) + 1);
    return NO_FAULT;
}

/* A memo's value and steps, as MEMO_VALUE and MEMO_STEPS index them. */
static inline int32_t memo_slot(const Program *program, int32_t memo) {
    return program->first_memo_slot + memo * MEMO_SLOTS;
}

static inline uint32_t memo_word(int32_t memo) { return (uint32_t)memo / MEMOS_IN_A_WORD; }
static inline uint32_t memo_bit(int32_t memo) { return 1U << (uint32_t)memo % MEMOS_IN_A_WORD; }

/* The inbox that was queued with the trigger at that place in `waiting`. */
static inline Value *game_carried(const Game *game, int32_t place) {
    return game->carried + (size_t)place * (size_t)game->program->largest_inbox;
}

static inline bool game_saw(const Game *game, int32_t script) {
    return game->last_runs[script] != 0;
}

/* Writes a bit for each script that has begun, as Rows has them. */
void game_list_seen(const Game *game, uint8_t *seen);

static inline size_t game_seen_bytes(const Program *program) {
    return ((size_t)program->script_count + 7) / 8;
}
