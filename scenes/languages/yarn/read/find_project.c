/* Decides which Yarn files make up the game. It picks one project file, takes the scripts that its
 * globs match, and accounts for every other script in a warning or a note. */
#include "model/limits.h"
#include "model/util/os.h"
#include "model/util/path.h"
#include "model/util/text.h"
#include "model/util/textfile.h"
#include "scenes/files/omissions.h"
#include "scenes/languages/yarn/read/engine.h"
#include "scenes/languages/yarn/read/globs.h"
#include "scenes/languages/yarn/read/project_file.h"
#include "scenes/languages/yarn/read/unity_meta.h"
#include "scenes/languages/yarn/yarn.h"

#include <string.h>

enum { MOST_NAMED = 3 };

typedef struct {
    const char *name, *path; /* as in a Source */
    const char *full;        /* the absolute path */
    const char *unity_id;    /* or NULL */
    int64_t size;
    bool is_packaged; /* it came with Yarn Spinner, or is in a folder that Unity ignores */
} File;

typedef struct {
    const FoundFiles *claimed;
    Diagnostics *diagnostics;
    Arena *arena;
    const char *home; /* the game's folder, absolute */
    GPtrArray *scripts, *projects;
    GHashTable *visited; /* files and folders, by device and inode */
} Finder;

typedef enum { FATE_TAKEN, FATE_EXCLUDED, FATE_UNLISTED, FATE_PACKAGED, FATE_COUNT } Fate;

static const char *kept(const Finder *f, char *text) {
    g_autofree char *owned = text;
    return owned ? arena_strdup(f->arena, owned) : NULL;
}

static bool is_packaged(const char *name) {
    return g_regex_match_simple("~/|(^|/)(samples|packages|packagecache|addons)/[^/]*yarn.?spinner|"
                                "yarn.?spinner[^/]*/(samples|tests|editor|runtime)/",
                                name, G_REGEX_CASELESS, 0);
}

static bool first_visit(const Finder *f, const OsFileInfo *info) {
    return g_hash_table_add(f->visited, arena_printf(f->arena, "%ju:%ju", (uintmax_t)info->device,
                                                     (uintmax_t)info->inode));
}

static void add_file(Finder *f, const char *name, const char *path) {
    OsFileInfo info = {0};
    if (os_path_info(path, &info) && !first_visit(f, &info)) return;
    File *file = ARENA_NEW(f->arena, File);
    *file = (File){kept(f, g_utf8_make_valid(name, -1)), arena_strdup(f->arena, path),
                   kept(f, path_absolute(path)), .size = info.size};
    file->unity_id = kept(f, yarn_unity_id(path));
    file->is_packaged = is_packaged(file->name);
    g_ptr_array_add(yarn_is_project_file(name) ? f->projects : f->scripts, file);
}

static bool is_script_name(const char *name) { return text_ends_in(name, ".yarn"); }

static bool is_within(const char *path, const char *folder) { return path_below(folder, path); }

/* The way from the game's folder to an absolute path on its drive. */
static const char *name_for(const Finder *f, const char *full) {
    char *way = path_between(f->home, full);
    return way ? kept(f, way) : arena_strdup(f->arena, full);
}

/* Adds scripts that the search of the game's folder has not met. A link counts only if it leads to
 * a script, since results quote what is read. */
static void add_scripts_below(Finder *f, const char *folder) {
    OsFileInfo info;
    if (!os_path_info(folder, &info) || !first_visit(f, &info)) return;
    g_auto(GStrv) entries = os_list_folder(folder);
    for (char **entry = entries; entry && *entry; entry++) {
        g_autofree char *full = path_join(folder, *entry);
        if (**entry == '.') continue;
        if (g_file_test(full, G_FILE_TEST_IS_DIR)) {
            if (!languages_skip(full)) add_scripts_below(f, full);
        } else if (is_script_name(*entry)) {
            g_autofree char *real = name_outside(folder, full);
            const char *name = name_for(f, full), *game = f->claimed->folder;
            if (real && !is_script_name(real))
                diagnose_error(f->diagnostics, NOWHERE,
                               "\"%s\" is a link to \"%s\", which is not a script", name, real);
            else
                add_file(f, name, g_str_equal(game, ".") ? name : kept(f, path_join(game, name)));
        }
    }
}

