/* Decides which files on the disk make up a game, by a recursive walk of its folder in which each
 * language may claim files. Names are sorted bytewise, so the file system's order does not matter.
 */
#include "scenes/files/find_files.h"

#include "model/limits.h"
#include "model/util/path.h"
#include "model/util/textfile.h"
#include "scenes/languages/language.h"
#include "scenes/files/omissions.h"
#include "scenes/manifest/sheet.h"
#include "model/util/os.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define MANIFEST "game.yaml"

typedef struct {
    GTree *paths;        /* by name, bytewise */
    GHashTable *visited; /* so that links lead to no folder or script twice */
    GHashTable *claims;  /* by name */
    GPtrArray *doubtful; /* the paths of files that look like scripts, and are not taken as such */
    const char *folder;
    bool finds_manifest;
    Diagnostics *diagnostics;
} FileSearch;

static bool has_yaml_ending(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && (!g_ascii_strcasecmp(dot, ".yaml") || !g_ascii_strcasecmp(dot, ".yml"));
}

static bool names_manifest(const char *name) {
    return !g_ascii_strcasecmp(name, MANIFEST) || !g_ascii_strcasecmp(name, "game.yml");
}

/* Empty if the file cannot be read. The caller frees it. */
static char *head_of(const char *path) {
    char *head = g_malloc(CLAIM_HEAD_BYTES + 1);
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_fopen(path, "rb") : NULL;
    size_t length = file ? fread(head, 1, CLAIM_HEAD_BYTES, file) : 0, kept = 0;
    if (file) (void)fclose(file);
    head[length] = '\0';
    bool is_utf16 = g_str_has_prefix(head, "\xFF\xFE") || g_str_has_prefix(head, "\xFE\xFF");
    size_t mark = is_utf16 ? 2 : g_str_has_prefix(head, "\xEF\xBB\xBF") ? 3 : 0;
    for (size_t i = mark; i < length; i++)
        if (head[i]) head[kept++] = head[i];
    head[kept] = '\0';
    return head;
}

static Claim claim_on(const char *name, const char *path) {
    const Language *language = language_of(name, NULL);
    if (!language) return CLAIM_NONE;
    if (!language->claims) return CLAIM_SCRIPT;
    g_autofree char *lower = g_ascii_strdown(name, -1), *head = head_of(path);
    if (textfile_is_lfs_pointer(head) && language->claims(lower, "") == CLAIM_NONE)
        return CLAIM_DOUBTFUL;
    return language->claims(lower, head);
}

static gint by_bytes(gconstpointer left, gconstpointer right, gpointer unused G_GNUC_UNUSED) {
    return strcmp(left, right);
}

static bool first_visit(FileSearch *search, const OsFileInfo *info) {
    return g_hash_table_add(search->visited, g_strdup_printf("%ju:%ju", (uintmax_t)info->device,
                                                             (uintmax_t)info->inode));
}

static void add(FileSearch *search, const char *name, const char *path) {
    char *valid = g_utf8_make_valid(name, -1);
    const char *other = g_tree_lookup(search->paths, valid);
    if (other) {
        diagnose_error(search->diagnostics, NOWHERE,
                       "both \"%s\" and \"%s\" could be the game's %s", other, path, valid);
        diagnose_hint(search->diagnostics, "rename or remove one");
    }
    g_tree_insert(search->paths, valid, g_strdup(path));
}

/* A failed save or export leaves such a file, and the game would quietly play without it. */
static void warn_if_empty(FileSearch *search, const char *path, const OsFileInfo *info) {
    if (info->kind == OS_REGULAR_FILE && info->size == 0)
        diagnose_warning(search->diagnostics, NOWHERE, "the file \"%s\" is empty", path);
}

/* No language claims a blank file, since nothing in it tells it from another program's. */
static void warn_if_blank(FileSearch *search, const char *path, const OsFileInfo *info) {
    if (info->kind != OS_REGULAR_FILE || info->size > CLAIM_HEAD_BYTES) return;
    g_autofree char *head = head_of(path);
    if (*g_strchug(head)) return;
    diagnose_warning(search->diagnostics, NOWHERE,
                     "the file \"%s\" is empty or unreadable, so it is left out", path);
}

