#include "model/util/os.h"

#include <glib.h>

char *os_find_program(const char *name) {
    const char *path = g_getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(path ? path : "/usr/bin:/bin", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        if (!g_path_is_absolute(*folder)) continue;
        g_autofree char *program = g_build_filename(*folder, name, NULL);
        if (g_file_test(program, G_FILE_TEST_IS_REGULAR) &&
            g_file_test(program, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&program);
    }
    return NULL;
}
