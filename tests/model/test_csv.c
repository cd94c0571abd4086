/* The reader of tables: its cells and their places, and finding a header with no headings to go by.
 */
#include "model/util/csv.h"
#include "tests/support/support.h"

/* Each cell as TEXT@LINE:COLUMN, with a line for each row. */
static void assert_reads(const char *text, const char *wanted) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(GString) read = g_string_new("");
    Arena *arena = arena_new();
    int32_t file = sources_add(sources, SOURCE_GAME, "t.csv", "t.csv", text);
    const Csv *csv = csv_read(sources, file, NULL, arena, diagnostics);
    for (int32_t row = -1; csv && row < csv->row_count; row++) {
        const CsvCell *cells = row < 0 ? csv->header : csv_row(csv, row);
        for (int32_t i = 0; i < csv->column_count; i++)
            g_string_append_printf(read, "%s@%d:%d%c", cells[i].text, cells[i].place.line,
                                   cells[i].place.column, i + 1 < csv->column_count ? ' ' : '\n');
    }
    arena_free(arena);
    assert_string_equal(read->str, wanted);
}

static void cells_have_their_places(void **state G_GNUC_UNUSED) {
    assert_reads("a, b\né,\"x,\"\"y\"\"\nz\"\n\nshort",
                 "a@1:1 b@1:4\né@2:1 x,\"y\"\nz@2:4\nshort@5:1 @5:1\n");
}

static void the_header_is_found_under_a_title(void **state G_GNUC_UNUSED) {
    assert_reads("Prices\n\nitem;cost\nrope;1,5\noil;2,5\n",
                 "item@3:1 cost@3:6\nrope@4:1 1,5@4:6\noil@5:1 2,5@5:5\n");
    assert_reads("Prices,\n,\na,b\n1,2\na,b\n", "a@3:1 b@3:3\n1@4:1 2@4:3\n");
    assert_reads("name\nAnn\n", "name@1:1\nAnn@2:1\n");
}

static void a_row_that_is_too_wide_is_not_taken_for_the_header(void **state G_GNUC_UNUSED) {
    assert_reads("a,b\n1,2\n3,4,5\n6,7\n", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_have_their_places),
        cmocka_unit_test(the_header_is_found_under_a_title),
        cmocka_unit_test(a_row_that_is_too_wide_is_not_taken_for_the_header)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
