/* Writes the instructions for choices, and for the stops at which they are offered. A fixed menu
 * (lower/fixed_menus.c) is laid out ahead of time; dynamic choices are gathered in play. */
#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/emit/peephole.h"
#include "scenes/languages/ink/emit/write.h"

static bool is_fallback(const InkStep *choice) { return choice->object->flags & INK_IS_FALLBACK; }

static int32_t counter_of(const Writer *w, const InkStep *choice) {
    return builder_counter(w->builder, ITEM_RESPONSE, ink_facts(w->l, choice->object)->response);
}

static int32_t add_offer(Writer *w, const InkStep *choice, Clause guard) {
    int32_t offer = menu_add_offers(w->l->compiler, 1);
    g_array_index(w->builder->offers, Offer, offer) = (Offer){guard, counter_of(w, choice), 0};
    g_array_index(w->builder->offer_notes, OfferNote, offer) =
        (OfferNote){ink_facts(w->l, choice->object)->response, 0, NO_ROUTINE};
    return offer;
}

static bool is_always_true(StepInput condition) {
    return !condition.var && condition.constant.bits == VALUE_TRUE.bits;
}

/* Jumps to `closed` if a once-only choice has been used up, and otherwise records how its
 * condition came out. ink evaluates the condition of a used choice too, but that result is not
 * recorded. */
static void write_verdict(Writer *w, const InkStep *step, bool held, Label *closed) {
    if (step->in[1].var) builder_jump(w->builder, OP_IF, write_slot(w, step->in[1].var), 0, closed);
    int32_t condition = ink_facts(w->l, step->object)->condition;
    if (condition >= 0) emit_judge(w->l->compiler, condition, held);
}

static void write_dynamic_choice(Writer *w, InkStep *step) {
    ObjectFacts *facts = ink_facts(w->l, step->object);
    Label closed = {0}, fails = {0};
    if (!is_always_true(step->in[0])) {
        InkOperand condition = write_input(w, step, 0);
        ink_emit_branch(w->l->operations, OPERATOR_TRUTH, condition, condition, false,
                        facts->condition >= 0 ? &fails : &closed);
    }
    write_verdict(w, step, true, &closed);
    if (!is_fallback(step) && facts->offer < 0) facts->offer = add_offer(w, step, CLAUSE_ALWAYS);
    int32_t kept = write_keeps(w, step->resume);
    builder_jump(w->builder, OP_GATHER, facts->offer, kept, write_label(w, step->other));
    if (!is_fallback(step) && w->builder->narrating)
        ink_emit_text_step(w->l->operations, TEXT_OFFER, write_input(w, step, 2).slot);
    if (facts->condition >= 0) {
        builder_jump(w->builder, OP_JUMP, 0, 0, &closed);
        builder_bind(w->builder, &fails);
        write_verdict(w, step, false, &closed);
    }
    builder_bind(w->builder, &closed);
}

/* The scratch slot for the condition of a fixed choice, by its position in the menu. */
static Slot open_slot(Writer *w, const InkStep *choice) {
    int32_t position = 0;
    for (const InkStep *earlier = choice->pending; earlier; earlier = earlier->pending) position++;
    return write_scratch(w, &w->open[position]);
}

/* The slot that tells whether a fixed choice is open, or 0 if it always is. `sense` is set to
 * the truth value that means open. */
static Slot guard_of(Writer *w, const InkStep *choice, bool *sense) {
    *sense = !is_always_true(choice->in[0]);
    if (*sense) return open_slot(w, choice);
    return choice->in[1].var ? write_slot(w, choice->in[1].var) : 0;
}

void write_choice(Writer *w, InkStep *step) {
    if (step->is_dynamic) {
        write_dynamic_choice(w, step);
        w->counted = -1;
        return;
    }
    if (is_always_true(step->in[0])) return;
    Slot open = open_slot(w, step);
    InkOperand condition = write_input(w, step, 0);
    if (condition.types & ~(unsigned)(INK_TYPE_INT | INK_TYPE_BOOL)) {
        ink_emit_operator(w->l->operations, OPERATOR_TRUTH, open, condition, condition);
        w->counted = -1;
    } else {
        builder_emit(w->builder, OP_MOVE, open, condition.slot, 0);
    }
    if (!step->in[1].var) return;
    Label fresh = {0};
    builder_jump(w->builder, OP_UNLESS, write_slot(w, step->in[1].var), 0, &fresh);
    builder_emit(w->builder, OP_MOVE, open, compiler_zero(w->l->compiler), 0);
    builder_bind(w->builder, &fresh);
}

void write_chosen(Writer *w, const InkStep *choice) {
    const ObjectFacts *facts = ink_facts(w->l, choice->object);
    if (!is_fallback(choice)) builder_emit(w->builder, OP_CHOSEN, !w->l->has_deck, 0, 0);
    note_link_if(w->l->compiler, is_fallback(choice) ? LINK_JUMP : LINK_RESPONSE, facts->response,
                 facts->condition, true);
    if (!is_fallback(choice) && facts->copies == 1)
        w->counted = counter_of(w, choice) + RESPONSE_CHOSEN;
}

static void write_menu(Writer *w, const GSList *choices) {
    Builder *builder = w->builder;
    Menu menu = {.first_offer = (int32_t)builder->offers->len};
    for (; choices; choices = choices->next) {
        const InkStep *choice = choices->data;
        if (is_fallback(choice)) continue;
        bool sense;
        Slot guard = guard_of(w, choice, &sense);
        MenuEntry target = {
            add_offer(w, choice, guard ? clause_of_truth(guard, sense) : CLAUSE_ALWAYS),
            choice->other};
        g_array_append_val(w->targets, target);
        write_label(w, choice->other);
        menu.offer_count++;
    }
    if (menu.offer_count) builder_menu(builder, menu.first_offer, menu.offer_count);
}

static void write_fixed_stop(Writer *w, const InkStep *step) {
    g_autoptr(GSList) choices = NULL;
    for (const InkStep *choice = step->pending; choice; choice = choice->pending)
        choices = g_slist_prepend(choices, (gpointer)choice);
    write_menu(w, choices);
    for (const GSList *at = choices; at; at = at->next) {
        const InkStep *choice = at->data;
        if (!is_fallback(choice)) continue;
        bool sense;
        Slot guard = guard_of(w, choice, &sense);
        builder_jump(w->builder,
                     !guard  ? OP_JUMP
                     : sense ? OP_IF
                             : OP_UNLESS,
                     guard, 0, write_label(w, choice->other));
    }
}

static void write_dynamic_menu(Writer *w) {
    Slot answer = write_scratch(w, &w->answer);
    Label asked = {0};
    builder_jump(w->builder, OP_ASK, answer, 0, &asked);
    builder_bind(w->builder, &asked);
    builder_emit(w->builder, OP_RESUME, answer, 0, 0);
}

void write_stop(Writer *w, const InkStep *step) {
    if (step->is_unsettled) builder_emit(w->builder, OP_REJOIN, 0, 0, 0);
    if (step->number) write_excuse(w);
    if (step->is_unsettled)
        write_dynamic_menu(w);
    else
        write_fixed_stop(w, step);
    /* A DONE is an ending only if play can reach it with no thread to rejoin and no choice on
     * offer. */
    if (!step->number || !step->may_be_bare) {
        write_run_out(w, step);
        if (!step->may_be_excused) return;
    }
    if (w->l->has_deck)
        write_finish(w);
    else
        write_ending(w, step);
}
