/* The digest: a hash of a batch's values, by which two runs can be seen to have played the same
 * games. It leaves out whatever a writer can change without changing a game: prose, labels, places,
 * and the order of scripts. */
#include "analysis/stats/odds.h"
#include "analysis/file/results.h"

#include <string.h>

enum { DIGEST_DIGITS = 32, MOST_NUMBER_BYTES = 10, BUFFER_BYTES = 512 };

/* Seven bits to a byte: most counts are small, and hashing costs by the byte. */
static void put_numbers(GString *bytes, const uint64_t *numbers, size_t count) {
    char buffer[BUFFER_BYTES + MOST_NUMBER_BYTES];
    for (size_t i = 0; i < count;) {
        char *next = buffer;
        for (; i < count && next < buffer + BUFFER_BYTES; i++) {
            uint64_t number = numbers[i];
            for (; number >= 0x80; number >>= 7) *next++ = (char)(number | 0x80);
            *next++ = (char)number;
        }
        g_string_append_len(bytes, buffer, next - buffer);
    }
}

static void put_number(GString *bytes, uint64_t number) { put_numbers(bytes, &number, 1); }

static uint64_t number_of_real(double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return GUINT64_SWAP_LE_BE(bits); /* a bin's low bits are all zero */
}

static void put_text(GString *bytes, const char *text) {
    g_string_append_len(bytes, text, (gssize)strlen(text) + 1);
}

static void put_counter(GString *bytes, const Tally *tally, int32_t counter) {
    uint64_t numbers[2 * TALLY_GROUPS + 1], *next = numbers;
    for (int group = 0; group < TALLY_GROUPS; group++) {
        *next++ = tally->groups[group].counts[counter].times;
        *next++ = tally->groups[group].counts[counter].games;
    }
    *next = (uint64_t)tally->first_game[counter];
    put_numbers(bytes, numbers, G_N_ELEMENTS(numbers));
}

static void put_timing(GString *bytes, const Tally *tally, int32_t scene) {
    for (int group = 0; group < TALLY_GROUPS; group++) {
        Timing timing = tally->groups[group].timings[scene];
        put_numbers(bytes,
                    (uint64_t[]){timing.first_years, timing.gap_turns, timing.games_repeated}, 3);
    }
    put_number(bytes, (uint64_t)tally->earliest_year[scene]);
    put_number(bytes, (uint64_t)tally->shortest_gap[scene]);
}

/* Tiny values are left to their rounded sums, unless the cell has no others to dwarf them. */
static bool outliers_matter(const Histogram *histogram) {
    double largest = fmax(fabs(histogram->least), fabs(histogram->most));
    return largest > MOMENTS_LARGEST || largest < MOMENTS_SMALLEST;
}

static void put_wide(GString *bytes, const WideSum *sum) {
    put_number(bytes, sum->first);
    for (int i = 0; i < WIDE_DIGITS; i++) put_numbers(bytes, sum->digits[i], 2);
}

static void put_cell(GString *bytes, const Tally *tally, int32_t cell) {
    for (int group = 0; group < TALLY_GROUPS; group++) {
        const Moments *moments = &tally->groups[group].moments[cell];
        put_number(bytes, moments->count);
        put_numbers(bytes, moments->sum, G_N_ELEMENTS(moments->sum));
        put_numbers(bytes, moments->squares, G_N_ELEMENTS(moments->squares));
        if (!moments->outliers || !outliers_matter(&tally->histograms[cell])) continue;
        put_wide(bytes, &moments->outliers->sum);
        put_wide(bytes, &moments->outliers->squares);
    }
    const Histogram *histogram = &tally->histograms[cell];
    put_number(bytes, histogram->used);
    if (!histogram->used) return;
    g_autofree Bin *bins = histogram_bins(histogram);
    g_autofree uint64_t *numbers = g_new(uint64_t, 2 * (gsize)histogram->used + 2);
    uint64_t *next = numbers;
    *next++ = number_of_real(histogram->least);
    *next++ = number_of_real(histogram->most);
    for (uint32_t i = 0; i < histogram->used; i++) {
        *next++ = number_of_real(bins[i].value);
        *next++ = bins[i].count;
    }
    put_numbers(bytes, numbers, (size_t)(next - numbers));
}

/* A passage that is read whenever its response is chosen, or its scene runs, tells nothing new. */
static bool follows_its_owner(const Results *results, const Item *passage) {
    const Catalog *catalog = results->catalog;
    if (passage->parent < 0 && passage->scene < 0) return false;
    int32_t owner =
        passage->parent >= 0
            ? catalog_item(catalog, ITEM_RESPONSE, passage->parent)->counter + RESPONSE_CHOSEN
            : catalog_item(catalog, ITEM_SCENE, passage->scene)->counter + SCENE_RUNS;
    for (int group = 0; group < TALLY_GROUPS; group++) {
        const Count *counts = results->tally->groups[group].counts;
        if (memcmp(&counts[owner], &counts[passage->counter], sizeof(Count)) != 0) return false;
    }
    return true;
}

