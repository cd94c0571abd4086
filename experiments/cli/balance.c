/* `balance`: what each response is worth, and which are too good or useless. */
#include "analysis/balance/answer.h"
#include "analysis/balance/findings.h"
#include "analysis/show/wording.h"
#include "experiments/balance/balancing.h"
#include "experiments/cli/command.h"
#include "model/limits.h"
#include "model/util/text.h"
#include "sim/players/follow_up.h"

#include <math.h>
#include <string.h>

#define USUAL_ALPHA 0.05
enum { EVERY_SCENE = -1 };

static const Flag FLAG_GOAL = {"goal", "EXPR", "What players want more of; repeatable",
                               .takes = TAKES_TEXT, .repeats = true};
static const Flag FLAG_TOLERANCE = {"tolerance", "GOAL=T",
                                    "A difference too small to matter; T alone is for all",
                                    .takes = TAKES_TEXT, .repeats = true};
static const Flag FLAG_HORIZON = {"horizon", "N",
                                  "Also read goals N years, turns or ticks after a decision",
                                  .takes = TAKES_NUMBER, .most = LIMIT_TURNS};
static const Flag FLAG_SCENE = {"scene", "NAME", "Judge only this scene, deck or tag; repeatable",
                                .takes = TAKES_TEXT, .repeats = true};
static const Flag FLAG_BUDGET = {"budget",
                                 "N",
                                 "Games' worth of play for forks (default 15 times -n)",
                                 .takes = TAKES_NUMBER,
                                 .least = 1,
                                 .most = LIMIT_GAMES};
static const Flag FLAG_ALPHA = {"alpha", "A", "The odds of any false alarm at all (default 5%)",
                                .takes = TAKES_SHARE};
static const Flag FLAG_ALL = {"all", NULL, "List every scene, not only the worst",
                              .takes = TAKES_NOTHING};
/* Listed so that an experiment's `given` is not passed over as another command's key. */
static const Flag FLAG_NO_GIVEN = {"given", "COND", "Refused: it would hide what responses cause",
                                   .takes = TAKES_TEXT};
static const Flag FLAG_OUTPUT = {"output", "PAGE", "Also write an HTML page", .takes = TAKES_PATH,
                                 .letter = 'o'};

static GPtrArray *texts_of(const Arguments *arguments, const Flag *flag) {
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    arguments_collect(arguments, flag, texts);
    return texts;
}

static bool same_goal(const char *one, const char *other) {
    g_autofree char *a = text_fold_tight(one), *b = text_fold_tight(other);
    return g_str_equal(a, b);
}

/* A goal may hold an = of its own, so the last one counts. */
static bool set_tolerance(Balance *balance, const char *text, GError **error) {
    const char *equals = strrchr(text, '=');
    g_autofree char *name = equals ? g_strstrip(g_strndup(text, (gsize)(equals - text))) : NULL;
    g_autofree char *figure = g_strstrip(g_strdup(equals ? equals + 1 : text));
    char *end;
    double tolerance = g_ascii_strtod(figure, &end);
    if (end == figure || *end || !isfinite(tolerance) || tolerance < 0)
        return fail_input(error,
                          "--tolerance needs a number, 0 or more, in the goal's own units, as in "
                          ".cattle=20; not \"%s\"",
                          text);
    bool found = false;
    g_autoptr(GString) known = g_string_new(NULL);
    for (int32_t i = 0; i < balance->goal_count; i++) {
        g_string_append_printf(known, "%s%s", i ? ", " : "", balance->goals[i].text);
        if (name && !same_goal(name, balance->goals[i].text)) continue;
        balance->goals[i].tolerance = tolerance;
        found = true;
    }
    return found ||
           fail_input(error, "--tolerance names \"%s\", but the goals are %s", name, known->str);
}

