/* Each spelling of a whole decimal is replaced with a placeholder: a number with a fraction, which
 * the compiler writes out digit for digit. That holds in code and in prose alike, so the source
 * need not be parsed to tell them apart. A placeholder is a prefix that no source holds, a position
 * among the spellings and ".5", and has few enough digits for a double to keep them all. */
#include "scenes/languages/ink/source/decimals.h"

#include <string.h>

enum { FIRST_PREFIX = 7391582, POSITION_DIGITS = 6 };

/* The compiler works out `not 0.0` itself, so that must keep its value. */
#define WHOLE_DECIMAL "(?<![\\w.!])(?<!\\bnot |! )(?:0|[1-9][0-9]*)\\.0+(?!\\w)"

struct InkDecimals {
    char prefix[16];
    GPtrArray *spellings;
    GHashTable *positions; /* by spelling, plus one */
};

static bool any_holds(const Sources *sources, const char *digits) {
    for (int32_t i = 0; i < sources_count(sources); i++)
        if (strstr(sources_at(sources, i)->text, digits)) return true;
    return false;
}

InkDecimals *ink_decimals_new(const Sources *sources) {
    InkDecimals *decimals = g_new(InkDecimals, 1);
    decimals->spellings = g_ptr_array_new_with_free_func(g_free);
    decimals->positions = g_hash_table_new(g_str_hash, g_str_equal);
    int prefix = FIRST_PREFIX;
    do g_snprintf(decimals->prefix, sizeof decimals->prefix, "%d", prefix++);
    while (any_holds(sources, decimals->prefix));
    return decimals;
}

void ink_decimals_free(InkDecimals *decimals) {
    g_hash_table_unref(decimals->positions);
    g_ptr_array_unref(decimals->spellings);
    g_free(decimals);
}

static gboolean mask_one(const GMatchInfo *match, GString *result, gpointer context) {
    InkDecimals *decimals = context;
    g_autofree char *spelling = g_match_info_fetch(match, 0);
    guint position = GPOINTER_TO_UINT(g_hash_table_lookup(decimals->positions, spelling));
    if (!position) {
        position = decimals->spellings->len + 1;
        g_ptr_array_add(decimals->spellings, spelling);
        g_hash_table_insert(decimals->positions, g_steal_pointer(&spelling),
                            GUINT_TO_POINTER(position));
    }
    g_string_append_printf(result, "%s%0*u.5", decimals->prefix, POSITION_DIGITS, position - 1);
    return FALSE;
}

char *ink_decimals_mask(InkDecimals *decimals, const char *source) {
    g_autoptr(GRegex) whole = g_regex_new(WHOLE_DECIMAL, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(whole, source, -1, 0, 0, mask_one, decimals, NULL);
}

static gboolean unmask_one(const GMatchInfo *match, GString *result, gpointer context) {
    const GPtrArray *spellings = context;
    g_autofree char *whole = g_match_info_fetch(match, 0), *digits = g_match_info_fetch(match, 1);
    guint64 position = g_ascii_strtoull(digits, NULL, 10);
    g_string_append(result, position < spellings->len ? spellings->pdata[position] : whole);
    return FALSE;
}

char *ink_decimals_unmask(InkDecimals *decimals, const char *output) {
    g_autofree char *pattern =
        g_strdup_printf("%s([0-9]{%d,})\\.5", decimals->prefix, POSITION_DIGITS);
    g_autoptr(GRegex) placeholder = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(placeholder, output, -1, 0, 0, unmask_one, decimals->spellings,
                                NULL);
}
