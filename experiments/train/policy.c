/* Keeps a decision list, indexed by response so that a menu reads only its own rules. */
#include "experiments/train/policy.h"

#include "sim/players/chooser.h"
#include "sim/vm/machine.h"

static void index_rules(Policy *policy) {
    for (int32_t i = 0; i < policy->response_count; i++) policy->first_rules[i] = NO_RULE;
    for (int32_t i = policy_length(policy) - 1; i >= 0; i--) {
        PolicyRule *rule = &g_array_index(policy->rules, PolicyRule, i);
        rule->next = policy->first_rules[rule->response];
        policy->first_rules[rule->response] = i;
    }
}

static Policy *policy_of(GArray *rules, int32_t responses, bool takes_first) {
    Policy *policy = g_new(Policy, 1);
    *policy = (Policy){rules, g_new0(int32_t, (gsize)responses + 1), responses, takes_first, NULL};
    index_rules(policy);
    return policy;
}

Policy *policy_new(const Program *program) {
    return policy_of(g_array_new(FALSE, FALSE, sizeof(PolicyRule)),
                     catalog_count(program->catalog, ITEM_RESPONSE), false);
}

Policy *policy_copy(const Policy *policy) {
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(PolicyRule));
    g_array_append_vals(rules, policy->rules->data, policy->rules->len);
    Policy *copy = policy_of(rules, policy->response_count, policy->takes_first);
    copy->odds = g_memdup2(policy->odds, sizeof(double) * (gsize)policy->response_count);
    return copy;
}

void policy_free(Policy *policy) {
    if (!policy) return;
    g_array_unref(policy->rules);
    g_free(policy->first_rules);
    g_free(policy->odds);
    g_free(policy);
}

void policy_replace(Policy **place, Policy *other) {
    policy_free(*place);
    *place = other;
}

void policy_insert(Policy *policy, int32_t index, PolicyRule rule) {
    g_array_insert_val(policy->rules, (guint)index, rule);
    index_rules(policy);
}

void policy_remove(Policy *policy, int32_t index) {
    g_array_remove_index(policy->rules, (guint)index);
    index_rules(policy);
}

bool policy_is_blind(const Policy *policy) {
    for (int32_t i = 0; i < policy_length(policy); i++)
        if (policy_rule(policy, i)->test_count) return false;
    return true;
}

double read_feature(Game *game, int32_t feature) {
    TrackedCode code = {game->program->goals[feature].routine, 0};
    return machine_read_tracked(game, code, LIMIT_TRACKED);
}

static bool rule_holds(const PolicyRule *rule, Game *game) {
    for (int32_t i = 0; i < rule->test_count; i++) {
        const PolicyTest *test = &rule->tests[i];
        double value = read_feature(game, test->feature);
        if (!(test->below ? value < test->threshold : value >= test->threshold)) return false;
    }
    return true;
}

static double weight_at(const Policy *policy, const Game *game, int32_t position, int32_t only) {
    int32_t response = response_at(game, position);
    if (only != ANY_RESPONSE && response != only) return 0;
    return policy->odds ? policy->odds[response] : 1;
}

/* Draws among the offers of one response, or of any. It does so as sim/players/chooser.c does, so
 * that the file plays the same games. */
static int32_t draw(const Policy *policy, const Game *game, int32_t only) {
    double total = 0;
    bool weighted = false;
    int32_t last = 0;
    for (int32_t i = 0; i < game->state.offer_count; i++) {
        double weight = weight_at(policy, game, i, only);
        if (weight == 0) continue;
        if (policy->takes_first) return i;
        total += weight;
        weighted |= weight != 1;
        last = i;
    }
    double lot = weighted ? bits_to_fraction(game_whim(game)) * total
                          : key_below(game_whim(game), (uint32_t)total);
    for (int32_t i = 0; i < last; i++) {
        lot -= weight_at(policy, game, i, only);
        if (lot < 0) return i;
    }
    return last;
}

int32_t policy_pick(const Policy *policy, Game *game, int32_t *rule) {
    int32_t best = INT32_MAX, count = game->state.offer_count;
    for (int32_t i = 0; i < count; i++) {
        int32_t at = policy->first_rules[response_at(game, i)];
        for (; at != NO_RULE && at < best; at = policy_rule(policy, at)->next)
            if (rule_holds(policy_rule(policy, at), game)) best = at;
    }
    *rule = best == INT32_MAX ? NO_RULE : best;
    return draw(policy, game,
                *rule == NO_RULE ? ANY_RESPONSE : policy_rule(policy, best)->response);
}