/* The folder of the Unity or Godot project that holds the game, or NULL. */
static const char *engine_folder(const Finder *f) {
    for (const char *folder = f->home; !path_is_root(folder); folder = kept(f, path_folder(folder)))
        if (g_file_test(arena_printf(f->arena, "%s/Assets", folder), G_FILE_TEST_IS_DIR) ||
            g_file_test(arena_printf(f->arena, "%s/project.godot", folder), G_FILE_TEST_EXISTS))
            return folder;
    return NULL;
}

static void follow_globs(Finder *f, const File *project, const YarnProjectFile *settings) {
    g_autofree char *folder = path_folder(project->full);
    const char *outermost = engine_folder(f);
    if (!outermost) outermost = kept(f, path_folder(f->home));
    for (char **glob = settings->includes; *glob; glob++) {
        g_autofree char *root = yarn_glob_root(*glob, folder);
        if (!f->claimed->is_named && is_within(root, f->home)) continue;
        if (is_within(root, outermost))
            add_scripts_below(f, root);
        else
            diagnose_error(f->diagnostics, NOWHERE,
                           "\"%s\" asks for %s, which is outside the game and its engine's project",
                           project->path, *glob);
    }
}

static bool any_matches(GStrv globs, const char *folder, const File *script, bool or_above) {
    for (char **glob = globs; *glob; glob++)
        if (yarn_glob_matches(*glob, folder, script->full, or_above)) return true;
    return false;
}

/* `project` is NULL where there is no list of scripts to go by. */
static Fate fate_of(const File *script, const File *project, const YarnProjectFile *settings) {
    if (project && settings->script_ids)
        return script->unity_id &&
                       g_strv_contains((const char *const *)settings->script_ids, script->unity_id)
                   ? FATE_TAKEN
                   : FATE_UNLISTED;
    if (script->is_packaged && !(project && project->is_packaged)) return FATE_PACKAGED;
    if (!project) return FATE_TAKEN;
    g_autofree char *folder = path_folder(project->full);
    if (any_matches(settings->excludes, folder, script, true)) return FATE_EXCLUDED;
    return any_matches(settings->includes, folder, script, false) ? FATE_TAKEN : FATE_UNLISTED;
}

static int64_t bytes_taken(const Finder *f, const File *project, const YarnProjectFile *settings) {
    int64_t bytes = 0;
    for (guint i = 0; i < f->scripts->len; i++) {
        const File *script = f->scripts->pdata[i];
        if (fate_of(script, project, settings) == FATE_TAKEN) bytes += script->size;
    }
    return bytes;
}

/* A stub's scripts are listed in its .meta file, which is of use only if theirs are at hand too. */
static void take_unity_list(const Finder *f, const File *project, YarnProjectFile *settings) {
    if (settings->version != YARN_STUB_VERSION) return;
    settings->script_ids = yarn_unity_script_ids(project->path);
    if (!bytes_taken(f, project, settings)) g_clear_pointer(&settings->script_ids, g_strfreev);
}

/* A project file that cannot be read weighs as much as all the scripts, so that it is picked and
 * its mistake is heard of. */
static int64_t weight_of(const Finder *f, const File *project) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    int32_t file = textfile_read(sources, project->name, project->path, unheard);
    g_autoptr(YarnProjectFile) settings =
        file < 0 ? NULL : yarn_project_file_read(sources, file, unheard);
    if (settings) take_unity_list(f, project, settings);
    return bytes_taken(f, settings ? project : NULL, settings);
}

static const char *listed(const Finder *f, const GPtrArray *files) {
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < files->len && i < MOST_NAMED; i++)
        g_string_append_printf(list, "%s\"%s\"", i ? ", " : "", ((File *)files->pdata[i])->name);
    if (files->len > MOST_NAMED)
        g_string_append_printf(list, " and %u more", files->len - MOST_NAMED);
    return kept(f, g_string_free(list, FALSE));
}

bool yarn_names_project(const char *written, const char *name) {
    g_autofree char *glob = g_strconcat("**/", written, NULL), *full = g_strconcat("/", name, NULL);
    return yarn_is_project_file(name) && yarn_glob_matches(glob, "/", full, false);
}

