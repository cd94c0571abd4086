/* Writes the gnuplot scripts for the figures by generation: curves with their intervals, and a heat
 * map of each scene's odds. */
#include "analysis/report/generation_plots.h"

#include "analysis/show/generations.h"
#include "analysis/show/wording.h"
#include "analysis/stats/generation_figures.h"
#include "model/util/text.h"

enum { HEIGHT = 560, ROW_HEIGHT = 20, MOST_SCENES = 40, LABEL_WIDTH = 36, LONGEST_NAME = 48 };
/* A generation that fewer games reached has figures too unsure to draw beside the others. */
enum { FEWEST_GAMES = 10 };

typedef struct {
    GPtrArray *pictures;
    const Results *results;
    const Table *generations;
    int drawn;
    const char *subtitle;
} Plotting;

static Picture *begin(const Plotting *p, const char *name, const char *title, int height) {
    Picture *picture = plots_begin(p->pictures, name, title, p->subtitle, height);
    picture_span(picture, 0.5, p->drawn + 0.5);
    picture_add(picture, "set xtics %d\nset xlabel 'Generation' tc rgb " INK "\n",
                p->drawn <= 25 ? 1 : 5);
    return picture;
}

/* A data block of the figure `key` and its bounds, from every `stride`th row after the `first`. */
static void add_data(const Plotting *p, Picture *picture, const Table *table, const char *key,
                     int first, int stride, double largest) {
    static const char *const ENDINGS[] = {"", "_low", "_high"};
    picture_add(picture, "$%s << END\n", key);
    for (int generation = 0; generation < p->drawn; generation++) {
        int row = first + generation * stride;
        double value = table_number(table, row, key);
        if (isnan(value)) continue;
        picture_add(picture, "%d", generation + 1);
        for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++) {
            g_autofree char *whole = g_strconcat(key, ENDINGS[i], NULL);
            double number = table_number(table, row, whole);
            picture_add(picture, " %.9g", isnan(number) ? value : plots_end(number, largest));
        }
        picture_add(picture, "\n");
    }
    picture_add(picture, "END\n");
}

static void design_shares(const Plotting *p) {
    Picture *picture = begin(p, "generations", "How far do games get, and what is new?", HEIGHT);
    add_data(p, picture, p->generations, "p_reached", 0, 1, 1);
    add_data(p, picture, p->generations, "share_new", 0, 1, 1);
    picture_add(picture,
                "set yrange [0:102]\nset format y '%%g%%%%'\n"
                "plot $p_reached using 1:(100*$2):(100*$3):(100*$4) with yerrorlines pt 7 ps 0.6 "
                "lw 2 lc rgb '#3b75af' title 'Games that reach it', "
                "$share_new using 1:(100*$2):(100*$3):(100*$4) with yerrorlines pt 7 ps 0.6 "
                "lw 2 lc rgb '#d55e00' title 'Its scenes that are new to the game'\n");
}

static void design_mean(const Plotting *p, const char *name, const char *title, const Table *table,
                        const char *key, int first, int stride) {
    double least = HUGE_VAL, most = -HUGE_VAL;
    g_autofree char *low = g_strconcat(key, "_low", NULL), *high = g_strconcat(key, "_high", NULL);
    for (int row = first; row < first + p->drawn * stride; row += stride) {
        double value = table_number(table, row, key);
        double lowest = table_number(table, row, low), highest = table_number(table, row, high);
        least = fmin(least, isfinite(lowest) ? fmin(value, lowest) : value);
        most = fmax(most, isfinite(highest) ? fmax(value, highest) : value);
    }
    if (least > most) return;
    double margin =
        most > least ? fmax((most - least) / 20, fabs(most) / 1e6) : fabs(most) / 10 + 1;
    Picture *picture = begin(p, name, title, HEIGHT);
    add_data(p, picture, table, key, first, stride, fmax(fabs(least), fabs(most)));
    picture_add(picture,
                "set yrange [%.9g:%.9g]\nplot $%s using 1:2:3:4 with yerrorlines pt 7 ps 0.6 lw 2 "
                "lc rgb '#3b75af' title 'Mean of the games that reach it, with a 95%% interval'\n",
                least - margin, most + margin, key);
}

