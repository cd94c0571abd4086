/* Gathers, for each file of the script, its text and the marks to be set on its lines: passages,
 * responses, variants, scenes, tests, faults and likely mistakes. Each file is a piece of data of
 * its own, so that the page parses only the one that is opened. */
#include "analysis/report/script_view.h"

#include "analysis/show/line_coverage.h"
#include "analysis/show/mistakes.h"
#include "analysis/show/wording.h"
#include "analysis/stats/figures.h"

#include <string.h>

typedef struct {
    const Results *results;
    const Reasons *reasons;
    json_t *marks;          /* an array for each file, by its name */
    json_t *said;           /* an array of reasons, which marks give by number */
    json_t *number_of_said; /* by a reason's text */
} ScriptView;

/* Returns the mark, which is borrowed; or NULL, on which jansson's setters do nothing, if the page
 * has no such file. */
static json_t *add_mark(const ScriptView *view, const char *kind, const char *file, int32_t line) {
    json_t *marks = json_object_get(view->marks, file);
    if (!marks) return NULL;
    json_t *mark = json_pack("{ss si}", "kind", kind, "line", line);
    json_array_append_new(marks, mark);
    return mark;
}

static void set_count(json_t *mark, const char *key, uint64_t count) {
    json_object_set_new(mark, key, json_integer((json_int_t)count));
}

static void set_text(json_t *mark, const char *key, const char *text) {
    json_object_set_new(mark, key, json_from_bytes(text));
}

static Count count_of(const ScriptView *view, const Item *item, int32_t offset) {
    return tally_count(view->results->tally, item->counter + offset);
}

/* With no line, the page orders marks by scene, and then as they were compiled. */
static json_t *add_item(const ScriptView *view, const char *kind, const Item *item, int32_t scene) {
    json_t *mark = add_mark(view, kind, item->file, item->line);
    set_count(mark, "games", count_of(view, item, 0).games);
    if (item->line < 1) json_object_set_new(mark, "order", json_pack("[ii]", scene, item->counter));
    return mark;
}

static void set_why(const ScriptView *view, json_t *mark, const char *text, const char *file,
                    int32_t line) {
    g_autofree char *key = g_strdup_printf("%s:%d %s", file ? file : "", line, text);
    if (!json_object_get(view->number_of_said, key)) {
        json_object_set_new_nocheck(view->number_of_said, key,
                                    json_integer((json_int_t)json_array_size(view->said)));
        json_array_append_new(view->said, json_pack("[ooi]", json_from_bytes(text),
                                                    json_from_bytes(file ? file : ""), line));
    }
    json_object_set(mark, "why", json_object_get(view->number_of_said, key));
}

static bool set_reason(const ScriptView *view, json_t *mark, TargetKind kind, int32_t item) {
    const Reason *reason = reasons_find(view->reasons, (StoryTarget){kind, item});
    if (reason) set_why(view, mark, reason->text, reason->cause_file, reason->cause_line);
    return reason;
}

/* Where no games were played again, the counts still tell whether play came near. */
static void explain_unread(const ScriptView *view, json_t *mark, const CoveredText *text) {
    const Catalog *catalog = view->results->catalog;
    const Item *item = text->item;
    TargetKind kind = text->kind == ITEM_RESPONSE ? TARGET_RESPONSE : TARGET_PASSAGE;
    if (text->kind != ITEM_VARIANT && set_reason(view, mark, kind, text->index)) return;
    const Item *scene = item->scene < 0 ? NULL : catalog_item(catalog, ITEM_SCENE, item->scene);
    const Item *above =
        item->parent < 0 ? NULL : catalog_item(catalog, ITEM_RESPONSE, item->parent);
    g_autofree char *words = NULL;
    if (scene && !count_of(view, scene, SCENE_RUNS).times) {
        if (set_reason(view, mark, TARGET_SCENE, item->scene)) return;
        words = g_strdup_printf("No game came to %s.", scene->id);
        set_why(view, mark, words, scene->file, scene->line);
    } else if (above && !count_of(view, above, RESPONSE_CHOSEN).times) {
        words =
            g_strdup_printf("It follows \"%s\", which was never %s.", above->text,
                            count_of(view, above, RESPONSE_OFFERED).times ? "taken" : "offered");
        set_why(view, mark, words, above->file, above->line);
    }
}

/* A passage can also be placed at the code that brings it, such as a call. */
static bool is_written_there(const ScriptView *view, const CoveredFile *file, const Item *item) {
    if (!file->source) return false;
    g_autofree char *line =
        sources_line(view->results->sources, (Place){file->source_index, item->line, 0});
    g_autofree char *start = g_strndup(item->text, 8);
    return line && strstr(line, start);
}

static void add_texts(const ScriptView *view, const CoveredFile *file) {
    const CoveredText *texts = (const CoveredText *)(const void *)file->texts->data;
    for (guint i = 0; i < file->texts->len; i++) {
        const CoveredText *text = &texts[i];
        const Item *item = text->item;
        const char *kind = text->kind == ITEM_RESPONSE  ? "response"
                           : text->kind == ITEM_VARIANT ? "variant"
                                                        : "passage";
        json_t *mark = add_item(view, kind, item, item->scene);
        bool shares_line = (i > 0 && texts[i - 1].item->line == item->line) ||
                           (i + 1 < file->texts->len && texts[i + 1].item->line == item->line);
        if (shares_line || text->kind != ITEM_PASSAGE || !is_written_there(view, file, item))
            set_text(mark, "text", item->text);
        if (text->last_line > item->line) set_count(mark, "last", (uint64_t)text->last_line);
        if (text->kind == ITEM_RESPONSE) {
            set_count(mark, "offers", count_of(view, item, RESPONSE_OFFERED).times);
            set_count(mark, "taken", count_of(view, item, RESPONSE_CHOSEN).times);
        }
        if (!text->games) explain_unread(view, mark, text);
    }
}

