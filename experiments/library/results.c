/* The library's calls that save results, open them, and read their figures as tables. */
#include "analysis/file/resume.h"
#include "analysis/show/show.h"
#include "experiments/library/handles.h"
#include "experiments/run/failure.h"
#include "experiments/run/tracked_payouts.h"
#include "experiments/run/recheck.h"

#include <glib/gstdio.h>
#include <math.h>

struct SagasimTable {
    Table *figures;
};

void sagasim_results_free(SagasimResults *results) {
    if (!results) return;
    if (results->record)
        record_free(results->record);
    else if (results->results)
        results_free(results->results);
    sagasim_game_free(results->game);
    g_free(results->digest);
    g_free(results);
}

Record *library_take_record(SagasimResults *results) {
    if (!results) return NULL;
    Record *record = g_steal_pointer(&results->record);
    results->results = NULL;
    sagasim_results_free(results);
    return record;
}

Results *library_take_stored(SagasimResults *results) {
    if (!results) return NULL;
    Results *stored = g_steal_pointer(&results->results);
    sagasim_results_free(results);
    return stored;
}

/* Anything but an ordinary file is left for the writer to refuse, in its own words. */
static bool may_replace(const char *path, GError **error) {
    GStatBuf status;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_stat(path, &status) || !status.st_size)
        return true;
    if (!results_are_at(path))
        return fail_input(error, "will not overwrite %s, which is not a results file", path);
    return !resumable_is_unfinished(path) ||
           fail_input(error, "will not overwrite %s, which holds a run that can be resumed", path);
}

SagasimStatus sagasim_save(Sagasim *sagasim, const SagasimResults *results, const char *path) {
    GError *error = NULL;
    if (!results->record) {
        fail_input(&error, "these results came from a file; copy that file to save them again");
    } else if (may_replace(path, &error)) {
        results_find_payouts(results->results, results->results->sources);
        record_save(results->record, path, &error);
    }
    return library_finish(sagasim, error);
}

/* The warning goes to the caller's callback. Returns the results, or frees them. */
static Results *rechecked(const Sagasim *sagasim, Results *results, const char *path,
                          GError **error) {
    g_autoptr(Rows) rows = results_read_rows(path, results, error);
    if (!rows) {
        results_free(results);
        return NULL;
    }
    SagasimDiagnostic doubt = {.file = path, .message = recheck_results(results, rows), .hint = ""};
    if (sagasim->on_diagnostic) sagasim->on_diagnostic(sagasim->diagnostic_data, &doubt);
    return results;
}

SagasimStatus sagasim_open(Sagasim *sagasim, const char *path, SagasimResults **results) {
    GError *error = NULL;
    Results *stored = results_read(path, &error);
    if (stored && stored->lacks_checksums) stored = rechecked(sagasim, stored, path, &error);
    *results = stored ? g_new(SagasimResults, 1) : NULL;
    if (stored) **results = (SagasimResults){.results = stored};
    return library_finish(sagasim, error);
}

int64_t sagasim_games(const SagasimResults *results) {
    return (int64_t)tally_games(results->results->tally);
}

/* Most commands never ask for the digest, so it is worked out at the first call and kept. */
const char *sagasim_digest(const SagasimResults *results) {
    if (!results->digest) ((SagasimResults *)results)->digest = results_digest(results->results);
    return results->digest;
}

SagasimStatus sagasim_table(Sagasim *sagasim, const SagasimResults *results, const char *topic,
                            SagasimTable **table) {
    *table = NULL;
    GError *error = NULL;
    int index = 0;
    while (TOPIC_NAMES[index] && !g_str_equal(TOPIC_NAMES[index], topic)) index++;
    if (TOPIC_NAMES[index]) {
        if (index == TOPIC_ECONOMY || index == TOPIC_GENERATIONS)
            results_find_payouts(results->results, results->results->sources);
        *table = g_new(SagasimTable, 1);
        (*table)->figures = show_table(results->results, (Topic)index);
    } else {
        g_autofree char *topics = g_strjoinv(", ", (char **)TOPIC_NAMES);
        fail_input(&error, "there is no topic named \"%s\"; the topics are %s", topic, topics);
    }
    return library_finish(sagasim, error);
}

void sagasim_table_free(SagasimTable *table) {
    if (!table) return;
    table_free(table->figures);
    g_free(table);
}

int sagasim_rows(const SagasimTable *table) { return table_rows(table->figures); }

const char *sagasim_column(const SagasimTable *table, int index) {
    const Table *figures = table->figures;
    return index >= 0 && index < figures->column_count ? figures->columns[index].key : NULL;
}

/* Whether the table has that cell, and it holds text or a number as the caller expects. */
static bool has_cell(const Table *figures, int row, const char *key, bool wants_text) {
    int column = table_column(figures, key);
    if (column < 0 || row < 0 || row >= table_rows(figures)) return false;
    ColumnType type = figures->columns[column].type;
    return wants_text == (type == COLUMN_TEXT || type == COLUMN_FIGURE || type == COLUMN_LIST);
}

double sagasim_number(const SagasimTable *table, int row, const char *column) {
    const Table *figures = table->figures;
    return has_cell(figures, row, column, false) ? table_number(figures, row, column) : NAN;
}

const char *sagasim_text(const SagasimTable *table, int row, const char *column) {
    const Table *figures = table->figures;
    return has_cell(figures, row, column, true) ? table_text(figures, row, column) : NULL;
}
