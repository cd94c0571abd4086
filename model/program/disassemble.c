/* The disassembler. It prints each operand as its role in the table of instructions says. */
#include "model/program/disassemble.h"

#include "model/program/control_flow.h"
#include "model/value/js_ops.h"

static void put_constant(GString *text, const Program *program, Value value) {
    if (value_is_number(value))
        g_string_append_printf(text, "%.15g", value.number);
    else if (value_is(value, TAG_SYMBOL))
        g_string_append_printf(text, "'%s", program->words[value_index(value)]);
    else if (value_is(value, TAG_TEXT))
        g_string_append_printf(text, "\"%s\"", program->words[value_index(value)]);
    else if (value_is_list(value))
        g_string_append_printf(text, "<list of %u>", list_length(value));
    else if (value_is_float(value))
        g_string_append(text, value.bits == VALUE_UNSET.bits ? "unset"
                              : isnan(value.number)          ? "NaN"
                              : value.number < 0             ? "-Infinity"
                                                             : "Infinity");
    else
        g_string_append_printf(text, "<%016" G_GINT64_MODIFIER "x>", value.bits);
}

static void put_slot(GString *text, const Program *program, int32_t slot) {
    static const char *const FIXED[SLOTS_FIXED] = {"year", "turn", "season", "subject"};
    if (slot < 0)
        put_constant(text, program, program_value(program, slot));
    else if (slot < SLOTS_FIXED)
        g_string_append(text, FIXED[slot]);
    else
        g_string_append_printf(text, "%c%d", program->is_scratch[slot] ? 't' : 'v', slot);
}

static void put_menu(GString *text, const Program *program, const Menu *menu) {
    for (int32_t i = 0; i < menu->offer_count; i++) {
        const Offer *offer = &program->offers[menu->first_offer + i];
        g_string_append_printf(text, "%s@%d", i ? ", " : "(", offer->target);
        if (clause_is_always(offer->guard)) continue;
        g_string_append(text, " guarded by ");
        put_slot(text, program, offer->guard.slot);
    }
    g_string_append(text, ")");
}

static void put_operand(GString *text, const Program *program, Role role, int32_t operand) {
    if (role_reads(role) || role_writes(role))
        put_slot(text, program, operand);
    else if (role_reads_column(role) || role_writes_column(role))
        g_string_append_printf(text, "column%d", operand);
    else if (role == ROLE_TO || role == ROLE_ROUTINE)
        g_string_append_printf(text, "@%d", operand);
    else if (role == ROLE_SCRIPT)
        g_string_append(text, catalog_item(program->catalog, ITEM_SCENE, operand)->id);
    else if (role == ROLE_MENU)
        put_menu(text, program, &program->menus[operand]);
    else
        g_string_append_printf(text, "#%d", operand);
}

static void put_instruction(GString *text, const Program *program, int32_t address) {
    enum { PLACE_COLUMN = 60 };
    const Instruction *at = &program->code[address];
    gsize start = text->len;
    g_string_append_printf(text, "%6d  %-14s", address, OP_FACTS[at->op].name);
    for (int which = 0; which < OPERANDS; which++) {
        if (operand_role(at, which) == ROLE__) continue;
        g_string_append_c(text, ' ');
        put_operand(text, program, operand_role(at, which), operand_of(at, which));
    }
    const CodePlace *site = &program->sites[address];
    if (site->line)
        g_string_append_printf(text, "%*s %s:%d", MAX(PLACE_COLUMN - (int)(text->len - start), 0),
                               "", site->file, site->line);
    g_string_append_c(text, '\n');
}

char *program_disassemble(const Program *program) {
    g_autofree uint8_t *arrivals = program_arrivals(program);
    g_autofree const char **titles = g_new0(const char *, (gsize)program->code_size);
    for (int32_t i = 0; i < program->script_count; i++)
        titles[program->scripts[i].entry] = catalog_item(program->catalog, ITEM_SCENE, i)->id;
    titles[program->entry] = "the calendar";
    GString *text = g_string_new(NULL);
    for (int32_t address = 0; address < program->code_size; address++) {
        if (arrivals[address] & ARRIVAL_ENTRY)
            g_string_append_printf(text, "%s:\n", titles[address] ? titles[address] : "a routine");
        put_instruction(text, program, address);
    }
    return g_string_free(text, FALSE);
}
