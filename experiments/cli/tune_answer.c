#include "experiments/cli/tune_answer.h"

#include "analysis/show/table.h"
#include "analysis/show/wording.h"
#include "experiments/cli/terminal.h"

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

/* With `all`, also the settings that have a line of a script to edit. */
static char *manifest_lines(const TunePlan *plan, const Tuned *tuned, bool all) {
    json_t *root = json_object();
    for (int i = 0; i < plan->setting_count; i++) {
        const CurrentSetting *standing = &tuned->standings[i];
        if (standing->file && !all) continue;
        if (standing->world) json_object_set_new(root, "extends", json_string(standing->world));
        const char *const *key = standing->keys;
        json_t *map = root;
        for (; key[1]; key++) {
            if (!json_object_get(map, *key)) json_object_set_new(map, *key, json_object());
            map = json_object_get(map, *key);
        }
        json_object_set_new(map, *key, json_string(tuned->values[i].text));
        if (standing->per) json_object_set_new(map, "per", json_string(standing->per));
    }
    GString *lines = g_string_new(NULL);
    append_yaml(lines, root, 0);
    json_decref(root);
    return g_string_free(lines, FALSE);
}

static char *edited_line(const CurrentSetting *standing, SettingValue value) {
    const char *point = standing->needs_point && !strchr(value.text, '.') ? ".0" : "";
    return g_strconcat(standing->before, value.text, point, standing->after, NULL);
}

/* With figures enough to show a difference of `width`. */
static Words say_within(const Expectation *target, double number, double width) {
    bool is_share = measure_is_share(&target->measure);
    double scale = is_share ? 100 : 1;
    Words words;
    if (isnan(number)) return say_number(number);
    if (width > 0 && isfinite(width) && fabs(number) < 1e15)
        g_snprintf(words.text, sizeof words.text, "%.*f%s",
                   (int)CLAMP(ceil(log10(5 / (width * scale))), 0, 12), number * scale,
                   is_share ? "%" : "");
    else
        g_snprintf(words.text, sizeof words.text, "%.6g%s", number * scale, is_share ? "%" : "");
    return words;
}

static void print_target(const Expectation *target, const TargetVerdict *verdict) {
    Estimate estimate = verdict->estimate;
    double width = estimate.high - estimate.low;
    g_autoptr(GString) line = g_string_new(target->text);
    if (target->exact)
        g_string_append_printf(line, " +- %s",
                               say_within(target, verdict->span.most - target->most, 0).text);
    g_string_append_printf(line, ": %s",
                           isnan(estimate.value) ? "no game gave it a number"
                                                 : say_within(target, estimate.value, width).text);
    if (width > 0)
        g_string_append_printf(line, " (%s to %s)", say_within(target, estimate.low, width).text,
                               say_within(target, estimate.high, width).text);
    if (verdict->close) g_string_append(line, ", a close call");
    print_safely(stdout, "  %-6s  %s",
                 verdict->met     ? "met"
                 : verdict->close ? "unsure"
                                  : "missed",
                 line->str);
}

static void print_settings(const TunePlan *plan, const Tuned *tuned) {
    for (int i = 0; i < plan->setting_count; i++) {
        const CurrentSetting *was = &tuned->standings[i];
        g_autofree char *note = !was->text ? g_strdup("")
                                : was->number == tuned->values[i].number
                                    ? g_strdup(" (as it is now)")
                                    : g_strdup_printf(" (now %s)", was->text);
        print_safely(stdout, "  %s = %s%s", plan->settings[i].name, tuned->values[i].text, note);
    }
    if (tuned->took_fractions)
        print_folded("", "No whole numbers would do. To allow nothing else, write a range as "
                         "\"1..9 by 1\".");
}

static void print_obstacles(const TunePlan *plan, const Tuned *tuned) {
    const Tuning *tuning = &tuned->tuning;
    bool explained = false, close = true;
    if (tuned->too_many_broken) {
        print_folded("", "So many games stopped short that these figures are not the game's own. "
                         "Mend the cause, which `sagasim run` shows, and tune again.");
        return;
    }
    if (tuned->passed_over) {
        print_folded("", "Values at which games end in a fault or at a limit were passed over. "
                         "`sagasim sweep` shows which they are.");
        explained = true;
    }
    for (int i = 0; i < plan->setting_count; i++) {
        if (!tuning->in_the_way[i]) continue;
        bool high = tuning->in_the_way[i] > 0;
        print_folded("", "The %s end of the range of %s is in the way: try values %s %s.",
                     high ? "high" : "low", plan->settings[i].name, high ? "above" : "below",
                     tuned->values[i].text);
        explained = true;
    }
    for (int i = 0; i < plan->target_count; i++) {
        const TargetVerdict *verdict = &tuning->verdicts[i];
        close = close && (verdict->met || verdict->close);
        if (verdict->met || verdict->moved) continue;
        print_folded("", "Nothing that was tried moved %s: widen a range, or vary another setting.",
                     plan->targets[i].measure.name);
        explained = true;
    }
    if (close)
        print_folded("",
                     "Too close to the edge to tell from chance: try a larger -n, or a wider +-.");
    else if (!explained)
        print_folded("",
                     "No end of a range is in the way: %s. Vary another setting, or allow more "
                     "with +-.",
                     plan->target_count > 1
                         ? "the targets pull against each other, or a measure jumps past its "
                           "target or stops short"
                         : "the measure jumps past its target, or stops short of it");
}

