/* The machine's instructions, each described once. The interpreter, the JIT, the optimizer, the
 * prover and the disassembler all take their facts from the table OPS below.
 *
 * This is a register machine. An instruction has an opcode and four operands, called a, b, c and d.
 * Most operands name a slot of the game's state, and a negative slot is a constant. A result
 * usually goes in a, and a jump's target is always in c. program.h defines slot, script and
 * routine.
 *
 * To read a row of the table, take
 *
 *     X(ADD, OWN, OUT, IN, IN, NUM, AS_SUM)
 *
 * ADD has its own code in the interpreter's loop. It writes slot a and reads slots b and c, its d
 * is a plain number, and it has the traits that AS_SUM stands for. */
#pragma once

#include "model/value/exponential.h"
#include "model/value/value.h"

/* What an operand is. The table of instructions leaves off the prefix ROLE_. */
typedef enum {
    ROLE__,       /* unused */
    ROLE_IN,      /* a slot that is read */
    ROLE_OUT,     /* a slot that is written */
    ROLE_IO,      /* a slot that is read and written */
    ROLE_REF,     /* a slot that other instructions may read and write from now on */
    ROLE_COL_IN,  /* the first slot of a column of fields, of which one is read */
    ROLE_COL_OUT, /* the same, of which one is written */
    ROLE_COL_IO,  /* the same, of which one is read and written */
    ROLE_TO,      /* the address to which it may jump */
    ROLE_NUM,     /* a plain number, or an index into one of the program's tables */
    ROLE_SCRIPT,  /* an index into the program's scripts */
    ROLE_MENU,    /* an index into the program's menus; the menu's guards read slots */
    ROLE_ROUTINE, /* the address of a routine, or NO_ROUTINE */
} Role;

/* An instruction's traits: the facts that an analysis needs beyond the roles of its operands. */
enum {
    /* It only works out its result from its operands and the entities, or faults. Running it again
     * on the same values gives the same result. */
    IS_PURE = 1 << 0,
    IS_ARITHMETIC = 1 << 1,   /* it is pure, and arithmetic() defines it */
    IS_UNARY = 1 << 2,        /* arithmetic that ignores its second number */
    NEVER_GOES_ON = 1 << 3,   /* it never falls through to the next address */
    RESUMES = 1 << 4,         /* it may continue at an address that was saved earlier */
    RUNS_SCRIPTS = 1 << 5,    /* any code may run before the next instruction does */
    RUNS_ROUTINES = 1 << 6,   /* routines may run before the next instruction does */
    ROLLS = 1 << 7,           /* its result is random */
    USES_KEYS = 1 << 8,       /* it always uses the game's random keys, for more than counting */
    READS_ROWS = 1 << 9,      /* its result depends on which entities there are */
    CHANGES_ROWS = 1 << 10,   /* it creates or removes an entity */
    JUMPS_IF_FALSE = 1 << 11, /* a branch that is taken when its relation does not hold */
    WRITES_ONLY_IF_IT_JUMPS = 1 << 12,

    /* What it puts in the slots that it writes. With none of these, that could be anything. */
    GIVES_NUMBER = 1 << 13,
    GIVES_MODEST = 1 << 14, /* a number too small for a sum or product with it to overflow */
    GIVES_STRING = 1 << 15,

    /* It is pure, never faults, and gives what float_operate does for the FloatOp in d. */
    IS_FLOAT = 1 << 16,

    RELATION_SHIFT = 17, /* the bits from here up hold a Relation */
};

/* What a comparison or a branch asks of its two sides. */
typedef enum {
    RELATION_NONE,
    RELATION_TRUTH, /* of the left alone */
    RELATION_LESS,
    RELATION_AT_MOST,
    RELATION_EQUAL,
    RELATION_APART, /* less or greater, so neither is NaN */
    RELATION_SAME,  /* the very same bits */
    RELATION_TYPED, /* the Operator in d gives true, or a number other than 0 */
} Relation;

/* Sets of traits that many instructions share. */
/* clang-format off */
#define AS_SUM (IS_PURE | IS_ARITHMETIC | GIVES_NUMBER)
#define AS_FLOAT (IS_PURE | IS_FLOAT)
#define AS_TEST(relation) (IS_PURE | GIVES_MODEST | RELATION_##relation << RELATION_SHIFT)
#define AS_IF(relation) (IS_PURE | RELATION_##relation << RELATION_SHIFT)
#define AS_UNLESS(relation) (AS_IF(relation) | JUMPS_IF_FALSE)
#define AS_LOOKUP (IS_PURE | READS_ROWS)
#define AS_DIE (ROLLS | USES_KEYS)
#define AS_YIELD (RUNS_SCRIPTS | RUNS_ROUTINES)

