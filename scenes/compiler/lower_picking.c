/* Lowers the host's part in a game: visits made before it, variables that the host writes, and the
 * variable that names the next scene, which becomes a chain of comparisons. */
#include "scenes/compiler/lower_picking.h"

#include "model/util/text.h"
#include "scenes/ast/picking.h"
#include "scenes/ast/tree.h"
#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/schedule.h"

void picking_settle(Compiler *c) {
    for (const Variable *variable = c->ast->variables; variable; variable = variable->next)
        if (picking_written(c->ast, variable->name.text))
            symbols_find(&c->symbols, variable->name)->assigned = true;
    for (const Entry *visit = c->manifest->host.visits; visit; visit = visit->next) {
        const ScriptInfo *script = schedule_script(c, visit->name);
        if (!script || !picking_visit_count(c->ast, visit)) continue;
        Item *scene = catalog_item(c->builder->program->catalog, ITEM_SCENE, script->index);
        if (!(scene->flags & ITEM_REPEATS)) scene->flags &= ~ITEM_IN_DECK;
    }
}

bool picking_was_visited(const Compiler *c, const ScriptInfo *script) {
    for (const Entry *visit = c->manifest->host.visits; visit; visit = visit->next)
        if (text_same_name(visit->name.text, script->tree->name.text))
            return picking_visit_count(c->ast, visit) > 0;
    return false;
}

void lower_written_variables(Compiler *c, AssumePer per) {
    Ast *ast = (Ast *)c->ast;
    for (const Variable *variable = ast->variables; variable; variable = variable->next) {
        const AssumptionEntry *entry = picking_written(ast, variable->name.text);
        if (!entry || entry->per != per) continue;
        guint mark = builder_mark(c->builder);
        Place place = entry->name.place;
        compiler_set_place(c, place);
        Expr *target = tree_variable(ast, variable, place);
        target->is_users = variable->holds == HOLDS_SINGLES;
        lower_assignment(c, target, OP_MOVE, tree_name(ast, entry->name.text, place));
        builder_release(c->builder, mark);
    }
}

Definition *picking_read_instead(Compiler *c, const Definition *variable) {
    if (variable->kind != NAME_VARIABLE || !name_is_declared(variable->name)) return NULL;
    const AssumptionEntry *entry = picking_written(c->ast, variable->name.text);
    if (!entry || entry->per != ASSUME_PER_READ) return NULL;
    return symbols_find(&c->symbols, compiler_name(c, entry->name));
}

/* If the variable holds `value`, sets `emptied` to `empty` and plays the script. */
static void play_if_held(Compiler *c, Slot variable, Slot value, Slot emptied, Slot empty,
                         const ScriptInfo *script, Label *played) {
    Label other = {0};
    builder_jump(c->builder, OP_UNLESS_EQUAL, variable, value, &other);
    builder_emit(c->builder, OP_MOVE, emptied, empty, 0);
    schedule_summons(c, OP_HOOK, script->index);
    builder_jump(c->builder, OP_JUMP, 0, 0, played);
    builder_bind(c->builder, &other);
}

/* A name is taken out of the variable as its scene begins. A story's own value for a place has no
 * empty form, so it stays there, and the slot `next_is_set` says whether it is still to play. */
static void play_held_scene(Compiler *c, const Definition *next, Label *played) {
    Builder *builder = c->builder;
    Slot zero = compiler_zero(c), blank = builder_constant(builder, builder_text(builder, ""));
    Label none = {0};
    builder_jump(builder, OP_IF_EQUAL, next->slot, zero, &none);
    builder_jump(builder, OP_IF_EQUAL, next->slot, blank, &none);
    for (guint i = 0; i < c->symbols.scripts->len; i++) {
        const ScriptInfo *script = c->symbols.scripts->pdata[i];
        if (script->tree->kind == SCRIPT_CODE || script->tree == c->ast->hand) continue;
        Slot name = builder_constant(builder, builder_text(builder, script->tree->name.text));
        play_if_held(c, next->slot, name, next->slot, blank, script, played);
        if (!next->typed)
            play_if_held(c, next->slot, builder_constant(builder, value_tagged(TAG_SCRIPT, i)),
                         next->slot, zero, script, played);
    }
    if (c->next_is_set) builder_jump(builder, OP_UNLESS, c->next_is_set, 0, &none);
    for (guint i = 0; i < c->symbols.scripts->len; i++) {
        const ScriptInfo *script = c->symbols.scripts->pdata[i];
        if (script->place)
            play_if_held(c, next->slot, script->place, c->next_is_set, zero, script, played);
    }
    const char *fault = arena_printf(c->arena, "%s holds no scene", next->name.text);
    builder_emit(builder, OP_FAULT, builder_constant(builder, builder_text(builder, fault)), 0, 0);
    builder_bind(builder, &none);
}

void lower_next_scene(Compiler *c, bool has_deck, Label *played) {
    const Snippet *given = &c->manifest->host.next;
    const Expr *name = resolve_snippet(c, given);
    if (!name) return;
    Definition *next = name->kind == EXPR_NAME ? symbols_find(&c->symbols, name->name) : NULL;
    if (!next || next->kind != NAME_VARIABLE) {
        diagnose_error(c->diagnostics, given->place, "the game has no variable \"%s\"",
                       given->text);
        return;
    }
    next->read = true;
    compiler_set_place(c, given->place);
    play_held_scene(c, next, played);
    if (has_deck) return;
    int32_t ending = builder_ending(c->builder, "no next scene");
    note_link(c, LINK_ENDING, ending);
    builder_emit(c->builder, OP_END, ending, 0, 0);
}
