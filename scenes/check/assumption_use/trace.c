/* Builds a program dependence graph, with both data and control dependence, and spreads each
 * assumption along its edges. Each instruction has one node for whether it runs and one for its
 * result. Each variable, counter and ending has a node too, and the first nodes are the
 * assumptions. Variables are treated without regard to order, while temporaries are traced to their
 * reaching definitions. */
#include "scenes/check/assumption_use/trace.h"

#include "scenes/check/assumption_use/control_dependence.h"

#include <string.h>

typedef struct {
    int32_t at, slot;
    Node node;
} SlotQuery;

typedef struct {
    const Program *program;
    const Catalog *catalog;
    const int32_t *uses;
    Paths paths;
    Graph graph;

    /* The first of a row of nodes. `begins` and `gives` are used where a script or routine starts.
     */
    Node runs, results, begins, gives;
    Node slots, counters, endings, faults, tracked, game;
    Node any_scene, removals, offers;
    Node text_buffer, shared_lists,
        story_seed; /* each is read and written by every instruction that touches it */
    Node referred, returns, gathered; /* each stands for all, since only play tells them apart */

    int32_t *script_at;   /* along the code: the script that starts there, plus one */
    Node *columns;        /* along the slots: for a column, a node for reads and one for writes */
    GHashTable *arrivals; /* nodes for what a slot holds on arrival at an address */
    GArray *queries;      /* SlotQuery: the nodes in `arrivals` that have no edges yet */
    Arena *arena;
} Trace;

static void depend(Trace *t, Node node, Node on) { graph_link(&t->graph, node, on); }

static bool is_letter_slot(const Program *program, int32_t slot) {
    return slot >= program->first_letter && slot < program->first_letter + program->letter_count;
}

/* Whether the slot serves one script after another. A read of such a slot depends only on the
 * writes that reach it, or else every script would seem to depend on every other. */
static bool is_reused(const Trace *t, int32_t slot) {
    return t->uses[slot] < USE_VARIABLE || is_letter_slot(t->program, slot);
}

/* The node for what a slot holds just before the instruction at `at` runs. */
static Node slot_before(Trace *t, int32_t at, int32_t slot) {
    if (slot < 0) return NO_NODE;
    /* An assumption that is worked out for this read owes nothing to its other reads. */
    if (t->uses[slot] >= 0 && at > 0 && instruction_writes(&t->program->code[at - 1], slot) &&
        t->program->code[at].op == OP_MOVE)
        return t->results + at - 1;
    if (!is_reused(t, slot)) return t->slots + slot;
    uint64_t key = mix((uint64_t)at << 32 | (uint32_t)slot);
    Node node = GPOINTER_TO_INT(g_hash_table_lookup(t->arrivals, &key));
    if (node) return node;
    SlotQuery query = {at, slot, graph_add(&t->graph, 1)};
    uint64_t *kept = ARENA_NEW(t->arena, uint64_t);
    *kept = key;
    g_hash_table_insert(t->arrivals, kept, GINT_TO_POINTER(query.node));
    g_array_append_val(t->queries, query);
    return query.node;
}

/* Whether the slot may hold there what some other script left in it. */
static bool is_left_over(const Trace *t, int32_t at, int32_t slot) {
    if (t->uses[slot] == USE_SCRATCH) return false;
    Op op = t->program->code[at].op;
    if (op == OP_HOOK || op == OP_DUE || op == OP_DRAW) return true;
    if (!t->script_at[at]) return t->paths.root[at] == at;
    return t->uses[slot] == USE_BRIEF || !t->program->scripts[t->script_at[at] - 1].clears_letters;
}

/* A RESTORE only gives back what the slot held at its KEEP, before the call between them. */
static bool changes(const Instruction *at, int32_t slot) {
    return at->op != OP_RESTORE && instruction_writes(at, slot);
}

