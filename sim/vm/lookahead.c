/* The lookahead of inkle's engine, for stories whose empty lists are shared (shared_lists.c).
 *
 * That engine plays on past a newline, to see whether glue removes it. If text comes first, it goes
 * back to the newline and plays the same code again. Going back restores every variable, but not
 * the origins of the lists that they hold, so the second pass sees what the first did to them.
 *
 * Here a copy of the game makes the first pass. A batch builds no text, so both follow
 * the outline of the present line, by the rules of text.c. */
#include "sim/vm/heap.h"
#include "sim/vm/machine.h"
#include "sim/vm/ops.h"
#include "model/value/set_algebra.h"

#include <string.h>

/* What a step did to the newline at the end of the text. */
typedef enum { NEWLINE_UNTOUCHED, NEWLINE_ADDED, NEWLINE_STANDS, NEWLINE_REMOVED } NewlineChange;

static NewlineChange settle(LineOutline *line, NewlineChange change) {
    bool had_newline = line->ends_in_newline;
    line->ends_in_newline = false;
    return had_newline ? change : NEWLINE_UNTOUCHED;
}

static NewlineChange add_piece(LineOutline *line, const char *piece) {
    NewlineChange change = NEWLINE_UNTOUCHED;
    const char *tail = piece + strlen(piece);
    while (tail > piece && strchr(" \t\n", tail[-1])) tail--;
    if (tail > piece) {
        change = settle(line, NEWLINE_STANDS);
        line->silent_calls = 0;
        line->is_glued = line->glue_lasts;
    }
    /* A function that says only blanks has them trimmed away. */
    if (line->silent_calls) return change;
    line->has_piece |= tail > piece || *piece != '\n';
    if (!strchr(tail, '\n') || !line->has_piece || line->is_glued || line->ends_in_newline)
        return change;
    line->ends_in_newline = true;
    return change == NEWLINE_STANDS ? change : NEWLINE_ADDED;
}

static NewlineChange add_value(const Game *game, LineOutline *line, Value value) {
    if (value_is(value, TAG_VOID)) return NEWLINE_UNTOUCHED;
    if (value_is_text(value)) return add_piece(line, heap_text(game, value));
    return add_piece(line, value_is_set(value) && set_is_empty(&game->store, value) ? "" : "text");
}

static NewlineChange follow(Game *game, const Instruction *at) {
    LineOutline *line = &game->state.line;
    switch ((LineStep)at->b) {
    case LINE_PIECE: return add_value(game, line, game->slots[at->a]);
    case LINE_GLUE: line->is_glued = true; return settle(line, NEWLINE_REMOVED);
    case LINE_TAG: line->glue_lasts = line->is_glued; return NEWLINE_UNTOUCHED;
    case LINE_CALL: line->silent_calls++; return NEWLINE_UNTOUCHED;
    case LINE_RETURN:
        if (!line->silent_calls) return settle(line, NEWLINE_REMOVED);
        line->silent_calls--;
        return NEWLINE_UNTOUCHED;
    case LINE_FOR_HOST: return settle(line, NEWLINE_STANDS);
    default: *line = (LineOutline){0}; return NEWLINE_REMOVED;
    }
}

static Fault look_ahead(Game *game, const Instruction *newline) {
    Game *copy = game->ahead;
    uint32_t fixed = game->program->fixed_list_size;
    const Value *heap = copy->heap;
    game_copy(copy, game);
    copy->previous = game->previous;
    copy->state.at = (int32_t)(newline + 1 - game->program->code);
    copy->state.heap_tidy_at = fixed + HEAP_LIMIT;
    copy->verdict = value_number(0);
    while (machine_run(copy) == STOP_TELL) continue;
    /* The engine also goes back from an error, but not from the end of the content. */
    const GameEnd *end = &copy->state.end;
    bool erred = copy->state.over && end->kind == OUTCOME_FAULT && end->fault != FAULT_DEAD_END;
    if (!erred && !value_is_true(copy->verdict)) return NO_FAULT;
    /* Unless the copy has collected garbage, the game's objects lie where they did. Of those, only
     * shared lists can have changed. */
    if (copy->heap != heap || copy->state.heap_tidy_at != fixed + HEAP_LIMIT) return PAST_HEAP;
    memcpy(game->heap + fixed, heap + fixed, (game->state.heap_used - fixed) * sizeof(Value));
    game->state.line = (LineOutline){0};
    return NO_FAULT;
}

Fault op_LINE(Game *game, const Instruction *at) {
    NewlineChange change = follow(game, at);
    if (change == NEWLINE_UNTOUCHED) return NO_FAULT;
    if (game->ahead) {
        bool is_new = change != NEWLINE_REMOVED && game->state.line.ends_in_newline;
        return is_new && at->c ? look_ahead(game, at) : NO_FAULT;
    }
    game->verdict = value_number(change == NEWLINE_STANDS);
    return PAST_HORIZON;
}
