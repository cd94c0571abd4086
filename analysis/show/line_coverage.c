/* Sorts passages, responses and variants into their files, and finds the lines that each lies on.
 * The catalog has only the first, so the last is found by crossing the text's words off against the
 * lines that follow, which needs no knowledge of the language. */
#include "analysis/show/line_coverage.h"

#include <string.h>

/* The hash of the next word before the end of the line, or 0. A wide character is a word, since
 * Chinese and Japanese have no spaces. */
static guint next_word(const char **at) {
    guint hash = 0;
    while (**at && **at != '\n') {
        gunichar letter = g_utf8_get_char(*at);
        bool is_letter = g_unichar_isalnum(letter), is_wide = g_unichar_iswide(letter);
        if (hash && (!is_letter || is_wide)) break;
        *at = g_utf8_next_char(*at);
        if (is_letter) hash = (hash * 31 + letter) | 1U << 31;
        if (is_letter && is_wide) break;
    }
    return hash;
}

/* Adds to the count of a word, unless that would make it negative. */
static bool count_word(GHashTable *counts, guint word, int change) {
    int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, GUINT_TO_POINTER(word))) + change;
    if (count >= 0) g_hash_table_insert(counts, GUINT_TO_POINTER(word), GINT_TO_POINTER(count));
    return count >= 0;
}

/* A line continues a text if two thirds of its words are among those not yet met, or if it has the
 * last of them. Text that is not four fifths found was worded by a reader, and keeps to its line.
 */
static int32_t last_line_of(const Item *item, const Sources *sources, int32_t file, int32_t end) {
    g_autoptr(GHashTable) unmet = g_hash_table_new(NULL, NULL);
    g_autofree char *text = g_strdelimit(g_utf8_make_valid(item->text, -1), "\n", ' ');
    int total = 0;
    const char *at = text;
    for (guint word; (word = next_word(&at)); total++) count_word(unmet, word, 1);
    int left = total;
    int32_t last = item->line;
    for (int32_t line = item->line; left && line < end; line++) {
        g_autofree char *written = sources_line(sources, (Place){file, line, 0});
        if (!written) break;
        int words = 0, met = 0;
        at = written;
        for (guint word; (word = next_word(&at)); words++) met += count_word(unmet, word, -1);
        if (line > item->line && 3 * met < 2 * words && met < left) break;
        if (met) last = line;
        left -= met;
    }
    return 5 * left <= total ? last : item->line;
}

static gint by_place(gconstpointer first, gconstpointer second) {
    const Item *a = ((const CoveredText *)first)->item, *b = ((const CoveredText *)second)->item;
    return a->line != b->line ? a->line - b->line : a->counter - b->counter;
}

static void find_lines(CoveredFile *file, const Sources *sources) {
    g_array_sort(file->texts, by_place);
    CoveredText *texts = (CoveredText *)(void *)file->texts->data;
    for (guint first = 0, next = 0; first < file->texts->len; first = next) {
        CoveredLine line = {texts[first].item->line, 0};
        CoveredText *runs_on = NULL;
        for (; next < file->texts->len && texts[next].item->line == line.line; next++) {
            line.games = MAX(line.games, texts[next].games);
            /* Of those that start on one line, only the last passage can run on, or a response. */
            if (texts[next].kind == ITEM_PASSAGE || (texts[next].kind == ITEM_RESPONSE && !runs_on))
                runs_on = &texts[next];
        }
        if (line.line < 1) continue;
        g_array_append_val(file->lines, line);
        int32_t end = next < file->texts->len ? texts[next].item->line : INT32_MAX;
        if (!runs_on || !file->source || end == line.line + 1) continue;
        runs_on->last_line = last_line_of(runs_on->item, sources, file->source_index, end);
        line.games = runs_on->games;
        while (line.line++ < runs_on->last_line) g_array_append_val(file->lines, line);
    }
}

static void covered_file_free(gpointer data) {
    CoveredFile *file = data;
    g_array_unref(file->texts);
    g_array_unref(file->lines);
    g_free(file);
}

static CoveredFile *add_file(GPtrArray *files, GHashTable *by_name, CoveredFile start) {
    CoveredFile *file = g_memdup2(&start, sizeof start);
    file->texts = g_array_new(FALSE, FALSE, sizeof(CoveredText));
    file->lines = g_array_new(FALSE, FALSE, sizeof(CoveredLine));
    g_ptr_array_add(files, file);
    g_hash_table_insert(by_name, (gpointer)file->name, file);
    return file;
}

/* Nobody wrote the places in an input's list, nor a response that a language supplies, such as
 * Dendry's "Continue...", which is placed at its scene's header. */
static bool is_unwritten(const Results *results, const CoveredFile *file, const CoveredText *text) {
    const Item *item = text->item;
    if (text->kind != ITEM_RESPONSE) return false;
    if (g_str_equal(item->kind, "input")) return true;
    if (!file->source || item->scene < 0) return false;
    const Item *scene = catalog_item(results->catalog, ITEM_SCENE, item->scene);
    if (scene->line != item->line || !g_str_equal(scene->file, item->file)) return false;
    g_autofree char *header =
        sources_line(results->sources, (Place){file->source_index, item->line, 0});
    return header && !strstr(header, item->text);
}

static void add_items(GPtrArray *files, GHashTable *by_name, const Results *results,
                      ItemKind kind) {
    for (int32_t i = 0; i < catalog_count(results->catalog, kind); i++) {
        const Item *item = catalog_item(results->catalog, kind, i);
        if (!*item->file) continue;
        CoveredFile *file = g_hash_table_lookup(by_name, item->file);
        if (!file)
            file = add_file(
                files, by_name,
                (CoveredFile){.name = item->file, .is_built_in = item->flags & ITEM_BUILT_IN});
        CoveredText text = {kind, i, item, item->line,
                            tally_count(results->tally, item->counter).games};
        if (kind != ITEM_SCENE && (text.games || !is_unwritten(results, file, &text)))
            g_array_append_val(file->texts, text);
    }
}

GPtrArray *line_coverage(const Results *results) {
    GPtrArray *files = g_ptr_array_new_with_free_func(covered_file_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t i = 0; results->sources && i < sources_count(results->sources); i++) {
        const Source *source = sources_at(results->sources, i);
        if (source->kind == SOURCE_ARGUMENT) continue;
        add_file(files, by_name,
                 (CoveredFile){.name = source->name,
                               .source = source,
                               .source_index = i,
                               .is_built_in = source->kind == SOURCE_WORLD});
    }
    add_items(files, by_name, results, ITEM_SCENE);
    add_items(files, by_name, results, ITEM_PASSAGE);
    add_items(files, by_name, results, ITEM_RESPONSE);
    if (!results->tally->from_format_1) add_items(files, by_name, results, ITEM_VARIANT);
    for (guint i = 0; i < files->len; i++) find_lines(files->pdata[i], results->sources);
    return files;
}
