/* Builds the tables of what players will see: lines, events, repeats and personas, and the words
 * that a game shows. The discovery curve is in curve.c. */
#include "analysis/stats/exposure.h"

static const Column LINES[] = {
    {"file", "File", COLUMN_TEXT},
    {"line", "Line", COLUMN_INDEX},
    {"scene", NULL, COLUMN_TEXT},
    {"kind", NULL, COLUMN_TEXT},
    {"games_seen", NULL, COLUMN_COUNT},
    {"p_seen", "Seen", COLUMN_SHARE},
    {"p_seen_low", "Low", COLUMN_SHARE},
    {"p_seen_high", "High", COLUMN_SHARE},
    {"per_game", "Per game", COLUMN_REAL},
    {"games_chosen", NULL, COLUMN_COUNT},
    {"p_chosen", "Chosen", COLUMN_SHARE},
    {"p_chosen_low", NULL, COLUMN_SHARE},
    {"p_chosen_high", NULL, COLUMN_SHARE},
    {"text", "Text", COLUMN_TEXT},
    {"words", NULL, COLUMN_REAL},
    {"built_in", NULL, COLUMN_FLAG},
    {"id", NULL, COLUMN_TEXT},
    {"line_id", NULL, COLUMN_TEXT},
    {0},
};

static const Column EVENTS[] = {
    {"event", "Event", COLUMN_TEXT},       {"name", "Scene", COLUMN_TEXT},
    {"follow_up", NULL, COLUMN_FLAG},      {"follow_ups", NULL, COLUMN_COUNT},
    {"runs", "Runs", COLUMN_COUNT},        {"games_seen", NULL, COLUMN_COUNT},
    {"p_seen", "Seen", COLUMN_SHARE},      {"p_seen_low", "Low", COLUMN_SHARE},
    {"p_seen_high", "High", COLUMN_SHARE}, {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},          {0},
};

static const Column REPEATS[] = {
    {"name", "Scene", COLUMN_TEXT},
    {"games_repeated", NULL, COLUMN_COUNT},
    {"p_repeat", "Repeats", COLUMN_SHARE},
    {"p_repeat_low", "Low", COLUMN_SHARE},
    {"p_repeat_high", "High", COLUMN_SHARE},
    {"runs_when_seen", "Runs", COLUMN_REAL},
    {"mean_gap", "Mean gap", COLUMN_REAL},
    {"shortest_gap", "Shortest", COLUMN_COUNT},
    {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},
    {0},
};

static const Column PERSONAS[] = {
    {"name", "Persona", COLUMN_TEXT},
    {"share", "Players", COLUMN_SHARE},
    {"games", "Games", COLUMN_COUNT},
    {"choices_per_game", "Choices", COLUMN_REAL},
    {"words_per_game", "Words", COLUMN_REAL},
    {"scenes_per_game", "Scenes", COLUMN_REAL},
    {"scenes_never_seen", "Unseen", COLUMN_COUNT},
    {"commonest_outcome", "Usual end", COLUMN_TEXT},
    {"commonest_outcome_share", "Share", COLUMN_SHARE},
    {"commonest_outcome_share_low", NULL, COLUMN_SHARE},
    {"commonest_outcome_share_high", NULL, COLUMN_SHARE},
    {0},
};

/* A passage's only counter, and a response's first, count the times that it was shown. */
static const ItemKind SHOWN[] = {ITEM_PASSAGE, ITEM_RESPONSE};
G_STATIC_ASSERT(RESPONSE_OFFERED == 0);

static const Estimate NO_ESTIMATE = {NAN, NAN, NAN};

static void add_line(Table *table, const Results *results, const Item *item, bool is_response) {
    const Tally *tally = results->tally;
    const Item *scene =
        item->scene < 0 ? NULL : catalog_item(results->catalog, ITEM_SCENE, item->scene);
    Count shown = tally_count(tally, item->counter);
    int32_t chosen = item->counter + RESPONSE_CHOSEN;
    table_add_text(table, item->file);
    table_add_number(table, item->line);
    table_add_text(table, scene ? scene->id : "");
    table_add_text(table, item->kind);
    table_add_number(table, (double)shown.games);
    table_add_estimate(table, odds_of_counter(results, item->counter));
    table_add_number(table, (double)shown.times / (double)tally_games(tally));
    table_add_number(table, is_response ? (double)tally_count(tally, chosen).games : (double)NAN);
    table_add_estimate(table, is_response ? odds_of_counter(results, chosen) : NO_ESTIMATE);
    table_add_text(table, item->text);
    table_add_number(table, item->words);
    table_add_number(table, ((item->flags | (scene ? scene->flags : 0)) & ITEM_BUILT_IN) != 0);
    table_add_text(table, item->id);
    table_add_text(table, item->line_id);
}

static void add_variants(Table *table, const Results *results) {
    if (results->tally->from_format_1) return;
    for (int32_t i = 0; i < catalog_count(results->catalog, ITEM_VARIANT); i++)
        add_line(table, results, catalog_item(results->catalog, ITEM_VARIANT, i), false);
}

Table *figures_variants(const Results *results) {
    Table *table = table_new(LINES);
    add_variants(table, results);
    return table;
}

Table *figures_lines(const Results *results) {
    Table *table = table_new(LINES);
    for (size_t kind = 0; kind < G_N_ELEMENTS(SHOWN); kind++)
        for (int32_t i = 0; i < catalog_count(results->catalog, SHOWN[kind]); i++)
            add_line(table, results, catalog_item(results->catalog, SHOWN[kind], i),
                     SHOWN[kind] == ITEM_RESPONSE);
    add_variants(table, results);
    table_sort(table, "line", NULL);
    table_sort(table, "file", NULL);
    table_sort(table, "built_in", NULL);
    return table;
}

