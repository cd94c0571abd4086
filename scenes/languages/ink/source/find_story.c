/* Decides which of the files in a folder are the game's one story, and reads them with all that
 * they INCLUDE. A main file is one that no other file includes; an export is a story compiled to
 * JSON or JavaScript.
 *
 * We prefer the source, since that is what the author edits. An export is played if the user
 * names it, if it has no source, or if there is no compiler and the export is shown to match its
 * source. */
#include "scenes/languages/ink/ink.h"

#include "model/limits.h"
#include "model/util/path.h"
#include "model/util/text.h"
#include "model/util/textfile.h"
#include "model/util/tools.h"
#include "scenes/languages/ink/source/compilers.h"
#include "scenes/languages/ink/match/locate.h"
#include "scenes/languages/ink/match/postfix.h"
#include "scenes/languages/ink/source/outline.h"
#include "scenes/files/omissions.h"

#include <string.h>

enum {
    SAMPLED_KNOTS = 32, /* enough to tell which source an export was made from */
    LISTED_CANDIDATES = 8,
};

/* What is known of the files while the story is being chosen. */
typedef struct {
    const FoundFiles *claimed;
    Arena *arena;
    GPtrArray *stories; /* the exports, as FoundFile */
    Sources *seen;      /* every source file found, whichever story it belongs to */
    GArray *mains;      /* the main files, as indexes into `seen` */
} Picker;

bool ink_is_compiled(const char *name) {
    return text_ends_in(name, ".json") || text_ends_in(name, ".js");
}

#define STORY_START "\\s*\\{\\s*\"(inkVersion\"|(root|listDefs)\".*\"inkVersion\")"
/* Inky's export for the web is `var storyContent = STORY;`, with a byte-order mark at the story. */
#define ASSIGNMENT "[\\w\\s.]+=\\s*(\xEF\xBB\xBF)?"

Claim ink_claims(const char *name, const char *head) {
    if (!ink_is_compiled(name)) return CLAIM_SCRIPT;
    bool is_json = text_ends_in(name, ".json");
    if (g_regex_match_simple(is_json ? "\\A" STORY_START : "\\A" ASSIGNMENT STORY_START, head,
                             G_REGEX_RAW | G_REGEX_DOTALL, 0))
        return CLAIM_SCRIPT;
    return is_json && strstr(head, "{\"inkVersion\":") ? CLAIM_DOUBTFUL : CLAIM_NONE;
}

bool ink_skips(const char *path) {
    g_autofree char *name = path_name(path);
    return g_str_equal(name, "node_modules");
}

/* As textfile_read, but JavaScript is cut down to the JSON in it. */
static int32_t read_export(Sources *sources, FoundFile found, Diagnostics *diagnostics) {
    int32_t file = textfile_read(sources, found.name, found.path, diagnostics);
    if (file < 0 || !text_ends_in(found.name, ".js")) return file;
    char *text = sources_at(sources, file)->text;
    char *start = strchr(text, '{'), *end = strrchr(text, '}');
    if (ink_claims(found.name, text) != CLAIM_SCRIPT) {
        diagnose_error(diagnostics, (Place){file, 0, 0}, "this holds no ink story");
        diagnose_hint(diagnostics,
                      "name the file that starts with `var storyContent =`, or its folder");
        return -1;
    }
    if (end) end[1] = '\0';
    memmove(text, start, strlen(start) + 1);
    return file;
}

/* ---- includes ---- */

/* Resolves a path one part at a time, and accepts another letter case where the part as written
 * does not exist. */
static char *path_within(const char *folder, const char *relative) {
    char *path = g_strdup(g_str_equal(folder, ".") ? "" : folder);
    g_auto(GStrv) parts = g_strsplit(relative, "/", -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *above = path, *wanted = text_fold(*part);
        path = path_join(above, *part);
        if (!**part && !*above) continue;
        g_autoptr(GDir) entries = g_file_test(path, G_FILE_TEST_EXISTS)
                                      ? NULL
                                      : g_dir_open(*above ? above : ".", 0, NULL);
        for (const char *entry = NULL; entries && (entry = g_dir_read_name(entries));) {
            g_autofree char *key = g_utf8_validate(entry, -1, NULL) ? text_fold(entry) : NULL;
            if (g_strcmp0(key, wanted) != 0) continue;
            g_free(path);
            path = path_join(above, entry);
        }
    }
    return path;
}

/* Reads a main file and then all that it includes into the sources. Returns the main file's
 * index. */
