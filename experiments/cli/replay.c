/* `replay`: prints one game of a batch, from its results file or from the game itself. It also
 * replays a route that `reach` saved. */
#include "experiments/cli/choices.h"
#include "experiments/cli/replay_json.h"
#include "experiments/cli/command.h"
#include "experiments/cli/replay_log.h"
#include "experiments/cli/replay_way.h"
#include "experiments/cli/stored.h"
#include "experiments/cli/transcript.h"
#include "experiments/reach/route_file.h"
#include "experiments/run/record.h"
#include "experiments/run/git.h"
#include "model/program/scheme.h"
#include "model/tally/trapped.h"

static const Flag FLAG_SCENE = {"scene", "NAME", "The first game that saw this scene",
                                .takes = TAKES_TEXT};
static const Flag FLAG_SOURCES = {"sources", "GAME",
                                  "The scripts, for a way or for results made with --no-sources",
                                  .takes = TAKES_PATH};
static const Flag FLAG_GIT = {"git", "REV", "The game as it was at this git revision",
                              .takes = TAKES_TEXT};
static const Flag FLAG_CHOICES = {"choices", NULL, "Print its choices as a chooser file",
                                  .takes = TAKES_NOTHING};

static const Flag FLAG_LOG = {"log", NULL, "Print its choices as a playtest log; with -n, N games'",
                              .takes = TAKES_NOTHING};

/* How many games --log prints, from --game on. */
static int64_t games_to_log(const Arguments *arguments) {
    bool many = arguments_have(arguments, &FLAG_LOG) && arguments_have(arguments, &FLAG_GAMES) &&
                !arguments_have(arguments, &FLAG_SCENE);
    return many ? (int64_t)arguments_number(arguments, &FLAG_GAMES) : 1;
}

static void tell(const Arguments *arguments, const Content *content, int64_t number) {
    if (arguments_have(arguments, &FLAG_LOG))
        replay_log_print(content, number, games_to_log(arguments),
                         arguments_have(arguments, &FLAG_JSON));
    else if (arguments_have(arguments, &FLAG_JSON))
        print_answer(replay_json_of(content, number, NULL));
    else if (arguments_have(arguments, &FLAG_CHOICES))
        choices_print(content, number);
    else
        transcript_print(content, number, NULL);
}

static bool find_first_to_see(const Results *results, const char *name, int64_t *number,
                              GError **error) {
    int32_t index = content_find_scene(results->catalog, name, error);
    if (index < 0) return false;
    const Item *scene = catalog_item(results->catalog, ITEM_SCENE, index);
    *number = results->tally->first_game[scene->counter + SCENE_RUNS];
    return *number != NO_GAME || fail_input(error, "none of the %" G_GUINT64_FORMAT " games saw %s",
                                            tally_games(results->tally), scene->id);
}

/* From a results file */

/* --track is the only option that cannot change which game is played. */
static bool keeps_stored_options(const Arguments *arguments, GError **error) {
    const Flag *unfit = flags_batch_given(
        arguments, &FLAG_TRACK, arguments_have(arguments, &FLAG_LOG) ? &FLAG_GAMES : NULL);
    if (unfit)
        return fail_input(error,
                          "results replay with the options that made them; to use --%s, give "
                          "the game instead of the results",
                          unfit->name);
    return true;
}

static bool find_number(const Arguments *arguments, const Results *results, int64_t *number,
                        GError **error) {
    const char *scene = arguments_text(arguments, &FLAG_SCENE);
    if (scene) return find_first_to_see(results, scene, number, error);
    *number = (int64_t)arguments_number(arguments, &FLAG_GAME);
    int64_t games = (int64_t)(tally_games(results->tally) + results->tally->passed_over);
    int64_t last = *number + games_to_log(arguments) - 1;
    return last < games || fail_input(error,
                                      "there is no game %" G_GINT64_FORMAT
                                      "; this batch's games are 0 to %" G_GINT64_FORMAT,
                                      last, games - 1);
}

static Content *stored_content(const Arguments *arguments, Results *results, GError **error) {
    const char *path = arguments_text(arguments, &FLAG_SOURCES);
    if (!path && results->sources)
        return content_restore(g_steal_pointer(&results->sources), results->options, FOR_NARRATING,
                               error);
    if (!path) {
        fail_input(error, "these results were made with --no-sources; add --sources GAME");
        return NULL;
    }
    g_autoptr(Content) content =
        content_load(path, results->options, FOR_NARRATING, WITHOUT_WARNINGS, error);
    if (!content) return NULL;
    if (!g_str_equal(content->program->catalog->chooser_digest, results->catalog->chooser_digest)) {
        fail_input(error, "the chooser's files have changed since they made these results");
        return NULL;
    }
    g_autofree char *digest = sources_digest(content->sources);
    if (g_str_equal(digest, results->content_digest)) return g_steal_pointer(&content);
    fail_input(error, "%s is not the content that made these results, or has changed since", path);
    return NULL;
}

