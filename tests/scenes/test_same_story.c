/* One story in four languages, which must all have the odds worked out here.
 *
 * The ferryman has one greeting for a stranger and another for later. His menu has the fare, the
 * weather and Leave, and comes back until the player leaves. The fare leads to Pay or Haggle. Once
 * it is paid, the island can be drawn as often as he can. A game is three turns.
 *
 * At his menu the player pays 1 time in 6 and leaves 2 in 6, so 1 visit in 3 has a payment. The
 * first is in turn 1, 2 or 3 with odds 1/3, 2/9 and 4/27. */
#include "tests/support/support.h"

#include <math.h>

enum { GAMES = 40000 };

typedef struct {
    const char *paid;        /* the condition, as the manifest writes it */
    const char *files[3][2]; /* names and texts */
} Telling;

static const Telling IN_OSL = {"paid",
                               {{"story.osl", "scene: ferryman\n"
                                              "[true], mayRepeat\n"
                                              "if [met] then {\n"
                                              "  text: You again.\n"
                                              "} else {\n"
                                              "  text: A stranger.\n"
                                              "}\n"
                                              "met = true\n"
                                              "trigger topics\n"
                                              "\n"
                                              "code: topics\n"
                                              "response 1: The fare\n"
                                              "{\n"
                                              "  trigger topics\n"
                                              "  NewChoices:\n"
                                              "  response Pay\n"
                                              "    paid = true\n"
                                              "  response Haggle\n"
                                              "}\n"
                                              "response 2: The weather\n"
                                              "  text: Fog.\n"
                                              "  trigger topics\n"
                                              "response 3: Leave\n"
                                              "\n"
                                              "scene: island\n"
                                              "[true], mayRepeat\n"
                                              "text: Land at last.\n"}}};

static const Telling IN_CONV = {"ferryman.paid",
                                {{"ferryman.conv.txt", "declare paid false\n"
                                                       "if visited\n"
                                                       "  : You again.\n"
                                                       "else\n"
                                                       "  : A stranger.\n"
                                                       "endif\n"
                                                       "label topics\n"
                                                       "-> The fare\n"
                                                       "  -> Pay\n"
                                                       "    set paid true\n"
                                                       "  -> Haggle\n"
                                                       "  ->\n"
                                                       "  go-label topics\n"
                                                       "-> The weather\n"
                                                       "  : Fog.\n"
                                                       "  go-label topics\n"
                                                       "-> Leave\n"
                                                       "->\n"},
                                 {"island.conv.txt", "hero: Land at last.\n"}}};

static const Telling IN_SPEECHLESS = {"paid",
                                      {{"ferryman.spess", "~ ferryman\n"
                                                          "? (var 'met)\n"
                                                          "| | You again.\n"
                                                          "|?\n"
                                                          "| | A stranger.\n"
                                                          "! eval (setf (var 'met) T)\n"
                                                          "! label topics\n"
                                                          "- The fare\n"
                                                          "  - Pay\n"
                                                          "    ! eval (setf (var 'paid) T)\n"
                                                          "  - Haggle\n"
                                                          "  < topics\n"
                                                          "- The weather\n"
                                                          "  | Fog.\n"
                                                          "  < topics\n"
                                                          "- Leave\n"},
                                       {"island.spess", "~ player\n| Land at last.\n"}}};

static const Telling IN_MUD = {
    "crossing.done",
    {{"ferryman.xml",
      "<dialogue>\n"
      "  <greet>\n"
      "    <first><say>A stranger.</say></first>\n"
      "    <later><say>You again.</say></later>\n"
      "  </greet>\n"
      "  <root topics='yes'>\n"
      "    <choice option='The fare' jump='fare'/>\n"
      "    <choice option='The weather' jump='weather'/>\n"
      "  </root>\n"
      "  <nodes>\n"
      "    <node id='fare'><choice option='Pay' jump='pay'/><choice option='Haggle'/></node>\n"
      "    <node id='pay'/>\n"
      "    <node id='weather'><say>Fog.</say></node>\n"
      "  </nodes>\n"
      "</dialogue>\n"},
     {"island.xml", "<dialogue><greet><say>Land at last.</say></greet></dialogue>\n"},
     {"quests.xml", "<quests><quest id='crossing' name='The crossing'>\n"
                    "  <register>\n"
                    "    <onEvent entType='MOBILE' entity='1/1/ferryman' type='DIALOGUE'\n"
                    "             subid='pay' action='start,finish:1'/>\n"
                    "  </register>\n"
                    "  <stages><stage id='1'><title>Pay the fare</title></stage></stages>\n"
                    "</quest></quests>\n"}}};

static Scratch *played(const Telling *telling) {
    Scratch *scratch = scratch_new();
    g_autofree char *manifest =
        g_strdup_printf("calendar: {turns: 3}\ntrack: [%s]\nscenes: {island: {when: %s}}\n",
                        telling->paid, telling->paid);
    scratch_write(scratch, "game/game.yaml", manifest);
    for (size_t i = 0; i < G_N_ELEMENTS(telling->files) && telling->files[i][0]; i++) {
        g_autofree char *path = g_build_filename("game", telling->files[i][0], NULL);
        scratch_write(scratch, path, telling->files[i][1]);
    }
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n %d -o a.h5 --strict", GAMES);
    assert_status(ran, 0);
    assert_lacks(ran->err, "warning");
    return scratch;
}

static void assert_paper_odds(const Ran *ran, const Ran *lines) {
    assert_claim(ran, "outcomes[time].games = games");
    assert_claim(ran, "tracked[0].mean[1] ~ 1/3");
    assert_claim(ran, "tracked[0].mean[2] ~ 5/9");
    assert_claim(ran, "tracked[0].mean[3] ~ 19/27");
    /* 1/3 * 3/4 + 2/9 * 1/2 */
    assert_claim(ran, "scenes[island].p_seen ~ 13/36");
    assert_claim(ran, "responses[The weather].chosen / responses[The weather].offered ~ 1/3");
    assert_claim(ran, "responses[Pay].chosen / responses[Pay].offered ~ 1/2");
    assert_claim(ran, "responses[Leave].chosen = scenes[ferryman].runs");
    /* He has 1 + 5/6 + 13/18 visits, each with three topic menus and one about the fare. The
     * spread between games is under 8 choices. */
    assert_claim(ran, "choices_per_game ~ 92/9 +- %f", MOST_STANDARD_ERRORS * 8 / sqrt(GAMES));
    assert_claim(lines, "lines[text=A stranger.].p_seen = 1");
    /* Missed only by paying at once and going to the island twice: 1/3 * 1/4. */
    assert_claim(lines, "lines[text=You again.].p_seen ~ 11/12");
}

static void assert_has_the_odds(const Telling *telling) {
    g_autoptr(Scratch) scratch = played(telling);
    g_autoptr(Ran) ran = sagasim(scratch, "show a.h5 --json");
    g_autoptr(Ran) lines = sagasim(scratch, "show a.h5 lines --json");
    assert_paper_odds(ran, lines);
}

static void in_osl(void **state G_GNUC_UNUSED) { assert_has_the_odds(&IN_OSL); }
static void in_conv(void **state G_GNUC_UNUSED) { assert_has_the_odds(&IN_CONV); }
static void in_speechless(void **state G_GNUC_UNUSED) { assert_has_the_odds(&IN_SPEECHLESS); }
static void in_mud(void **state G_GNUC_UNUSED) { assert_has_the_odds(&IN_MUD); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_osl),
        cmocka_unit_test(in_conv),
        cmocka_unit_test(in_speechless),
        cmocka_unit_test(in_mud),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
