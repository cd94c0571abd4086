/* The command line's guard against results files that were forged to crash HDF5 or to exhaust time
 * or memory. It starts copies of the program, so the library does without it. */
#pragma once

#include "analysis/file/hdf_check.h"

/* To pass to hdf_set_guard. */
HdfGuard hdf_check_in_children;
/* Call this at the start of main. It does not return in a copy that was started for a check. */
void hdf_guard_serve(void);