/* The columns are: the name; how it is carried out; the roles of a, b, c and d; and its traits.
 *
 * An instruction is carried out either by code of its OWN in the interpreter's loop, or by a
 * function (FN) named op_NAME, which the interpreter and the JIT both call. An FN cannot jump. */
#define OPS(X)                                                                                     \
    /* Numbers. The optimizer keeps an ArithmeticHint in the d of arithmetic. */                   \
    X(MOVE,           OWN, OUT, IN,  _,   _,   IS_PURE)                                            \
    X(ADD,            OWN, OUT, IN,  IN,  NUM, AS_SUM)                                             \
    X(SUBTRACT,       OWN, OUT, IN,  IN,  NUM, AS_SUM)                                             \
    X(MULTIPLY,       OWN, OUT, IN,  IN,  NUM, AS_SUM)                                             \
    X(DIVIDE,         OWN, OUT, IN,  IN,  NUM, AS_SUM)                                             \
    X(MOD,            OWN, OUT, IN,  IN,  NUM, AS_SUM)                                             \
    X(MIN,            OWN, OUT, IN,  IN,  NUM, AS_SUM)                                             \
    X(MAX,            OWN, OUT, IN,  IN,  NUM, AS_SUM)                                             \
    X(ABS,            OWN, OUT, IN,  _,   NUM, AS_SUM | IS_UNARY)                                  \
    X(FLOOR,          OWN, OUT, IN,  _,   NUM, AS_SUM | IS_UNARY)                                  \
    X(CEIL,           OWN, OUT, IN,  _,   NUM, AS_SUM | IS_UNARY)                                  \
    X(ROUND,          OWN, OUT, IN,  _,   NUM, AS_SUM | IS_UNARY)                                  \
    X(SQRT,           OWN, OUT, IN,  _,   NUM, AS_SUM | IS_UNARY)                                  \
    X(EXP,            OWN, OUT, IN,  _,   NUM, AS_SUM | IS_UNARY)                                  \
    X(LOG,            OWN, OUT, IN,  _,   NUM, AS_SUM | IS_UNARY)                                  \
    X(LOG_TO_BASE,    OWN, OUT, IN,  IN,  NUM, AS_SUM)                                             \
    X(POW,            OWN, OUT, IN,  IN,  NUM, AS_SUM)                                             \
    /* a = 1 if b and c stand in the relation, and otherwise 0. */                                 \
    X(LESS,           OWN, OUT, IN,  IN,  _,   AS_TEST(LESS))                                      \
    X(AT_MOST,        OWN, OUT, IN,  IN,  _,   AS_TEST(AT_MOST))                                   \
    X(EQUAL,          OWN, OUT, IN,  IN,  _,   AS_TEST(EQUAL))                                     \
                                                                                                   \
    /* Jumps. A branch compares a with b. */                                                       \
    X(JUMP,           OWN, _,   _,   TO,  _,   IS_PURE | NEVER_GOES_ON)                            \
    X(IF,             OWN, IN,  _,   TO,  _,   AS_IF(TRUTH))                                       \
    X(UNLESS,         OWN, IN,  _,   TO,  _,   AS_UNLESS(TRUTH))                                   \
    X(IF_LESS,        OWN, IN,  IN,  TO,  _,   AS_IF(LESS))                                        \
    X(UNLESS_LESS,    OWN, IN,  IN,  TO,  _,   AS_UNLESS(LESS))                                    \
    X(IF_AT_MOST,     OWN, IN,  IN,  TO,  _,   AS_IF(AT_MOST))                                     \
    X(UNLESS_AT_MOST, OWN, IN,  IN,  TO,  _,   AS_UNLESS(AT_MOST))                                 \
    X(IF_EQUAL,       OWN, IN,  IN,  TO,  _,   AS_IF(EQUAL))                                       \
    X(UNLESS_EQUAL,   OWN, IN,  IN,  TO,  _,   AS_UNLESS(EQUAL))                                   \
    /* Jump back, or end the game if there have been too many such jumps in this turn. */          \
    X(LOOP,           OWN, _,   _,   TO,  _,   NEVER_GOES_ON)                                      \
    /* End a routine with the value a. */                                                          \
    X(RETURN,         OWN, IN,  _,   _,   _,   NEVER_GOES_ON)                                      \
                                                                                                   \
    /* Dice. a = a roll of a die with b sides, plus c. Here b and c are numbers, not slots. */     \
    X(DIE,            OWN, OUT, NUM, NUM, _,   AS_DIE | GIVES_MODEST)                              \
    /* a = a roll of a die whose number of sides is in slot b. */                                  \
    X(ROLL,           OWN, OUT, IN,  _,   _,   AS_DIE | GIVES_MODEST)                              \
    /* a = a real number from 0 up to 1. */                                                        \
    X(UNIFORM,        OWN, OUT, _,   _,   _,   AS_DIE | GIVES_MODEST)                              \
    /* a = a draw from the standard normal distribution, within FARTHEST_NORMAL of 0. */           \
    X(NORMAL,         FN,  OUT, _,   _,   _,   AS_DIE | GIVES_MODEST)                              \
    /* As ROLL, but from a separate stream, so that varying the wording changes no game. */        \
    X(VARIANT,        FN,  OUT, IN,  _,   _,   USES_KEYS | GIVES_MODEST)                           \
    /* Start the dice afresh from the turn's key and the name whose hash is in b and c. */         \
    X(KEY,            FN,  _,   NUM, NUM, _,   USES_KEYS)                                          \
                                                                                                   \
    /* Strings and lists. a = the text of b followed by that of c. An entity gives its name. */    \
    X(JOIN,           FN,  OUT, IN,  IN,  _,   READS_ROWS | GIVES_STRING)                          \
    /* a = an unfinished list with room for as many members as list b has. */                      \
    X(LIST,           FN,  OUT, IN,  _,   _,   IS_PURE)                                            \
    /* Put b at the end of the unfinished list a. */                                               \
    X(APPEND,         OWN, IO,  IN,  _,   _,   IS_PURE)                                            \
    /* Finish list a. */                                                                           \
    X(SEAL,           FN,  IO,  _,   _,   _,   IS_PURE)                                            \
    /* a = list b, sorted by the keys in list c, highest first. */                                 \
    X(SORT,           FN,  OUT, IN,  IN,  _,   IS_PURE)                                            \
    X(LENGTH,         OWN, OUT, IN,  _,   _,   IS_PURE | GIVES_MODEST)                             \
    /* a = member c of list b, counting from 1; or 0 if there is none. */                          \
    X(ITEM,           FN,  OUT, IN,  IN,  _,   IS_PURE)                                            \
    /* a = the first c members of list b. */                                                       \
    X(TAKE,           FN,  OUT, IN,  IN,  _,   IS_PURE)                                            \
    /* a = 1 if list b has c. */                                                                   \
    X(HAS,            FN,  OUT, IN,  IN,  _,   IS_PURE | GIVES_MODEST)                             \
    /* a = list b with, or without, c or its members. To INCLUDE, 0 is a member and no list. */    \
    X(WITH,           FN,  OUT, IN,  IN,  _,   IS_PURE)                                            \
    X(WITHOUT,        FN,  OUT, IN,  IN,  _,   IS_PURE)                                            \
    X(INCLUDE,        FN,  OUT, IN,  IN,  _,   IS_PURE)                                            \
    /* Begin a loop over list b: its cursor a = 0, and jump to its NEXT. If d is not 0, Scan */    \
    /* number d - 1 first does as much of the loop as it can, and advances the cursor. */          \
    X(WALK,           OWN, OUT, IN,  TO,  NUM, IS_PURE | NEVER_GOES_ON)                            \
    /* If list b has a member at the cursor d: a = that member, advance d, and jump. */            \
    X(NEXT,           OWN, OUT, IN,  TO,  IO,  IS_PURE | WRITES_ONLY_IF_IT_JUMPS)                  \
                                                                                                   \
    /* Typed values (typed_ops.h). a = Operator d applied to b and c; c = b if it is unary. */     \
    X(OPERATE,        FN,  OUT, IN,  IN,  NUM, 0)                                                  \
    X(IF_HOLDS,       OWN, IN,  IN,  TO,  NUM, AS_IF(TYPED))                                       \
    X(UNLESS_HOLDS,   OWN, IN,  IN,  TO,  NUM, AS_UNLESS(TYPED))                                   \
    /* a = a whole number from b to c, by the dice whose state is in d. */                         \
    X(BETWEEN,        FN,  OUT, IN,  IN,  IO,  AS_DIE)                                             \
    /* a = one member of set b, by the dice whose state is in d. */                                \
    X(ANY_ITEM,       FN,  OUT, IN,  _,   IO,  AS_DIE)                                             \
    /* a = the pick at step b of repeated shuffles of d things. Their state starts at slot c. */   \
    X(SHUFFLE,        FN,  OUT, IN,  IO,  NUM, AS_DIE)                                             \
    /* The story's own seed = b. */                                                                \
    X(SEED,           FN,  _,   IN,  _,   _,   0)                                                  \
    /* Do TextStep d with b; c is 1 if narrating. Slot a is a spare unless this ends a string. */   \
    X(BUILD_TEXT,     OWN, OUT, IN,  NUM, NUM, RUNS_ROUTINES)                                      \
    /* a = b, but an empty set is made a shared object, and Sharing d is done with it and c. */    \
    X(SHARE,          FN,  OUT, IN,  IN,  NUM, 0)                                                  \
    /* Note LineStep b, with the piece a. If c is 1, look ahead from a newline that it adds. */    \
    X(LINE,           FN,  IN,  NUM, NUM, _,   RUNS_ROUTINES)                                      \
                                                                                                   \
    /* Floats and JS values (js_ops.h). a = operator d applied to b and c; c = b if unary. */      \
    X(FLOAT,          OWN, OUT, IN,  IN,  NUM, AS_FLOAT)                                           \
    X(JS,             FN,  OUT, IN,  IN,  NUM, IS_PURE)                                            \
    /* As FLOAT, for the commonest operators, so that the interpreter need not look at d. */       \
    X(FLOAT_ADD,      OWN, OUT, IN,  IN,  NUM, AS_FLOAT)                                           \
    X(FLOAT_SUBTRACT, OWN, OUT, IN,  IN,  NUM, AS_FLOAT)                                           \
    X(FLOAT_MULTIPLY, OWN, OUT, IN,  IN,  NUM, AS_FLOAT)                                           \
    X(FLOAT_DIVIDE,   OWN, OUT, IN,  IN,  NUM, AS_FLOAT)                                           \
    X(FLOAT_OR_ZERO,  OWN, OUT, IN,  IN,  NUM, AS_FLOAT)                                           \
    /* A float is true if it is apart from 0. */                                                   \
    X(APART,          OWN, OUT, IN,  IN,  _,   AS_TEST(APART))                                     \
    X(IF_APART,       OWN, IN,  IN,  TO,  _,   AS_IF(APART))                                       \
    X(UNLESS_APART,   OWN, IN,  IN,  TO,  _,   AS_UNLESS(APART))                                   \
                                                                                                   \
    /* Entities. a = entity b's field in column c; or that field = a. */                           \
    X(GET,            OWN, OUT, IN,  COL_IN,  _, AS_LOOKUP)                                        \
    X(SET,            OWN, IN,  IN,  COL_OUT, _, READS_ROWS)                                       \
    /* Jump unless a is an entity of kind number b. */                                             \
    X(UNLESS_KIND,    OWN, IN,  NUM, TO,  _,   AS_LOOKUP)                                          \
    /* a = a new entity of kind number b. */                                                       \
    X(CREATE,         FN,  OUT, NUM, _,   _,   CHANGES_ROWS)                                       \
    /* Take entity a off its kind's list. */                                                       \
    X(REMOVE,         FN,  IN,  _,   _,   _,   CHANGES_ROWS)                                       \
    /* a = 1 if b is an entity that has not been removed. */                                       \
    X(EXISTS,         OWN, OUT, IN,  _,   _,   AS_LOOKUP | GIVES_MODEST)                           \
    /* a = entity b's own real number from 0 up to 1, for the name whose hash is in slot c. */     \
    X(LOT,            FN,  OUT, IN,  IN,  _,   READS_ROWS | GIVES_MODEST)                          \
    /* a = its value at the end of the career's previous game, if there was one. */                \
    X(INHERIT,        FN,  IO,  _,   _,   _,   0)                                                  \
                                                                                                   \
    /* Counting. Add one to counter number a. */                                                   \
    X(COUNT,          OWN, NUM, _,   _,   _,   0)                                                  \
    /* Roll a die of c sides, with dice of its own. The first b sides count at counters from a. */ \
    X(COUNT_ONE_OF,   FN,  NUM, NUM, NUM, _,   0)                                                  \
    /* Count a skill test with margin a at counter b. c = the margin's size; d = a TestResult. */  \
    X(TEST,           FN,  IN,  NUM, OUT, OUT, GIVES_NUMBER)                                       \
    /* a = 1 if script b has begun in this game. */                                                \
    X(SEEN,           FN,  OUT, IN,  _,   _,   GIVES_MODEST)                                       \
    /* a = 1 if the game is over with ending number b; or, if b is -1, by running out of time. */  \
    X(ENDED,          FN,  OUT, NUM, _,   _,   GIVES_MODEST)                                       \
                                                                                                   \
    /* Menus. Put fixed menu a to the player. Jump to c if none of its guards holds. */            \
    X(MENU,           OWN, MENU, _,  TO,  _,   NEVER_GOES_ON | RUNS_ROUTINES)                      \
    /* A menu that is built in play. Add offer number a, whose answer is the number b. */          \
    X(OFFER,          FN,  NUM, IN,  _,   _,   0)                                                  \
    /* As OFFER, or a fallback if a is -1. Its answer names a copy of the stack, as in SPLIT. */   \
    X(GATHER,         FN,  NUM, NUM, TO,  _,   AS_YIELD)                                           \
    /* a = how many offers and fallbacks have been added. */                                       \
    X(GATHERED,       FN,  OUT, _,   _,   _,   GIVES_MODEST)                                       \
    /* Put what was added to the player, and a = the answer. If nothing was, a = 0 and jump. */    \
    X(ASK,            OWN, OUT, _,   TO,  _,   RUNS_ROUTINES | GIVES_NUMBER)                       \
    /* Go on with the stack that the answer a names; if it is 0, with any fallback's stack. */     \
    X(RESUME,         OWN, IN,  _,   _,   _,   RESUMES)                                            \
    /* A choice has been made. If a is 1, it serves as a turn does. */                             \
    X(CHOSEN,         FN,  NUM, _,   _,   _,   RUNS_ROUTINES)                                      \
                                                                                                   \
    /* Calls. Push a frame of FrameKind a and jump. If b is 1, it counts towards the depth. */     \
    X(CALL,           OWN, NUM, NUM, TO,  _,   AS_YIELD)                                           \
    /* Pop a frame, of FrameKind a, and go back to its caller. Go on if there is none. */          \
    X(LEAVE,          OWN, NUM, _,   _,   _,   RESUMES)                                            \
    /* KEEP pushes slot a on the stack, and RESTORE pops the stack into slot a. */                 \
    X(KEEP,           FN,  IN,  _,   _,   _,   0)                                                  \
    X(RESTORE,        FN,  OUT, _,   _,   _,   0)                                                  \
    /* Drop every frame, thread and gathered offer. */                                             \
    X(UNWIND,         FN,  _,   _,   _,   _,   0)                                                  \
    /* a = a reference to slot b, or the one that b holds. */                                      \
    X(REFER,          FN,  OUT, REF, _,   _,   0)                                                  \
    /* a = b, unless b refers to a. */                                                             \
    X(BIND,           FN,  IO,  IN,  _,   _,   0)                                                  \
    /* a = b, or what b refers to. */                                                              \
    X(FETCH,          FN,  OUT, IN,  _,   _,   0)                                                  \
    /* Store b in a or, if a holds a reference, in the slot that it refers to. */                  \
    X(STORE,          FN,  IO,  IN,  _,   _,   0)                                                  \
    /* Set a copy of the stack aside, to go on at c. Then drop b kept slots from the stack. */     \
    X(SPLIT,          FN,  _,   NUM, TO,  _,   AS_YIELD)                                           \
    /* Go on with the latest stack that a SPLIT set aside, if there is one. */                     \
    X(REJOIN,         OWN, _,   _,   _,   _,   RESUMES)                                            \
    /* End the game if there have been too many of these since the last choice. */                 \
    X(LAP,            OWN, _,   _,   _,   _,   0)                                                  \
                                                                                                   \
    /* Scripts. Begin script a in mid-turn, with its own dice if b. It is a jump unless c. */      \
    X(ENTER,          FN,  SCRIPT, NUM, NUM, _, 0)                                                 \
    /* Queue script a for b turns from now, with a copy of its inbox. */                           \
    X(TRIGGER,        FN,  SCRIPT, IN, _, _,   0)                                                  \
    /* a = 1 if a script is queued to run when the present one ends. */                            \
    X(QUEUED,         FN,  OUT, _,   _,   _,   GIVES_MODEST)                                       \
    /* Scenes that are drawn from now on stay away for b more turns, rounded up. */                \
    X(COOL,           FN,  _,   IN,  _,   _,   0)                                                  \
    /* End the script. */                                                                          \
    X(FINISH,         OWN, _,   _,   _,   _,   NEVER_GOES_ON)                                      \
    /* These end the game: with ending a, with a fault whose message is a, or as a dead end. */    \
    X(END,            OWN, NUM, _,   _,   _,   NEVER_GOES_ON)                                      \
    X(FAULT,          OWN, IN,  _,   _,   _,   NEVER_GOES_ON)                                      \
    X(DEAD_END,       OWN, _,   _,   _,   _,   NEVER_GOES_ON)                                      \
    /* Run routine c, which counts the variants of a passage, with dice of its own. */             \
    X(COUNT_VARIANTS, FN,  _,   _,   ROUTINE, _, RUNS_ROUTINES)                                    \
    /* Narrate EventKind a of item b, with the text that routine c gives or the value in d. */     \
    X(TELL,           OWN, NUM, NUM, ROUTINE, IN, RUNS_ROUTINES)                                   \
                                                                                                   \
    /* The calendar. Begin the next turn, or end the game. */                                      \
    X(TURN,           OWN, _,   _,   _,   _,   AS_YIELD | USES_KEYS)                               \
    /* HOOK runs script a. DUE runs the triggers that are due. DRAW draws a scene and runs it. */  \
    X(HOOK,           OWN, SCRIPT, _, _,  _,   AS_YIELD | USES_KEYS)                               \
    X(DUE,            OWN, _,   _,   _,   _,   AS_YIELD)                                           \
    X(DRAW,           OWN, NUM, _,   _,   _,   AS_YIELD | USES_KEYS)                               \
    /* a = 1 if the game has no turn left to begin. */                                             \
    X(OUT_OF_TURNS,   FN,  OUT, _,   _,   _,   GIVES_MODEST)                                       \
    /* Jump unless this is the year's last turn. */                                                \
    X(MID_YEAR,       OWN, _,   _,   TO,  _,   0)                                                  \
    /* If c, or the program's routine for it, differs from b: b = that, and generation a ends. */  \
    /* The optimizer may drop it unless d is 1. */                                                 \
    X(GENERATION,     FN,  IO,  IO,  IN,  NUM, RUNS_ROUTINES)                                      \
    /* Record the tracked values. */                                                               \
    X(SAMPLE,         FN,  _,   _,   _,   _,   RUNS_ROUTINES)                                      \
                                                                                                   \
    /* Tracing, for explaining only. Clause d has the sides a and b, and c is a WatchTest. */      \
    X(WATCH,          OWN, IN,  IN,  NUM, NUM, 0)                                                  \
    /* Condition d came out as a; b is 1 in a routine. */                                          \
    X(JUDGE,          OWN, NUM, NUM, _,   NUM, RUNS_ROUTINES)                                      \
    /* Play passes link d of the story graph. */                                                   \
    X(PASS,           OWN, _,   _,   _,   NUM, RUNS_ROUTINES)                                      \
    /* Script d has been drawn, hooked or triggered. */                                            \
    X(ARRIVE,         OWN, _,   _,   _,   SCRIPT, RUNS_ROUTINES)                                   \
    /* Tell the tracer that a DRAW, HOOK or DUE begins or ends. a is a Survey. */                  \
    X(SURVEY,         OWN, NUM, _,   _,   _,   RUNS_ROUTINES)                                      \
                                                                                                   \
    /* The rest come from the optimizer, and no analysis of a game meets them. These are as */     \
    /* EQUAL and its branches, for values that are equal only if their bits are. */                \
    X(SAME,           OWN, OUT, IN,  IN,  _,   AS_TEST(SAME))                                      \
    X(IF_SAME,        OWN, IN,  IN,  TO,  _,   AS_IF(SAME))                                        \
    X(UNLESS_SAME,    OWN, IN,  IN,  TO,  _,   AS_UNLESS(SAME))                                    \
    /* As GET and SET, where b is known to have its row. ADD_FIELD adds a to the field. */         \
    X(GET_FIELD,      OWN, OUT, IN,  COL_IN,  _, AS_LOOKUP)                                        \
    X(SET_FIELD,      OWN, IN,  IN,  COL_OUT, _, READS_ROWS)                                       \
    X(ADD_FIELD,      OWN, IN,  IN,  COL_IO,  _, READS_ROWS)                                       \
    /* If b is above (or below) the best so far, c: c = b, and the winner a = the member d. */     \
    X(KEEP_HIGHEST,   OWN, IO,  IN,  IO,  IN,  IS_PURE)                                            \
    X(KEEP_LOWEST,    OWN, IO,  IN,  IO,  IN,  IS_PURE)                                            \
    /* If memo number b is up to date: a = its value, and jump. */                                 \
    X(RECALL,         OWN, OUT, NUM, TO,  _,   IS_PURE | WRITES_ONLY_IF_IT_JUMPS)                  \
    /* Store a in memo number b, and mark the memo as up to date. */                               \
    X(REMEMBER,       OWN, IN,  NUM, _,   _,   IS_PURE)                                            \
    /* The memos in the program's MemoSet number a are out of date. */                             \
    X(FORGET,         OWN, NUM, _,   _,   _,   0)
