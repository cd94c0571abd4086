/* The entry of Yarn Spinner in the table of languages. */
#pragma once

#include "scenes/languages/language.h"
#include "scenes/languages/yarn/host/survey.h"

void yarn_read(Ast *ast);

/* These are in read/find_project.c. */
void yarn_gather(const FoundFiles *claimed);
char *yarn_home(const char *path);
/* Whether the manifest's `project`, as written, can mean the file of that name. */
bool yarn_names_project(const char *written, const char *name);
