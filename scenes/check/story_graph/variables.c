/* The story graph's variables. It names the slots, then scans the code for uses and definitions:
 * which variables each clause reads, and which instructions set, raise or lower each variable. */
#include "model/value/convert.h"
#include "scenes/check/story_graph/notes.h"

static const char *thing_at(const Compiler *c, int32_t row) {
    for (guint i = 0; i < c->symbols.definitions->len; i++) {
        const Definition *thing = c->symbols.definitions->pdata[i];
        Value entity;
        if (thing->kind == NAME_THING && builder_known(c->builder, thing->slot, &entity) &&
            value_row(entity) == row)
            return thing->name.text;
    }
    return "";
}

static void name_field(Compiler *c, const Field *field) {
    int32_t rows = c->builder->program->entities.row_count;
    if (field->column)
        note_variable(c, arena_printf(c->arena, ".%s", field->name.text), field->first, rows);
    for (int32_t row = PLAYER_ROW; field->scalars && row < rows; row++) {
        Slot slot = GPOINTER_TO_INT(g_hash_table_lookup(field->scalars, GINT_TO_POINTER(row)));
        if (!slot) continue;
        const char *owner = row == PLAYER_ROW ? "" : thing_at(c, row);
        note_variable(c, arena_printf(c->arena, "%s.%s", owner, field->name.text), slot, 1);
    }
}

void variables_name(Compiler *c) {
    for (guint i = 0; i < c->symbols.definitions->len; i++) {
        const Definition *named = c->symbols.definitions->pdata[i];
        const Variable *declared = ast_find_variable(c->ast, named->name.text);
        if (named->kind != NAME_FORMULA && named->slot >= 0 && !(declared && declared->is_scratch))
            note_variable(c, named->name.text, named->slot, 1);
    }
    for (guint i = 0; i < c->symbols.field_list->len; i++)
        name_field(c, c->symbols.field_list->pdata[i]);
    for (guint i = 0; i < c->symbols.scripts->len; i++) {
        const ScriptInfo *script = c->symbols.scripts->pdata[i];
        for (guint j = 0; j < script->tags->len; j++) {
            const TagState *tag = script->tags->pdata[j];
            if (!tag->flipped) continue;
            note_variable(
                c, arena_printf(c->arena, "the tag @%s on %s", tag->key, script->tree->name.text),
                tag->flipped, 1);
        }
    }
}

typedef struct {
    const Program *program;
    Notes *notes;
    int32_t *variable_at; /* by slot */
    int32_t *seen;        /* by scene: the variable for whether it has been */
    GArray *read;         /* by the present clause */
} Tracing;

static void add_read(Tracing *t, int32_t variable) {
    for (guint i = 0; i < t->read->len; i++)
        if (g_array_index(t->read, int32_t, i) == variable) return;
    if (variable >= 0) g_array_append_val(t->read, variable);
}

static int32_t seen_variable(Tracing *t, int32_t scene) {
    if (t->seen[scene] >= 0) return t->seen[scene];
    const char *id = catalog_item(t->program->catalog, ITEM_SCENE, scene)->id;
    StoryVariable variable = {arena_printf(t->notes->arena, "Seen(%s)", id), -1, 0, NULL, 0};
    return t->seen[scene] = (int32_t)g_array_append_val(t->notes->variables, variable)->len - 1;
}

static void trace_read(Tracing *t, ConditionPart *part, const Instruction *step) {
    for (int which = 0; which < OPERANDS; which++) {
        Role role = operand_role(step, which);
        if ((role_reads(role) || role_reads_column(role)) && operand_of(step, which) >= 0)
            add_read(t, t->variable_at[operand_of(step, which)]);
    }
    if (step->op == OP_SEEN && step->b < 0 &&
        value_is(program_value(t->program, step->b), TAG_SCRIPT))
        add_read(t, seen_variable(t, (int32_t)value_index(program_value(t->program, step->b))));
    part->rolls |= op_has(step->op, ROLLS);
}

