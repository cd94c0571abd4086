/* Writes the gnuplot script for each picture of a batch's results, and saves the pictures to a
 * folder. */
#include "analysis/report/plots.h"

#include "analysis/show/stops.h"
#include "analysis/stats/exposure.h"
#include "analysis/file/atomic_file.h"
#include "analysis/report/frequency_plots.h"
#include "analysis/report/deck_plot.h"
#include "analysis/report/generation_plots.h"
#include "analysis/report/gnuplot.h"
#include "analysis/report/survival_plot.h"
#include "analysis/stats/survival.h"
#include "analysis/show/show.h"
#include "analysis/show/wording.h"
#include "model/util/diagnostics.h"
#include "model/tally/discovery.h"
#include "model/util/path.h"
#include "model/util/text.h"

#include <math.h>

#define BLUE "'#3b75af'"
#define PALE_BLUE "'#d5e3f1'"
#define MID_BLUE "'#a3c2e0'"
#define ORANGE "'#d55e00'"
#define GREY "'#8c959f'"

enum { WIDTH = 960, HEIGHT = 560, BAR_HEIGHT = 22, MOST_BARS = 40, MOST_CURVES = 6 };
enum { LABEL_WIDTH = 36, TITLE_WIDTH = 64, SUBTITLE_WIDTH = 110, LONGEST_NAME = 48 };

void plots_frame(Picture *picture, const char *title) {
    picture_add(picture, "set label ");
    picture_text(picture, title, TITLE_WIDTH);
    picture_add(picture, " at screen 0.02,1 offset 0,-1.3 font ',15' tc rgb " INK "\n"
                         "set tmargin 3\nset rmargin 4\nset border 3 lc rgb " GREY "\n"
                         "set tics nomirror out scale 0.5 tc rgb " INK "\n"
                         "set grid back lt 1 lc rgb '#e8ebee'\n"
                         "set key below height 1 Left reverse samplen 2 tc rgb " INK "\n");
}

Picture *plots_begin(GPtrArray *pictures, const char *name, const char *title, const char *subtitle,
                     int height) {
    Picture *picture = picture_new(name, WIDTH, height);
    picture->title = g_strdup(title);
    g_ptr_array_add(pictures, picture);
    plots_frame(picture, title);
    picture_add(picture, "set label ");
    picture_text(picture, subtitle, SUBTITLE_WIDTH);
    picture_add(picture, " at screen 0.02,1 offset 0,-2.8 tc rgb '#656d76'\n"
                         "set tmargin 4.5\nset style fill solid noborder\n");
    return picture;
}

void plots_append_slug(GString *name, const char *text, size_t longest) {
    for (; *text && name->len < longest; text++) {
        if (g_ascii_isalnum(*text))
            g_string_append_c(name, g_ascii_tolower(*text));
        else if (name->str[name->len - 1] != '-')
            g_string_append_c(name, '-');
    }
}

Picture *plots_begin_batch(GPtrArray *pictures, const Results *results, const char *name,
                           const char *title, int height) {
    double games = (double)tally_games(results->tally);
    g_autofree char *game = text_fitted(results->catalog->name, LABEL_WIDTH);
    const char *given = results->options->given;
    g_autofree char *batch = g_strdup_printf(
        "%s%s%s game%s, chooser %s%s%s", game, *game ? ": " : "", say_count(games).text,
        plural(games), results->options->chooser, given ? ", given " : "", given ? given : "");
    g_autofree char *subtitle = text_fitted(batch, TITLE_WIDTH);
    return plots_begin(pictures, name, title, subtitle, height);
}

