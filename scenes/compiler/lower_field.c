/* Lowers the reading of an entity's fields, stored or derived, and the making of new entities.
 * Where the owner is known before play, a stored field is a fixed slot. */
#include "scenes/compiler/assumptions.h"
#include "scenes/compiler/declare.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/misspellings.h"
#include "scenes/compiler/names.h"

/* The row of an entity that is known before play; else 0. */
static int32_t fixed_row(const Compiler *c, Slot owner) {
    Value value;
    bool fixed = builder_known(c->builder, owner, &value) && value_is(value, TAG_ENTITY);
    return fixed ? value_row(value) : 0;
}

static int32_t kind_of(const Compiler *c, Slot owner, int32_t otherwise) {
    int32_t row = fixed_row(c, owner);
    return row == PLAYER_ROW ? c->symbols.player_kind : row ? NO_KIND : otherwise;
}

Slot field_fixed_slot(Compiler *c, Slot owner, Field *field) {
    int32_t row = fixed_row(c, owner);
    if (!row) return 0;
    if (field->column) return field->first + row;
    if (!field->scalars) field->scalars = g_hash_table_new(NULL, NULL);
    Slot slot = GPOINTER_TO_INT(g_hash_table_lookup(field->scalars, GINT_TO_POINTER(row)));
    if (!slot) slot = builder_slots(c->builder, 1);
    g_hash_table_insert(field->scalars, GINT_TO_POINTER(row), GINT_TO_POINTER(slot));
    return slot;
}

static Slot lower_stored(Compiler *c, Slot owner, Field *field) {
    Slot slot = field_fixed_slot(c, owner, field);
    if (slot) return slot;
    if (!field->column) return compiler_zero(c);
    return builder_operate(c->builder, OP_GET, owner, field->first, builder_mark(c->builder));
}

static Slot lower_derived(Compiler *c, Slot owner, const Derivation *how, Name name) {
    Builder *builder = c->builder;
    if (how->formula) {
        Binding it = {.key = "it", .slot = owner, .kind = how->kind};
        return lower_pure_formula(c, how->formula, name.place, (Scope){.bindings = &it},
                                  "a derived field");
    }
    g_assert(how->trait);
    guint mark = builder_mark(builder);
    Slot word = compiler_symbol(c, name);
    return builder_operate(builder, OP_EQUAL, lower_stored(c, owner, how->trait), word, mark);
}

/* Where the owner's kind is known only in play, the code tests for each kind in turn. */
static Slot lower_by_kind(Compiler *c, Slot owner, Field *field, Name name) {
    Builder *builder = c->builder;
    Slot result = builder_scratch(builder);
    guint mark = builder_mark(builder);
    Label done = {0};
    for (const Derivation *how = field->derivations; how; how = how->next) {
        Label other = {0};
        builder_jump(builder, OP_UNLESS_KIND, owner, how->kind, &other);
        builder_move(builder, result, lower_derived(c, owner, how, name), mark);
        builder_release(builder, mark);
        builder_jump(builder, OP_JUMP, 0, 0, &done);
        builder_bind(builder, &other);
    }
    builder_move(builder, result, lower_stored(c, owner, field), mark);
    builder_release(builder, mark);
    builder_bind(builder, &done);
    return result;
}

Slot lower_field(Compiler *c, Slot owner, int32_t kind, Name name) {
    Field *field = declare_field(c, name);
    if (!field_is_known(field) && !compiler_in_world(c, name.place)) {
        diagnose_warning(c->diagnostics, name.place,
                         "nothing assigns the field \"%s\", so it is always 0", name.text);
        diagnose_suggest(c->diagnostics, misspellings_nearest_field(c, name.text));
    }
    if (field->assumption) return lower_assumed_trait(c, field->assumption, owner, name.place);
    kind = kind_of(c, owner, kind);
    const Derivation *how = field->derivations;
    if (how && kind == ANY_KIND) {
        bool only_a_word = how->trait && !how->next && !field->column;
        return only_a_word ? lower_derived(c, owner, how, field->name)
                           : lower_by_kind(c, owner, field, name);
    }
    while (how && how->kind != kind) how = how->next;
    return how ? lower_derived(c, owner, how, name) : lower_stored(c, owner, field);
}

Slot lower_owner(Compiler *c, const Expr *property) {
    if (property->left) return lower_value(c, property->left);
    return builder_constant(c->builder, value_entity(PLAYER_ROW, 0));
}

Slot lower_property_of(Compiler *c, const Expr *expr, Slot owner) {
    const Expr *left = expr->left;
    const Binding *it =
        left && left->kind == EXPR_NAME ? names_find_binding(c, left->name.key) : NULL;
    Name name =
        c->at.scope.trait && g_str_equal(expr->name.key, "trait") ? *c->at.scope.trait : expr->name;
    compiler_set_place(c, expr->place);
    return lower_field(c, owner, it ? it->kind : ANY_KIND, name);
}

