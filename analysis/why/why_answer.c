/* Prints an Explanation: the verdict, then any proof, the obstacles, the funnel, the draw, the
 * clauses and what to try next. Also gives it as JSON and CSV. */
#include "analysis/why/why_answer.h"

#include "analysis/show/assumption_notes.h"
#include "analysis/show/stops.h"
#include "analysis/show/summary.h"
#include "analysis/why/obstacle_words.h"
#include "analysis/show/wording.h"
#include "analysis/stats/deck_health.h"

/* The most rows of each list that are printed without --all. */
enum { MOST_STEPS = 10, MOST_CLAUSES = 12, MOST_MOVERS = 5, MOST_WINNERS = 5 };
enum { LABEL_WIDTH = 50 };

static const Subject NOTE_SUBJECTS[] = {[TARGET_SCENE] = SUBJECT_SCENE,
                                        [TARGET_PASSAGE] = SUBJECT_PASSAGE,
                                        [TARGET_RESPONSE] = SUBJECT_RESPONSE,
                                        [TARGET_ENDING] = SUBJECT_ENDING,
                                        [TARGET_SIGNAL] = SUBJECT_SIGNAL};

typedef struct {
    const WatchedBatch *batch;
    const Explanation *explanation;
    WhyOptions options;
    TextOut out;
} WhyPrinter;

static int rows_shown(const WhyPrinter *answer, int rows, int most) {
    return answer->options.all ? rows : MIN(rows, most);
}

static void print_rest(const WhyPrinter *answer, const char *lead, int rest) {
    if (rest)
        print_safely(answer->out.file, "%sand %s more, which --all lists", lead,
                     say_count(rest).text);
}

/* " (file:line)", or nothing. */
static char *place_aside(const Table *table, int row) {
    const char *file = table_text(table, row, "file");
    g_autofree char *place = say_place(file, table_number(table, row, "line"));
    return *file ? g_strdup_printf(" (%s)", place) : g_strdup("");
}

static char *name_target(const WhyPrinter *answer) {
    const Catalog *catalog = answer->batch->results->catalog;
    StoryTarget target = answer->explanation->target;
    const char *name = target_name(catalog, target);
    if (target.kind == TARGET_SCENE) return g_strdup(name);
    if (target.kind != TARGET_ENDING) name = target_item(catalog, target)->text;
    g_autofree char *fitted = text_fitted(name, LABEL_WIDTH);
    if (target.kind == TARGET_SIGNAL)
        return g_strdup_printf("The %s `%s`", target_item(catalog, target)->kind, fitted);
    return g_strdup_printf("The %s \"%s\"", target_noun(target), fitted);
}

static void print_verdict(const WhyPrinter *answer) {
    const Explanation *explanation = answer->explanation;
    g_autofree char *name = name_target(answer);
    Estimate seen = explanation->seen;
    double games = (double)explanation->games_seen;
    fputc('\n', answer->out.file);
    if (explanation->verdict == WHY_SEEN)
        print_wrapped(answer->out, "", "%s is %s: in %s game%s, or %s (%s to %s).", name,
                      explanation->target.kind == TARGET_RESPONSE ? "seen and chosen" : "seen",
                      say_count(games).text, plural(games), say_share(seen.value).text,
                      say_share(seen.low).text, say_share(seen.high).text);
    else if (explanation->verdict == WHY_IMPOSSIBLE)
        print_wrapped(answer->out, "",
                      "%s is impossible: no player can get there, whatever the dice.", name);
    else if (explanation->on_host)
        print_wrapped(answer->out, "", "%s is blocked here, but may come up in the real game: %s.",
                      name, explanation->on_host);
    else
        print_wrapped(answer->out, "",
                      "%s is %s: no game got there, so its odds are very likely below %s.", name,
                      explanation->verdict == WHY_BLOCKED ? "blocked" : "crowded out",
                      say_odds(seen.high).text);
    StoryTarget target = explanation->target;
    g_autofree char *mark =
        assumption_notes_of(answer->batch->results, NOTE_SUBJECTS[target.kind], target.item);
    if (*mark && explanation->verdict != WHY_IMPOSSIBLE)
        print_wrapped(answer->out, "", "That rests on what is assumed of %s.", mark);
    g_autofree char *stops = stops_describe(stops_of(answer->batch->results->tally));
    if (stops) print_wrapped(answer->out, "", "%s", stops);
}

/* The verdict has already said what the proof takes the host to do. */
static bool is_new_step(const Explanation *explanation, int row) {
    return g_strcmp0(table_text(explanation->proof, row, "text"), explanation->on_host) != 0;
}

