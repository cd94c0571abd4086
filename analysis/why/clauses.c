/* Splits a condition into its clauses and reports on each: how often it held, how near it came, and
 * which statements change the variables that it reads. Such a statement is called a mover, as in
 * the JSON. */
#include "analysis/why/clauses.h"

#include "analysis/stats/odds.h"
#include "analysis/show/wording.h"
#include "analysis/why/movers.h"

#include <string.h>

enum { LABEL_WIDTH = 60 };

static const Column CLAUSES[] = {
    {"text", NULL, COLUMN_TEXT},          {"p_true", NULL, COLUMN_SHARE},
    {"p_true_low", NULL, COLUMN_SHARE},   {"p_true_high", NULL, COLUMN_SHARE},
    {"needed", NULL, COLUMN_FLAG},        {"asked", NULL, COLUMN_COUNT},
    {"held", NULL, COLUMN_COUNT},         {"games_asked", NULL, COLUMN_COUNT},
    {"games_held", NULL, COLUMN_COUNT},   {"value", NULL, COLUMN_TEXT},
    {"least", NULL, COLUMN_REAL},         {"most", NULL, COLUMN_REAL},
    {"closest", NULL, COLUMN_REAL},       {"against", NULL, COLUMN_REAL},
    {"closest_game", NULL, COLUMN_INDEX}, {"condition", NULL, COLUMN_TEXT},
    {"scene", NULL, COLUMN_TEXT},         {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},         {0},
};

static const Column MOVERS[] = {
    {"clause", NULL, COLUMN_INDEX},
    {"variable", NULL, COLUMN_TEXT},
    {"change", NULL, COLUMN_TEXT},
    {"amount", NULL, COLUMN_REAL},
    {"effect", NULL, COLUMN_TEXT},
    {"scene", NULL, COLUMN_TEXT},
    {"label", NULL, COLUMN_TEXT},
    {"id", NULL, COLUMN_TEXT},
    {"games", NULL, COLUMN_COUNT},
    {"games_at_most", NULL, COLUMN_COUNT},
    {"gain", NULL, COLUMN_REAL},
    {"gain_low", NULL, COLUMN_REAL},
    {"gain_high", NULL, COLUMN_REAL},
    {"loss", NULL, COLUMN_REAL},
    {"loss_low", NULL, COLUMN_REAL},
    {"loss_high", NULL, COLUMN_REAL},
    {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},
    {0},
};

static const char *const CHANGES[] = {[WRITE_SETS] = "sets",
                                      [WRITE_RAISES] = "raises",
                                      [WRITE_LOWERS] = "lowers",
                                      [WRITE_CHANGES] = "changes"};

static const char *const EFFECTS[] = {"helps", "unknown", "hinders"};

/* A part, and the truth that the link needs of it. */
typedef struct {
    int32_t part;
    bool truth;
} NeededTruth;

/* The same need, of the part within any `not`s. */
static NeededTruth within_nots(const StoryGraph *graph, NeededTruth need) {
    while (graph->parts[need.part].kind == PART_NOT)
        need = (NeededTruth){need.part + 1, !need.truth};
    return need;
}

/* The sides of a comparison */

/* A clause as it reads with the value that moves on the left. */
typedef struct {
    const char *value;
    PartKind kind;
    bool mirrored;
} Sides;

static bool is_numeral(const char *text) {
    char *end;
    g_ascii_strtod(text, &end);
    return end != text && !*end;
}

static bool is_name(const char *text) {
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (*at != '_' && *at != '.' && !g_unichar_isalnum(g_utf8_get_char(at))) return false;
    return *text && !is_numeral(text);
}

static PartKind mirror(PartKind kind) {
    switch (kind) {
    case PART_LESS: return PART_GREATER;
    case PART_AT_MOST: return PART_AT_LEAST;
    case PART_GREATER: return PART_LESS;
    case PART_AT_LEAST: return PART_AT_MOST;
    default: return kind;
    }
}

static Sides sides_of(const ConditionPart *clause, bool mirrored) {
    if (mirrored) return (Sides){clause->right, mirror(clause->kind), true};
    return (Sides){*clause->left ? clause->left : clause->text, clause->kind, false};
}

