/* Sorts rows into players and games, and looks up the names in each. */
#include "experiments/fit/logged_choices.h"

#include "model/limits.h"
#include "model/util/text.h"

#include <jansson.h>
#include <string.h>

/* One distinct cell of the column "offered", in one scene. */
typedef struct {
    GPtrArray *offered;
    int32_t offers;
    bool is_numbers;
    const char *problem;
} OfferedCell;

static void offered_cell_free(void *data) {
    g_ptr_array_unref(((OfferedCell *)data)->offered);
    g_free(data);
}

static void logged_game_free(void *data) {
    g_array_unref(((LoggedGame *)data)->choices);
    g_free(data);
}

/* -1 unless it is a whole number, which a spreadsheet may have written as 2.0 or 2,00. */
static int32_t whole_number(const char *text) {
    size_t digits = strspn(text, G_CSET_DIGITS);
    const char *rest = text + digits;
    if (*rest == '.' || *rest == ',') rest += 1 + strspn(rest + 1, "0");
    return digits && digits < 9 && !*rest ? (int32_t)g_ascii_strtoll(text, NULL, 10) : -1;
}

static GStrv split_json_list(const char *text) {
    json_t *list = *text == '[' ? json_loads(text, 0, NULL) : NULL;
    if (!list) return NULL;
    GStrv parts = g_new0(char *, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *part = json_array_get(list, i);
        parts[i] = json_is_string(part) ? g_strdup(json_string_value(part))
                                        : g_strdup_printf("%g", json_number_value(part));
    }
    json_decref(list);
    return parts;
}

/* Takes the parts. */
static OfferedCell *name_offers(LoggedChoices *logged, int32_t scene, GStrv parts) {
    OfferedCell *cell = g_new(OfferedCell, 1);
    *cell = (OfferedCell){.offered = g_ptr_array_new(), .offers = OFFERS_UNKNOWN};
    for (char **part = parts; *part && !cell->problem; part++) {
        if (!*g_strstrip(*part)) continue;
        const GArray *named = response_names_find(logged->names, scene, *part);
        if (!named) {
            named = response_names_nth(logged->names, scene, whole_number(*part));
            cell->is_numbers |= named != NULL;
        }
        /* An ink thread brings responses of other scenes into a menu. */
        if (!named) named = response_names_find(logged->names, ANY_SCENE, *part);
        if (!named)
            cell->problem = arena_printf(logged->arena, "the offer \"%s\" is no response", *part);
        else if (cell->offered->len == LIMIT_OFFERS)
            cell->problem = arena_printf(logged->arena, "it has over %d offers", LIMIT_OFFERS);
        else
            g_ptr_array_add(cell->offered, (void *)named);
    }
    g_strfreev(parts);
    return cell;
}

/* Bars are the proper joint. Labels may hold the others, so those are only tried. */
static OfferedCell *split_offers(LoggedChoices *logged, int32_t scene, const char *text) {
    GStrv listed = split_json_list(text);
    if (listed) return name_offers(logged, scene, listed);
    for (const char *joint = "\n;,"; *joint && !strchr(text, '|'); joint++) {
        if (!strchr(text, *joint)) continue;
        OfferedCell *cell = name_offers(logged, scene, g_strsplit(text, (char[]){*joint, 0}, -1));
        if (!cell->problem) return cell;
        offered_cell_free(cell);
    }
    return name_offers(logged, scene, g_strsplit(text, "|", -1));
}

static int32_t sole_list(LoggedChoices *logged, const GPtrArray *offered) {
    int32_t responses[LIMIT_OFFERS];
    for (guint i = 0; i < offered->len; i++) {
        const GArray *named = offered->pdata[i];
        if (named->len > 1) return OFFERS_UNKNOWN;
        responses[i] = g_array_index(named, int32_t, 0);
    }
    return offer_lists_add(&logged->lists, (OfferList){responses, (int32_t)offered->len});
}

static const OfferedCell *read_offered(LoggedChoices *logged, int32_t scene, const char *text) {
    g_autofree char *key = g_strdup_printf("%d %s", scene, text);
    OfferedCell *cell = g_hash_table_lookup(logged->offered_cells, key);
    if (cell) return cell;
    cell = split_offers(logged, scene, text);
    if (!cell->problem && cell->offered->len) cell->offers = sole_list(logged, cell->offered);
    g_hash_table_insert(logged->offered_cells, g_steal_pointer(&key), cell);
    return cell;
}

