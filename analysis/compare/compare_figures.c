/* Gathers the figures that two batches both give, for scenes, responses, passages, tests, outcomes
 * and tracked values. Each figure is kept as sums by group of games, ready for compare.c to
 * test. */
#include "analysis/compare/compare_figures.h"

#include "analysis/compare/compare_generations.h"
#include "analysis/stats/course.h"
#include "model/util/text.h"

#include <string.h>

enum { NO_COUNTER = -1, PER_GAME = -2 };

static const char *keep(const Comparing *c, const char *text) {
    return g_string_chunk_insert_const(c->comparison->strings, text);
}

static const Item *item_of(const Comparing *c, int side, ItemKind kind, int32_t index) {
    return index < 0 ? NULL : catalog_item(c->results[side]->catalog, kind, index);
}

static int32_t count_of(const Comparing *c, int side, ItemKind kind) {
    return catalog_count(c->results[side]->catalog, kind);
}

static Figure figure_named(const Comparing *c, Aspect measure, const char *name,
                           const int32_t index[SIDES]) {
    return (Figure){.change = {.measure = measure,
                               .name = keep(c, name),
                               .id = keep(c, name),
                               .scene = "",
                               .file = "",
                               .when = "",
                               .old_index = index[OLD],
                               .new_index = index[NEW]},
                    .first = {NO_GAME, NO_GAME}};
}

static Figure figure_of_item(const Comparing *c, Aspect measure, ItemKind kind,
                             const int32_t index[SIDES]) {
    int side = index[NEW] >= 0 ? NEW : OLD;
    const Item *item = catalog_item(c->results[side]->catalog, kind, index[side]);
    const Item *scene = kind == ITEM_SCENE ? item : item_of(c, side, ITEM_SCENE, item->scene);
    Figure figure = figure_named(c, measure, *item->text ? item->text : item->id, index);
    figure.change.id = keep(c, item->id);
    figure.change.scene = scene ? keep(c, scene->id) : "";
    figure.change.file = keep(c, item->file);
    figure.change.line = item->line;
    return figure;
}

static int32_t counter_of(const Comparing *c, int side, ItemKind kind, int32_t index, int offset) {
    if (index < 0) return NO_COUNTER;
    return catalog_item(c->results[side]->catalog, kind, index)->counter + offset;
}

/* One side of a figure: a counter's times (or games) for each time of another, or for each game. */
static void fill(const Comparing *c, Figure *figure, int side, int32_t hits, int32_t trials) {
    const Tally *tally = c->results[side]->tally;
    GroupSums *sums = &figure->sums[side];
    double with_hit = 0, with_trial = 0;
    for (int g = 0; g < TALLY_GROUPS; g++) {
        const Group *group = &tally->groups[g];
        Count hit = hits < 0 ? (Count){0} : group->counts[hits];
        Count trial = trials < 0 ? (Count){group->games, group->games} : group->counts[trials];
        sums->sum[g] = (double)(figure->of_games ? hit.games : hit.times);
        sums->count[g] = (double)trial.times;
        with_hit += (double)hit.games;
        with_trial += (double)trial.games;
    }
    figure->step = fmax(figure->step, 1 / with_trial);
    if (with_hit > 0) figure->step = fmax(figure->step, group_mean(sums) / with_hit);
    if (hits >= 0) figure->first[side] = tally->first_game[hits];
}

void compare_add_figure(Comparing *c, const Figure *figure) {
    if (isfinite(group_mean(&figure->sums[OLD])) && isfinite(group_mean(&figure->sums[NEW])))
        g_array_append_vals(c->figures, figure, 1);
}

static bool same_values(const double *one, const double *other) {
    for (int g = 0; g < TALLY_GROUPS; g++)
        if (one[g] != other[g]) return false;
    return true;
}

static bool same_hits(const Figure *one, const Figure *other) {
    return same_values(one->sums[OLD].sum, other->sums[OLD].sum) &&
           same_values(one->sums[NEW].sum, other->sums[NEW].sum);
}