static int32_t read_source(const Picker *picker, Sources *sources, FoundFile main,
                           Diagnostics *diagnostics) {
    Arena *arena = picker->arena;
    int32_t first = textfile_read(sources, main.name, main.path, diagnostics);
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *folder = path_folder(main.path);
    g_hash_table_add(named, text_fold(main.name));
    for (int32_t file = first; file >= 0 && file < sources_count(sources); file++) {
        g_autoptr(GArray) includes = ink_includes(sources, file, arena);
        for (guint i = 0; i < includes->len && !diagnostics_hopeless(diagnostics); i++) {
            InkInclude include = g_array_index(includes, InkInclude, i);
            const char *name = ink_included_name(main.name, include.name, arena);
            if (!g_hash_table_add(named, text_fold(name))) continue;
            if (g_hash_table_size(named) > LIMIT_INK_FILES) {
                diagnose_error(diagnostics, include.place,
                               "this story has more than the limit of %d files", LIMIT_INK_FILES);
                return first;
            }
            g_autofree char *path = path_within(folder, include.name);
            g_autofree char *outside = name_outside(picker->claimed->folder, path);
            if (outside && !text_ends_in(outside, ".ink")) {
                diagnose_error(diagnostics, include.place,
                               "\"%s\" is outside the game, and does not end in .ink", outside);
                diagnose_hint(diagnostics, "rename it, or move it into the game's folder");
            } else if (g_file_test(path, G_FILE_TEST_EXISTS)) {
                textfile_read(sources, name, path, diagnostics);
            } else {
                diagnose_error(diagnostics, include.place, "cannot find the file \"%s\"", path);
                diagnose_hint(diagnostics, "an INCLUDE starts from the folder of %s", main.name);
            }
        }
    }
    return first;
}

/* ---- what is around ---- */

static void read_for_picking(Picker *picker, const char *name, const char *path) {
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    g_autofree char *outside = name_outside(picker->claimed->folder, path);
    if (!outside || text_ends_in(outside, ".ink")) textfile_read(picker->seen, name, path, ignored);
}

static void look_beside(Picker *picker, const char *story) {
    static const char *const FOLDERS[] = {"", "source", "src", "ink"};
    g_autofree char *home = path_folder(story);
    for (size_t i = 0; i < G_N_ELEMENTS(FOLDERS); i++) {
        g_autofree char *folder = path_within(home, FOLDERS[i]);
        g_autoptr(GDir) entries = g_dir_open(*folder ? folder : ".", 0, NULL);
        for (const char *entry = NULL; entries && (entry = g_dir_read_name(entries));) {
            if (*entry == '.' || !text_ends_in(entry, ".ink") || !g_utf8_validate(entry, -1, NULL))
                continue;
            g_autofree char *name = path_join(FOLDERS[i], entry);
            g_autofree char *path = path_join(folder, entry);
            read_for_picking(picker, name, path);
        }
    }
}

/* An INCLUDE's path is relative to the main file, which is not known yet, so files are matched
 * by their base names. */
static void find_mains(Picker *picker) {
    g_autoptr(GHashTable) included = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int32_t file = 0; file < sources_count(picker->seen); file++) {
        g_autoptr(GArray) includes = ink_includes(picker->seen, file, picker->arena);
        for (guint i = 0; i < includes->len; i++) {
            g_autofree char *last = path_name(g_array_index(includes, InkInclude, i).name);
            g_hash_table_add(included, text_fold(last));
        }
    }
    for (int32_t file = 0; file < sources_count(picker->seen); file++) {
        g_autofree char *last = path_name(sources_at(picker->seen, file)->name);
        g_autofree char *key = text_fold(last);
        if (!g_hash_table_contains(included, key)) g_array_append_val(picker->mains, file);
    }
}

static FoundFile seen_at(const Picker *picker, int32_t file) {
    const Source *source = sources_at(picker->seen, file);
    return (FoundFile){source->name, source->path};
}

static FoundFile main_at(const Picker *picker, guint i) {
    return seen_at(picker, g_array_index(picker->mains, int32_t, i));
}

/* ---- a compiled story's source ---- */

/* story.ink is compiled to story.json, story.ink.json or story.js. */
static bool is_namesake(const char *source, const char *story) {
    g_autofree char *ours = path_name(source), *theirs = path_name(story);
    size_t stem = strlen(ours) - strlen(".ink");
    return g_ascii_strncasecmp(ours, theirs, stem) == 0 &&
           (!g_ascii_strcasecmp(theirs + stem, ".json") ||
            !g_ascii_strcasecmp(theirs + stem, ".js") ||
            !g_ascii_strcasecmp(theirs + stem, ".ink.json"));
}

/* Scores how like an export a main file is: the number of its first knots that the export has,
 * less the number that it lacks. A matching file name adds to the score. */
