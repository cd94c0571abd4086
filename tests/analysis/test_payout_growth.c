/* Means where rare luck repeats or compounds. In each game the luck has odds of 1 in 10^9, so none
 * of 2,000 games meets it, and the mean's bound is 1 - 0.025^(1/2000) = 0.1843% of the way from the
 * value seen to that of a lucky game. */
#include "tests/support/support.h"

#include <math.h>

/* A case leaves out the fields that it has no use for. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define UNMET 0.0018427
#define RARE "[d1000000000 = 1] "
#define TEN "List(1, 2, 3, 4, 5, 6, 7, 8, 9, 10)"

typedef struct {
    const char *start, *turn;
    double lucky;      /* the mean of `gold` after 20 turns, in games that have the luck */
    double most;       /* how many times as far the bound may lie; or 0 for 1.06 */
    const char *track; /* more values, or NULL */
} Case;

static double figure(const Ran *ran, const char *key) {
    g_autofree char *path = g_strconcat("tracked[gold].end.", key, NULL);
    const json_t *found = claim_find(ran->json, path);
    assert_non_null(found);
    return json_is_null(found) ? (double)INFINITY : json_number_value(found);
}

static void write_game(Scratch *scratch, Case game, int turns) {
    g_autofree char *manifest = g_strdup_printf(
        "calendar: {turns: %d}\ndeck: {cooldown_years: 0}\nhooks: {start: [code_Start]}\n"
        "track: [gold%s%s]\n",
        turns, game.track ? ", " : "", game.track ? game.track : "");
    g_autofree char *script =
        g_strdup_printf("code: code_Start\n%s\n\nscene: scene_1Day\nmayRepeat\ntext: A day.\n%s\n",
                        game.start, game.turn);
    scratch_game(scratch, manifest, script);
}

static bool allows_for(const Ran *ran, double lucky, double most) {
    double mean = figure(ran, "mean"), wanted = UNMET * (lucky - mean);
    double reach = figure(ran, lucky > mean ? "mean_high" : "mean_low") - mean;
    bool fits = reach / wanted > 0.999 && reach / wanted < (most > 0 ? most : 1.06);
    if (!fits) print_error("The bound lies %g from the mean, and should lie %g.\n", reach, wanted);
    return fits;
}

static void check_cases(const Case *cases, size_t count) {
    int failures = 0;
    for (const Case *game = cases; game < cases + count; game++) {
        g_autoptr(Scratch) scratch = scratch_new();
        write_game(scratch, *game, 20);
        g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 --json");
        assert_status(ran, 0);
        if (allows_for(ran, game->lucky, game->most)) continue;
        print_error("%s\n--\n%s\n\n", game->start, game->turn);
        failures++;
    }
    assert_int_equal(failures, 0);
}

/* 2^20 = 1,048,576, 1.1^20 = 6.7275, 1.5^20 = 3325.26 and the 41st Fibonacci number is 165,580,141.
 */