static void add_event_scene(Table *table, const Results *results, const Item *event,
                            const Item *scene, guint follow_ups) {
    Count runs = tally_count(results->tally, scene->counter + SCENE_RUNS);
    table_add_text(table, event->id);
    table_add_text(table, scene->id);
    table_add_number(table, scene != event);
    table_add_number(table, follow_ups);
    table_add_number(table, (double)runs.times);
    table_add_number(table, (double)runs.games);
    table_add_estimate(table, odds_of_counter(results, scene->counter + SCENE_RUNS));
    table_add_text(table, scene->file);
    table_add_number(table, scene->line);
}

Table *figures_events(const Results *results) {
    const Catalog *catalog = results->catalog;
    int32_t scenes = catalog_count(catalog, ITEM_SCENE);
    g_autofree GSList **follow_ups = g_new0(GSList *, (gsize)scenes + 1);
    for (int32_t i = scenes - 1; i >= 0; i--) {
        Item *scene = catalog_item(catalog, ITEM_SCENE, i);
        if (scene->parent >= 0 && !(scene->flags & ITEM_HIDDEN))
            follow_ups[scene->parent] = g_slist_prepend(follow_ups[scene->parent], scene);
    }
    Table *table = table_new(EVENTS);
    for (int32_t i = 0; i < scenes; i++) {
        const Item *event = catalog_item(catalog, ITEM_SCENE, i);
        if (follow_ups[i] || (event->parent < 0 && !(event->flags & ITEM_HIDDEN)))
            add_event_scene(table, results, event, event, g_slist_length(follow_ups[i]));
        for (const GSList *next = follow_ups[i]; next; next = next->next)
            add_event_scene(table, results, event, next->data, 0);
        g_slist_free(follow_ups[i]);
    }
    return table;
}

Table *figures_repeats(const Results *results) {
    Table *table = table_new(REPEATS);
    for (int32_t i = 0; i < catalog_count(results->catalog, ITEM_SCENE); i++) {
        const Item *scene = catalog_item(results->catalog, ITEM_SCENE, i);
        if (scene->flags & ITEM_HIDDEN || !tally_timing(results->tally, i).games_repeated) continue;
        table_add_text(table, scene->id);
        figures_add_repetition(table, results, i);
        table_add_text(table, scene->file);
        table_add_number(table, scene->line);
    }
    return table;
}

WordsRead figures_reading(const Results *results) {
    const Group *groups = results->tally->groups;
    GroupSums read = {0}, distinct = {0};
    double words = 0;
    for (size_t kind = 0; kind < G_N_ELEMENTS(SHOWN); kind++) {
        for (int32_t i = 0; i < catalog_count(results->catalog, SHOWN[kind]); i++) {
            const Item *item = catalog_item(results->catalog, SHOWN[kind], i);
            words += item->words;
            for (int group = 0; group < TALLY_GROUPS; group++) {
                read.sum[group] += item->words * (double)groups[group].counts[item->counter].times;
                distinct.sum[group] +=
                    item->words * (double)groups[group].counts[item->counter].games;
            }
        }
    }
    for (int group = 0; group < TALLY_GROUPS; group++) {
        read.count[group] = distinct.count[group] = (double)groups[group].games;
        distinct.sum[group] /= words;
    }
    WordsRead reading = {words, estimate_group_mean(&read), estimate_group_mean(&distinct)};
    if (reading.per_game.low < 0) reading.per_game.low = 0;
    if (reading.share_seen.low < 0) reading.share_seen.low = 0;
    if (reading.share_seen.high > 1) reading.share_seen.high = 1;
    return reading;
}

Estimate figures_given(const Results *results) {
    double games = (double)tally_games(results->tally);
    double played = games + (double)results->tally->passed_over;
    if (!results->options->given) return (Estimate){1, 1, 1};
    /* Games that were passed over are in no group, so a whole career counts as one trial. */
    double players = ceil(played / results->options->career);
    return estimate_share(games / played * players, players);
}

static void add_persona(Table *table, const Results *own, double share) {
    double games = (double)tally_games(own->tally), seen = 0, unseen = 0;
    for (int32_t i = 0; i < catalog_count(own->catalog, ITEM_SCENE); i++) {
        const Item *scene = catalog_item(own->catalog, ITEM_SCENE, i);
        if (scene->flags & ITEM_HIDDEN) continue;
        uint64_t saw = tally_count(own->tally, scene->counter + SCENE_RUNS).games;
        seen += (double)saw;
        unseen += !saw;
    }
    const Outcome *commonest = NULL;
    for (guint i = 0; i < own->tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(own->tally->outcomes, Outcome, i);
        if (!commonest || outcome_games(outcome) > outcome_games(commonest)) commonest = outcome;
    }
    table_add_text(table, own->persona);
    table_add_number(table, share);
    table_add_number(table, games);
    table_add_number(table, (double)tally_choices(own->tally) / games);
    table_add_number(table, figures_reading(own).per_game.value);
    table_add_number(table, seen / games);
    table_add_number(table, games > 0 ? unseen : (double)NAN);
    table_add_text(table, commonest ? commonest->name : "");
    table_add_estimate(table, commonest ? odds_of_games(own, commonest->games) : NO_ESTIMATE);
}

Table *figures_personas(const Results *results) {
    Table *table = table_new(PERSONAS);
    for (int32_t i = 0; i < (int32_t)results->tally->personas->len; i++) {
        Results own = results_of_persona(results, i);
        add_persona(table, &own, g_array_index(results->catalog->personas, Persona, i).share);
    }
    return table;
}
