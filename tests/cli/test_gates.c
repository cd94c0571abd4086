/* The gates for CI: newly unreachable content, known faults, warnings, and a run that showed
 * nothing. */
#include "tests/support/repository.h"
#include "tests/support/support.h"

#include <string.h>

/* The command must give that status, and print those words on either stream. */
static void gives(Scratch *scratch, const char *command, int status, const char *words) {
    g_autoptr(Ran) ran = sagasim(scratch, "%s", command);
    if (ran->status != status || !(strstr(ran->out, words) || strstr(ran->err, words)))
        fail_msg("%s gave %d:\n%s%s", command, ran->status, ran->out, ran->err);
}

static Scratch *game_of(const char *script) {
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "game/game.yaml", "calendar: {turns: 1}\n");
    scratch_write(scratch, "game/story.osl", script);
    return scratch;
}

#define FORD "scene: scene_1Ford\ntext: The ford is high.\n.key = 1\n\n"
#define SHUT(name, words) "scene: " name "\n[.key = 5]\ntext: " words "\n\n"

static void only_what_is_newly_unreachable_fails(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch =
        game_of(FORD SHUT("scene_2Crypt", "Dust.") "scene: scene_3Mill\ntext: Flour.\n");
    scratch_commit(scratch);
    gives(scratch, "check game --git HEAD", 0, "Nothing is newly unreachable");
    gives(scratch, "check game", 0, "warning");
    gives(scratch, "check game --strict", 0, "warning");
    gives(scratch, "check game --fail-on-warnings", 1, "warning");
    scratch_write(scratch, "game/story.osl",
                  SHUT("scene_9Tomb", "Dust.") FORD "scene: scene_3Mill\ntext: Flour.\n");
    gives(scratch, "check game --git HEAD", 0, "Nothing is newly unreachable");
    scratch_write(scratch, "game/story.osl",
                  FORD SHUT("scene_2Crypt", "Dust.") SHUT("scene_3Mill", "Flour."));
    gives(scratch, "check game --git HEAD", 1, "HEAD:\n  story.osl:9: the scene \"scene_3Mill\"");
    gives(scratch, "check game --git HEAD --json", 1, "newly_unreachable");
    gives(scratch, "check game --git nowhere", 2, "no revision");
}

static void known_faults_pass_and_others_do_not(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch =
        game_of("scene: scene_1Ford\nx = 1 / (d2 - 1)\ny = 1 / (d2 - 1)\n");
    scratch_write(scratch, "one.yaml",
                  "game: game\ngames: 200\nexpect: no faults\nknown_faults: [\"story.osl:2\"]\n");
    gives(scratch, "run one.yaml", 1, "1 failed");
    gives(scratch, "run one.yaml --known-faults story.osl:3", 0, "with a known fault");
    gives(scratch, "run one.yaml --known-faults scene_1ford", 0, "1 met");
    gives(scratch, "run one.yaml --known-faults story.osl:30", 1, "known fault \"story.osl:30\"");
}

static void compare_leaves_known_faults_out(void **state G_GNUC_UNUSED) {
    /* About 20 games in 2,000 come to the fault. */
    g_autoptr(Scratch) scratch = game_of("scene: scene_1Ford\nx = 1 / d100\n");
    scratch_commit(scratch);
    scratch_write(scratch, "game/story.osl", "scene: scene_1Ford\nx = 1 / (d100 - 1)\n");
    gives(scratch, "compare --git HEAD game -n 2000 --min-effect 5%", 1, "new fault");
    gives(scratch, "compare --git HEAD game -n 2000 --min-effect 5% --known-faults story.osl:2", 0,
          "1 known fault");
}

static void a_story_out_of_reach_is_said_first(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = game_of(FORD SHUT("scene_2A", "Dust.") SHUT("scene_3B", "Ash."));
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 50 --expect 'no faults'");
    assert_int_equal(ran->status, 0);
    assert_true(g_str_has_prefix(ran->out, "Most of this story was out of reach"));
    assert_non_null(strstr(ran->out, "sagasim check game --draft"));
    scratch_write(scratch, "game/story.osl", SHUT("scene_2A", "Dust."));
    gives(scratch, "run game -n 50 --expect 'no faults' --undecided pass", 1, "nothing was played");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_is_newly_unreachable_fails),
        cmocka_unit_test(known_faults_pass_and_others_do_not),
        cmocka_unit_test(compare_leaves_known_faults_out),
        cmocka_unit_test(a_story_out_of_reach_is_said_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