static void repeats_compound(void **state G_GNUC_UNUSED) {
#define LUCKY "gold = 1\n" RARE "lucky = 1"
    static const Case CASES[] = {
        {LUCKY, "[lucky] gold = gold * 2", 1048576},
        {LUCKY, "[lucky] gold += gold / 10", 6.7275},
        {LUCKY, "[lucky] {\nspare = gold * 2\ngold = spare\n}", 1048576},
        {LUCKY, "[lucky] interest = gold / 10\ngold += interest", 6.7275},
        {LUCKY, "a = gold\n[lucky] a = a * 2\ngold = a", 1048576},
        {LUCKY, "[lucky] herd += gold\ngold += herd", 165580141},
        {LUCKY, "gold = If(lucky, gold * 2, gold)", 1048576},
        {LUCKY, "[lucky AND d2 = 1] gold = gold * 2", 3325.26, 1.4},
        {LUCKY, "[lucky] gold = Min(gold * 2, 5000)", 5000},
        {LUCKY, "[lucky] gold = gold * 2\ngold = Min(gold, 5000)", 5000, 2.01},
        {LUCKY, "[lucky] gold = gold * -2", 1048576},
        {LUCKY, "[lucky] trigger code_Double\n\ncode: code_Double\ngold = gold * 2", 1048576},
        {LUCKY "\ntrigger code_Double",
         "[lucky] trigger code_Double\n\ncode: code_Double\ngold = gold * 2", 2097152, 2.01},
        {LUCKY, "[lucky] gold = Ceil(gold * 1.01)", 21},
        {LUCKY, "response 1: Bank.\n[lucky] gold = gold * 2\nresponse 2: Rest.", 3325.26, 2.3},
        {"gold = -1\n" RARE "lucky = 1", "[lucky] gold = gold * 2", -1048576},
        {RARE "lucky = 1", "[lucky] gold += 1\n[lucky] gold = gold * 2", 2097150},
        {"gold = 1\nrate = 1\n" RARE "rate = 2", "gold = gold * rate", 1048576},
        {"gold = 1\nrate = 1\n" RARE "rate = 2", "gold = gold * rate", 1048576, .track = "rate"},
        {"gold = 1\nroll = d1000000000", "[roll = 7] gold = gold * 2", 1048576},
        {"gold = 1\nlucky = Chance(0.000000001)", "[lucky] gold = gold * 2", 1048576},
        /* Ordinary lines compound a payout that comes once. */
        {RARE "gold += 1000", "gold = gold * 1.5", 3325257},
        {RARE "gold = 1000", "[gold > 500] gold = gold * 1.5", 3325257},
    };
    check_cases(CASES, G_N_ELEMENTS(CASES));
}

static void nested_loops_multiply(void **state G_GNUC_UNUSED) {
#define EACH(name, body) "foreach " name " in " TEN " {\n" body "\n}"
    static const Case CASES[] = {
        {"", RARE "{\n" EACH("i", EACH("j", "gold += 100")) "\n}", 1e4},
        {"", RARE "{\n" EACH("i", EACH("j", EACH("k", "gold += 100"))) "\n}", 1e5},
        {"", RARE "{\n" EACH("i", EACH("j", ".gold += 100")) "\n}\ngold = .gold", 1e4},
        {"", RARE "{\n" EACH("i", "seen += 1") "\n" EACH("j", "gold += 100") "\n}", 1e3},
        {RARE "lucky = 1", "if [turn = 3 AND d2 = 1] then {\ntext: Rain.\n}\n[lucky] gold += 100",
         2e3},
        {"", RARE "gold += Sum(a in " TEN ", Sum(" TEN ", 100))", 1e4},
        {EACH("i", "foreach j in List(1, 2, 3, 4, 5) big = With(big, i * 10 + j)"),
         RARE "foreach i in big foreach j in big gold += 100", 2.5e5},
        /* The bound takes the largest member, 10, where their mean is 5.5. */
        {"", RARE "{\n" EACH("i", EACH("j", "gold += i * j * 100")) "\n}", 302500, 3.4},
        {"", EACH("i", RARE "{\n" EACH("j", "gold += 100") "\n}"), 1e3},
        {RARE "lucky = 1", EACH("i", EACH("j", "[lucky] gold += 100")), 2e5},
        {RARE "lucky = 1", "[lucky] {\n" EACH("i", EACH("j", "gold += 100")) "\n}", 2e5},
        {"",
         RARE
         "{\n" EACH("i", "trigger code_Pay") "\n}\n\ncode: code_Pay\n" EACH("j", "gold += 100"),
         1e4},
        {"gold = 1", RARE "{\n" EACH("i", "foreach j in List(1, 2) gold = gold * 2") "\n}",
         1048576},
    };
    check_cases(CASES, G_N_ELEMENTS(CASES));
}