static void record_free(gpointer record) { g_string_free(record, TRUE); }

/* Each thing counted makes a record, which opens with its sort and its name. */
static GString *add_record(GPtrArray *records, char sort, const char *name) {
    GString *record = g_string_append_c(g_string_sized_new(255), sort);
    put_text(record, name);
    g_ptr_array_add(records, record);
    return record;
}

static void add_items(GPtrArray *records, const Results *results, ItemKind kind) {
    for (int32_t i = 0; i < catalog_count(results->catalog, kind); i++) {
        const Item *item = catalog_item(results->catalog, kind, i);
        if (kind == ITEM_PASSAGE && follows_its_owner(results, item)) continue;
        GString *record = add_record(records, "srpta"[kind], kind == ITEM_PASSAGE ? "" : item->id);
        for (int32_t counter = 0; counter < catalog_counters_of(kind); counter++)
            put_counter(record, results->tally, item->counter + counter);
        if (kind == ITEM_SCENE) put_timing(record, results->tally, i);
    }
}

static void add_totals(GPtrArray *records, const Results *results) {
    const Catalog *catalog = results->catalog;
    const Tally *tally = results->tally;
    GString *record = add_record(records, 'g', "");
    for (const Group *group = tally->groups; group < tally->groups + TALLY_GROUPS; group++)
        put_numbers(record, (uint64_t[]){group->games, group->choices}, 2);
    for (guint i = 0; i < catalog->tracked->len; i++) {
        record = add_record(records, 'v', catalog->tracked->pdata[i]);
        for (int32_t point = 0; point <= catalog->point_count; point++) {
            int32_t cell = catalog_cell(catalog, point, (int32_t)i);
            /* Later points count only if they are reached, as in files from before there were any.
             */
            bool later = point >= catalog_even_points(catalog) && point < catalog->point_count;
            if (!later || (tally->histograms[cell].used && !tally->from_format_1))
                put_cell(record, tally, cell);
        }
    }
    for (guint i = 0; i < tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(tally->outcomes, Outcome, i);
        record = add_record(records, 'o', outcome->name);
        put_numbers(record, (uint64_t[]){outcome->kind, (uint64_t)outcome->first_game}, 2);
        put_numbers(record, outcome->games, TALLY_GROUPS);
    }
}

/* Each of these is left out where there is none, as in files from before it was counted. */
static void add_players(GPtrArray *records, const Results *results) {
    const Tally *tally = results->tally;
    if (tally->passed_over) put_number(add_record(records, 'x', ""), tally->passed_over);
    for (guint i = 0; i < tally->discovery->len; i++) {
        DiscoveryStep step = g_array_index(tally->discovery, DiscoveryStep, i);
        put_numbers(add_record(records, 'd', ""),
                    (uint64_t[]){i, step.samples, step.seen, step.seen_squares, step.with_new}, 5);
    }
    for (guint i = 0; i < tally->personas->len; i++) {
        Results own = results_of_persona(results, (int32_t)i);
        g_autofree char *digest = results_digest(&own);
        put_text(add_record(records, 'w', own.persona), digest);
    }
}

static gint by_bytes(gconstpointer left, gconstpointer right) {
    const GString *a = *(GString *const *)left, *b = *(GString *const *)right;
    int order = memcmp(a->str, b->str, MIN(a->len, b->len));
    return order ? order : (a->len > b->len) - (a->len < b->len);
}

static char *work_out(const Results *results) {
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func(record_free);
    /* Rules are left out: two choosers that play the same games have the same results. */
    for (ItemKind kind = 0; kind < ITEM_RULE; kind++) add_items(records, results, kind);
    add_totals(records, results);
    add_players(records, results);
    g_ptr_array_sort(records, by_bytes);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < records->len; i++) {
        const GString *record = records->pdata[i];
        /* Repeats count once, so that splitting a passage in two changes nothing. */
        if (i && g_string_equal(record, records->pdata[i - 1])) continue;
        guint64 length = GUINT64_TO_LE(record->len);
        g_checksum_update(sum, (const guchar *)&length, sizeof length);
        g_checksum_update(sum, (const guchar *)record->str, (gssize)record->len);
    }
    return g_strndup(g_checksum_get_string(sum), DIGEST_DIGITS);
}

char *results_digest(const Results *results) {
    if (!results->kept_digest || results->persona) return work_out(results);
    if (!*results->kept_digest) *results->kept_digest = work_out(results);
    return g_strdup(*results->kept_digest);
}
