/* Writes the instructions that follow where lines end, so that play knows whether a DONE still
 * excuses running out of content (lower/safe_exit.h). A batch builds no text, so they are a small
 * state machine. Its state lies in ordinary slots, where proofs and the search for traps see it. */
#include "scenes/languages/ink/emit/write.h"

#include "scenes/languages/ink/lower/safe_exit.h"

static Slot slot_of(Writer *w, LineFact fact) {
    Slot *slot = &w->line[fact];
    return *slot ? *slot : (*slot = builder_slot(w->builder, value_number(0)));
}

static void set(Writer *w, LineFact fact, int to) {
    builder_emit(w->builder, OP_MOVE, slot_of(w, fact), builder_number(w->builder, to), 0);
}

static void jump_if(Writer *w, LineFact fact, bool sense, Label *label) {
    builder_jump(w->builder, sense ? OP_IF : OP_UNLESS, slot_of(w, fact), 0, label);
}

static void set_if(Writer *w, LineFact condition, bool sense, LineFact fact, int to) {
    Label past = {0};
    jump_if(w, condition, !sense, &past);
    set(w, fact, to);
    builder_bind(w->builder, &past);
}

static void count_silent_calls(Writer *w, int by) {
    Slot calls = slot_of(w, SILENT_CALLS);
    builder_emit(w->builder, OP_ADD, calls, calls, builder_number(w->builder, by));
}

static void write_settled(Writer *w) { set_if(w, HAS_NEWLINE, true, IS_EXCUSED, 0); }

static void write_text(Writer *w) {
    write_settled(w);
    set(w, HAS_NEWLINE, 0);
    set(w, HAS_BEGUN, 1);
    set(w, SILENT_CALLS, 0);
    builder_emit(w->builder, OP_MOVE, slot_of(w, IS_GLUED), slot_of(w, GLUE_STICKS), 0);
}

/* Blanks at the start of a function are trimmed, unless text follows them. */
static void write_blank(Writer *w) { set_if(w, SILENT_CALLS, false, HAS_BEGUN, 1); }

static void write_newline(Writer *w) {
    Label dropped = {0};
    jump_if(w, IS_GLUED, true, &dropped);
    jump_if(w, SILENT_CALLS, true, &dropped);
    jump_if(w, HAS_BEGUN, false, &dropped);
    set(w, HAS_NEWLINE, 1);
    set(w, HAS_BEGUN, 0);
    builder_bind(w->builder, &dropped);
}

/* A function that has printed text loses the newlines after it. */
static void write_return(Writer *w) {
    Label was_silent = {0}, past = {0};
    jump_if(w, SILENT_CALLS, true, &was_silent);
    set(w, HAS_NEWLINE, 0);
    set(w, HAS_BEGUN, 1);
    builder_jump(w->builder, OP_JUMP, 0, 0, &past);
    builder_bind(w->builder, &was_silent);
    count_silent_calls(w, -1);
    builder_bind(w->builder, &past);
}

/* A value is blank if nothing is left of it once it is trimmed as a function's text is. */
static void write_value(Writer *w, InkOperand value) {
    if (!(value.types & (INK_TYPE_STRING | INK_TYPE_LIST | INK_TYPE_VOID))) {
        write_text(w);
        return;
    }
    InkOperations *operations = w->l->operations;
    InkOperand trimmed = {write_scratch(w, &w->trimmed), INK_TYPE_STRING};
    Label is_blank = {0}, past = {0};
    builder_jump(w->builder, OP_IF_EQUAL, value.slot, builder_constant(w->builder, VALUE_VOID),
                 &past);
    ink_emit_text_step(operations, TEXT_STRING, 0);
    ink_emit_text_step(operations, TEXT_CALL, 0);
    ink_emit_text_step(operations, TEXT_PIECE, value.slot);
    ink_emit_text_step(operations, TEXT_RETURN, 0);
    ink_emit_text_step(operations, TEXT_STRING_END, trimmed.slot);
    ink_emit_branch(operations, OPERATOR_TRUTH, trimmed, trimmed, false, &is_blank);
    write_text(w);
    builder_jump(w->builder, OP_JUMP, 0, 0, &past);
    builder_bind(w->builder, &is_blank);
    write_blank(w);
    builder_bind(w->builder, &past);
}

static void write_piece(Writer *w, const InkStep *step) {
    switch (ink_printed_by(step)) {
    case PRINTS_NOTHING: break;
    case PRINTS_TEXT: write_text(w); break;
    case PRINTS_BLANK: write_blank(w); break;
    case PRINTS_NEWLINE: write_newline(w); break;
    case PRINTS_VALUE: write_value(w, write_input(w, step, 0)); break;
    }
}

void write_line_facts(Writer *w, const InkStep *step) {
    if (!w->l->has_safe_exits) return;
    switch (step->kind == STEP_BEGIN ? LINE_AFRESH : (LineStep)step->number) {
    case LINE_PIECE: write_piece(w, step); break;
    case LINE_GLUE:
        set(w, HAS_NEWLINE, 0);
        set(w, IS_GLUED, 1);
        break;
    case LINE_TAG: set_if(w, IS_GLUED, true, GLUE_STICKS, 1); break;
    case LINE_CALL: count_silent_calls(w, 1); break;
    case LINE_RETURN: write_return(w); break;
    case LINE_FOR_HOST: write_settled(w); break;
    case LINE_AFRESH:
        for (int fact = 0; fact < LINE_FACTS; fact++) set(w, (LineFact)fact, 0);
        break;
    }
}

void write_excuse(Writer *w) {
    if (!w->l->has_safe_exits) return;
    set(w, IS_EXCUSED, 1);
    set(w, HAS_NEWLINE, 0);
}

void write_run_out(Writer *w, const InkStep *stop) {
    Label excused = {0};
    if (stop->may_be_excused) jump_if(w, IS_EXCUSED, true, &excused);
    write_fault(w, "ran out of content");
    if (stop->may_be_excused) builder_bind(w->builder, &excused);
}
