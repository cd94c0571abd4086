/* A line on standard error that shows how far a long job has come, if that is a terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *unit; /* plural: "games" */
    int64_t total;
    int64_t began; /* in microseconds */
    bool wanted, shown;
    int64_t before; /* done by an earlier run, so no guide to the pace */
} Progress;

Progress progress_begin(int64_t total, const char *unit);
void progress_show(Progress *progress, int64_t done);
/* Wipes the line. */
void progress_end(Progress *progress);