static void print_changes(const TunePlan *plan, const Tuned *tuned) {
    for (int i = 0; i < plan->setting_count; i++) {
        const CurrentSetting *standing = &tuned->standings[i];
        if (!standing->file) continue;
        g_autofree char *line = edited_line(standing, tuned->values[i]);
        print_safely(stdout, "Change line %d of %s to: %s", standing->line, standing->file, line);
    }
    g_autofree char *lines = manifest_lines(plan, tuned, false);
    if (!*lines) return;
    g_auto(GStrv) each = g_strsplit(g_strchomp(lines), "\n", -1);
    puts(tuned->has_manifest ? "Put these in game.yaml, in place of any that it has:\n"
                             : "Put these in a new game.yaml, beside the scripts:\n");
    for (char **line = each; *line; line++) print_safely(stdout, "%s", *line);
}

void tune_answer_print(const TunePlan *plan, const Tuned *tuned) {
    const Tuning *tuning = &tuned->tuning;
    bool missed = tuned->too_many_broken;
    for (int i = 0; i < plan->target_count; i++)
        missed |= !tuning->verdicts[i].met && !tuning->verdicts[i].close;
    printf(tuning->met ? "The target%s can be met, with:\n"
           : !missed   ? "The target%s may or may not be met. The nearest found:\n"
                       : "The target%s cannot be met in these ranges. The nearest found:\n",
           plural(plan->target_count));
    print_settings(plan, tuned);
    putchar('\n');
    print_safely(
        stdout, "In %s fresh game%s (chooser %s, seed %" G_GUINT64_FORMAT "), with 95%% intervals:",
        say_count((double)tuning->games).text, plural((double)tuning->games),
        plan->options->chooser, tuned->seed);
    for (int i = 0; i < plan->target_count; i++)
        print_target(&plan->targets[i], &tuning->verdicts[i]);
    if (tuned->broken)
        printf("%s of them ended in a fault, and %s at a limit; `sagasim run` shows where.\n",
               say_count((double)tuned->faults).text,
               say_count((double)(tuned->broken - tuned->faults)).text);
    putchar('\n');
    (tuning->met ? print_changes : print_obstacles)(plan, tuned);
}

static json_t *verdict_to_json(const Expectation *target, const TargetVerdict *verdict) {
    Estimate estimate = verdict->estimate;
    return json_pack("{ss so so so ss so so sb sb}", "name", target->measure.name, "value",
                     number_to_json(estimate.value), "low", number_to_json(estimate.low), "high",
                     number_to_json(estimate.high), "target", target->text, "least",
                     number_to_json(verdict->span.least), "most",
                     number_to_json(verdict->span.most), "met", verdict->met, "close",
                     verdict->close);
}

static json_t *edits_to_json(const TunePlan *plan, const Tuned *tuned) {
    json_t *edits = json_array();
    for (int i = 0; i < plan->setting_count; i++) {
        const CurrentSetting *standing = &tuned->standings[i];
        if (!standing->file) continue;
        g_autofree char *line = edited_line(standing, tuned->values[i]);
        json_array_append_new(edits,
                              json_pack("{so si ss}", "file", json_from_bytes(standing->file),
                                        "line", standing->line, "text", line));
    }
    return edits;
}

json_t *tune_answer_to_json(const TunePlan *plan, const Tuned *tuned) {
    const Tuning *tuning = &tuned->tuning;
    json_t *set = json_object(), *measures = json_array(), *ends = json_array();
    for (int i = 0; i < plan->setting_count; i++) {
        const char *name = plan->settings[i].name;
        double number = tuned->values[i].number;
        bool whole = number == floor(number) && fabs(number) < 1e15;
        json_object_set_new(
            set, name, cell_to_json((Cell){.number = number}, whole ? COLUMN_INDEX : COLUMN_REAL));
        if (tuning->in_the_way[i])
            json_array_append_new(ends, json_pack("{ss ss}", "name", name, "end",
                                                  tuning->in_the_way[i] > 0 ? "high" : "low"));
    }
    for (int i = 0; i < plan->target_count; i++)
        json_array_append_new(measures, verdict_to_json(&plan->targets[i], &tuning->verdicts[i]));
    g_autofree char *lines = manifest_lines(plan, tuned, true);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, tuned->seed);
    return json_pack("{so sb so so ss so so ss sI sI sI sI}", "set", set, "met", tuning->met,
                     "measures", measures, "in_the_way", ends, "manifest", lines, "edits",
                     edits_to_json(plan, tuned), "chooser", json_from_bytes(plan->options->chooser),
                     "seed", seed, "games", (json_int_t)tuning->games, "games_broken",
                     (json_int_t)tuned->broken, "games_faulted", (json_int_t)tuned->faults,
                     "games_in_all", (json_int_t)tuned->games);
}
