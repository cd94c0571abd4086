/* `show`: prints tables from a results file. */
#include "analysis/stats/odds.h"
#include "analysis/show/lcov.h"
#include "analysis/show/show.h"
#include "analysis/sweep/sweep_show.h"
#include "experiments/cli/command.h"
#include "experiments/cli/trap_answer.h"
#include "experiments/cli/old_sweep.h"
#include "experiments/cli/stored.h"
#include "model/limits.h"

static const Flag FLAG_SORT = {
    "sort", "COLUMN", "Order a topic's rows; -COLUMN puts the most first", .takes = TAKES_TEXT};
static const Flag FLAG_LIMIT = {
    "limit",          "N", "Give only a topic's first N rows", .takes = TAKES_NUMBER, .least = 1,
    .most = INT32_MAX};
static const Flag FLAG_ALL = {"all", NULL,
                              "Leave out no row, such as hidden scripts or points in time",
                              .takes = TAKES_NOTHING};

static const Flag FLAG_VALUE = {
    "value", "NAME", "Give one tracked value alone, of economy or values", .takes = TAKES_TEXT};

static const Flag FLAG_PERSONA = {
    "persona", "NAME", "Count only this persona's games, of a population's", .takes = TAKES_TEXT};

static const Flag FLAG_LCOV = {"lcov", NULL, "Give the topic lines as coverage for editors",
                               .takes = TAKES_NOTHING};

/* Leaves in `chosen` a view of the results that --persona asks for. */
static bool choose_persona(const Results *results, const char *name, Results *chosen,
                           GError **error) {
    *chosen = *results;
    if (!name) return true;
    const char *names[LIMIT_PERSONAS + 1] = {0};
    for (int32_t i = 0; i < (int32_t)results->tally->personas->len; i++)
        names[i] = results_of_persona(results, i).persona;
    if (!names[0]) return fail_input(error, "--persona needs results that a population played");
    int index = word_among(name, names, "persona", error);
    if (index >= 0) *chosen = results_of_persona(results, index);
    return index >= 0;
}

static bool show_sweep(const Arguments *arguments, GError **error) {
    const char *name = arguments_operand(arguments, 1);
    int topic = name ? word_among(name, SWEEP_TOPIC_NAMES, "topic", error) : SWEEP_SUMMARY;
    if (topic < 0 || !arguments_exclude(arguments, &FLAG_JSON, &FLAG_CSV, error)) return false;
    for (guint i = 0; i < arguments->given->len; i++) {
        const Flag *flag = g_array_index(arguments->given, Given, i).flag;
        if (flag != &FLAG_JSON && flag != &FLAG_CSV)
            return fail_input(error, "--%s is not for a sweep's file", flag->name);
    }
    g_autoptr(Sweep) sweep = sweep_read_either(arguments_operand(arguments, 0), error);
    if (!sweep) return false;
    old_sweep_warn(sweep, arguments_operand(arguments, 0));
    sweep_show(sweep, (SweepTopic)topic, flags_format(arguments), terminal_width(), stdout);
    return true;
}

/* Returns the topic with that name, or -1. Some topics also go by the word that a writer would try
 * first. */
static int find_topic(const char *name, GError **error) {
    static const char *const ALIASES[][2] = {{"endings", "outcomes"},
                                             {"faults", "outcomes"},
                                             {"choices", "responses"},
                                             {"variables", "economy"},
                                             {"tracked", "economy"}};
    if (!name) return TOPIC_SUMMARY;
    for (size_t i = 0; i < G_N_ELEMENTS(ALIASES); i++)
        if (!g_ascii_strcasecmp(name, ALIASES[i][0])) name = ALIASES[i][1];
    return word_among(name, TOPIC_NAMES, "topic", error);
}