bool compare_align(const Comparing *c, int32_t row[SIDES]) {
    while (c->rows[OLD] && row[OLD] < c->rows[OLD]->count && row[NEW] < c->rows[NEW]->count) {
        int64_t old = c->rows[OLD]->game[row[OLD]], new = c->rows[NEW]->game[row[NEW]];
        if (old == new) return true;
        row[old < new ? OLD : NEW]++;
    }
    return false;
}

static void note_discord(Discord *discord, int side, int64_t game) {
    if (discord->only[side]++ == 0) discord->first[side] = game;
}

/* Scenes */

static void list_scene(Comparing *c, GArray *list, const Figure *seen, const char *old_name) {
    const Change *about = &seen->change;
    SceneChange scene = {about->id,
                         keep(c, old_name),
                         about->file,
                         about->line,
                         about->old_index < 0 ? (double)NAN : group_mean(&seen->sums[OLD]),
                         about->new_index < 0 ? (double)NAN : group_mean(&seen->sums[NEW]),
                         seen->first[about->new_index < 0 ? OLD : NEW]};
    g_array_append_val(list, scene);
}

static void add_scene(Comparing *c, int32_t old, int32_t new) {
    int32_t index[SIDES] = {old, new};
    Figure seen = figure_of_item(c, ASPECT_SCENE, ITEM_SCENE, index), runs = seen;
    seen.of_games = true;
    runs.change.measure = ASPECT_RUNS;
    for (int side = 0; side < SIDES; side++) {
        int32_t counter = counter_of(c, side, ITEM_SCENE, index[side], SCENE_RUNS);
        fill(c, &seen, side, counter, PER_GAME);
        fill(c, &runs, side, counter, PER_GAME);
    }
    compare_add_figure(c, &seen);
    /* A built-in world's own scripts run by the calendar, and would only echo a game's length. */
    enum { CLOCKWORK = ITEM_HIDDEN | ITEM_BUILT_IN };
    bool clockwork = new >= 0 && (item_of(c, NEW, ITEM_SCENE, new)->flags & CLOCKWORK) == CLOCKWORK;
    if (!clockwork && !same_hits(&seen, &runs)) compare_add_figure(c, &runs);
    if (old < 0 || new < 0)
        list_scene(c, old < 0 ? c->comparison->added : c->comparison->removed, &seen, "");
    else if (c->matching->renamed[new])
        list_scene(c, c->comparison->renamed, &seen, item_of(c, OLD, ITEM_SCENE, old)->id);
}

/* Counts, for each scene, the games that saw it in only one version. Rows are taken in blocks,
 * since going through all the figures for each game would overflow the processor's cache. */
static void count_scene_discord(const Comparing *c) {
    enum { BLOCK = 256 };
    int32_t row[SIDES] = {0}, block[BLOCK][SIDES];
    while (compare_align(c, row)) {
        int count = 0;
        for (; count < BLOCK && compare_align(c, row); count++, row[OLD]++, row[NEW]++)
            memcpy(block[count], row, sizeof row);
        for (guint i = 0; i < c->figures->len; i++) {
            Figure *figure = &g_array_index(c->figures, Figure, i);
            int32_t old = figure->change.old_index, new = figure->change.new_index;
            for (int at = 0; figure->of_games && at < count; at++) {
                bool was = old >= 0 && rows_saw(c->rows[OLD], block[at][OLD], old);
                bool is = new >= 0 && rows_saw(c->rows[NEW], block[at][NEW], new);
                if (was == is) continue;
                note_discord(&figure->discord, is ? NEW : OLD, c->rows[NEW]->game[block[at][NEW]]);
            }
        }
    }
}

