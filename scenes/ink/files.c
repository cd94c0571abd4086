/* Decides which files are the story. A game has one: a compiled story if there is one, since that
 * is what ships, with its source for line numbers; or else source, which is compiled here. */
#include "scenes/ink/ink.h"

#include "model/limits.h"
#include "model/text.h"
#include "model/textfile.h"
#include "scenes/ink/compilers.h"
#include "scenes/ink/source.h"

#include <string.h>
#include <sys/stat.h>

enum {
    SAMPLED_KNOTS = 32, /* are enough to tell whose source a file is */
    SAME_SAVE = 60,     /* seconds; a checkout or a copy writes its files in any order */
};

typedef struct {
    const Haul *haul;
    Arena *arena;
    GPtrArray *stories; /* of FoundFile */
    Sources *seen;      /* the source files around, of which few may be the story's */
    GArray *mains;      /* those that no other includes */
} Picker;

static bool ends_in(const char *name, const char *ending) {
    size_t length = strlen(name), tail = strlen(ending);
    return length >= tail && g_ascii_strcasecmp(name + length - tail, ending) == 0;
}

bool ink_is_compiled(const char *name) { return ends_in(name, ".json"); }

Claim ink_claims(const char *name, const char *head) {
    if (!ink_is_compiled(name)) return CLAIM_SCRIPT;
    return g_regex_match_simple("\\A\\s*\\{\\s*\"(inkVersion\"|(root|listDefs)\".*\"inkVersion\")",
                                head, G_REGEX_RAW | G_REGEX_DOTALL, 0)
               ? CLAIM_SCRIPT
               : CLAIM_NONE;
}

/* ---- includes ---- */

/* Takes the parts one by one, in any letter case where the one written is not there. */
static char *path_within(const char *folder, const char *relative) {
    char *path = g_strdup(g_str_equal(folder, ".") ? "" : folder);
    g_auto(GStrv) parts = g_strsplit(relative, "/", -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *above = path, *wanted = text_fold(*part);
        path = g_build_filename(above, *part, NULL);
        if (!**part && !*above) continue;
        g_autoptr(GDir) entries = g_file_test(path, G_FILE_TEST_EXISTS)
                                      ? NULL
                                      : g_dir_open(*above ? above : ".", 0, NULL);
        for (const char *entry = NULL; entries && (entry = g_dir_read_name(entries));) {
            g_autofree char *key = g_utf8_validate(entry, -1, NULL) ? text_fold(entry) : NULL;
            if (g_strcmp0(key, wanted) != 0) continue;
            g_free(path);
            path = g_build_filename(above, entry, NULL);
        }
    }
    return path;
}

