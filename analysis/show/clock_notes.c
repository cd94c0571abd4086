/* Words how well a story's clock suited the games, from the points at which they ended. */
#include "analysis/show/clock_notes.h"

#include "analysis/show/wording.h"
#include "model/tally/survival.h"

/* The games that reached from `least` to `most` points. */
static double games_reaching(const Results *results, int32_t least, int32_t most) {
    const GArray *outcomes = results->tally->outcomes;
    uint64_t games = 0;
    for (guint i = 0; i < outcomes->len; i++)
        games += survival_games(&g_array_index(outcomes, Outcome, i), least, most);
    return (double)games;
}

void clock_notes_print(const Results *results, FILE *out) {
    const Catalog *catalog = results->catalog;
    if (!catalog->clock) return;
    const char *unit = catalog->point_unit;
    int32_t all = catalog->point_count, even = catalog_even_points(catalog);
    double games = (double)tally_games(results->tally);
    double unstarted = games_reaching(results, 0, 0), at_last = games_reaching(results, all, all);
    print_safely(out, "Clock: %s, in %ss", catalog->clock, unit);
    if (unstarted > 0)
        print_safely(out, "  In %s of games it never read 0 or more, so those have only an end.",
                     say_share(unstarted / games).text);
    if (at_last > 0)
        print_safely(out, "  %s of games reached %s %s, the last that is recorded (clock.most).",
                     say_share(at_last / games).text, unit, say_count(catalog->clock_most).text);
    if (even < all && games_reaching(results, even, all) == games)
        print_safely(out,
                     "  Every game reached %s %s, after which points thin out. A clock should "
                     "start near 0.",
                     unit, say_count(even - 1).text);
}
