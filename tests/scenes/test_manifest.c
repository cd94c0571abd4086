/* The manifest's keys, its layers, and the YAML under it. A small stored world stands in for the
 * built-in one wherever its contents matter. */
#include "tests/support/support.h"

#include "model/limits.h"
#include "model/util/yaml.h"
#include "scenes/manifest/manifest.h"
#include "tests/support/said.h"

static const char WORLD[] = "name: World\n"
                            "calendar: {seasons: [A, B], turns: 9}\n"
                            "deck: {cooldown_turns: 4}\n"
                            "params: {calving: 0.2, frost: 1}\n"
                            "variables: {.cattle: 600}\n"
                            "hooks: {season: code_S, year: code_Y}\n"
                            "track: [.cattle]\n"
                            "kinds: {person: {most: 9, fields: {age: 1}, derived: {wit: 2}}}\n"
                            "lists: {Ring: People, Names: [Asta]}\n"
                            "functions: {'Pay(a, b)': {do: x = 1, gives: 2}, Hungry: 3, Fed: 4}\n"
                            "assumptions: {AtWar: {chance: 0.3, per: turn}, far: 1}\n";

typedef struct {
    Sources *sources;
    Diagnostics *diagnostics;
    Options *options;
    Arena *arena;
} Bench;

static int set_up(void **state) {
    Bench *bench = g_new(Bench, 1);
    *bench = (Bench){sources_new(), diagnostics_new(), options_new(), arena_new()};
    *state = bench;
    return 0;
}

static int tear_down(void **state) {
    Bench *bench = *state;
    sources_free(bench->sources);
    diagnostics_free(bench->diagnostics);
    options_free(bench->options);
    arena_free(bench->arena);
    g_free(bench);
    return 0;
}

/* `settings` are --set options with spaces between them. */
static const Manifest *read_game(Bench *bench, const char *yaml, const char *settings,
                                 const char *said) {
    g_ptr_array_set_size(bench->sources->files, 0);
    diagnostics_free(bench->diagnostics);
    bench->diagnostics = diagnostics_new();
    g_ptr_array_set_size(bench->options->set, 0);
    g_auto(GStrv) each = g_strsplit(settings, " ", -1);
    for (char **setting = each; *setting; setting++)
        g_ptr_array_add(bench->options->set, g_strdup(*setting));
    sources_add(bench->sources, SOURCE_GAME, "game.yaml", "game.yaml", yaml);
    sources_add(bench->sources, SOURCE_WORLD, "clan:game.yaml", "clan:game.yaml", WORLD);
    const Manifest *manifest =
        manifest_read(bench->sources, bench->options, "clan", bench->arena, bench->diagnostics);
    assert_said(bench->diagnostics, said);
    return manifest;
}

static void append_words(GString *out, const Word *word) {
    for (; word; word = word->next)
        g_string_append_printf(out, "%s%s", word->word.text, word->next ? "," : "");
}

static void assert_words(const Word *words, const char *wanted) {
    g_autoptr(GString) out = g_string_new("");
    append_words(out, words);
    assert_string_equal(out->str, wanted);
}

static void assert_entries(const Entry *entry, const char *wanted) {
    g_autoptr(GString) out = g_string_new("");
    for (; entry; entry = entry->next) {
        g_string_append_printf(out, "%s%s=%s", entry->name.text, entry->from_option ? "?" : "",
                               entry->value.text ? entry->value.text : "");
        append_words(out, entry->words);
        if (entry->next) g_string_append_c(out, ' ');
    }
    assert_string_equal(out->str, wanted);
}

static void assert_snippet(Snippet snippet, const char *text, int line, int column) {
    assert_string_equal(snippet.text, text);
    assert_int_equal(snippet.place.line, line);
    assert_int_equal(snippet.place.column, column);
}

