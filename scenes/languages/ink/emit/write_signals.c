/* Writes the instructions that count signals. Where a place can tell one of several, they test its
 * arguments against each in turn. */
#include "scenes/compiler/signals.h"
#include "scenes/languages/ink/emit/write.h"
#include "scenes/languages/ink/lower/list_items.h"
#include "scenes/languages/ink/lower/signals.h"

/* A signal that is told in one place only can share the count of the line or choice before it. */
static void write_sure_signal(Writer *w, int32_t signal) {
    int32_t counter = builder_counter(w->builder, ITEM_SIGNAL, signal);
    bool is_alone = w->l->signal_copies[signal] == 1;
    if (is_alone && w->counted >= 0 && w->l->is_fast) {
        builder_counted(w->builder, w->counted);
        builder_count(w->builder, counter);
    } else {
        builder_emit(w->builder, OP_COUNT, counter, 0, 0);
        if (is_alone) w->counted = counter;
    }
    signals_note(w->l->compiler, signal);
}

void write_signal(Writer *w, const InkStep *step) {
    const SignalSite *site = step->site;
    if (!site->varying) {
        write_sure_signal(w, site->cases->signal);
        return;
    }
    Slot arguments[STEP_INPUTS] = {0};
    for (int i = 0; i < site->varying; i++) arguments[i] = write_input(w, step, i).slot;
    Label told = {0};
    for (const SignalCase *each = site->cases; each < site->cases + site->case_count; each++) {
        Label differs = {0};
        for (int i = 0; i < site->varying; i++)
            if (each->is_tested[i])
                builder_jump(w->builder, OP_UNLESS_EQUAL, arguments[i],
                             builder_constant(w->builder, each->values[i]), &differs);
        signals_tell(w->l->compiler, each->signal);
        builder_jump(w->builder, OP_JUMP, 0, 0, &told);
        builder_bind(w->builder, &differs);
    }
    builder_bind(w->builder, &told);
}

/* Finds by bisection which of the items are in `gained`. */
static void write_items(Writer *w, InkOperand gained, const int32_t *items, int32_t count) {
    enum { FEW = 3 }; /* so many are as quickly tested one by one */
    int32_t part = count <= FEW ? 1 : (count + 1) / 2;
    for (int32_t first = 0; first < count; first += part) {
        int32_t length = MIN(part, count - first);
        InkOperand wanted = {builder_constant(w->builder, ink_list_of(w->l, items + first, length)),
                             INK_TYPE_LIST};
        Label lacks = {0};
        ink_emit_branch(w->l->operations, length == 1 ? OPERATOR_HAS : OPERATOR_INTERSECT, gained,
                        wanted, false, &lacks);
        if (length == 1)
            signals_tell(w->l->compiler, w->l->item_signals[items[first]]);
        else
            write_items(w, gained, items + first, length);
        builder_bind(w->builder, &lacks);
    }
}

/* What a temporary gains is the story's own business, even when a function adds it by reference. */
static void write_unless_global(Writer *w, const Var *parameter, Label *otherwise) {
    Label is_global = {0};
    Slot reference = write_scratch(w, &w->gained);
    for (int32_t i = 0; i < w->l->story->global_count; i++) {
        const Var *global = w->l->globals[i];
        if (!global->is_referred_to || !(global->types & INK_TYPE_LIST)) continue;
        builder_emit(w->builder, OP_REFER, reference, write_slot(w, global), 0);
        ink_emit_operator(w->l->operations, OPERATOR_ALIASES, reference,
                          (InkOperand){write_slot(w, parameter), INK_TYPE_ANY},
                          (InkOperand){reference, INK_TYPE_REFERENCE});
        builder_jump(w->builder, OP_IF, reference, 0, &is_global);
    }
    builder_jump(w->builder, OP_JUMP, 0, 0, otherwise);
    builder_bind(w->builder, &is_global);
}

void write_gains(Writer *w, const InkStep *step, InkOperand variable, InkOperand value) {
    if (!step->gain_count) return;
    Label done = {0};
    if (step->to->kind != VAR_GLOBAL) write_unless_global(w, step->to, &done);
    InkOperand gained = {write_scratch(w, &w->gained), INK_TYPE_LIST};
    ink_emit_operator(w->l->operations, OPERATOR_GAINED, gained.slot, variable, value);
    write_items(w, gained, step->gains, step->gain_count);
    builder_bind(w->builder, &done);
}

static GArray *starting_items(Lowering *l) {
    GArray *items = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t i = 0; i < l->story->global_count; i++) {
        Value start = l->globals[i]->start, count;
        if (ink_type_of(start) != INK_TYPE_LIST ||
            !ink_fold(l->operations, OPERATOR_COUNT, start, start, &count) || count.number == 0)
            continue;
        for (int32_t item = 0; item < l->story->item_count; item++)
            if (ink_list_has(l, start, item)) g_array_append_val(items, item);
    }
    return items;
}

/* Any scene may be a game's first, so a slot says whether one has begun. */
void write_starting_items(Writer *w) {
    if (!w->starting_items) {
        g_autoptr(GArray) items = starting_items(w->l);
        w->starting_item_count = (int32_t)items->len;
        w->starting_items = arena_alloc(w->l->arena, (items->len + 1) * sizeof(int32_t));
        for (guint i = 0; i < items->len; i++)
            w->starting_items[i] = g_array_index(items, int32_t, i);
        if (items->len) w->has_begun = builder_slot(w->builder, value_number(0));
    }
    if (!w->starting_item_count) return;
    Label done = {0};
    builder_jump(w->builder, OP_IF, w->has_begun, 0, &done);
    builder_emit(w->builder, OP_MOVE, w->has_begun, builder_number(w->builder, 1), 0);
    for (int32_t i = 0; i < w->starting_item_count; i++)
        signals_tell(w->l->compiler, w->l->item_signals[w->starting_items[i]]);
    builder_bind(w->builder, &done);
}
