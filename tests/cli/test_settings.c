/* Mistakes in settings and measures must not read as results. */
#include "tests/support/support.h"

/* VAR wage = 6, VAR rate = 1.0, VAR purse = 0, ~ purse = wage * 3 */
#define WAGE_STORY                                                                                 \
    "{\"inkVersion\":21,\"root\":[[\"ev\",{\"VAR?\":\"wage\"},3,\"*\",\"/ev\",{\"VAR=\":"          \
    "\"purse\",\"re\":true},\"end\",null],\"done\",{\"global decl\":[\"ev\",6,{\"VAR=\":\"wage\"}" \
    ",1.0,{\"VAR=\":\"rate\"},0,{\"VAR=\":\"purse\"},\"/ev\",\"end\",null]}],\"listDefs\":{}}"

static Scratch *market(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 2}\nvariables: {.gold: 9, sky: \"'calm\"}",
                 "scene: scene_1Market\nmayRepeat\nStall.gold = 1\n"
                 "response 1: Buy.\n  .gold -= 1\nresponse 2: Leave.\n");
    return scratch;
}

static void a_name_that_means_nothing_is_an_error(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"run game --track gold", "did you mean \".gold\""},
        {"run game --track .glod", "glod"},
        {"run game --track 'Wealth(1)'", "Wealth"},
        {"run game --track scene_1Market", "Seen(scene_1Market)"},
        {"run game --track Stool.gold", "nothing named \"Stool\""},
        {"play game --track silver", "silver"},
        {"run game --set .gold=silver", "silver"},
        {"run game --set Stool.gold=3", "Stool"},
        {"run game --set gold=3 --track gold", "no param or variable \"gold\""},
        {"run game --given \"sky = 'clam\"", "nothing named 'clam"},
        {"run game --expect 'mean(Stool.gold) < 1'", "Stool"},
        {"run game --chooser label.yaml", "Sell"},
        {"run game --chooser when.yaml", "silver"},
        {"sweep game --vary fee=1,2 --measure 'mean(fee)'", "no param or variable \"fee\""},
    };
    g_autoptr(Scratch) scratch = market();
    scratch_write(scratch, "label.yaml", "rules:\n  - pick: Sell\n");
    scratch_write(scratch, "when.yaml", "rules:\n  - pick: Buy\n    when: silver > 1\n");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "%s", CASES[i][0]);
        assert_refused(ran, 2, CASES[i][1]);
    }
    g_autoptr(Ran) sound =
        sagasim(scratch, "run game -n 9 --track Stall.gold --given \"sky = 'calm\" -o a.h5");
    assert_status(sound, 0);
    g_autoptr(Ran) replayed = sagasim(scratch, "replay a.h5 --track silver");
    assert_refused(replayed, 2, "silver");
}

static void a_missing_dot_is_reported(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][3] = {
        {"variables: {.wool: 3}", "wool += 1", "did you mean \".wool\""},
        {"variables: {wool: 3}", ".wool += 1", "did you mean \"wool\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        scratch_game(scratch, CASES[i][0], CASES[i][1]);
        g_autoptr(Ran) ran = sagasim(scratch, "check game");
        assert_contains(ran->err, CASES[i][2]);
    }
}

static void an_overwritten_setting_is_reported(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *hook;
        bool is_overwritten;
    } CASES[] = {{"hp = 10", true},          {"[d2 = 1] hp = 10", false},
                 {"hp += 10", false},        {"old = hp\nhp = 10", false},
                 {"hp = Max(hp, 2)", false}, {"[d2 = 1] hp = 1\nhp = 2", true}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *scripts = g_strdup_printf(
            "code: code_Start\n%s\n\nscene: scene_1Duel\n[hp > 3]\ntext: Won.\n", CASES[i].hook);
        scratch_game(scratch, "variables: {hp: 1}\nhooks: {start: code_Start}", scripts);
        g_autoptr(Ran) ran = sagasim(scratch, "run game -n 5 --set hp=7");
        assert_status(ran, 0);
        assert_no_fault(
            text_fault(ran->err, "before it is read, on line 2", CASES[i].is_overwritten));
        g_autoptr(Ran) swept =
            sagasim(scratch, "sweep game -n 5 --vary hp=1,9 --measure 'seen(scene_1Duel)'");
        assert_status(swept, CASES[i].is_overwritten ? 2 : 0);
    }
}

