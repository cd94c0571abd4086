/* Puts the signs of each ending, and the settling of games, into words, JSON and a picture. */
#include "analysis/foretell/foretell_answer.h"

#include "analysis/foretell/settling.h"
#include "analysis/foretell/signs.h"
#include "analysis/report/plots.h"
#include "analysis/show/stops.h"
#include "analysis/stats/statistics.h"

#include <math.h>

enum { MOST_SIGNS = 8, MOST_CURVES = 8, NAME_WIDTH = 24 };

Foretelling *foretelling_new(const Histories *histories, const Options *options, int32_t fate) {
    Foretelling *foretelling = g_new(Foretelling, 1);
    *foretelling = (Foretelling){histories, options, fate, signs_find(histories, fate),
                                 g_ptr_array_new_with_free_func((GDestroyNotify)table_free)};
    for (int32_t i = THE_ENDING; i < (int32_t)histories->catalog->tracked->len; i++)
        g_ptr_array_add(foretelling->settling, settling_of(histories, i));
    return foretelling;
}

void foretelling_free(Foretelling *foretelling) {
    if (!foretelling) return;
    table_free(foretelling->signs);
    g_ptr_array_unref(foretelling->settling);
    g_free(foretelling);
}

static Stops stops_among(const Histories *histories) {
    Stops stops = {.games = histories->games};
    for (int32_t i = 0; (guint)i < histories->fates->len; i++) {
        const Fate *fate = histories_fate(histories, i);
        if (fate->kind == OUTCOME_FAULT) stops.faults += fate->games;
        if (fate->kind == OUTCOME_LIMIT) stops.limits += fate->games;
    }
    return stops;
}

static const char *subject_name(const Foretelling *foretelling, guint index) {
    return index ? foretelling->histories->catalog->tracked->pdata[index - 1] : "The ending";
}

static double point_at(const Table *settling, int row) {
    return row < 0 ? NAN : table_number(settling, row, "point");
}

/* `most` rows at most of the table's, for which `wanted` is set. */
static void print_rows(const Table *table, const bool *wanted, int most, const char *unit,
                       TextOut out) {
    g_autofree char *heading = g_strdup_printf("After %s", unit);
    g_autoptr(Table) part = table_new(table->columns);
    table_set_heading(part, "point", heading);
    for (int row = 0; row < table_rows(table) && table_rows(part) < most; row++)
        for (int i = 0; (!wanted || wanted[row]) && i < table->column_count; i++) {
            Cell cell = table_cell(table, row, i);
            g_array_append_val(part->cells, cell);
        }
    table_print(part, 2, out.width, out.file);
}

static void print_signs(const Foretelling *foretelling, const Fate *fate, bool all, TextOut out) {
    const Histories *histories = foretelling->histories;
    const Table *signs = foretelling->signs;
    Estimate share = estimate_share(fate->games, histories->games);
    fputc('\n', out.file);
    print_safely(out.file, "%s: %s of games (%s to %s)", fate->name, say_share(share.value).text,
                 say_share(share.low).text, say_share(share.high).text);
    g_autofree bool *wanted = g_new0(bool, (gsize)table_rows(signs) + 1);
    int count = 0;
    for (int row = 0; row < table_rows(signs); row++) {
        wanted[row] = g_str_equal(table_text(signs, row, "ending"), fate->name) &&
                      (all || table_number(signs, row, "earliest") != 0);
        count += wanted[row];
    }
    if (!count) {
        fputs("  No sign of it was found. More games could find a faint one.\n", out.file);
        return;
    }
    print_rows(signs, wanted, all ? count : MOST_SIGNS, histories->catalog->point_unit, out);
    if (!all && count > MOST_SIGNS)
        fprintf(out.file, "  and %d more, which --all lists\n", count - MOST_SIGNS);
}

/* The first row from which on every interval reaches SETTLED_ENOUGH, so that games may be settled
 * from there; or -1 if the last row's does not. */
static int first_open_row(const Table *settling) {
    int row = table_rows(settling);
    while (row > 0 && !(table_number(settling, row - 1, "settled_high") < SETTLED_ENOUGH)) row--;
    return row < table_rows(settling) ? row : -1;
}

