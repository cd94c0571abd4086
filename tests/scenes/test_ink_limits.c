/* Both sides of the limits on compiling and playing ink, in stories too large to write by hand. */
#include "model/limits.h"
#include "tests/support/support.h"

static void repeat(GString *text, const char *part, int times) {
    for (int i = 0; i < times; i++) g_string_append(text, part);
}

/* `content` is the root's, and `named` its named containers. */
static Ran *play(const GString *content, const char *named, const char *flags) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *story = g_strdup_printf(
        "{\"inkVersion\":21,\"root\":[%s\"done\",{%s}],\"listDefs\":{}}", content->str, named);
    scratch_write(scratch, "story.json", story);
    return sagasim(scratch, "run story.json -n 2 --json %s", flags);
}

static Ran *stack_up(int values) {
    g_autoptr(GString) content = g_string_new("\"ev\",");
    repeat(content, "1,", values);
    repeat(content, "\"+\",", values - 1);
    g_string_append(content, "\"pop\",\"/ev\",");
    return play(content, "", "");
}

static void an_expression_holds_so_many_values(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) at = stack_up(LIMIT_INK_OPERANDS), past = stack_up(LIMIT_INK_OPERANDS + 1);
    assert_claim(at, "outcomes[kind=ending].games = 2");
    assert_refused(past, 2, "too many values");
}

static Ran *nest_strings(int depth) {
    g_autoptr(GString) content = g_string_new(NULL);
    repeat(content, "\"ev\",\"str\",\"<>\",", depth);
    repeat(content, "\"/str\",\"out\",\"/ev\",", depth);
    return play(content, "", "");
}

static void strings_nest_so_deep(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) at = nest_strings(LIMIT_INK_STRINGS), past = nest_strings(LIMIT_INK_STRINGS + 1);
    assert_claim(at, "outcomes[kind=ending].games = 2");
    assert_refused(past, 2, "too many strings");
}

static Ran *offer(int choices) {
    g_autoptr(GString) content = g_string_new(NULL);
    repeat(content, "{\"*\":\"out\",\"flg\":0},", choices);
    return play(content, "\"out\":[\"end\",null]", "");
}

static void a_menu_gathers_so_many_choices(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) at = offer(LIMIT_OFFERS), past = offer(LIMIT_OFFERS + 1);
    assert_claim(at, "outcomes[out].games = 2");
    assert_claim(past, "outcomes[kind=limit].name = \"too many options in one menu\"");
}

/* Each choice keeps a pair of values for every tunnel that it is in, and a pair of its own. */
static Ran *offer_in_tunnels(int choices, int depth) {
    g_autoptr(GString) content = g_string_new("{\"->\":\"deep\"},"), named = g_string_new(NULL);
    g_string_printf(
        named,
        "\"global decl\":[\"ev\",%d,{\"VAR=\":\"n\"},\"/ev\",\"end\",null],"
        "\"deep\":[\"ev\",{\"VAR?\":\"n\"},0,\"==\",\"/ev\",{\"->\":\"menu\",\"c\":true},"
        "\"ev\",{\"VAR?\":\"n\"},1,\"-\",\"/ev\",{\"VAR=\":\"n\",\"re\":true},"
        "{\"->t->\":\"deep\"},null],\"out\":[\"end\",null],\"menu\":[",
        depth);
    repeat(named, "{\"*\":\"out\",\"flg\":0},", choices);
    g_string_append(named, "null]");
    return play(content, named->str, "--engine plain");
}

static void a_menu_keeps_so_much_of_the_stack(void **state G_GNUC_UNUSED) {
    enum { CHOICES = 64, DEPTH = LIMIT_STACK / CHOICES / 2 - 1 };
    g_autoptr(Ran) at = offer_in_tunnels(CHOICES, DEPTH),
                   past = offer_in_tunnels(CHOICES, DEPTH + 1);
    assert_claim(at, "outcomes[out].games = 2");
    assert_claim(past, "outcomes[kind=limit].name = \"too many calls within one another\"");
}