static void test_every_key(void **state) {
    const Manifest *m = read_game(
        *state,
        "NAME: Harbour\nCalendar: {Seasons: [Thaw, Sail], years: 20 .. n, turns: 7}\n"
        "deck: {draws_per_turn: 2, cooldown_years: 3, cooldown_turns: 4, turns_per_delay: 5}\n"
        "hooks: {start: a, season: [b, c], year: d}\nstart: e\nparams: {catch: 12, no: no}\n"
        "variables: {.fish: 40 + d20}\ntrack: [.fish, x]\nscenes: {s: {when: w, weight: 2, "
        "repeats: Yes, in_deck: false}}\n"
        "tags: {'@help': 3, rare: 0.5}\nplayer: clan\n"
        "kinds: {clan: , person: {list: People, most: 5, traits: {sex: [f, m]}, fields: {a: 1}, "
        "derived: {b: 2}}}\n"
        "lists: {Old: F(x), Names: [A, B]}\nfunctions: {Hungry: h, Pay(a): {do: x = a}}\npatterns: "
        "{<trait>Elder: p}\n"
        "test: {testers: Old, margin: skill}\nadvisers: Ring\nassumptions: {a: 1, b: {chance: 0.3, "
        "per: Read}, c: {trait: 0.2}}\n",
        "", "");
    assert_string_equal(m->name, "Harbour");
    assert_null(m->world);
    assert_words(m->seasons, "Thaw,Sail");
    assert_snippet(m->years_low, "20", 2, 42);
    assert_snippet(m->years_high, "n", 2, 48);
    const Snippet values[] = {m->turns_low,
                              m->turns_high,
                              m->draws_per_season,
                              m->cooldown_years,
                              m->cooldown_turns,
                              m->turns_per_delay,
                              m->start,
                              m->scenes->when,
                              m->scenes->weight,
                              m->player,
                              m->kinds->name,
                              m->kinds->next->list,
                              m->kinds->next->most,
                              m->functions->gives,
                              m->functions->next->signature,
                              m->functions->next->statements,
                              m->testers,
                              m->margin,
                              m->advisers,
                              m->assumptions->value,
                              m->assumptions->next->chance,
                              m->assumptions->next->next->trait};
    g_autoptr(GString) all = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        g_string_append_printf(all, "%s;", values[i].text);
    assert_string_equal(
        all->str, "7;7;2;3;4;5;e;w;2;clan;clan;People;5;h;Pay(a);x = a;Old;skill;Ring;1;0.3;0.2;");
    assert_words(m->start_hooks, "a");
    assert_words(m->season_hooks, "b,c");
    assert_words(m->year_hooks, "d");
    assert_words(m->track, ".fish,x");
    assert_entries(m->params, "catch=12 no=no");
    assert_entries(m->variables, ".fish=40 + d20");
    assert_entries(m->tags, "help=3 rare=0.5");
    assert_entries(m->kinds->next->traits, "sex=f,m");
    assert_entries(m->kinds->next->fields, "a=1");
    assert_entries(m->kinds->next->derived, "b=2");
    assert_entries(m->lists, "Old=F(x) Names=A,B");
    assert_entries(m->patterns, "<Trait>Elder=p");
    assert_int_equal(m->scenes->repeats, STATED_YES);
    assert_int_equal(m->scenes->in_deck, STATED_NO);
    assert_int_equal(m->assumptions->next->per, ASSUME_PER_READ);
}

static void test_values_keep_their_places(void **state) {
    const Manifest *m =
        read_game(*state,
                  "params:\n  é: 1\n  b: \"'calm\"\n  c: &same 2\n  e: *same\nfunctions:\n  F:\n   "
                  " do: | # note\n\n      x = 1\n        y = 2\n",
                  "", "");
    assert_snippet(m->params->value, "1", 2, 6);
    assert_snippet(m->params->next->value, "'calm", 3, 7);
    assert_snippet(m->params->next->next->next->value, "2", 4, 12);
    assert_snippet(m->functions->statements, "x = 1\n  y = 2", 10, 7);
}

static void test_nothing_is_tolerated(void **state) {
    assert_null(read_game(*state, "", "", "")->world);
    assert_string_equal(read_game(*state, "---\n# none\n", "", "")->name, "Game");
    assert_entries(
        read_game(*state, "extends: Clan\nparams:\ndeck: ~\ntrack:\n---\n", "", "")->params,
        "calving=0.2 frost=1");
}