static bool show(const Arguments *arguments, GError **error) {
    const char *path = arguments_operand(arguments, 0), *name = arguments_operand(arguments, 1);
    g_autoptr(GError) unread = NULL;
    g_autoptr(Results) results = stored_results(path, &unread);
    if (!results && sweep_is_at(path)) return show_sweep(arguments, error);
    int topic = find_topic(name, error);
    if (topic < 0 || !arguments_exclude(arguments, &FLAG_JSON, &FLAG_CSV, error)) return false;
    if (topic == TOPIC_SUMMARY &&
        (arguments_have(arguments, &FLAG_SORT) || arguments_have(arguments, &FLAG_LIMIT)))
        return fail_input(error, "--sort and --limit need a topic, such as scenes");
    if (arguments_have(arguments, &FLAG_VALUE) && topic != TOPIC_ECONOMY && topic != TOPIC_VALUES)
        return fail_input(error, "--value needs the topic economy or values");
    bool as_lcov = arguments_have(arguments, &FLAG_LCOV);
    if (as_lcov && topic != TOPIC_LINES) return fail_input(error, "--lcov needs the topic lines");
    const Flag *const for_tables[] = {&FLAG_JSON, &FLAG_CSV, &FLAG_SORT, &FLAG_LIMIT};
    for (size_t i = 0; i < G_N_ELEMENTS(for_tables); i++)
        if (!arguments_exclude(arguments, &FLAG_LCOV, for_tables[i], error)) return false;
    if (!results) {
        g_propagate_error(error, g_steal_pointer(&unread));
        return false;
    }
    /* Working out the digest is much of a glance's time. JSON has that of the values as read. */
    if (flags_format(arguments) == FORMAT_TEXT && !results->tally->from_format_1)
        results->kept_digest = &results->stored_digest;
    if ((flags_format(arguments) != FORMAT_TEXT &&
         (topic == TOPIC_SUMMARY || topic == TOPIC_ECONOMY)) ||
        (topic == TOPIC_GENERATIONS && results->tally->generations))
        stored_find_payouts(results, path);
    Results chosen;
    if (!choose_persona(results, arguments_text(arguments, &FLAG_PERSONA), &chosen, error))
        return false;
    if (as_lcov) return lcov_print(&chosen, path, stdout, stderr, error);

    g_autofree char *flags = flags_for_same_games(results->options);
    ShowOptions options = {.topic = (Topic)topic,
                           .game_flags = flags,
                           .explain_trap = trap_answer_explain,
                           .format = flags_format(arguments),
                           .replays = (int)arguments_number(arguments, &FLAG_REPLAYS),
                           .path = path,
                           .width = terminal_width(),
                           .sort = arguments_text(arguments, &FLAG_SORT),
                           .limit = (int)arguments_number(arguments, &FLAG_LIMIT),
                           .value = arguments_text(arguments, &FLAG_VALUE),
                           .all = arguments_have(arguments, &FLAG_ALL)};
    return show_results(&chosen, &options, stdout, error);
}

const Command COMMAND_SHOW = {
    .name = "show",
    .operands = {"FILE", "[TOPIC]"},
    .summary = "Print tables from saved results",
    .about = "Prints what the batch in the results file FILE came to. TOPIC is one of:\n"
             "  summary      What `run` printed; with --json, every topic (the default)\n"
             "  scenes       The odds of seeing each scene, and of never seeing it\n"
             "  lines        The odds of each passage and response, by file and line\n"
             "  passages     The passages alone\n"
             "  events       Scenes, with follow-ups under their event\n"
             "  repeats      How often, and how soon, scenes come back in a game\n"
             "  generations  Exposure and economy in each generation\n"
             "  discovery    How much a player has seen after each game\n"
             "  deck         What a draw has to choose from; or the cards of a hand\n"
             "  signals      The odds of each call, command, tag, label and list item\n"
             "  epilogues    The odds that each closing scene is offered\n"
             "  personas     A population's kinds of player, side by side\n"
             "  responses    How often each response was offered and chosen (or: choices)\n"
             "  tests        How often each test was won\n"
             "  economy      The tracked values over time (or: variables, tracked)\n"
             "  values       The odds of each number that a tracked value ends at\n"
             "  outcomes     How games ended, faults included (or: endings, faults)\n"
             "  survival     Games still being played over time, and how the others ended\n"
             "  assumptions  What was assumed, and how often it was read\n"
             "  rules        How often each rule of a scripted chooser matched\n"
             "The topics of a sweep's file are summary, points and ranking.\n",
    .examples = "  sagasim show ferry.h5 scenes --replays 3\n"
                "  sagasim show ferry.h5 scenes --sort -runs --limit 5\n"
                "  sagasim show ferry.h5 economy --csv > economy.csv\n",
    .flags = (const Flag *const[]){&FLAG_REPLAYS, &FLAG_SORT, &FLAG_LIMIT, &FLAG_ALL, &FLAG_VALUE,
                                   &FLAG_PERSONA, &FLAG_JSON, &FLAG_CSV, &FLAG_LCOV, NULL},
    .run = show,
};
