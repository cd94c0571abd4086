/* Compiles a game from strings, plays a batch in memory and compares two such batches, without
 * starting the program. */
#include "tests/support/played.h"

#include "scenes/compile.h"
#include "sim/batch/batch.h"
#include "tests/support/support.h"

#include <string.h>

static bool keep_rows(void *context, int64_t played G_GNUC_UNUSED, const Rows *rows) {
    Rows *all = context;
    size_t tracked = (size_t)all->tracked_count, seen = (size_t)all->seen_bytes;
    for (int32_t row = 0; rows && row < rows->count; row++) {
        int32_t to = all->count++;
        all->game[to] = rows->game[row];
        all->outcome[to] = rows->outcome[row];
        for (size_t i = 0; i < tracked; i++)
            all->finals[to * tracked + i] = rows->finals[row * tracked + i];
        memcpy(all->seen + to * seen, rows->seen + row * seen, seen);
    }
    return true;
}

static Options *options_of(Playing playing) {
    Options *options = options_new();
    if (playing.games) options->games = playing.games;
    if (playing.seed) options->seed = playing.seed;
    if (playing.career) options->career = playing.career;
    if (playing.set) g_ptr_array_add(options->set, g_strdup(playing.set));
    if (playing.chooser) {
        g_free(options->chooser);
        options->chooser = g_strdup(playing.chooser);
    }
    options->turns = playing.turns;
    options->given = g_strdup(playing.given);
    return options;
}

Played *played_new(Playing playing) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    sources_add(sources, SOURCE_GAME, "game.yaml", "game.yaml", playing.manifest);
    if (playing.second_script)
        sources_add(sources, SOURCE_GAME, "more.osl", "more.osl", playing.second_script);
    sources_add(sources, SOURCE_GAME, "story.osl", "story.osl", playing.script);
    Options *options = options_of(playing);
    Program *program = compile_game(sources, options, FOR_COUNTING, diagnostics);
    if (!program) {
        diagnostics_print(diagnostics, sources, 0, stderr);
        fail_msg("the game has errors");
        return NULL;
    }
    g_autoptr(Chooser) chooser = chooser_new(program);
    Rows *rows = rows_new(program->catalog, (int32_t)options->games);
    Batch batch = {program, options, chooser, 1, .on_progress = keep_rows, .context = rows};
    Played played = {{.options = options,
                      .catalog = program->catalog,
                      .tally = batch_play(&batch),
                      .content_digest = sources_digest(sources)},
                     rows,
                     program};
    return g_memdup2(&played, sizeof played);
}

void played_free(Played *played) {
    options_free(played->results.options);
    tally_free(played->results.tally);
    g_free(played->results.content_digest);
    rows_free(played->rows);
    program_free(played->program);
    g_free(played);
}

Comparison *played_compare(const Played *old, const Played *new) {
    Comparison *comparison = compare_results(&old->results, old->rows, &new->results, new->rows,
                                             (CompareSettings){.alpha = 0.05}, NULL);
    assert_non_null(comparison);
    return comparison;
}

Comparison *playing_compare(Playing old, Playing new) {
    g_autoptr(Played) was = played_new(old);
    g_autoptr(Played) is = played_new(new);
    return played_compare(was, is);
}

const Change *change_named(const Comparison *comparison, Aspect measure, const char *name) {
    for (guint i = 0; i < comparison->changes->len; i++) {
        const Change *change = &g_array_index(comparison->changes, Change, i);
        if (change->measure == measure && g_str_equal(change->name, name)) return change;
    }
    return NULL;
}
