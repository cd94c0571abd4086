/* Links, clauses, distances and writers, in games small enough to work them out on paper. */
#include "scenes/compile.h"
#include "scenes/files/find_files.h"
#include "sim/vm/machine.h"
#include "sim/vm/trace.h"
#include "tests/support/approach.h"
#include "tests/support/support.h"

#define VAULT "tests/stories/ink/flow/every_kind_of_way"

static const char FERRY[] = "scene: scene_1Ferry\n"
                            "text: The ferry waits.\n"
                            "response 1: Pay.\n"
                            "  coins -= 2\n"
                            "  trust += 1\n"
                            "  trigger code_Bank\n"
                            "response 2: Swim.\n"
                            "  trust = 0\n"
                            "  coins += d6\n"
                            "code: code_Bank\n"
                            "if [trust >= 4 and (coins > 3 or not wet)] then\n"
                            "  trigger code_Feast\n"
                            "code: code_Feast\n"
                            "End(\"Feast\")\n"
                            "code: code_Lost\n"
                            "wet = 0\n";

typedef struct {
    Options *options;
    Program *program;
    GString *said; /* what the functions below give, until the next is called */
} Case;

static Case *case_at(const char *path) {
    Case *s = g_new(Case, 1);
    *s = (Case){options_new(), NULL, g_string_new("")};
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Sources) sources = find_game_files(path, diagnostics);
    s->program = compile_game(sources, s->options, FOR_EXPLAINING, diagnostics);
    if (!s->program) diagnostics_print(diagnostics, sources, 10, stderr);
    assert_non_null(s->program);
    return s;
}

static Case *ferry(void) {
    g_autoptr(Scratch) scratch = scratch_new();
    return case_at(scratch_game(
        scratch, "calendar: {turns: 1}\nvariables: {coins: 1, trust: 0, wet: 1}", FERRY));
}

static void case_free(Case *s) {
    program_free(s->program);
    options_free(s->options);
    g_string_free(s->said, TRUE);
    g_free(s);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Case, case_free)

static G_GNUC_PRINTF(2, 3) void say(Case *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (s->said->len) g_string_append(s->said, "; ");
    g_string_append_vprintf(s->said, format, arguments);
    va_end(arguments);
}

/* The target's noun and name, or the complaint. */
static const char *found(Case *s, const char *word) {
    StoryTarget target;
    g_autofree char *complaint = NULL;
    g_string_truncate(s->said, 0);
    if (target_find(s->program->catalog, word, &target, &complaint))
        say(s, "%s %s", target_noun(target), target_name(s->program->catalog, target));
    else
        say(s, "%s", complaint);
    return s->said->str;
}

static Approach *approach(const Case *s, const char *word) {
    StoryTarget target;
    g_autofree char *complaint = NULL;
    assert_true(target_find(s->program->catalog, word, &target, &complaint));
    return way_find(s->program, target);
}

/* The steps of the shortest way. */
static const char *way_to(Case *s, const char *word) {
    g_autoptr(Approach) way = approach(s, word);
    g_string_truncate(s->said, 0);
    int32_t steps = 0;
    for (int32_t i = 0; i < way->chain_length; i++) {
        const StoryLink *link = &s->program->story_graph->links[way->chain[i]];
        if (!link_is_step(link)) continue;
        g_autofree char *words = link_describe(s->program, link);
        say(s, "%s", words);
        steps++;
    }
    assert_int_equal(way->left_after[0], way->chain_length ? steps : NO_WAY);
    return s->said->str;
}

static const ConditionPart *part_named(const Case *s, const char *text) {
    const StoryGraph *story_graph = s->program->story_graph;
    for (int32_t i = 0; i < story_graph->part_count; i++)
        if (g_str_equal(story_graph->parts[i].text, text)) return &story_graph->parts[i];
    fail_msg("no part is \"%s\"", text);
    return story_graph->parts;
}

/* Each clause of the condition that has that part, with its line and the variables that it reads.
 */
