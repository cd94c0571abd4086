/* Claims a study's page before its games are played, and writes it afterwards. */
#include "experiments/cli/study_page.h"

#include "analysis/show/wording.h"
#include "experiments/cli/command.h"
#include "model/util/path.h"

const Flag FLAG_PAGE = {"html", "PAGE", "Also write an HTML page, with charts",
                        .takes = TAKES_PATH};

bool study_page_claim(const Arguments *arguments, const char *output, GError **error) {
    const char *path = arguments_text(arguments, &FLAG_PAGE);
    if (!path) return true;
    if (output && path_same(path, output))
        return fail_input(error, "--html and --output both name %s; give the page another name",
                          path);
    return page_may_write(path, error);
}

bool study_page_write(const Page *page, const char *path, GError **error) {
    if (!page_write(page, path, error)) return false;
    if (page_chart_error(page))
        print_safely(stderr, "sagasim: warning: charts were left out: %s", page_chart_error(page));
    return true;
}
