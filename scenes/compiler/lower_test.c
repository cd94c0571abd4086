/* Lowers tests of skill, by inlining the manifest's formula, and the win and lose blocks that
 * branch on the result. */
#include "scenes/check/story_graph/conditions.h"
#include "scenes/compiler/declare.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/misspellings.h"
#include "scenes/compiler/names.h"

const char *test_formula(const Compiler *c) {
    return c->manifest->margin.text ? c->manifest->margin.text : "skill + bonus - amount";
}

static Slot in_scratch(Compiler *c, const Expr *expr) {
    Slot slot = builder_scratch(c->builder);
    lower_into(c, slot, expr);
    return slot;
}

/* The manifest's expressions are compiled as if they were the body of a function. */
static Slot lower_tester(Compiler *c, const Stmt *stmt) {
    if (stmt->target) return in_scratch(c, stmt->target);
    Formula finding = {.name = stmt->name};
    Scope outer;
    if (!c->manifest->testers.text) return compiler_zero(c);
    formula_enter(c, &finding, stmt->place, (Scope){0}, &outer);
    Slot tester = lower_best_at(c, resolve_snippet(c, &c->manifest->testers), stmt->name);
    formula_leave(c, &finding, &outer);
    return tester;
}

static bool check_skill(Compiler *c, const Stmt *stmt) {
    if (!stmt->target && !c->manifest->testers.text) return true;
    if (field_is_known(declare_field(c, stmt->name))) return true;
    const char *meant = misspellings_nearest_field(c, stmt->name.text);
    if (!meant) return true;
    diagnose_error(c->diagnostics, stmt->name.place, "no skill named \"%s\"", stmt->name.text);
    diagnose_suggest(c->diagnostics, meant);
    return false;
}

static Slot lower_margin(Compiler *c, const Stmt *stmt) {
    Builder *builder = c->builder;
    Slot tester = lower_tester(c, stmt);
    Slot skill = builder_scratch(builder);
    guint mark = builder_mark(builder);
    bool by_someone = stmt->target || c->manifest->testers.text;
    builder_move(builder, skill,
                 by_someone ? lower_field(c, tester, ANY_KIND, stmt->name)
                            : lower_name(c, stmt->name),
                 mark);
    builder_release(builder, mark);
    Slot amount = lower_before(c, stmt->value, stmt->bonus), bonus = lower_value(c, stmt->bonus);
    compiler_set_place(c, stmt->place);
    if (!c->manifest->margin.text) {
        mark = builder_mark(builder);
        Slot effort = stmt->bonus ? builder_operate(builder, OP_ADD, skill, bonus, mark) : skill;
        return builder_operate(builder, OP_SUBTRACT, effort, amount, mark);
    }
    Binding names[] = {{.key = "skill", .slot = skill},
                       {.key = "amount", .slot = amount},
                       {.key = "bonus", .slot = bonus},
                       {.key = "tester", .slot = tester},
                       {.key = "ability", .slot = compiler_symbol(c, stmt->name)},
                       {.key = "against", .slot = compiler_symbol(c, stmt->against)}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        names[i].kind = ANY_KIND;
        names[i].next = i ? &names[i - 1] : NULL;
    }
    Formula formula = {.name = stmt->name, .gives = resolve_snippet(c, &c->manifest->margin)};
    return lower_pure_formula(c, &formula, stmt->place,
                              (Scope){.bindings = &names[G_N_ELEMENTS(names) - 1]},
                              "the test's margin");
}

void lower_test(Compiler *c, const Stmt *stmt) {
    Builder *builder = c->builder;
    c->at.tested = true;
    if (!compiler_may_perform(c, stmt->place, "makes a test") || !check_skill(c, stmt)) return;
    g_autofree char *stem = g_strconcat(c->at.path, "/test", NULL);
    g_autofree char *id = builder_numbered_id(builder, stem);
    g_autofree char *text = g_strdup_printf("%s vs %s", stmt->name.text, stmt->against.text);
    Item item = compiler_item(c, stmt->place);
    item.id = id;
    item.kind = "test";
    item.text = text;
    int32_t test = builder_item(builder, ITEM_TEST, item);

    int32_t begins = builder_here(builder);
    Slot margin = builder_scratch(builder);
    guint mark = builder_mark(builder);
    builder_move(builder, margin, lower_margin(c, stmt), mark);
    compiler_set_place(c, stmt->place);
    Slot q = lower_variable(c, (Name){"q", "q", stmt->place});
    set_d(builder_emit(builder, OP_TEST, margin, builder_counter(builder, ITEM_TEST, test), q),
          c->test_result);
    lower_event(c, EVENT_TEST, test, NO_ROUTINE, margin);
    if (is_watched(c)) watch_test(c, test, margin, begins);
}

void lower_verdict(Compiler *c, const Stmt *stmt) {
    Builder *builder = c->builder;
    bool win = stmt->kind == STMT_WIN;
    if (!c->at.tested)
        diagnose_error(c->diagnostics, stmt->place, "no test comes before this \"%s\"",
                       win ? "win" : "lose");
    Slot result = builder_number(builder, win ? TEST_RESULT_WON : TEST_RESULT_LOST);
    Label other = {0};
    builder_jump(builder, OP_UNLESS_EQUAL, c->test_result, result, &other);
    int32_t tests = catalog_count(builder->program->catalog, ITEM_TEST), test = c->at.last_test;
    if (is_watched(c))
        note_link_if(c, LINK_TEST, test < 0 ? -1 : noted_condition(c->notes, test)->item, test,
                     win);
    lower_statements(c, stmt->body);
    c->at.last_test = test;
    /* A test inside the win must not decide the lose that comes after it. */
    if (catalog_count(builder->program->catalog, ITEM_TEST) > tests)
        builder_emit(builder, OP_MOVE, c->test_result, result, 0);
    builder_bind(builder, &other);
}
