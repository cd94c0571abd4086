#include "experiments/run/workspace.h"

#include "experiments/run/failure.h"
#include "experiments/run/interrupt.h"

#include <ftw.h>
#include <stdio.h>

enum { MOST_OPEN_FOLDERS = 16 };

Workspace *workspace_new(GError **error) {
    interrupt_hold();
    g_autoptr(GError) cause = NULL;
    char *path = g_dir_make_tmp("sagasim-XXXXXX", &cause);
    if (!path) {
        fail_system(error, "cannot make a temporary folder: %s", cause->message);
        return NULL;
    }
    return g_memdup2(&(Workspace){path}, sizeof(Workspace));
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED) {
    remove(path);
    return 0;
}

void workspace_free(Workspace *workspace) {
    nftw(workspace->path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(workspace->path);
    g_free(workspace);
}

char *workspace_path(const Workspace *workspace, const char *name) {
    return g_build_filename(workspace->path, name, NULL);
}
