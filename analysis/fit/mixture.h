/* A population of personas, each of whom takes a response in proportion to its odds among those on
 * offer: a mixture of Luce choice models (docs/reference/fit.md). */
#pragma once

#include "analysis/fit/evidence.h"
#include "model/limits.h"

typedef struct {
    int32_t count, response_count;
    double shares[LIMIT_PERSONAS];
    double *odds; /* by persona and then response; 1 where nothing is known */
} Mixture;

void mixture_free(Mixture *mixture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mixture, mixture_free)

static inline double *mixture_odds(const Mixture *mixture, int32_t persona) {
    return mixture->odds + (size_t)persona * (size_t)mixture->response_count;
}

/* One persona, who picks at random. */
Mixture *mixture_even(int32_t response_count);
/* With that many personas, the commonest first. */
Mixture *mixture_fit(const Evidence *evidence, int32_t count, uint64_t seed);
/* How many personas predict held-out players clearly better than fewer do. */
int32_t mixture_supported_count(const Evidence *evidence, uint64_t seed);

/* The fit as it might have come out from another sample of as many players. */
Mixture *mixture_resample(const Evidence *evidence, const Mixture *fitted, uint64_t seed);
/* The fit with next to no shrinkage. */
Mixture *mixture_unshrunk(const Evidence *evidence, const Mixture *fitted);