/* Reads a first file and all that it includes, which follow it in the sources. Gives its index. */
static int32_t read_source(Sources *sources, FoundFile main, Arena *arena,
                           Diagnostics *diagnostics) {
    int32_t first = textfile_read(sources, main.name, main.path, diagnostics);
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *folder = g_path_get_dirname(main.path);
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
            if (g_file_test(path, G_FILE_TEST_EXISTS)) {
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

static void see(Picker *picker, const char *name, const char *path) {
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    textfile_read(picker->seen, name, path, unheard);
}

static void look_beside(Picker *picker, const char *story) {
    static const char *const FOLDERS[] = {"", "source", "src", "ink"};
    g_autofree char *home = g_path_get_dirname(story);
    for (size_t i = 0; i < G_N_ELEMENTS(FOLDERS); i++) {
        g_autofree char *folder = path_within(home, FOLDERS[i]);
        g_autoptr(GDir) entries = g_dir_open(*folder ? folder : ".", 0, NULL);
        for (const char *entry = NULL; entries && (entry = g_dir_read_name(entries));) {
            if (*entry == '.' || !ends_in(entry, ".ink") || !g_utf8_validate(entry, -1, NULL))
                continue;
            g_autofree char *name = g_build_filename(FOLDERS[i], entry, NULL);
            g_autofree char *path = g_build_filename(folder, entry, NULL);
            see(picker, name, path);
        }
    }
}

/* An INCLUDE starts from a first file that is not yet known, so files go by their last names. */
static void find_mains(Picker *picker) {
    g_autoptr(GHashTable) included = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int32_t file = 0; file < sources_count(picker->seen); file++) {
        g_autoptr(GArray) includes = ink_includes(picker->seen, file, picker->arena);
        for (guint i = 0; i < includes->len; i++) {
            g_autofree char *last =
                g_path_get_basename(g_array_index(includes, InkInclude, i).name);
            g_hash_table_add(included, text_fold(last));
        }
    }
    for (int32_t file = 0; file < sources_count(picker->seen); file++) {
        g_autofree char *last = g_path_get_basename(sources_at(picker->seen, file)->name);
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

/* story.ink is compiled to story.json or story.ink.json. */
static bool is_namesake(const char *source, const char *story) {
    g_autofree char *ours = g_path_get_basename(source), *theirs = g_path_get_basename(story);
    size_t stem = strlen(ours) - strlen(".ink");
    return g_ascii_strncasecmp(ours, theirs, stem) == 0 &&
           (!g_ascii_strcasecmp(theirs + stem, ".json") ||
            !g_ascii_strcasecmp(theirs + stem, ".ink.json"));
}

/* How many of the first knots the story has, less how many it lacks; a namesake counts too. */
static int likeness(const Picker *picker, FoundFile main, const Source *story) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    if (read_source(sources, main, picker->arena, unheard) < 0 || unheard->errors) return 0;
    g_auto(InkOutline) outline = ink_outline(sources, 0, picker->arena);
    int score = is_namesake(main.name, story->name) ? SAMPLED_KNOTS + 1 : 0;
    for (guint i = 1, knots = 0; i < outline.sections->len && knots < SAMPLED_KNOTS; i++) {
        const char *name = ((const InkSection *)outline.sections->pdata[i])->name;
        if (strchr(name, '.')) continue;
        score += strstr(story->text, arena_printf(picker->arena, "\"%s\":", name)) ? 1 : -1;
        knots++;
    }
    return score;
}

static time_t saved_at(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtime : 0;
}

static void read_compiled(const Picker *picker, FoundFile found) {
    Sources *sources = picker->haul->sources;
    Diagnostics *diagnostics = picker->haul->diagnostics;
    int32_t story = textfile_read(sources, found.name, found.path, diagnostics);
    FoundFile best = {0};
    for (int i = 0, most = 0; story >= 0 && i < (int)picker->mains->len; i++) {
        FoundFile main = main_at(picker, (guint)i);
        int score = likeness(picker, main, sources_at(sources, story));
        if (score < most || (score == most && (!best.name || strcmp(main.name, best.name) > 0)))
            continue;
        most = score;
        best = main;
    }
    if (!best.name) return;
    for (int32_t file = read_source(sources, best, picker->arena, diagnostics);
         file >= 0 && file < sources_count(sources); file++) {
        if (saved_at(sources_at(sources, file)->path) <= saved_at(found.path) + SAME_SAVE) continue;
        diagnose_warning(diagnostics, (Place){file, 0, 0},
                         "this was saved after %s, which is what is played", found.name);
        diagnose_hint(diagnostics, "compile it again, or name %s to play the source", best.path);
        return;
    }
}

static void read_story(const Picker *picker, FoundFile found) {
    const Haul *haul = picker->haul;
    if (ink_is_compiled(found.name)) {
        read_compiled(picker, found);
        return;
    }
    int errors = haul->diagnostics->errors;
    int32_t main = read_source(haul->sources, found, picker->arena, haul->diagnostics);
    if (haul->diagnostics->errors == errors) ink_compile(haul->sources, main, haul->diagnostics);
}

/* ---- the choice ---- */

static void read_stated(const Picker *picker, const YamlNode *stated) {
    const Haul *haul = picker->haul;
    if (!yaml_expect(stated, NODE_TEXT, "the name of a file", haul->diagnostics)) return;
    Spelling spelling = spelling_of(stated->text);
    for (guint i = 0; i < haul->count; i++) {
        if (ink_names_file(stated->text, haul->files[i].name)) {
            read_story(picker, haul->files[i]);
            return;
        }
        spelling_offer(&spelling, haul->files[i].name);
    }
    diagnose_error(haul->diagnostics, stated->place, "the game's folder has no ink story \"%s\"",
                   stated->text);
    diagnose_suggest(haul->diagnostics, spelling.best);
}

bool ink_names_file(const char *written, const char *name) {
    g_autofree char *slashed = g_strdelimit(g_strdup(written), "\\", '/');
    g_autofree char *ours = text_fold(slashed + (g_str_has_prefix(slashed, "./") ? 2 : 0));
    g_autofree char *theirs = text_fold(name);
    return g_str_equal(ours, theirs);
}

static void refuse_rivals(const Haul *haul, const char *one, const char *other) {
    diagnose_error(haul->diagnostics, NOWHERE, "both \"%s\" and \"%s\" could be the game's story",
                   one, other);
    diagnose_hint(haul->diagnostics,
                  "name one file in place of the folder, or put `ink: {story: %s}` in game.yaml",
                  one);
}

static void read_only_story(const Picker *picker) {
    const FoundFile *const *stories = (const FoundFile *const *)picker->stories->pdata;
    if (picker->stories->len > 1)
        refuse_rivals(picker->haul, stories[0]->name, stories[1]->name);
    else if (picker->stories->len)
        read_story(picker, *stories[0]);
    else if (picker->mains->len > 1)
        refuse_rivals(picker->haul, main_at(picker, 0).name, main_at(picker, 1).name);
    else /* with no first file they include one another, and the compiler will say so */
        read_story(picker, picker->mains->len ? main_at(picker, 0) : picker->haul->files[0]);
}

void ink_gather(const Haul *haul) {
    g_autoptr(GPtrArray) stories = g_ptr_array_new();
    g_autoptr(Sources) seen = sources_new();
    g_autoptr(GArray) mains = g_array_new(FALSE, FALSE, sizeof(int32_t));
    Picker picker = {haul, arena_new(), stories, seen, mains};
    for (guint i = 0; i < haul->count; i++)
        if (ink_is_compiled(haul->files[i].name))
            g_ptr_array_add(stories, (gpointer)&haul->files[i]);
        else
            see(&picker, haul->files[i].name, haul->files[i].path);
    if (haul->is_named && stories->len) look_beside(&picker, haul->files[0].path);
    find_mains(&picker);
    const YamlNode *stated = yaml_member(haul->section, "story");
    if (stated && stated->kind != NODE_EMPTY)
        read_stated(&picker, stated);
    else
        read_only_story(&picker);
    arena_free(picker.arena);
}
