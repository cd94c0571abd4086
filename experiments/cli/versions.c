/* Loads or plays the two sides of a comparison. Both are given the same seed and number of games
 * where possible, so that their games can be compared in pairs. */
#include "experiments/cli/versions.h"

#include "analysis/show/wording.h"
#include "experiments/cli/experiment.h"
#include "experiments/cli/stored.h"
#include "experiments/run/record.h"
#include "experiments/run/git.h"
#include "experiments/run/workspace.h"

void version_clear(Version *version) {
    g_free(version->revision);
    g_free(version->commit);
    g_clear_pointer(&version->arguments, arguments_free);
    g_clear_pointer(&version->content, sagasim_game_free);
    g_clear_pointer(&version->options, options_free);
    g_clear_pointer(&version->results, results_free);
    g_clear_pointer(&version->rows, rows_free);
    g_free(version->label);
    g_free(version->settings);
    g_free(version->replay);
}

static const char *target_of(const Version *version) {
    return arguments_operand(version->arguments, 0);
}

static bool read_results(Version *version, const char *path, GError **error) {
    version->results = stored_open(path, error);
    if (!version->results) return false;
    if (shard_is_part(version->results->extent.shard))
        return fail_input(error, "%s is one part of a batch; join the parts with `merge` first",
                          path);
    version->rows = results_read_rows(path, version->results, error);
    return !*error;
}

bool version_open(Version *version, const char *path, bool in_git, const Arguments *typed,
                  GError **error) {
    version->path = path;
    version->arguments = arguments_read((char *const[]){NULL}, NULL, error);
    g_ptr_array_add(version->arguments->operands, (char *)path);
    g_array_append_vals(version->arguments->given, typed->given->data, typed->given->len);
    if (!experiment_apply(version->arguments, &COMMAND_COMPARE, COMMANDS, error)) return false;
    version->is_experiment = target_of(version) != path;
    version->is_game = in_git || version->is_experiment || content_is_at(path);
    if (in_git && g_str_has_suffix(path, ".h5"))
        return fail_input(error, "--git takes a game, and %s is a results file", path);
    return version->is_game || read_results(version, path, error);
}

/* Options as flags */

static bool is_for_pairing(const Flag *flag) { return flag == &FLAG_GAMES || flag == &FLAG_SEED; }

/* So that the games pair, one version takes its seed and size from the other; and a plain game
 * takes everything from a results file. They go before its own flags, which therefore win. */
static bool borrow_options(Version *version, const Version *other, GError **error) {
    g_autoptr(Options) asked = flags_options(other->arguments);
    g_autoptr(GArray) settings = flags_of_options(other->is_game ? asked : other->results->options);
    bool takes_all = !other->is_game && !version->is_experiment;
    guint added = 0;
    for (guint i = 0; i < settings->len; i++) {
        const GivenFlag *setting = &g_array_index(settings, GivenFlag, i);
        if (!takes_all && !is_for_pairing(setting->flag)) continue;
        Given given = {setting->flag,
                       g_string_chunk_insert(version->arguments->strings, setting->text), 0,
                       NOWHERE};
        if (!arguments_insert(version->arguments, added++, given, setting->flag->name, error))
            return false;
    }
    return true;
}

/* Playing */

static bool refuse_playing_flags(const Arguments *arguments, GError **error) {
    const Flag *unfit = flags_batch_given(arguments, &FLAG_THREADS, NULL);
    if (unfit)
        return fail_input(error,
                          "results keep the options that made them; to use --%s, give a game",
                          unfit->name);
    return true;
}

static bool load(Version *version, const Version *other, Warnings warnings, GError **error) {
    if (!version->is_game) return true;
    if (!borrow_options(version, other, error)) return false;
    const Options *options = version->options = flags_options(version->arguments);
    const char *game = target_of(version);
    version->content = version->revision
                           ? git_load_revision(version->revision, game, options, FOR_COUNTING,
                                               &version->commit, error)
                           : content_load(game, options, FOR_COUNTING, warnings, error);
    return version->content;
}

/* The results are written to a file and read back, so that a game and its saved results cannot
 * compare differently. */
static bool play(Version *version, GError **error) {
    if (!version->is_game) return true;
    g_autoptr(Workspace) workspace = workspace_new(error);
    if (!workspace) return false;
    g_autofree char *path = workspace_path(workspace, "results.h5");
    Recording recording = {.path = path,
                           .threads = (int)arguments_number(version->arguments, &FLAG_THREADS),
                           .without_sources = true};
    g_autoptr(Record) record = record_batch(version->content, recording, error);
    return record && read_results(version, path, error);
}

bool versions_play(Version *old, Version *new, GError **error) {
    if (!old->is_game && !new->is_game) return refuse_playing_flags(new->arguments, error);
    return load(old, new, WITHOUT_WARNINGS, error) && load(new, old, WITH_WARNINGS, error) &&
           play(old, error) && play(new, error);
}

/* Naming */

Side version_side(Version *version) {
    g_autofree char *target = g_utf8_make_valid(target_of(version), -1), *word = shell_word(target);
    GString *command = g_string_new("sagasim replay "), *rest = g_string_new(NULL);
    g_string_append(command, word);
    if (version->commit) g_string_append_printf(command, " --git %s", version->commit);
    if (!version->is_game && !version->results->sources)
        g_string_append(command, " --sources GAME");

    g_autoptr(GArray) settings = flags_of_options(version->results->options);
    for (guint i = 0; i < settings->len; i++) {
        const GivenFlag *setting = &g_array_index(settings, GivenFlag, i);
        const Flag *flag = setting->flag;
        if (version->is_game && flag != &FLAG_GAMES) flags_append(command, flag, setting->text);
        if (!is_for_pairing(flag) && flag != &FLAG_CHOOSER && flag != &FLAG_TRACK)
            g_string_append_printf(rest, ", %s %s", flag->name, setting->text);
    }
    g_autofree char *path = g_utf8_make_valid(version->path, -1);
    version->label = g_strconcat(path, version->revision ? " at " : NULL, version->revision, NULL);
    version->settings = g_string_free(rest, FALSE);
    version->replay = g_string_free(command, FALSE);
    return (Side){version->label, version->results, version->settings, version->replay};
}
