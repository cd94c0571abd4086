/* A sweep as a page: what moves each measure in words, then its pictures and every point. */
#include "analysis/show/wording.h"
#include "analysis/stats/odds.h"
#include "analysis/sweep/influence.h"
#include "analysis/sweep/sweep_show.h"
#include "analysis/sweep/trend.h"

#include <math.h>

/* Each picture is a run of gnuplot, and a sweep can have thousands. */
enum { MOST_PICTURES = 40 };

static Words say(const Sweep *sweep, int32_t measure, double value) {
    return sweep->scales[measure] == SCALE_SHARE ? say_share(value) : say_number(value);
}

static char *say_move(const Sweep *sweep, int32_t measure, const Trend *trend,
                      const Influence *influence) {
    const SweepSetting *setting = &sweep->settings[influence->setting];
    double unit = sweep->scales[measure] == SCALE_SHARE ? 100 : 1;
    Estimate swing = influence->swing;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "moves it by %s%s (%s to %s). ", say_number(unit * swing.value).text,
                    unit > 1 ? " points" : "", say_number(unit * swing.low).text,
                    say_number(unit * swing.high).text);
    /* A hypercube's curve is fitted, so its ends are not figures that any games gave. */
    if (sweep->design == DESIGN_HYPERCUBE) {
        g_string_append_printf(text, "It is lowest near %s, and highest near %s.",
                               setting->texts[influence->lowest],
                               setting->texts[influence->highest]);
        return g_string_free(text, FALSE);
    }
    double lowest = trend_at(trend, influence->setting, influence->lowest).value;
    double highest = trend_at(trend, influence->setting, influence->highest).value;
    g_string_append_printf(text, "%s is %s when %s is %s, and %s when it is %s.",
                           sweep->setting_count > 1 ? "Averaged over the other settings, it" : "It",
                           say(sweep, measure, lowest).text, setting->name,
                           setting->texts[influence->lowest], say(sweep, measure, highest).text,
                           setting->texts[influence->highest]);
    return g_string_free(text, FALSE);
}

static char *headline(const Sweep *sweep, int32_t measure, const Influence *ranked) {
    const char *name = sweep->measures[measure], *first = sweep->settings[ranked->setting].name;
    if (ranked->verdict > INFLUENCE_DEPENDS)
        return g_strdup_printf("No setting was shown to move %s", name);
    bool alone = sweep->setting_count == 1 || ranked[1].verdict > INFLUENCE_DEPENDS;
    /* One is named as the strongest only if its interval is clear of all the others'. */
    bool leads = ranked->verdict == INFLUENCE_MOVES;
    for (int32_t i = 1; i < sweep->setting_count; i++)
        leads &= ranked->swing.low > ranked[i].swing.high && ranked[i].verdict != INFLUENCE_DEPENDS;
    if (alone) return g_strdup_printf("%s moves %s", first, name);
    if (leads) return g_strdup_printf("%s moves %s the most", first, name);
    return g_strdup_printf("More than one setting moves %s", name);
}

static void add_measure(Page *page, const Sweep *sweep, int32_t measure) {
    static const char *const VERDICTS[] = {
        [INFLUENCE_DEPENDS] = "moves it, but how depends on the other settings.",
        [INFLUENCE_NOISE] =
            "moved it no more than luck could. More games (-n) would find a smaller effect.",
        [INFLUENCE_NONE] = "made no difference in these games.",
        [INFLUENCE_UNKNOWN] = "cannot be judged, since too few points have a value."};
    g_autofree Influence *ranked = influences_on(sweep, measure);
    g_autoptr(Trend) trend = trend_new(sweep, measure);
    g_autofree char *title = headline(sweep, measure, ranked);
    page_card(page, TONE_NOTE, title, NULL);
    for (const Influence *at = ranked; at < ranked + sweep->setting_count; at++) {
        g_autofree char *text = at->verdict == INFLUENCE_MOVES ? say_move(sweep, measure, trend, at)
                                                               : g_strdup(VERDICTS[at->verdict]);
        page_card_item(page, sweep->settings[at->setting].name, text, NULL, NULL);
    }
}

