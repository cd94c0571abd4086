/* Answers whether something is ruled out, and writes the proof. A thing is ruled out if the
 * fixpoint reached no point that counts it. The proof is a depth-first walk backwards through dead
 * code, with a sentence for each blocked edge that it meets. */
#include "scenes/check/proof/prover.h"

/* Past this many sentences, a proof skips to its root cause. */
enum { MOST_STEPS = 16 };

static const ItemKind KINDS[] = {
    [PROOF_OF_SCENE] = ITEM_SCENE,
    [PROOF_OF_RESPONSE] = ITEM_RESPONSE,
    [PROOF_OF_PASSAGE] = ITEM_PASSAGE,
    [PROOF_OF_SIGNAL] = ITEM_SIGNAL,
};

Node prover_subject_node(const Prover *prover, ProofSubject subject, int32_t index) {
    const Catalog *catalog = prover->program->catalog;
    if (subject == PROOF_OF_ENDING) return catalog->counter_count + index;
    return prover->counters[catalog_item(catalog, KINDS[subject], index)->counter];
}

static void find_counted_points(Prover *prover) {
    const Program *program = prover->program;
    const Cfg *cfg = &prover->fixpoint->cfg;
    int32_t counters = program->catalog->counter_count;
    graph_add(&prover->counted_at, counters + (int32_t)program->catalog->endings->len);
    for (int32_t i = 0; i < counters; i++) prover->counters[i] = i;
    for (const CounterAlias *counter_alias = program->counter_aliases;
         counter_alias < program->counter_aliases + program->counter_alias_count; counter_alias++)
        prover->counters[counter_alias->counter] = prover->counters[counter_alias->follows];
    for (int32_t i = 0; i < program->script_count; i++)
        graph_link(&prover->counted_at, program->scripts[i].counter + SCENE_RUNS,
                   cfg_point(cfg, POINT_BEGUN, i));
    for (int32_t i = 0; cfg_point(cfg, POINT_OFFERED, i) < cfg->point_count; i++)
        for (int32_t which = RESPONSE_OFFERED; which <= RESPONSE_CHOSEN; which++)
            graph_link(&prover->counted_at, program->offers[i].counter + which,
                       cfg_point(cfg, POINT_OFFERED, i));
    for (int32_t address = program->code_size - 1; address >= 0; address--) {
        const Instruction *at = &program->code[address];
        if (at->op == OP_COUNT) graph_link(&prover->counted_at, at->a, address);
        for (int32_t i = 0; at->op == OP_COUNT_ONE_OF && i < at->b; i++)
            graph_link(&prover->counted_at, at->a + i, address);
        if (at->op == OP_END) graph_link(&prover->counted_at, counters + at->a, address);
        if (at->op == OP_ENTER)
            graph_link(&prover->counted_at, program->scripts[at->a].counter + SCENE_RUNS, address);
    }
}

const Item *prover_subject_item(const Prover *prover, ProofSubject subject, int32_t index) {
    if (subject == PROOF_OF_ENDING) return NULL;
    return catalog_item(prover->program->catalog, KINDS[subject], index);
}

Prover *prover_new(const Program *program) {
    g_assert(program->debug_info);
    return prover_from(fixpoint_new(program));
}

Prover *prover_from(Fixpoint *fixpoint) {
    const Program *program = fixpoint->program;
    Prover *prover = g_new(Prover, 1);
    *prover = (Prover){.program = program,
                       .fixpoint = fixpoint,
                       .counted_at = graph_new(),
                       .counters = g_new(int32_t, (gsize)program->catalog->counter_count + 1),
                       .predecessors = graph_new(),
                       .writers = graph_new()};
    find_counted_points(prover);
    return prover;
}

void prover_free(Prover *prover) {
    if (prover->with_host && prover->with_host != prover) prover_free(prover->with_host);
    if (prover->started_anywhere) prover_free(prover->started_anywhere);
    g_free(prover->host_starts);
    fixpoint_free(prover->fixpoint);
    graph_clear(&prover->counted_at);
    graph_clear(&prover->predecessors);
    graph_clear(&prover->writers);
    settings_free(prover->dependence);
    g_free(prover->counters);
    g_free(prover->blockers);
    g_free(prover->roots);
    g_free(prover->visits);
    g_free(prover);
}

bool prover_rules_out(const Prover *prover, ProofSubject subject, int32_t index) {
    EACH_LINKED(&prover->counted_at, prover_subject_node(prover, subject, index), counted)
    if (prover->fixpoint->reached[counted]) return false;
    return true;
}

