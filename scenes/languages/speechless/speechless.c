/* Speechless, as docs/reference/speechless.md describes it: parses the files, surveys them, and
 * translates them with their entry points. */
#include "scenes/languages/speechless/speechless.h"

#include "model/util/text.h"
#include "scenes/languages/speechless/quests/quests.h"

#include <string.h>

/* The first survey finds which names are variables and tasks, and the second what is done with
 * them. */
enum { SURVEYS = 2 };

static bool is_dialogue(const char *name) { return text_ends_in(name, ".spess"); }

Claim speechless_claims(const char *name, const char *head) {
    return is_dialogue(name) || story_claims(head) ? CLAIM_SCRIPT : CLAIM_NONE;
}

static bool read_strictness(const Ast *ast) {
    static const char *const keys[] = {"strict", NULL};
    const YamlNode *section = ast->section;
    if (!section || section->kind == NODE_EMPTY ||
        !yaml_expect(section, NODE_MAP, "settings, such as strict: yes", ast->diagnostics))
        return false;
    for (const YamlNode *member = section->first; member; member = member->next)
        if (!g_strv_contains(keys, member->folded_key))
            yaml_report_key(member, keys, ast->diagnostics);
    const YamlNode *given = yaml_member(section, "strict");
    bool strict = false;
    if (given && given->kind != NODE_EMPTY) yaml_truth(given, &strict, ast->diagnostics);
    return strict;
}

static void report_namesake(const Ast *ast, int32_t file, const Document *other) {
    diagnose_error(ast->diagnostics, (Place){file, 0, 0}, "\"%s\" has the same name as this file",
                   sources_at(ast->sources, other->sections->place.file)->name);
    diagnose_hint(ast->diagnostics, "if they are translations, give one language's folder");
}

/* A file that another includes is no dialogue of its own. */
static void read_documents(Spess *s) {
    Ast *ast = s->ast;
    g_autofree bool *included = g_new0(bool, (gsize)sources_count(ast->sources));
    g_autofree Block **blocks = g_new0(Block *, (gsize)ast->file_count);
    BlockReader reader = {ast->sources, ast->arena, ast->diagnostics, included};
    for (int i = 0; i < ast->file_count; i++) {
        const Source *source = sources_at(ast->sources, ast->files[i]);
        if (is_dialogue(source->name))
            blocks[i] = blocks_read(&reader, source->text, (Place){ast->files[i], 1, 1});
    }
    Document **tail = &s->documents;
    for (int i = 0; i < ast->file_count; i++) {
        int32_t file = ast->files[i];
        if (!is_dialogue(sources_at(ast->sources, file)->name) || included[file]) continue;
        const char *stem = ast_stem(ast, file);
        const Document *other = spess_document(s, stem);
        if (other) {
            report_namesake(ast, file, other);
            continue;
        }
        *tail = document_new(ast, stem, blocks[i], s->strict, (Place){file, 1, 1});
        if (!(*tail)->sections->next && section_is_empty((*tail)->sections))
            diagnose_warning(ast->diagnostics, (Place){file, 0, 0}, "this file has no dialogue");
        g_hash_table_insert(s->documents_by_key, (gpointer)(*tail)->key, *tail);
        tail = &(*tail)->next;
    }
}

static bool is_entry_point(const Section *section) {
    return !section->shadowed && (strchr(section->key, '/') || !section->jumped_to);
}

static void schedule_sections(Spess *s) {
    for (const Document *document = s->documents; document; document = document->next) {
        for (const Section *section = document->sections; section; section = section->next) {
            if (!section->name && section_is_empty(section)) continue;
            Script *script = spess_script(s, section, NULL);
            if (is_entry_point(section)) script->role = ROLE_ENTRY;
        }
    }
    spess_build(s);
}

static void translate(Spess s, Story *story) {
    static const SpessScope nowhere = {0};
    g_autoptr(GHashTable) scripts = g_hash_table_new(NULL, NULL);
    s.scripts = scripts;
    s.scope = &nowhere;
    if (story)
        quests_schedule(&s, story);
    else
        schedule_sections(&s);
}

static void survey(Spess s, Story *story) {
    const Ast *real = s.ast;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    /* Declaring an assumption changes the manifest's lists, so a survey works on a copy without
     * them. */
    Manifest manifest = *real->manifest;
    manifest.assumptions = NULL;
    manifest.params = manifest.variables = NULL;
    s.ast = ast_new(real->sources, real->options, &manifest, real->arena, diagnostics);
    s.ast->section = real->section;
    s.ast->files = real->files;
    s.ast->file_count = real->file_count;
    s.surveying = true;
    translate(s, story);
    ast_free(s.ast);
}

static void usage_free(gpointer data) {
    Usage *usage = data;
    if (usage->choices) g_ptr_array_unref(usage->choices);
    g_free(usage);
}

void speechless_read(Ast *ast) {
    g_autoptr(GHashTable) usage =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, usage_free);
    g_autoptr(GHashTable) documents = g_hash_table_new(g_str_hash, g_str_equal);
    Spess s = {
        .ast = ast, .strict = read_strictness(ast), .documents_by_key = documents, .usage = usage};
    spess_note_manifest(&s);
    read_documents(&s);
    Story *story = story_read(ast);
    for (int i = 0; i < SURVEYS; i++) survey(s, story);
    translate(s, story);
    story_free(story);
}
