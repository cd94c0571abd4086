/* Every story under tests/stories is a test. $STORY keeps to those whose path contains it.
 * With $SKIP_UNINSTALLED, a story is skipped if it fails for want of an outside program. */
#include "tests/support/story.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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

/* Leaves each story's fault, or an empty file, under its number. */
static void try_share(const GArray *stories, guint first, guint every, Scratch *faults) {
    for (guint i = first; i < stories->len; i += every) {
        g_autofree char *fault = story_fault(g_array_index(stories, Tried, i).path);
        g_autofree char *name = g_strdup_printf("%u", i);
        scratch_write(faults, name, fault ? fault : "");
    }
}

/* In processes, not threads: reading results forks, which is unsafe while another thread works.
 * False if one of them failed, as by a leak. */
static bool try_stories(GArray *stories) {
    g_autoptr(Scratch) faults = scratch_new();
    guint count = g_get_num_processors();
    bool sound = true;
    for (guint first = 0; first < count; first++) {
        if (fork() != 0) continue;
        try_share(stories, first, count, faults);
        exit(0);
    }
    for (int status; wait(&status) > 0;) sound &= status == 0;
    for (guint i = 0; i < stories->len; i++) {
        char **fault = &g_array_index(stories, Tried, i).fault;
        g_autofree char *name = g_strdup_printf("%u", i);
        if (!g_file_get_contents(scratch_path(faults, name), fault, NULL, NULL))
            *fault = g_strdup("this story was never finished");
        if (!**fault) g_clear_pointer(fault, g_free);
    }
    return sound;
}

static void report_story(void **state) {
    Tried *story = *state;
    if (story->fault && g_getenv("SKIP_UNINSTALLED") && strstr(story->fault, "is not installed")) {
        g_free(story->fault);
        skip();
    }
    assert_no_fault(story->fault);
}

int main(void) {
    g_autoptr(GArray) stories = g_array_new(FALSE, FALSE, sizeof(Tried));
    g_autoptr(GPtrArray) areas = folder_names("tests/stories");
    for (guint i = 0; i < areas->len; i++) {
        g_autofree char *area = g_build_filename("tests/stories", areas->pdata[i], NULL);
        find_stories(area, stories);
    }

    /* cmocka runs one test at a time, so the stories are played first, on every processor. */
    bool sound = try_stories(stories);
    g_autofree struct CMUnitTest *tests = g_new0(struct CMUnitTest, stories->len);
    for (guint i = 0; i < stories->len; i++) {
        Tried *story = &g_array_index(stories, Tried, i);
        tests[i] = (struct CMUnitTest){story->path, report_story, NULL, NULL, story};
    }

    int failed = _cmocka_run_group_tests("stories", tests, stories->len, NULL, NULL);
    for (guint i = 0; i < stories->len; i++) g_free(g_array_index(stories, Tried, i).path);
    return failed != 0 || !sound;
}