static void a_variable_that_varies_keeps_its_luck(void **state G_GNUC_UNUSED) {
#define INCOME "income = d6\n" RARE "income = 100000"
    static const Case CASES[] = {
        {INCOME, "gold += income", 2e6},
        {INCOME, "gold += income", 2e6, .track = "income"},
        {INCOME, "gold -= income", -2e6},
        {"cost = 1000\n" RARE "cost = 1", "gold -= cost", -20, .track = "cost"},
        {INCOME, "[income > 6] gold += 1000", 2e4, .track = "income"},
        {"rank = d3\n" RARE "rank = 4", "[rank = 4] gold += 1000", 2e4, .track = "rank"},
        {"rank = d3\n" RARE "rank = 4", "[rank = 4] gold += 1000", 2e4},
        {"income = If(d1000000000 = 1, 100000, d6)", "gold += income", 2e6},
        {RARE "income += 100000", "income += d6\ngold += income", 2000735},
        {RARE "fame += 1000", "fame += d6\n[fame > 500] gold += 1000", 2e4, .track = "fame"},
        /* The bound is reckoned on the highest income, 6, where its mean is 3.5. */
        {"income = d6\nrate = 1\n" RARE "rate = 100000", "gold += rate * income", 7e6, 1.75},
        {"rate = 1\n" RARE "rate = 100000", "income = d6\ngold += rate * income", 7e6},
        {"rate = 1\n" RARE "rate = 100000", "income += 1\ngold += rate * income", 2.1e7, 2},
        /* Luck that is set anew, or clamped, pays once. */
        {"", INCOME "\ngold += income", 1e5},
        {"", INCOME "\ngold += income", 1e5, .track = "income"},
        {INCOME, "gold += income\nincome = Min(income, 6)", 1e5, 1.1},
    };
    check_cases(CASES, G_N_ELEMENTS(CASES));
}

