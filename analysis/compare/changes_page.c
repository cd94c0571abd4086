/* A comparison as a page, with the two versions drawn over one another. */
#include "analysis/compare/changes.h"
#include "analysis/stats/figures.h"
#include "analysis/report/plots.h"
#include "analysis/show/wording.h"

#include <math.h>

#define OLD_COLOUR "'#d9822b'"
#define NEW_COLOUR "'#3b75af'"

enum { WIDTH = 720, HEIGHT = 440, ROW_HEIGHT = 24, LABEL_WIDTH = 36, TITLE_WIDTH = 64 };
enum { MOST_CARDS = 4, MOST_ROWS = 16, MOST_FANS = 12 };

static Picture *begin(const char *name, const char *title, int height) {
    Picture *picture = picture_new(name, WIDTH, height);
    plots_frame(picture, title);
    return picture;
}

/* A line from the old share to the new, for each of the largest changes of these measures. */
static void draw_shares(Page *page, const Changes *changes, const Table *words, Aspect first,
                        Aspect last, const char *title) {
    const GArray *list = changes->comparison->changes;
    int rows[MOST_ROWS], count = 0;
    for (guint i = 0; i < list->len && count < MOST_ROWS; i++) {
        Aspect measure = g_array_index(list, Change, i).measure;
        if (measure >= first && measure <= last) rows[count++] = (int)i;
    }
    if (!count) return;
    g_autoptr(Picture) picture = begin("shares", title, MAX(140 + ROW_HEIGHT * count, 220));
    double reach = 0;
    picture_add(picture, "$shares << END\n");
    for (int i = 0; i < count; i++) {
        const Change *change = &g_array_index(list, Change, rows[i]);
        picture_add(picture, "%d %.9g %.9g\n", i, 100 * change->old, 100 * change->new);
        reach = fmax(reach, 100 * fmax(change->old, change->new));
    }
    picture_add(picture, "END\nset ytics scale 0 (");
    for (int i = 0; i < count; i++) {
        picture_tic(picture, table_text(words, rows[i], "name"), LABEL_WIDTH);
        picture_add(picture, " %d%s", i, i + 1 < count ? ", " : ")\n");
    }
    picture_add(picture,
                "set format x '%%g%%%%'\nset xrange [0:%.9g]\nset yrange [%g:-0.7]\n"
                "plot $shares using 2:1:($3-$2):(0) with vectors nohead lw 3 lc rgb '#b8c0c8' "
                "notitle, $shares using 2:1 with points pt 6 ps 1.4 lw 2.5 lc rgb " OLD_COLOUR
                " title 'Old', $shares using 3:1 with points pt 7 ps 1.2 lc rgb " NEW_COLOUR
                " title 'New'\n",
                fmin(reach * 1.1, 100.5), count - 0.3);
    page_picture(page, picture, title);
}

typedef struct {
    double least, most, last;
} Extent;

/* Returns the number of points. */
static int add_fan(Picture *picture, const char *block, const Table *economy, const char *name,
                   Extent *extent) {
    int points = 0;
    picture_add(picture, "$%s << END\n", block);
    for (int row = 0; row < table_rows(economy); row++) {
        double point = table_number(economy, row, "point");
        double low = table_number(economy, row, "all_p05"),
               high = table_number(economy, row, "all_p95");
        double mean = table_number(economy, row, "all_mean");
        if (!g_str_equal(table_text(economy, row, "name"), name) || !isfinite(point + mean))
            continue;
        picture_add(picture, "%.9g %.9g %.9g %.9g %.6g\n", point, low, high, mean,
                    100 * table_number(economy, row, "games") /
                        table_number(economy, row, "all_games"));
        *extent = (Extent){fmin(extent->least, fmin(low, mean)),
                           fmax(extent->most, fmax(high, mean)), fmax(extent->last, point)};
        points++;
    }
    picture_add(picture, "END\n");
    return points;
}

