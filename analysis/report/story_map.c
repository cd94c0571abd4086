/* Makes a map for each group of scenes: its members, their neighbours outside it, and the traffic
 * between them, added up. It keeps the busiest links, has Graphviz place them, and gives the result
 * to browser/map.js to draw. */
#include "analysis/report/story_map.h"

#include "analysis/report/graphviz.h"
#include "analysis/report/scene_groups.h"
#include "analysis/show/wording.h"

#include <math.h>

/* A map has at most this many neighbours on each side, and links for every two boxes. */
enum { MOST_NEIGHBOURS = 5, LINKS_FOR_TWO_BOXES = 3, FEWEST_LINKS = 24 };
/* In letters, and then in pixels. They agree with browser/map.css. */
enum { LONGEST_LABEL = 30, LETTERS_IN_A_CAPTION = 7, LETTERS_IN_A_GROUP_CAPTION = 21 };
enum { LETTER_WIDTH = 7, BOX_PADDING = 20, BOX_HEIGHT = 38, FIGURE_DIGITS = 5 };

/* A neighbour is drawn once where play comes from it and once where play goes on to it, which saves
 * links that run back across the map. */
typedef enum { INSIDE, BEFORE, AFTER, SIDES } Side;

typedef struct {
    int32_t member; /* or FROM_START or FROM_DECK */
    Side side;
    int node; /* in the layout, or -1 */
    bool has_way_in, has_way_out;
} Box;

typedef struct {
    int64_t key; /* first, for g_int64_hash */
    Box *tail, *head;
    double per_game;
    double share; /* of games; NaN where several links are added up, since games overlap */
} Arrow;

typedef struct {
    int32_t group;
    GHashTable *boxes, *arrows;            /* by box_key; and a set */
    GPtrArray *drawn_boxes, *drawn_arrows; /* along the layout's nodes and edges */
    Layout *layout;
    int neighbours[SIDES];
} Map;

/* What a member's scenes add up to. */
typedef struct {
    int32_t scenes, unseen;
    double p_seen; /* of the commonest */
    Map *map;      /* of a group */
} Summary;

typedef struct {
    GArray *members;
    Summary *summaries; /* along the members */
    int32_t *of_scene;  /* each scene's member */
    GPtrArray *maps;    /* in the order of their groups */
} Atlas;

static const GroupMember *member_at(const Atlas *atlas, int32_t member) {
    return &g_array_index(atlas->members, GroupMember, member);
}

static Map *map_new(int32_t group) {
    Map *map = g_new(Map, 1);
    *map = (Map){.group = group,
                 .boxes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                 .arrows = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                 .drawn_boxes = g_ptr_array_new(),
                 .drawn_arrows = g_ptr_array_new(),
                 .layout = layout_new()};
    return map;
}

static void map_free(gpointer data) {
    Map *map = data;
    g_hash_table_unref(map->boxes);
    g_hash_table_unref(map->arrows);
    g_ptr_array_unref(map->drawn_boxes);
    g_ptr_array_unref(map->drawn_arrows);
    layout_free(map->layout);
    g_free(map);
}

static int32_t box_key(int32_t member, Side side) {
    return (member - FROM_DECK) * SIDES + (int)side;
}

static Box *box_of(Map *map, int32_t member, Side side) {
    gpointer key = GINT_TO_POINTER(box_key(member, side));
    Box *box = g_hash_table_lookup(map->boxes, key);
    if (box) return box;
    box = g_new(Box, 1);
    *box = (Box){.member = member, .side = side, .node = -1};
    g_hash_table_insert(map->boxes, key, box);
    return box;
}

static char *label_of(const Atlas *atlas, const Box *box) {
    if (box->member < 0) return g_strdup(box->member == FROM_START ? "Start" : "The deck");
    const GroupMember *member = member_at(atlas, box->member);
    return text_fitted(box->side == INSIDE || member->scene < 0 ? member->label : member->name,
                       LONGEST_LABEL);
}

