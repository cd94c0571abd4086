/* Tells an experiment file from a manifest by its keys, and turns those keys into flags, as if they
 * had been typed before the others. */
#include "experiments/cli/experiment.h"

#include "experiments/run/content.h"
#include "model/util/os.h"
#include "model/util/path.h"
#include "model/util/textfile.h"
#include "model/util/yaml.h"

#include <string.h>

typedef struct {
    Arguments *arguments;
    Diagnostics *diagnostics;
    const char *folder;
    guint added; /* flags so far, which come before the command line's */
    const char *game;
    Place place; /* of the value whose paths are being read */
} Reader;

static const Flag *flag_for(const Command *command, const char *key) {
    g_autofree char *name = g_strdelimit(g_strdup(key), "_", '-');
    for (const Flag *const *flag = command->flags; *flag; flag++)
        if (g_str_equal(name, (*flag)->name) || (*name && !name[1] && *name == (*flag)->letter))
            return *flag;
    return NULL;
}

static char *path_from(const Reader *reader, const char *text) {
    g_autofree char *path = path_from_text(text);
    if (path_is_on_other_share(reader->folder, path)) {
        diagnose_error(reader->diagnostics, reader->place, "\"%s\" " PATH_OTHER_SHARE, text);
        return g_strdup(reader->folder);
    }
    return *path ? path_from_folder(reader->folder, path) : g_steal_pointer(&path);
}

static gboolean append_path(const GMatchInfo *match, GString *text, gpointer reader) {
    g_autofree char *lead = g_match_info_fetch(match, 1), *name = g_match_info_fetch(match, 2);
    g_autofree char *path = path_from(reader, name);
    g_string_append_printf(text, "%s%s", lead, path);
    return FALSE;
}

/* A file stands alone, or after a share and perhaps a name: "60% careful=careful.yaml, 40% random".
 */
static char *with_paths(Reader *reader, const Flag *flag, const char *text) {
    if (flag->takes == TAKES_PATH) return path_from(reader, text);
    if (!flag->names_files) return g_strdup(text);
    g_autoptr(GRegex) file = g_regex_new(
        "(^\\s*|%\\s*(?:[\\w -]+=\\s*)?)([^,%=]+\\.ya?ml)(?=\\s*(,|$))", G_REGEX_CASELESS, 0, NULL);
    return g_regex_replace_eval(file, text, -1, 0, 0, append_path, reader, NULL);
}

static bool is_written_to(const Flag *flag) {
    return flag->takes == TAKES_PATH && !g_str_equal(flag->value, "GAME");
}

/* Why an experiment, which may be someone else's, cannot write there; or NULL. */
static const char *trespass(const Reader *reader, const char *text) {
    g_autofree char *path = path_from_text(text);
    if (path_is_rooted(path)) return "is not a path from this file's folder";
    if (path_objection(path)) return path_objection(path);
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    g_autoptr(GString) reached = g_string_new(reader->folder);
    for (char **part = parts; *part; part++) {
        if (!**part || g_str_equal(*part, ".")) continue;
        if (g_str_equal(*part, "..")) return "leads out of this file's folder";
        if (**part == '.') return "is hidden"; /* as settings are, which other programs obey */
        g_string_append_printf(reached, "/%s", *part);
        if (os_is_link(reached->str)) return "goes through a link";
    }
    return NULL;
}

static bool may_write(const Reader *reader, const Flag *flag, const char *path, Place place) {
    const char *why = trespass(reader, path);
    if (!why) return true;
    diagnose_error(reader->diagnostics, place, "\"%s\" %s", path, why);
    diagnose_hint(reader->diagnostics,
                  "an experiment writes only within its own folder; to write elsewhere, give --%s "
                  "on the command line",
                  flag->name);
    return false;
}

/* `text` is NULL for a flag that takes nothing. */
static void add(Reader *reader, const Flag *flag, const char *text, Place place,
                Place value_place) {
    if (text && is_written_to(flag) &&
        (arguments_have(reader->arguments, flag) || !may_write(reader, flag, text, place)))
        return;
    reader->place = place;
    g_autofree char *full = text ? with_paths(reader, flag, text) : NULL;
    Arguments *arguments = reader->arguments;
    Given given = {flag, full ? g_string_chunk_insert(arguments->strings, full) : NULL, 0, place};
    g_autoptr(GError) error = NULL;
    if (!arguments_insert(arguments, reader->added, given, flag->name, &error)) {
        diagnose_error(reader->diagnostics, place, "%s", error->message);
        return;
    }
    reader->added++;
    OptionPlace origin = {flag->name, given.text, sources_at(arguments->sources, place.file), place,
                          value_place};
    if (text) g_array_append_val(arguments->origins, origin);
}

