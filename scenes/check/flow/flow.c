/* Warns of unreachable scripts and lines, and of loops with no exit. Both come from plain
 * reachability on the statement graph: forwards from the game's start, and backwards from the
 * exits. */
#include "scenes/check/flow/flow.h"

#include "model/util/line_set.h"
#include "scenes/check/flow/statement_graph.h"

#include <string.h>

/* The set of source lines on which some statement is reached. A reader can make several statements
 * of one line, and several scripts of one text, so a line is dead only if all its statements are.
 */
static GHashTable *lines_reached(const StatementGraph *graph) {
    GHashTable *lines = line_set_new();
    for (guint i = 0; i < graph->steps->len; i++) {
        const FlowStep *step = graph->steps->pdata[i];
        if (step->reached && step->stmt) g_hash_table_add(lines, line_set_key(step->stmt->place));
    }
    return lines;
}

static bool is_entered(const StatementGraph *graph, const FlowScript *part) {
    for (guint i = part->first; i < part->end; i++)
        if (((const FlowStep *)graph->steps->pdata[i])->reached) return true;
    return part->top->reached;
}

static bool is_led_to(const FlowScript *part) {
    for (const FlowEdge *edge = part->top->sources; edge; edge = edge->next)
        if (edge->step->part && edge->step->part != part) return true;
    return false;
}

static void report_part(const FlowScript *part, bool has_host, Diagnostics *diagnostics) {
    const Script *script = part->script;
    diagnose_warning(diagnostics, script->name.place, "the %s \"%s\" can never be reached%s",
                     script->noun ? script->noun : "scene", script->name.text,
                     has_host ? ", unless the game's own code starts it" : "");
    if (is_led_to(part))
        diagnose_hint(diagnostics, "whatever leads to it can never be reached either");
    else if (script->role == ROLE_ENTRY)
        diagnose_hint(diagnostics, "its condition is never true");
    else
        diagnose_hint(diagnostics, "nothing leads to it");
}

/* Whether an author would miss the statement. Labels, stops and faults only give a script its
 * shape. */
static bool is_content(const Stmt *stmt) {
    return stmt->place.line > 0 && stmt->kind != STMT_LABEL && stmt->kind != STMT_STOP &&
           stmt->kind != STMT_FAULT;
}

static void report_line(const Stmt *stmt, const Stmt *before, Diagnostics *diagnostics) {
    diagnose_warning(diagnostics, stmt->place, "this line can never be reached");
    if (!before || !before->place.line || before->place.file != stmt->place.file) return;
    if (before->kind == STMT_JUMP)
        diagnose_hint(diagnostics, "play leaves by the jump on line %d, and nothing leads here",
                      before->place.line);
    else if (before->kind == STMT_STOP || before->kind == STMT_END)
        diagnose_hint(diagnostics, "the %s ends on line %d, and nothing leads here",
                      before->kind == STMT_END ? "game" : "script", before->place.line);
}

/* Gives one warning for each run of unreachable lines, at the first of them. */
static void report_lines(const StatementGraph *graph, const FlowScript *part, GHashTable *reached) {
    const Stmt *before = NULL;
    bool reported = false;
    for (guint i = part->first; i < part->end; i++) {
        const FlowStep *step = graph->steps->pdata[i];
        if (step->reached) {
            before = step->stmt;
            reported = false;
        } else if (!reported && is_content(step->stmt) &&
                   !g_hash_table_contains(reached, line_set_key(step->stmt->place))) {
            report_line(step->stmt, before, graph->ast->diagnostics);
            reported = true;
        }
    }
}

/* Whether it is named a.b, and the part named a, in the same file, is never entered either. */
static bool is_within_unreached(const StatementGraph *graph, const FlowScript *part) {
    Name name = part->script->name;
    for (guint i = 0; i < graph->parts->len; i++) {
        const FlowScript *outer = graph->parts->pdata[i];
        Name its = outer->script->name;
        if (its.place.file == name.place.file && g_str_has_prefix(name.text, its.text) &&
            name.text[strlen(its.text)] == '.')
            return !is_entered(graph, outer);
    }
    return false;
}

static void check_reach(const StatementGraph *graph) {
    g_autoptr(GHashTable) reached = lines_reached(graph);
    for (guint i = 0; i < graph->parts->len; i++) {
        const FlowScript *part = graph->parts->pdata[i];
        ScriptRole role = part->script->role;
        if (role == ROLE_BY_NAME) continue;
        if (is_entered(graph, part))
            report_lines(graph, part, reached);
        else if ((role == ROLE_PART || role == ROLE_ENTRY) && part->script->name.place.file >= 0 &&
                 !part->script->reach_is_checked && !is_within_unreached(graph, part))
            report_part(part, graph->ast->has_host, graph->ast->diagnostics);
    }
}

/* Reports the loop at its last jump in the source, which is as a rule the one that goes back. */
static void report_loop(const FlowStep *start, Diagnostics *diagnostics) {
    const Stmt *last = NULL;
    const FlowStep *step = start;
    do {
        const Stmt *stmt = step->stmt;
        if (stmt && stmt->kind == STMT_JUMP && stmt->place.line &&
            (!last || line_set_key(stmt->place) > line_set_key(last->place)))
            last = stmt;
        step = step->edges->step;
    } while (step != start);
    if (!last) return;
    diagnose_warning(diagnostics, last->place, "this loop has no way out");
    diagnose_hint(diagnostics, "a game that comes here is stopped, with the outcome \"limit\"");
}

/* Every edge from a step with no exit leads to another such step, so following the first edge of
 * each must come round to a loop. */
static void check_loops(const StatementGraph *graph) {
    for (guint i = 0; i < graph->steps->len; i++) {
        FlowStep *first = graph->steps->pdata[i], *step = first;
        if (!first->part || !first->reached || first->returns || first->ends || first->found_by)
            continue;
        for (; !step->found_by; step = step->edges->step) step->found_by = first;
        if (step->found_by == first) report_loop(step, graph->ast->diagnostics);
    }
}

void flow_check(Ast *ast) {
    const Script *script = ast->scripts;
    while (script && script->role == ROLE_BY_NAME) script = script->next;
    /* After an error, parts of the tree are missing. */
    if (!script || ast->diagnostics->errors) return;
    g_autoptr(StatementGraph) graph = statement_graph_new(ast);
    check_reach(graph);
    check_loops(graph);
    flow_check_menus(graph);
}