static void add_scenes(Comparing *c) {
    for (int32_t is = 0; is < count_of(c, NEW, ITEM_SCENE); is++)
        add_scene(c, c->matching->old_of[ITEM_SCENE][is], is);
    for (int32_t was = 0; was < count_of(c, OLD, ITEM_SCENE); was++)
        if (c->matching->new_of[ITEM_SCENE][was] < 0) add_scene(c, was, -1);
    count_scene_discord(c);
}

/* What is in scenes */

static Figure figure_of_trials(const Comparing *c, Aspect measure, ItemKind kind,
                               const int32_t index[SIDES], int hits, int trials) {
    Figure figure = figure_of_item(c, measure, kind, index);
    for (int side = 0; side < SIDES; side++)
        fill(c, &figure, side, counter_of(c, side, kind, index[side], hits),
             counter_of(c, side, kind, index[side], trials));
    return figure;
}

static ItemKind holder_kind(const Item *item) {
    return item->parent >= 0 ? ITEM_RESPONSE : ITEM_SCENE;
}

/* Makes the figure of how often an item is shown for each time that its holder (its response, or
 * else its scene) comes up. One that has moved has another holder in each version. Returns false if
 * only one version has the holder, or if the item is shown every time. */
static bool figure_in_holder(const Comparing *c, Aspect measure, ItemKind kind,
                             const int32_t index[SIDES], Figure *figure) {
    *figure = figure_of_item(c, measure, kind, index);
    bool follows = true;
    for (int side = 0; side < SIDES; side++) {
        int own = index[side] >= 0 ? side : side == NEW ? OLD : NEW;
        const Item *item = item_of(c, own, kind, index[own]);
        int32_t holder = item->parent >= 0 ? item->parent : item->scene;
        if (own != side && holder >= 0) {
            holder =
                (own == NEW ? c->matching->old_of : c->matching->new_of)[holder_kind(item)][holder];
            if (holder < 0) return false;
        }
        int32_t trials = counter_of(c, side, holder_kind(item), holder,
                                    item->parent >= 0 ? RESPONSE_CHOSEN : SCENE_RUNS);
        fill(c, figure, side, counter_of(c, side, kind, index[side], 0), trials);
        follows &= same_values(figure->sums[side].sum, figure->sums[side].count);
    }
    return !follows;
}

/* Records a figure's trials and hits (or misses), and returns false if another figure in its scene
 * had exactly the same. Lines that always go together, or always follow a test's result, are then
 * reported as one change. */
static bool tells_more(GHashTable *known, const Figure *figure, bool misses) {
    GString *key = g_string_new(figure->change.scene);
    for (int side = 0; side < SIDES; side++)
        for (int g = 0; g < TALLY_GROUPS; g++) {
            const GroupSums *sums = &figure->sums[side];
            double count = misses ? sums->count[g] - sums->sum[g] : sums->sum[g];
            g_string_append_len(key, (const char *)&count, sizeof count);
            g_string_append_len(key, (const char *)&sums->count[g], sizeof count);
        }
    return g_hash_table_add(known, g_string_free_to_bytes(key));
}

static void add_response(Comparing *c, GHashTable *known, int32_t old, int32_t new) {
    int32_t index[SIDES] = {old, new};
    Figure figure;
    if (figure_in_holder(c, ASPECT_OFFERED, ITEM_RESPONSE, index, &figure) &&
        (tells_more(known, &figure, false) || old < 0 || new < 0))
        compare_add_figure(c, &figure);
    if (old < 0 || new < 0) return;
    figure = figure_of_trials(c, ASPECT_RESPONSE, ITEM_RESPONSE, index, RESPONSE_CHOSEN,
                              RESPONSE_OFFERED);
    tells_more(known, &figure, false);
    compare_add_figure(c, &figure);
}

static void bytes_free(gpointer bytes) { g_bytes_unref(bytes); }

