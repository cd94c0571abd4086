/* Writes judged expectations as a JUnit XML report, with one test case for each. */
#include "experiments/run/junit.h"

#include "analysis/file/authorship.h"
#include "analysis/file/atomic_file.h"
#include "experiments/run/failure.h"
#include "model/util/path.h"
#include "model/util/text.h"

#include <string.h>

bool junit_may_write(const char *path, const char *results_path, GError **error) {
    g_autofree char *folder = path_folder(path);
    if (path_same(path, results_path))
        return fail_input(error, "the results go to %s; give --junit another name", path);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail_input(error, "cannot write %s: there is no folder %s", path, folder);
    return authorship_may_replace(path, WORK_JUNIT, error) && output_claim(path, error);
}

/* XML has no way to write control codes, or the last two code points of the first plane. */
static char *escaped(const char *text) {
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) allowed = g_string_new(printable);
    g_string_replace(allowed, "\xEF\xBF\xBE", "?", 0);
    g_string_replace(allowed, "\xEF\xBF\xBF", "?", 0);
    return g_markup_escape_text(allowed->str, -1);
}

static void add_case(GString *xml, const char *suite, const Expectation *one, bool passes,
                     double seconds) {
    g_autofree char *name = escaped(one->text), *finding = escaped(one->finding);
    const char *lead = one->status == EXPECTATION_UNDECIDED ? "undecided: " : "";
    g_string_append_printf(xml, "    <testcase time=\"%.3f\" classname=\"%s\" name=\"%s\">\n",
                           seconds, suite, name);
    if (one->status == EXPECTATION_MET)
        g_string_append_printf(xml, "      <system-out>%s</system-out>\n", finding);
    else if (!passes) /* some systems show only the body */
        g_string_append_printf(xml, "      <failure message=\"%s%s\">%s%s</failure>\n", lead,
                               finding, lead, finding);
    else
        g_string_append_printf(xml, "      <skipped message=\"%s\"/>\n", finding);
    g_string_append(xml, "    </testcase>\n");
}

bool junit_write(const char *path, const char *game, const Expectations *expectations,
                 double seconds, GError **error) {
    g_autofree char *suite = escaped(game);
    g_autoptr(GString) xml =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" XML_MARK "\n");
    int tests = (int)expectations->list->len, failures = expectations_not_passed(expectations);
    int skipped = tests - failures - expectations_count(expectations, EXPECTATION_MET);
    g_string_append_printf(xml,
                           "<testsuites time=\"%.3f\">\n  <testsuite name=\"%s\" tests=\"%d\" "
                           "failures=\"%d\" errors=\"0\" skipped=\"%d\" time=\"%.3f\">\n",
                           seconds, suite, tests, failures, skipped, seconds);
    for (int i = 0; i < tests; i++) {
        const Expectation *one = &g_array_index(expectations->list, Expectation, i);
        add_case(xml, suite, one, expectation_passes(expectations, one), seconds / tests);
    }
    g_string_append(xml, "  </testsuite>\n</testsuites>\n");
    return output_write(path, xml->str, xml->len, error);
}
