/* The code generator. It assembles a program for a register machine, whose registers are called
 * slots: its code, constants and counters. It knows no language and nothing of the symbol table. */
#pragma once

#include "model/program/program.h"

/* A register of the machine. The number is negative for a constant. */
typedef int32_t Slot;

/* Slots that hold a value for the length of an expression or statement. */
typedef struct {
    GArray *slots;
    guint used;
} ScratchSlots;

typedef struct {
    Program *program;
    bool narrating, fusing;
    bool optimizing;  /* the optimizer will see the code, so expressions are marked for it */
    bool keeps_tests; /* of constants too, so that a proof can point to them */
    CodePlace site;   /* given to the instructions that are emitted */
    GArray *code, *sites;
    GArray *constants, *slots, *words, *fixed_lists;
    GArray *scripts, *menus, *offers, *offer_notes, *advice, *tracked, *counter_aliases;
    GHashTable *constant_slots, *word_values, *ids;
    /* A routine can run while a script is part of the way through, so it has scratch of its own. */
    ScratchSlots script_scratch, routine_scratch, *scratch;
    int32_t fence;      /* code before this cannot be rewritten, since a jump may land here */
    int32_t counted_at; /* where `counted` was last known to have just been counted, or -1 */
    int32_t counted;
} Builder;

Builder *builder_new(Engine engine, bool narrating);
/* Frees the builder. */
Program *builder_finish(Builder *builder);

Slot builder_slot(Builder *builder, Value start);
/* The first of that many slots in a row, which start at 0. */
Slot builder_slots(Builder *builder, int32_t count);
void builder_start_with(Builder *builder, Slot slot, Value start);
Slot builder_constant(Builder *builder, Value value);
Slot builder_number(Builder *builder, double number);
/* False if the slot is no constant. */
bool builder_known(const Builder *builder, Slot slot, Value *value);

/* Symbols are equal if their keys are, and print as they were first written. */
Value builder_symbol(Builder *builder, const char *key, const char *written);
Value builder_text(Builder *builder, const char *text);
Value builder_fixed_list(Builder *builder, const GArray *members);

/* Scratch is given back in the reverse order of taking, down to a mark. */
Slot builder_scratch(Builder *builder);
guint builder_mark(const Builder *builder);
void builder_release(Builder *builder, guint mark);
bool builder_is_scratch_since(const Builder *builder, Slot slot, guint mark);

int32_t builder_here(const Builder *builder);
Instruction *builder_at(const Builder *builder, int32_t address);
/* The result lasts until the next instruction is emitted. */
Instruction *builder_emit(Builder *builder, Op op, int32_t a, int32_t b, int32_t c);
/* Drops the code from that address on. */
void builder_rewind(Builder *builder, int32_t address);
/* Works out arithmetic or a comparison now if it can. Otherwise it emits the instruction, whose
 * result goes into scratch that is taken after going back to the mark. */
Slot builder_operate(Builder *builder, Op op, Slot left, Slot right, guint mark);
/* Scratch taken since the mark is not read again. */
void builder_move(Builder *builder, Slot to, Slot from, guint mark);

/* A place further on. Jumps to it are chained until it is bound. */
typedef struct {
    int32_t last_jump; /* its address plus one */
} Label;

void builder_jump(Builder *builder, Op op, int32_t a, int32_t b, Label *label);
/* Jumps if the value's truth is `sense`. Scratch taken since the mark is not read again. */
void builder_branch(Builder *builder, Slot value, bool sense, Label *label, guint mark);
void builder_bind(Builder *builder, Label *label);
/* Adds a menu of those offers, which have their guards, and puts it to the player. Play comes to
 * what follows if it offers nothing. Gives the menu's number. */
int32_t builder_menu(Builder *builder, int32_t first_offer, int32_t offer_count);
/* The present address, for a jump that is emitted later or comes from a table. */
int32_t builder_landing(Builder *builder);

typedef struct {
    int32_t address;
    Label past;
    ScratchSlots *scratch;
    guint mark;
    int32_t start, fence, counted_at, counted;
} Routine;

/* A routine can be put anywhere: the code around it jumps over it. */
Routine builder_begin_routine(Builder *builder);
int32_t builder_end_routine(Builder *builder, Routine *routine, Slot result);
/* For code that was compiled only to find its mistakes. */
void builder_drop_routine(Builder *builder, Routine *routine);

/* Adds an item, with "~2" and so on after an id that is taken. */
int32_t builder_item(Builder *builder, ItemKind kind, Item item);
/* Adds an item unless one has its id, and gives the index of either. */
int32_t builder_shared_item(Builder *builder, ItemKind kind, Item item);
/* The stem with the next number after it: "test1", "test2". The caller frees it. */
char *builder_numbered_id(Builder *builder, const char *stem);
int32_t builder_counter(const Builder *builder, ItemKind kind, int32_t item);
/* For a counter that is counted in this one place and no other. */
void builder_count(Builder *builder, int32_t counter);
/* Says that the machine has counted this on its way to the present address. */
void builder_counted(Builder *builder, int32_t counter);
/* The index of the ending with this name. */
int32_t builder_ending(Builder *builder, const char *name);
/* The same for one that no author wrote. No game need reach it, unless builder_ending names it. */
int32_t builder_incidental_ending(Builder *builder, const char *name);