static const char *clauses_with(Case *s, const char *text) {
    const StoryGraph *story_graph = s->program->story_graph;
    const ConditionPart *whole =
        &story_graph->parts[story_graph->conditions[part_named(s, text)->condition].part];
    g_string_truncate(s->said, 0);
    for (const ConditionPart *part = whole; part < story_graph->parts + whole->end; part++) {
        if (!part_is_clause(part)) continue;
        say(s, "%d: %s", part->origin.line, part->text);
        for (int32_t i = 0; i < part->variables.count; i++)
            g_string_append_printf(s->said, " [%s]",
                                   story_graph->variables[part->variables.at[i]].name);
        if (part->rolls) g_string_append(s->said, " rolls");
    }
    return s->said->str;
}

/* Those that are in a response. */
static const char *writers_of(Case *s, const char *name) {
    static const char *const VERBS[] = {"sets", "raises", "lowers", "changes"};
    const StoryGraph *story_graph = s->program->story_graph;
    g_string_truncate(s->said, 0);
    for (const StoryVariable *v = story_graph->variables;
         v < story_graph->variables + story_graph->variable_count; v++) {
        for (int32_t i = 0; g_str_equal(v->name, name) && i < v->write_count; i++) {
            const VariableWrite *write = &v->writes[i];
            if (write->origin.response < 0) continue;
            say(s, "%d: %s %s", write->origin.line,
                catalog_item(s->program->catalog, ITEM_RESPONSE, write->origin.response)->text,
                VERBS[write->kind]);
            if (!isnan(write->amount)) g_string_append_printf(s->said, " %g", write->amount);
        }
    }
    return s->said->str;
}

/* Each part's distance from holding and from failing; and `*` if play skipped it. */
static void say_readings(Case *s, int32_t condition, const PartReading *readings) {
    const StoryGraph *story_graph = s->program->story_graph;
    int32_t whole = story_graph->conditions[condition].part;
    g_string_truncate(s->said, 0);
    for (int32_t i = whole; i < story_graph->parts[whole].end; i++)
        say(s, "%g/%g%s", readings[i].to_hold, readings[i].to_fail, readings[i].skipped ? "*" : "");
}

static bool hear(void *context, Game *game G_GNUC_UNUSED, int32_t condition,
                 const PartReading *readings) {
    say_readings(context, condition, readings);
    return false;
}

/* `picks` has a digit for each menu. Play stops at the next. */
static void play(Game *game, const char *picks) {
    game_begin(game, 1);
    while (machine_run(game) == STOP_MENU && *picks) machine_choose(game, *picks++ - '0');
}

/* How the condition with that part was last read in play, or else how it is peeked at after. */
static const char *reading_after(Case *s, const char *picks, const char *text, bool peeking) {
    int32_t condition = part_named(s, text)->condition;
    g_autoptr(LinkWatcher) watcher = watcher_new(s->program);
    g_autoptr(Game) game = game_new(s->program, s->options);
    for (int32_t i = 0; i < s->program->story_graph->condition_count; i++)
        watcher->wants_condition[i] = i == condition;
    watcher->read = hear;
    watcher->context = s;
    game->watcher = watcher;
    g_string_truncate(s->said, 0);
    play(game, picks);
    if (peeking) say_readings(s, condition, watch_peek(watcher, game, condition, 0));
    return s->said->str;
}

static int32_t links_left_after(const Case *s, const char *picks, const char *word) {
    g_autoptr(Approach) way = approach(s, word);
    g_autoptr(Game) game = game_new(s->program, s->options);
    play(game, picks);
    return watch_links_left(way, game);
}

static void targets_are_found_by_name_or_line(void **state G_GNUC_UNUSED) {
    g_autoptr(Case) s = ferry();
    assert_string_equal(found(s, "SCENE_1ferry"), "scene scene_1Ferry");
    assert_string_equal(found(s, "scene_1Ferry/2"), "response scene_1Ferry/2");
    assert_string_equal(found(s, "feast"), "ending Feast");
    assert_string_equal(found(s, "story.osl:3"), "response scene_1Ferry/1");
    assert_contains(found(s, "game/story.osl:2"), "passage scene_1Ferry#");
    g_autoptr(Case) ink = case_at(VAULT);
    assert_string_equal(found(ink, "vault"), "scene vault");
    assert_string_equal(found(ink, "ending:vault"), "ending vault");
}

