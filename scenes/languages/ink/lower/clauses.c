/* Splits each condition into clauses, by reading its postfix code backwards into a tree. ink
 * evaluates both sides of every `and` and `or`, so each clause can be watched at the point where
 * its operands are on the stack. */
#include "scenes/languages/ink/lower/clauses.h"

#include "scenes/languages/ink/load/terms.h"
#include "scenes/check/story_graph/notes.h"

/* An expression that is deeper than this is treated as a single clause. */
enum { DEEPEST = LIMIT_EXPRESSION_DEPTH };

StoryPlace ink_story_place(const Lowering *l, const InkObject *object) {
    const InkContainer *scene = ink_scene_of(l, object);
    Item item = compiler_item(l->compiler, object->place);
    StoryPlace spot = {item.file, item.line, scene ? l->containers[scene->id].script : -1, -1,
                       false};
    for (const InkContainer *at = object->parent; at && spot.response < 0; at = at->parent)
        if (l->containers[at->id].choice)
            spot.response = ink_facts(l, l->containers[at->id].choice)->response;
    return spot;
}

const char *ink_counted_name(const Lowering *l, const InkContainer *container) {
    const InkObject *choice = l->containers[container->id].choice;
    if (container->label) return container->label;
    if (choice)
        return arena_printf(l->arena, "the choice \"%s\"", l->names.responses[choice->id]->label);
    if (container == container->scene) return ink_where(l, container->object);
    if (container->role == INK_ROLE_LABEL) return container->name;
    return arena_printf(l->arena, "a sequence in %s", ink_where(l, container->object));
}

/* ---- expressions ---- */

/* How many values the object takes from the stack to leave one, or -1 if that is not known. */
static int32_t operand_count(const InkObject *object) {
    switch (object->kind) {
    case INK_INT:
    case INK_BOOL:
    case INK_FLOAT:
    case INK_LIST:
    case INK_TARGET:
    case INK_POINTER:
    case INK_VARIABLE:
    case INK_COUNT:
    case INK_CHOICE_COUNT:
    case INK_TURN:
    case INK_VISIT_INDEX:
    case INK_DUPLICATE:
    case INK_STRING_END: return 0;
    case INK_TURNS_SINCE:
    case INK_READ_COUNT:
    case INK_LIST_RANDOM: return 1;
    case INK_RANDOM:
    case INK_LIST_FROM_INT: return 2;
    case INK_LIST_RANGE: return 3;
    case INK_OPERATOR: return INK_OPERATOR_OPERANDS[object->op];
    case INK_EXTERNAL: return object->integer;
    case INK_CALL:
        return object->target.container ? ink_parameter_count(ink_landing(object->target)) : -1;
    default: return -1;
    }
}

/* The object that opens what `closer` closes, or else the first object of its container. */
static const InkObject *opener_of(const InkObject *closer, InkKind opener) {
    const InkObject *at = closer;
    for (int open = 1; open && at->index > 0;) {
        at--;
        open += (at->kind == closer->kind) - (at->kind == opener);
    }
    return at;
}

/* The end of the evaluation that comes before a conditional's arms, of which this is one. */
static const InkObject *closer_before_arms(const InkContainer *wrapper) {
    const InkObject *at = wrapper->object;
    while (at->index > 0 && ink_arm_of(at->container)) at--;
    return at->kind == INK_EVAL_END ? at : NULL;
}

/* The expression that ends just before `after`, or NULL. */
static InkExpr *read_back(Lowering *l, const InkObject *after, int depth) {
    if (after->index == 2 && after[-1].kind == INK_EVAL_START) after--; /* "du" "ev" */
    if (after->index < 1 || depth > DEEPEST) return NULL;
    const InkObject *last = after - 1;
    int32_t count = operand_count(last);
    if (count < 0) return NULL;
    InkExpr *expr = ARENA_NEW(l->arena, InkExpr);
    expr->last = last;
    expr->first = last->kind == INK_STRING_END ? opener_of(last, INK_STRING_START) : last;
    while (count--) {
        InkExpr *operand = read_back(l, expr->first, depth + 1);
        if (!operand) return NULL;
        operand->next = expr->operands;
        expr->operands = operand;
        expr->first = operand->first;
    }
    const InkObject *subject =
        last->kind == INK_DUPLICATE && !last->index ? closer_before_arms(last->parent) : NULL;
    if (subject) expr->operands = read_back(l, subject, depth + 1);
    return expr;
}