static void resolve_queries(Trace *t) {
    const Graph *before = &t->paths.before;
    while (t->queries->len) {
        SlotQuery asked = g_array_index(t->queries, SlotQuery, t->queries->len - 1);
        g_array_set_size(t->queries, t->queries->len - 1);
        if (is_left_over(t, asked.at, asked.slot)) depend(t, asked.node, t->slots + asked.slot);
        for (int32_t e = graph_first(before, asked.at); e >= 0; e = graph_edge(before, e).next) {
            int32_t at = graph_edge(before, e).from;
            depend(t, asked.node,
                   changes(&t->program->code[at], asked.slot) ? t->results + at
                                                              : slot_before(t, at, asked.slot));
        }
    }
}

enum { COLUMN_READ, COLUMN_WRITTEN, COLUMN_NODES };

static Node column_at(Trace *t, int32_t first) {
    if (t->columns[first]) return t->columns[first];
    Node column = t->columns[first] = graph_add(&t->graph, COLUMN_NODES);
    depend(t, column + COLUMN_READ, t->removals);
    for (int32_t row = 0; row < t->program->entities.row_count; row++) {
        depend(t, column + COLUMN_READ, t->slots + first + row);
        depend(t, t->slots + first + row, column + COLUMN_WRITTEN);
    }
    return column;
}

static Node scene_runs(const Trace *t, int32_t script) {
    return t->counters + t->program->scripts[script].counter + SCENE_RUNS;
}

static Node scene_named(const Trace *t, int32_t slot) {
    if (slot >= 0) return t->any_scene;
    Value script = program_value(t->program, slot);
    return value_is(script, TAG_SCRIPT) ? scene_runs(t, (int32_t)value_index(script)) : NO_NODE;
}

static void trace_menu(Trace *t, int32_t at, const Menu *menu) {
    for (int32_t i = menu->first_offer; i < menu->first_offer + menu->offer_count; i++) {
        const Offer *offer = &t->program->offers[i];
        Node offered = t->counters + offer->counter + RESPONSE_OFFERED;
        depend(t, offered, t->runs + at);
        if (!clause_is_always(offer->guard))
            depend(t, offered, slot_before(t, at, offer->guard.slot));
        depend(t, t->results + at, offered);
        depend(t, t->counters + offer->counter + RESPONSE_CHOSEN, t->results + at);
    }
}

/* An input's offers come just before its ASK, with no other input's among them. */
static void trace_offer(Trace *t, int32_t at, const Offer *offer) {
    if (t->offers == NO_NODE) t->offers = graph_add(&t->graph, 1);
    depend(t, t->offers, t->results + at);
    depend(t, t->counters + offer->counter + RESPONSE_OFFERED, t->runs + at);
    depend(t, t->counters + offer->counter + RESPONSE_CHOSEN, t->offers);
}

static void trace_entities(Trace *t, const Instruction *step, Node result) {
    if (step->op == OP_GET) depend(t, result, column_at(t, step->c) + COLUMN_READ);
    if (step->op == OP_SET) depend(t, column_at(t, step->c) + COLUMN_WRITTEN, result);
    if (step->op == OP_EXISTS || step->op == OP_UNLESS_KIND || step->op == OP_LOT)
        depend(t, result, t->removals);
    if (step->op == OP_REMOVE) depend(t, t->removals, result);
    if (step->op != OP_CREATE) return;
    Node list = t->slots + t->program->entities.kinds[step->b].list;
    depend(t, list, result);
    depend(t, list, t->removals);
}

static void share(Trace *t, Node one, Node other) {
    depend(t, one, other);
    depend(t, other, one);
}

