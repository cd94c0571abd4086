/* Holds the plural rules of Unicode's CLDR (cldr.unicode.org) as short conditions, and reads one
 * from left to right each time that it is asked.
 *
 * A condition is alternatives parted by |, and an alternative is tests parted by spaces, which must
 * all hold. The test n%100=3,7-9 takes a remainder and looks for it among whole numbers, and ! in
 * place of = denies that. As in CLDR, n is the number without its sign, i its whole part, v the
 * count of its digits after the point, and f those digits. */
#include "model/util/plural_forms.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { ZERO, ONE, TWO, FEW, MANY, OTHER };

typedef struct {
    const char *languages;
    const char *conditions[OTHER]; /* the first that holds gives the form */
} Rules;

static const Rules CARDINALS[] = {
    {"af an asa ast az bal bem bez bg brx ce cgg chr ckb de dv ee el en eo et eu fi fo fur fy gl "
     "gsw ha haw hu ia ie io jgo ji jmc ka kaj kcg kk kkj kl ks ksb ku ky lb lg lij mas mgo ml mn "
     "mr "
     "nah nb nd ne nl nn nnh no nr ny nyn om or os pap ps rm rof rwk saq sc sd sdh seh sn so sq ss "
     "ssy st sv sw syr ta te teo tig tk tn tr ts ug ur uz ve vo vun wae xh xog yi",
     {[ONE] = "n=1"}},
    {"am as bn doi fa gu hi kn pcm zu", {[ONE] = "i=0|n=1"}},
    {"ff hy kab", {[ONE] = "i=0,1"}},
    {"ak bho guw ln mg nso pa ti wa", {[ONE] = "n=0,1"}},
    {"si", {[ONE] = "n=0,1|i=0 f=1"}},
    {"da", {[ONE] = "n=1|v!0 i=0,1"}},
    {"is mk", {[ONE] = "v=0 i%10=1 i%100!11|f%10=1 f%100!11"}},
    {"ceb fil tl", {[ONE] = "v=0 i%10!4,6,9|v!0 f%10!4,6,9"}},
    {"tzm", {[ONE] = "n=0,1,11-99"}},
    {"lv prg",
     {[ZERO] = "n%10=0|n%100=11-19|v=2 f%100=11-19",
      [ONE] = "n%10=1 n%100!11|v=2 f%10=1 f%100!11|v!2 f%10=1"}},
    {"lag", {[ZERO] = "n=0", [ONE] = "i=0,1"}},
    {"cv ksh", {[ZERO] = "n=0", [ONE] = "n=1"}},
    {"he iw", {[ONE] = "n=1|i=0 v!0", [TWO] = "n=2"}},
    {"iu naq sat se sma smi smj smn sms", {[ONE] = "n=1", [TWO] = "n=2"}},
    {"shi", {[ONE] = "i=0|n=1", [FEW] = "n=2-10"}},
    {"mo ro", {[ONE] = "n=1", [FEW] = "v!0|n=0|n%100=1-19"}},
    {"bs hr sh sr",
     {[ONE] = "v=0 i%10=1 i%100!11|f%10=1 f%100!11",
      [FEW] = "v=0 i%10=2-4 i%100!12-14|f%10=2-4 f%100!12-14"}},
    {"fr pt", {[ONE] = "i=0,1", [MANY] = "n!0 n%1000000=0"}},
    {"ca es it scn vec", {[ONE] = "n=1", [MANY] = "n!0 n%1000000=0"}},
    {"gd", {[ONE] = "n=1,11", [TWO] = "n=2,12", [FEW] = "n=3-10,13-19"}},
    {"sl", {[ONE] = "n%100=1", [TWO] = "n%100=2", [FEW] = "n%100=3,4|v!0"}},
    {"dsb hsb",
     {[ONE] = "n%100=1|f%100=1", [TWO] = "n%100=2|f%100=2", [FEW] = "n%100=3,4|f%100=3,4"}},
    {"cs sk", {[ONE] = "n=1", [FEW] = "n=2-4", [MANY] = "v!0"}},
    {"pl", {[ONE] = "n=1", [FEW] = "n%10=2-4 n%100!12-14", [MANY] = "v=0"}},
    {"be ru uk", {[ONE] = "n%10=1 n%100!11", [FEW] = "n%10=2-4 n%100!12-14", [MANY] = "v=0"}},
    {"lt", {[ONE] = "n%10=1 n%100!11-19", [FEW] = "n%10=2-9 n%100!11-19", [MANY] = "v!0"}},
    {"br",
     {[ONE] = "n%10=1 n%100!11,71,91",
      [TWO] = "n%10=2 n%100!12,72,92",
      [FEW] = "n%10=3,4,9 n%100!10-19,70-79,90-99",
      [MANY] = "n!0 n%1000000=0"}},
    {"mt", {[ONE] = "n=1", [TWO] = "n=2", [FEW] = "n=0|n%100=3-10", [MANY] = "n%100=11-19"}},
    {"ga", {[ONE] = "n=1", [TWO] = "n=2", [FEW] = "n=3-6", [MANY] = "n=7-10"}},
    {"gv", {[ONE] = "n%10=1", [TWO] = "n%10=2", [FEW] = "n%20=0", [MANY] = "v!0"}},
    {"kw",
     {[ZERO] = "n=0",
      [ONE] = "n=1",
      [TWO] = "n%20=2|n%1000=0 n%100000=1000-20000,40000,60000,80000|n%1000000=100000",
      [FEW] = "n%20=3",
      [MANY] = "n%20=1"}},
    {"ar ars",
     {[ZERO] = "n=0", [ONE] = "n=1", [TWO] = "n=2", [FEW] = "n%100=3-10", [MANY] = "n%100=11-99"}},
    {"cy", {[ZERO] = "n=0", [ONE] = "n=1", [TWO] = "n=2", [FEW] = "n=3", [MANY] = "n=6"}},
    {0},
};

