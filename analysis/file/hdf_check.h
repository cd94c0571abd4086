/* Anyone can seal a file, and the HDF5 library trusts what it parses. So a file is first read
 * through in a process of its own, with little time and memory, where a crash costs nothing. */
#pragma once

#include <stddef.h>

/* The library clears a buffer of this size for each array that it converts. Its own is 1 MB. */
enum { HDF_CONVERSION_BYTES = 1 << 15 };

typedef enum {
    CHECK_SOUND,
    CHECK_DAMAGED,
    CHECK_FOREIGN,  /* it has links, storage in other files or filters that are not built in */
    CHECK_CHANGED,  /* something in its inventory is missing, or has other values */
    CHECK_UNLISTED, /* it has no inventory */
    CHECK_FAILED,   /* there could be no such process; errno says why */
} CheckResult;

typedef enum {
    CHECK_STAMP, /* the attributes of the root, and of the groups in it */
    CHECK_EVERYTHING,
    CHECK_INVENTORY, /* for a file with no seal: all that its inventory lists, against the checksums
                      */
} CheckDepth;

/* The most that deflate can shrink anything by. */
enum { HDF_MOST_COMPRESSION = 1032 };

typedef struct {
    CheckResult verdict;
    char changed[124]; /* the path of what has changed, with CHECK_CHANGED */
} CheckReport;

CheckReport hdf_check(const char *path, size_t bytes, CheckDepth depth);
