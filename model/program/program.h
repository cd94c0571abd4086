/* A compiled game: the one form that every language becomes. It is read-only, and shared by all the
 * threads that play it. */
#pragma once

#include "model/program/catalog.h"
#include "model/util/hints.h"
#include "model/program/instructions.h"
#include "model/program/debug_info.h"
#include "model/program/options.h"
#include "model/program/scan.h"
#include "model/value/sets.h"
#include "model/program/chooser_code.h"
#include "model/program/story_graph.h"

/* A routine is code that works out one value and changes nothing. It is named by its address. */
enum { NO_ROUTINE = -1 };

/* Slots that the machine itself fills. */
enum { SLOT_YEAR, SLOT_TURN, SLOT_SEASON, SLOT_SUBJECT, SLOTS_FIXED };

typedef struct {
    const char *file;
    int32_t line; /* 0 where there is none */
} SourceLine;

/* When BETWEEN, ANY_ITEM and SHUFFLE use the subtractive generator. */
typedef enum { SEEDS_NEVER, SEEDS_ALWAYS, SEEDS_ONCE_SET } StorySeeds;

typedef struct {
    const char *file; /* "" where there is none */
    int32_t line;
    int32_t script;    /* plus one; or 0 where it is whichever began last */
    SourceLine caller; /* the outermost call of the function that is written out here */
} CodePlace;

/* One option of a menu. */
typedef struct {
    Clause guard;
    int32_t counter;
    int32_t target; /* where play goes on if it is chosen */
} Offer;

/* The rest of an offer, which a batch seldom reads. */
typedef struct {
    int32_t response; /* in the catalog */
    int32_t number;   /* by which advice recommends it */
    int32_t label;    /* a routine, in a narrating program; the answer is in SLOT_SUBJECT */
} OfferNote;

typedef struct {
    int32_t first_offer, offer_count;
    int32_t first_advice, advice_count; /* in the order in which lines are handed out */
    /* A short menu is counted a byte for each offer, which is quicker (sim/vm/counters.h). */
    bool is_short;
    uint8_t guarded; /* of a short menu: a bit for each offer that has a guard */
} Menu;

enum { SHORT_MENU_OFFERS = 8 };

/* Its routines find the adviser in SLOT_SUBJECT. */
typedef struct {
    /* A first test of one of the adviser's fields, as in `[Combat >= 3 AND ...]`, is kept apart
     * from the rest of the condition. The clause's slot is the field's column. */
    Clause field_test;
    int32_t condition;    /* a routine for the rest, or NO_ROUTINE */
    bool is_impersonal;   /* that routine gives the same answer for every adviser */
    bool fits_anyone;     /* it has no condition at all */
    int32_t skill;        /* a routine for how well an adviser knows the matter, or NO_ROUTINE */
    int32_t skill_column; /* if that routine only reads a field; otherwise -1 */
    int32_t text;         /* in a narrating program */
    uint16_t recommends;  /* bit n for response number n */
    bool priority;
} AdviceLine;

/* Scripts run along the catalog's scenes. */
typedef struct {
    uint64_t name_hash;
    int32_t entry;
    int32_t condition; /* a routine, or NO_ROUTINE */
    int32_t counter;
    int32_t first_menu;
    bool clears_letters;
} ScriptCode;

/* The first clauses of a scene's condition, in one cache line. */
enum { CARD_CLAUSES = 3 };
typedef struct {
    uint64_t low[CARD_CLAUSES], span[CARD_CLAUSES];
    int32_t slot[CARD_CLAUSES];
    bool settled; /* its clauses alone decide it, and its weight is a whole number of tickets */
} Card;

/* A condition that only rolls once, such as `d6 = 1` or `Chance(0.3)`. Conditions of scenes often
 * end so, and the deck can work these out with no call and no branch. */
typedef struct {
    uint32_t sides;   /* 0 for a real number from 0 up to 1 */
    double low, high; /* it holds if the roll, counted from 0, lies from `low` to `high` */
} SingleRoll;

