/* The machine's instructions. Operands a to d name slots unless the table says otherwise; a
 * negative slot is a constant. An instruction that jumps keeps its target in c. */
#pragma once

#include "model/value.h"

/* clang-format off */
#define OPS(X)                                                                                     \
    X(MOVE)         /* a = b                                                                    */ \
    X(ADD)          /* a = b + c, and so on down to SQRT                                        */ \
    X(SUBTRACT)                                                                                    \
    X(MULTIPLY)                                                                                    \
    X(DIVIDE)                                                                                      \
    X(MOD)                                                                                         \
    X(MIN)                                                                                         \
    X(MAX)                                                                                         \
    X(ABS)          /* those with one operand have c = b                                        */ \
    X(FLOOR)                                                                                       \
    X(CEIL)                                                                                        \
    X(ROUND)                                                                                       \
    X(SQRT)                                                                                        \
    X(LESS)         /* a = 1 if b < c, else 0                                                   */ \
    X(AT_MOST)                                                                                     \
    X(EQUAL)                                                                                       \
    X(EFFECT)       /* add to a the numbers d * (a roll below b) + c; if b is 0, slot d is c    */ \
    X(SUM)          /* a + (b - c) * d, and so on for the TERMs that follow, up to a TOTAL      */ \
    X(TERM)         /* as data: + (b - c) * d                                                   */ \
    X(TOTAL)        /* as data: a = the sum                                                     */ \
                                                                                                   \
    X(JUMP)                                                                                        \
    X(IF)           /* jump if a is true. Each test is followed by its opposite.                */ \
    X(UNLESS)                                                                                      \
    X(IF_LESS)      /* jump if a < b                                                            */ \
    X(UNLESS_LESS)                                                                                 \
    X(IF_AT_MOST)                                                                                  \
    X(UNLESS_AT_MOST)                                                                              \
    X(IF_EQUAL)                                                                                    \
    X(UNLESS_EQUAL)                                                                                \
    X(RETURN)       /* end a routine with the value a                                           */ \
                                                                                                   \
    X(DIE)          /* a = a die with the number b of sides, plus the number c                  */ \
    X(ROLL)         /* a = a die with b sides                                                   */ \
    X(UNIFORM)      /* a = a real number from 0 up to 1                                         */ \
    X(VARIANT)      /* a = a die with b sides, from the stream for words                        */ \
    X(KEY)          /* start the dice afresh from the turn's key and the name hashed in b and c */ \
                                                                                                   \
    X(JOIN)         /* a = b printed, then c printed                                            */ \
    X(LIST)         /* a = an unfinished list with room for as many members as list b           */ \
    X(APPEND)       /* put b at the end of the unfinished list a                                */ \
    X(SEAL)         /* finish list a                                                            */ \
    X(SORT)         /* a = list b, by falling values in list c                                  */ \
    X(LENGTH)       /* a = the length of list b                                                 */ \
    X(ITEM)         /* a = member c of list b, from 1; or 0                                     */ \
    X(TAKE)         /* a = the first c members of list b                                        */ \
    X(HAS)          /* a = 1 if list b has c                                                    */ \
    X(WITH)         /* a = list b, then c or its members                                        */ \
    X(WITHOUT)                                                                                     \
    X(INCLUDE)      /* as WITH, but a 0 is a member and not an empty list                       */ \
    X(NEXT)         /* if list b has a member at cursor d: a = it, advance d, and jump          */ \
                                                                                                   \
    X(OPERATE)      /* a = b and c under typed operator d; with one operand, c = b              */ \
    X(IF_HOLDS)     /* jump if a and b under typed operator d give true, or a number but 0      */ \
    X(UNLESS_HOLDS)                                                                                \
    X(BETWEEN)      /* a = a whole number from b to c, by the dice whose place is in slot d     */ \
    X(ANY_ITEM)     /* a = one member of set b, likewise                                        */ \
    X(SHUFFLE)      /* a = what comes at step b of shuffles of d things, kept from slot c on    */ \
    X(SEED)         /* the story seed = b                                                       */ \
    X(WEAVE)        /* do Weaving d with b, or into a if it ends a string; c is 1 if narrating  */ \
                                                                                                   \
    X(GET)          /* a = entity b's field in the column that starts at slot c                 */ \
    X(SET)          /* entity b's field in column c = a                                         */ \
    X(UNLESS_KIND)  /* jump unless a is an entity of kind number b                              */ \
    X(CREATE)       /* a = a new entity of kind number b                                        */ \
    X(REMOVE)       /* take entity a off its list                                               */ \
    X(INHERIT)      /* a = what it was when the career's last game ended, if there was one      */ \
    X(EXISTS)       /* a = 1 if b is an entity that has not been removed                        */ \
    X(LOT)          /* a = entity b's own real number from 0 up to 1, for the name hashed in c  */ \
                                                                                                   \
    X(COUNT)        /* add one to counter number a                                              */ \
    X(TEST)         /* count margin a at counter number b; c = its size; d = a TestResult       */ \
    X(MENU)         /* put menu number a to the player, or jump if it offers nothing            */ \
    X(PICK)         /* as MENU, for a short one; the options in the mask b have no guard        */ \
    X(GUARD)        /* as data: option d is open if a ranks from b to c above b                 */ \
    X(OPTION)       /* as data, after a PICK's guards: c is its target                          */ \
    X(OFFER)        /* add offer number a, with the number b as its answer                      */ \
    X(ASK)          /* put what was added to the player, and a = the answer; or jump if none    */ \
    X(SEEN)         /* a = 1 if script b has begun in this game                                 */ \
    X(ENDED)        /* a = 1 if the game is over with ending number b, or -1: time              */ \
    X(TRIGGER)      /* queue script number a for b turns from now                               */ \
    X(LOOP)         /* jump back, unless there have been too many such jumps                    */ \
    X(ENTER)        /* script a begins in mid-turn: with its own dice if b; as a jump unless c  */ \
    X(RUN)          /* remember c as the place to come back to                                  */ \
    X(BACK)         /* go back to the latest such place, if there is one                        */ \
    X(FAULT)        /* end the game with a fault, whose message is a                            */ \
    X(FINISH)       /* end the script                                                           */ \
    X(END)          /* end the game with ending number a                                        */ \
    X(DEAD_END)                                                                                    \
    X(TELL)         /* narrate: a is a ToldKind, b its item, c a routine, d a slot              */ \
                                                                                                   \
    X(KEEP)         /* put slot a on the stack                                                  */ \
    X(RESTORE)      /* take it off again                                                        */ \
    X(CALL)         /* push a frame and jump; a if play may not come back, b if depth counts    */ \
    X(LEAVE)        /* pop a frame, if there is one, and go back; b is as its CALL's a          */ \
    X(UNWIND)       /* drop every frame, thread and gathered offer                              */ \
    X(REFER)        /* a = a reference to slot b, or the one that b holds                       */ \
    X(BIND)         /* a = b, unless b refers to a                                              */ \
    X(FETCH)        /* a = b, or what it refers to                                              */ \
    X(STORE)        /* a, or what it refers to, = b                                             */ \
    X(SPLIT)        /* set the stack aside to go on at c, then drop b slots from it             */ \
    X(REJOIN)       /* go on with the latest stack that was set aside, if there is one          */ \
    X(GATHER)       /* as SPLIT, for offer number a of the coming menu, or -1 for a fallback    */ \
    X(GATHERED)     /* a = how many have been gathered                                          */ \
    X(CHOOSE)       /* put the gathered offers to the player, or else take the first fallback   */ \
    X(CHOSEN)       /* a choice has been made; if a is 1, it serves as a turn does              */ \
    X(LAP)          /* end the game if there have been too many since the last choice           */ \
                                                                                                   \
    X(TURN)         /* begin the next turn, or end the game                                     */ \
    X(HOOK)         /* run script number a                                                      */ \
    X(DUE)          /* run the triggers that are due                                            */ \
    X(DRAW)         /* make the turn's draw number a, and run the scene                         */ \
    X(MID_YEAR)     /* jump unless this is the year's last turn                                 */ \
    X(SAMPLE)       /* record the tracked values                                                */ \
                                                                                                   \
    X(WATCH)        /* only for a watcher: clause d has the sides a and b; c is a WatchTest     */ \
    X(JUDGE)        /* likewise: condition d came out as a; b is 1 in a routine                 */ \
    X(PASS)         /* likewise: play passes link d                                             */ \
    X(ARRIVE)       /* likewise: script d has been drawn, hooked or triggered                   */ \
    X(SURVEY)       /* likewise: a Survey a, around a DRAW, HOOK or DUE                         */
