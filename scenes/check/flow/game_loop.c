/* Adds the game loop to the statement graph: the start hooks, and then turns without end, each of
 * which can run any entry point. A game's length and --start can change from run to run, so the
 * graph assumes nothing about either. */
#include "scenes/ast/float_tree.h"
#include "scenes/check/flow/statement_graph.h"

static const Variable *variable_meant(const Ast *ast, const Expr *expr) {
    if (expr->kind == EXPR_NAME) return ast_find_variable(ast, expr->name.text);
    if (expr->kind == EXPR_PROPERTY && expr->source) {
        g_autofree char *name = g_strndup(expr->source, (gsize)expr->source_length);
        return ast_find_variable(ast, name);
    }
    return is_quoted_variable(expr) ? ast_find_variable(ast, expr->arguments->prose->source) : NULL;
}

Expr *statement_graph_named(StatementGraph *graph, const Expr *expr) {
    if (!expr) return NULL;
    const Variable *variable = variable_meant(graph->ast, expr);
    if (variable) return tree_variable(graph->ast, variable, expr->place);
    Expr *copy = ARENA_NEW(graph->arena, Expr);
    *copy = *expr;
    copy->left = statement_graph_named(graph, expr->left);
    copy->right = statement_graph_named(graph, expr->right);
    return copy;
}

/* Parses an expression of the manifest in silence. The compiler parses it again, and reports its
 * mistakes. */
static const Expr *manifest_expression(StatementGraph *graph, Snippet snippet) {
    if (!snippet.text) return NULL;
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    return statement_graph_named(graph, parse_expression(snippet, graph->arena, ignored));
}

static void give_start(StatementGraph *graph, const Expr *term, const Expr *start) {
    Unknown *unknown = unknown_of(graph->unknowns, term);
    unknown->has_start = start && unknown_meets(graph->unknowns, unknown, start, &unknown->start);
    unknown->is_computed = start && !unknown->has_start;
}

static bool starts_unset(const Variable *variable) {
    return variable->start->kind == EXPR_VALUE && variable->start->bits == VALUE_UNSET.bits;
}

static void give_starts(StatementGraph *graph) {
    static const Expr zero = {.kind = EXPR_NUMBER};
    Ast *ast = graph->ast;
    for (const Variable *variable = ast->variables; variable; variable = variable->next)
        give_start(graph, tree_variable(ast, variable, NOWHERE),
                   variable->start && !starts_unset(variable) ? variable->start : &zero);
    for (const Entry *entry = ast->manifest->variables; entry; entry = entry->next) {
        const Variable *variable = ast_find_variable(ast, entry->name.text);
        const Expr *term = variable ? tree_variable(ast, variable, NOWHERE)
                                    : manifest_expression(graph, entry->name);
        if (term) give_start(graph, term, manifest_expression(graph, entry->value));
    }
}

static FlowStep *then(StatementGraph *graph, FlowStep *last, const Predicate *predicate) {
    FlowStep *step = statement_graph_step(graph, NULL);
    statement_graph_join(graph, last, step, predicate, true);
    return step;
}

/* Each then_ function appends to the chain that ends at `last`, and returns the chain's new end. */
static FlowStep *then_run(StatementGraph *graph, FlowStep *last, const FlowScript *part) {
    FlowStep *step = then(graph, last, NULL);
    statement_graph_run(graph, step, part->top);
    return then(graph, step, NULL);
}

static FlowStep *then_hooks(StatementGraph *graph, FlowStep *last, ScriptRole role,
                            const Word *named) {
    for (guint i = 0; i < graph->parts->len; i++) {
        const FlowScript *part = graph->parts->pdata[i];
        if (part->script->role == role) last = then_run(graph, last, part);
    }
    for (; named; named = named->next) {
        const FlowScript *part = statement_graph_part(graph, named->word.text);
        if (part) last = then_run(graph, last, part);
    }
    return last;
}

static FlowStep *then_if(StatementGraph *graph, FlowStep *last, FlowScript *part,
                         const Expr *condition) {
    return condition ? then(graph, last, statement_graph_ask(graph, part, condition)) : last;
}

/* Lets a scene that does not repeat be drawn once, by a made-up flag whose name no author can
 * write. */
static FlowStep *then_first_time(StatementGraph *graph, FlowStep *last, FlowScript *part) {
    static const Expr zero = {.kind = EXPR_NUMBER};
    Expr drawn = {.kind = EXPR_NAME};
    drawn.name.key = arena_printf(graph->arena, "\r%s", part->script->name.key);
    Expr fresh = {.kind = EXPR_NOT, .left = &drawn};
    give_start(graph, &drawn, &zero);
    const Predicate *predicate = predicate_of(graph->unknowns, &fresh);
    predicate_unknowns(predicate, part->asks);
    FlowStep *step = then(graph, last, predicate);
    Unknown *unknown = unknown_of(graph->unknowns, &drawn);
    statement_graph_change(step, (FlowChange){.kind = CHANGE_SET, .unknown = unknown, .amount = 1});
    return step;
}

static FlowStep *then_draw(StatementGraph *graph, FlowStep *last, FlowScript *part) {
    const SceneEntry *entry = part->entry;
    last = then_if(graph, last, part, part->script->condition);
    if (entry) last = then_if(graph, last, part, manifest_expression(graph, entry->when));
    bool repeats = entry && entry->repeats != UNSTATED ? entry->repeats == STATED_YES
                                                       : part->script->may_repeat;
    if (!repeats && part->script->role != ROLE_BY_NAME) last = then_first_time(graph, last, part);
    return then_run(graph, last, part);
}

/* An entry point that the manifest takes out of the deck is still one for --start. */
static bool is_drawn(const FlowScript *part) {
    ScriptRole role = part->script->role;
    return role == ROLE_ENTRY || role == ROLE_BY_NAME ||
           (part->entry && part->entry->in_deck == STATED_YES);
}

void statement_graph_add_game_loop(StatementGraph *graph) {
    const Manifest *manifest = graph->ast->manifest;
    give_starts(graph);
    for (const SceneEntry *entry = manifest->scenes; entry; entry = entry->next) {
        FlowScript *part = statement_graph_part(graph, entry->name.text);
        if (part) part->entry = entry;
    }
    const FlowScript *first =
        manifest->start.text ? statement_graph_part(graph, manifest->start.text) : NULL;

    graph->start = statement_graph_step(graph, NULL);
    FlowStep *turn = then_hooks(graph, graph->start, ROLE_GAME_START, manifest->start_hooks);
    turn = then(graph, turn, NULL);
    FlowStep *deck = then_hooks(graph, turn, ROLE_TURN_START, manifest->season_hooks);
    FlowStep *played = then(graph, deck, NULL);
    for (guint i = 0; i < graph->parts->len; i++) {
        FlowScript *part = graph->parts->pdata[i];
        if (part->is_trigger)
            statement_graph_join(graph, then_run(graph, deck, part), played, NULL, true);
        if (is_drawn(part) || part == first)
            statement_graph_join(graph, then_draw(graph, deck, part), played, NULL, true);
    }
    statement_graph_join(graph, then_hooks(graph, played, ROLE_TURN_END, manifest->year_hooks),
                         turn, NULL, true);
}
