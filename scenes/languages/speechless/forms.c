/* Translates the subset of Lisp that we evaluate into the AST, by a table of operators. A form
 * that is not in the table goes to engine.c. */
#include "scenes/languages/speechless/translate.h"

#include "model/util/text.h"

#include <limits.h>
#include <math.h>
#include <string.h>

typedef struct LispOperator LispOperator;

typedef struct {
    Spess *s;
    Ast *ast;
    const LispOperator *op;
    const Form *form, *first; /* the whole call, and its first argument */
    Place place;
    Want want;
    StmtList *out;
} Call;

struct LispOperator {
    const char *name;
    int fewest, most;
    Term (*translate)(const Call *call);
    int variety;
    bool has_effects;
};

/* An expression that is used twice is stored in a variable if its tree is taller than this.
 * Otherwise each level of nesting would double its size. */
enum { SHARED_HEIGHT = 3 };

static Expr *number(const Call *c, double value) { return tree_number(c->ast, value, c->place); }

static Expr *operate(const Call *c, ExprKind kind, Expr *left, Expr *right) {
    return tree_operate(c->ast, kind, left, right, c->place);
}

static bool any_has_effects(const Form *form) {
    while (form && !form_has_effects(form)) form = form->next;
    return form != NULL;
}

static Term shared(const Call *c, Term term, StmtList *out) {
    return MAX(term.value->height, term.truth->height) > SHARED_HEIGHT ? term_kept(c->s, term, out)
                                                                       : term;
}

/* An argument, as it is before those that follow it have their effects. */
static Term argument(const Call *c, const Form *form, Want want) {
    Term term = spess_term(c->s, form, want, c->out);
    return any_has_effects(form->next) ? term_kept(c->s, term, c->out) : term;
}

static Expr *amount(const Call *c, const Form *form) {
    Term constant = term_constant(c->s, form);
    if (constant.value && constant.type != TERM_NUMBER)
        diagnose_error(c->ast->diagnostics, form->place, "%s needs a number here", c->op->name);
    return argument(c, form, WANT_NUMBER).value;
}

/* Logic. A test's value is 1 or 0, so that it can be stored. */

static Expr *is_true(const Call *c, Term term) {
    if (term.type == TERM_TEST) return term.truth;
    return operate(c, EXPR_NOT, operate(c, EXPR_NOT, term.truth, NULL), NULL);
}

static Term translate_not(const Call *c) {
    return term_test(operate(c, EXPR_NOT, spess_test(c->s, c->first, c->out), NULL));
}

/* The result of a form whose parts run only under conditions. */
typedef struct {
    Variable *value, *truth;
    TermType type;
    bool is_set, may_be_zero;
} Result;

static Result result_new(const Call *c) {
    return (Result){.value = spess_temporary(c->s, c->place),
                    .truth = spess_temporary(c->s, c->place)};
}

static void result_set(const Call *c, Result *result, Term term, StmtList *out) {
    term = shared(c, term, out);
    tree_set(c->ast, out, result->value, term.value, c->place);
    tree_set(c->ast, out, result->truth, term.truth, c->place);
    result->type = !result->is_set || result->type == term.type          ? term.type
                   : result->type == TERM_TEXT || term.type == TERM_TEXT ? TERM_TEXT
                                                                         : TERM_ANY;
    result->is_set = true;
    result->may_be_zero |= term.truth != term.value;
}

static Term result_term(const Call *c, const Result *result) {
    Expr *value = tree_variable(c->ast, result->value, c->place);
    return (Term){result->type, value,
                  result->may_be_zero ? tree_variable(c->ast, result->truth, c->place) : value};
}