static void trace_frames(Trace *t, int32_t at) {
    const Instruction *step = &t->program->code[at];
    Node result = t->results + at;
    if (step->op == OP_REFER) share(t, t->referred, t->slots + step->b);
    if (step->op == OP_FETCH || step->op == OP_GATHERED)
        depend(t, result, step->op == OP_FETCH ? t->referred : t->gathered);
    if (step->op == OP_STORE) depend(t, t->referred, result);
    for (int32_t i = 0; step->op == OP_QUEUED && i < t->program->code_size; i++)
        if (t->program->code[i].op == OP_TRIGGER) depend(t, result, t->results + i);
    if (step->op == OP_LEAVE && step->a == FRAME_TUNNEL) depend(t, t->returns, result);
    if (step->op == OP_CALL && step->a == FRAME_TUNNEL) depend(t, result, t->returns);
    if (step->op == OP_GATHER || step->op == OP_RESUME) share(t, t->gathered, result);
    if (step->op != OP_GATHER || step->a < 0) return;
    Node counters = t->counters + t->program->offers[step->a].counter;
    depend(t, counters + RESPONSE_OFFERED, t->runs + at);
    depend(t, counters + RESPONSE_CHOSEN, result);
}

/* What an instruction reads and changes besides its slots. */
static void trace_effects(Trace *t, int32_t at) {
    const Program *program = t->program;
    const Instruction *step = &program->code[at];
    Node result = t->results + at;
    switch (step->op) {
    case OP_RETURN: depend(t, t->gives + t->paths.root[at], result); break;
    case OP_COUNT_VARIANTS: depend(t, t->begins + step->c, result); break;
    case OP_COUNT: depend(t, t->counters + step->a, result); break;
    case OP_COUNT_ONE_OF:
        for (int32_t i = 0; i < step->b; i++) depend(t, t->counters + step->a + i, result);
        break;
    case OP_TEST: depend(t, t->counters + step->b + TEST_WON, result); break;
    case OP_MENU: trace_menu(t, at, &program->menus[step->a]); break;
    case OP_OFFER: trace_offer(t, at, &program->offers[step->a]); break;
    case OP_ASK:
        depend(t, result, t->offers);
        t->offers = NO_NODE;
        break;
    case OP_SEEN: depend(t, result, scene_named(t, step->b)); break;
    case OP_COOL: depend(t, t->game + GAME_INDIRECTLY, result); break;
    case OP_ENDED: depend(t, result, t->game + GAME_LASTS); break;
    case OP_HOOK:
    case OP_TRIGGER: depend(t, t->begins + program->scripts[step->a].entry, result); break;
    case OP_ENTER: depend(t, scene_runs(t, step->a), result); break;
    case OP_END:
        depend(t, t->endings + step->a, result);
        depend(t, t->game + GAME_LASTS, result);
        break;
    case OP_FAULT:
    case OP_DEAD_END: depend(t, t->game + GAME_LASTS, result); break;
    case OP_BUILD_TEXT: share(t, result, t->text_buffer); break;
    case OP_SHARE: share(t, result, t->shared_lists); break;
    case OP_LINE: depend(t, t->shared_lists, result); break;
    case OP_BETWEEN:
    case OP_ANY_ITEM:
    case OP_SHUFFLE:
    case OP_SEED:
        if (program->story_seeds) share(t, result, t->story_seed);
        break;
    default: trace_entities(t, step, result);
    }
}

static void trace_instruction(Trace *t, int32_t at) {
    const Instruction *step = &t->program->code[at];
    Node result = t->results + at;
    depend(t, result, t->runs + at);
    if (step->op == OP_KEEP || step->op == OP_RESTORE || step->op == OP_TELL) return;
    if (role_writes(operand_role(step, OPERAND_A)) && step->a >= 0 && t->uses[step->a] >= 0)
        depend(t, result, t->uses[step->a]);
    for (int which = 0; which < OPERANDS; which++) {
        int32_t slot = operand_of(step, which);
        if (role_reads(operand_role(step, which))) depend(t, result, slot_before(t, at, slot));
        if (role_writes(operand_role(step, which)) && slot >= 0) depend(t, t->slots + slot, result);
    }
    trace_effects(t, at);
    trace_frames(t, at);
}

/* Each script's code lies in one stretch, with routines among it. */
static void trace_code(Trace *t) {
    for (int32_t at = 0, script = 0; at < t->program->code_size; at++) {
        if (t->paths.root[at] < 0) continue;
        if (t->script_at[at]) script = t->script_at[at];
        if (t->program->sites[at].script) script = t->program->sites[at].script;
        trace_instruction(t, at);
        if (script && t->script_at[t->paths.root[at]])
            depend(t, t->faults + script - 1, t->results + at);
    }
}

