/* Lowers the Choose... functions, which ask the player for an input. Each becomes a menu in the
 * middle of an expression, and its options are recorded as responses. */
#include "scenes/check/story_graph/conditions.h"
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"

enum { AMOUNTS = 5, POSITIONS = 8 };

/* Adds an offer for each label, and returns the first. `narration` words them all in narration; if
 * it is NO_ROUTINE, the labels do. */
static int32_t add_options(Compiler *c, const Expr *call, const char *const *labels, int32_t count,
                           int32_t narration) {
    g_autofree char *stem = g_strconcat(c->at.path, "/input", NULL);
    g_autofree char *input = builder_numbered_id(c->builder, stem);
    int32_t first = menu_add_offers(c, count);
    for (int32_t i = 0; i < count; i++) {
        g_autofree char *id = g_strdup_printf("%s/%d", input, i + 1);
        Item item = compiler_item(c, call->place);
        item.id = id;
        item.kind = "input";
        item.text = labels[i];
        item.words = 1;
        int32_t label = narration;
        if (narration == NO_ROUTINE) {
            PureRoutine pure = pure_routine_begin(c, "text", false);
            label = pure_routine_end_narrated(
                c, &pure, builder_constant(c->builder, builder_text(c->builder, labels[i])));
        }
        menu_record_offer(c, first + i, item, i + 1, label);
    }
    return first;
}

static int32_t narrated_as(Compiler *c, Slot value) {
    PureRoutine pure = pure_routine_begin(c, "text", false);
    return pure_routine_end_narrated(c, &pure, value);
}

static Slot ask(Compiler *c, const Expr *call) {
    Builder *builder = c->builder;
    lower_narrated_value(c, EVENT_PROMPT, call->arguments);
    compiler_set_place(c, call->place);
    Slot answer = builder_scratch(builder);
    Label nothing = {0}, answered = {0};
    builder_jump(builder, OP_ASK, answer, 0, &nothing);
    builder_jump(builder, OP_JUMP, 0, 0, &answered);
    builder_bind(builder, &nothing);
    builder_emit(builder, OP_DEAD_END, 0, 0, 0);
    builder_bind(builder, &answered);
    return answer;
}

static Slot lower_yes_no(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    int32_t yes = add_options(c, call, (const char *[]){"Yes", "No"}, 2, NO_ROUTINE);
    builder_emit(c->builder, OP_OFFER, yes, builder_number(c->builder, 1), 0);
    builder_emit(c->builder, OP_OFFER, yes + 1, compiler_zero(c), 0);
    Slot answer = ask(c, call);
    watch_answer(c, answer, (InputAnswer[]){{yes + 1, compiler_zero(c)}, {yes, 0}}, 2);
    return answer;
}

static Slot lower_name_input(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    const Expr *given = call->arguments->next;
    Slot name = given ? lower_value(c, given)
                      : builder_constant(c->builder, builder_text(c->builder, "Nameless"));
    int32_t only =
        add_options(c, call, (const char *[]){"The name offered"}, 1, narrated_as(c, name));
    builder_emit(c->builder, OP_OFFER, only, compiler_zero(c), 0);
    watch_answer(c, ask(c, call), &(InputAnswer){only, 0}, 1);
    return name;
}

static Slot operate(Compiler *c, Op op, Slot left, Slot right) {
    return builder_operate(c->builder, op, left, right, builder_mark(c->builder));
}