/* clang-format on */

#define OP_ENUM(name) OP_##name,
typedef enum { OPS(OP_ENUM) OP_KINDS } Op;
#undef OP_ENUM

typedef struct {
    unsigned op : 8;
    signed d : 24;
    int32_t a, b, c;
} Instruction;

enum { PICK_MOST_OPTIONS = 8 };
/* A SHUFFLE's slots: its name's hash, a count, and then a bit for each thing. */
enum { SHUFFLE_HEAD_SLOTS = 2, SHUFFLE_SLOT_BITS = 32 };

/* A reference names a slot, and how much was on the stack when it was made. If the slot has been
 * put on the stack since, that copy is the variable. */
enum { REFERENCE_BITS = 24 };

static inline Value value_reference(int32_t slot, uint32_t height) {
    return value_tagged(TAG_REFERENCE, (uint64_t)height << REFERENCE_BITS | (uint32_t)slot);
}

/* How a WATCH tests its sides: as its clause's kind says, or from WATCH_TYPED on by an Operator. */
typedef enum { WATCH_PLAIN, WATCH_TYPED } WatchTest;
typedef enum { SURVEY_DRAW, SURVEY_HOOK, SURVEY_DONE } Survey;

typedef enum { TEST_RESULT_NONE, TEST_RESULT_WON, TEST_RESULT_LOST } TestResult;

