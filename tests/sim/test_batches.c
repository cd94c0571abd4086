/* Careers, conditions and precision must not make a batch depend on its threads. */
#include "tests/support/support.h"

static const char MANIFEST[] = "calendar: {turns: 3}\ncareer: {carry: [luck]}\ntrack: [luck]";
static const char SCRIPTS[] = "scene: scene_1Well\nmayRepeat\nresponse 1: Wish.\nluck += d4\n"
                              "response 2: Drink.\nluck -= d4\n"
                              "scene: scene_2Crow\n[luck > 1]\ntext: A crow.\n";

static json_t *digest_of(Scratch *scratch, const char *flags, int threads) {
    g_autofree char *command = g_strdup_printf("run game --json %s --threads %d", flags, threads);
    g_autoptr(Ran) ran = sagasim(scratch, "%s", command);
    json_t *answer = json_loads(ran->out, 0, NULL);
    json_t *digest = json_incref(json_object_get(answer, "digest"));
    json_decref(answer);
    assert_non_null(digest);
    return digest;
}

static void threads_change_nothing(void **state G_GNUC_UNUSED) {
    static const char *const flags[] = {"-n 50001 --career 7", "-n 20003 --given 'luck > 0'",
                                        "--precision 0.01",
                                        "--precision 0.03 --career 3 --given 'luck < 4'"};
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, MANIFEST, SCRIPTS);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        json_t *one = digest_of(scratch, flags[i], 1), *seven = digest_of(scratch, flags[i], 7);
        assert_true(json_equal(one, seven));
        json_decref(one);
        json_decref(seven);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_change_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
