/* Turns conditions into predicates, and evaluates them in three-valued logic. Terms that are
 * written alike share one unknown. An amount is taken to be whole where the constants that it meets
 * are whole, so `n <= 0` and `n >= 1` leave no gap. */
#include "scenes/check/flow/predicates.h"

#include <math.h>
#include <string.h>

#define FIRST_SYMBOL 1e15 /* far from any number in a story */

struct Unknowns {
    Arena *arena;
    GHashTable *by_key, *symbols;
    int rolls;
};

static void unknown_free(gpointer data) {
    Unknown *unknown = data;
    g_array_unref(unknown->constants);
    g_array_unref(unknown->values);
    g_ptr_array_unref(unknown->dependents);
    g_ptr_array_unref(unknown->changes);
}

Unknowns *unknowns_new(Arena *arena) {
    Unknowns *unknowns = ARENA_NEW(arena, Unknowns);
    unknowns->arena = arena;
    unknowns->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, unknown_free);
    unknowns->symbols = g_hash_table_new(g_str_hash, g_str_equal);
    return unknowns;
}

void unknowns_free(Unknowns *unknowns) {
    g_hash_table_unref(unknowns->by_key);
    g_hash_table_unref(unknowns->symbols);
}

/* Appends a canonical spelling of the term to `key`, and the names that it mentions to `names`.
 * Each roll of a die is spelt differently, since two rolls are independent. */
static void spell(Unknowns *unknowns, const Expr *term, GString *key, GPtrArray *names) {
    if (!term) return;
    g_string_append_printf(key, "(%d %a %s", term->kind, term->number,
                           term->name.key ? term->name.key : "");
    if (term->kind >= EXPR_VALUE)
        g_string_append_printf(key, "%d %" G_GUINT64_FORMAT, term->operation, term->bits);
    if (term->kind == EXPR_DIE) g_string_append_printf(key, "%d", unknowns->rolls++);
    if (term->prose) g_string_append(key, term->prose->source);
    if (term->kind == EXPR_NAME) g_ptr_array_add(names, (gpointer)term);
    spell(unknowns, term->left, key, names);
    spell(unknowns, term->right, key, names);
    for (const Expr *argument = term->arguments; argument; argument = argument->next)
        spell(unknowns, argument, key, names);
    g_string_append_c(key, ')');
}

static Unknown *unknown_new(Unknowns *unknowns, const char *key) {
    Unknown *unknown = ARENA_NEW(unknowns->arena, Unknown);
    unknown->constants = g_array_new(false, false, sizeof(double));
    unknown->values = g_array_new(false, false, sizeof(double));
    unknown->dependents = g_ptr_array_new();
    unknown->changes = g_ptr_array_new();
    unknown->state_index = -1;
    g_hash_table_insert(unknowns->by_key, g_strdup(key), unknown);
    return unknown;
}

Unknown *unknown_of(Unknowns *unknowns, const Expr *term) {
    if (term->kind == EXPR_NAME) {
        Unknown *unknown = g_hash_table_lookup(unknowns->by_key, term->name.key);
        if (!unknown) unknown = unknown_new(unknowns, term->name.key);
        if (!unknown->name) unknown->name = term->name.text;
        return unknown;
    }
    g_autoptr(GString) key = g_string_new("\n");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    int rolls = unknowns->rolls;
    spell(unknowns, term, key, names);
    Unknown *unknown = g_hash_table_lookup(unknowns->by_key, key->str);
    if (unknown) return unknown;
    unknown = unknown_new(unknowns, key->str);
    unknown->is_computed = names->len || unknowns->rolls != rolls;
    unknown->sides = term->kind == EXPR_DIE && !term->left ? term->number : 0;
    for (guint i = 0; i < names->len; i++)
        g_ptr_array_add(unknown_of(unknowns, names->pdata[i])->dependents, unknown);
    return unknown;
}

bool expr_is_number(const Expr *expr, double *number) {
    bool negated = expr->kind == EXPR_NEGATE;
    if (negated) expr = expr->left;
    *number = negated ? -expr->number : expr->number;
    return expr->kind == EXPR_NUMBER;
}

static bool is_constant(const Expr *expr) {
    double number;
    return expr->kind == EXPR_SYMBOL || expr_is_number(expr, &number);
}

