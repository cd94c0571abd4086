/* Finds the messages that have effects by scanning each container's objects, and adds their steps
 * during symbolic execution. */
#include "scenes/languages/ink/lower/effects.h"

#include <string.h>

const HostEffect *ink_call_effect(const Ast *ast, const InkObject *call) {
    return host_effect_for(ast, MESSAGE_CALL, call->external->name);
}

static const InkObject *end_of(const InkObject *object) {
    return object->parent->content + object->parent->count;
}

/* Authors write {play("bell")} as well as ~ play("bell"), and then the host gives nothing. */
bool ink_effect_lacks_answer(const Ast *ast, const InkObject *call) {
    if (ink_call_effect(ast, call)->entry->gives.text) return false;
    g_autofree char *key = assumption_key(call->external->name);
    return g_hash_table_contains(ast->assumption_names, key) || call + 1 == end_of(call) ||
           call[1].kind != INK_OUTPUT;
}

/* ---- tags and lines ---- */

static bool is_line_end(const InkObject *object) {
    return object->kind == INK_TEXT && g_str_equal(object->text, "\n");
}

/* The INK_OUTPUT of the {value} that starts at the object, or NULL. */
static const InkObject *output_of(const InkObject *start) {
    if (start->kind != INK_EVAL_START) return NULL;
    int depth = 0;
    for (const InkObject *at = start; at < end_of(start); at++) {
        depth += (at->kind == INK_EVAL_START) - (at->kind == INK_EVAL_END);
        if (!depth) return at[-1].kind == INK_OUTPUT ? at - 1 : NULL;
    }
    return NULL;
}

/* Spells the words and values from `at` on, and returns the first object that is neither. */
static const InkObject *read_words(const InkObject *at, const InkObject *end, GString *text,
                                   GPtrArray *outputs) {
    for (; at < end && !is_line_end(at); at++) {
        const InkObject *output = output_of(at);
        if (at->kind == INK_TEXT) {
            g_string_append(text, at->text);
        } else if (output) {
            g_string_append_c(text, MESSAGE_VALUE);
            g_ptr_array_add(outputs, (gpointer)output);
            at = output + 1;
        } else {
            break;
        }
    }
    return at;
}

/* A host acts once it has the whole line. This gives the last object of the plain text and tags
 * that follow, up to the line's end. */
static const InkObject *rest_of_line(const InkObject *last) {
    const InkObject *end = end_of(last);
    for (bool in_tag = false; last + 1 < end && !is_line_end(last); last++) {
        const InkObject *next = last + 1, *output = in_tag ? output_of(next) : NULL;
        if (next->kind == INK_TAG_START || next->kind == INK_TAG_END)
            in_tag = next->kind == INK_TAG_START;
        else if (output)
            last = output;
        else if (next->kind != INK_TEXT && next->kind != INK_TAG)
            break;
    }
    return last;
}

/* Whether a condition or a sequence, as in {a: b|c}, starts at the object. */
static bool starts_alternatives(const InkObject *object) {
    if (object->kind != INK_EVAL_START)
        return object->kind == INK_CONTAINER && ink_is_sequence(object->container);
    const InkObject *at = object;
    while (at + 1 < end_of(object) && at->kind != INK_EVAL_END) at++;
    return at + 1 < end_of(object) && at[1].kind == INK_CONTAINER;
}

/* Effects that may leave the scene come last, so that the line's others are not lost. */
static void add_message(InkMessage **list, InkMessage *message) {
    while (*list && (message->effect->may_leave || !(*list)->effect->may_leave))
        list = &(*list)->next;
    message->next = *list;
    *list = message;
}

static void note_message(Lowering *l, const InkObject *first, MessageKind kind) {
    g_autoptr(GString) text = g_string_new(first->kind == INK_TAG ? first->text : "");
    g_autoptr(GPtrArray) outputs = g_ptr_array_new();
    const InkObject *end = end_of(first), *stop = first + (kind == MESSAGE_TAG);
    if (first->kind != INK_TAG) stop = read_words(stop, end, text, outputs);
    const HostEffect *effect = host_effect_for(l->ast, kind, text->str);
    if (!effect) return;
    if (effect->parameters && first->kind != INK_TAG && stop < end && starts_alternatives(stop)) {
        ink_lowering_error(l, first,
                           "an effect cannot take its arguments from alternatives; put the whole "
                           "command or tag in each of them");
        return;
    }
    InkMessage *message = ARENA_NEW(l->arena, InkMessage);
    *message = (InkMessage){.effect = effect,
                            .call = host_effect_call(l->ast, effect, text->str, first->place),
                            .values = arena_alloc(l->arena, (outputs->len + 1) * sizeof(Slot)),
                            .count = (int)outputs->len};
    for (guint i = 0; i < outputs->len; i++)
        message->values[i] = ink_facts(l, outputs->pdata[i])->handed_to =
            builder_slots(l->compiler->builder, 1);
    const InkObject *last = stop < end && stop->kind == INK_TAG_END ? stop : stop - 1;
    add_message(&ink_facts(l, rest_of_line(last))->messages, message);
}