/* clang-format on */

#define OP_ENUM(name, ...) OP_##name,
typedef enum { OPS(OP_ENUM) OP_KINDS } Op;
#undef OP_ENUM

/* Sixteen bytes. Operand d shares a word with the opcode, so set those two with set_op and
 * set_d. */
typedef struct {
    unsigned op : 8;
    signed d : 24;
    int32_t a, b, c;
} Instruction;

enum { OPERAND_A, OPERAND_B, OPERAND_C, OPERAND_D, OPERANDS };

/* LIMIT_SLOTS keeps every slot but a far constant within the 24 bits of operand d. */
enum { LARGEST_D = 0x7FFFFF };

/* One row of the table of instructions. */
typedef struct {
    const char *name;
    Role roles[OPERANDS];
    unsigned traits;
} OpFacts;

extern const OpFacts OP_FACTS[OP_KINDS];

/* Whether it has any of these traits. */
static inline bool op_has(Op op, unsigned traits) { return OP_FACTS[op].traits & traits; }
static inline bool op_jumps(Op op) { return OP_FACTS[op].roles[OPERAND_C] == ROLE_TO; }
static inline Relation op_relation(Op op) { return OP_FACTS[op].traits >> RELATION_SHIFT; }
static inline bool op_is_branch(Op op) { return op_relation(op) && op_jumps(op); }
static inline bool op_is_comparison(Op op) { return op_relation(op) && !op_jumps(op); }
/* The branch that is taken when the relation comes out as `sense`. */
Op op_branch(Relation relation, bool sense);