static void a_wrong_target_gets_a_hint(void **state G_GNUC_UNUSED) {
    g_autoptr(Case) s = ferry();
    assert_contains(found(s, "scene_1Fery"), "did you mean \"scene_1Ferry\"?");
    assert_string_equal(found(s, "ending:Faest"),
                        "no ending named \"Faest\"; did you mean \"Feast\"?");
    assert_contains(found(s, "story.osl:4"), "did you mean story.osl:3?");
    assert_contains(found(s, "stroy.osl:3"), "did you mean \"story.osl\"?");
    assert_string_equal(found(s, ""), "no scene, passage, response or ending named \"\"");
}

static void a_way_goes_through_draws_choices_and_triggers(void **state G_GNUC_UNUSED) {
    g_autoptr(Case) s = ferry();
    assert_string_equal(way_to(s, "Feast"),
                        "drawing scene_1Ferry; choosing \"Pay.\"; triggering code_Bank; "
                        "running the triggered code_Bank; "
                        "finding true: trust >= 4 and (coins > 3 or not wet); "
                        "triggering code_Feast; running the triggered code_Feast");
    assert_string_equal(way_to(s, "code_Lost"), "");
    assert_int_equal(links_left_after(s, "", "Feast"), 6);
    assert_int_equal(links_left_after(s, "", "code_Lost"), NO_WAY);
}

static void clauses_know_their_variables_and_writers(void **state G_GNUC_UNUSED) {
    g_autoptr(Case) s = ferry();
    assert_string_equal(clauses_with(s, "wet"),
                        "11: trust >= 4 [trust]; 11: coins > 3 [coins]; 11: wet [wet]");
    assert_string_equal(part_named(s, "coins > 3")->left, "coins");
    assert_string_equal(part_named(s, "coins > 3")->right, "3");
    assert_string_equal(writers_of(s, "trust"), "5: Pay. raises 1; 8: Swim. sets 0");
    assert_string_equal(writers_of(s, "coins"), "4: Pay. lowers 2; 9: Swim. raises");
}

/* After paying, trust is 3 short, coins are 5 from being above 3, and one flag is wrong. */
static void skipped_clauses_are_measured_too(void **state G_GNUC_UNUSED) {
    g_autoptr(Case) s = ferry();
    assert_string_equal(reading_after(s, "0", "wet", false), "4/0; 3/0; 1/0*; 5/0*; 1/0*; 0/1*");
    assert_string_equal(reading_after(s, "", "wet", true), "5/0; 4/0; 1/0; 3/0; 1/0; 0/1");
}

static void ink_ways_go_through_threads_tunnels_and_fallbacks(void **state G_GNUC_UNUSED) {
    g_autoptr(Case) s = case_at(VAULT);
#define IN_HALL                                                                                    \
    "beginning at (opening); going to hall; finding true: the sequence comes to its part 1; "
    assert_string_equal(way_to(s, "story.ink:17"), IN_HALL "calling porch; choosing \"Knock.\"");
    assert_string_equal(way_to(s, "street"), IN_HALL "taking the fallback choice; going to street");
    assert_string_equal(way_to(s, "story.ink:26"),
                        IN_HALL "choosing \"Unlock.\"; calling stairs; going to vault; "
                                "finding false: mood == 1; finding true: mood == 2");
    /* Without the key the door is not on offer, and play must come round to the hall again. */
    assert_int_equal(links_left_after(s, "", "stairs"), 5);
    assert_int_equal(links_left_after(s, "2", "stairs"), 2);
}