static void add_scenes_and_tests(const ScriptView *view) {
    const Catalog *catalog = view->results->catalog;
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_SCENE); i++) {
        const Item *scene = catalog_item(catalog, ITEM_SCENE, i);
        if (scene->flags & ITEM_HIDDEN && scene->line > 0) continue;
        json_t *mark = add_item(view, "scene", scene, i);
        set_text(mark, "text", scene->id);
        if (!count_of(view, scene, SCENE_RUNS).times) set_reason(view, mark, TARGET_SCENE, i);
    }
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_TEST); i++) {
        const Item *test = catalog_item(catalog, ITEM_TEST, i);
        json_t *mark = add_item(view, "test", test, test->scene);
        set_text(mark, "text", test->text);
        set_count(mark, "tries", count_of(view, test, TEST_TRIED).times);
        set_count(mark, "won", count_of(view, test, TEST_WON).times);
    }
}

/* `games` is the key of the table's count of games, or NULL. */
static void add_problem(const ScriptView *view, const char *kind, const Table *table, int row,
                        const char *games) {
    double line = table_number(table, row, "line");
    json_t *mark = add_mark(view, kind, table_text(table, row, "file"), line > 0 ? (int)line : 0);
    set_text(mark, "text", table_text(table, row, "name"));
    if (games) set_count(mark, "games", (uint64_t)table_number(table, row, games));
}

static void add_problems(const ScriptView *view) {
    g_autoptr(Table) outcomes = figures_outcomes(view->results);
    g_autoptr(Table) played = mistakes_in_play(view->results);
    g_autoptr(Table) read = mistakes_in_scripts(view->results);
    for (int row = 0; row < table_rows(outcomes); row++) {
        const char *kind = table_text(outcomes, row, "kind");
        if (table_number(outcomes, row, "games") > 0 &&
            (g_str_equal(kind, OUTCOME_KIND_NAMES[OUTCOME_FAULT]) ||
             g_str_equal(kind, OUTCOME_KIND_NAMES[OUTCOME_LIMIT])))
            add_problem(view, kind, outcomes, row, "games");
    }
    for (int row = 0; row < table_rows(played); row++)
        add_problem(view, "mistake", played, row, "games_seen");
    for (int row = 0; row < table_rows(read); row++) add_problem(view, "mistake", read, row, NULL);
}

/* A file's row in the list. Where it has no line numbers, each of its texts counts as a line. */
static json_t *summary_of(const CoveredFile *file, const json_t *marks) {
    int lines = (int)file->lines->len, read = 0, unread_texts = 0, problems = 0;
    for (guint i = 0; i < file->lines->len; i++)
        read += g_array_index(file->lines, CoveredLine, i).games > 0;
    for (guint i = 0; i < file->texts->len; i++) {
        const CoveredText *text = &g_array_index(file->texts, CoveredText, i);
        unread_texts += !text->games;
        if (text->item->line > 0 || text->kind == ITEM_VARIANT) continue;
        lines++;
        read += text->games > 0;
    }
    for (size_t i = 0; i < json_array_size(marks); i++) {
        const char *kind = json_string_value(json_object_get(json_array_get(marks, i), "kind"));
        problems += g_strv_contains((const char *const[]){"fault", "limit", "mistake", NULL}, kind);
    }
    return json_pack("{so si si sb si sb}", "name", json_from_bytes(file->name), "lines", lines,
                     "read", read, "has_unread", unread_texts > 0, "problems", problems, "built_in",
                     file->is_built_in);
}

/* An export is one long line that nobody wrote, so it is not shown. */
static json_t *text_of(const CoveredFile *file) {
    bool is_export = !file->lines->len &&
                     (g_str_has_suffix(file->name, ".json") || g_str_has_suffix(file->name, ".js"));
    return file->source && !is_export ? json_from_bytes(file->source->text) : json_null();
}

void report_script(Page *page, const Results *results, const Reasons *reasons) {
    g_autoptr(GPtrArray) files = line_coverage(results);
    json_auto_t *marks = json_object();
    json_auto_t *number_of_said = json_object();
    ScriptView view = {results, reasons, marks, json_array(), number_of_said};
    for (guint i = 0; i < files->len; i++) {
        const CoveredFile *file = files->pdata[i];
        json_object_set_new_nocheck(marks, file->name, json_array());
        add_texts(&view, file);
    }
    add_scenes_and_tests(&view);
    add_problems(&view);

    page_section(page, "files", "The script");
    page_paragraph(page, "How much of each file's text some game showed. Open a file to see the "
                         "odds of every line, and why the unread ones were not read.");
    page_box(page, "script-files");
    json_t *names = json_array(), *summaries = json_array();
    for (guint i = 0; i < files->len; i++) {
        const CoveredFile *file = files->pdata[i];
        json_t *own = json_object_get(marks, file->name);
        g_autofree char *name = g_strdup_printf("script-%u", i);
        json_array_append_new(names, json_from_bytes(file->name));
        json_array_append_new(summaries, summary_of(file, own));
        page_data(page, name, json_pack("{so sO}", "text", text_of(file), "marks", own));
    }
    page_views(page, "script", names);
    page_data(page, "script-reasons", view.said);
    page_data(page, "script",
              json_pack("{so sI sb ss?}", "files", summaries, "games",
                        (json_int_t)tally_games(results->tally), "has_sources",
                        results->sources != NULL, "note", reasons ? reasons->note : NULL));
}
