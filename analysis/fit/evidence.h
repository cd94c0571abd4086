/* What playtest logs say, as numbers: which player made which choices, and from what offers. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The responses of one menu as it was shown, in order. One may be there several times. */
typedef struct {
    const int32_t *responses;
    int32_t count;
} OfferList;

/* Numbers each distinct list of offers. */
typedef struct {
    GPtrArray *lists;    /* of GBytes */
    GHashTable *numbers; /* from a list to its number, plus 1 */
} OfferLists;

OfferLists offer_lists_new(void);
void offer_lists_clear(OfferLists *lists);
int32_t offer_lists_add(OfferLists *lists, OfferList list);
OfferList offer_lists_at(const OfferLists *lists, int32_t number);

/* One thing that a row of a log may mean. A row that does not say what was on offer has several. */
typedef struct {
    int32_t offers; /* the number of a list */
    int32_t chosen; /* a response */
    double prior;   /* in proportion to how often the game shows these offers */
} Reading;

typedef struct {
    int32_t response_count;
    const OfferLists *lists;
    GPtrArray *cases;   /* for each distinct row, a GArray of Reading that is not empty */
    GPtrArray *players; /* for each, a GArray of int32_t: the case of each of their rows */
} Evidence;

Evidence *evidence_new(int32_t response_count, const OfferLists *lists);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)