static const Rules ORDINALS[] = {
    {"en", {[ONE] = "n%10=1 n%100!11", [TWO] = "n%10=2 n%100!12", [FEW] = "n%10=3 n%100!13"}},
    {"sv", {[ONE] = "n%10=1,2 n%100!11,12"}},
    {"bal fil fr ga hy lo mo ms ro tl vi", {[ONE] = "n=1"}},
    {"hu", {[ONE] = "n=1,5"}},
    {"ne", {[ONE] = "n=1-4"}},
    {"be", {[FEW] = "n%10=2,3 n%100!12,13"}},
    {"uk", {[FEW] = "n%10=3 n%100!13"}},
    {"tk", {[FEW] = "n%10=6,9|n=10"}},
    {"kk", {[MANY] = "n%10=6,9|n%10=0 n!0"}},
    {"it sc vec", {[MANY] = "n=8,11,80,800"}},
    {"lij scn", {[MANY] = "n=8,11,80-89,800-899"}},
    {"ka", {[ONE] = "i=1", [MANY] = "i=0|i%100=2-20,40,60,80"}},
    {"sq", {[ONE] = "n=1", [MANY] = "n%10=4 n%100!14"}},
    {"kw", {[ONE] = "n%20=1-4", [MANY] = "n%100=5"}},
    {"mr", {[ONE] = "n=1", [TWO] = "n=2,3", [FEW] = "n=4"}},
    {"gd", {[ONE] = "n=1,11", [TWO] = "n=2,12", [FEW] = "n=3,13"}},
    {"ca", {[ONE] = "n=1,3", [TWO] = "n=2", [FEW] = "n=4"}},
    {"mk", {[ONE] = "i%10=1 i%100!11", [TWO] = "i%10=2 i%100!12", [MANY] = "i%10=7,8 i%100!17,18"}},
    {"az",
     {[ONE] = "i%10=1,2,5,7,8|i%100=20,50,70,80",
      [FEW] = "i%10=3,4|i%1000=100-900 i%100=0",
      [MANY] = "i=0|i%10=6|i%100=40,60,90"}},
    {"gu hi", {[ONE] = "n=1", [TWO] = "n=2,3", [FEW] = "n=4", [MANY] = "n=6"}},
    {"as bn", {[ONE] = "n=1,5,7-10", [TWO] = "n=2,3", [FEW] = "n=4", [MANY] = "n=6"}},
    {"or", {[ONE] = "n=1,5,7-9", [TWO] = "n=2,3", [FEW] = "n=4", [MANY] = "n=6"}},
    {"cy", {[ZERO] = "n=0,7-9", [ONE] = "n=1", [TWO] = "n=2", [FEW] = "n=3,4", [MANY] = "n=5,6"}},
    {0},
};

typedef struct {
    double n, i, v, f;
} Operands;

/* The digits are the fewest that read back as the number. */
static Operands operands_of(double number) {
    enum { MOST_DIGITS = 15 };
    double size = fabs(number), scale = 1;
    int digits = 0;
    for (; digits < MOST_DIGITS && round(size * scale) / scale != size; digits++) scale *= 10;
    return (Operands){size, floor(size), digits, round((size - floor(size)) * scale)};
}

static double take_whole(const char **at) { return (double)strtol(*at + 1, (char **)at, 10); }

/* Leaves `*at` just past the test. */
static bool passes(const char **at, Operands o) {
    char name = *(*at)++;
    double value = name == 'n' ? o.n : name == 'i' ? o.i : name == 'v' ? o.v : o.f;
    if (**at == '%') value = fmod(value, take_whole(at));
    bool is_denied = **at == '!', is_found = false;
    do {
        double low = take_whole(at), high = **at == '-' ? take_whole(at) : low;
        is_found |= value >= low && value <= high && value == floor(value);
    } while (**at == ',');
    return is_found != is_denied;
}

static bool holds(const char *at, Operands o) {
    for (bool all = true;; at++) {
        all &= passes(&at, o);
        if (*at == ' ') continue;
        if (all || !*at) return all;
        all = true;
    }
}

static bool is_among(const char *language, const char *list) {
    size_t length = strcspn(language, "-_");
    for (; *list; list += strcspn(list, " "), list += *list == ' ')
        if (strcspn(list, " ") == length && !g_ascii_strncasecmp(list, language, length))
            return true;
    return false;
}

const char *plural_form(const char *language, PluralKind kind, double number) {
    static const char *const NAMES[] = {"zero", "one", "two", "few", "many", "other"};
    const Rules *rules = kind == PLURAL_ORDINAL ? ORDINALS : CARDINALS;
    while (rules->languages && !is_among(language ? language : "en", rules->languages)) rules++;
    Operands operands = operands_of(number);
    int form = 0;
    while (form < OTHER && !(rules->conditions[form] && holds(rules->conditions[form], operands)))
        form++;
    return NAMES[form];
}
