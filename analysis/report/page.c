/* Builds an HTML page in memory. Text is escaped, pictures are embedded as SVG images, and tables
 * are embedded as JSON for its script to draw. A content-security policy allows only our own script
 * and style. */
#include "analysis/report/page.h"

#include "analysis/file/authorship.h"
#include "analysis/file/atomic_file.h"
#include "analysis/report/gallery.h"
#include "analysis/show/wording.h"
#include "model/util/diagnostics.h"
#include "model/util/text.h"
#include "model/version.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

/* The text of the files in browser/. The Makefile generates their definitions. */
extern const char PAGE_CSS[], PAGE_JS[];

enum { ITEMS_UNFOLDED = 5 };

struct Page {
    char *kind, *title;
    Gallery *gallery;
    GString *facts, *links, *body;
    const char *group; /* the class of the row of tiles, cards or pictures that is open, or NULL */
    const char *part, *part_about; /* of a part that awaits its first section, or NULL */
    int parts;
    bool in_section, in_card;
    int items; /* in the open card */
};

Page *page_new(const char *kind, const char *title) {
    Page *page = g_new(Page, 1);
    *page = (Page){.kind = g_strdup(kind),
                   .title = g_strdup(title),
                   .gallery = gallery_new(),
                   .facts = g_string_new(NULL),
                   .links = g_string_new(NULL),
                   .body = g_string_new(NULL)};
    return page;
}

void page_free(Page *page) {
    if (!page) return;
    g_free(page->kind);
    g_free(page->title);
    gallery_free(page->gallery);
    g_string_free(page->facts, TRUE);
    g_string_free(page->links, TRUE);
    g_string_free(page->body, TRUE);
    g_free(page);
}

/* Markup of our own around text, which is escaped. Nothing is added if `text` is NULL. */
static void add_text(GString *html, const char *before, const char *text, const char *after) {
    if (!text) return;
    g_autofree char *printable = text_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append_printf(html, "%s%s%s", before, escaped, after);
}

static const char *card_ending(const Page *page) {
    if (!page->in_card) return "";
    if (page->items > ITEMS_UNFOLDED) return "</ul></details></article>\n";
    return page->items ? "</ul></article>\n" : "</article>\n";
}

/* Closes any card, and any row of another class. NULL opens none. */
static void enter_group(Page *page, const char *group) {
    g_string_append(page->body, card_ending(page));
    page->in_card = false;
    if (g_strcmp0(page->group, group) == 0) return;
    if (page->group) g_string_append(page->body, "</div>\n");
    add_text(page->body, "<div class=\"", group, "\">\n");
    page->group = group;
}

void page_fact(Page *page, const char *name, const char *value) {
    add_text(page->facts, "<div><dt>", name, "</dt>");
    add_text(page->facts, "<dd>", value, "</dd></div>\n");
}

void page_part(Page *page, const char *heading, const char *about) {
    page->part = heading;
    page->part_about = about;
}

static void open_part(Page *page) {
    if (page->parts++) g_string_append(page->links, "</div>\n");
    g_string_append_printf(page->links, "<div><a href=\"#part-%d\">", page->parts);
    add_text(page->links, "", page->part, "</a>\n");
    g_string_append_printf(page->body, "<div class=\"part\" id=\"part-%d\">", page->parts);
    add_text(page->body, "<h2>", page->part, "</h2>");
    add_text(page->body, "<p>", page->part_about, "</p>");
    g_string_append(page->body, "</div>\n");
    page->part = NULL;
}

void page_section(Page *page, const char *id, const char *heading) {
    enter_group(page, NULL);
    if (page->in_section) g_string_append(page->body, "</section>\n");
    page->in_section = true;
    if (page->part) open_part(page);
    add_text(page->body, "<section id=\"", id, "\">");
    add_text(page->body, "<h2>", heading, "</h2>\n");
    add_text(page->links, "<a href=\"#", id, "\">");
    add_text(page->links, "", heading, "</a>\n");
}

void page_paragraph(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    enter_group(page, NULL);
    add_text(page->body, "<p>", text, "</p>\n");
}

void page_tile(Page *page, const char *figure, const char *caption) {
    enter_group(page, "tiles");
    add_text(page->body, "<p><b>", figure, "</b> ");
    add_text(page->body, "", caption, "</p>\n");
}

