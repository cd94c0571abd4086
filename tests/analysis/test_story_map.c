/* The traffic between scenes, the groups that they fall into, and the report's map of them. */
#include "analysis/report/scene_groups.h"
#include "tests/support/browser.h"
#include "tests/support/support.h"

#include <jansson.h>
#include <string.h>

/* Half of the games go left, by way of hidden code, and none can fly. */
static const char FORK[] = "scene: scene_1Fork\n"
                           "text: The road forks.\n"
                           "response 1: Left.\n"
                           "  trigger code_1Relay\n"
                           "response 2: Right.\n"
                           "  trigger news_2Right\n"
                           "[.goods > 1000] response 3: Fly.\n"
                           "  trigger news_3Sky\n"
                           "\n"
                           "code: code_1Relay\n"
                           "trigger news_1Left\n"
                           "\n"
                           "news: news_1Left\ntext: Left.\n\n"
                           "news: news_2Right\ntext: Right.\n\n"
                           "news: news_3Sky\ntext: Up.\n";

static void write_report(Scratch *scratch, const char *flags) {
    g_autoptr(Ran) run = sagasim(scratch, "run game -o a.h5 %s", flags);
    assert_status(run, 0);
    g_autoptr(Ran) ran = sagasim(scratch, "report a.h5");
    assert_status(ran, 0);
}

/* A figure of the arrow between two boxes on the whole story's map, or -1 if there is none. */
static double arrow_figure(Scratch *scratch, const char *from, const char *to, const char *key) {
    const char *data = strstr(scratch_read(scratch, "a.html"), "id=\"data-map\">");
    assert_non_null(data);
    json_t *json = json_loads(strchr(data, '>') + 1, JSON_DISABLE_EOF_CHECK, NULL);
    json_t *map = json_array_get(json_object_get(json, "maps"), 0), *arrow;
    double figure = -1;
    size_t i;
    json_array_foreach(json_object_get(map, "arrows"), i, arrow) {
        const char *ends[] = {"from", "to"};
        for (int end = 0; end < 2; end++) {
            size_t box = (size_t)json_integer_value(json_object_get(arrow, ends[end]));
            ends[end] = json_string_value(
                json_object_get(json_array_get(json_object_get(map, "boxes"), box), "label"));
        }
        if (g_str_equal(ends[0], from) && g_str_equal(ends[1], to))
            figure = json_number_value(json_object_get(arrow, key));
    }
    json_decref(json);
    return figure;
}

#define assert_times(scratch, from, to, times)                                                     \
    assert_float_equal(arrow_figure(scratch, from, to, "times"), times, 1e-6)

static void links_run_through_hidden_code(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 1}", FORK);
    write_report(scratch, "-n 400");
    g_autoptr(Ran) shown = sagasim(scratch, "show a.h5 --json");
    double left = answer_number(shown, "scenes[news_1Left].p_seen");
    assert_float_equal(left, 0.5, 0.1);
    assert_times(scratch, "The deck", "scene_1Fork", 1);
    assert_times(scratch, "scene_1Fork", "news_1Left", left);
    assert_times(scratch, "scene_1Fork", "news_2Right", 1 - left);
    assert_times(scratch, "scene_1Fork", "news_3Sky", 0);
    assert_times(scratch, "The deck", "news_1Left", -1);

    write_report(scratch, "-n 400 --given 'seen(news_2Right)'");
    assert_times(scratch, "scene_1Fork", "news_1Left", 0);
    assert_float_equal(arrow_figure(scratch, "scene_1Fork", "news_2Right", "share"), 1, 1e-6);
}

/* The second scene's trigger overtakes the first's, which the game does not last to see. */
static void a_trigger_comes_from_the_scene_that_queued_it(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 6}",
                 "scene: scene_1Slow\ntext: Slow.\nsent = 1\ntrigger news_1Guest 50\n\n"
                 "scene: scene_2Quick\nscene, [sent = 1]\ntext: Quick.\ntrigger news_1Guest\n\n"
                 "news: news_1Guest\ntext: A guest.\n");
    write_report(scratch, "-n 10");
    assert_times(scratch, "scene_1Slow", "news_1Guest", 0);
    assert_times(scratch, "scene_2Quick", "news_1Guest", 1);
}

