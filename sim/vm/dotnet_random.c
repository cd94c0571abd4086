/* Seeding fills a table by some 270 subtractions modulo 2^31 - 1, and a story seeds anew for every
 * draw. But that is linear in the seed, so each early output is a weighted sum, with weights that
 * are worked out once. Two subtractions can overflow 32 bits, since a large seed leaves the table's
 * last entry negative; each is then off by 2, and is a term of the sum. */
#include "sim/vm/dotnet_random.h"

#include <glib.h>
#include <stdlib.h>

enum {
    MODULUS = INT32_MAX,
    SEED_BASE = 161803398,
    LAG = DOTNET_RANDOM_LAG,
    LAST = LAG - 1,
    SPREAD = 21, /* between entries as they are first filled, and between the two of an output */
    REACH = 31,  /* to the entry that is subtracted in the warm-up */
    ROUNDS = 4,
    TAKES_LAST = LAST - REACH,
    LAST_TAKES = (LAST + REACH) % LAG,
};

enum { TERM_START, TERM_ONE, TERM_OVERFLOW, TERM_UNDERFLOW };

static int32_t minus(int32_t left, int32_t right) {
    int32_t difference = (int32_t)((uint32_t)left - (uint32_t)right);
    return difference < 0 ? difference + MODULUS : difference;
}

static int32_t start_of(int32_t seed) {
    return SEED_BASE - (seed == INT32_MIN ? INT32_MAX : abs(seed));
}

static void fill(int32_t *table, int32_t start, int32_t one) {
    table[LAST] = start;
    for (int32_t i = 1, before = start, next = one; i < LAG; i++) {
        int32_t entry = table[SPREAD * i % LAG - 1] = next;
        next = minus(before, entry);
        before = entry;
    }
}

static void warm_up(int32_t *table, int from, int to) {
    for (int i = from; i < to; i++)
        table[i % LAG] = minus(table[i % LAG], table[(i + REACH) % LAG]);
}

static int32_t step(int32_t *table, int32_t drawn) {
    int32_t *entry = &table[drawn % LAG], other = table[(drawn + SPREAD) % LAG];
    return *entry = (int64_t)*entry - other == MODULUS ? MODULUS - 1 : minus(*entry, other);
}

void dotnet_random_seed_table(DotnetRandom *generator, int32_t seed) {
    *generator = (DotnetRandom){.seed = seed, .has_table = true};
    fill(generator->table, start_of(seed), 1);
    warm_up(generator->table, 0, ROUNDS * LAG);
}

typedef struct {
    int64_t outputs[LAG][DOTNET_RANDOM_TERMS];
    /* The other operands of the two subtractions that can overflow. */
    int64_t takes_last[DOTNET_RANDOM_TERMS], last_takes[DOTNET_RANDOM_TERMS];
} Weights;

/* A term's weights are what the generator makes of that term alone. */
static void weigh_term(Weights *weights, int term) {
    int32_t table[LAG];
    fill(table, term == TERM_START, term == TERM_ONE);
    weights->takes_last[term] = table[TAKES_LAST];
    if (term == TERM_OVERFLOW) table[TAKES_LAST] = MODULUS - 2;
    warm_up(table, 0, LAG);
    weights->last_takes[term] = table[LAST_TAKES];
    if (term == TERM_UNDERFLOW) table[LAST] = 2;
    warm_up(table, LAG, ROUNDS * LAG);
    for (int32_t i = 0; i < LAG; i++) weights->outputs[i][term] = step(table, i);
}

static const Weights *known_weights(void) {
    static Weights weights;
    static gsize known;
    if (g_once_init_enter(&known)) {
        for (int term = 0; term < DOTNET_RANDOM_TERMS; term++) weigh_term(&weights, term);
        g_once_init_leave(&known, 1);
    }
    return &weights;
}

static int32_t weighted(const int64_t *weights, const int64_t *terms) {
    uint64_t sum = 0;
    for (int i = 0; i < DOTNET_RANDOM_TERMS; i++) sum += (uint64_t)(weights[i] * terms[i]);
    return (int32_t)(sum % MODULUS);
}

void dotnet_random_seed(DotnetRandom *generator, int32_t seed) {
    const Weights *weights = known_weights();
    int64_t start = start_of(seed), *terms = generator->terms;
    generator->seed = seed;
    generator->drawn = 0;
    generator->has_table = false;
    terms[TERM_START] = start < 0 ? start + MODULUS : start;
    terms[TERM_ONE] = 1;
    terms[TERM_OVERFLOW] = terms[TERM_UNDERFLOW] = 0;
    int64_t over = weighted(weights->takes_last, terms) - start - INT32_MAX;
    int64_t under = INT32_MIN - (start - weighted(weights->last_takes, terms));
    terms[TERM_OVERFLOW] = over > 0;
    terms[TERM_UNDERFLOW] = under > 0;
    /* At the very edge an entry is left outside the modulus, and may overflow again. */
    if (llabs(over) <= 1 || llabs(under) <= 1) dotnet_random_seed_table(generator, seed);
}

int32_t dotnet_random_next(DotnetRandom *generator) {
    if (!generator->has_table && generator->drawn == LAG) {
        dotnet_random_seed_table(generator, generator->seed);
        while (generator->drawn < LAG) step(generator->table, generator->drawn++);
    }
    int32_t drawn = generator->drawn++;
    return generator->has_table ? step(generator->table, drawn)
                                : weighted(known_weights()->outputs[drawn], generator->terms);
}
