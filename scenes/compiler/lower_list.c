/* Lowers the built-in functions of lists. Those that take an expression in `it` become loops. */
#include "model/limits.h"
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/names.h"

static void walk_start(Compiler *c, ListWalk *walk, const Expr *list) {
    Builder *builder = c->builder;
    walk->list = builder_scratch(builder);
    walk->cursor = builder_scratch(builder);
    walk->member = builder_scratch(builder);
    lower_into(c, walk->list, list);
    walk->place = c->at.place;
    for (size_t i = 0; i < G_N_ELEMENTS(walk->collected) && walk->collected[i]; i++)
        builder_emit(builder, OP_LIST, walk->collected[i], walk->list, walk->list);
    builder_jump(builder, OP_WALK, walk->cursor, walk->list, &walk->next);
    walk->top = builder_landing(builder);
}

static Binding bind_it(Compiler *c, const ListWalk *walk, const Expr *expr) {
    const char *key = expr && expr->member.text ? expr->member.key : "it";
    return (Binding){
        .key = key, .slot = walk->member, .kind = ANY_KIND, .next = c->at.scope.bindings};
}

static void member_branch(Compiler *c, const ListWalk *walk, const Expr *test, bool sense,
                          Label *label) {
    Binding it = bind_it(c, walk, test);
    c->at.scope.bindings = &it;
    lower_branch(c, test, sense, label);
    c->at.scope.bindings = it.next;
}

/* With no expression, the member itself. */
static Slot member_value(Compiler *c, const ListWalk *walk, const Expr *expr) {
    if (!expr) return walk->member;
    Binding it = bind_it(c, walk, expr);
    c->at.scope.bindings = &it;
    Slot value = lower_value(c, expr);
    c->at.scope.bindings = it.next;
    return value;
}

static Formula *named_list(const Compiler *c, const Expr *list) {
    if (list->kind != EXPR_NAME || names_find_binding(c, list->name.key)) return NULL;
    const Definition *named = symbols_find(&c->symbols, list->name);
    Formula *formula = named && named->kind == NAME_FORMULA ? named->formula : NULL;
    return formula && !formula->parameters && !formula->has_statements && !formula->expanding
               ? formula
               : NULL;
}

void list_walk_begin(Compiler *c, ListWalk *walk, const Expr *list, bool fused) {
    if (!fused || !list || !compiler_descend(c, list->place)) {
        walk_start(c, walk, list);
        return;
    }
    Formula *formula = named_list(c, list);
    Scope outer;
    if (builtin_is(c, list, "Filter")) {
        list_walk_begin(c, walk, list->arguments, true);
        member_branch(c, walk, list->arguments->next, false, &walk->next);
    } else if (formula && formula_enter(c, formula, list->place, (Scope){0}, &outer)) {
        list_walk_begin(c, walk, formula->gives, true);
        formula_leave(c, formula, &outer);
    } else {
        walk_start(c, walk, list);
    }
    compiler_ascend(c);
}

void list_walk_end(Compiler *c, ListWalk *walk) {
    builder_bind(c->builder, &walk->next);
    compiler_set_place(c, walk->place);
    set_d(builder_emit(c->builder, OP_NEXT, walk->member, walk->list, walk->top), walk->cursor);
}

/* Over the list that is a call's first argument. */
static void walk_call(Compiler *c, ListWalk *walk, const Expr *call) {
    list_walk_begin(c, walk, call->arguments, !expr_may_change_game(c, call));
}

static Slot starting_at(Compiler *c, double number) {
    return compiler_copy(c, builder_number(c->builder, number));
}

static void add_to(Compiler *c, Slot total, Slot amount) {
    builder_emit(c->builder, OP_ADD, total, total, amount);
}

static Slot lower_count(Compiler *c, const Expr *call, const Builtin *builtin) {
    const Expr *list = call->arguments;
    if (!list->next && !builtin_is(c, list, "Filter")) return lower_operation(c, call, builtin);
    Slot count = starting_at(c, 0);
    ListWalk walk = {0};
    walk_call(c, &walk, call);
    if (list->next) member_branch(c, &walk, list->next, false, &walk.next);
    add_to(c, count, builder_number(c->builder, 1));
    list_walk_end(c, &walk);
    return count;
}