bool unknown_meets(Unknowns *unknowns, Unknown *unknown, const Expr *expr, double *constant) {
    if (expr->kind == EXPR_SYMBOL) {
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(unknowns->symbols, expr->name.key));
        if (!number) {
            number = g_hash_table_size(unknowns->symbols) + 1;
            g_hash_table_insert(unknowns->symbols, (gpointer)expr->name.key,
                                GUINT_TO_POINTER(number));
        }
        *constant = FIRST_SYMBOL + number;
        unknown->has_symbols = true;
    } else if (!expr_is_number(expr, constant)) {
        return false;
    }
    g_array_append_val(unknown->constants, *constant);
    return true;
}

static int by_size(gconstpointer a, gconstpointer b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static void sort_once_each(GArray *numbers) {
    g_array_sort(numbers, by_size);
    double *number = &g_array_index(numbers, double, 0);
    guint kept = 0;
    for (guint i = 0; i < numbers->len; i++)
        if (kept == 0 || number[i] != number[kept - 1]) number[kept++] = number[i];
    g_array_set_size(numbers, kept);
}

static void settle(gpointer key G_GNUC_UNUSED, gpointer data, gpointer unused G_GNUC_UNUSED) {
    Unknown *unknown = data;
    static const double truths[] = {0, 1};
    if (!unknown->is_amount) {
        g_array_append_vals(unknown->values, truths, 2);
        return;
    }
    g_array_append_vals(unknown->constants, truths, 2);
    sort_once_each(unknown->constants);
    for (guint i = 0; i < unknown->constants->len; i++) {
        double constant = g_array_index(unknown->constants, double, i);
        double gap = constant == floor(constant) ? 1 : fabs(constant) * 1e-9;
        double around[] = {constant - gap, constant, constant + gap};
        g_array_append_vals(unknown->values, around, 3);
    }
    sort_once_each(unknown->values);
}

void unknowns_settle(Unknowns *unknowns) { g_hash_table_foreach(unknowns->by_key, settle, NULL); }

double unknown_value(const Unknown *unknown, int position) {
    return g_array_index(unknown->values, double, position);
}

int unknown_position(const Unknown *unknown, double number) {
    if (!unknown->is_amount) return number != 0;
    int position = (int)unknown->values->len - 1;
    while (position > 0 && unknown_value(unknown, position) > number) position--;
    return position;
}

bool unknown_is_exact(const Unknown *unknown, int position) {
    double value = unknown_value(unknown, position);
    return g_array_binary_search(unknown->constants, &value, by_size, NULL);
}

static bool is_comparison(ExprKind kind) { return kind >= EXPR_EQUAL && kind <= EXPR_AT_LEAST; }

bool expr_is_logical(const Expr *expr) {
    return is_comparison(expr->kind) || expr->kind == EXPR_NOT || expr->kind == EXPR_AND ||
           expr->kind == EXPR_OR;
}

static bool comparison_holds(ExprKind comparison, double left, double right) {
    switch (comparison) {
    case EXPR_EQUAL: return left == right;
    case EXPR_UNEQUAL: return left != right;
    case EXPR_LESS: return left < right;
    case EXPR_AT_MOST: return left <= right;
    case EXPR_GREATER: return left > right;
    default: return left >= right;
    }
}

static ExprKind mirrored(ExprKind comparison) {
    switch (comparison) {
    case EXPR_LESS: return EXPR_GREATER;
    case EXPR_AT_MOST: return EXPR_AT_LEAST;
    case EXPR_GREATER: return EXPR_LESS;
    case EXPR_AT_LEAST: return EXPR_AT_MOST;
    default: return comparison;
    }
}

static const Predicate *keep(Unknowns *unknowns, Predicate predicate) {
    Predicate *kept = ARENA_NEW(unknowns->arena, Predicate);
    *kept = predicate;
    return kept;
}

/* Compares two terms by the sign of their difference, so that `a < b` and `b <= a` share an
 * unknown. */
static const Predicate *compare_terms(Unknowns *unknowns, ExprKind kind, const Expr *left,
                                      const Expr *right) {
    g_autoptr(GString) first = g_string_new(NULL);
    g_autoptr(GString) second = g_string_new(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    spell(unknowns, left, first, names);
    spell(unknowns, right, second, names);
    bool swapped = strcmp(first->str, second->str) > 0;
    Expr difference = {.kind = EXPR_SUBTRACT,
                       .left = (Expr *)(swapped ? right : left),
                       .right = (Expr *)(swapped ? left : right)};
    Unknown *unknown = unknown_of(unknowns, &difference);
    unknown->is_amount = true;
    return keep(unknowns, (Predicate){.kind = swapped ? mirrored(kind) : kind, .unknown = unknown});
}

static const Predicate *compare(Unknowns *unknowns, ExprKind kind, const Expr *left,
                                const Expr *right) {
    double first, second;
    if (!is_constant(right))
        return is_constant(left) ? compare(unknowns, mirrored(kind), right, left)
                                 : compare_terms(unknowns, kind, left, right);
    bool with_number = expr_is_number(right, &second);
    if (with_number && expr_is_number(left, &first))
        return keep(unknowns, (Predicate){.kind = EXPR_NUMBER,
                                          .constant = comparison_holds(kind, first, second)});
    if (with_number && expr_is_logical(left) &&
        comparison_holds(kind, 0, second) != comparison_holds(kind, 1, second)) {
        const Predicate *inner = predicate_of(unknowns, left);
        if (comparison_holds(kind, 1, second)) return inner;
        return keep(unknowns, (Predicate){.kind = EXPR_NOT, .left = inner});
    }
    Predicate predicate = {.kind = kind, .unknown = unknown_of(unknowns, left)};
    unknown_meets(unknowns, predicate.unknown, right, &predicate.constant);
    predicate.unknown->is_amount |= predicate.constant != 0 || kind > EXPR_UNEQUAL;
    return keep(unknowns, predicate);
}

const Predicate *predicate_of(Unknowns *unknowns, const Expr *condition) {
    static const Expr zero = {.kind = EXPR_NUMBER};
    if (is_comparison(condition->kind))
        return compare(unknowns, condition->kind, condition->left, condition->right);
    if (!expr_is_logical(condition)) return compare(unknowns, EXPR_UNEQUAL, condition, &zero);
    Predicate predicate = {.kind = condition->kind,
                           .left = predicate_of(unknowns, condition->left)};
    if (condition->kind != EXPR_NOT) predicate.right = predicate_of(unknowns, condition->right);
    return keep(unknowns, predicate);
}

const Predicate *predicate_either(Unknowns *unknowns, const Predicate *first,
                                  const Predicate *second) {
    return first ? keep(unknowns, (Predicate){.kind = EXPR_OR, .left = first, .right = second})
                 : second;
}

void predicate_unknowns(const Predicate *predicate, GPtrArray *unknowns) {
    if (!predicate) return;
    if (predicate->unknown) g_ptr_array_add(unknowns, predicate->unknown);
    predicate_unknowns(predicate->left, unknowns);
    predicate_unknowns(predicate->right, unknowns);
}

static Answer answer_pair(const Predicate *predicate, const uint8_t *positions,
                          const Unknown **decider) {
    Answer settles = predicate->kind == EXPR_OR ? ANSWER_YES : ANSWER_NO;
    const Unknown *first = NULL, *second = NULL;
    Answer left = predicate_evaluate(predicate->left, positions, &first);
    if (left == settles) return settles;
    Answer right = predicate_evaluate(predicate->right, positions, &second);
    if (right == settles || (left != ANSWER_OPEN && right != ANSWER_OPEN)) return right;
    if (decider) *decider = first ? first : second;
    return ANSWER_OPEN;
}

Answer predicate_evaluate(const Predicate *predicate, const uint8_t *positions,
                          const Unknown **decider) {
    if (predicate->kind == EXPR_NUMBER) return predicate->constant != 0 ? ANSWER_YES : ANSWER_NO;
    if (predicate->kind == EXPR_NOT) {
        Answer inner = predicate_evaluate(predicate->left, positions, decider);
        if (inner == ANSWER_OPEN) return inner;
        return inner == ANSWER_YES ? ANSWER_NO : ANSWER_YES;
    }
    const Unknown *unknown = predicate->unknown;
    if (!unknown) return answer_pair(predicate, positions, decider);
    if (!positions || unknown->state_index < 0) return ANSWER_OPEN;
    if (positions[unknown->state_index] == UNDECIDED) {
        if (decider) *decider = unknown;
        return ANSWER_OPEN;
    }
    double value = unknown_value(unknown, positions[unknown->state_index]);
    return comparison_holds(predicate->kind, value, predicate->constant) ? ANSWER_YES : ANSWER_NO;
}
