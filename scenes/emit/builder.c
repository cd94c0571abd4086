/* The code generator's tables: slots, constants, catalog items and counters. Constants and symbols
 * are interned, so that equal ones are stored once. emit.c has the instructions. */
#include "scenes/emit/builder.h"

#include <string.h>

#define ARRAY_OF(Type) g_array_new(FALSE, TRUE, sizeof(Type))

Builder *builder_new(Engine engine, bool narrating) {
    Builder *builder = g_new(Builder, 1);
    *builder = (Builder){
        .program = program_new(),
        .narrating = narrating,
        .fusing = engine == ENGINE_FAST,
        .site = {.file = ""},
        .code = ARRAY_OF(Instruction),
        .sites = ARRAY_OF(CodePlace),
        .constants = ARRAY_OF(Value),
        .slots = ARRAY_OF(Value),
        .words = ARRAY_OF(const char *),
        .fixed_lists = ARRAY_OF(Value),
        .scripts = ARRAY_OF(ScriptCode),
        .menus = ARRAY_OF(Menu),
        .offers = ARRAY_OF(Offer),
        .offer_notes = ARRAY_OF(OfferNote),
        .advice = ARRAY_OF(AdviceLine),
        .tracked = ARRAY_OF(TrackedCode),
        .counter_aliases = ARRAY_OF(CounterAlias),
        .constant_slots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .word_values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .script_scratch = {ARRAY_OF(Slot), 0},
        .routine_scratch = {ARRAY_OF(Slot), 0},
        .scratch = &builder->script_scratch,
        .counted_at = -1,
    };
    builder->program->engine = engine;
    builder_slots(builder, SLOTS_FIXED);
    builder_start_with(builder, SLOT_YEAR, value_number(1));
    return builder;
}

static void *hand_over(Program *program, GArray *array) {
    void *kept = program_keep(program, array);
    g_array_unref(array);
    return kept;
}

static bool *mark_scratch(const Builder *builder) {
    bool *is_scratch = program_alloc(builder->program, builder->slots->len, sizeof(bool));
    const GArray *pools[] = {builder->script_scratch.slots, builder->routine_scratch.slots};
    for (size_t pool = 0; pool < G_N_ELEMENTS(pools); pool++)
        for (guint i = 0; i < pools[pool]->len; i++)
            is_scratch[g_array_index(pools[pool], Slot, i)] = true;
    return is_scratch;
}

Program *builder_finish(Builder *builder) {
    /* Never reached, but the jump over a last routine needs somewhere to point. */
    builder_emit(builder, OP_DEAD_END, 0, 0, 0);
    Program *program = builder->program;
    guint constants = builder->constants->len;
    program->constant_count = (int32_t)constants;
    program->slot_count = (int32_t)builder->slots->len;
    program->script_count = (int32_t)builder->scripts->len;
    program->menu_count = (int32_t)builder->menus->len;
    program->offer_count = (int32_t)builder->offers->len;
    program->fixed_list_size = builder->fixed_lists->len;
    program->is_scratch = mark_scratch(builder);
    program->code_size = builder_here(builder);
    program->counter_alias_count = (int32_t)builder->counter_aliases->len;
    program->start = program_alloc(program, constants + builder->slots->len, sizeof(Value));
    for (guint i = 0; i < constants; i++)
        program->start[constants - 1 - i] = g_array_index(builder->constants, Value, i);
    memcpy(program->start + constants, builder->slots->data, builder->slots->len * sizeof(Value));
    program->code = hand_over(program, builder->code);
    program->sites = hand_over(program, builder->sites);
    program->words = hand_over(program, builder->words);
    program->fixed_lists = hand_over(program, builder->fixed_lists);
    program->scripts = hand_over(program, builder->scripts);
    program->menus = hand_over(program, builder->menus);
    program->offers = hand_over(program, builder->offers);
    program->offer_notes = hand_over(program, builder->offer_notes);
    program->advice = hand_over(program, builder->advice);
    program->tracked = hand_over(program, builder->tracked);
    program->counter_aliases = hand_over(program, builder->counter_aliases);
    g_array_unref(builder->constants);
    g_array_unref(builder->slots);
    g_array_unref(builder->script_scratch.slots);
    g_array_unref(builder->routine_scratch.slots);
    g_hash_table_unref(builder->constant_slots);
    g_hash_table_unref(builder->word_values);
    g_hash_table_unref(builder->ids);
    g_free(builder);
    return program;
}

Slot builder_slots(Builder *builder, int32_t count) {
    guint first = builder->slots->len;
    g_array_set_size(builder->slots, first + (guint)count);
    return (Slot)first;
}

void builder_start_with(Builder *builder, Slot slot, Value start) {
    g_array_index(builder->slots, Value, slot) = start;
}

Slot builder_slot(Builder *builder, Value start) {
    g_array_append_val(builder->slots, start);
    return (Slot)builder->slots->len - 1;
}

