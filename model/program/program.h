/* A compiled game: the one form that every language becomes. It is read-only, and shared by all the
 * threads that play it.
 *
 * A program is bytecode for a register machine (instructions.h) and the tables that the bytecode
 * refers to by index. Start at Program, near the end of this file; the types before it are its
 * tables. These words are used throughout:
 *
 *   slot      one Value in a game's state: a variable, an entity's field or a temporary. Slots are
 *             the machine's registers. A negative slot is a constant, which all games share.
 *   address   an index into the program's code.
 *   script    the code of a scene, or other code that play can enter by name.
 *   routine   code that computes one value and changes nothing, named by its address.
 *   counter   an index into a tally's counts, for something that is counted in every game.
 *   clause    a test of one slot against a constant, which needs no code (model/value/value.h).
 *
 * An array described as "one per scene", or the like, is indexed as the catalog's scenes are. */
#pragma once

#include "model/limits.h"
#include "model/program/catalog.h"
#include "model/util/hints.h"
#include "model/program/instructions.h"
#include "model/program/debug_info.h"
#include "model/program/options.h"
#include "model/program/scan.h"
#include "model/value/sets.h"
#include "model/program/chooser_code.h"
#include "model/program/story_graph.h"

/* Stands where a routine's address would, if there is no routine. */
enum { NO_ROUTINE = -1 };

/* Slots that the machine itself fills. */
enum { SLOT_YEAR, SLOT_TURN, SLOT_SEASON, SLOT_SUBJECT, SLOTS_FIXED };

typedef struct {
    const char *file;
    int32_t line; /* 0 where there is none */
} SourceLine;

/* When the instructions BETWEEN, ANY_ITEM and SHUFFLE use .NET's subtractive generator, as ink
 * does, instead of our own dice: never, always, or once the story has set a seed. */
typedef enum { SEEDS_NEVER, SEEDS_ALWAYS, SEEDS_ONCE_SET } StorySeeds;

/* Where an instruction came from in the source, for reporting faults. */
typedef struct {
    const char *file; /* "" where there is none */
    int32_t line;
    /* The script's index plus one, or 0 to mean whichever script began last. */
    int32_t script;
    SourceLine caller; /* the outermost call of the function that is inlined here */
} CodePlace;

/* ---- Menus ---- */

/* One response as a menu offers it. It holds only what every game needs, to stay small. */
typedef struct {
    Clause guard; /* it is offered only if this holds */
    int32_t counter;
    int32_t target; /* the address at which play goes on if it is chosen */
} Offer;

/* The rest of an offer, which a batch seldom reads. */
typedef struct {
    int32_t response; /* in the catalog */
    int32_t number;   /* by which advice recommends it */
    int32_t label;    /* a routine, in a narrating program; the answer is in SLOT_SUBJECT */
} OfferNote;

/* A menu is a range of the program's offers, and a range of its lines of advice. */
typedef struct {
    int32_t first_offer, offer_count;
    int32_t first_advice, advice_count; /* in the order in which lines are handed out */
    /* A menu of at most SHORT_MENU_OFFERS is counted with one byte for each offer, all in one word,
     * which is quicker (sim/vm/counters.h). */
    bool is_short;
    uint8_t guarded; /* of a short menu: a bit for each offer that has a guard */
} Menu;

enum { SHORT_MENU_OFFERS = 8 };

/* A line of advice on a menu, with the tests for which adviser may give it. Its routines find the
 * adviser in SLOT_SUBJECT. */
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

/* ---- Scripts ---- */

/* Script n is the code of the catalog's scene n. */
typedef struct {
    uint64_t name_hash; /* keys the script's dice, so that other scripts cannot shift them */
    int32_t entry;      /* the address of its first instruction */
    int32_t condition;  /* a routine, or NO_ROUTINE */
    int32_t counter;
    int32_t first_menu;
    int32_t inbox, inbox_size; /* the first and the number of the slots that a trigger carries */
    bool clears_letters;       /* the scene-local variables are set to 0 when it begins */
} ScriptCode;

