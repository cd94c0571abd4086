/* Lists the author's variables, and the fields of the player and of named things, from the symbol
 * table. The machine's own slots, such as counts of visits, are left out: they change at every
 * step, and differ from one engine to another. */
#include "scenes/chooser/variables.h"

static void add_fields(const Compiler *c, GArray *variables, const char *owner, int32_t row) {
    for (guint i = 0; i < c->symbols.field_list->len; i++) {
        const Field *field = c->symbols.field_list->pdata[i];
        Slot slot = field->column ? field->first + row : 0;
        if (field->scalars)
            slot = GPOINTER_TO_INT(g_hash_table_lookup(field->scalars, GINT_TO_POINTER(row)));
        NamedSlot named = {mix(mix_name(owner)) + mix_name(field->name.key), slot};
        if (slot > 0 && field->assigned) g_array_append_val(variables, named);
    }
}

void chooser_list_variables(Compiler *c) {
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(NamedSlot));
    add_fields(c, variables, "", PLAYER_ROW);
    for (guint i = 0; i < c->symbols.definitions->len; i++) {
        const Definition *definition = c->symbols.definitions->pdata[i];
        NamedSlot named = {mix_name(definition->name.key), definition->slot};
        Value thing;
        if (definition->kind == NAME_THING && builder_known(c->builder, definition->slot, &thing))
            add_fields(c, variables, definition->name.key, value_row(thing));
        else if (definition->kind == NAME_VARIABLE && definition->slot >= SLOTS_FIXED)
            g_array_append_val(variables, named);
    }
    Program *program = c->builder->program;
    program->strategies.variable_count = (int32_t)variables->len;
    program->strategies.variables = program_keep(program, variables);
}
