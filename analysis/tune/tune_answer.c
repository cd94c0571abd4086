/* Prints what `tune` found: the settings, how each target fared in fresh games, and then either the
 * lines to change or what is in the way. Also gives it as JSON. */
#include "analysis/tune/tune_answer.h"

#include "analysis/show/stops.h"
#include "analysis/show/table.h"
#include "analysis/show/wording.h"

#include <string.h>

static void append_yaml(GString *lines, json_t *map, int depth) {
    const char *key;
    json_t *value;
    json_object_foreach(map, key, value) {
        g_autoptr(GString) written = g_string_new(key);
        g_string_replace(written, "'", "''", 0);
        const char *quote = g_regex_match_simple("^[\\w.]+\\z", key, 0, 0) ? "" : "'";
        g_string_append_printf(lines, "%*s%s%s%s:", 2 * depth, "", quote, written->str, quote);
        if (json_is_string(value)) g_string_append_printf(lines, " %s", json_string_value(value));
        g_string_append_c(lines, '\n');
        if (json_is_object(value)) append_yaml(lines, value, depth + 1);
    }
}

char *tune_manifest_lines(const TuneAnswer *answer, bool all) {
    json_t *root = json_object();
    for (int i = 0; i < answer->setting_count; i++) {
        const TunedSetting *setting = &answer->settings[i];
        if (setting->file && !all) continue;
        if (setting->world) json_object_set_new(root, "extends", json_string(setting->world));
        const char *const *key = setting->keys;
        json_t *map = root;
        for (; key[1]; key++) {
            if (!json_object_get(map, *key)) json_object_set_new(map, *key, json_object());
            map = json_object_get(map, *key);
        }
        json_object_set_new(map, *key, json_string(answer->settings[i].text));
        if (setting->per) json_object_set_new(map, "per", json_string(setting->per));
    }
    GString *lines = g_string_new(NULL);
    append_yaml(lines, root, 0);
    json_decref(root);
    return g_string_free(lines, FALSE);
}

/* A number with enough decimal places to show a difference of `width`. */
static Words say_within(const TunedMeasure *target, double number, double width) {
    bool is_share = target->is_share;
    double scale = is_share ? 100 : 1;
    Words words;
    if (!isfinite(number)) return say_number(number);
    if (width > 0 && isfinite(width) && fabs(number) < 1e15) {
        int places = (int)fmax(ceil(log10(5) - log10(width * scale)), 0);
        words = say_to_places(number * scale, places);
    } else {
        g_snprintf(words.text, sizeof words.text, "%.6g", number * scale);
    }
    if (is_share) g_strlcat(words.text, "%", sizeof words.text);
    return words;
}

char *tune_say_target(const TunedMeasure *target) {
    if (!target->exact) return g_strdup(target->text);
    return g_strdup_printf("%s +- %s", target->text, say_within(target, target->tolerance, 0).text);
}

char *tune_say_result(const TunedMeasure *target) {
    Estimate estimate = target->estimate;
    double width = estimate.high - estimate.low;
    GString *line =
        g_string_new(isnan(estimate.value) ? "no game gave it a number"
                                           : say_within(target, estimate.value, width).text);
    if (width > 0)
        g_string_append_printf(line, " (%s to %s)", say_within(target, estimate.low, width).text,
                               say_within(target, estimate.high, width).text);
    if (target->close) g_string_append(line, ", a close call");
    return g_string_free(line, FALSE);
}

const char *tune_say_met(const TunedMeasure *target) {
    return target->met ? "met" : target->close ? "unsure" : "missed";
}

static void print_target(const TuneAnswer *answer, const TunedMeasure *target) {
    g_autofree char *wanted = tune_say_target(target), *result = tune_say_result(target);
    print_safely(answer->out.file, "  %-6s  %s: %s", tune_say_met(target), wanted, result);
}

