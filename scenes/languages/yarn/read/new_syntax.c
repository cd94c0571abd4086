/* Decides what becomes of the syntax that came with Yarn Spinner 3, and notes each use as evidence
 * of the version. */
#include "scenes/languages/yarn/read/reader.h"

bool yarn_needs_3(YarnReader *r, Place place, const char *what) {
    r->project->needs = YARN_3_0;
    if (r->project->versions.range.newest >= YARN_3_0) return true;
    diagnose_error(r->ast->diagnostics, place, "%s needs Yarn Spinner 3", what);
    diagnose_hint(r->ast->diagnostics, "The game has %s.",
                  yarn_versions_words(r->ast, &r->project->versions));
    return false;
}

bool yarn_reads_as_3(YarnReader *r, Place place, YarnSignOf3 sign, const char *in_2) {
    YarnProject *project = r->project;
    if (sign == YARN_SHOWS_3 || (sign == YARN_SHOWS_3_IF_ALLOWED && project->file_version != 2))
        project->needs = YARN_3_0;
    if (yarn_since(r->ast, &project->versions, YARN_3_0, place, in_2)) return true;
    diagnose_warning(r->ast->diagnostics, place, "in Yarn Spinner 2, %s", in_2);
    diagnose_hint(r->ast->diagnostics, "The game has %s.",
                  yarn_versions_words(r->ast, &project->versions));
    return false;
}