static Sides usual_sides(const ConditionPart *clause) {
    return sides_of(clause, clause->kind != PART_TRUTH && is_numeral(clause->left));
}

/* The truth of a call or of a list's test is no number that an author would know. */
static bool has_value(Sides sides) {
    return sides.kind == PART_TRUTH ? is_name(sides.value) : !is_numeral(sides.value);
}

static NearMiss nearest_of(const WatchedBatch *batch, NeededTruth need, Sides sides) {
    NearMiss nearest = batch->condition_tally->parts[need.part].nearest[need.truth];
    return sides.mirrored ? (NearMiss){nearest.gap, nearest.right, nearest.left, nearest.game}
                          : nearest;
}

/* 1 if a higher value serves the need, -1 if a lower one does, and 0 if that is not known. */
static int lean_of(Sides sides, bool truth, NearMiss nearest) {
    int up = truth ? 1 : -1;
    if (sides.kind == PART_LESS || sides.kind == PART_AT_MOST) return -up;
    if (sides.kind != PART_EQUAL && sides.kind != PART_UNEQUAL) return up;
    return (nearest.left < nearest.right) - (nearest.left > nearest.right);
}

/* Whether a write helps the clause towards the truth that is needed. That is known only where the
 * variable is one whole side of the clause, though the clause may call it by another name, as with
 * a count of visits. */
static WriteEffect effect_of(const WatchedBatch *batch, NeededTruth need,
                             const StoryVariable *variable, const VariableWrite *write) {
    const ConditionPart *clause = &watched_graph(batch)->parts[need.part];
    Sides sides = sides_of(clause, !g_ascii_strcasecmp(clause->right, variable->name));
    bool is_sole = clause->variables.count == 1 &&
                   (sides.kind == PART_TRUTH || is_numeral(clause->right)) && is_name(sides.value);
    if (!is_sole && g_ascii_strcasecmp(sides.value, variable->name) != 0) return EFFECT_UNKNOWN;
    NearMiss nearest = nearest_of(batch, need, sides);
    const char *other = sides.mirrored ? clause->left : clause->right;
    if (is_numeral(other)) nearest.right = g_ascii_strtod(other, NULL);
    if (write->kind == WRITE_SETS) {
        if (isnan(write->amount) || (sides.kind != PART_TRUTH && isnan(nearest.right)))
            return EFFECT_UNKNOWN;
        return part_holds(sides.kind, write->amount, nearest.right) == need.truth ? EFFECT_HELPS
                                                                                  : EFFECT_HINDERS;
    }
    int lean = lean_of(sides, need.truth, nearest);
    if (!lean || write->kind == WRITE_CHANGES) return EFFECT_UNKNOWN;
    return (lean > 0) == (write->kind == WRITE_RAISES) ? EFFECT_HELPS : EFFECT_HINDERS;
}

/* Tables */

/* Where the code does not show which way a mover works, play does. */
static WriteEffect measured_effect(const WatchedBatch *batch, NeededTruth need,
                                   const Mover *mover) {
    if (fabs(mover->push) > 0)
        return (mover->push > 0) == need.truth ? EFFECT_HELPS : EFFECT_HINDERS;
    double net = mover->gain.value - mover->loss.value;
    if (!isnan(mover->push) || !(fabs(net) > 0)) return EFFECT_UNKNOWN;
    VariableWrite shift = {.kind = net > 0 ? WRITE_RAISES : WRITE_LOWERS};
    return effect_of(batch, need, mover->variable, &shift);
}

/* Those that did most come first, and then those that would help. */
static int compare_movers(gconstpointer left, gconstpointer right) {
    const Mover *one = left, *other = right;
    double ahead = mover_size(one) - mover_size(other);
    if (ahead != 0) return ahead > 0 ? -1 : 1;
    if (one->effect != other->effect) return (int)one->effect - (int)other->effect;
    if (one->is_lead != other->is_lead) return other->is_lead - one->is_lead;
    int by_player = (other->write.origin.response >= 0) - (one->write.origin.response >= 0);
    return by_player
               ? by_player
               : (one->games.least < other->games.least) - (one->games.least > other->games.least);
}

