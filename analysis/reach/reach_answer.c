/* Prints what `reach` found: the odds, the route there or the nearest miss, and what to try next.
 * Also gives it as JSON. */
#include "analysis/reach/reach_answer.h"

#include "analysis/show/table.h"
#include "analysis/show/wording.h"

enum { MOST_CHOICES_SHOWN = 40, MOST_UNMET_SHOWN = 8, MOST_UNTRIED_SHOWN = 3, LABEL_WIDTH = 100 };

static const UnmetClause *unmet_at(const ReachAnswer *answer, guint index) {
    return &g_array_index(answer->reached->unmet, UnmetClause, index);
}

static const ConditionPart *part_of(const ReachAnswer *answer, const UnmetClause *clause) {
    return &answer->program->story_graph->parts[clause->part];
}

/* Describes a step that forks hardly took, and gives its place. The caller frees the text. */
static char *describe_untried(const ReachAnswer *answer, guint index, const StoryPlace **origin) {
    const Program *program = answer->program;
    const StoryGraph *graph = program->story_graph;
    int32_t approach = g_array_index(answer->reached->untried, int32_t, index);
    if (approach < graph->link_count) {
        *origin = &graph->links[approach].origin;
        return link_describe(program, &graph->links[approach]);
    }
    const ConditionPart *part = &graph->parts[approach - graph->link_count];
    *origin = &part->origin;
    return g_strdup_printf("the alternative %s", part->text);
}

static void print_roughness(const ReachAnswer *answer) {
    const Reached *reached = answer->reached;
    guint count = reached->untried->len;
    if (reached->method == ODDS_COUNTED) {
        print_wrapped(answer->out, "  ",
                      "This is rough: few games came to it. More --seconds would help.");
        return;
    }
    if (!count) {
        print_wrapped(answer->out, "  ",
                      "This is rough: the repeats disagree, and the odds may lie above the "
                      "interval. More --seconds or a --guide may help.");
        return;
    }
    print_wrapped(answer->out, "  ",
                  "This is rough: the odds may lie above the interval, since there may be "
                  "other routes. Hardly any game took these steps:");
    for (guint i = 0; i < MIN(count, MOST_UNTRIED_SHOWN); i++) {
        const StoryPlace *origin;
        g_autofree char *text = describe_untried(answer, i, &origin);
        g_autofree char *place = say_place(origin->file, origin->line);
        print_wrapped(answer->out, "    ", "%s (%s)", text, place);
    }
    if (count > MOST_UNTRIED_SHOWN)
        fprintf(answer->out.file, "    and %s more\n", say_count(count - MOST_UNTRIED_SHOWN).text);
}

static void print_odds(const ReachAnswer *answer) {
    const Reached *reached = answer->reached;
    Estimate odds = reached->odds;
    const char *chooser = answer->chooser;
    Words games = say_count((double)reached->games);
    if (reached->method == ODDS_UNKNOWN) {
        print_wrapped(answer->out, "", "%s: %s, and the odds are unknown.", answer->target,
                      reached->arrived ? "there is a way" : "no way was found");
        if (reached->games)
            print_wrapped(
                answer->out, "  ",
                "None of %s games with the chooser %s came to it, so the odds are at most "
                "%s (%.2g), with 95%% confidence.",
                games.text, chooser, say_odds(odds.high).text, odds.high);
        return;
    }
    print_wrapped(answer->out, "", "%s: %s (%.3g) with the chooser %s.", answer->target,
                  say_odds(odds.value).text, odds.value, chooser);
    print_wrapped(answer->out, "  ", "95%% interval: %s to %s (%.3g to %.3g).",
                  say_odds(odds.low).text, say_odds(odds.high).text, odds.low, odds.high);
    if (reached->method == ODDS_COUNTED)
        print_wrapped(answer->out, "  ", "Counted: %s of %s games came to it.",
                      say_count((double)reached->hits).text, games.text);
    else
        print_wrapped(answer->out, "  ",
                      "From %d independent repeats, each forking the closest of %s games.",
                      reached->repeats, say_count((double)reached->games / reached->repeats).text);
    if (reached->rough)
        print_roughness(answer);
    else if (reached->out_of_time)
        print_wrapped(answer->out, "  ",
                      "The time ran out; more --seconds would narrow the interval.");
}

static void print_route(const ReachAnswer *answer) {
    fprintf(answer->out.file, "\n%s %s choice%s",
            answer->reached->route_arrives ? "A way there, in" : "The nearest miss, after",
            say_count(answer->choices).text, plural(answer->choices));
    if (!answer->program->runs_by_choices)
        fprintf(answer->out.file, " and %s turn%s", say_count(answer->turns).text,
                plural(answer->turns));
    fprintf(answer->out.file, "%s\n", answer->choices ? ":" : ".");
    guint count = g_strv_length(answer->labels);
    for (guint i = 0; i < MIN(count, MOST_CHOICES_SHOWN); i++) {
        g_autofree char *lead = g_strdup_printf("%4u. ", i + 1);
        g_autofree char *label = text_fitted(answer->labels[i], LABEL_WIDTH);
        print_wrapped(answer->out, lead, "%s", label);
    }
    if (count > MOST_CHOICES_SHOWN)
        fprintf(answer->out.file, "      and %s more\n",
                say_count(count - MOST_CHOICES_SHOWN).text);
}

