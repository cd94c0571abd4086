#include "analysis/seal.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

#define MARK "\nsagasim seal 1 "
enum { MARK_BYTES = sizeof MARK - 1, SEAL_BYTES = MARK_BYTES + 16, BLOCK = 1 << 16, LANES = 4 };

/* Reversible in either argument, so a change to one word always changes the sum. */
static uint64_t stir(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return state ^ state >> 29;
}

/* The seal of the file's first `size` bytes. Lanes let the multiplications overlap. */
static bool seal_of(int file, off_t size, char seal[SEAL_BYTES + 1]) {
    g_autofree uint64_t *words = g_malloc(BLOCK);
    uint64_t lanes[LANES] = {1, 2, 3, 4}, sum = (uint64_t)size;
    for (off_t at = 0; at < size; at += BLOCK) {
        ssize_t wanted = (ssize_t)MIN(size - at, BLOCK);
        if (wanted < BLOCK) memset(words, 0, BLOCK);
        errno = EIO;
        if (pread(file, words, (size_t)wanted, at) != wanted) return false;
        for (size_t i = 0; i < BLOCK / sizeof *words; i += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                lanes[lane] = stir(lanes[lane], GUINT64_FROM_LE(words[i + lane]));
    }
    for (int lane = 0; lane < LANES; lane++) sum = stir(sum, lanes[lane]);
    g_snprintf(seal, SEAL_BYTES + 1, MARK "%016" G_GINT64_MODIFIER "x", (guint64)sum);
    return true;
}

bool seal_add(int file) {
    char seal[SEAL_BYTES + 1];
    off_t size = lseek(file, 0, SEEK_END);
    if (size < 0 || !seal_of(file, size, seal)) return false;
    errno = ENOSPC; /* which is what a short write means */
    return pwrite(file, seal, SEAL_BYTES, size) == SEAL_BYTES;
}

Seal seal_check(int file, uint64_t *sum) {
    char found[SEAL_BYTES], wanted[SEAL_BYTES + 1];
    off_t size = lseek(file, 0, SEEK_END) - SEAL_BYTES;
    if (size < 0) return SEAL_MISSING;
    if (pread(file, found, SEAL_BYTES, size) != SEAL_BYTES) return SEAL_UNREADABLE;
    if (memcmp(found, MARK, MARK_BYTES) != 0) return SEAL_MISSING;
    if (!seal_of(file, size, wanted)) return SEAL_UNREADABLE;
    *sum = g_ascii_strtoull(wanted + MARK_BYTES, NULL, 16);
    return memcmp(found, wanted, SEAL_BYTES) == 0 ? SEAL_WHOLE : SEAL_BROKEN;
}
