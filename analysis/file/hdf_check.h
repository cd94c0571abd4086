/* Checks that an HDF5 file is sound and self-contained before anything else reads it. Anyone can
 * seal a file, and the HDF5 library trusts what it parses, so a forged file can crash the check
 * itself. A program can therefore set a guard, which runs the check where a crash costs nothing. */
#pragma once

#include <stddef.h>

/* The library clears a buffer of this size for each array that it converts. Its own is 1 MB. */
enum { HDF_CONVERSION_BYTES = 1 << 15 };

typedef enum {
    CHECK_SOUND,
    CHECK_DAMAGED,
    CHECK_FOREIGN,  /* it has links, storage in other files or filters that are not built in */
    CHECK_CHANGED,  /* something in its inventory is missing, or has other values */
    CHECK_UNLISTED, /* it has no inventory, and is not of format 1 */
    CHECK_FAILED,   /* the guard could not run the check; errno says why */
} CheckResult;

typedef enum {
    CHECK_STAMP, /* the attributes of the root, and of the groups in it */
    CHECK_EVERYTHING,
    CHECK_INVENTORY, /* for a file with no seal: all that its inventory lists, against the checksums
                      */
} CheckDepth;

/* The most that deflate can shrink anything by. */
enum { HDF_MOST_COMPRESSION = 1032 };
/* The most values that sagasim compresses in one file. Every other value takes a byte or more, so a
 * sealed file that claims more values than this and its size together is refused unread. */
enum { HDF_MOST_DEFLATED = 1 << 26 };

typedef struct {
    CheckResult verdict;
    char changed[124]; /* the path of what has changed, with CHECK_CHANGED */
} CheckReport;

/* Checks a file of that size, through the guard if one is set and otherwise in this process. */
CheckReport hdf_check(const char *path, size_t bytes, CheckDepth depth);

/* A guard must call hdf_check_part for every part, and report the first that is not sound. */
typedef CheckReport HdfGuard(const char *path, size_t bytes, CheckDepth depth);
void hdf_set_guard(HdfGuard *guard);

/* Checks in this process. With CHECK_EVERYTHING the arrays are dealt among `parts`, so that several
 * processes can share the reading; `part` counts from 0. */
CheckReport hdf_check_part(const char *path, size_t bytes, CheckDepth depth, unsigned part,
                           unsigned parts);
