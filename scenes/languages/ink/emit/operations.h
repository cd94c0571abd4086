/* Emits ink's operators, lists, dice and text, so that the rest of the compiler need not know how
 * their values are laid out. Results go to the slot that is given, which may also be an operand. */
#pragma once

#include "model/value/typed_ops.h"
#include "scenes/emit/builder.h"

typedef struct InkOperations InkOperations;

InkOperations *ink_operations_new(Builder *builder, StorySeeds story_seeds);
void ink_operations_free(InkOperations *operations);

/* Declare every list and item, then seal them, once, before anything else. Names are copied. */
void ink_declare_list(InkOperations *operations, const char *list);
void ink_declare_item(InkOperations *operations, const char *list, const char *item,
                      int32_t number);
/* False if there are more than LIMIT_SET_BLOCKS allows. */
bool ink_seal_lists(InkOperations *operations);
/* Makes lists keep the order in which items are added. It comes straight after sealing. False if
 * there are more than LIMIT_LIST_LENGTH items. */
bool ink_keep_list_order(InkOperations *operations);

/* The list of one item, named "List.item" or "item". False if there is none. */
bool ink_item(const InkOperations *operations, const char *name, Value *value);
/* Items are named "List.item"; origins matter only if there are none. Returns NULL, or a name that
 * is not declared. */
const char *ink_list(InkOperations *operations, const char *const *items, size_t item_count,
                     const char *const *origins, size_t origin_count, Value *value);
/* A divert target. Equal targets must be given equal numbers and paths. */
Value ink_place(InkOperations *operations, uint32_t number, const char *path);

/* The operator for a native function's token, such as "+" or "LIST_ALL". */
bool ink_operator_named(const char *token, Operator *op);

/* What a slot may hold, as a sum of these. */
typedef enum {
    INK_TYPE_INT = 1,
    INK_TYPE_BOOL = 2,
    INK_TYPE_FLOAT = 4,
    INK_TYPE_STRING = 8,
    INK_TYPE_LIST = 16,
    INK_TYPE_PLACE = 32,
    INK_TYPE_VOID = 64,
    INK_TYPE_REFERENCE = 128,
    INK_TYPE_ANY = 255,
} InkType;

typedef struct {
    Slot slot;
    unsigned types; /* INK_TYPE_ANY is always right; fewer make faster code */
} InkOperand;

InkType ink_type_of(Value value);
/* `may_fault`, if given, is set to whether some such operands end the game. */
unsigned ink_result_types(Operator op, unsigned left, unsigned right, bool *may_fault);

/* With one operand, give it twice, here and below. False if it would be a fault. */
bool ink_fold(InkOperations *operations, Operator op, Value left, Value right, Value *result);
void ink_emit_operator(InkOperations *operations, Operator op, Slot to, InkOperand left,
                       InkOperand right);
/* Jumps if the truth of the result is `sense`. OPERATOR_TRUTH tests a value by itself. */
void ink_emit_branch(InkOperations *operations, Operator op, InkOperand left, InkOperand right,
                     bool sense, Label *label);
/* Keeps a list variable's origins. */
void ink_emit_assign(InkOperations *operations, InkOperand variable, InkOperand value);
void ink_emit_range(InkOperations *operations, Slot to, Slot list, Slot low, Slot high);

/* Each place that draws has dice of its own, keyed by a `name` that no other place has and that
 * should outlast edits. Code that is emitted twice under one name shares them. So a draw that only
 * text depends on can be left out, and no other changes: a `to` of INK_UNUSED emits what must be
 * run. */
enum { INK_UNUSED = INT32_MIN };
void ink_emit_random(InkOperations *operations, Slot to, Slot low, Slot high, const char *name);
void ink_emit_list_random(InkOperations *operations, Slot to, Slot list, const char *name);
/* `path` is that of the sequence's container, in full; `count` is from 1 to LARGEST_D. */
void ink_emit_shuffle(InkOperations *operations, Slot to, Slot step, int32_t count,
                      const char *name, const char *path);
/* False if SEED_RANDOM is ignored. */
bool ink_emit_seed(InkOperations *operations, Slot seed);

/* `slot` is the piece, tag or label, or the place for the string that ends; otherwise 0. */
void ink_emit_text_step(InkOperations *operations, TextStep text_step, Slot slot);
