/* Prints the summary that ends a run, with a function for each of its sections. */
#include "analysis/show/summary.h"

#include "analysis/show/ending_ways.h"
#include "analysis/stats/exposure.h"
#include "analysis/show/assumption_notes.h"
#include "analysis/show/chooser_notes.h"
#include "analysis/show/mistakes.h"
#include "analysis/show/clock_notes.h"
#include "analysis/show/epilogues.h"
#include "analysis/show/out_of_reach.h"
#include "analysis/show/rules.h"
#include "analysis/show/stops.h"
#include "analysis/show/wording.h"
#include "model/tally/trapped.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { INDENT = 2, MOST_LISTED = 8, MOST_ROWS = 20 };

static void print_rest(int rest, const char *topic, const ShowOptions *options, FILE *out) {
    if (rest <= 0) return;
    g_autofree char *path = shell_word(options->path ? options->path : "FILE");
    print_safely(out, "  and %s more: sagasim show %s %s", say_count(rest).text, path, topic);
}

static void print_first(Table *table, int most, const char *topic, const ShowOptions *options,
                        FILE *out) {
    int rest = table_rows(table) - most;
    table_keep_first(table, most);
    table_print(table, INDENT, options->width, out);
    print_rest(rest, topic, options, out);
}

static void print_given(const Results *results, FILE *out) {
    double games = (double)tally_games(results->tally);
    double played = games + (double)results->tally->passed_over;
    Estimate odds = figures_given(results);
    if (played == 0) return;
    print_safely(out, "Given %s: %s of the %s game%s played (%s; 95%% interval %s to %s)",
                 results->options->given, say_count(games).text, say_count(played).text,
                 plural(played), say_share(odds.value).text, say_share(odds.low).text,
                 say_share(odds.high).text);
}

static void print_extent(const Results *results, FILE *out) {
    const BatchExtent *extent = &results->extent;
    Shard shard = extent->shard;
    int32_t career = results->options->career;
    if (shard_is_part(shard))
        print_safely(out, "Part %d/%d of a batch of %s games; `sagasim merge` joins the parts",
                     shard.number, shard.count, say_count((double)extent->planned).text);
    if (!results_unfinished(results)) return;
    if (results->options->precision > 0)
        print_safely(out, "Unfinished: stopped short of its precision; `run --resume` carries on");
    else
        print_safely(out, "Unfinished: %s of %s games were played; `run --resume` carries on",
                     say_count((double)shard_games(shard, career, results->options->games)).text,
                     say_count((double)shard_games(shard, career, extent->planned)).text);
}

void summary_print_heading(const Results *results, FILE *out) {
    double games = (double)tally_games(results->tally);
    const char *name = results->catalog->name;
    print_safely(out, "%s%s%s game%s, chooser %s, seed %" G_GUINT64_FORMAT, name, *name ? ": " : "",
                 say_count(games).text, plural(games), results->options->chooser,
                 results->options->seed);
    print_extent(results, out);
    if (*results->catalog->story) print_safely(out, "Story: %s", results->catalog->story);
    if (results->persona) print_safely(out, "Persona: %s", results->persona);
    if (results->options->career > 1)
        print_safely(out, "Careers: each player plays %d games in a row", results->options->career);
    if (results->options->given) print_given(results, out);
}

void summary_print_no_games(const Results *results, FILE *out) {
    summary_print_heading(results, out);
    print_safely(out, "%s, so there are no odds to give. Play more games%s.",
                 results->tally->passed_over ? "No game met the condition"
                                             : "No such game was played",
                 results->tally->passed_over ? ", or loosen it" : "");
}

void summary_print_reading(const Results *results, FILE *out) {
    WordsRead reading = figures_reading(results);
    if (reading.words == 0) return;
    print_safely(out, "A game shows about %s word%s, counting repeats, and %s of the %s written.",
                 say_number(reading.per_game.value).text, plural(reading.per_game.value),
                 say_share(reading.share_seen.value).text, say_count(reading.words).text);
}

void summary_print_career_caution(const Results *results, FILE *out) {
    if (results->options->career == 1) return;
    fputs(results->tally->from_format_1
              ? "These results are from before sagasim counted what careers miss; run the game "
                "again.\n"
              : "The odds of missing a scene in several games are those of real careers.\n",
          out);
}

void summary_print_assumed_caution(const Results *results, FILE *out) {
    g_autofree char *caution = assumption_notes_caution(results);
    if (caution) print_safely(out, "%s", caution);
}