/* A bar for each row, top down, of the share `key` with its interval. */
static void add_bars(Picture *picture, const Table *table, const char *key, const char *axis) {
    g_autofree char *low = g_strconcat(key, "_low", NULL), *high = g_strconcat(key, "_high", NULL);
    double reach = 0;
    picture_add(picture, "$bars << END\n");
    for (int row = 0; row < table_rows(table); row++) {
        const char *kind = table_text(table, row, "kind");
        bool is_fault = g_str_equal(kind, "fault") || g_str_equal(kind, "limit");
        picture_add(picture, "%d %.9g %.9g %.9g %d\n", row, 100 * table_number(table, row, key),
                    100 * table_number(table, row, low), 100 * table_number(table, row, high),
                    is_fault ? 0xD9695F : 0x6A9FD0);
        reach = fmax(reach, 100 * table_number(table, row, high));
    }
    picture_add(picture, "END\nset ytics scale 0 (");
    for (int row = 0; row < table_rows(table); row++) {
        picture_tic(picture, table_text(table, row, "name"), LABEL_WIDTH);
        picture_add(picture, " %d%s", row, row + 1 < table_rows(table) ? ", " : ")\n");
    }
    for (int row = 0; row < table_rows(table); row++) {
        picture_add(picture, "set label ");
        picture_text(picture, say_share(table_number(table, row, key)).text, 0);
        picture_add(picture, " at first %.9g,%d offset 0.7,0 front tc rgb " INK "\n",
                    100 * table_number(table, row, high), row);
    }
    picture_add(picture,
                "unset key\nset grid noytics\nset rmargin 11\nset format x '%%g%%%%'\n"
                "set xlabel '%s, with 95%% intervals' tc rgb " INK "\n"
                "set xrange [0:%.9g]\nset yrange [%g:-0.7]\n"
                "plot $bars using 2:1:(0):2:($1-0.36):($1+0.36):5 with boxxyerror lc rgb variable, "
                "$bars using 3:1:($4-$3):(0) with vectors nohead lw 1.5 lc rgb " INK "\n",
                axis, reach, table_rows(table) - 0.3);
}

static int height_of_bars(const Table *table) { return 170 + BAR_HEIGHT * table_rows(table); }

/* Where there are too many scenes to name, this draws all of them by rank. */
static void add_ranking(Picture *picture, const Table *scenes) {
    int count = table_rows(scenes);
    /* Where most scenes are rare, an even scale would flatten them against the axis. */
    int rarest = 0;
    while (rarest < count - 1 && table_number(scenes, rarest, "p_seen") == 0) rarest++;
    double least = 100 * table_number(scenes, rarest, "p_seen");
    double bottom = table_number(scenes, count / 2, "p_seen") < 0.05 ? least / 4 : 0;
    picture_add(picture, "%sset yrange [%.6g:100]\n", bottom > 0 ? "set logscale y\n" : "", bottom);
    picture_add(picture, "$scenes << END\n");
    for (int rank = 1; rank <= count; rank++)
        picture_add(picture, "%d %.6g %.6g %.6g\n", rank,
                    fmax(100 * table_number(scenes, count - rank, "p_seen"), bottom),
                    fmax(100 * table_number(scenes, count - rank, "p_seen_low"), bottom),
                    100 * table_number(scenes, count - rank, "p_seen_high"));
    picture_add(picture,
                "END\nset xrange [1:%d]\nset format y '%%g%%%%'\n"
                "set xlabel 'Scenes, from the commonest to the rarest' tc rgb " INK "\n"
                "plot $scenes using 1:3:4 with filledcurves lc rgb " MID_BLUE
                " title '95%% interval', $scenes using 1:2 with lines lw 2 lc rgb " BLUE
                " title 'Games that show the scene'\n",
                count);
}

/* The scenes come rarest first, and only the rarest are left. */
static void design_exposure(GPtrArray *pictures, const Results *results, Table *scenes) {
    const char *name = "exposure", *title = "How often is each scene seen?";
    if (table_rows(scenes) > MOST_BARS) {
        add_ranking(plots_begin_batch(pictures, results, name, title, HEIGHT), scenes);
        table_keep_first(scenes, MOST_BARS);
        name = "rarest";
        title = "The rarest scenes";
    }
    add_bars(plots_begin_batch(pictures, results, name, title, height_of_bars(scenes)), scenes,
             "p_seen", "Games that show the scene");
}

/* Scenes spread evenly from the rarest to the commonest, of those that some games miss. */
static int pick_curves(const Table *scenes, int picked[MOST_CURVES]) {
    int first = 0, end = table_rows(scenes);
    while (first < end && table_number(scenes, first, "p_seen") <= 0) first++;
    while (end > first && table_number(scenes, end - 1, "p_seen") >= 1) end--;
    int count = MIN(end - first, MOST_CURVES);
    for (int i = 0; i < count; i++)
        picked[i] = first + (i ? (end - first - 1) * i / (count - 1) : 0);
    return count;
}