static bool draw_fan(Page *page, const Table *old, const Table *new, const char *name,
                     const char *unit) {
    g_autofree char *title = g_strdup_printf("%s over time", name);
    g_autoptr(Picture) picture = begin("fan", title, HEIGHT);
    Extent extent = {HUGE_VAL, -HUGE_VAL, 1};
    if (add_fan(picture, "old", old, name, &extent) < 2) return false;
    if (add_fan(picture, "new", new, name, &extent) < 2) return false;
    double range = extent.most - extent.least;
    double margin = range > 0 ? fmax(range / 20, fabs(extent.most) / 1e6) : fabs(extent.most) + 1;
    g_autofree char *axis = g_strdup_printf("%s; a finished game keeps its last value", unit);
    *axis = g_ascii_toupper(*axis);
    picture_add(picture, "set xlabel ");
    picture_text(picture, axis, TITLE_WIDTH);
    picture_add(
        picture,
        " tc rgb " INK "\nset xrange [0:%.0f]\nset yrange [%.9g:%.9g]\n%s"
        "set rmargin 9\nset border 11\nset y2range [0:102]\nset format y2 '%%g%%%%'\n"
        "set y2tics nomirror out scale 0.5 tc rgb " INK "\n"
        "set style fill transparent solid 0.2 noborder\n"
        "plot $old using 1:2:3 with filledcurves lc rgb " OLD_COLOUR
        " title 'Old, middle 90%%', $old using 1:4 with lines dt 2 lw 2.5 lc rgb " OLD_COLOUR
        " title 'Old mean', $new using 1:2:3 with filledcurves lc rgb " NEW_COLOUR
        " title 'New, middle 90%%', $new using 1:4 with lines lw 2.5 lc rgb " NEW_COLOUR
        " title 'New mean', $old using 1:5 axes x1y2 with lines dt 3 lw 1.5 lc rgb " OLD_COLOUR
        " title 'Old games left (right)', $new using 1:5 axes x1y2 with lines dt 3 lw 1.5 lc "
        "rgb " NEW_COLOUR " title 'New games left (right)'\n",
        extent.last, extent.least - margin, extent.most + margin,
        extent.last < 10 ? "set xtics 1\n" : "");
    page_picture(page, picture, title);
    return true;
}

/* Values that changed come first. */
static void draw_fans(Page *page, const Changes *changes) {
    const Catalog *catalog = changes->new.results->catalog;
    if (!g_str_equal(catalog->point_unit, changes->old.results->catalog->point_unit)) return;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const GArray *list = changes->comparison->changes;
    for (guint i = 0; i < list->len; i++) {
        const Change *change = &g_array_index(list, Change, i);
        if (change->measure == ASPECT_MEAN || change->measure == ASPECT_SPREAD)
            g_ptr_array_add(names, (char *)change->name);
    }
    g_ptr_array_extend(names, catalog->tracked, NULL, NULL);

    g_autoptr(Table) old = figures_economy(changes->old.results);
    g_autoptr(Table) new = figures_economy(changes->new.results);
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
    int drawn = 0;
    for (guint i = 0; i < names->len && drawn < MOST_FANS; i++)
        if (g_hash_table_add(tried, names->pdata[i]))
            drawn += draw_fan(page, old, new, names->pdata[i], catalog->point_unit);
}

static void add_cards(Page *page, const Table *table) {
    g_autoptr(Table) words = changes_in_words(table);
    for (int row = 0; row < MIN(table_rows(words), MOST_CARDS); row++) {
        const char *by = table_text(words, row, "by"), *place = table_text(words, row, "place");
        g_autoptr(GString) text = g_string_new(table_text(words, row, "measure"));
        *text->str = g_ascii_toupper(*text->str);
        g_string_append(text, *by ? ": " : ". Share of games: ");
        bool was = !isnan(table_number(table, row, "old"));
        bool is = !isnan(table_number(table, row, "new"));
        if (was) g_string_append_printf(text, "%s before", table_text(words, row, "old"));
        if (was && is) g_string_append(text, ", ");
        if (is) g_string_append_printf(text, "%s now", table_text(words, row, "new"));
        if (*by) g_string_append_printf(text, " (%s)", by);
        g_string_append_c(text, '.');
        bool is_fault = g_str_equal(table_text(table, row, "measure"), "new_fault");
        g_autofree char *title = text_fitted(table_text(words, row, "name"), 2 * TITLE_WIDTH);
        page_card(page, is_fault ? TONE_BAD : TONE_NOTE, title, text->str);
        const char *old = table_text(table, row, "replay_old");
        const char *new = table_text(table, row, "replay_new");
        /* What is gone has its place in the old version, and all else in the new. */
        const char *measure = table_text(table, row, "measure");
        bool gone = changes_presence(measure) == IN_OLD_ONLY;
        if (*old) page_card_item(page, "Old", NULL, gone && *place ? place : NULL, old);
        if (*new) page_card_item(page, "New", NULL, !gone && *place ? place : NULL, new);
        if (!*old && !*new &&*place) page_card_item(page, gone ? "Old" : "New", NULL, place, NULL);
    }
}

