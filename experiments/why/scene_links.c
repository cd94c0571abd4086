/* Plays a batch's first games again with a watcher on the story graph's links. It keeps track of
 * the last scene that the player met, through calls, hidden code and the queue of triggers, and
 * counts each step from there to another scene. Links that are written and were never taken are
 * then added from the graph. */
#include "experiments/why/scene_links.h"

#include "sim/players/career.h"
#include "sim/vm/machine.h"
#include "sim/vm/trace.h"

#include <string.h>

/* Play stops after this many games, or links passed. It goes by counts and not by the clock, so
 * that a file always gives the same page. */
enum { MOST_GAMES = 10000, MOST_PASSES = 1000000 };
/* A large program does much between links, so it plays only as many games as this has room for its
 * instructions. A player who looks ahead plays many games at each menu, and so gets the fewest. */
enum { ROOM_FOR_INSTRUCTIONS = 40000000, FEWEST_GAMES = 100 };
/* Hidden code with more ways out than this picks among them for the whole game, so its being
 * written does not show that a given scene can lead to each. */
enum { MOST_WAYS_THROUGH = 8 };

typedef enum { BY_JUMP, BY_CALL, BY_TRIGGER, BY_DRAW, BY_HOOK, WAYS } Way;
static const char *const WAY_NAMES[WAYS] = {"jump", "call", "trigger", "draw", "hook"};

/* Where the next scene will have come from. */
typedef struct {
    int32_t scene;
    Way way;
} Origin;

typedef struct {
    int64_t key; /* first, for g_int64_hash */
    Origin from;
    int32_t to;
    uint64_t times, games, in_this_game;
} LinkCount;

typedef struct {
    Waiting trigger;
    int32_t from;
} Queued;

typedef struct {
    Origin from;
    uint32_t depth; /* of the game's calls, before this one */
} Caller;

typedef struct {
    const Catalog *catalog;
    const StoryGraph *graph;
    bool has_deck;
    bool *is_met;        /* by scene: players meet it, unlike hidden code */
    GHashTable *counts;  /* a set of LinkCount */
    GPtrArray *taken;    /* those that the present game has taken */
    GArray *queued;      /* of Queued, along the game's `waiting` */
    GArray *callers;     /* of Caller, the innermost last */
    Origin here, before; /* `before` led to `target` */
    int32_t target;      /* the scene that play has just set out for, or -1 */
    int64_t passes;
} Counting;

/* Hidden code that has both text and a menu is a scene to the player. */
static bool *find_met_scenes(const Catalog *catalog) {
    gsize scenes = (gsize)catalog_count(catalog, ITEM_SCENE);
    g_autofree bool *has_text = g_new0(bool, scenes + 1);
    bool *is_met = g_new0(bool, scenes + 1);
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_PASSAGE); i++) {
        int32_t scene = catalog_item(catalog, ITEM_PASSAGE, i)->scene;
        if (scene >= 0) has_text[scene] = true;
    }
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_RESPONSE); i++) {
        int32_t scene = catalog_item(catalog, ITEM_RESPONSE, i)->scene;
        if (scene >= 0) is_met[scene] = has_text[scene];
    }
    for (int32_t i = 0; i < (int32_t)scenes; i++)
        is_met[i] |= !(catalog_item(catalog, ITEM_SCENE, i)->flags & ITEM_HIDDEN);
    return is_met;
}

static bool is_met(const Counting *counting, int32_t scene) {
    return scene >= 0 && counting->is_met[scene];
}

static int64_t key_of(const Counting *counting, Origin from, int32_t to) {
    int64_t scenes = catalog_count(counting->catalog, ITEM_SCENE);
    return ((from.scene - FROM_DECK) * scenes + to) * WAYS + from.way;
}

static LinkCount *count_of(Counting *counting, Origin from, int32_t to) {
    LinkCount fresh = {key_of(counting, from, to), from, to, 0, 0, 0};
    LinkCount *count = g_hash_table_lookup(counting->counts, &fresh);
    if (!count) g_hash_table_add(counting->counts, count = g_memdup2(&fresh, sizeof fresh));
    return count;
}