static int likeness(const Picker *picker, FoundFile main, const Source *story) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    int score = is_namesake(main.name, story->name) ? SAMPLED_KNOTS + 1 : 0;
    if (read_source(picker, sources, main, ignored) < 0) return score;
    g_auto(InkOutline) outline = ink_outline(sources, 0, picker->arena);
    for (guint i = 1, knots = 0; i < outline.sections->len && knots < SAMPLED_KNOTS; i++) {
        const char *name = ((const InkSection *)outline.sections->pdata[i])->name;
        if (strchr(name, '.')) continue;
        score += strstr(story->text, arena_printf(picker->arena, "\"%s\":", name)) ? 1 : -1;
        knots++;
    }
    return score;
}

/* The main file that is most like the export. Its name is NULL if none is like it. */
static FoundFile source_of(const Picker *picker, FoundFile export) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    FoundFile best = {0};
    if (!picker->mains->len || read_export(sources, export, ignored) < 0) return best;
    for (int i = 0, most = 0; i < (int)picker->mains->len; i++) {
        FoundFile main = main_at(picker, (guint)i);
        int score = likeness(picker, main, sources_at(sources, 0));
        if (score < most || (score == most && (!best.name || strcmp(main.name, best.name) > 0)))
            continue;
        most = score;
        best = main;
    }
    return best;
}

/* ---- reading the story ---- */

/* Reads an export as the story. Its source, if it has one, is read only for its line numbers. */
static void play_export(const Picker *picker, FoundFile export, FoundFile source) {
    const FoundFiles *claimed = picker->claimed;
    if (read_export(claimed->sources, export, claimed->diagnostics) >= 0 && source.name)
        read_source(picker, claimed->sources, source, claimed->diagnostics);
}

/* Compares the export's content with the source's. File times prove nothing, since a checkout or
 * a copy sets them all anew. */
static bool is_up_to_date(const Picker *picker, FoundFile export, FoundFile source) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    if (read_export(sources, export, ignored) < 0) return false;
    int32_t main = read_source(picker, sources, source, ignored);
    InkStory *story = ignored->errors ? NULL : ink_load(sources, 0, picker->arena, ignored);
    if (!story) return false;
    ink_locate(story, sources, main);
    return ink_first_mismatch(story, sources, main).file < 0;
}

static bool has_compiler(void) {
    g_autoptr(Tool) compiler = tool_find(TOOL_INK);
    return compiler;
}

/* Compiles the source or, with no compiler, plays an export that matches it. `exports` are the
 * FoundFiles that may have been compiled from it, or NULL. */
static void play_source(const Picker *picker, FoundFile source, const GArray *exports) {
    const FoundFiles *claimed = picker->claimed;
    guint stand_ins = exports && !has_compiler() ? exports->len : 0;
    for (guint i = 0; i < stand_ins; i++) {
        if (!is_up_to_date(picker, g_array_index(exports, FoundFile, i), source)) continue;
        play_export(picker, g_array_index(exports, FoundFile, i), source);
        return;
    }
    int errors = claimed->diagnostics->errors;
    int32_t main = read_source(picker, claimed->sources, source, claimed->diagnostics);
    if (claimed->diagnostics->errors != errors) return;
    if (!stand_ins) {
        ink_compile(claimed->sources, main, claimed->diagnostics);
        return;
    }
    const FoundFile *stale = &g_array_index(exports, FoundFile, 0);
    diagnose_error(claimed->diagnostics, (Place){main, 0, 0},
                   "%s does not match this source, and there is no ink compiler on the PATH",
                   stale->name);
    diagnose_hint(claimed->diagnostics,
                  "install inklecate, or run `npm install -g inkjs`; or export the story again; or "
                  "name %s to play it as it is",
                  stale->name);
}

/* ---- the choice ---- */

bool ink_names_file(const char *written, const char *name) {
    g_autofree char *slashed = g_strdelimit(g_strdup(written), "\\", '/');
    g_autofree char *ours = text_fold(slashed + (g_str_has_prefix(slashed, "./") ? 2 : 0));
    g_autofree char *theirs = text_fold(name);
    return g_str_equal(ours, theirs);
}

static GArray *new_files(void) { return g_array_new(FALSE, FALSE, sizeof(FoundFile)); }

