/* Lowers instrumented conditions to short-circuit jumping code. A condition is noted as a tree of
 * parts, whose inner nodes are "and", "or" and "not" and whose leaves are clauses. */
#include "scenes/check/story_graph/conditions.h"

#include "model/value/js_ops.h"
#include "scenes/ast/rivals.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/names.h"
#include "scenes/emit/peephole.h"

static PartKind kind_of(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_AND: return PART_ALL;
    case EXPR_OR: return PART_ANY;
    case EXPR_NOT: return PART_NOT;
    case EXPR_EQUAL: return PART_EQUAL;
    case EXPR_UNEQUAL: return PART_UNEQUAL;
    case EXPR_LESS: return PART_LESS;
    case EXPR_AT_MOST: return PART_AT_MOST;
    case EXPR_GREATER: return PART_GREATER;
    case EXPR_AT_LEAST: return PART_AT_LEAST;
    default: return PART_TRUTH;
    }
}

static bool is_in(const ScratchSlots *scratch, Slot slot) {
    for (guint i = 0; i < scratch->slots->len; i++)
        if (g_array_index(scratch->slots, Slot, i) == slot) return true;
    return false;
}

/* Where a float's truth is tested, the float itself says more than a 1 or 0 would. */
static Slot lower_tested(Compiler *c, const Expr *expr) {
    Expr tested = *expr;
    if (expr->kind == EXPR_FLOAT && expr->operation == FLOAT_TRUTH)
        tested.operation = FLOAT_OR_ZERO;
    return lower_value(c, &tested);
}

/* Emits the clause as far as its WATCH. */
static void lower_sides(Compiler *c, const Expr *expr, int32_t part, Slot *left, Slot *right) {
    bool compares = kind_of(expr) != PART_TRUTH;
    *left = compares ? lower_before(c, expr->left, expr->right) : lower_tested(c, expr);
    *right = compares ? lower_value(c, expr->right) : compiler_zero(c);
    compiler_set_place(c, expr->place);
    emit_watch(c, part, *left, *right, WATCH_PLAIN);
}

/* Compiles a routine that evaluates one clause alone, so that a trace can read a clause that
 * short-circuiting skipped. A clause with side effects gets none. The routine counts nothing, and
 * is not charged to the limits on the game's size. */
static void lower_peek(Compiler *c, const Expr *expr, int32_t part) {
    if (expr_may_change_game(c, expr)) return;
    Builder *builder = c->builder;
    const Program *program = builder->program;
    int64_t work = c->work;
    Slot left, right, last_gender = c->at.last_gender;
    PureRoutine pure = pure_routine_begin(c, "a condition", false);
    c->at.last_gender = c->narrated_gender;
    lower_sides(c, expr, part, &left, &right);
    c->at.last_gender = last_gender;
    c->work = work;
    bool is_local = false, prints_person = false;
    for (int32_t at = pure.routine.address; at < builder_here(builder); at++) {
        const Instruction *step = builder_at(builder, at);
        prints_person |= instruction_writes(step, c->narrated_gender) ||
                         instruction_writes(step, c->joined_gender);
        for (int which = 0; which < OPERANDS; which++) {
            Slot slot = operand_of(step, which);
            bool letter = slot >= program->first_letter &&
                          slot < program->first_letter + program->letter_count;
            is_local |= role_reads(operand_role(step, which)) &&
                        (letter || is_in(&builder->script_scratch, slot));
        }
    }
    if (prints_person) {
        pure_routine_drop(c, &pure);
        return;
    }
    int32_t peek = pure_routine_end(c, &pure, compiler_zero(c));
    noted_part(c->notes, part)->peek = peek;
    noted_part(c->notes, part)->peek_is_local = is_local;
}

static void lower_clause(Compiler *c, const Expr *expr, int32_t parent, bool sense, Label *label) {
    Builder *builder = c->builder;
    PartKind kind = kind_of(expr);
    bool compares = kind != PART_TRUTH;
    const char *text = expression_words(c, expr);
    int32_t part =
        note_part(c, kind, parent, text, compares ? expression_words(c, expr->left) : text,
                  compares ? expression_words(c, expr->right) : NULL);
    const char *loss = expr_loss(expr);
    if (loss) noted_part(c->notes, part)->loss = arena_strdup(c->notes->arena, loss);
    lower_peek(c, expr, part);
    int32_t begins = builder_here(builder);
    guint mark = builder_mark(builder);
    Slot left, right;
    lower_sides(c, expr, part, &left, &right);
    note_reads_since(c, part, begins);
    builder_branch(builder, compares ? lower_operator(c, expr, left, right, mark) : left, sense,
                   label, mark);
    builder_release(builder, mark);
}

