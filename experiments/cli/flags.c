/* Defines the flags that several commands share. Turns them into Options, and turns Options back
 * into flags for the commands that sagasim suggests. */
#include "experiments/cli/flags.h"

#include "analysis/show/show.h"
#include "analysis/show/wording.h"
#include "experiments/run/content.h"
#include "experiments/run/failure.h"
#include "experiments/run/record.h"
#include "model/limits.h"
#include "model/util/shell.h"

enum {
    MOST_REPLAYS = 1000000,
    CHECKPOINT_SECONDS = 30,
    MOST_CHECKPOINT_SECONDS = 1000000000,
};

const Flag FLAG_SET = {"set", "K=V", "Change a param, starting value or manifest key; repeatable",
                       .takes = TAKES_TEXT, .repeats = true};
const Flag FLAG_TRACK = {"track", "EXPR", "Record this expression too; repeatable",
                         .takes = TAKES_TEXT, .repeats = true};
const Flag FLAG_TURNS = {"turns",
                         "N",
                         "End each game after N turns, whatever its calendar says",
                         .takes = TAKES_NUMBER,
                         .least = 1,
                         .most = LIMIT_TURNS};
const Flag FLAG_START = {"start", "SCENE", "Make this the only scene in the deck",
                         .takes = TAKES_TEXT};
const Flag FLAG_STRICT = {"strict", NULL, "Make an error of any assumption that is left out",
                          .takes = TAKES_NOTHING};

const Flag FLAG_SEED = {"seed", "S", "The same seed gives the same games (default 1)",
                        .takes = TAKES_NUMBER, .most = UINT64_MAX};
const Flag FLAG_MAX_CHOICES = {"max-choices", "N", "Stop a game after N choices (default 10000)",
                               .takes = TAKES_NUMBER, .most = INT32_MAX};
const Flag FLAG_ENGINE = {"engine", "NAME", "fast (default); or plain or scan, to check it",
                          .takes = TAKES_WORD, .words = ENGINE_NAMES};

const Flag FLAG_GAMES = {"games",
                         "N",
                         "Games to play, such as 500 or 1e6 (default 10000)",
                         .takes = TAKES_NUMBER,
                         .letter = 'n',
                         .least = 1,
                         .most = LIMIT_GAMES};
const Flag FLAG_THREADS = {"threads",
                           "N",
                           "Changes only the speed (default: every processor)",
                           .takes = TAKES_NUMBER,
                           .least = 1,
                           .most = MOST_THREADS};
const Flag FLAG_CHOOSER = {"chooser", "WHO",
                           "random (default), advice, curious, greedy:EXPR, FILE.yaml...",
                           .takes = TAKES_TEXT, .names_files = true};

const Flag FLAG_CAREER = {"career",
                          "K",
                          "Each player plays K games in a row (default 1)",
                          .takes = TAKES_NUMBER,
                          .least = 1,
                          .most = LIMIT_CAREER};
const Flag FLAG_GIVEN = {"given", "COND", "Count only the games that end with COND true",
                         .takes = TAKES_TEXT};
const Flag FLAG_PRECISION = {
    "precision", "W", "Play until no scene's interval is wider; -n is a cap", .takes = TAKES_SHARE};

const Flag FLAG_CHECKPOINT = {"checkpoint", "SECONDS", "Save this often; 0 for never (default 30)",
                              .takes = TAKES_TEXT};
const Flag FLAG_RESUME = {"resume", NULL, "Carry on from what was saved, up to -n games",
                          .takes = TAKES_NOTHING};

const Flag FLAG_GAME = {"game", "I", "Which of the seed's games, counting from 0 (default 0)",
                        .takes = TAKES_NUMBER, .most = LIMIT_GAMES - 1};
const Flag FLAG_REPLAYS = {"replays",
                           "K",
                           "Give the odds of missing a scene in K games",
                           .takes = TAKES_NUMBER,
                           .least = 1,
                           .most = MOST_REPLAYS,
                           .usual = DEFAULT_REPLAYS};
const Flag FLAG_HTML = {"html", "PAGE", "The same as --output", .takes = TAKES_PATH};
const Flag FLAG_JSON = {"json", NULL, "Answer in JSON", .takes = TAKES_NOTHING};
const Flag FLAG_CSV = {"csv", NULL, "Answer in CSV, for a spreadsheet", .takes = TAKES_NOTHING};