/* Without its manifest a script may play in another world, or with other assumptions. */
static void warn_of_manifest_beside(FileSearch *search, const char *script) {
    g_autofree char *folder = path_folder(script);
    g_autofree char *manifest = path_join(folder, MANIFEST);
    if (!g_file_test(manifest, G_FILE_TEST_IS_REGULAR)) return;
    diagnose_warning(search->diagnostics, NOWHERE,
                     "\"%s\" is not read, since only one script was named", manifest);
    diagnose_hint(search->diagnostics, "for the whole game, name its folder: \"%s\"", folder);
}

static void hint_endings(Diagnostics *diagnostics, const char *before) {
    g_autoptr(GString) endings = g_string_new(NULL);
    for (const Language *language = LANGUAGES; language->name; language++)
        g_string_append_printf(endings, "%s%s", endings->len ? ", " : "", language->endings[0]);
    diagnose_hint(diagnostics, "%s %s", before, endings->str);
}

/* A link must not pass a private file off as a script, since results and reports quote scripts. */
static bool may_follow(FileSearch *search, const char *name, const char *path) {
    g_autofree char *real = name_outside(search->folder, path);
    if (!real || (names_manifest(name) ? names_manifest(real)
                                       : language_of(real, NULL) == language_of(name, NULL)))
        return true;
    diagnose_error(
        search->diagnostics, NOWHERE,
        "\"%s\" is a link to \"%s\", which is outside the game and not named as such a file", path,
        real);
    diagnose_hint(search->diagnostics, "copy it into the game's folder");
    return false;
}

/* An INCLUDE may have brought one in after all. */
static void warn_of_doubtful(const FileSearch *search, const Sources *sources) {
    g_autoptr(GHashTable) read = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t file = 0; file < sources_count(sources); file++)
        g_hash_table_add(read, sources_at(sources, file)->path);
    for (guint i = 0; i < search->doubtful->len; i++) {
        const char *path = search->doubtful->pdata[i];
        if (g_hash_table_contains(read, path)) continue;
        g_autofree char *head = head_of(path);
        if (textfile_is_lfs_pointer(head)) {
            diagnose_warning(search->diagnostics, NOWHERE,
                             "\"%s\" is a Git LFS pointer, so any script in it is left out", path);
            continue;
        }
        diagnose_warning(search->diagnostics, NOWHERE,
                         "\"%s\" looks like a script, but is not read", path);
        if (language_of(path, NULL))
            diagnose_hint(search->diagnostics, "it does not start as one does");
        else
            hint_endings(search->diagnostics,
                         "a script is plain text, and its name ends in one of");
    }
}

static void search_folder(FileSearch *search, const char *folder, const char *prefix);

static void consider(FileSearch *search, const char *folder, const char *prefix,
                     const char *entry) {
    g_autofree char *path = g_str_equal(folder, ".") ? g_strdup(entry) : path_join(folder, entry);
    g_autofree char *name = g_strconcat(prefix, entry, NULL);
    OsFileInfo info;
    bool exists = os_path_info(path, &info);
    if (exists && info.kind == OS_FOLDER) {
        g_autofree char *inner = g_strconcat(name, "/", NULL);
        if (!languages_skip(path) && first_visit(search, &info)) search_folder(search, path, inner);
    } else if (names_manifest(entry) && *prefix) {
        diagnose_warning(search->diagnostics, NOWHERE,
                         "\"%s\" is not read, but the scripts beside it are part of this game "
                         "unless they are another ink story",
                         path);
    } else if (names_manifest(entry)) {
        if (search->finds_manifest && may_follow(search, entry, path)) add(search, MANIFEST, path);
    } else {
        Claim claim = claim_on(name, path);
        if (exists && claim == CLAIM_SCRIPT) warn_if_empty(search, path, &info);
        if (exists && claim == CLAIM_NONE && language_of(name, NULL))
            warn_if_blank(search, path, &info);
        if (claim == CLAIM_DOUBTFUL || (!language_of(name, NULL) && has_spoilt_ending(entry)))
            g_ptr_array_add(search->doubtful, g_strdup(path));
        if (claim < CLAIM_SCRIPT || !may_follow(search, entry, path) ||
            (exists && !first_visit(search, &info)))
            return;
        add(search, name, path); /* reading a broken link will report it */
        g_hash_table_insert(search->claims, g_utf8_make_valid(name, -1), GINT_TO_POINTER(claim));
    }
}

