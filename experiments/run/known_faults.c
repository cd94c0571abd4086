/* Matches the faults of a batch against the list of known ones, by place or by scene. */
#include "experiments/run/known_faults.h"

#include "analysis/show/wording.h"
#include "model/util/text.h"

#include <string.h>

static bool is_fault(const Outcome *outcome) {
    return outcome->kind == OUTCOME_FAULT || outcome->kind == OUTCOME_LIMIT;
}

static bool names(const char *entry, const Outcome *outcome) {
    if (!is_fault(outcome)) return false;
    g_autofree char *wanted = g_strdelimit(g_strstrip(text_fold(entry)), "\\", '/');
    g_autofree char *place = g_strdup_printf("%s:%d", outcome->file, outcome->line);
    g_autofree char *folded = text_fold(place), *scene = text_fold(outcome->scene);
    const char *bare = g_str_has_prefix(wanted, "./") ? wanted + 2 : wanted;
    return *bare && (g_str_equal(bare, folded) || g_str_equal(bare, scene));
}

bool known_faults_have(const GPtrArray *known, const Outcome *outcome) {
    for (guint i = 0; i < known->len; i++)
        if (names(known->pdata[i], outcome)) return true;
    return false;
}

static const Outcome *outcome_at(const Results *results, guint index) {
    return &g_array_index(results->tally->outcomes, Outcome, index);
}

void known_faults_warn(const GPtrArray *known, const Results *results, GPtrArray *warnings) {
    for (guint i = 0; i < known->len; i++) {
        const char *entry = known->pdata[i];
        bool met = false;
        for (guint j = 0; j < results->tally->outcomes->len && !met; j++)
            met = names(entry, outcome_at(results, j));
        if (!met)
            g_ptr_array_add(warnings, g_strdup_printf("no game met the known fault \"%s\"; it may "
                                                      "be mended, rare, or at another FILE:LINE",
                                                      entry));
    }
}

/* A fault's message without the details that follow in brackets. */
static char *gist_of(const char *message) {
    const char *details = strstr(message, " (");
    return g_strndup(message, details ? (gsize)(details - message) : strlen(message));
}

/* A comparison counts as one all the faults with one message in one scene. They are known only if
 * each is, so that a known fault cannot hide its neighbour. */
static bool are_all_known(const GPtrArray *known, const Results *results, const char *message,
                          const char *scene) {
    g_autofree char *gist = gist_of(message);
    bool any = false;
    for (guint i = 0; i < results->tally->outcomes->len; i++) {
        const Outcome *outcome = outcome_at(results, i);
        if (!is_fault(outcome) || !g_str_equal(outcome->scene, scene)) continue;
        g_autofree char *its_gist = gist_of(outcome->name);
        if (!g_str_equal(its_gist, gist)) continue;
        if (!known_faults_have(known, outcome)) return false;
        any = true;
    }
    return any;
}

/* Returns how many it took out. */
static int excuse_listed(const GPtrArray *known, const Results *results, GArray *faults) {
    guint before = faults->len;
    for (guint i = before; i-- > 0;) {
        const FaultChange *fault = &g_array_index(faults, FaultChange, i);
        if (are_all_known(known, results, fault->name, fault->scene))
            g_array_remove_index(faults, i);
    }
    return (int)(before - faults->len);
}

void known_faults_excuse(const GPtrArray *known, const Results *old, const Results *new,
                         Comparison *comparison) {
    int excused = excuse_listed(known, new, comparison->new_faults) +
                  excuse_listed(known, old, comparison->vanished_faults) +
                  excuse_listed(known, old, comparison->unsure_faults[0]) +
                  excuse_listed(known, new, comparison->unsure_faults[1]);
    for (guint i = comparison->changes->len; i-- > 0;) {
        const Change *change = &g_array_index(comparison->changes, Change, i);
        if (change->measure != ASPECT_FAULT ||
            !are_all_known(known, change->new_index >= 0 ? new : old, change->name, change->scene))
            continue;
        /* One that came or went has been counted above. */
        excused += change->old_index >= 0 && change->new_index >= 0;
        g_array_remove_index(comparison->changes, i);
    }
    if (excused)
        g_ptr_array_add(
            comparison->warnings,
            g_strdup_printf("changes in %d known fault%s are left out", excused, plural(excused)));
    known_faults_warn(known, new, comparison->warnings);
}