static const char *scene_name(const WatchedBatch *batch, int32_t scene) {
    return scene < 0 ? "" : catalog_item(batch->results->catalog, ITEM_SCENE, scene)->id;
}

static void add_mover(Table *movers, const WatchedBatch *batch, int row, const Mover *mover) {
    const VariableWrite *write = &mover->write;
    int32_t index = write->origin.response;
    const Item *response =
        index < 0 ? NULL : catalog_item(batch->results->catalog, ITEM_RESPONSE, index);
    table_add_number(movers, row);
    table_add_text(movers, mover->variable->name);
    table_add_text(movers, CHANGES[write->kind]);
    table_add_number(movers, write->amount);
    table_add_text(movers, EFFECTS[mover->effect]);
    table_add_text(movers, scene_name(batch, write->origin.scene));
    table_add_text(movers, response ? response->text : "");
    table_add_text(movers, response ? response->id : "");
    table_add_number(movers, (double)mover->games.least);
    table_add_number(movers, (double)mover->games.most);
    table_add_estimate(movers, mover->gain);
    table_add_estimate(movers, mover->loss);
    table_add_text(movers, write->origin.file);
    table_add_number(movers, write->origin.line);
}

/* An array of Mover. */
static GArray *movers_of(const WatchedBatch *batch, NeededTruth need) {
    const StoryGraph *graph = watched_graph(batch);
    Indices variables = graph->parts[need.part].variables;
    GArray *movers = g_array_new(FALSE, FALSE, sizeof(Mover));
    for (int32_t i = 0; i < variables.count; i++) {
        const StoryVariable *variable = &graph->variables[variables.at[i]];
        for (int32_t nth = 0; nth < variable->write_count; nth++) {
            VariableWrite write = variable->writes[nth];
            if (write.origin.scene < 0) continue;
            Mover mover = mover_new(variable, write, watched_games_at(batch, write.address));
            g_array_append_val(movers, mover);
        }
        movers_measure(movers, batch, need.part, variables.at[i]);
    }
    for (guint i = 0; i < movers->len; i++) {
        Mover *mover = &g_array_index(movers, Mover, i);
        mover->effect = effect_of(batch, need, mover->variable, &mover->write);
        if (mover->effect == EFFECT_UNKNOWN) mover->effect = measured_effect(batch, need, mover);
        mover->is_lead = mover->effect == EFFECT_UNKNOWN && !mover->games.most &&
                         !batch->condition_tally->parts[need.part].games[need.truth];
    }
    return movers;
}

static void add_movers(Table *table, const WatchedBatch *batch, int row, NeededTruth need) {
    g_autoptr(GArray) movers = movers_of(batch, need);
    g_array_sort(movers, compare_movers);
    for (guint i = 0; i < movers->len; i++)
        add_mover(table, batch, row, &g_array_index(movers, Mover, i));
}

static Estimate odds_of_holding(const WatchedBatch *batch, const PartRecord *record) {
    uint64_t career = (uint64_t)batch->results->options->career;
    Ratio ratio = {.games = (record->games_asked + career - 1) / career};
    for (int group = 0; group < TALLY_GROUPS; group++) {
        ratio.hits[group] = record->held[group];
        ratio.trials[group] = record->asked[group];
    }
    return estimate_ratio(&ratio);
}

static void add_nearest_miss(Table *table, const WatchedBatch *batch, NeededTruth need) {
    const PartRecord *record = &batch->condition_tally->parts[need.part];
    Sides sides = usual_sides(&watched_graph(batch)->parts[need.part]);
    NearMiss nearest = nearest_of(batch, need, sides);
    bool ranged = has_value(sides) && !sides.mirrored && record->least <= record->most;
    bool missed = has_value(sides) && !record->games[need.truth] && !isnan(nearest.left);
    table_add_text(table, sides.value);
    table_add_number(table, ranged ? record->least : (double)NAN);
    table_add_number(table, ranged ? record->most : (double)NAN);
    table_add_number(table, missed ? nearest.left : (double)NAN);
    table_add_number(table, missed && sides.kind != PART_TRUTH ? nearest.right : (double)NAN);
    table_add_number(table, missed ? (double)nearest.game : (double)NAN);
}

