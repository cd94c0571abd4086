/* Finds what keeps play from each dead point. It builds the edges into dead points, and a
 * breadth-first search from the blocked edges gives each dead point the nearest one. Following
 * causes from one blocked edge to the next then leads to a root cause. */
#include "scenes/check/proof/prover.h"

typedef struct {
    Prover *prover;
    Graph successors;
    GArray *queue;
} DeadCodeFinder;

static void add_edge(DeadCodeFinder *f, int32_t from, int32_t to) {
    if (f->prover->fixpoint->reached[to]) return;
    graph_link(&f->prover->predecessors, to, from);
    graph_link(&f->successors, from, to);
}

static void add_script_edges(DeadCodeFinder *f, int32_t script) {
    const Cfg *cfg = &f->prover->fixpoint->cfg;
    const ScriptCode *code = &cfg->program->scripts[script];
    int32_t admitted = cfg_point(cfg, POINT_ADMITTED, script);
    int32_t begun = cfg_point(cfg, POINT_BEGUN, script);
    add_edge(f, cfg_point(cfg, POINT_ASKED, script),
             code->condition == NO_ROUTINE ? admitted : code->condition);
    add_edge(f, admitted, begun);
    add_edge(f, begun, code->entry);
}

static void add_trigger_edges(DeadCodeFinder *f, int32_t address, int32_t script) {
    const Fixpoint *fixpoint = f->prover->fixpoint;
    add_edge(f, address, cfg_point(&fixpoint->cfg, POINT_ASKED, script));
    /* A scene with no weight in the deck could still have been triggered. */
    if (fixpoint->reached[cfg_point(&fixpoint->cfg, POINT_ADMITTED, script)])
        add_edge(f, address, cfg_point(&fixpoint->cfg, POINT_BEGUN, script));
}

static bool admits(const Cfg *cfg, int32_t address) {
    int32_t script = cfg->answering[address], answer = cfg->program->code[address].a;
    int32_t condition = script < 0 ? NO_ROUTINE : cfg->program->scripts[script].condition;
    return condition != NO_ROUTINE && address >= condition &&
           address < cfg_routine_end(cfg, condition) &&
           (answer >= 0 || value_is_true(program_value(cfg->program, answer)));
}

static void add_code_edges(DeadCodeFinder *f, int32_t address) {
    const Cfg *cfg = &f->prover->fixpoint->cfg;
    const Program *program = cfg->program;
    const Instruction *at = &program->code[address];
    Effect effect = cfg_effect(cfg, address);
    if (effect.goes_on) add_edge(f, address, address + 1);
    if (effect.jumps) add_edge(f, address, at->c);
    if (effect.writes != NO_CELL &&
        fixpoint_life(f->prover->fixpoint, effect.writes) == SLOT_LASTS) {
        graph_link(&f->prover->writers, effect.writes, address);
        int32_t column = program_column_of(cfg->program, effect.writes);
        if (column != effect.writes) graph_link(&f->prover->writers, column, address);
        for (int32_t row = 1; at->op == OP_SET && row < cfg->fixed_rows; row++)
            graph_link(&f->prover->writers, column + row, address);
    }
    if (at->op == OP_TRIGGER || at->op == OP_HOOK) add_trigger_edges(f, address, at->a);
    if (at->op == OP_RETURN && admits(cfg, address))
        add_edge(f, address, cfg_point(cfg, POINT_ADMITTED, cfg->answering[address]));
    if (at->op == OP_OFFER || (at->op == OP_GATHER && at->a >= 0))
        add_edge(f, address, cfg_point(cfg, POINT_OFFERED, at->a));
    for (int32_t i = 0; at->op == OP_DRAW && at->a == 0 && i < program->deck.size; i++)
        add_edge(f, address, cfg_point(cfg, POINT_ASKED, program->deck.order[i] - 1));
    if (at->op != OP_MENU) return;
    const Menu *menu = &program->menus[at->a];
    for (int32_t i = menu->first_offer; i < menu->first_offer + menu->offer_count; i++) {
        add_edge(f, address, cfg_point(cfg, POINT_OFFERED, i));
        add_edge(f, cfg_point(cfg, POINT_OFFERED, i), program->offers[i].target);
    }
}

static void shut(DeadCodeFinder *f, int32_t point, BlockedEdge blocked) {
    if (f->prover->fixpoint->reached[point] || f->prover->blockers[point].to != NO_NODE) return;
    f->prover->blockers[point] = blocked;
    g_array_append_val(f->queue, point);
}

static void spread(DeadCodeFinder *f) {
    for (guint i = 0; i < f->queue->len; i++) {
        int32_t point = g_array_index(f->queue, int32_t, i);
        EACH_LINKED(&f->successors, point, next) shut(f, next, f->prover->blockers[point]);
    }
    g_array_set_size(f->queue, 0);
}