static void an_overwritten_field_of_a_thing_is_reported(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *hook;
        bool is_overwritten;
    } CASES[] = {{"Troll.hp = 10", true},
                 {"Troll.hp += 10", false},
                 {"Ogre.hp = 10", false},
                 {"foe = Troll\nold = foe.hp\nTroll.hp = 10", false},
                 {"foe = Ogre\nold = foe.hp\nTroll.hp = 10", true}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *scripts = g_strdup_printf(
            "code: code_Start\n%s\n\nscene: scene_1Duel\n[Troll.hp > Ogre.hp]\ntext: Won.\n",
            CASES[i].hook);
        scratch_game(scratch, "variables: {Ogre.hp: 1, Troll.hp: 1}\nhooks: {start: code_Start}",
                     scripts);
        g_autoptr(Ran) ran = sagasim(scratch, "run game -n 5 --set Troll.hp=7");
        assert_status(ran, 0);
        assert_no_fault(text_fault(ran->err, "before it is read", CASES[i].is_overwritten));
    }
}

static void a_field_overwritten_through_a_variable_is_reported(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *chief, *setting, *hook;
        bool is_overwritten;
    } CASES[] = {{"Bera", ".chief.skill", ".chief.skill = 3", true},
                 {"Bera", ".chief.skill", "Bera.skill = 3", true},
                 {"Bera", "Bera.skill", ".chief.skill = 3", true},
                 {"Ulf", "Bera.skill", "who = Bera\n[d2 = 1] luck = 1\nwho.skill = 3", true},
                 {"Bera", ".chief.skill", ".chief.skill = 3\n.chief = Ulf", true},
                 {"Create('leader)", ".chief.skill", ".chief.skill = 3", true},
                 {"Create('leader)", ".chief.skill", "who = .chief\nwho.skill = 3", true},
                 {"Create('leader)", ".chief.skill", ".chief.skill += 3", false},
                 {"Create('leader)", ".chief.skill", "Ulf.skill = 3", false},
                 {"Bera", ".chief.skill", "[d2 = 1] .chief.skill = 3", false},
                 {"Bera", ".chief.skill", "old = Bera.skill\n.chief.skill = 3", false},
                 {"Bera", ".chief.skill", "[d2 = 1] .chief = Ulf\n.chief.skill = 3", false},
                 {"Ulf", "Bera.skill", ".chief.skill = 3", false},
                 {"Ulf", "Bera.skill", "who = Ulf\n[d2 = 1] who = Bera\nwho.skill = 3", false}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *manifest =
            g_strdup_printf("kinds: {leader: {most: 3}}\nhooks: {start: code_Start}\n"
                            "variables: {Bera.age: 1, Ulf.age: 1, .chief: %s}",
                            CASES[i].chief);
        g_autofree char *scripts = g_strdup_printf("code: code_Start\n%s\n\nscene: scene_1Duel\n"
                                                   "[.chief.skill + Bera.skill > 3]\ntext: Won.\n",
                                                   CASES[i].hook);
        scratch_game(scratch, manifest, scripts);
        g_autoptr(Ran) ran = sagasim(scratch, "run game -n 5 --set %s=7", CASES[i].setting);
        assert_status(ran, 0);
        assert_no_fault(text_fault(ran->err, "before it is read", CASES[i].is_overwritten));
    }
}

static void the_clan_world_overwrites_its_chief(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "extends: clan", "text: <.chief.name> speaks.");
    g_autoptr(Ran) ran = sagasim(scratch, "check game --set .chief=0 --set .cattle=5");
    assert_contains(ran->err, "\".chief\" is overwritten");
    assert_lacks(ran->err, "\".cattle\" is overwritten");
    g_autoptr(Ran) early = sagasim(scratch, "check game --set .chief.Combat=7");
    assert_contains(early->err, "\".chief.Combat\" belongs to nobody");
}

static void text_that_can_print_nobody_is_reported(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "extends: clan", ".chief = 0\ntext: <.chief.name> speaks.");
    g_autoptr(Ran) ran = sagasim(scratch, "check game");
    assert_contains(ran->err, "can print nobody");
    scratch_game(scratch, "extends: clan",
                 "[d2 = 1] .chief = 0\n[Exists(.chief)] text: <.chief.name> speaks.");
    g_autoptr(Ran) guarded = sagasim(scratch, "check game");
    assert_lacks(guarded->err, "can print nobody");
}

