/* Nothing that is recorded is cut off: values of any size, late points, every variable, games that
 * end early, and careers. */
#include "model/tally/histogram.h"
#include "model/tally/moments.h"
#include "sim/vm/pcg.h"
#include "tests/support/support.h"

#include <float.h>

static void assert_near(double found, double expected, double share) {
    if (!(fabs(found - expected) <= share * fabs(expected)))
        fail_msg("%.17g is not %.17g", found, expected);
}

static void a_dies_figures_hold_at_every_scale(void **state G_GNUC_UNUSED) {
    for (int power = -305; power <= 305; power++) {
        double unit = (power % 2 ? -1 : 1) * pow(10, power), median;
        Moments die = {0}, constant = {0};
        Histogram histogram = {0};
        for (int side = 1; side <= 6; side++) {
            moments_add(&die, &(double){side * unit}, 1);
            histogram_add(&histogram, &(double){side * unit}, 1);
        }
        moments_add_times(&constant, unit, 4000000000U);
        histogram_quantiles(&histogram, &(double){0.5}, &median, 1);
        assert_near(moments_mean(&die), 3.5 * unit, 2e-7);
        assert_near(moments_sd(&die), sqrt(3.5) * fabs(unit), 2e-7);
        assert_near(median, (unit > 0 ? 3 : 4) * unit, HISTOGRAM_ERROR);
        assert_near(unit > 0 ? histogram.most : histogram.least, 6 * unit, 0);
        assert_near(moments_mean(&constant), unit, 2e-7);
        assert_near(moments_sd(&constant), 0, 0);
        moments_clear(&die);
        moments_clear(&constant);
        histogram_clear(&histogram);
    }
}

static void the_largest_and_smallest_doubles_are_their_own_means(void **state G_GNUC_UNUSED) {
    static const double VALUES[] = {DBL_MAX, -DBL_MAX, DBL_MIN, DBL_TRUE_MIN};
    for (size_t i = 0; i < G_N_ELEMENTS(VALUES); i++) {
        Moments moments = {0};
        moments_add_times(&moments, VALUES[i], 7);
        assert_near(moments_mean(&moments), VALUES[i], 0);
        moments_clear(&moments);
    }
}

static void values_of_mixed_sizes_add_up_alike_in_any_order(void **state G_GNUC_UNUSED) {
    enum { COUNT = 200, PARTS = 5 };
    Stream stream = 1;
    for (uint32_t span = 10; span < 1000; span += 30) {
        double values[COUNT];
        for (int i = 0; i < COUNT; i++)
            values[i] = ldexp(pcg_below(&stream, 2001) / 1000.0 - 1,
                              (int)pcg_below(&stream, 2 * span) - (int)span);
        Moments whole = {0}, parts[PARTS] = {0}, merged = {0};
        moments_add(&whole, values, COUNT);
        for (int i = COUNT - 1; i >= 0; i--) moments_add(&parts[i % PARTS], &values[i], 1);
        for (int i = 0; i < PARTS; i++) {
            moments_merge(&merged, &parts[i]);
            moments_clear(&parts[i]);
        }
        assert_near(moments_mean(&merged), moments_mean(&whole), 0);
        assert_near(moments_sd(&merged), moments_sd(&whole), 0);
        moments_clear(&whole);
        moments_clear(&merged);
    }
}

/* Asserts that two shards, merged, give the very answer of one run, and returns that. */
static Ran *run_whole_and_in_parts(Scratch *scratch, const char *arguments) {
    g_autoptr(Ran) whole = sagasim(scratch, "run %s --threads 2 -o whole.h5", arguments);
    assert_status(whole, 0);
    for (int part = 1; part <= 2; part++) {
        g_autoptr(Ran) ran =
            sagasim(scratch, "run %s --threads 1 --shard %d/2 -o %d.h5", arguments, part, part);
        assert_status(ran, 0);
    }
    g_autoptr(Ran) merged = sagasim(scratch, "merge 2.h5 1.h5 -o merged.h5");
    assert_status(merged, 0);
    g_autoptr(Ran) theirs = sagasim(scratch, "show merged.h5 --json");
    Ran *ours = sagasim(scratch, "show whole.h5 --json");
    assert_string_equal(ours->out, theirs->out);
    return ours;
}

static void huge_and_tiny_values_are_stored_and_compared(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "g/game.yaml",
                  "calendar: {turns: 1}\ntrack: [huge, tiny]\nparams: {k: 1}\n");
    scratch_write(scratch, "g/s.osl",
                  "scene: scene_1Boom\nx = 100000 * 100000\nx = x * x * x * x * x\n"
                  "x = x * x * x * x\nhuge = x * d4 * k\ntiny = d4 * k / x\n");
    g_autoptr(Ran) ran = run_whole_and_in_parts(scratch, "g -n 4000");
    assert_near(answer_number(ran, "tracked[huge].end.mean"), 2.5e200, 0.03);
    assert_near(answer_number(ran, "tracked[huge].end.sd"), sqrt(1.25) * 1e200, 0.03);
    assert_near(answer_number(ran, "tracked[huge].end.max"), 4e200, 1e-8);
    assert_near(answer_number(ran, "tracked[tiny].end.mean"), 2.5e-200, 0.03);
    assert_near(answer_number(ran, "tracked[tiny].end.p05"), 1e-200, HISTOGRAM_ERROR);
    g_autoptr(Ran) doubled = sagasim(scratch, "compare whole.h5 g --set k=2 --json");
    assert_status(doubled, 1);
    assert_contains(doubled->out, "e200");
    assert_contains(doubled->out, "e-200");
}