static void add_contents(Comparing *c) {
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, bytes_free, NULL);
    for (int32_t is = 0; is < count_of(c, NEW, ITEM_TEST); is++) {
        int32_t index[SIDES] = {c->matching->old_of[ITEM_TEST][is], is};
        if (index[OLD] < 0) continue;
        Figure test = figure_of_trials(c, ASPECT_TEST, ITEM_TEST, index, TEST_WON, TEST_TRIED);
        tells_more(known, &test, false);
        tells_more(known, &test, true);
        compare_add_figure(c, &test);
    }
    for (int32_t is = 0; is < count_of(c, NEW, ITEM_RESPONSE); is++)
        add_response(c, known, c->matching->old_of[ITEM_RESPONSE][is], is);
    for (int32_t was = 0; was < count_of(c, OLD, ITEM_RESPONSE); was++)
        if (c->matching->new_of[ITEM_RESPONSE][was] < 0) add_response(c, known, was, -1);
    for (int32_t is = 0; is < count_of(c, NEW, ITEM_PASSAGE); is++) {
        int32_t index[SIDES] = {c->matching->old_of[ITEM_PASSAGE][is], is};
        Figure passage;
        if (index[OLD] >= 0 && figure_in_holder(c, ASPECT_PASSAGE, ITEM_PASSAGE, index, &passage) &&
            tells_more(known, &passage, false))
            compare_add_figure(c, &passage);
    }
}

/* Signals */

static void add_signal(Comparing *c, int32_t old, int32_t new) {
    int32_t index[SIDES] = {old, new};
    const Item *signal =
        new >= 0 ? item_of(c, NEW, ITEM_SIGNAL, new) : item_of(c, OLD, ITEM_SIGNAL, old);
    bool is_epilogue = g_str_equal(signal->kind, SIGNAL_EPILOGUE);
    Figure figure =
        figure_of_item(c, is_epilogue ? ASPECT_EPILOGUE : ASPECT_SIGNAL, ITEM_SIGNAL, index);
    figure.of_games = true;
    figure.change.name = is_epilogue ? keep(c, signal->text) : figure.change.id;
    for (int side = 0; side < SIDES; side++)
        fill(c, &figure, side, counter_of(c, side, ITEM_SIGNAL, index[side], 0), PER_GAME);
    compare_add_figure(c, &figure);
}

/* The host knows a signal by its name, so one that is renamed has gone, and another has come. A
 * label is the story's own, and is compared only if both versions have it. */
static void add_signals(Comparing *c) {
    if (c->results[OLD]->tally->from_format_1 || c->results[NEW]->tally->from_format_1) return;
    g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t was = 0; was < count_of(c, OLD, ITEM_SIGNAL); was++)
        g_hash_table_insert(unmatched, (gpointer)item_of(c, OLD, ITEM_SIGNAL, was)->id,
                            GINT_TO_POINTER(was + 1));
    for (int32_t is = 0; is < count_of(c, NEW, ITEM_SIGNAL); is++) {
        const Item *signal = item_of(c, NEW, ITEM_SIGNAL, is);
        int32_t was = GPOINTER_TO_INT(g_hash_table_lookup(unmatched, signal->id)) - 1;
        g_hash_table_remove(unmatched, signal->id);
        if (was >= 0 || !g_str_equal(signal->kind, "label")) add_signal(c, was, is);
    }
    for (int32_t was = 0; was < count_of(c, OLD, ITEM_SIGNAL); was++) {
        const Item *signal = item_of(c, OLD, ITEM_SIGNAL, was);
        if (g_hash_table_contains(unmatched, signal->id) && !g_str_equal(signal->kind, "label"))
            add_signal(c, was, -1);
    }
}

/* Outcomes */