/* Whether two doubles stand in a relation that looks at nothing else: LESS, AT_MOST or APART. */
static inline bool numbers_relate(Relation relation, double left, double right) {
    return relation == RELATION_LESS      ? left < right
           : relation == RELATION_AT_MOST ? left <= right
                                          : islessgreater(left, right);
}

/* The instruction's Relation. For RELATION_TYPED the Operator is added, so that two instructions
 * give the same number only if they ask the same question. */
static inline int32_t instruction_relation(const Instruction *at) {
    Relation relation = op_relation(at->op);
    return (int32_t)relation + (relation == RELATION_TYPED ? at->d : 0);
}

static inline bool role_reads(Role role) {
    return role == ROLE_IN || role == ROLE_IO || role == ROLE_REF;
}
static inline bool role_writes(Role role) { return role == ROLE_OUT || role == ROLE_IO; }
static inline bool role_reads_column(Role role) {
    return role == ROLE_COL_IN || role == ROLE_COL_IO;
}
static inline bool role_writes_column(Role role) {
    return role == ROLE_COL_OUT || role == ROLE_COL_IO;
}

static inline Role operand_role(const Instruction *at, int which) {
    return OP_FACTS[at->op].roles[which];
}
/* `which` is OPERAND_A, OPERAND_B, OPERAND_C or OPERAND_D. */
int32_t operand_of(const Instruction *at, int which);
void set_operand(Instruction *at, int which, int32_t value);
static inline void set_op(Instruction *at, Op op) { at->op = op & 0xFFU; }
static inline void set_d(Instruction *at, int32_t d) { set_operand(at, OPERAND_D, d); }
/* These look only at operands that are slots. */
bool instruction_reads(const Instruction *at, int32_t slot);
bool instruction_writes(const Instruction *at, int32_t slot);

