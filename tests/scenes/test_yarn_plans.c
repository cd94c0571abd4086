/* Plays the test plans of Yarn Spinner's makers, whose format is in their README under ../shared.
 *
 * A plan becomes a game as a user would set it up: each run is a turn that draws one node, a hook
 * sets the variables, and the manifest gives the host's functions. That game is narrated, and each
 * line, command and menu must be the plan's next step. */
#include "scenes/compile.h"
#include "sim/players/narrate.h"
#include "tests/support/support.h"

#include <string.h>

enum { PLAN_COUNT = 33 };

static const char HOST[] =
    "host:\n"
    "  on:\n"
    "    assert(holds): {do: '[holds = 0] End(\"an assertion failed\")', gives: 1}\n"
    "    add_three_operands(one, two, three): {gives: one + two + three}\n"
    "    set_objective_complete(objective): {gives: 1}\n"
    "    is_objective_active(objective): {gives: 1}\n"
    "    get_quest_status(quest): {gives: '\"InProgress\"'}\n"
    "    dummy_bool(): {gives: 1}\n"
    "    dummy_number(): {gives: 1}\n"
    "    dummy_string(): {gives: '\"string\"'}\n";

typedef struct {
    char *kind, *text; /* the text is what follows the colon, without backticks */
    bool is_disabled;
    int32_t run; /* from 1 */
} PlanStep;

typedef struct {
    GArray *steps;    /* those that expect something */
    GPtrArray *nodes; /* at which each run starts */
    GString *hook;
    char *saliency;
    /* While it is played: */
    const Program *program;
    guint next;
    int32_t run;
    char *speaker, *fault;
} Plan;

static void clear_step(void *step) {
    g_free(((PlanStep *)step)->kind);
    g_free(((PlanStep *)step)->text);
}

static const PlanStep *step_at(const Plan *plan, guint index) {
    return index < plan->steps->len ? &g_array_index(plan->steps, PlanStep, index) : NULL;
}

/* ---- Reading a plan ---- */

/* The game steps in only between turns, so a plan that did so at another time could not be held to.
 */
static void step_in(Plan *plan, const PlanStep *step) {
    const PlanStep *last = step_at(plan, plan->steps->len - 1);
    assert_true(!last || last->run < step->run);
    if (g_str_equal(step->kind, "set")) {
        g_string_append_printf(plan->hook, "[turn = %d] %s\n", step->run - 1, step->text + 1);
    } else if (g_str_equal(step->kind, "node")) {
        g_free(g_ptr_array_steal_index(plan->nodes, plan->nodes->len - 1));
        g_ptr_array_add(plan->nodes, g_strdup(step->text));
    } else {
        assert_int_equal(step->run, 1);
        if (!g_str_equal(step->text, "best_least_recently_seen"))
            plan->saliency = g_strdup(step->text);
    }
}

static void read_steps(Plan *plan, const char *text) {
    static const char *const BY_THE_GAME[] = {"set", "node", "saliency", NULL};
    g_autoptr(GRegex) pattern = g_regex_new(
        "#.*|(---|\\w+)(?::\\s*(?|`([^`]*)`|(\\$\\w+ *= *\\S+|\\S+)))?(\\s*\\[disabled\\])?", 0, 0,
        NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_ptr_array_add(plan->nodes, g_strdup("Start"));
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        if (g_match_info_get_match_count(match) == 1) continue;
        PlanStep step = {g_match_info_fetch(match, 1), g_match_info_fetch(match, 2),
                         g_match_info_get_match_count(match) == 4, (int32_t)plan->nodes->len};
        if (g_str_equal(step.kind, "---")) {
            g_ptr_array_add(plan->nodes, g_strdup("Start"));
        } else if (g_strv_contains(BY_THE_GAME, step.kind)) {
            step_in(plan, &step);
        } else {
            g_array_append_val(plan->steps, step);
            continue;
        }
        clear_step(&step);
    }
}

static char *manifest_of(const Plan *plan) {
    GString *manifest = g_string_new(HOST);
    g_string_append_printf(manifest, "yarn: {saliency: %s}\ncalendar: {turns: %u}\n",
                           plan->saliency ? plan->saliency : "best_least_recently_viewed",
                           plan->nodes->len);
    if (plan->hook->len) g_string_append(manifest, "hooks: {season: code_Game}\n");
    g_string_append(manifest, "scenes:\n");
    for (guint i = 0, first; i < plan->nodes->len; i++) {
        const char *node = plan->nodes->pdata[i];
        g_ptr_array_find_with_equal_func(plan->nodes, node, g_str_equal, &first);
        if (first < i) continue;
        g_string_append_printf(manifest, "  %s: {when: turn = %u", node, i);
        for (guint later = i + 1; later < plan->nodes->len; later++)
            if (g_str_equal(plan->nodes->pdata[later], node))
                g_string_append_printf(manifest, " or turn = %u", later);
        g_string_append(manifest, "}\n");
    }
    return g_string_free(manifest, FALSE);
}

/* ---- Holding a game to it ---- */

static void depart(Plan *plan, const char *kind, const char *text) {
    const PlanStep *step = step_at(plan, plan->next);
    if (plan->fault) return;
    plan->fault =
        g_strdup_printf("run %d has %s `%s` in place of %s `%s`", plan->run, kind, text,
                        step ? step->kind : "nothing", step && step->text ? step->text : "");
}

static guint options_ahead(const Plan *plan) {
    guint count = 0;
    for (const PlanStep *step;
         (step = step_at(plan, plan->next + count)) && g_str_equal(step->kind, "option");)
        count++;
    return count;
}

/* NULL once the plan says no more of this run. A menu with nothing available is never put to the
 * player, so it is passed over here; one that was put would then be out of place. */
