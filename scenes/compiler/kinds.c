/* Declares the manifest's kinds of entity, and lays entities out in slots as a table: each entity
 * is a row, and each field a column. */
#include "model/limits.h"
#include "model/util/text.h"
#include "scenes/compiler/declare.h"
#include "scenes/compiler/lower_expression.h"

enum { USUAL_MOST = 100 };

Field *declare_field(Compiler *c, Name name) {
    Field *field = symbols_find_field(&c->symbols, name.key);
    if (field) return field;
    field = ARENA_NEW(c->arena, Field);
    field->name = name;
    g_hash_table_insert(c->symbols.fields, (gpointer)name.key, field);
    g_ptr_array_add(c->symbols.field_list, field);
    return field;
}

int32_t kinds_find(Compiler *c, Name name) {
    Spelling spelling = spelling_of(name.text);
    for (guint i = 0; i < c->symbols.kinds->len; i++) {
        const KindInfo *kind = c->symbols.kinds->pdata[i];
        if (g_str_equal(kind->name.key, name.key)) return (int32_t)i;
        spelling_offer(&spelling, kind->name.text);
    }
    diagnose_error(c->diagnostics, name.place, "the manifest has no kind named \"%s\"", name.text);
    diagnose_suggest(c->diagnostics, spelling.best);
    return NO_KIND;
}

static Field *stored_field(Compiler *c, const Entry *entry) {
    Field *field = declare_field(c, compiler_name(c, entry->name));
    field->declared = field->column = true;
    return field;
}

static void derive(Compiler *c, Name name, Derivation how) {
    Field *field = declare_field(c, name);
    for (const Derivation *other = field->derivations; other; other = other->next) {
        if (other->kind != how.kind) continue;
        if (!how.trait || how.trait != other->trait)
            diagnose_error(c->diagnostics, name.place, "this kind already has a field \"%s\"",
                           name.text);
        return;
    }
    how.next = field->derivations;
    field->derivations = ARENA_NEW(c->arena, Derivation);
    *field->derivations = how;
}

static void declare_kind(Compiler *c, const KindEntry *entry) {
    int32_t index = (int32_t)c->symbols.kinds->len;
    KindInfo *kind = ARENA_NEW(c->arena, KindInfo);
    *kind = (KindInfo){entry, compiler_name(c, entry->name), builder_slots(c->builder, 1), NULL};
    kind->making = declare_formula(c, kind->name, &(Snippet){0});
    g_ptr_array_add(c->symbols.kinds, kind);
    if (entry->list.text)
        declare_name(c, NAME_READ_ONLY, compiler_name(c, entry->list), "a list")->slot = kind->list;
    for (const Entry *field = entry->fields; field; field = field->next) stored_field(c, field);
    for (const Entry *trait = entry->traits; trait; trait = trait->next)
        for (const Word *word = trait->words; word; word = word->next)
            derive(c, compiler_name(c, word->word),
                   (Derivation){index, NULL, stored_field(c, trait), NULL});
    for (const Entry *field = entry->derived; field; field = field->next) {
        Name name = compiler_name(c, field->name);
        derive(c, name, (Derivation){index, declare_formula(c, name, &field->value), NULL, NULL});
    }
}

void declare_kinds(Compiler *c) {
    Field *name = declare_field(c, (Name){"name", "name", NOWHERE});
    name->column = name->declared = true;
    for (const KindEntry *entry = c->manifest->kinds; entry; entry = entry->next)
        declare_kind(c, entry);
    if (c->manifest->player.text)
        c->symbols.player_kind = kinds_find(c, compiler_name(c, c->manifest->player));
}

/* Rows go to nobody, the player, the things, and then each kind. False, with an error, if there are
 * too many. */
static bool count_rows(Compiler *c, Entities *entities) {
    Program *program = c->builder->program;
    Place last = NOWHERE;
    int64_t rows = PLAYER_ROW + 1;
    for (guint i = 0; i < c->symbols.definitions->len; i++) {
        Definition *thing = c->symbols.definitions->pdata[i];
        if (thing->kind != NAME_THING) continue;
        thing->slot = builder_constant(c->builder, value_entity((int32_t)rows++, 0));
        last = thing->name.place;
    }
    entities->kinds = program_alloc(program, c->symbols.kinds->len, sizeof(Kind));
    entities->kind_count = (int32_t)c->symbols.kinds->len;
    for (guint i = 0; i < c->symbols.kinds->len && rows <= LIMIT_ENTITIES + PLAYER_ROW + 1; i++) {
        const KindInfo *kind = c->symbols.kinds->pdata[i];
        int32_t most = lower_setting(c, &kind->entry->most, "most", 1, LIMIT_ENTITIES, USUAL_MOST);
        entities->kinds[i] = (Kind){arena_strdup(program->catalog->arena, kind->name.text),
                                    (int32_t)rows, most, kind->list, builder_slots(c->builder, 1)};
        rows += most;
        last = kind->name.place;
    }
    int64_t columns = 2;
    for (guint i = 0; i < c->symbols.field_list->len; i++)
        columns += ((Field *)c->symbols.field_list->pdata[i])->column;
    entities->row_count = (int32_t)rows;
    if (rows > LIMIT_ENTITIES + PLAYER_ROW + 1)
        diagnose_error(c->diagnostics, last, "a game can have at most %d entities", LIMIT_ENTITIES);
    else if (rows * columns > LIMIT_SLOTS / 2)
        diagnose_error(c->diagnostics, last, "entities times fields can come to at most %d",
                       LIMIT_SLOTS / 2);
    else
        return true;
    return false;
}

static void start_entity(Compiler *c, Slot entity, const char *name) {
    Builder *builder = c->builder;
    const Entities *entities = &builder->program->entities;
    Value value;
    builder_known(builder, entity, &value);
    builder_start_with(builder, entities->identities + value_row(value), value);
    builder_start_with(builder, entities->present + value_row(value), value_number(1));
    builder_start_with(builder, entities->names + value_row(value), builder_text(builder, name));
}

void kinds_lay_out(Compiler *c) {
    Builder *builder = c->builder;
    Entities *entities = &builder->program->entities;
    if (!count_rows(c, entities)) {
        c->exhausted = true;
        return;
    }
    int32_t rows = entities->row_count;
    entities->identities = builder_slots(builder, rows);
    entities->present = builder_slots(builder, rows);
    entities->first_field = builder_slots(builder, 0);
    for (guint i = 0; i < c->symbols.field_list->len; i++) {
        Field *field = c->symbols.field_list->pdata[i];
        field->column &= field->declared || field->started || field->assigned;
        if (!field->column) continue;
        field->first = builder_slots(builder, rows);
        entities->field_count++;
    }
    entities->names = symbols_find_field(&c->symbols, "name")->first;
    entities->row_kinds = program_alloc(builder->program, (size_t)rows, sizeof(int32_t));
    for (int32_t row = 0; row < rows; row++) entities->row_kinds[row] = NO_KIND;
    entities->row_kinds[PLAYER_ROW] = c->symbols.player_kind;
    for (guint i = 0; i < c->symbols.kinds->len; i++)
        for (int32_t row = 0; row < entities->kinds[i].most; row++)
            entities->row_kinds[entities->kinds[i].first_row + row] = (int32_t)i;
    start_entity(c, builder_constant(builder, value_entity(PLAYER_ROW, 0)), OSL_NAMES.player_name);
    for (guint i = 0; i < c->symbols.definitions->len; i++) {
        const Definition *thing = c->symbols.definitions->pdata[i];
        if (thing->kind == NAME_THING) start_entity(c, thing->slot, thing->name.text);
    }
}