static bool set_goals(Balance *balance, const Program *program, const Arguments *arguments,
                      GError **error) {
    if (!program->goal_count)
        return fail_input(error, "there is no goal; say what players want more of, as in "
                                 "--goal gold, or list balance.goals in game.yaml");
    if (program->goal_count > MOST_GOALS)
        return fail_input(error, "at most %d goals can be judged at once", MOST_GOALS);
    for (int32_t i = 0; i < program->goal_count; i++) {
        g_autofree char *folded = text_fold_tight(program->goals[i].text);
        balance->goals[i] = (WorthGoal){.text = program->goals[i].text,
                                        .is_about_endings = strstr(folded, "ending(") != NULL,
                                        .tolerance = program->goals[i].tolerance};
    }
    g_autoptr(GPtrArray) tolerances = texts_of(arguments, &FLAG_TOLERANCE);
    for (guint i = 0; i < tolerances->len; i++)
        if (!set_tolerance(balance, tolerances->pdata[i], error)) return false;
    return true;
}

/* Choosing a scene chooses its follow-ups too. Returns how many responses they have. */
static int32_t want_scene(Balance *balance, int32_t scene) {
    const Catalog *catalog = balance->catalog;
    int32_t count = 0;
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_RESPONSE); i++) {
        int32_t home = catalog_item(catalog, ITEM_RESPONSE, i)->scene;
        if (scene != EVERY_SCENE && home != scene &&
            (home < 0 || catalog_item(catalog, ITEM_SCENE, home)->parent != scene))
            continue;
        balance->worths[i].wanted = true;
        count++;
    }
    return count;
}

/* Chooses a scene with its sections, which are named after it, as in rally.speech. */
static int32_t want_with_sections(Balance *balance, int32_t scene) {
    const Catalog *catalog = balance->catalog;
    g_autofree char *prefix = g_strconcat(catalog_item(catalog, ITEM_SCENE, scene)->id, ".", NULL);
    int32_t count = want_scene(balance, scene);
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_SCENE); i++)
        if (g_str_has_prefix(catalog_item(catalog, ITEM_SCENE, i)->id, prefix))
            count += want_scene(balance, i);
    return count;
}

static bool has_tag(const Item *scene, const char *tag) {
    g_auto(GStrv) tags = g_strsplit(scene->tags, " ", -1);
    for (char **each = tags; *each; each++)
        if (**each == '@' && !g_ascii_strcasecmp(*each + 1, tag)) return true;
    return false;
}

/* Returns how many responses the tag's scenes have, or -1 if no scene has the tag. */
static int32_t want_tagged(Balance *balance, const char *tag) {
    int32_t count = -1;
    for (int32_t i = 0; i < catalog_count(balance->catalog, ITEM_SCENE); i++)
        if (has_tag(catalog_item(balance->catalog, ITEM_SCENE, i), tag))
            count = MAX(count, 0) + want_with_sections(balance, i);
    return count;
}

/* A name is first a scene with responses of its own, then a tag, and last a scene's sections. */
static bool want_named(Balance *balance, const char *name, GError **error) {
    int32_t scene = catalog_find_scene(balance->catalog, name, NULL);
    if (scene >= 0 && want_scene(balance, scene)) return true;
    bool is_marked = *name == '#' || *name == '@';
    int32_t count = want_tagged(balance, name + is_marked);
    if (count < 0 && is_marked) return fail_input(error, "no scene has the tag \"%s\"", name + 1);
    if (count < 0) {
        if (content_find_scene(balance->catalog, name, error) < 0) return false;
        count = want_with_sections(balance, scene);
    }
    return count > 0 || fail_input(error, "%s has no responses to judge", name);
}

static bool set_scenes(Balance *balance, const Arguments *arguments, GError **error) {
    g_autoptr(GPtrArray) names = texts_of(arguments, &FLAG_SCENE);
    if (!names->len)
        return want_scene(balance, EVERY_SCENE) ||
               fail_input(error, "the game has no responses to judge");
    for (guint i = 0; i < names->len; i++)
        if (!want_named(balance, names->pdata[i], error)) return false;
    return true;
}

static Balance *balance_for(const Content *content, const Arguments *arguments, GError **error) {
    const Program *program = content->program;
    g_autoptr(Balance) balance = balance_new(program->catalog, program->goal_count);
    double alpha = arguments_share(arguments, &FLAG_ALPHA);
    balance->alpha = alpha > 0 ? alpha : USUAL_ALPHA;
    balance->chooser = content->options->chooser;
    balance->counts_choices = program->runs_by_choices;
    balance->seed = content->options->seed;
    balance->horizon = program->horizon == NEVER ? -1 : program->horizon;
    if (arguments_have(arguments, &FLAG_HORIZON))
        balance->horizon = (int32_t)arguments_number(arguments, &FLAG_HORIZON);
    bool sound =
        set_goals(balance, program, arguments, error) && set_scenes(balance, arguments, error);
    return sound ? g_steal_pointer(&balance) : NULL;
}

