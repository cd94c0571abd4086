/* The table of Yarn's built-in functions. */
#include "scenes/languages/yarn/types/builtins.h"

static const YarnBuiltin BUILTINS[] = {
    {"random", YARN_RANDOM, YARN_NUMBER, 0, {YARN_UNKNOWN}},
    {"dice", YARN_DICE, YARN_NUMBER, 1, {YARN_NUMBER}},
    {"random_range", YARN_RANDOM_RANGE, YARN_NUMBER, 2, {YARN_NUMBER, YARN_NUMBER}},
    {"random_range_float", YARN_RANDOM_RANGE_FLOAT, YARN_NUMBER, 2, {YARN_NUMBER, YARN_NUMBER}},
    {"round", YARN_ROUND, YARN_NUMBER, 1, {YARN_NUMBER}},
    {"round_places", YARN_ROUND_PLACES, YARN_NUMBER, 2, {YARN_NUMBER, YARN_NUMBER}},
    {"floor", YARN_FLOOR, YARN_NUMBER, 1, {YARN_NUMBER}},
    {"ceil", YARN_CEIL, YARN_NUMBER, 1, {YARN_NUMBER}},
    {"int", YARN_INT, YARN_NUMBER, 1, {YARN_NUMBER}},
    {"inc", YARN_INC, YARN_NUMBER, 1, {YARN_NUMBER}},
    {"dec", YARN_DEC, YARN_NUMBER, 1, {YARN_NUMBER}},
    {"decimal", YARN_DECIMAL, YARN_NUMBER, 1, {YARN_NUMBER}},
    {"min", YARN_MIN, YARN_NUMBER, 2, {YARN_NUMBER, YARN_NUMBER}},
    {"max", YARN_MAX, YARN_NUMBER, 2, {YARN_NUMBER, YARN_NUMBER}},
    {"string", YARN_TO_STRING, YARN_STRING, 1, {YARN_UNKNOWN}},
    {"format_invariant", YARN_TO_STRING, YARN_STRING, 1, {YARN_NUMBER}},
    {"number", YARN_TO_NUMBER, YARN_NUMBER, 1, {YARN_UNKNOWN}},
    {"bool", YARN_TO_BOOLEAN, YARN_BOOLEAN, 1, {YARN_UNKNOWN}},
    {"format", YARN_FORMAT, YARN_STRING, 2, {YARN_STRING, YARN_UNKNOWN}},
    {"visited", YARN_VISITED, YARN_BOOLEAN, 1, {YARN_STRING}},
    {"visited_count", YARN_VISITED_COUNT, YARN_NUMBER, 1, {YARN_STRING}},
    {"has_any_content", YARN_HAS_ANY_CONTENT, YARN_BOOLEAN, 1, {YARN_STRING}},
};

/* Before these versions a function of that name can only be the game's own. */
static const struct {
    const char *name;
    int since;
} LATER[] = {
    {"visited", YARN_2_2},  {"visited_count", YARN_2_2},      {"format_invariant", YARN_2_4},
    {"format", YARN_2_4_2}, {"random_range_float", YARN_2_5}, {"min", YARN_3_0},
    {"max", YARN_3_0},      {"has_any_content", YARN_3_0}};

const YarnBuiltin *yarn_builtin(const YarnProject *project, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(LATER); i++)
        if (project->versions.range.newest < LATER[i].since && g_str_equal(LATER[i].name, name))
            return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(BUILTINS); i++) {
        if (!g_str_equal(BUILTINS[i].name, name)) continue;
        for (const YarnFunction *own = project->functions; own; own = own->next)
            if (g_str_equal(own->name, name)) return NULL;
        return &BUILTINS[i];
    }
    return NULL;
}