/* The odds that each row's scene is missed in 0 games, `step` games and so on: `points` figures
 * for each row. A player keeps their persona, so personas are mixed after the power is taken. */
static double *odds_of_never(const Results *results, const Table *scenes, int points, double step) {
    const GPtrArray *personas = results->tally->personas;
    g_autoptr(GHashTable) items = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int32_t i = 0; i < catalog_count(results->catalog, ITEM_SCENE); i++) {
        Item *item = catalog_item(results->catalog, ITEM_SCENE, i);
        g_hash_table_insert(items, g_strdup(item->id), item);
    }
    double *odds = g_new0(double, (gsize)table_rows(scenes) * (gsize)points);
    for (int row = 0; results->options->career > 1 && row < table_rows(scenes); row++) {
        const Item *item = g_hash_table_lookup(items, table_text(scenes, row, "name"));
        int32_t scene = (int32_t)(item - catalog_item(results->catalog, ITEM_SCENE, 0));
        for (int i = 0; i < points; i++) {
            Careers careers =
                i ? discovery_careers(results->tally, scene, (int32_t)(i * step)) : (Careers){1, 0};
            odds[row * points + i] = 1 - (double)careers.met / (double)careers.players;
        }
    }
    if (results->options->career > 1) return odds;
    for (guint persona = 0; persona < MAX(personas->len, 1); persona++) {
        const Tally *tally = personas->len ? personas->pdata[persona] : results->tally;
        double games = (double)tally_games(tally);
        double share = games / (double)tally_games(results->tally);
        for (int row = 0; games > 0 && row < table_rows(scenes); row++) {
            const Item *item = g_hash_table_lookup(items, table_text(scenes, row, "name"));
            double seen = (double)tally_count(tally, item->counter + SCENE_RUNS).games;
            for (int i = 0; i < points; i++)
                odds[row * points + i] += share * pow(1 - seen / games, i * step);
        }
    }
    return odds;
}

static void design_never_seen(GPtrArray *pictures, const Results *results, const Table *scenes,
                              int replays) {
    static const char *const COLOURS[MOST_CURVES] = {"#d55e00", "#e69f00", "#009e73",
                                                     "#56b4e9", "#0072b2", "#cc79a7"};
    enum { STEPS = 120 };
    if (results->options->career > 1 && results->tally->from_format_1) return;
    Picture *picture =
        plots_begin_batch(pictures, results, "never-seen",
                          "The odds that a player has still never seen a scene", HEIGHT);
    double most = replays_within_career(results, (int)fmin(fmax(2.0 * replays, 20), G_MAXINT)),
           step = ceil(most / STEPS);
    int picked[MOST_CURVES], curves = pick_curves(scenes, picked);
    int points = (int)(most / step) + 1;
    g_autofree double *odds = odds_of_never(results, scenes, points, step);
    picture_add(picture, "$odds << END\n");
    for (int i = 0; i < points; i++) {
        double games = i * step, sum = 0;
        for (int row = 0; row < table_rows(scenes); row++) sum += odds[row * points + i];
        picture_add(picture, "%.0f %.6f", games, 100 * sum / table_rows(scenes));
        for (int curve = 0; curve < curves; curve++)
            picture_add(picture, " %.6f", 100 * odds[picked[curve] * points + i]);
        picture_add(picture, "\n");
    }
    picture_add(picture,
                "END\nset xrange [0:%.0f]\nset yrange [0:100]\nset format y '%%g%%%%'\n"
                "set xlabel 'Games played' tc rgb " INK "\n"
                "set arrow from %d, graph 0 to %d, graph 1 nohead dt 2 lc rgb " GREY
                "\nplot $odds using 1:2 with lines lw 4 lc rgb " INK " title 'Mean of all scenes'",
                most, replays, replays);
    for (int curve = 0; curve < curves; curve++) {
        picture_add(picture, ", $odds using 1:%d with lines lw 2 lc rgb '%s' title ", curve + 3,
                    COLOURS[curve]);
        picture_text(picture, table_text(scenes, picked[curve], "name"), LABEL_WIDTH);
    }
}