static void test_a_game_lies_over_its_world(void **state) {
    const Manifest *m = read_game(*state,
                                  "extends: clan\ncalendar: {years: 3}\ndeck: {cooldown_years: "
                                  "0}\nparams: {new: 5, Calving: 1}\n"
                                  "variables: {ourClan.cattle: 1}\nhooks: {year: []}\ntrack: "
                                  ".mood\nkinds: {Person: {fields: {wit: d6}}}\n"
                                  "functions: {pay(c): 7, Ring(): 8}\nlists: {Names: Others, "
                                  "Hungry: [B]}\nassumptions: {AtWar: {value: 1}, Fed: 0}\n",
                                  "", "");
    assert_string_equal(m->world, "clan");
    assert_string_equal(m->name, "Game");
    assert_words(m->seasons, "A,B");
    assert_null(m->turns_low.text);
    assert_null(m->turns_high.text);
    assert_null(m->cooldown_turns.text);
    assert_entries(m->params, "Calving=1 frost=1 new=5");
    assert_entries(m->variables, "ourClan.cattle=1");
    assert_words(m->season_hooks, "code_S");
    assert_null(m->year_hooks);
    assert_words(m->track, ".mood");
    assert_string_equal(m->kinds->most.text, "9");
    assert_entries(m->kinds->fields, "age=1 wit=d6");
    assert_null(m->kinds->derived);
    assert_string_equal(m->functions->signature.text, "pay(c)");
    assert_null(m->functions->statements.text);
    assert_string_equal(m->functions->next->signature.text, "Ring()");
    assert_null(m->functions->next->next);
    assert_entries(m->lists, "Names=Others Hungry=B");
    assert_null(m->assumptions->chance.text);
    assert_int_equal(m->assumptions->per, ASSUME_PER_TURN);
}

static void test_the_built_in_world_is_added_once(void **state) {
    Bench *bench = *state;
    sources_add(bench->sources, SOURCE_GAME, "tales/Moot.osl", "Moot.osl", "");
    const Manifest *m =
        manifest_read(bench->sources, bench->options, NULL, bench->arena, bench->diagnostics);
    assert_null(m->seasons);
    m = manifest_read(bench->sources, bench->options, "clan", bench->arena, bench->diagnostics);
    int32_t count = sources_count(bench->sources);
    assert_said(bench->diagnostics, "");
    assert_string_equal(m->name, "Moot");
    assert_words(m->seasons, "Sea,Fire,Earth,Dark,Storm");
    assert_int_equal(
        sources_at(bench->sources, sources_find(bench->sources, "clan:game.yaml"))->kind,
        SOURCE_WORLD);
    manifest_read(bench->sources, bench->options, "clan", bench->arena, bench->diagnostics);
    assert_int_equal(sources_count(bench->sources), count);
}

static void test_options_lie_over_both(void **state) {
    Bench *bench = *state;
    const Manifest *m =
        read_game(bench, "extends: clan",
                  "CALVING=9 calving='a .cattle=900 AtWar=0.5 assumptions.far.per=read gold=1 "
                  "gold=2 player.hp=3 variables..x=4 "
                  "weight.s=If(a,3,1) calendar.years=4..5 hooks.season=[a,b] "
                  "kinds.person.fields.age=7 functions.pay.gives=5",
                  "");
    assert_entries(m->params, "calving='a frost=1");
    assert_snippet(m->params->value, "'a", 1, 9);
    assert_int_equal(sources_at(bench->sources, m->params->value.place.file)->kind,
                     SOURCE_ARGUMENT);
    assert_entries(m->variables, ".cattle=900 gold?=2 player.hp?=3 .x?=4");
    assert_string_equal(m->assumptions->chance.text, "0.5");
    assert_int_equal(m->assumptions->per, ASSUME_PER_TURN);
    assert_string_equal(m->assumptions->next->value.text, "1");
    assert_int_equal(m->assumptions->next->per, ASSUME_PER_READ);
    assert_string_equal(m->scenes->weight.text, "If(a,3,1)");
    assert_snippet(m->years_high, "5", 1, 19);
    assert_null(m->turns_low.text);
    assert_words(m->season_hooks, "a,b");
    assert_entries(m->kinds->fields, "age=7");
    assert_string_equal(m->functions->signature.text, "Pay(a, b)");
    assert_string_equal(m->functions->statements.text, "x = 1");
    assert_string_equal(m->functions->gives.text, "5");

    const char *const tracked[] = {".Cattle", "a + b", "a+b"};
    for (size_t i = 0; i < G_N_ELEMENTS(tracked); i++)
        g_ptr_array_add(bench->options->track, g_strdup(tracked[i]));
    bench->options->turns = 12;
    bench->options->start = g_strdup("s");
    m = read_game(bench, "extends: clan\ncalendar: {years: 2}", "", "");
    assert_words(m->track, ".cattle,a + b");
    assert_string_equal(m->turns_high.text, "12");
    assert_string_equal(m->start.text, "s");
}

