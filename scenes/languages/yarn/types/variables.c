/* Lists a project's variables, declared or not, and checks the formulas of smart ones by a
 * depth-first search. */
#include "model/limits.h"
#include "scenes/languages/yarn/types/checker.h"

/* A smart variable is written out wherever it is read, so a few could multiply without end. Each of
 * Yarn's operators takes up to three levels of the shared tree. */
enum { LARGEST_FORMULA = 10000, DEEPEST_FORMULA = LIMIT_EXPRESSION_DEPTH / 3 };

TypedVariable *variables_find(Checker *k, const char *name, Place place) {
    TypedVariable *typed = g_hash_table_lookup(k->variables, name);
    if (typed) return typed;
    YarnVariable *variable = *k->variables_end = ARENA_NEW(k->ast->arena, YarnVariable);
    *variable = (YarnVariable){.name = name, .place = place};
    k->variables_end = &variable->next;
    typed = ARENA_NEW(k->ast->arena, TypedVariable);
    *typed = (TypedVariable){.variable = variable, .term = term_new(k, YARN_UNKNOWN)};
    g_hash_table_insert(k->variables, (gpointer)name, typed);
    return typed;
}

static Term *stated_type(Checker *k, const YarnDeclaration *declaration) {
    const YarnEnum *of_enum = g_hash_table_lookup(k->enums, declaration->type_name);
    Term *term =
        of_enum ? term_of_enum(k, of_enum) : term_new(k, type_named(declaration->type_name));
    if (!term_is_known(term)) {
        diagnose_error(k->ast->diagnostics, declaration->place, "there is no type \"%s\"",
                       declaration->type_name);
        diagnose_hint(k->ast->diagnostics, "write number, string, bool or the name of an enum");
    }
    return term;
}

void variables_declare(Checker *k) {
    for (const YarnDeclaration *one = k->project->declarations; one; one = one->next) {
        TypedVariable *typed = variables_find(k, one->name, one->place);
        if (typed->is_declared) {
            Place first = typed->variable->place;
            diagnose_error(k->ast->diagnostics, one->place, "$%s is declared twice", one->name);
            diagnose_hint(k->ast->diagnostics, "the first is on line %d of %s.yarn", first.line,
                          ast_stem(k->ast, first.file));
            continue;
        }
        typed->is_declared = true;
        if (one->type_name) typed->term = stated_type(k, one);
        *(fold_literal(one->value) ? &typed->variable->start : &typed->variable->formula) =
            one->value;
    }
}

/* Each of these two is false after an error. `depth` counts from where the search began. */
static bool measure_formula(Checker *k, TypedVariable *smart, int depth);

static bool measure(Checker *k, TypedVariable *smart, const YarnExpr *expr, int level, int depth) {
    if (!expr) return true;
    int size = 1, height = 0;
    if (expr->kind == YARN_EXPR_VARIABLE && expr->variable->formula && depth <= DEEPEST_FORMULA) {
        TypedVariable *read = variables_find(k, expr->text, expr->place);
        if (read->progress == MEASURING) {
            diagnose_error(k->ast->diagnostics, expr->place,
                           "the smart variable $%s depends on itself", expr->text);
            return false;
        }
        if (!measure_formula(k, read, depth + 1)) return false;
        size = read->size;
        height = read->height;
    }
    smart->size += size;
    smart->height = MAX(smart->height, level + height);
    if (smart->size > LARGEST_FORMULA || MAX(smart->height, depth) > DEEPEST_FORMULA) {
        diagnose_error(
            k->ast->diagnostics, smart->variable->place,
            "with the smart variables that it reads, a formula can have at most %d parts, %d deep",
            LARGEST_FORMULA, DEEPEST_FORMULA);
        return false;
    }
    for (const YarnExpr *argument = expr->arguments; argument; argument = argument->next)
        if (!measure(k, smart, argument, level + 1, depth + 1)) return false;
    return measure(k, smart, expr->left, level + 1, depth + 1) &&
           measure(k, smart, expr->right, level + 1, depth + 1);
}

static bool measure_formula(Checker *k, TypedVariable *smart, int depth) {
    if (smart->progress == MEASURED) return true;
    smart->progress = MEASURING;
    if (!measure(k, smart, smart->variable->formula, 1, depth)) return false;
    smart->progress = MEASURED;
    return true;
}

void variables_check_formulas(Checker *k) {
    for (const YarnVariable *one = k->project->variables; one; one = one->next)
        if (one->formula && !measure_formula(k, variables_find(k, one->name, one->place), 1))
            return;
}

void variables_mark_tested(const YarnExpr *expr) {
    if (!expr) return;
    if (expr->kind == YARN_EXPR_VARIABLE && !expr->variable->is_tested) {
        expr->variable->is_tested = true;
        variables_mark_tested(expr->variable->formula);
    }
    for (const YarnExpr *argument = expr->arguments; argument; argument = argument->next)
        variables_mark_tested(argument);
    variables_mark_tested(expr->left);
    variables_mark_tested(expr->right);
}

/* Yarn's compiler refuses such a variable unless the game declares it. A project may well belong to
 * a game that does. A script by itself shows no sign of one. */
void variables_settle(Checker *k) {
    Ast *ast = k->ast;
    bool refuses = ast->options->strict || (!k->project->file_version && ast->file_count == 1);
    for (const YarnVariable *one = k->project->variables; one; one = one->next) {
        Term *term = variables_find(k, one->name, one->place)->term;
        if (term_is_known(term) || one->formula) continue;
        term_root(term)->type = YARN_STRING;
        if (refuses)
            diagnose_error(ast->diagnostics, one->place, "nothing shows the type of $%s",
                           one->name);
        else
            diagnose_warning(ast->diagnostics, one->place,
                             "nothing shows the type of $%s, so it is taken for a string",
                             one->name);
        diagnose_hint(
            ast->diagnostics,
            "write <<declare $%s = \"\">>, or give %s a value under the manifest's `variables`",
            one->name, one->name);
    }
}