/* Returns the problem, if there is one. */
static const char *read_choice(LoggedChoices *logged, LoggedChoice *choice) {
    const LogRow *row = choice->row;
    if (!*row->player) return "it has no player";
    if (!*row->choice) return "it has no choice";
    choice->scene = response_names_scene(logged->names, row->scene);
    if (choice->scene == NO_SUCH_SCENE)
        return arena_printf(logged->arena, "no scene is named \"%s\"", row->scene);
    const OfferedCell *cell = read_offered(logged, choice->scene, row->offered);
    choice->named = response_names_find(logged->names, choice->scene, row->choice);
    choice->place = whole_number(row->choice);
    if (!choice->named && cell->is_numbers)
        choice->named = response_names_nth(logged->names, choice->scene, choice->place);
    if (!choice->named && choice->place < 0 && cell->offered->len)
        choice->named = response_names_find(logged->names, ANY_SCENE, row->choice);
    if (!choice->named && choice->place < 0)
        return arena_printf(logged->arena, "%s has no response \"%s\"",
                            *row->scene ? row->scene : "the game", row->choice);
    if (!choice->named && choice->place == 0) return "places on a menu count from 1, not 0";
    if (!choice->named && choice->scene == ANY_SCENE && !cell->offered->len)
        return "it has a place on a menu, but no scene";
    choice->offered = cell->offered->len ? cell->offered : NULL;
    choice->offers = cell->offers;
    return cell->problem;
}

/* Takes the key. Numbers count from 0, in order of first appearance. */
static guint number_for(GHashTable *numbers, char *key) {
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    if (!known) known = g_hash_table_size(numbers) + 1;
    g_hash_table_insert(numbers, key, GUINT_TO_POINTER(known));
    return known - 1;
}

LoggedChoices *logged_choices_new(const Catalog *catalog, const GArray *rows, Arena *arena) {
    LoggedChoices *logged = g_new(LoggedChoices, 1);
    *logged = (LoggedChoices){
        .catalog = catalog,
        .names = response_names_new(catalog),
        .lists = offer_lists_new(),
        .games = g_ptr_array_new_with_free_func(logged_game_free),
        .offered_cells = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, offered_cell_free),
        .arena = arena};
    g_autoptr(GHashTable) players = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) games = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < rows->len; i++) {
        LoggedChoice choice = {.row = &g_array_index(rows, LogRow, i), .offers = OFFERS_UNKNOWN};
        choice.problem = read_choice(logged, &choice);
        guint player = number_for(players, text_fold(choice.row->player));
        g_autofree char *name = text_fold(choice.row->game);
        guint game =
            number_for(games, g_strdup_printf("%d %u %s", choice.row->place.file, player, name));
        if (game == logged->games->len) {
            LoggedGame next = {(int32_t)player, g_array_new(FALSE, FALSE, sizeof(LoggedChoice))};
            g_ptr_array_add(logged->games, g_memdup2(&next, sizeof next));
        }
        g_array_append_val(((LoggedGame *)logged->games->pdata[game])->choices, choice);
    }
    logged->player_count = (int32_t)g_hash_table_size(players);
    return logged;
}

void logged_choices_free(LoggedChoices *logged) {
    if (!logged) return;
    response_names_free(logged->names);
    offer_lists_clear(&logged->lists);
    g_ptr_array_unref(logged->games);
    g_hash_table_unref(logged->offered_cells);
    g_free(logged);
}

static bool holds(const GArray *named, int32_t response) {
    for (guint i = 0; i < named->len; i++)
        if (g_array_index(named, int32_t, i) == response) return true;
    return false;
}

static bool is_in_scene(const Catalog *catalog, OfferList list, int32_t scene) {
    for (int32_t i = 0; i < list.count; i++) {
        int32_t home = catalog_item(catalog, ITEM_RESPONSE, list.responses[i])->scene;
        if (home == scene ||
            (home >= 0 && catalog_item(catalog, ITEM_SCENE, home)->parent == scene))
            return true;
    }
    return false;
}

static bool was_offered(const GPtrArray *offered, OfferList list) {
    if (offered->len != (guint)list.count) return false;
    for (int32_t i = 0; i < list.count; i++) {
        bool found = holds(offered->pdata[i], list.responses[i]);
        for (guint j = 0; j < offered->len && !found; j++)
            found = holds(offered->pdata[j], list.responses[i]);
        if (!found) return false;
    }
    return true;
}

bool logged_choice_fits(const Catalog *catalog, const LoggedChoice *choice, OfferList list,
                        int32_t position) {
    int32_t response = list.responses[position];
    if (choice->named)
        return holds(choice->named, response) &&
               (!choice->offered || was_offered(choice->offered, list));
    if (!choice->offered)
        return position == choice->place - 1 && is_in_scene(catalog, list, choice->scene);
    return position == choice->place - 1 && was_offered(choice->offered, list) &&
           holds(choice->offered->pdata[position], response);
}
