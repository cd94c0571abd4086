/* Finds the settings (params, assumptions, the calendar, and the variables and scenes that a
 * story's host could set or start) that a proof takes at their present values, by backward slicing
 * on a dependence graph. A dead point depends on the blocked edges before it, an edge on what its
 * test reads, and a variable on all its assignments, dead or not. A param counts for the whole of
 * its line, so this errs on the side of naming too many. */
#include "scenes/check/proof/prover.h"

enum { MOST_NAMED = 4, CALENDAR = 0, HOST_STARTING = 1, MANIFEST_CODE = 2, FIRST_ASSUMPTION = 3 };

typedef struct SettingDependence {
    GPtrArray *params;  /* a ParamUse of each; they are the sources after the assumptions */
    GArray *host_cells; /* the last sources */
    int32_t first_param, first_host_cell, sources;
    int32_t *set_of; /* by node: the sources, and then the points */
    GPtrArray *sets;
} SettingDependence;

typedef struct {
    Prover *prover;
    Graph graph;
    Node points, cells;
    Node tests;        /* for each cell, all that test it */
    Node *versions;    /* for each scratch slot, all that may have filled it last */
    bool *was_read;    /* for each scratch slot: it has been read since it was last filled */
    GHashTable *lines; /* the nodes of lines that use a param, by "line file" */
} DependenceBuilder;

static void link_line(DependenceBuilder *t, Node node, const char *file, int32_t line) {
    if (!g_hash_table_size(t->lines)) return;
    g_autofree char *key = g_strdup_printf("%d %s", line, file);
    gpointer found;
    if (g_hash_table_lookup_extended(t->lines, key, NULL, &found))
        graph_link(&t->graph, node, GPOINTER_TO_INT(found));
}

static void link_read(DependenceBuilder *t, Node node, int32_t cell, const LocalFacts *facts) {
    if (cell < 0) return;
    const LocalFact *fact = facts_find(facts, cell, ALWAYS);
    if (fact)
        graph_link(&t->graph, node, fact->since < 0 ? t->tests + cell : t->points + fact->since);
    if (fixpoint_life(t->prover->fixpoint, cell) != SLOT_SCRATCH) {
        graph_link(&t->graph, node, t->cells + cell);
        return;
    }
    graph_link(&t->graph, node, t->versions[cell]);
    t->was_read[cell] = true;
}

static void link_offers(DependenceBuilder *t, const Menu *menu, Node node,
                        const LocalFacts *facts) {
    const Program *program = t->prover->program;
    const Fixpoint *fixpoint = t->prover->fixpoint;
    for (int32_t i = menu->first_offer; i < menu->first_offer + menu->offer_count; i++) {
        const Offer *offer = &program->offers[i];
        if (clause_is_always(offer->guard)) continue;
        const Item *response =
            catalog_item(program->catalog, ITEM_RESPONSE, program->offer_notes[i].response);
        int32_t point = cfg_point(&fixpoint->cfg, POINT_OFFERED, i);
        link_line(t, t->points + point, response->file, response->line);
        link_read(t, t->points + point, offer->guard.slot, facts);
        /* What is learnt from a guard is put down to its menu. */
        if (fixpoint->reached[point]) graph_link(&t->graph, node, t->points + point);
    }
}

static void link_instruction(DependenceBuilder *t, int32_t address, const LocalFacts *facts) {
    const Program *program = t->prover->program;
    const Instruction *at = &program->code[address];
    Effect effect = cfg_effect(&t->prover->fixpoint->cfg, address);
    Node node = t->points + address;
    link_line(t, node, program->sites[address].file, program->sites[address].line);
    SourceLine caller = program->sites[address].caller;
    if (program->debug_info->has_host && caller.line) link_line(t, node, caller.file, caller.line);
    for (int32_t i = 0; i < effect.read_count; i++) {
        link_read(t, node, effect.reads[i], facts);
        if (effect.reads[i] >= 0 && (effect.jumps || at->op == OP_LESS || at->op == OP_AT_MOST))
            graph_link(&t->graph, t->tests + effect.reads[i], node);
    }
    if (effect.jumps && program->debug_info->in_manifest[address] && !prover_trusts_host(t->prover))
        graph_link(&t->graph, node, MANIFEST_CODE);
    if (at->op == OP_TRIGGER) graph_link(&t->graph, node, CALENDAR);
    if (at->op == OP_MENU) link_offers(t, &program->menus[at->a], node, facts);
}