static void add_text(Reader *reader, const Flag *flag, const YamlNode *node) {
    if (yaml_expect(node, NODE_TEXT, "one value", reader->diagnostics))
        add(reader, flag, node->text, node->place, NOWHERE);
}

/* A list keeps its brackets, unless it holds the values that a setting is to take in turn. */
static void append_list(Reader *reader, const Flag *flag, const YamlNode *list, GString *pair) {
    bool bare = g_str_equal(flag->name, "vary");
    if (!bare) g_string_append_c(pair, '[');
    for (const YamlNode *item = list->first; item; item = item->next)
        if (yaml_expect(item, NODE_TEXT, "one value", reader->diagnostics))
            g_string_append_printf(pair, "%s%s", item->text, item->next ? "," : "");
    if (!bare) g_string_append_c(pair, ']');
}

/* A mapping within a mapping gives dotted keys. */
static void add_pairs(Reader *reader, const Flag *flag, const YamlNode *map, const char *prefix) {
    for (const YamlNode *member = map->first; member; member = member->next) {
        g_autoptr(GString) pair = g_string_new(prefix);
        g_string_append_printf(pair, "%s%c", member->key, member->kind == NODE_MAP ? '.' : '=');
        if (member->kind == NODE_MAP) {
            add_pairs(reader, flag, member, pair->str);
            continue;
        }
        if (member->kind == NODE_LIST)
            append_list(reader, flag, member, pair);
        else if (yaml_expect(member, NODE_TEXT, "a value", reader->diagnostics))
            g_string_append(pair, member->text);
        add(reader, flag, pair->str, member->key_place, member->place);
    }
}

static void add_one(Reader *reader, const Flag *flag, const YamlNode *node) {
    if (node->kind == NODE_MAP && strchr(flag->value, '='))
        add_pairs(reader, flag, node, "");
    else
        add_text(reader, flag, node);
}

static void read_flag(Reader *reader, const Flag *flag, const YamlNode *node) {
    bool wanted = false;
    /* An experiment's `output` names its results file, so another command must not write a page
     * there. */
    if (g_str_equal(flag->name, "output") && !g_str_equal(flag->value, "FILE")) return;
    if (flag->takes == TAKES_NOTHING) {
        if (yaml_truth(node, &wanted, reader->diagnostics) && wanted)
            add(reader, flag, NULL, node->place, NOWHERE);
    } else if (!flag->repeats) {
        add_text(reader, flag, node);
    } else if (node->kind == NODE_LIST) {
        for (const YamlNode *item = node->first; item; item = item->next)
            add_one(reader, flag, item);
    } else if (node->kind != NODE_EMPTY) {
        add_one(reader, flag, node);
    }
}

static bool plays(const Command *command) { return flag_for(command, FLAG_SET.name); }

/* A key that another command would take is passed over, so that one file can serve them all. */
static void check_key(Reader *reader, const YamlNode *member, const Command *const *all) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_ptr_array_add(known, (gpointer) "game");
    for (; *all; all++) {
        if (!plays(*all)) continue;
        if (flag_for(*all, member->folded_key)) return;
        for (const Flag *const *flag = (*all)->flags; *flag; flag++)
            if (!g_ptr_array_find_with_equal_func(known, (*flag)->name, g_str_equal, NULL))
                g_ptr_array_add(known, (gpointer)(*flag)->name);
    }
    g_ptr_array_add(known, NULL);
    yaml_report_key(member, (const char *const *)known->pdata, reader->diagnostics);
    if (g_str_has_prefix(member->folded_key, "expect"))
        diagnose_suggest(reader->diagnostics, "expect");
}