void page_card(Page *page, Tone tone, const char *title, const char *text) {
    static const char *const CLASSES[] = {"note", "good", "warning", "bad"};
    enter_group(page, "cards");
    add_text(page->body, "<article class=\"", CLASSES[tone], "\">");
    add_text(page->body, "<h3>", title, "</h3>");
    add_text(page->body, "<p>", text, "</p>\n");
    page->in_card = true;
    page->items = 0;
}

static const char *unless_empty(const char *text) { return text && *text ? text : NULL; }

static void add_folded(GString *html, const char *title, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    add_text(html, "<details class=\"folded\"><summary>", title, "</summary><pre>");
    for (char **line = lines; *line; line++) add_text(html, "", *line, line[1] ? "\n" : "");
    g_string_append(html, "</pre></details>");
}

/* The page's script makes links of the classes "scene" and "place". */
void page_item(Page *page, const PageItem *item) {
    assert(page->in_card);
    GString *html = page->body;
    if (page->items == 0) g_string_append(html, "<ul>");
    if (page->items == ITEMS_UNFOLDED)
        g_string_append(html, "</ul><details><summary>More</summary><ul>");
    page->items++;
    bool is_scene = g_strcmp0(item->name, item->scene) == 0;
    g_autofree char *place = unless_empty(item->file) ? say_place(item->file, item->line) : NULL;
    add_text(html, is_scene ? "<li><b class=\"scene\">" : "<li><b>", item->name, "</b>");
    add_text(html, " ", unless_empty(item->text), "");
    if (!is_scene) add_text(html, " <span class=\"scene\">", unless_empty(item->scene), "</span>");
    add_text(html, " <span class=\"place\">", place, "</span>");
    if (unless_empty(item->folded))
        add_folded(html, unless_empty(item->folded_title) ? item->folded_title : "Transcript",
                   item->folded);
    add_text(html, " <code>", unless_empty(item->command), "</code>");
    g_string_append(html, "</li>\n");
}

void page_card_item(Page *page, const char *name, const char *text, const char *place,
                    const char *command) {
    page_item(page, &(PageItem){.name = name, .text = text, .file = place, .command = command});
}

/* `opening` is the figure's tag, and `rest` is markup that follows the image in it. */
static void add_figure(Page *page, const char *opening, const Picture *picture,
                       const char *description, const char *rest) {
    g_autoptr(GString) before = g_string_new(opening);
    add_text(before, "<img alt=\"", description, "\"");
    g_string_append_printf(before, " width=\"%d\" height=\"%d\" src=\"", picture->width,
                           picture->height);
    g_autofree char *after = g_strconcat("\">", rest, "</figure>\n", NULL);
    gallery_add(page->gallery, picture, page->body, before->str, after);
}

void page_picture(Page *page, const Picture *picture, const char *description) {
    enter_group(page, "pictures");
    add_figure(page, "<figure>", picture, description, "");
}

const char *page_chart_error(const Page *page) { return gallery_chart_error(page->gallery); }

static json_t *column_values(const Table *table, const char *key, const char *suffix) {
    g_autofree char *name = g_strconcat(key, suffix, NULL);
    int column = table_column(table, name);
    assert(column >= 0);
    json_t *values = json_array();
    for (int row = 0; row < table_rows(table); row++) {
        Cell cell = table_cell(table, row, column);
        /* JSON has no number for an open end of an interval. */
        json_t *value = *suffix && isinf(cell.number)
                            ? json_string(say_number(cell.number).text)
                            : cell_to_json(cell, table->columns[column].type);
        json_array_append_new(values, value ? value : json_null());
    }
    return values;
}

static json_t *column_to_json(const Table *table, const PageColumn *column) {
    static const char *const TYPES[] = {
        [COLUMN_TEXT] = "text",    [COLUMN_FLAG] = "flag", [COLUMN_COUNT] = "count",
        [COLUMN_INDEX] = "index",  [COLUMN_REAL] = "real", [COLUMN_SHARE] = "share",
        [COLUMN_FIGURE] = "figure"};
    json_t *values = column_values(table, column->key, "");
    const char *type = column->shown == SHOWN_PROSE   ? "prose"
                       : column->shown == SHOWN_SCENE ? "scene"
                       : column->shown == SHOWN_PLACE
                           ? "place"
                           : TYPES[table->columns[table_column(table, column->key)].type];
    json_t *json = json_pack("{ss ss ss so}", "key", column->key, "heading", column->heading,
                             "type", type, "values", values);
    if (column->shown == SHOWN_PLACE)
        json_object_set_new(json, "lines", column_values(table, "line", ""));
    if (column->shown == SHOWN_INTERVAL) {
        json_object_set_new(json, "low", column_values(table, column->key, "_low"));
        json_object_set_new(json, "high", column_values(table, column->key, "_high"));
    }
    return json;
}