static void draw_box(const Atlas *atlas, Map *map, Box *box) {
    if (box->node >= 0) return;
    g_autofree char *label = label_of(atlas, box);
    int letters = 0;
    for (const char *at = label; *at; at = g_utf8_next_char(at))
        letters += g_unichar_iswide(g_utf8_get_char(at)) ? 2 : 1;
    bool is_group = box->member >= 0 && member_at(atlas, box->member)->scene < 0;
    bool has_unseen = is_group && atlas->summaries[box->member].unseen;
    letters = MAX(letters, has_unseen ? LETTERS_IN_A_GROUP_CAPTION : LETTERS_IN_A_CAPTION);
    LayoutNode node = {.width = letters * LETTER_WIDTH + BOX_PADDING,
                       .height = BOX_HEIGHT,
                       .is_entry = box->side == BEFORE};
    box->node = (int)map->layout->nodes->len;
    g_array_append_val(map->layout->nodes, node);
    g_ptr_array_add(map->drawn_boxes, box);
    map->neighbours[box->side] += box->member >= 0;
}

static void summarize(Atlas *atlas, const Results *results) {
    for (int32_t i = 0; i < (int32_t)atlas->members->len; i++) {
        int32_t scene = member_at(atlas, i)->scene;
        if (scene < 0) {
            g_ptr_array_add(atlas->maps, atlas->summaries[i].map = map_new(i));
            continue;
        }
        atlas->of_scene[scene] = i;
        int32_t runs = catalog_item(results->catalog, ITEM_SCENE, scene)->counter + SCENE_RUNS;
        uint64_t games = tally_count(results->tally, runs).games;
        for (int32_t at = i; at >= 0; at = member_at(atlas, at)->parent) {
            Summary *summary = &atlas->summaries[at];
            summary->scenes++;
            summary->unseen += !games;
            summary->p_seen =
                fmax(summary->p_seen, (double)games / (double)tally_games(results->tally));
        }
    }
    for (int32_t i = 1; i < (int32_t)atlas->members->len; i++) {
        Map *map = atlas->summaries[member_at(atlas, i)->parent].map;
        draw_box(atlas, map, box_of(map, i, INSIDE));
    }
}

/* ---- Links ---- */

static bool holds(const Atlas *atlas, int32_t group, int32_t member) {
    while (member > group) member = member_at(atlas, member)->parent;
    return member == group;
}

/* A scene is shown by the largest group that holds it and does not hold the map. */
static Box *box_for(const Atlas *atlas, Map *map, int32_t member, Side outside) {
    if (member < 0) return box_of(map, member, BEFORE);
    while (!holds(atlas, member_at(atlas, member)->parent, map->group))
        member = member_at(atlas, member)->parent;
    return box_of(map, member, member_at(atlas, member)->parent == map->group ? INSIDE : outside);
}

static void add_to_map(const Atlas *atlas, Map *map, int32_t from, int32_t to,
                       const SceneLink *link) {
    Box *tail = box_for(atlas, map, from, BEFORE), *head = box_for(atlas, map, to, AFTER);
    if (tail == head) return;
    int64_t keys = box_key((int32_t)atlas->members->len, INSIDE);
    Arrow fresh = {box_key(tail->member, tail->side) * keys + box_key(head->member, head->side),
                   tail, head, 0, 0};
    Arrow *arrow = g_hash_table_lookup(map->arrows, &fresh);
    if (!arrow) g_hash_table_add(map->arrows, arrow = g_memdup2(&fresh, sizeof fresh));
    if (link->per_game > 0) arrow->share = arrow->per_game > 0 ? NAN : link->share;
    arrow->per_game += link->per_game;
}

/* A link is on the map of each group that holds either of its ends. */
static void add_link(const Atlas *atlas, const SceneLink *link) {
    int32_t from = link->from < 0 ? link->from : atlas->of_scene[link->from];
    int32_t to = atlas->of_scene[link->to];
    for (int32_t at = member_at(atlas, to)->parent; at >= 0; at = member_at(atlas, at)->parent)
        add_to_map(atlas, atlas->summaries[at].map, from, to, link);
    if (from < 0) return;
    for (int32_t at = member_at(atlas, from)->parent; !holds(atlas, at, to);
         at = member_at(atlas, at)->parent)
        add_to_map(atlas, atlas->summaries[at].map, from, to, link);
}