/* Whether no words of the same line come before the text in its container. */
static bool opens_line(const InkObject *text) {
    if (!text->index || is_line_end(text - 1)) return true;
    const InkObject *before = text - 1;
    if (before->kind == INK_TEXT) return !before->text[strspn(before->text, " \t")];
    bool follows_value =
        before->kind == INK_EVAL_END && before->index && before[-1].kind == INK_OUTPUT;
    return !follows_value && before->kind != INK_GLUE && before->kind != INK_TAG_START &&
           before->kind != INK_STRING_START;
}

void ink_find_messages(Lowering *l) {
    if (!l->ast->effects) return;
    host_effect_for(l->ast, MESSAGE_END, NULL);
    INK_EACH_OBJECT(l->story, object) {
        if (object->kind == INK_TAG || object->kind == INK_TAG_START)
            note_message(l, object, MESSAGE_TAG);
        else if (object->kind == INK_TEXT && opens_line(object))
            note_message(l, object, MESSAGE_LINE);
        else if (object->kind == INK_EXTERNAL)
            ink_call_effect(l->ast, object);
    }
}

/* ---- steps ---- */

static void hand_over(Walker *w, StepInput value, Slot to) {
    InkStep *step = walk_step(w, STEP_HAND_OVER);
    step->in[0] = value;
    step->number = to;
}

void walk_hand_over(Walker *w) {
    Slot to = ink_facts(w->l, w->at)->handed_to;
    if (!to || !w->depth) return;
    StepInput value = walk_pop(w);
    hand_over(w, value, to);
    walk_push(w, value);
}

/* A choice's label and a string are not shown as lines, so the host does not act on them. */
void walk_effects(Walker *w) {
    if (walk_text_use(w) != TEXT_PROSE) return;
    for (const InkMessage *each = ink_facts(w->l, w->at)->messages; each; each = each->next) {
        walk_before_change(w, NULL);
        walk_step(w, STEP_EFFECT)->message = each;
    }
}

/* The slot in which the effect finds an argument. A constant stays one, so that it can fold. */
static Slot pass_argument(Walker *w, StepInput argument, int position) {
    Lowering *l = w->l;
    Value plain;
    if (!argument.var &&
        ink_fold(l->operations, OPERATOR_PLAIN, argument.constant, argument.constant, &plain))
        return builder_constant(l->compiler->builder, plain);
    if (!l->arguments[position]) l->arguments[position] = builder_slots(l->compiler->builder, 1);
    hand_over(w, argument, l->arguments[position]);
    return l->arguments[position];
}

bool walk_call_effect(Walker *w) {
    Lowering *l = w->l;
    const InkObject *call = w->at;
    const HostEffect *effect = ink_call_effect(l->ast, call);
    if (!effect) return false;
    int count = MIN(call->integer, w->depth);
    InkMessage *message = ARENA_NEW(l->arena, InkMessage);
    *message = (InkMessage){.effect = effect,
                            .call = host_effect_call_with(l->ast, effect, count, call->place),
                            .values = arena_alloc(l->arena, ((size_t)count + 1) * sizeof(Slot)),
                            .count = MIN(count, effect->parameter_count)};
    for (int i = count; i-- > 0;) {
        StepInput argument = walk_pop(w);
        if (i < message->count) message->values[i] = pass_argument(w, argument, i);
    }
    walk_before_change(w, NULL);
    if (effect->entry->gives.text) {
        walk_giving(w, STEP_EFFECT)->message = message;
        return true;
    }
    walk_step(w, STEP_EFFECT)->message = message;
    if (l->assumed[call->external->id])
        walk_giving(w, STEP_ASSUME);
    else
        walk_push(w, ink_constant(VALUE_VOID));
    return true;
}
