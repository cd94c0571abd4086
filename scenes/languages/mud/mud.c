/* Tells GraphicMUD's files from other XML, and gives the order in which they are read. */
#include "scenes/languages/mud/mud.h"

#include "model/util/text.h"
#include "scenes/languages/mud/zone.h"

#include <string.h>

typedef enum { FILE_DIALOGUE, FILE_OLDER_DIALOGUE, FILE_QUESTS, FILE_ITEMS, FILE_FOREIGN } FileKind;

static const char *const roots[] = {"dialogue", "dialog", "quests", "items", NULL};

/* Other programs use these roots too, so a file must also have an element of the language. */
static const char *const signs[][5] = {
    [FILE_DIALOGUE] = {"<say", "<emote", "<greet", "<choice option"},
    [FILE_OLDER_DIALOGUE] = {"<say", "<emote", "<yousay", "<choice option"},
    [FILE_QUESTS] = {"<stages", "<onevent"},
    [FILE_ITEMS] = {"<farming", "<recipe"},
};

static FileKind kind_named(const char *root) {
    FileKind kind = FILE_DIALOGUE;
    while (roots[kind] && g_strcmp0(roots[kind], root) != 0) kind++;
    return kind;
}

static bool has_sign(const char *head, FileKind kind) {
    g_autofree char *lower = g_ascii_strdown(head, -1);
    for (const char *const *sign = signs[kind]; *sign; sign++)
        if (strstr(lower, *sign)) return true;
    return false;
}

/* The kind whose root and signs are somewhere in the text, wherever the text starts. */
static FileKind kind_within(const char *text) {
    g_autofree char *lower = g_ascii_strdown(text, -1);
    FileKind kind = FILE_DIALOGUE;
    for (; roots[kind]; kind++) {
        g_autofree char *tag = g_strconcat("<", roots[kind], NULL);
        if (strstr(lower, tag) && has_sign(text, kind)) break;
    }
    return kind;
}

/* An open comment or the marks of a merge conflict hide the root. The parser then says where. */
static bool is_hidden(const char *root) { return !g_ascii_isalpha(*root); }

Claim mud_claims(const char *name G_GNUC_UNUSED, const char *head) {
    g_autofree char *found = xml_root_name(head);
    g_autofree char *root = g_utf8_make_valid(found, -1);
    FileKind kind = kind_named(root);
    if (kind != FILE_FOREIGN)
        return has_sign(head, kind) ? CLAIM_SCRIPT
               : kind == FILE_ITEMS ? CLAIM_NONE
                                    : CLAIM_SUPPORT;
    /* A misspelt root is claimed, so that it is reported and not lost. */
    kind = kind_named(spelling_nearest(root, roots));
    if (kind != FILE_FOREIGN && has_sign(head, kind)) return CLAIM_SCRIPT;
    if (kind_within(head) == FILE_FOREIGN) return CLAIM_NONE;
    return is_hidden(root) ? CLAIM_SCRIPT : CLAIM_DOUBTFUL;
}

static void report_foreign(const Ast *ast, int32_t file, const char *root) {
    Place place = {file, 0, 0};
    if (*root)
        diagnose_error(ast->diagnostics, place, "this is not a GraphicMUD file: its root is <%s>",
                       root);
    else
        diagnose_error(ast->diagnostics, place, "this file has no XML element");
    diagnose_hint(ast->diagnostics, "expected <dialogue>, <dialog>, <quests> or <items>");
}

static void read_dialogue(Zone *zone, int32_t file, bool older) {
    Ast *ast = zone->ast;
    const Source *source = sources_at(ast->sources, file);
    Dialogue *dialogue = dialogue_parse(source->text, file, older, ast->arena, ast->diagnostics);
    if (!dialogue) return;
    size_t length = 0;
    language_of(source->name, &length);
    dialogue->path = arena_strndup(ast->arena, source->name, length);
    dialogue->path_key = ast_name(ast, dialogue->path, NOWHERE).key;
    dialogue->stem = ast_stem(ast, file);
    g_ptr_array_add(zone->dialogues, dialogue);
    gpointer stem = (gpointer)entity_name(dialogue->path_key);
    if (!g_hash_table_contains(zone->dialogues_by_stem, stem))
        g_hash_table_insert(zone->dialogues_by_stem, stem, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(zone->dialogues_by_stem, stem), dialogue);
}

/* Items are left for later, since their scripts raise the quests' events. */
static void read_file(Zone *zone, int32_t file, GArray *item_files) {
    Ast *ast = zone->ast;
    const char *text = sources_at(ast->sources, file)->text;
    g_autofree char *root = xml_root_name(text);
    FileKind kind = is_hidden(root) ? kind_within(text) : kind_named(root);
    if (kind == FILE_FOREIGN)
        report_foreign(ast, file, root);
    else if (kind == FILE_ITEMS)
        g_array_append_val(item_files, file);
    else if (kind == FILE_QUESTS)
        quests_parse(text, file, ast_stem(ast, file), zone->quests, ast->arena, ast->diagnostics);
    else
        read_dialogue(zone, file, kind == FILE_OLDER_DIALOGUE);
}

void mud_read(Ast *ast) {
    g_autoptr(Zone) zone = zone_new(ast);
    g_autoptr(GArray) item_files = g_array_new(FALSE, FALSE, sizeof(int32_t));
    int errors = ast->diagnostics->errors;
    for (int i = 0; i < ast->file_count; i++) read_file(zone, ast->files[i], item_files);
    settings_read(zone);
    /* With a file missing, sound quests would seem impossible. */
    if (ast->diagnostics->errors != errors) return;

    events_gather(zone);
    for (guint i = 0; i < zone->quests->len; i++) quest_build(zone, zone->quests->pdata[i]);
    talks_build(zone);
    for (guint i = 0; i < item_files->len; i++)
        items_build(zone, g_array_index(item_files, int32_t, i));
    events_build_rest(zone);
    zone_offer_actions(zone);

    for (guint i = 0; i < zone->quests->len; i++) quest_find_finishers(zone->quests->pdata[i]);
    settings_give_chances(zone);
    quests_build_chances(zone);
    for (guint i = 0; i < zone->quests->len && ast->diagnostics->errors == errors; i++)
        quest_check(zone->quests->pdata[i], zone->strict, ast->diagnostics);
}
