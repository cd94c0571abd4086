/* Declares each of the host's effects as a function, and lowers what only an effect can say. A
 * scene that is named in play is found by comparing the name with that of every scene in turn. */
#include "scenes/compiler/lower_host_effects.h"

#include "model/value/typed_ops.h"
#include "scenes/ast/host_effects.h"
#include "scenes/compiler/carried.h"
#include "scenes/compiler/declare.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/names.h"

void declare_host_effects(Compiler *c) {
    for (const HostEffect *effect = c->ast->effects; effect; effect = effect->next) {
        Formula *formula = declare_formula(c, effect->function, &effect->entry->gives);
        for (Expr *name = effect->parameters; name; name = name->next) resolve_expression(c, name);
        formula->parameters = declare_parameters(c, effect->parameters);
        for (Parameter *each = formula->parameters; each; each = each->next) {
            each->only_prompt = false;
            if (each->fallback) continue;
            each->fallback = ARENA_NEW(c->arena, Expr);
            *each->fallback = (Expr){.kind = EXPR_NUMBER, .place = each->name.place, .height = 1};
        }
        formula->has_statements = effect->entry->statements.text != NULL;
        if (formula->has_statements)
            formula->statements =
                parse_statements(effect->entry->statements, c->arena, c->diagnostics);
        resolve_statements(c, formula->statements);
        declare_name(c, NAME_FORMULA, effect->function, "an effect")->formula = formula;
    }
}

bool in_host_effect(const Compiler *c) {
    for (const HostEffect *effect = c->ast->effects; effect; effect = effect->next) {
        const Definition *function = symbols_find(&c->symbols, effect->function);
        if (function && function->formula->expanding) return true;
    }
    return false;
}

/* ---- Go and Queue ---- */

static void lead_to(Compiler *c, const ScriptInfo *script, const Expr *call) {
    Name name = {script->tree->name.text, script->tree->name.key, call->place};
    if (g_str_equal(call->name.key, "queue")) {
        lower_trigger(c, &(Stmt){.kind = STMT_TRIGGER, .place = call->place, .name = name});
        return;
    }
    builder_emit(c->builder, OP_UNWIND, 0, 0, 0);
    lower_jump(c, &(Stmt){.kind = STMT_JUMP, .place = call->place, .against = name});
}

/* False if the scene is taken from a fixed list that lacks the name, as in Item(Route, n). Leaving
 * such scenes out keeps proofs and the story graph as narrow as the list. */
static bool may_be_named(Compiler *c, const Expr *scene, Value name) {
    const Builder *builder = c->builder;
    if (!builtin_is(c, scene, "Item") && !builtin_is(c, scene, "Pick")) return true;
    const Expr *from = scene->arguments;
    if (from->kind != EXPR_NAME || names_find_binding(c, from->name.key)) return true;
    const Definition *list = symbols_find(&c->symbols, from->name);
    Value members;
    if (!list || list->kind != NAME_READ_ONLY || list->is_param ||
        !builder_known(builder, list->slot, &members) || !value_is_list(members))
        return true;
    HeapView view = {.fixed_lists = (void *)builder->fixed_lists->data};
    for (Parts parts = heap_view_parts(&view, &members); parts.at < parts.end; parts.at++)
        if (parts.at->bits == name.bits) return true;
    return false;
}

static void lead_by_value(Compiler *c, Slot wanted, const Expr *call) {
    Builder *builder = c->builder;
    Value known;
    bool is_known = builder_known(builder, wanted, &known);
    Label done = {0};
    for (guint i = 0; i < c->symbols.scripts->len && compiler_descend(c, call->place); i++) {
        compiler_ascend(c);
        const ScriptInfo *script = c->symbols.scripts->pdata[i];
        Value itself = value_tagged(TAG_SCRIPT, (uint64_t)script->index);
        Value name = builder_text(builder, script->tree->name.text);
        if (is_known && (known.bits == itself.bits || known.bits == name.bits)) {
            lead_to(c, script, call);
            return;
        }
        if (is_known || !may_be_named(c, call->arguments, name)) continue;
        Label found = {0}, other = {0};
        builder_jump(builder, OP_IF_EQUAL, wanted, builder_constant(builder, itself), &found);
        builder_jump(builder, OP_UNLESS_EQUAL, wanted, builder_constant(builder, name), &other);
        builder_bind(builder, &found);
        lead_to(c, script, call);
        if (g_str_equal(call->name.key, "queue")) builder_jump(builder, OP_JUMP, 0, 0, &done);
        builder_bind(builder, &other);
    }
    Value fault = builder_text(builder, "the host was sent to a scene that does not exist");
    builder_emit(builder, OP_FAULT, builder_constant(builder, fault), 0, 0);
    builder_bind(builder, &done);
}