/* The node for what a routine gives. */
static Node routine(Trace *t, int32_t address) {
    paths_follow(&t->paths, address);
    return address == NO_ROUTINE ? NO_NODE : t->gives + address;
}

static void trace_schedule(Trace *t) {
    const Program *program = t->program;
    paths_follow(&t->paths, program->entry);
    for (int32_t i = 0; i < program->script_count; i++) {
        const ScriptCode *script = &program->scripts[i];
        Node eligible = graph_add(&t->graph, 1);
        depend(t, eligible, routine(t, script->condition));
        if (catalog_item(t->catalog, ITEM_SCENE, i)->flags & ITEM_IN_DECK) {
            depend(t, eligible, routine(t, program->deck.rules[i + 1].weigh));
            if (program->deck.size > 1) depend(t, t->game + GAME_INDIRECTLY, eligible);
        }
        paths_follow(&t->paths, script->entry);
        t->script_at[script->entry] = i + 1;
        depend(t, t->begins + script->entry, eligible);
        depend(t, scene_runs(t, i), t->begins + script->entry);
        depend(t, t->any_scene, scene_runs(t, i));
        depend(t, t->faults + i, scene_runs(t, i));
    }
}

/* Whether a chooser looks at the game's state, or plays ahead. That is not traced, so its choices
 * may depend on every assumption. */
static bool chooser_looks(const Program *program) {
    bool looks = program->strategies.forks || program->strategies.explores ||
                 program->strategies.scripted_count;
    for (guint i = 0; i < MAX(program->catalog->personas->len, 1); i++)
        looks |= program->strategies.personas[i]->kind == CHOOSER_ADVICE;
    return looks;
}

static void trace_measures(Trace *t) {
    const Program *program = t->program;
    for (int32_t i = 0; i < (int32_t)t->catalog->tracked->len; i++) {
        TrackedCode probe = program->tracked[i];
        depend(t, t->tracked + i, routine(t, probe.routine));
        if (probe.routine == NO_ROUTINE && probe.slot >= 0)
            depend(t, t->tracked + i, t->slots + probe.slot);
        if (!t->catalog->clock) continue;
        depend(t, t->tracked + i, routine(t, program->clock.routine));
        if (program->clock.routine == NO_ROUTINE && program->clock.slot >= 0)
            depend(t, t->tracked + i, t->slots + program->clock.slot);
    }
    for (int32_t at = 0; at < program->code_size; at++)
        if (program->code[at].op == OP_GENERATION)
            depend(t, t->results + at, routine(t, program->generation.routine));
    for (int32_t i = 0; i < program->counter_alias_count; i++)
        depend(t, t->counters + program->counter_aliases[i].counter,
               t->counters + program->counter_aliases[i].follows);
    depend(t, t->game + GAME_INDIRECTLY, t->game + GAME_LASTS);
    depend(t, t->game + GAME_INDIRECTLY, routine(t, program->given));
    if (!chooser_looks(program)) return;
    for (Node i = 0; i < catalog_count(t->catalog, ITEM_ASSUMPTION); i++)
        depend(t, t->game + GAME_INDIRECTLY, i);
}

static Node counter_of(const Trace *t, ItemKind kind, int32_t index, int32_t which) {
    return t->counters + catalog_item(t->catalog, kind, index)->counter + which;
}

static Node subject_node(const Trace *t, Subject subject, int32_t index) {
    switch (subject) {
    case SUBJECT_SCENE: return scene_runs(t, index);
    case SUBJECT_RESPONSE: return counter_of(t, ITEM_RESPONSE, index, RESPONSE_CHOSEN);
    case SUBJECT_OFFER: return counter_of(t, ITEM_RESPONSE, index, RESPONSE_OFFERED);
    case SUBJECT_PASSAGE: return counter_of(t, ITEM_PASSAGE, index, 0);
    case SUBJECT_SIGNAL: return counter_of(t, ITEM_SIGNAL, index, 0);
    case SUBJECT_VARIANT: return counter_of(t, ITEM_VARIANT, index, 0);
    case SUBJECT_TEST: return counter_of(t, ITEM_TEST, index, TEST_WON);
    case SUBJECT_FAULT: return t->faults + index;
    case SUBJECT_ENDING: return t->endings + index;
    case SUBJECT_TRACKED: return t->tracked + index;
    default: return t->game + index;
    }
}