/* Whether it is an operator of js_ops.h that passes an ordinary number in b through unchanged. */
bool instruction_only_converts(const Instruction *at);

/* What the optimizer has found out about a piece of arithmetic, for the JIT. */
typedef enum {
    ARITHMETIC_CANNOT_FAULT = 1,
    /* Only later arithmetic of the same unbroken run reads its result, and a result that is no
     * number would carry through to the run's end. So it need be neither stored nor checked. */
    ARITHMETIC_CARRIES = 2,
} ArithmeticHint;

/* Arithmetic for which the JIT calls a function, which keeps nothing in registers. */
static inline bool op_is_called(Op op) { return op == OP_MOD || (op >= OP_EXP && op <= OP_POW); }

/* The polar method gives at most sqrt(-2 log s), and its least s is 2^-104. */
enum { FARTHEST_NORMAL = 13 };

/* The most instructions in a run of arithmetic, so that all its results fit in registers. */
enum { LONGEST_ARITHMETIC_RUN = 8 };

/* What a CALL pushes on the call stack. */
typedef enum {
    FRAME_FUNCTION,
    FRAME_TUNNEL, /* play may never come back from it */
    FRAME_SCRIPT, /* a script run by another, which is the current script again afterwards */
    FRAME_KINDS,
} FrameKind;

