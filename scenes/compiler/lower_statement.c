/* Lowers statements and whole scripts, in one pass over the AST. */
#include "scenes/compiler/lower_statement.h"

#include "scenes/check/story_graph/conditions.h"
#include "scenes/compiler/carried.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/endings.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/mistakes.h"
#include "scenes/compiler/lower_float.h"
#include "scenes/compiler/names.h"
#include "scenes/compiler/signals.h"

/* `op` is MOVE for a plain assignment. The old value is read after the new one is worked out. */
static void assign_slot(Compiler *c, Slot slot, Op op, const Expr *value, Place place) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Slot amount = lower_value(c, value);
    if (op == OP_MOVE) {
        builder_move(builder, slot, amount, mark);
    } else {
        compiler_set_place(c, place);
        builder_emit(builder, op, slot, slot, amount);
    }
}

static void assign_field(Compiler *c, const Expr *target, Op op, const Expr *value) {
    Builder *builder = c->builder;
    Slot owner = target->left ? lower_before(c, target->left, value) : lower_owner(c, target);
    Field *field = field_to_assign(c, owner, target->name);
    Slot slot = field ? field_fixed_slot(c, owner, field) : 0;
    if (slot) {
        assign_slot(c, slot, op, value, target->place);
        return;
    }
    Slot amount = lower_value(c, value);
    if (!field) return;
    compiler_set_place(c, target->place);
    guint mark = builder_mark(builder);
    if (op != OP_MOVE)
        amount = builder_operate(
            builder, op, builder_operate(builder, OP_GET, owner, field->first, mark), amount, mark);
    builder_emit(builder, OP_SET, amount, owner, field->first);
}

void lower_assignment(Compiler *c, const Expr *target, Op op, const Expr *value) {
    guint mark = builder_mark(c->builder);
    if (target->kind == EXPR_PROPERTY) {
        assign_field(c, target, op, value);
    } else {
        Slot slot = lower_variable(c, target->name);
        const Definition *variable = symbols_find(&c->symbols, target->name);
        if (!slot)
            lower_value(c, value);
        else if (variable && variable->typed && variable->slot == slot)
            lower_typed_assignment(c, variable, op, value);
        else if (expr_holding(c, target))
            lower_float_assignment(c, target, slot, op, value);
        else
            assign_slot(c, slot, op, value, target->place);
    }
    builder_release(c->builder, mark);
}

static void lower_if(Compiler *c, const Stmt *stmt) {
    /* A reader may give an `else` arm the condition 1, which nobody wrote. */
    const Expr *test = stmt->value;
    bool is_made_up = test && test->kind == EXPR_NUMBER && !test->source_length;
    if (is_watched(c) && !is_made_up) {
        lower_watched_if(c, stmt);
        return;
    }
    Label otherwise = {0}, done = {0};
    lower_branch(c, stmt->value, false, &otherwise);
    lower_statements(c, stmt->body);
    if (stmt->otherwise) builder_jump(c->builder, OP_JUMP, 0, 0, &done);
    builder_bind(c->builder, &otherwise);
    lower_statements(c, stmt->otherwise);
    builder_bind(c->builder, &done);
}

static void lower_foreach(Compiler *c, const Stmt *stmt) {
    Slot variable = lower_variable(c, stmt->name);
    ListWalk walk = {0};
    list_walk_begin(c, &walk, stmt->value, false);
    if (variable) walk.member = variable;
    lower_statements(c, stmt->body);
    list_walk_end(c, &walk);
}

static void lower_continues(Compiler *c, const Stmt *stmt) {
    if (c->at.scope.again)
        builder_emit(c->builder, OP_MOVE, c->at.scope.again, builder_number(c->builder, 1), 0);
    else
        diagnose_error(c->diagnostics, stmt->place, "SceneContinues belongs in a response");
}