bool prover_rules_out_code(const Prover *prover, int32_t address) {
    return !prover->fixpoint->reached[address];
}

void proof_free(Proof *proof) {
    g_array_unref(proof->steps);
    arena_free(proof->arena);
}

typedef struct {
    Prover *prover;
    Proof *proof;
    GArray *pending;  /* of BlockedEdge; one with no `from` is a dead point to visit */
    GHashTable *said; /* the sentences so far, so that none is repeated */
    Node subject;
    bool has_cause;
} ProofWriter;

/* Adds a sentence to the proof unless it is there already, and frees the text. */
static void say(ProofWriter *t, const char *file, int32_t line, char *text) {
    if (g_hash_table_add(t->said, g_strdup_printf("%s %d %s", file, line, text))) {
        ProofStep step = {arena_strdup(t->proof->arena, file), line,
                          arena_strdup(t->proof->arena, text)};
        g_array_append_val(t->proof->steps, step);
    }
    g_free(text);
}

static void say_at(ProofWriter *t, int32_t address, char *text) {
    const CodePlace *site = &t->prover->program->sites[address];
    say(t, site->file, site->line, text);
}

static void come_to(ProofWriter *t, int32_t point) {
    BlockedEdge next = {NO_NODE, point};
    g_array_append_val(t->pending, next);
}

static bool is_on_line_of(const Prover *prover, int32_t address, const Cause *cause) {
    const CodePlace *site = &prover->program->sites[address];
    return site->line == cause->line && g_str_equal(site->file, cause->file);
}

static void explain_cause(ProofWriter *t, const Cause *cause) {
    Prover *prover = t->prover;
    if (cause->kind == CAUSE_DEAD) {
        come_to(t, cause->point);
        return;
    }
    t->has_cause = true;
    say(t, cause->file, cause->line, wording_of_cause(prover, cause));
    g_autofree char *name = cause->cell == NO_CELL ? NULL : wording_of_cell(prover, cause->cell);
    if (cause->since >= 0 && name && !is_on_line_of(prover, cause->since, cause)) {
        bool assigns = cfg_effect(&prover->fixpoint->cfg, cause->since).writes == cause->cell;
        say_at(t, cause->since,
               g_strdup_printf("on the way there, %s is %s here", name,
                               assigns ? "assigned" : "tested"));
    }
    char *outside = wording_of_outside(prover, cause);
    if (outside) say(t, "", 0, outside);
    if (cause->would_set == NO_NODE) return;
    if (cause->cell < prover->program->slot_count)
        say_at(
            t, cause->would_set,
            g_strdup_printf("%s would change here, but no game gets this far", name ? name : "it"));
    come_to(t, cause->would_set);
}

static void explain_blocked_edge(ProofWriter *t, BlockedEdge blocked) {
    g_autoptr(GArray) causes = g_array_new(FALSE, FALSE, sizeof(Cause));
    causes_of(t->prover, blocked, causes);
    for (guint i = causes->len; i-- > 0;) explain_cause(t, &g_array_index(causes, Cause, i));
}

/* Adds a sentence if the dead point is a scene, a response or a jump that the author would
 * recognise. */
static void explain_point(ProofWriter *t, int32_t point) {
    const Prover *prover = t->prover;
    const Program *program = prover->program;
    int32_t index;
    PointKind kind = cfg_kind(&prover->fixpoint->cfg, point, &index);
    if (kind == POINT_OFFERED) {
        const Item *item =
            catalog_item(program->catalog, ITEM_RESPONSE, program->offer_notes[index].response);
        if (item->counter != t->subject)
            say(t, item->file, item->line,
                g_strdup_printf("the response \"%s\" is never offered", item->text));
        return;
    }
    Op op = kind == POINT_CODE ? (Op)program->code[point].op : OP_KINDS;
    if (kind != POINT_BEGUN && op != OP_ENTER && op != OP_TRIGGER) return;
    int32_t script = kind == POINT_BEGUN ? index : program->code[point].a;
    const Item *scene = catalog_item(program->catalog, ITEM_SCENE, script);
    if (op != OP_TRIGGER && scene->counter != t->subject &&
        prover_rules_out(prover, PROOF_OF_SCENE, script))
        say(t, scene->file, scene->line, g_strdup_printf("no game comes to \"%s\"", scene->id));
    if (kind == POINT_CODE && program->sites[point].line != scene->line)
        say_at(t, point,
               g_strdup_printf("this would %s \"%s\", but no game gets this far",
                               op == OP_TRIGGER ? "trigger" : "lead to", scene->id));
}