typedef struct {
    double weight;     /* if there is a routine for it, the most that it can be */
    int32_t weigh;     /* a routine, or NO_ROUTINE */
    int32_t condition; /* a routine for what the card's clauses leave over, or NO_ROUTINE */
    int32_t cooldown;  /* in turns; NEVER for a scene that comes once */
    bool watched;      /* it has no tickets, and is looked at in every draw */
} CardRule;

enum { NEVER = 1 << 30, LETTER_BLOCK = 4 };

/* A dart is a number of this many bits, and lands on the place that is its quotient by `width`. */
enum { PROBE_BITS = 21, PROBES_AT_ONCE = 6 };

/* A set of cards that follow each other in the deck's `order`, with a bit for each. */
typedef uint64_t CardSet __attribute__((vector_size(16)));
enum { CARD_SET_WORDS = 2, CARDS_IN_A_CARD_BLOCK = 64 * CARD_SET_WORDS };

static inline CardSet card_set_of(int32_t place) {
    CardSet set = {0};
    set[place / 64] = UINT64_C(1) << place % 64;
    return set;
}

/* What one slot's value rules out, among a packet of cards. */
typedef struct {
    int32_t slot, count;
    uint64_t *ranks; /* rising from 0: those at which the answer may change */
    CardSet *passes; /* from each: a bit for each card whose clauses on the slot hold */
} SlotFilter;

/* The slots that cards read are dealt into this many groups. A word of the memos' bits says which
 * groups are unchanged since the last draw. */
enum { DECK_INPUTS = 32, DECK_MEMO_WORD = 0 };

typedef struct {
    CardSet *by_season;       /* the cards that each season leaves in */
    SlotFilter *slot_filters; /* for the slots that several of its cards test */
    int32_t slot_filter_count;
    CardSet unfiltered;    /* those with a clause that no sieve covers */
    CardSet with_routines; /* for their conditions */
    /* The optimizer fills in the rest. */
    CardSet single_rolls;         /* those whose routine is no more than a SingleRoll */
    CardSet followed;             /* those whose answer stands until one of their inputs changes */
    CardSet readers[DECK_INPUTS]; /* those that read each group of inputs */
} CardBlock;

/* Scenes hold tickets in a table, in proportion to their weight (docs/internals/randomness.md). */
typedef struct {
    int32_t card_count; /* card n is script n - 1; card 0 is a blank, which fills empty places */
    Card *cards;
    int32_t *order, size; /* the cards that are in the deck, by their names' hashes */
    CardBlock *card_blocks;
    int32_t card_block_count, slot_filter_count; /* of sieves in all the packets */
    CardRule *rules;
    SingleRoll *single_rolls; /* by card */
    int32_t *positions;       /* by card: its place in `order`; for the blank, one past them all */
    int32_t *watched, watched_count;
    uint32_t *tickets;       /* the card at each place */
    uint8_t *ticket_numbers; /* which of its card's tickets each is */
    uint32_t width;
    uint64_t reciprocal;    /* of the width, rounded up, in units of 2^-42: exact for any dart */
    double unit;            /* the weight of one ticket */
    uint32_t most_handfuls; /* before a draw falls back on looking at every card */
    bool counts_reads;      /* some card's routines count, so it matters how often they are run */
} Deck;

typedef struct {
    const char *name;
    int32_t first_row, most;
    int32_t list;   /* the slot that holds all of them */
    int32_t cursor; /* the slot that holds where to look for a free row */
} Kind;

enum { PLAYER_ROW = 1 };

/* A field is a column of slots with one row for each entity. Row 0 is nobody's, and stays 0. */
typedef struct {
    int32_t row_count;
    int32_t identities;               /* the column of the entities themselves */
    int32_t present;                  /* the column that is 1 until an entity is removed */
    int32_t names;                    /* the column by which they print */
    int32_t first_field, field_count; /* the columns that follow one another from that slot */
    int32_t *row_kinds;               /* -1 for a row of no kind */
    Kind *kinds;
    int32_t kind_count;
} Entities;

typedef struct {
    int32_t seasons; /* turns in a year: 1 where there are no seasons */
    Value *season_names;
    /* A game lasts from `shortest` to `longest` times `turns_each` turns. */
    int32_t shortest, longest, turns_each;
} Calendar;

