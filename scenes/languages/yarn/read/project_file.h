/* A .yarnproject file: its version, and which scripts belong to it. */
#pragma once

#include "model/util/diagnostics.h"

enum { YARN_STUB_VERSION = 1 };

typedef struct {
    int version;              /* YARN_STUB_VERSION for the stub node that came before JSON */
    char *language;           /* its baseLanguage, or NULL */
    GStrv includes, excludes; /* globs, relative to the file's folder */
    GStrv script_ids; /* where Unity lists a stub's scripts, these stand for the globs; else NULL */
} YarnProjectFile;

bool yarn_is_project_file(const char *name);
/* NULL after an error. */
YarnProjectFile *yarn_project_file_read(const Sources *sources, int32_t file,
                                        Diagnostics *diagnostics);
void yarn_project_file_free(YarnProjectFile *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(YarnProjectFile, yarn_project_file_free)