static void link_code(DependenceBuilder *t) {
    Fixpoint *fixpoint = t->prover->fixpoint;
    LocalFacts facts = {0};
    for (int32_t address = 0; address < fixpoint->program->code_size; address++) {
        if (fixpoint->reached[address]) {
            if (fixpoint->cfg.block_starts[address]) fixpoint_facts_at(fixpoint, address, &facts);
            fixpoint->address = address;
            link_instruction(t, address, &facts);
            transfer_instruction(fixpoint, &facts);
        }
        int32_t slot = cfg_effect(&fixpoint->cfg, address).writes;
        if (fixpoint_life(fixpoint, slot) != SLOT_SCRATCH) continue;
        if (t->was_read[slot] || t->versions[slot] == NO_NODE)
            t->versions[slot] = graph_add(&t->graph, 1);
        t->was_read[slot] = false;
        graph_link(&t->graph, t->versions[slot], t->points + address);
    }
}

static void link_dead(DependenceBuilder *t, int32_t point) {
    const Prover *prover = t->prover;
    int32_t index;
    PointKind kind = cfg_kind(&prover->fixpoint->cfg, point, &index);
    EACH_LINKED(&prover->predecessors, point, from)
    if (kind != POINT_OFFERED || !prover->fixpoint->reached[from])
        graph_link(&t->graph, t->points + point, t->points + from);
    if (kind != POINT_BEGUN || !cfg_in_deck(&prover->fixpoint->cfg, index)) return;
    int32_t routine = prover->program->deck.rules[index + 1].weigh;
    if (routine != NO_ROUTINE)
        graph_link(&t->graph, t->points + point,
                   t->points + cfg_routine_end(&prover->fixpoint->cfg, routine) - 1);
}

static void link_params(DependenceBuilder *t, const SettingDependence *dependence,
                        GHashTable *sources) {
    const Fixpoint *fixpoint = t->prover->fixpoint;
    const DebugInfo *debug_info = fixpoint->program->debug_info;
    for (const ParamUse *use = debug_info->param_uses;
         use < debug_info->param_uses + debug_info->param_use_count; use++) {
        Node source =
            dependence->first_param + GPOINTER_TO_INT(g_hash_table_lookup(sources, use->name)) - 1;
        if (use->weighs >= 0 &&
            fixpoint->reached[cfg_point(&fixpoint->cfg, POINT_ADMITTED, use->weighs)])
            graph_link(&t->graph,
                       t->points + cfg_point(&fixpoint->cfg, POINT_ADMITTED, use->weighs), source);
        char *key = g_strdup_printf("%d %s", use->line, use->file);
        Node line = GPOINTER_TO_INT(g_hash_table_lookup(t->lines, key));
        if (!line) line = graph_add(&t->graph, 1);
        g_hash_table_insert(t->lines, key, GINT_TO_POINTER(line));
        graph_link(&t->graph, line, source);
    }
}

static void link_host(DependenceBuilder *t, const SettingDependence *dependence) {
    const Prover *prover = t->prover;
    const Program *program = prover->program;
    for (int32_t i = FIRST_ASSUMPTION; i < dependence->first_param; i++)
        graph_link(&t->graph,
                   t->cells + program->debug_info->assumption_slots[i - FIRST_ASSUMPTION], i);
    for (guint i = 0; i < dependence->host_cells->len; i++)
        graph_link(&t->graph, t->cells + g_array_index(dependence->host_cells, int32_t, i),
                   dependence->first_host_cell + (int32_t)i);
    for (int32_t script = 0; script < program->script_count; script++) {
        int32_t begun = cfg_point(&prover->fixpoint->cfg, POINT_BEGUN, script);
        if (prover->host_starts[script] && prover_rules_out(prover, PROOF_OF_SCENE, script))
            graph_link(&t->graph, t->points + begun, HOST_STARTING);
    }
}

