/* Writes what only a program with a story graph needs, for commands such as `why`: each step's
 * place in the story, its watched clauses, the variables that they read, and peeks. A peek is a
 * routine that evaluates a clause without changing the game. */
#include "scenes/languages/ink/lower/clauses.h"
#include "scenes/languages/ink/lower/effects.h"
#include "scenes/languages/ink/load/terms.h"
#include "scenes/languages/ink/lower/walk.h"
#include "scenes/languages/ink/emit/write.h"
#include "scenes/check/story_graph/notes.h"

/* The most operations that a peek may have, once its functions are inlined. */
enum { MOST_OPERATIONS = 200 };

/* What a function changes is put down to the line that calls it. */
void write_story_place(Writer *w, const InkStep *step) {
    const InkObject *outermost = step->object;
    for (const Frame *frame = step->frame; frame->caller; frame = frame->outer)
        outermost = frame->caller->at;
    StoryPlace spot = ink_story_place(w->l, outermost);
    if (!step->to) {
        StoryPlace own = ink_story_place(w->l, step->object);
        spot.file = own.file;
        spot.line = own.line;
    }
    if (step->object->kind == INK_CHOICE && ink_facts(w->l, step->object)->response >= 0)
        spot.response = ink_facts(w->l, step->object)->response;
    note_own_spot(w->l->compiler, &spot);
}

void write_watch(Writer *w, const InkStep *step) {
    Slot left = write_input(w, step, 0).slot, right = write_input(w, step, 1).slot;
    emit_watch(w->l->compiler, step->number, left, right, WATCH_TYPED + (int32_t)step->op);
}

void write_arm(Writer *w, const InkStep *step) {
    int32_t condition = ink_facts(w->l, step->object)->condition;
    emit_judge(w->l->compiler, condition, step->number);
    note_link_if(w->l->compiler, LINK_BRANCH, -1, condition, step->number);
}

/* ---- what clauses read ---- */

/* The state of a search for the variables that a clause reads, also through the functions it
 * calls. */
typedef struct {
    Writer *w;
    int32_t part;
    GHashTable *named;  /* the slots that have been given names */
    GHashTable *called; /* by this clause */
    GPtrArray *waiting; /* containers within those */
} ReadFinder;

/* `name` is NULL for a global, which has one already. */
static void read_slot(ReadFinder *r, Slot slot, const char *name) {
    if (!slot) return;
    if (name && g_hash_table_add(r->named, GINT_TO_POINTER(slot)))
        note_variable(r->w->l->compiler, name, slot, 1);
    note_reads(r->w->l->compiler, r->part, slot);
}

static void read_count(ReadFinder *r, const InkContainer *container, bool of_turns) {
    Lowering *l = r->w->l;
    const ContainerFacts *facts = container ? &l->containers[container->id] : NULL;
    const Var *var = !facts ? NULL : of_turns ? facts->last_turn : facts->visits;
    if (var)
        read_slot(r, *var->home,
                  arena_printf(l->arena, "%s %s",
                               of_turns ? "the turn of the last visit to" : "visits to",
                               ink_counted_name(l, container)));
}

static void read_temporary(ReadFinder *r, const InkObject *object) {
    const Lowering *l = r->w->l;
    const Body *body =
        ink_scene_of(l, object) ? l->flow->body : l->containers[object->parent->scene->id].body;
    const Slot *home = body ? g_hash_table_lookup(body->homes, object->text) : NULL;
    if (home) read_slot(r, *home, object->text);
}

static void read_function(ReadFinder *r, const InkContainer *function) {
    if (function && g_hash_table_add(r->called, (gpointer)function))
        g_ptr_array_add(r->waiting, (gpointer)function);
}

