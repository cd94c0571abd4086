/* Advice lines, put in the order in which they are handed out: Priority, then skills by falling
 * threshold, then gods and tempers, and Default last. */
#include "scenes/compiler/compiler.h"

typedef enum { BY_PRIORITY, BY_SKILL, BY_TRAIT, BY_DEFAULT } AdviceBasis;

typedef struct {
    AdviceLine line;
    AdviceBasis standing;
    const Expr *skill; /* the first that the line asks for */
    double threshold;
} Ranked;

static bool is_skill(const Compiler *c, const Expr *expr) {
    const Field *field = expr->kind == EXPR_NAME ? adviser_field(c, expr->name) : NULL;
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
        ranked->threshold = highest_value(c, expr->right);
        if (isinf(ranked->threshold)) ranked->threshold = 0;
    }
}

static int32_t lower_routine(Compiler *c, const Expr *expr) {
    if (!expr) return NO_ROUTINE;
    Aside aside = aside_begin(c, "advice", false);
    return aside_end(c, &aside, lower_value(c, expr));
}

static Ranked lower_line(Compiler *c, const Advice *advice) {
    Ranked ranked = {.line.priority = advice->priority};
    c->scope.advising = true;
    if (advice->condition && c->manifest->advisers.text) find_skill(c, advice->condition, &ranked);
    ranked.line.condition = lower_routine(c, advice->condition);
    ranked.line.skill = lower_routine(c, ranked.skill);
    c->scope.advising = false;
    ranked.line.text = lower_told_prose(c, advice->prose);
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
    c->builder->program->advisers = lower_routine(c, parsed(c, &c->manifest->advisers));
}
