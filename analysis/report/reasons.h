/* Why a batch never saw some things, in brief, for its findings. */
#pragma once

#include "analysis/results.h"
#include "model/target.h"

typedef struct {
    WayTarget target;
    const char *verdict; /* static */
    char *text;
    char *word; /* that names the target in a shell */
} Reason;

typedef struct {
    GArray *all; /* of Reason, whose text and word it owns */
    char *note;  /* NULL, or a sentence on where they come from or why there are none */
} Reasons;

Reasons *reasons_new(void);
void reasons_free(Reasons *reasons);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reasons, reasons_free)

/* An array of WayTarget: the scenes and endings that no game had, and the responses that were never
 * offered in scenes that ran. */
GArray *reasons_wanted(const Results *results);
/* NULL if there is none, or `reasons` is NULL. */
const Reason *reasons_find(const Reasons *reasons, WayTarget target);