/* `and` and `or` give the value at which they stop. */
static Term translate_logic(const Call *c) {
    ExprKind kind = (ExprKind)c->op->variety;
    if (!c->first) return term_test(number(c, kind == EXPR_AND));
    Term term = {0};
    for (const Form *form = c->first; form; form = form->next) {
        Want want = !form->next || c->want == WANT_TEST           ? c->want
                    : kind == EXPR_AND || c->want == WANT_NOTHING ? WANT_TEST
                                                                  : WANT_VALUE;
        StmtList steps = {0};
        Term next = spess_term(c->s, form, want, term.value ? &steps : c->out);
        if (c->want == WANT_TEST) next = term_test(next.truth);
        if (!term.value) {
            term = next;
        } else if (!steps.first && next.type == TERM_TEST && term.type == TERM_TEST) {
            term = term_test(operate(c, kind, term.truth, next.truth));
        } else {
            Result result = result_new(c);
            result_set(c, &result, term, c->out);
            result_set(c, &result, next, &steps);
            Expr *so_far = tree_variable(c->ast, result.truth, c->place);
            tree_if(c->ast, c->out, kind == EXPR_AND ? so_far : operate(c, EXPR_NOT, so_far, NULL),
                    steps.first, NULL, c->place);
            term = result_term(c, &result);
        }
    }
    return term;
}

/* Forms up to `end`, with the value of the last. */
static Term sequence(const Call *c, const Form *form, const Form *end, StmtList *out) {
    Term term = term_nil(c->s, c->place);
    for (; form != end; form = form->next)
        term = spess_term(c->s, form, form->next == end ? c->want : WANT_NOTHING, out);
    return term;
}

static Term translate_progn(const Call *c) { return sequence(c, c->first, NULL, c->out); }

enum { BRANCH_IF, BRANCH_WHEN, BRANCH_UNLESS };

static Term translate_branch(const Call *c) {
    Expr *test = spess_test(c->s, c->first, c->out);
    if (c->op->variety == BRANCH_UNLESS) test = operate(c, EXPR_NOT, test, NULL);
    const Form *then = c->first->next, *otherwise = c->op->variety == BRANCH_IF ? then->next : NULL;
    StmtList if_so = {0}, if_not = {0};
    Term yes = sequence(c, then, otherwise, &if_so), no = sequence(c, otherwise, NULL, &if_not);
    if (c->want == WANT_NOTHING) {
        tree_if(c->ast, c->out, test, if_so.first, if_not.first, c->place);
        return term_nil(c->s, c->place);
    }
    Result result = result_new(c);
    result_set(c, &result, yes, &if_so);
    result_set(c, &result, no, &if_not);
    tree_if(c->ast, c->out, test, if_so.first, if_not.first, c->place);
    return result_term(c, &result);
}

/* Comparisons and arithmetic. */

static void note_comparison(const Call *c, const Form *form) {
    if (!form->next || !c->s->surveying) return;
    engine_compare(c->s, form, form->next);
    engine_compare(c->s, form->next, form);
}

static Term translate_equal(const Call *c) {
    const Form *second = c->first->next;
    note_comparison(c, c->first);
    Term left = shared(c, argument(c, c->first, WANT_VALUE), c->out);
    Term right = shared(c, argument(c, second, WANT_VALUE), c->out);
    if ((left.type == TERM_TEST && right.type == TERM_NUMBER) ||
        (left.type == TERM_NUMBER && right.type == TERM_TEST))
        return term_nil(c->s, c->place);
    Expr *equal = operate(c, EXPR_EQUAL, left.value, right.value);
    if (left.truth == left.value && right.truth == right.value) return term_test(equal);
    return term_test(
        operate(c, EXPR_AND, equal, operate(c, EXPR_EQUAL, is_true(c, left), is_true(c, right))));
}

static Expr *all_of(const Call *c, Expr *so_far, Expr *more) {
    return so_far ? operate(c, EXPR_AND, so_far, more) : more;
}

/* Each number is compared with the one before it, but for /= with all that are before it. */
static Term translate_comparison(const Call *c) {
    ExprKind kind = (ExprKind)c->op->variety;
    g_autoptr(GPtrArray) before = g_ptr_array_new();
    Expr *all = NULL;
    for (const Form *form = c->first; form && !diagnostics_hopeless(c->ast->diagnostics);
         form = form->next) {
        note_comparison(c, form);
        Expr *value = amount(c, form);
        if (c->form->item_count > 3) value = shared(c, term_test(value), c->out).value;
        for (guint i = 0; i < before->len; i++)
            all = all_of(c, all, operate(c, kind, before->pdata[i], value));
        if (kind != EXPR_UNEQUAL) g_ptr_array_set_size(before, 0);
        g_ptr_array_add(before, value);
    }
    return term_test(all ? all : number(c, 1));
}