/* Whether anything at all, dead or not, leads into a script. */
static bool is_mentioned(const Prover *prover, int32_t script) {
    int32_t begun = cfg_point(&prover->fixpoint->cfg, POINT_BEGUN, script);
    EACH_LINKED(&prover->counted_at, prover_subject_node(prover, PROOF_OF_SCENE, script), counted)
    if (counted != begun) return true;
    return graph_first(&prover->predecessors,
                       cfg_point(&prover->fixpoint->cfg, POINT_ASKED, script)) >= 0;
}

/* Gives every dead point a blocker. Blocked edges take the points that they lead to. What is left
 * is blamed on scripts that nothing leads to, and then on cycles of scripts that only lead to each
 * other. */
static void assign_blockers(DeadCodeFinder *f) {
    Prover *prover = f->prover;
    const Cfg *cfg = &prover->fixpoint->cfg;
    for (int32_t point = 0; point < cfg->point_count; point++)
        EACH_LINKED(&prover->predecessors, point, from)
    if (prover->fixpoint->reached[from]) shut(f, point, (BlockedEdge){from, point});
    spread(f);
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t script = 0; script < prover->program->script_count; script++) {
            int32_t asked = cfg_point(cfg, POINT_ASKED, script);
            if (pass || !is_mentioned(prover, script))
                shut(f, asked, (BlockedEdge){NO_NODE, asked});
            spread(f);
        }
    }
    for (int32_t point = 0; point < cfg->point_count; point++) {
        shut(f, point, (BlockedEdge){NO_NODE, point});
        spread(f);
    }
}

void dead_code_analyse(Prover *prover) {
    if (prover->blockers) return;
    const Program *program = prover->program;
    const Cfg *cfg = &prover->fixpoint->cfg;
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(int32_t));
    DeadCodeFinder f = {prover, graph_new(), queue};
    graph_add(&f.successors, cfg->point_count);
    graph_add(&prover->predecessors, cfg->point_count);
    graph_add(&prover->writers, cfg->cell_count);
    prover->blockers = g_new(BlockedEdge, (gsize)cfg->point_count);
    prover->roots = g_new(int32_t, (gsize)cfg->point_count);
    prover->visits = g_new0(int32_t, (gsize)cfg->point_count);
    for (int32_t point = 0; point < cfg->point_count; point++) {
        prover->blockers[point] = (BlockedEdge){NO_NODE, NO_NODE};
        prover->roots[point] = -1;
    }
    /* Backwards, so that each list comes out in the order of the source. */
    for (int32_t address = program->code_size - 1; address >= 0; address--)
        add_code_edges(&f, address);
    for (int32_t script = 0; script < program->script_count; script++) {
        add_script_edges(&f, script);
        EACH_LINKED(&prover->counted_at, prover_subject_node(prover, PROOF_OF_SCENE, script),
                    counted)
        graph_link(&prover->writers, program->slot_count + script, counted);
    }
    assign_blockers(&f);
    graph_clear(&f.successors);
}

/* The target of the next blocked edge in the chain of causes, or the same point if it is the last.
 */
static int32_t blamed_by(Prover *prover, int32_t shut_point) {
    g_autoptr(GArray) causes = g_array_new(FALSE, FALSE, sizeof(Cause));
    causes_of(prover, prover->blockers[shut_point], causes);
    const Cause *cause = &g_array_index(causes, Cause, 0);
    int32_t next = cause->kind == CAUSE_DEAD ? cause->point : cause->would_set;
    return next == NO_NODE ? shut_point : prover->blockers[next].to;
}

int32_t dead_code_root(Prover *prover, int32_t point) {
    enum { ON_THE_WAY = -2 };
    g_autoptr(GArray) way = g_array_new(FALSE, FALSE, sizeof(int32_t));
    int32_t at = prover->blockers[point].to, last = at;
    for (; prover->roots[at] == -1; at = blamed_by(prover, at)) {
        prover->roots[at] = ON_THE_WAY;
        g_array_append_val(way, at);
        last = at;
    }
    int32_t root = prover->roots[at];
    if (root == ON_THE_WAY) {
        /* In a cycle of causes, the root is a blocked edge whose cause can be put into words. */
        g_autoptr(GArray) causes = g_array_new(FALSE, FALSE, sizeof(Cause));
        for (root = at; root != last; root = blamed_by(prover, root)) {
            causes_of(prover, prover->blockers[root], g_array_set_size(causes, 0));
            if (g_array_index(causes, Cause, 0).kind != CAUSE_DEAD) break;
        }
    }
    for (guint i = 0; i < way->len; i++) prover->roots[g_array_index(way, int32_t, i)] = root;
    return root;
}
