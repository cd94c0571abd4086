/* Lowers triggers, and passes the values that they carry through each script's inbox. */
#include "scenes/compiler/carried.h"

#include "model/limits.h"
#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/names.h"

/* The slots of one variable in an inbox. */
enum { INBOX_CAME, INBOX_VALUE, INBOX_SLOTS };

static bool is_only_a_delay(const Compiler *c, const Stmt *trigger) {
    return trigger->as_delay && c->has_first_osl;
}

const Stmt *carried_by(const Compiler *c, const Stmt *trigger) {
    return is_only_a_delay(c, trigger) ? NULL : trigger->carried;
}

const Expr *carried_delay(const Compiler *c, const Stmt *trigger) {
    return is_only_a_delay(c, trigger) ? trigger->as_delay : trigger->value;
}

static ScriptCode *code_of(const Compiler *c, const ScriptInfo *script) {
    return &g_array_index(c->builder->scripts, ScriptCode, script->index);
}

/* The variable's place among those carried to the script, or -1. */
static int32_t place_of(const ScriptInfo *script, Slot variable) {
    for (int32_t i = 0; i < script->carried_count; i++)
        if (script->carried[i] == variable) return i;
    return -1;
}

static Slot inbox_of(const Compiler *c, const ScriptInfo *script, int32_t place) {
    return code_of(c, script)->inbox + place * INBOX_SLOTS;
}

static void admit(Compiler *c, ScriptInfo *script, Name name) {
    const Definition *variable = symbols_find(&c->symbols, name);
    if (!variable || variable->kind != NAME_VARIABLE || variable->typed) {
        diagnose_error(c->diagnostics, name.place,
                       "a trigger carries OSL's variables, and \"%s\" is not one", name.text);
        diagnose_hint(c->diagnostics, "give the value a name, as in (x = %s)", name.text);
    } else if (place_of(script, variable->slot) >= 0) {
        return;
    } else if (script->carried_count == LIMIT_CARRIED) {
        diagnose_error(c->diagnostics, name.place,
                       "triggers can carry at most %d variables to one script", LIMIT_CARRIED);
    } else {
        if (!script->carried) script->carried = arena_alloc(c->arena, LIMIT_CARRIED * sizeof(Slot));
        script->carried[script->carried_count++] = variable->slot;
    }
}

void carried_lay_out(Compiler *c, const GPtrArray *triggers) {
    for (guint i = 0; i < triggers->len; i++) {
        const Stmt *trigger = triggers->pdata[i];
        ScriptInfo *script = names_find_script(c, trigger->name, NULL);
        c->uses_later_osl = true;
        for (const Stmt *each = trigger->carried; script && each; each = each->next)
            admit(c, script, each->target->name);
    }
    Program *program = c->builder->program;
    for (guint i = 0; i < c->symbols.scripts->len; i++) {
        const ScriptInfo *script = c->symbols.scripts->pdata[i];
        if (!script->carried_count) continue;
        ScriptCode *code = code_of(c, script);
        code->inbox_size = script->carried_count * INBOX_SLOTS;
        code->inbox = builder_slots(c->builder, code->inbox_size);
        program->largest_inbox = MAX(program->largest_inbox, code->inbox_size);
    }
}

static void put(Compiler *c, Slot to, Slot from) { builder_emit(c->builder, OP_MOVE, to, from, 0); }

static void empty(Compiler *c, Slot inbox) {
    put(c, inbox + INBOX_CAME, compiler_zero(c));
    put(c, inbox + INBOX_VALUE, compiler_zero(c));
}

void lower_trigger(Compiler *c, const Stmt *trigger) {
    Builder *builder = c->builder;
    const char *meant = NULL;
    const ScriptInfo *target = names_find_script(c, trigger->name, &meant);
    if (!compiler_may_change(c, trigger->place, "changes the game")) return;
    /* All is worked out before the inbox is filled, since a function may trigger the script too. */
    Slot values[LIMIT_CARRIED] = {0};
    for (const Stmt *each = carried_by(c, trigger); each; each = each->next) {
        const Definition *variable = symbols_find(&c->symbols, each->target->name);
        int32_t place = target && variable ? place_of(target, variable->slot) : -1;
        Slot value = compiler_copy(c, lower_value(c, each->value));
        if (place >= 0) values[place] = value;
    }
    guint mark = builder_mark(builder);
    Slot delay = lower_value(c, carried_delay(c, trigger));
    if (!target) {
        diagnose_warning(c->diagnostics, trigger->name.place,
                         "no script named \"%s\", so this trigger does nothing",
                         trigger->name.text);
        diagnose_suggest(c->diagnostics, meant);
        return;
    }
    compiler_set_place(c, trigger->place);
    if (c->turns_per_delay != 1)
        delay = builder_operate(builder, OP_MULTIPLY, delay,
                                builder_number(builder, c->turns_per_delay), mark);
    for (int32_t i = 0; i < target->carried_count; i++) {
        if (!values[i]) continue;
        put(c, inbox_of(c, target, i) + INBOX_CAME, builder_number(builder, 1));
        put(c, inbox_of(c, target, i) + INBOX_VALUE, values[i]);
    }
    /* The target's condition may call the story's functions, so those are queued just before it. */
    if (c->ast->before_draw && target->entry && target->entry->when.text) {
        int32_t calls = names_find_script(c, c->ast->before_draw->name, NULL)->index;
        builder_emit(builder, OP_TRIGGER, calls, delay, 0);
        note_link(c, LINK_TRIGGER, calls);
    }
    builder_emit(builder, OP_TRIGGER, target->index, delay, 0);
    note_link(c, LINK_TRIGGER, target->index);
    for (int32_t i = 0; i < target->carried_count; i++)
        if (values[i]) empty(c, inbox_of(c, target, i));
}

void lower_arrival(Compiler *c, const ScriptInfo *script) {
    for (int32_t i = 0; i < script->carried_count; i++) {
        Slot inbox = inbox_of(c, script, i);
        Label absent = {0};
        builder_jump(c->builder, OP_UNLESS, inbox + INBOX_CAME, 0, &absent);
        put(c, script->carried[i], inbox + INBOX_VALUE);
        empty(c, inbox);
        builder_bind(c->builder, &absent);
    }
}

Slot lower_carried_reading(Compiler *c, Slot variable) {
    int32_t place = c->at.script && c->at.pure_in ? place_of(c->at.script, variable) : -1;
    if (place < 0) return variable;
    Slot inbox = inbox_of(c, c->at.script, place), value = compiler_copy(c, variable);
    Label absent = {0};
    builder_jump(c->builder, OP_UNLESS, inbox + INBOX_CAME, 0, &absent);
    put(c, value, inbox + INBOX_VALUE);
    builder_bind(c->builder, &absent);
    return value;
}
