/* Writes the sentences that describe an obstacle, with a function for each cause. */
#include "analysis/why/obstacle_words.h"

#include "analysis/why/clauses.h"
#include "analysis/show/wording.h"

enum { FEW_TRIES = 30, NAMED_WINNERS = 3, LABEL_WIDTH = 60, CONDITION_WIDTH = 100 };

static int compare_winners(gconstpointer left, gconstpointer right) {
    const Winner *one = left, *other = right;
    if (one->draws != other->draws) return one->draws > other->draws ? -1 : 1;
    return one->scene - other->scene;
}

GArray *winners_of(const Eligibility *eligibility) {
    GArray *winners = g_array_new(FALSE, FALSE, sizeof(Winner));
    if (!eligibility->winners) return winners;
    GHashTableIter each;
    g_hash_table_iter_init(&each, eligibility->winners);
    for (gpointer scene, draws; g_hash_table_iter_next(&each, &scene, &draws);)
        g_array_append_val(winners, ((Winner){GPOINTER_TO_INT(scene), *(const uint64_t *)draws}));
    g_array_sort(winners, compare_winners);
    return winners;
}

static const char *scene_name(const WatchedBatch *batch, int32_t scene) {
    return scene < 0 ? "the game" : catalog_item(batch->results->catalog, ITEM_SCENE, scene)->id;
}

static void add_count(GString *text, Count count, const char *unit) {
    double times = (double)count.times, games = (double)count.games;
    if (count.times == 1 && g_str_equal(unit, "time")) {
        g_string_append(text, "only once");
        return;
    }
    g_string_append_printf(text, "%s %s%s in %s game%s", say_count(times).text, unit, plural(times),
                           say_count(games).text, plural(games));
}

static void add_response(GString *text, const WatchedBatch *batch, const StoryLink *link) {
    const Item *response = catalog_item(batch->results->catalog, ITEM_RESPONSE, link->item);
    g_autofree char *label = text_fitted(response->text, LABEL_WIDTH);
    g_string_append_printf(text, "The response \"%s\" in %s", label,
                           scene_name(batch, response->scene));
}

char *eligibility_describe(const WatchedBatch *batch, int32_t scene) {
    const Eligibility *eligibility = &batch->condition_tally->scenes[scene];
    GString *text = g_string_new(scene_name(batch, scene));
    g_string_append(text, " was eligible for ");
    add_count(text, (Count){eligibility->turns, eligibility->games}, "turn");
    return g_string_free(text, FALSE);
}

static void describe_outdrawn(GString *text, const WatchedBatch *batch, int32_t scene) {
    const Eligibility *eligibility = &batch->condition_tally->scenes[scene];
    g_autofree char *eligible = eligibility_describe(batch, scene);
    g_autoptr(GArray) winners = winners_of(eligibility);
    g_string_append_printf(text, "%s, and lost every draw: to", eligible);
    for (guint i = 0; i < MIN(winners->len, NAMED_WINNERS); i++) {
        Winner winner = g_array_index(winners, Winner, i);
        const char *joint = !i ? "" : i + 1 == winners->len ? " and" : ",";
        g_string_append_printf(text, "%s %s (%s)", joint, scene_name(batch, winner.scene),
                               say_share((double)winner.draws / (double)eligibility->draws).text);
    }
    double others = (double)winners->len - NAMED_WINNERS;
    if (others > 0)
        g_string_append_printf(text, " and %s other%s", say_count(others).text, plural(others));
    g_string_append_c(text, '.');
}

static void describe_needs(GString *text, const WatchedBatch *batch, const StoryLink *link) {
    const char *scene = scene_name(batch, link->origin.scene);
    switch (link->kind) {
    case LINK_DUE:
        g_string_append_printf(text, "%s was triggered, and dropped ",
                               scene_name(batch, link->item));
        add_count(text, watched_count(batch, ITEM_SCENE, link->item, SCENE_DROPPED), "time");
        g_string_append(text, ". It needs");
        break;
    case LINK_RESPONSE:
        add_response(text, batch, link);
        g_string_append(text, " was never offered. It needs");
        break;
    case LINK_BRANCH: g_string_append_printf(text, "In %s, the way there needs", scene); break;
    default: g_string_append_printf(text, "%s needs", scene_name(batch, link->item));
    }
}

/* Where the other arm of an `if` leads, if that is straight to a scene or an ending. */
static void describe_other_arm(GString *text, const WatchedBatch *batch, const StoryLink *link) {
    const StoryGraph *graph = watched_graph(batch);
    const StoryLink *at = NULL;
    Indices arms = link->before.count ? graph->links[link->before.at[0]].after : (Indices){0};
    for (int32_t i = 0; i < arms.count && !at; i++) {
        const StoryLink *arm = &graph->links[arms.at[i]];
        if (arm->condition == link->condition && arm->sense != link->sense) at = arm;
    }
    for (int32_t steps = 0; at && at->after.count == 1 && steps < graph->link_count; steps++) {
        int32_t next = at->after.at[0];
        at = &graph->links[next];
        if (at->kind == LINK_PASSAGE || at->kind == LINK_SIGNAL) continue;
        bool leaves = at->kind == LINK_JUMP || at->kind == LINK_CALL || at->kind == LINK_ENDING;
        if (!leaves || !watched_games_past(batch, next)) return;
        g_autofree char *step = link_describe(batch->condition_tally->program, at);
        g_string_append_printf(text, " So those games all went the other way, %s.", step);
        return;
    }
}

