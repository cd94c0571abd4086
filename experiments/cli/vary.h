/* What sweep and tune share of the command line: the settings to vary. */
#pragma once

#include "experiments/cli/arguments.h"
#include "experiments/study/setting.h"

extern const Flag FLAG_VARY;

/* A cursor over the text of one flag. It borrows the arguments' sources. */
LineCursor flag_phrase(const Arguments *arguments, const Given *given, Diagnostics *diagnostics);
/* An array of Setting, one for each time that `vary` is given, less those that are reported. */
GArray *vary_settings(const Arguments *arguments, const Flag *vary, const Options *options,
                      Arena *arena, Diagnostics *diagnostics);
