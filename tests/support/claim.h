/* Claims about a JSON answer, such as `scenes[scene_1Ford].p_seen ~ 1/3` (see tests/README.md). */
#pragma once

#include <jansson.h>

/* A right answer lies further out than this about once in 16,000 seeds. */
enum { MOST_STANDARD_ERRORS = 4 };

/* NULL if the claim holds. Otherwise the reason, which the caller frees. */
char *claim_fault(json_t *answer, const char *claim);

/* What a path leads to, which belongs to the answer; NULL if nothing. */
json_t *claim_find(json_t *answer, const char *path);