static void lower_statement(Compiler *c, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_IF: lower_if(c, stmt); break;
    case STMT_TEXT:
    case STMT_COMMAND:
    case STMT_SAGA:
        lower_passage(c, stmt);
        signals_lower_statement(c, stmt);
        break;
    case STMT_MUSIC:
    case STMT_SPEAKER:
        if (compiler_may_perform(c, stmt->place, "has text"))
            lower_narrated_value(c, stmt->kind == STMT_MUSIC ? EVENT_MUSIC : EVENT_SPEAKER,
                                 stmt->value);
        break;
    case STMT_ASSIGN: lower_assignment(c, stmt->target, OP_MOVE, stmt->value); break;
    case STMT_INCREASE: lower_assignment(c, stmt->target, OP_ADD, stmt->value); break;
    case STMT_DECREASE: lower_assignment(c, stmt->target, OP_SUBTRACT, stmt->value); break;
    case STMT_CALL: lower_value(c, stmt->value); break;
    case STMT_TEST: lower_test(c, stmt); break;
    case STMT_WIN:
    case STMT_LOSE: lower_verdict(c, stmt); break;
    case STMT_TRIGGER: lower_trigger(c, stmt); break;
    case STMT_FOREACH: lower_foreach(c, stmt); break;
    case STMT_CONTINUES: lower_continues(c, stmt); break;
    case STMT_MENU:
        if (!compiler_may_perform(c, stmt->place, "asks the player")) break;
        lower_statements(c, stmt->body);
        lower_menu(c, stmt->place, stmt->responses, NULL);
        break;
    case STMT_CHOICE: lower_passing_menu(c, stmt); break;
    case STMT_LABEL:
        lower_label(c, stmt);
        signals_lower_statement(c, stmt);
        break;
    case STMT_JUMP:
    case STMT_RUN: lower_jump(c, stmt); break;
    case STMT_STOP:
        if (stmt->leaves_runs) builder_emit(c->builder, OP_UNWIND, 0, 0, 0);
        lower_stop(c);
        break;
    case STMT_END:
        (stmt->is_incidental ? endings_end_incidentally : endings_end_game)(c, stmt->name.text);
        break;
    case STMT_FAULT:
        builder_emit(c->builder, OP_FAULT,
                     builder_constant(c->builder, builder_text(c->builder, stmt->name.text)), 0, 0);
        break;
    case STMT_MISTAKE: mistakes_lower_statement(c, stmt); break;
    case STMT_MARK:
        if (!stmt->is_epilogue) lower_mark(c, stmt);
        signals_lower_statement(c, stmt);
        break;
    }
}

void lower_statements(Compiler *c, const Stmt *stmts) {
    for (const Stmt *stmt = stmts; stmt && compiler_descend(c, stmt->place); stmt = stmt->next) {
        guint mark = builder_mark(c->builder);
        compiler_set_place(c, stmt->place);
        lower_statement(c, stmt);
        builder_release(c->builder, mark);
        compiler_ascend(c);
    }
}

bool statements_have(const Stmt *stmts, StmtKind kind, bool in_menus) {
    for (const Stmt *stmt = stmts; stmt; stmt = stmt->next) {
        if (stmt->kind == kind || statements_have(stmt->body, kind, in_menus) ||
            statements_have(stmt->otherwise, kind, in_menus))
            return true;
        for (const Response *response = stmt->responses; in_menus && response;
             response = response->next)
            if (statements_have(response->body, kind, true)) return true;
    }
    return false;
}

void lower_enter_script(Compiler *c, const ScriptInfo *script) {
    c->at.script = script;
    c->at.path = script ? script->tree->name.text : "";
    c->at.tested = false;
    c->at.last_test = -1;
    compiler_set_place(c, script ? script->tree->name.place : NOWHERE);
}

void lower_script(Compiler *c, const ScriptInfo *script) {
    Builder *builder = c->builder;
    const Script *tree = script->tree;
    lower_enter_script(c, script);
    ScriptCode *code = &g_array_index(builder->scripts, ScriptCode, script->index);
    code->entry = builder_landing(builder);
    code->first_menu = (int32_t)builder->menus->len;
    note_link(c, LINK_SCENE, script->index);
    endings_note_entry(c, script->index);
    /* A run that comes in at a label misses the first lines, so their counters cannot be aliases of
     * the script's. */
    if (!statements_have(tree->setup, STMT_LABEL, true))
        builder_counted(builder, code->counter + SCENE_RUNS);
    /* A test that a guard skips must not leave win and lose to follow another script's. */
    Stmt whole = {.kind = STMT_MENU, .body = tree->setup, .responses = tree->responses};
    if ((c->verdicts_in_formulas && tree->role == ROLE_BY_NAME) ||
        statements_have(&whole, STMT_WIN, true) || statements_have(&whole, STMT_LOSE, true))
        builder_emit(builder, OP_MOVE, c->test_result, compiler_zero(c), 0);
    lower_arrival(c, script);
    lower_event(c, EVENT_SCENE, script->index, NO_ROUTINE, 0);
    lower_statements(c, tree->setup);
    if (tree->responses) {
        lower_menu(c, tree->responses->place, tree->responses, tree->advice);
    } else {
        lower_stop(c);
        lower_advice(c, tree->advice, -1);
    }
    lower_enter_script(c, NULL);
}
