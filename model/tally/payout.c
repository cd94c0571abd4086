/* Joins the payouts of two parts of a batch. What the whole never met, neither part met, so the
 * larger of their bounds holds for it. */
#include "model/tally/payout.h"

#include <math.h>

static void widen(PayoutLine *line, const PayoutLine *other) {
    line->fall = fmax(line->fall, other->fall);
    line->rise = fmax(line->rise, other->rise);
}

void payout_merge(Payout *whole, const Payout *part, double share) {
    whole->fall = fmax(whole->fall, part->fall);
    whole->rise = fmax(whole->rise, part->rise);
    unsigned joined = 0; /* a bit for each of the whole's lines that has one of the part's */
    for (const PayoutLine *line = part->lines; line < part->lines + PAYOUT_LINES; line++) {
        if (line->fall == 0 && line->rise == 0) continue;
        int i = 0;
        while (i < PAYOUT_LINES - 1 && (whole->lines[i].fall > 0 || whole->lines[i].rise > 0) &&
               (whole->lines[i].mark != line->mark || joined >> i & 1))
            i++;
        PayoutLine *own = &whole->lines[i];
        if (own->fall == 0 && own->rise == 0) *own = *line;
        if (own->mark != line->mark || joined >> i & 1) own->mark = UNLIKE_ANY;
        own->chances += share * (line->chances - own->chances);
        widen(own, line);
        joined |= 1U << i;
    }
}
