/* Keeps the inventory of an HDF5 file as a sorted tree of running checksums, and reads and writes
 * its text form. */
#include "analysis/file/inventory.h"

#include "analysis/file/checksum.h"

#include <string.h>

#define LAST_LINE "end"

typedef struct {
    Entry entry;
    Checksum running;
    uint64_t sum;
} Listed;

struct Inventory {
    GTree *entries; /* of Listed, by the kind's letter and then the path, which it points into */
};

static int compare_keys(const void *one, const void *other, void *unused G_GNUC_UNUSED) {
    return strcmp(one, other);
}

Inventory *inventory_new(void) {
    Inventory inventory = {g_tree_new_full(compare_keys, NULL, g_free, g_free)};
    return g_memdup2(&inventory, sizeof inventory);
}

void inventory_free(Inventory *inventory) {
    if (!inventory) return;
    g_tree_unref(inventory->entries);
    g_free(inventory);
}

static char *key_of(EntryKind kind, const char *path) {
    return g_strconcat((char[]){(char)kind, '\0'}, path, NULL);
}

static Listed *find(const Inventory *inventory, EntryKind kind, const char *path) {
    g_autofree char *key = key_of(kind, path);
    return g_tree_lookup(inventory->entries, key);
}

static Listed *insert(Inventory *inventory, Entry entry) {
    char *key = key_of(entry.kind, entry.path);
    Listed *listed = g_new(Listed, 1);
    *listed = (Listed){{entry.kind, key + 1, entry.type}, checksum_begin(), 0};
    g_tree_replace(inventory->entries, key, listed);
    return listed;
}

hid_t inventory_memory_type(HdfType type, hid_t text_type) {
    switch (type) {
    case HDF_UINT8: return H5T_NATIVE_UINT8;
    case HDF_INT32: return H5T_NATIVE_INT32;
    case HDF_INT64: return H5T_NATIVE_INT64;
    case HDF_REAL: return H5T_NATIVE_DOUBLE;
    case HDF_TEXT: return text_type;
    default: return H5T_NATIVE_UINT64;
    }
}

void inventory_add(Inventory *inventory, Entry entry, int rank, const hsize_t *lengths,
                   const void *values) {
    Listed *listed = find(inventory, entry.kind, entry.path);
    if (!listed) {
        listed = insert(inventory, entry);
        /* The first axis may grow, and its length follows from the number of values. */
        for (int i = 1; i < rank; i++)
            checksum_add(&listed->running, &(uint64_t){lengths[i]}, sizeof(uint64_t));
    }
    size_t count = entry.kind != ENTRY_GROUP;
    for (int i = 0; i < rank; i++) count *= lengths[i];
    if (entry.type != HDF_TEXT)
        checksum_add(&listed->running, values,
                     count * H5Tget_size(inventory_memory_type(entry.type, -1)));
    for (size_t i = 0; entry.type == HDF_TEXT && i < count; i++) {
        const char *text = ((const char *const *)values)[i];
        checksum_add(&listed->running, text ? text : "", text ? strlen(text) + 1 : 1);
    }
    listed->sum = checksum_end(listed->running, listed->running.size);
}

bool inventory_has(const Inventory *inventory, EntryKind kind, const char *path) {
    return find(inventory, kind, path);
}

/* The stored names of the types, so that HdfType is free to change its order. */
static const char *const TYPE_NAMES[] = {
    [HDF_UINT8] = "u8",  [HDF_INT32] = "i32", [HDF_INT64] = "i64", [HDF_UINT64] = "u64",
    [HDF_COUNT] = "u64", [HDF_REAL] = "f64",  [HDF_TEXT] = "text"};

char *inventory_to_text(const Inventory *inventory) {
    GString *text = g_string_new(NULL);
    for (GTreeNode *at = g_tree_node_first(inventory->entries); at; at = g_tree_node_next(at)) {
        const Listed *listed = g_tree_node_value(at);
        g_autofree char *path = g_strescape(listed->entry.path, NULL);
        g_string_append_printf(text, "%016" G_GINT64_MODIFIER "x %c %s %s\n", (guint64)listed->sum,
                               listed->entry.kind, TYPE_NAMES[listed->entry.type], path);
    }
    return g_string_free(g_string_append(text, LAST_LINE), FALSE);
}

static bool read_line(Inventory *inventory, const char *line) {
    g_auto(GStrv) words = g_strsplit(line, " ", 4);
    guint64 sum;
    if (g_strv_length(words) != 4 || strlen(words[1]) != 1 || *words[3] != '/' ||
        !g_ascii_string_to_unsigned(words[0], 16, 0, G_MAXUINT64, &sum, NULL))
        return false;
    for (size_t type = 0; type < G_N_ELEMENTS(TYPE_NAMES); type++) {
        if (!g_str_equal(words[2], TYPE_NAMES[type])) continue;
        g_autofree char *path = g_strcompress(words[3]);
        insert(inventory, (Entry){(EntryKind)*words[1], path, (HdfType)type})->sum = sum;
        return true;
    }
    return false;
}

Inventory *inventory_from_text(const char *text) {
    g_autoptr(Inventory) inventory = inventory_new();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    char **line = lines;
    while (*line && read_line(inventory, *line)) line++;
    return g_strcmp0(*line, LAST_LINE) == 0 ? g_steal_pointer(&inventory) : NULL;
}

const char *inventory_first_change(const Inventory *inventory, EntryReader read, void *context) {
    g_autoptr(Inventory) found = inventory_new();
    for (GTreeNode *at = g_tree_node_first(inventory->entries); at; at = g_tree_node_next(at)) {
        const Listed *listed = g_tree_node_value(at);
        Entry entry = listed->entry;
        if (!read(context, entry, found) || find(found, entry.kind, entry.path)->sum != listed->sum)
            return entry.path;
    }
    return NULL;
}
