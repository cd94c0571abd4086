/* Compares names word by word. Words are compared by their common start and by their longest common
 * subsequence. */
#include "scenes/languages/dendry/check/likeness.h"

#include <string.h>

/* Short words that differ by a letter, such as dvp and ddp, are usually both meant. */
enum { SHORTEST_SLIP = 4, SHARED_START = 4, LONG_WORD = 8, LONGEST_WORD = 63 };

char **likeness_words(const char *name) {
    g_autoptr(GString) split = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
            g_string_append_c(split, '_');
        g_string_append_c(split, g_ascii_tolower(*at));
    }
    return g_strsplit(split->str, "_", -1);
}

static size_t shared_start(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && a[length] == b[length]) length++;
    return length;
}

/* A letter added, dropped or changed, or two neighbours swapped. The words differ. */
static bool differ_by_a_letter(const char *a, const char *b) {
    size_t start = shared_start(a, b);
    a += start, b += start;
    if ((*a && g_str_equal(a + 1, b)) || (*b && g_str_equal(a, b + 1))) return true;
    if (!*a || !*b) return false;
    return g_str_equal(a + 1, b + 1) || (a[0] == b[1] && a[1] == b[0] && g_str_equal(a + 2, b + 2));
}

static size_t common_subsequence(const char *a, const char *b) {
    size_t row[LONGEST_WORD + 1] = {0}, length = strlen(b);
    for (; *a; a++)
        for (size_t j = 1, diagonal = 0; j <= length; j++) {
            size_t above = row[j];
            row[j] = *a == b[j - 1] ? diagonal + 1 : MAX(above, row[j - 1]);
            diagonal = above;
        }
    return row[length];
}

static Likeness compare_words(const char *a, const char *b) {
    size_t shorter = MIN(strlen(a), strlen(b)), longer = MAX(strlen(a), strlen(b));
    /* Numbers tell the members of a series apart. */
    if (longer < SHORTEST_SLIP || longer > LONGEST_WORD || strpbrk(a, "0123456789") ||
        strpbrk(b, "0123456789"))
        return LIKENESS_NONE;
    if (differ_by_a_letter(a, b) && (*a == *b || shorter > SHORTEST_SLIP))
        return longer > SHORTEST_SLIP ? LIKENESS_LETTER : LIKENESS_SHORT;
    size_t start = shared_start(a, b);
    if (start >= SHARED_START && 5 * start >= 2 * longer) return LIKENESS_WORD;
    if (start && shorter >= LONG_WORD && 5 * common_subsequence(a, b) >= 3 * longer)
        return LIKENESS_FAINT;
    return LIKENESS_NONE;
}

static bool have_same_letters(char **name, char **other) {
    const char *a = "", *b = "";
    for (;; a++, b++) {
        while (!*a && *name) a = *name++;
        while (!*b && *other) b = *other++;
        if (*a != *b || !*a) return *a == *b;
    }
}

static bool has_all(char **name, char **words) {
    for (; *words; words++)
        if (!g_strv_contains((const char *const *)name, *words)) return false;
    return true;
}

Likeness likeness_of(char **name, char **other, const char **odd_word) {
    if (have_same_letters(name, other)) return LIKENESS_SPELLING;
    guint count = g_strv_length(name), differing = 0, last = 0;
    if (count != g_strv_length(other)) return LIKENESS_NONE;
    for (guint i = 0; i < count; i++)
        if (!g_str_equal(name[i], other[i])) differing++, last = i;
    if (differing > 1)
        return has_all(name, other) && has_all(other, name) ? LIKENESS_ORDER : LIKENESS_NONE;
    *odd_word = name[last];
    Likeness likeness = compare_words(name[last], other[last]);
    /* With no other word in common, names that merely start alike are no sign. */
    return likeness <= LIKENESS_WORD && count == 1 ? LIKENESS_NONE : likeness;
}