static void print_proof(const WhyPrinter *answer) {
    const Table *proof = answer->explanation->proof;
    int steps = 0;
    for (int row = 0; row < table_rows(proof); row++)
        steps += is_new_step(answer->explanation, row);
    if (steps) fputs("\nThe proof\n", answer->out.file);
    for (int row = 0; row < table_rows(proof); row++) {
        if (!is_new_step(answer->explanation, row)) continue;
        g_autofree char *sentence = proof_step_as_sentence(table_text(proof, row, "text"));
        g_autofree char *place = place_aside(proof, row);
        print_wrapped(answer->out, steps > 1 ? "  - " : "  ", "%s%s", sentence, place);
    }
}

static void print_obstacles(const WhyPrinter *answer) {
    const Table *obstacles = answer->explanation->obstacles;
    int rows = table_rows(obstacles), shown = rows_shown(answer, rows, DETAILED_OBSTACLES);
    if (rows) fputs("\nWhat is in the way\n", answer->out.file);
    for (int row = 0; row < shown; row++) {
        g_autofree char *place = place_aside(obstacles, row);
        print_wrapped(answer->out, rows > 1 ? "  - " : "  ", "%s%s",
                      table_text(obstacles, row, "text"), place);
    }
    print_rest(answer, "  ", rows - shown);
}

static void print_funnel(const WhyPrinter *answer) {
    static const Column COLUMNS[] = {{"games", "Games", COLUMN_COUNT},
                                     {"p", "Share", COLUMN_SHARE},
                                     {"text", "Step", COLUMN_TEXT},
                                     {"place", "Where", COLUMN_TEXT},
                                     {0}};
    const Table *funnel = answer->explanation->funnel;
    int rows = table_rows(funnel), passed = 0;
    if (!rows) return;
    while (passed < rows && table_number(funnel, passed, "games") > 0) passed++;
    int first = passed - rows_shown(answer, passed, MOST_STEPS);
    int end = passed + rows_shown(answer, rows - passed, MOST_STEPS);
    g_autoptr(Table) shown = table_new(COLUMNS);
    for (int row = first; row < end; row++) {
        g_autofree char *place =
            say_place(table_text(funnel, row, "file"), table_number(funnel, row, "line"));
        table_add_number(shown, table_number(funnel, row, "games"));
        table_add_number(shown, table_number(funnel, row, "p"));
        table_add_text(shown, table_text(funnel, row, "text"));
        table_add_text(shown, place);
    }
    fprintf(answer->out.file, "\nThe way there\n");
    table_print(shown, 2, answer->out.width, answer->out.file);
    print_rest(answer, "  ", rows - (end - first));
}

/* A weight bears only on a question about the scene that is drawn. */
static void print_lack_of_rivals(const WhyPrinter *answer) {
    const Results *results = answer->batch->results;
    int32_t scene = answer->explanation->drawn;
    StoryTarget target = answer->explanation->target;
    if (target.kind != TARGET_SCENE || target.item != scene ||
        deck_weight_effect(results, scene) != WEIGHT_NO_RIVAL)
        return;
    fputc('\n', answer->out.file);
    print_wrapped(answer->out, "",
                  "%s is mostly drawn because nothing else is eligible, and at those draws its "
                  "weight has no say.",
                  catalog_item(results->catalog, ITEM_SCENE, scene)->id);
}

static void print_draws(const WhyPrinter *answer) {
    const Explanation *explanation = answer->explanation;
    const Table *winners = explanation->winners;
    int rows = table_rows(winners), count = rows_shown(answer, rows, MOST_WINNERS);
    if (rows < 2 && explanation->verdict != WHY_CROWDED_OUT) return;
    g_autofree char *eligible = eligibility_describe(answer->batch, explanation->drawn);
    double won = (double)answer->batch->condition_tally
                     ->links[watched_graph(answer->batch)->scenes[explanation->drawn].draw]
                     .times;
    fprintf(answer->out.file, "\nThe draw\n");
    print_wrapped(answer->out, "  ", "%s, and won %s draw%s.", eligible, say_count(won).text,
                  plural(won));
    g_autoptr(Table) shown = table_new(winners->columns);
    for (int row = 0; row < count; row++) {
        table_add_text(shown, table_text(winners, row, "name"));
        table_add_number(shown, table_number(winners, row, "draws"));
        table_add_number(shown, table_number(winners, row, "share"));
    }
    table_print(shown, 2, answer->out.width, answer->out.file);
    print_rest(answer, "  ", rows - count);
}