static void print_verdict(const Foretelling *foretelling, guint index, TextOut out) {
    const Table *settling = foretelling->settling->pdata[index];
    const char *unit = foretelling->histories->catalog->point_unit;
    const char *name = subject_name(foretelling, index);
    int settled = settling_settled_from(settling), alike = settling_alike_from(settling);
    int open = first_open_row(settling);
    if (alike >= 0 && (settled < 0 || alike < settled))
        print_wrapped(out, "  ", "%s: nearly all the games left after %s %.0f end alike.", name,
                      unit, point_at(settling, alike));
    else if (settled >= 0)
        print_wrapped(
            out, "  ", "%s: all but settled after %s %.0f, with %s of games left.", name, unit,
            point_at(settling, settled),
            say_share(table_number(settling, settled, "games") / foretelling->histories->games)
                .text);
    else if (open == 0)
        print_wrapped(out, "  ", "%s: undecided, for want of games that end differently.", name);
    else if (open > 0)
        print_wrapped(out, "  ", "%s: not settled after %s %.0f, and undecided later.", name, unit,
                      point_at(settling, open - 1));
    else
        print_wrapped(out, "  ", "%s: still not settled after %s %.0f.", name, unit,
                      point_at(settling, table_rows(settling) - 1));
}

static bool is_asked_about(const Foretelling *foretelling, int32_t fate) {
    return foretelling->fate == EVERY_FATE ? histories_fate(foretelling->histories, fate)->games > 0
                                           : foretelling->fate == fate;
}

void foretelling_print(const Foretelling *foretelling, bool all, TextOut out) {
    const Histories *histories = foretelling->histories;
    const char *name = histories->catalog->name;
    print_safely(out.file, "%s%s%s game%s, chooser %s, seed %" G_GUINT64_FORMAT, name,
                 *name ? ": " : "", say_count(histories->games).text, plural(histories->games),
                 foretelling->options->chooser, foretelling->options->seed);
    g_autofree char *stops = stops_in_brief(stops_among(histories));
    if (stops) print_wrapped(out, "", "%s, and count under no ending.", stops);
    fputs("\nThe earliest signs of each ending. They go with it, and need not cause it.\n",
          out.file);
    for (int32_t fate = 0; (guint)fate < histories->fates->len; fate++)
        if (is_asked_about(foretelling, fate))
            print_signs(foretelling, histories_fate(histories, fate), all, out);
    fputs("\nWith it, Without: the odds of the ending among games still being played then, with\n"
          "95% intervals. Half the games suggested the signs, and these are the other half.\n",
          out.file);
    if (!table_rows(foretelling->settling->pdata[0])) return;
    fputs("\nHow far the ending is settled\n", out.file);
    print_rows(foretelling->settling->pdata[0], NULL, G_MAXINT, histories->catalog->point_unit,
               out);
    fputc('\n', out.file);
    for (guint i = 0; i < foretelling->settling->len; i++) print_verdict(foretelling, i, out);
    fputs("\nFork alike: a game played on again from there, with other dice, ends the same way.\n"
          "Other game alike: so does another of the games left. Settled: 0% if the fork does\n"
          "no better than that, and 100% if it always agrees. 80% is \"all but settled\".\n"
          "For a value, the question is whether it ends in the upper half of the games left.\n"
          "More games and --forks narrow the intervals.\n",
          out.file);
}

static json_t *settling_to_json(const Table *settling) {
    Cell settled = {.number = point_at(settling, settling_settled_from(settling))};
    Cell alike = {.number = point_at(settling, settling_alike_from(settling))};
    return json_pack("{so so so}", "settled_from", cell_to_json(settled, COLUMN_INDEX),
                     "alike_from", cell_to_json(alike, COLUMN_INDEX), "points",
                     table_to_json(settling));
}

