/* PCG32, and the keys from which its streams start (docs/internals/randomness.md). */
#pragma once

#include "model/value/value.h"

/* Streams differ by their scrambled starting state and share one increment, since generators that
 * differ only in their increment are related. This is PCG's stream 54, that of its test vectors. */
#define PCG_MULTIPLIER UINT64_C(6364136223846793005)
#define PCG_INCREMENT UINT64_C(109)

typedef uint64_t Stream;

static inline Stream pcg_advance(Stream state) { return state * PCG_MULTIPLIER + PCG_INCREMENT; }

static inline uint32_t pcg_output(Stream state) {
    uint32_t bits = (uint32_t)((state >> 18 ^ state) >> 27), turn = (uint32_t)(state >> 59);
    return bits >> turn | bits << (-turn & 31);
}

static inline uint32_t pcg_next(Stream *stream) {
    Stream state = *stream;
    *stream = pcg_advance(state);
    return pcg_output(state);
}

/* Exactly uniform below `count`, by multiplying and rejecting. */
static inline uint32_t pcg_below(Stream *stream, uint32_t count) {
    uint64_t product = (uint64_t)pcg_next(stream) * count;
    if (__builtin_expect((uint32_t)product < count, 0))
        while ((uint32_t)product < (0 - count) % count)
            product = (uint64_t)pcg_next(stream) * count;
    return (uint32_t)(product >> 32);
}

/* For a stream that gives one number only. Its key is random already, so that is tried first. */
static inline uint32_t key_below(uint64_t key, uint32_t count) {
    uint64_t product = (key >> 32) * count;
    if (__builtin_expect((uint32_t)product < count, 0) && (uint32_t)product < (0 - count) % count) {
        Stream stream = pcg_advance(key);
        return pcg_below(&stream, count);
    }
    return (uint32_t)(product >> 32);
}

static inline double bits_to_fraction(uint64_t bits) {
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* From 0 up to but not including 1. */
static inline double pcg_fraction(Stream *stream) {
    uint64_t high = pcg_next(stream);
    return bits_to_fraction(high << 32 | pcg_next(stream));
}

typedef enum {
    KEY_TURN = 1,
    KEY_LENGTH,
    KEY_LOT,
    KEY_DRAW,
    KEY_PART_TICKET,
    KEY_WATCHED,
    KEY_PICK,
    KEY_CONDITION,
    KEY_WEIGHT,
    KEY_CHOOSER,
    KEY_WORDS,
    KEY_FLAVOUR,
    KEY_TRACKED,
    KEY_ADVICE,
    KEY_FORK,
    KEY_PERSONA,
    KEY_GIVEN,
    KEY_PLACE,
    KEY_STORY_SEED,
    KEY_CHOICE,
} KeyPurpose;

#define STIRRER UINT64_C(0xD1B54A32D192ED03)

/* Scrambles a key that is random already, in one multiplication: the two halves of a product. */
static inline uint64_t stir(uint64_t key) {
    __extension__ unsigned __int128 product = (unsigned __int128)key * (key ^ STIRRER);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

#define KEY_STRIDE (GOLDEN << 8)

static inline uint64_t key_offset(KeyPurpose purpose, uint64_t n) {
    return n * KEY_STRIDE + purpose * GOLDEN;
}

/* The key for the nth use of a purpose under another key. */
static inline uint64_t key_for(uint64_t key, KeyPurpose purpose, uint64_t n) {
    return stir(key + key_offset(purpose, n));
}

static inline uint64_t key_of_game(uint64_t seed, int64_t game) {
    return mix(mix(seed) + (uint64_t)game);
}
