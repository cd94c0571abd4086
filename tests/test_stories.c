/* Every story under tests/stories is a test. $STORY keeps to those whose path contains it. */
#include "tests/support/story.h"
#include "tests/support/support.h"

#include <string.h>

typedef struct {
    char *path, *fault;
} Tried;

static bool holds_only_folders(const char *path) {
    g_autoptr(GPtrArray) names = folder_names(path);
    bool only = names->len > 0;
    for (guint i = 0; i < names->len && only; i++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[i], NULL);
        only = g_file_test(inner, G_FILE_TEST_IS_DIR);
    }
    return only;
}

static void find_stories(const char *area, GArray *stories) {
    const char *wanted = g_getenv("STORY");
    g_autoptr(GPtrArray) names = folder_names(area);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(area, names->pdata[i], NULL);
        if (holds_only_folders(path)) {
            find_stories(path, stories);
            continue;
        }
        if (wanted && !strstr(path, wanted)) continue;
        Tried story = {g_steal_pointer(&path), NULL};
        g_array_append_val(stories, story);
    }
}

static void try_story(gpointer story, gpointer unused) {
    (void)unused;
    ((Tried *)story)->fault = story_fault(((Tried *)story)->path);
}

static void report_story(void **state) { assert_no_fault(((Tried *)*state)->fault); }

int main(void) {
    g_autoptr(GArray) stories = g_array_new(FALSE, FALSE, sizeof(Tried));
    g_autoptr(GPtrArray) areas = folder_names("tests/stories");
    for (guint i = 0; i < areas->len; i++) {
        g_autofree char *area = g_build_filename("tests/stories", areas->pdata[i], NULL);
        find_stories(area, stories);
    }

    /* cmocka runs one test at a time, so the stories are played first, on every processor. */
    GThreadPool *pool = g_thread_pool_new(try_story, NULL, (int)g_get_num_processors(), TRUE, NULL);
    g_autofree struct CMUnitTest *tests = g_new0(struct CMUnitTest, stories->len);
    for (guint i = 0; i < stories->len; i++) {
        Tried *story = &g_array_index(stories, Tried, i);
        tests[i] = (struct CMUnitTest){story->path, report_story, NULL, NULL, story};
        g_thread_pool_push(pool, story, NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);

    int failed = _cmocka_run_group_tests("stories", tests, stories->len, NULL, NULL);
    for (guint i = 0; i < stories->len; i++) g_free(g_array_index(stories, Tried, i).path);
    return failed != 0;
}
