/* Reproducible binned summation: splits each term into 64-bit digits, and adds each digit to the
 * 128-bit sum for its place. */
#include "model/tally/wide_sum.h"

#include <glib.h>
#include <string.h>

static void add_to_digit(WideSum *sum, uint64_t place, Uint128 more) {
    if (place < sum->first) return;
    uint64_t *digit = sum->digits[place - sum->first];
    more += (Uint128)digit[1] << 64 | digit[0];
    digit[0] = (uint64_t)more;
    digit[1] = (uint64_t)(more >> 64);
}

/* Drops the lowest digits, if need be, so that there is one for this place. */
static void make_room(WideSum *sum, uint64_t place) {
    if (place < sum->first + WIDE_DIGITS) return;
    uint64_t first = place + 1 - WIDE_DIGITS, dropped = MIN(first - sum->first, WIDE_DIGITS);
    size_t kept = WIDE_DIGITS - dropped;
    memmove(sum->digits, sum->digits + dropped, kept * sizeof *sum->digits);
    memset(sum->digits + kept, 0, dropped * sizeof *sum->digits);
    sum->first = first;
}

void wide_add(WideSum *sum, Uint128 size, int power, int64_t times) {
    unsigned place = (unsigned)(power - WIDE_LOWEST) / 64,
             up = (unsigned)(power - WIDE_LOWEST) % 64;
    uint64_t digits[] = {(uint64_t)size << up, (uint64_t)(size >> (64 - up)),
                         (uint64_t)(size >> 64 >> (64 - up))};
    for (unsigned i = 0; i < G_N_ELEMENTS(digits); i++) {
        if (!digits[i]) continue;
        make_room(sum, place + i);
        add_to_digit(sum, place + i, (Uint128)((Int128)digits[i] * times));
    }
}

void wide_merge(WideSum *into, const WideSum *from) {
    make_room(into, from->first + WIDE_DIGITS - 1);
    for (unsigned i = 0; i < WIDE_DIGITS; i++)
        add_to_digit(into, from->first + i, (Uint128)from->digits[i][1] << 64 | from->digits[i][0]);
}

int wide_power(const WideSum *sum) {
    int power = WIDE_LOWEST;
    for (int i = 0; i < WIDE_DIGITS; i++)
        for (int word = 0; word < 2; word++)
            if (sum->digits[i][word])
                power = MAX(power, WIDE_LOWEST + 64 * ((int)sum->first + i + word + 1) -
                                       __builtin_clzll(sum->digits[i][word]));
    return power + 2;
}