static void design_discovery(GPtrArray *pictures, const Results *results) {
    static const char *const KEYS[] = {"share_seen", "share_seen_low", "share_seen_high",
                                       "p_new",      "p_new_low",      "p_new_high"};
    g_autoptr(Table) discovery = figures_discovery(results);
    int games = table_rows(discovery);
    if (!games) return;
    Picture *picture =
        plots_begin_batch(pictures, results, "discovery", "What does another game bring?", HEIGHT);
    picture_span(picture, 1, fmax(table_number(discovery, games - 1, "game"), 2));
    picture_add(picture, "$games << END\n");
    for (int row = 0; row < games; row++) {
        picture_add(picture, "%.0f", table_number(discovery, row, "game"));
        for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
            double share = table_number(discovery, row, KEYS[i]);
            /* One player's games give no interval. */
            if (isnan(share)) share = table_number(discovery, row, KEYS[i - i % 3]);
            picture_add(picture, " %.6f", 100 * share);
        }
        picture_add(picture, "\n");
    }
    picture_add(picture,
                "END\nset yrange [0:100]\nset format y '%%g%%%%'\n%s"
                "set xlabel 'Games played, with 95%% intervals' tc rgb " INK "\n"
                "plot $games using 1:6:7 with filledcurves lc rgb '#f6ddc0' notitle, "
                "$games using 1:3:4 with filledcurves lc rgb " PALE_BLUE " notitle, "
                "$games using 1:2 with linespoints pt 7 ps 0.5 lw 2.5 lc rgb " BLUE
                " title 'Scenes seen so far', "
                "$games using 1:5 with linespoints pt 7 ps 0.5 lw 2.5 lc rgb '#d55e00'"
                " title 'Odds of a new scene'\n",
                games <= 12 ? "set xtics 1\n" : "");
}

/* The name has a number in it, since two expressions may have the same letters. */
char *plots_name_of_value(const char *kind, int tracked, const char *expression) {
    GString *name = g_string_new(NULL);
    g_string_printf(name, "%s-%d-", kind, tracked + 1);
    plots_append_slug(name, expression, LONGEST_NAME);
    if (name->str[name->len - 1] == '-') g_string_truncate(name, name->len - 1);
    return g_string_free(name, FALSE);
}

static void design_fan(GPtrArray *pictures, const Results *results, const Table *economy,
                       int tracked) {
    static const char *const KEYS[] = {"all_p05", "all_p25", "all_p50",
                                       "all_p75", "all_p95", "all_mean"};
    int rows = table_rows(economy) / (int)results->catalog->tracked->len, points = 0;
    double least = HUGE_VAL, most = -HUGE_VAL, last = 0;
    double games = (double)tally_games(results->tally);
    bool some_ended = false;
    g_autoptr(GString) data = g_string_new(NULL);
    for (int row = tracked * rows; row < (tracked + 1) * rows - 1; row++) {
        if (table_number(economy, row, figures_economy_key(results, "all_games")) == 0) continue;
        last = table_number(economy, row, "point");
        g_string_append_printf(data, "%.0f", last);
        for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
            double value = table_number(economy, row, figures_economy_key(results, KEYS[i]));
            g_string_append_printf(data, " %.9g", value);
            least = fmin(least, value);
            most = fmax(most, value);
        }
        g_string_append_printf(data, " %.6g\n", 100 * table_number(economy, row, "games") / games);
        some_ended |= table_number(economy, row, "games") < games;
        points++;
    }
    if (!points) return;
    const char *expression = results->catalog->tracked->pdata[tracked];
    g_autofree char *name = plots_name_of_value("economy", tracked, expression);
    g_autofree char *title = g_strdup_printf("%s over time", expression);
    Picture *picture = plots_begin_batch(pictures, results, name, title, HEIGHT);
    double margin =
        most > least ? fmax((most - least) / 20, fabs(most) / 1e6) : fabs(most) / 10 + 1;
    if (some_ended)
        picture_add(picture,
                    "set rmargin 9\nset border 11\nset y2range [0:102]\nset format y2 '%%g%%%%'\n"
                    "set y2tics nomirror out scale 0.5 tc rgb " ORANGE "\n");
    picture_span(picture, 0, fmax(last, 1));
    picture_add(picture, "$fan << END\n%sEND\nset xlabel ", data->str);
    g_autofree char *axis =
        g_strdup_printf(results->tally->from_format_1 ? "Games still being played, by %s"
                        : some_ended ? "All games, by %s; a finished game keeps its last value"
                                     : "All games, by %s",
                        results->catalog->point_unit);
    picture_text(picture, axis, TITLE_WIDTH);
    picture_add(picture,
                " tc rgb " INK "\nset yrange [%.9g:%.9g]\n%s"
                "plot $fan using 1:2:6 with filledcurves lc rgb " PALE_BLUE
                " title '9 games in 10', "
                "$fan using 1:3:5 with filledcurves lc rgb " MID_BLUE " title 'Half of games', "
                "$fan using 1:4 with %s lw 2.5 lc rgb " BLUE " title 'Median', "
                "$fan using 1:7 with lines dt 2 lw 1.5 lc rgb " INK " title 'Mean'%s\n",
                least - margin, most + margin, last < 10 ? "set xtics 1\n" : "",
                points > 1 ? "lines" : "points pt 7",
                some_ended ? ", $fan using 1:8 axes x1y2 with lines lw 1.5 lc rgb " ORANGE
                             " title 'Games left (right)'"
                           : "");
}