static int busiest_first(gconstpointer one, gconstpointer other) {
    const Arrow *a = one, *b = other;
    if (a->per_game != b->per_game) return a->per_game > b->per_game ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

static bool has_room_for(const Map *map, const Box *box) {
    return box->node >= 0 || box->member < 0 || map->neighbours[box->side] < MOST_NEIGHBOURS;
}

static bool draw_arrow(const Atlas *atlas, Map *map, Arrow *arrow) {
    if (!has_room_for(map, arrow->tail) || !has_room_for(map, arrow->head)) return false;
    draw_box(atlas, map, arrow->tail);
    draw_box(atlas, map, arrow->head);
    arrow->tail->has_way_out = arrow->head->has_way_in = true;
    LayoutEdge edge = {.tail = arrow->tail->node,
                       .head = arrow->head->node,
                       .weight = 1 + (int)(4 * fmin(arrow->per_game, 1)),
                       .label_digits = arrow->per_game > 0 ? FIGURE_DIGITS : 0};
    g_array_append_val(map->layout->edges, edge);
    g_ptr_array_add(map->drawn_arrows, arrow);
    return true;
}

/* Every member keeps its busiest way in and out, as do the start and the deck, however faint, so
 * that it does not look cut off. The busiest of the rest fill the room. */
static void choose_arrows(const Atlas *atlas, Map *map) {
    guint most = MAX(map->drawn_boxes->len * LINKS_FOR_TWO_BOXES / 2, FEWEST_LINKS);
    g_autoptr(GList) arrows = g_list_sort(g_hash_table_get_keys(map->arrows), busiest_first);
    for (GList *each = arrows; each; each = each->next) {
        Arrow *arrow = each->data;
        bool is_needed =
            (arrow->head->side == INSIDE && !arrow->head->has_way_in) ||
            ((arrow->tail->side == INSIDE || arrow->tail->member < 0) && !arrow->tail->has_way_out);
        if (is_needed && draw_arrow(atlas, map, arrow)) each->data = NULL;
    }
    for (GList *each = arrows; each && map->drawn_arrows->len < most; each = each->next)
        if (each->data) draw_arrow(atlas, map, each->data);
}

/* Boxes are wide and low, so a map on which one of them leads to many reads best across. */
static bool has_wide_fan(const Layout *layout) {
    enum { WIDE = 7 };
    g_autofree int *ways_out = g_new0(int, layout->nodes->len + 1);
    for (guint i = 0; i < layout->edges->len; i++)
        if (++ways_out[g_array_index(layout->edges, LayoutEdge, i).tail] >= WIDE) return true;
    return layout->nodes->len >= layout->edges->len + WIDE;
}

/* ---- The page's data ---- */

static json_t *pixels(double length) { return json_integer(isfinite(length) ? lround(length) : 0); }

static json_t *box_to_json(const Atlas *atlas, const Box *box, const LayoutNode *node) {
    g_autofree char *label = label_of(atlas, box);
    json_t *json =
        json_pack("{so so so so so sb}", "label", json_from_bytes(label), "x",
                  pixels(node->centre.x), "y", pixels(node->centre.y), "width", pixels(node->width),
                  "height", pixels(node->height), "outside", box->side != INSIDE);
    if (box->member < 0) return json;
    const GroupMember *member = member_at(atlas, box->member);
    const Summary *summary = &atlas->summaries[box->member];
    json_object_update_new(json, json_pack("{so sf}", member->scene < 0 ? "group" : "scene",
                                           json_from_bytes(member->name), "odds", summary->p_seen));
    if (member->scene < 0)
        json_object_update_new(
            json, json_pack("{si si}", "scenes", summary->scenes, "unseen", summary->unseen));
    return json;
}

static json_t *arrow_to_json(const Arrow *arrow, const LayoutEdge *edge) {
    json_t *curve = json_array();
    for (guint i = 0; edge->curve && i < edge->curve->len; i++) {
        json_array_append_new(curve, pixels(g_array_index(edge->curve, LayoutPoint, i).x));
        json_array_append_new(curve, pixels(g_array_index(edge->curve, LayoutPoint, i).y));
    }
    return json_pack("{si si sf so so so so}", "from", edge->tail, "to", edge->head, "times",
                     arrow->per_game, "share",
                     isnan(arrow->share) ? json_null() : json_real(arrow->share), "curve", curve,
                     "x", pixels(edge->label.x), "y", pixels(edge->label.y));
}

static json_t *map_to_json(const Atlas *atlas, const Map *map) {
    const Layout *layout = map->layout;
    json_t *boxes = json_array(), *arrows = json_array();
    for (guint i = 0; i < layout->nodes->len; i++)
        json_array_append_new(boxes, box_to_json(atlas, map->drawn_boxes->pdata[i],
                                                 &g_array_index(layout->nodes, LayoutNode, i)));
    for (guint i = 0; i < layout->edges->len; i++)
        json_array_append_new(arrows, arrow_to_json(map->drawn_arrows->pdata[i],
                                                    &g_array_index(layout->edges, LayoutEdge, i)));
    const GroupMember *group = member_at(atlas, map->group);
    return json_pack(
        "{so so so so so so si}", "name", json_from_bytes(group->name), "parent",
        group->parent < 0 ? json_null() : json_from_bytes(member_at(atlas, group->parent)->name),
        "width", pixels(layout->width), "height", pixels(layout->height), "boxes", boxes, "arrows",
        arrows, "leftOut", (int)(g_hash_table_size(map->arrows) - layout->edges->len));
}

/* Those that players meet, which are all that a link can join. */
static GArray *scenes_to_map(const Catalog *catalog, const GArray *links) {
    g_autofree bool *is_linked = g_new0(bool, (gsize)catalog_count(catalog, ITEM_SCENE) + 1);
    for (guint i = 0; i < links->len; i++) {
        const SceneLink *link = &g_array_index(links, SceneLink, i);
        is_linked[link->to] = true;
        if (link->from >= 0) is_linked[link->from] = true;
    }
    GArray *scenes = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_SCENE); i++)
        if (is_linked[i] || !(catalog_item(catalog, ITEM_SCENE, i)->flags & ITEM_HIDDEN))
            g_array_append_val(scenes, i);
    return scenes;
}