/* Keeps only the sets that some result has, in the order in which they are first met. */
static void record_sets(const Trace *t, Catalog *catalog) {
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autofree int32_t *set_of =
        graph_spread(&t->graph, catalog_count(catalog, ITEM_ASSUMPTION), sets);
    g_autofree int32_t *kept = g_new0(int32_t, sets->len);
    AssumptionUse *assumption_use = catalog_add_assumption_use(catalog);
    for (Subject subject = 0; subject < SUBJECTS; subject++) {
        for (int32_t i = 0; i < catalog_subjects(catalog, subject); i++) {
            int32_t set = set_of[subject_node(t, subject, i)];
            if (set && !kept[set]) kept[set] = assumption_use->set_count++;
            assumption_use->set_of[subject][i] = kept[set];
        }
    }
    size_t size = assumption_use->set_size;
    assumption_use->sets = arena_alloc(catalog->arena, (size_t)assumption_use->set_count * size);
    for (guint set = 1; set < sets->len; set++)
        if (kept[set])
            memcpy(assumption_use->sets + (size_t)kept[set] * size,
                   g_bytes_get_data(sets->pdata[set], NULL), size);
}

static void add_nodes(Trace *t) {
    const Program *program = t->program;
    Graph *graph = &t->graph;
    graph_add(graph, catalog_count(t->catalog, ITEM_ASSUMPTION));
    t->runs = graph_add(graph, program->code_size);
    t->results = graph_add(graph, program->code_size);
    t->begins = graph_add(graph, program->code_size);
    t->gives = graph_add(graph, program->code_size);
    t->slots = graph_add(graph, program->slot_count);
    t->counters = graph_add(graph, t->catalog->counter_count);
    t->endings = graph_add(graph, catalog_subjects(t->catalog, SUBJECT_ENDING));
    t->faults = graph_add(graph, program->script_count);
    t->tracked = graph_add(graph, catalog_subjects(t->catalog, SUBJECT_TRACKED));
    t->game = graph_add(graph, GAME_ASPECTS);
    t->any_scene = graph_add(graph, 1);
    t->removals = graph_add(graph, 1);
    t->text_buffer = graph_add(graph, 1);
    t->shared_lists = graph_add(graph, 1);
    t->story_seed = graph_add(graph, 1);
    t->referred = graph_add(graph, 1);
    t->returns = graph_add(graph, 1);
    t->gathered = graph_add(graph, 1);
    for (int32_t slot = 0; slot < program->slot_count; slot++)
        if (t->uses[slot] >= 0) depend(t, t->slots + slot, t->uses[slot]);
}

void trace_assumption_use(Program *program, const int32_t *uses) {
    g_autofree int32_t *script_at = g_new0(int32_t, (gsize)program->code_size);
    g_autofree Node *columns = g_new0(Node, (gsize)program->slot_count);
    g_autoptr(GHashTable) arrivals = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof(SlotQuery));
    Trace t = {program,
               program->catalog,
               uses,
               paths_new(program),
               graph_new(),
               .offers = NO_NODE,
               .script_at = script_at,
               .columns = columns,
               .arrivals = arrivals,
               .queries = queries,
               .arena = arena_new()};
    add_nodes(&t);
    trace_schedule(&t);
    trace_measures(&t);
    trace_code(&t);
    resolve_queries(&t);
    paths_link(&t.paths, &t.graph, t.runs, t.results, t.begins);
    record_sets(&t, program->catalog);
    arena_free(t.arena);
    graph_clear(&t.graph);
    paths_clear(&t.paths);
}