static void test_bad_options(void **state) {
    read_game(*state, "extends: clan",
              "deck.cooldown_yeers=3 params.calvin=1 kinds.persn.most=1 deck=3 calving x= "
              "name=\xFF extends=none",
              "1:6 error*\"cooldown_years\"?\n1:8 error*\"calving\"?\n1:7 error*\"person\"?\n1:6 "
              "error*\"deck\" needs*\n"
              "1:8 error*then a value*\n1:3 error*then a value*\n1:1 error*not UTF-8\n1:1 "
              "error*only game.yaml*");
}

static void test_bad_keys_and_shapes(void **state) {
    const char *const cases[][2] = {
        {"calender: {}\ndeck: {draws: 1}\nyears: 3",
         "1:1 error*\"calendar\"?\n2:8 error*one of*\n3:1 error*under \"calendar:\""},
        {"extends: klan", "1:10 error*\"clan\"?"},
        {"- a", "1:1 error*found a list"},
        {"params: {a: 1, A: 2}", "1:16 error*already given*"},
        {"functions: {F(a): 1, F(b): 2}", "1:22 error*already given*"},
        {"params:\n  a:\n  b: [1]", "2:3 error*has nothing\n3:6 error*has a list*"},
        {"params:\n  a:1", "2:3 error*space after*"},
        {"calendar: {years: 4...5, turns: [1, 2]}", "1:19 error*two dots*\n1:33 error*two dots*"},
        {"calendar:\n  seasons: A, B", "2:12 error*square brackets*"},
        {"calendar: {seasons: [A, a]}", "1:25 error*already a season*"},
        {"scenes: {s: {repeats: maybe}}", "1:23 error*cannot be \"maybe\"*"},
        {"functions: {F: {}}", "1:13 error*\"do\"*"},
        {"patterns: {Elder: 1}", "1:12 error*<Trait>*"},
        {"kinds: {k: {traits: {t: []}}}", "1:25 error*one word"},
        {"assumptions: {a: {per: turn}, b: {value: 1, chance: 1}}",
         "1:15 error*exactly one*\n1:31 error*exactly one*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        read_game(*state, cases[i][0], "", cases[i][1]);
}

static void test_bad_yaml(void **state) {
    const char *const cases[][2] = {
        {"params:\n  a: 'calm\n  b: 1\n", "2:6 error*double quotes*"},
        {"params:\n\ta: 1", "2:1 error*not tabs"},
        {"params: {a: !dead }", "1:13 error*write NOT"},
        {"track: [Min(a, b)]", "1:9 error*has a comma"},
        {"name: a\n---\nname: b", "2:1 error*second*"},
        {"name: &a [*a]", "1:11 error*no anchor*"},
        {"name: \"a\\0b\"", "1:7 error*NUL*"},
        {"name: a\nstart: é\x01", "2:9 error*control*"},
        {"? [a]\n: b", "1:3 error*a name as a key"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        read_game(*state, cases[i][0], "", cases[i][1]);
}

static void test_yaml_limits(void **state) {
    Bench *bench = *state;
    for (gsize depth = LIMIT_NESTING; depth <= LIMIT_NESTING + 1; depth++) {
        g_autofree char *open = g_strnfill(depth, '['), *close = g_strnfill(depth, ']');
        const char *text = arena_printf(bench->arena, "%s%s", open, close);
        const YamlNode *root = yaml_read(text, (Place){0, 1, 1}, bench->arena, bench->diagnostics);
        assert_int_equal(root != NULL, depth == LIMIT_NESTING);
        assert_said(bench->diagnostics, root ? "" : "1:201 error*200 deep");
    }
    g_autoptr(GString) bomb = g_string_new("a0: &a0 [x, x]\n");
    for (int i = 1; i < 60; i++)
        g_string_append_printf(bomb, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    read_game(bench, bomb->str, "", "* error*repeat too much");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_every_key, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_values_keep_their_places, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_nothing_is_tolerated, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_a_game_lies_over_its_world, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_the_built_in_world_is_added_once, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_options_lie_over_both, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_bad_options, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_bad_keys_and_shapes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_bad_yaml, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_yaml_limits, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
