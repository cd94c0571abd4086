/* Plays games menu by menu, and counts each distinct sighting in a hash table. */
#include "experiments/fit/menu_survey.h"

#include "sim/vm/machine.h"

/* A survey ends at whichever comes first. */
enum { MOST_GAMES = 10000, MOST_CHOICES = 200000 };
#define FADE 0.001

struct MenuSurvey {
    const Content *content;
    OfferLists *lists;
    GHashTable *sightings; /* a set, which owns them */
    GPtrArray *by_scene;   /* of GPtrArray, for scene -1 and then each scene */
};

static guint sighting_hash(const void *data) {
    const Sighting *sighting = data;
    return (guint)sighting->offers * 40503U + (guint)sighting->after;
}

static gboolean sighting_equal(const void *one, const void *other) {
    const Sighting *a = one, *b = other;
    return a->offers == b->offers && a->after == b->after;
}

MenuSurvey *menu_survey_new(const Content *content, OfferLists *lists) {
    MenuSurvey survey = {content, lists,
                         g_hash_table_new_full(sighting_hash, sighting_equal, g_free, NULL),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    for (int32_t i = -1; i < catalog_count(content->program->catalog, ITEM_SCENE); i++)
        g_ptr_array_add(survey.by_scene, g_ptr_array_new());
    return g_memdup2(&survey, sizeof survey);
}

void menu_survey_free(MenuSurvey *survey) {
    if (!survey) return;
    g_ptr_array_unref(survey->by_scene);
    g_hash_table_unref(survey->sightings);
    g_free(survey);
}

const GPtrArray *menu_survey_sightings(const MenuSurvey *survey, int32_t scene) {
    return survey->by_scene->pdata[scene + 1];
}

static void list_under(MenuSurvey *survey, int32_t scene, Sighting *sighting) {
    GPtrArray *listed = survey->by_scene->pdata[scene + 1];
    if (!listed->len || listed->pdata[listed->len - 1] != sighting)
        g_ptr_array_add(listed, sighting);
}

static void count_menu(MenuSurvey *survey, OfferList list, int32_t before) {
    const Catalog *catalog = survey->content->program->catalog;
    Sighting key = {offer_lists_add(survey->lists, list), NEW_SCENE, 0};
    for (int32_t i = 0; i < list.count && before >= 0; i++)
        if (catalog_item(catalog, ITEM_RESPONSE, list.responses[i])->scene ==
            catalog_item(catalog, ITEM_RESPONSE, before)->scene)
            key.after = before;
    Sighting *sighting = g_hash_table_lookup(survey->sightings, &key);
    if (!sighting) {
        sighting = g_memdup2(&key, sizeof key);
        g_hash_table_add(survey->sightings, sighting);
        list_under(survey, -1, sighting);
        for (int32_t i = 0; i < list.count; i++) {
            int32_t scene = catalog_item(catalog, ITEM_RESPONSE, list.responses[i])->scene;
            list_under(survey, scene, sighting);
            if (scene >= 0)
                list_under(survey, catalog_item(catalog, ITEM_SCENE, scene)->parent, sighting);
        }
    }
    sighting->times++;
}

static int32_t draw_among(const double *weights, int32_t count, Stream *dice) {
    double total = 0;
    for (int32_t i = 0; i < count; i++) total += weights[i];
    double lot = pcg_fraction(dice) * total;
    for (int32_t i = 0; i < count - 1; i++) {
        lot -= weights[i];
        if (lot < 0) return i;
    }
    return count - 1;
}

static void play_game(MenuSurvey *survey, Game *game, const Mixture *players, uint64_t key) {
    Stream dice = key_for(key, KEY_PERSONA, 0);
    const double *odds = mixture_odds(players, draw_among(players->shares, players->count, &dice));
    game_begin(game, key);
    game->habit = HABIT_NONE;
    double weights[LIMIT_OFFERS] = {0};
    for (int32_t before = NEW_SCENE; machine_run(game) == STOP_MENU;) {
        int32_t responses[LIMIT_OFFERS], count = game->state.offer_count;
        for (int32_t i = 0; i < count; i++) {
            responses[i] = response_at(game, i);
            weights[i] = odds[responses[i]];
        }
        count_menu(survey, (OfferList){responses, count}, before);
        int32_t position = draw_among(weights, count, &dice);
        before = response_at(game, position);
        machine_choose(game, position);
    }
}

void menu_survey_play(MenuSurvey *survey, const Mixture *players) {
    const Content *content = survey->content;
    const GPtrArray *all = menu_survey_sightings(survey, -1);
    for (guint i = 0; i < all->len; i++) ((Sighting *)all->pdata[i])->times *= FADE;
    g_autoptr(Jit) jit = jit_new(content->program);
    g_autoptr(Game) game = game_new(content->program, content->options);
    game->jit = jit;
    for (int64_t number = 0, choices = 0; number < MOST_GAMES && choices < MOST_CHOICES; number++) {
        play_game(survey, game, players, key_of_game(content->options->seed, number));
        choices += game->state.choices;
    }
}
