/* Draws the chart of each script, and marks where play can come and go. */
#include "scenes/check/flow/statement_graph.h"

#include "model/util/text.h"

FlowStep *statement_graph_step(StatementGraph *chart, FlowScript *part) {
    FlowStep *step = ARENA_NEW(chart->arena, FlowStep);
    step->part = part;
    g_ptr_array_add(chart->steps, step);
    return step;
}

static void add_way(StatementGraph *chart, FlowEdge **ways, FlowEdge way) {
    FlowEdge *added = ARENA_NEW(chart->arena, FlowEdge);
    *added = way;
    added->next = *ways;
    *ways = added;
}

void statement_graph_join(StatementGraph *chart, FlowStep *from, FlowStep *to,
                          const Question *question, bool answer) {
    if (question && question_answer(question, NULL, NULL) == (answer ? ANSWER_NO : ANSWER_YES))
        return;
    add_way(chart, &from->ways, (FlowEdge){.step = to, .question = question, .answer = answer});
    add_way(chart, &to->sources, (FlowEdge){.step = from});
}

void statement_graph_run(StatementGraph *chart, FlowStep *from, FlowStep *run) {
    from->runs = run;
    add_way(chart, &run->sources, (FlowEdge){.step = from, .is_run = true});
}

void statement_graph_change(FlowStep *step, FlowChange change) {
    step->change = change;
    g_ptr_array_add(change.unknown->changes, step);
}

const Question *statement_graph_ask(StatementGraph *chart, FlowScript *part,
                                    const Expr *condition) {
    if (!condition) return NULL;
    if (part->script->role == ROLE_BY_NAME) condition = statement_graph_named(chart, condition);
    const Question *question = question_of(chart->unknowns, condition);
    question_list(question, part->asks);
    return question;
}

FlowScript *statement_graph_part(StatementGraph *chart, const char *name) {
    g_autofree char *key = text_fold(name);
    return g_hash_table_lookup(chart->part_names, key);
}

static FlowChange change_of(StatementGraph *chart, FlowScript *part, const Stmt *stmt) {
    const Expr *target = statement_graph_named(chart, stmt->target);
    FlowChange change = {.kind = CHANGE_ANY, .unknown = unknown_of(chart->unknowns, target)};
    if (stmt->kind != STMT_ASSIGN) {
        change.unknown->is_amount = true;
        if (expr_is_number(stmt->value, &change.amount)) change.kind = CHANGE_ADD;
        if (stmt->kind == STMT_DECREASE) change.amount = -change.amount;
    } else if (unknown_meets(chart->unknowns, change.unknown, stmt->value, &change.amount)) {
        change.kind = CHANGE_SET;
    } else {
        change.kind = expr_is_logical(stmt->value) ? CHANGE_TRUTH : CHANGE_COPY;
        change.question = statement_graph_ask(chart, part, stmt->value);
    }
    return change;
}

/* A script's steps are made in the order written before any are joined. */
static void add_steps(StatementGraph *chart, FlowScript *part, const Stmt *stmt,
                      GHashTable *steps) {
    for (; stmt; stmt = stmt->next) {
        FlowStep *step = statement_graph_step(chart, part);
        step->stmt = stmt;
        g_hash_table_insert(steps, (gpointer)stmt, step);
        if (stmt->kind == STMT_LABEL)
            g_hash_table_insert(part->labels, (gpointer)stmt->name.text, step);
        add_steps(chart, part, stmt->body, steps);
        for (const Response *option = stmt->responses; option; option = option->next)
            add_steps(chart, part, option->body, steps);
        add_steps(chart, part, stmt->otherwise, steps);
    }
}

typedef struct {
    StatementGraph *chart;
    FlowScript *part;
    GHashTable *steps; /* by statement */
} Drawing;

static FlowStep *draw_block(const Drawing *d, const Stmt *first, FlowStep *after);

/* NULL for a jump that dangles, which its reader reports. */
static FlowStep *destination(const Drawing *d, const Stmt *jump) {
    const FlowScript *part =
        jump->against.text ? statement_graph_part(d->chart, jump->against.text) : d->part;
    if (!part) return NULL;
    return jump->name.text ? g_hash_table_lookup(part->labels, jump->name.text) : part->top;
}

static void draw_options(const Drawing *d, FlowStep *menu, const Response *option,
                         FlowStep *after) {
    bool always = false;
    for (; option; option = option->next) {
        const Question *guard = statement_graph_ask(d->chart, d->part, option->guard);
        statement_graph_join(d->chart, menu, draw_block(d, option->body, after), guard, true);
        always |= !guard;
        if (!always) menu->offers = question_either(d->chart->unknowns, menu->offers, guard);
    }
    if (always) menu->offers = NULL;
}

static void draw_choice(const Drawing *d, FlowStep *step, FlowStep *after) {
    const Stmt *stmt = step->stmt;
    draw_options(d, step, stmt->responses, after);
    if (!stmt->otherwise) return;
    FlowStep *otherwise = draw_block(d, stmt->otherwise, after);
    if (step->offers || !stmt->responses)
        statement_graph_join(d->chart, step, otherwise, step->offers, false);
}

static void note_trigger(const Drawing *d, Name name) {
    FlowScript *part = name.text ? statement_graph_part(d->chart, name.text) : NULL;
    if (part) part->is_trigger = true;
}

