/* Proofs of impossibility: their arithmetic, their words, and that no real game belies one. The
 * stories, the generated games and the random trees are held against them too. */
#include "scenes/compile.h"
#include "scenes/check/proof/proof.h"
#include "scenes/check/proof/float_ranges.h"
#include "tests/support/soundness.h"
#include "tests/support/support.h"

/* ---- ranges ---- */

enum { TRIALS = 4000, PICKED = 3 };

static Value any_value(GRand *dice, bool typed) {
    static const double NUMBERS[] = {-1e308, -2.5, -0.1, 0.1, 0.5, 7.25, 1e17, 1e308};
    switch (g_rand_int_range(dice, 0, 8)) {
    case 0: return typed ? VALUE_TRUE : value_tagged(TAG_SYMBOL, g_rand_int(dice) % 3);
    case 1: return VALUE_FALSE;
    case 2:
        if (typed) return value_number(g_rand_boolean(dice) ? INT32_MAX : INT32_MIN);
        return value_number(NUMBERS[g_rand_int(dice) % G_N_ELEMENTS(NUMBERS)]);
    default: return value_number(g_rand_int_range(dice, -6, 7));
    }
}

/* A range with those values in it, and often all that lies between two of them. */
static const Range *any_range(Ranges *ranges, GRand *dice, bool typed, Value values[PICKED]) {
    RangeBuilder builder;
    range_begin(&builder);
    for (int i = 0; i < PICKED; i++)
        range_add_value(&builder,
                        values[i] = i && g_rand_boolean(dice) ? values[0] : any_value(dice, typed));
    if (value_is_number(values[0]) && value_is_number(values[1]))
        range_add_numbers(&builder, values[0].number, values[1].number,
                          typed || g_rand_boolean(dice));
    return range_finish(ranges, &builder);
}

static void assert_relation(TypedEvaluator *evaluator, int32_t relation, bool truth,
                            const Range *left, const Range *right, Value ours, Value theirs) {
    assert_true(range_op_relation(evaluator, relation, truth, &left, &right));
    assert_true(range_has(left, ours));
    assert_true(range_has(right, theirs));
}

static void assert_plain_pair(TypedEvaluator *evaluator, const Range *left, const Range *right,
                              Value ours, Value theirs) {
    for (Op op = OP_ADD; op <= OP_POW; op++) {
        Value result = value_number(arithmetic(op, ours.number, theirs.number));
        if (value_is_number(result))
            assert_true(range_has(range_op_arithmetic(evaluator->ranges, op, left, right), result));
    }
    bool truths[] = {value_is_true(ours), ours.number < theirs.number, ours.number <= theirs.number,
                     ours.number == theirs.number || ours.bits == theirs.bits};
    for (int32_t relation = RELATION_TRUTH; relation <= RELATION_EQUAL; relation++)
        assert_relation(evaluator, relation, truths[relation - RELATION_TRUTH], left, right, ours,
                        theirs);
}

static void assert_typed_pair(TypedEvaluator *evaluator, const Range *left, const Range *right,
                              Value ours, Value theirs) {
    for (Operator op = OPERATOR_ADD; op < OPERATORS; op++) {
        bool is_unary = operator_is_unary(op);
        Value result, other = is_unary ? ours : theirs;
        if (operate(&evaluator->store, op, ours, other, &result)) continue;
        assert_true(
            range_has(range_op_typed(evaluator, op, left, is_unary ? left : right), result));
        if (range_op_is_test(op))
            assert_relation(evaluator, RELATION_TYPED + (int32_t)op, value_is_true(result), left,
                            is_unary ? left : right, ours, other);
    }
}

