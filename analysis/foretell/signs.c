/* Finds signs by landmark analysis on a split sample. At each point, the even-numbered games that
 * are still being played put forward candidates, each with the cut that has the largest chi-square.
 * The odd-numbered ones then test those with exact intervals and Bonferroni's correction, and give
 * every figure that is reported. */
#include "analysis/foretell/signs.h"

#include "analysis/stats/odds.h"
#include "model/util/sort.h"

#include <math.h>

/* Cuts are tried about a fiftieth of the games apart. A candidate needs three standard errors. */
enum { CUTS = 50, LEAST_CHI_SQUARE = 9 };
/* It must also move the odds by this much or double them, so that trifles are not listed. */
static const double LEAST_GAP = 0.05;
static const double FALSE_FIND_ODDS = 0.05;

typedef enum { SIGN_VALUE, SIGN_CHOICE, SIGN_SCENE, SIGN_KINDS } SignKind;
static const char *const KIND_NAMES[] = {"value", "choice", "scene"};

static const Column COLUMNS[] = {{"ending", NULL, COLUMN_TEXT},
                                 {"point", "After", COLUMN_INDEX},
                                 {"sign", "Sign", COLUMN_TEXT},
                                 {"kind", NULL, COLUMN_TEXT},
                                 {"name", NULL, COLUMN_TEXT},
                                 {"cut", NULL, COLUMN_REAL},
                                 {"earliest", NULL, COLUMN_FLAG},
                                 {"games_with", "Games", COLUMN_COUNT},
                                 {"p_with", "With it", COLUMN_SHARE},
                                 {"p_with_low", "Low", COLUMN_SHARE},
                                 {"p_with_high", "High", COLUMN_SHARE},
                                 {"games_without", NULL, COLUMN_COUNT},
                                 {"p_without", "Without", COLUMN_SHARE},
                                 {"p_without_low", "Low", COLUMN_SHARE},
                                 {"p_without_high", "High", COLUMN_SHARE},
                                 {0}};

typedef struct {
    double hits, games;
} Side;

typedef struct {
    SignKind kind;
    int32_t item, point, fate;
    float cut;
    bool raises;       /* in the first half, the fate was commoner above the cut */
    double chi_square; /* in the first half, and then in the second */
    Side below, above; /* in the second half; `below` includes the cut */
} Candidate;

typedef struct {
    float value;
    int32_t fate;
} Reading;

/* NaN leaves a game out: it is over, has no number, or was never offered the response. */
static float reading_of(const Histories *histories, const Candidate *sign, int32_t row) {
    if (histories->reached[row] <= sign->point) return NAN;
    size_t games = (size_t)histories->games, at = (size_t)sign->item * games + (size_t)row;
    if (sign->kind == SIGN_VALUE)
        return histories->values[histories_column(histories, sign->point, 0) * games + at];
    if (sign->kind == SIGN_SCENE) return histories->seen[at] <= sign->point;
    if (histories->offered[at] > sign->point) return NAN;
    return histories->chosen[at] <= sign->point;
}

static double odds(Side side) { return side.hits / side.games; }

static double chi_square(Side below, Side above) {
    double all = (below.hits + above.hits) / (below.games + above.games);
    double gap = odds(above) - odds(below);
    return gap == 0 ? 0 : gap * gap / (all * (1 - all) * (1 / below.games + 1 / above.games));
}

static bool matters(Side below, Side above) {
    double least = fmin(odds(below), odds(above)), most = fmax(odds(below), odds(above));
    return most - least >= LEAST_GAP || most >= 2 * least;
}

static int by_value(const void *left, const void *right) {
    float a = ((const Reading *)left)->value, b = ((const Reading *)right)->value;
    return (a > b) - (a < b);
}

/* The values in the first half of the sample, in rising order. Most values are flags, so the zeros
 * are set apart and not sorted. */
static int32_t read_first_half(const Histories *histories, const Candidate *sign,
                               Reading *readings) {
    int32_t count = 0, zeros = 0;
    for (int32_t row = 0; row < histories->games; row += 2) {
        Reading reading = {reading_of(histories, sign, row), histories->fate[row]};
        if (isnan(reading.value)) continue;
        readings[count++] = reading;
        if (reading.value != 0) continue;
        readings[count - 1] = readings[zeros];
        readings[zeros++] = reading;
    }
    for (int32_t i = 1; i < count; i++) {
        if (readings[i - 1].value <= readings[i].value) continue;
        sort_stably(readings, (size_t)count, sizeof *readings, by_value);
        break;
    }
    return count;
}

static void count_second_half(const Histories *histories, Candidate *sign) {
    for (int32_t row = 1; row < histories->games; row += 2) {
        float value = reading_of(histories, sign, row);
        if (isnan(value)) continue;
        Side *side = value > sign->cut ? &sign->above : &sign->below;
        side->games++;
        side->hits += histories->fate[row] == sign->fate;
    }
}

/* A number of few digits that parts the games as `value` does, since it is less than `next`. */
static float plain_cut(float value, float next) {
    if (value == floorf(value)) return value;
    for (int digits = 0; digits < 9; digits++) {
        double scale = pow(10, digits);
        float cut = (float)(round(value * scale) / scale);
        if (cut < value) cut = (float)(ceil(value * scale) / scale);
        if (cut >= value && cut < next) return cut;
    }
    return value;
}

