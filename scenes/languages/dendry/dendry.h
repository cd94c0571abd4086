/* The entry of Dendry and DendryNexus in the table of languages. */
#pragma once

#include "scenes/languages/language.h"

void dendry_read(Ast *ast);
bool dendry_skips(const char *path);
char *dendry_home(const char *path);