static void add_table(Page *page, const char *name, const Table *table, bool tested) {
    static const PageColumn TESTED[] = {
        {"name", "What", SHOWN_PROSE},     {"measure", "Aspect", SHOWN_PLAIN},
        {"old", "Old", SHOWN_PLAIN},       {"new", "New", SHOWN_PLAIN},
        {"by", "Changed by", SHOWN_PLAIN}, {"game", "Replay", SHOWN_PLAIN},
        {"file", "Where", SHOWN_PLACE},    {0}};
    static const PageColumn UNTESTED[] = {{"name", "What", SHOWN_PROSE},
                                          {"measure", "Change", SHOWN_PLAIN},
                                          {"old", "Old games", SHOWN_PLAIN},
                                          {"new", "New games", SHOWN_PLAIN},
                                          {"game", "Replay", SHOWN_PLAIN},
                                          {"file", "Where", SHOWN_PLACE},
                                          {0}};
    g_autoptr(Table) words = changes_in_words(table);
    page_table(page, name, words, tested ? TESTED : UNTESTED);
}

static void add_setting(Page *page, const SettingChange *setting) {
    static const char OWN[] = "the game's own value";
    g_autofree char *title =
        g_strdup_printf("%s was changed from %s to %s", setting->name,
                        setting->old ? setting->old : OWN, setting->new ? setting->new : OWN);
    page_card(page, TONE_NOTE, title, "This was asked for, with --set.");
}

static void add_verdict(Page *page, const Changes *changes, const GArray *settings) {
    g_autofree char *verdict = changes_verdict(changes), *pairing = changes_pairing(changes);
    g_auto(GStrv) sentences = changes_cautions(changes);
    g_autofree char *cautions = g_strjoinv(" ", sentences);
    g_autofree char *text = g_strconcat(pairing, " ", cautions, NULL);
    page_section(page, "verdict", "Verdict");
    for (guint i = 0; i < settings->len; i++)
        add_setting(page, &g_array_index(settings, SettingChange, i));
    page_card(page, changes_found(changes) ? TONE_WARNING : TONE_GOOD, verdict, text);
    const GPtrArray *warnings = changes->comparison->warnings;
    for (guint i = 0; i < warnings->len; i++)
        if (warnings->pdata[i] != changes->comparison->set_warning)
            page_card(page, TONE_WARNING, "Warning", warnings->pdata[i]);
}

static void add_charts(Page *page, const Changes *changes, const Table *figures) {
    page_section(page, "charts", "Old and new");
    page_paragraph(page, "The largest changes of odds, and values that both versions track.");
    g_autoptr(Table) words = changes_in_words(figures);
    draw_shares(page, changes, words, ASPECT_SCENE, ASPECT_SCENE, "Games that see a scene");
    draw_shares(page, changes, words, ASPECT_OUTCOME, ASPECT_FAULT, "How games end");
    draw_shares(page, changes, words, ASPECT_EPILOGUE, ASPECT_EPILOGUE, "Epilogues offered");
    draw_shares(page, changes, words, ASPECT_RESPONSE, ASPECT_TEST,
                "Responses chosen, and tests won");
    draw_fans(page, changes);
}

static void explain_replays(Page *page, const Changes *changes, int replays) {
    if (replays)
        page_paragraph(
            page,
            "A row has a number under Replay if a game is known to differ in it. "
            "To read that game in both versions, put the number after `%s --game` and `%s --game`.",
            changes->old.replay, changes->new.replay);
    else if (changes->comparison->paired)
        page_paragraph(page,
                       "No one game is known to differ in these, so none is offered to replay.");
    else
        page_paragraph(page, "The games were not paired, so none is offered to replay. With one "
                             "seed, each game can be read in both versions.");
}

Page *changes_page(const Changes *changes, const GArray *settings) {
    const char *name = changes->new.results->catalog->name;
    Page *page = page_new("Comparison", *name ? name : changes->new.label);
    g_autofree char *old = changes_batch(&changes->old), *new = changes_batch(&changes->new);
    page_fact(page, "Old", old);
    page_fact(page, "New", new);
    add_verdict(page, changes, settings);

    g_autoptr(Table) figures = changes_figures(changes);
    g_autoptr(Table) arrivals = changes_arrivals(changes);
    changes_keep_differing_replays(arrivals, changes);
    int replays = changes_keep_differing_replays(figures, changes);
    if (table_rows(arrivals)) {
        page_section(page, "arrivals", "Faults, scenes and endings that came or went");
        add_cards(page, arrivals);
        add_table(page, "faults and scenes", arrivals, false);
    }
    add_charts(page, changes, figures);
    if (table_rows(figures)) {
        page_section(page, "changes", "Changes");
        page_paragraph(page, "The largest come first, each with the range in which the true change "
                             "lies.");
        explain_replays(page, changes, replays);
        add_cards(page, figures);
        add_table(page, "changes", figures, true);
    }
    return page;
}
