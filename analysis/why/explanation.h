/* Why players see something as seldom as they do: a verdict and its evidence
 * (docs/reference/why.md).
 */
#pragma once

#include "analysis/stats/statistics.h"
#include "analysis/why/clauses.h"

typedef enum { WHY_SEEN, WHY_IMPOSSIBLE, WHY_BLOCKED, WHY_CROWDED_OUT } WhyVerdict;
/* "seen", "impossible", "blocked", "crowded_out". */
extern const char *const WHY_VERDICT_NAMES[];

/* Later obstacles are named, but their clauses are left out. */
enum { DETAILED_OBSTACLES = 3 };

/* docs/reference/why.md lists the tables' keys. */
typedef struct {
    StoryTarget target;
    WhyVerdict verdict;
    Estimate seen;
    uint64_t games_seen;
    int64_t first_game; /* or NO_GAME */
    Table *proof;       /* empty unless there is one */
    char *on_host;      /* NULL, or what the proof rests on that the real game may do otherwise */
    Table *obstacles;   /* the most telling first */
    Table *funnel;
    ClauseTables conditions; /* the first obstacle's, then back along the funnel */
    /* The scene whose draw begins the funnel, or -1; and which scenes won while it was eligible. */
    int32_t drawn;
    Table *winners;
} Explanation;

Explanation *explanation_new(const WatchedBatch *batch, StoryTarget target);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

/* Gives the verdict of a proof: `impossible`, or `blocked` if `on_host` is not NULL. */
void explanation_set_proved(Explanation *explanation, const char *on_host);
/* Adds a step of that proof. */
void explanation_add_proof(Explanation *explanation, const char *file, int32_t line,
                           const char *text);

/* With a full stop, and a capital unless it begins with a name. The caller frees it. */
char *proof_step_as_sentence(const char *step);

/* The root cause in a sentence or two; empty for something that was seen. The caller frees it. */
char *explanation_reason(const Explanation *explanation);
/* The same, from the texts of a proof's steps. */
char *reason_from_proof(const GPtrArray *steps, bool on_host);
/* The same, from the first obstacle's description, which is NULL if there is none. */
char *reason_from_obstacle(const char *text, const char *file, double line);