/* Plays the story that the file belongs to, be that file its source or an export. */
static void play_story_of(const Picker *picker, FoundFile found) {
    g_autoptr(GArray) exports = new_files();
    FoundFile source = ink_is_compiled(found.name) ? source_of(picker, found) : found;
    if (!source.name) {
        play_export(picker, found, source);
        return;
    }
    if (ink_is_compiled(found.name)) g_array_append_val(exports, found);
    for (guint i = 0; i < picker->stories->len; i++) {
        const FoundFile *export = picker->stories->pdata[i];
        if (is_namesake(source.name, export->name) || picker->stories->len == 1)
            g_array_append_vals(exports, export, 1);
    }
    play_source(picker, source, exports);
}

static void read_stated(const Picker *picker, const YamlNode *stated) {
    const FoundFiles *claimed = picker->claimed;
    if (!yaml_expect(stated, NODE_TEXT, "the name of a file", claimed->diagnostics)) return;
    Spelling spelling = spelling_of(stated->text);
    for (guint i = 0; i < claimed->count; i++) {
        if (ink_names_file(stated->text, claimed->files[i].name)) {
            play_story_of(picker, claimed->files[i]);
            return;
        }
        spelling_offer(&spelling, claimed->files[i].name);
    }
    diagnose_error(claimed->diagnostics, stated->place, "the game's folder has no ink story \"%s\"",
                   stated->text);
    diagnose_suggest(claimed->diagnostics, spelling.best);
}

static void refuse_candidates(const FoundFiles *claimed, const GArray *candidates) {
    g_autoptr(GString) names = g_string_new(candidates->len == 2 ? "both " : "");
    guint listed = MIN(candidates->len, LISTED_CANDIDATES);
    for (guint i = 0; i < listed; i++)
        g_string_append_printf(names, "%s\"%s\"",
                               !i                         ? ""
                               : i + 1 == candidates->len ? " and "
                                                          : ", ",
                               g_array_index(candidates, FoundFile, i).name);
    if (listed < candidates->len)
        g_string_append_printf(names, " and %u more", candidates->len - listed);
    diagnose_error(claimed->diagnostics, NOWHERE, "%s could be the game's story", names->str);
    diagnose_hint(claimed->diagnostics,
                  "name one file in place of the folder, or put `ink: {story: FILE}` in game.yaml");
}

static void warn_left_out(const FoundFiles *claimed, const char *name, const char *reason) {
    diagnose_warning(claimed->diagnostics, NOWHERE, "\"%s\" is not played, since %s", name, reason);
}

/* Whether there is anything to play before the first knot. */
static bool has_opening(const Picker *picker, FoundFile main) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    if (read_source(picker, sources, main, ignored) < 0 || ignored->errors) return true;
    g_auto(InkOutline) outline = ink_outline(sources, 0, picker->arena);
    return ((const InkSection *)outline.sections->pdata[0])->tokens->len > 0;
}

/* If just one main file has an opening, the others are taken for parts that nothing includes
 * yet. */
static void drop_loose_parts(Picker *picker) {
    int32_t only = -1;
    for (guint i = 0; i < picker->mains->len && picker->mains->len > 1; i++) {
        if (!has_opening(picker, main_at(picker, i))) continue;
        if (only >= 0) return;
        only = g_array_index(picker->mains, int32_t, i);
    }
    if (only < 0) return;
    for (guint i = 0; i < picker->mains->len; i++)
        if (g_array_index(picker->mains, int32_t, i) != only)
            warn_left_out(picker->claimed, main_at(picker, i).name, "nothing includes it");
    g_array_append_val(g_array_set_size(picker->mains, 0), only);
}

/* Unity and Godot can compile every file, also one that is only a part of the story. */
static bool has_namesake(const Picker *picker, const char *export) {
    for (int32_t file = 0; file < sources_count(picker->seen); file++)
        if (is_namesake(seen_at(picker, file).name, export)) return true;
    return false;
}

/* Adds the export unless it is a copy of one that `known` holds the text of. */
static void add_unlike(GArray *candidates, Sources *known, FoundFile export) {
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    int32_t file = candidates->len < LISTED_CANDIDATES ? read_export(known, export, ignored) : -1;
    if (file >= 0) g_strchomp(sources_at(known, file)->text);
    for (int32_t other = 0; other < file; other++)
        if (g_str_equal(sources_at(known, other)->text, sources_at(known, file)->text)) return;
    g_array_append_val(candidates, export);
}

static bool has_own_manifest(FoundFile file) {
    g_autofree char *folder = path_folder(file.path);
    g_autofree char *manifest = path_join(folder, "game.yaml");
    return strchr(file.name, '/') && g_file_test(manifest, G_FILE_TEST_IS_REGULAR);
}