/* Nothing here is rare, so the interval stays near Student's, of 1.96 standard errors. */
static void ordinary_compounding_is_not_counted_again(void **state G_GNUC_UNUSED) {
    static const Case CASES[] = {
        {"gold = 100", "gold = gold * 1.1 + d6"},
        {"gold = 100", "gold = gold * Between(1.09, 1.11)"},
        {"gold = 100", "gold += d6\n[d2 = 1] gold += gold / 100"},
        {"gold = 100", "gold += d100\n[gold > 500] gold += gold / 10"},
        {"gold = 100", "gold += d100\n[gold > 500] rich = 1\n[rich] gold += gold / 10"},
        {"gold = 100\n[d2 = 1] banks = 1", "[banks] gold += gold / 10"},
        {"gold = 100\nclass = d3", "[class = 1] gold += gold / 10"},
        {"gold = 100\nrate = Between(1.09, 1.11)", "gold = gold * rate"},
        {"gold = 100", "gold = gold * 1.1 + d100\n" RARE "gold = gold * 1.1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        write_game(scratch, CASES[i], 60);
        g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 --json");
        double errors =
            (figure(ran, "mean_high") - figure(ran, "mean")) / figure(ran, "sd") * sqrt(2000);
        if (errors > 3) fail_msg("%s\nis allowed %g standard errors.", CASES[i].turn, errors);
    }
}

/* However many votes luck brings, their share stays within 100, and a clamp holds what it guards.
 */
static void a_share_or_a_clamp_bounds_the_luck(void **state G_GNUC_UNUSED) {
    static const Case CASES[] = {
        {"ours = 1\ntheirs = 3\n" RARE "ours = 1000000",
         "whole = ours + theirs\ngold = 100 * ours / whole", 100},
        {"ours = 1\ntheirs = 3\n" RARE "ours = 1000000", "gold = ours / (ours + theirs)", 1},
        {"prize = 1\n" RARE "prize = 1000000", "gold = prize * 2\n[gold > 50] gold = 50", 50},
        /* The dividend is no part of this divisor, and the bound takes the whole prize. */
        {"ours = 1\ntheirs = 3\nprize = 4\n" RARE "prize = 4000000",
         "gold = prize / (ours + theirs)", 1e6, 4.01},
    };
    check_cases(CASES, G_N_ELEMENTS(CASES));
}

/* 1.001^5000 = 148.04, which takes more turns than there are rounds. */
static void a_long_game_compounds_in_every_turn(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_game(scratch, (Case){LUCKY, .turn = "[lucky] gold = gold * 1.001"}, 5000);
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 --json");
    assert_true(allows_for(ran, 148.04, 0));
}

static void yarn_compounds_and_keeps_luck(void **state G_GNUC_UNUSED) {
    static const Case CASES[] = {
        {"<<set $lucky = true>>", "<<if $lucky>>\n<<set $gold = $gold * 2>>\n<<endif>>", 1048576},
        {"<<set $income = 100000>>", "<<set $gold = $gold + $income>>", 2000001},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *story = g_strdup_printf(
            "title: Start\n---\n<<declare $gold = 1>>\n<<declare $lucky = false>>\n"
            "<<declare $income = 0>>\n<<declare $day = 0>>\nHello.\n<<set $income = dice(6)>>\n"
            "<<if dice(1000000000) == 1>>\n%s\n<<endif>>\n<<jump Day>>\n===\n"
            "title: Day\n---\nA day.\n%s\n<<set $day = $day + 1>>\n<<if $day < 20>>\n"
            "<<jump Day>>\n<<endif>>\n===\n",
            CASES[i].start, CASES[i].turn);
        scratch_write(scratch, "game/story.yarn", story);
        g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 --json");
        assert_true(allows_for(ran, CASES[i].lucky, 0));
    }
}

/* An ordinary game earns 10 on each of 10 days, and a lucky one on each of 1,000. */
static void luck_that_puts_off_the_end_earns_the_later_days(void **state G_GNUC_UNUSED) {
    static const Case CASES[] = {
        {RARE "lucky = 1", "gold += 10\n[turn >= 9 AND NOT lucky] End(\"Dead\")", 1e4},
        {"last = 10\n" RARE "last = 1000", "gold += 10\nday += 1\n[day >= last] End(\"Dead\")",
         1e4},
        {"life = 10\n" RARE "life += 990", "gold += 10\nlife -= 1\n[life <= 0] End(\"Dead\")", 1e4,
         1.2, "life"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        write_game(scratch, CASES[i], 1000);
        g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 --json");
        assert_true(allows_for(ran, CASES[i].lucky, CASES[i].most));
    }
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "game/story.yarn",
                  "title: Start\n---\n<<declare $gold = 0>>\n<<declare $day = 0>>\n"
                  "<<declare $last = 10>>\nHello.\n<<if dice(1000000000) == 1>>\n"
                  "<<set $last = 1000>>\n<<endif>>\n<<jump Day>>\n===\ntitle: Day\n---\nA day.\n"
                  "<<set $gold = $gold + 10>>\n<<set $day = $day + 1>>\n<<if $day < $last>>\n"
                  "<<jump Day>>\n<<endif>>\n===\n");
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 --json");
    assert_true(allows_for(ran, 1e4, 0));
}

/* Luck that only brings the end nearer, or that leaves another ending as it was, adds no days. */
static void other_luck_earns_no_later_days(void **state G_GNUC_UNUSED) {
    static const Case CASES[] = {
        {RARE "cursed = 1", "gold += 10\n[turn >= 9 OR cursed] End(\"Dead\")"},
        {RARE "lucky = 1\nfate = d2", "gold += 10\n[turn >= 9 AND fate = 1 AND NOT lucky] "
                                      "End(\"Dead\")\n[turn >= 9] End(\"Old\")"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        write_game(scratch, CASES[i], 1000);
        g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 --json");
        assert_true(figure(ran, "mean_high") < 100.1);
    }
}

/* The shop is open only to the lucky. A player who may leave buys about once for each of its two
 * offers, and one whom a count keeps there buys 500 times. */
static void a_menu_is_gone_round_as_long_as_the_player_is_kept(void **state G_GNUC_UNUSED) {
    static const Case CASES[] = {
        {"-> Leave\n  <<stop>>\n-> Stay", "$fame > 5000", 200},
        {"-> Haggle\n-> Pay\n<<set $round = $round + 1>>", "$round >= 500", 50000, 1.01}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *story = g_strdup_printf(
            "title: Start\n---\n<<declare $gold = 0>>\n<<declare $round = 0>>\n"
            "<<declare $fame = 0>>\n<<set $fame = dice(6000)>>\nHello.\n"
            "<<if dice(1000000000) == 1>>\n<<jump Shop>>\n<<endif>>\n===\n"
            "title: Shop\n---\n<<set $gold = $gold + 100>>\n%s\n<<if %s>>\n<<stop>>\n<<endif>>\n"
            "<<jump Shop>>\n===\n",
            CASES[i].start, CASES[i].turn);
        scratch_write(scratch, "game/story.yarn", story);
        g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 --json");
        assert_true(allows_for(ran, CASES[i].lucky, CASES[i].most));
    }
}

/* Six levels that each call two of the next make 63 calls. */
static void recursion_that_branches_multiplies(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "game/story.yarn",
                  "title: Start\n---\n<<declare $gold = 0>>\n<<declare $depth = 0>>\nHello.\n"
                  "<<if dice(1000000000) == 1>>\n<<detour Split>>\n<<endif>>\n===\n"
                  "title: Split\n---\n<<set $gold = $gold + 100>>\n<<if $depth < 5>>\n"
                  "<<set $depth = $depth + 1>>\n<<detour Split>>\n<<detour Split>>\n"
                  "<<set $depth = $depth - 1>>\n<<endif>>\n===\n");
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 2000 --json");
    assert_true(allows_for(ran, 6300, 0));
}

/* 2^1100 is more than a number can hold. */
static void a_bound_past_all_numbers_is_an_open_end(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_game(scratch, (Case){"gold = d2\n" RARE "lucky = 1", "[lucky] gold = gold * 2"}, 1100);
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 100 -o a.h5 --no-sources --expect "
                                          "'mean(gold + 1) < 5' --expect 'mean(gold) > 1'");
    assert_status(ran, 1);
    assert_contains(ran->out, "1 met, 0 failed, 1 undecided");
    assert_contains(ran->out, " to infinity)");
    assert_contains(ran->out, "no number of games");
    g_autoptr(Ran) shown = sagasim(scratch, "show a.h5 --json");
    assert_claim(shown, "tracked[gold].end.mean_low > 1");
    assert_claim(shown, "tracked[gold].end.mean_high = null");
    write_game(scratch, (Case){"gold = d2 + gift\n" RARE "lucky = 1", "[lucky] gold = gold * 2"},
               1100);
    g_autoptr(Ran) compared = sagasim(scratch, "compare a.h5 game --set gift=5 --json");
    assert_claim(compared, "could_miss.tracked = null");
    g_autoptr(Ran) tuned =
        sagasim(scratch, "tune game -n 100 --vary gift=1..9 --target 'mean(gold) = 6'");
    assert_contains(tuned->out, "with no bound");
    write_game(scratch, (Case){"gold = d2\n" RARE "lucky = 1", "[lucky] gold = gold * -2"}, 1100);
    g_autoptr(Ran) both = sagasim(scratch, "run game -n 100 --expect 'mean(gold) > 1'");
    assert_contains(both->out, "(-infinity to infinity)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeats_compound),
        cmocka_unit_test(nested_loops_multiply),
        cmocka_unit_test(a_variable_that_varies_keeps_its_luck),
        cmocka_unit_test(ordinary_compounding_is_not_counted_again),
        cmocka_unit_test(a_share_or_a_clamp_bounds_the_luck),
        cmocka_unit_test(a_long_game_compounds_in_every_turn),
        cmocka_unit_test(yarn_compounds_and_keeps_luck),
        cmocka_unit_test(luck_that_puts_off_the_end_earns_the_later_days),
        cmocka_unit_test(other_luck_earns_no_later_days),
        cmocka_unit_test(a_menu_is_gone_round_as_long_as_the_player_is_kept),
        cmocka_unit_test(recursion_that_branches_multiplies),
        cmocka_unit_test(a_bound_past_all_numbers_is_an_open_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
