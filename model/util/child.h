/* Runs another program within a time limit, and leaves none of its processes behind. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool succeeded;
    bool timed_out;
    int signal; /* that this process got meanwhile, to be raised once it has tidied up; or 0 */
} ChildEnd;

/* It runs in `folder` with no input, and all that it prints goes to a new file at `log`. False if
 * it could not be started. */
bool child_run(char **arguments, const char *folder, const char *log, double seconds, ChildEnd *end,
               GError **error);
