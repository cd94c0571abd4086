/* Instruction selection for ink's operators, lists, random draws and text. It folds constants,
 * and uses the machine's untyped instructions where the operands' inferred types allow it. */
#include "scenes/languages/ink/emit/operations.h"

#include "model/value/operator_signs.h"
#include "model/value/set_algebra.h"
#include "model/value/set_order.h"
#include "model/util/text.h"

struct InkOperations {
    Builder *builder;
    GHashTable *declared; /* by list name, a GArray of SetItem; until they are sealed */
    GHashTable *items;    /* by either name, the item plus one */
    GHashTable *origins;  /* by list name, its first block */
    GHashTable *dice;     /* by kind and name, the first slot of a place that draws */
    Value *heap;          /* for constants as they are worked out */
    uint32_t heap_used;
    Slot spare; /* for a value that the very next instruction reads */
};

static GHashTable *new_table(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static int32_t look_up(GHashTable *table, const char *key) {
    return GPOINTER_TO_INT(g_hash_table_lookup(table, key));
}

static void free_array(void *array) { g_array_unref(array); }

InkOperations *ink_operations_new(Builder *builder, StorySeeds story_seeds) {
    builder->program->story_seeds = story_seeds;
    builder->program->steady_samples = true;
    builder->program->builds_lines = true;
    builder->program->has_booleans = true;
    builder->program->has_unlinked_writes = true;
    InkOperations *operations = g_new(InkOperations, 1);
    *operations = (InkOperations){.builder = builder,
                                  .declared = new_table(free_array),
                                  .items = new_table(NULL),
                                  .origins = new_table(NULL),
                                  .dice = new_table(NULL),
                                  .heap = g_new(Value, OPERATOR_ROOM),
                                  .spare = builder_slots(builder, 1)};
    return operations;
}

void ink_operations_free(InkOperations *operations) {
    if (!operations) return;
    g_hash_table_unref(operations->declared);
    g_hash_table_unref(operations->items);
    g_hash_table_unref(operations->origins);
    g_hash_table_unref(operations->dice);
    g_free(operations->heap);
    g_free(operations);
}

/* Lists. */

static const char *kept_name(const InkOperations *operations, const char *name) {
    return arena_strdup(operations->builder->program->catalog->arena, name);
}

void ink_declare_list(InkOperations *operations, const char *list) {
    if (!g_hash_table_contains(operations->declared, list))
        g_hash_table_insert(operations->declared, g_strdup(list),
                            g_array_new(FALSE, FALSE, sizeof(SetItem)));
}

void ink_declare_item(InkOperations *operations, const char *list, const char *item,
                      int32_t number) {
    ink_declare_list(operations, list);
    g_autofree char *key = text_fold(item);
    SetItem declared = {kept_name(operations, item), number,
                        builder_symbol(operations->builder, key, item)};
    g_array_append_val(g_hash_table_lookup(operations->declared, list), declared);
}

/* Nearly the order of .NET's comparison, in which case only settles ties, small letters first. */
static int by_name(const void *one, const void *other) {
    int order = g_ascii_strcasecmp(one, other);
    return order ? order : strcmp(other, one);
}

static int by_number(const void *one, const void *other) {
    const SetItem *ours = one, *theirs = other;
    return (ours->number > theirs->number) - (ours->number < theirs->number);
}

static int32_t blocks_for(const GArray *items) {
    return (int32_t)MAX((items->len + SET_BLOCK_ITEMS - 1) / SET_BLOCK_ITEMS, 1);
}

static void add_family(InkOperations *operations, Sets *sets, const char *name, GArray *items) {
    g_autoptr(GArray) written = g_array_copy(items);
    g_array_sort(items, by_number);
    int32_t *as_declared =
        program_alloc(operations->builder->program, items->len + 1, sizeof(int32_t));
    SetFamily family = {kept_name(operations, name), sets->block_count, (int32_t)items->len, true,
                        as_declared};
    for (int32_t i = 0; i < family.item_count; i++) {
        int32_t at = family.first_block * SET_BLOCK_ITEMS + i;
        const SetItem *item = &g_array_index(items, SetItem, i);
        sets->items[at] = *item;
        family.consecutive &= i == 0 || item->number == (int64_t)item[-1].number + 1;
        g_hash_table_insert(operations->items, g_strdup(item->name), GINT_TO_POINTER(at + 1));
        g_hash_table_insert(operations->items, g_strconcat(name, ".", item->name, NULL),
                            GINT_TO_POINTER(at + 1));
    }
    for (guint i = 0; i < written->len; i++)
        as_declared[i] = look_up(operations->items, g_array_index(written, SetItem, i).name) - 1;
    g_hash_table_insert(operations->origins, g_strdup(name), GINT_TO_POINTER(family.first_block));
    for (int32_t i = 0; i < blocks_for(items); i++)
        sets->block_families[sets->block_count++] = sets->family_count;
    sets->families[sets->family_count++] = family;
}

bool ink_seal_lists(InkOperations *operations) {
    Program *program = operations->builder->program;
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(operations->declared), by_name);
    size_t blocks = 1;
    for (GList *name = names; name; name = name->next)
        blocks += (size_t)blocks_for(g_hash_table_lookup(operations->declared, name->data));
    bool fits = blocks - 1 <= LIMIT_SET_BLOCKS;
    if (!fits) blocks = 1;
    Sets *sets = &program->sets;
    *sets = (Sets){.families = program_alloc(program, blocks, sizeof(SetFamily)),
                   .family_count = 1,
                   .block_families = program_alloc(program, blocks, sizeof(int32_t)),
                   .block_count = 1,
                   .items = program_alloc(program, blocks * SET_BLOCK_ITEMS, sizeof(SetItem))};
    for (GList *name = names; name && fits; name = name->next)
        add_family(operations, sets, name->data,
                   g_hash_table_lookup(operations->declared, name->data));
    return fits;
}

