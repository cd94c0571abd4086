/* Adds to the statement graph what a command's effect may do. Each variable that the effect, or
 * any of the manifest's functions, assigns is taken to change in an unknown way. */
#include "scenes/ast/host_effects.h"
#include "scenes/check/flow/statement_graph.h"

static FlowStep *then_changes(StatementGraph *graph, FlowStep *last, const Stmt *stmt) {
    for (; stmt; stmt = stmt->next) {
        last = then_changes(graph, then_changes(graph, last, stmt->body), stmt->otherwise);
        if (!stmt->target || stmt->kind == STMT_TEST) continue;
        Unknown *unknown = unknown_of(graph->unknowns, statement_graph_named(graph, stmt->target));
        FlowStep *step = statement_graph_step(graph, NULL);
        statement_graph_change(step, (FlowChange){.kind = CHANGE_ANY, .unknown = unknown});
        statement_graph_join(graph, last, step, NULL, true);
        last = step;
    }
    return last;
}

/* The compiler parses the statements again, and reports their mistakes. */
static FlowStep *then_function(StatementGraph *graph, FlowStep *last, const FunctionEntry *entry) {
    if (!entry->statements.text) return last;
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    return then_changes(graph, last, parse_statements(entry->statements, graph->arena, ignored));
}

FlowStep *statement_graph_add_effect(StatementGraph *graph, FlowStep *step) {
    const Ast *ast = graph->ast;
    const HostEffect *effect = host_effect_called(ast, step->stmt->value);
    if (!effect) return step;
    step = then_function(graph, step, effect->entry);
    for (const FunctionEntry *entry = ast->manifest->functions; entry; entry = entry->next)
        step = then_function(graph, step, entry);
    if (effect->may_leave) statement_graph_join(graph, step, graph->back, NULL, true);
    for (guint i = 0; ast->effects_lead && i < graph->parts->len; i++)
        ((FlowScript *)graph->parts->pdata[i])->is_trigger = true;
    return step;
}