static Term translate_sign(const Call *c) {
    return term_test(operate(c, (ExprKind)c->op->variety, amount(c, c->first), number(c, 0)));
}

static Term translate_arithmetic(const Call *c) {
    ExprKind kind = (ExprKind)c->op->variety;
    const Form *form = c->first;
    Expr *total = number(c, kind == EXPR_MULTIPLY || kind == EXPR_DIVIDE);
    if (form && form->next) {
        total = amount(c, form);
        form = form->next;
    }
    for (; form; form = form->next) total = operate(c, kind, total, amount(c, form));
    return term_number(c->s, total);
}

static Term translate_step(const Call *c) {
    return term_number(c->s,
                       operate(c, (ExprKind)c->op->variety, amount(c, c->first), number(c, 1)));
}

/* OSL has these under the same names. */
static Term translate_function(const Call *c) {
    Expr *value = amount(c, c->first);
    if (c->op->most == 1) value = tree_call(c->ast, c->op->name, c->place, value, NULL);
    for (const Form *form = c->first->next; form; form = form->next)
        value = tree_call(c->ast, c->op->name, c->place, value, amount(c, form), NULL);
    return term_number(c->s, value);
}

/* Whole, unless its limit is written with a decimal point. */
static Term translate_random(const Call *c) {
    Expr *limit = amount(c, c->first);
    bool is_whole = c->first->kind != FORM_NUMBER ||
                    !memchr(c->first->source, '.', (size_t)c->first->source_length);
    Expr *drawn = is_whole ? operate(c, EXPR_SUBTRACT,
                                     tree_call(c->ast, "Roll", c->place, limit, NULL), number(c, 1))
                           : tree_call(c->ast, "Between", c->place, number(c, 0), limit, NULL);
    return term_kept(c->s, term_number(c->s, drawn), c->out);
}

/* The variety is the number of arguments that come before the parts. */
static Term translate_string(const Call *c) {
    Prose *prose = tree_prose(c->ast, "", c->place);
    for (const Form *form = form_item(c->form, 1 + c->op->variety); form; form = form->next)
        term_print(c->s, argument(c, form, c->want == WANT_WORDS ? WANT_WORDS : WANT_VALUE), prose);
    Expr *string = tree_string(c->ast, prose);
    return (Term){TERM_TEXT, string, string};
}

/* Variables. */

static const char *quoted_name(const Call *c, const Form *form, const char *what) {
    const Form *name = form_unquoted(form);
    if ((name != form && name->kind == FORM_SYMBOL) || name->kind == FORM_KEYWORD)
        return name->text;
    diagnose_error(c->ast->diagnostics, form ? form->place : c->place,
                   "the name of %s is needed here, with a ' before it", what);
    return "?";
}

static const char *full_name(Spess *s, const char *name, const Form *owner) {
    const char *full = s->host.variable ? s->host.variable(s, name, owner) : NULL;
    return full ? full : name;
}

/* For (var 'name), (var-of owner 'name) and a bare name; NULL for any other form. */
static const char *variable_of(const Call *c, const Form *form) {
    if (form->kind == FORM_SYMBOL) return full_name(c->s, form->text, NULL);
    const Form *first = form_item(form, 1);
    if (first && g_str_equal(form_head(form), "var"))
        return full_name(c->s, quoted_name(c, first, "a variable"), NULL);
    if (first && first->next && g_str_equal(form_head(form), "var-of"))
        return full_name(c->s, quoted_name(c, first->next, "a variable"), first);
    return NULL;
}