bool cell_is_ever_assigned(const Prover *prover, int32_t cell) {
    int32_t given_at = prover->fixpoint->cells[cell].given_at;
    EACH_LINKED(&prover->writers, cell, writer) if (writer != given_at) return true;
    return cell < SLOTS_FIXED;
}

bool cell_is_left_to_host(const Prover *prover, int32_t cell) {
    const Program *program = prover->program;
    if (!prover_trusts_host(prover) || cell == NO_CELL || cell >= program->slot_count) return false;
    for (int32_t i = 0; i < catalog_count(program->catalog, ITEM_ASSUMPTION); i++)
        if (program->debug_info->assumption_slots[i] == cell) return false;
    return program->debug_info->host_sets[cell] && program->debug_info->names[cell] &&
           !program->debug_info->accounts[cell];
}

static bool is_trusted_account(const Prover *prover, int32_t cell) {
    return prover_trusts_host(prover) && prover->program->debug_info->accounts[cell];
}

/* Puts the name first, so that it is never among those that are summed up. A call is an account
 * both by its line and by its slot, but is named once. */
static void add_account(GPtrArray *names, const char *of_what) {
    g_autofree char *name = g_strdup_printf("what the manifest says of %s", of_what);
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_insert(names, 0, g_steal_pointer(&name));
}

static SettingDependence *settings_new(Prover *prover) {
    const Program *program = prover->program;
    const Cfg *cfg = &prover->fixpoint->cfg;
    SettingDependence *dependence = g_new(SettingDependence, 1);
    *dependence =
        (SettingDependence){g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(int32_t)),
                            FIRST_ASSUMPTION + catalog_count(program->catalog, ITEM_ASSUMPTION),
                            .sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    g_autoptr(GHashTable) sources = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t i = 0; i < program->debug_info->param_use_count; i++) {
        gpointer name = (gpointer)program->debug_info->param_uses[i].name;
        if (g_hash_table_contains(sources, name)) continue;
        g_ptr_array_add(dependence->params, &program->debug_info->param_uses[i]);
        g_hash_table_insert(sources, name, GUINT_TO_POINTER(dependence->params->len));
    }
    for (int32_t cell = 0; cell < program->slot_count; cell++)
        if (cell_is_left_to_host(prover, cell) || is_trusted_account(prover, cell))
            g_array_append_val(dependence->host_cells, cell);
    dependence->first_host_cell = dependence->first_param + (int32_t)dependence->params->len;
    dependence->sources = dependence->first_host_cell + (int32_t)dependence->host_cells->len;

    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree Node *versions = g_new(Node, (gsize)program->slot_count);
    g_autofree bool *was_read = g_new0(bool, (gsize)program->slot_count);
    for (int32_t slot = 0; slot < program->slot_count; slot++) versions[slot] = NO_NODE;
    DependenceBuilder t = {prover, graph_new(), .versions = versions, .was_read = was_read,
                           .lines = lines};
    graph_add(&t.graph, dependence->sources);
    t.points = graph_add(&t.graph, cfg->point_count);
    t.cells = graph_add(&t.graph, cfg->cell_count);
    t.tests = graph_add(&t.graph, cfg->cell_count);
    link_params(&t, dependence, sources);
    if (prover_trusts_host(prover)) link_host(&t, dependence);
    for (int32_t slot = SLOT_YEAR; slot <= SLOT_SEASON; slot++)
        graph_link(&t.graph, t.cells + slot, CALENDAR);
    for (int32_t cell = 0; cell < cfg->cell_count; cell++)
        EACH_LINKED(&prover->writers, cell, writer)
    graph_link(&t.graph, t.cells + cell, t.points + writer);
    for (int32_t point = 0; point < cfg->point_count; point++)
        if (!prover->fixpoint->reached[point]) link_dead(&t, point);
    link_code(&t);
    dependence->set_of = graph_spread(&t.graph, dependence->sources, dependence->sets);
    graph_clear(&t.graph);
    return dependence;
}