/* A SHUFFLE keeps its state in consecutive slots: the hash of its name, the sum of its path, a
 * count, and then one bit for each thing that it shuffles. */
enum { SHUFFLE_HEAD_SLOTS = 3, SHUFFLE_SLOT_BITS = 32 };

/* A reference names a slot, and how much was on the stack when it was made. If the slot has been
 * put on the stack since, that copy is the variable. */
enum { REFERENCE_BITS = 24 };

static inline Value value_reference(int32_t slot, uint32_t height) {
    return value_tagged(TAG_REFERENCE, (uint64_t)height << REFERENCE_BITS | (uint32_t)slot);
}

/* How a WATCH tests its sides: as its clause's kind says, or from WATCH_TYPED on by an Operator. */
typedef enum { WATCH_PLAIN, WATCH_TYPED } WatchTest;
/* Operand a of a SURVEY. */
typedef enum { SURVEY_DRAW, SURVEY_HOOK, SURVEY_DONE } Survey;

/* What a TEST writes to its slot d. */
typedef enum { TEST_RESULT_NONE, TEST_RESULT_WON, TEST_RESULT_LOST } TestResult;

/* Operand d of the instruction that builds text. Pieces are added to the innermost open string. If
 * no string is open, they go to the reader in a narrating program, and are dropped in any other. */