/* A fault is known by what went wrong and in which scene, since lines move. */
static char *outcome_key(const Comparing *c, int side, const Outcome *outcome) {
    const char *scene = outcome->scene;
    int32_t old =
        side == OLD && *scene ? catalog_find_scene(c->results[OLD]->catalog, scene, NULL) : -1;
    if (old >= 0 && c->matching->new_of[ITEM_SCENE][old] >= 0)
        scene = item_of(c, NEW, ITEM_SCENE, c->matching->new_of[ITEM_SCENE][old])->id;
    /* A fault's details follow in brackets. They hold line numbers, which any edit can shift. */
    const char *details = outcome->kind == OUTCOME_FAULT ? strstr(outcome->name, " (") : NULL;
    int length = (int)(details ? (size_t)(details - outcome->name) : strlen(outcome->name));
    g_autofree char *key =
        g_strdup_printf("%d %.*s\n%s", (int)outcome->kind, length, outcome->name, scene);
    return text_fold(key);
}

static void begin_outcome(Comparing *c, const Outcome *outcome) {
    bool fault = outcome->kind == OUTCOME_FAULT || outcome->kind == OUTCOME_LIMIT;
    Figure figure =
        figure_named(c, fault ? ASPECT_FAULT : ASPECT_OUTCOME, outcome->name, (int32_t[]){-1, -1});
    figure.of_games = true;
    figure.change.scene = keep(c, outcome->scene);
    figure.change.file = keep(c, outcome->file);
    figure.change.line = outcome->line;
    for (int side = 0; side < SIDES; side++) fill(c, &figure, side, NO_COUNTER, PER_GAME);
    g_array_append_val(c->figures, figure);
}

/* Returns the figure of each of that side's outcomes. */
static guint *add_outcomes_of(Comparing *c, int side, GHashTable *known) {
    const GArray *outcomes = c->results[side]->tally->outcomes;
    guint *places = g_new0(guint, outcomes->len + 1);
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        g_autofree char *key = outcome_key(c, side, outcome);
        if (!g_hash_table_contains(known, key)) {
            g_hash_table_insert(known, g_strdup(key), GUINT_TO_POINTER(c->figures->len));
            begin_outcome(c, outcome);
        }
        places[i] = GPOINTER_TO_UINT(g_hash_table_lookup(known, key));
        Figure *figure = &g_array_index(c->figures, Figure, places[i]);
        int32_t *index = side == OLD ? &figure->change.old_index : &figure->change.new_index;
        if (*index < 0) *index = (int32_t)i;
        for (int g = 0; g < TALLY_GROUPS; g++)
            figure->sums[side].sum[g] += (double)outcome->games[g];
        figure->first[side] = MIN(figure->first[side], outcome->first_game);
    }
    return places;
}

static void list_fault(Comparing *c, const Figure *figure) {
    const Change *about = &figure->change;
    if (about->measure != ASPECT_FAULT || (about->old_index >= 0 && about->new_index >= 0)) return;
    /* Both versions have it, and one batch was lucky. */
    if (c->comparison->same_game) return;
    int side = about->new_index >= 0 ? NEW : OLD;
    FaultChange fault = {about->name,
                         about->scene,
                         about->file,
                         about->line,
                         0,
                         group_mean(&figure->sums[side]),
                         figure->first[side]};
    for (int g = 0; g < TALLY_GROUPS; g++) fault.games += (uint64_t)figure->sums[side].sum[g];
    g_array_append_val(side == NEW ? c->comparison->new_faults : c->comparison->vanished_faults,
                       fault);
}

static void add_outcomes(Comparing *c) {
    guint first = c->figures->len;
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree guint *news = add_outcomes_of(c, NEW, known);
    g_autofree guint *olds = add_outcomes_of(c, OLD, known);
    Figure *figures = &g_array_index(c->figures, Figure, 0);
    for (guint i = first; i < c->figures->len; i++) list_fault(c, &figures[i]);
    for (int32_t row[SIDES] = {0}; compare_align(c, row); row[OLD]++, row[NEW]++) {
        guint was = olds[c->rows[OLD]->outcome[row[OLD]]],
              is = news[c->rows[NEW]->outcome[row[NEW]]];
        if (was == is) continue;
        note_discord(&figures[was].discord, OLD, c->rows[NEW]->game[row[NEW]]);
        note_discord(&figures[is].discord, NEW, c->rows[NEW]->game[row[NEW]]);
    }
}