static void take(Counting *counting, Origin from, int32_t to) {
    /* A hand is dealt by hidden code, which a hook runs. */
    if (from.scene == FROM_DECK && from.way == BY_HOOK && counting->graph->scenes[to].hook < 0 &&
        catalog_item(counting->catalog, ITEM_SCENE, to)->flags & ITEM_IN_DECK)
        from.way = BY_DRAW;
    LinkCount *count = count_of(counting, from, to);
    if (!count->in_this_game++) g_ptr_array_add(counting->taken, count);
}

/* The link counts here and not when the scene begins, since a divert from an ink stitch to its own
 * knot does not begin the knot again. */
static void set_out(Counting *counting, Origin from, int32_t to) {
    counting->here = counting->before = from;
    counting->target = to;
    if (!is_met(counting, to)) return;
    take(counting, from, to);
    counting->here = (Origin){to, BY_JUMP};
}

/* A way into an ink stitch also enters the knot around it. */
static bool is_knot_of(const Catalog *catalog, int32_t knot, int32_t stitch) {
    const char *outer = catalog_item(catalog, ITEM_SCENE, knot)->id;
    const char *inner = catalog_item(catalog, ITEM_SCENE, stitch)->id;
    return g_str_has_prefix(inner, outer) && inner[strlen(outer)] == '.';
}

static void begin_scene(Counting *counting, int32_t scene) {
    if (!is_met(counting, scene)) return;
    if (scene == counting->target)
        counting->here = (Origin){scene, BY_JUMP};
    else if (counting->target >= 0 && is_knot_of(counting->catalog, scene, counting->target))
        take(counting, counting->before, scene);
    else
        set_out(counting, counting->here, scene);
}

static bool is_same_trigger(Waiting one, Waiting other) {
    return one.script == other.script && one.due == other.due;
}

/* The game has just put a trigger in its queue, ahead of any with the same turn. */
static void enqueue(Counting *counting, const Game *game) {
    GArray *queued = counting->queued;
    const Waiting *waiting = game->waiting + 1;
    g_array_set_size(queued, (guint)game->state.waiting_count - 1);
    guint place = 0;
    while (place < queued->len &&
           is_same_trigger(g_array_index(queued, Queued, place).trigger, waiting[place]))
        place++;
    while (place && is_same_trigger(waiting[place - 1], waiting[place])) place--;
    Queued fresh = {waiting[place], counting->here.scene};
    g_array_insert_val(queued, place, fresh);
}

/* Of the trigger that the game has just taken from the end of its queue. */
static Origin origin_of_trigger(const Counting *counting, const Game *game) {
    guint place = (guint)game->state.waiting_count;
    bool is_known = place < counting->queued->len;
    return (Origin){is_known ? g_array_index(counting->queued, Queued, place).from : FROM_DECK,
                    BY_TRIGGER};
}

static void return_from_calls(Counting *counting, uint32_t depth) {
    GArray *callers = counting->callers;
    while (callers->len && g_array_index(callers, Caller, callers->len - 1).depth >= depth) {
        counting->here = g_array_index(callers, Caller, callers->len - 1).from;
        g_array_set_size(callers, callers->len - 1);
    }
}

/* A story with no deck is still begun by a draw. */
static Origin origin_of_arrival(const Counting *counting, LinkKind kind) {
    if (!counting->has_deck) return (Origin){FROM_START, BY_JUMP};
    return (Origin){FROM_DECK, kind == LINK_DRAW ? BY_DRAW : BY_HOOK};
}

