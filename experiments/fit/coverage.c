/* Counts responses in the evidence, and groups them into menus by union-find. Some languages build
 * their menus in play, so a menu here is the responses that have been seen on offer together. */
#include "experiments/fit/coverage.h"

/* A row with several readings is shared among them as the fitted population would have it. */
static void count_case(Fit *fit, const Evidence *evidence, const GArray *readings, double rows) {
    g_autofree double *chances = g_new0(double, readings->len);
    double sum = 0;
    for (guint i = 0; i < readings->len; i++) {
        Reading reading = g_array_index(readings, Reading, i);
        OfferList list = offer_lists_at(evidence->lists, reading.offers);
        for (int32_t k = 0; k < fit->mixture->count; k++) {
            const double *odds = mixture_odds(fit->mixture, k);
            double total = 0;
            for (int32_t j = 0; j < list.count; j++) total += odds[list.responses[j]];
            chances[i] += fit->mixture->shares[k] * reading.prior * odds[reading.chosen] / total;
        }
        sum += chances[i];
    }
    for (guint i = 0; i < readings->len; i++) {
        Reading reading = g_array_index(readings, Reading, i);
        OfferList list = offer_lists_at(evidence->lists, reading.offers);
        double share = chances[i] / sum;
        fit->chosen[reading.chosen] += rows * share;
        for (int32_t j = 0; j < list.count; j++) fit->offered[list.responses[j]] += rows * share;
    }
}

static void count_responses(Fit *fit, const Evidence *evidence) {
    g_autofree double *rows = g_new0(double, evidence->cases->len);
    for (guint i = 0; i < evidence->players->len; i++) {
        const GArray *cases = evidence->players->pdata[i];
        for (guint j = 0; j < cases->len; j++) rows[g_array_index(cases, int32_t, j)]++;
    }
    for (guint i = 0; i < evidence->cases->len; i++)
        count_case(fit, evidence, evidence->cases->pdata[i], rows[i]);
}

typedef struct {
    int32_t first; /* leads towards the first response of its menu */
    bool is_seen;  /* in simulated games */
    /* These hold for the first response of a menu. */
    bool is_covered, has_several;
} Member;

static int32_t first_of(Member *members, int32_t response) {
    while (members[response].first != response)
        response = members[response].first = members[members[response].first].first;
    return response;
}

static void join(Member *members, int32_t one, int32_t other) {
    int32_t a = first_of(members, one), b = first_of(members, other);
    members[MAX(a, b)].first = MIN(a, b);
}

void coverage_find(Fit *fit, const Evidence *evidence, const MenuSurvey *survey) {
    count_responses(fit, evidence);
    int32_t count = evidence->response_count;
    g_autofree Member *members = g_new0(Member, (gsize)count);
    for (int32_t r = 0; r < count; r++) members[r].first = r;
    const GPtrArray *sightings = menu_survey_sightings(survey, -1);
    for (guint i = 0; i < sightings->len; i++) {
        OfferList list = offer_lists_at(evidence->lists, ((Sighting *)sightings->pdata[i])->offers);
        for (int32_t j = 0; j < list.count; j++) {
            members[list.responses[j]].is_seen = true;
            join(members, list.responses[0], list.responses[j]);
        }
    }
    /* A response that no game offered goes with those that it is written beside. */
    for (int32_t r = 1; r < count; r++) {
        const Item *one = catalog_item(fit->catalog, ITEM_RESPONSE, r - 1), *next = one + 1;
        if (one->scene == next->scene && one->parent == next->parent &&
            !(members[r - 1].is_seen && members[r].is_seen))
            join(members, r - 1, r);
    }
    for (int32_t r = 0; r < count; r++) {
        Member *first = &members[first_of(members, r)];
        first->is_covered |= fit->offered[r] > 0;
        first->has_several |= first != &members[r];
    }
    for (int32_t r = 0; r < count; r++)
        if (members[r].has_several && !members[r].is_covered) g_array_append_val(fit->uncovered, r);
}