Slot builder_constant(Builder *builder, Value value) {
    /* Scrambled, since GLib hashes only the low half, which is 0 for most numbers. */
    uint64_t key = mix(value.bits);
    Slot slot = GPOINTER_TO_INT(g_hash_table_lookup(builder->constant_slots, &key));
    if (slot) return slot;
    g_array_append_val(builder->constants, value);
    slot = -(Slot)builder->constants->len;
    g_hash_table_insert(builder->constant_slots, g_memdup2(&key, sizeof key),
                        GINT_TO_POINTER(slot));
    return slot;
}

Slot builder_number(Builder *builder, double number) {
    return builder_constant(builder, value_number(number + 0.0));
}

bool builder_known(const Builder *builder, Slot slot, Value *value) {
    *value = slot < 0 ? g_array_index(builder->constants, Value, -slot - 1) : value_number(0);
    return slot < 0;
}

/* Takes ownership of the key. */
static Value word(Builder *builder, ValueTag tag, char *key, const char *written) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(builder->word_values, key));
    if (!number) {
        const char *kept = arena_strdup(builder->program->catalog->arena, written);
        number = g_array_append_val(builder->words, kept)->len;
    }
    g_hash_table_insert(builder->word_values, key, GUINT_TO_POINTER(number));
    return value_tagged(tag, number - 1);
}

Value builder_symbol(Builder *builder, const char *key, const char *written) {
    return word(builder, TAG_SYMBOL, g_strconcat("'", key, NULL), written);
}

Value builder_text(Builder *builder, const char *text) {
    return word(builder, TAG_TEXT, g_strconcat("\"", text, NULL), text);
}

Value builder_fixed_list(Builder *builder, const GArray *members) {
    if (members->len == 0) return value_number(0);
    Value list = value_list(TAG_FIXED_LIST, builder->fixed_lists->len, members->len);
    Value header = {.bits = members->len};
    g_array_append_val(builder->fixed_lists, header);
    g_array_append_vals(builder->fixed_lists, members->data, members->len);
    return list;
}

Slot builder_scratch(Builder *builder) {
    ScratchSlots *scratch = builder->scratch;
    if (scratch->used == scratch->slots->len) {
        Slot slot = builder_slots(builder, 1);
        g_array_append_val(scratch->slots, slot);
    }
    return g_array_index(scratch->slots, Slot, scratch->used++);
}

guint builder_mark(const Builder *builder) { return builder->scratch->used; }

void builder_release(Builder *builder, guint mark) { builder->scratch->used = mark; }

bool builder_is_scratch_since(const Builder *builder, Slot slot, guint mark) {
    /* Scratch slots were made in rising order. */
    const GArray *slots = builder->scratch->slots;
    for (guint i = mark; i < slots->len && g_array_index(slots, Slot, i) <= slot; i++)
        if (g_array_index(slots, Slot, i) == slot) return true;
    return false;
}

int32_t builder_item(Builder *builder, ItemKind kind, Item item) {
    char *key = g_strdup_printf("%d%s", kind, item.id);
    int earlier = GPOINTER_TO_INT(g_hash_table_lookup(builder->ids, key));
    g_hash_table_insert(builder->ids, key, GINT_TO_POINTER(earlier + 1));
    g_autofree char *another = earlier ? g_strdup_printf("%s~%d", item.id, earlier + 1) : NULL;
    if (another) item.id = another;
    return catalog_add(builder->program->catalog, kind, item);
}

int32_t builder_shared_item(Builder *builder, ItemKind kind, Item item) {
    char *key = g_strdup_printf("=%d%s", kind, item.id);
    int32_t index = GPOINTER_TO_INT(g_hash_table_lookup(builder->ids, key)) - 1;
    if (index < 0) index = catalog_add(builder->program->catalog, kind, item);
    g_hash_table_insert(builder->ids, key, GINT_TO_POINTER(index + 1));
    return index;
}

char *builder_numbered_id(Builder *builder, const char *stem) {
    char *key = g_strconcat("#", stem, NULL);
    int number = GPOINTER_TO_INT(g_hash_table_lookup(builder->ids, key)) + 1;
    g_hash_table_insert(builder->ids, key, GINT_TO_POINTER(number));
    return g_strdup_printf("%s%d", stem, number);
}

int32_t builder_counter(const Builder *builder, ItemKind kind, int32_t item) {
    return catalog_item(builder->program->catalog, kind, item)->counter;
}

static int32_t add_ending(Builder *builder, const char *name, bool is_incidental) {
    Catalog *catalog = builder->program->catalog;
    char *key = g_strconcat("!", name, NULL);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(builder->ids, key));
    if (!number) {
        g_ptr_array_add(catalog->endings, arena_strdup(catalog->arena, name));
        g_byte_array_append(catalog->incidental_endings, &(guint8){1}, 1);
        number = catalog->endings->len;
    }
    catalog->incidental_endings->data[number - 1] &= is_incidental;
    g_hash_table_insert(builder->ids, key, GUINT_TO_POINTER(number));
    return (int32_t)number - 1;
}

int32_t builder_ending(Builder *builder, const char *name) {
    return add_ending(builder, name, false);
}

int32_t builder_incidental_ending(Builder *builder, const char *name) {
    return add_ending(builder, name, true);
}
