/* Draws a value's flows over time as stacked bars: gains above the axis, losses below it, and a
 * line for the net change. Heights are rates among the games still being played, so that a flow
 * does not seem to dry up merely because games have ended. */
#include "analysis/ledger/ledger_answer.h"

#include "analysis/report/plots.h"

enum { HEIGHT = 600, MOST_NAMED = 4, LABEL_WIDTH = 20, KEY_WIDTH = 56, LONGEST_NAME = 48 };

/* Cool for gains and warm for losses. The last of each is for all the flows that are not named. */
static const char *const COLOURS[FLOW_SIDES][MOST_NAMED + 1] = {
    {"#2b6ca3", "#7fbde6", "#1b9e77", "#a6dbb9", "#c9d3dc"},
    {"#c8432b", "#f2a03d", "#8e4b8f", "#f3d57a", "#ddd0c6"}};

static double rate_of(const Ledger *ledger, const Flow *flow, int32_t period, FlowSide side) {
    return ledger_mean(ledger, flow, period, side) * (double)ledger->games /
           (double)ledger->played[period];
}

static double time_at(const Ledger *ledger, int32_t period) {
    return (double)ledger_time(ledger, period * ledger->periods.steps);
}

/* Each row has a period's two ends and then the edges of the layers, from the axis outwards. */
static void add_layers(Picture *picture, const Ledger *ledger, const GPtrArray *flows,
                       const Flow *total, FlowSide side) {
    double sign = side == GAIN ? 1 : -1;
    picture_add(picture, "$side%d << END\n", side);
    for (int32_t period = 0; period < flows_periods(ledger); period++) {
        picture_add(picture, "%.9g %.9g 0", time_at(ledger, period), time_at(ledger, period + 1));
        double edge = 0;
        for (guint i = 0; i < MIN(flows->len, MOST_NAMED); i++) {
            edge += rate_of(ledger, flows->pdata[i], period, side);
            picture_add(picture, " %.9g", sign * edge);
        }
        picture_add(picture, " %.9g\n", sign * rate_of(ledger, total, period, side));
    }
    picture_add(picture, "END\n");
}

static char *key_of(const Ledger *ledger, const GPtrArray *flows, guint layer, FlowSide side) {
    if (layer == MOST_NAMED) return g_strdup(side == GAIN ? "+ other sources" : "- other sinks");
    const Flow *flow = flows->pdata[layer];
    g_autofree char *name = flow_name(ledger, flow, LABEL_WIDTH);
    char sign = side == GAIN ? '+' : '-';
    if (!flow->key.place.line) return g_strdup_printf("%c %s", sign, name);
    return g_strdup_printf("%c %s, line %d", sign, name, flow->key.place.line);
}

static void plot_layers(Picture *picture, const Ledger *ledger, const GPtrArray *flows,
                        FlowSide side) {
    for (guint layer = 0; layer < MIN(flows->len, MOST_NAMED + 1); layer++) {
        g_autofree char *key = key_of(ledger, flows, layer, side);
        picture_add(picture, "$side%d using 1:3:1:2:%u:%u with boxxyerror lc rgb '%s' title ", side,
                    layer + 3, layer + 4, COLOURS[side][layer]);
        picture_text(picture, key, KEY_WIDTH);
        picture_add(picture, ", ");
    }
}

static Picture *begin_picture(GPtrArray *pictures, const Books *books, int32_t account) {
    const Results *results = books->results;
    const char *value = results->catalog->tracked->pdata[account], *given = results->options->given;
    g_autoptr(GString) name = g_string_new(NULL);
    g_string_printf(name, "ledger-%d-", account + 1);
    plots_append_slug(name, value, LONGEST_NAME);
    if (name->str[name->len - 1] == '-') g_string_truncate(name, name->len - 1);
    double games = (double)books->ledger->games;
    g_autofree char *title = g_strdup_printf("Sources and sinks of %s", value);
    g_autofree char *subtitle =
        g_strdup_printf("%s game%s, chooser %s%s%s", say_count(games).text, plural(games),
                        results->options->chooser, given ? ", given " : "", given ? given : "");
    return plots_begin(pictures, name->str, title, subtitle, HEIGHT);
}

static void design(GPtrArray *pictures, const Books *books, const Flow *total) {
    const Ledger *ledger = books->ledger;
    int32_t account = total->key.account, periods = flows_periods(ledger);
    Picture *picture = begin_picture(pictures, books, account);
    g_autoptr(GPtrArray) sources = flows_ranked(ledger, account, books->level, GAIN);
    g_autoptr(GPtrArray) sinks = flows_ranked(ledger, account, books->level, LOSS);
    add_layers(picture, ledger, sources, total, GAIN);
    add_layers(picture, ledger, sinks, total, LOSS);
    picture_add(picture, "$net << END\n");
    for (int32_t period = 0; period < periods; period++) {
        double net = rate_of(ledger, total, period, GAIN) - rate_of(ledger, total, period, LOSS);
        picture_add(picture, "%.9g %.9g\n%.9g %.9g\n", time_at(ledger, period), net,
                    time_at(ledger, period + 1), net);
    }
    const char *unit = books->results->catalog->point_unit;
    picture_add(picture,
                "END\nset xrange [0:%.9g]\nset xzeroaxis lt 1 lc rgb " INK "\n"
                "set xlabel '%c%ss' tc rgb " INK "\n"
                "set ylabel 'Mean change in a %s, in games still being played' tc rgb " INK "\n"
                "plot ",
                time_at(ledger, periods), g_ascii_toupper(*unit), unit + 1, unit);
    plot_layers(picture, ledger, sources, GAIN);
    plot_layers(picture, ledger, sinks, LOSS);
    picture_add(picture, "$net with lines lw 2 lc rgb " INK " title 'net change'\n");
}

GPtrArray *books_pictures(const Books *books) {
    GPtrArray *pictures = plots_new();
    for (int32_t i = 0; i < books->ledger->account_count; i++) {
        const Flow *total = flows_total(books->ledger, i);
        if (total) design(pictures, books, total);
    }
    return pictures;
}