static void draw_step(const Drawing *d, FlowStep *step, FlowStep *after) {
    StatementGraph *chart = d->chart;
    const Stmt *stmt = step->stmt;
    FlowStep *there =
        stmt->kind == STMT_JUMP || stmt->kind == STMT_RUN ? destination(d, stmt) : NULL;
    switch (stmt->kind) {
    case STMT_IF: {
        const Question *question = statement_graph_ask(chart, d->part, stmt->value);
        statement_graph_join(chart, step, draw_block(d, stmt->body, after), question, true);
        statement_graph_join(chart, step, draw_block(d, stmt->otherwise, after), question, false);
        return;
    }
    case STMT_CHOICE: draw_choice(d, step, after); return;
    case STMT_END:
    case STMT_FAULT: return;
    case STMT_STOP: after = chart->back; break;
    case STMT_JUMP:
        if (!there) return;
        after = there;
        break;
    case STMT_RUN:
        if (there) statement_graph_run(chart, step, there);
        break;
    case STMT_ASSIGN:
    case STMT_INCREASE:
    case STMT_DECREASE: statement_graph_change(step, change_of(chart, d->part, stmt)); break;
    case STMT_TRIGGER: note_trigger(d, stmt->name); break;
    case STMT_CALL: note_trigger(d, stmt->value->name); break;
    default:
        /* OSL's other blocks matter only for what they may change. */
        if (stmt->body)
            statement_graph_join(chart, step, draw_block(d, stmt->body, after), NULL, true);
        draw_options(d, step, stmt->responses, after);
    }
    statement_graph_join(chart, step, after, NULL, true);
}

/* Returns the step at which the block starts. */
static FlowStep *draw_block(const Drawing *d, const Stmt *first, FlowStep *after) {
    for (const Stmt *stmt = first; stmt; stmt = stmt->next)
        draw_step(d, g_hash_table_lookup(d->steps, stmt),
                  stmt->next ? g_hash_table_lookup(d->steps, stmt->next) : after);
    return first ? g_hash_table_lookup(d->steps, first) : after;
}

static void add_part(StatementGraph *chart, const Script *script, GHashTable *steps) {
    FlowScript *part = ARENA_NEW(chart->arena, FlowScript);
    part->script = script;
    part->labels = g_hash_table_new(g_str_hash, g_str_equal);
    part->asks = g_ptr_array_new();
    part->top = statement_graph_step(chart, part);
    part->first = chart->steps->len;
    add_steps(chart, part, script->setup, steps);
    for (const Response *response = script->responses; response; response = response->next)
        add_steps(chart, part, response->body, steps);
    part->end = chart->steps->len;
    g_ptr_array_add(chart->parts, part);
    if (!g_hash_table_contains(chart->part_names, script->name.key))
        g_hash_table_insert(chart->part_names, (gpointer)script->name.key, part);
}

static void draw_part(StatementGraph *chart, FlowScript *part, GHashTable *steps) {
    Drawing drawing = {chart, part, steps};
    FlowStep *end = chart->back;
    if (part->script->responses) {
        end = statement_graph_step(chart, part);
        draw_options(&drawing, end, part->script->responses, chart->back);
    }
    statement_graph_join(chart, part->top, draw_block(&drawing, part->script->setup, end), NULL,
                         true);
}

static void mark_reached(StatementGraph *chart) {
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    g_ptr_array_add(due, chart->start);
    while (due->len) {
        FlowStep *step = g_ptr_array_steal_index_fast(due, due->len - 1);
        if (step->reached) continue;
        step->reached = true;
        if (step->runs) g_ptr_array_add(due, step->runs);
        for (const FlowEdge *way = step->ways; way; way = way->next)
            g_ptr_array_add(due, way->step);
    }
}

static void mark_ways_out(StatementGraph *chart) {
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    for (guint i = 0; i < chart->steps->len; i++) {
        FlowStep *step = chart->steps->pdata[i];
        step->returns = step == chart->back;
        step->ends = !step->returns && !step->ways;
        if (step->returns || step->ends) g_ptr_array_add(due, step);
    }
    while (due->len) {
        const FlowStep *step = g_ptr_array_steal_index_fast(due, due->len - 1);
        for (const FlowEdge *way = step->sources; way; way = way->next) {
            FlowStep *source = way->step;
            bool returns = step->returns && !way->is_run;
            if ((returns && !source->returns) || (step->ends && !source->ends))
                g_ptr_array_add(due, source);
            source->returns |= returns;
            source->ends |= step->ends;
        }
    }
}

StatementGraph *statement_graph_new(Ast *ast) {
    StatementGraph *chart = g_new0(StatementGraph, 1);
    chart->ast = ast;
    chart->arena = arena_new();
    chart->unknowns = unknowns_new(chart->arena);
    chart->steps = g_ptr_array_new();
    chart->parts = g_ptr_array_new();
    chart->part_names = g_hash_table_new(g_str_hash, g_str_equal);
    chart->back = statement_graph_step(chart, NULL);

    g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
    for (const Script *script = ast->scripts; script; script = script->next)
        add_part(chart, script, steps);
    for (guint i = 0; i < chart->parts->len; i++) draw_part(chart, chart->parts->pdata[i], steps);
    statement_graph_turn(chart);
    unknowns_settle(chart->unknowns);
    mark_reached(chart);
    mark_ways_out(chart);
    return chart;
}

void statement_graph_free(StatementGraph *chart) {
    for (guint i = 0; i < chart->parts->len; i++) {
        const FlowScript *part = chart->parts->pdata[i];
        g_hash_table_unref(part->labels);
        g_ptr_array_unref(part->asks);
    }
    g_hash_table_unref(chart->part_names);
    g_ptr_array_unref(chart->parts);
    g_ptr_array_unref(chart->steps);
    unknowns_free(chart->unknowns);
    arena_free(chart->arena);
    g_free(chart);
}
