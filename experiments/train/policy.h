/* A policy is a way to play while it is being trained: a decision list. The first rule whose
 * response is on offer and whose tests hold is taken, just as in the file that it becomes. */
#pragma once

#include "sim/vm/game.h"

enum { MOST_TESTS = 2, NO_RULE = -1, MOST_RULES = LIMIT_CHOOSER_PARTS / 2 };

/* The program's first goal is the one to train for. Its other goals are the features: the values
 * that a rule may test. */
enum { THE_GOAL = 0 };

typedef struct {
    int32_t feature; /* among the program's goals */
    bool below;      /* it holds below the threshold; otherwise at or above it */
    double threshold;
} PolicyTest;

typedef struct {
    int32_t response, test_count;
    PolicyTest tests[MOST_TESTS];
    int32_t next; /* the next rule for the same response, or NO_RULE */
} PolicyRule;

typedef struct {
    GArray *rules;        /* of PolicyRule */
    int32_t *first_rules; /* by response */
    int32_t response_count;
    bool takes_first; /* where no rule holds; otherwise it takes any offer */
    double *odds;     /* by response, for that draw; NULL if all are alike */
} Policy;

Policy *policy_new(const Program *program);
Policy *policy_copy(const Policy *policy);
void policy_free(Policy *policy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Policy, policy_free)
/* Frees what `place` holds, and takes the other. */
void policy_replace(Policy **place, Policy *other);

static inline int32_t policy_length(const Policy *policy) { return (int32_t)policy->rules->len; }
static inline const PolicyRule *policy_rule(const Policy *policy, int32_t index) {
    return &g_array_index(policy->rules, PolicyRule, index);
}

void policy_insert(Policy *policy, int32_t index, PolicyRule rule);
void policy_remove(Policy *policy, int32_t index);
/* Whether no rule tests the state. */
bool policy_is_blind(const Policy *policy);

/* One of the program's goals, as it stands. NaN where there is no number. */
double read_feature(Game *game, int32_t feature);
/* The position that it takes at the open menu. `rule` gets the rule that decided, or NO_RULE. */
int32_t policy_pick(const Policy *policy, Game *game, int32_t *rule);