static void print_unmet(const ReachAnswer *answer, const UnmetClause *clause) {
    const ConditionPart *part = part_of(answer, clause);
    bool typed = answer->program->story_graph->conditions[part->condition].kind == CONDITION_METRIC;
    g_autofree char *place = say_place(part->origin.file, typed ? 0 : part->origin.line);
    g_autofree char *value =
        part->kind == PART_TRUTH || isnan(clause->left)
            ? g_strdup("")
            : g_strdup_printf("; %s was %s", part->left, say_number(clause->left).text);
    print_wrapped(answer->out, "  ", "%s%s (%s)%s", part->text,
                  clause->wanted ? "" : " to be false", place, value);
}

static void print_next_steps(const ReachAnswer *answer) {
    const Reached *reached = answer->reached;
    fputc('\n', answer->out.file);
    if (answer->file) {
        g_autofree char *file = shell_word(answer->file);
        print_safely(answer->out.file, "To read it: sagasim replay %s", file);
    } else {
        print_wrapped(answer->out, "",
                      "No way was saved, since none was found in the first game of a career.");
    }
    if (reached->method != ODDS_UNKNOWN) return;
    if (!reached->ruled_out_here)
        print_wrapped(
            answer->out, "",
            "To look harder, give more --seconds, or a --guide that rises as a game comes closer.");
    if (reached->arrived || answer->is_condition) return;
    g_autofree char *game = shell_word(answer->game), *name = shell_word(answer->target);
    print_safely(answer->out.file, "%s: sagasim why %s %s%s",
                 reached->ruled_out
                     ? "A proof rules it out, so the search was kept short. To read that"
                 : reached->ruled_out_here ? "It never comes up here, but may in the real game, so "
                                             "the search was kept short. To read why"
                                           : "To see what keeps it away",
                 game, name, answer->flags);
}

void reach_answer_print(const ReachAnswer *answer) {
    const Reached *reached = answer->reached;
    print_safely(answer->out.file, "%s: chooser %s, seed %" G_GUINT64_FORMAT,
                 answer->program->catalog->name, answer->chooser, answer->seed);
    fputc('\n', answer->out.file);
    print_odds(answer);
    g_autofree char *stops = stops_describe(reached->stops);
    if (stops)
        print_wrapped(answer->out, "  ", "%s%s",
                      reached->method == ODDS_SPLIT ? "By estimate: " : "", stops);
    if (answer->labels) print_route(answer);
    if (reached->unmet->len) fprintf(answer->out.file, "%s\n", "It still needed:");
    for (guint i = 0; i < MIN(reached->unmet->len, MOST_UNMET_SHOWN); i++)
        print_unmet(answer, unmet_at(answer, i));
    print_next_steps(answer);
}

static json_t *labels_to_json(char **labels) {
    json_t *list = json_array();
    for (; labels && *labels; labels++) json_array_append_new(list, json_from_bytes(*labels));
    return list;
}

static json_t *miss_to_json(const ReachAnswer *answer) {
    const Reached *reached = answer->reached;
    if (!answer->labels || reached->route_arrives) return json_null();
    json_t *needs = json_array();
    for (guint i = 0; i < reached->unmet->len; i++) {
        const UnmetClause *clause = unmet_at(answer, i);
        const ConditionPart *part = part_of(answer, clause);
        json_array_append_new(
            needs, json_pack("{so sb so so so si}", "text", json_from_bytes(part->text), "wanted",
                             clause->wanted, "left", number_to_json(clause->left), "right",
                             number_to_json(clause->right), "file",
                             json_from_bytes(part->origin.file), "line", part->origin.line));
    }
    return json_pack("{so si so}", "choices", labels_to_json(answer->labels), "turns",
                     answer->turns, "needs", needs);
}

static json_t *untried_to_json(const ReachAnswer *answer) {
    json_t *list = json_array();
    for (guint i = 0; i < answer->reached->untried->len; i++) {
        const StoryPlace *origin;
        g_autofree char *text = describe_untried(answer, i, &origin);
        json_array_append_new(list, json_pack("{so so si}", "text", json_from_bytes(text), "file",
                                              json_from_bytes(origin->file), "line", origin->line));
    }
    return list;
}

json_t *reach_answer_to_json(const ReachAnswer *answer) {
    static const char *const METHODS[] = {
        [ODDS_COUNTED] = "counting", [ODDS_SPLIT] = "splitting", [ODDS_UNKNOWN] = "bound"};
    const Reached *reached = answer->reached;
    json_t *json =
        json_pack("{so ss so so so so ss si sI sb sb sb sb}", "target",
                  json_from_bytes(answer->target), "kind", answer->noun, "chooser",
                  json_from_bytes(answer->chooser), "p", number_to_json(reached->odds.value), "low",
                  number_to_json(reached->odds.low), "high", number_to_json(reached->odds.high),
                  "method", METHODS[reached->method], "repeats", reached->repeats, "games",
                  (json_int_t)reached->games, "rough", reached->rough, "out_of_time",
                  reached->out_of_time, "ruled_out", reached->ruled_out, "found", reached->arrived);
    json_object_set_new(json, "choices",
                        labels_to_json(reached->route_arrives ? answer->labels : NULL));
    json_object_set_new(json, "turns",
                        reached->route_arrives ? json_integer(answer->turns) : json_null());
    stops_add_to_json(json, reached->stops);
    json_object_set_new(json, "untried", untried_to_json(answer));
    json_object_set_new(json, "nearest_miss", miss_to_json(answer));
    json_object_set_new(json, "file", answer->file ? json_from_bytes(answer->file) : json_null());
    return json;
}
