/* Walks a project once, unifying the terms of all that must be of one type. Cases written as .A and
 * functions' arguments wait until that is done, since a later line may settle them. */
#include "scenes/languages/yarn/types/types.h"

#include "model/util/text.h"
#include "scenes/languages/yarn/types/builtins.h"
#include "scenes/languages/yarn/types/checker.h"

typedef struct {
    YarnExpr *expr;
    Term *term;
    bool is_tested;  /* it is the whole of a condition, or of where a jump leads */
    bool is_ignored; /* it is the whole of a <<call>> */
} Met;

/* A value that is handed over, for which an enum's raw type will do. */
typedef struct {
    const YarnExpr *expr;
    Term *given, *wanted;
    const char *taker;
    bool is_guess; /* `wanted` is only inferred from other calls */
} Argument;

static Term *infer(Checker *k, YarnExpr *expr);

static void expect(Checker *k, YarnExpr *expr, YarnType type, const char *what) {
    Term *given = infer(k, expr), *wanted = term_new(k, type);
    if (term_unify(given, wanted)) return;
    diagnose_error(k->ast->diagnostics, expr->place, "%s must be %s, but this is %s", what,
                   term_words(k, wanted), term_words(k, given));
}

static void hand_over(Checker *k, YarnExpr *expr, Term *wanted, const char *taker, bool is_guess) {
    Argument argument = {expr, infer(k, expr), wanted, taker, is_guess};
    if (wanted) g_array_append_val(k->arguments, argument);
}

static TypedFunction *host_function(Checker *k, const YarnExpr *call, int count) {
    Arena *arena = k->ast->arena;
    TypedFunction *typed = g_hash_table_lookup(k->functions, call->text);
    if (!typed) {
        typed = ARENA_NEW(arena, TypedFunction);
        typed->gives = term_new(k, YARN_UNKNOWN);
        g_hash_table_insert(k->functions, (gpointer)call->text, typed);
    }
    if (!typed->function) {
        typed->function = *k->functions_end = ARENA_NEW(arena, YarnFunction);
        *typed->function = (YarnFunction){.name = call->text, .place = call->place};
        k->functions_end = &typed->function->next;
    }
    if (!typed->takes) {
        typed->count = count;
        typed->takes = arena_alloc(arena, (size_t)(count + 1) * sizeof(Term *));
        for (int i = 0; i < count; i++) typed->takes[i] = term_new(k, YARN_UNKNOWN);
    }
    return typed;
}

static Term *infer_call(Checker *k, YarnExpr *call) {
    int count = 0, position = 0;
    for (const YarnExpr *argument = call->arguments; argument; argument = argument->next) count++;
    const YarnBuiltin *builtin = g_hash_table_contains(k->functions, call->text)
                                     ? NULL
                                     : yarn_builtin(k->project, call->text);
    const TypedFunction *host = builtin ? NULL : host_function(k, call, count);
    int needed = builtin ? builtin->count : host->count;
    bool is_guess = host && !host->takes_are_stated;
    if (count != needed) {
        diagnose_error(k->ast->diagnostics, call->place, "%s %s %d argument%s, but here it has %d",
                       call->text, is_guess ? "is first called with" : "takes", needed,
                       plural(needed), count);
        if (builtin)
            diagnose_hint(k->ast->diagnostics,
                          "if the game has its own %s, give its types under the manifest's `yarn: "
                          "functions:`",
                          call->text);
    }
    for (YarnExpr *argument = call->arguments; argument; argument = argument->next, position++) {
        Term *wanted = NULL;
        if (count == needed && host) wanted = host->takes[position];
        if (count == needed && builtin && builtin->takes[position])
            wanted = term_new(k, builtin->takes[position]);
        hand_over(k, argument, wanted, call->text, is_guess);
    }
    return builtin ? term_new(k, builtin->gives) : host->gives;
}

static Term *infer_alike(Checker *k, YarnExpr *expr, const char *verb) {
    Term *left = infer(k, expr->left), *right = infer(k, expr->right);
    if (term_unify(left, right)) return left;
    diagnose_error(k->ast->diagnostics, expr->place, "%s cannot be %s %s", term_words(k, left),
                   verb, term_words(k, right));
    if (term_root(left)->type == YARN_STRING && expr->kind == YARN_EXPR_ADD)
        diagnose_hint(k->ast->diagnostics, "string(...) makes a string of any value");
    return left;
}

static Term *infer_operator(Checker *k, YarnExpr *expr, YarnType takes, YarnType gives,
                            const char *what) {
    expect(k, expr->left, takes, what);
    if (expr->right) expect(k, expr->right, takes, what);
    return term_new(k, gives);
}