/* Gives each clause its list of variables. The reads of one clause are consecutive in the notes. */
static void trace_reads(Tracing *t) {
    const GArray *reads = t->notes->reads;
    for (guint i = 0; i < reads->len; i++) {
        const PartRead *read = &g_array_index(reads, PartRead, i);
        ConditionPart *part = &t->program->story_graph->parts[read->part];
        if (read->slot >= 0) add_read(t, t->variable_at[read->slot]);
        for (int32_t at = read->begins; at < read->ends; at++)
            trace_read(t, part, &t->program->code[at]);
        if (i + 1 < reads->len && read[1].part == read->part) continue;
        part->variables.at = arena_alloc(t->notes->arena, (t->read->len + 1) * sizeof(int32_t));
        part->variables.count = (int32_t)t->read->len;
        for (guint j = 0; j < t->read->len; j++)
            part->variables.at[j] = g_array_index(t->read, int32_t, j);
        g_array_set_size(t->read, 0);
    }
}

static double fixed_number(const Program *program, Slot slot) {
    if (slot >= 0) return NAN;
    Value value = program_value(program, slot);
    return value_is_number(value) ? value.number + 0.0 : convert_to_number(value);
}

static VariableWrite shift_by(double least, double most) {
    WriteKind kind = least >= 0 ? WRITE_RAISES : most <= 0 ? WRITE_LOWERS : WRITE_CHANGES;
    return (VariableWrite){.kind = kind, .amount = least == most ? fabs(least) : (double)NAN};
}

/* The instruction just before `step`, if the slot is a temporary and that instruction writes it.
 * Otherwise NULL. */
static const Instruction *definition_of(const Tracing *t, const Instruction *step, Slot slot) {
    bool made = step > t->program->code && slot >= 0 && t->variable_at[slot] < 0 &&
                instruction_writes(step - 1, slot);
    return made ? step - 1 : NULL;
}

static int sign_of(const Instruction *step) {
    if (step->op == OP_OPERATE) return (step->d == OPERATOR_ADD) - (step->d == OPERATOR_SUBTRACT);
    if (step->op == OP_JS) return step->d == JS_ADD;
    if (op_has(step->op, IS_FLOAT)) return (step->d == FLOAT_ADD) - (step->d == FLOAT_SUBTRACT);
    return (step->op == OP_ADD) - (step->op == OP_SUBTRACT);
}

/* The slot whose number an operand holds, past conversions such as that of `(x || 0) + 1`. Only
 * arithmetic can lie between a conversion and its use. */
static Slot unconverted(const Tracing *t, const Instruction *step, Slot slot) {
    while (slot >= 0 && t->variable_at[slot] < 0 && step-- > t->program->code &&
           (op_has(step->op, IS_FLOAT) || step->op == OP_JS)) {
        if (step->a != slot) continue;
        if (!instruction_only_converts(step)) break;
        slot = step->b;
    }
    return slot;
}

/* What the result of that instruction does to the variable, whose old value is in `old`. */
static VariableWrite write_of(const Tracing *t, const Instruction *step, Slot old) {
    if (step->op == OP_MOVE || step->op == OP_SET) {
        Slot from = step->op == OP_MOVE ? step->b : step->a;
        const Instruction *definition = definition_of(t, step, from);
        if (!definition)
            return (VariableWrite){.kind = WRITE_SETS, .amount = fixed_number(t->program, from)};
        const Instruction *get = step->op == OP_SET && sign_of(definition)
                                     ? definition_of(t, definition, definition->b)
                                     : NULL;
        return write_of(t, definition,
                        get && get->op == OP_GET && get->c == step->c ? get->a : old);
    }
    if (op_has(step->op, IS_FLOAT) && step->d == FLOAT_SINGLE && definition_of(t, step, step->b))
        return write_of(t, step - 1, old);
    int sign = sign_of(step);
    bool is_left = sign && unconverted(t, step, step->b) == old;
    if (!sign || (!is_left && (sign < 0 || unconverted(t, step, step->c) != old)))
        return (VariableWrite){.kind = step->op == OP_DIE ? WRITE_SETS : WRITE_CHANGES,
                               .amount = NAN};
    Slot by = is_left ? step->c : step->b;
    const Instruction *die = definition_of(t, step, by);
    double least = fixed_number(t->program, by), most = least;
    if (die && die->op == OP_DIE) {
        least = die->c + 1.0;
        most = (double)die->c + die->b;
    }
    return sign > 0 ? shift_by(least, most) : shift_by(-most, -least);
}