Slot lower_property(Compiler *c, const Expr *expr) {
    guint mark = builder_mark(c->builder);
    return lower_keep_only(c, lower_property_of(c, expr, lower_owner(c, expr)), mark);
}

Field *field_to_assign(Compiler *c, Slot owner, Name name) {
    Field *field = declare_field(c, name);
    int32_t kind = kind_of(c, owner, ANY_KIND);
    const Derivation *how = field->derivations;
    while (how && how->kind != kind && (kind != ANY_KIND || field->declared)) how = how->next;
    if (!how && !field->assumption)
        return compiler_may_change(c, name.place, "changes the game") ? field : NULL;
    diagnose_error(c->diagnostics, name.place, "\"%s\" is %s, and cannot be assigned", name.text,
                   how ? "a derived field" : "an assumption");
    if (how && how->trait)
        diagnose_hint(c->diagnostics, "assign '%s to the field \"%s\"", name.text,
                      how->trait->name.text);
    return NULL;
}

Slot lower_chosen_field(Compiler *c, const Expr *call) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Slot result = builder_scratch(builder);
    Slot owner = lower_before(c, call->arguments, call->arguments->next);
    Slot chosen = lower_value(c, call->arguments->next);
    Value known;
    if (builder_known(builder, chosen, &known) && value_is(known, TAG_SYMBOL)) {
        const char *word = g_array_index(builder->words, const char *, value_index(known));
        Name name = compiler_name(c, (Snippet){word, c->at.place});
        return lower_keep_only(c, lower_field(c, owner, ANY_KIND, name), mark);
    }
    Label done = {0};
    guint inner = builder_mark(builder);
    for (guint i = 0; i < c->symbols.field_list->len; i++) {
        const Field *field = c->symbols.field_list->pdata[i];
        const Derivation *how = field->derivations;
        while (how && !(how->formula && how->formula->expanding)) how = how->next;
        if (how || !(field->column || field->derivations || field->assumption)) continue;
        Label other = {0};
        builder_jump(builder, OP_UNLESS_EQUAL, chosen, compiler_symbol(c, field->name), &other);
        builder_move(builder, result, lower_field(c, owner, ANY_KIND, field->name), inner);
        builder_release(builder, inner);
        builder_jump(builder, OP_JUMP, 0, 0, &done);
        builder_bind(builder, &other);
    }
    builder_emit(builder, OP_MOVE, result, compiler_zero(c), 0);
    builder_bind(builder, &done);
    return lower_keep_only(c, result, mark);
}

static Slot lower_dealt_trait(Compiler *c, const Entry *trait) {
    Builder *builder = c->builder;
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(Value));
    for (const Word *word = trait->words; word; word = word->next) {
        Value symbol = builder_symbol(builder, compiler_name(c, word->word).key, word->word.text);
        g_array_append_val(words, symbol);
    }
    Slot dealt = builder_scratch(builder);
    builder_emit(builder, OP_DIE, dealt, (int32_t)words->len, 0);
    builder_emit(builder, OP_ITEM, dealt,
                 builder_constant(builder, builder_fixed_list(builder, words)), dealt);
    return dealt;
}

static void lower_starting_fields(Compiler *c, Slot entity, const Entry *entry, bool traits) {
    guint mark = builder_mark(c->builder);
    for (; entry; entry = entry->next) {
        Slot value = traits ? lower_dealt_trait(c, entry)
                            : lower_value(c, resolve_snippet(c, &entry->value));
        const Field *field = declare_field(c, compiler_name(c, entry->name));
        builder_emit(c->builder, OP_SET, value, entity, field->first);
        builder_release(c->builder, mark);
    }
}

Slot lower_create(Compiler *c, const Expr *call) {
    Value symbol;
    Slot named = lower_value(c, call->arguments);
    if (!builder_known(c->builder, named, &symbol) || !value_is(symbol, TAG_SYMBOL)) {
        diagnose_error(c->diagnostics, call->arguments->place,
                       "Create needs the name of a kind, as in Create('person)");
        return compiler_zero(c);
    }
    const char *word = g_array_index(c->builder->words, const char *, value_index(symbol));
    int32_t index = kinds_find(c, compiler_name(c, (Snippet){word, call->arguments->place}));
    if (index == NO_KIND) return compiler_zero(c);
    KindInfo *kind = c->symbols.kinds->pdata[index];
    Binding it = {.key = "it", .slot = builder_scratch(c->builder), .kind = index};
    compiler_set_place(c, call->place);
    builder_emit(c->builder, OP_CREATE, it.slot, index, 0);
    Scope outer;
    if (!formula_enter(c, kind->making, call->place, (Scope){.bindings = &it}, &outer))
        return it.slot;
    lower_starting_fields(c, it.slot, kind->entry->traits, true);
    lower_starting_fields(c, it.slot, kind->entry->fields, false);
    formula_leave(c, kind->making, &outer);
    return it.slot;
}
