/* Writes the host's effects among the story's own instructions, by calling the shared compiler. */
#include "scenes/compiler/endings.h"
#include "scenes/compiler/lower_host_effects.h"
#include "scenes/languages/ink/lower/effects.h"

void write_hand_over(Writer *w, const InkStep *step) {
    InkOperand value = write_input(w, step, 0);
    ink_emit_operator(w->l->operations, OPERATOR_PLAIN, step->number, value, value);
}

/* The story's stack lives in scratch slots, and a caller that is written later may hold any free
 * one across this code. So effects have a pool of their own, whose slots are also entered in the
 * builder's as taken, for the passes that ask which slots are scratch. */
static Slot lower_in_own_scratch(Writer *w, const InkMessage *message) {
    ScratchSlots *scratch = w->builder->scratch, outer = *scratch;
    Lowering *l = w->l;
    guint known = l->effect_scratch->len;
    *scratch = (ScratchSlots){l->effect_scratch, 0};
    Slot value = lower_host_effect(l->compiler, message->call, message->values, message->count);
    for (guint i = known; i < l->effect_scratch->len; i++)
        g_array_insert_val(outer.slots, outer.used++, g_array_index(l->effect_scratch, Slot, i));
    *scratch = outer;
    return value;
}

/* An effect's mistakes are reported once, however many messages it has. */
static Slot write_message(Writer *w, const InkStep *step, const InkMessage *message) {
    Compiler *c = w->l->compiler;
    if (c->diagnostics->errors) return compiler_zero(c);
    const InkContainer *scene = ink_scene_of(w->l, step->object);
    const ScriptInfo *outer = c->at.script;
    CodePlace site = w->builder->site;
    c->at.script = scene ? c->symbols.scripts->pdata[w->l->containers[scene->id].script] : NULL;
    Slot value = lower_in_own_scratch(w, message);
    c->at.script = outer;
    w->builder->site = site;
    return value;
}

void write_effect(Writer *w, const InkStep *step, Slot to) {
    Slot value = write_message(w, step, step->message);
    if (!step->to) return;
    ink_emit_operator(w->l->operations, OPERATOR_ADOPT, to,
                      (InkOperand){compiler_zero(w->l->compiler), INK_TYPE_INT},
                      (InkOperand){value, INK_TYPE_ANY});
}

static void write_finish_if_queued(Writer *w) {
    Label nothing = {0};
    Slot queued = write_scratch(w, &w->fetched[0]);
    builder_emit(w->builder, OP_QUEUED, queued, 0, 0);
    builder_jump(w->builder, OP_UNLESS, queued, 0, &nothing);
    write_finish(w);
    builder_bind(w->builder, &nothing);
}

bool write_host_at_end(Writer *w, const InkStep *step) {
    Ast *ast = w->l->ast;
    const HostEffect *effect = host_effect_for(ast, MESSAGE_END, NULL);
    if (effect) {
        const Expr *call = host_effect_call_with(ast, effect, 0, step->object->place);
        write_message(w, step, &(InkMessage){.effect = effect, .call = call});
    }
    if (effect && w->l->has_deck) {
        write_finish(w);
        return true;
    }
    if (ast->effects_queue) write_finish_if_queued(w);
    if (!effect || !effect->may_leave) return false;
    /* Most stops only hand over to the host, so they must not each be listed as an ending. */
    endings_end_game(w->l->compiler, "END");
    return true;
}
