/* The page that a study writes beside its answer. */
#pragma once

#include "analysis/report/page.h"
#include "experiments/cli/arguments.h"

/* --html, for a command whose --output is not a page. */
extern const Flag FLAG_PAGE;

/* Claims the path that FLAG_PAGE gives, if it was given. `output` is NULL, or the command's other
 * file, which must not be the same. */
bool study_page_claim(const Arguments *arguments, const char *output, GError **error);
/* As page_write, with a warning if charts were left out. */
bool study_page_write(const Page *page, const char *path, GError **error);
