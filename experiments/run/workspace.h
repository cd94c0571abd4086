/* A temporary folder. Interrupts are held from when it is made, so that it is always removed. */
#pragma once

#include <glib.h>

typedef struct {
    char *path;
} Workspace;

Workspace *workspace_new(GError **error);
/* Removes it with all that is in it. Links are removed, and never followed. */
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

/* The caller frees it. */
char *workspace_path(const Workspace *workspace, const char *name);
