/* GraphicMUD's published samples, our example, files as editors save them, and the limits. */
#include "tests/support/support.h"

#include "model/limits.h"

static void the_sample_has_its_known_faults(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/mud");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "check '%s' --json", folder);
    assert_claim(ran, "errors = []");
    assert_contains(ran->out, "there is no node \\\"cheese\\\"");
    assert_contains(ran->out, "cthulhu");
    assert_claim(ran, "warnings[line=3].message has cannot be completed");
    assert_claim(ran, "warnings[line=3].message has nothing finishes stages 4, 5, 6 and 7");
    assert_claim(ran, "warnings[line=11].message has nothing finishes stage 1");
}

/* The wardrobe comes in half of the turns, and the mentor's tasks in a quarter. */
static void the_sample_has_its_odds_and_times(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/mud");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' --turns 2 --json", folder);
    assert_claim(ran, "scenes[quests.quest1.2].p_seen ~ 1/8");
    assert_claim(ran, "scenes[mentor.today].p_seen ~ 7/16");
    assert_claim(ran, "scenes[mentor.cthulhu].p_seen = 0");

    g_autoptr(Ran) strict = sagasim(scratch, "run '%s' --set mud.strict=yes --json", folder);
    assert_claim(strict, "scenes[quests.quest1.2].p_seen = 0");
    assert_claim(strict, "scenes[quests.quest1].p_seen = 0");

    g_autoptr(Ran) helped =
        sagasim(scratch, "run '%s' --set mud.finish_chance=1 --turns 80 --json", folder);
    assert_claim(helped, "scenes[quests.quest1].p_seen = 1");
    assert_claim(helped, "scenes[quests.quest1.2].first_year ~ 6 +- 0.15");
    assert_claim(helped, "scenes[quests.quest1].first_year ~ 8 +- 0.15");
}

static void the_example_is_sound(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = g_canonicalize_filename("scenes/games/lighthouse-mud", NULL);
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) checked = sagasim(scratch, "check '%s' --json", folder);
    assert_claim(checked, "warnings = []");
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' -n 1000 --json", folder);
    assert_claim(ran, "outcomes[time].games = games");
    assert_claim(ran, "scenes[quests.light].p_seen > 0.5");
}

static void a_file_plays_the_same_however_it_is_saved(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "game/Zoë 先生.XML",
                  "\xEF\xBB\xBF\r\n<?xml version='1.0' encoding='utf-8'?>\r\n<dialogue>\r\n"
                  "\t<root><choice option=' お茶 ' jump='The\xCC\x81 vert'/></root>\r\n"
                  "\t<nodes><node id='thé vert'><say>どうぞ\r\n\t\tvoilà</say></node></nodes>\r\n"
                  "</dialogue>");
    g_autoptr(Ran) ran = sagasim(scratch, "run game -o a.h5 --json");
    assert_claim(ran, "scenes[Zoë 先生.thé vert].p_seen ~ 1/2");
    assert_claim(ran, "responses[お茶].offered = games");
    g_autoptr(Ran) saga = sagasim(scratch, "replay a.h5 --scene 'Zoë 先生.thé vert'");
    assert_contains(saga->out, "どうぞ voilà");
}

static void other_xml_is_refused_by_name(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "pom.xml", "<!-- <dialogue> --><project/>");
    g_autoptr(Ran) ran = sagasim(scratch, "run pom.xml");
    assert_refused(ran, 2, "not a GraphicMUD file: its root is <project>");
    scratch_write(scratch, "game/cook.xml", "<dialouge><say>Yes?</say></dialouge>");
    g_autoptr(Ran) misspelt = sagasim(scratch, "run game");
    assert_refused(misspelt, 2, "its root is <dialouge>");
}

static void repeat(GString *text, const char *part, int times) {
    for (int i = 0; i < times; i++) g_string_append(text, part);
}

static Ran *run_text(const GString *text) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.xml", text->str);
    return sagasim(scratch, "run a.xml -n 1 --json");
}

static void nesting_has_a_limit(void **state G_GNUC_UNUSED) {
    const char *innermost[] = {"<choice option='x'/>", "<choice option='x'><answer/></choice>"};
    for (int past = 0; past <= 1; past++) {
        g_autoptr(GString) text = g_string_new("<dialog>");
        repeat(text, "<choice option='x'><answer>", LIMIT_NESTING / 2 - 1);
        g_string_append(text, innermost[past]);
        repeat(text, "</answer></choice>", LIMIT_NESTING / 2 - 1);
        g_autoptr(Ran) ran = run_text(g_string_append(text, "</dialog>"));
        if (past) assert_refused(ran, 2, "nested deeper than the limit");
        if (!past) assert_claim(ran, "scenes[a].runs = 1");
    }
}

/* Stage 0 holds all the others. */
static Ran *run_quest(int stages, const char *action, int actions) {
    g_autoptr(GString) text =
        g_string_new("<quests><quest id='q'><register><onEvent entity='e' type='T' action='start");
    repeat(text, action, actions - 1);
    g_string_append(text, "'/></register><stages><stage id='0'><substages>");
    for (int i = 1; i < stages; i++) g_string_append_printf(text, "<stage id='%d'/>", i);
    return run_text(g_string_append(text, "</substages></stage></stages></quest></quests>"));
}

static void quests_have_limits(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) most = run_quest(LIMIT_QUEST_STAGES, ",finish:0", LIMIT_QUEST_ACTIONS);
    assert_claim(most, "scenes[a.q].runs = 1");
    g_autoptr(Ran) stages = run_quest(LIMIT_QUEST_STAGES + 1, ",finish:0", 2);
    assert_refused(stages, 2, "limit of 500 stages");
    g_autoptr(Ran) actions = run_quest(2, ",finish:0", LIMIT_QUEST_ACTIONS + 1);
    assert_refused(actions, 2, "limit of 1000 actions");
    g_autoptr(Ran) steps = run_quest(LIMIT_QUEST_STAGES, ",unlock:0", 400);
    assert_refused(steps, 2, "limit of 200000 steps");
}

static void amounts_have_a_limit(void **state G_GNUC_UNUSED) {
    for (int past = 0; past <= 1; past++) {
        g_autoptr(GString) text = g_string_new("");
        g_string_printf(text,
                        "<items><item id='vein'><farming><yield item='ore' count='%d'/>"
                        "</farming></item></items>",
                        LIMIT_ITEM_AMOUNT + past);
        g_autoptr(Ran) ran = run_text(text);
        if (past) assert_refused(ran, 2, "from 1 to 1000000000");
        if (!past) assert_claim(ran, "tracked[items.ore].mean[-1] = 1000000000");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_has_its_known_faults),
        cmocka_unit_test(the_sample_has_its_odds_and_times),
        cmocka_unit_test(the_example_is_sound),
        cmocka_unit_test(a_file_plays_the_same_however_it_is_saved),
        cmocka_unit_test(other_xml_is_refused_by_name),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(quests_have_limits),
        cmocka_unit_test(amounts_have_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
