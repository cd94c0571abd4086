/* Lowers labels, and the jumps and runs that lead to them, by backpatching. A script that has
 * labels holds no scratch from one statement to the next, so a jump can land in any block. Every
 * cycle passes a LOOP or an ENTER, where the machine stops a loop that never ends. */
#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/endings.h"
#include "scenes/compiler/generations.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/names.h"

typedef struct Jump {
    int32_t address;
    const ScriptInfo *script; /* that it leads to */
    Name label;
    bool counted; /* by an ENTER */
    struct Jump *next;
} Jump;

static char *label_key(const ScriptInfo *script, const char *label) {
    return g_strdup_printf("%d %s", script->index, label);
}

void lower_label(Compiler *c, const Stmt *stmt) {
    int32_t address = builder_landing(c->builder);
    if (!g_hash_table_insert(c->labels, label_key(c->at.script, stmt->name.key),
                             GINT_TO_POINTER(address)))
        diagnose_error(c->diagnostics, stmt->place, "there is already a label named \"%s\"",
                       stmt->name.text);
}

static void lower_leap(Compiler *c, const ScriptInfo *target, Name label) {
    Builder *builder = c->builder;
    bool enters = target != c->at.script || !label.text;
    if (enters)
        builder_emit(builder, OP_ENTER, target->index, target->tree->kind != SCRIPT_CODE, 0);
    if (enters && label.text) endings_note_entry(c, target->index);
    if (enters && label.text) note_link(c, LINK_SCENE, target->index);
    if (enters && label.text) lower_event(c, EVENT_SCENE, target->index, NO_ROUTINE, 0);
    Jump *jump = ARENA_NEW(c->arena, Jump);
    *jump = (Jump){builder_here(builder), target, label, enters, c->jumps};
    c->jumps = jump;
    builder_emit(builder, OP_JUMP, 0, 0, 0);
}

void lower_jump(Compiler *c, const Stmt *stmt) {
    const ScriptInfo *target =
        stmt->against.text ? names_require_script(c, stmt->against) : c->at.script;
    if (!target) return;
    if (target != c->at.script || !stmt->name.text)
        note_link(c, stmt->kind == STMT_RUN ? LINK_CALL : LINK_JUMP, target->index);
    if (stmt->kind != STMT_RUN) {
        if (stmt->leaves_runs) builder_emit(c->builder, OP_UNWIND, 0, 0, 0);
        if (target != c->at.script || !stmt->name.text) generations_check(c);
        lower_leap(c, target, stmt->name);
        return;
    }
    Label called = {0}, back = {0};
    builder_jump(c->builder, OP_CALL, FRAME_SCRIPT, true, &called);
    builder_jump(c->builder, OP_JUMP, 0, 0, &back);
    builder_bind(c->builder, &called);
    lower_leap(c, target, stmt->name);
    builder_bind(c->builder, &back);
    lower_event(c, EVENT_RETURN, c->at.script->index, NO_ROUTINE, 0);
}

void lower_stop(Compiler *c) {
    generations_check(c);
    if (c->has_runs) builder_emit(c->builder, OP_LEAVE, FRAME_SCRIPT, 0, 0);
    builder_emit(c->builder, OP_FINISH, 0, 0, 0);
}

static bool find_target(const Compiler *c, const Jump *jump, int32_t *target) {
    *target = g_array_index(c->builder->scripts, ScriptCode, jump->script->index).entry;
    if (!jump->label.text) return true;
    g_autofree char *key = label_key(jump->script, jump->label.key);
    gpointer address = NULL;
    if (!g_hash_table_lookup_extended(c->labels, key, NULL, &address)) return false;
    *target = GPOINTER_TO_INT(address);
    return true;
}

void lower_jump_targets(Compiler *c) {
    for (const Jump *jump = c->jumps; jump && !c->exhausted; jump = jump->next) {
        Instruction *at = builder_at(c->builder, jump->address);
        if (!find_target(c, jump, &at->c))
            diagnose_error(c->diagnostics, jump->label.place, "no label named \"%s\" in \"%s\"",
                           jump->label.text, jump->script->tree->name.text);
        if (!jump->counted && at->c <= jump->address) at->op = OP_LOOP;
    }
}
