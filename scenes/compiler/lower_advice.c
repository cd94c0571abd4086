/* Lowers lines of advice, and sorts them into the order in which advisers take them: Priority, then
 * skills by falling threshold, then gods and tempers, and Default last. */
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/names.h"
#include "scenes/emit/peephole.h"

typedef enum { BY_PRIORITY, BY_SKILL, BY_TRAIT, BY_DEFAULT } AdviceBasis;

typedef struct {
    AdviceLine line;
    AdviceBasis standing;
    const Expr *skill; /* the first that the line asks for */
    double threshold;
} Ranked;

static bool is_skill(const Compiler *c, const Expr *expr) {
    const Field *field = expr->kind == EXPR_NAME ? names_adviser_field(c, expr->name) : NULL;
    return field && !field->assumption && !(field->derivations && field->derivations->trait);
}

static void find_skill(Compiler *c, const Expr *expr, Ranked *ranked) {
    if (ranked->skill) return;
    bool above =
        expr->kind == EXPR_AT_LEAST || expr->kind == EXPR_GREATER || expr->kind == EXPR_EQUAL;
    if (expr->kind == EXPR_AND || expr->kind == EXPR_OR) {
        find_skill(c, expr->left, ranked);
        find_skill(c, expr->right, ranked);
    } else if (is_skill(c, expr)) {
        ranked->skill = expr;
    } else if (above && is_skill(c, expr->left) && expr->right->kind != EXPR_SYMBOL) {
        ranked->skill = expr->left;
        ranked->threshold = expr_upper_bound(c, expr->right);
        if (isinf(ranked->threshold)) ranked->threshold = 0;
    }
}

static int32_t lower_routine(Compiler *c, const Expr *expr) {
    if (!expr) return NO_ROUTINE;
    PureRoutine pure = pure_routine_begin(c, "advice", false);
    return pure_routine_end(c, &pure, lower_value(c, expr));
}

static bool reads_field(const Instruction *at) { return at->op == OP_GET && at->b == SLOT_SUBJECT; }

/* Emits the tests of the condition's parts in turn. The first becomes the line's field test
 * instead, if it is simple enough. */
static void lower_conjunct(Compiler *c, AdviceLine *line, const Expr *expr, bool is_first,
                           Label *fails) {
    Builder *builder = c->builder;
    if (expr && expr->kind == EXPR_AND && compiler_descend(c, expr->place)) {
        lower_conjunct(c, line, expr->left, is_first, fails);
        lower_conjunct(c, line, expr->right, false, fails);
        compiler_ascend(c);
        return;
    }
    int32_t start = builder_here(builder);
    guint mark = builder_mark(builder);
    Slot holds = lower_quantity(c, expr);
    Clause test;
    if (is_first && builder_here(builder) > start && builder->fence <= start &&
        reads_field(builder_at(builder, start)) && fuse_clause(builder, start + 1, holds, &test) &&
        test.slot == builder_at(builder, start)->a) {
        line->field_test = (Clause){test.low, test.span, builder_at(builder, start)->c};
        builder_rewind(builder, start);
    } else {
        builder_branch(builder, holds, false, fails, mark);
    }
    builder_release(builder, mark);
}

static void lower_condition(Compiler *c, AdviceLine *line, const Expr *condition) {
    Builder *builder = c->builder;
    line->field_test = CLAUSE_ALWAYS;
    line->condition = NO_ROUTINE;
    line->fits_anyone = !condition;
    if (!condition) return;
    PureRoutine pure = pure_routine_begin(c, "advice", false);
    Label fails = {0};
    lower_conjunct(c, line, condition, true, &fails);
    if (builder_here(builder) == pure.routine.address) {
        pure_routine_drop(c, &pure);
        return;
    }
    line->is_impersonal = builder->fusing;
    for (int32_t at = pure.routine.address; at < builder_here(builder); at++)
        line->is_impersonal &= !instruction_reads(builder_at(builder, at), SLOT_SUBJECT);
    builder_emit(builder, OP_RETURN, builder_number(builder, 1), 0, 0);
    builder_bind(builder, &fails);
    line->condition = pure_routine_end(c, &pure, compiler_zero(c));
}

static Ranked lower_line(Compiler *c, const Advice *advice) {
    Ranked ranked = {.line.priority = advice->priority};
    c->at.scope.advising = true;
    if (advice->condition && c->manifest->advisers.text) find_skill(c, advice->condition, &ranked);
    lower_condition(c, &ranked.line, advice->condition);
    int32_t skill = ranked.line.skill = lower_routine(c, ranked.skill);
    bool is_field = skill != NO_ROUTINE && builder_here(c->builder) == skill + 2 &&
                    reads_field(builder_at(c->builder, skill));
    ranked.line.skill_column = is_field ? builder_at(c->builder, skill)->c : -1;
    c->at.scope.advising = false;
    ranked.line.text = lower_narrated_prose(c, advice->prose);
    for (const char *digit = advice->recommends; *digit; digit++)
        if (*digit != '0') ranked.line.recommends |= (uint16_t)(1U << (*digit - '0'));
    ranked.standing = advice->priority    ? BY_PRIORITY
                      : ranked.skill      ? BY_SKILL
                      : advice->condition ? BY_TRAIT
                                          : BY_DEFAULT;
    return ranked;
}

static gint by_standing(gconstpointer left, gconstpointer right) {
    const Ranked *a = left, *b = right;
    if (a->standing != b->standing) return (int)a->standing - (int)b->standing;
    return (a->threshold < b->threshold) - (a->threshold > b->threshold);
}

void lower_advice(Compiler *c, const Advice *advice, int32_t menu) {
    if (!advice) return;
    Builder *builder = c->builder;
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Ranked));
    for (; advice; advice = advice->next) {
        Ranked ranked = lower_line(c, advice);
        g_array_append_val(lines, ranked);
    }
    if (menu < 0) return;
    g_array_sort(lines, by_standing); /* which is stable */
    g_array_index(builder->menus, Menu, menu).first_advice = (int32_t)builder->advice->len;
    g_array_index(builder->menus, Menu, menu).advice_count = (int32_t)lines->len;
    for (guint i = 0; i < lines->len; i++)
        g_array_append_val(builder->advice, g_array_index(lines, Ranked, i).line);
}

void lower_advisers(Compiler *c) {
    c->builder->program->advisers = lower_routine(c, resolve_snippet(c, &c->manifest->advisers));
}
