/* Has gnuplot draw a picture small, without its titles and with its plot area in a fixed place, and
 * gathers the figures at each point as words. */
#include "analysis/report/chart.h"

#include "analysis/show/wording.h"

#include <stdarg.h>

/* In pixels, from the top left. The axis's figures and name lie between the plot and the key. */
enum { WIDTH = 380, LEFT = 68, RIGHT = 326, TOP = 12, BOTTOM = 192, KEY_TOP = 248, KEY_ROW = 18 };
enum { MOST_STEPS = 6, AXIS_WIDTH = 36 };

struct Chart {
    Picture *picture;
    json_t *labels;
    json_t *points; /* each is its place on the axis, its name, and then a figure for each label */
    json_t *point;  /* borrowed: the one being filled, or NULL if it is left out */
};

/* The least of 1, 2, 5, 10, 20... that leaves room for the figures along the axis. */
static double tic_step(double length) {
    double step = 1;
    for (int i = 0; length > MOST_STEPS * step; i++) step *= i % 3 == 1 ? 2.5 : 2;
    return step;
}

static Picture *small_copy(const Picture *original, const char *axis, int key_rows) {
    Picture *picture = picture_copy(original);
    picture->width = WIDTH;
    picture->height = KEY_TOP + KEY_ROW * key_rows + KEY_ROW / 2;
    double width = picture->width, height = picture->height;
    g_autoptr(Picture) quoted = picture_new("", 0, 0);
    picture_text(quoted, axis, AXIS_WIDTH);
    picture_amend(picture,
                  "unset label\nset xlabel %s offset 0,0.5\nset xtics %.0f\n"
                  "set lmargin at screen %.6f\nset rmargin at screen %.6f\n"
                  "set tmargin at screen %.6f\nset bmargin at screen %.6f\n",
                  quoted->script->str, tic_step(picture->right - picture->left), LEFT / width,
                  RIGHT / width, 1 - TOP / height, 1 - BOTTOM / height);
    if (key_rows)
        picture_amend(picture,
                      "set key at screen 0.02,%.6f left top vertical maxrows %d height 0 width -3 "
                      "samplen 1.5 font ',12'\n",
                      1 - KEY_TOP / height, key_rows);
    else
        picture_amend(picture, "unset key\n");
    return picture;
}

Chart *chart_new(const GPtrArray *pictures, const char *name, const char *axis, int key_rows) {
    for (guint i = 0; i < pictures->len; i++) {
        const Picture *picture = pictures->pdata[i];
        if (!g_str_equal(picture->name, name)) continue;
        Chart *chart = g_new(Chart, 1);
        *chart = (Chart){small_copy(picture, axis, key_rows), json_array(), json_array(), NULL};
        return chart;
    }
    return NULL;
}

void chart_free(Chart *chart) {
    picture_free(chart->picture);
    json_decref(chart->labels);
    json_decref(chart->points);
    g_free(chart);
}

void chart_point(Chart *chart, double point, const char *when) {
    chart->point = NULL;
    if (point < chart->picture->left || point > chart->picture->right) return;
    g_autofree char *capital = g_strdup(when);
    *capital = g_ascii_toupper(*capital);
    chart->point = json_pack("[f o]", point, json_from_bytes(capital));
    json_array_append_new(chart->points, chart->point);
}

void chart_figure(Chart *chart, const char *label, const char *format, ...) {
    if (!chart->point) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (json_array_size(chart->points) == 1)
        json_array_append_new(chart->labels, json_from_bytes(label));
    json_array_append_new(chart->point, json_from_bytes(text));
}

void chart_estimate(Chart *chart, const char *label, const Table *table, int row, const char *key) {
    int column = table_column(table, key);
    Words (*say)(double) = table->columns[column].type == COLUMN_SHARE ? say_share : say_number;
    g_autofree char *low_key = g_strconcat(key, "_low", NULL);
    g_autofree char *high_key = g_strconcat(key, "_high", NULL);
    double low = table_number(table, row, low_key), high = table_number(table, row, high_key);
    Words value = say(table_cell(table, row, column).number);
    if (low < high)
        chart_figure(chart, label, "%s (%s to %s)", value.text, say(low).text, say(high).text);
    else
        chart_figure(chart, label, "%s", value.text);
}

void chart_show(Page *page, const Chart *chart) {
    if (!json_array_size(chart->points)) return;
    const Picture *picture = chart->picture;
    double width = picture->width, height = picture->height;
    page_chart(page, picture,
               json_pack("{s[ff] s{sf sf sf sf} sO sO}", "span", picture->left, picture->right,
                         "area", "left", LEFT / width, "width", (RIGHT - LEFT) / width, "top",
                         TOP / height, "height", (BOTTOM - TOP) / height, "labels", chart->labels,
                         "points", chart->points));
}
