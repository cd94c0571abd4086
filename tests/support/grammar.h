/* Random text from a grammar. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* "$X" is replaced by one of rule X's forms, which lie between bars. At the greatest depth only the
 * first `simple` are used. A form that starts with "!" can be banned. "`" is written as a bar,
 * "$$" as a dollar sign and "$#" as a number that has not come before. From "$(" new lines are
 * indented, and from "$[" they start with a bar, until "$)". */
typedef struct {
    char letter;
    int simple;
    const char *forms;
} Production;

typedef struct {
    const Production *rules;
    uint64_t seed;
    int depth; /* at which only simple forms are used */
    bool bans;
} Growing;

/* The caller frees it. */
char *grammar_grow(Growing growing, const char *form);
/* $GENERATED_GAMES, or else `usual`. */
uint64_t grammar_games_asked(uint64_t usual);