static Term translate_var(const Call *c) {
    const char *variable = variable_of(c, c->form);
    const Form *usual = form_item(c->form, c->op->most);
    if (!spess_is_variable(c->s, variable))
        spess_report_undeclared(c->s, variable,
                                usual ? "it always has its default" : "it is always NIL", c->place);
    Term term = spess_read(c->s, variable, c->place);
    if (!usual) return term;
    Term fallback = shared(c, spess_term(c->s, usual, WANT_VALUE, c->out), c->out);
    Expr *exists = spess_exists(c->s, variable, c->place);
    return exists ? term_either(c->s, exists, term, fallback) : term;
}

static void assign(const Call *c, const Form *place, Term term) {
    if (term_constant(c->s, place).value) {
        diagnose_error(c->ast->diagnostics, place->place, "a constant cannot be assigned");
        diagnose_hint(c->ast->diagnostics, "a variable is written (var 'name)");
        return;
    }
    const char *variable = variable_of(c, place);
    if (variable)
        spess_write(c->s, variable, term, c->place, c->out);
    else
        engine_write(c->s, place, term, c->out);
}

static Term assigned(const Call *c, const Form *place, Term term) {
    if (c->want != WANT_NOTHING) term = term_kept(c->s, term, c->out);
    assign(c, place, term);
    return term;
}

static void add_command(const Call *c) {
    tree_command(c->ast, c->out, form_printed(c->form, c->ast->arena), c->place);
}

static Term translate_setf(const Call *c) {
    Term term = term_nil(c->s, c->place);
    bool shows = false;
    for (const Form *place = c->first; place; place = place->next->next) {
        if (!place->next) {
            diagnose_error(c->ast->diagnostics, place->place, "this needs a value after it");
            break;
        }
        shows |= engine_only_shows(form_head(place));
        if (engine_is_idle(c->s, place) && c->want == WANT_NOTHING &&
            !form_has_effects(place->next))
            continue;
        term = assigned(c, place, spess_term(c->s, place->next, WANT_VALUE, c->out));
    }
    if (shows) add_command(c);
    return term;
}

static Term translate_increase(const Call *c) {
    Expr *old = amount(c, c->first),
         *by = c->first->next ? amount(c, c->first->next) : number(c, 1);
    return assigned(c, c->first, term_number(c->s, operate(c, (ExprKind)c->op->variety, old, by)));
}

/* The inventory. */

static Variable *item_of(const Call *c, bool is_given) {
    const char *item = quoted_name(c, c->first, "an item");
    const Form *count = c->first->next;
    Usage *usage = spess_usage(c->s, "item", item);
    if (count && count->kind == FORM_NUMBER)
        usage->largest = MAX(usage->largest, ceil(count->number));
    return spess_item(c->s, item, is_given, c->place);
}

static Expr *item_count(const Call *c) {
    return tree_variable(c->ast, item_of(c, false), c->place);
}

static Expr *items_asked(const Call *c) {
    return c->first->next ? amount(c, c->first->next) : number(c, 1);
}

static Term translate_count(const Call *c) { return term_number(c->s, item_count(c)); }

static Term translate_have(const Call *c) {
    return term_test(operate(c, EXPR_AT_LEAST, item_count(c), items_asked(c)));
}

static Term translate_store(const Call *c) {
    tree_set(c->ast, c->out, item_of(c, true), items_asked(c), c->place)->kind = STMT_INCREASE;
    return term_test(number(c, 1));
}

static Term translate_retrieve(const Call *c) {
    Expr *left = number(c, 0);
    if (!form_is_symbol(c->first->next, "t"))
        left = tree_call(c->ast, "Max", c->place, left,
                         operate(c, EXPR_SUBTRACT, item_count(c), items_asked(c)), NULL);
    tree_set(c->ast, c->out, item_of(c, false), left, c->place);
    return term_test(number(c, 1));
}

/* The state of things that no quest file defines. */

static Term translate_state_test(const Call *c) {
    Expr *all = NULL;
    for (const Form *thing = c->first; thing; thing = thing->next)
        all = all_of(c, all, spess_state_test(c->s, c->op->name, thing));
    return term_test(all ? all : number(c, 1));
}

static Term translate_state_change(const Call *c) {
    for (const Form *thing = c->first; thing; thing = thing->next)
        spess_state_change(c->s, c->op->name, thing, c->out);
    return term_nil(c->s, c->place);
}

