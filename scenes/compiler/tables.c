/* Declares the manifest's tables. Each row is a thing, whose fields start as its cells, and a table
 * is the fixed list of its rows. */
#include "scenes/compiler/declare.h"
#include "scenes/compiler/names.h"

static const TableCell *row_of(const TableEntry *table, int32_t row) {
    return table->cells + (size_t)row * (size_t)table->column_count;
}

void declare_tables(Compiler *c) {
    for (const TableEntry *entry = c->manifest->tables; entry; entry = entry->next) {
        TableInfo *table = ARENA_NEW(c->arena, TableInfo);
        *table = (TableInfo){
            entry, declare_name(c, NAME_READ_ONLY, compiler_name(c, entry->name), "a table"),
            arena_alloc(c->arena, (size_t)entry->row_count * sizeof(Definition)),
            c->symbols.tables};
        c->symbols.tables = table;
        for (int32_t column = 0; column < entry->column_count; column++) {
            if (!*entry->headings[column].text) continue;
            Field *field = declare_field(c, compiler_name(c, entry->headings[column]));
            field->declared = field->column = true;
        }
        for (int32_t row = 0; row < entry->row_count; row++) {
            table->rows[row] = (Definition){.kind = NAME_THING,
                                            .name = compiler_name(c, row_of(entry, row)->written),
                                            .what = "a row of a table",
                                            .ready = true,
                                            .read = true,
                                            .declared = true};
            g_ptr_array_add(c->symbols.definitions, &table->rows[row]);
        }
    }
}

Definition *tables_claim_row(Compiler *c, Name name) {
    if (!c->symbols.tables || key_is_letter(name.key) || names_find_script(c, name, NULL))
        return NULL;
    Definition *found = NULL;
    for (const TableInfo *table = c->symbols.tables; table; table = table->next) {
        for (Definition *row = table->rows; row < table->rows + table->entry->row_count; row++) {
            g_autofree char *key = g_strdelimit(g_strdup(row->name.key), " ", '_');
            if (!g_str_equal(key, name.key)) continue;
            if (found)
                diagnose_error(c->diagnostics, name.place, "more than one row is named \"%s\"",
                               name.text);
            found = row;
        }
    }
    if (found) g_hash_table_insert(c->symbols.names, (gpointer)name.key, found);
    return found;
}

static void fill_row(Compiler *c, const TableEntry *table, int32_t row, Value entity) {
    for (int32_t column = 0; column < table->column_count; column++) {
        if (!*table->headings[column].text) continue;
        const TableCell *cell = &row_of(table, row)[column];
        const Field *field = declare_field(c, compiler_name(c, table->headings[column]));
        builder_start_with(c->builder, field->first + value_row(entity),
                           cell->is_text ? builder_text(c->builder, cell->written.text)
                                         : value_number(cell->number));
    }
}

void tables_fill(Compiler *c) {
    for (const TableInfo *table = c->symbols.tables; table; table = table->next) {
        g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Value));
        for (int32_t row = 0; row < table->entry->row_count; row++) {
            Value entity;
            builder_known(c->builder, table->rows[row].slot, &entity);
            g_array_append_val(members, entity);
            fill_row(c, table->entry, row, entity);
        }
        table->list->slot = builder_constant(c->builder, builder_fixed_list(c->builder, members));
    }
}