static void describe_condition(GString *text, const WatchedBatch *batch, const StoryLink *link) {
    const StoryGraph *graph = watched_graph(batch);
    const PartRecord *record = watched_condition(batch, link->condition);
    Count asked = {sum_of_groups(record->asked), record->games_asked};
    if (link->kind == LINK_TEST) {
        g_string_append(text, "The test");
        if (link->item >= 0)
            g_string_append_printf(
                text, " \"%s\"",
                catalog_item(batch->results->catalog, ITEM_TEST, link->item)->text);
        g_string_append_printf(text, " in %s was never %s. It was tried ",
                               scene_name(batch, link->origin.scene), link->sense ? "won" : "lost");
    } else {
        describe_needs(text, batch, link);
        g_string_append_printf(text, " \"%s\"%s",
                               graph->parts[graph->conditions[link->condition].part].text,
                               link->sense ? "" : " to be false");
        /* A scene that is also in the deck may have held at draws, so those are not counted. */
        if (link->kind == LINK_DUE)
            g_string_append(text, ", which never held when it was due");
        else
            g_string_append(text, link->sense ? ", which never held, though it was checked "
                                              : ", but it was always true. It was checked ");
    }
    if (link->kind != LINK_DUE) add_count(text, asked, "time");
    g_autofree char *blame = clauses_blame(batch, link->condition, link->sense);
    g_string_append_printf(text, ".%s%s", *blame ? " " : "", blame);
    if (link->kind == LINK_BRANCH) describe_other_arm(text, batch, link);
}

static void describe_seldom(GString *text, const WatchedBatch *batch, const StoryLink *link) {
    const StoryGraph *graph = watched_graph(batch);
    const PartRecord *record = watched_condition(batch, link->condition);
    if (link->kind == LINK_DRAW)
        g_string_append(text, scene_name(batch, link->item));
    else
        add_response(text, batch, link);
    g_string_append_printf(
        text, " needs \"%s\", and that condition shut out %s of the %s games that checked it. ",
        graph->parts[graph->conditions[link->condition].part].text,
        say_count((double)(record->games_asked - record->games[true])).text,
        say_count((double)record->games_asked).text);
    g_string_append(text, link->kind == LINK_DRAW
                              ? "In the few that were left, it was not drawn."
                              : "In the few that were left, it was not chosen.");
}

static void describe_weight(GString *text, const WatchedBatch *batch, const StoryLink *link) {
    g_autofree char *blame = clauses_blame(batch, link->weight, true);
    g_string_append_printf(text, "%s had no weight above 0 whenever it could have been drawn.%s%s",
                           scene_name(batch, link->item), *blame ? " " : "", blame);
}

/* The commonest fault or limit in the scene. */
static const Outcome *commonest_stop_in(const WatchedBatch *batch, const char *scene) {
    const GArray *outcomes = batch->results->tally->outcomes;
    const Outcome *worst = NULL;
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        if (g_str_equal(outcome->scene, scene) &&
            (!worst || outcome_games(outcome) > outcome_games(worst)))
            worst = outcome;
    }
    return worst;
}

static void describe_cut_short(GString *text, const WatchedBatch *batch, const StoryLink *link) {
    g_autofree char *step = link_describe(batch->condition_tally->program, link);
    g_string_append_printf(text, "No game got as far as %s: each ended or went another way first.",
                           step);
    const char *scene = scene_name(batch, link->origin.scene);
    const Outcome *stop = commonest_stop_in(batch, scene);
    if (!stop) return;
    double games = (double)outcome_games(stop);
    g_string_append_printf(text, " %s game%s stopped in %s with the %s \"%s\".",
                           say_count(games).text, plural(games), scene,
                           OUTCOME_KIND_NAMES[stop->kind], stop->name);
}

static void describe_unwatched(GString *text, const WatchedBatch *batch, const StoryLink *link) {
    g_autofree char *step = link_describe(batch->condition_tally->program, link);
    g_string_append_printf(text,
                           "The way there is by %s. Few games came that near, and none of them "
                           "was played again, so what stopped them is not known.",
                           step);
}

/* How many times games tried the obstacle, for the causes in which luck has a part. */
static uint64_t tries_at(const WatchedBatch *batch, const Obstacle *obstacle) {
    const StoryLink *link = &watched_graph(batch)->links[obstacle->link];
    switch (obstacle->cause) {
    case CAUSE_OUTDRAWN: return batch->condition_tally->scenes[link->item].draws;
    case CAUSE_NOT_CHOSEN:
        return watched_count(batch, ITEM_RESPONSE, link->item, RESPONSE_OFFERED).times;
    case CAUSE_CONDITION: return sum_of_groups(watched_condition(batch, link->condition)->asked);
    default: return UINT64_MAX;
    }
}