static const LispOperator OPERATORS[] = {
    {"and", 0, INT_MAX, translate_logic, EXPR_AND, false},
    {"or", 0, INT_MAX, translate_logic, EXPR_OR, false},
    {"not", 1, 1, translate_not, 0, false},
    {"null", 1, 1, translate_not, 0, false},
    {"if", 2, 3, translate_branch, BRANCH_IF, false},
    {"when", 1, INT_MAX, translate_branch, BRANCH_WHEN, false},
    {"unless", 1, INT_MAX, translate_branch, BRANCH_UNLESS, false},
    {"progn", 0, INT_MAX, translate_progn, 0, false},
    {"eq", 2, 2, translate_equal, 0, false},
    {"eql", 2, 2, translate_equal, 0, false},
    {"equal", 2, 2, translate_equal, 0, false},
    {"string=", 2, 2, translate_equal, 0, false},
    {"=", 1, INT_MAX, translate_comparison, EXPR_EQUAL, false},
    {"/=", 1, INT_MAX, translate_comparison, EXPR_UNEQUAL, false},
    {"<", 1, INT_MAX, translate_comparison, EXPR_LESS, false},
    {"<=", 1, INT_MAX, translate_comparison, EXPR_AT_MOST, false},
    {">", 1, INT_MAX, translate_comparison, EXPR_GREATER, false},
    {">=", 1, INT_MAX, translate_comparison, EXPR_AT_LEAST, false},
    {"zerop", 1, 1, translate_sign, EXPR_EQUAL, false},
    {"plusp", 1, 1, translate_sign, EXPR_GREATER, false},
    {"minusp", 1, 1, translate_sign, EXPR_LESS, false},
    {"+", 0, INT_MAX, translate_arithmetic, EXPR_ADD, false},
    {"-", 1, INT_MAX, translate_arithmetic, EXPR_SUBTRACT, false},
    {"*", 0, INT_MAX, translate_arithmetic, EXPR_MULTIPLY, false},
    {"/", 1, INT_MAX, translate_arithmetic, EXPR_DIVIDE, false},
    {"1+", 1, 1, translate_step, EXPR_ADD, false},
    {"1-", 1, 1, translate_step, EXPR_SUBTRACT, false},
    {"min", 1, INT_MAX, translate_function, 0, false},
    {"max", 1, INT_MAX, translate_function, 0, false},
    {"mod", 2, 2, translate_function, 0, false},
    {"abs", 1, 1, translate_function, 0, false},
    {"random", 1, 1, translate_random, 0, true},
    {"concatenate", 1, INT_MAX, translate_string, 1, false},
    {"write-to-string", 1, 1, translate_string, 0, false},
    {"var", 1, 2, translate_var, 0, false},
    {"var-of", 2, 3, translate_var, 0, false},
    {"setf", 0, INT_MAX, translate_setf, 0, true},
    {"setq", 0, INT_MAX, translate_setf, 0, true},
    {"incf", 1, 2, translate_increase, EXPR_ADD, true},
    {"decf", 1, 2, translate_increase, EXPR_SUBTRACT, true},
    {"have", 1, 2, translate_have, 0, false},
    {"item-count", 1, 1, translate_count, 0, false},
    {"store", 1, 2, translate_store, 0, true},
    {"retrieve", 1, 2, translate_retrieve, 0, true},
    {"active-p", 0, INT_MAX, translate_state_test, 0, false},
    {"complete-p", 0, INT_MAX, translate_state_test, 0, false},
    {"failed-p", 0, INT_MAX, translate_state_test, 0, false},
    {"activate", 0, INT_MAX, translate_state_change, 0, true},
    {"deactivate", 0, INT_MAX, translate_state_change, 0, true},
    {"complete", 0, INT_MAX, translate_state_change, 0, true},
    {"fail", 0, INT_MAX, translate_state_change, 0, true},
    {"reset", 0, INT_MAX, translate_state_change, 0, true},
    {0},
};

static const LispOperator *operator_of(const Form *form) {
    const char *head = form_head(form);
    const LispOperator *op = OPERATORS;
    while (op->name && !g_str_equal(op->name, head)) op++;
    return op->name ? op : NULL;
}