static void ranges_hold_all_that_the_machine_works_out(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autoptr(Program) program = program_new();
    TypedEvaluator evaluator;
    typed_evaluator_init(&evaluator, ranges_new(false), program);
    for (int trial = 0; trial < TRIALS; trial++) {
        bool typed = trial % 4 == 0;
        Value lefts[PICKED], rights[PICKED];
        const Range *left = any_range(evaluator.ranges, dice, typed, lefts);
        const Range *right = any_range(evaluator.ranges, dice, typed, rights);
        for (int i = 0; i < PICKED; i++)
            (typed ? assert_typed_pair : assert_plain_pair)(&evaluator, left, right, lefts[i],
                                                            rights[i]);
    }
    ranges_free(evaluator.ranges);
}

static const Range *any_floats(Ranges *ranges, GRand *dice, Value values[PICKED]) {
    const Value others[] = {VALUE_UNSET, VALUE_NAN, value_number(HUGE_VAL),
                            value_number(-HUGE_VAL)};
    const Range *range =
        range_meet(ranges, any_range(ranges, dice, false, values), ranges->numbers);
    for (int i = 0; i < PICKED; i++) {
        if (value_is_number(values[i]) && g_rand_int(dice) % 4) continue;
        values[i] = others[g_rand_int(dice) % G_N_ELEMENTS(others)];
        range = range_join(ranges, range, range_of(ranges, values[i]));
    }
    return range;
}

static void assert_float_pair(TypedEvaluator *evaluator, const Range *left, const Range *right,
                              Value ours, Value theirs) {
    for (FloatOp op = 0; op < FLOAT_OPS; op++)
        assert_true(range_has(range_op_float(evaluator->ranges, op, left, right),
                              float_operate(op, ours, theirs)));
    for (JsOp op = 0; op < JS_OPS; op++) {
        Value result;
        assert_true(js_operate(&evaluator->store, op, ours, theirs, &result));
        assert_true(range_has(range_op_js(evaluator, op, left, right), result));
    }
    for (Relation relation = RELATION_LESS; relation <= RELATION_AT_MOST; relation++)
        assert_relation(evaluator, relation, numbers_relate(relation, ours.number, theirs.number),
                        left, right, ours, theirs);
    assert_relation(evaluator, RELATION_EQUAL, ours.number == theirs.number, left, right, ours,
                    theirs);
    assert_relation(evaluator, RELATION_APART, float_truth(ours.number), left,
                    evaluator->ranges->zero, ours, value_number(0));
}

static void ranges_hold_infinities_and_nans_too(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autoptr(Program) program = program_new();
    TypedEvaluator evaluator;
    typed_evaluator_init(&evaluator, ranges_new(true), program);
    for (int trial = 0; trial < TRIALS / 4; trial++) {
        Value lefts[PICKED], rights[PICKED];
        const Range *left = any_floats(evaluator.ranges, dice, lefts);
        const Range *right = any_floats(evaluator.ranges, dice, rights);
        for (int i = 0; i < PICKED; i++)
            assert_float_pair(&evaluator, left, right, lefts[i], rights[i]);
    }
    ranges_free(evaluator.ranges);
}

static void a_range_of_many_spans_only_gains(void **state G_GNUC_UNUSED) {
    Ranges *ranges = ranges_new(false);
    const Range *evens = ranges->nothing, *symbols = ranges->nothing;
    for (int32_t i = 0; i <= RANGE_SPANS; i++) {
        Value symbol = value_tagged(TAG_SYMBOL, 2 * (uint64_t)i);
        evens = range_join(ranges, evens, range_of(ranges, value_number(2 * i)));
        symbols = range_join(ranges, symbols, range_of(ranges, symbol));
        assert_true(range_has(evens, value_number(2 * i)) && range_has(symbols, symbol));
        assert_int_equal(range_has(evens, value_number(1)), i == RANGE_SPANS);
        assert_int_equal(range_has(symbols, value_tagged(TAG_SYMBOL, 1)), i == RANGE_SPANS);
    }
    ranges_free(ranges);
}

/* ---- words ---- */