static bool has_company(const FileSearch *search, const char *name, Claim claim,
                        GHashTable *written) {
    if (claim == CLAIM_SUPPORT) return g_hash_table_contains(written, language_of(name, NULL));
    g_autofree char *other = g_strndup(name, (gsize)(strrchr(name, '.') - name));
    return g_tree_lookup(search->paths, other) &&
           language_of(other, NULL) == language_of(name, NULL);
}

/* Drops the files that matter only beside others, where those are missing. */
static void drop_strays(FileSearch *search) {
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (Claim claim = CLAIM_SCRIPT; claim <= CLAIM_COMPANION; claim++) {
        GHashTableIter files;
        g_hash_table_iter_init(&files, search->claims);
        for (gpointer name, made; g_hash_table_iter_next(&files, &name, &made);) {
            if (GPOINTER_TO_INT(made) != (int)claim) continue;
            if (claim == CLAIM_SCRIPT)
                g_hash_table_add(written, (gpointer)language_of(name, NULL));
            else if (!has_company(search, name, claim, written))
                g_tree_remove(search->paths, name);
        }
    }
}

static void search_folder(FileSearch *search, const char *folder, const char *prefix) {
    g_auto(GStrv) entries = os_list_folder(folder);
    if (!entries)
        diagnose_error(search->diagnostics, NOWHERE, "cannot read the folder \"%s\": %s", folder,
                       g_strerror(errno));
    for (char **entry = entries; entry && *entry; entry++)
        if (**entry != '.') consider(search, folder, prefix, *entry);
}

static void search_game(FileSearch *search, const char *folder) {
    OsFileInfo info;
    if (os_path_info(folder, &info)) first_visit(search, &info);
    int errors = search->diagnostics->errors;
    search_folder(search, folder, "");
    drop_strays(search);
    if (g_tree_nnodes(search->paths) || errors != search->diagnostics->errors) return;
    diagnose_error(search->diagnostics, NOWHERE,
                   "the folder \"%s\" has no scripts and no " MANIFEST, folder);
    hint_endings(search->diagnostics, "scripts are found by their endings, such as");
}

static void search_path(FileSearch *search, const char *path) {
    OsFileInfo info;
    if (!os_path_info(path, &info)) {
        diagnose_error(search->diagnostics, NOWHERE, "cannot find a game at \"%s\": %s", path,
                       g_strerror(errno));
        return;
    }
    g_autofree char *name = path_name(path);
    if (info.kind == OS_FOLDER) {
        search->finds_manifest = true;
        search_game(search, path);
    } else if (has_yaml_ending(name)) {
        g_autofree char *folder = path_folder(path);
        add(search, MANIFEST, path);
        search_game(search, folder);
    } else if (language_of(name, NULL)) {
        warn_if_empty(search, path, &info);
        warn_of_manifest_beside(search, path);
        if (may_follow(search, name, path)) add(search, name, path);
    } else if (g_str_has_suffix(name, ".h5")) {
        diagnose_error(search->diagnostics, NOWHERE,
                       "\"%s\" is named like results, and this command needs the game itself",
                       path);
        diagnose_hint(search->diagnostics, "name the game's folder or script");
    } else {
        diagnose_error(search->diagnostics, NOWHERE,
                       "\"%s\" does not have the ending of a script or a manifest", path);
        hint_endings(search->diagnostics,
                     "name a game's folder, its " MANIFEST ", or a script that ends in");
    }
}

/* Mistakes in the manifest are reported later, when the compiler reads it. */
static const YamlNode *peek_at_manifest(const Sources *sources, Arena *arena) {
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    int32_t file = sources_find(sources, MANIFEST);
    return file < 0
               ? NULL
               : yaml_read(sources_at(sources, file)->text, (Place){file, 1, 1}, arena, unheard);
}

static void let_language_gather(const FileSearch *search, const Language *language,
                                Sources *sources) {
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(FoundFile));
    for (GTreeNode *file = g_tree_node_first(search->paths); file; file = g_tree_node_next(file))
        if (language_of(g_tree_node_key(file), NULL) == language)
            g_array_append_vals(files, &(FoundFile){g_tree_node_key(file), g_tree_node_value(file)},
                                1);
    if (!files->len) return;
    Arena *arena = arena_new();
    language->gather(&(FoundFiles){(const FoundFile *)files->data, files->len, search->folder,
                                   g_hash_table_size(search->claims) == 0,
                                   yaml_member(peek_at_manifest(sources, arena), language->section),
                                   sources, search->diagnostics});
    arena_free(arena);
}

