/* A flow-insensitive analysis of which items each variable can hold. It keeps the tests that are
 * made in play few, and shows `why` and `reach` the assignments that matter to an item.
 *
 * A variable's contents are a bit for each item, and then a bit for each list that its value can be
 * of, since even an empty value leads to all of a list's items by LIST_ALL. */
#include "scenes/languages/ink/lower/list_items.h"

#include "scenes/compiler/signals.h"

#include <string.h>

enum { WORD_BITS = 64 };

typedef struct {
    Lowering *l;
    size_t words;          /* in one variable's contents */
    GHashTable *of_vars;   /* contents by Var; those that can hold no list have none */
    GHashTable *of_values; /* contents by a constant's bits */
    uint64_t *everything;
    uint64_t *referred; /* what any variable that is passed by reference can hold */
    uint64_t *stored;   /* what is assigned through a reference */
    uint64_t *result;   /* room for one step's */
    bool changed;
} ItemAnalysis;

Value ink_list_of(Lowering *l, const int32_t *items, int32_t count) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int32_t i = 0; i < count; i++) {
        const InkItem *item = &l->story->items[items[i]];
        g_ptr_array_add(names, g_strconcat(item->list->name, ".", item->name, NULL));
    }
    Value list = value_number(0);
    ink_list(l->operations, (const char *const *)names->pdata, names->len, NULL, 0, &list);
    return list;
}

bool ink_list_has(Lowering *l, Value list, int32_t item) {
    Value has;
    return ink_type_of(list) == INK_TYPE_LIST &&
           ink_fold(l->operations, OPERATOR_HAS, list, ink_list_of(l, &item, 1), &has) &&
           value_is_true(has);
}

static Place place_of(const InkStory *story, const InkListDefinition *list) {
    for (int32_t i = 0; i < story->global_count; i++)
        if (g_str_equal(story->globals[i]->name, list->name))
            return story->globals[i]->declaration->place;
    return story->root->object->place;
}

/* An item goes by its own name, unless two lists have one of that name. */
void ink_declare_item_signals(Lowering *l) {
    const InkStory *story = l->story;
    g_autoptr(GHashTable) met = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (const InkItem *item = story->items; item < story->items + story->item_count; item++)
        if (!g_hash_table_add(met, (gpointer)item->name))
            g_hash_table_add(shared, (gpointer)item->name);
    l->item_signals = arena_alloc(l->arena, ((size_t)story->item_count + 1) * sizeof(int32_t));
    for (const InkListDefinition *list = story->lists; list < story->lists + story->list_count;
         list++) {
        Item signal = compiler_item(l->compiler, place_of(story, list));
        signal.scene = -1;
        signal.kind = "item";
        for (const InkItem *item = list->items; item < list->items + list->count; item++) {
            signal.id = arena_printf(l->arena, "%s.%s", list->name, item->name);
            signal.text = g_hash_table_contains(shared, item->name) ? signal.id : item->name;
            l->item_signals[item->id] = signals_declare(l->compiler, signal);
        }
    }
}

static uint64_t *new_contents(const ItemAnalysis *a) {
    return arena_alloc(a->l->arena, a->words * sizeof(uint64_t));
}

static bool has_bit(const uint64_t *contents, int32_t bit) {
    return contents[bit / WORD_BITS] >> bit % WORD_BITS & 1;
}

static void set_bit(uint64_t *contents, int32_t bit) {
    contents[bit / WORD_BITS] |= UINT64_C(1) << bit % WORD_BITS;
}

/* Returns whether it added anything. */
static bool add_all(const ItemAnalysis *a, uint64_t *into, const uint64_t *from) {
    uint64_t added = 0;
    for (size_t i = 0; from && i < a->words; i++) {
        added |= from[i] & ~into[i];
        into[i] |= from[i];
    }
    return added;
}

static const uint64_t *of_constant(ItemAnalysis *a, Value value) {
    if (ink_type_of(value) != INK_TYPE_LIST) return NULL;
    uint64_t *contents = g_hash_table_lookup(a->of_values, &value.bits);
    if (contents) return contents;
    const InkStory *story = a->l->story;
    contents = new_contents(a);
    Value all = value;
    ink_fold(a->l->operations, OPERATOR_ALL, value, value, &all);
    for (const InkListDefinition *list = story->lists; list < story->lists + story->list_count;
         list++) {
        if (!list->count || !ink_list_has(a->l, all, list->items->id)) continue;
        set_bit(contents, story->item_count + list->id);
        for (const InkItem *item = list->items; item < list->items + list->count; item++)
            if (ink_list_has(a->l, value, item->id)) set_bit(contents, item->id);
    }
    g_hash_table_insert(a->of_values, g_memdup2(&value.bits, sizeof value.bits), contents);
    return contents;
}

static void add_input(ItemAnalysis *a, StepInput input) {
    add_all(a, a->result,
            input.var ? g_hash_table_lookup(a->of_vars, input.var)
                      : of_constant(a, input.constant));
    if (ink_may_refer(input.var)) add_all(a, a->result, a->referred);
}

/* Adds every item of the lists that the result can be of. */
static void add_whole_lists(ItemAnalysis *a) {
    const InkStory *story = a->l->story;
    for (int32_t i = 0; i < story->item_count; i++)
        if (has_bit(a->result, story->item_count + story->items[i].list->id)) set_bit(a->result, i);
}

/* Adding a number to a list moves its items along. */
static bool may_shift(const ItemAnalysis *a, const InkStep *step) {
    return ink_types_of(a->l, step->in[1]) & (INK_TYPE_INT | INK_TYPE_BOOL);
}