static void print_batch(const Results *results, FILE *out) {
    summary_print_heading(results, out);
    double choices = (double)tally_choices(results->tally) / (double)tally_games(results->tally);
    const char *length = results->catalog->length;
    print_safely(out, "A game: %s%s%s choice%s on average", length, *length ? "; " : "",
                 say_number(choices).text, plural(choices));
    clock_notes_print(results, out);
    for (guint i = 0; i < results->options->set->len; i++)
        print_safely(out, "Set: %s", (const char *)results->options->set->pdata[i]);
    g_autofree char *digest = results_digest(results);
    print_safely(out, "Digest: %s", digest);
}

/* The scenes are sorted, so that these come first. */
static void print_unseen(const Table *scenes, int unseen, bool assumed, const ShowOptions *options,
                         FILE *out) {
    int count = 0;
    for (int row = 0; row < unseen; row++) {
        const char *mark = assumption_notes_at(scenes, row);
        if ((*mark != '\0') != assumed || count++ >= MOST_LISTED) continue;
        if (count == 1 && assumed) fputs("\nNever seen under these assumptions\n", out);
        if (count == 1 && !assumed)
            fprintf(out, "\nNever seen (true odds are likely below %s)\n",
                    say_odds(table_number(scenes, row, "p_seen_high")).text);
        g_autofree char *place =
            say_place(table_text(scenes, row, "file"), table_number(scenes, row, "line"));
        print_safely(out, "  %s  (%s)%s%s", table_text(scenes, row, "name"), place,
                     assumed ? "  rests on " : "", mark);
    }
    print_rest(count - MOST_LISTED, "scenes", options, out);
}

static void print_rarest(const Results *results, const Table *scenes, int first,
                         const ShowOptions *options, FILE *out) {
    g_autofree char *missed =
        g_strdup_printf("Missed in %d game%s", options->replays, plural(options->replays));
    const Column columns[] = {
        {"name", "Rarest scenes", COLUMN_TEXT}, {"odds", "Odds", COLUMN_TEXT},
        {"p_seen", "Seen", COLUMN_SHARE},       {"interval", "95% interval", COLUMN_TEXT},
        {"missed", missed, COLUMN_SHARE},       {0}};
    g_autoptr(Table) table = table_new(columns);
    for (int row = first; row < MIN(table_rows(scenes), first + MOST_LISTED); row++) {
        double seen = table_number(scenes, row, "p_seen");
        if (seen >= 1) break;
        g_autofree char *interval =
            g_strdup_printf("%s to %s", say_share(table_number(scenes, row, "p_seen_low")).text,
                            say_share(table_number(scenes, row, "p_seen_high")).text);
        table_add_text(table, table_text(scenes, row, "name"));
        table_add_text(table, say_odds(seen).text);
        table_add_number(table, seen);
        table_add_text(table, interval);
        table_add_number(table, table_number(scenes, row, "p_never_in_replays"));
    }
    if (!table_rows(table)) return;
    assumption_notes_add(table, results, ROWS_SCENES, NOTES_BRIEF);
    fputc('\n', out);
    table_print(table, 0, options->width, out);
}

static void print_discovery(const Results *results, int replays, FILE *out) {
    g_autoptr(Table) curve = figures_discovery(results);
    int game = MIN(replays, table_rows(curve));
    if (game < 2) return;
    if (results->options->career > 1)
        print_safely(out, "After %d games a player has seen %s of the scenes.", game,
                     say_share(table_number(curve, game - 1, "share_seen")).text);
    print_safely(out, "Game %d shows a new scene to %s of players.", game,
                 say_share(table_number(curve, game - 1, "p_new")).text);
}

static void print_personas(const Results *results, const ShowOptions *options, FILE *out) {
    g_autoptr(Table) personas = figures_personas(results);
    if (!table_rows(personas)) return;
    fputs("\nPersonas (choices, words and scenes in a game; scenes in none)\n", out);
    table_print(personas, INDENT, options->width, out);
}

static void print_exposure(const Results *results, Table *scenes, const ShowOptions *options,
                           FILE *out) {
    if (!options->all) table_keep_if(scenes, scene_is_visible);
    table_sort(scenes, "games_seen", NULL);
    int count = table_rows(scenes), unseen = 0;
    double in_one = 0, in_replays = 0;
    for (int row = 0; row < count; row++) {
        unseen += table_number(scenes, row, "games_seen") == 0;
        in_one += table_number(scenes, row, "p_seen");
        in_replays += 1 - table_number(scenes, row, "p_never_in_replays");
    }
    if (!count) return;
    fputc('\n', out);
    /* With careers this is left empty, since print_discovery says it. */
    g_autofree char *later =
        results->options->career > 1
            ? g_strdup("")
            : g_strdup_printf(" and %s in %d game%s", say_number(in_replays).text, options->replays,
                              plural(options->replays));
    print_safely(out, "%s of %s scene%s came up; a player meets about %s in one game%s.",
                 say_count(count - unseen).text, say_count(count).text, plural(count),
                 say_number(in_one).text, later);
    print_discovery(results, options->replays, out);
    summary_print_reading(results, out);
    assumption_notes_add(scenes, results, ROWS_SCENES, NOTES_BRIEF);
    print_unseen(scenes, unseen, false, options, out);
    print_unseen(scenes, unseen, true, options, out);
    print_rarest(results, scenes, unseen, options, out);
    if (unseen < count && table_number(scenes, unseen, "p_seen") < 1)
        summary_print_career_caution(results, out);
}

