/* A picture over time, made small enough for a phone, whose figures a reader can point at or step
 * through. browser/chart.js lays the reading over it. */
#pragma once

#include "analysis/report/page.h"

typedef struct Chart Chart;

/* Of the picture with that name, whose level axis picture_span has set and `axis` names. Its key
 * is given `key_rows` rows, and is left out if that is 0. NULL if there is no such picture. */
Chart *chart_new(const GPtrArray *pictures, const char *name, const char *axis, int key_rows);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

/* Begins the reading at a point on that axis, which is left out if the picture stops short of it.
 * Points come in rising order, and each has the same labels. */
void chart_point(Chart *chart, double point, const char *when);
void chart_figure(Chart *chart, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* A table's figure, with the interval in its columns KEY_low and KEY_high. */
void chart_estimate(Chart *chart, const char *label, const Table *table, int row, const char *key);

void chart_show(Page *page, const Chart *chart);