static void a_list_holds_numbers_unless_they_are_quoted(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "lists: {Tolls: [2, -0.5, 25%, \"7\"]}\ntrack: [sum, same]",
                 "sum = Item(Tolls, 1) + Item(Tolls, 2) + Item(Tolls, 3)\n"
                 "[Item(Tolls, 4) = \"7\"] same = 1");
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 3 -o a.h5 --json");
    assert_claim(ran, "tracked[sum].mean[-1] = 1.75");
    assert_claim(ran, "tracked[same].mean[-1] = 1");
    g_autoptr(Ran) replayed = sagasim(scratch, "replay a.h5");
    assert_contains(replayed->out, "sum = 1.75");
}

static void an_ink_integer_stays_whole(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {{"wage=2..3", "2"},
                                           {"'wage=2..4 in 9'", "3"},
                                           {"wage=2.0..3.0", "11"},
                                           {"rate=2..3", "11"}};
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "pay.json", WAGE_STORY);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Ran) ran = sagasim(
            scratch, "sweep pay.json -n 2 --vary %s --measure 'mean(purse)' --json", CASES[i][0]);
        assert_claim(ran, "points.length = %s", CASES[i][1]);
    }
    g_autoptr(Ran) between =
        sagasim(scratch, "tune pay.json -n 300 --vary wage=1..9 --target 'mean(purse) = 13.5'");
    assert_status(between, 1);
    g_autoptr(Ran) met =
        sagasim(scratch, "tune pay.json -n 300 --vary wage=1..9 --target 'mean(purse) = 12'");
    assert_contains(met->out, "wage = 4 (now 6)");
    assert_lacks(met->out, "extends");
}

static void a_constant_is_tuned_and_its_line_named(void **state G_GNUC_UNUSED) {
    char *compiler = g_find_program_in_path("inklecate");
    if (!compiler) compiler = g_find_program_in_path("inkjs-compiler");
    if (!compiler) skip();
    g_free(compiler);
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "toll.ink",
                  "// CONST TOLL = 9\nCONST TOLL = 2 // each way\nVAR paid = TOLL\n~ paid += "
                  "TOLL\nDone.\n-> END\n");
    g_autoptr(Ran) ran =
        sagasim(scratch, "tune toll.ink -n 300 --vary TOLL=2..3 --target 'mean(paid) = 6'");
    assert_contains(ran->out, "line 2 of toll.ink to: CONST TOLL = 3 // each way");
    g_autoptr(Ran) run = sagasim(scratch, "run toll.ink -n 2 --set TOLL=5 -o a.h5");
    assert_status(run, 0);
    g_autoptr(Ran) replayed = sagasim(scratch, "replay a.h5");
    assert_contains(replayed->out, "paid = 10");
}

/* Every game earns 80 unless it faults, which a `brink` under 8 has it do with 10 * brink. */
static void a_target_is_not_met_by_faults(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 8}\nparams: {brink: 9}\nvariables: {nil: 0}",
                 "scene: scene_1Work\nmayRepeat\n[pay >= 10 * brink] pay = 1 / nil\npay += 10\n");
    g_autoptr(Ran) ran =
        sagasim(scratch, "tune game -n 400 --vary brink=1..9 --target 'mean(pay) = 40 +- 1'");
    assert_status(ran, 1);
    assert_contains(ran->out, "passed over");
    g_autoptr(Ran) all =
        sagasim(scratch, "tune game -n 400 --vary brink=1..7 --target 'mean(pay) < 90'");
    assert_status(all, 1);
    assert_contains(all->out, "400 games stopped at a fault");
    g_autoptr(Ran) swept =
        sagasim(scratch, "sweep game -n 7 --vary brink=4,9 --measure 'mean(pay)'");
    assert_contains(swept->out, "Fault or limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_that_means_nothing_is_an_error),
        cmocka_unit_test(a_missing_dot_is_reported),
        cmocka_unit_test(an_overwritten_setting_is_reported),
        cmocka_unit_test(an_overwritten_field_of_a_thing_is_reported),
        cmocka_unit_test(a_field_overwritten_through_a_variable_is_reported),
        cmocka_unit_test(the_clan_world_overwrites_its_chief),
        cmocka_unit_test(text_that_can_print_nobody_is_reported),
        cmocka_unit_test(a_list_holds_numbers_unless_they_are_quoted),
        cmocka_unit_test(an_ink_integer_stays_whole),
        cmocka_unit_test(a_constant_is_tuned_and_its_line_named),
        cmocka_unit_test(a_target_is_not_met_by_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
