/* `reach`: the odds of something too rare to sample, and a way there. */
#include "experiments/cli/command.h"
#include "experiments/reach/reach.h"
#include "experiments/reach/route_file.h"

enum { USUAL_SECONDS = 20, MOST_SECONDS = 86400 };

static const Flag FLAG_UNTIL = {
    "until", "COND", "Seek a moment at which COND holds, in place of a scene", .takes = TAKES_TEXT};
static const Flag FLAG_FAULT = {
    "fault", "FILE:LINE", "Seek the fault at this line, in place of a scene", .takes = TAKES_TEXT};
static const Flag FLAG_GUIDE = {"guide", "EXPR", "A number that rises as a game comes closer",
                                .takes = TAKES_TEXT};
static const Flag FLAG_SECONDS = {"seconds",
                                  "N",
                                  "Take no longer than this",
                                  .takes = TAKES_NUMBER,
                                  .least = 1,
                                  .most = MOST_SECONDS,
                                  .usual = USUAL_SECONDS};
static const Flag FLAG_OUTPUT = {"output", "FILE",
                                 "Where the way goes (default: the game's name.way)",
                                 .takes = TAKES_PATH, .letter = 'o'};

/* `quoted` keeps the text for messages to point at. */
static void add_metric(Options *options, Sources *quoted, const char *flag, const char *text,
                       bool is_condition) {
    if (!text) return;
    Place place = options_quote(options, flag, text, quoted);
    Metric metric = {text,  is_condition, AT_THE_END, sources_at(quoted, place.file),
                     place, place,        0};
    g_array_append_val(options->metrics, metric);
}

static bool has_dice(const StoryGraph *story_graph) {
    for (int32_t i = 0; i < story_graph->part_count; i++)
        if (story_graph->parts[i].rolls &&
            story_graph->conditions[story_graph->parts[i].condition].kind == CONDITION_METRIC)
            return true;
    return false;
}

static bool find_sought(const Program *program, Destination destination, bool guided,
                        SearchGoal *sought, SoughtFault **fault, GError **error) {
    *sought = (SearchGoal){.until = destination.until ? program->metrics[0].routine : NO_ROUTINE,
                           .guide = guided ? program->metrics[destination.until != NULL].routine
                                           : NO_ROUTINE};
    if (destination.until)
        return !has_dice(program->story_graph) ||
               fail_input(error, "--until is tested at every step, so it cannot roll dice");
    g_autofree char *complaint = NULL;
    if (destination.fault) {
        sought->fault = *fault = sought_fault_find(program, destination.fault, &complaint);
        return *fault || fail_input(error, "%s", complaint);
    }
    return target_find(program->catalog, destination.scene, &sought->target, &complaint) ||
           fail_input(error, "%s", complaint);
}

static bool reach(const Arguments *arguments, GError **error) {
    const char *game = arguments_operand(arguments, 0),
               *guide = arguments_text(arguments, &FLAG_GUIDE);
    Destination destination = {arguments_operand(arguments, 1),
                               arguments_text(arguments, &FLAG_UNTIL), false,
                               arguments_text(arguments, &FLAG_FAULT)};
    if (destination.fault && (destination.scene || destination.until))
        return fail_input(error, "give --fault without a SCENE or --until");
    if (destination.scene && destination.until)
        return fail_input(error, "give a SCENE or --until, not both");
    if (!destination.scene && !destination.until && !destination.fault)
        return fail_input(error,
                          "say what to reach: a SCENE, or --until COND, or --fault FILE:LINE");

    g_autoptr(Sources) quoted = sources_new();
    g_autoptr(Options) options = flags_options(arguments);
    add_metric(options, quoted, "--until", destination.until, true);
    add_metric(options, quoted, "--guide", guide, false);
    g_autoptr(Content) content = content_load(game, options, FOR_EXPLAINING, WITH_WARNINGS, error);
    if (!content) return false;
    g_autoptr(Jit) jit = jit_new(content->program);
    OddsSearch hunt = {
        .program = content->program, .options = options, .chooser = content->chooser, .jit = jit};
    g_autofree char *path = flags_output(arguments, &FLAG_OUTPUT, ".way");
    if (!arguments_allow_output(arguments, &FLAG_OUTPUT, path, error)) return false;
    g_autoptr(SoughtFault) fault = NULL;
    if (!find_sought(content->program, destination, guide, &hunt.sought, &fault, error) ||
        !route_file_may_write(path, error))
        return false;
    if (destination.scene && !g_str_has_prefix(destination.scene, "ending:"))
        destination.scene = target_name(content->program->catalog, hunt.sought.target);

    g_autoptr(Route) route = NULL;
    g_auto(Reached) reached =
        reach_study(&hunt, content->sources, (int)arguments_number(arguments, &FLAG_THREADS),
                    (double)arguments_number(arguments, &FLAG_SECONDS), &route);
    destination.missed = !reached.route_arrives;
    if (route && !route_file_write(path, game, content, destination, route, error)) return false;
    g_auto(GStrv) labels = route ? route_labels(content, destination, route) : NULL;
    g_autofree char *flags = flags_for_same_games(content->options);
    ReachAnswer answer = {.program = content->program,
                          .chooser = content->options->chooser,
                          .seed = content->options->seed,
                          .target = destination.scene ? destination.scene : destination.until,
                          .noun = destination.until ? "condition" : target_noun(hunt.sought.target),
                          .is_condition = destination.until != NULL,
                          .reached = &reached,
                          .labels = labels,
                          .choices = route ? route->choices : 0,
                          .turns = route ? route->turns : 0,
                          .file = route ? path : NULL,
                          .game = game,
                          .flags = flags,
                          .out = {stdout, terminal_width()}};
    if (fault) {
        answer.target = destination.fault;
        answer.noun = "fault";
        answer.is_condition = true;
    }
    if (arguments_have(arguments, &FLAG_JSON))
        print_answer(reach_answer_to_json(&answer));
    else
        reach_answer_print(&answer);
    return true;
}

const Command COMMAND_REACH = {
    .name = "reach",
    .operands = {"GAME", "[TARGET]"},
    .summary = "Find the odds of a rare scene, and a way there",
    .about =
        "Estimates the odds that a game comes to TARGET, even at one in a trillion, by\n"
        "forking the games that come closest. Saves a short way there for `replay`.\n"
        "If time runs out first, it gives the nearest miss and a bound on the odds.\n"
        "TARGET is a scene, an ending, a passage's or response's id, or FILE:LINE.\n" ABOUT_GAME,
    .examples = "  sagasim reach ferry scene_5Queen --set rent=30\n"
                "  sagasim reach ferry --until '.silver >= 130' -o rich.way\n"
                "  sagasim replay rich.way\n",
    .flags = (const Flag *const[]){&FLAG_UNTIL, &FLAG_FAULT, &FLAG_GUIDE, &FLAG_SECONDS,
                                   &FLAG_OUTPUT, &FLAG_CHOOSER, &FLAG_CAREER, &FLAG_THREADS,
                                   PLAY_FLAGS, &FLAG_JSON, NULL},
    .run = reach,
};
