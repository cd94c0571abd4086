/* `foretell`: the earliest signs of each ending, and the point from which games are settled. */
#include "analysis/foretell/foretell_answer.h"
#include "analysis/foretell/signs.h"
#include "analysis/report/plots.h"
#include "experiments/cli/command.h"
#include "experiments/cli/stored.h"
#include "experiments/foretell/following.h"

static const Flag FLAG_ALL = {"all", NULL, "List every sign, at every point",
                              .takes = TAKES_NOTHING};
static const Flag FLAG_EVERY = {"every",
                                "N",
                                "Years, turns or choices between points",
                                .takes = TAKES_NUMBER,
                                .least = 1,
                                .most = 1000000};
static const Flag FLAG_FORKS = {"forks",
                                "N",
                                "Games to fork at each point",
                                .takes = TAKES_NUMBER,
                                .least = 1,
                                .most = 100000000,
                                .usual = 2000};
static const Flag FLAG_NO_GIVEN = {"given", "COND", "Refused: it would make false signs",
                                   .takes = TAKES_TEXT};
static const Flag FLAG_PLOTS = {"plots", "DIR", "Draw how games settle, in this folder",
                                .takes = TAKES_PATH};

/* The index of a word among the game's endings and then the other kinds of outcome, or -1. */
static int find_ending(const Catalog *catalog, const char *word, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_extend(names, catalog->endings, NULL, NULL);
    for (OutcomeKind kind = OUTCOME_TIME; kind <= OUTCOME_LIMIT; kind++)
        g_ptr_array_add(names, (gpointer)OUTCOME_KIND_NAMES[kind]);
    for (guint i = 0; i < names->len; i++)
        if (g_str_equal(names->pdata[i], word)) return (int)i;
    g_ptr_array_add(names, NULL);
    return word_among(word, (const char *const *)names->pdata, "ending", error);
}

static bool find_fate(const Histories *histories, int ending, int32_t *fate, GError **error) {
    const GPtrArray *endings = histories->catalog->endings;
    int past = ending - (int)endings->len;
    const char *name = past < 0 ? endings->pdata[ending] : OUTCOME_KIND_NAMES[OUTCOME_TIME + past];
    for (*fate = 0; (guint)*fate < histories->fates->len; ++*fate) {
        const Fate *known = histories_fate(histories, *fate);
        if (known->games && g_str_equal(known->name, name)) return true;
    }
    return fail_input(error,
                      "no game ended in \"%s\", so nothing can foretell it; `sagasim why` says "
                      "what keeps players from an ending",
                      name);
}

static bool draw(const Foretelling *foretelling, const char *folder, Format format,
                 GError **error) {
    g_autoptr(GPtrArray) pictures = foretelling_pictures(foretelling);
    g_autoptr(GPtrArray) paths = plots_save(pictures, folder, error);
    if (paths && paths->len && format == FORMAT_TEXT) {
        putchar('\n');
        print_safely(stdout, "Pictures are in %s.", folder);
    }
    return paths != NULL;
}

static bool study(const Arguments *arguments, const Content *content, GError **error) {
    if (content->options->given || arguments_have(arguments, &FLAG_NO_GIVEN))
        return fail_input(error, "foretell cannot use \"given\", which picks games by how they "
                                 "end and so would make false signs");
    const char *word = arguments_operand(arguments, 1);
    int ending = word ? find_ending(content->program->catalog, word, error) : 0;
    if (ending < 0) return false;
    FollowingPlan plan = {(int32_t)arguments_number(arguments, &FLAG_EVERY),
                          (int64_t)arguments_number(arguments, &FLAG_FORKS),
                          (int)arguments_number(arguments, &FLAG_THREADS)};
    g_autoptr(Histories) histories = following_play(content, plan, error);
    int32_t fate = EVERY_FATE;
    if (!histories || (word && !find_fate(histories, ending, &fate, error))) return false;
    g_autoptr(Foretelling) foretelling = foretelling_new(histories, content->options, fate);
    switch (flags_format(arguments)) {
    case FORMAT_JSON: print_answer(foretelling_to_json(foretelling)); break;
    case FORMAT_CSV: table_print_csv(foretelling->signs, stdout); break;
    default:
        foretelling_print(foretelling, arguments_have(arguments, &FLAG_ALL),
                          (TextOut){stdout, terminal_width()});
    }
    const char *folder = arguments_text(arguments, &FLAG_PLOTS);
    return !folder || draw(foretelling, folder, flags_format(arguments), error);
}

static bool foretell(const Arguments *arguments, GError **error) {
    return arguments_exclude(arguments, &FLAG_JSON, &FLAG_CSV, error) &&
           stored_or_game_study(arguments, FOR_COUNTING, study, error);
}

const Command COMMAND_FORETELL = {
    .name = "foretell",
    .operands = {"GAME", "[ENDING]"},
    .summary = "Find the early signs of each ending",
    .about = "Finds the earliest tracked values, choices and scenes that go with each ending,\n"
             "among the games still being played. They need not be its causes. It also plays\n"
             "games on again from each point, to say from when their end is all but settled.\n"
             "A results file can stand for GAME: its games are played again.\n" ABOUT_GAME,
    .examples = "  sagasim foretell ferry\n"
                "  sagasim foretell ferry --track .silver --every 2 --plots pictures\n",
    .flags = (const Flag *const[]){&FLAG_EVERY, &FLAG_FORKS, &FLAG_PLOTS, &FLAG_ALL, &FLAG_JSON,
                                   &FLAG_CSV, &FLAG_GAMES, &FLAG_CHOOSER, &FLAG_CAREER,
                                   &FLAG_THREADS, PLAY_FLAGS, &FLAG_NO_GIVEN, NULL},
    .run = foretell,
};
