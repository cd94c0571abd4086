/* How often a comparison cries wolf, and how often it finds what is there.
 * COMPARISONS=2000 makes more of each, and prints the counts. */
#include "tests/support/played.h"
#include "tests/support/support.h"

#include <stdlib.h>

/* Scenes from common to rare, a fault that few batches meet, trials that cluster within a game, and
 * tracked values that are heavy-tailed, nearly always 0, or carried through a career. */
#define MANIFEST                                                                                   \
    "calendar: {turns: 4}\nvariables: {wits: d5 - 3, .herd: 1}\ncareer: {carry: [fame]}\n"         \
    "track: [.herd, hoard, fame]\n"
#define SCRIPT(shuffle, first, second)                                                             \
    "scene: scene_1Market\nmayRepeat\nweight: 4\n" shuffle                                         \
    "[d3 = 1] text: It rains.\n" first second                                                      \
    "scene: scene_2Calving\nmayRepeat\nweight: 3\n" shuffle ".herd = .herd * d4 * d4 / 4\n"        \
    "scene: scene_3Feast\n[fame > 1]\nresponse Boast.\nfame += d6\nresponse Listen.\n"             \
    "scene: scene_4Hoard\nweight: 0.1\n" shuffle "hoard = 1 / Between(0.001, 1)\n"                 \
    "scene: scene_5Comet\nweight: 0.02\nresponse Look.\nresponse Hide.\nEnd(\"Hid\")\n"            \
    "scene: scene_6Crack\nweight: 0.002\nhoard = 1 / (turn - turn)\n"
#define HAGGLE                                                                                     \
    "response Haggle.\ntest wits vs Greed d6 - 3\nwin: { fame += 1 }\nlose: { text: No. }\n"
#define LEAVE "[Chance(0.9)] response Leave.\n"

static int comparisons(void) {
    const char *wanted = g_getenv("COMPARISONS");
    return wanted ? (int)strtol(wanted, NULL, 10) : 40;
}

static void report(const char *what, int count) {
    if (g_getenv("COMPARISONS")) print_message("%s: %d of %d\n", what, count, comparisons());
}

static void false_alarms_are_rare(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *name;
        int64_t old_games, new_games;
        bool shuffled; /* the same seed, but dice and responses in another order */
        int32_t career;
        const char *given;
    } CASES[] = {
        {"other seeds", 1000, .new_games = 1000},
        {"few games", 5, .new_games = 5},
        {"a game to a group", 32, .new_games = 32},
        {"unequal games", 40, .new_games = 2000},
        {"careers", 800, .new_games = 800, .career = 8},
        {"given", 1000, .new_games = 1000, .given = ".herd > 2"},
        {"shuffled", 1000, .new_games = 1000, true},
        {"shuffled, few games", 20, .new_games = 20, true},
        {"shuffled, unequal games", 1000, .new_games = 200, true},
        {"shuffled careers", 800, .new_games = 800, true, .career = 8},
        {"shuffled, given", 1000, .new_games = 1000, true, .given = ".herd > 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        int alarms = 0;
        for (int round = 0; round < comparisons(); round++) {
            Playing old = {MANIFEST,
                           SCRIPT("", HAGGLE, LEAVE),
                           .games = CASES[i].old_games,
                           .seed = 2 * round + 1,
                           .career = CASES[i].career,
                           .given = CASES[i].given};
            Playing new = old;
            new.games = CASES[i].new_games;
            if (CASES[i].shuffled)
                new.script = SCRIPT("x = d6\n", LEAVE, HAGGLE);
            else
                new.seed++;
            g_autoptr(Comparison) comparison = playing_compare(old, new);
            assert_int_equal(comparison->paired, CASES[i].shuffled);
            assert_false(comparison->identical);
            /* After an edit, a fault that only one batch met is listed with no test. */
            alarms += CASES[i].shuffled
                          ? comparison->changes->len > 0
                          : comparison_changed(comparison) || comparison->vanished_faults->len;
        }
        report(CASES[i].name, alarms);
        assert_in_range(alarms, 0, (comparisons() + 19) / 20);
    }
}

