/* Chooses the folder and the name for what `sagasim GAME` writes. It takes the first name, of NAME,
 * NAME-report, NAME-report-2 and so on, that is free or holds what sagasim wrote before. */
#include "experiments/cli/beside.h"

#include "analysis/file/authorship.h"
#include "analysis/file/results.h"
#include "analysis/show/wording.h"
#include "experiments/cli/experiment.h"
#include "experiments/run/content.h"
#include "experiments/run/failure.h"
#include "model/util/os.h"
#include "model/util/path.h"
#include "scenes/files/omissions.h"
#include "scenes/languages/language.h"

#include <errno.h>
#include <string.h>

/* Only a trial can tell, since Windows keeps a folder's permissions apart from its mode. */
static bool takes_new_files(const char *folder) {
    g_autofree char *trial = path_join(folder, ".sagasim-XXXXXX");
    int file = os_create_unique(trial, trial);
    if (file < 0) return false;
    os_close(file);
    os_remove_file(trial);
    return true;
}

static bool is_current_folder(const char *path) {
    OsFileInfo named, current;
    return os_path_info(path, &named) && os_path_info(".", &current) &&
           named.device == current.device && named.inode == current.inode;
}

/* Whoever types `sagasim .` does not expect files in the folder above. */
static char *folder_beside(const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) return path_folder(path);
    if (is_current_folder(path) && !os_has_own_console()) return g_strdup(".");
    g_autofree char *full = path_absolute(path), *above = path_folder(full);
    return g_strdup(is_current_folder(above) && !os_has_own_console() ? "." : above);
}

/* A program that a drop has started is given any current folder, often the system's own. */
static char *spare_folder(void) {
    if (!os_has_own_console()) return g_strdup(".");
    const char *documents = g_get_user_special_dir(G_USER_DIRECTORY_DOCUMENTS);
    g_autofree char *above = path_from_system(documents ? documents : g_get_home_dir());
    char *folder = path_join(above, "sagasim");
    g_mkdir_with_parents(folder, 0777);
    return folder;
}

static char *writable_folder(const char *path, GError **error) {
    g_autofree char *beside = folder_beside(path);
    if (takes_new_files(beside)) return g_steal_pointer(&beside);
    g_autofree char *spare = spare_folder();
    if (!takes_new_files(spare)) {
        fail_system(error, "cannot write beside %s, nor in %s: %s", path,
                    g_str_equal(spare, ".") ? "the present folder" : spare, g_strerror(errno));
        return NULL;
    }
    print_safely(stderr,
                 "sagasim: note: nothing can be written beside %s, so the report goes in %s", path,
                 g_str_equal(spare, ".") ? "the present folder" : spare);
    return g_steal_pointer(&spare);
}

/* A name such as story.ink.html would be taken for a script with a spoilt ending, and warned of,
 * whenever its folder was played. */
static char *name_for(const char *path) {
    g_autofree char *file = path_name(path), *own = experiment_stem(path);
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    size_t length = 0;
    char *name = NULL;
    if (is_folder || g_ascii_strcasecmp(own, "game") == 0)
        name = content_stem(path);
    else
        name = language_of(file, &length) ? g_strndup(file, length) : g_strdup(own);
    if (!is_folder && language_of(name, &length)) name[length] = '\0';
    g_autofree char *page = g_strconcat(name, ".html", NULL);
    return has_spoilt_ending(page) ? g_strdelimit(name, ".", '-') : name;
}

static bool is_our_page(const char *path) { return authorship_may_replace(path, WORK_PAGE, NULL); }

static bool is_available(const char *stem, const char *ending, bool (*is_ours)(const char *)) {
    g_autofree char *path = g_strconcat(stem, ending, NULL);
    if (os_is_link(path)) return false;
    OsFileInfo info;
    if (!os_path_info(path, &info)) return true;
    return info.kind == OS_REGULAR_FILE && info.size > 0 && os_may_read_and_write(path) &&
           is_ours(path);
}

char *beside_stem(const char *path, bool with_results, GError **error) {
    g_autofree char *folder = writable_folder(path, error), *name = name_for(path);
    if (!folder) return NULL;
    g_autofree char *first = g_str_equal(folder, ".") ? g_strdup(name) : path_join(folder, name);
    for (int tried = 0;; tried++) {
        g_autofree char *stem = tried > 1 ? g_strdup_printf("%s-report-%d", first, tried)
                                          : g_strconcat(first, tried ? "-report" : "", NULL);
        if (is_available(stem, ".html", is_our_page) &&
            (!with_results || is_available(stem, ".h5", results_are_at)))
            return g_steal_pointer(&stem);
    }
}
