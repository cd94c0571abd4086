/* Lowers menus of responses. Every guard becomes a clause (a test that one slot is within a range).
 * The clause is on a variable if the guard is simple enough, and otherwise on the scratch slot that
 * holds the guard's answer. */
#include "model/limits.h"
#include "scenes/check/story_graph/conditions.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/emit/peephole.h"

typedef struct {
    int32_t first_offer, top;
    Slot again;          /* true once a SceneContinues has run; 0 in a menu that has none */
    Slot *used;          /* by response: withdraws one that continued the scene, or 0 */
    int32_t *conditions; /* by response, for explaining: its guard, or -1 */
    Label *after;        /* where play goes on after a response; NULL if that ends the script */
} MenuPlan;

int32_t menu_add_offers(Compiler *c, int32_t count) {
    guint first = c->builder->offers->len;
    g_array_set_size(c->builder->offers, first + (guint)count);
    g_array_set_size(c->builder->offer_notes, first + (guint)count);
    return (int32_t)first;
}

static Offer *offer_at(const Compiler *c, int32_t offer) {
    return &g_array_index(c->builder->offers, Offer, offer);
}

int32_t menu_record_offer(Compiler *c, int32_t offer, Item item, int32_t number, int32_t label) {
    int32_t response = builder_item(c->builder, ITEM_RESPONSE, item);
    offer_at(c, offer)->counter = builder_counter(c->builder, ITEM_RESPONSE, response);
    g_array_index(c->builder->offer_notes, OfferNote, offer) = (OfferNote){response, number, label};
    return response;
}

static Clause lower_guard(Compiler *c, const Expr *guard, Slot used) {
    Builder *builder = c->builder;
    if (!guard) return used ? clause_of_truth(used, false) : CLAUSE_ALWAYS;
    if (used) {
        Slot holds = compiler_copy(c, compiler_zero(c));
        Label withdrawn = {0};
        builder_jump(builder, OP_IF, used, 0, &withdrawn);
        lower_into(c, holds, guard);
        builder_bind(builder, &withdrawn);
        return clause_of_truth(holds, true);
    }
    int32_t start = builder_here(builder);
    guint mark = builder_mark(builder);
    Slot holds = lower_quantity(c, guard);
    Clause clause;
    if (!fuse_clause(builder, start, holds, &clause)) return clause_of_truth(holds, true);
    builder_rewind(builder, start);
    builder_release(builder, mark);
    return clause;
}

static void lower_guards(Compiler *c, const MenuPlan *plan, const Response *response) {
    const char *pure_in = c->at.pure_in;
    c->at.pure_in = "a response's guard";
    for (int32_t i = 0; response; response = response->next, i++) {
        int32_t item =
            g_array_index(c->builder->offer_notes, OfferNote, plan->first_offer + i).response;
        plan->conditions[i] = -1;
        Clause guard =
            c->notes && response->guard
                ? lower_watched_guard(c, response->guard, plan->used[i], item, &plan->conditions[i])
                : lower_guard(c, response->guard, plan->used[i]);
        offer_at(c, plan->first_offer + i)->guard = guard;
    }
    c->at.pure_in = pure_in;
}

/* OSL numbers its responses. Other languages' responses are named by their words, so that moving
 * one does not change its id. */
static char *response_id(const Compiler *c, const MenuPlan *plan, const Response *response) {
    if (!plan->after) return g_strdup_printf("%s/%d", c->at.path, response->number);
    if (response->id) return g_strdup_printf("%s/%s", c->at.path, response->id);
    return g_strdup_printf("%s/%06x", c->at.path,
                           (unsigned)(mix_name(response->label->source) >> 40));
}

static void record_responses(Compiler *c, const MenuPlan *plan, const Response *response) {
    for (int32_t offer = plan->first_offer; response; response = response->next, offer++) {
        g_autofree char *id = response_id(c, plan, response);
        Item item = compiler_item(c, response->place);
        item.id = id;
        item.kind = "response";
        if (response->is_built_in) item.flags |= ITEM_BUILT_IN;
        prose_describe(c, response->label, &item);
        menu_record_offer(c, offer, item, response->number,
                          lower_narrated_prose(c, response->label));
    }
}

static void lower_positions(Compiler *c, const MenuPlan *plan, const Response *response,
                            int32_t count) {
    Program *program = c->builder->program;
    MenuOrder *order = program_alloc(program, 1, sizeof(MenuOrder));
    *order = (MenuOrder){plan->first_offer, count,
                         program_alloc(program, (size_t)count, sizeof(int32_t)),
                         program->strategies.orders};
    program->strategies.orders = order;
    for (int32_t *routine = order->positions; response; response = response->next, routine++) {
        PureRoutine pure = pure_routine_begin(c, "the order of a menu", false);
        *routine = pure_routine_end(c, &pure, lower_quantity(c, response->position));
        g_ptr_array_add(program->chooser_routines, routine);
    }
}