/* A story in a subfolder with a manifest of its own is another game, unless all are such. */
static void drop_other_games(Picker *picker) {
    guint others = 0;
    for (guint i = 0; i < picker->mains->len; i++) others += has_own_manifest(main_at(picker, i));
    if (others == picker->mains->len) return;
    for (guint i = picker->mains->len; i-- > 0;) {
        if (!has_own_manifest(main_at(picker, i))) continue;
        warn_left_out(picker->claimed, main_at(picker, i).name, "it has a game.yaml of its own");
        g_array_remove_index(picker->mains, i);
    }
}

static void read_only_story(Picker *picker) {
    drop_other_games(picker);
    drop_loose_parts(picker);
    g_autoptr(GArray) candidates = new_files(), exports = new_files();
    g_autoptr(Sources) known = sources_new();
    for (guint i = 0; i < picker->mains->len; i++) {
        FoundFile main = main_at(picker, i);
        g_array_append_val(candidates, main);
    }
    /* With no main file, the files include one another in a cycle, which the compiler will
     * report. */
    if (!candidates->len && sources_count(picker->seen)) {
        FoundFile any = seen_at(picker, 0);
        g_array_append_val(candidates, any);
    }
    bool has_one_source = candidates->len == 1;
    for (guint i = 0; i < picker->stories->len; i++) {
        FoundFile export = *(const FoundFile *)picker->stories->pdata[i];
        if (has_one_source && source_of(picker, export).name)
            g_array_append_val(exports, export);
        else if (!has_namesake(picker, export.name))
            add_unlike(candidates, known, export);
    }
    if (candidates->len > 1)
        refuse_candidates(picker->claimed, candidates);
    else if (has_one_source)
        play_source(picker, g_array_index(candidates, FoundFile, 0), exports);
    else
        play_export(picker, g_array_index(candidates, FoundFile, 0), (FoundFile){0});
}

/* Who a file probably belongs to, judged by the folders that it is in. The story is chosen from
 * the earliest of these kinds that the game has. */
typedef enum { OWNER_AUTHOR, OWNER_EXAMPLE, OWNER_PLUG_IN } Owner;

static Owner owner_of(const char *name) {
    GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW;
    if (g_regex_match_simple("(^|/)(addons|plug-?ins|packages|ink/(demos|inklibs|editor))/", name,
                             flags, 0))
        return OWNER_PLUG_IN;
    return g_regex_match_simple("(^|/)(demo|example|sample|test)s?~?/", name, flags, 0)
               ? OWNER_EXAMPLE
               : OWNER_AUTHOR;
}

static void sort_files(Picker *picker, Owner furthest) {
    const FoundFiles *claimed = picker->claimed;
    for (const FoundFile *file = claimed->files; file < claimed->files + claimed->count; file++) {
        if (owner_of(file->name) > furthest) continue;
        if (ink_is_compiled(file->name))
            g_ptr_array_add(picker->stories, (gpointer)file);
        else
            read_for_picking(picker, file->name, file->path);
    }
}

static void read_folder(Picker *picker) {
    const FoundFiles *claimed = picker->claimed;
    Owner nearest = OWNER_PLUG_IN;
    for (guint i = 0; i < claimed->count; i++)
        nearest = MIN(nearest, owner_of(claimed->files[i].name));
    sort_files(picker, nearest);
    find_mains(picker);
    read_only_story(picker);
    for (guint i = 0; i < claimed->count && nearest == OWNER_AUTHOR; i++) {
        const char *name = claimed->files[i].name;
        if (owner_of(name) == OWNER_EXAMPLE && !ink_is_compiled(name) &&
            sources_find(claimed->sources, name) < 0)
            warn_left_out(claimed, name, "its folder is one of examples or tests");
    }
}

static void read_named(Picker *picker, FoundFile found) {
    if (!ink_is_compiled(found.name)) {
        play_source(picker, found, NULL);
        return;
    }
    look_beside(picker, found.path);
    find_mains(picker);
    play_export(picker, found, source_of(picker, found));
}

void ink_gather(const FoundFiles *claimed) {
    g_autoptr(GPtrArray) stories = g_ptr_array_new();
    g_autoptr(Sources) seen = sources_new();
    g_autoptr(GArray) mains = g_array_new(FALSE, FALSE, sizeof(int32_t));
    Picker picker = {claimed, arena_new(), stories, seen, mains};
    const YamlNode *stated = yaml_member(claimed->section, "story");
    if (claimed->is_named) {
        read_named(&picker, claimed->files[0]);
    } else if (stated && stated->kind != NODE_EMPTY) {
        sort_files(&picker, OWNER_PLUG_IN);
        find_mains(&picker);
        read_stated(&picker, stated);
    } else {
        read_folder(&picker);
    }
    arena_free(picker.arena);
}
