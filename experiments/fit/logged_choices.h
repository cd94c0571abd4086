/* A log's rows in the game's terms: which scene, which responses a row may name, and what it says
 * was on offer. */
#pragma once

#include "analysis/fit/evidence.h"
#include "analysis/fit/playtest_log.h"
#include "experiments/fit/response_names.h"

enum { OFFERS_UNKNOWN = -1 };

typedef struct {
    const LogRow *row;
    const char *problem; /* why it matches nothing; if this is set, the fields below are not */
    int32_t scene;
    const GArray *named;      /* the responses that its choice may be; NULL if that is a place */
    int32_t place;            /* on the menu, from 1 */
    const GPtrArray *offered; /* for each offer, the responses that it may be; NULL if not logged */
    int32_t offers;           /* the number of a list, or OFFERS_UNKNOWN */
} LoggedChoice;

/* The choices of one player in one game, in order. */
typedef struct {
    int32_t player;
    GArray *choices; /* of LoggedChoice */
} LoggedGame;

typedef struct {
    const Catalog *catalog;
    ResponseNames *names;
    OfferLists lists;
    GPtrArray *games; /* of LoggedGame */
    int32_t player_count;
    GHashTable *offered_cells; /* each distinct one, as it was read */
    Arena *arena;              /* borrowed, for the problems */
} LoggedChoices;

/* `rows` are LogRows, which must outlive the result. */
LoggedChoices *logged_choices_new(const Catalog *catalog, const GArray *rows, Arena *arena);
void logged_choices_free(LoggedChoices *logged);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LoggedChoices, logged_choices_free)

/* Whether the row could be about a menu with those offers, and have taken the one at that position.
 */
bool logged_choice_fits(const Catalog *catalog, const LoggedChoice *choice, OfferList list,
                        int32_t position);