void settings_free(SettingDependence *dependence) {
    if (!dependence) return;
    g_ptr_array_unref(dependence->params);
    g_array_unref(dependence->host_cells);
    g_ptr_array_unref(dependence->sets);
    g_free(dependence->set_of);
    g_free(dependence);
}

static bool depends_on(const SettingDependence *dependence, const int32_t *points, guint count,
                       int32_t source) {
    for (guint i = 0; i < count; i++) {
        const uint8_t *bits = g_bytes_get_data(
            dependence->sets->pdata[dependence->set_of[dependence->sources + points[i]]], NULL);
        if (bits[source / 8] >> source % 8 & 1) return true;
    }
    return false;
}

SettingsUsed settings_behind(Prover *prover, const int32_t *points, guint count) {
    if (!prover->dependence) prover->dependence = settings_new(prover);
    const SettingDependence *dependence = prover->dependence;
    SettingsUsed settings = {.on_host = prover_trusts_host(prover)};
    const DebugInfo *debug_info = prover->program->debug_info;
    g_autoptr(GPtrArray) set_by_both = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int32_t source = 0; source < dependence->sources; source++) {
        if (!depends_on(dependence, points, count, source)) continue;
        if (source == CALENDAR) {
            g_ptr_array_add(names, g_strdup("the calendar"));
        } else if (source == HOST_STARTING) {
            g_ptr_array_insert(names, 0,
                               g_strdup("the list of scenes that the game's own code starts"));
        } else if (source == MANIFEST_CODE) {
            settings.on_host = true;
            add_account(names, "the game's own code");
        } else if (source >= dependence->first_host_cell) {
            int32_t cell = g_array_index(dependence->host_cells, int32_t,
                                         source - dependence->first_host_cell);
            const char *name = debug_info->names[cell];
            if (debug_info->accounts[cell])
                add_account(names, debug_info->accounts[cell]);
            else if (cell_is_ever_assigned(prover, cell))
                g_ptr_array_add(
                    set_by_both,
                    g_strdup_printf("the variable %s (which the game's own code may set too)",
                                    name));
            else
                g_ptr_array_insert(
                    names, 0,
                    g_strdup_printf("the variable %s (which the story never sets)", name));
        } else if (source >= dependence->first_param) {
            const ParamUse *use = dependence->params->pdata[source - dependence->first_param];
            settings.on_host |= use->is_external || use->is_account || debug_info->has_host;
            settings.on_fallback |= use->is_external;
            /* These come first, so that they are never among those that are summed up. */
            if (use->is_external)
                g_ptr_array_insert(names, 0,
                                   g_strdup_printf("the fallback of the external %s", use->name));
            else if (use->is_account)
                add_account(names, use->name);
            else
                g_ptr_array_add(names, g_strdup_printf("the param %s", use->name));
        } else {
            const Item *item =
                catalog_item(prover->program->catalog, ITEM_ASSUMPTION, source - FIRST_ASSUMPTION);
            settings.on_guess |= (item->flags & ITEM_DEFAULT) != 0;
            g_ptr_array_add(names, g_strdup_printf("the assumption %s (%s)", item->id, item->text));
        }
    }
    g_ptr_array_extend_and_steal(names, g_steal_pointer(&set_by_both));
    if (!names->len && settings.on_host)
        g_ptr_array_add(names, g_strdup("what the game's own code does"));
    if (!names->len) return settings;
    GString *text = g_string_new("this rests on ");
    for (guint i = 0; i < names->len; i++) {
        bool sums_up = i == MOST_NAMED && i + 1 < names->len;
        g_string_append(text, !i ? "" : sums_up || i + 1 == names->len ? " and " : ", ");
        if (sums_up) {
            g_string_append_printf(text, "%u more settings", names->len - i);
            break;
        }
        g_string_append(text, names->pdata[i]);
    }
    g_string_append(text, names->len > 1 ? " as they are now" : " as it is now");
    settings.text = g_string_free(text, FALSE);
    return settings;
}
