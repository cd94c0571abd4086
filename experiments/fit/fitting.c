/* Turns logged choices into evidence, and fits it. Where a choice's offers are neither logged nor
 * retraced, every list that simulated games show at that point is a reading of it. How often they
 * show each depends on the players, so the survey and the fit are repeated in turn. */
#include "experiments/fit/fitting.h"

#include "experiments/fit/coverage.h"
#include "experiments/fit/predict.h"
#include "experiments/fit/retrace.h"

enum { ROUNDS = 3, AFTER_ANYTHING = -2, NO_CASE = -1 };

typedef struct {
    LoggedChoices *logged;
    const MenuSurvey *survey;
    const Sources *logs;
    Fit *fit;
    Evidence *evidence;
    GHashTable *cases; /* from all that decides a row's readings to its case, plus 2 */
} Gathering;

static void add_readings(const Gathering *gathering, const LoggedChoice *choice, int32_t offers,
                         double prior, GArray *readings) {
    OfferList list = offer_lists_at(&gathering->logged->lists, offers);
    for (int32_t i = 0; i < list.count; i++) {
        if (!logged_choice_fits(gathering->logged->catalog, choice, list, i)) continue;
        Reading reading = {offers, list.responses[i], prior};
        g_array_append_val(readings, reading);
    }
}

static void add_sighted(const Gathering *gathering, const LoggedChoice *choice, int32_t scene,
                        int32_t after, GArray *readings) {
    const GPtrArray *sightings = menu_survey_sightings(gathering->survey, scene);
    for (guint i = 0; i < sightings->len; i++) {
        const Sighting *sighting = sightings->pdata[i];
        if (after == AFTER_ANYTHING || sighting->after == after)
            add_readings(gathering, choice, sighting->offers, sighting->times, readings);
    }
}

/* Of the responses that a name fits, the one that is written nearest to `anchor`. */
static int32_t nearest(const GArray *named, int32_t anchor) {
    int32_t best = g_array_index(named, int32_t, 0);
    for (guint i = 1; i < named->len; i++)
        if (ABS(g_array_index(named, int32_t, i) - anchor) < ABS(best - anchor))
            best = g_array_index(named, int32_t, i);
    return best;
}

/* For a menu that simulated games never showed: the offers as logged, or else the responses that
 * are written together with `anchor`. */
static void add_as_written(const Gathering *gathering, const LoggedChoice *choice, int32_t anchor,
                           GArray *readings) {
    const Catalog *catalog = gathering->logged->catalog;
    const Item *item = catalog_item(catalog, ITEM_RESPONSE, anchor);
    int32_t responses[LIMIT_OFFERS], count = 0;
    for (guint i = 0; choice->offered && i < choice->offered->len; i++)
        responses[count++] = nearest(choice->offered->pdata[i], anchor);
    for (int32_t r = 0; !choice->offered && r < catalog_count(catalog, ITEM_RESPONSE); r++) {
        const Item *other = catalog_item(catalog, ITEM_RESPONSE, r);
        if (other->scene == item->scene && other->parent == item->parent && count < LIMIT_OFFERS)
            responses[count++] = r;
    }
    int32_t offers = offer_lists_add(&gathering->logged->lists, (OfferList){responses, count});
    add_readings(gathering, choice, offers, 1, readings);
}

static GArray *readings_of(const Gathering *gathering, const LoggedChoice *choice, int32_t after) {
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    if (choice->offers != OFFERS_UNKNOWN) {
        add_readings(gathering, choice, choice->offers, 1, readings);
        return readings;
    }
    add_sighted(gathering, choice, choice->scene, after, readings);
    if (!readings->len) add_sighted(gathering, choice, choice->scene, AFTER_ANYTHING, readings);
    const GArray *anchors = choice->named;
    if (!anchors) anchors = response_names_nth(gathering->logged->names, choice->scene, 1);
    for (guint i = 0; anchors && i < anchors->len && !readings->len; i++)
        add_as_written(gathering, choice, g_array_index(anchors, int32_t, i), readings);
    return readings;
}

/* `before` is the response of the row before, NEW_SCENE, or AFTER_ANYTHING if that is in doubt. */
static int32_t case_of(Gathering *gathering, const LoggedChoice *choice, int32_t before) {
    const Catalog *catalog = gathering->logged->catalog;
    if (choice->offers != OFFERS_UNKNOWN ||
        (before >= 0 && catalog_item(catalog, ITEM_RESPONSE, before)->scene != choice->scene))
        before = NEW_SCENE;
    g_autofree char *key =
        g_strdup_printf("%d %d %d %d %p %p", choice->scene, choice->offers, choice->place, before,
                        (const void *)choice->named, (const void *)choice->offered);
    int32_t known = GPOINTER_TO_INT(g_hash_table_lookup(gathering->cases, key));
    if (known) return known - 2;
    g_autoptr(GArray) readings = readings_of(gathering, choice, before);
    int32_t number = readings->len ? (int32_t)gathering->evidence->cases->len : NO_CASE;
    if (readings->len) g_ptr_array_add(gathering->evidence->cases, g_steal_pointer(&readings));
    g_hash_table_insert(gathering->cases, g_steal_pointer(&key), GINT_TO_POINTER(number + 2));
    return number;
}