bool ink_keep_list_order(InkOperations *operations) {
    Sets *sets = &operations->builder->program->sets;
    int32_t items = 0;
    for (int32_t i = 0; i < sets->family_count; i++) items += sets->families[i].item_count;
    return sets->keep_order = items <= LIMIT_LIST_LENGTH;
}

bool ink_item(const InkOperations *operations, const char *name, Value *value) {
    int32_t found = look_up(operations->items, name);
    if (found) *value = set_of_item(found - 1);
    return found;
}

static int by_bits(const void *one, const void *other) {
    const Value *ours = one, *theirs = other;
    return (ours->bits > theirs->bits) - (ours->bits < theirs->bits);
}

/* These two merge parts of one item or one origin in place, and give how many are left. */
static guint merge_by_block(GArray *parts) {
    g_array_sort(parts, by_bits);
    Value *merged = (void *)parts->data;
    guint count = 0;
    for (guint i = 0; i < parts->len; i++) {
        if (count && set_block(merged[count - 1]) == set_block(merged[i]))
            merged[count - 1].bits |= merged[i].bits;
        else
            merged[count++] = merged[i];
    }
    return count;
}

static guint merge_in_order(GArray *parts) {
    g_autoptr(GHashTable) met = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Value *merged = (void *)parts->data;
    guint count = 0;
    for (guint i = 0; i < parts->len; i++) {
        Value part = merged[i];
        if (!g_hash_table_add(met, g_memdup2(&part.bits, sizeof part.bits))) continue;
        if (set_members(part))
            count = ordered_append(merged, count, set_first_item(part, set_members(part)));
        else
            merged[count++] = part;
    }
    return count;
}

const char *ink_list(InkOperations *operations, const char *const *items, size_t item_count,
                     const char *const *origins, size_t origin_count, Value *value) {
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Value));
    for (size_t i = 0; i < item_count; i++) {
        Value part;
        if (!ink_item(operations, items[i], &part)) return items[i];
        g_array_append_val(parts, part);
    }
    for (size_t i = 0; i < origin_count && !item_count; i++) {
        Value part = set_of((uint32_t)look_up(operations->origins, origins[i]), 0);
        if (!set_block(part)) return origins[i];
        g_array_append_val(parts, part);
    }
    guint count = operations->builder->program->sets.keep_order ? merge_in_order(parts)
                                                                : merge_by_block(parts);
    const Value *merged = (void *)parts->data;
    *value = count > 1 ? builder_fixed_list(operations->builder, g_array_set_size(parts, count))
             : count   ? merged[0]
                       : SET_NOTHING;
    return NULL;
}

Value ink_place(InkOperations *operations, uint32_t number, const char *path) {
    return value_place(number, value_index(builder_text(operations->builder, path)));
}

/* Operators. */

/* Compiled ink spells most operators as the source does. It has no token for a half of LIST_RANGE,
 * which is a command there. */
