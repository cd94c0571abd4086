/* Lays a fit out as tables, which give both the text and the JSON, and as a chooser file. */
#include "analysis/fit/fit_answer.h"

#include "analysis/show/wording.h"
#include "analysis/stats/odds.h"
#include "model/util/text.h"

#include <math.h>

enum { MOST_ROWS = 12, LABEL_WIDTH = 60 };

Fit *fit_new(const Catalog *catalog) {
    gsize responses = (gsize)catalog_count(catalog, ITEM_RESPONSE);
    Fit fit = {.catalog = catalog,
               .unmatched = g_array_new(FALSE, FALSE, sizeof(UnmatchedRow)),
               .uncovered = g_array_new(FALSE, FALSE, sizeof(int32_t)),
               .offered = g_new0(double, responses),
               .chosen = g_new0(double, responses),
               .scenes = g_new0(Estimate, (gsize)catalog_count(catalog, ITEM_SCENE))};
    return g_memdup2(&fit, sizeof fit);
}

void fit_free(Fit *fit) {
    if (!fit) return;
    g_array_unref(fit->unmatched);
    g_array_unref(fit->uncovered);
    mixture_free(fit->mixture);
    g_free(fit->offered);
    g_free(fit->chosen);
    g_free(fit->scenes);
    g_free(fit);
}

static Words persona_name(int32_t persona) {
    Words name;
    g_snprintf(name.text, sizeof name.text, "persona_%d", persona + 1);
    return name;
}

static const char *scene_of(const Fit *fit, const Item *response) {
    return response->scene < 0 ? "" : catalog_item(fit->catalog, ITEM_SCENE, response->scene)->id;
}

/* The response that this persona most prefers to what the others make of it, among those that were
 * often enough on offer to tell. */
static const char *trait_of(const Fit *fit, int32_t persona) {
    const Mixture *mixture = fit->mixture;
    const char *label = "";
    double best = 0;
    for (int32_t r = 0; r < mixture->response_count; r++) {
        double mean = 0;
        for (int32_t k = 0; k < mixture->count; k++)
            mean += mixture->shares[k] * mixture_odds(mixture, k)[r];
        double lead = (mixture_odds(mixture, persona)[r] - mean) * sqrt(fit->offered[r]);
        if (lead <= best) continue;
        best = lead;
        label = catalog_item(fit->catalog, ITEM_RESPONSE, r)->text;
    }
    return label;
}

static Table *personas_table(const Fit *fit) {
    static const Column COLUMNS[] = {
        {"name", "Persona", COLUMN_TEXT},    {"share", "Share", COLUMN_SHARE},
        {"share_low", "Low", COLUMN_SHARE},  {"share_high", "High", COLUMN_SHARE},
        {"favours", "Favours", COLUMN_TEXT}, {0}};
    Table *table = table_new(COLUMNS);
    for (int32_t k = 0; k < fit->mixture->count; k++) {
        table_add_text(table, persona_name(k).text);
        table_add_estimate(table, fit->shares[k]);
        table_add_text(table, trait_of(fit, k));
    }
    return table;
}

static Table *scenes_table(const Fit *fit) {
    static const Column COLUMNS[] = {{"name", "Predicted odds of a scene", COLUMN_TEXT},
                                     {"p_seen", "Seen", COLUMN_SHARE},
                                     {"p_seen_low", "Low", COLUMN_SHARE},
                                     {"p_seen_high", "High", COLUMN_SHARE},
                                     {0}};
    Table *table = table_new(COLUMNS);
    for (int32_t i = 0; i < catalog_count(fit->catalog, ITEM_SCENE); i++) {
        const Item *scene = catalog_item(fit->catalog, ITEM_SCENE, i);
        if (scene->flags & ITEM_HIDDEN) continue;
        table_add_text(table, scene->id);
        table_add_estimate(table, fit->scenes[i]);
    }
    return table;
}

static Table *unmatched_table(const Fit *fit) {
    static const Column COLUMNS[] = {{"file", "Rows that match nothing", COLUMN_TEXT},
                                     {"line", "Line", COLUMN_INDEX},
                                     {"reason", "Reason", COLUMN_TEXT},
                                     {0}};
    Table *table = table_new(COLUMNS);
    for (guint i = 0; i < fit->unmatched->len; i++) {
        const UnmatchedRow *row = &g_array_index(fit->unmatched, UnmatchedRow, i);
        g_autofree char *file = g_utf8_make_valid(row->file, -1);
        table_add_text(table, file);
        table_add_number(table, row->line);
        table_add_text(table, row->reason);
    }
    return table;
}

static Table *uncovered_table(const Fit *fit) {
    static const Column COLUMNS[] = {{"scene", "Menus that no log covers", COLUMN_TEXT},
                                     {"file", "File", COLUMN_TEXT},
                                     {"line", "Line", COLUMN_INDEX},
                                     {"label", "First response", COLUMN_TEXT},
                                     {0}};
    Table *table = table_new(COLUMNS);
    for (guint i = 0; i < fit->uncovered->len; i++) {
        const Item *first =
            catalog_item(fit->catalog, ITEM_RESPONSE, g_array_index(fit->uncovered, int32_t, i));
        table_add_text(table, scene_of(fit, first));
        table_add_text(table, first->file);
        table_add_number(table, first->line);
        table_add_text(table, first->text);
    }
    return table;
}

