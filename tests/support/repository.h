/* A git repository in a scratch folder. */
#pragma once

#include "tests/support/scratch.h"

/* What git prints, which the caller frees. The test fails if git does. */
char *scratch_git(Scratch *scratch, const char *arguments);
/* Commits all that is in the folder, making the repository if there is none. */
void scratch_commit(Scratch *scratch);