/* A clause is shown with its `not`, as the author wrote it. */
static void add_clause(ClauseTables *tables, const WatchedBatch *batch, NeededTruth shown) {
    const StoryGraph *graph = watched_graph(batch);
    const ConditionPart *part = &graph->parts[shown.part];
    const PartRecord *record = &batch->condition_tally->parts[shown.part];
    Table *table = tables->clauses;
    add_movers(tables->movers, batch, table_rows(table), within_nots(graph, shown));
    int32_t inner = within_nots(graph, shown).part;
    g_array_append_val(tables->parts, inner);
    table_add_text(table, part->text);
    table_add_estimate(table, odds_of_holding(batch, record));
    table_add_number(table, shown.truth);
    table_add_number(table, (double)sum_of_groups(record->asked));
    table_add_number(table, (double)sum_of_groups(record->held));
    table_add_number(table, (double)record->games_asked);
    table_add_number(table, (double)record->games[true]);
    add_nearest_miss(table, batch, within_nots(graph, shown));
    const ConditionPart *whole = &graph->parts[graph->conditions[part->condition].part];
    table_add_text(table, whole->text);
    table_add_text(table, scene_name(batch, whole->origin.scene));
    table_add_text(table, whole->origin.file);
    table_add_number(table, whole->origin.line);
}

static uint64_t times_failed(const WatchedBatch *batch, int32_t part) {
    const PartRecord *record = &batch->condition_tally->parts[part];
    return sum_of_groups(record->asked) - sum_of_groups(record->held);
}

/* A rival that never won is left out. */
static void add_clauses(ClauseTables *tables, const WatchedBatch *batch, NeededTruth need) {
    const StoryGraph *graph = watched_graph(batch);
    NeededTruth inner = within_nots(graph, need);
    const ConditionPart *part = &graph->parts[inner.part];
    if (part_is_clause(part) && (!part->loss || times_failed(batch, inner.part)))
        add_clause(tables, batch, need);
    for (int32_t own = inner.part + 1; own < part->end; own = graph->parts[own].end)
        add_clauses(tables, batch, (NeededTruth){own, inner.truth});
}

ClauseTables clause_tables_new(void) {
    return (ClauseTables){table_new(CLAUSES), table_new(MOVERS),
                          g_array_new(FALSE, FALSE, sizeof(int32_t))};
}

void clause_tables_add(ClauseTables *tables, const WatchedBatch *batch, int32_t condition,
                       bool sense) {
    add_clauses(tables, batch,
                (NeededTruth){watched_graph(batch)->conditions[condition].part, sense});
}

/* Changes in words */

/* Ink counts visits by itself. The story graph names such a count by one of these phrases and the
 * knot or label, but an author thinks only of going there. Returns that knot or label, or NULL for
 * an ordinary variable. */
static const char *visited_place(const char *variable) {
    static const char *const PHRASES[] = {"visits to ", "the turn of the last visit to "};
    for (size_t i = 0; i < G_N_ELEMENTS(PHRASES); i++)
        if (g_str_has_prefix(variable, PHRASES[i])) return variable + strlen(PHRASES[i]);
    return NULL;
}

char *mover_describe(const char *label, const char *scene, const char *change, const char *variable,
                     double amount) {
    GString *text = g_string_new(NULL);
    g_autofree char *fitted = text_fitted(label, LABEL_WIDTH);
    if (*fitted) g_string_append_printf(text, "\"%s\" in ", fitted);
    const char *visited = visited_place(variable);
    if (visited && !*fitted && g_str_equal(visited, scene))
        g_string_append_printf(text, "Entering %s counts as a visit", scene);
    else if (visited)
        g_string_append_printf(text, "%s leads to %s", scene, visited);
    else
        g_string_append_printf(text, "%s %s %s", scene, change, variable);
    if (!visited && !isnan(amount))
        g_string_append_printf(text, " %s %s",
                               g_str_equal(change, CHANGES[WRITE_SETS]) ? "to" : "by",
                               say_exactly(amount).text);
    return g_string_free(text, FALSE);
}