/* A line for each step of the proof against the last scene; "" if there is none. */
static char *proof_of_last(const char *manifest, const char *script) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Options) options = options_new();
    sources_add(sources, SOURCE_GAME, "game.yaml", "game.yaml", manifest);
    sources_add(sources, SOURCE_GAME, "a.osl", "a.osl", script);
    g_autoptr(Program) program = compile_game(sources, options, FOR_PROVING, diagnostics);
    if (!program) diagnostics_print(diagnostics, sources, 0, stderr);
    g_assert(program);
    g_autoptr(Prover) prover = prover_new(program);
    g_autoptr(Proof) proof = prover_prove(prover, PROOF_OF_SCENE, program->script_count - 1);
    GString *text = g_string_new("");
    for (guint i = 0; proof && i < proof->steps->len; i++) {
        const ProofStep *step = &g_array_index(proof->steps, ProofStep, i);
        g_string_append_printf(text, "%d: %s\n", step->line, step->text);
    }
    return g_string_free(text, FALSE);
}

static void assert_proof(const char *manifest, const char *script, const char *expected) {
    g_autofree char *proof = proof_of_last(manifest, script);
    assert_string_equal(proof, expected);
}

static void a_chain_is_followed_to_its_cause(void **state G_GNUC_UNUSED) {
    assert_proof("params: {sides: 6}\nvariables: {key: 0}",
                 "scene: ford\n"
                 "response: Wade.\n"
                 "[Roll(2) + d6 > sides + 2] response: Leap.\n"
                 "  trigger news_1a\n"
                 "news: news_1a\n"
                 "key = 1\n"
                 "scene: door\n"
                 "[key]\n"
                 "text: Open.\n",
                 "8: this needs key to be true, but it can only be false\n"
                 "6: key would change here, but no game gets this far\n"
                 "5: no game comes to \"news_1a\"\n"
                 "4: this would trigger \"news_1a\", but no game gets this far\n"
                 "3: the response \"Leap.\" is never offered\n"
                 "3: this needs Roll(2) + d6 to be above 8, but it can only be 2 to 8\n"
                 "0: this rests on the param sides as it is now\n");
}

static void every_way_in_is_accounted_for(void **state G_GNUC_UNUSED) {
    assert_proof("variables: {gold: d6, name: '\"Ada\"'}",
                 "scene: one\n[gold > 6 OR name = \"Bo\"]\ntext: No.\n",
                 "2: this needs name to be \"Bo\", but nothing ever changes it from \"Ada\"\n"
                 "2: this needs gold to be above 6, but it can only be 1 to 6\n");
}

static void a_guard_on_the_way_is_named(void **state G_GNUC_UNUSED) {
    assert_proof("variables: {gold: d20}",
                 "scene: one\n[gold > 10]\ntext: Rich.\n[gold < 5] trigger news_1a\n"
                 "news: news_1a\ntext: Poor.\n",
                 "4: this would trigger \"news_1a\", but no game gets this far\n"
                 "4: this needs gold to be below 5, but by then it can only be 11 to 20\n"
                 "2: on the way there, gold is tested here\n");
}

static void a_cap_is_put_down_to_its_param(void **state G_GNUC_UNUSED) {
    assert_proof(
        "params: {most: 400, other: 2}\nvariables:\n  gold: 0\n  fame: other",
        "scene: one\n[gold < most] mayRepeat\ngold += 1\nscene: two\n[gold > 400]\nfame = 1\n",
        "5: this needs gold to be above 400, but it can only be 0 to 400\n"
        "0: this rests on the param most as it is now\n");
}

static void a_long_chain_skips_to_its_root(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) script = g_string_new("scene: first\n[d6 = 7] trigger news_0a\n");
    for (int i = 0; i < 3000; i++)
        g_string_append_printf(script, "news: news_%da\ntrigger news_%da\n", i, i + 1);
    g_string_append(script, "news: news_3000a\ntext: Done.\n");
    g_autofree char *proof = proof_of_last("calendar: {turns: 2}", script->str);
    assert_true(strlen(proof) < 2000);
    assert_true(g_str_has_suffix(proof, "2: this needs d6 to be 7, but it can only be 1 to 6\n"));
}

