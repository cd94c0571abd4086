/* Dice keyed by place, and those that come from a story seed. */
#include "sim/vm/dotnet_random.h"
#include "tests/support/support.h"
#include "tests/support/workbench.h"

static void check_seed(int32_t seed, int outputs) {
    DotnetRandom quick, defined;
    dotnet_random_seed(&quick, seed);
    dotnet_random_seed_table(&defined, seed);
    for (int i = 0; i < outputs; i++)
        if (dotnet_random_next(&quick) != dotnet_random_next(&defined))
            fail_msg("seed %d, output %d", seed, i);
}

static void the_generator_gives_what_dotnet_does(void **state G_GNUC_UNUSED) {
    DotnetRandom generator;
    dotnet_random_seed(&generator, 0);
    assert_int_equal(dotnet_random_next(&generator), 1559595546);
    assert_int_equal(dotnet_random_next(&generator), 1755192844);
    dotnet_random_seed(&generator, 42);
    assert_int_equal(dotnet_random_next(&generator), 1434747710);
}

static void the_short_cut_agrees_with_the_definition(void **state G_GNUC_UNUSED) {
    static const int32_t edges[] = {0, -1, INT32_MAX, INT32_MIN, 161803397, 161803398, 161803399};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) check_seed(edges[i], 3 * DOTNET_RANDOM_LAG);
    Stream stream = 1;
    for (int i = 0; i < 50000; i++) check_seed((int32_t)pcg_next(&stream), i % 100 ? 2 : 60);
}

static Slot roll(Workbench *bench, const char *low, const char *high, const char *name) {
    Slot result = workbench_slot(bench, "0");
    ink_emit_random(bench->operations, result, workbench_slot(bench, low),
                    workbench_slot(bench, high), name);
    return result;
}

static Slot shuffle(Workbench *bench, int step, int count, const char *path) {
    Slot result = workbench_slot(bench, "0");
    ink_emit_shuffle(bench->operations, result, builder_number(bench->builder, step), count, path,
                     path);
    return result;
}

static int whole(const Workbench *bench, Slot slot) { return whole_of(bench->game->slots[slot]); }

static void seed_seven_rolls_as_in_the_engine(void **state G_GNUC_UNUSED) {
    g_autoptr(Workbench) bench = workbench_new(ENGINE_FAST, true, "");
    assert_true(ink_emit_seed(bench->operations, workbench_slot(bench, "7")));
    Slot first = roll(bench, "1", "100", "a"), second = roll(bench, "1", "100", "b");
    shuffle(bench, 0, 3, "between");
    Slot third = roll(bench, "1", "100", "c");
    assert_null(workbench_run(bench, 0));
    assert_int_equal(whole(bench, first), 92);
    assert_int_equal(whole(bench, second), 96);
    assert_int_equal(whole(bench, third), 42);
}

static guint different_rolls(bool story_seeds) {
    g_autoptr(Workbench) bench = workbench_new(ENGINE_FAST, story_seeds, "");
    if (!story_seeds) assert_false(ink_emit_seed(bench->operations, workbench_slot(bench, "7")));
    Slot rolled = roll(bench, "1", "2147483647", "a");
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (int game = 0; game < 2000; game++) {
        assert_null(workbench_run(bench, game));
        g_hash_table_add(seen, GINT_TO_POINTER(whole(bench, rolled)));
    }
    return g_hash_table_size(seen);
}

static void there_are_a_hundred_story_seeds(void **state G_GNUC_UNUSED) {
    assert_int_equal(different_rolls(true), 100);
    assert_int_equal(different_rolls(false), 2000);
}

static void draws_are_fair_and_independent(void **state G_GNUC_UNUSED) {
    enum { GAMES = 36000 };
    g_autoptr(Workbench) bench = workbench_new(ENGINE_FAST, false, "A: a, b; B: c");
    Slot first = roll(bench, "-1", "1", "here"), again = roll(bench, "-1", "1", "here");
    Slot top = shuffle(bench, 0, 3, "s"), next = shuffle(bench, 1, 3, "s"),
         item = workbench_slot(bench, "(a b c)");
    ink_emit_list_random(bench->operations, item, item, "here");
    int pairs[3][3] = {0}, orders[3][3] = {0}, items[3][3] = {0};
    for (int game = 0; game < GAMES; game++) {
        assert_null(workbench_run(bench, game));
        pairs[whole(bench, first) + 1][whole(bench, again) + 1]++;
        orders[whole(bench, top)][whole(bench, next)]++;
        items[whole(bench, first) + 1][*workbench_text(bench, item) - 'a']++;
    }
    for (int i = 0; i < 9; i++) {
        int row = i / 3, column = i % 3;
        assert_odds(pairs[row][column], GAMES, 1.0 / 9);
        assert_odds(items[row][column], GAMES, 1.0 / 9);
        assert_odds(orders[row][column], GAMES, row == column ? 0 : 1.0 / 6);
    }
}

static void each_pass_of_a_shuffle_is_a_permutation(void **state G_GNUC_UNUSED) {
    enum { COUNT = 70, PASSES = 3 };
    for (int story_seeds = 0; story_seeds < 2; story_seeds++) {
        g_autoptr(Workbench) bench = workbench_new(ENGINE_PLAIN, story_seeds, "");
        Slot steps[PASSES * COUNT];
        for (int i = 0; i < PASSES * COUNT; i++) steps[i] = shuffle(bench, i, COUNT, "knot.0");
        assert_null(workbench_run(bench, 0));
        int times[COUNT] = {0}, repeats = 0;
        for (int i = 0; i < PASSES * COUNT; i++) {
            assert_int_equal(times[whole(bench, steps[i])]++, i / COUNT);
            repeats += i >= COUNT && whole(bench, steps[i]) == whole(bench, steps[i - COUNT]);
        }
        assert_true(repeats < COUNT);
    }
}

static void other_places_leave_a_roll_alone(void **state G_GNUC_UNUSED) {
    int rolled[2];
    for (int flavour = 0; flavour < 2; flavour++) {
        g_autoptr(Workbench) bench = workbench_new(ENGINE_FAST, false, "");
        if (flavour) roll(bench, "1", "6", "weather");
        if (flavour) shuffle(bench, 0, 5, "greeting");
        Slot slot = roll(bench, "1", "1000000", "fight");
        assert_null(workbench_run(bench, 3));
        rolled[flavour] = whole(bench, slot);
    }
    assert_int_equal(rolled[0], rolled[1]);
}

static void an_impossible_range_is_a_fault(void **state G_GNUC_UNUSED) {
    static const char *const ranges[][2] = {
        {"2", "1"}, {"0", "2147483647"}, {"1", "2.0"}, {"false", "1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        g_autoptr(Workbench) bench = workbench_new(ENGINE_FAST, false, "");
        roll(bench, ranges[i][0], ranges[i][1], "a");
        assert_string_equal(workbench_run(bench, 0), "a random number from an impossible range");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generator_gives_what_dotnet_does),
        cmocka_unit_test(the_short_cut_agrees_with_the_definition),
        cmocka_unit_test(seed_seven_rolls_as_in_the_engine),
        cmocka_unit_test(there_are_a_hundred_story_seeds),
        cmocka_unit_test(draws_are_fair_and_independent),
        cmocka_unit_test(each_pass_of_a_shuffle_is_a_permutation),
        cmocka_unit_test(other_places_leave_a_roll_alone),
        cmocka_unit_test(an_impossible_range_is_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
