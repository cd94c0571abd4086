/* A quick 64-bit checksum of bytes that come in pieces of any size: four lanes of multiply and
 * shift. It detects accidents, and is no signature. Stored files depend on its values. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { CHECKSUM_LANES = 4 };

typedef struct {
    uint64_t lanes[CHECKSUM_LANES];
    uint64_t waiting[CHECKSUM_LANES]; /* bytes that do not yet fill a word for every lane */
    uint64_t size;
} Checksum;

Checksum checksum_begin(void);
void checksum_add(Checksum *sum, const void *bytes, size_t size);
/* `length` is mixed in, so that zeros at the end count. */
uint64_t checksum_end(Checksum sum, uint64_t length);
