/* The functions that every Yarn game has, and their types. */
#pragma once

#include "scenes/languages/yarn/read/project.h"

typedef enum {
    YARN_RANDOM,
    YARN_DICE,
    YARN_RANDOM_RANGE,
    YARN_RANDOM_RANGE_FLOAT,
    YARN_ROUND,
    YARN_ROUND_PLACES,
    YARN_FLOOR,
    YARN_CEIL,
    YARN_INT,
    YARN_INC,
    YARN_DEC,
    YARN_DECIMAL,
    YARN_MIN,
    YARN_MAX,
    YARN_TO_STRING,
    YARN_TO_NUMBER,
    YARN_TO_BOOLEAN,
    YARN_FORMAT,
    YARN_VISITED,
    YARN_VISITED_COUNT,
    YARN_HAS_ANY_CONTENT,
} YarnBuiltinKind;

enum { YARN_MOST_BUILTIN_ARGUMENTS = 2 };

typedef struct {
    const char *name;
    YarnBuiltinKind kind;
    YarnType gives;
    int count;
    YarnType takes[YARN_MOST_BUILTIN_ARGUMENTS]; /* YARN_UNKNOWN for any type */
} YarnBuiltin;

/* NULL if the game's version has none of that name, or the checked project has its own in its
 * place. */
const YarnBuiltin *yarn_builtin(const YarnProject *project, const char *name);