static const char *token_of(Operator op) {
    switch (op) {
    case OPERATOR_INTERSECT: return "L^";
    case OPERATOR_ITEM_NUMBERED: return "listInt";
    case OPERATOR_NEGATE: return "_";
    case OPERATOR_NOT: return "!";
    case OPERATOR_FROM:
    case OPERATOR_UP_TO: return NULL;
    default: return OPERATOR_SIGNS[op];
    }
}

bool ink_operator_named(const char *token, Operator *op) {
    for (*op = 0; *op < OPERATORS; (*op)++)
        if (g_strcmp0(token_of(*op), token) == 0) return true;
    return false;
}

InkType ink_type_of(Value value) {
    if (value_is_whole(value)) return INK_TYPE_INT;
    if (value_is_number(value) || value_is(value, TAG_TRUE)) return INK_TYPE_BOOL;
    if (value_is(value, TAG_SINGLE)) return INK_TYPE_FLOAT;
    if (value_is_text(value)) return INK_TYPE_STRING;
    if (value_is_set(value)) return INK_TYPE_LIST;
    if (value_is(value, TAG_PLACE)) return INK_TYPE_PLACE;
    return value_is(value, TAG_VOID) ? INK_TYPE_VOID : INK_TYPE_REFERENCE;
}

enum { TYPES = 8 };

/* Finds the result's type by running the operator on an example of each operand's type. Returns
 * 0 if that is a fault. */
static unsigned result_type(Operator op, int left, int right) {
    static const char *const words[] = {""};
    SetFamily family = {0};
    int32_t block_family = 0;
    Sets sets = {.families = &family, .block_families = &block_family};
    const Value examples[TYPES] = {
        value_number(1), VALUE_TRUE,        value_single(1), value_tagged(TAG_TEXT, 0),
        SET_NOTHING,     value_place(0, 0), VALUE_VOID,      value_tagged(TAG_REFERENCE, 0)};
    Value heap[4], result;
    uint32_t used = 0;
    HeapView store = {&sets, words, NULL, heap, &used};
    return operate(&store, op, examples[left], examples[right], &result) ? 0 : ink_type_of(result);
}

unsigned ink_result_types(Operator op, unsigned left, unsigned right, bool *may_fault) {
    const unsigned whole = INK_TYPE_INT | INK_TYPE_BOOL;
    bool divides = op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER;
    bool faults = op == OPERATOR_ADOPT || (divides && (left & whole) && (right & whole));
    unsigned types = 0;
    for (int i = 0; i < TYPES; i++) {
        for (int j = 0; j < TYPES; j++) {
            if (!(left >> i & 1) || (operator_is_unary(op) ? j != i : !(right >> j & 1))) continue;
            unsigned type = result_type(op, i, j);
            types |= type;
            faults |= !type;
        }
    }
    if (may_fault) *may_fault = faults;
    if (op == OPERATOR_ADOPT) return whole | INK_TYPE_FLOAT | INK_TYPE_STRING | INK_TYPE_LIST;
    return op == OPERATOR_ITEM_NUMBERED ? INK_TYPE_LIST : types;
}

bool ink_fold(InkOperations *operations, Operator op, Value left, Value right, Value *result) {
    Builder *builder = operations->builder;
    operations->heap_used = 0;
    HeapView store = {&builder->program->sets, (void *)builder->words->data,
                      (void *)builder->fixed_lists->data, operations->heap, &operations->heap_used};
    if (operate(&store, op, left, right, result)) return false;
    if (value_is(*result, TAG_STRING))
        *result = builder_text(builder, heap_view_text(&store, *result));
    if (!value_is(*result, TAG_LIST)) return true;
    Parts parts = heap_view_parts(&store, result);
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Value));
    g_array_append_vals(members, parts.at, (guint)(parts.end - parts.at));
    *result = builder_fixed_list(builder, members);
    return true;
}

static bool fold_slots(InkOperations *operations, Operator op, Slot left, Slot right,
                       Value *result) {
    Value ours, theirs;
    return builder_known(operations->builder, left, &ours) &&
           builder_known(operations->builder, right, &theirs) &&
           ink_fold(operations, op, ours, theirs, result);
}

static bool is_only(InkOperand operand, unsigned types) { return !(operand.types & ~types); }

