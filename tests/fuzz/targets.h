/* What is fuzzed. An input is a game's files, each after a line "==> NAME <==", as `tail -n +1 *`
 * prints them. Nothing here needs libFuzzer, so the ordinary tests run it too. */
#pragma once

#include "tests/support/agreement.h"

typedef struct {
    const char *name;
    const char *file;       /* what text with no name before it is called */
    const char *endings[4]; /* of the files that it takes, besides game.yaml */
    /* For a target that plays no game: checks one of its files. It answers as fuzz_fault does. */
    char *(*check)(const Sources *sources, int32_t file, Totals *totals);
} FuzzTarget;

/* Ends with a NULL name. */
extern const FuzzTarget FUZZ_TARGETS[];
/* NULL if there is none. */
const FuzzTarget *fuzz_target(const char *name);
bool fuzz_is_own_file(const FuzzTarget *target, const char *name);

/* Reads, compiles and plays. NULL if all is well; otherwise a message to be freed. */
char *fuzz_fault(const FuzzTarget *target, const char *bytes, size_t size, Totals *totals);

/* The check of the target `javascript`: each {! block !} of the file, or else all of it. */
char *javascript_fault(const Sources *sources, int32_t file, Totals *totals);

enum { FUZZ_MOST_BYTES = 8192 };
/* Inputs made of the repository's games and stories, from the present folder. */
GPtrArray *fuzz_seeds(const FuzzTarget *target);
