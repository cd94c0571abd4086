/* A checksum of a file's every byte, added to its end, where HDF5 readers do not look. It is tested
 * before the library parses anything: HDF5 has no checksum for text, and damage can crash it. It
 * detects accidents, and is no signature. Another program that saves the file drops the seal, and
 * its values are then checked one by one: see inventory.h. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* SEAL_BROKEN means that the checksum differs, and SEAL_CUT that the file ends within its seal. */
typedef enum { SEAL_WHOLE, SEAL_BROKEN, SEAL_CUT, SEAL_MISSING, SEAL_UNREADABLE } Seal;

/* Both take an open file. On false and SEAL_UNREADABLE, errno says why. */
bool seal_add(int file);
/* Also gives the checksum of the file, even if its seal is missing. */
Seal seal_check(int file, uint64_t *sum);