static Slot lower_amount(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    const char *labels[AMOUNTS] = {"The least", "A quarter of the range", "Half of the range",
                                   "Three quarters of the range", "The most"};
    Builder *builder = c->builder;
    const Expr *least = call->arguments->next;
    Slot low = lower_before(c, least, least->next), high = lower_value(c, least->next);
    compiler_set_place(c, call->place);
    low = operate(c, OP_CEIL, low, low);
    high = operate(c, OP_FLOOR, high, high);
    Slot span = operate(c, OP_SUBTRACT, high, low), amounts[AMOUNTS];
    for (int i = 0; i < AMOUNTS; i++) {
        Slot part = operate(c, OP_MULTIPLY, span, builder_number(builder, i / (AMOUNTS - 1.0)));
        amounts[i] = operate(c, OP_ADD, low, operate(c, OP_ROUND, part, part));
        Value known;
        if (builder_known(builder, amounts[i], &known))
            labels[i] = arena_printf(c->arena, "%.0f", known.number);
    }
    int32_t first = add_options(c, call, labels, AMOUNTS, narrated_as(c, SLOT_SUBJECT));
    Label none = {0};
    builder_jump(builder, OP_IF_LESS, high, low, &none);
    for (int i = 0; i < AMOUNTS; i++) {
        /* Of equal amounts the first is offered, but the highest is always "the most". */
        Label repeat = {0};
        if (i > 0)
            builder_jump(builder, OP_IF_EQUAL, amounts[i], i == AMOUNTS - 1 ? low : amounts[i - 1],
                         &repeat);
        if (i > 0 && i < AMOUNTS - 1) builder_jump(builder, OP_IF_EQUAL, amounts[i], high, &repeat);
        builder_emit(builder, OP_OFFER, first + i, amounts[i], 0);
        builder_bind(builder, &repeat);
    }
    builder_bind(builder, &none);
    InputAnswer answers[AMOUNTS] = {{first, low}, {first + AMOUNTS - 1, high}};
    for (int i = 1; i < AMOUNTS - 1; i++) answers[i + 1] = (InputAnswer){first + i, amounts[i]};
    Slot answer = ask(c, call);
    watch_answer(c, answer, answers, AMOUNTS);
    return answer;
}

static Slot lower_from(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    static const char *const labels[POSITIONS] = {"1st", "2nd", "3rd", "4th",
                                                  "5th", "6th", "7th", "8th or later"};
    Builder *builder = c->builder;
    Slot position = operate(c, OP_MOVE, compiler_zero(c), 0);
    ListWalk walk = {0};
    list_walk_begin(c, &walk, call->arguments->next, false);
    PureRoutine pure = pure_routine_begin(c, "text", false);
    int32_t narration =
        pure_routine_end_narrated(c, &pure, operate(c, OP_ITEM, walk.list, SLOT_SUBJECT));
    int32_t first = add_options(c, call, labels, POSITIONS, narration);
    builder_emit(builder, OP_ADD, position, position, builder_number(builder, 1));
    for (int i = 0; i < POSITIONS; i++) {
        Label later = {0};
        if (i + 1 < POSITIONS)
            builder_jump(builder, OP_UNLESS_EQUAL, position, builder_number(builder, i + 1),
                         &later);
        builder_emit(builder, OP_OFFER, first + i, position, 0);
        builder_jump(builder, OP_JUMP, 0, 0, &walk.next);
        builder_bind(builder, &later);
    }
    list_walk_end(c, &walk);
    InputAnswer answers[POSITIONS];
    for (int i = 0; i < POSITIONS; i++)
        answers[i] = (InputAnswer){first + i, builder_number(builder, i + 1)};
    Slot answer = ask(c, call);
    watch_answer(c, answer, answers, POSITIONS);
    return operate(c, OP_ITEM, walk.list, answer);
}

enum { ASKS = BUILTIN_ASKS | BUILTIN_CHANGES };

const Builtin INPUT_BUILTINS[] = {
    {"ChooseYesNo", "prompt", 1, 1, lower_yes_no, 0, ASKS},
    {"ChooseName", "prompt, default", 1, 2, lower_name_input, 0, ASKS},
    {"ChooseAmount", "prompt, low, high", 3, 3, lower_amount, 0, ASKS},
    {"ChooseFrom", "prompt, list", 2, 2, lower_from, 0, ASKS},
    {0},
};