/* Whether the value that a clause measures is just the count of visits to a knot or label. */
static bool counts_visits(const StoryGraph *graph, const ConditionPart *clause, Sides sides) {
    if (clause->variables.count != 1 || !is_name(sides.value)) return false;
    const char *visited = visited_place(graph->variables[clause->variables.at[0]].name);
    return visited && g_str_has_suffix(visited, sides.value);
}

/* Which clauses kept a condition from the truth that was needed */

static void begin_sentence(GString *text) {
    if (text->len) g_string_append_c(text, ' ');
}

/* Names the write that is likeliest to help the clause, and says why it did not. */
static void blame_movers(const WatchedBatch *batch, NeededTruth need, GString *text) {
    g_autoptr(GArray) movers = movers_of(batch, need);
    const Mover *best = NULL;
    int untried = 0;
    bool hindered = false;
    for (guint i = 0; i < movers->len; i++) {
        const Mover *mover = &g_array_index(movers, Mover, i);
        hindered |= mover->effect != EFFECT_HELPS && mover->games.most;
        if (mover->effect != EFFECT_HELPS && !mover->is_lead) continue;
        untried += !mover->games.most;
        if (!best || mover->games.least > best->games.least ||
            (mover->games.least == best->games.least && compare_movers(mover, best) < 0))
            best = mover;
    }
    if (!best) return;
    const StoryPlace *origin = &best->write.origin;
    begin_sentence(text);
    const Catalog *catalog = batch->results->catalog;
    const char *label =
        origin->response < 0 ? "" : catalog_item(catalog, ITEM_RESPONSE, origin->response)->text;
    g_autofree char *change = mover_describe(label, scene_name(batch, origin->scene),
                                             CHANGES[best->write.kind], best->variable->name, NAN);
    g_string_append(text, change);
    g_autofree char *place = say_place(origin->file, origin->line);
    if (*origin->file) g_string_append_printf(text, " at %s", place);
    if (best->effect == EFFECT_UNKNOWN) g_string_append(text, ", which might help");
    if (best->games.most)
        g_string_append(text, hindered || best->variable->slots > 1
                                  ? ", but that was never in effect when the condition was checked."
                                  : ", but never before the condition was checked.");
    else if (untried > 1)
        g_string_append_printf(text, ", but no game got there, or to %d other such place%s.",
                               untried - 1, plural(untried - 1));
    else
        g_string_append(text, ", but no game got there.");
}

static void blame_clause(const WatchedBatch *batch, NeededTruth shown, GString *text) {
    const StoryGraph *graph = watched_graph(batch);
    NeededTruth need = within_nots(graph, shown);
    const PartRecord *record = &batch->condition_tally->parts[need.part];
    Sides sides = usual_sides(&graph->parts[need.part]);
    NearMiss nearest = nearest_of(batch, need, sides);
    bool is_whole = graph->parts[shown.part].parent < 0;
    bool measured = has_value(sides) && !isnan(nearest.left) &&
                    (sides.kind == PART_TRUTH || !isnan(nearest.right));
    if (!is_whole || measured) begin_sentence(text);
    if (!is_whole)
        g_string_append_printf(text, "\"%s\" %s held%s", graph->parts[shown.part].text,
                               shown.truth ? "never" : "always", measured ? ": " : ".");
    if (!measured) {
        blame_movers(batch, need, text);
        return;
    }
    if (is_whole) g_string_append(text, "At those times, ");
    bool still = !sides.mirrored && record->least == record->most;
    const ConditionPart *clause = &graph->parts[need.part];
    if (still && nearest.left == 0 && counts_visits(graph, clause, sides))
        g_string_append_printf(text, "%s had not been visited", sides.value);
    else if (still && sides.kind == PART_TRUTH && (nearest.left == 0 || nearest.left == 1))
        g_string_append_printf(text, "%s was always %s", sides.value,
                               nearest.left == 0 ? "false" : "true");
    else if (still)
        g_string_append_printf(text, "%s was always %s", sides.value,
                               say_exactly(nearest.left).text);
    else
        g_string_append_printf(text, "%s came no closer than %s", sides.value,
                               say_exactly(nearest.left).text);
    if (sides.kind != PART_TRUTH && !sides.mirrored && !is_numeral(clause->right))
        g_string_append_printf(text, ", against %s", say_exactly(nearest.right).text);
    g_string_append_c(text, '.');
    if (still) blame_movers(batch, need, text);
}