static void design_tracked(const Plotting *p) {
    const GPtrArray *tracked = p->results->catalog->tracked;
    g_autoptr(Table) table = figures_generation_tracked(p->results);
    for (int i = 0; i < (int)tracked->len; i++) {
        const char *expression = tracked->pdata[i];
        g_autoptr(GString) name = g_string_new(NULL);
        g_string_printf(name, "generations-%d-", i + 1);
        plots_append_slug(name, expression, LONGEST_NAME);
        if (name->str[name->len - 1] == '-') g_string_truncate(name, name->len - 1);
        g_autofree char *title = g_strdup_printf("%s at the end of each generation", expression);
        design_mean(p, name->str, title, table, "mean", i, (int)tracked->len);
    }
}

/* The visible scenes, with those whose odds differ most between generations first. */
static Table *scenes_by_range(const Plotting *p, const Table *odds) {
    static const Column COLUMNS[] = {
        {"scene", NULL, COLUMN_INDEX}, {"range", NULL, COLUMN_REAL}, {0}};
    Table *scenes = table_new(COLUMNS);
    int count = p->results->tally->scene_count;
    for (int scene = 0; scene < count; scene++) {
        if (catalog_item(p->results->catalog, ITEM_SCENE, scene)->flags & ITEM_HIDDEN) continue;
        double least = 1, most = 0;
        for (int generation = 0; generation < p->drawn; generation++) {
            least = fmin(least, table_number(odds, generation * count + scene, "p_seen"));
            most = fmax(most, table_number(odds, generation * count + scene, "p_seen"));
        }
        table_add_number(scenes, scene);
        table_add_number(scenes, most - least);
    }
    table_sort(scenes, "-range", NULL);
    return scenes;
}

static void design_scenes(const Plotting *p) {
    g_autoptr(Table) odds = figures_generation_scenes(p->results);
    g_autoptr(Table) scenes = scenes_by_range(p, odds);
    const char *title = table_rows(scenes) > MOST_SCENES
                            ? "The 40 scenes whose odds differ most by generation"
                            : "Each scene's odds in each generation";
    table_keep_first(scenes, MOST_SCENES);
    int rows = table_rows(scenes), count = p->results->tally->scene_count;
    if (!rows) return;
    Picture *picture = begin(p, "generations-scenes", title, 220 + ROW_HEIGHT * rows);
    picture_add(picture, "$odds << END\n");
    for (int row = 0; row < rows; row++)
        for (int generation = 0; generation < p->drawn; generation++) {
            int cell = generation * count + (int)table_number(scenes, row, "scene");
            picture_add(picture, "%d %d %.6g\n", generation + 1, row,
                        100 * table_number(odds, cell, "p_seen"));
        }
    picture_add(picture, "END\nset ytics scale 0 (");
    for (int row = 0; row < rows; row++) {
        picture_tic(picture, table_text(odds, (int)table_number(scenes, row, "scene"), "name"),
                    LABEL_WIDTH);
        picture_add(picture, " %d%s", row, row + 1 < rows ? ", " : ")\n");
    }
    picture_add(picture,
                "unset key\nunset grid\nset rmargin at screen 0.86\nset yrange [%g:-0.5]\n"
                "set cbrange [0:100]\nset format cb '%%g%%%%'\n"
                "set palette defined (0 '#ffffff', 1 '#a3c2e0', 4 '#143d66')\n"
                "plot $odds using 1:2:(0.48):(0.46):3 with boxxyerror lc palette\n",
                rows - 0.5);
}

void generation_plots_design(GPtrArray *pictures, const Results *results) {
    int reached = generations_reached(results), drawn = 2;
    if (reached < drawn) return;
    g_autoptr(Table) generations = figures_generations(results);
    while (drawn < reached && table_number(generations, drawn, "games") >= FEWEST_GAMES) drawn++;
    double games = (double)tally_games(results->tally);
    g_autofree char *past = generations_past_limit(results);
    g_autofree char *expression = text_fitted(results->tally->generations->expression, 20);
    g_autofree char *chooser = text_fitted(results->options->chooser, 20);
    g_autoptr(GString) subtitle = g_string_new(NULL);
    g_string_printf(subtitle, "%s game%s, chooser %s, by %s.", say_count(games).text, plural(games),
                    chooser, expression);
    if (drawn < reached)
        g_string_append_printf(subtitle, " Under %d games reach the later ones, up to %d.",
                               FEWEST_GAMES, reached);
    else if (past)
        g_string_append_printf(subtitle, " %s", past);
    Plotting p = {pictures, results, generations, drawn, subtitle->str};
    g_autofree char *length =
        g_strdup_printf("How many %ss does a generation last?", generation_unit(results));
    design_shares(&p);
    design_mean(&p, "generations-length", length, generations, "years", 0, 1);
    design_scenes(&p);
    design_tracked(&p);
}