static Slot lower_filter(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    Slot kept = builder_scratch(c->builder);
    ListWalk walk = {.collected = {kept}};
    walk_call(c, &walk, call);
    member_branch(c, &walk, call->arguments->next, false, &walk.next);
    builder_emit(c->builder, OP_APPEND, kept, walk.member, 0);
    list_walk_end(c, &walk);
    builder_emit(c->builder, OP_SEAL, kept, 0, 0);
    return kept;
}

/* Any looks for a member that passes, and All for one that fails. */
static Slot lower_any(Compiler *c, const Expr *call, const Builtin *builtin) {
    bool sought = builtin->variety;
    Slot result = starting_at(c, sought);
    Label found = {0};
    ListWalk walk = {0};
    walk_call(c, &walk, call);
    if (call->arguments->next)
        member_branch(c, &walk, call->arguments->next, sought, &found);
    else
        builder_jump(c->builder, OP_JUMP, 0, 0, &found);
    list_walk_end(c, &walk);
    builder_emit(c->builder, OP_MOVE, result, builder_number(c->builder, !sought), 0);
    builder_bind(c->builder, &found);
    return result;
}

static Slot lower_first(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    Slot first = starting_at(c, 0);
    Label found = {0};
    ListWalk walk = {0};
    walk_call(c, &walk, call);
    builder_emit(c->builder, OP_MOVE, first, walk.member, 0);
    builder_jump(c->builder, OP_JUMP, 0, 0, &found);
    list_walk_end(c, &walk);
    builder_bind(c->builder, &found);
    return first;
}

static Slot lower_sum(Compiler *c, const Expr *call, const Builtin *builtin) {
    Builder *builder = c->builder;
    bool mean = builtin->variety;
    Slot total = starting_at(c, 0), count = mean ? starting_at(c, 0) : 0;
    ListWalk walk = {0};
    walk_call(c, &walk, call);
    add_to(c, total, member_value(c, &walk, call->arguments->next));
    if (mean) add_to(c, count, builder_number(builder, 1));
    list_walk_end(c, &walk);
    if (!mean) return total;
    Label empty = {0};
    builder_jump(builder, OP_UNLESS, count, 0, &empty);
    builder_emit(builder, OP_DIVIDE, total, total, count);
    builder_bind(builder, &empty);
    return total;
}

/* Members are measured by the field if one is named, and else by the expression. */
static Slot lower_extreme(Compiler *c, const Expr *list, const Expr *measure, const Name *field,
                          bool highest) {
    Builder *builder = c->builder;
    Slot winner = starting_at(c, 0);
    guint mark = builder_mark(builder);
    Slot record = starting_at(c, highest ? -DBL_MAX : DBL_MAX);
    ListWalk walk = {0};
    list_walk_begin(c, &walk, list,
                    !expr_may_change_game(c, list) && !expr_may_change_game(c, measure));
    Slot value =
        field ? lower_field(c, walk.member, ANY_KIND, *field) : member_value(c, &walk, measure);
    builder_jump(builder, OP_IF_AT_MOST, highest ? value : record, highest ? record : value,
                 &walk.next);
    /* Adding makes it a fault if the measure is not a number. */
    builder_emit(builder, OP_ADD, record, value, compiler_zero(c));
    builder_emit(builder, OP_MOVE, winner, walk.member, 0);
    list_walk_end(c, &walk);
    builder_release(builder, mark);
    return winner;
}

int32_t memo_begin(Compiler *c) {
    if (!c->builder->optimizing) return -1;
    builder_emit(c->builder, OP_RECALL, 0, 0, 0);
    return builder_landing(c->builder) - 1;
}

Slot memo_end(Compiler *c, int32_t recall, Slot value) {
    if (recall < 0) return value;
    builder_emit(c->builder, OP_REMEMBER, value, 0, 0);
    builder_at(c->builder, recall)->a = value;
    builder_at(c->builder, recall)->c = builder_landing(c->builder);
    return value;
}

Slot lower_best_at(Compiler *c, const Expr *list, Name field) {
    int32_t recall = memo_begin(c);
    return memo_end(c, recall, lower_extreme(c, list, NULL, &field, true));
}