typedef enum {
    TEXT_PIECE, /* b, printed. A newline is a piece like any other. */
    TEXT_GLUE,
    TEXT_CALL, /* a function begins, whose text is trimmed at both ends */
    TEXT_RETURN,
    TEXT_TAG, /* the pieces up to its end are a tag */
    TEXT_TAG_END,
    TEXT_STRING,
    TEXT_STRING_END,
    TEXT_LABEL_END, /* ends a string too, but keeps the tags in it for TEXT_OFFER */
    /* These two are for the reader even when a string is open. */
    TEXT_WHOLE_TAG, /* b is a tag */
    TEXT_OFFER,     /* b is the label of the next option of the coming menu */
} TextStep;

/* Operand d of SHARE (sim/vm/shared_lists.c). */
typedef enum {
    SHARING_READ,
    SHARING_COPY,   /* a is another object, with the same origins */
    SHARING_ASSIGN, /* it takes the origins of c, if that is a set */
} Sharing;

/* Operand b of LINE (sim/vm/lookahead.c). The first five are as in TextStep. */
typedef enum {
    LINE_PIECE,
    LINE_GLUE,
    LINE_CALL,
    LINE_RETURN,
    LINE_TAG,      /* either end of one */
    LINE_FOR_HOST, /* the host is to be told something, which must wait for the line before */
    LINE_AFRESH,   /* a choice has been made, or a scene is over */
} LineStep;

