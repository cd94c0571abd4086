/* Sets by hash-consing, with every union and join remembered, and the matching of patterns. */
#include "scenes/languages/dendry/js/slice/sets.h"

#include <string.h>

/* Past these a wildcard stands in, which is always safe: it only keeps more of the code. */
enum { MOST_STRINGS = 6000, LONGEST_STRING = 80 };

struct Sets {
    GPtrArray *members;         /* by Set: GBytes of int32_t, in rising order */
    GHashTable *by_members;     /* GBytes -> Set */
    GHashTable *unions, *joins; /* a pair of sets -> Set */
    GPtrArray *strings;         /* by member */
    GHashTable *by_string;      /* string -> the Set of it alone */
};

static const int32_t *members_of(const Sets *sets, Set set) {
    return g_bytes_get_data(sets->members->pdata[set], NULL);
}

int sets_size(const Sets *sets, Set set) {
    return (int)(g_bytes_get_size(sets->members->pdata[set]) / sizeof(int32_t));
}

int32_t sets_member(const Sets *sets, Set set, int position) {
    return members_of(sets, set)[position];
}

static Set store(Sets *sets, const int32_t *members, size_t count) {
    g_autoptr(GBytes) bytes = g_bytes_new(members, count * sizeof *members);
    Set set = GPOINTER_TO_INT(g_hash_table_lookup(sets->by_members, bytes));
    if (set || !count) return set;
    set = (Set)sets->members->len;
    g_ptr_array_add(sets->members, g_bytes_ref(bytes));
    g_hash_table_insert(sets->by_members, bytes, GINT_TO_POINTER(set));
    return set;
}

static guint hash_pair(gconstpointer pair) {
    const Set *both = pair;
    return (guint)both[0] * 40503U + (guint)both[1];
}

static gboolean same_pair(gconstpointer one, gconstpointer other) {
    return memcmp(one, other, 2 * sizeof(Set)) == 0;
}

static Set recall(GHashTable *table, Set one, Set other) {
    return GPOINTER_TO_INT(g_hash_table_lookup(table, (Set[]){one, other}));
}

static Set remember(GHashTable *table, Set one, Set other, Set result) {
    const Set pair[] = {one, other};
    g_hash_table_insert(table, g_memdup2(pair, sizeof pair), GINT_TO_POINTER(result));
    return result;
}

Sets *sets_new(void) {
    Sets *sets = g_new0(Sets, 1);
    sets->members = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_add(sets->members, g_bytes_new(NULL, 0));
    sets->by_members = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    sets->unions = g_hash_table_new_full(hash_pair, same_pair, g_free, NULL);
    sets->joins = g_hash_table_new_full(hash_pair, same_pair, g_free, NULL);
    sets->strings = g_ptr_array_new_with_free_func(g_free);
    sets->by_string = g_hash_table_new(g_str_hash, g_str_equal);
    strings_of(sets, ANY_TEXT); /* So it is member 0, and comes first in any set. */
    return sets;
}

void sets_free(Sets *sets) {
    g_hash_table_unref(sets->by_members);
    g_hash_table_unref(sets->unions);
    g_hash_table_unref(sets->joins);
    g_hash_table_unref(sets->by_string);
    g_ptr_array_unref(sets->members);
    g_ptr_array_unref(sets->strings);
    g_free(sets);
}

Set sets_of(Sets *sets, int32_t member) { return store(sets, &member, 1); }

Set sets_union(Sets *sets, Set one, Set other) {
    if (!one || one == other) return other;
    if (!other) return one;
    Set known = recall(sets->unions, one, other);
    if (known) return known;
    const int32_t *a = members_of(sets, one), *b = members_of(sets, other);
    int a_size = sets_size(sets, one), b_size = sets_size(sets, other), i = 0, j = 0, count = 0;
    g_autofree int32_t *merged = g_new(int32_t, (size_t)a_size + (size_t)b_size);
    while (i < a_size || j < b_size) {
        int32_t least = j == b_size || (i < a_size && a[i] < b[j]) ? a[i] : b[j];
        i += i < a_size && a[i] == least;
        j += j < b_size && b[j] == least;
        merged[count++] = least;
    }
    return remember(sets->unions, one, other, store(sets, merged, (size_t)count));
}

Set strings_of(Sets *sets, const char *pattern) {
    /* Markup is hardly ever a key, and its combinations are many. */
    if (strnlen(pattern, LONGEST_STRING + 1) > LONGEST_STRING || strchr(pattern, '<'))
        pattern = ANY_TEXT;
    Set set = GPOINTER_TO_INT(g_hash_table_lookup(sets->by_string, pattern));
    if (set) return set;
    set = sets_of(sets, (int32_t)sets->strings->len);
    char *copy = g_strdup(pattern);
    g_ptr_array_add(sets->strings, copy);
    g_hash_table_insert(sets->by_string, copy, GINT_TO_POINTER(set));
    return set;
}