/* Tracked values */

/* A spread is compared as a variance: the mean of the squared distances from the mean. */
static void fill_cell(CellOf of, int side, Figure *mean, Figure *spread) {
    const Tally *tally = of.results->tally;
    Moments all = tally_moments(tally, of.cell);
    double unit = ldexp(1, mean->power), centre = moments_mean(&all) / unit,
           games = (double)all.count;
    for (int g = 0; g < TALLY_GROUPS; g++) {
        const Moments *own = &tally->groups[g].moments[of.cell];
        if (own->count == 0) continue;
        double count = (double)own->count, own_mean = moments_mean(own) / unit;
        double off = own_mean - centre, sd = moments_sd(own) / unit;
        mean->sums[side].count[g] = spread->sums[side].count[g] = count;
        mean->sums[side].sum[g] = own_mean * count;
        spread->sums[side].sum[g] =
            (sd * sd * (count - 1) + off * off * count) * games / fmax(1, games - 1);
    }
    mean->scale = spread->scale = fmax(mean->scale, moments_sd(&all) / unit);
}

static const Histogram *histogram_of(CellOf of) { return &of.results->tally->histograms[of.cell]; }

/* Adds the mean or the spread of a tracked value at one point. `mean` arrives with only its names
 * filled in. */
static void add_cell(Comparing *c, Aspect measure, Figure mean, const CellOf cells[SIDES]) {
    double least = HUGE_VAL, most = -HUGE_VAL, farthest = 0, games = HUGE_VAL;
    for (int side = 0; side < SIDES; side++) {
        if (!cells[side].results || !histogram_of(cells[side])->used) return;
        least = fmin(least, histogram_of(cells[side])->least);
        most = fmax(most, histogram_of(cells[side])->most);
    }
    /* A value that is the same in every game could differ only by rounding. */
    if (least == most) return;
    /* Testing a spread takes fourth powers, which must neither overflow nor vanish. */
    int power = ilogb(fmax(fabs(least), fabs(most)));
    mean.power = ABS(power) > 100 ? power : 0;
    double unit = ldexp(1, mean.power);
    Figure spread = mean;
    spread.change.measure = ASPECT_SPREAD;
    for (int side = 0; side < SIDES; side++) {
        const Histogram *histogram = histogram_of(cells[side]);
        fill_cell(cells[side], side, &mean, &spread);
        double centre = group_mean(&mean.sums[side]);
        farthest =
            fmax(farthest, fmax(histogram->most / unit - centre, centre - histogram->least / unit));
        games =
            fmin(games, (double)tally_moments(cells[side].results->tally, cells[side].cell).count);
    }
    if (measure == ASPECT_SPREAD && spread.scale == 0) return;
    double shift = fabs(group_mean(&mean.sums[NEW]) - group_mean(&mean.sums[OLD]));
    mean.step = fmin(most / unit - least / unit, farthest + shift) / games;
    spread.step = farthest * farthest / games;
    compare_add_figure(c, measure == ASPECT_MEAN ? &mean : &spread);
}

static double share_left(const Results *results, int32_t point, int32_t tracked) {
    Moments going = tally_moments(results->tally, catalog_cell(results->catalog, point, tracked));
    return (double)going.count / (double)tally_games(results->tally);
}

/* Adds a tracked value's figures at each point that both versions have and either reached, and at
 * the end. A game that is over counts with its last value; otherwise a version that ends its
 * poorest games early would seem the richer. */