/* If the expression is the manifest's name for a condition, returns its formula, whose clauses tell
 * the designer more than the name does. Otherwise returns NULL. */
static Formula *named_condition(const Compiler *c, const Expr *expr) {
    if (expr->kind != EXPR_NAME || names_find_binding(c, expr->name.key) || c->at.scope.advising)
        return NULL;
    const Definition *named = symbols_find(&c->symbols, expr->name);
    Formula *formula = named && named->kind == NAME_FORMULA ? named->formula : NULL;
    bool opens = formula && !formula->parameters && !formula->has_statements && formula->gives &&
                 !formula->expanding && kind_of(formula->gives) != PART_TRUTH &&
                 !expr_may_change_game(c, expr);
    return opens ? formula : NULL;
}

/* Jumps to the label if the expression's truth is `sense`, as lower_branch does, and notes its
 * parts. `a and b and c` becomes one part with three children. */
static void lower_part(Compiler *c, const Expr *expr, int32_t parent, bool sense, Label *label) {
    if (!expr || !compiler_descend(c, expr->place)) return;
    compiler_set_place(c, expr->place);
    PartKind kind = kind_of(expr);
    Formula *formula = named_condition(c, expr);
    Scope outer;
    if (formula && formula_enter(c, formula, expr->place, (Scope){0}, &outer)) {
        lower_part(c, formula->gives, parent, sense, label);
        formula_leave(c, formula, &outer);
    } else if (kind == PART_NOT && expr->left && expr->left->kind == EXPR_NOT) {
        lower_part(c, expr->left->left, parent, sense, label);
    } else if (kind >= PART_TRUTH) {
        lower_clause(c, expr, parent, sense, label);
    } else {
        bool joins = kind != PART_NOT && parent >= 0 && noted_part(c->notes, parent)->kind == kind;
        int32_t part =
            joins ? parent : note_part(c, kind, parent, expression_words(c, expr), NULL, NULL);
        bool settles = kind == PART_ANY;
        Label past = {0};
        if (kind == PART_NOT) {
            lower_part(c, expr->left, part, !sense, label);
        } else {
            lower_part(c, expr->left, part, settles, settles == sense ? label : &past);
            lower_part(c, expr->right, part, sense, label);
        }
        builder_bind(c->builder, &past);
    }
    compiler_ascend(c);
}

/* The code falls through if the condition holds. The caller must emit the JUDGE for failure where
 * it binds `fails`. */
static int32_t lower_condition(Compiler *c, const Expr *expr, ConditionKind kind, int32_t item,
                               Label *fails) {
    int32_t condition = note_condition(c, kind, item, true);
    lower_part(c, expr, -1, false, fails);
    emit_judge(c, condition, true);
    return condition;
}

static void lower_arm(Compiler *c, const Stmt *stmt, int32_t condition, bool sense) {
    compiler_set_place(c, stmt->place);
    note_link_if(c, LINK_BRANCH, -1, condition, sense);
    lower_statements(c, sense ? stmt->body : stmt->otherwise);
}

/* Where two branches join, gives the test that a later win or lose refers to, or -1 if the branches
 * disagree. */
static int32_t test_after(int32_t one, int32_t other) {
    return one < 0 || other < 0 || one == other ? MAX(one, other) : -1;
}

void lower_watched_if(Compiler *c, const Stmt *stmt) {
    Label otherwise = {0}, done = {0};
    int32_t condition = lower_condition(c, stmt->value, CONDITION_IF, -1, &otherwise);
    int32_t test_before = c->at.last_test;
    lower_arm(c, stmt, condition, true);
    int32_t test_if_so = c->at.last_test;
    c->at.last_test = test_before;
    builder_jump(c->builder, OP_JUMP, 0, 0, &done);
    builder_bind(c->builder, &otherwise);
    emit_judge(c, condition, false);
    lower_arm(c, stmt, condition, false);
    builder_bind(c->builder, &done);
    c->at.last_test = test_after(test_if_so, c->at.last_test);
}

Clause lower_watched_guard(Compiler *c, const Expr *guard, Slot used, int32_t response,
                           int32_t *condition) {
    Builder *builder = c->builder;
    Slot holds = compiler_copy(c, compiler_zero(c));
    Label fails = {0}, done = {0};
    if (used) builder_jump(builder, OP_IF, used, 0, &done);
    *condition = lower_condition(c, guard, CONDITION_GUARD, response, &fails);
    builder_emit(builder, OP_MOVE, holds, builder_number(builder, 1), 0);
    builder_jump(builder, OP_JUMP, 0, 0, &done);
    builder_bind(builder, &fails);
    emit_judge(c, *condition, false);
    builder_bind(builder, &done);
    return clause_of_truth(holds, true);
}

