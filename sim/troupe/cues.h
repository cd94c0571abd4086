/* A program as a troupe plays it. Each variable is a row of values, one for each lane. */
#pragma once

#include "sim/troupe/troupe.h"

typedef enum {
    CUE_SHIFT,
    CUE_ROLL,
    CUE_BRANCH,
    CUE_CONTEST, /* a roll, another and a branch, in one go */
    CUE_TRIGGER,
    CUE_GUARD,
    CUE_PICK,
    CUE_OTHER, /* any other instruction, which is read from the program */
    CUE_DONE,
} CueKind;

/* Where a lane goes next: a cue's offset in bytes, plus its kind. */
typedef uint32_t Call;
enum { CALL_INDEX_SHIFT = 4 };

static inline CueKind call_kind(Call call) { return call % (1U << CALL_INDEX_SHIFT); }

/* The place of a row's first lane among all the values. */
typedef uint16_t Row;
enum { MOST_ROWS = (UINT16_MAX + 1) / TROUPE_LANES };

enum { CALLS_IN_A_CUE = 4 };

typedef union {
    struct {
        Row to, from; /* a branch compares them, and a guard or trigger reads `from` */
        Call next;
        union {
            double amount;
            struct {
                uint16_t sides;
                int16_t sign;
                int32_t shift;
            };
            struct {
                Call taken;
                uint32_t taken_if; /* bits 0, 1 and 2: if neither, if equal, if less */
            };
            struct {
                int32_t item;     /* a menu, a script to trigger, or an instruction's address */
                uint32_t options; /* a bit for each of a pick's, or for a guard's own */
            };
        };
    };
    struct {
        uint64_t low, span; /* follows a guard */
    };
    Call calls[CALLS_IN_A_CUE]; /* follow a pick, whose `next` is for an empty menu */
} Cue;
G_STATIC_ASSERT(sizeof(Cue) == 1 << CALL_INDEX_SHIFT);

typedef struct {
    uint64_t name_hash;
    Call first;
    bool clears_letters, has_condition;
    bool comes_once;    /* from the deck */
    bool may_run_again; /* within one turn */
} Role;

typedef struct {
    const Program *program;
    Cue *cues;
    Call *calls;       /* by address */
    Card *cards;       /* with rows for slots, and values' own bits for their ranks */
    bool *in_chorus;   /* by script: a hook that only works things out, and only jumps forward */
    Role *roles;       /* by script */
    Row *rows;         /* by slot, and before slot 0 by constant: 0 if it has none */
    GArray *constants; /* the Values of the rows that follow the variables' */
    int32_t cooldown;  /* of every scene that comes back */
} CueBook;

/* False if the program does not suit a troupe. The book must be cleared either way. */
bool cue_book_write(CueBook *book, const Program *program);
void cue_book_clear(CueBook *book);

/* Rewrites the deck's cards, once every slot has its row. */
void cue_book_add_cards(CueBook *book);

/* No row holds -0, which a game cannot tell from 0, so that 0 has one pattern of bits. */
static inline Value without_minus_zero(Value value) {
    return value_is_true(value) ? value : value_number(0);
}

static inline bool op_is_branch(Op op) { return op >= OP_IF && op <= OP_UNLESS_EQUAL; }
static inline bool op_is_equality(Op op) {
    return op == OP_EQUAL || op == OP_IF_EQUAL || op == OP_UNLESS_EQUAL;
}
static inline bool is_equal_by_bits(Value value) {
    return !value_is_text(value) && !value_is_list(value);
}
static inline bool op_is_of_calendar(Op op) { return op >= OP_TURN && op <= OP_SAMPLE; }