/* What a narrating program reports to its reader, with TELL or from the machine itself. */
typedef enum {
    EVENT_TURN,    /* a turn begins; text is the season's name, or "" */
    EVENT_SCENE,   /* a script begins; item is its scene */
    EVENT_TEXT,    /* item is the passage */
    EVENT_SAGA,    /* a line of the clan's history; item is the passage */
    EVENT_SPEAKER, /* text is who now speaks */
    EVENT_MUSIC,
    EVENT_PROMPT,  /* the question of a Choose... input */
    EVENT_TEST,    /* item is the test, values[0] the margin: won if it is 0 or more */
    EVENT_SAMPLE,  /* item is the point; values are the tracked values, or NaN for no number */
    EVENT_VOICE,   /* text is who says the next passage */
    EVENT_MARK,    /* text is a pose, a sound or the like */
    EVENT_COMMAND, /* item is the passage, which is for the game's engine */
    EVENT_RETURN,  /* play comes back to a script; item is its scene */
    EVENT_LINE,    /* text is a finished line, with its newline if any, and it may have tags */
} EventKind;

/* Defines the arithmetic instructions, for the machine and for constant folding alike. The result
 * is not finite if an operand is not a number or the operation is undefined. */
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
    case OP_EXP: return portable_exp(b);
    case OP_LOG: return portable_log(b);
    case OP_LOG_TO_BASE: return portable_log_to_base(b, c);
    case OP_POW: return portable_pow(b, c);
    default: return sqrt(b);
    }
}
