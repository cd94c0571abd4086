/* Builds the statement graph of each script. Two worklist passes then mark the steps that the
 * game's start can reach, and the steps from which a script or the game can end. */
#include "scenes/check/flow/statement_graph.h"

#include "model/util/text.h"
#include "scenes/check/flow/float_terms.h"
#include "scenes/ast/exact_key.h"

FlowStep *statement_graph_step(StatementGraph *graph, FlowScript *part) {
    FlowStep *step = ARENA_NEW(graph->arena, FlowStep);
    step->part = part;
    g_ptr_array_add(graph->steps, step);
    return step;
}

static void add_edge(StatementGraph *graph, FlowEdge **edges, FlowEdge edge) {
    FlowEdge *added = ARENA_NEW(graph->arena, FlowEdge);
    *added = edge;
    added->next = *edges;
    *edges = added;
}

void statement_graph_join(StatementGraph *graph, FlowStep *from, FlowStep *to,
                          const Predicate *predicate, bool answer) {
    if (predicate && predicate_evaluate(predicate, NULL, NULL) == (answer ? ANSWER_NO : ANSWER_YES))
        return;
    add_edge(graph, &from->edges, (FlowEdge){.step = to, .predicate = predicate, .answer = answer});
    add_edge(graph, &to->sources, (FlowEdge){.step = from});
}

void statement_graph_run(StatementGraph *graph, FlowStep *from, FlowStep *run) {
    from->runs = run;
    add_edge(graph, &run->sources, (FlowEdge){.step = from, .is_run = true});
}

void statement_graph_change(FlowStep *step, FlowChange change) {
    step->change = change;
    g_ptr_array_add(change.unknown->changes, step);
}

const Predicate *statement_graph_ask(StatementGraph *graph, FlowScript *part,
                                     const Expr *condition) {
    if (!condition) return NULL;
    if (part->script->role == ROLE_BY_NAME)
        condition = statement_graph_named(graph, condition);
    else
        condition = float_terms_restate(graph->ast, condition);
    const Predicate *predicate = predicate_of(graph->unknowns, condition);
    predicate_unknowns(predicate, part->asks);
    return predicate;
}

FlowScript *statement_graph_part(StatementGraph *graph, const char *name) {
    FlowScript *exact =
        g_hash_table_lookup(graph->part_names, script_exact_key(graph->arena, name));
    if (exact) return exact;
    g_autofree char *key = text_fold(name);
    return g_hash_table_lookup(graph->part_names, key);
}

static FlowChange change_of(StatementGraph *graph, FlowScript *part, const Stmt *stmt) {
    const Expr *target = statement_graph_named(graph, stmt->target);
    FlowChange change = {.kind = CHANGE_ANY, .unknown = unknown_of(graph->unknowns, target)};
    if (stmt->kind != STMT_ASSIGN) {
        change.unknown->is_amount = true;
        if (expr_is_number(stmt->value, &change.amount)) change.kind = CHANGE_ADD;
        if (stmt->kind == STMT_DECREASE) change.amount = -change.amount;
    } else if (unknown_meets(graph->unknowns, change.unknown, stmt->value, &change.amount)) {
        change.kind = CHANGE_SET;
    } else if (float_terms_shift(target, float_terms_restate(graph->ast, stmt->value),
                                 &change.amount)) {
        change.unknown->is_amount = true;
        change.kind = CHANGE_ADD;
    } else {
        change.kind = expr_is_logical(stmt->value) ? CHANGE_TRUTH : CHANGE_COPY;
        change.predicate = statement_graph_ask(graph, part, stmt->value);
    }
    return change;
}

/* A script's steps are made in the order written before any are joined. */
static void add_steps(StatementGraph *graph, FlowScript *part, const Stmt *stmt,
                      GHashTable *steps) {
    for (; stmt; stmt = stmt->next) {
        FlowStep *step = statement_graph_step(graph, part);
        step->stmt = stmt;
        g_hash_table_insert(steps, (gpointer)stmt, step);
        if (stmt->kind == STMT_LABEL)
            g_hash_table_insert(part->labels, (gpointer)stmt->name.text, step);
        add_steps(graph, part, stmt->body, steps);
        for (const Response *option = stmt->responses; option; option = option->next)
            add_steps(graph, part, option->body, steps);
        add_steps(graph, part, stmt->otherwise, steps);
    }
}

