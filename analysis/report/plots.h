/* Pictures of a batch's results, drawn by gnuplot. */
#pragma once

#include "analysis/report/gnuplot.h"
#include "analysis/file/results.h"

#include <float.h>
#include <math.h>

#define INK "'#30363d'"

/* Writes every picture into the folder, which is made if need be, as PNG and as SVG. Returns their
 * paths, which the array owns. `replays` is the K of "never seen in K games"; 0 gives the default.
 * Without gnuplot, fails with FAILURE_SYSTEM and a message that says what to install. */
GPtrArray *plots_write(const Results *results, const char *folder, int replays, GError **error);

/* Those of them that a report has, not yet drawn: an array that owns a Picture
 * (analysis/report/gnuplot.h) for each. */
GPtrArray *plots_design(const Results *results, int replays);

/* For other sets of pictures in the same style: an empty one, a titled picture added to it, and the
 * whole of it written as plots_write does. */
GPtrArray *plots_new(void);
Picture *plots_begin(GPtrArray *pictures, const char *name, const char *title, const char *subtitle,
                     int height);
GPtrArray *plots_save(const GPtrArray *pictures, const char *folder, GError **error);

/* Where to draw the end of an interval. An open end goes off any picture whose other numbers are
 * no larger than `largest`, so that its bar or band runs to the edge. */
static inline double plots_end(double end, double largest) {
    return isinf(end) ? copysign(fmin(100 * (largest + 1), DBL_MAX), end) : end;
}

/* The title, border, grid and key that every picture has. */
void plots_frame(Picture *picture, const char *title);
/* Adds text to a picture's name, which is not empty, as lower-case words joined by dashes. */
void plots_append_slug(GString *name, const char *text, size_t longest);
/* plots_begin, with the batch in words as the subtitle. */
Picture *plots_begin_batch(GPtrArray *pictures, const Results *results, const char *name,
                           const char *title, int height);
/* Such as "economy-1-gold". The caller frees it. */
char *plots_name_of_value(const char *kind, int tracked, const char *expression);