/* ---- The deck ----
 *
 * The deck holds the scenes that can be drawn, each as a card. A draw picks an eligible card in
 * proportion to its weight, by rejection sampling: cards own tickets in a hash table, and the draw
 * probes the table at random until it finds a ticket of an eligible card. Tickets are placed by the
 * name of the scene, so adding a scene leaves most other draws unchanged, which paired comparison
 * relies on (docs/internals/randomness.md). */

/* The first clauses of a scene's condition, laid out to fit one cache line. Most ineligible cards
 * are rejected by these alone. */
enum { CARD_CLAUSES = 3 };
typedef struct {
    uint64_t low[CARD_CLAUSES], span[CARD_CLAUSES];
    int32_t slot[CARD_CLAUSES];
    bool settled; /* its clauses alone decide it, and its weight is a whole number of tickets */
} Card;

/* A condition that is a single roll, such as `d6 = 1` or `Chance(0.3)`. Conditions of scenes often
 * end in one, and the deck can evaluate it with no call and no branch. */
typedef struct {
    uint32_t sides;   /* 0 for a real number from 0 up to 1 */
    double low, high; /* it holds if the roll, counted from 0, lies from `low` to `high` */
} SingleRoll;

/* The rest of a card, which is read only if the card's clauses hold. */
typedef struct {
    double weight;     /* if `weigh` is a routine, the most that it can give */
    int32_t weigh;     /* a routine, or NO_ROUTINE */
    int32_t condition; /* a routine for what the card's clauses leave over, or NO_ROUTINE */
    int32_t cooldown;  /* in turns; NEVER for a scene that comes once */
    bool watched;      /* it has no tickets, so every draw weighs it directly */
} CardRule;

/* NEVER is more turns or years than any game has. Scene-local variables, which OSL names by single
 * letters, are cleared LETTER_BLOCK slots at a time. */
enum { NEVER = 1 << 30, LETTER_BLOCK = 4 };

/* Rounds up. The slack keeps 0.6 years of 5 seasons from becoming 4 turns. */
static inline int32_t cooldown_in_whole_turns(double turns) {
    return turns > 0 ? (int32_t)MIN(ceil(turns - 1e-9), LIMIT_TURNS) : 0;
}

/* A probe is a random number of PROBE_BITS bits. Dividing it by the deck's `width` gives a place in
 * the table of tickets. Probes are made in handfuls of PROBES_AT_ONCE. */
enum { PROBE_BITS = 21, PROBES_AT_ONCE = 6 };

/* What a draw needs of a ticket once the eligible cards are known. */
typedef struct {
    int32_t position; /* of its card */
    uint8_t number;   /* which of its card's tickets it is */
    bool is_whole;    /* its card's weight is fixed, and covers all of it */
} TicketNote;

/* A bit set over one card block: 128 cards that are consecutive in the deck's `order`. */
typedef uint64_t CardSet __attribute__((vector_size(16)));
enum { CARD_SET_WORDS = 2, CARDS_IN_A_CARD_BLOCK = 64 * CARD_SET_WORDS };

static inline CardSet card_set_of(int32_t place) {
    CardSet set = {0};
    set[place / 64] = UINT64_C(1) << place % 64;
    return set;
}

/* An index from one slot's value to the cards of a block that the value allows. It splits the
 * values into `count` ranges, within each of which every clause on the slot gives the same
 * answer. */
typedef struct {
    int32_t slot, count;
    uint64_t *ranks; /* the value_rank at which each range starts, rising from 0 */
    CardSet *passes; /* for each range, the cards whose clauses on the slot hold */
} SlotFilter;

/* Up to CLAUSE_LANES clauses on one slot, side by side, so that they are tested as a vector. */
enum { CLAUSE_LANES = 4 };
typedef uint64_t ClauseLanes __attribute__((vector_size(CLAUSE_LANES * sizeof(uint64_t))));
typedef struct {
    ClauseLanes low, span;
    ClauseLanes cards[CARD_SET_WORDS]; /* each clause's card, as its bit; 0 in a spare lane */
    int32_t slot;
} ClauseGroup;

/* The slots that cards read are divided into DECK_INPUTS groups. Word DECK_MEMO_WORD of a game's
 * memo bits says which groups are unchanged since the last draw. */
