/* Makes the GError for bad input or a system failure, which decides the exit status. */
#include "experiments/run/failure.h"

#include "model/util/diagnostics.h"

bool fail_input(GError **error, const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_propagate_error(error, g_error_new_valist(SAGASIM_ERROR, FAILURE_INPUT, format, list));
    va_end(list);
    return false;
}

bool fail_system(GError **error, const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_propagate_error(error, g_error_new_valist(SAGASIM_ERROR, FAILURE_SYSTEM, format, list));
    va_end(list);
    return false;
}