/* Explains an `and` that never held though each of its parts did at times, or an `or` that never
 * failed though each of its parts did. It names a pair that never did so together, if there is
 * one. */
static void blame_timing(const WatchedBatch *batch, NeededTruth need, GString *text) {
    const StoryGraph *graph = watched_graph(batch);
    const ConditionPart *parts = graph->parts;
    const PartRecord *records = batch->condition_tally->parts;
    const char *did = need.truth ? "held" : "failed";
    int32_t whole = graph->conditions[parts[need.part].condition].part;
    int32_t end = MIN(parts[need.part].end, whole + PAIRED_PARTS);
    begin_sentence(text);
    for (int32_t one = need.part + 1; one < end; one = parts[one].end) {
        for (int32_t other = parts[one].end; other < end; other = parts[other].end) {
            if (!records[one].games[need.truth] || !records[other].games[need.truth] ||
                records[one].together[need.truth][need.truth] >> (other - whole) & 1)
                continue;
            g_string_append_printf(text, "\"%s\" and \"%s\" each %s at times, but never together.",
                                   parts[one].text, parts[other].text, did);
            return;
        }
    }
    if (need.part == whole)
        g_string_append_printf(text, "Each part %s at times, but never all together.", did);
    else
        g_string_append_printf(text, "Each part of \"%s\" %s at times, but never all together.",
                               parts[need.part].text, did);
}

static void blame(const WatchedBatch *batch, NeededTruth shown, GString *text) {
    const StoryGraph *graph = watched_graph(batch);
    NeededTruth need = within_nots(graph, shown);
    const ConditionPart *part = &graph->parts[need.part];
    if (part_is_clause(part)) {
        blame_clause(batch, shown, text);
        return;
    }
    bool found = false, all_asked = true;
    for (int32_t own = need.part + 1; own < part->end; own = graph->parts[own].end) {
        const PartRecord *record = &batch->condition_tally->parts[own];
        all_asked &= record->games_asked > 0;
        if (!record->games_asked || record->games[need.truth]) continue;
        blame(batch, (NeededTruth){own, need.truth}, text);
        found = true;
    }
    if (!found && all_asked) blame_timing(batch, need, text);
}

static int compare_losses(gconstpointer left, gconstpointer right, gpointer batch) {
    uint64_t one = times_failed(batch, *(const int32_t *)left);
    uint64_t other = times_failed(batch, *(const int32_t *)right);
    return (one < other) - (one > other);
}

/* Names the rivals that won most often. False if the condition is no contest. */
static bool blame_rivals(const WatchedBatch *batch, int32_t whole, GString *text) {
    enum { MOST_NAMED = 3 };
    const ConditionPart *parts = watched_graph(batch)->parts;
    g_autoptr(GArray) losses = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t part = whole; part < parts[whole].end; part++)
        if (parts[part].loss && times_failed(batch, part)) g_array_append_val(losses, part);
    if (!losses->len) return false;
    g_array_sort_with_data(losses, compare_losses, (gpointer)batch);
    g_string_append(text, "It was eligible, but lost");
    for (guint i = 0; i < MIN(losses->len, MOST_NAMED); i++)
        g_string_append_printf(text, "%s %s", i ? "; and" : "",
                               parts[g_array_index(losses, int32_t, i)].loss);
    g_string_append(text, losses->len > MOST_NAMED ? "; and to others." : ".");
    return true;
}

char *clauses_blame(const WatchedBatch *batch, int32_t condition, bool sense) {
    GString *text = g_string_new(NULL);
    int32_t whole = watched_graph(batch)->conditions[condition].part;
    if (!batch->condition_tally->parts[whole].games[sense] &&
        !(sense && blame_rivals(batch, whole, text)))
        blame(batch, (NeededTruth){whole, sense}, text);
    return g_string_free(text, FALSE);
}