static void print_unreached_endings(const Results *results, FILE *out) {
    const GArray *outcomes = results->tally->outcomes;
    for (guint ending = 0; ending < results->catalog->endings->len; ending++) {
        const char *name = results->catalog->endings->pdata[ending];
        bool reached = false;
        for (guint i = 0; i < outcomes->len && !reached; i++) {
            const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
            reached = outcome->kind == OUTCOME_ENDING && g_str_equal(outcome->name, name);
        }
        if (reached || is_stand_in(name) ||
            !catalog_expects_ending(results->catalog, (int32_t)ending))
            continue;
        g_autofree char *mark = assumption_notes_of(results, SUBJECT_ENDING, (int32_t)ending);
        print_safely(out, "  No game reached the ending \"%s\"%s%s.", name,
                     *mark ? " under these assumptions: it rests on " : "", mark);
    }
}

static void print_outcomes(const Results *results, const ShowOptions *options, FILE *out) {
    g_autoptr(Table) outcomes = stops_outcomes(results);
    assumption_notes_add(outcomes, results, ROWS_OUTCOMES, NOTES_BRIEF);
    fputs("\nHow games ended (Low to High is a 95% interval)\n", out);
    print_first(outcomes, MOST_ROWS, "outcomes", options, out);
    print_unreached_endings(results, out);
    /* Epilogues tell a shared ending's games apart better than its last scenes do. */
    g_autoptr(Table) epilogues = epilogues_table(results);
    if (!table_rows(epilogues)) ending_ways_print(results, options, out);
}

static void print_epilogues(const Results *results, const ShowOptions *options, FILE *out) {
    g_autoptr(Table) epilogues = epilogues_table(results);
    if (!table_rows(epilogues)) return;
    epilogues_sort(epilogues);
    assumption_notes_add(epilogues, results, ROWS_SIGNALS, NOTES_BRIEF);
    fputs("\nEpilogues (one game can offer several)\n", out);
    print_first(epilogues, MOST_ROWS, "epilogues", options, out);
}

static void print_economy(const Results *results, const ShowOptions *options, FILE *out) {
    static const Column COLUMNS[] = {{"name", "Value", COLUMN_TEXT},
                                     {"start", "Start", COLUMN_REAL},
                                     {"end", "End", COLUMN_REAL},
                                     {"range", "5% to 95% at the end", COLUMN_TEXT},
                                     {0}};
    static const Column ENDS_ONLY[] = {{"name", "Value", COLUMN_TEXT},
                                       {"end", "End", COLUMN_REAL},
                                       {"range", "5% to 95% at the end", COLUMN_TEXT},
                                       {0}};
    int tracked = (int)results->catalog->tracked->len;
    if (!tracked) return;
    g_autoptr(Table) economy = figures_economy_ends(results);
    int rows = table_rows(economy) / tracked;
    bool has_start = false;
    for (int start = 0; rows > 1 && start < table_rows(economy); start += rows)
        has_start |= !isnan(table_number(economy, start, "mean"));
    g_autoptr(Table) table = table_new(has_start ? COLUMNS : ENDS_ONLY);
    for (int start = 0; start < table_rows(economy); start += rows) {
        int end = start + rows - 1;
        g_autofree char *range =
            g_strdup_printf("%s to %s", say_number(table_number(economy, end, "p05")).text,
                            say_number(table_number(economy, end, "p95")).text);
        table_add_text(table, table_text(economy, end, "name"));
        if (has_start) table_add_number(table, table_number(economy, start, "mean"));
        table_add_number(table, table_number(economy, end, "mean"));
        table_add_text(table, table_number(economy, end, "games") > 0 ? range : "-");
    }
    assumption_notes_add(table, results, ROWS_TRACKED, NOTES_BRIEF);
    fprintf(out, "\n%s (means, %s each game's own end)\n",
            results->catalog->seasons ? "Economy" : "Tracked values",
            has_start ? "from the start to" : "at");
    print_first(table, MOST_ROWS, "economy", options, out);
    int32_t untracked = results->catalog->untracked;
    if (untracked)
        print_safely(out, "  The default leaves out %s other number%s; add any with --track NAME.",
                     say_count(untracked).text, plural(untracked));
}

