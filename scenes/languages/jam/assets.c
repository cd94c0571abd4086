/* Reads a jam game's files into characters, variables and sequences, and resolves the references
 * between Unity assets by their guids. */
#include "scenes/languages/jam/story.h"

#include "model/util/text.h"

#include <string.h>

typedef struct {
    GHashTable *metas;  /* one more than each .meta's file, by its asset's folded name */
    GHashTable *owners; /* assets' names, by guid */
} Guids;

static const char *file_name(const Jam *jam, int32_t file) {
    return sources_at(jam->sources, file)->name;
}

static char *without(Jam *jam, const char *name, const char *ending) {
    return arena_strndup(jam->arena, name, strlen(name) - strlen(ending));
}

static char *folded(Jam *jam, const char *name) {
    g_autofree char *key = text_fold(name);
    return arena_strdup(jam->arena, key);
}

static const char *stem(Jam *jam, int32_t file, const char *ending) {
    const char *name = without(jam, file_name(jam, file), ending), *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

static void register_guid(Jam *jam, Guids *guids, Place place, GHashTable *table, void *asset) {
    const char *name = file_name(jam, place.file);
    int32_t meta = GPOINTER_TO_INT(g_hash_table_lookup(guids->metas, folded(jam, name))) - 1;
    if (meta < 0) {
        diagnose_warning(jam->diagnostics, place,
                         "this asset's .meta file was not found, so nothing can refer to it");
        diagnose_hint(jam->diagnostics, "name a folder that has both, rather than one file");
        return;
    }
    const char *guid = jam_meta_read(jam, meta);
    if (!guid) return;
    const char *owner = g_hash_table_lookup(guids->owners, guid);
    if (owner) {
        diagnose_error(jam->diagnostics, (Place){meta, 0, 0}, "\"%s\" has the same guid, %s", owner,
                       guid);
        diagnose_hint(jam->diagnostics,
                      "remove the copy's .meta file, and Unity will make another");
        return;
    }
    g_hash_table_insert(guids->owners, (gpointer)guid, (gpointer)name);
    g_hash_table_insert(table, (gpointer)guid, asset);
}

void jam_add_character(Jam *jam, const Character *character) {
    char *key = folded(jam, character->name);
    const Character *namesake = g_hash_table_lookup(jam->cast, key);
    /* When two characters share a name, we cannot know which Unity finds first, so a pose that
     * either has is accepted. */
    if (!namesake || namesake->poses < character->poses)
        g_hash_table_insert(jam->cast, key, (gpointer)character);
}

static Character *read_character(Jam *jam, const YamlNode *asset) {
    Character *character = ARENA_NEW(jam->arena, Character);
    character->name = g_strstrip(arena_strdup(jam->arena, jam_field_text(jam, asset, "_name")));
    character->poses = jam_field_length(jam, asset, "_poses");
    character->first_person = jam_field_number(jam, asset, "_isfirstperson");
    jam_add_character(jam, character);
    return character;
}

static void read_variables(Jam *jam, const YamlNode *asset) {
    for (const YamlNode *row = jam_field_items(jam, asset, "_variables"); row; row = row->next) {
        const char *key = jam_field_text(jam, row, "_key");
        const char *value = jam_field_text(jam, row, "_value");
        if (*key && !g_hash_table_contains(jam->fixed, key))
            g_hash_table_insert(jam->fixed, (gpointer)key, (gpointer)value);
    }
}

static Sequence *add_sequence(Jam *jam, const char *name, Place place, const YamlNode *asset) {
    Sequence *sequence = ARENA_NEW(jam->arena, Sequence);
    *sequence = (Sequence){.name = name, .place = place, .asset = asset};
    g_ptr_array_add(jam->sequences, sequence);
    return sequence;
}

static void read_asset(Jam *jam, Guids *guids, int32_t file) {
    AssetKind kind = jam_asset_kind(sources_at(jam->sources, file)->text);
    const YamlNode *asset = kind == ASSET_OTHER ? NULL : jam_asset_read(jam, file);
    if (!asset) return;
    const char *name = jam_field_text(jam, asset, "m_name");
    Place place = *name ? yaml_member(asset, "m_name")->place : asset->key_place;
    if (kind == ASSET_VARIABLES)
        read_variables(jam, asset);
    else if (kind == ASSET_CHARACTER)
        register_guid(jam, guids, place, jam->character_guids, read_character(jam, asset));
    else
        register_guid(jam, guids, place, jam->sequence_guids,
                      add_sequence(jam, *name ? name : stem(jam, file, JAM_ASSET), place, asset));
}

/* Unity lets sequences share a name. Those that do go by their paths: with no ending if that is
 * enough, and else in full. */
static void rename_namesakes(Jam *jam, bool in_full) {
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < jam->sequences->len; i++) {
        char *key = folded(jam, ((Sequence *)jam->sequences->pdata[i])->name);
        g_hash_table_insert(shared, key, GINT_TO_POINTER(g_hash_table_contains(shared, key)));
    }
    for (guint i = 0; i < jam->sequences->len; i++) {
        Sequence *sequence = jam->sequences->pdata[i];
        if (!g_hash_table_lookup(shared, folded(jam, sequence->name))) continue;
        const char *ending = sequence->asset ? JAM_ASSET : JAM_SCRIPT;
        sequence->name = without(jam, file_name(jam, sequence->place.file), in_full ? "" : ending);
    }
}