/* The name of a scene that is written out in the effect, or else an absent name. */
static Name written_scene(Compiler *c, const Expr *scene) {
    if (scene->kind == EXPR_STRING && scene->prose->pieces && !scene->prose->pieces->next &&
        scene->prose->pieces->kind == PIECE_WORDS)
        return compiler_name(c, (Snippet){scene->prose->pieces->words, scene->place});
    if (scene->kind != EXPR_NAME || names_find_binding(c, scene->name.key) ||
        g_str_equal(scene->name.key, "thisscene") || symbols_find(&c->symbols, scene->name))
        return (Name){0};
    return scene->name;
}

static void lower_leading(Compiler *c, const Expr *call) {
    if (call->argument_count != 1) {
        diagnose_error(c->diagnostics, call->place, "%s takes one scene", call->name.text);
        return;
    }
    if (!compiler_may_change(c, call->place, "changes the game")) return;
    guint mark = builder_mark(c->builder);
    Name name = written_scene(c, call->arguments);
    const ScriptInfo *script = name.text ? names_require_script(c, name) : NULL;
    Slot wanted = name.text ? 0 : lower_value(c, call->arguments);
    if (g_str_equal(call->name.key, "go") && c->at.script && c->at.script->tree->sent_away) {
        lower_statements(c, c->at.script->tree->sent_away);
        compiler_set_place(c, call->place);
    }
    if (script) lead_to(c, script, call);
    if (!name.text) lead_by_value(c, wanted, call);
    builder_release(c->builder, mark);
}

/* ---- inventories ---- */

/* A message names an item by a string or by a list of one, where a story's list holds symbols.
 * This gives the second argument as a list of members like those of the first. */
static Slot lower_members(Compiler *c, const Expr *call) {
    Builder *builder = c->builder;
    const Expr *list = call->arguments;
    Slot members = compiler_copy(c, lower_value(c, list->next));
    const Definition *variable = list->kind == EXPR_NAME && !names_find_binding(c, list->name.key)
                                     ? symbols_find(&c->symbols, list->name)
                                     : NULL;
    compiler_set_place(c, call->place);
    if (variable && variable->typed &&
        value_is_set(g_array_index(builder->slots, Value, variable->slot))) {
        set_d(builder_emit(builder, OP_OPERATE, members, variable->slot, members), OPERATOR_ADOPT);
        set_d(builder_emit(builder, OP_OPERATE, members, members, members), OPERATOR_PLAIN);
        return members;
    }
    return builder_operate(builder, OP_WITH, compiler_zero(c), members, builder_mark(builder));
}

static Slot lower_membership(Compiler *c, const Expr *call) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Slot list = lower_before(c, call->arguments, call->arguments->next);
    Slot members = lower_members(c, call);
    if (g_str_equal(call->name.key, "without"))
        return builder_operate(builder, OP_WITHOUT, list, members, mark);
    Slot lacked = builder_operate(builder, OP_WITHOUT, members, list, builder_mark(builder));
    Slot zero = compiler_zero(c);
    Slot has_all = builder_operate(builder, OP_EQUAL, lacked, zero, builder_mark(builder));
    Slot is_empty = builder_operate(builder, OP_EQUAL, members, zero, builder_mark(builder));
    return builder_operate(builder, OP_LESS, is_empty, has_all, mark);
}

bool lower_host_call(Compiler *c, const Expr *call, Slot *value) {
    const char *key = call->name.key;
    if (!in_host_effect(c)) return false;
    const Definition *own = symbols_find(&c->symbols, call->name);
    if (own && own->kind == NAME_FORMULA) return false;
    if (g_str_equal(key, "go") || g_str_equal(key, "queue")) {
        lower_leading(c, call);
        *value = compiler_zero(c);
        return true;
    }
    if (call->argument_count != 2 || !(g_str_equal(key, "has") || g_str_equal(key, "without")))
        return false;
    *value = lower_membership(c, call);
    return true;
}

Slot lower_host_effect(Compiler *c, const Expr *call, const Slot *values, int count) {
    Scope outer = c->at.scope;
    for (int i = 0; i < count; i++) {
        Binding *binding = ARENA_NEW(c->arena, Binding);
        *binding = (Binding){.key = host_value_name(c->arena, i),
                             .slot = values[i],
                             .kind = ANY_KIND,
                             .next = c->at.scope.bindings};
        c->at.scope.bindings = binding;
    }
    Slot value = lower_value(c, call);
    c->at.scope = outer;
    return value;
}
