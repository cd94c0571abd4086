/* Anyone can seal a file, and the HDF5 library trusts what it parses. So a file is first read
 * through in a process of its own, with little time and memory, where a crash costs nothing. */
#pragma once

#include <stddef.h>

/* The library clears a buffer of this size for each array that it converts. Its own is 1 MB. */
enum { HDF_CONVERSION_BYTES = 1 << 15 };

typedef enum {
    VET_SOUND,
    VET_DAMAGED,
    VET_FOREIGN, /* it has links, storage in other files or filters, as none of ours does */
    VET_FAILED,  /* there could be no such process; errno says why */
} Vetting;

typedef enum { VET_ROOT_ATTRIBUTES, VET_EVERYTHING } VetDepth;

Vetting hdf_vet(const char *path, size_t bytes, VetDepth depth);
