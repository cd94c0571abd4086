/* Reads Unity's dialect of YAML: an asset's header, its fields and references, and the .meta
 * file that gives an asset its guid. */
#include "scenes/languages/jam/story.h"

#include <string.h>

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return *line ? line + 1 : line;
}

static const char *after_indent(const char *line) { return line + strspn(line, " \t"); }

/* The line that opens the first document's object, if that is a MonoBehaviour. */
static const char *find_object(const char *text, int32_t *line_number) {
    for (*line_number = 1; *text; text = next_line(text), ++*line_number)
        if (!strchr("%#\r\n", *after_indent(text)) && !g_str_has_prefix(text, "---")) break;
    return g_str_has_prefix(text, "MonoBehaviour:") ? text : NULL;
}

AssetKind jam_asset_kind(const char *text) {
    int32_t unused = 0;
    const char *line = find_object(text, &unused);
    if (!line) return ASSET_OTHER;
    bool has_name = false, has_poses = false, in_table = false;
    size_t indent = 0;
    for (line = next_line(line); *line && !g_str_has_prefix(line, "---"); line = next_line(line)) {
        const char *key = after_indent(line);
        if (*key == '\n' || *key == '\r') continue;
        if (in_table && g_str_has_prefix(key, "- _key:")) return ASSET_VARIABLES;
        if (!indent) indent = (size_t)(key - line);
        in_table = false;
        if ((size_t)(key - line) != indent) continue;
        if (g_str_has_prefix(key, "_characterDialoguePairs:") ||
            g_str_has_prefix(key, "<SourceScript>k__BackingField:"))
            return ASSET_SEQUENCE;
        in_table = g_str_has_prefix(key, "_variables:");
        has_name |= g_str_has_prefix(key, "_name:");
        has_poses |= g_str_has_prefix(key, "_poses:");
        if (has_name && has_poses) return ASSET_CHARACTER;
    }
    return ASSET_OTHER;
}

/* The value of a \uXXXX at the start of the text, or 0. */
static gunichar escaped_unit(const char *text) {
    if (!g_str_has_prefix(text, "\\u")) return 0;
    gunichar unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(text[i])) return 0;
        unit = unit * 16 + (gunichar)g_ascii_xdigit_value(text[i]);
    }
    return unit;
}

/* The first document, as libyaml takes it: C# can spell an emoji as two escapes, YAML as one. */
static char *first_document(const char *at) {
    GString *text = g_string_new("");
    while (*at && !(*at == '\n' && g_str_has_prefix(at, "\n--- !u!"))) {
        gunichar high = *at == '\\' ? escaped_unit(at) : 0;
        gunichar low = (high & 0xFC00) == 0xD800 ? escaped_unit(at + 6) : 0;
        if ((low & 0xFC00) == 0xDC00) {
            g_string_append_printf(text, "\\U%08X",
                                   0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF));
            at += 12;
            continue;
        }
        if (at[0] == '\\' && at[1] == '\\') g_string_append_c(text, *at++);
        g_string_append_c(text, *at++);
    }
    return g_string_free(text, false);
}

const YamlNode *jam_asset_read(Jam *jam, int32_t file) {
    Place start = {file, 1, 1};
    g_autofree char *text =
        first_document(find_object(sources_at(jam->sources, file)->text, &start.line));
    const YamlNode *root = yaml_read_cased(text, start, jam->arena, jam->diagnostics);
    if (!root || !yaml_expect(root, NODE_MAP, "a MonoBehaviour", jam->diagnostics)) return NULL;
    return yaml_expect(root->first, NODE_MAP, "keys and values", jam->diagnostics) ? root->first
                                                                                   : NULL;
}

static const char *guid_from(Jam *jam, const char *text) {
    char *guid = arena_strdup(jam->arena, text);
    for (char *at = guid; *at; at++) *at = g_ascii_tolower(*at);
    return guid;
}

const char *jam_meta_read(Jam *jam, int32_t file) {
    const YamlNode *root = yaml_read_cased(sources_at(jam->sources, file)->text,
                                           (Place){file, 1, 1}, jam->arena, jam->diagnostics);
    const char *guid = jam_field_text(jam, root, "guid");
    if (*guid) return guid_from(jam, guid);
    if (root)
        diagnose_warning(jam->diagnostics, (Place){file, 1, 1},
                         "this file has no guid, so nothing can refer to its asset");
    return NULL;
}

/* NULL if it is missing, empty or, after an error, of another kind. */
static const YamlNode *field(Jam *jam, const YamlNode *map, const char *key, NodeKind kind,
                             const char *wanted) {
    const YamlNode *member = yaml_member(map, key);
    if (!member || member->kind == NODE_EMPTY) return NULL;
    return yaml_expect(member, kind, wanted, jam->diagnostics) ? member : NULL;
}

const char *jam_field_text(Jam *jam, const YamlNode *map, const char *key) {
    const YamlNode *member = yaml_member(map, key);
    if (member && member->null_word) return member->null_word; /* Unity has no null */
    member = field(jam, map, key, NODE_TEXT, "text");
    return member ? member->text : "";
}

const YamlNode *jam_field_items(Jam *jam, const YamlNode *map, const char *key) {
    const YamlNode *list = field(jam, map, key, NODE_LIST, "a list");
    if (!list) return NULL;
    for (const YamlNode *item = list->first; item; item = item->next)
        if (!yaml_expect(item, NODE_MAP, "keys and values", jam->diagnostics)) return NULL;
    return list->first;
}

int jam_field_length(Jam *jam, const YamlNode *map, const char *key) {
    int length = 0;
    for (const YamlNode *item = jam_field_items(jam, map, key); item; item = item->next) length++;
    return length;
}

int jam_field_number(Jam *jam, const YamlNode *map, const char *key) {
    const YamlNode *member = field(jam, map, key, NODE_TEXT, "a whole number");
    gint64 number = 0;
    if (member && !g_ascii_string_to_signed(member->text, 10, INT32_MIN, INT32_MAX, &number, NULL))
        diagnose_error(jam->diagnostics, member->place, "%s must be a whole number, not \"%s\"",
                       member->key, member->text);
    return (int)number;
}

const char *jam_field_guid(Jam *jam, const YamlNode *map, const char *key) {
    const YamlNode *reference = field(jam, map, key, NODE_MAP, "a reference, such as {fileID: 0}");
    const char *id = jam_field_text(jam, reference, "fileid");
    const char *guid = jam_field_text(jam, reference, "guid");
    if (!*guid && (!*id || g_str_equal(id, "0"))) return NULL;
    /* A reference with no guid is to an object in the same file. Only the file's first object is
     * read. */
    return *guid ? guid_from(jam, guid) : arena_printf(jam->arena, "none (fileID %s)", id);
}

/* Unity leaves out the guid within a file, and names each object in its header: --- !u!114 &ID. */
bool jam_field_is_self(Jam *jam, const YamlNode *map, const char *key) {
    const YamlNode *reference = yaml_member(map, key);
    if (!reference || reference->kind != NODE_MAP || yaml_member(reference, "guid")) return false;
    const YamlNode *id = yaml_member(reference, "fileid");
    const char *line = sources_at(jam->sources, reference->place.file)->text;
    while (*line && !g_str_has_prefix(line, "---")) line = next_line(line);
    const char *anchor = line + strcspn(line, "&\r\n");
    if (*anchor != '&' || !id || id->kind != NODE_TEXT) return false;
    g_autofree char *own = g_strndup(anchor + 1, strcspn(anchor + 1, " \t\r\n"));
    return g_str_equal(own, id->text);
}