static void print_settings(const TuneAnswer *answer) {
    for (int i = 0; i < answer->setting_count; i++) {
        const TunedSetting *setting = &answer->settings[i];
        g_autofree char *note = !setting->present_text ? g_strdup("")
                                : setting->present_number == answer->settings[i].number
                                    ? g_strdup(" (as it is now)")
                                    : g_strdup_printf(" (now %s)", setting->present_text);
        print_safely(answer->out.file, "  %s = %s%s", answer->settings[i].name,
                     answer->settings[i].text, note);
    }
    if (answer->took_fractions) print_wrapped(answer->out, "", TUNE_TOOK_FRACTIONS);
}

GPtrArray *tune_obstacles(const TuneAnswer *answer) {
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    bool explained = false, close = true;
    if (answer->too_many_broken) {
        g_ptr_array_add(
            sentences, g_strdup_printf(
                           "So many games stopped short that these figures are not the game's own. "
                           "Mend the cause, which `sagasim run` shows, and tune again."));
        return sentences;
    }
    if (answer->passed_over) {
        g_ptr_array_add(
            sentences,
            g_strdup_printf("Values at which games stop at a fault or a limit were passed over. "
                            "`sagasim sweep` shows which they are."));
        explained = true;
    }
    for (int i = 0; i < answer->setting_count; i++) {
        if (!answer->settings[i].in_the_way) continue;
        bool high = answer->settings[i].in_the_way > 0;
        g_ptr_array_add(
            sentences,
            g_strdup_printf("The %s end of the range of %s is in the way: try values %s %s.",
                            high ? "high" : "low", answer->settings[i].name,
                            high ? "above" : "below", answer->settings[i].text));
        explained = true;
    }
    for (int i = 0; i < answer->target_count; i++) {
        const TunedMeasure *target = &answer->targets[i];
        close = close && (target->met || target->close);
        bool is_open = isinf(target->estimate.low) || isinf(target->estimate.high);
        if (target->met || (target->moved && !is_open)) continue;
        g_ptr_array_add(
            sentences,
            g_strdup_printf(
                is_open
                    ? "Rare luck leaves %s with no bound, so no batch can show it met: cap "
                      "the value in the game, or tune its median."
                    : "Nothing that was tried moved %s: widen a range, or vary another setting.",
                answer->targets[i].name));
        explained = true;
    }
    if (close)
        g_ptr_array_add(
            sentences,
            g_strdup_printf(
                "Too close to the edge to tell from chance: try a larger -n, or a wider +-."));
    else if (!explained)
        g_ptr_array_add(
            sentences,
            g_strdup_printf(
                "No end of a range is in the way: %s. Vary another setting, or allow more "
                "with +-.",
                answer->target_count > 1
                    ? "the targets pull against each other, or a measure jumps past its "
                      "target or stops short"
                    : "the measure jumps past its target, or stops short of it"));
    return sentences;
}

static void print_obstacles(const TuneAnswer *answer) {
    g_autoptr(GPtrArray) sentences = tune_obstacles(answer);
    for (guint i = 0; i < sentences->len; i++)
        print_wrapped(answer->out, "", "%s", (const char *)sentences->pdata[i]);
}

const char *tune_say_manifest(const TuneAnswer *answer) {
    return answer->has_manifest ? "Put these in game.yaml, in place of any that it has:"
                                : "Put these in a new game.yaml, beside the scripts:";
}

static void print_changes(const TuneAnswer *answer) {
    for (int i = 0; i < answer->setting_count; i++) {
        const TunedSetting *setting = &answer->settings[i];
        if (!setting->file) continue;
        print_safely(answer->out.file, "Change line %d of %s to: %s", setting->line, setting->file,
                     setting->edited_line);
    }
    g_autofree char *lines = tune_manifest_lines(answer, false);
    if (!*lines) return;
    g_auto(GStrv) each = g_strsplit(g_strchomp(lines), "\n", -1);
    fprintf(answer->out.file, "%s\n\n", tune_say_manifest(answer));
    for (char **line = each; *line; line++) print_safely(answer->out.file, "%s", *line);
}

char *tune_verdict(const TuneAnswer *answer) {
    bool missed = answer->too_many_broken;
    for (int i = 0; i < answer->target_count; i++)
        missed |= !answer->targets[i].met && !answer->targets[i].close;
    return g_strdup_printf("The target%s %s", plural(answer->target_count),
                           answer->met ? "can be met"
                           : missed    ? "cannot be met in these ranges"
                                       : "may or may not be met");
}