json_t *foretelling_to_json(const Foretelling *foretelling) {
    const Histories *histories = foretelling->histories;
    json_t *endings = json_array(), *tracked = json_array();
    for (int32_t i = 0; (guint)i < histories->fates->len; i++) {
        if (!is_asked_about(foretelling, i)) continue;
        const Fate *fate = histories_fate(histories, i);
        Estimate share = estimate_share(fate->games, histories->games);
        json_array_append_new(
            endings, json_pack("{ss so si sf sf sf}", "kind", OUTCOME_KIND_NAMES[fate->kind],
                               "name", json_from_bytes(fate->name), "games", fate->games, "share",
                               share.value, "share_low", share.low, "share_high", share.high));
    }
    for (guint i = 1; i < foretelling->settling->len; i++) {
        json_t *value = settling_to_json(foretelling->settling->pdata[i]);
        json_object_set_new(value, "name", json_from_bytes(subject_name(foretelling, i)));
        json_array_append_new(tracked, value);
    }
    json_t *answer = json_pack(
        "{so si so so ss so ss so so so}", "name", json_from_bytes(histories->catalog->name),
        "games", histories->games, "chooser", json_from_bytes(foretelling->options->chooser),
        "seed", json_sprintf("%" G_GUINT64_FORMAT, foretelling->options->seed), "point_unit",
        histories->catalog->point_unit, "endings", endings, "signs_are", "association, not cause",
        "signs", table_to_json(foretelling->signs), "ending",
        settling_to_json(foretelling->settling->pdata[0]), "tracked", tracked);
    stops_add_to_json(answer, stops_among(histories));
    return answer;
}

/* Returns whether it has any point. */
static bool add_curve(Picture *picture, const Table *settling, guint index) {
    bool any = false;
    picture_add(picture, "$curve%u << END\n", index);
    for (int row = 0; row < table_rows(settling); row++) {
        if (isnan(table_number(settling, row, "settled"))) continue;
        picture_add(picture, "%.0f %.6g %.6g %.6g\n", point_at(settling, row),
                    100 * table_number(settling, row, "settled"),
                    100 * table_number(settling, row, "settled_low"),
                    100 * table_number(settling, row, "settled_high"));
        any = true;
    }
    picture_add(picture, "END\n");
    return any;
}

GPtrArray *foretelling_pictures(const Foretelling *foretelling) {
    static const char *const COLOURS[MOST_CURVES + 1] = {"#30363d", "#d55e00", "#e69f00",
                                                         "#009e73", "#56b4e9", "#0072b2",
                                                         "#cc79a7", "#8c6d31", "#8c959f"};
    const Histories *histories = foretelling->histories;
    GPtrArray *pictures = plots_new();
    g_autofree char *subtitle =
        g_strdup_printf("%s games forked at each point, chooser %s",
                        say_count(histories->forked).text, foretelling->options->chooser);
    Picture *picture =
        plots_begin(pictures, "settled", "How far is the end already settled?", subtitle, 560);
    guint shown[MOST_CURVES + 1], count = 0;
    for (guint i = 0; i < foretelling->settling->len && count <= MOST_CURVES; i++)
        if (add_curve(picture, foretelling->settling->pdata[i], i)) shown[count++] = i;
    int32_t last = MAX(histories->points[histories->point_count - 1], 1);
    picture_add(picture,
                "set xrange [0:%d]\nset yrange [0:102]\nset format y '%%g%%%%'\n%s"
                "set xlabel 'Games still being played, by %s' tc rgb " INK "\nplot ",
                last, last < 10 ? "set xtics 1\n" : "", histories->catalog->point_unit);
    if (count && shown[0] == 0)
        picture_add(
            picture,
            "$curve0 using 1:3:4 with filledcurves lc rgb '#e1e4e8' title '95%% interval', ");
    for (guint i = 0; i < count; i++) {
        picture_add(picture,
                    "$curve%u using 1:2 with linespoints pt 7 ps 0.4 lw %d lc rgb '%s'"
                    " title ",
                    shown[i], shown[i] ? 2 : 4, COLOURS[i]);
        picture_text(picture, subject_name(foretelling, shown[i]), NAME_WIDTH);
        picture_add(picture, ", ");
    }
    picture_add(picture, "%g dt 2 lc rgb " INK " title 'All but settled'\n", 100 * SETTLED_ENOUGH);
    return pictures;
}