static void a_finished_game_counts_with_its_last_value(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "g/game.yaml",
                  "calendar: {turns: 4}\ntrack: [grain]\nparams: {rot: 5}\n"
                  "variables: {grain: 'If(d2 = 1, 0, 60)'}\n");
    scratch_write(scratch, "g/s.osl",
                  "scene: scene_1Winter\nx, left, [true], mayRepeat\ngrain -= rot\n"
                  "[grain < 0] End(\"Famine\")\n");
    g_autoptr(Ran) ran = run_whole_and_in_parts(scratch, "g -n 1000");
    double left = answer_number(ran, "tracked[grain].games[3]");
    assert_odds(left, 1000, 0.5);
    assert_claim(ran, "tracked[grain].mean[3] = 45");
    assert_claim(ran, "tracked[grain].all_games[3] = 1000");
    assert_claim(ran, "tracked[grain].all_p05[3] = -5");
    assert_near(answer_number(ran, "tracked[grain].all_mean[3]"),
                (45 * left - 5 * (1000 - left)) / 1000, 1e-8);
    g_autoptr(Ran) spared = sagasim(scratch, "compare whole.h5 g --set rot=0 --json");
    assert_status(spared, 1);
    /* The games that were left at turn 1 had 55, which is more than the 30 of all that are spared.
     */
    assert_contains(spared->out, "the end");
    assert_lacks(spared->out, "turn 1");
}

/* An ink story that counts its choices in `n`, with so many other globals before it. */
static void write_counter(Scratch *scratch, int others) {
    g_autoptr(GString) story = g_string_new("{\"inkVersion\":21,\"root\":[[{\"->\":\"round\"},"
                                            "\"done\",null],\"done\",{\"global decl\":[\"ev\",");
    for (int i = 0; i < others; i++) g_string_append_printf(story, "0,{\"VAR=\":\"v%d\"},", i);
    g_string_append(
        story, "0,{\"VAR=\":\"n\"},\"/ev\",\"end\",null],"
               "\"round\":[\"ev\",{\"VAR?\":\"n\"},1,\"+\",\"/ev\",{\"VAR=\":\"n\",\"re\":true},"
               "{\"*\":\"round\",\"flg\":0},null]}],\"listDefs\":{}}");
    scratch_write(scratch, "story.json", story->str);
}

static void every_global_is_followed_to_the_last_choice(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_counter(scratch, 1100);
    g_autoptr(Ran) played = sagasim(scratch, "run story.json -n 2 --max-choices 40 -o out.h5");
    g_autoptr(Ran) ran = sagasim(scratch, "show out.h5 economy --json");
    /* There is room for every choice up to 18. Then come 24, 32 and 40. */
    assert_claim(ran, "tracked.length = 1101");
    assert_claim(ran, "tracked[n].point[20] = 32");
    assert_claim(ran, "tracked[n].mean[20] = 33");
    assert_claim(ran, "tracked[n].point[21] = 40");
}

static void odds_of_missing_a_scene_come_from_careers(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(
        scratch, "g/game.yaml",
        "calendar: {turns: 1}\nvariables: {house: 0, lives: 0}\n"
        "career: {carry: [house, lives]}\nhooks: {start: code_Birth}\ndeck: {draws_per_turn: 3}\n");
    scratch_write(scratch, "g/s.osl",
                  "code: code_Birth\n[house = 0] house = d4\nlives += 1\n\n"
                  "scene: scene_1Throne\nx, left, [house = 1]\ntext: Yours.\n\n"
                  "scene: scene_2Memory\nx, left, [lives = 5]\ntext: Again.\n");
    g_autoptr(Ran) ran = run_whole_and_in_parts(scratch, "g -n 5002 --career 5");
    assert_claim(ran, "replays = 5");
    assert_claim(ran, "scenes[scene_2Memory].p_never_in_replays = 0");
    assert_odds(1000 * answer_number(ran, "scenes[scene_1Throne].p_never_in_replays"), 1000, 0.75);
    g_autoptr(Ran) sooner = sagasim(scratch, "show whole.h5 scenes --replays 4 --json");
    assert_claim(sooner, "scenes[scene_2Memory].p_never_in_replays = 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dies_figures_hold_at_every_scale),
        cmocka_unit_test(the_largest_and_smallest_doubles_are_their_own_means),
        cmocka_unit_test(values_of_mixed_sizes_add_up_alike_in_any_order),
        cmocka_unit_test(huge_and_tiny_values_are_stored_and_compared),
        cmocka_unit_test(a_finished_game_counts_with_its_last_value),
        cmocka_unit_test(every_global_is_followed_to_the_last_choice),
        cmocka_unit_test(odds_of_missing_a_scene_come_from_careers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