/* Words that tell what a file or folder is for, and not which game it holds. */
static bool is_generic(const char *name) {
    static const char *const WORDS[] = {"",     "/",      "story", "main", "root",    "index",
                                        "game", "source", "src",   "ink",  "scripts", NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_strv_contains(WORDS, lower);
}

/* The name of the game's only script, or else of its folder or the one above. */
static char *title_of(const char *path, const Sources *sources) {
    g_autofree char *folder = path_absolute(path);
    bool is_script = !g_file_test(folder, G_FILE_TEST_IS_DIR) && !has_yaml_ending(folder);
    int32_t scripts = sources_count(sources) - (sources_find(sources, MANIFEST) >= 0);
    for (int32_t file = 0; file < sources_count(sources) && (is_script || scripts == 1); file++) {
        g_autofree char *name = path_name(sources_at(sources, file)->name);
        for (size_t stem = 0; language_of(name, &stem);) name[stem] = '\0';
        if (g_str_equal(name, MANIFEST)) continue;
        if (!is_generic(name)) return g_steal_pointer(&name);
        break;
    }
    for (int up = g_file_test(folder, G_FILE_TEST_IS_DIR) ? 1 : 0; up < 3; up++) {
        g_autofree char *here = folder, *name = path_name(here);
        folder = path_folder(here);
        if (up && !is_generic(name)) return g_utf8_make_valid(name, -1);
        if (up && !g_ascii_strcasecmp(name, "game")) break;
    }
    return NULL;
}

/* By the sizes on the disk, before anything is read. A file that is too large by itself is left to
 * its own message, and a language that gathers reads only some of its files. */
static bool fits_in_memory(const FileSearch *search) {
    int64_t bytes = 0;
    for (GTreeNode *file = g_tree_node_first(search->paths); file; file = g_tree_node_next(file)) {
        const Language *language = language_of(g_tree_node_key(file), NULL);
        OsFileInfo info;
        if ((!language || !language->gather) && os_path_info(g_tree_node_value(file), &info) &&
            info.size <= LIMIT_FILE_BYTES)
            bytes += info.size;
    }
    if (bytes <= LIMIT_GAME_BYTES) return true;
    diagnose_error(search->diagnostics, NOWHERE,
                   "this game's files come to more than the limit of %d MB",
                   LIMIT_GAME_BYTES >> 20);
    return false;
}

/* The caller frees it. */
static char *home_of(const char *path) {
    for (const Language *language = LANGUAGES; language->name; language++) {
        char *home = language->home ? language->home(path) : NULL;
        if (home) return home;
    }
    return g_strdup(path);
}

Sources *find_game_files(const char *named, Diagnostics *diagnostics) {
    g_autofree char *given = path_from_system(named), *path = home_of(given);
    g_autoptr(GTree) paths = g_tree_new_full(by_bytes, NULL, g_free, g_free);
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : path_folder(path);
    FileSearch search = {paths, visited, claims, doubtful, folder, false, diagnostics};
    search_path(&search, path);

    Sources *sources = sources_new();
    if (!fits_in_memory(&search)) return sources;
    for (GTreeNode *file = g_tree_node_first(paths); file; file = g_tree_node_next(file)) {
        const Language *language = language_of(g_tree_node_key(file), NULL);
        if (!language || !language->gather)
            textfile_read(sources, g_tree_node_key(file), g_tree_node_value(file), diagnostics);
    }
    warn_of_copies(sources, diagnostics);
    for (const Language *language = LANGUAGES; language->name; language++)
        if (language->gather) let_language_gather(&search, language, sources);
    warn_of_doubtful(&search, sources);
    sources->title = title_of(path, sources);
    Arena *arena = arena_new();
    const YamlNode *manifest = peek_at_manifest(sources, arena);
    for (const Language *language = LANGUAGES; language->name; language++)
        if (language->supplement)
            language->supplement(yaml_member(manifest, language->section), folder, sources,
                                 diagnostics);
    sheets_gather(manifest, folder, sources, diagnostics);
    arena_free(arena);
    return sources;
}
