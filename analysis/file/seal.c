/* Adds and checks a file's seal: a fixed mark and then 16 hex digits, which are the checksum of all
 * the bytes before the mark. */
#include "analysis/file/seal.h"

#include "analysis/file/checksum.h"
#include "model/util/os.h"

#include <glib.h>
#include <string.h>

#define MARK "\nsagasim seal 1 "
enum { MARK_BYTES = sizeof MARK - 1, SEAL_BYTES = MARK_BYTES + 16, BLOCK = 1 << 16 };

/* The checksum of the file's first `size` bytes, padded with zeros to whole blocks. */
static bool sum_of(int file, int64_t size, uint64_t *result) {
    g_autofree char *block = g_malloc(BLOCK);
    Checksum sum = checksum_begin();
    for (int64_t at = 0; at < size; at += BLOCK) {
        size_t wanted = (size_t)MIN(size - at, BLOCK);
        if (wanted < BLOCK) memset(block, 0, BLOCK);
        if (!os_read_at(file, block, wanted, at)) return false;
        checksum_add(&sum, block, BLOCK);
    }
    *result = checksum_end(sum, (uint64_t)size);
    return true;
}

static bool seal_of(int file, int64_t size, char seal[SEAL_BYTES + 1], uint64_t *sum) {
    if (!sum_of(file, size, sum)) return false;
    g_snprintf(seal, SEAL_BYTES + 1, MARK "%016" G_GINT64_MODIFIER "x", (guint64)*sum);
    return true;
}

/* A shorter piece of the mark could be the end of any file. */
static bool ends_within_a_seal(const char end[SEAL_BYTES]) {
    enum { SHORTEST = 4 };
    for (size_t left = SHORTEST; left < SEAL_BYTES; left++)
        if (memcmp(end + SEAL_BYTES - left, MARK, MIN(left, MARK_BYTES)) == 0) return true;
    return false;
}

bool seal_add(int file) {
    char seal[SEAL_BYTES + 1];
    OsFileInfo info;
    return os_file_info(file, &info) && seal_of(file, info.size, seal, &(uint64_t){0}) &&
           os_append(file, seal, SEAL_BYTES);
}

Seal seal_check(int file, uint64_t *sum) {
    char found[SEAL_BYTES], wanted[SEAL_BYTES + 1];
    OsFileInfo info;
    if (!os_file_info(file, &info)) return SEAL_UNREADABLE;
    int64_t size = info.size - SEAL_BYTES;
    if (size < 0) return SEAL_MISSING;
    if (!os_read_at(file, found, SEAL_BYTES, size)) return SEAL_UNREADABLE;
    if (ends_within_a_seal(found)) return SEAL_CUT;
    if (memcmp(found, MARK, MARK_BYTES) != 0)
        return sum_of(file, size + SEAL_BYTES, sum) ? SEAL_MISSING : SEAL_UNREADABLE;
    if (!seal_of(file, size, wanted, sum)) return SEAL_UNREADABLE;
    return memcmp(found, wanted, SEAL_BYTES) == 0 ? SEAL_WHOLE : SEAL_BROKEN;
}
