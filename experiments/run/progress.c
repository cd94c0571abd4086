/* Draws the progress bar, and estimates the time left from the average pace so far. */
#include "experiments/run/progress.h"

#include "analysis/show/wording.h"
#include "model/util/os.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>

enum { BAR_WIDTH = 20 };
#define CLEAR_TO_END "\033[K"

Progress progress_begin(int64_t total, const char *unit) {
    bool wanted = os_is_terminal(stderr) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (Progress){unit, total, g_get_monotonic_time(), wanted, false, 0};
}

static char *time_in_words(double seconds) {
    if (seconds < 100) return g_strdup_printf("%.0f s", ceil(seconds));
    if (seconds < 100 * 60) return g_strdup_printf("%.0f min", seconds / 60);
    return g_strdup_printf("%.1f h", seconds / 3600);
}

void progress_show(Progress *progress, int64_t done) {
    if (!progress->wanted || done <= progress->before) return;
    double seconds = (double)(g_get_monotonic_time() - progress->began) / G_USEC_PER_SEC;
    double share = (double)done / (double)progress->total;
    g_autofree char *bar = g_strnfill((gsize)(share * BAR_WIDTH), '#');
    g_autofree char *left = time_in_words(seconds * (double)(progress->total - done) /
                                          (double)(done - progress->before));
    fprintf(stderr, "\r[%-*s] %s of %s %s, %s left" CLEAR_TO_END, BAR_WIDTH, bar,
            say_count((double)done).text, say_count((double)progress->total).text, progress->unit,
            left);
    progress->shown = true;
}

void progress_end(Progress *progress) {
    if (progress->shown) fputs("\r" CLEAR_TO_END, stderr);
    progress->shown = false;
}
