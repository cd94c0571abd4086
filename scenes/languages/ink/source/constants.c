/* Changes the value of a CONST. ink's compilers substitute a constant's value wherever it is
 * used and drop its name, so we edit its line in a copy of the source and compile the copy. The
 * resulting story is stored among the sources, so that a replay needs no compiler. */
#include "scenes/languages/ink/source/constants.h"

#include "model/util/text.h"
#include "scenes/languages/ink/source/compilers.h"
#include "scenes/languages/ink/ink.h"

#include <string.h>

/* Its groups are the name and the value. Comments match too, with neither, and so are passed. */
#define DECLARATION                                                                                \
    "//.*|/\\*(?s:.*?)\\*/|^\\h*CONST\\h+(\\w+)\\h*=\\h*(\"[^\"\\n]*\"|[^\\s/][^\\n/]*(?<!\\h))"
#define NUMBER "^-?\\d+(\\.\\d+)?\\z"

typedef struct {
    Ast *ast;
    int32_t file, line;
    const char *counted; /* the text up to here has had its lines counted */
    bool changed;
} Rewriting;

/* Takes it out of the manifest. NULL if there is none. */
static const Entry *take_entry(Manifest *manifest, const char *name) {
    for (Entry **link = &manifest->variables; *link; link = &(*link)->next) {
        const Entry *entry = *link;
        if (!entry->value.text || !text_same_name(entry->name.text, name)) continue;
        *link = entry->next;
        return entry;
    }
    return NULL;
}

static void list_constant(Rewriting *rewriting, const char *name, const char *value, int offset) {
    Ast *ast = rewriting->ast;
    const char *at = sources_at(ast->sources, rewriting->file)->text + offset;
    for (; rewriting->counted < at; rewriting->counted++)
        rewriting->line += *rewriting->counted == '\n';
    Variable *constant = ARENA_NEW(ast->arena, Variable);
    *constant =
        (Variable){.name = ast_name(ast, name, (Place){rewriting->file, rewriting->line, 1}),
                   .own_start = arena_strdup(ast->arena, value),
                   .is_fractional = strchr(value, '.') != NULL,
                   .next = ast->constants};
    ast->constants = constant;
}

/* The value as ink writes it, of the same type as `usual` where it can be. The caller frees it. */
static char *in_ink(Ast *ast, Snippet value, const char *usual) {
    const char *text = value.text;
    if (*usual == '"' && g_regex_match_simple("^[^\"\\n]*\\z", text, 0, 0))
        return g_strdup_printf("\"%s\"", text);
    if (g_regex_match_simple(NUMBER, text, 0, 0))
        return g_strconcat(text, strchr(usual, '.') && !strchr(text, '.') ? ".0" : "", NULL);
    if (g_regex_match_simple("^(true|false|\"[^\"\\n]*\"|->\\h*[\\w.]+)\\z", text, 0, 0))
        return g_strdup(text);
    diagnose_error(ast->diagnostics, value.place,
                   "a CONST takes a plain number, a string, true, false or a divert");
    return g_strdup(usual);
}

static gboolean rewrite(const GMatchInfo *match, GString *copy, gpointer context) {
    Rewriting *rewriting = context;
    Ast *ast = rewriting->ast;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_string_append(copy, whole);
    if (g_match_info_get_match_count(match) < 3) return FALSE;
    g_autofree char *name = g_match_info_fetch(match, 1), *usual = g_match_info_fetch(match, 2);
    int offset = 0;
    g_match_info_fetch_pos(match, 0, &offset, NULL);
    if (g_regex_match_simple(NUMBER, usual, 0, 0)) list_constant(rewriting, name, usual, offset);
    const Entry *entry = take_entry(ast->manifest, name);
    if (!entry) return FALSE;
    g_autofree char *value = in_ink(ast, entry->value, usual);
    g_string_append(g_string_truncate(copy, copy->len - strlen(usual)), value);
    rewriting->changed = true;
    return FALSE;
}

/* Fills `copy` with the source files, the main one first. True if any differs. */
static bool copy_sources(Ast *ast, int32_t compiled, Sources *copy) {
    g_autoptr(GRegex) declaration = g_regex_new(DECLARATION, G_REGEX_MULTILINE, 0, NULL);
    bool changed = false;
    for (int i = 0; i < ast->file_count; i++) {
        int32_t file = ast->files[i];
        const Source *source = sources_at(ast->sources, file);
        if (file == compiled || ink_is_compiled(source->name)) continue;
        Rewriting rewriting = {ast, file, 1, source->text, false};
        g_autofree char *text =
            g_regex_replace_eval(declaration, source->text, -1, 0, 0, rewrite, &rewriting, NULL);
        sources_add(copy, SOURCE_GAME, source->name, source->path, text ? text : source->text);
        changed |= rewriting.changed;
    }
    return changed;
}

/* A study comes back to the same values many times, and a compiler is slow to start. The stories
 * are kept by the digest of their source, for as long as the process lasts. NULL after an error. */
static const char *compile_once(Ast *ast, Sources *copy, const char *digest, Place place) {
    static GMutex lock;
    static GHashTable *stories;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!stories) stories = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_hash_table_contains(stories, digest)) return g_hash_table_lookup(stories, digest);
    g_autoptr(Diagnostics) said = diagnostics_new();
    ink_compile(copy, 0, said);
    for (guint i = 0; i < said->list->len; i++) {
        const Diagnostic *one = &g_array_index(said->list, Diagnostic, i);
        if (!one->is_error) continue;
        diagnose_error(ast->diagnostics, place, "cannot give a CONST another value: %s",
                       one->message);
        if (one->hint) diagnose_hint(ast->diagnostics, "%s", one->hint);
        return NULL;
    }
    char *story = g_strdup(sources_at(copy, sources_count(copy) - 1)->text);
    g_hash_table_insert(stories, g_strdup(digest), story);
    return story;
}

int32_t ink_set_constants(Ast *ast, int32_t main, int32_t compiled) {
    g_autoptr(Sources) copy = sources_new();
    int errors = ast->diagnostics->errors;
    if (!copy_sources(ast, compiled, copy)) return compiled;
    if (ast->diagnostics->errors != errors) return -1;
    g_autofree char *digest = sources_digest(copy);
    g_autofree char *name = g_strconcat("ink:constants-", digest, NULL);
    int32_t stored = sources_find(ast->sources, name);
    if (stored >= 0) return stored;
    const char *story = compile_once(ast, copy, digest, (Place){main, 0, 0});
    return story ? sources_add(ast->sources, SOURCE_WORLD, name,
                               sources_at(ast->sources, compiled)->path, story)
                 : -1;
}