/* A called function's own temporaries mean nothing to whoever reads the clause. */
static void read_object(ReadFinder *r, const InkObject *object, bool is_own) {
    Lowering *l = r->w->l;
    switch (object->kind) {
    case INK_VARIABLE:
    case INK_POINTER:
        if (object->global)
            read_slot(r, *l->globals[object->global->id]->home, NULL);
        else if (is_own && !object->item)
            read_temporary(r, object);
        break;
    case INK_COUNT: read_count(r, object->target.container, false); break;
    case INK_TARGET:
        read_count(r, ink_target_container(object->target), false);
        read_count(r, ink_target_container(object->target), true);
        break;
    case INK_DUPLICATE:
        if (is_own && ink_is_sequence(object->parent)) read_count(r, object->parent, false);
        break;
    case INK_CALL: read_function(r, object->target.container); break;
    case INK_EXTERNAL:
        if (!l->assumed[object->external->id] && !ink_call_effect(l->ast, object))
            read_function(r, object->external->fallback);
        break;
    case INK_RANDOM:
    case INK_LIST_RANDOM: noted_part(l->compiler->notes, r->part)->rolls = true; break;
    case INK_CONTAINER: g_ptr_array_add(r->waiting, object->container); break;
    default: break;
    }
}

static void read_expression(ReadFinder *r, const InkExpr *expr) {
    for (const InkObject *at = expr->first; at <= expr->last; at++) read_object(r, at, true);
}

static bool shuffles(const InkContainer *sequence) {
    for (const InkObject *at = sequence->content; at < ink_end(sequence); at++)
        if (at->kind == INK_SHUFFLE_INDEX) return true;
    return false;
}

static void note_all_reads(ReadFinder *r, const InkClause *clause) {
    const InkExpr *expr = clause->expr, *left = expr->operands;
    r->part = clause->part;
    g_hash_table_remove_all(r->called);
    if (left && left->last->kind == INK_DUPLICATE && left->operands)
        read_expression(r, left->operands);
    read_expression(r, expr);
    if (ink_is_sequence(expr->last->parent) && shuffles(expr->last->parent))
        noted_part(r->w->l->compiler->notes, r->part)->rolls = true;
    while (r->waiting->len) {
        const InkContainer *within = g_ptr_array_steal_index(r->waiting, r->waiting->len - 1);
        for (int32_t i = 0; i < within->count; i++) read_object(r, &within->content[i], false);
        for (int32_t i = 0; i < within->named_count; i++)
            g_ptr_array_add(r->waiting, within->named[i]);
    }
}

/* ---- peeks ---- */

typedef struct {
    Writer *w;
    int32_t *operations_left;     /* below 0 once it is clear that there can be no peek */
    const InkContainer *function; /* that is being inlined, or NULL */
    const Slot *arguments;        /* in the order of the assignments that begin the function */
    int32_t argument_count;
} Peek;

static Slot peek_value(const Peek *p, const InkExpr *expr);

static Slot give_up(const Peek *p) {
    *p->operations_left = -1;
    return compiler_zero(p->w->l->compiler);
}

/* A variable that nothing in the story reads is not kept up to date, so it cannot be peeked at. */
static Slot peek_count(const Peek *p, const Var *var) {
    return var && var->is_read ? write_slot(p->w, var) : give_up(p);
}

static Slot peek_variable(const Peek *p, const InkObject *object) {
    if (object->global) return peek_count(p, p->w->l->globals[object->global->id]);
    for (int32_t i = 0; i < p->argument_count; i++)
        if (g_str_equal(p->function->content[i].text, object->text)) return p->arguments[i];
    return give_up(p);
}

/* Inlines a call in a peek, which is possible only if the function does nothing but return a
 * value. */
static Slot peek_call(const Peek *p, const InkExpr *call) {
    Lowering *l = p->w->l;
    const InkContainer *function = call->last->target.container;
    int32_t count = ink_parameter_count(ink_landing(call->last->target)), end = count;
    while (end < function->count && function->content[end].kind != INK_FUNCTION_RETURN) end++;
    if (end == count || end >= function->count) return give_up(p);
    const InkExpr *result = ink_expression_before(l, &function->content[end - 1]);
    if (!result || result->first->index != count + 1 ||
        (count && function->content[0].kind != INK_ASSIGN))
        return give_up(p);
    g_autofree Slot *arguments = g_new0(Slot, (gsize)count + 1);
    int32_t position = count;
    for (const InkExpr *argument = call->operands; argument; argument = argument->next)
        arguments[--position] = peek_value(p, argument);
    return peek_value(&(Peek){p->w, p->operations_left, function, arguments, count}, result);
}