static void print_mover(const WhyPrinter *answer, int row) {
    const Table *movers = answer->explanation->conditions.movers;
    const char *effect = table_text(movers, row, "effect");
    double games = table_number(movers, row, "games");
    g_autofree char *place = place_aside(movers, row);
    g_autofree char *change =
        mover_describe(table_text(movers, row, "label"), table_text(movers, row, "scene"),
                       table_text(movers, row, "change"), table_text(movers, row, "variable"),
                       table_number(movers, row, "amount"));
    g_autoptr(GString) text = g_string_new(change);
    if (games == 0) g_string_append(text, ", but no game got there");
    if (games > 0)
        g_string_append_printf(
            text, ", in %s%s of games",
            games < table_number(movers, row, "games_at_most") ? "at least " : "",
            say_share(games / (double)tally_games(answer->batch->results->tally)).text);
    double gain = table_number(movers, row, "gain"), loss = table_number(movers, row, "loss");
    if (gain > 0) g_string_append_printf(text, ": +%s", say_number(gain).text);
    if (loss > 0)
        g_string_append_printf(text, "%s -%s", gain > 0 ? " and" : ":", say_number(loss).text);
    if (gain > 0 || loss > 0) g_string_append(text, " a game");
    print_wrapped(answer->out,
                  g_str_equal(effect, "helps")     ? "    + "
                  : g_str_equal(effect, "hinders") ? "    - "
                                                   : "    ? ",
                  "%s%s", text->str, place);
}

static void print_movers(const WhyPrinter *answer, int clause) {
    const Table *movers = answer->explanation->conditions.movers;
    int count = 0;
    for (int row = 0; row < table_rows(movers); row++) {
        if (table_number(movers, row, "clause") != clause) continue;
        if (count++ < MOST_MOVERS || answer->options.all) print_mover(answer, row);
    }
    print_rest(answer, "    ", count - rows_shown(answer, count, MOST_MOVERS));
}

static void print_values(const WhyPrinter *answer, int row) {
    const Table *clauses = answer->explanation->conditions.clauses;
    const char *value = table_text(clauses, row, "value");
    double least = table_number(clauses, row, "least"), most = table_number(clauses, row, "most");
    double closest = table_number(clauses, row, "closest");
    int32_t part = g_array_index(answer->explanation->conditions.parts, int32_t, row);
    /* How often a flag held says all that there is to say of its values. */
    if (watched_graph(answer->batch)->parts[part].kind == PART_TRUTH && least >= 0 && most <= 1)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    if (least == most) {
        g_string_printf(text, "was always %s", say_exactly(least).text);
    } else {
        if (least < most)
            g_string_printf(text, "ran from %s to %s", say_exactly(least).text,
                            say_exactly(most).text);
        if (!isnan(closest))
            g_string_append_printf(text, "%scame closest at %s, in game %.0f",
                                   text->len ? ", and " : "", say_exactly(closest).text,
                                   table_number(clauses, row, "closest_game"));
    }
    if (text->len) print_wrapped(answer->out, "    ", "%s %s.", value, text->str);
}

static void print_clause(const WhyPrinter *answer, int row) {
    const Table *clauses = answer->explanation->conditions.clauses;
    double asked = table_number(clauses, row, "asked"), held = table_number(clauses, row, "held");
    bool needed = table_number(clauses, row, "needed") != 0;
    g_autofree char *place = place_aside(clauses, row);
    print_wrapped(answer->out, "  ", "%s%s%s", table_text(clauses, row, "text"),
                  needed ? "" : ", which must be false", place);
    if (asked == 0)
        print_wrapped(answer->out, "    ", "No game got far enough to check it.");
    else
        print_wrapped(answer->out, "    ", "Held %s of %s time%s: %s (%s to %s).",
                      say_count(held).text, say_count(asked).text, plural(asked),
                      say_share(table_number(clauses, row, "p_true")).text,
                      say_share(table_number(clauses, row, "p_true_low")).text,
                      say_share(table_number(clauses, row, "p_true_high")).text);
    print_values(answer, row);
    if (asked == 0 || held != (needed ? asked : 0) || answer->options.all)
        print_movers(answer, row);
}

static void print_clauses(const WhyPrinter *answer) {
    int rows = table_rows(answer->explanation->conditions.clauses);
    int shown = rows_shown(answer, rows, MOST_CLAUSES);
    if (rows)
        fprintf(answer->out.file, "\nThe clauses on the way%s\n",
                table_rows(answer->explanation->conditions.movers)
                    ? ", and what helps (+), hinders (-) or may do either (?)"
                    : "");
    for (int row = 0; row < shown; row++) print_clause(answer, row);
    print_rest(answer, "  ", rows - shown);
}