char *obstacle_describe(const WatchedBatch *batch, const Obstacle *obstacle) {
    const StoryLink *link = &watched_graph(batch)->links[obstacle->link];
    GString *text = g_string_new(NULL);
    switch (obstacle->cause) {
    case CAUSE_OUTDRAWN: describe_outdrawn(text, batch, link->item); break;
    case CAUSE_NOT_CHOSEN:
        add_response(text, batch, link);
        g_string_append(text, " was offered ");
        add_count(text, watched_count(batch, ITEM_RESPONSE, link->item, RESPONSE_OFFERED), "time");
        g_string_append_printf(text, ", but the chooser \"%s\" never took it.",
                               batch->results->options->chooser);
        break;
    case CAUSE_CONDITION: describe_condition(text, batch, link); break;
    case CAUSE_SELDOM: describe_seldom(text, batch, link); break;
    case CAUSE_WEIGHT: describe_weight(text, batch, link); break;
    case CAUSE_NOT_DUE:
        g_string_append_printf(text, "%s was triggered, but every game ended before it was due.",
                               scene_name(batch, link->item));
        break;
    case CAUSE_CUT_SHORT: describe_cut_short(text, batch, link); break;
    case CAUSE_UNWATCHED: describe_unwatched(text, batch, link); break;
    }
    if (tries_at(batch, obstacle) < FEW_TRIES)
        g_string_append(text, " With so few tries that may be luck, so play more games.");
    return g_string_free(text, FALSE);
}

/* The first part of an `and` that never held, or of an `or` that never failed, where that is what
 * the link needs; or else the whole condition. */
static const ConditionPart *part_to_blame(const WatchedBatch *batch, const StoryLink *link) {
    const StoryGraph *graph = watched_graph(batch);
    int32_t whole = graph->conditions[link->condition].part;
    if (graph->parts[whole].kind != (link->sense ? PART_ALL : PART_ANY))
        return &graph->parts[whole];
    for (int32_t own = whole + 1; own < graph->parts[whole].end; own = graph->parts[own].end) {
        const PartRecord *record = &batch->condition_tally->parts[own];
        if (record->games_asked && !record->games[link->sense] &&
            sum_of_groups(record->asked) ==
                sum_of_groups(batch->condition_tally->parts[whole].asked))
            return &graph->parts[own];
    }
    return &graph->parts[whole];
}

static void summarise_condition(GString *text, const WatchedBatch *batch, const StoryLink *link,
                                const char *how_often) {
    g_autofree char *condition = text_fitted(part_to_blame(batch, link)->text, CONDITION_WIDTH);
    if (link->kind == LINK_TEST)
        g_string_append_printf(
            text, "The test \"%s\" in %s was never %s",
            link->item < 0 ? condition
                           : catalog_item(batch->results->catalog, ITEM_TEST, link->item)->text,
            scene_name(batch, link->origin.scene), link->sense ? "won" : "lost");
    else
        g_string_append_printf(
            text, "\"%s\" was %s %s%s", condition, how_often, link->sense ? "true" : "false",
            link->kind == LINK_DUE ? " when its scene was due" : " when it was checked");
}

char *obstacle_summarise(const WatchedBatch *batch, const Obstacle *obstacle) {
    const StoryLink *link = &watched_graph(batch)->links[obstacle->link];
    g_autofree char *step = link_describe(batch->condition_tally->program, link);
    GString *text = g_string_new(NULL);
    switch (obstacle->cause) {
    case CAUSE_OUTDRAWN:
        g_string_append_printf(text, "%s lost every draw", scene_name(batch, link->item));
        break;
    case CAUSE_NOT_CHOSEN:
        add_response(text, batch, link);
        g_string_append(text, " was never chosen");
        break;
    case CAUSE_CONDITION: summarise_condition(text, batch, link, "never"); break;
    case CAUSE_SELDOM: summarise_condition(text, batch, link, "seldom"); break;
    case CAUSE_WEIGHT:
        g_string_append_printf(text, "%s had no weight above 0", scene_name(batch, link->item));
        break;
    case CAUSE_NOT_DUE:
        g_string_append_printf(text, "Games ended before %s was due",
                               scene_name(batch, link->item));
        break;
    case CAUSE_CUT_SHORT: g_string_append_printf(text, "No game got as far as %s", step); break;
    case CAUSE_UNWATCHED: g_string_append_printf(text, "Few games came near %s", step); break;
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

/* An arm of an `if` is best found by its condition. */
const StoryPlace *link_place(const StoryGraph *graph, const StoryLink *link) {
    return link->kind == LINK_BRANCH ? &graph->parts[graph->conditions[link->condition].part].origin
                                     : &link->origin;
}
