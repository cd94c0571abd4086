/* Chooses the note for a row of outcomes by its kind and name. */
#include "analysis/show/stop_notes.h"

#include "analysis/show/wording.h"
#include "model/tally/trapped.h"

void stop_notes_print(const Results *results, const Table *stops, int row,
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