const char *strings_member(const Sets *sets, Set strings, int position) {
    return sets->strings->pdata[sets_member(sets, strings, position)];
}

static Set widened(Sets *sets, Set strings) {
    int size = sets_size(sets, strings);
    bool is_any = size > MOST_STRINGS || (size > 1 && sets_member(sets, strings, 0) == 0);
    return is_any ? strings_of(sets, ANY_TEXT) : strings;
}

Set strings_union(Sets *sets, Set one, Set other) {
    if (!other || one == other) return one;
    return widened(sets, sets_union(sets, one, other));
}

static void collect(Sets *sets, GArray *members, const char *pattern) {
    int32_t member = sets_member(sets, strings_of(sets, pattern), 0);
    g_array_append_val(members, member);
}

static int by_value(gconstpointer one, gconstpointer other) {
    return *(const int32_t *)one - *(const int32_t *)other;
}

static Set store_collected(Sets *sets, GArray *members) {
    g_array_sort(members, by_value);
    int32_t *all = (int32_t *)members->data;
    size_t count = 0;
    for (guint i = 0; i < members->len; i++)
        if (!count || all[count - 1] != all[i]) all[count++] = all[i];
    return widened(sets, store(sets, all, count));
}

Set strings_join(Sets *sets, Set left, Set right) {
    if (!left || !right) return 0;
    Set known = recall(sets->joins, left, right);
    if (known) return known;
    int left_size = sets_size(sets, left), right_size = sets_size(sets, right);
    if (left_size * right_size > MOST_STRINGS)
        return left_size > right_size ? strings_join(sets, strings_of(sets, ANY_TEXT), right)
                                      : strings_join(sets, left, strings_of(sets, ANY_TEXT));
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int i = 0; i < left_size; i++) {
        for (int j = 0; j < right_size; j++) {
            const char *head = strings_member(sets, left, i),
                       *tail = strings_member(sets, right, j);
            bool repeats = *tail == *ANY_TEXT && g_str_has_suffix(head, ANY_TEXT);
            g_autofree char *joined = g_strconcat(head, tail + repeats, NULL);
            collect(sets, members, joined);
        }
    }
    return remember(sets->joins, left, right, store_collected(sets, members));
}

Set strings_in_case(Sets *sets, Set strings, bool is_upper) {
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int i = 0; i < sets_size(sets, strings); i++) {
        const char *text = strings_member(sets, strings, i);
        g_autofree char *changed = is_upper ? g_ascii_strup(text, -1) : g_ascii_strdown(text, -1);
        collect(sets, members, g_str_is_ascii(text) ? changed : ANY_TEXT);
    }
    return store_collected(sets, members);
}

/* ---- patterns ---- */

static bool is_wildcard(char letter) { return letter == *ANY_TEXT || letter == *ANY_NUMBER; }

bool pattern_has_wildcard(const char *pattern) {
    return strpbrk(pattern, ANY_TEXT ANY_NUMBER) != NULL;
}

static bool can_be_in_number(char letter) {
    return g_ascii_isdigit(letter) || letter == '.' || letter == '-';
}

/* Dynamic programming: `fits[j]` says whether the pattern so far matches the first j letters. */
static bool matches(const char *pattern, const char *text) {
    bool fits[LONGEST_STRING + 1] = {true};
    size_t length = strlen(text);
    for (; *pattern; pattern++) {
        if (*pattern == *ANY_TEXT) {
            for (size_t j = 1; j <= length; j++) fits[j] = fits[j] || fits[j - 1];
            continue;
        }
        bool is_number = *pattern == *ANY_NUMBER;
        for (size_t j = length; j > 0; j--)
            fits[j] = fits[j - 1] &&
                      (is_number ? can_be_in_number(text[j - 1]) : text[j - 1] == *pattern);
        fits[0] = false;
        for (size_t j = 1; j <= length && is_number; j++)
            fits[j] = fits[j] || (fits[j - 1] && can_be_in_number(text[j - 1]));
    }
    return fits[length];
}

/* Compares from one end, as far as the first wildcard. */
static bool ends_agree(const char *one, const char *other, bool from_back) {
    size_t one_length = strlen(one), other_length = strlen(other);
    for (size_t i = 0; i < one_length && i < other_length; i++) {
        char a = one[from_back ? one_length - 1 - i : i];
        char b = other[from_back ? other_length - 1 - i : i];
        if (a == *ANY_NUMBER) return is_wildcard(b) || can_be_in_number(b);
        if (b == *ANY_NUMBER) return is_wildcard(a) || can_be_in_number(a);
        if (is_wildcard(a) || is_wildcard(b)) return true;
        if (a != b) return false;
    }
    return true;
}

bool patterns_overlap(const char *one, const char *other) {
    if (!ends_agree(one, other, false) || !ends_agree(one, other, true)) return false;
    if (!pattern_has_wildcard(one)) return matches(other, one);
    return pattern_has_wildcard(other) || matches(one, other);
}
