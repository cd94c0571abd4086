/* Decides which files on the disk make up a game. */
#include "scenes/gather.h"

#include "model/textfile.h"
#include "scenes/compile.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define MANIFEST "game.yaml"

typedef struct {
    GTree *paths;        /* by name, bytewise */
    GHashTable *visited; /* so that links lead to no folder or script twice */
    bool finds_manifest;
    Diagnostics *diagnostics;
} Search;

static bool has_yaml_ending(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && (!g_ascii_strcasecmp(dot, ".yaml") || !g_ascii_strcasecmp(dot, ".yml"));
}

static bool names_manifest(const char *name) {
    return !g_ascii_strcasecmp(name, MANIFEST) || !g_ascii_strcasecmp(name, "game.yml");
}

static bool is_script(const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return compile_knows_file(lower);
}

static gint by_bytes(gconstpointer left, gconstpointer right, gpointer unused G_GNUC_UNUSED) {
    return strcmp(left, right);
}

static int by_entry_name(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static bool first_visit(Search *search, const struct stat *status) {
    return g_hash_table_add(search->visited, g_strdup_printf("%ju:%ju", (uintmax_t)status->st_dev,
                                                             (uintmax_t)status->st_ino));
}

static void add(Search *search, const char *name, const char *path) {
    char *valid = g_utf8_make_valid(name, -1);
    const char *other = g_tree_lookup(search->paths, valid);
    if (other) {
        diagnose_error(search->diagnostics, NOWHERE,
                       "both \"%s\" and \"%s\" could be the game's %s", other, path, valid);
        diagnose_hint(search->diagnostics, "rename or remove one");
    }
    g_tree_insert(search->paths, valid, g_strdup(path));
}

static void search_folder(Search *search, const char *folder, const char *prefix);

static void consider(Search *search, const char *folder, const char *prefix, const char *entry) {
    g_autofree char *path =
        g_str_equal(folder, ".") ? g_strdup(entry) : g_build_filename(folder, entry, NULL);
    g_autofree char *name = g_strconcat(prefix, entry, NULL);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        g_autofree char *inner = g_strconcat(name, "/", NULL);
        if (first_visit(search, &status)) search_folder(search, path, inner);
    } else if (names_manifest(entry) && *prefix) {
        diagnose_warning(search->diagnostics, NOWHERE,
                         "\"%s\" is not read, but the scripts beside it are part of this game",
                         path);
    } else if (names_manifest(entry)) {
        if (search->finds_manifest) add(search, MANIFEST, path);
    } else if (is_script(entry) && (!exists || first_visit(search, &status))) {
        add(search, name, path); /* reading a broken link will report it */
    }
}

static void search_folder(Search *search, const char *folder, const char *prefix) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, by_entry_name);
    if (count < 0)
        diagnose_error(search->diagnostics, NOWHERE, "cannot read the folder \"%s\": %s", folder,
                       g_strerror(errno));
    for (int i = 0; i < count; i++) {
        consider(search, folder, prefix, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
}

static void search_game(Search *search, const char *folder) {
    struct stat status;
    if (stat(folder, &status) == 0) first_visit(search, &status);
    int errors = search->diagnostics->errors;
    search_folder(search, folder, "");
    if (g_tree_nnodes(search->paths) || errors != search->diagnostics->errors) return;
    diagnose_error(search->diagnostics, NOWHERE,
                   "the folder \"%s\" has no scripts and no " MANIFEST, folder);
    diagnose_hint(search->diagnostics, "scripts are found by their endings, such as .osl");
}

static void search_path(Search *search, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        diagnose_error(search->diagnostics, NOWHERE, "cannot find a game at \"%s\": %s", path,
                       g_strerror(errno));
        return;
    }
    g_autofree char *name = g_path_get_basename(path);
    if (S_ISDIR(status.st_mode)) {
        search->finds_manifest = true;
        search_game(search, path);
    } else if (has_yaml_ending(name)) {
        g_autofree char *folder = g_path_get_dirname(path);
        add(search, MANIFEST, path);
        search_game(search, folder);
    } else if (is_script(name)) {
        add(search, name, path);
    } else {
        diagnose_error(search->diagnostics, NOWHERE,
                       "\"%s\" does not have the ending of a script or a manifest", path);
        diagnose_hint(search->diagnostics,
                      "name a game's folder, its " MANIFEST ", or a script such as moot.osl");
    }
}

Sources *gather_game(const char *path, Diagnostics *diagnostics) {
    g_autoptr(GTree) paths = g_tree_new_full(by_bytes, NULL, g_free, g_free);
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Search search = {paths, visited, false, diagnostics};
    search_path(&search, path);

    Sources *sources = sources_new();
    for (GTreeNode *file = g_tree_node_first(paths); file; file = g_tree_node_next(file))
        textfile_read(sources, g_tree_node_key(file), g_tree_node_value(file), diagnostics);
    return sources;
}