static void note_unmatched(Gathering *gathering, const LoggedChoice *choice) {
    const LogRow *row = choice->row;
    UnmatchedRow unmatched = {sources_at(gathering->logs, row->place.file)->path, row->place.line,
                              choice->problem};
    if (!unmatched.reason)
        unmatched.reason = arena_printf(
            gathering->logged->arena,
            choice->named ? "\"%s\" was not on offer" : "the menu has no place %s", row->choice);
    g_array_append_val(gathering->fit->unmatched, unmatched);
}

static void gather_game(Gathering *gathering, const GArray *choices, GArray *cases) {
    int32_t before = NEW_SCENE, scene_before = ANY_SCENE;
    for (guint i = 0; i < choices->len; i++) {
        const LoggedChoice *choice = &g_array_index(choices, LoggedChoice, i);
        if (before == AFTER_ANYTHING && scene_before != ANY_SCENE && scene_before != choice->scene)
            before = NEW_SCENE;
        int32_t number = choice->problem ? NO_CASE : case_of(gathering, choice, before);
        scene_before = choice->problem ? ANY_SCENE : choice->scene;
        before = AFTER_ANYTHING;
        if (number == NO_CASE) {
            note_unmatched(gathering, choice);
            continue;
        }
        g_array_append_val(cases, number);
        const GArray *readings = gathering->evidence->cases->pdata[number];
        Reading first = g_array_index(readings, Reading, 0);
        bool same_offers = true, same_choice = true;
        for (guint j = 1; j < readings->len; j++) {
            same_offers &= g_array_index(readings, Reading, j).offers == first.offers;
            same_choice &= g_array_index(readings, Reading, j).chosen == first.chosen;
        }
        if (same_choice) before = first.chosen;
        gathering->fit->choices++;
        gathering->fit->guessed += !same_offers;
    }
}

static int compare_unmatched(const void *one, const void *other) {
    const UnmatchedRow *a = one, *b = other;
    int by_file = g_strcmp0(a->file, b->file);
    return by_file ? by_file : a->line - b->line;
}

/* Also sets the fit's counts and its unmatched rows. */
static Evidence *gather(LoggedChoices *logged, const MenuSurvey *survey, const Sources *logs,
                        Fit *fit) {
    Evidence *evidence = evidence_new(catalog_count(fit->catalog, ITEM_RESPONSE), &logged->lists);
    g_autoptr(GHashTable) cases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Gathering gathering = {logged, survey, logs, fit, evidence, cases};
    fit->choices = fit->guessed = 0;
    g_array_set_size(fit->unmatched, 0);
    g_autoptr(GPtrArray) players = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int32_t i = 0; i < logged->player_count; i++)
        g_ptr_array_add(players, g_array_new(FALSE, FALSE, sizeof(int32_t)));
    for (guint i = 0; i < logged->games->len; i++) {
        const LoggedGame *game = logged->games->pdata[i];
        gather_game(&gathering, game->choices, players->pdata[game->player]);
    }
    for (guint i = 0; i < players->len; i++)
        if (((GArray *)players->pdata[i])->len)
            g_ptr_array_add(evidence->players, g_array_ref(players->pdata[i]));
    fit->players = (int32_t)evidence->players->len;
    g_array_sort(fit->unmatched, compare_unmatched);
    return evidence;
}

Fit *fitting_run(Content *content, FitRequest request) {
    const Catalog *catalog = content->program->catalog;
    Fit *fit = fit_new(catalog);
    fit->seed = content->options->seed;
    fit->count_was_given = request.personas > 0;
    fit->mixture = mixture_even(catalog_count(catalog, ITEM_RESPONSE));
    g_autoptr(LoggedChoices) logged = logged_choices_new(catalog, request.rows, request.arena);
    retrace_games(logged, content);
    g_autoptr(MenuSurvey) survey = menu_survey_new(content, &logged->lists);
    g_autoptr(Evidence) evidence = NULL;
    int32_t count = request.personas;
    for (int round = 0; round == 0 || (round < ROUNDS && fit->guessed); round++) {
        menu_survey_play(survey, fit->mixture);
        evidence_free(evidence);
        evidence = gather(logged, survey, request.logs, fit);
        if (!fit->choices) return fit;
        /* Counting personas is the slow part, so the last round keeps the count before it. */
        if (!request.personas && round < ROUNDS - 1)
            count = mixture_supported_count(evidence, fit->seed);
        mixture_free(fit->mixture);
        fit->mixture = mixture_fit(evidence, count, fit->seed);
    }
    coverage_find(fit, evidence, survey);
    predict_scenes(fit, evidence, content, request.threads);
    return fit;
}
