/* Plays a game's batch with its progress shown, and keeps what came of it. */
#pragma once

#include "analysis/results.h"
#include "experiments/content.h"
#include "model/evidence.h"

typedef struct {
    const char *path; /* of the results file; NULL: none is written */
    int threads;      /* 0: one for each processor */
    bool without_sources;
    Evidence *evidence; /* NULL unless the games are to be watched */
} Recording;

/* The results borrow all but their tally and digest from the content, so they have a type of their
 * own and must not outlive it. */
typedef struct {
    Results results;
} Record;

/* A file that is already there is replaced only if it holds results, and only by a whole one. An
 * interrupt is a failure. */
Record *record_batch(const Content *content, Recording recording, GError **error);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)