typedef struct {
    StatementGraph *graph;
    FlowScript *part;
    GHashTable *steps; /* by statement */
} GraphBuilder;

static FlowStep *link_block(const GraphBuilder *d, const Stmt *first, FlowStep *after);

/* The step that a jump leads to. It is NULL if the target does not exist, which the reader reports.
 */
static FlowStep *destination(const GraphBuilder *d, const Stmt *jump) {
    const FlowScript *part =
        jump->against.text ? statement_graph_part(d->graph, jump->against.text) : d->part;
    if (!part) return NULL;
    return jump->name.text ? g_hash_table_lookup(part->labels, jump->name.text) : part->top;
}

static void link_options(const GraphBuilder *d, FlowStep *menu, const Response *option,
                         FlowStep *after) {
    bool always = false;
    for (; option; option = option->next) {
        const Predicate *guard = statement_graph_ask(d->graph, d->part, option->guard);
        statement_graph_join(d->graph, menu, link_block(d, option->body, after), guard, true);
        always |= !guard;
        if (!always) menu->offers = predicate_either(d->graph->unknowns, menu->offers, guard);
    }
    if (always) menu->offers = NULL;
}

static void link_choice(const GraphBuilder *d, FlowStep *step, FlowStep *after) {
    const Stmt *stmt = step->stmt;
    link_options(d, step, stmt->responses, after);
    if (!stmt->otherwise) return;
    FlowStep *otherwise = link_block(d, stmt->otherwise, after);
    if (step->offers || !stmt->responses)
        statement_graph_join(d->graph, step, otherwise, step->offers, false);
}

static void note_trigger(const GraphBuilder *d, Name name) {
    FlowScript *part = name.text ? statement_graph_part(d->graph, name.text) : NULL;
    if (part) part->is_trigger = true;
}

static void link_step(const GraphBuilder *d, FlowStep *step, FlowStep *after) {
    StatementGraph *graph = d->graph;
    const Stmt *stmt = step->stmt;
    FlowStep *there =
        stmt->kind == STMT_JUMP || stmt->kind == STMT_RUN ? destination(d, stmt) : NULL;
    switch (stmt->kind) {
    case STMT_IF: {
        const Predicate *predicate = statement_graph_ask(graph, d->part, stmt->value);
        statement_graph_join(graph, step, link_block(d, stmt->body, after), predicate, true);
        statement_graph_join(graph, step, link_block(d, stmt->otherwise, after), predicate, false);
        return;
    }
    case STMT_CHOICE: link_choice(d, step, after); return;
    case STMT_END:
    case STMT_FAULT: return;
    case STMT_STOP: after = graph->back; break;
    case STMT_JUMP:
        if (!there) return;
        after = there;
        break;
    case STMT_RUN:
        if (there) statement_graph_run(graph, step, there);
        break;
    case STMT_ASSIGN:
    case STMT_INCREASE:
    case STMT_DECREASE: statement_graph_change(step, change_of(graph, d->part, stmt)); break;
    case STMT_TRIGGER: note_trigger(d, stmt->name); break;
    case STMT_CALL:
        note_trigger(d, stmt->value->name);
        step = statement_graph_add_effect(graph, step);
        break;
    default:
        /* OSL's other blocks matter only for what they may change. */
        if (stmt->body)
            statement_graph_join(graph, step, link_block(d, stmt->body, after), NULL, true);
        link_options(d, step, stmt->responses, after);
    }
    statement_graph_join(graph, step, after, NULL, true);
}

/* Returns the step at which the block starts. */
static FlowStep *link_block(const GraphBuilder *d, const Stmt *first, FlowStep *after) {
    for (const Stmt *stmt = first; stmt; stmt = stmt->next)
        link_step(d, g_hash_table_lookup(d->steps, stmt),
                  stmt->next ? g_hash_table_lookup(d->steps, stmt->next) : after);
    return first ? g_hash_table_lookup(d->steps, first) : after;
}

