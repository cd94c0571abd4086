/* Checks that every relative link, anchor and source path in the project's Markdown exists. */
#include "tests/support/support.h"

#include <string.h>

/* A link's file and anchor. A colon marks an address on the web, which is not checked. */
static const char LINK[] = "\\]\\(([^):#\\s]*)(?:#([^)\\s]+))?\\)";

/* A path from the repository's root. It ends before a placeholder such as NAME or a wildcard. */
static const char SOURCE_PATH[] =
    "(?<![\\w/.-])((?:model|scenes|sim|analysis|experiments|tests|"
    "docs|packaging|\\.ci)/(?:[a-z0-9_./-]*[a-z0-9/])?)(?![a-z0-9_*])";

static char *text_of(const char *path) {
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

/* GitHub's anchor for a heading: lower case, with dashes for spaces and no other punctuation. */
static char *anchor_of(const char *heading) {
    GString *anchor = g_string_new(NULL);
    for (const char *at = heading; *at; at++) {
        if (*at == ' ') {
            g_string_append_c(anchor, '-');
        } else if (g_ascii_isalnum(*at) || *at == '-' || *at == '_') {
            g_string_append_c(anchor, g_ascii_tolower(*at));
        }
    }
    return g_string_free(anchor, FALSE);
}

static gboolean has_anchor(const char *text, const char *wanted) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    gboolean in_code = FALSE;
    for (char **line = lines; *line; line++) {
        in_code ^= g_str_has_prefix(*line, "```");
        if (!in_code && **line == '#') {
            g_autofree char *anchor = anchor_of(*line + strspn(*line, "# "));
            if (g_str_equal(anchor, wanted)) {
                return TRUE;
            }
        }
    }
    return FALSE;
}

static gboolean link_exists(const char *page, const char *file, const char *anchor) {
    g_autofree char *folder = g_path_get_dirname(page);
    g_autofree char *target = *file ? g_build_filename(folder, file, NULL) : g_strdup(page);
    if (!g_file_test(target, G_FILE_TEST_EXISTS)) {
        return FALSE;
    }
    if (!anchor || !*anchor) {
        return TRUE;
    }
    g_autofree char *text = text_of(target);
    return has_anchor(text, anchor);
}

/* Adds a line to `missing` for each link or path in `text`, the text of `page`, that is not there.
 */
static void check_text(const char *page, const char *text, GString *missing) {
    g_autoptr(GRegex) link = g_regex_new(LINK, 0, 0, NULL);
    g_autoptr(GMatchInfo) links = NULL;
    for (g_regex_match(link, text, 0, &links); g_match_info_matches(links);
         g_match_info_next(links, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(links);
        if (!link_exists(page, parts[1], parts[2])) {
            g_string_append_printf(missing, "%s: %s\n", page, parts[0] + 1);
        }
    }
    g_autoptr(GRegex) source = g_regex_new(SOURCE_PATH, 0, 0, NULL);
    g_autoptr(GMatchInfo) paths = NULL;
    for (g_regex_match(source, text, 0, &paths); g_match_info_matches(paths);
         g_match_info_next(paths, NULL)) {
        g_autofree char *path = g_match_info_fetch(paths, 1);
        if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
            g_string_append_printf(missing, "%s: %s\n", page, path);
        }
    }
}

/* Checks the page at `path`, or every page under it, and returns how many there were. */
static int check_pages(const char *path, GString *missing) {
    if (g_str_has_suffix(path, ".md")) {
        g_autofree char *text = text_of(path);
        check_text(path, text, missing);
        return 1;
    }
    int pages = 0;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        pages += check_pages(child, missing);
    }
    return pages;
}

static void all_that_the_pages_name_exists(void **state G_GNUC_UNUSED) {
    static const char *const ROOTS[] = {"README.md", "CHANGELOG.md", "docs", "scenes", "tests"};
    g_autoptr(GString) missing = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(ROOTS); i++) {
        assert_true(check_pages(ROOTS[i], missing) > 0);
    }
    assert_string_equal(missing->str, "");
}

static void what_is_missing_is_found(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) missing = g_string_new(NULL);
    check_text("docs/README.md",
               "[a](glossary.md#glossary) [b](#guides) [c](https://example.org/c) `sim/` "
               "`scenes/games/NAME` [d](gone.md) [e](glossary.md#gone) `sim/gone.c`.",
               missing);
    assert_string_equal(missing->str, "docs/README.md: (gone.md)\n"
                                      "docs/README.md: (glossary.md#gone)\n"
                                      "docs/README.md: sim/gone.c\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_that_the_pages_name_exists),
        cmocka_unit_test(what_is_missing_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