static bool on_passed(void *context, Game *game, int32_t index) {
    Counting *counting = context;
    const StoryLink *link = &counting->graph->links[index];
    counting->passes++;
    if (link->kind == LINK_SCENE) {
        begin_scene(counting, link->item);
        return false;
    }
    counting->target = -1;
    if (link->kind == LINK_DRAW || link->kind == LINK_HOOK || link->kind == LINK_DUE) {
        g_array_set_size(counting->callers, 0);
        set_out(counting,
                link->kind == LINK_DUE ? origin_of_trigger(counting, game)
                                       : origin_of_arrival(counting, link->kind),
                link->item);
        return false;
    }
    return_from_calls(counting, game->state.depth);
    if (is_met(counting, link->origin.scene))
        counting->here = (Origin){link->origin.scene, BY_JUMP};
    Origin from = counting->here;
    if (link->kind == LINK_TRIGGER) enqueue(counting, game);
    if (link->kind == LINK_CALL) {
        g_array_append_val(counting->callers, ((Caller){from, game->state.depth}));
        if (from.way == BY_JUMP) from.way = BY_CALL;
    }
    if ((link->kind == LINK_JUMP || link->kind == LINK_CALL) && link->item >= 0)
        set_out(counting, from, link->item);
    return false;
}

static LinkWatcher *watch_links(Counting *counting, const Program *program) {
    LinkWatcher *watcher = watcher_new(program);
    watcher->passed = on_passed;
    watcher->context = counting;
    for (int32_t i = 0; i < counting->graph->condition_count; i++)
        watcher->wants_condition[i] = false;
    for (int32_t i = 0; i < counting->graph->link_count; i++) {
        LinkKind kind = counting->graph->links[i].kind;
        watcher->wants_link[i] = (kind >= LINK_DRAW && kind <= LINK_RESPONSE) || kind == LINK_SCENE;
    }
    watcher_mute_unwanted(watcher, program);
    return watcher;
}

static void begin_game(Counting *counting) {
    counting->here = (Origin){FROM_START, BY_JUMP};
    counting->target = -1;
    g_array_set_size(counting->queued, 0);
    g_array_set_size(counting->callers, 0);
}

static void end_game(Counting *counting, bool counts) {
    for (guint i = 0; i < counting->taken->len; i++) {
        LinkCount *count = counting->taken->pdata[i];
        if (counts) count->times += count->in_this_game;
        count->games += counts;
        count->in_this_game = 0;
    }
    g_ptr_array_set_size(counting->taken, 0);
}

/* Returns how many of the games met --given. It stops only between careers. */
static int64_t play(Counting *counting, const Content *content, int64_t games) {
    const Options *options = content->options;
    Jit *jit = jit_new(content->program);
    g_autoptr(LinkWatcher) watcher = watch_links(counting, content->program);
    g_autoptr(Game) game = game_new(content->program, options);
    game->jit = jit;
    game->watcher = watcher;
    Career career;
    career_init(&career, content->chooser, content->program, options, jit);
    int64_t counted = 0, most = FEWEST_GAMES;
    if (!content->program->strategies.forks)
        most =
            CLAMP(ROOM_FOR_INSTRUCTIONS / content->program->code_size / FEWEST_GAMES * FEWEST_GAMES,
                  FEWEST_GAMES, MOST_GAMES);
    for (int64_t i = 0; i < games; i++) {
        if (i % options->career == 0 && (i >= most || counting->passes >= MOST_PASSES)) break;
        begin_game(counting);
        career_begin_game(&career, game, i, career_persona(content->chooser, options, i));
        career_finish_game(&career, game);
        bool counts = game_is_wanted(game);
        end_game(counting, counts);
        counted += counts;
    }
    career_clear(&career);
    jit_free(jit);
    return counted;
}

/* ---- Links that no game took ---- */

static bool leads_to_scene(const StoryLink *link) {
    return link->item >= 0 && link->origin.scene >= 0 &&
           (link->kind == LINK_JUMP || link->kind == LINK_CALL || link->kind == LINK_TRIGGER);
}

static Way way_of(const StoryLink *link) {
    return link->kind == LINK_TRIGGER ? BY_TRIGGER : link->kind == LINK_CALL ? BY_CALL : BY_JUMP;
}

static void add_unless_joined(Counting *counting, Origin from, int32_t to) {
    for (Way way = 0; way < WAYS; way++) {
        int64_t key = key_of(counting, (Origin){from.scene, way}, to);
        if (g_hash_table_contains(counting->counts, &key)) return;
    }
    count_of(counting, from, to);
}