Sequence *jam_sequence_named(const Jam *jam, const char *name) {
    g_autofree char *key = text_fold(name);
    return g_hash_table_lookup(jam->named, key);
}

static Transition *read_way(Jam *jam, Sequence *from, const YamlNode *map, const char *key,
                            const char *what) {
    const YamlNode *reference = yaml_member(map, key);
    Transition *way = ARENA_NEW(jam->arena, Transition);
    way->place = reference ? reference->place : map->place;
    way->guid = jam_field_guid(jam, map, key);
    way->to = way->guid ? g_hash_table_lookup(jam->sequence_guids, way->guid) : NULL;
    if (jam_field_is_self(jam, map, key)) way->to = from;
    if (way->guid && !way->to) {
        diagnose_warning(jam->diagnostics, way->place,
                         "%s leads to a missing sequence: none has the guid %s", what, way->guid);
        diagnose_hint(jam->diagnostics, "its .asset and .meta files must be in the game's folder");
    }
    return way;
}

static void read_ways(Jam *jam, Sequence *sequence) {
    Transition **tail = &sequence->choices;
    for (const YamlNode *choice = jam_field_items(jam, sequence->asset, "_choices"); choice;
         choice = choice->next) {
        const char *label = jam_field_text(jam, choice, "_choicetext");
        g_autofree char *what = g_strdup_printf("the choice \"%s\"", label);
        Transition *way = *tail = read_way(jam, sequence, choice, "_narrativeresponse", what);
        if (!way->guid)
            diagnose_warning(jam->diagnostics, way->place,
                             "%s leads to no sequence, so it hands control back to the game", what);
        way->label = label;
        way->place = *label ? yaml_member(choice, "_choicetext")->place : choice->place;
        tail = &way->next;
    }
    g_autofree char *what = g_strdup_printf("\"%s\"", sequence->name);
    Transition *onward = read_way(jam, sequence, sequence->asset, "_nextsequence", what);
    if (onward->guid) sequence->onward = onward;
}

void jam_read_files(Jam *jam, const int32_t *files, int count) {
    g_autoptr(GHashTable) metas = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    Guids guids = {metas, owners};
    for (int i = 0; i < count; i++) {
        const char *name = file_name(jam, files[i]);
        if (text_ends_in(name, JAM_META))
            g_hash_table_insert(metas, folded(jam, without(jam, name, JAM_META)),
                                GINT_TO_POINTER(files[i] + 1));
    }
    int errors = jam->diagnostics->errors;
    for (int i = 0; i < count; i++) {
        const char *name = file_name(jam, files[i]);
        if (text_ends_in(name, JAM_ASSET)) read_asset(jam, &guids, files[i]);
        if (text_ends_in(name, JAM_SCRIPT))
            add_sequence(jam, stem(jam, files[i], JAM_SCRIPT), (Place){files[i], 1, 1}, NULL);
    }
    /* Every reference to an asset that could not be read would seem to dangle. */
    bool all_read = jam->diagnostics->errors == errors;
    rename_namesakes(jam, false);
    rename_namesakes(jam, true);
    for (guint i = 0; i < jam->sequences->len; i++) {
        Sequence *sequence = jam->sequences->pdata[i];
        int32_t file = sequence->place.file;
        g_hash_table_insert(jam->named, folded(jam, sequence->name), sequence);
        if (!sequence->asset) {
            sequence->lines =
                jam_parse_script(jam, sources_at(jam->sources, file)->text, file, jam->diagnostics);
        } else if (all_read) {
            sequence->lines = jam_read_compiled(jam, sequence);
            read_ways(jam, sequence);
        }
    }
}
