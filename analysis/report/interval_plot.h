/* A few estimates on one axis, for a study's page. */
#pragma once

#include "analysis/report/page.h"
#include "analysis/stats/statistics.h"

typedef struct {
    const char *title;
    bool is_share;
    int count;
    const char *const *labels;
    const Estimate *estimates;
    bool has_band;
    double least, most; /* of a band behind them; either may be infinite */
} IntervalPlot;

/* Adds nothing if no estimate has a value. */
void interval_plot_add(Page *page, const IntervalPlot *plot);