static const PlanStep *next_step(Plan *plan) {
    for (;;) {
        guint after = plan->next + options_ahead(plan);
        const PlanStep *step = step_at(plan, after);
        if (!step || step->run != plan->run) return NULL;
        if (!g_str_equal(step->kind, "select") || !g_str_equal(step->text, "0"))
            return step_at(plan, plan->next);
        plan->next = after + 1;
    }
}

static void expect(Plan *plan, const char *kind, const char *text) {
    const PlanStep *step = next_step(plan);
    if (!step) return;
    if (!g_str_equal(step->kind, kind) ||
        (text && !g_str_equal(step->text, "*") && !g_str_equal(step->text, text)))
        depart(plan, kind, text ? text : "");
    plan->next++;
}

static void tell(void *context, const StoryEvent *event) {
    Plan *plan = context;
    if (event->kind == EVENT_TURN) {
        expect(plan, "stop", NULL);
        plan->run++;
    } else if (event->kind == EVENT_VOICE) {
        plan->speaker = g_strconcat(event->text, ": ", NULL);
    } else if (event->kind == EVENT_COMMAND) {
        expect(plan, "command", event->text);
    } else if (event->kind == EVENT_TEXT) {
        g_autofree char *speaker = g_steal_pointer(&plan->speaker);
        g_autofree char *line = g_strconcat(speaker ? speaker : "", event->text, NULL);
        expect(plan, "line", line);
    }
}

/* The whole of the menu that has that response, with the options that are unavailable. */
static const Menu *menu_with(const Program *program, int32_t response) {
    const Menu *menu = program->menus;
    for (;; menu++)
        for (int32_t i = 0; i < menu->offer_count; i++)
            if (program->offer_notes[menu->first_offer + i].response == response) return menu;
}

static int32_t decide(void *context, const ShownMenu *shown) {
    Plan *plan = context;
    if (!next_step(plan)) return -1;
    const Menu *menu = menu_with(plan->program, shown->offers[0].response);
    if (options_ahead(plan) != (guint)menu->offer_count) {
        depart(plan, "a menu of another size, with", shown->offers[0].label);
        return -1;
    }
    const PlanStep *select = step_at(plan, plan->next + (guint)menu->offer_count);
    int32_t pick = -1;
    for (int32_t i = 0, at = 0; i < menu->offer_count; i++) {
        int32_t response = plan->program->offer_notes[menu->first_offer + i].response;
        bool is_offered = at < shown->offer_count && shown->offers[at].response == response;
        const char *label =
            is_offered ? shown->offers[at].label
                       : catalog_item(plan->program->catalog, ITEM_RESPONSE, response)->text;
        if (is_offered == step_at(plan, plan->next)->is_disabled)
            depart(plan, is_offered ? "available" : "unavailable", label);
        expect(plan, "option", label);
        if (is_offered && g_ascii_strtoll(select->text, NULL, 10) == i + 1) pick = at;
        at += is_offered;
    }
    expect(plan, "select", NULL);
    return pick;
}

static void play(Plan *plan, const char *script) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Options) options = options_new();
    g_autofree char *manifest = manifest_of(plan);
    g_autofree char *hook = g_strconcat("code: code_Game\n", plan->hook->str, NULL);
    sources_add(sources, SOURCE_GAME, "game.yaml", "game.yaml", manifest);
    if (plan->hook->len) sources_add(sources, SOURCE_GAME, "game.osl", "game.osl", hook);
    sources_add(sources, SOURCE_GAME, "story.yarn", "story.yarn", script);
    g_autoptr(Program) program = compile_game(sources, options, FOR_NARRATING, diagnostics);
    if (!program) {
        diagnostics_print(diagnostics, sources, 0, stderr);
        plan->fault = g_strdup("it does not compile");
        return;
    }
    plan->program = program;
    g_autoptr(Chooser) chooser = chooser_new(program);
    NarrationEnd end =
        narrate_game(program, options, chooser, 0, &(Listener){tell, decide, plan, NULL});
    g_free(end.finals);
    if (!end.abandoned && end.kind != OUTCOME_TIME) depart(plan, "the outcome", end.name);
    if (!end.abandoned) expect(plan, "stop", NULL);
    if (plan->next < plan->steps->len) depart(plan, "its end", "");
}

static char *read_text(const char *folder, const char *stem, const char *ending) {
    g_autofree char *path = g_strconcat(folder, "/", stem, ending, NULL);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_autoptr(GString) clean = g_string_new(text);
    g_string_replace(clean, "\xef\xbb\xbf", "", 1);
    g_string_replace(clean, "\r\n", "\n", 0);
    return g_strdup(clean->str);
}

static bool passes(const char *folder, const char *stem) {
    g_autofree char *steps_text = read_text(folder, stem, ".testplan");
    g_autofree char *script = read_text(folder, stem, ".yarn");
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(PlanStep));
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) hook = g_string_new(NULL);
    g_array_set_clear_func(steps, clear_step);
    Plan plan = {.steps = steps, .nodes = nodes, .hook = hook};
    read_steps(&plan, steps_text);
    assert_true(steps->len > 0);
    play(&plan, script);
    g_free(plan.saliency);
    g_autofree char *fault = plan.fault;
    if (fault) print_error("%s: %s\n", stem, fault);
    return !fault;
}

static void every_plan_passes(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/yarn/plans");
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    int passed = 0;
    for (const char *name; (name = g_dir_read_name(files));) {
        if (!g_str_has_suffix(name, ".testplan")) continue;
        g_autofree char *stem = g_strndup(name, strlen(name) - strlen(".testplan"));
        passed += passes(folder, stem);
    }
    assert_int_equal(passed, PLAN_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_plan_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