/* A list that is named by a constant is looked up now. */
static Slot family_slot(InkOperations *operations, Slot name) {
    Builder *builder = operations->builder;
    Value known;
    if (!builder_known(builder, name, &known) || !value_is(known, TAG_TEXT)) return name;
    const char *text = g_array_index(builder->words, const char *, value_index(known));
    return builder_constant(builder, set_of((uint32_t)look_up(operations->origins, text), 0));
}

static void emit_operate(Builder *builder, Operator op, Slot to, Slot left, Slot right) {
    set_d(builder_emit(builder, OP_OPERATE, to, left, right), (int32_t)op);
}

static void emit_move(Builder *builder, Slot to, Slot from) {
    if (to != from) builder_emit(builder, OP_MOVE, to, from, 0);
}

void ink_emit_operator(InkOperations *operations, Operator op, Slot to, InkOperand left,
                       InkOperand right) {
    Builder *builder = operations->builder;
    if (operator_is_unary(op)) right = left;
    if (op == OPERATOR_ITEM_NUMBERED) left.slot = family_slot(operations, left.slot);
    Value folded;
    if (fold_slots(operations, op, left.slot, right.slot, &folded))
        emit_move(builder, to, builder_constant(builder, folded));
    else if (op == OPERATOR_PLAIN && is_only(left, INK_TYPE_INT | INK_TYPE_STRING))
        emit_move(builder, to, left.slot);
    else
        emit_operate(builder, op, to, left.slot, right.slot);
}

/* False if no untyped instruction does the same for operands of these types. */
static bool branch_untyped(Builder *builder, Operator op, InkOperand left, InkOperand right,
                           bool sense, Label *label) {
    if (op == OPERATOR_TRUTH || op == OPERATOR_NOT) {
        if (!is_only(left, INK_TYPE_INT | INK_TYPE_BOOL)) return false;
        builder_jump(builder, sense == (op == OPERATOR_TRUTH) ? OP_IF : OP_UNLESS, left.slot, 0,
                     label);
        return true;
    }
    if (op < OPERATOR_EQUAL || op > OPERATOR_AT_LEAST) return false;
    unsigned types = left.types | right.types;
    if (op <= OPERATOR_UNEQUAL) {
        /* With two variables the typed test is the quicker. */
        if (right.slot >= 0 || (types != INK_TYPE_INT && types != INK_TYPE_BOOL)) return false;
        builder_jump(builder, sense == (op == OPERATOR_EQUAL) ? OP_IF_EQUAL : OP_UNLESS_EQUAL,
                     left.slot, right.slot, label);
        return true;
    }
    if (types != INK_TYPE_INT) return false;
    bool swapped = op == OPERATOR_GREATER || op == OPERATOR_AT_LEAST;
    builder_jump(builder,
                 op_branch(op <= OPERATOR_GREATER ? RELATION_LESS : RELATION_AT_MOST, sense),
                 swapped ? right.slot : left.slot, swapped ? left.slot : right.slot, label);
    return true;
}

void ink_emit_branch(InkOperations *operations, Operator op, InkOperand left, InkOperand right,
                     bool sense, Label *label) {
    Builder *builder = operations->builder;
    if (operator_is_unary(op)) right = left;
    unsigned types = ink_result_types(op, left.types, right.types, NULL);
    Value folded;
    if (types & ~(unsigned)(INK_TYPE_INT | INK_TYPE_BOOL)) {
        ink_emit_operator(operations, op, operations->spare, left, right);
        InkOperand result = {operations->spare, types};
        ink_emit_branch(operations, OPERATOR_TRUTH, result, result, sense, label);
    } else if (fold_slots(operations, op, left.slot, right.slot, &folded)) {
        if (value_is_true(folded) == sense) builder_jump(builder, OP_JUMP, 0, 0, label);
    } else if (!builder->fusing || !branch_untyped(builder, op, left, right, sense, label)) {
        builder_jump(builder, sense ? OP_IF_HOLDS : OP_UNLESS_HOLDS, left.slot, right.slot, label);
        set_d(builder_at(builder, builder_here(builder) - 1), (int32_t)op);
    }
}

void ink_emit_assign(InkOperations *operations, InkOperand variable, InkOperand value) {
    Builder *builder = operations->builder;
    Value known;
    bool has_members = builder_known(builder, value.slot, &known) && value_is(known, TAG_SET) &&
                       set_members(known);
    if ((variable.types & value.types & INK_TYPE_LIST) && !has_members)
        emit_operate(builder, OPERATOR_REPLACE, variable.slot, variable.slot, value.slot);
    else
        emit_move(builder, variable.slot, value.slot);
}

