/* Writes line coverage in the tracefile format of lcov's geninfo(1). Every count is a number of
 * games. */
#include "analysis/show/lcov.h"

#include "analysis/show/line_coverage.h"
#include "analysis/show/wording.h"
#include "model/util/diagnostics.h"
#include "model/util/path.h"

#include <inttypes.h>
#include <string.h>

/* The format asks for an absolute path, and results hold the one that `run` was given. That run
 * most likely started in this folder or in the one that has its results. The caller frees it. */
static char *absolute_path(const CoveredFile *file, const char *results_path) {
    const char *stored = file->source ? file->source->path : file->name;
    g_autofree char *results = path_absolute(results_path);
    g_autofree char *folder = path_folder(results);
    g_autofree char *here = path_absolute(stored);
    if (path_is_on_other_share(folder, stored)) return g_steal_pointer(&here);
    g_autofree char *beside = path_absolute_from(folder, stored);
    bool is_beside =
        !g_file_test(here, G_FILE_TEST_IS_REGULAR) && g_file_test(beside, G_FILE_TEST_IS_REGULAR);
    return is_beside ? g_steal_pointer(&beside) : g_steal_pointer(&here);
}

/* A response is a branch that is taken when it is chosen. Variants, and passages that share a line,
 * are branches too, so that an editor marks a line of which only a part is read. */
static void print_branches(const CoveredFile *file, const Tally *tally, FILE *out) {
    const CoveredText *texts = (const CoveredText *)(const void *)file->texts->data;
    int found = 0, hit = 0;
    for (guint first = 0, next = 0; first < file->texts->len; first = next) {
        int32_t line = texts[first].item->line;
        bool is_read = false;
        for (; next < file->texts->len && texts[next].item->line == line; next++)
            is_read |= texts[next].games > 0;
        if (line < 1 || (next == first + 1 && texts[first].kind == ITEM_PASSAGE)) continue;
        for (guint i = first; i < next; i++) {
            uint64_t games =
                texts[i].kind == ITEM_RESPONSE
                    ? tally_count(tally, texts[i].item->counter + RESPONSE_CHOSEN).games
                    : texts[i].games;
            fprintf(out, "BRDA:%d,0,%u,", line, i - first);
            if (is_read)
                fprintf(out, "%" PRIu64 "\n", games);
            else
                fputs("-\n", out);
            found++;
            hit += games > 0;
        }
    }
    fprintf(out, "BRF:%d\nBRH:%d\n", found, hit);
}

static void print_lines(const CoveredFile *file, FILE *out) {
    guint hit = 0;
    for (guint i = 0; i < file->lines->len; i++) {
        CoveredLine line = g_array_index(file->lines, CoveredLine, i);
        fprintf(out, "DA:%d,%" PRIu64 "\n", line.line, line.games);
        hit += line.games > 0;
    }
    fprintf(out, "LH:%u\nLF:%u\n", hit, file->lines->len);
}

bool lcov_print(const Results *results, const char *path, FILE *out, FILE *warnings,
                GError **error) {
    g_autoptr(GPtrArray) files = line_coverage(results);
    g_autofree char *first_missing = NULL;
    int printed = 0, missing = 0;
    for (guint i = 0; i < files->len; i++) {
        const CoveredFile *file = files->pdata[i];
        if (file->is_built_in || !file->lines->len) continue;
        /* The format has no way to write a line end in a path. */
        g_autofree char *absolute = g_strdelimit(absolute_path(file, path), "\r\n", '?');
        fprintf(out, "%sSF:%s\n", printed++ ? "" : "TN:\n", absolute);
        print_branches(file, results->tally, out);
        print_lines(file, out);
        fputs("end_of_record\n", out);
        if (!g_file_test(absolute, G_FILE_TEST_IS_REGULAR) && !missing++)
            first_missing = g_steal_pointer(&absolute);
    }
    if (missing)
        print_safely(warnings, "sagasim: warning: cannot find %s%s. Give this command in %s.",
                     first_missing, missing > 1 ? " and other scripts" : "",
                     results->sources ? "the folder where the games were run"
                                      : "the game's folder");
    if (!printed)
        g_set_error(error, SAGASIM_ERROR, FAILURE_INPUT,
                    "--lcov needs text with line numbers, and this game has none. An ink export "
                    "gets them from its .ink source");
    return printed;
}
