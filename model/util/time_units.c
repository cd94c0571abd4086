/* Looks for a unit of time in a name, which it splits at punctuation, digits and capitals. */
#include "model/util/time_units.h"

#include <glib.h>

const char *time_unit_in(const char *name) {
    static const char *const UNITS[] = {"minute", "hour", "day",   "week",    "month", "season",
                                        "year",   "turn", "round", "chapter", "act"};
    g_auto(GStrv) words = g_regex_split_simple("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])", name, 0, 0);
    for (char **word = words; *word; word++)
        for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++) {
            g_autofree char *many = g_strconcat(UNITS[i], "s", NULL);
            if (!g_ascii_strcasecmp(*word, UNITS[i]) || !g_ascii_strcasecmp(*word, many))
                return UNITS[i];
        }
    return NULL;
}
