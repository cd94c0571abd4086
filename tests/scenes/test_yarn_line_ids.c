/* `compare` follows a Yarn line or option by its #line: id. */
#include "tests/support/support.h"

static const char OLD[] = "title: Start\n---\n"
                          "A gull cries. <<if dice(4) == 1>> #line:gull\n"
                          "A bell rings. <<if dice(4) == 1>> #line:bell\n"
                          "-> Row. #line:row\n"
                          "-> Swim. #line:swim\n"
                          "<<jump Shore>>\n===\n"
                          "title: Shore\n---\nYou land.\n===\n";

/* The gull has moved, and is reworded and likelier. The bell has given way to another line. */
static const char NEW[] = "title: Start\n---\n"
                          "A dog barks. <<if dice(2) == 1>> #line:dog\n"
                          "Rain falls. <<if dice(4) != 1>> #line:rain\n"
                          "-> Dive in. <<if dice(2) == 1>> #line:swim\n"
                          "-> Take the oars. #line:row\n"
                          "<<jump Shore>>\n===\n"
                          "title: Shore\n---\nYou land.\n"
                          "Gulls wheel. <<if dice(4) != 1>> #line:gull\n===\n";

#define assert_answer(ran, claim) assert_no_fault(claim_fault((ran)->json, claim))

static void reworded_and_moved_lines_are_matched(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "old/story.yarn", OLD);
    scratch_write(scratch, "new/story.yarn", NEW);
    g_autoptr(Ran) ran = sagasim(scratch, "compare old new -n 4000 --json");
    assert_status(ran, 1);
    assert_answer(ran, "changes[measure=passage_read].scene = \"Shore\"");
    assert_answer(ran, "changes[measure=passage_read].old ~ 0.25 +- 0.03");
    assert_answer(ran, "changes[measure=passage_read].new ~ 0.75 +- 0.03");
    assert_answer(ran, "changes[measure=response_offered].old = 1");
    assert_answer(ran, "changes[measure=response_offered].new ~ 0.5 +- 0.04");
    assert_answer(ran, "changes[measure=response_chosen].name has oars");
    assert_answer(ran, "changes[measure=response_chosen].new ~ 0.75 +- 0.03");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reworded_and_moved_lines_are_matched)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