bool form_is_evaluated(const Form *form) { return operator_of(form) != NULL; }

const char *operator_nearest(const char *name) {
    Spelling spelling = spelling_of(name);
    for (const LispOperator *op = OPERATORS; op->name; op++) spelling_offer(&spelling, op->name);
    return spelling.best;
}

bool form_has_effects(const Form *form) {
    if (form->kind != FORM_LIST || form_unquoted(form) != form) return false;
    const LispOperator *op = operator_of(form);
    return (op && op->has_effects) || any_has_effects(form->items);
}

Term term_constant(Spess *s, const Form *form) {
    const Form *bare = form_unquoted(form), *key = form_item(form, 1);
    Place place = form->place;
    if (bare->kind == FORM_NUMBER) return term_number(s, tree_number(s->ast, bare->number, place));
    if (bare->kind == FORM_STRING || bare->kind == FORM_TRANSLATION)
        return term_string(s, bare->text, place);
    if (key && g_str_equal(form_head(form), "@"))
        return term_string(s, form_unquoted(key)->text, place);
    if (form_is_symbol(bare, "t") || form_is_symbol(bare, "nil"))
        return term_test(tree_number(s->ast, form_is_symbol(bare, "t"), place));
    if (bare->kind == FORM_KEYWORD || bare != form)
        return term_symbol(s, form_printed(bare, s->ast->arena), place);
    return (Term){0};
}

static bool has_right_count(const Call *c) {
    int count = c->form->item_count - 1;
    if (count >= c->op->fewest && count <= c->op->most) return true;
    bool too_few = count < c->op->fewest;
    int limit = too_few ? c->op->fewest : c->op->most;
    diagnose_error(c->ast->diagnostics, c->place, "%s takes %s%d argument%s, and has %d",
                   c->op->name,
                   c->op->fewest == c->op->most ? ""
                   : too_few                    ? "at least "
                                                : "at most ",
                   limit, plural(limit), count);
    return false;
}

static Term translate_name(const Call *c) {
    const char *variable = variable_of(c, c->form);
    if (spess_is_variable(c->s, variable)) return spess_read(c->s, variable, c->place);
    if (c->want == WANT_NOTHING) {
        diagnose_warning(c->ast->diagnostics, c->place, "a name alone does nothing");
        diagnose_hint(c->ast->diagnostics, "a call needs brackets around it");
        return term_nil(c->s, c->place);
    }
    return engine_read(c->s, c->form, c->want);
}

static Term translate_foreign(const Call *c) {
    if (!*form_head(c->form)) {
        diagnose_error(c->ast->diagnostics, c->place, "a call starts with a function's name");
        return term_nil(c->s, c->place);
    }
    if (c->want == WANT_NOTHING) {
        engine_do(c->s, c->form, c->out);
        return term_nil(c->s, c->place);
    }
    if (form_has_effects(c->form)) engine_report_skipped(c->s, c->form);
    return engine_read(c->s, c->form, c->want);
}

Term spess_term(Spess *s, const Form *form, Want want, StmtList *out) {
    Term term = term_constant(s, form);
    if (term.value) return term;
    term = term_nil(s, form->place);
    if (s->host.form && s->host.form(s, form, out, &term)) return term;
    Call call = {s, s->ast, operator_of(form), form, form_item(form, 1), form->place, want, out};
    if (form->kind == FORM_SYMBOL) return translate_name(&call);
    if (!call.op) return translate_foreign(&call);
    return has_right_count(&call) ? call.op->translate(&call) : term;
}

Expr *spess_test(Spess *s, const Form *form, StmtList *out) {
    return spess_term(s, form, WANT_TEST, out).truth;
}

Expr *spess_number(Spess *s, const Form *form, StmtList *out) {
    return spess_term(s, form, WANT_NUMBER, out).value;
}

void spess_do(Spess *s, const Form *forms, StmtList *out) {
    for (; forms; forms = forms->next) spess_term(s, forms, WANT_NOTHING, out);
}