/* Only "<" can end a script element or change how it is read, and JSON has it only in strings. */
static int add_script_data(const char *text, size_t size, void *html) {
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            g_string_append(html, "\\u003c");
        else
            g_string_append_c((GString *)html, text[i]);
    }
    return 0;
}

void page_table(Page *page, const char *name, const Table *table, const PageColumn *columns) {
    json_t *json = json_array();
    for (; columns->key; columns++) json_array_append_new(json, column_to_json(table, columns));
    enter_group(page, NULL);
    add_text(page->body, "<div class=\"table\" data-name=\"", name, "\">");
    g_string_append(page->body, "<noscript>This table needs JavaScript.</noscript>"
                                "<script type=\"application/json\">");
    json_dump_callback(json, add_script_data, page->body, JSON_COMPACT | JSON_REAL_PRECISION(10));
    g_string_append(page->body, "</script></div>\n");
    json_decref(json);
}

void page_data(Page *page, const char *name, json_t *json) {
    enter_group(page, NULL);
    add_text(page->body, "<script type=\"application/json\" id=\"data-", name, "\">");
    json_dump_callback(json, add_script_data, page->body, JSON_COMPACT | JSON_REAL_PRECISION(10));
    g_string_append(page->body, "</script>\n");
    json_decref(json);
}

void page_chart(Page *page, const Picture *picture, json_t *readings) {
    g_autoptr(GString) data = g_string_new("<script type=\"application/json\">");
    json_dump_callback(readings, add_script_data, data, JSON_COMPACT | JSON_REAL_PRECISION(10));
    g_string_append(data, "</script>");
    json_decref(readings);
    enter_group(page, "charts");
    add_figure(page, "<figure class=\"chart\">", picture, picture->title, data->str);
}

void page_views(Page *page, const char *kind, json_t *names) {
    g_autofree char *name = g_strconcat("views-", kind, NULL);
    page_data(page, name, names);
}

void page_box(Page *page, const char *class_name) {
    enter_group(page, NULL);
    add_text(page->body, "<div class=\"", class_name, "\"></div>\n");
}

/* How a content-security policy names the one script or style that it allows. */
static char *policy_hash(const char *text) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

static GString *page_html(const Page *page) {
    g_autofree char *script = policy_hash(PAGE_JS), *style = policy_hash(PAGE_CSS);
    g_autoptr(GString) excuse = g_string_new(NULL);
    add_text(excuse, "<article class=\"warning\"><h3>Charts were left out</h3><p>",
             page_chart_error(page), "</p></article>\n");
    g_autoptr(GString) body = gallery_fill(page->gallery, page->body, excuse->str);
    GString *html = g_string_new(NULL);
    g_string_printf(html,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "script-src 'sha256-%s'; style-src 'sha256-%s'; img-src data:; "
                    "base-uri 'none'; form-action 'none'\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<style>%s</style>\n",
                    script, style, PAGE_CSS);
    add_text(html, "<title>", page->title, " · ");
    add_text(html, "", page->kind, "</title>\n</head>\n<body>\n");
    add_text(html, "<header><p>", page->kind, "</p>");
    add_text(html, "<h1>", page->title, "</h1>\n");
    g_string_append_printf(html,
                           "<dl>\n%s</dl></header>\n<nav aria-label=\"Sections\">\n%s%s</nav>\n"
                           "<main>\n%s%s%s%s</main>\n" PAGE_MARK SAGASIM_VERSION "</footer>\n"
                           "<script>%s</script>\n</body>\n</html>\n",
                           page->facts->str, page->links->str, page->parts ? "</div>\n" : "",
                           body->str, card_ending(page), page->group ? "</div>\n" : "",
                           page->in_section ? "</section>\n" : "", PAGE_JS);
    return html;
}

bool page_may_write(const char *path, GError **error) {
    return authorship_may_replace(path, WORK_PAGE, error) && output_claim(path, error);
}

bool page_write(const Page *page, const char *path, GError **error) {
    if (!authorship_may_replace(path, WORK_PAGE, error)) return false;
    g_autoptr(GString) html = page_html(page);
    return output_write(path, html->str, html->len, error);
}
