/* Accumulates the discovery curve from bit sets of the scenes that each game saw. With careers,
 * each player gives one sample of each step of the curve. Without careers, games are independent,
 * so any k games are as good as a player's first k: each game starts a sample that runs back
 * through the games before it. */
#include "model/tally/discovery.h"

#include <string.h>

/* Sets of scenes, of `words` words each. */
struct RecentGames {
    size_t words;
    int64_t taken;  /* games so far; with careers, the present player's */
    int64_t player; /* the present one */
    uint64_t found; /* scenes in SET_FOUND */
    uint64_t sets[];
};

/* SET_MET is SET_FOUND with the hidden scenes, and is kept only in careers. */
enum { SET_CONTENT, SET_FOUND, SET_MET, SET_GAMES, SETS = SET_GAMES + DISCOVERY_STEPS };

static uint64_t *set_at(RecentGames *recent, int64_t index) {
    return recent->sets + (size_t)index * recent->words;
}

static uint64_t *game_at(RecentGames *recent, int64_t taken) {
    return set_at(recent, SET_GAMES + taken % DISCOVERY_STEPS);
}

static RecentGames *recent_new(const Catalog *catalog) {
    int32_t scenes = catalog_count(catalog, ITEM_SCENE);
    size_t words = (size_t)scenes / 64 + 1;
    RecentGames *recent = g_malloc0(sizeof *recent + SETS * words * sizeof(uint64_t));
    recent->words = words;
    uint8_t *content = (uint8_t *)set_at(recent, SET_CONTENT); /* laid out as a row is */
    for (int32_t scene = 0; scene < scenes; scene++)
        if (!(catalog_item(catalog, ITEM_SCENE, scene)->flags & ITEM_HIDDEN))
            content[scene / 8] |= (uint8_t)(1 << scene % 8);
    return recent;
}

static void take_game(RecentGames *recent, const Rows *rows, int32_t row) {
    uint64_t *game = game_at(recent, recent->taken++);
    const uint64_t *content = set_at(recent, SET_CONTENT);
    memcpy(game, rows->seen + (size_t)row * (size_t)rows->seen_bytes, (size_t)rows->seen_bytes);
    for (size_t i = 0; i < recent->words; i++) game[i] &= content[i];
}

static void forget(RecentGames *recent) {
    recent->found = 0;
    memset(set_at(recent, SET_FOUND), 0, recent->words * sizeof(uint64_t));
}

/* Counting bits is most of the work, and the first x86-64 processors lack the instruction. */
static inline uint64_t count_bits(uint64_t word) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("popcnt")) {
        __asm__ volatile("popcnt %0, %0" : "+r"(word) : : "cc");
        return word;
    }
#endif
    return (uint64_t)__builtin_popcountll(word);
}

static inline void add_step(DiscoveryStep *step, RecentGames *recent, const uint64_t *game) {
    uint64_t *found = set_at(recent, SET_FOUND), seen = 0;
    for (size_t i = 0, words = recent->words; i < words; i++) {
        found[i] |= game[i];
        seen += count_bits(found[i]);
    }
    step->samples++;
    step->seen += seen;
    step->seen_squares += seen * seen;
    step->with_new += seen > recent->found;
    recent->found = seen;
}

static DiscoveryStep *first_steps(Tally *tally, int64_t count) {
    if (tally->discovery->len < count) g_array_set_size(tally->discovery, (guint)count);
    return &g_array_index(tally->discovery, DiscoveryStep, 0);
}

static void add_to_window(Tally *tally, const Rows *rows, int32_t row) {
    RecentGames *recent = tally->recent;
    take_game(recent, rows, row);
    forget(recent);
    int64_t count = MIN(recent->taken, DISCOVERY_STEPS);
    DiscoveryStep *steps = first_steps(tally, count);
    for (int64_t back = 0; back < count; back++)
        add_step(&steps[back], recent, game_at(recent, recent->taken - 1 - back));
}

static uint64_t *first_met(Tally *tally, guint count) {
    if (tally->scenes_met->len < count) g_array_set_size(tally->scenes_met, count);
    return (uint64_t *)(void *)tally->scenes_met->data;
}