static void lower_response(Compiler *c, const MenuPlan *plan, const Response *response, int32_t i) {
    Builder *builder = c->builder;
    int32_t offer = plan->first_offer + i;
    c->at.response = g_array_index(builder->offer_notes, OfferNote, offer).response;
    c->at.path = catalog_item(builder->program->catalog, ITEM_RESPONSE, c->at.response)->id;
    c->at.scope.again = plan->again;

    offer_at(c, offer)->target = builder_landing(builder);
    builder_counted(builder, offer_at(c, offer)->counter + RESPONSE_CHOSEN);
    compiler_set_place(c, response->place);
    /* Beside a story that has code of its own, only that story's choices mark time. */
    if (c->ast->runs_by_choices && !c->ast->emit) builder_emit(builder, OP_CHOSEN, true, 0, 0);
    note_link_if(c, LINK_RESPONSE, c->at.response, plan->conditions[i], true);
    if (plan->used[i]) builder_emit(builder, OP_MOVE, plan->again, compiler_zero(c), 0);
    lower_statements(c, response->body);
    if (plan->used[i]) {
        builder_emit(builder, OP_MOVE, plan->used[i], plan->again, 0);
        builder_emit(builder, OP_IF, plan->again, 0, plan->top);
    }
    if (plan->after)
        builder_jump(builder, OP_JUMP, 0, 0, plan->after);
    else
        lower_stop(c);
}

static void lower_responses(Compiler *c, const MenuPlan *plan, const Response *response) {
    int32_t parent = c->at.response, test = c->at.last_test;
    const char *path = c->at.path;
    Slot again = c->at.scope.again;
    for (int32_t i = 0; response; response = response->next, i++) {
        lower_response(c, plan, response, i);
        c->at.response = parent;
        c->at.path = path;
        c->at.last_test = test;
    }
    c->at.scope.again = again;
}

/* Puts the menu to the player. The code that follows is reached if it offers nothing. Gives the
 * menu's number, or -1 after an error. */
static int32_t lower_offering(Compiler *c, MenuPlan *plan, Place place, const Response *responses) {
    Builder *builder = c->builder;
    int32_t count = 0;
    for (const Response *response = responses; response; response = response->next) count++;
    if (count > LIMIT_OFFERS) {
        diagnose_error(c->diagnostics, place, "a menu can have at most %d responses", LIMIT_OFFERS);
        return -1;
    }
    plan->used = arena_alloc(c->arena, ((size_t)count + 1) * sizeof(Slot));
    plan->conditions = arena_alloc(c->arena, ((size_t)count + 1) * sizeof(int32_t));
    plan->first_offer = menu_add_offers(c, count);
    record_responses(c, plan, responses);
    if (responses && responses->position) lower_positions(c, plan, responses, count);
    const Response *response = responses;
    for (int32_t i = 0; response; response = response->next, i++) {
        if (!statements_have(response->body, STMT_CONTINUES, false)) continue;
        if (!plan->again) plan->again = compiler_copy(c, compiler_zero(c));
        plan->used[i] = compiler_copy(c, compiler_zero(c));
    }
    if (plan->again) plan->top = builder_landing(builder);
    guint flags = builder_mark(builder);
    lower_guards(c, plan, responses);
    builder_release(builder, flags);

    compiler_set_place(c, place);
    return builder_menu(builder, plan->first_offer, count);
}

void lower_menu(Compiler *c, Place place, const Response *responses, const Advice *advice) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    MenuPlan plan = {0};
    int32_t index = lower_offering(c, &plan, place, responses);
    if (index < 0) return;
    Label exhausted = {0};
    if (plan.again) builder_jump(builder, OP_IF, plan.again, 0, &exhausted);
    builder_emit(builder, OP_DEAD_END, 0, 0, 0);
    builder_bind(builder, &exhausted);
    lower_stop(c);

    lower_responses(c, &plan, responses);
    lower_advice(c, advice, index);
    builder_release(builder, mark);
}

void lower_passing_menu(Compiler *c, const Stmt *stmt) {
    Builder *builder = c->builder;
    Label after = {0};
    MenuPlan plan = {.after = &after};
    if (stmt->responses && lower_offering(c, &plan, stmt->place, stmt->responses) < 0) return;
    if (!stmt->otherwise) builder_emit(builder, OP_DEAD_END, 0, 0, 0);
    lower_statements(c, stmt->otherwise);
    builder_jump(builder, OP_JUMP, 0, 0, &after);
    lower_responses(c, &plan, stmt->responses);
    builder_bind(builder, &after);
}