/* An empty result has the list's origins, unless the list was empty too. */
void ink_emit_range(InkOperations *operations, Slot to, Slot list, Slot low, Slot high) {
    Builder *builder = operations->builder;
    Slot kept = operations->spare;
    emit_operate(builder, OPERATOR_FROM, kept, list, low);
    emit_operate(builder, OPERATOR_UP_TO, kept, kept, high);
    emit_operate(builder, OPERATOR_INTERSECT, to, list, list);
    emit_operate(builder, OPERATOR_REPLACE, to, to, kept);
}

/* Dice. */

/* The slots of one place in the story that draws at random. The first starts as a hash of the
 * place's name, cut to 52 bits so that adding the number of draws to it is exact in a double. */
static Slot dice_slots(InkOperations *operations, const char *kind, const char *name,
                       int32_t count) {
    char *key = g_strconcat(kind, " ", name, NULL);
    Slot first = look_up(operations->dice, key);
    if (!first) {
        first = builder_slots(operations->builder, count);
        builder_start_with(operations->builder, first, value_number((double)(mix_name(key) >> 12)));
    }
    g_hash_table_insert(operations->dice, key, GINT_TO_POINTER(first));
    return first;
}

static void emit_draw(InkOperations *operations, Op op, Slot to, Slot b, Slot c, const char *name) {
    Slot place = dice_slots(operations, op == OP_BETWEEN ? "rnd" : "lrnd", name, 1);
    set_d(builder_emit(operations->builder, op, to == INK_UNUSED ? operations->spare : to, b, c),
          place);
}

static bool is_sure_range(const Builder *builder, Slot low, Slot high) {
    Value from, to;
    return builder_known(builder, low, &from) && builder_known(builder, high, &to) &&
           value_is_whole(from) && value_is_whole(to) && from.number <= to.number &&
           to.number - from.number < INT32_MAX;
}

/* A draw whose result is unused is left out, with two exceptions: under a story's own seed each
 * draw affects the next, and a range that may be invalid must still raise its fault. */
void ink_emit_random(InkOperations *operations, Slot to, Slot low, Slot high, const char *name) {
    const Builder *builder = operations->builder;
    if (to != INK_UNUSED || builder->program->story_seeds || !is_sure_range(builder, low, high))
        emit_draw(operations, OP_BETWEEN, to, low, high, name);
}

void ink_emit_list_random(InkOperations *operations, Slot to, Slot list, const char *name) {
    emit_draw(operations, OP_ANY_ITEM, to, list, 0, name);
}

static Value sum_of_utf16(const char *path) {
    g_autofree gunichar2 *units = g_utf8_to_utf16(path, -1, NULL, NULL, NULL);
    uint32_t sum = 0;
    for (const gunichar2 *unit = units; unit && *unit; unit++) sum += *unit;
    return value_number(sum);
}

void ink_emit_shuffle(InkOperations *operations, Slot to, Slot step, int32_t count,
                      const char *name, const char *path) {
    Builder *builder = operations->builder;
    if (to == INK_UNUSED) return;
    g_autofree char *kind = g_strdup_printf("seq%d", count);
    Slot first = dice_slots(operations, kind, name,
                            SHUFFLE_HEAD_SLOTS + (count - 1) / SHUFFLE_SLOT_BITS + 1);
    builder_start_with(builder, first + 1, sum_of_utf16(path));
    set_d(builder_emit(builder, OP_SHUFFLE, to, step, first), count);
}

bool ink_emit_seed(InkOperations *operations, Slot seed) {
    bool honoured = operations->builder->program->story_seeds;
    if (honoured) builder_emit(operations->builder, OP_SEED, 0, seed, 0);
    return honoured;
}

void ink_emit_text_step(InkOperations *operations, TextStep text_step, Slot slot) {
    Builder *builder = operations->builder;
    bool ends = text_step == TEXT_STRING_END || text_step == TEXT_LABEL_END;
    bool reads = text_step == TEXT_PIECE || text_step >= TEXT_WHOLE_TAG;
    if (text_step >= TEXT_WHOLE_TAG && !builder->narrating) return;
    set_d(builder_emit(builder, OP_BUILD_TEXT, ends ? slot : operations->spare,
                       reads ? slot : builder_number(builder, 0), builder->narrating),
          (int32_t)text_step);
}