/* ---- real games ---- */

static void assert_sound(const char *game, const char *flags) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' %s --threads 1 -o a.h5", game, flags);
    assert_status(ran, 0);
    assert_no_fault(stored_soundness_fault(scratch_path(scratch, "a.h5"), NULL));
}

static void bundled_games_have_nothing_impossible(void **state G_GNUC_UNUSED) {
    g_autoptr(GPtrArray) names = folder_names("scenes/games");
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *relative = g_build_filename("scenes/games", names->pdata[i], NULL);
        g_autofree char *game = g_canonicalize_filename(relative, NULL);
        assert_sound(game, "-n 300");
        g_autoptr(Scratch) scratch = scratch_new();
        g_autoptr(Ran) ran = sagasim(scratch, "check '%s' --json", game);
        assert_lacks(ran->out, "impossible");
    }
}

static void no_sample_belies_a_proof(void **state G_GNUC_UNUSED) {
    static const char *const GAMES[] = {"conv/angry",
                                        "conv/choices",
                                        "conv/greeting",
                                        "conv/visited",
                                        "ink/cold-case",
                                        "ink/crime-scene",
                                        "ink/dog-adventure",
                                        "ink/innkeeper",
                                        "ink/intercept",
                                        "ink/pontoon",
                                        "ink/sky-caravan",
                                        "ink/swindlestones",
                                        "jam",
                                        "jam/unity",
                                        "mud",
                                        "osl/lets_pretend.osl",
                                        "osl/sale.osl",
                                        "osl/suitor.osl",
                                        "osl/tribe_name.osl",
                                        "osl/white_horse.osl",
                                        "speechless/early",
                                        "speechless/kandria"};
    g_autofree char *folder = shared_or_skip("samples");
    for (size_t i = 0; i < G_N_ELEMENTS(GAMES); i++) {
        g_autofree char *game = g_build_filename(folder, GAMES[i], NULL);
        assert_sound(game, "-n 300 --max-choices 200");
    }
}

static void no_story_of_ink_proof_belies_one(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/ink/proof");
    g_autoptr(GPtrArray) names = folder_names(folder);
    int played = 0;
    for (guint i = 0; i < names->len; i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autoptr(Ran) ran =
            sagasim(scratch, "run '%s/%s/story.json' -n 40 --max-choices 30 --threads 1 -o a.h5",
                    folder, (const char *)names->pdata[i]);
        if (ran->status != 0) continue;
        played++;
        assert_no_fault(stored_soundness_fault(scratch_path(scratch, "a.h5"), NULL));
    }
    assert_true(played > 100);
}

/* "not x == BUCKET" compares a truth value with 2. */
static void the_intercept_has_a_choice_that_is_never_offered(void **state G_GNUC_UNUSED) {
    g_autofree char *game = shared_or_skip("samples/ink/intercept");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "check '%s' --json", game);
    assert_claim(ran, "warnings[line=1080].message has (not smashingWindowItem) to be 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_hold_all_that_the_machine_works_out),
        cmocka_unit_test(ranges_hold_infinities_and_nans_too),
        cmocka_unit_test(a_range_of_many_spans_only_gains),
        cmocka_unit_test(a_chain_is_followed_to_its_cause),
        cmocka_unit_test(every_way_in_is_accounted_for),
        cmocka_unit_test(a_guard_on_the_way_is_named),
        cmocka_unit_test(a_cap_is_put_down_to_its_param),
        cmocka_unit_test(a_long_chain_skips_to_its_root),
        cmocka_unit_test(bundled_games_have_nothing_impossible),
        cmocka_unit_test(no_sample_belies_a_proof),
        cmocka_unit_test(no_story_of_ink_proof_belies_one),
        cmocka_unit_test(the_intercept_has_a_choice_that_is_never_offered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