enum { DECK_INPUTS = 32, INPUTS_AT_ONCE = 4, DECK_MEMO_WORD = 0 };

/* What it takes to find all the eligible cards of one block at once, by intersecting bit sets. */
typedef struct {
    CardSet *by_season;       /* the cards that each season leaves in */
    SlotFilter *slot_filters; /* for the slots that several of its cards test */
    int32_t slot_filter_count;
    ClauseGroup *clause_groups; /* the other clauses, if there are few enough to test them all */
    int32_t clause_group_count;
    CardSet unfiltered;    /* cards with a clause that neither of those covers */
    CardSet with_routines; /* cards whose conditions need a routine */
    /* The optimizer fills in the rest. */
    CardSet single_rolls; /* cards whose routine is just a SingleRoll */
    CardSet followed;     /* cards whose eligibility is kept until an input changes */
    /* For each INPUTS_AT_ONCE groups of inputs, and each subset of those: the cards that read any.
     */
    CardSet readers[DECK_INPUTS / INPUTS_AT_ONCE][1 << INPUTS_AT_ONCE];
} CardBlock;

typedef struct {
    int32_t card_count; /* card n is script n - 1; card 0 is a blank, which fills empty places */
    Card *cards;
    int32_t *order, size; /* the cards that are in the deck, by their names' hashes */
    CardBlock *card_blocks;
    int32_t card_block_count, slot_filter_count; /* the filters are summed over all the blocks */
    CardRule *rules;                             /* by card */
    SingleRoll *single_rolls;                    /* by card */
    int32_t *positions; /* by card: its place in `order`; for the blank, one past them all */
    int32_t *watched, watched_count; /* the cards that have no tickets */
    uint32_t *tickets;               /* the hash table: the card that owns each place */
    TicketNote *ticket_notes;        /* by place */
    uint32_t width;                  /* how many values of a probe lead to each place */
    /* 1 / width, rounded up, in units of 2^-42: exact for any probe. */
    uint64_t reciprocal;
    double unit;            /* the weight of one ticket */
    uint32_t most_handfuls; /* of probes, before a draw falls back on testing every card */
    /* A card's routine adds to a counter, so it must not be run more or less often. */
    bool counts_reads;
} Deck;

/* ---- Entities ---- */

/* A kind of entity, such as a person or a clan. It owns a fixed range of
 * rows. */
typedef struct {
    const char *name;
    int32_t first_row, most;
    int32_t list;   /* the slot that holds the list of all entities of the kind */
    int32_t cursor; /* the slot that holds where to look for a free row */
} Kind;

enum { PLAYER_ROW = 1 };

/* Entities are stored by columns. A field is `row_count` consecutive slots, one for each entity,
 * and a column is named by its first slot. Row 0 belongs to no entity, and stays 0. */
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

/* ---- Time, and what is measured ---- */

typedef struct {
    int32_t seasons; /* turns in a year: 1 where there are no seasons */
    Value *season_names;
    /* A game lasts from `shortest` to `longest` times `turns_each` turns. */
    int32_t shortest, longest, turns_each;
} Calendar;

/* How to read a tracked value. */
typedef struct {
    int32_t routine;
    /* It is read directly if there is no routine. Beside a routine it is 0, or else a slot whose
     * value the routine would give back unchanged whenever that is a whole number. */
    int32_t slot;
} TrackedCode;

/* How to read a Metric (options.h). */
typedef struct {
    int32_t routine, year; /* the year may be AT_THE_END */
    bool is_condition;
    int32_t generation; /* or 0 */
} MetricCode;

/* How to tell that a new generation has begun. It is unused unless the catalog names one. */
typedef struct {
    int32_t routine;
    int32_t slot;               /* read directly if there is no routine */
    int32_t *cards, card_count; /* of the scenes that come once a generation */
} GenerationCode;

/* Something that a player wants more of. */
typedef struct {
    const char *text;
    int32_t routine;
    double tolerance; /* NaN where the manifest gives none */
} Goal;

/* ---- What the optimizer adds ---- */