static const File *stated_project(const Finder *f, const YamlNode *stated) {
    if (!yaml_expect(stated, NODE_TEXT, "the path of a .yarnproject", f->diagnostics)) return NULL;
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    for (guint i = 0; i < f->projects->len; i++) {
        File *project = f->projects->pdata[i];
        if (g_str_equal(stated->text, project->name)) return project;
        if (yarn_names_project(stated->text, project->name)) g_ptr_array_add(named, project);
    }
    if (named->len == 1) return named->pdata[0];
    diagnose_error(f->diagnostics, stated->place, "%s project file has this name",
                   named->len ? "more than one" : "no");
    if (f->projects->len) diagnose_hint(f->diagnostics, "The game has %s.", listed(f, f->projects));
    return NULL;
}

/* Each project has its own nodes and variables, so only one can be played: one in the game's own
 * folder before any further down, and then the one with the most text. NULL if there is none. */
static const File *likeliest_project(const Finder *f) {
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (guint i = 0; i < f->projects->len; i++)
        if (!((File *)f->projects->pdata[i])->is_packaged)
            g_ptr_array_add(own, f->projects->pdata[i]);
    if (own->len <= 1) return own->len ? own->pdata[0] : NULL;
    guint best = 0;
    int64_t most = -1;
    for (guint i = 0; i < own->len; i++) {
        const File *project = own->pdata[i];
        int64_t weight =
            weight_of(f, project) + (strchr(project->name, '/') ? 0 : LIMIT_GAME_BYTES);
        if (weight > most) best = i;
        most = MAX(most, weight);
    }
    const File *project = g_ptr_array_remove_index(own, best);
    diagnose_warning(f->diagnostics, NOWHERE,
                     "of several Yarn projects, \"%s\" is played, and not %s", project->name,
                     listed(f, own));
    diagnose_hint(f->diagnostics, "to choose, name the project's file in place of the folder, or "
                                  "put `yarn: {project: PATH}` in game.yaml");
    return project;
}

static guint count_own(const GPtrArray *files) {
    guint count = 0;
    for (guint i = 0; i < files->len; i++) count += !((File *)files->pdata[i])->is_packaged;
    return count;
}

static bool has_any_within(const GPtrArray *files) {
    for (guint i = 0; i < files->len; i++)
        if (!g_str_has_prefix(((File *)files->pdata[i])->name, "../")) return true;
    return false;
}

static void report_left_out(const Finder *f, GPtrArray *const *by_fate, const File *project) {
    if (by_fate[FATE_PACKAGED]->len)
        diagnose_note(f->diagnostics, "Left out as samples or parts of a package: %s.",
                      listed(f, by_fate[FATE_PACKAGED]));
    if (!project) return;
    if (by_fate[FATE_EXCLUDED]->len)
        diagnose_note(f->diagnostics, "Left out by the excludeFiles of \"%s\": %s.", project->name,
                      listed(f, by_fate[FATE_EXCLUDED]));
    if (!by_fate[FATE_UNLISTED]->len) return;
    const char *said = arena_printf(f->arena, "\"%s\" does not include %s", project->name,
                                    listed(f, by_fate[FATE_UNLISTED]));
    if (count_own(f->projects) > 1 || f->claimed->is_named ||
        !has_any_within(by_fate[FATE_UNLISTED]))
        diagnose_note(f->diagnostics, "%s.", said);
    else
        diagnose_warning(f->diagnostics, NOWHERE, "%s, which will not be played", said);
}

static gint by_name(gconstpointer one, gconstpointer other) {
    return strcmp((*(File *const *)one)->name, (*(File *const *)other)->name);
}

static void read_scripts(const Finder *f, const File *project, const YarnProjectFile *settings) {
    if (bytes_taken(f, project, settings) > LIMIT_GAME_BYTES) {
        diagnose_error(f->diagnostics, NOWHERE,
                       "this game's files come to more than the limit of %d MB",
                       LIMIT_GAME_BYTES >> 20);
        return;
    }
    GPtrArray *by_fate[FATE_COUNT];
    for (Fate fate = 0; fate < FATE_COUNT; fate++) by_fate[fate] = g_ptr_array_new();
    g_ptr_array_sort(f->scripts, by_name);
    for (guint i = 0; i < f->scripts->len; i++) {
        File *script = f->scripts->pdata[i];
        Fate fate = fate_of(script, project, settings);
        g_ptr_array_add(by_fate[fate], script);
        if (fate == FATE_TAKEN)
            textfile_read(f->claimed->sources, script->name, script->path, f->diagnostics);
    }
    report_left_out(f, by_fate, project);
    if (!by_fate[FATE_TAKEN]->len && project)
        diagnose_error(f->diagnostics, NOWHERE, "no script belongs to \"%s\"", project->path);
    else if (!by_fate[FATE_TAKEN]->len)
        diagnose_warning(f->diagnostics, NOWHERE,
                         "no Yarn script of the game's own was found; to play a package's sample, "
                         "name its folder");
    for (Fate fate = 0; fate < FATE_COUNT; fate++) g_ptr_array_unref(by_fate[fate]);
}