/* Adds at most one candidate for each fate, from one item at one point. */
static void put_forward(const Histories *histories, Candidate sign, Reading *readings,
                        GArray *candidates) {
    int32_t count = read_first_half(histories, &sign, readings);
    if (!count || readings[0].value == readings[count - 1].value) return;
    guint fates = histories->fates->len;
    g_autofree double *all = g_new0(double, fates), *so_far = g_new0(double, fates);
    g_autofree Candidate *best = g_new0(Candidate, fates);
    for (int32_t i = 0; i < count; i++) all[readings[i].fate]++;
    for (int32_t i = 1, next_cut = 0; i < count; i++) {
        so_far[readings[i - 1].fate]++;
        if (i < next_cut || readings[i].value == readings[i - 1].value) continue;
        next_cut = i + MIN(count / CUTS, MIN(i, (count - i) / 2));
        for (guint fate = 0; fate < fates; fate++) {
            Side below = {so_far[fate], i}, above = {all[fate] - so_far[fate], count - i};
            double strength = chi_square(below, above);
            if (strength <= best[fate].chi_square || !matters(below, above)) continue;
            best[fate] = (Candidate){sign.kind,
                                     sign.item,
                                     sign.point,
                                     (int32_t)fate,
                                     plain_cut(readings[i - 1].value, readings[i].value),
                                     odds(above) > odds(below),
                                     .chi_square = strength};
        }
    }
    for (int32_t fate = 0; (guint)fate < fates; fate++) {
        if (best[fate].chi_square < LEAST_CHI_SQUARE) continue;
        if (sign.fate != EVERY_FATE && sign.fate != fate) continue;
        count_second_half(histories, &best[fate]);
        g_array_append_val(candidates, best[fate]);
    }
}

static bool holds_up(const Candidate *sign, guint candidates) {
    Side below = sign->below, above = sign->above;
    if (below.games == 0 || above.games == 0) return false;
    Difference gap = difference_of_shares(below.hits, below.games, above.hits, above.games,
                                          FALSE_FIND_ODDS / 2 / candidates);
    return sign->raises ? gap.low > 0 : gap.high < 0;
}

static gint in_order(gconstpointer left, gconstpointer right) {
    const Candidate *a = left, *b = right;
    if (a->fate != b->fate) return a->fate - b->fate;
    if (a->point != b->point) return a->point - b->point;
    return (a->chi_square < b->chi_square) - (a->chi_square > b->chi_square);
}

static const char *name_of(const Catalog *catalog, const Candidate *sign) {
    if (sign->kind == SIGN_VALUE) return catalog->tracked->pdata[sign->item];
    ItemKind kind = sign->kind == SIGN_SCENE ? ITEM_SCENE : ITEM_RESPONSE;
    return catalog_item(catalog, kind, sign->item)->id;
}

static char *in_words(const Catalog *catalog, const Candidate *sign) {
    const char *name = name_of(catalog, sign);
    if (sign->kind == SIGN_VALUE)
        return g_strdup_printf("%s %s %.7g", name, sign->raises ? ">" : "<=", (double)sign->cut);
    if (sign->kind == SIGN_SCENE) return g_strdup_printf("saw %s", name);
    const Item *response = catalog_item(catalog, ITEM_RESPONSE, sign->item);
    if (!*response->text || response->scene < 0) return g_strdup_printf("chose %s", name);
    return g_strdup_printf("chose \"%s\" in %s", response->text,
                           catalog_item(catalog, ITEM_SCENE, response->scene)->id);
}

static void add_side(Table *table, Side side) {
    table_add_number(table, side.games);
    table_add_estimate(table, estimate_share(side.hits, side.games));
}

/* A value is named by the side of its cut on which the fate is commoner. */
static void add_row(Table *table, const Histories *histories, const Candidate *sign,
                    bool earliest) {
    g_autofree char *words = in_words(histories->catalog, sign);
    bool names_above = sign->kind != SIGN_VALUE || sign->raises;
    table_add_text(table, histories_fate(histories, sign->fate)->name);
    table_add_number(table, histories->points[sign->point]);
    table_add_text(table, words);
    table_add_text(table, KIND_NAMES[sign->kind]);
    table_add_text(table, name_of(histories->catalog, sign));
    table_add_number(table, sign->kind == SIGN_VALUE ? sign->cut : NAN);
    table_add_number(table, earliest);
    add_side(table, names_above ? sign->above : sign->below);
    add_side(table, names_above ? sign->below : sign->above);
}

static GArray *candidates_for(const Histories *histories, int32_t fate) {
    const Catalog *catalog = histories->catalog;
    int32_t counts[SIGN_KINDS] = {(int32_t)catalog->tracked->len,
                                  catalog_count(catalog, ITEM_RESPONSE),
                                  catalog_count(catalog, ITEM_SCENE)};
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_autofree Reading *readings = g_new0(Reading, (gsize)histories->games / 2 + 1);
    Candidate sign = {.fate = fate};
    for (sign.kind = 0; sign.kind < SIGN_KINDS; sign.kind++)
        for (sign.item = 0; sign.item < counts[sign.kind]; sign.item++)
            for (sign.point = 0; sign.point < histories->point_count; sign.point++)
                put_forward(histories, sign, readings, candidates);
    return candidates;
}

Table *signs_find(const Histories *histories, int32_t fate) {
    g_autoptr(GArray) candidates = candidates_for(histories, fate);
    g_autoptr(GArray) signs = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint i = 0; i < candidates->len; i++) {
        Candidate sign = g_array_index(candidates, Candidate, i);
        if (!holds_up(&sign, candidates->len)) continue;
        sign.chi_square = chi_square(sign.below, sign.above);
        g_array_append_val(signs, sign);
    }
    g_array_sort(signs, in_order);
    Table *table = table_new(COLUMNS);
    g_autoptr(GHashTable) met = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < signs->len; i++) {
        const Candidate *sign = &g_array_index(signs, Candidate, i);
        char *key = g_strdup_printf("%d %d %d", sign->fate, (int)sign->kind, sign->item);
        add_row(table, histories, sign, g_hash_table_add(met, key));
    }
    return table;
}