static void add_operation(ItemAnalysis *a, const InkStep *step) {
    switch (step->op) {
    case OPERATOR_ITEM_NUMBERED: add_all(a, a->result, a->everything); break;
    case OPERATOR_ADD:
    case OPERATOR_SUBTRACT:
        add_input(a, step->in[0]);
        if (may_shift(a, step)) add_whole_lists(a);
        if (step->op == OPERATOR_ADD) add_input(a, step->in[1]);
        break;
    case OPERATOR_ALL:
    case OPERATOR_INVERT:
        add_input(a, step->in[0]);
        add_whole_lists(a);
        break;
    case OPERATOR_INTERSECT:
    case OPERATOR_LOWEST:
    case OPERATOR_HIGHEST: add_input(a, step->in[0]); break;
    default: break;
    }
}

static void clear_result(ItemAnalysis *a) { memset(a->result, 0, a->words * sizeof(uint64_t)); }

static void work_out(ItemAnalysis *a, const InkStep *step) {
    clear_result(a);
    switch (step->kind) {
    case STEP_MOVE:
    case STEP_DECLARE:
    case STEP_ASSIGN:
    case STEP_RANGE:
    case STEP_LIST_RANDOM: add_input(a, step->in[0]); break;
    case STEP_SHARE:
        add_input(a, step->in[0]);
        /* An assignment elsewhere may have given it the origins of any other variable. */
        for (int32_t i = 0; i < a->l->story->list_count; i++)
            set_bit(a->result, a->l->story->item_count + i);
        break;
    case STEP_OPERATE: add_operation(a, step); break;
    case STEP_ASSUME: add_all(a, a->result, a->everything); break;
    default: break;
    }
}

static void widen(ItemAnalysis *a, const Var *var, const uint64_t *more) {
    uint64_t any = 0;
    for (size_t i = 0; more && i < a->words; i++) any |= more[i];
    if (!any) return;
    uint64_t *contents = g_hash_table_lookup(a->of_vars, var);
    if (!contents) g_hash_table_insert(a->of_vars, (gpointer)var, contents = new_contents(a));
    a->changed |= add_all(a, contents, more);
}

static void widen_once(ItemAnalysis *a) {
    EACH_STEP(a->l, step) {
        for (int32_t i = 0; step->kind == STEP_CALL && i < step->number; i++)
            widen(a, step->callee->parameters[i],
                  g_hash_table_lookup(a->of_vars, step->arguments[i]));
        if (!step->to) continue;
        work_out(a, step);
        widen(a, step->to, a->result);
        if (step->kind == STEP_ASSIGN && ink_may_refer(step->to))
            a->changed |= add_all(a, a->stored, a->result);
    }
    for (guint i = 0; i < a->l->vars->len; i++) {
        const Var *var = a->l->vars->pdata[i];
        if (!var->is_referred_to) continue;
        widen(a, var, a->stored);
        a->changed |= add_all(a, a->referred, g_hash_table_lookup(a->of_vars, var));
    }
}

static void keep_gains(ItemAnalysis *a, InkStep *assignment) {
    assignment->gain_count = 0;
    if (assignment->to->kind != VAR_GLOBAL && !ink_may_refer(assignment->to)) return;
    int32_t count = 0, items = a->l->story->item_count;
    for (int32_t i = 0; i < items; i++) count += has_bit(a->result, i);
    if (!count) return;
    assignment->gains = arena_alloc(a->l->arena, (size_t)count * sizeof(int32_t));
    for (int32_t i = 0; i < items; i++)
        if (has_bit(a->result, i)) assignment->gains[assignment->gain_count++] = i;
}

/* Whether the step is the sum or difference in `x += y` or `x -= y`, which gains only from y. */
static bool updates_in_place(const ItemAnalysis *a, const InkStep *step) {
    const InkStep *next = step->next;
    return step->kind == STEP_OPERATE &&
           (step->op == OPERATOR_ADD || step->op == OPERATOR_SUBTRACT) && !may_shift(a, step) &&
           next && next->kind == STEP_ASSIGN && next->in[0].var == step->to &&
           next->to == step->in[0].var;
}

void ink_find_gains(Lowering *l) {
    const InkStory *story = l->story;
    if (!story->item_count) return;
    g_autoptr(GHashTable) of_vars = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) of_values =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    ItemAnalysis a = {l, (size_t)(story->item_count + story->list_count) / WORD_BITS + 1, of_vars,
                      of_values, .changed = true};
    a.everything = memset(new_contents(&a), UINT8_MAX, a.words * sizeof(uint64_t));
    a.referred = new_contents(&a);
    a.stored = new_contents(&a);
    a.result = new_contents(&a);
    for (int32_t i = 0; i < story->global_count; i++) {
        bool is_set_outside = symbols_find(&l->compiler->symbols, l->variables[i]->name)->assigned;
        widen(&a, l->globals[i],
              is_set_outside ? a.everything : of_constant(&a, l->globals[i]->start));
    }
    while (a.changed) {
        a.changed = false;
        widen_once(&a);
    }
    EACH_STEP(l, step) {
        if (step->kind != STEP_ASSIGN) continue;
        work_out(&a, step);
        keep_gains(&a, step);
    }
    EACH_STEP(l, step) {
        if (!updates_in_place(&a, step)) continue;
        clear_result(&a);
        if (step->op == OPERATOR_ADD) add_input(&a, step->in[1]);
        keep_gains(&a, step->next);
    }
}
