/* Differential testing: plays one game on both engines, on several threads and as replays, and
 * compares what they give with each other and with the prover. */
#include "tests/support/agreement.h"

#include "analysis/file/results.h"
#include "scenes/compile.h"
#include "scenes/check/proof/proof.h"
#include "sim/batch/batch.h"
#include "sim/players/narrate.h"
#include "tests/support/soundness.h"

#include <math.h>
#include <string.h>

typedef struct {
    Tally *tally;
    GPtrArray *games; /* each in words */
    char *digest;
} Record;

static void record_clear(Record *record) {
    tally_free(record->tally);
    g_ptr_array_unref(record->games);
    g_free(record->digest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Record, record_clear)

static char *game_in_words(const Catalog *catalog, const NarrationEnd *end) {
    GString *words = g_string_new(NULL);
    g_string_printf(words, "%d turns, %d choices, persona %d, finals", end->turns, end->choices,
                    end->persona);
    for (guint i = 0; i < catalog->tracked->len; i++)
        g_string_append_printf(words, " %.17g", isnan(end->finals[i]) ? NAN : end->finals[i] + 0.0);
    return g_string_free(words, FALSE);
}

typedef struct {
    const Catalog *catalog;
    GPtrArray *games;
    GArray *outcomes;
} Keeper;

static bool keep_rows(void *context, int64_t played G_GNUC_UNUSED, const Rows *rows) {
    Keeper *keeper = context;
    for (int32_t row = 0; row < rows->count; row++) {
        NarrationEnd end = {.turns = rows->turns[row],
                            .choices = rows->choices[row],
                            .persona = rows->persona[row],
                            .finals = rows->finals + (ptrdiff_t)row * rows->tracked_count};
        g_ptr_array_add(keeper->games, game_in_words(keeper->catalog, &end));
        g_array_append_val(keeper->outcomes, rows->outcome[row]);
    }
    return true;
}

static char *with_outcome(char *words, OutcomeKind kind, const char *name) {
    char *whole = g_strdup_printf("%s \"%s\", %s", OUTCOME_KIND_NAMES[kind], name, words);
    g_free(words);
    return whole;
}

static Record record_batch(const Program *program, const Options *options, int threads) {
    g_autoptr(Chooser) chooser = chooser_new(program);
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(int32_t));
    Keeper keeper = {program->catalog, g_ptr_array_new_with_free_func(g_free), outcomes};
    Batch batch = {program,           options, chooser, threads, .on_progress = keep_rows,
                   .context = &keeper};
    Tally *tally = batch_play(&batch);
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome =
            &g_array_index(tally->outcomes, Outcome, g_array_index(outcomes, int32_t, i));
        keeper.games->pdata[i] = with_outcome(keeper.games->pdata[i], outcome->kind, outcome->name);
    }
    Results results = {.options = (Options *)options, .catalog = program->catalog, .tally = tally};
    return (Record){tally, keeper.games, results_digest(&results)};
}

static char *difference(const Record *fast, guint game, const char *other, const char *how) {
    const char *first = fast->games->pdata[game];
    if (g_str_equal(first, other)) return NULL;
    return g_strdup_printf("game %u differs %s:\n  %s\n  %s", game, how, first, other);
}

static char *batch_fault(const Record *fast, const Program *program, const Options *options,
                         int threads, const char *how) {
    g_auto(Record) other = record_batch(program, options, threads);
    char *fault = NULL;
    for (guint game = 0; !fault && game < MIN(fast->games->len, other.games->len); game++)
        fault = difference(fast, game, other.games->pdata[game], how);
    if (fault || g_str_equal(fast->digest, other.digest)) return fault;
    return g_strdup_printf("the digest differs %s", how);
}

static void hear(void *context, const StoryEvent *told) {
    if (told->text && !g_utf8_validate(told->text, -1, NULL)) *(bool *)context = true;
}

static int32_t take_pick(void *context G_GNUC_UNUSED, const ShownMenu *menu) { return menu->pick; }

static char *replay_fault(const Record *fast, const Program *program, const Options *options,
                          guint game) {
    g_autoptr(Chooser) chooser = chooser_new(program);
    bool garbled = false;
    NarrationEnd end =
        narrate_game(program, options, chooser, game, &(Listener){hear, take_pick, &garbled, NULL});
    g_autofree char *words =
        with_outcome(game_in_words(program->catalog, &end), end.kind, end.name);
    g_free(end.finals);
    if (garbled) return g_strdup_printf("game %u tells text that is not UTF-8", game);
    return difference(fast, game, words, "in its replay");
}

/* Compiling adds files, so each compiling has a copy. Its messages are printed to nowhere, since
 * they quote the text by their places. */
static Program *compiled(const Sources *sources, const Options *options, Purpose purpose,
                         Diagnostics *diagnostics) {
    g_autoptr(Sources) copy = sources_new();
    for (int32_t file = 0; file < sources_count(sources); file++) {
        const Source *source = sources_at(sources, file);
        sources_add(copy, source->kind, source->name, source->path, source->text);
    }
    g_autoptr(Diagnostics) own = diagnostics ? NULL : diagnostics_new();
    Diagnostics *said = diagnostics ? diagnostics : own;
    Program *program = compile_game(copy, options, purpose, said);
    if (program && purpose == FOR_PROVING) proofs_warn(program, copy, said);
    char *printed = NULL;
    size_t length = 0;
    FILE *nowhere = open_memstream(&printed, &length);
    diagnostics_print(said, copy, G_MAXINT, nowhere);
    fclose(nowhere);
    free(printed);
    return program;
}

static void count_games(const Tally *tally, Totals *totals) {
    totals->accepted++;
    totals->games += (int64_t)tally_games(tally);
    totals->choices += (int64_t)tally_choices(tally);
    for (guint i = 0; i < tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(tally->outcomes, Outcome, i);
        if (outcome->kind >= OUTCOME_FAULT) totals->broken += (int64_t)outcome_games(outcome);
    }
}

char *agreement_fault(const Sources *sources, const Options *options, Scrutiny scrutiny,
                      Diagnostics *diagnostics, Totals *totals) {
    g_autoptr(Program) program = compiled(sources, options, FOR_COUNTING, diagnostics);
    if (!program) return diagnostics->errors ? NULL : g_strdup("it is refused with no error");
    g_auto(Record) fast = record_batch(program, options, 1);
    count_games(fast.tally, totals);

    Options plainly = *options;
    plainly.engine = ENGINE_PLAIN;
    g_autoptr(Program) plain = compiled(sources, &plainly, FOR_COUNTING, NULL);
    g_autoptr(Program) told = compiled(sources, options, FOR_NARRATING, NULL);
    if (!told || !plain) return g_strdup("it compiles for one purpose and not another");

    char *fault = batch_fault(&fast, plain, &plainly, 1, "on the plain engine");
    if (!fault && scrutiny.threads > 1)
        fault = batch_fault(&fast, program, options, scrutiny.threads, "on more threads");
    for (guint game = 0; !fault && game < MIN((guint)scrutiny.replays, fast.games->len); game++)
        fault = replay_fault(&fast, told, options, game);
    if (fault || scrutiny.skips_proofs) return fault;
    g_autoptr(Program) proving = compiled(sources, options, FOR_PROVING, NULL);
    return proving ? soundness_fault(proving, fast.tally, NULL)
                   : g_strdup("it does not compile for proving");
}
