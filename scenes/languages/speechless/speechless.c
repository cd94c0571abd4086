/* Speechless, as docs/reference/speechless.md describes it: parses the files, surveys them, and translates
 * them with their entry points. */
#include "scenes/languages/speechless/speechless.h"

#include "scenes/languages/speechless/quests.h"

#include <string.h>

/* The first finds which names are variables and tasks, and the second what is done with them. */
enum { SURVEYS = 2 };

static bool is_dialogue(const char *name) {
    const char *ending = strrchr(name, '.');
    return ending && g_ascii_strcasecmp(ending, ".spess") == 0;
}

Claim speechless_claims(const char *name, const char *head) {
    return is_dialogue(name) || story_claims(head) ? CLAIM_SCRIPT : CLAIM_NONE;
}

static bool read_strictness(const Draft *draft) {
    static const char *const keys[] = {"strict", NULL};
    const YamlNode *section = draft->section;
    if (!section || section->kind == NODE_EMPTY ||
        !yaml_expect(section, NODE_MAP, "settings, such as strict: yes", draft->diagnostics))
        return false;
    for (const YamlNode *member = section->first; member; member = member->next)
        if (!g_strv_contains(keys, member->folded_key))
            yaml_report_key(member, keys, draft->diagnostics);
    const YamlNode *given = yaml_member(section, "strict");
    bool strict = false;
    if (given && given->kind != NODE_EMPTY) yaml_truth(given, &strict, draft->diagnostics);
    return strict;
}

static void report_namesake(const Draft *draft, int32_t file, const Document *other) {
    diagnose_error(draft->diagnostics, (Place){file, 0, 0}, "\"%s\" has the same name as this file",
                   sources_at(draft->sources, other->sections->place.file)->name);
    diagnose_hint(draft->diagnostics, "if they are translations, give one language's folder");
}

/* A file that another includes is no dialogue of its own. */
static void read_documents(Spess *s) {
    Draft *draft = s->draft;
    g_autofree bool *included = g_new0(bool, (gsize)sources_count(draft->sources));
    g_autofree Block **blocks = g_new0(Block *, (gsize)draft->file_count);
    BlockReader reader = {draft->sources, draft->arena, draft->diagnostics, included};
    for (int i = 0; i < draft->file_count; i++) {
        const Source *source = sources_at(draft->sources, draft->files[i]);
        if (is_dialogue(source->name))
            blocks[i] = blocks_read(&reader, source->text, (Place){draft->files[i], 1, 1});
    }
    Document **tail = &s->documents;
    for (int i = 0; i < draft->file_count; i++) {
        int32_t file = draft->files[i];
        if (!is_dialogue(sources_at(draft->sources, file)->name) || included[file]) continue;
        const char *stem = draft_stem(draft, file);
        const Document *other = spess_document(s, stem);
        if (other) {
            report_namesake(draft, file, other);
            continue;
        }
        *tail = document_new(draft, stem, blocks[i], s->strict, (Place){file, 1, 1});
        if (!(*tail)->sections->next && section_is_empty((*tail)->sections))
            diagnose_warning(draft->diagnostics, (Place){file, 0, 0}, "this file has no dialogue");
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
    const Draft *real = s.draft;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    /* Declaring an assumption changes these. */
    Manifest manifest = *real->manifest;
    manifest.assumptions = NULL;
    manifest.params = manifest.variables = NULL;
    s.draft = draft_new(real->sources, real->options, &manifest, real->arena, diagnostics);
    s.draft->section = real->section;
    s.draft->files = real->files;
    s.draft->file_count = real->file_count;
    s.surveying = true;
    translate(s, story);
    draft_free(s.draft);
}

static void usage_free(gpointer data) {
    Usage *usage = data;
    if (usage->choices) g_ptr_array_unref(usage->choices);
    g_free(usage);
}

void speechless_read(Draft *draft) {
    g_autoptr(GHashTable) usage =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, usage_free);
    g_autoptr(GHashTable) documents = g_hash_table_new(g_str_hash, g_str_equal);
    Spess s = {.draft = draft,
               .strict = read_strictness(draft),
               .documents_by_key = documents,
               .usage = usage};
    spess_note_manifest(&s);
    read_documents(&s);
    Story *story = story_read(draft);
    for (int i = 0; i < SURVEYS; i++) survey(s, story);
    translate(s, story);
    story_free(story);
}