static Slot lower_best(Compiler *c, const Expr *call, const Builtin *builtin) {
    return lower_extreme(c, call->arguments, call->arguments->next, NULL, builtin->variety);
}

static Slot lower_rank(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    Builder *builder = c->builder;
    Slot members = builder_scratch(builder), measures = builder_scratch(builder);
    ListWalk walk = {.collected = {members, measures}};
    walk_call(c, &walk, call);
    Slot value = member_value(c, &walk, call->arguments->next);
    /* Adding faults on anything but a number, which keeps other values out of the list. */
    value = builder_operate(builder, OP_ADD, value, compiler_zero(c), builder_mark(builder));
    builder_emit(builder, OP_APPEND, members, walk.member, 0);
    builder_emit(builder, OP_APPEND, measures, value, 0);
    list_walk_end(c, &walk);
    builder_emit(builder, OP_SEAL, members, 0, 0);
    builder_emit(builder, OP_SEAL, measures, 0, 0);
    builder_emit(builder, OP_SORT, members, members, measures);
    return members;
}

static Slot lower_pick(Compiler *c, const Expr *call, const Builtin *builtin) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Slot list = lower_value(c, call->arguments);
    compiler_set_place(c, call->place);
    Slot position = builder_operate(builder, OP_LENGTH, list, 0, builder_mark(builder));
    builder_emit(builder, (Op)builtin->variety, position, position, 0);
    return builder_operate(builder, OP_ITEM, list, position, mark);
}

/* Constants at the front are put together now, so that a whole list of them can be a param. */
static Slot lower_new_list(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    g_autoptr(GArray) fixed = g_array_new(FALSE, FALSE, sizeof(Value));
    Slot list = 0;
    for (const Expr *argument = call->arguments; argument; argument = argument->next) {
        Slot member = lower_value(c, argument);
        Value known;
        if (!list && builder_known(builder, member, &known) && !value_is_list(known) &&
            fixed->len < LIMIT_LIST_LENGTH) {
            g_array_append_val(fixed, known);
            continue;
        }
        if (!list) list = builder_constant(builder, builder_fixed_list(builder, fixed));
        list = builder_operate(builder, OP_INCLUDE, list, member, mark);
    }
    return list ? list : builder_constant(builder, builder_fixed_list(builder, fixed));
}

const Builtin LIST_BUILTINS[] = {
    {"List", "a, b, ...", 0, INT_MAX, lower_new_list, 0, 0},
    {"Count", "list, condition", 1, 2, lower_count, OP_LENGTH, BUILTIN_WALKS},
    {"Filter", "list, condition", 2, 2, lower_filter, 0, BUILTIN_WALKS},
    {"Any", "list, condition", 1, 2, lower_any, true, BUILTIN_YES_OR_NO | BUILTIN_WALKS},
    {"All", "list, condition", 2, 2, lower_any, false, BUILTIN_YES_OR_NO | BUILTIN_WALKS},
    {"Sum", "list, measure", 1, 2, lower_sum, false, BUILTIN_WALKS},
    {"Mean", "list, measure", 1, 2, lower_sum, true, BUILTIN_WALKS},
    {"Best", "list, measure", 1, 2, lower_best, true, BUILTIN_WALKS},
    {"Worst", "list, measure", 1, 2, lower_best, false, BUILTIN_WALKS},
    {"Rank", "list, measure", 1, 2, lower_rank, 0, BUILTIN_WALKS},
    {"First", "list", 1, 1, lower_first, 0, BUILTIN_WALKS},
    {"Pick", "list", 1, 1, lower_pick, OP_ROLL, 0},
    {"Deal", "list", 1, 1, lower_pick, OP_VARIANT, 0},
    {"Take", "list, count", 2, 2, lower_operation, OP_TAKE, 0},
    {"Item", "list, position", 2, 2, lower_operation, OP_ITEM, 0},
    {"Has", "list, member", 2, 2, lower_operation, OP_HAS, BUILTIN_YES_OR_NO},
    {"With", "list, member", 2, 2, lower_operation, OP_WITH, 0},
    {"Without", "list, member", 2, 2, lower_operation, OP_WITHOUT, 0},
    {0},
};