static void print_fault(const Table *faults, int row, const char *path, FILE *out) {
    const char *scene = table_text(faults, row, "scene"), *file = table_text(faults, row, "file");
    double games = table_number(faults, row, "games");
    g_autofree char *place = say_place(file, table_number(faults, row, "line"));
    print_safely(out, "  %s%s%s: %s%s%s", place, *file ? ": " : "", table_text(faults, row, "kind"),
                 table_text(faults, row, "name"), *scene ? ", in " : "", scene);
    print_safely(out, "    %s game%s (%s, %s)", say_count(games).text, plural(games),
                 say_share(table_number(faults, row, "share")).text,
                 say_odds(table_number(faults, row, "share")).text);
    if (!path) return;
    g_autofree char *word = shell_word(path);
    print_safely(out, "    sagasim replay %s --game %.0f", word,
                 table_number(faults, row, "first_game"));
}

/* Under a fault, suggests the command that finds a short way there. Under a trap, says how a player
 * came to be trapped. */
static void print_fault_note(const Results *results, const Table *stops, int row,
                             const ShowOptions *options, FILE *out) {
    if (g_str_equal(table_text(stops, row, "kind"), OUTCOME_KIND_NAMES[OUTCOME_LIMIT])) {
        if (options->explain_trap && g_str_equal(table_text(stops, row, "name"), OUTCOME_TRAPPED))
            options->explain_trap(results, (int64_t)table_number(stops, row, "first_game"), out);
        return;
    }
    double line = table_number(stops, row, "line");
    if (!options->game_flags || !(line > 0)) return;
    g_autofree char *place = g_strdup_printf("%s:%.0f", table_text(stops, row, "file"), line);
    g_autofree char *game = shell_word(options->game ? options->game : "GAME");
    g_autofree char *fault = shell_word(place);
    print_safely(out, "    A short way there: sagasim reach %s --fault %s%s", game, fault,
                 options->game_flags);
}

void summary_print_faults(const Results *results, const ShowOptions *options, int most, FILE *out) {
    g_autoptr(Table) faults = stops_outcomes(results);
    stops_keep(faults);
    fputs(table_rows(faults) ? "\nFaults\n" : "\nNo game had a fault.\n", out);
    for (int row = 0; row < MIN(table_rows(faults), most); row++) {
        print_fault(faults, row, options->path, out);
        print_fault_note(results, faults, row, options, out);
    }
    print_rest(table_rows(faults) - most, "outcomes", options, out);
}

static bool was_read(const Table *assumptions, int row) {
    return table_number(assumptions, row, "reads") > 0;
}

static void print_assumptions(const Results *results, const ShowOptions *options, FILE *out) {
    g_autoptr(Table) assumptions = figures_assumptions(results);
    assumption_notes_add_reach(assumptions, results);
    table_keep_if(assumptions, was_read);
    if (!table_rows(assumptions)) return;
    table_sort(assumptions, "-reads", NULL);
    if (results->catalog->assumption_use) table_sort(assumptions, "-passages", NULL);
    table_sort(assumptions, "-default", NULL);
    fputs("\nAssumptions that these odds rest on\n", out);
    print_first(assumptions, MOST_ROWS, "assumptions", options, out);
    summary_print_assumed_caution(results, out);
}

static void print_dropped(const Table *scenes, const ShowOptions *options, FILE *out) {
    static const Column COLUMNS[] = {{"name", "Script", COLUMN_TEXT},
                                     {"dropped", "Dropped", COLUMN_COUNT},
                                     {"runs", "Runs", COLUMN_COUNT},
                                     {0}};
    g_autoptr(Table) table = table_new(COLUMNS);
    for (int row = 0; row < table_rows(scenes); row++) {
        double dropped = table_number(scenes, row, "triggers_dropped");
        if (dropped == 0) continue;
        table_add_text(table, table_text(scenes, row, "name"));
        table_add_number(table, dropped);
        table_add_number(table, table_number(scenes, row, "runs"));
    }
    if (!table_rows(table)) return;
    table_sort(table, "-dropped", NULL);
    fputs("\nTriggers dropped because the condition failed when they fell due\n", out);
    print_first(table, MOST_LISTED, "scenes --csv", options, out);
}

void summary_print(const Results *results, const ShowOptions *options, FILE *out) {
    g_autoptr(Table) scenes = figures_scenes(results, options->replays);
    g_autoptr(Table) scripts = figures_scenes(results, options->replays);
    out_of_reach_print(results, options, out);
    print_batch(results, out);
    print_exposure(results, scenes, options, out);
    print_personas(results, options, out);
    print_outcomes(results, options, out);
    print_epilogues(results, options, out);
    print_economy(results, options, out);
    print_assumptions(results, options, out);
    print_dropped(scripts, options, out);
    rules_print_idle(results, out);
    chooser_notes_print(results, out);
    mistakes_print(results, options->path, (TextOut){out, options->width});
    summary_print_faults(results, options, MOST_ROWS, out);
}
