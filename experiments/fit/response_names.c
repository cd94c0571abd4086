/* Looks a name up in ever looser ways: as an id, as a label, as a label's letters and digits alone,
 * and as a label whose placeholders stand for any text. */
#include "experiments/fit/response_names.h"

#include "model/util/text.h"

#include <string.h>

typedef enum { BY_ID, BY_LABEL, BY_LETTERS, BY_PATTERN, WITH_PLACEHOLDERS, TOP_LEVEL } Way;

struct ResponseNames {
    const Catalog *catalog;
    GHashTable *scenes;    /* from a folded name to the scene, plus 1 */
    GHashTable *responses; /* from key_of to a GArray of int32_t */
    GPtrArray *patterns;   /* by response: its label's letters, with * for each placeholder */
};

static char *key_of(Way way, int32_t scene, const char *text) {
    return g_strdup_printf("%d %d %s", way, scene, text);
}

static GArray *look_up(const ResponseNames *names, Way way, int32_t scene, const char *text) {
    g_autofree char *key = key_of(way, scene, text);
    return g_hash_table_lookup(names->responses, key);
}

static GArray *list_for(ResponseNames *names, Way way, int32_t scene, const char *text) {
    GArray *list = look_up(names, way, scene, text);
    if (list) return list;
    list = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_hash_table_insert(names->responses, key_of(way, scene, text), list);
    return list;
}

/* With `placeholders`, a * stands for whatever is in braces or angle brackets. */
static char *letters_of(const char *folded, bool placeholders) {
    GString *letters = g_string_new("");
    int depth = 0;
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (placeholders && (letter == '{' || letter == '<')) {
            if (depth++ == 0) g_string_append_c(letters, '*');
        } else if (depth) {
            depth -= letter == '}' || letter == '>';
        } else if (g_unichar_isalnum(letter) || g_unichar_ismark(letter)) {
            g_string_append_unichar(letters, letter);
        }
    }
    return g_string_free(letters, FALSE);
}

static void add_label(ResponseNames *names, int32_t scene, int32_t response, const char *label) {
    g_autofree char *letters = letters_of(label, false);
    g_array_append_val(list_for(names, BY_LABEL, scene, label), response);
    if (*letters) g_array_append_val(list_for(names, BY_LETTERS, scene, letters), response);
    if (strchr(names->patterns->pdata[response], '*'))
        g_array_append_val(list_for(names, WITH_PLACEHOLDERS, scene, ""), response);
}

static void add_response(ResponseNames *names, int32_t response) {
    const Item *item = catalog_item(names->catalog, ITEM_RESPONSE, response);
    g_autofree char *id = text_fold(item->id), *label = g_strstrip(text_fold(item->text));
    g_ptr_array_add(names->patterns, letters_of(label, true));
    g_array_append_val(list_for(names, BY_ID, ANY_SCENE, id), response);
    add_label(names, ANY_SCENE, response, label);
    if (item->scene < 0) return;
    add_label(names, item->scene, response, label);
    int32_t event = catalog_item(names->catalog, ITEM_SCENE, item->scene)->parent;
    if (event >= 0 && event != item->scene) add_label(names, event, response, label);
    if (item->parent < 0) g_array_append_val(list_for(names, TOP_LEVEL, item->scene, ""), response);
}

ResponseNames *response_names_new(const Catalog *catalog) {
    ResponseNames *names = g_new(ResponseNames, 1);
    *names = (ResponseNames){
        catalog, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        g_ptr_array_new_with_free_func(g_free)};
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_SCENE); i++)
        g_hash_table_insert(names->scenes, text_fold(catalog_item(catalog, ITEM_SCENE, i)->id),
                            GINT_TO_POINTER(i + 1));
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_RESPONSE); i++) add_response(names, i);
    return names;
}

void response_names_free(ResponseNames *names) {
    g_hash_table_unref(names->scenes);
    g_hash_table_unref(names->responses);
    g_ptr_array_unref(names->patterns);
    g_free(names);
}

int32_t response_names_scene(const ResponseNames *names, const char *name) {
    if (!*name) return ANY_SCENE;
    g_autofree char *folded = text_fold(name);
    int32_t found = GPOINTER_TO_INT(g_hash_table_lookup(names->scenes, folded));
    return found ? found - 1 : NO_SUCH_SCENE;
}

/* Only the patterns with most letters of their own count, since "*" alone fits anything. That one
 * is not tried on a number, which is likelier to be a place on the menu. */
static const GArray *find_by_pattern(ResponseNames *names, int32_t scene, const char *letters) {
    const GArray *candidates = look_up(names, WITH_PLACEHOLDERS, scene, "");
    if (!candidates || !letters[strspn(letters, G_CSET_DIGITS)]) return NULL;
    GArray *found = look_up(names, BY_PATTERN, scene, letters);
    if (found) return found->len ? found : NULL;
    found = list_for(names, BY_PATTERN, scene, letters);
    size_t longest = 0;
    for (guint i = 0; i < candidates->len; i++) {
        int32_t response = g_array_index(candidates, int32_t, i);
        const char *pattern = names->patterns->pdata[response];
        if (strlen(pattern) < longest || !g_pattern_match_simple(pattern, letters)) continue;
        if (strlen(pattern) > longest) g_array_set_size(found, 0);
        longest = strlen(pattern);
        g_array_append_val(found, response);
    }
    return found->len ? found : NULL;
}

const GArray *response_names_find(ResponseNames *names, int32_t scene, const char *text) {
    g_autofree char *folded = g_strstrip(text_fold(text));
    const GArray *found = look_up(names, BY_ID, ANY_SCENE, folded);
    if (!found) found = look_up(names, BY_LABEL, scene, folded);
    if (found) return found;
    g_autofree char *letters = letters_of(folded, false);
    found = look_up(names, BY_LETTERS, scene, letters);
    return found ? found : find_by_pattern(names, scene, letters);
}

const GArray *response_names_top_level(const ResponseNames *names, int32_t scene) {
    return look_up(names, TOP_LEVEL, scene, "");
}

const GArray *response_names_nth(const ResponseNames *names, int32_t scene, int32_t nth) {
    const GArray *all = response_names_top_level(names, scene);
    if (!all || nth < 1 || (guint)nth > all->len) return NULL;
    int32_t response = g_array_index(all, int32_t, nth - 1);
    g_autofree char *id = text_fold(catalog_item(names->catalog, ITEM_RESPONSE, response)->id);
    return look_up(names, BY_ID, ANY_SCENE, id);
}
