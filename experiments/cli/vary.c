/* Parses the flags that name the settings for `sweep` and `tune` to vary. */
#include "experiments/cli/vary.h"

const Flag FLAG_VARY = {"vary", "K=A,B,C", "A setting and its values, or K=LOW..HIGH; repeatable",
                        .takes = TAKES_TEXT, .repeats = true};

LineCursor flag_phrase(const Arguments *arguments, const Given *given, Diagnostics *diagnostics) {
    return (LineCursor){given->text, given->text, given->place, arguments->sources, diagnostics};
}

GArray *vary_settings(const Arguments *arguments, const Flag *vary, const Options *options,
                      Arena *arena, Diagnostics *diagnostics) {
    GArray *settings = g_array_new(FALSE, FALSE, sizeof(Setting));
    for (guint i = 0; i < arguments->given->len; i++) {
        const Given *given = &g_array_index(arguments->given, Given, i);
        if (given->flag != vary) continue;
        LineCursor phrase = flag_phrase(arguments, given, diagnostics);
        Setting setting;
        if (setting_read(&setting, &phrase, arena)) g_array_append_val(settings, setting);
    }
    settings_check((const Setting *)settings->data, (int32_t)settings->len, options, diagnostics);
    return settings;
}