static bool replay_results(const Arguments *arguments, const char *path, GError **error) {
    g_autoptr(Results) results = stored_results(path, error);
    if (!results || !keeps_stored_options(arguments, error)) return false;
    if (!scheme_adopt(results->options, results->random_scheme))
        return fail_input(
            error,
            "%s was played with the random scheme \"%s\", and this sagasim has \"%s\", "
            "so it would tell another game; use the version that made it",
            path, results->random_scheme, RANDOM_SCHEME);
    int64_t number = 0;
    if (!find_number(arguments, results, &number, error)) return false;
    results->options->traps_from = tally_first_trapped(results->tally);
    arguments_collect(arguments, &FLAG_TRACK, results->options->track);
    g_autoptr(Content) content = stored_content(arguments, results, error);
    if (content) tell(arguments, content, number);
    return content;
}

/* From a game */

static Content *load_game(const Arguments *arguments, const char *path, const Options *options,
                          Purpose purpose, Warnings warnings, GError **error) {
    const char *revision = arguments_text(arguments, &FLAG_GIT);
    return revision ? git_load_revision(revision, path, options, purpose, NULL, error)
                    : content_load(path, options, purpose, warnings, error);
}

static bool search_batch(const Arguments *arguments, const char *path, const Options *options,
                         int64_t *number, GError **error) {
    const char *scene = arguments_text(arguments, &FLAG_SCENE);
    g_autoptr(Content) content =
        load_game(arguments, path, options, FOR_COUNTING, WITHOUT_WARNINGS, error);
    if (!content || content_find_scene(content->program->catalog, scene, error) < 0) return false;
    Recording recording = {.threads = (int)arguments_number(arguments, &FLAG_THREADS)};
    g_autoptr(Record) record = record_batch(content, recording, error);
    return record && find_first_to_see(&record->results, scene, number, error);
}

static bool replay_game(const Arguments *arguments, const char *path, GError **error) {
    if (arguments_have(arguments, &FLAG_SOURCES))
        return fail_input(error, "--sources goes with a results file, and %s is a game", path);
    g_autoptr(Options) options = flags_options(arguments);
    g_autoptr(Content) content =
        load_game(arguments, path, options, FOR_NARRATING, WITH_WARNINGS, error);
    if (!content) return false;
    int64_t number = (int64_t)arguments_number(arguments, &FLAG_GAME);
    if (arguments_have(arguments, &FLAG_SCENE) &&
        !search_batch(arguments, path, options, &number, error))
        return false;
    tell(arguments, content, number);
    return true;
}

/* From a way's file */

static bool replay_way_file(const Arguments *arguments, GError **error) {
    for (const Flag *const *flag = (const Flag *const[]){&FLAG_GAME, &FLAG_SCENE, &FLAG_CHOICES,
                                                         &FLAG_LOG, BATCH_FLAGS, NULL};
         *flag; flag++)
        if (*flag != &FLAG_TRACK && arguments_have(arguments, *flag))
            return fail_input(error, "a way is one game with its own options, so takes no --%s",
                              (*flag)->name);
    return replay_way(arguments, arguments_text(arguments, &FLAG_SOURCES),
                      arguments_text(arguments, &FLAG_GIT), error);
}

static bool replay(const Arguments *arguments, GError **error) {
    const char *path = arguments_operand(arguments, 0);
    if (route_file_is_at(path)) return replay_way_file(arguments, error);
    if (!arguments_exclude(arguments, &FLAG_GAME, &FLAG_SCENE, error)) return false;
    if (!arguments_exclude(arguments, &FLAG_CHOICES, &FLAG_JSON, error)) return false;
    if (!arguments_exclude(arguments, &FLAG_CHOICES, &FLAG_LOG, error)) return false;
    bool is_game = content_is_at(path) || arguments_have(arguments, &FLAG_GIT);
    return is_game ? replay_game(arguments, path, error) : replay_results(arguments, path, error);
}

const Command COMMAND_REPLAY = {
    .name = "replay",
    .operands = {"FILE|GAME"},
    .summary = "Tell the story of one game from a batch",
    .about = "Tells one game of a batch: its text, choices, tests, tracked values and outcome.\n"
             "A results FILE holds its scripts and options, so it replays as it was played\n"
             "even after the game has changed; only --track can be added. A GAME is played as\n"
             "it is now, with the flags of `run`. A FILE.way that `reach` saved is played on\n"
             "its game as that is now, and is refused if it no longer leads where it did.\n",
    .examples = "  sagasim replay ferry.h5 --game 17\n"
                "  sagasim replay ferry.h5 --scene scene_5Queen --track fare\n"
                "  sagasim replay ferry --seed 4 --json\n",
    .flags = (const Flag *const[]){&FLAG_GAME, &FLAG_SCENE, &FLAG_SOURCES, &FLAG_GIT, &FLAG_CHOICES,
                                   &FLAG_LOG, &FLAG_JSON, BATCH_FLAGS, NULL},
    .run = replay,
};
