/* Makes and removes a command's temporary folder. */
#include "experiments/run/workspace.h"

#include "experiments/run/failure.h"
#include "experiments/run/interrupt.h"
#include "model/util/os.h"
#include "model/util/path.h"

Workspace *workspace_new(GError **error) {
    interrupt_hold();
    g_autoptr(GError) cause = NULL;
    char *path = os_make_temp_folder(&cause);
    if (!path) {
        fail_system(error, "cannot make a temporary folder: %s", cause->message);
        return NULL;
    }
    return g_memdup2(&(Workspace){path}, sizeof(Workspace));
}

void workspace_free(Workspace *workspace) {
    os_remove_folder(workspace->path);
    g_free(workspace->path);
    g_free(workspace);
}

char *workspace_path(const Workspace *workspace, const char *name) {
    return path_join(workspace->path, name);
}
