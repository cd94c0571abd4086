/* Reports names that look like slips of the finger, and guesses what was meant. */
#pragma once

#include "scenes/compiler/compiler.h"

const char *misspellings_nearest_name(Compiler *c, const char *word, bool callable);
const char *misspellings_nearest_field(Compiler *c, const char *word);
/* True, with a message, if it is a name of a built-in world that the game does not extend. */
bool misspellings_report_world_name(Compiler *c, Name name);
void misspellings_report_unassigned(Compiler *c, Name name);
void misspellings_report_unread(Compiler *c);
/* Warns if a symbol in an option is one that the game never mentions. */
void misspellings_check_symbol(Compiler *c, Name symbol);
/* Makes errors of the warnings so far about options and choosers, unless results stored them. */
void misspellings_make_errors(Compiler *c);
void misspellings_clear(Compiler *c);