static void read_game(Reader *reader, const YamlNode *game) {
    if (!yaml_expect(game, NODE_TEXT, "the path of a game", reader->diagnostics)) return;
    reader->place = game->place;
    g_autofree char *path = path_from(reader, game->text);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        diagnose_error(reader->diagnostics, game->place, "cannot find the game \"%s\"", path);
        diagnose_hint(reader->diagnostics, "paths start from the folder that this file is in");
    }
    reader->game = g_string_chunk_insert(reader->arguments->strings, path);
}

static void read_keys(Reader *reader, const YamlNode *root, const Command *command,
                      const Command *const *all) {
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    for (const YamlNode *member = root->first; member; member = member->next) {
        const Flag *flag = flag_for(command, member->folded_key);
        if (g_str_equal(member->folded_key, "game"))
            read_game(reader, member);
        else if (!flag)
            check_key(reader, member, all);
        else if (g_hash_table_add(met, (gpointer)flag))
            read_flag(reader, flag, member);
        else
            diagnose_error(reader->diagnostics, member->key_place, "\"%s\" is already given",
                           flag->name);
    }
}

/* A file that lacks its `game` is known by keys that no manifest has. */
static bool is_experiment(const char *path, const YamlNode *root) {
    static const char *const SIGNS[] = {"expect",  "games", "n",    "seed",
                                        "chooser", "set",   "vary", "measure"};
    if (yaml_member(root, "game")) return true;
    g_autofree char *stem = experiment_stem(path);
    if (g_ascii_strcasecmp(stem, "game") == 0) return false;
    /* An experiment file that has been emptied would be taken for a manifest, and pass every build.
     */
    if (root->kind == NODE_EMPTY) return true;
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++)
        if (yaml_member(root, SIGNS[i])) return true;
    return false;
}

/* Returns the file's YAML if it is an experiment, and otherwise NULL. A file that cannot be read at
 * all is left for the manifest's reader to report. */
static const YamlNode *read_experiment(const char *path, Sources *sources, Arena *arena,
                                       Diagnostics *diagnostics) {
    if (!g_regex_match_simple("\\.ya?ml$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0)) return NULL;
    int32_t file = textfile_read(sources, path, path, diagnostics);
    if (file < 0) return NULL;
    const YamlNode *root =
        yaml_read(sources_at(sources, file)->text, (Place){file, 1, 1}, arena, diagnostics);
    return root && is_experiment(path, root) ? root : NULL;
}

/* Changes `*path` to the game's if it is an experiment's. */
static bool read_file(Arguments *arguments, const char **path, const Command *command,
                      const Command *const *all, GError **error) {
    Arena *arena = arena_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autofree char *folder = path_folder(*path);
    Reader reader = {arguments, diagnostics, folder, 0, *path, NOWHERE};
    const YamlNode *root = read_experiment(*path, arguments->sources, arena, diagnostics);
    if (root) read_keys(&reader, root, command, all);
    if (root && !yaml_member(root, "game")) {
        diagnose_error(diagnostics, root->place, "this experiment names no game");
        diagnose_hint(diagnostics, "add \"game: FOLDER\", or \"game: .\" for this one");
    }
    arena_free(arena);
    if (!root) return true;
    *path = reader.game;
    diagnostics_print(diagnostics, arguments->sources, 0, stderr);
    return content_is_sound(diagnostics, error);
}

/* A flag such as --sources wants only the game, so its file is read as by a command with no flags.
 */
static bool apply_to_flags(Arguments *arguments, const Command *const *all, GError **error) {
    const Command bare = {.flags = (const Flag *const[]){NULL}};
    for (guint i = 0; i < arguments->given->len; i++) {
        Given *given = &g_array_index(arguments->given, Given, i);
        if (g_strcmp0(given->flag->value, "GAME") == 0 &&
            !read_file(arguments, &given->text, &bare, all, error))
            return false;
    }
    return true;
}

bool experiment_apply(Arguments *arguments, const Command *command, const Command *const *all,
                      GError **error) {
    const char *path = arguments_operand(arguments, 0), *game = path;
    if (!path || !plays(command)) return true;
    if (!apply_to_flags(arguments, all, error) || !read_file(arguments, &game, command, all, error))
        return false;
    if (game != path) arguments->experiment = path;
    arguments->operands->pdata[0] = (gpointer)game;
    return true;
}

char *experiment_stem(const char *path) {
    char *stem = path_name(path), *ending = strrchr(stem, '.');
    if (ending) *ending = '\0';
    return stem;
}
