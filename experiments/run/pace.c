/* Measures how fast a game plays by timing trial batches, each larger than the last. Their games
 * are thrown away, so the batch that follows is the one that -n would have given. */
#include "experiments/run/pace.h"

#include "analysis/show/wording.h"
#include "experiments/run/record.h"

enum {
    FIRST_TRIAL = 4, /* games */
    GROWTH = 4,
    /* A trial must last one part in so many of the time allowed, or the cost of starting it would
     * make a fast game look slow. */
    TRIAL_PARTS = 20,
};

/* The greatest of 1, 2, 5, 10, 20 and so on that is at most `most`; or 1. */
static int64_t round_down(double most) {
    int64_t power = 1;
    while ((double)power * 10 <= most) power *= 10;
    return power * (most >= (double)power * 5 ? 5 : most >= (double)power * 2 ? 2 : 1);
}

bool pace_fit_games(const Content *content, Options *options, int threads, double seconds,
                    GError **error) {
    int64_t wanted = options->games;
    for (int64_t games = FIRST_TRIAL; games < wanted; games *= GROWTH) {
        options->games = games;
        gint64 began = g_get_monotonic_time();
        g_autoptr(Record) trial = record_batch(content, (Recording){.threads = threads}, error);
        double taken = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
        options->games = wanted;
        if (!trial) return false;
        if (taken * (double)wanted <= seconds * (double)games) break;
        if (taken * TRIAL_PARTS < seconds) continue;
        options->games = round_down(seconds * (double)games / taken);
        fprintf(stderr,
                "sagasim: note: this game is slow, so the games are cut from %s to %s, and rare "
                "things\nmay be missed. To play more, give -n or --seconds\n",
                say_count((double)wanted).text, say_count((double)options->games).text);
        break;
    }
    return true;
}
