/* The 64-bit checksum of stored files: a multiply-and-shift hash in four independent lanes. */
#include "analysis/file/checksum.h"

#include <glib.h>
#include <string.h>

enum { STRIDE = CHECKSUM_LANES * sizeof(uint64_t) };

/* Reversible in either argument, so a change to one word always changes the sum. */
static uint64_t stir(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return state ^ state >> 29;
}

/* Lanes let the multiplications overlap, and unrolling keeps the lanes in registers. */
static void add_strides(Checksum *sum, const char *bytes, size_t count) {
    uint64_t lanes[CHECKSUM_LANES], words[CHECKSUM_LANES];
    memcpy(lanes, sum->lanes, STRIDE);
    for (size_t i = 0; i < count; i++) {
        memcpy(words, bytes + i * STRIDE, STRIDE);
#pragma GCC unroll 4
        for (int lane = 0; lane < CHECKSUM_LANES; lane++)
            lanes[lane] = stir(lanes[lane], GUINT64_FROM_LE(words[lane]));
    }
    memcpy(sum->lanes, lanes, STRIDE);
}

Checksum checksum_begin(void) { return (Checksum){.lanes = {1, 2, 3, 4}}; }

void checksum_add(Checksum *sum, const void *bytes, size_t size) {
    for (const char *at = bytes; size;) {
        size_t held = sum->size % STRIDE, taken = size - size % STRIDE;
        if (held || !taken) {
            taken = MIN(size, STRIDE - held);
            memcpy((char *)sum->waiting + held, at, taken);
            if (held + taken == STRIDE) add_strides(sum, (const char *)sum->waiting, 1);
        } else {
            add_strides(sum, at, taken / STRIDE);
        }
        sum->size += taken;
        at += taken;
        size -= taken;
    }
}

uint64_t checksum_end(Checksum sum, uint64_t length) {
    checksum_add(&sum, (const char[STRIDE]){0}, (STRIDE - sum.size % STRIDE) % STRIDE);
    for (int lane = 0; lane < CHECKSUM_LANES; lane++) length = stir(length, sum.lanes[lane]);
    return length;
}