static void ink_clauses_read_through_functions(void **state G_GNUC_UNUSED) {
    g_autoptr(Case) s = case_at(VAULT);
    assert_string_equal(clauses_with(s, "has(key)"),
                        "14: trust >= 3 [trust]; 14: has(key) [Kit]; 14: asked [visits to asked]");
    assert_string_equal(clauses_with(s, "mood == 2"), "26: mood == 2 [mood]");
    assert_string_equal(clauses_with(s, "TURNS_SINCE(-> porch) == 0"),
                        "15: TURNS_SINCE(-> porch) == 0 [the turn of the last visit to porch]");
    assert_string_equal(writers_of(s, "trust"), "9: Ask. raises 1");
    assert_string_equal(writers_of(s, "mood"), "18: Knock. sets 2");
    assert_string_equal(writers_of(s, "Kit"), "12: Take the key. changes");
    assert_string_equal(writers_of(s, "visits to asked"), "8: Ask. raises 1");
    g_autoptr(Case) tide = case_at("scenes/games/tide-ink");
    assert_string_equal(clauses_with(tide, "Kit !? rope"),
                        "23: Kit !? rope [Kit]; 23: RANDOM(1, 3) == 1 rolls");
}

/* The parts: the whole, the `or`, trust, the key, the `not`, asked. The menu begins Knock, Ask. */
static void ink_clauses_are_measured_in_play_and_by_peeking(void **state G_GNUC_UNUSED) {
    g_autoptr(Case) s = case_at(VAULT);
    for (int peeking = 0; peeking < 2; peeking++) {
        assert_string_equal(reading_after(s, "", "asked", peeking), "1/0; 1/0; 3/0; 1/0; 0/1; 1/0");
        assert_string_equal(reading_after(s, "1", "asked", peeking),
                            "2/0; 1/0; 2/0; 1/0; 1/0; 0/1");
        assert_string_equal(reading_after(s, "2", "asked", peeking),
                            "0/1; 0/1; 3/0; 0/1; 0/1; 1/0");
    }
    assert_string_equal(reading_after(s, "", "mood == 2", true), "1/0");
    assert_string_equal(reading_after(s, "0", "mood == 2", true), "0/1");
}

static void the_intercepts_diversion_lies_behind_a_visit_count(void **state G_GNUC_UNUSED) {
    g_autofree char *path = shared_or_skip("samples/ink/intercept");
    g_autoptr(Case) s = case_at(path);
    const char *way = way_to(s, "here_at_bletchley_diversion");
    assert_contains(way, "finding false: not missing_reel; choosing \"Evade\"; "
                         "going to here_at_bletchley_diversion");
    assert_contains(clauses_with(s, "not missing_reel"), "missing_reel [visits to missing_reel]");
}

static void the_dialogue_languages_speak_in_their_own_terms(void **state G_GNUC_UNUSED) {
    g_autoptr(Case) conv = case_at("scenes/games/bell-conv");
    assert_string_equal(clauses_with(conv, "tower.rung"), "3: tower.rung [tower.rung]");
    g_autoptr(Case) spess = case_at("scenes/games/ferry-spess");
    assert_string_equal(clauses_with(spess, "item:coin >= fare"),
                        "11: item:coin >= fare [item:coin] [fare]");
    g_autoptr(Case) quests = case_at("scenes/games/cistern-quests");
    assert_contains(way_to(quests, "washer.bargain:fail"),
                    "finding true: washer.bargain is active; finding true: washer.offended;");
    g_autoptr(Case) mud = case_at("scenes/games/lighthouse-mud");
    assert_contains(way_to(mud, "quests.light"),
                    "finding true: the stage \"Light the lamp\" is open");
    const StoryGraph *story_graph = mud->program->story_graph;
    for (int32_t i = 0; i < story_graph->part_count; i++)
        assert_true(story_graph->parts[i].origin.line > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(targets_are_found_by_name_or_line),
        cmocka_unit_test(a_wrong_target_gets_a_hint),
        cmocka_unit_test(a_way_goes_through_draws_choices_and_triggers),
        cmocka_unit_test(clauses_know_their_variables_and_writers),
        cmocka_unit_test(skipped_clauses_are_measured_too),
        cmocka_unit_test(ink_ways_go_through_threads_tunnels_and_fallbacks),
        cmocka_unit_test(ink_clauses_read_through_functions),
        cmocka_unit_test(ink_clauses_are_measured_in_play_and_by_peeking),
        cmocka_unit_test(the_dialogue_languages_speak_in_their_own_terms),
        cmocka_unit_test(the_intercepts_diversion_lies_behind_a_visit_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
