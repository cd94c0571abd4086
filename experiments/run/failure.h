/* Sets the error that says why a command could not be done. Both return false, to be returned in
 * turn. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool fail_input(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_system(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