static void so_many_choices_are_sampled(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) content = g_string_new("{\"->\":\"round\"},");
    g_autoptr(Ran) ran =
        play(content,
             "\"global decl\":[\"ev\",0,{\"VAR=\":\"n\"},\"/ev\",\"end\",null],"
             "\"round\":[\"ev\",{\"VAR?\":\"n\"},1,\"+\",\"/ev\",{\"VAR=\":\"n\",\"re\":true},"
             "{\"*\":\"round\",\"flg\":0},null]",
             "--max-choices 600");
    assert_claim(ran, "tracked[n].mean[%d] = %d", LIMIT_CHOICE_POINTS, LIMIT_CHOICE_POINTS + 1);
    /* Then every sixteenth choice, from 512. */
    assert_claim(ran, "tracked[n].point[%d] = 592", LIMIT_CHOICE_POINTS + 6);
    assert_claim(ran, "tracked[n].mean[%d] = 593", LIMIT_CHOICE_POINTS + 6);
}

/* Each of these diverts is written out for each target. */
static Ran *divert_widely(int count) {
    g_autoptr(GString) content = g_string_new(NULL), named = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        g_string_append_printf(content, "\"ev\",{\"^->\":\"k%d\"},\"/ev\",{\"temp=\":\"to\"},", i);
        g_string_append_printf(named, "%s\"k%d\":[{\"->\":\"to\",\"var\":true},null]", i ? "," : "",
                               i);
    }
    g_string_append(content, "{\"->\":\"to\",\"var\":true},");
    return play(content, named->str, "");
}

static void variable_diverts_are_written_out_so_far(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) within = divert_widely(50), past = divert_widely(1500);
    assert_claim(within, "outcomes[kind=limit].name = \"a loop that never ends\"");
    assert_refused(past, 2, "too large");
}

/* Plays the content on each engine, with a function that ends the story and one that returns. */
static void assert_both_engines(const char *content, const char *refusal) {
    g_autoptr(GString) root = g_string_new(content);
    g_strdelimit(root->str, "'", '"');
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        g_autoptr(Ran) ran = play(root, "\"quit\":[\"end\",null],\"idle\":[\"nop\",null]",
                                  is_plain ? "--engine plain" : "--engine fast");
        if (refusal)
            assert_refused(ran, 2, refusal);
        else
            assert_claim(ran, "outcomes[kind=ending].games = 2");
    }
}

/* A "pop" with nothing on the stack stands for any damage. */
static void damage_is_refused_only_where_play_can_reach_it(void **state G_GNUC_UNUSED) {
    assert_both_engines("['ev',2,1,'<','/ev',{'->':'.^.b','c':true},{'b':['pop',null]}],", NULL);
    assert_both_engines("['ev',1,2,'<','/ev',{'->':'.^.b','c':true},'pop',{'b':['end',null]}],",
                        NULL);
    assert_both_engines("['ev',1,2,'<','/ev',{'->':'.^.b','c':true},{'b':['pop',null]}],",
                        "underflows");
    assert_both_engines("'ev',{'f()':'quit'},'pop','pop','/ev',", NULL);
    assert_both_engines("'ev',{'f()':'idle'},'pop','pop','/ev',", "underflows");
    assert_both_engines(
        "['ev',0,{'f()':'idle'},'pop','/ev',{'->':'.^.b','c':true},{'b':['pop',null]}],",
        "underflows");
    assert_both_engines("'ev',0,1,1,'+','seq','pop','/ev',", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_expression_holds_so_many_values),
        cmocka_unit_test(strings_nest_so_deep),
        cmocka_unit_test(a_menu_gathers_so_many_choices),
        cmocka_unit_test(a_menu_keeps_so_much_of_the_stack),
        cmocka_unit_test(so_many_choices_are_sampled),
        cmocka_unit_test(variable_diverts_are_written_out_so_far),
        cmocka_unit_test(damage_is_refused_only_where_play_can_reach_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
