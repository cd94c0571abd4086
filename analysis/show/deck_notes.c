/* Puts the deck's health into words and into JSON. */
#include "analysis/show/deck_notes.h"

#include "analysis/show/stops.h"
#include "analysis/show/wording.h"

void deck_notes_print(const Results *results, FILE *out) {
    double games = (double)deck_tally_total(&results->tally->deck, DECK_GAMES);
    fprintf(out,
            "Eligible: the mean number of scenes that a draw could have given.\n"
            "Empty: the share of draws with none. Forced: with just one, so weight had no say.\n"
            "Low to High is a 95%% interval. Measured in %s of the %s games.\n",
            say_count(games).text, say_count((double)tally_games(results->tally)).text);
    g_autofree char *stopped = stops_in_brief(stops_of(results->tally));
    if (stopped) fprintf(out, "Of all the games, %s.\n", stopped);
}

void deck_notes_print_absence(const Results *results, FILE *out) {
    if (!results->tally->deck.spans)
        fputs("This game has no deck.\n", out);
    else if (results->tally->from_format_1)
        fputs("These results are from before sagasim measured the deck; run the game again.\n",
              out);
    else
        fputs("None of the games that were sampled drew from a deck.\n", out);
}

json_t *deck_notes_to_json(const Results *results, const Table *table) {
    if (!deck_is_measured(results)) return json_null();
    g_autoptr(Table) whole = figures_deck(results, 1);
    json_auto_t *rows = table_to_json(whole);
    json_t *deck = json_incref(json_array_get(rows, 0)), *over_time = table_to_json(table);
    json_object_del(deck, "when");
    json_object_del(deck, "point");
    for (int row = table_rows(table); row-- > 0;)
        if (isnan(table_number(table, row, "point"))) json_array_remove(over_time, (size_t)row);
    Stops stopped = stops_of(results->tally);
    json_object_set_new(deck, "games_faulted", json_integer((json_int_t)stopped.faults));
    json_object_set_new(deck, "games_cut_off", json_integer((json_int_t)stopped.limits));
    json_object_set_new(deck, "over_time", over_time);
    return deck;
}
