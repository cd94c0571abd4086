/* `show survival` and `foretell` give one answer, however their games are shared out. */
#include "tests/support/support.h"

#include <string.h>

static Scratch *river(void) {
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "river/game.yaml",
                  "calendar: {turns: 8}\ndeck: {cooldown_turns: 0}\ntrack: [depth]\n");
    scratch_write(scratch, "river/river.osl",
                  "scene: scene_1River\nmayRepeat\n[depth > 6] End(\"Drowned\")\n"
                  "response 1: Wade.\n  depth += d4\nresponse 2: Wait.\n");
    return scratch;
}

static void run(Scratch *scratch, const char *command) {
    g_autoptr(Ran) ran = sagasim(scratch, "%s", command);
    assert_int_equal(ran->status, 0);
}

static void assert_same_answer(Scratch *scratch, const char *one, const char *other) {
    g_autoptr(Ran) first = sagasim(scratch, "%s", one);
    g_autoptr(Ran) second = sagasim(scratch, "%s", other);
    assert_non_null(strstr(first->out, "Drowned"));
    assert_string_equal(first->out, second->out);
}

static void shards_merge_to_the_same_curve(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = river();
    run(scratch, "run river -n 900 --career 3 --threads 1 -o whole.h5");
    run(scratch, "run river -n 900 --career 3 --shard 1/2 -o a.h5");
    run(scratch, "run river -n 900 --career 3 --shard 2/2 -o b.h5");
    run(scratch, "merge a.h5 b.h5 -o merged.h5");
    assert_same_answer(scratch, "show whole.h5 survival --csv", "show merged.h5 survival --csv");
}

static void foretell_is_the_same_on_any_threads_and_engine(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = river();
    assert_same_answer(scratch, "foretell river -n 900 --career 2 --json --threads 3",
                       "foretell river -n 900 --career 2 --json --threads 1 --engine plain");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_merge_to_the_same_curve),
        cmocka_unit_test(foretell_is_the_same_on_any_threads_and_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
