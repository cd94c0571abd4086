/* The entry of Dendry and DendryNexus in the table of languages. */
#pragma once

#include "scenes/languages/dendry/js/page.h"
#include "scenes/languages/language.h"

void dendry_read(Ast *ast);
/* The stages that come before lowering. NULL if the game has errors. */
DryGame *dendry_prepare(Ast *ast);

/* These are in project.c. */
bool dendry_skips(const char *path);
char *dendry_home(const char *path);
