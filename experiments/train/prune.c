/* Shortens a policy by backward elimination. Every trial is against the policy as it came, on the
 * same games, so small losses cannot add up to more than the tolerance. */
#include "experiments/train/search.h"

/* Takes `shorter`, and keeps it if it loses too little to matter. */
static bool keep_if_as_good(Practice *practice, const Benchmark *whole, Policy **policy,
                            Policy *shorter) {
    double tolerance = practice_tolerance(practice, whole->mean);
    bool as_good = benchmark_try(practice, whole, shorter, tolerance).mean >= -tolerance;
    if (as_good)
        policy_replace(policy, shorter);
    else
        policy_free(shorter);
    return as_good;
}

static void drop_tests(Practice *practice, const Benchmark *whole, Policy **policy, int32_t index) {
    for (int32_t i = policy_rule(*policy, index)->test_count - 1; i >= 0; i--) {
        Policy *shorter = policy_copy(*policy);
        PolicyRule *rule = &g_array_index(shorter->rules, PolicyRule, index);
        rule->tests[i] = rule->tests[--rule->test_count];
        keep_if_as_good(practice, whole, policy, shorter);
    }
}

void prune(Practice *practice, Policy **policy, int64_t until) {
    g_autoptr(Benchmark) whole = benchmark_new(practice, *policy);
    for (int32_t i = policy_length(*policy) - 1; i >= 0; i--)
        if (!whole->used[i]) policy_remove(*policy, i);
    /* A rule that has lost a test may have made others needless, so there are two passes. */
    for (int pass = 0; pass < (policy_is_blind(*policy) ? 1 : 2); pass++) {
        for (int32_t i = policy_length(*policy) - 1; i >= 0; i--) {
            if (practice_spent(practice) >= until) return;
            Policy *shorter = policy_copy(*policy);
            policy_remove(shorter, i);
            if (!keep_if_as_good(practice, whole, policy, shorter))
                drop_tests(practice, whole, policy, i);
        }
    }
}