static Slot peek_place(const Peek *p, const InkExpr *expr) {
    const Lowering *l = p->w->l;
    const InkObject *target = expr->operands->last;
    const InkContainer *container =
        target->kind == INK_TARGET ? ink_target_container(target->target) : NULL;
    if (!container) return give_up(p);
    if (expr->last->kind == INK_READ_COUNT)
        return peek_count(p, l->containers[container->id].visits);
    Slot since = builder_scratch(p->w->builder);
    write_turns_since(p->w, since, peek_count(p, l->turn),
                      peek_count(p, l->containers[container->id].last_turn));
    return since;
}

static Slot peek_operation(const Peek *p, const InkExpr *expr) {
    Operator op = OPERATOR_ITEM_NUMBERED;
    if (expr->last->kind == INK_OPERATOR)
        ink_operator_named(INK_OPERATOR_TOKENS[expr->last->op], &op);
    InkOperand left = {peek_value(p, expr->operands), INK_TYPE_ANY}, right = left;
    if (expr->operands->next) right.slot = peek_value(p, expr->operands->next);
    Slot result = builder_scratch(p->w->builder);
    ink_emit_operator(p->w->l->operations, op, result, left, right);
    return result;
}

static Slot peek_value(const Peek *p, const InkExpr *expr) {
    Lowering *l = p->w->l;
    const InkObject *last = expr->last;
    Value value;
    if (--*p->operations_left < 0 || expr->is_opaque) return give_up(p);
    if (ink_literal(l, last, &value) ||
        (last->kind == INK_STRING_END && ink_fixed_string(l, expr->first, &value)))
        return builder_constant(p->w->builder, value);
    switch (last->kind) {
    case INK_VARIABLE:
    case INK_POINTER: return peek_variable(p, last);
    case INK_COUNT: return peek_count(p, l->containers[last->target.container->id].visits);
    case INK_TURN: return peek_count(p, l->turn);
    case INK_DUPLICATE: return expr->operands ? peek_value(p, expr->operands) : give_up(p);
    case INK_CALL: return peek_call(p, expr);
    case INK_TURNS_SINCE:
    case INK_READ_COUNT: return peek_place(p, expr);
    case INK_OPERATOR:
    case INK_LIST_FROM_INT: return peek_operation(p, expr);
    default: return give_up(p);
    }
}

static void write_peek(Writer *w, const InkClause *clause) {
    Compiler *c = w->l->compiler;
    int32_t operations_left = MOST_OPERATIONS;
    Peek peek = {.w = w, .operations_left = &operations_left};
    Routine routine = builder_begin_routine(w->builder);
    bool compares = clause->op != OPERATOR_TRUTH;
    Slot left = peek_value(&peek, compares ? clause->expr->operands : clause->expr);
    Slot right = compares ? peek_value(&peek, clause->expr->operands->next) : left;
    if (operations_left < 0) {
        builder_drop_routine(w->builder, &routine);
        return;
    }
    ConditionPart *part = noted_part(c->notes, clause->part);
    int32_t in_play = part->address;
    emit_watch(c, clause->part, left, right, WATCH_TYPED + (int32_t)clause->op);
    part->address = in_play;
    part->peek = builder_end_routine(w->builder, &routine, compiler_zero(c));
}

void write_clauses(Writer *w) {
    Lowering *l = w->l;
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) called = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    ReadFinder reading = {w, -1, named, called, waiting};
    note_own_spot(l->compiler, NULL);
    INK_EACH_OBJECT(l->story, object) {
        const InkClause *clause = ink_facts(l, object)->clause;
        if (!clause || noted_part(l->compiler->notes, clause->part)->address < 0) continue;
        note_all_reads(&reading, clause);
        write_peek(w, clause);
    }
}