static Stops stops_among(const TuneAnswer *answer) {
    return (Stops){(double)answer->games, (double)answer->faults,
                   (double)(answer->broken - answer->faults)};
}

char *tune_say_stops(const TuneAnswer *answer) {
    g_autofree char *stops = stops_in_brief(stops_among(answer));
    return stops ? g_strdup_printf("In that batch, %s; `sagasim run` shows where.", stops) : NULL;
}

void tune_answer_print(const TuneAnswer *answer) {
    print_safely(answer->out.file, "%s: tuned in %s games, chooser %s", answer->game,
                 say_count((double)answer->games_in_all).text, answer->chooser);
    fputc('\n', answer->out.file);
    g_autofree char *verdict = tune_verdict(answer);
    fprintf(answer->out.file, "%s%s\n", verdict, answer->met ? ", with:" : ". The nearest found:");
    print_settings(answer);
    fputc('\n', answer->out.file);
    print_safely(answer->out.file,
                 "In %s fresh game%s (chooser %s, seed %" G_GUINT64_FORMAT
                 "), with 95%% intervals:",
                 say_count((double)answer->games).text, plural((double)answer->games),
                 answer->chooser, answer->seed);
    for (int i = 0; i < answer->target_count; i++) print_target(answer, &answer->targets[i]);
    g_autofree char *stops = tune_say_stops(answer);
    if (stops) print_wrapped(answer->out, "", "%s", stops);
    fputc('\n', answer->out.file);
    (answer->met ? print_changes : print_obstacles)(answer);
}

static json_t *verdict_to_json(const TunedMeasure *target) {
    Estimate estimate = target->estimate;
    return json_pack("{ss so so so ss so so sb sb}", "name", target->name, "value",
                     number_to_json(estimate.value), "low", number_to_json(estimate.low), "high",
                     number_to_json(estimate.high), "target", target->text, "least",
                     number_to_json(target->least), "most", number_to_json(target->most), "met",
                     target->met, "close", target->close);
}

static json_t *edits_to_json(const TuneAnswer *answer) {
    json_t *edits = json_array();
    for (int i = 0; i < answer->setting_count; i++) {
        const TunedSetting *setting = &answer->settings[i];
        if (!setting->file) continue;
        json_array_append_new(edits,
                              json_pack("{so si ss}", "file", json_from_bytes(setting->file),
                                        "line", setting->line, "text", setting->edited_line));
    }
    return edits;
}

json_t *tune_answer_to_json(const TuneAnswer *answer) {
    json_t *set = json_object(), *measures = json_array(), *ends = json_array();
    for (int i = 0; i < answer->setting_count; i++) {
        const char *name = answer->settings[i].name;
        double number = answer->settings[i].number;
        bool whole = number == floor(number) && fabs(number) < 1e15;
        json_object_set_new(
            set, name, cell_to_json((Cell){.number = number}, whole ? COLUMN_INDEX : COLUMN_REAL));
        if (answer->settings[i].in_the_way)
            json_array_append_new(ends,
                                  json_pack("{ss ss}", "name", name, "end",
                                            answer->settings[i].in_the_way > 0 ? "high" : "low"));
    }
    for (int i = 0; i < answer->target_count; i++)
        json_array_append_new(measures, verdict_to_json(&answer->targets[i]));
    g_autofree char *lines = tune_manifest_lines(answer, true);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, answer->seed);
    json_t *json =
        json_pack("{so sb so so ss so so ss sI sI sI}", "set", set, "met", answer->met, "measures",
                  measures, "in_the_way", ends, "manifest", lines, "edits", edits_to_json(answer),
                  "chooser", json_from_bytes(answer->chooser), "seed", seed, "games",
                  (json_int_t)answer->games, "games_broken", (json_int_t)answer->broken,
                  "games_in_all", (json_int_t)answer->games_in_all);
    stops_add_to_json(json, stops_among(answer));
    return json;
}