static void print_next(const WhyPrinter *answer) {
    const Explanation *explanation = answer->explanation;
    if (explanation->verdict == WHY_IMPOSSIBLE) return;
    fputc('\n', answer->out.file);
    if (explanation->verdict == WHY_SEEN) {
        print_wrapped(answer->out, "",
                      "Game %" G_GINT64_FORMAT " was the first to get there; `replay` shows it.",
                      explanation->first_game);
        return;
    }
    if (explanation->on_host) {
        print_wrapped(answer->out, "",
                      "To try what else the game may do, say so in game.yaml: values under "
                      "assumptions, and the scenes that it starts under scenes.");
        return;
    }
    g_autofree char *game_word = shell_word(answer->options.game);
    g_autofree char *target_word = shell_word(answer->options.target);
    print_wrapped(answer->out, "",
                  "That does not prove it impossible. To look for a way there, and for its "
                  "odds, however small:");
    print_safely(answer->out.file, "  sagasim reach %s %s%s", game_word, target_word,
                 answer->options.flags);
}

void why_print(const WatchedBatch *batch, const Explanation *explanation, WhyOptions options,
               TextOut out) {
    WhyPrinter answer = {batch, explanation, options, out};
    summary_print_heading(batch->results, out.file);
    print_verdict(&answer);
    print_proof(&answer);
    if (explanation->verdict == WHY_BLOCKED && !explanation->on_host &&
        !table_rows(explanation->obstacles)) {
        g_autofree char *reason = explanation_reason(explanation);
        print_wrapped(out, "", "%s", reason);
    }
    print_obstacles(&answer);
    print_funnel(&answer);
    print_draws(&answer);
    print_lack_of_rivals(&answer);
    print_clauses(&answer);
    print_next(&answer);
}

static json_t *draw_to_json(const WatchedBatch *batch, const Explanation *explanation) {
    if (explanation->drawn < 0) return json_null();
    const Eligibility *eligibility = &batch->condition_tally->scenes[explanation->drawn];
    return json_pack("{ss sI sI sI so}", "scene",
                     catalog_item(batch->results->catalog, ITEM_SCENE, explanation->drawn)->id,
                     "games", (json_int_t)eligibility->games, "turns",
                     (json_int_t)eligibility->turns, "draws", (json_int_t)eligibility->draws,
                     "winners", table_to_json(explanation->winners));
}

/* In JSON each clause holds its own movers, where the tables keep them apart. */
static json_t *clauses_to_json(const ClauseTables *tables) {
    json_t *clauses = table_to_json(tables->clauses), *movers = table_to_json(tables->movers);
    for (size_t i = 0; i < json_array_size(clauses); i++)
        json_object_set_new(json_array_get(clauses, i), "movers", json_array());
    for (int row = 0; row < table_rows(tables->movers); row++) {
        json_t *mover = json_array_get(movers, (size_t)row);
        json_t *clause =
            json_array_get(clauses, (size_t)table_number(tables->movers, row, "clause"));
        json_object_del(mover, "clause");
        json_array_append(json_object_get(clause, "movers"), mover);
    }
    json_decref(movers);
    return clauses;
}

json_t *why_to_json(const WatchedBatch *batch, const Explanation *explanation) {
    const Results *results = batch->results;
    StoryTarget target = explanation->target;
    g_autofree char *reason = explanation_reason(explanation);
    json_t *first_game =
        explanation->games_seen ? json_integer(explanation->first_game) : json_null();
    json_t *json = json_pack(
        "{ss ss ss ss so sI sI sf sf sf so so so so so so so}", "name",
        target_name(results->catalog, target), "kind", target_noun(target), "verdict",
        WHY_VERDICT_NAMES[explanation->verdict], "reason", reason, "options",
        options_to_json(results->options), "games", (json_int_t)tally_games(results->tally),
        "games_seen", (json_int_t)explanation->games_seen, "p_seen", explanation->seen.value,
        "p_seen_low", explanation->seen.low, "p_seen_high", explanation->seen.high, "first_game",
        first_game, "rests_on",
        assumption_notes_to_json(results, NOTE_SUBJECTS[target.kind], target.item), "proof",
        table_to_json(explanation->proof), "obstacles", table_to_json(explanation->obstacles),
        "funnel", table_to_json(explanation->funnel), "draw", draw_to_json(batch, explanation),
        "clauses", clauses_to_json(&explanation->conditions));
    stops_add_to_json(json, stops_of(results->tally));
    return json;
}

void why_print_csv(Explanation *explanation, FILE *out) {
    Table *clauses = explanation->conditions.clauses;
    table_widen(clauses, (Column){"verdict", NULL, COLUMN_TEXT});
    for (int row = 0; row < table_rows(clauses); row++)
        table_set_last(clauses, row, (Cell){.text = WHY_VERDICT_NAMES[explanation->verdict]});
    table_print_csv(clauses, out);
}