static void count_scenes_met(Tally *tally, const Rows *rows, int32_t row, int64_t position) {
    size_t bytes = (size_t)rows->seen_bytes, before = (size_t)position * (size_t)tally->scene_count;
    uint64_t *players = first_met(tally, (guint)before + (guint)tally->scene_count);
    uint8_t *met = (uint8_t *)set_at(tally->recent, SET_MET);
    for (size_t i = 0; i < bytes; i++) {
        met[i] = (uint8_t)((position ? met[i] : 0) | rows->seen[(size_t)row * bytes + i]);
        for (unsigned bits = met[i]; bits; bits &= bits - 1) {
            size_t scene = 8 * i + (size_t)__builtin_ctz(bits);
            if (scene < (size_t)tally->scene_count) players[before + scene]++;
        }
    }
}

static void add_to_career(Tally *tally, const Rows *rows, int32_t row, int64_t player) {
    RecentGames *recent = tally->recent;
    if (player != recent->player) {
        recent->player = player;
        recent->taken = 0;
        forget(recent);
    }
    int64_t position = recent->taken;
    count_scenes_met(tally, rows, row, position);
    take_game(recent, rows, row);
    add_step(first_steps(tally, position + 1) + position, recent, game_at(recent, position));
}

void discovery_add(Tally *tally, const Catalog *catalog, const Rows *rows, int32_t persona,
                   int32_t career) {
    if (!tally->recent) tally->recent = recent_new(catalog);
    for (int32_t row = 0; row < rows->count; row++) {
        if (career == 1 && tally->recent->taken == DISCOVERY_MOST_GAMES) return;
        if (rows->persona[row] != persona) continue;
        if (career == 1)
            add_to_window(tally, rows, row);
        else
            add_to_career(tally, rows, row, rows->game[row] / career);
    }
}

static Tally *own_tally(const Tally *tally, guint persona) {
    return tally->personas->len ? tally->personas->pdata[persona] : (Tally *)tally;
}

void discovery_merge(Tally *into, const Tally *from) {
    for (guint persona = 0; persona < MAX(into->personas->len, 1); persona++) {
        const GArray *met = own_tally(from, persona)->scenes_met;
        uint64_t *players = first_met(own_tally(into, persona), met->len);
        for (guint i = 0; i < met->len; i++) players[i] += g_array_index(met, uint64_t, i);
        const GArray *more = own_tally(from, persona)->discovery;
        for (guint i = 0; i < more->len; i++) {
            DiscoveryStep *step = first_steps(own_tally(into, persona), i + 1) + i;
            DiscoveryStep added = g_array_index(more, DiscoveryStep, i);
            step->samples += added.samples;
            step->seen += added.seen;
            step->seen_squares += added.seen_squares;
            step->with_new += added.with_new;
        }
    }
}

void discovery_restore(Tally *tally, const Catalog *catalog, const Rows *kept, int32_t career) {
    for (guint persona = 0; persona < MAX(tally->personas->len, 1); persona++) {
        Tally *own = own_tally(tally, persona);
        GArray *sums = own->discovery, *met = own->scenes_met;
        own->scenes_met = g_array_new(FALSE, TRUE, sizeof(uint64_t));
        own->discovery = g_array_new(FALSE, TRUE, sizeof(DiscoveryStep));
        g_clear_pointer(&own->recent, g_free);
        discovery_add(own, catalog, kept, (int32_t)persona, career);
        /* With careers the sums are already right, and the rows only restore what the last player
         * had found. Without careers a sample can span two parts, so all samples have been taken
         * again. */
        g_array_unref(career > 1 ? own->discovery : sums);
        if (career > 1) own->discovery = sums;
        g_array_unref(own->scenes_met);
        own->scenes_met = met;
    }
}

int32_t discovery_longest_career(const Tally *tally) {
    guint longest = 0;
    for (guint persona = 0; persona < MAX(tally->personas->len, 1); persona++)
        longest = MAX(longest, own_tally(tally, persona)->discovery->len);
    return (int32_t)longest;
}

Careers discovery_careers(const Tally *tally, int32_t scene, int32_t games) {
    Careers careers = {0};
    for (guint persona = 0; persona < MAX(tally->personas->len, 1); persona++) {
        const Tally *own = own_tally(tally, persona);
        size_t step = (size_t)games - 1, at = step * (size_t)own->scene_count + (size_t)scene;
        if (own->from_format_1) return (Careers){0};
        if (step >= own->discovery->len || at >= own->scenes_met->len) continue;
        careers.players += g_array_index(own->discovery, DiscoveryStep, step).samples;
        careers.met += g_array_index(own->scenes_met, uint64_t, at);
    }
    return careers;
}