static void design_survival(GPtrArray *pictures, const Results *results) {
    g_autoptr(Table) survival = figures_survival(results, SURVIVAL_PLOT_WAYS);
    if (table_rows(survival) < 2 || !survival_ways(survival)) return;
    survival_plot(
        plots_begin_batch(pictures, results, "survival", "When games end, and how", HEIGHT),
        survival, results->catalog->point_unit);
}

static void free_picture(gpointer picture) { picture_free(picture); }

GPtrArray *plots_new(void) { return g_ptr_array_new_with_free_func(free_picture); }

GPtrArray *plots_design(const Results *results, int replays) {
    GPtrArray *pictures = plots_new();
    if (!tally_games(results->tally)) return pictures;
    if (replays <= 0) replays = DEFAULT_REPLAYS;
    replays = replays_within_career(results, replays);
    g_autoptr(Table) scenes = figures_scenes(results, replays);
    table_keep_if(scenes, scene_is_visible);
    table_sort(scenes, "games_seen", NULL);
    if (table_rows(scenes)) {
        design_never_seen(pictures, results, scenes, replays);
        design_exposure(pictures, results, scenes);
        design_discovery(pictures, results);
    }
    g_autoptr(Table) economy = figures_economy(results);
    for (int tracked = 0; tracked < (int)results->catalog->tracked->len; tracked++)
        design_fan(pictures, results, economy, tracked);
    design_survival(pictures, results);
    deck_plot_design(pictures, results);
    generation_plots_design(pictures, results);
    g_autoptr(Table) outcomes = stops_outcomes(results);
    const char *title =
        table_rows(outcomes) > MOST_BARS ? "The commonest outcomes" : "How games end";
    table_keep_first(outcomes, MOST_BARS);
    if (table_rows(outcomes))
        add_bars(plots_begin_batch(pictures, results, "outcomes", title, height_of_bars(outcomes)),
                 outcomes, "share", "Share of games");
    return pictures;
}

GPtrArray *plots_write(const Results *results, const char *folder, int replays, GError **error) {
    g_autoptr(GPtrArray) pictures = plots_design(results, replays);
    frequency_plots_add(pictures, results);
    return plots_save(pictures, folder, error);
}

GPtrArray *plots_save(const GPtrArray *pictures, const char *folder, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) pngs = pictures_draw(pictures, IMAGE_PNG, error);
    g_autoptr(GPtrArray) svgs = pngs ? pictures_draw(pictures, IMAGE_SVG, error) : NULL;
    if (!svgs) return NULL;
    g_autoptr(GPtrArray) images = g_ptr_array_new();
    for (guint i = 0; i < pictures->len; i++) {
        const Picture *picture = pictures->pdata[i];
        for (ImageFormat format = IMAGE_PNG; format <= IMAGE_SVG; format++) {
            g_autofree char *name =
                g_strconcat(picture->name, format == IMAGE_PNG ? ".png" : ".svg", NULL);
            g_ptr_array_add(paths, path_join(folder, name));
            g_ptr_array_add(images, (format == IMAGE_PNG ? pngs : svgs)->pdata[i]);
        }
    }
    return output_write_together(folder, paths, images, error) ? g_steal_pointer(&paths) : NULL;
}
