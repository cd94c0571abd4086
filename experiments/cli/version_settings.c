/* Lists what either version was given with --set, and finds the value that it has in the other by
 * reading that version's own manifest and scripts. */
#include "experiments/cli/version_settings.h"

#include "model/util/text.h"
#include "scenes/manifest/current_setting.h"

#include <string.h>

static char *name_in(const char *set) { return g_strstrip(g_strndup(set, strcspn(set, "="))); }

/* Holds no keys and no text if the version's sources were not kept. */
static CurrentSetting look_up(const Version *version, const char *name, Arena *arena) {
    Sources *sources = version->content ? version->content->sources : version->results->sources;
    return sources ? current_setting_of(name, sources, version->results->options, arena)
                   : (CurrentSetting){0};
}

/* One setting has several names, such as fare and params.fare. This is the same for them all. */
static const char *full_name(const Version *version, const char *name, Arena *arena) {
    CurrentSetting setting = look_up(version, name, arena);
    g_autoptr(GString) path = g_string_new(setting.keys[0] ? "" : name);
    for (const char **key = setting.keys; *key; key++) g_string_append_printf(path, "%s.", *key);
    g_autofree char *folded = text_fold(path->str);
    return arena_strdup(arena, folded);
}

static const char *own_value(const Version *version, const char *name, Arena *arena) {
    /* A game's length may be a range, of which the manifest's entry is only the low end. */
    if (!g_ascii_strcasecmp(name, "calendar.years") || !g_ascii_strcasecmp(name, "calendar.turns"))
        return version->results->catalog->length;
    return look_up(version, name, arena).text;
}

GArray *version_settings_changed(const Version *old, const Version *new, Arena *arena) {
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(SettingChange));
    g_autoptr(GPtrArray) full_names = g_ptr_array_new();
    const Version *namer = new->content || new->results->sources ? new : old;
    for (int is_new = 0; is_new < 2; is_new++) {
        const GPtrArray *sets = (is_new ? new : old)->results->options->set;
        for (guint i = 0; i < sets->len; i++) {
            const char *equals = strchr(sets->pdata[i], '=');
            if (!equals) continue;
            g_autofree char *name = name_in(sets->pdata[i]),
                            *value = g_strstrip(g_strdup(equals + 1));
            const char *full = full_name(namer, name, arena);
            guint at = full_names->len;
            if (!g_ptr_array_find_with_equal_func(full_names, full, g_str_equal, &at)) {
                SettingChange first = {.name = arena_strdup(arena, name)};
                at = changes->len;
                g_ptr_array_add(full_names, (char *)full);
                g_array_append_val(changes, first);
            }
            SettingChange *change = &g_array_index(changes, SettingChange, at);
            *(is_new ? &change->new : &change->old) = arena_strdup(arena, value);
        }
    }
    for (guint i = changes->len; i-- > 0;) {
        SettingChange *change = &g_array_index(changes, SettingChange, i);
        if (!change->old) change->old = own_value(old, change->name, arena);
        if (!change->new) change->new = own_value(new, change->name, arena);
        if (g_strcmp0(change->old, change->new) == 0) g_array_remove_index(changes, i);
    }
    return changes;
}