static void play_goes_on_from_the_scene_that_called(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "game/story.yarn",
                  "title: Start\n---\nHello.\n<<detour Aside>>\n<<detour Aside>>\n"
                  "<<jump Last>>\n===\n"
                  "title: Aside\n---\nBy the way.\n===\n"
                  "title: Last\n---\nGoodbye.\n===\n");
    write_report(scratch, "-n 10");
    assert_times(scratch, "Start", "Aside", 2);
    assert_float_equal(arrow_figure(scratch, "Start", "Aside", "share"), 1, 1e-6);
    assert_times(scratch, "Start", "Last", 1);
    assert_times(scratch, "Aside", "Last", -1);
}

static void every_group_is_small_however_scenes_are_named(void **state G_GNUC_UNUSED) {
    enum { SCENES = 2000 };
    for (int naming = 0; naming < 4; naming++) {
        g_autoptr(Catalog) catalog = catalog_new();
        g_autoptr(GArray) scenes = g_array_new(FALSE, FALSE, sizeof(int32_t));
        for (int32_t i = 0; i < SCENES; i++) {
            g_autofree char *id = naming == 1 ? g_strdup_printf("knot%d.stitch%d", i / 100, i)
                                              : g_strdup_printf("s%d", i);
            g_autofree char *file = g_strdup_printf("act/part%d.ink", naming == 2 ? i / 100 : 0);
            g_autofree char *tags = g_strdup_printf("@tag%d", naming == 3 ? i / 100 : 0);
            catalog_add(catalog, ITEM_SCENE, (Item){.id = id, .file = file, .tags = tags});
            g_array_append_val(scenes, i);
        }
        g_autoptr(GArray) members = scene_groups_new(catalog, scenes);
        g_autofree int *sizes = g_new0(int, members->len);
        int placed = 0;
        for (guint i = 1; i < members->len; i++) {
            const GroupMember *member = &g_array_index(members, GroupMember, i);
            assert_in_range(++sizes[member->parent], 1, MOST_MEMBERS_IN_A_GROUP);
            placed += member->scene >= 0;
        }
        static const char *const FIRST[] = {"s0 to s49", "knot0", "act/part0.ink", "@tag0"};
        assert_string_equal(g_array_index(members, GroupMember, 1).name, FIRST[naming]);
        assert_int_equal(placed, SCENES);
    }
}

static void without_graphviz_the_page_says_how_to_get_it(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 1}", FORK);
    g_autoptr(Ran) run = sagasim(scratch, "run game -n 10 -o a.h5");
    g_autofree char *path = g_strconcat("PATH=", scratch->path, NULL);
    g_autoptr(Ran) ran = sagasim_with((Launch){.folder = scratch, .variable = path}, "report a.h5");
    assert_status(ran, 0);
    assert_contains(scratch_read(scratch, "a.html"), "apt install graphviz");
    assert_contains(scratch_read(scratch, "a.html"), "The road forks.");
}

/* The text of the view that a link leads to. */
static const char *follow(Browser *browser, const char *selector) {
    return browser_ask(browser,
                       "(location.hash = document.querySelector('%s').getAttribute('href'), "
                       "followAddress(), document.querySelector('.view').textContent)",
                       selector);
}

static void a_group_opens_and_its_name_stays_text(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 5}", FORK);
    g_autoptr(GString) cards = g_string_new(NULL);
    for (int i = 0; i < MOST_MEMBERS_IN_A_GROUP; i++)
        g_string_append_printf(cards, "scene: scene_%dCard\ntext: A card.\n\n", 100 + i);
    scratch_write(scratch, "game/a<u id=hit>\"]&+.osl", cards->str);
    write_report(scratch, "-n 50");
    browser_open(browser, scratch_path(scratch, "a.html"), 390);
    assert_string_equal(browser_ask(browser, "document.querySelectorAll('#map a.map-box').length"),
                        "2");
    assert_contains(follow(browser, "#map a.map-box"), "Map of a<u id=hit>\"]&+.osl");
    assert_string_equal(browser_ask(browser, "typeof hit"), "undefined");
    assert_string_equal(
        browser_ask(browser, "document.querySelectorAll('.view .map-arrow').length"), "40");
    assert_string_equal(browser_ask(browser, "document.documentElement.scrollWidth <= 390"),
                        "true");
    assert_contains(follow(browser, ".view a.map-box"), "A card.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_run_through_hidden_code),
        cmocka_unit_test(a_trigger_comes_from_the_scene_that_queued_it),
        cmocka_unit_test(play_goes_on_from_the_scene_that_called),
        cmocka_unit_test(every_group_is_small_however_scenes_are_named),
        cmocka_unit_test(without_graphviz_the_page_says_how_to_get_it),
        cmocka_unit_test(a_group_opens_and_its_name_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