static Term *term_of(Checker *k, YarnExpr *expr) {
    switch (expr->kind) {
    case YARN_EXPR_NUMBER: return term_new(k, YARN_NUMBER);
    case YARN_EXPR_STRING: return term_new(k, YARN_STRING);
    case YARN_EXPR_BOOLEAN: return term_new(k, YARN_BOOLEAN);
    case YARN_EXPR_VARIABLE: {
        TypedVariable *typed = variables_find(k, expr->text, expr->place);
        expr->variable = typed->variable;
        return typed->term;
    }
    case YARN_EXPR_CASE: {
        Term *term = term_new(k, YARN_UNKNOWN);
        enums_resolve(k, expr, term, false);
        return term;
    }
    case YARN_EXPR_CALL: return infer_call(k, expr);
    case YARN_EXPR_ADD: return infer_alike(k, expr, "added to");
    case YARN_EXPR_EQUAL:
    case YARN_EXPR_UNEQUAL: infer_alike(k, expr, "compared with"); return term_new(k, YARN_BOOLEAN);
    case YARN_EXPR_LESS:
    case YARN_EXPR_AT_MOST:
    case YARN_EXPR_GREATER:
    case YARN_EXPR_AT_LEAST:
        return infer_operator(k, expr, YARN_NUMBER, YARN_BOOLEAN, "each side of this comparison");
    case YARN_EXPR_NOT:
        return infer_operator(k, expr, YARN_BOOLEAN, YARN_BOOLEAN, "what follows `not`");
    case YARN_EXPR_AND:
    case YARN_EXPR_OR:
    case YARN_EXPR_XOR:
        return infer_operator(k, expr, YARN_BOOLEAN, YARN_BOOLEAN,
                              "each side of `and`, `or` or `xor`");
    default: return infer_operator(k, expr, YARN_NUMBER, YARN_NUMBER, "a value in arithmetic");
    }
}

/* The expression is the last in `met` when this returns. */
static Term *infer(Checker *k, YarnExpr *expr) {
    Met met = {.expr = expr, .term = term_of(k, expr)};
    g_array_append_val(k->met, met);
    return met.term;
}

static Met *latest(Checker *k) { return &g_array_index(k->met, Met, k->met->len - 1); }

static void check_condition(Checker *k, const YarnCondition *condition) {
    if (!condition || !condition->test) return;
    expect(k, condition->test, YARN_BOOLEAN, "a condition");
    latest(k)->is_tested = true;
}

static void check_line(Checker *k, const YarnLine *line) {
    for (const YarnPiece *piece = line->pieces; piece; piece = piece->next)
        if (piece->value) infer(k, piece->value);
    check_condition(k, line->condition);
}

static void check_given(Checker *k, const YarnVariable *variable, YarnExpr *value) {
    Term *held = variables_find(k, variable->name, variable->place)->term, *given = infer(k, value);
    if (term_unify(held, given)) return;
    diagnose_error(k->ast->diagnostics, value->place, "$%s is %s, but this is %s", variable->name,
                   term_words(k, held), term_words(k, given));
}

static void check_set(Checker *k, const YarnStatement *set) {
    infer(k, set->target);
    YarnVariable *variable = set->target->variable;
    variable->is_set = true;
    check_given(k, variable, set->value);
    if (!variable->formula) return;
    diagnose_error(k->ast->diagnostics, set->target->place,
                   "$%s is a smart variable, so it cannot be set", variable->name);
    diagnose_hint(
        k->ast->diagnostics,
        "only a declaration with one plain value, and no brackets, makes a variable that can");
}

static void check_statements(Checker *k, const YarnStatement *statement) {
    for (; statement; statement = statement->next) {
        check_line(k, &statement->line);
        for (const YarnBranch *branch = statement->branches; branch; branch = branch->next) {
            check_line(k, &branch->line);
            check_statements(k, branch->body);
        }
        if (statement->kind == YARN_SET) check_set(k, statement);
        if (statement->kind == YARN_CALL) {
            infer(k, statement->value);
            latest(k)->is_ignored = true;
        }
        if (statement->kind != YARN_JUMP && statement->kind != YARN_DETOUR) continue;
        hand_over(k, statement->value, term_new(k, YARN_STRING),
                  statement->kind == YARN_JUMP ? "jump" : "detour", false);
        latest(k)->is_tested = true;
    }
}

