/* The chart's frame: the start hooks, then turns without end, each of which can run any entry
 * point. A game's length and --start can change from run to run, so neither narrows the chart. */
#include "scenes/ast/tree.h"
#include "scenes/check/flow/statement_graph.h"

static const Variable *variable_meant(const Ast *ast, const Expr *expr) {
    if (expr->kind == EXPR_NAME) return ast_find_variable(ast, expr->name.text);
    if (expr->kind == EXPR_PROPERTY && expr->source) {
        g_autofree char *name = g_strndup(expr->source, (gsize)expr->source_length);
        return ast_find_variable(ast, name);
    }
    return is_quoted_variable(expr) ? ast_find_variable(ast, expr->arguments->prose->source) : NULL;
}

Expr *statement_graph_named(StatementGraph *chart, const Expr *expr) {
    if (!expr) return NULL;
    const Variable *variable = variable_meant(chart->ast, expr);
    if (variable) return tree_variable(chart->ast, variable, expr->place);
    Expr *copy = ARENA_NEW(chart->arena, Expr);
    *copy = *expr;
    copy->left = statement_graph_named(chart, expr->left);
    copy->right = statement_graph_named(chart, expr->right);
    return copy;
}

/* The compiler reads these again, and reports their mistakes. */
static const Expr *manifest_expression(StatementGraph *chart, Snippet snippet) {
    if (!snippet.text) return NULL;
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    return statement_graph_named(chart, parse_expression(snippet, chart->arena, ignored));
}

static void give_start(StatementGraph *chart, const Expr *term, const Expr *start) {
    Unknown *unknown = unknown_of(chart->unknowns, term);
    unknown->has_start = start && unknown_meets(chart->unknowns, unknown, start, &unknown->start);
}

static void give_starts(StatementGraph *chart) {
    static const Expr zero = {.kind = EXPR_NUMBER};
    Ast *ast = chart->ast;
    for (const Variable *variable = ast->variables; variable; variable = variable->next)
        give_start(chart, tree_variable(ast, variable, NOWHERE),
                   variable->start ? variable->start : &zero);
    for (const Entry *entry = ast->manifest->variables; entry; entry = entry->next) {
        const Variable *variable = ast_find_variable(ast, entry->name.text);
        const Expr *term = variable ? tree_variable(ast, variable, NOWHERE)
                                    : manifest_expression(chart, entry->name);
        if (term) give_start(chart, term, manifest_expression(chart, entry->value));
    }
}

static FlowStep *then(StatementGraph *chart, FlowStep *last, const Question *question) {
    FlowStep *step = statement_graph_step(chart, NULL);
    statement_graph_join(chart, last, step, question, true);
    return step;
}

/* Each of these returns the step that comes after. */
static FlowStep *then_run(StatementGraph *chart, FlowStep *last, const FlowScript *part) {
    FlowStep *step = then(chart, last, NULL);
    statement_graph_run(chart, step, part->top);
    return then(chart, step, NULL);
}

static FlowStep *then_hooks(StatementGraph *chart, FlowStep *last, ScriptRole role,
                            const Word *named) {
    for (guint i = 0; i < chart->parts->len; i++) {
        const FlowScript *part = chart->parts->pdata[i];
        if (part->script->role == role) last = then_run(chart, last, part);
    }
    for (; named; named = named->next) {
        const FlowScript *part = statement_graph_part(chart, named->word.text);
        if (part) last = then_run(chart, last, part);
    }
    return last;
}

static FlowStep *then_if(StatementGraph *chart, FlowStep *last, FlowScript *part,
                         const Expr *condition) {
    return condition ? then(chart, last, statement_graph_ask(chart, part, condition)) : last;
}

static FlowStep *then_first_time(StatementGraph *chart, FlowStep *last, FlowScript *part) {
    static const Expr zero = {.kind = EXPR_NUMBER};
    Expr drawn = {.kind = EXPR_NAME};
    drawn.name.key = arena_printf(chart->arena, "\r%s", part->script->name.key);
    Expr fresh = {.kind = EXPR_NOT, .left = &drawn};
    give_start(chart, &drawn, &zero);
    const Question *question = question_of(chart->unknowns, &fresh);
    question_list(question, part->asks);
    FlowStep *step = then(chart, last, question);
    Unknown *unknown = unknown_of(chart->unknowns, &drawn);
    statement_graph_change(step, (FlowChange){.kind = CHANGE_SET, .unknown = unknown, .amount = 1});
    return step;
}

static FlowStep *then_draw(StatementGraph *chart, FlowStep *last, FlowScript *part) {
    const SceneEntry *entry = part->entry;
    last = then_if(chart, last, part, part->script->condition);
    if (entry) last = then_if(chart, last, part, manifest_expression(chart, entry->when));
    bool repeats = entry && entry->repeats != UNSTATED ? entry->repeats == STATED_YES
                                                       : part->script->may_repeat;
    if (!repeats && part->script->role != ROLE_BY_NAME) last = then_first_time(chart, last, part);
    return then_run(chart, last, part);
}

/* An entry point that the manifest takes out of the deck is still one for --start. */
static bool is_drawn(const FlowScript *part) {
    ScriptRole role = part->script->role;
    return role == ROLE_ENTRY || role == ROLE_BY_NAME ||
           (part->entry && part->entry->in_deck == STATED_YES);
}

void statement_graph_turn(StatementGraph *chart) {
    const Manifest *manifest = chart->ast->manifest;
    give_starts(chart);
    for (const SceneEntry *entry = manifest->scenes; entry; entry = entry->next) {
        FlowScript *part = statement_graph_part(chart, entry->name.text);
        if (part) part->entry = entry;
    }
    const FlowScript *first =
        manifest->start.text ? statement_graph_part(chart, manifest->start.text) : NULL;

    chart->start = statement_graph_step(chart, NULL);
    FlowStep *turn = then_hooks(chart, chart->start, ROLE_GAME_START, manifest->start_hooks);
    turn = then(chart, turn, NULL);
    FlowStep *deck = then_hooks(chart, turn, ROLE_TURN_START, manifest->season_hooks);
    FlowStep *played = then(chart, deck, NULL);
    for (guint i = 0; i < chart->parts->len; i++) {
        FlowScript *part = chart->parts->pdata[i];
        if (part->is_trigger)
            statement_graph_join(chart, then_run(chart, deck, part), played, NULL, true);
        if (is_drawn(part) || part == first)
            statement_graph_join(chart, then_draw(chart, deck, part), played, NULL, true);
    }
    statement_graph_join(chart, then_hooks(chart, played, ROLE_TURN_END, manifest->year_hooks),
                         turn, NULL, true);
}
