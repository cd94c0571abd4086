/* Speechless quest files: the bundled game, files as editors save them, and the limits. The rules
 * are in stories/speechless/quests. */
#include "model/limits.h"
#include "tests/support/support.h"

/* Half boast. The tinker is then as likely to be offended as paid, and time is no object. */
static void the_bundled_game_has_its_odds(void **state G_GNUC_UNUSED) {
    g_autofree char *game = g_canonicalize_filename("scenes/games/cistern-quests", NULL);
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) checked = sagasim(scratch, "check '%s' --json", game);
    assert_claim(checked, "warnings = []");
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' --turns 100 -n 4000 --json", game);
    assert_claim(ran, "scenes[washer:failed].p_seen ~ 1/4");
    assert_claim(ran, "scenes[washer:completed].p_seen ~ 3/4");
}

static void rewrite(Scratch *scratch, const char *name, const char *start, const char *from,
                    const char *to) {
    g_autoptr(GString) text =
        g_string_new("(in-package #:tale)\n"
                     "(quest:define-storyline tale :variables (paid) :on-activate (forge))\n"
                     "(quest:define-quest (tale forge) :on-activate T ; the only one\n"
                     "  (errand :condition (var 'paid) :on-activate T\n"
                     "    (:interaction ask :interactable smith :repeatable T \"~ smith\n"
                     "| Well?\n"
                     "- Pay.\n"
                     "  ! eval (setf (var 'paid) T)\n"
                     "- Stall.\n"
                     "\")))\n");
    g_string_replace(text, from, to, 0);
    scratch_write(scratch, name, g_string_prepend(text, start)->str);
}

static void saved_files_play_the_same(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *name, *start, *from, *to;
    } ways[] = {
        {"story.lisp", "", "\n", "\n"},
        {"story.lisp", "\xEF\xBB\xBF", "\n", "\r\n"},
        {"story.lisp", "", "\n", "\r"},
        {"My Story.LISP", "\n\n", " :", "\t:"},
        {"story.lisp", "", "quest:define", "QUEST::DEFINE"},
        {"story.lisp", "", "(forge)", "( Forge )"},
        {"story.lisp", "#| 鍛冶屋 |#\n", "quest:", ""},
    };
    double completed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        g_autofree char *name = g_build_filename("game", ways[i].name, NULL);
        rewrite(scratch, name, ways[i].start, ways[i].from, ways[i].to);
        g_autoptr(Ran) ran = sagasim(scratch, "run game --turns 2 -n 2000 --json");
        assert_claim(ran, "scenes[forge:completed].p_seen ~ 3/4");
        assert_lacks(ran->err, "warning");
        if (i == 0) completed = answer_number(ran, "scenes[forge:completed].games_seen");
        assert_claim(ran, "scenes[forge:completed].games_seen = %.0f", completed);
    }
}

static Ran *check_parts(Scratch *scratch, int parts) {
    g_autoptr(GString) text = g_string_new("(define-storyline tale :on-activate T\n"
                                           "(chores :on-activate T (all :on-activate T\n");
    for (int i = 3; i < parts; i++) g_string_append_printf(text, "(:action a%d)\n", i);
    scratch_write(scratch, "game/story.lisp", g_string_append(text, ")))")->str);
    return sagasim(scratch, "check game");
}

static void parts_are_limited(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) most = check_parts(scratch, LIMIT_QUEST_PARTS);
    assert_status(most, 0);
    g_autoptr(Ran) more = check_parts(scratch, LIMIT_QUEST_PARTS + 1);
    assert_status(more, 2);
    assert_contains(more->err, "more than 10000 storylines, quests, tasks and triggers");
}

static void things_in_a_step_are_limited(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    for (int count = LIMIT_STEP_THINGS; count <= LIMIT_STEP_THINGS + 1; count++) {
        g_autoptr(GString) text = g_string_new("(define-storyline tale :on-activate T)\n"
                                               "(define-sequence-quest (tale hunt) (:complete (");
        for (int i = 0; i < count; i++) g_string_append_printf(text, "wolf-%d ", i);
        scratch_write(scratch, "game/story.lisp", g_string_append(text, ")))")->str);
        g_autoptr(Ran) ran = sagasim(scratch, "check game");
        assert_status(ran, count == LIMIT_STEP_THINGS ? 0 : 2);
        if (count > LIMIT_STEP_THINGS) assert_contains(ran->err, "at most 1000 things");
    }
}

static void nesting_is_limited(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    for (int depth = LIMIT_NESTING; depth <= LIMIT_NESTING + 1; depth++) {
        g_autoptr(GString) text =
            g_string_new("(define-storyline tale :on-activate T (q :on-activate T (t1 :condition ");
        for (int i = 3; i < depth; i++) g_string_append(text, "(not ");
        g_string_append(text, "NIL");
        for (int i = 0; i < depth; i++) g_string_append_c(text, ')');
        scratch_write(scratch, "game/story.lisp", text->str);
        g_autoptr(Ran) ran = sagasim(scratch, "check game");
        assert_status(ran, depth == LIMIT_NESTING ? 0 : 2);
        if (depth > LIMIT_NESTING) assert_contains(ran->err, "nested more than");
    }
}

static void quests_that_never_settle_reach_a_limit(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(
        scratch, "game/story.lisp",
        "(define-storyline tale :on-activate T (a :on-activate (b)) (b :on-activate (a)))");
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 3 --json");
    assert_claim(ran, "outcomes[kind=limit].games = 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bundled_game_has_its_odds),
        cmocka_unit_test(saved_files_play_the_same),
        cmocka_unit_test(parts_are_limited),
        cmocka_unit_test(things_in_a_step_are_limited),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(quests_that_never_settle_reach_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