static void add_part(StatementGraph *graph, const Script *script, GHashTable *steps) {
    FlowScript *part = ARENA_NEW(graph->arena, FlowScript);
    part->script = script;
    part->labels = g_hash_table_new(g_str_hash, g_str_equal);
    part->asks = g_ptr_array_new();
    part->top = statement_graph_step(graph, part);
    part->first = graph->steps->len;
    add_steps(graph, part, script->setup, steps);
    for (const Response *response = script->responses; response; response = response->next)
        add_steps(graph, part, response->body, steps);
    part->end = graph->steps->len;
    g_ptr_array_add(graph->parts, part);
    if (!g_hash_table_contains(graph->part_names, script->name.key))
        g_hash_table_insert(graph->part_names, (gpointer)script->name.key, part);
}

static void link_part(StatementGraph *graph, FlowScript *part, GHashTable *steps) {
    GraphBuilder builder = {graph, part, steps};
    FlowStep *end = graph->back;
    if (part->script->responses) {
        end = statement_graph_step(graph, part);
        link_options(&builder, end, part->script->responses, graph->back);
    }
    statement_graph_join(graph, part->top, link_block(&builder, part->script->setup, end), NULL,
                         true);
}

static void mark_reached(StatementGraph *graph) {
    g_autoptr(GPtrArray) worklist = g_ptr_array_new();
    g_ptr_array_add(worklist, graph->start);
    while (worklist->len) {
        FlowStep *step = g_ptr_array_steal_index_fast(worklist, worklist->len - 1);
        if (step->reached) continue;
        step->reached = true;
        if (step->runs) g_ptr_array_add(worklist, step->runs);
        for (const FlowEdge *edge = step->edges; edge; edge = edge->next)
            g_ptr_array_add(worklist, edge->step);
    }
}

static void mark_exits(StatementGraph *graph) {
    g_autoptr(GPtrArray) worklist = g_ptr_array_new();
    for (guint i = 0; i < graph->steps->len; i++) {
        FlowStep *step = graph->steps->pdata[i];
        step->returns = step == graph->back;
        step->ends = !step->returns && !step->edges;
        if (step->returns || step->ends) g_ptr_array_add(worklist, step);
    }
    while (worklist->len) {
        const FlowStep *step = g_ptr_array_steal_index_fast(worklist, worklist->len - 1);
        for (const FlowEdge *edge = step->sources; edge; edge = edge->next) {
            FlowStep *source = edge->step;
            bool returns = step->returns && !edge->is_run;
            if ((returns && !source->returns) || (step->ends && !source->ends))
                g_ptr_array_add(worklist, source);
            source->returns |= returns;
            source->ends |= step->ends;
        }
    }
}

StatementGraph *statement_graph_new(Ast *ast) {
    StatementGraph *graph = g_new0(StatementGraph, 1);
    graph->ast = ast;
    graph->arena = arena_new();
    graph->unknowns = unknowns_new(graph->arena);
    graph->steps = g_ptr_array_new();
    graph->parts = g_ptr_array_new();
    graph->part_names = g_hash_table_new(g_str_hash, g_str_equal);
    graph->back = statement_graph_step(graph, NULL);

    g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
    for (const Script *script = ast->scripts; script; script = script->next)
        add_part(graph, script, steps);
    for (guint i = 0; i < graph->parts->len; i++) link_part(graph, graph->parts->pdata[i], steps);
    statement_graph_add_game_loop(graph);
    unknowns_settle(graph->unknowns);
    mark_reached(graph);
    mark_exits(graph);
    return graph;
}

void statement_graph_free(StatementGraph *graph) {
    for (guint i = 0; i < graph->parts->len; i++) {
        const FlowScript *part = graph->parts->pdata[i];
        g_hash_table_unref(part->labels);
        g_ptr_array_unref(part->asks);
    }
    g_hash_table_unref(graph->part_names);
    g_ptr_array_unref(graph->parts);
    g_ptr_array_unref(graph->steps);
    unknowns_free(graph->unknowns);
    arena_free(graph->arena);
    g_free(graph);
}