static bool answer(const Arguments *arguments, const Balance *balance, const char *path,
                   GError **error) {
    g_autoptr(GPtrArray) warnings = balance_warnings(balance);
    for (guint i = 0; i < warnings->len; i++)
        print_safely(stderr, "sagasim: warning: %s", (const char *)warnings->pdata[i]);
    g_autoptr(Page) page = path ? balance_page(balance) : NULL;
    if (page && !page_write(page, path, error)) return false;
    if (arguments_have(arguments, &FLAG_JSON)) {
        print_answer(balance_to_json(balance));
    } else if (arguments_have(arguments, &FLAG_CSV)) {
        balance_print_csv(balance, stdout);
    } else {
        bool all = arguments_have(arguments, &FLAG_ALL) || arguments_have(arguments, &FLAG_SCENE);
        balance_print(balance, all, terminal_width(), stdout);
        if (path) print_safely(stdout, "The page is %s.", path);
    }
    return true;
}

static bool weigh_responses(const Arguments *arguments, GError **error) {
    if (arguments_have(arguments, &FLAG_NO_GIVEN))
        return fail_input(
            error,
            "balance cannot use \"given\": responses change how games end, so counting only some "
            "endings would hide their worth. Leave it out, or make the condition a goal");
    const char *path = arguments_text(arguments, &FLAG_OUTPUT);
    if (!path) path = arguments_text(arguments, &FLAG_HTML);
    if (!arguments_exclude(arguments, &FLAG_JSON, &FLAG_CSV, error) ||
        !arguments_exclude(arguments, &FLAG_OUTPUT, &FLAG_HTML, error) ||
        (path && !page_may_write(path, error)))
        return false;
    g_autoptr(GPtrArray) goals = texts_of(arguments, &FLAG_GOAL);
    g_autoptr(Options) options = flags_options(arguments);
    options->goals = goals;
    g_autoptr(Content) content =
        content_load(arguments_operand(arguments, 0), options, FOR_COUNTING, WITH_WARNINGS, error);
    if (!content) return false;
    g_autoptr(Balance) balance = balance_for(content, arguments, error);
    double budget = arguments_have(arguments, &FLAG_BUDGET)
                        ? (double)arguments_number(arguments, &FLAG_BUDGET)
                        : 0;
    int threads = (int)arguments_number(arguments, &FLAG_THREADS);
    return balance && balancing_run(balance, content, budget, threads, error) &&
           answer(arguments, balance, path, error);
}

const Command COMMAND_BALANCE = {
    .name = "balance",
    .operands = {"GAME"},
    .summary = "Measure what each response is worth",
    .about =
        "Forks ordinary games at their decisions, takes each response, and plays on with\n"
        "the same luck. A response is dominant if it beats everything offered with it,\n"
        "useless if something beats it, fair if neither, or undecided. One that recurs\n"
        "is also judged as a habit. With no --goal, the manifest's are used. A tolerance\n"
        "is a tenth of what a typical choice does to its goal, unless one is given.\n" ABOUT_GAME,
    .examples = "  sagasim balance ferry --goal .silver --goal .goodwill -o balance.html\n"
                "  sagasim balance ferry --goal .silver --tolerance .silver=2 --horizon 5\n"
                "  sagasim balance ferry --scene scene_2Pedlar --goal .silver\n",
    .flags = (const Flag *const[]){&FLAG_GOAL, &FLAG_TOLERANCE, &FLAG_HORIZON, &FLAG_SCENE,
                                   &FLAG_BUDGET, &FLAG_ALPHA, &FLAG_ALL, &FLAG_JSON, &FLAG_CSV,
                                   &FLAG_OUTPUT, &FLAG_HTML, &FLAG_GAMES, &FLAG_CHOOSER,
                                   &FLAG_CAREER, &FLAG_THREADS, PLAY_FLAGS, &FLAG_NO_GIVEN, NULL},
    .run = weigh_responses,
};