/* The slot that the instruction may change, or -1. Passing a variable by reference counts as
 * changing it. */
static Slot written_slot(const Program *program, const Instruction *step) {
    switch (step->op) {
    case OP_SET:
    case OP_TEST: return step->c;
    case OP_REFER: return step->b;
    case OP_CREATE: return program->entities.kinds[step->b].list;
    case OP_RESTORE: return -1;
    default: return role_writes(operand_role(step, OPERAND_A)) ? step->a : -1;
    }
}

static void add_write(GArray **writes, VariableWrite write) {
    if (!*writes) *writes = g_array_new(FALSE, FALSE, sizeof(VariableWrite));
    g_array_append_val(*writes, write);
}

static StoryPlace *place_instructions(const Notes *notes, Program *program) {
    const GArray *stretches = notes->stretches;
    StoryPlace *places = program_alloc(program, (size_t)program->code_size, sizeof(StoryPlace));
    guint next = 0;
    StoryPlace spot = program->story_graph->links[0].origin;
    for (int32_t at = 0; at < program->code_size; at++) {
        while (next < stretches->len && g_array_index(stretches, Stretch, next).address <= at)
            spot = g_array_index(stretches, Stretch, next++).spot;
        places[at] = spot;
        SourceLine caller = program->sites[at].caller;
        if (!caller.line) continue;
        places[at].file = caller.file;
        places[at].line = caller.line;
    }
    return places;
}

static void trace_writes(const Tracing *t, GArray **writes, const int32_t *last_links) {
    const Program *program = t->program;
    const StoryPlace *places = program->story_graph->places;
    for (int32_t at = 0; at < program->code_size; at++) {
        const Instruction *step = &program->code[at];
        Slot slot = written_slot(program, step);
        if (slot < 0 || t->variable_at[slot] < 0 || last_links[at] < 0) continue;
        VariableWrite write = write_of(t, step, slot);
        add_write(&writes[t->variable_at[slot]],
                  (VariableWrite){write.kind, write.amount, at, places[at], last_links[at]});
    }
    for (int32_t i = 0; i < program->story_graph->link_count; i++) {
        const StoryLink *link = &program->story_graph->links[i];
        if (link->kind == LINK_SCENE && t->seen[link->item] >= 0)
            add_write(&writes[t->seen[link->item]],
                      (VariableWrite){WRITE_SETS, 1, link->address, link->origin, i});
    }
}

static int32_t *none_for(int32_t count) {
    int32_t *row = g_new(int32_t, (gsize)count);
    for (int32_t i = 0; i < count; i++) row[i] = -1;
    return row;
}

void variables_trace(Notes *notes, Program *program, const int32_t *last_links) {
    StoryGraph *story_graph = program->story_graph;
    g_autofree int32_t *variable_at = none_for(program->slot_count);
    g_autofree int32_t *seen = none_for(program->script_count);
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (guint i = 0; i < notes->variables->len; i++) {
        const StoryVariable *variable = &g_array_index(notes->variables, StoryVariable, i);
        for (int32_t j = 0; j < variable->slots; j++) variable_at[variable->slot + j] = (int32_t)i;
    }
    Tracing t = {program, notes, variable_at, seen, read};
    trace_reads(&t);
    story_graph->places = place_instructions(notes, program);
    story_graph->variables = program_keep(program, notes->variables);
    story_graph->variable_count = (int32_t)notes->variables->len;
    g_autofree GArray **writes = g_new0(GArray *, (gsize)story_graph->variable_count + 1);
    trace_writes(&t, writes, last_links);
    for (int32_t i = 0; i < story_graph->variable_count; i++) {
        if (!writes[i]) continue;
        story_graph->variables[i].writes = program_keep(program, writes[i]);
        story_graph->variables[i].write_count = (int32_t)writes[i]->len;
        g_array_unref(writes[i]);
    }
}