/* A script that was renamed or deleted can stay in sourceFiles. */
static void warn_of_missing(const Finder *f, const File *project, const YarnProjectFile *settings) {
    g_autofree char *folder = path_folder(project->full);
    for (char **glob = settings->includes; *glob; glob++) {
        bool is_met = strchr(*glob, '*') != NULL;
        for (guint i = 0; !is_met && i < f->scripts->len; i++)
            is_met = yarn_glob_matches(*glob, folder, ((File *)f->scripts->pdata[i])->full, false);
        if (!is_met)
            diagnose_warning(f->diagnostics, NOWHERE,
                             "\"%s\" lists \"%s\", but there is no such script", project->name,
                             *glob);
    }
}

static void read_project(Finder *f, const File *project) {
    Sources *sources = f->claimed->sources;
    int32_t file = textfile_read(sources, project->name, project->path, f->diagnostics);
    g_autoptr(YarnProjectFile) settings =
        file < 0 ? NULL : yarn_project_file_read(sources, file, f->diagnostics);
    if (!settings) return;
    follow_globs(f, project, settings);
    warn_of_missing(f, project, settings);
    bool is_stub = settings->version == YARN_STUB_VERSION;
    /* Unity's list can name a script anywhere in its project. */
    const char *engine = is_stub && project->unity_id ? engine_folder(f) : NULL;
    if (engine) add_scripts_below(f, engine);
    take_unity_list(f, project, settings);
    /* A stub with no list need not lie above its scripts. */
    bool lies_apart = is_stub && bytes_taken(f, NULL, NULL) && !bytes_taken(f, project, settings);
    read_scripts(f, lies_apart ? NULL : project, settings);
}

static const File *first_own(const GPtrArray *files) {
    for (guint i = 0; i < files->len; i++)
        if (!((File *)files->pdata[i])->is_packaged) return files->pdata[i];
    return NULL;
}

void yarn_gather(const FoundFiles *claimed) {
    g_autoptr(GPtrArray) scripts = g_ptr_array_new(), projects = g_ptr_array_new();
    g_autoptr(GHashTable) visited = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *home = path_absolute(claimed->folder);
    Finder f = {claimed, claimed->diagnostics, arena_new(), home, scripts, projects, visited};
    for (guint i = 0; i < claimed->count; i++)
        add_file(&f, claimed->files[i].name, claimed->files[i].path);
    const YamlNode *stated = yaml_member(claimed->section, "project");
    bool is_stated = stated && stated->kind != NODE_EMPTY;
    const File *project = is_stated ? stated_project(&f, stated) : likeliest_project(&f);
    if (project)
        read_project(&f, project);
    else if (!is_stated)
        read_scripts(&f, NULL, NULL);
    const File *nearest = project ? project : first_own(scripts);
    if (nearest) yarn_engine_gather(kept(&f, path_folder(nearest->full)), claimed->sources);
    arena_free(f.arena);
}

/* Naming a folder's only project file must not lose the manifest that lies beside it. */
char *yarn_home(const char *path) {
    if (!yarn_is_project_file(path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) return NULL;
    g_autofree char *folder = path_folder(path);
    g_auto(GStrv) entries = os_list_folder(folder);
    int projects = 0;
    bool has_manifest = false;
    for (char **entry = entries; entry && *entry; entry++) {
        projects += **entry != '.' && yarn_is_project_file(*entry);
        has_manifest |=
            !g_ascii_strcasecmp(*entry, "game.yaml") || !g_ascii_strcasecmp(*entry, "game.yml");
    }
    return projects == 1 && has_manifest ? g_steal_pointer(&folder) : NULL;
}