static void add_course(Comparing *c, Aspect measure, const int32_t index[SIDES],
                       const int32_t reached[SIDES]) {
    const Catalog *old = c->results[OLD]->catalog, *new = c->results[NEW]->catalog;
    g_autoptr(Course) was = course_new(c->results[OLD], index[OLD]);
    g_autoptr(Course) is = course_new(c->results[NEW], index[NEW]);
    Figure end = figure_named(c, ASPECT_MEAN, new->tracked->pdata[index[NEW]], index);
    bool same_unit = g_str_equal(old->point_unit, new->point_unit) && !old->clock == !new->clock;
    for (int32_t point = 0, other = 0; same_unit && point < new->point_count; point++) {
        int64_t at = catalog_point_at(new, point);
        while (other < old->point_count && catalog_point_at(old, other) < at) other++;
        if (other == old->point_count || (other >= reached[OLD] && point >= reached[NEW])) break;
        if (catalog_point_at(old, other) != at) continue;
        g_autofree char *when = g_strdup_printf("%s %" G_GINT64_FORMAT, new->point_unit, at);
        Figure figure = end;
        figure.change.when = keep(c, point ? when : "the start");
        figure.change.old_left = share_left(c->results[OLD], other, index[OLD]);
        figure.change.new_left = share_left(c->results[NEW], point, index[NEW]);
        add_cell(c, measure, figure, (CellOf[]){course_at(was, other), course_at(is, point)});
    }
    end.change.when = keep(c, "the end");
    add_cell(c, measure, end,
             (CellOf[]){course_at(was, old->point_count), course_at(is, new->point_count)});
}

/* An expression without case or spaces, so that respelling it does not make it a new value. */
static char *bare_expression(const char *expression) {
    g_autofree char *folded = text_fold(expression);
    g_auto(GStrv) parts = g_strsplit(folded, " ", -1);
    return g_strjoinv("", parts);
}

/* Maps each expression, without case or spaces, to its first index plus one, since a hash table
 * gives 0 for a missing key. */
static GHashTable *index_tracked(const Catalog *catalog) {
    GHashTable *indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = catalog->tracked->len; i > 0; i--)
        g_hash_table_insert(indexes, bare_expression(catalog->tracked->pdata[i - 1]),
                            GUINT_TO_POINTER(i));
    return indexes;
}

static void add_tracked(Comparing *c) {
    int32_t reached[SIDES] = {course_points(c->results[OLD]), course_points(c->results[NEW])};
    for (int side = 0; side < SIDES; side++) {
        const GPtrArray *tracked = c->results[side]->catalog->tracked;
        g_autoptr(GHashTable) others = index_tracked(c->results[!side]->catalog);
        for (guint i = 0; i < tracked->len; i++) {
            const char *name = tracked->pdata[i];
            g_autofree char *bare = bare_expression(name);
            int32_t other = GPOINTER_TO_INT(g_hash_table_lookup(others, bare)) - 1;
            if (other < 0)
                g_ptr_array_add(
                    c->comparison->warnings,
                    g_strdup_printf("Only the %s results track %s, so it is not compared.",
                                    side == OLD ? "old" : "new", name));
            if (other < 0 || side == OLD) continue;
            add_course(c, ASPECT_MEAN, (int32_t[]){other, (int32_t)i}, reached);
            add_course(c, ASPECT_SPREAD, (int32_t[]){other, (int32_t)i}, reached);
            compare_tracked_by_generation(c, (int32_t[]){other, (int32_t)i});
        }
        const Results *results = c->results[side];
        if (results->tally->from_format_1 && reached[side] &&
            share_left(results, reached[side] - 1, 0) < 1)
            g_ptr_array_add(
                c->comparison->warnings,
                g_strdup_printf("The %s results are from an older sagasim, so tracked values are "
                                "compared only until a first game ends, and at the end.",
                                side == OLD ? "old" : "new"));
    }
}

void compare_gather(Comparing *comparing) {
    add_scenes(comparing);
    add_contents(comparing);
    add_outcomes(comparing);
    add_signals(comparing);
    add_tracked(comparing);
    compare_generations(comparing);
}