/* `exits` has the links that leave each piece of hidden code, or NULL. */
static void add_written_link(Counting *counting, GPtrArray *const *exits, Origin from, int32_t to) {
    if (is_met(counting, to)) {
        count_of(counting, from, to);
        return;
    }
    enum { MOST_STEPS = 4 * MOST_WAYS_THROUGH };
    struct {
        int32_t code;
        Way way;
    } steps[MOST_STEPS] = {{to, from.way}};
    for (int step = 0, count = 1; step < count; step++) {
        const GPtrArray *out = exits[steps[step].code];
        for (guint i = 0; out && out->len <= MOST_WAYS_THROUGH && i < out->len; i++) {
            const StoryLink *link = out->pdata[i];
            Way way = steps[step].way;
            if (way == BY_JUMP || link->kind == LINK_TRIGGER) way = way_of(link);
            if (is_met(counting, link->item)) {
                add_unless_joined(counting, (Origin){from.scene, way}, link->item);
            } else if (count < MOST_STEPS) {
                steps[count].code = link->item;
                steps[count++].way = way;
            }
        }
    }
}

static void add_written_links(Counting *counting) {
    const StoryGraph *graph = counting->graph;
    int32_t scenes = catalog_count(counting->catalog, ITEM_SCENE);
    g_autofree GPtrArray **exits = g_new0(GPtrArray *, (gsize)scenes + 1);
    for (StoryLink *link = graph->links; link < graph->links + graph->link_count; link++) {
        if (!leads_to_scene(link) || is_met(counting, link->origin.scene)) continue;
        if (!exits[link->origin.scene]) exits[link->origin.scene] = g_ptr_array_new();
        g_ptr_array_add(exits[link->origin.scene], link);
    }
    for (const StoryLink *link = graph->links; link < graph->links + graph->link_count; link++) {
        if (link->kind == LINK_DRAW || link->kind == LINK_HOOK)
            add_written_link(counting, exits, origin_of_arrival(counting, link->kind), link->item);
        else if (leads_to_scene(link) && is_met(counting, link->origin.scene))
            add_written_link(counting, exits, (Origin){link->origin.scene, way_of(link)},
                             link->item);
    }
    for (int32_t i = 0; i < scenes; i++) {
        if (is_met(counting, i) &&
            catalog_item(counting->catalog, ITEM_SCENE, i)->flags & ITEM_IN_DECK)
            add_unless_joined(counting, origin_of_arrival(counting, LINK_DRAW), i);
        g_clear_pointer(&exits[i], g_ptr_array_unref);
    }
}

static int by_key(gconstpointer one, gconstpointer other) {
    int64_t a = ((const LinkCount *)one)->key, b = ((const LinkCount *)other)->key;
    return (a > b) - (a < b);
}

static GArray *list_links(const Counting *counting, int64_t games) {
    GArray *links = g_array_new(FALSE, FALSE, sizeof(SceneLink));
    g_autoptr(GList) counts = g_list_sort(g_hash_table_get_keys(counting->counts), by_key);
    for (const GList *each = counts; each; each = each->next) {
        const LinkCount *count = each->data;
        SceneLink link = {count->from.scene, count->to, WAY_NAMES[count->from.way],
                          (double)count->times / (double)games,
                          (double)count->games / (double)games};
        g_array_append_val(links, link);
    }
    return links;
}

void scene_links_count(Traffic *traffic, const Content *content, int64_t games) {
    const Program *program = content->program;
    g_autofree bool *met = find_met_scenes(program->catalog);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_autoptr(GArray) queued = g_array_new(FALSE, FALSE, sizeof(Queued));
    g_autoptr(GArray) callers = g_array_new(FALSE, FALSE, sizeof(Caller));
    Counting counting = {.catalog = program->catalog,
                         .graph = program->story_graph,
                         .has_deck = !program->runs_by_choices,
                         .is_met = met,
                         .counts = counts,
                         .taken = taken,
                         .queued = queued,
                         .callers = callers};
    traffic->link_games = play(&counting, content, games);
    if (!traffic->link_games) return;
    add_written_links(&counting);
    traffic->links = list_links(&counting, traffic->link_games);
}