InkExpr *ink_expression_before(Lowering *l, const InkObject *closer) {
    if (!closer || closer->kind != INK_EVAL_END || closer->index < 1) return NULL;
    InkExpr *expr = read_back(l, closer, 0);
    if (expr) return expr;
    expr = ARENA_NEW(l->arena, InkExpr);
    *expr = (InkExpr){opener_of(closer, INK_EVAL_START), closer - 1, .is_opaque = true};
    return expr;
}

static const char *words_of(Lowering *l, const InkExpr *expr) {
    const InkObject *last = expr->last;
    if (last->kind == INK_DUPLICATE && expr->operands) return words_of(l, expr->operands);
    if (last->kind == INK_COUNT && !expr->is_opaque)
        return ink_counted_name(l, last->target.container);
    return ink_spell_code(l->arena, (InkObject *)expr->first, last + 1);
}

/* ---- parts ---- */

static PartKind kind_of(const InkExpr *expr) {
    if (expr->is_opaque || expr->last->kind != INK_OPERATOR) return PART_TRUTH;
    switch (expr->last->op) {
    case INK_OP_AND: return PART_ALL;
    case INK_OP_OR: return PART_ANY;
    case INK_OP_NOT: return PART_NOT;
    case INK_OP_EQUAL: return PART_EQUAL;
    case INK_OP_UNEQUAL: return PART_UNEQUAL;
    case INK_OP_LESS: return PART_LESS;
    case INK_OP_AT_MOST: return PART_AT_MOST;
    case INK_OP_GREATER: return PART_GREATER;
    case INK_OP_AT_LEAST: return PART_AT_LEAST;
    default: return PART_TRUTH;
    }
}

static void note_clause(Lowering *l, const InkExpr *expr, int32_t parent) {
    PartKind kind = kind_of(expr);
    InkClause *clause = ARENA_NEW(l->arena, InkClause);
    *clause = (InkClause){.op = OPERATOR_TRUTH, .expr = expr};
    const char *text = words_of(l, expr), *left = text, *right = NULL;
    if (kind != PART_TRUTH) {
        const InkExpr *one = expr->operands, *other = one->next;
        ink_operator_named(INK_OPERATOR_TOKENS[expr->last->op], &clause->op);
        left = words_of(l, one);
        right = words_of(l, other);
        if (one->last->kind == INK_DUPLICATE && ink_is_sequence(one->last->parent)) {
            left = "the sequence's place, from 0";
            text = arena_printf(l->arena, "the sequence comes to its part %" G_GINT64_FORMAT,
                                (gint64)other->last->integer + 1);
        } else if (one->last->kind == INK_DUPLICATE) {
            text = arena_printf(l->arena, "%s == %s", left, right);
        }
    }
    clause->part = note_part(l->compiler, kind, parent, text, left, right);
    ink_facts(l, expr->last + (kind == PART_TRUTH))->clause = clause;
}

/* `a && b && c` is one part with three in it. */
static void note_parts(Lowering *l, const InkExpr *expr, int32_t parent) {
    PartKind kind = kind_of(expr);
    if (kind >= PART_TRUTH) {
        note_clause(l, expr, parent);
        return;
    }
    Compiler *c = l->compiler;
    if (kind == PART_NOT || parent < 0 || noted_part(c->notes, parent)->kind != kind) {
        bool negates_count = kind == PART_NOT && expr->operands->last->kind == INK_COUNT;
        const char *text = negates_count
                               ? arena_printf(l->arena, "not %s", words_of(l, expr->operands))
                               : words_of(l, expr);
        parent = note_part(c, kind, parent, text, NULL, NULL);
    }
    for (const InkExpr *operand = expr->operands; operand; operand = operand->next)
        note_parts(l, operand, parent);
}

static void note_use(Lowering *l, const InkObject *use) {
    const InkExpr *expr =
        ink_expression_before(l, use->index ? use - 1 : closer_before_arms(use->parent));
    if (!expr) return;
    ObjectFacts *facts = ink_facts(l, use);
    StoryPlace spot = ink_story_place(l, expr->last);
    if (facts->response >= 0) spot.response = facts->response;
    note_own_spot(l->compiler, &spot);
    facts->condition = note_condition(
        l->compiler, facts->response >= 0 ? CONDITION_GUARD : CONDITION_IF, facts->response, false);
    note_parts(l, expr, -1);
}

void ink_note_conditions(Lowering *l) {
    INK_EACH_OBJECT(l->story, object) {
        const InkContainer *body =
            object->kind == INK_CHOICE ? ink_target_container(object->target) : NULL;
        if (body) l->containers[body->id].choice = object;
    }
    INK_EACH_OBJECT(l->story, object) {
        if (object->kind == INK_CHOICE ? object->flags & INK_HAS_CONDITION : object->is_conditional)
            note_use(l, object);
    }
    note_own_spot(l->compiler, NULL);
}
