/* Adds the tables and pictures of the report's sections to its page. */
#include "analysis/report/sections.h"

void section_table(Page *page, const Results *results, RowKind rows, const char *name, Table *table,
                   const PageColumn *columns) {
    g_autoptr(GArray) shown = g_array_new(TRUE, TRUE, sizeof(PageColumn));
    for (; columns->key; columns++) g_array_append_vals(shown, columns, 1);
    assumption_notes_add(table, results, rows, NOTES_BRIEF);
    int row = 0;
    while (row < table_rows(table) && !*assumption_notes_at(table, row)) row++;
    if (row < table_rows(table))
        g_array_append_vals(shown, COLUMNS(PROSE("rests_on", "Rests on")), 1);
    page_table(page, name, table, &g_array_index(shown, PageColumn, 0));
}

void section_pictures(Page *page, const GPtrArray *pictures, const char *prefix) {
    for (guint i = 0; i < pictures->len; i++) {
        Picture picture = *(const Picture *)pictures->pdata[i];
        if (!g_str_has_prefix(picture.name, prefix)) continue;
        /* Drawn smaller, so that the lettering can be read when two stand side by side. */
        picture.width = picture.width * 3 / 4;
        picture.height = MAX(picture.height * 4 / 5, MIN(picture.height, 300));
        page_picture(page, &picture, picture.title);
    }
}