/* Frees the table. */
static void print_part(Table *table, bool all, TextOut out) {
    int rows = table_rows(table);
    if (!all) table_keep_first(table, MOST_ROWS);
    if (rows) {
        fputc('\n', out.file);
        table_print_titled(table, out.width, out.file);
    }
    if (rows > table_rows(table))
        print_safely(out.file, "  and %s more, which --all lists",
                     say_count(rows - table_rows(table)).text);
    table_free(table);
}

void fit_print(const Fit *fit, bool all, int width, FILE *out) {
    TextOut text = {out, width};
    int32_t count = fit->mixture->count;
    print_safely(out, "%s: %s game%s of the fitted players, seed %" G_GUINT64_FORMAT,
                 fit->catalog->name, say_count(fit->stops.games).text, plural(fit->stops.games),
                 fit->seed);
    fputc('\n', out);
    print_wrapped(text, "", "%s choice%s of %s player%s, fitted with %d persona%s%s.",
                  say_count(fit->choices).text, plural(fit->choices), say_count(fit->players).text,
                  plural(fit->players), count, plural(count),
                  fit->count_was_given ? "" : ": held-out players support no more");
    if (fit->guessed)
        print_wrapped(text, "",
                      "For %s of them, what was on offer is estimated from simulated games. A "
                      "column \"offered\", with ids, would settle it.",
                      say_count(fit->guessed).text);
    if (count > 1) print_part(personas_table(fit), true, text);
    Table *scenes = scenes_table(fit);
    table_sort(scenes, "p_seen", NULL);
    print_part(scenes, all, text);
    print_part(uncovered_table(fit), all, text);
    print_part(unmatched_table(fit), all, text);
    fputc('\n', out);
    print_wrapped(text, "",
                  "Low to High is a 95%% interval, which allows for there being %s player%s.",
                  say_count(fit->players).text, plural(fit->players));
    g_autofree char *stops = stops_describe(fit->stops);
    if (stops) print_wrapped(text, "", "%s", stops);
}

/* Frees the table. */
static void set_part(json_t *answer, const char *key, Table *table) {
    json_object_set_new(answer, key, table_to_json(table));
    table_free(table);
}

static json_t *responses_to_json(const Fit *fit) {
    json_t *responses = json_array();
    for (int32_t r = 0; r < fit->mixture->response_count; r++) {
        const Item *response = catalog_item(fit->catalog, ITEM_RESPONSE, r);
        json_t *odds = json_array();
        for (int32_t k = 0; k < fit->mixture->count; k++)
            json_array_append_new(odds, json_real(mixture_odds(fit->mixture, k)[r]));
        json_array_append_new(responses,
                              json_pack("{ss ss ss sf sf so}", "id", response->id, "scene",
                                        scene_of(fit, response), "label", response->text, "offered",
                                        fit->offered[r], "chosen", fit->chosen[r], "odds", odds));
    }
    return responses;
}

json_t *fit_to_json(const Fit *fit) {
    json_t *answer = json_pack("{si si si si sI}", "players", fit->players, "choices", fit->choices,
                               "unmatched", (int)fit->unmatched->len, "offers_estimated",
                               fit->guessed, "games", (json_int_t)fit->stops.games);
    stops_add_to_json(answer, fit->stops);
    set_part(answer, "personas", personas_table(fit));
    set_part(answer, "scenes", scenes_table(fit));
    json_object_set_new(answer, "responses", responses_to_json(fit));
    set_part(answer, "uncovered", uncovered_table(fit));
    set_part(answer, "unmatched_rows", unmatched_table(fit));
    return answer;
}

static void append_comment(GString *yaml, const char *text) {
    g_autofree char *fitted = text_fitted(text, LABEL_WIDTH);
    g_string_append(yaml, "  # ");
    for (const char *at = fitted; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(yaml,
                                text_is_plain(g_utf8_get_char(at)) ? g_utf8_get_char(at) : ' ');
}

static void append_odds(const Fit *fit, int32_t persona, GString *yaml) {
    for (int32_t r = 0; r < fit->mixture->response_count; r++) {
        if (!(fit->offered[r] > 0)) continue;
        const Item *response = catalog_item(fit->catalog, ITEM_RESPONSE, r);
        g_string_append(yaml, "        ");
        text_append_quoted(yaml, response->id);
        g_string_append_printf(yaml, ": %.4g", mixture_odds(fit->mixture, persona)[r]);
        append_comment(yaml, response->text);
        g_string_append_c(yaml, '\n');
    }
}

void fit_append_chooser(const Fit *fit, GString *yaml) {
    g_string_append_printf(yaml,
                           "# Fitted to %d choice%s of %d player%s. A response is taken in "
                           "proportion to its odds\n# among those on offer. One that is not listed "
                           "has odds of 1.\npersonas:\n",
                           fit->choices, plural(fit->choices), fit->players, plural(fit->players));
    for (int32_t k = 0; k < fit->mixture->count; k++) {
        g_string_append_printf(yaml, "  %s:\n    share: %.4g%%\n    chooser:\n      odds:\n",
                               persona_name(k).text, 100 * fit->mixture->shares[k]);
        append_odds(fit, k, yaml);
    }
}
