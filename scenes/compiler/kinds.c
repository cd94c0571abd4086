/* Kinds of entity and their fields, from the manifest to their rows and columns of slots. */
#include "scenes/compiler/compiler.h"

#include "model/limits.h"
#include "model/util/text.h"

enum { USUAL_MOST = 100 };

Field *find_field(const Compiler *c, const char *key) {
    return g_hash_table_lookup(c->fields, key);
}

Field *field_named(Compiler *c, Name name) {
    Field *field = find_field(c, name.key);
    if (field) return field;
    field = ARENA_NEW(c->arena, Field);
    field->name = name;
    g_hash_table_insert(c->fields, (gpointer)name.key, field);
    g_ptr_array_add(c->field_list, field);
    return field;
}

bool field_is_known(const Field *field) {
    return field->declared || field->started || field->assigned || field->derivations ||
           field->assumption;
}

int32_t find_kind(Compiler *c, Name name) {
    Spelling spelling = spelling_of(name.text);
    for (guint i = 0; i < c->kinds->len; i++) {
        const KindInfo *kind = c->kinds->pdata[i];
        if (g_str_equal(kind->name.key, name.key)) return (int32_t)i;
        spelling_offer(&spelling, kind->name.text);
    }
    diagnose_error(c->diagnostics, name.place, "the manifest has no kind named \"%s\"", name.text);
    diagnose_suggest(c->diagnostics, spelling.best);
    return NO_KIND;
}

static Field *stored_field(Compiler *c, const Entry *entry) {
    Field *field = field_named(c, name_from(c, entry->name));
    field->declared = field->column = true;
    return field;
}

static void derive(Compiler *c, Name name, Derivation how) {
    Field *field = field_named(c, name);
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
    int32_t index = (int32_t)c->kinds->len;
    KindInfo *kind = ARENA_NEW(c->arena, KindInfo);
    *kind = (KindInfo){entry, name_from(c, entry->name), builder_slots(c->builder, 1), NULL};
    kind->making = formula_new(c, kind->name, &(Snippet){0});
    g_ptr_array_add(c->kinds, kind);
    if (entry->list.text)
        define(c, NAME_READ_ONLY, name_from(c, entry->list), "a list")->slot = kind->list;
    for (const Entry *field = entry->fields; field; field = field->next) stored_field(c, field);
    for (const Entry *trait = entry->traits; trait; trait = trait->next)
        for (const Word *word = trait->words; word; word = word->next)
            derive(c, name_from(c, word->word),
                   (Derivation){index, NULL, stored_field(c, trait), NULL});
    for (const Entry *field = entry->derived; field; field = field->next) {
        Name name = name_from(c, field->name);
        derive(c, name, (Derivation){index, formula_new(c, name, &field->value), NULL, NULL});
    }
}

void declare_kinds(Compiler *c) {
    Field *name = field_named(c, (Name){"name", "name", NOWHERE});
    name->column = name->declared = true;
    for (const KindEntry *entry = c->manifest->kinds; entry; entry = entry->next)
        declare_kind(c, entry);
    if (c->manifest->player.text) c->player_kind = find_kind(c, name_from(c, c->manifest->player));
}

/* Nobody, ourClan, the things, and then each kind. False, with an error, if there are too many. */
static bool count_rows(Compiler *c, Entities *entities) {
    Program *program = c->builder->program;
    Place last = NOWHERE;
    int64_t rows = PLAYER_ROW + 1;
    for (guint i = 0; i < c->definitions->len; i++) {
        Definition *thing = c->definitions->pdata[i];
        if (thing->kind != NAME_THING) continue;
        thing->slot = builder_constant(c->builder, value_entity((int32_t)rows++, 0));
        last = thing->name.place;
    }
    entities->kinds = program_alloc(program, c->kinds->len, sizeof(Kind));
    entities->kind_count = (int32_t)c->kinds->len;
    for (guint i = 0; i < c->kinds->len && rows <= LIMIT_ENTITIES + PLAYER_ROW + 1; i++) {
        const KindInfo *kind = c->kinds->pdata[i];
        int32_t most = lower_setting(c, &kind->entry->most, "most", 1, LIMIT_ENTITIES, USUAL_MOST);
        entities->kinds[i] = (Kind){arena_strdup(program->catalog->arena, kind->name.text),
                                    (int32_t)rows, most, kind->list, builder_slots(c->builder, 1)};
        rows += most;
        last = kind->name.place;
    }
    int64_t columns = 2;
    for (guint i = 0; i < c->field_list->len; i++)
        columns += ((Field *)c->field_list->pdata[i])->column;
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

void lay_out_entities(Compiler *c) {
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
    for (guint i = 0; i < c->field_list->len; i++) {
        Field *field = c->field_list->pdata[i];
        field->column &= field->declared || field->started || field->assigned;
        if (!field->column) continue;
        field->first = builder_slots(builder, rows);
        entities->field_count++;
    }
    entities->names = find_field(c, "name")->first;
    entities->row_kinds = program_alloc(builder->program, (size_t)rows, sizeof(int32_t));
    for (int32_t row = 0; row < rows; row++) entities->row_kinds[row] = NO_KIND;
    entities->row_kinds[PLAYER_ROW] = c->player_kind;
    for (guint i = 0; i < c->kinds->len; i++)
        for (int32_t row = 0; row < entities->kinds[i].most; row++)
            entities->row_kinds[entities->kinds[i].first_row + row] = (int32_t)i;
    start_entity(c, builder_constant(builder, value_entity(PLAYER_ROW, 0)), "our clan");
    for (guint i = 0; i < c->definitions->len; i++) {
        const Definition *thing = c->definitions->pdata[i];
        if (thing->kind == NAME_THING) start_entity(c, thing->slot, thing->name.text);
    }
}