/* A memo is the remembered value of an expression that walks a list. Each has two slots: the value,
 * and the steps that working it out took, which are charged again each time that it is recalled.
 * The game's state has a bit for whether each is up to date. */
enum { MEMO_VALUE, MEMO_STEPS, MEMO_SLOTS };
enum { MEMOS_IN_A_WORD = 32, MEMO_WORDS = 8 };

typedef struct {
    uint32_t words[MEMO_WORDS];
} MemoSet;

/* A counter that always equals another is not counted in play. It is copied from the one that it
 * `follows`. */
typedef struct {
    int32_t counter, follows;
} CounterAlias;

/* ---- The program ---- */

typedef struct Program {
    Catalog *catalog;
    GPtrArray *memory; /* owns the arrays below; see program_alloc */
    Engine engine;

    /* The bytecode. A game starts at the address `entry`. */
    Instruction *code;
    CodePlace *sites; /* one per instruction */
    int32_t entry, code_size;
    Instruction *super_code; /* the same with superinstructions, for the interpreter; or NULL */

    /* The state in which a game begins, and the constants. */
    Value *start; /* the constants, last first, and then every slot as a game begins */
    int32_t constant_count, slot_count;
    int32_t largest_inbox;              /* of any script, in slots */
    int32_t first_letter, letter_count; /* the slots that a scene clears, in whole blocks */
    const char **words;                 /* the text of every symbol and constant string */
    bool *is_scratch;   /* by slot: it holds a value only for the length of a statement */
    Value *fixed_lists; /* each is its length, as bits, and then its members */
    uint32_t fixed_list_size;
    Sets sets;
    /* What the game's language is like, for code that must treat languages differently. */
    bool builds_lines; /* its text is built into lines piece by piece, and not told in passages */
    bool looks_ahead;  /* it has LINE instructions, for which a game needs a copy */
    bool has_booleans; /* true and false are values of their own, and not 1 and 0 */
    bool has_unlinked_writes; /* functions write variables, and the story graph has no link to them
                               */
    StorySeeds story_seeds;
    bool needs_exact_ink; /* it might play otherwise under Options.plays_simpler_ink */

    /* The tables that instructions refer to by index. */
    ScriptCode *scripts;
    int32_t script_count;
    Menu *menus;
    int32_t menu_count;
    Offer *offers;
    OfferNote *offer_notes; /* one per offer */
    int32_t offer_count;
    AdviceLine *advice;
    int32_t advisers; /* a routine that gives the list of advisers, or NO_ROUTINE */

    int32_t given;     /* a routine for whether a finished game counts, or NO_ROUTINE */
    bool carries_over; /* something passes from one game of a career to the next */

    /* The simulated players. */
    ChooserTable strategies;
    /* Pointers to every routine address in the choosers and their rules, so that the addresses can
     * be updated when code moves. */
    GPtrArray *chooser_routines;
    /* The address of code that pauses the machine. A script that returns there is the last to
     * run. */
    int32_t halt;

    bool runs_by_choices; /* it is one story with no deck, whose choices serve as its turns */
    Deck deck;
    Calendar calendar;
    Entities entities;
    GenerationCode generation;
    TrackedCode clock;    /* unused unless the catalog names one */
    MetricCode *metrics;  /* one per metric of the options */
    TrackedCode *tracked; /* one per tracked value */
    bool steady_samples;  /* tracked values seldom change between points; a hint for speed */
    Goal *goals;          /* only if the options ask for them */
    int32_t goal_count;
    int32_t horizon; /* in years, over which goals are judged; NEVER for the whole game */

    /* The optimizer fills these in. */
    CounterAlias *counter_aliases;
    int32_t counter_alias_count;
    int32_t first_memo_slot;
    MemoSet *forgotten; /* indexed by the operand of a FORGET */
    Scan *scans;        /* indexed by operand d of a WALK, less one */

    DebugInfo *debug_info;   /* NULL unless it is compiled for explaining */
    StoryGraph *story_graph; /* NULL unless it is compiled for explaining */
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
/* Frees a block from program_alloc early. */
void program_release(Program *program, void *block);
/* Copies the array's elements into memory from program_alloc. */
void *program_keep(Program *program, const GArray *array);
