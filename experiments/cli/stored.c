#include "experiments/cli/stored.h"

#include "experiments/cli/terminal.h"
#include "experiments/failure.h"
#include "experiments/content.h"

Results *stored_results(const char *path, GError **error) {
    if (!content_is_at(path)) return results_read(path, error);
    g_autofree char *word = shell_word(path);
    fail_input(error, "%s is not a results file; if it is a game, `sagasim run %s` makes one", path,
               word);
    return NULL;
}