void watch_scene_condition(Compiler *c, const ScriptInfo *script) {
    Builder *builder = c->builder;
    Expr *own = script->tree->condition;
    Expr *added = script->entry ? resolve_snippet(c, &script->entry->when) : NULL;
    const Expr *either = own ? own : added;
    if (!either) return;
    Expr both = {
        .kind = EXPR_AND, .place = either->place, .source = "", .left = own, .right = added};
    int64_t work = c->work;
    PureRoutine pure = pure_routine_begin(c, "a scene's condition", true);
    Label fails = {0};
    int32_t condition =
        lower_condition(c, own && added ? &both : either, CONDITION_SCENE, script->index, &fails);
    builder_emit(builder, OP_RETURN, builder_number(builder, 1), 0, 0);
    builder_bind(builder, &fails);
    emit_judge(c, condition, false);
    int32_t routine = pure_routine_end(c, &pure, compiler_zero(c));
    c->work = work;
    noted_condition(c->notes, condition)->routine = routine;
    noted_scene(c, script->index)->condition = condition;
    g_array_index(builder->scripts, ScriptCode, script->index).condition = routine;
}

void watch_metric(Compiler *c, const Expr *expr, int32_t metric) {
    PureRoutine pure = pure_routine_begin(c, "a measure", false);
    Label fails = {0};
    lower_condition(c, expr, CONDITION_METRIC, metric, &fails);
    builder_bind(c->builder, &fails);
    pure_routine_end(c, &pure, compiler_zero(c));
}

/* Notes a condition of one clause, which compares a value that is already computed with 0. */
static int32_t watch_against_zero(Compiler *c, ConditionKind kind, int32_t item, const char *text,
                                  const char *left, Slot value, int32_t begins) {
    Builder *builder = c->builder;
    bool is_test = kind == CONDITION_TEST;
    int32_t condition = note_condition(c, kind, item, true);
    int32_t part = note_part(c, is_test ? PART_AT_LEAST : PART_GREATER, -1, text, left, "0");
    emit_watch(c, part, value, compiler_zero(c), WATCH_PLAIN);
    note_reads_since(c, part, begins);
    Label fails = {0}, done = {0};
    builder_jump(builder, is_test ? OP_UNLESS_AT_MOST : OP_UNLESS_LESS, compiler_zero(c), value,
                 &fails);
    emit_judge(c, condition, true);
    builder_jump(builder, OP_JUMP, 0, 0, &done);
    builder_bind(builder, &fails);
    emit_judge(c, condition, false);
    builder_bind(builder, &done);
    return condition;
}

void watch_weight(Compiler *c, PureRoutine *pure, Slot weight, const GPtrArray *factors) {
    Value fixed;
    if (builder_known(c->builder, weight, &fixed) && fixed.number > 0) {
        pure_routine_drop(c, pure);
        return;
    }
    g_autoptr(GString) words = g_string_new(NULL);
    for (guint i = 0; i < factors->len; i++)
        g_string_append_printf(words, factors->len > 1 ? "%s(%s)" : "%s%s", i ? " * " : "",
                               expression_words(c, factors->pdata[i]));
    if (factors->len) compiler_set_place(c, ((const Expr *)factors->pdata[0])->place);
    int32_t condition =
        watch_against_zero(c, CONDITION_WEIGHT, c->at.script->index,
                           arena_printf(c->arena, "its weight, %s, is above 0", words->str),
                           words->str, weight, pure->routine.address);
    LinkCondition *noted = noted_condition(c->notes, condition);
    noted_part(c->notes, noted->part)->peek = noted->routine =
        pure_routine_end(c, pure, compiler_zero(c));
    noted_scene(c, c->at.script->index)->weight = condition;
}

void watch_test(Compiler *c, int32_t test, Slot margin, int32_t begins) {
    const char *text = catalog_item(c->builder->program->catalog, ITEM_TEST, test)->text;
    c->at.last_test = watch_against_zero(c, CONDITION_TEST, test,
                                         arena_printf(c->arena, "the test of %s is won", text),
                                         "its margin", margin, begins);
}

void watch_answer(Compiler *c, Slot answer, const InputAnswer *answers, int count) {
    Builder *builder = c->builder;
    Label done = {0};
    for (int i = 0; c->notes && i < count; i++) {
        Label other = {0};
        if (i + 1 < count) builder_jump(builder, OP_UNLESS_EQUAL, answer, answers[i].value, &other);
        note_link(c, LINK_RESPONSE,
                  g_array_index(builder->offer_notes, OfferNote, answers[i].offer).response);
        builder_jump(builder, OP_JUMP, 0, 0, &done);
        builder_bind(builder, &other);
    }
    builder_bind(builder, &done);
}