/* The crow is seen in the share `crow` of games, and the purse has a standard deviation of 1. */
static Playing crow_game(const char *set, uint64_t seed) {
    return (Playing){"calendar: {turns: 1}\ntrack: [purse]\nparams: {crow: 0.3, gift: 0}\n"
                     "variables: {purse: 2 * d2 + gift}",
                     "scene: scene_1Crow\n[Chance(crow)]\ntext: A crow.\n", .games = 2000,
                     .seed = seed, .set = set};
}

/* How many comparisons find a change of that many times the size that they could have missed. */
static int times_found(Aspect measure, bool paired, double times) {
    int found = 0;
    for (int round = 0; round < comparisons(); round++) {
        uint64_t seed = 2 * round + 1;
        g_autoptr(Played) old = played_new(crow_game(NULL, seed));
        g_autoptr(Played) same = played_new(crow_game(NULL, seed + !paired));
        g_autoptr(Comparison) none = played_compare(old, same);
        g_autofree char *set = measure == ASPECT_SCENE
                                   ? g_strdup_printf("crow=%f", 0.3 + times * none->missed_worst)
                                   : g_strdup_printf("gift=%f", times * none->missed_tracked);
        g_autoptr(Played) new = played_new(crow_game(set, seed + !paired));
        g_autoptr(Comparison) some = played_compare(old, new);
        found +=
            change_named(some, measure, measure == ASPECT_SCENE ? "scene_1Crow" : "purse") != NULL;
    }
    return found;
}

static void what_could_be_missed_is_found_four_times_in_five(void **state G_GNUC_UNUSED) {
    for (int i = 0; i < 4; i++) {
        Aspect measure = i < 2 ? ASPECT_SCENE : ASPECT_MEAN;
        int whole = times_found(measure, i % 2, 1), third = times_found(measure, i % 2, 1.0 / 3);
        report(i % 2 ? "paired, at that size" : "unpaired, at that size", whole);
        report("at a third of it", third);
        assert_in_range(whole, comparisons() * 65 / 100, comparisons() * (i % 2 ? 100 : 95) / 100);
        assert_in_range(third, 0, comparisons() * 4 / 10);
    }
}

static char *large_game(int raised) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(544);
    GString *script = g_string_new("");
    for (int scene = 0; scene < 544; scene++) {
        int least = g_rand_int_range(dice, -30, 3), weight = g_rand_int_range(dice, 1, 5);
        g_string_append_printf(
            script,
            "scene: scene_%dTale\n[.mood >= %d]%s\nweight: %g\ntext: Tale %d.\n"
            "response 1: Agree.\n.mood += d3\nresponse 2: Refuse.\n.mood -= d3\n",
            scene, least, scene % 3 ? "" : ", mayRepeat", weight * (scene == raised ? 1.5 : 1),
            scene);
    }
    return g_string_free(script, FALSE);
}

static void one_weight_among_544_is_found(void **state G_GNUC_UNUSED) {
    g_autofree char *usual = large_game(-1);
    Playing playing = {"calendar: {turns: 100}\ntrack: [.mood]", usual, .games = 20000};
    g_autoptr(Played) old = played_new(playing);
    for (int seed = 1; seed <= 2; seed++) {
        g_autofree char *raised = large_game(100 * seed);
        g_autofree char *name = g_strdup_printf("scene_%dTale", 100 * seed);
        playing.script = raised;
        playing.seed = seed;
        g_autoptr(Played) new = played_new(playing);
        g_autoptr(Comparison) comparison = played_compare(old, new);
        assert_int_equal(comparison->changes->len, 1);
        const Change *change = change_named(comparison, ASPECT_SCENE, name);
        assert_true(change && change->low > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(false_alarms_are_rare),
        cmocka_unit_test(what_could_be_missed_is_found_four_times_in_five),
        cmocka_unit_test(one_weight_among_544_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