typedef struct {
    int32_t routine;
    int32_t slot; /* read directly if there is no routine */
} TrackedCode;

typedef struct {
    int32_t routine, year; /* as a Gauge has it */
    bool is_condition;
} GaugeCode;

/* Something that a player wants more of. */
typedef struct {
    const char *text;
    int32_t routine;
    double tolerance; /* NaN where the manifest gives none */
} Goal;

/* A memo is the remembered value of an expression that walks a list. Each has two slots: the value,
 * and the steps that working it out took, which are charged again each time that it is recalled.
 * The game's state has a bit for whether each is up to date. */
enum { MEMO_VALUE, MEMO_STEPS, MEMO_SLOTS };
enum { MEMOS_IN_A_WORD = 32, MEMO_WORDS = 8 };

typedef struct {
    uint32_t words[MEMO_WORDS];
} MemoSet;

/* A counter that always moves with another is not counted in play. */
typedef struct {
    int32_t counter, follows;
} CounterAlias;

typedef struct {
    Catalog *catalog;
    GPtrArray *memory; /* every block below */
    Engine engine;

    Instruction *code;
    CodePlace *sites; /* along the code */
    int32_t entry, code_size;

    Value *start; /* the constants, last first, and then every slot as a game begins */
    int32_t constant_count, slot_count;
    int32_t first_letter, letter_count; /* the slots that a scene clears, in whole blocks */
    const char **words;
    bool *is_scratch;   /* by slot: it holds a value only for the length of a statement */
    Value *fixed_lists; /* each is its length, as bits, and then its members */
    uint32_t fixed_list_size;
    Sets sets;
    bool woven; /* its text is told in lines that WEAVE makes, and not in passages */
    StorySeeds story_seeds;

    ScriptCode *scripts;
    int32_t script_count;
    Menu *menus;
    int32_t menu_count;
    Offer *offers;
    OfferNote *offer_notes;
    int32_t offer_count;
    AdviceLine *advice;
    int32_t advisers; /* a routine that gives the list, or NO_ROUTINE */

    int32_t given;     /* a routine for whether a finished game counts, or NO_ROUTINE */
    bool carries_over; /* anything from one game of a career to the next */

    ChooserTable strategies;
    GPtrArray *chooser_routines; /* of pointers to the addresses in the strategies and rules */
    int32_t halt; /* code that pauses the machine: a script that resumes there is the last */

    bool runs_by_choices; /* it is one story with no deck, whose choices serve as its turns */
    Deck deck;
    Calendar calendar;
    Entities entities;
    GaugeCode *gauges;    /* along the options' */
    TrackedCode *tracked; /* along the catalog's */
    bool steady_samples;  /* they seldom change between points, and are recorded faster for it */
    Goal *goals;          /* only if the options ask for them */
    int32_t goal_count;
    int32_t horizon; /* in years, over which goals are judged; NEVER for the whole game */
    CounterAlias *counter_aliases;
    int32_t counter_alias_count;
    int32_t first_memo_slot;
    MemoSet *forgotten; /* by the number in a FORGET */
    Scan *scans;
    DebugInfo *debug_info; /* NULL unless it is compiled for explaining */

    StoryGraph *ways; /* NULL unless it is compiled for explaining */
} Program;

/* The value of a constant, which is a negative slot; or what any other slot holds at the start. */
static inline Value program_value(const Program *program, int32_t slot) {
    return program->start[program->constant_count + slot];
}

/* The first slot of the column of fields that a slot is in, or -1 if it is in none. */
static inline int32_t program_column_of(const Program *program, int32_t slot) {
    const Entities *entities = &program->entities;
    int32_t offset = slot - entities->first_field;
    bool inside = offset >= 0 && offset < entities->field_count * entities->row_count;
    return inside ? slot - offset % entities->row_count : -1;
}

Program *program_new(void);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* Zeroed memory, aligned to a cache line, that lasts as long as the program. */
void *program_alloc(Program *program, size_t count, size_t size);
/* Frees such a block early. */
void program_release(Program *program, void *block);
/* A copy of the array's elements in such memory. */
void *program_keep(Program *program, const GArray *array);