Options *flags_options(const Arguments *arguments) {
    Options *options = options_new();
    g_array_append_vals(options->origins, arguments->origins->data, arguments->origins->len);
    if (arguments_have(arguments, &FLAG_GAMES))
        options->games = (int64_t)arguments_number(arguments, &FLAG_GAMES);
    if (arguments_have(arguments, &FLAG_SEED))
        options->seed = arguments_number(arguments, &FLAG_SEED);
    if (arguments_have(arguments, &FLAG_MAX_CHOICES))
        options->max_choices = (int32_t)arguments_number(arguments, &FLAG_MAX_CHOICES);
    if (arguments_have(arguments, &FLAG_CHOOSER)) {
        g_free(options->chooser);
        options->chooser = g_strdup(arguments_text(arguments, &FLAG_CHOOSER));
        options->greedy_is_near_sighted = false;
    }
    arguments_collect(arguments, &FLAG_SET, options->set);
    arguments_collect(arguments, &FLAG_TRACK, options->track);
    options->turns = (int32_t)arguments_number(arguments, &FLAG_TURNS);
    options->start = g_strdup(arguments_text(arguments, &FLAG_START));
    options->strict = arguments_have(arguments, &FLAG_STRICT);
    options->engine = (Engine)arguments_number(arguments, &FLAG_ENGINE);
    options->career = (int32_t)MAX(arguments_number(arguments, &FLAG_CAREER), 1);
    options->given = g_strdup(arguments_text(arguments, &FLAG_GIVEN));
    options->precision = arguments_share(arguments, &FLAG_PRECISION);
    if (options->precision > 0 && !arguments_have(arguments, &FLAG_GAMES))
        options->games = LIMIT_GAMES;
    return options;
}

const Flag *flags_batch_given(const Arguments *arguments, const Flag *allowed, const Flag *also) {
    for (const Flag *const *flag = (const Flag *const[]){BATCH_FLAGS, NULL}; *flag; flag++)
        if (*flag != allowed && *flag != also && arguments_have(arguments, *flag)) return *flag;
    return NULL;
}

char *flags_output(const Arguments *arguments, const Flag *flag, const char *ending) {
    const char *given = arguments_text(arguments, flag);
    if (given) return g_strdup(given);
    g_autofree char *stem = content_stem(arguments_operand(arguments, 0));
    return g_strconcat(stem, ending, NULL);
}

bool flags_checkpoint(const Arguments *arguments, double *seconds, GError **error) {
    const char *text = arguments_text(arguments, &FLAG_CHECKPOINT);
    char *end = NULL;
    *seconds = text ? g_ascii_strtod(text, &end) : CHECKPOINT_SECONDS;
    return !text || (!*end && *seconds >= 0 && *seconds <= MOST_CHECKPOINT_SECONDS) ||
           fail_input(error, "--checkpoint takes seconds, such as 30 or 0.5, not \"%s\"", text);
}

Format flags_format(const Arguments *arguments) {
    if (arguments_have(arguments, &FLAG_JSON)) return FORMAT_JSON;
    return arguments_have(arguments, &FLAG_CSV) ? FORMAT_CSV : FORMAT_TEXT;
}

static void setting_clear(gpointer setting) { g_free(((GivenFlag *)setting)->text); }

static void add_text(GArray *settings, const Flag *flag, const char *text) {
    GivenFlag setting = {flag, g_strdup(text)};
    if (text) g_array_append_val(settings, setting);
}

static void add_number(GArray *settings, const Flag *flag, uint64_t number, uint64_t usual) {
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT, number);
    if (number != usual) add_text(settings, flag, text);
}

GArray *flags_of_options(const Options *options) {
    g_autoptr(Options) usual = options_new();
    GArray *settings = g_array_new(FALSE, FALSE, sizeof(GivenFlag));
    g_array_set_clear_func(settings, setting_clear);
    add_number(settings, &FLAG_GAMES, (uint64_t)options->games, (uint64_t)usual->games);
    add_number(settings, &FLAG_SEED, options->seed, usual->seed);
    if (!g_str_equal(options->chooser, usual->chooser))
        add_text(settings, &FLAG_CHOOSER, options->chooser);
    for (guint i = 0; i < options->set->len; i++)
        add_text(settings, &FLAG_SET, options->set->pdata[i]);
    for (guint i = 0; i < options->track->len; i++)
        add_text(settings, &FLAG_TRACK, options->track->pdata[i]);
    add_text(settings, &FLAG_START, options->start);
    add_text(settings, &FLAG_GIVEN, options->given);
    if (options->engine != usual->engine)
        add_text(settings, &FLAG_ENGINE, ENGINE_NAMES[options->engine]);
    add_number(settings, &FLAG_TURNS, (uint64_t)options->turns, (uint64_t)usual->turns);
    add_number(settings, &FLAG_MAX_CHOICES, (uint64_t)options->max_choices,
               (uint64_t)usual->max_choices);
    add_number(settings, &FLAG_CAREER, (uint64_t)options->career, (uint64_t)usual->career);
    return settings;
}

void flags_append(GString *command, const Flag *flag, const char *value) {
    /* shell_word would take a value that starts with a dash for a file's name. */
    g_autofree char *word = *value == '-' ? shell_quote(value) : shell_word(value);
    g_string_append_printf(command, " --%s%c%s", flag->name, *value == '-' ? '=' : ' ', word);
}

char *flags_for_same_games(const Options *options) {
    GString *words = g_string_new(NULL);
    g_autoptr(GArray) settings = flags_of_options(options);
    for (guint i = 0; i < settings->len; i++) {
        const GivenFlag *setting = &g_array_index(settings, GivenFlag, i);
        const Flag *flag = setting->flag;
        if (flag != &FLAG_GAMES && flag != &FLAG_GIVEN && flag != &FLAG_TRACK)
            flags_append(words, flag, setting->text);
    }
    return g_string_free(words, FALSE);
}