static void check_project(Checker *k) {
    /* Literals go first, so that a clash is reported where a variable is misused. */
    for (const YarnVariable *one = k->project->variables; one; one = one->next)
        if (one->start) check_given(k, one, one->start);
    for (const YarnVariable *one = k->project->variables; one; one = one->next)
        if (one->formula) check_given(k, one, one->formula);
    for (const YarnNode *node = k->project->nodes; node; node = node->next) {
        for (const YarnCondition *when = node->when; when; when = when->next)
            check_condition(k, when);
        check_statements(k, node->body);
    }
}

static void resolve_cases(Checker *k, bool is_last_try) {
    for (guint i = 0; i < k->met->len; i++) {
        const Met *met = &g_array_index(k->met, Met, i);
        if (met->expr->kind == YARN_EXPR_CASE) enums_resolve(k, met->expr, met->term, is_last_try);
    }
}

/* Passes types between arguments and parameters until no more are learnt. Two that are both unknown
 * are left apart, since one may turn out to be an enum and the other its raw type. */
static void spread_arguments(Checker *k, bool only_to_enums) {
    for (bool has_learnt = true; has_learnt;) {
        has_learnt = false;
        for (guint i = 0; i < k->arguments->len; i++) {
            const Argument *argument = &g_array_index(k->arguments, Argument, i);
            Term *given = term_root(argument->given), *wanted = term_root(argument->wanted);
            if (term_is_known(given) == term_is_known(wanted) ||
                (only_to_enums && !wanted->of_enum))
                continue;
            if (term_is_known(given))
                wanted->type = given->type;
            else
                term_unify(given, wanted);
            has_learnt = true;
        }
    }
}

static void check_arguments(Checker *k) {
    for (guint i = 0; i < k->arguments->len; i++) {
        const Argument *argument = &g_array_index(k->arguments, Argument, i);
        Term *given = term_root(argument->given), *wanted = term_root(argument->wanted);
        if (!given->type || !wanted->type ||
            (wanted->of_enum ? given->of_enum == wanted->of_enum : given->type == wanted->type))
            continue;
        /* The game's own function may take any object. */
        if (argument->is_guess)
            diagnose_warning(k->ast->diagnostics, argument->expr->place,
                             "%s is given %s elsewhere, but this is %s", argument->taker,
                             term_words(k, wanted), term_words(k, given));
        else
            diagnose_error(k->ast->diagnostics, argument->expr->place,
                           "%s takes %s, but this is %s", argument->taker, term_words(k, wanted),
                           term_words(k, given));
    }
}

static YarnType type_of(Term *term) { return term_root(term)->type; }

/* An answer that is only shown is a string. One that is never used stays unknown. */
static void record_types(Checker *k) {
    for (guint i = 0; i < k->met->len; i++) {
        const Met *met = &g_array_index(k->met, Met, i);
        if (!met->is_ignored && !term_is_known(met->term)) term_root(met->term)->type = YARN_STRING;
    }
    for (guint i = 0; i < k->met->len; i++) {
        const Met *met = &g_array_index(k->met, Met, i);
        met->expr->type = type_of(met->term);
        if (met->expr->kind == YARN_EXPR_ADD &&
            (met->expr->type == YARN_BOOLEAN || term_root(met->term)->of_enum))
            diagnose_error(k->ast->diagnostics, met->expr->place,
                           "only numbers and strings can be added, and this is %s",
                           term_words(k, met->term));
        if (met->is_tested) variables_mark_tested(met->expr);
    }
    for (YarnVariable *one = k->project->variables; one; one = one->next) {
        Term *term = term_root(variables_find(k, one->name, one->place)->term);
        one->type = type_of(term);
        if (term->of_enum && !one->start && !one->formula) one->start = term->of_enum->cases->value;
    }
    for (YarnFunction *one = k->project->functions; one; one = one->next)
        one->gives =
            type_of(((TypedFunction *)g_hash_table_lookup(k->functions, one->name))->gives);
}

bool yarn_check_types(Ast *ast, YarnProject *project) {
    g_autoptr(GHashTable) enums = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) cases = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) met = g_array_new(FALSE, FALSE, sizeof(Met));
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(Argument));
    Checker *k = &(Checker){
        ast, project,  enums, variables, functions, cases, &project->variables, &project->functions,
        met, arguments};
    int errors = ast->diagnostics->errors;

    enums_declare(k);
    manifest_state_functions(k);
    variables_declare(k);
    check_project(k);
    variables_check_formulas(k);
    spread_arguments(k, true);
    resolve_cases(k, false);
    resolve_cases(k, true);
    spread_arguments(k, false);
    manifest_suggest_types(k);
    spread_arguments(k, false);
    check_arguments(k);
    if (ast->diagnostics->errors > errors) return false;

    variables_settle(k);
    record_types(k);
    manifest_check_values(k);
    return ast->diagnostics->errors == errors;
}