/* Whether the point belongs to a script that nothing leads to, not even a jump from dead code. */
static bool is_lost_script(const Prover *prover, int32_t point) {
    int32_t script;
    if (cfg_kind(&prover->fixpoint->cfg, point, &script) != POINT_ASKED) return false;
    EACH_LINKED(&prover->counted_at, prover_subject_node(prover, PROOF_OF_SCENE, script), counted)
    if (counted < prover->program->code_size) return false;
    return graph_first(&prover->predecessors, point) < 0;
}

static void explain_pending(ProofWriter *t) {
    Prover *prover = t->prover;
    while (t->pending->len && t->proof->steps->len < MOST_STEPS) {
        BlockedEdge next = g_array_index(t->pending, BlockedEdge, t->pending->len - 1);
        g_array_set_size(t->pending, t->pending->len - 1);
        if (next.from != NO_NODE) {
            explain_blocked_edge(t, next);
        } else if (prover->visits[next.to] != prover->proofs) {
            prover->visits[next.to] = prover->proofs;
            explain_point(t, next.to);
            if (is_lost_script(prover, next.to)) explain_blocked_edge(t, next);
            EACH_LINKED(&prover->predecessors, next.to, from) {
                BlockedEdge edge = prover->fixpoint->reached[from] ? (BlockedEdge){from, next.to}
                                                                   : (BlockedEdge){NO_NODE, from};
                g_array_append_val(t->pending, edge);
            }
        }
    }
}

static void name_root(Prover *prover, Proof *proof, BlockedEdge root) {
    g_autoptr(GArray) causes = g_array_new(FALSE, FALSE, sizeof(Cause));
    causes_of(prover, root, causes);
    const Cause *cause = &g_array_index(causes, Cause, 0);
    g_autofree char *text = wording_of_cause(prover, cause);
    g_autofree char *topic = topic_of_cause(prover, cause);
    proof->root = (ProofStep){arena_strdup(proof->arena, cause->file), cause->line,
                              arena_strdup(proof->arena, text)};
    proof->topic = arena_strdup(proof->arena, topic);
}

static void note_settings(ProofWriter *t, const GArray *points) {
    SettingsUsed settings =
        settings_behind(t->prover, (const int32_t *)(void *)points->data, points->len);
    if (settings.on_host) t->proof->on_host = arena_strdup(t->proof->arena, settings.text);
    if (settings.text) say(t, "", 0, settings.text);
}

Proof *prover_prove(Prover *prover, ProofSubject subject, int32_t index) {
    if (!prover_rules_out(prover, subject, index)) return NULL;
    prover = prover_best_for(prover, subject, index);
    dead_code_analyse(prover);
    prover->proofs++;
    Arena *arena = arena_new();
    Proof *proof = ARENA_NEW(arena, Proof);
    *proof = (Proof){g_array_new(FALSE, FALSE, sizeof(ProofStep)), .arena = arena};
    const Item *item = prover_subject_item(prover, subject, index);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(BlockedEdge));
    g_autoptr(GArray) counted_at = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ProofWriter t = {prover, proof, pending, said, item ? item->counter : NO_NODE, false};
    int32_t first = NO_NODE;
    EACH_LINKED(&prover->counted_at, prover_subject_node(prover, subject, index), counted) {
        g_array_append_val(counted_at, counted);
        come_to(&t, counted);
        if (first == NO_NODE || prover->blockers[first].from == NO_NODE) first = counted;
    }
    explain_pending(&t);
    if (first == NO_NODE) {
        say(&t, item ? item->file : "", item ? item->line : 0, g_strdup("nothing leads here"));
        proof->root = g_array_index(proof->steps, ProofStep, 0);
        proof->topic = arena_printf(arena, "%s %d", proof->root.file, proof->root.line);
        if (item && item->scene >= 0 && prover_trusts_host(prover)) {
            int32_t begun = cfg_point(&prover->fixpoint->cfg, POINT_BEGUN, item->scene);
            g_array_append_val(counted_at, begun);
        }
        note_settings(&t, counted_at);
        return proof;
    }
    if (pending->len) say(&t, "", 0, g_strdup("and so on: every other way there is blocked too"));
    BlockedEdge root = prover->blockers[dead_code_root(prover, first)];
    if (pending->len || !t.has_cause) explain_blocked_edge(&t, root);
    name_root(prover, proof, root);
    note_settings(&t, counted_at);
    return proof;
}