static void add_answer(Page *page, const Sweep *sweep) {
    page_section(page, "answer", "Answer");
    double broken = sweep_broken_games(sweep);
    if (broken > 0) {
        g_autofree char *title = g_strdup_printf("%s game%s stopped at a fault or a limit",
                                                 say_count(broken).text, plural(broken));
        page_card(page, TONE_WARNING, title,
                  "The table of points says at which settings, and `sagasim run` says where.");
    }
    if (sweep_lacks_payouts(sweep))
        page_card(page, TONE_WARNING, "From an earlier version", SWEEP_LACKS_PAYOUTS);
    for (int32_t i = 0; i < sweep->measure_count; i++) add_measure(page, sweep, i);
    page_paragraph(page, "Brackets hold the range in which the true figure lies, 19 times in 20.");
}

static void add_charts(Page *page, const Sweep *sweep) {
    g_autoptr(GPtrArray) pictures = sweep_pictures(sweep);
    if (!pictures->len) return;
    page_section(page, "charts", "Charts");
    if (pictures->len > MOST_PICTURES)
        page_paragraph(page, "These are the first %d of %u. `sagasim plot` draws them all.",
                       MOST_PICTURES, pictures->len);
    for (guint i = 0; i < MIN(pictures->len, MOST_PICTURES); i++) {
        const Picture *picture = pictures->pdata[i];
        page_picture(page, picture, picture->title);
    }
}

/* Keys are our own, since a setting may have any name. They are kept in the arena. */
static void lay_out_points(const Sweep *sweep, GArray *columns, GArray *shown) {
    for (int32_t i = 0; i < sweep->setting_count; i++) {
        /* As text, a value keeps all the digits that it was played with. */
        Column column = {arena_printf(sweep->arena, "setting%d", i), NULL, COLUMN_TEXT};
        PageColumn heading = {column.key, sweep->settings[i].name, SHOWN_PLAIN};
        g_array_append_val(columns, column);
        g_array_append_val(shown, heading);
    }
    for (int32_t i = 0; i < sweep->measure_count; i++) {
        ColumnType type = sweep->scales[i] == SCALE_SHARE ? COLUMN_SHARE : COLUMN_REAL;
        Column three[] = {{arena_printf(sweep->arena, "measure%d", i), NULL, type},
                          {arena_printf(sweep->arena, "measure%d_low", i), NULL, type},
                          {arena_printf(sweep->arena, "measure%d_high", i), NULL, type}};
        PageColumn heading = {three[0].key, sweep->measures[i], SHOWN_INTERVAL};
        g_array_append_vals(columns, three, G_N_ELEMENTS(three));
        g_array_append_val(shown, heading);
    }
    Column broken = {"broken", NULL, COLUMN_COUNT};
    PageColumn heading = {"broken", "Fault or limit", SHOWN_PLAIN};
    g_array_append_val(columns, broken);
    if (sweep_broken_games(sweep) > 0) g_array_append_val(shown, heading);
}

static void add_points(Page *page, const Sweep *sweep) {
    g_autoptr(GArray) columns = g_array_new(TRUE, TRUE, sizeof(Column));
    g_autoptr(GArray) shown = g_array_new(TRUE, TRUE, sizeof(PageColumn));
    lay_out_points(sweep, columns, shown);
    g_autoptr(Table) table = table_new((const Column *)columns->data);
    for (int32_t point = 0; point < sweep->point_count; point++) {
        for (int32_t i = 0; i < sweep->setting_count; i++)
            table_add_text(table, sweep->settings[i].texts[sweep_point(sweep, point)[i]]);
        for (int32_t i = 0; i < sweep->measure_count; i++)
            table_add_estimate(table, sweep->estimates[sweep_cell(sweep, point, i)]);
        table_add_number(table, (double)sweep->broken[point]);
    }
    page_section(page, "points", "Points");
    page_paragraph(page, "A row for each set of values that was played. Sort by a measure to find "
                         "where it is highest or lowest.");
    page_table(page, "points", table, (const PageColumn *)shown->data);
}

Page *sweep_page(const Sweep *sweep) {
    g_autofree char *description = sweep_describe(sweep);
    Page *page = page_new("Sweep", sweep->game);
    page_fact(page, "Played", description);
    add_answer(page, sweep);
    add_charts(page, sweep);
    add_points(page, sweep);
    return page;
}