static json_t *draw_maps(const Results *results, const Traffic *traffic, GError **error) {
    g_autoptr(GArray) scenes = scenes_to_map(results->catalog, traffic->links);
    g_autoptr(GArray) members = scene_groups_new(results->catalog, scenes);
    g_autofree Summary *summaries = g_new0(Summary, members->len);
    g_autofree int32_t *of_scene =
        g_new0(int32_t, (gsize)catalog_count(results->catalog, ITEM_SCENE) + 1);
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func(map_free);
    g_autoptr(GPtrArray) layouts = g_ptr_array_new();
    Atlas atlas = {members, summaries, of_scene, maps};
    summarize(&atlas, results);
    for (guint i = 0; i < traffic->links->len; i++)
        add_link(&atlas, &g_array_index(traffic->links, SceneLink, i));
    for (guint i = 0; i < maps->len; i++) {
        Map *map = maps->pdata[i];
        choose_arrows(&atlas, map);
        map->layout->runs_across = has_wide_fan(map->layout);
        g_ptr_array_add(layouts, map->layout);
    }
    if (!graphviz_lay_out(layouts, error)) return NULL;
    json_t *json = json_array();
    for (guint i = 0; i < maps->len; i++)
        json_array_append_new(json, map_to_json(&atlas, maps->pdata[i]));
    return json_pack("{sI so}", "games", (json_int_t)traffic->link_games, "maps", json);
}

void report_map(Page *page, const Results *results, const Reasons *reasons) {
    page_section(page, "map", "Map");
    if (!reasons || !reasons->traffic.links) {
        page_paragraph(page, "There is no map, since it is made by playing the first games again, "
                             "and either this file's scripts cannot be played or none of those "
                             "games counts.");
        return;
    }
    g_autoptr(GError) error = NULL;
    json_t *json = draw_maps(results, &reasons->traffic, &error);
    if (!json) {
        page_card(page, TONE_WARNING, "The map was left out", error->message);
        return;
    }
    page_data(page, "map", json);
    page_box(page, "story-map");
}