/* Text is woven from pieces into the innermost open string. With none open it goes to the reader of
 * a narrating program, and otherwise nowhere. */
typedef enum {
    WEAVE_PIECE, /* b, printed. A newline is a piece like any other. */
    WEAVE_GLUE,
    WEAVE_CALL, /* a function begins, whose text is trimmed at both ends */
    WEAVE_RETURN,
    WEAVE_TAG, /* the pieces up to its end are a tag */
    WEAVE_TAG_END,
    WEAVE_STRING,
    WEAVE_STRING_END,
    WEAVE_LABEL_END, /* ends a string too, but keeps the tags in it for WEAVE_OFFER */
    /* These two are for the reader even when a string is open. */
    WEAVE_WHOLE_TAG, /* b is a tag */
    WEAVE_OFFER,     /* b is the label of the next option of the coming menu */
} Weaving;

typedef enum {
    TOLD_TURN,    /* a turn begins; text is the season's name, or "" */
    TOLD_SCENE,   /* a script begins; item is its scene */
    TOLD_TEXT,    /* item is the passage */
    TOLD_SAGA,    /* a line of the clan's history; item is the passage */
    TOLD_SPEAKER, /* text is who now speaks */
    TOLD_MUSIC,
    TOLD_PROMPT,  /* the question of a Choose... input */
    TOLD_TEST,    /* item is the test, values[0] the margin: won if it is 0 or more */
    TOLD_SAMPLE,  /* item is the point; values are the tracked values, or NaN for no number */
    TOLD_VOICE,   /* text is who says the next passage */
    TOLD_MARK,    /* text is a pose, a sound or the like */
    TOLD_COMMAND, /* item is the passage, which is for the game's engine */
    TOLD_RETURN,  /* play comes back to a script; item is its scene */
    TOLD_LINE,    /* text is a woven line, with its newline if it has one; and there are tags */
} ToldKind;

/* What ADD to SQRT work out, for the machine and for the compiler's constants alike. The result is
 * not finite if an operand is no number or the sum cannot be done. */
static inline double arithmetic(Op op, double b, double c) {
    switch (op) {
    case OP_ADD: return b + c;
    case OP_SUBTRACT: return b - c;
    case OP_MULTIPLY: return b * c;
    case OP_DIVIDE: return b / c;
    case OP_MOD: {
        double rest = fmod(b, c);
        return rest != 0 && (rest < 0) != (c < 0) ? rest + c : rest;
    }
    case OP_MIN: return isunordered(b, c) ? (double)NAN : b < c ? b : c;
    case OP_MAX: return isunordered(b, c) ? (double)NAN : b > c ? b : c;
    case OP_ABS: return fabs(b);
    case OP_FLOOR: return floor(b);
    case OP_CEIL: return ceil(b);
    case OP_ROUND: return floor(b) + (b - floor(b) >= 0.5);
    default: return sqrt(b);
    }
}
