/* The versions of Yarn Spinner that a game may ship with, as a range. Each piece of evidence
 * narrows it, and wherever versions play a script differently the range is asked which way to go.
 */
#pragma once

#include "scenes/ast/ast.h"

/* A version is one number, so that 2.4.2 is 20402. These are where the rules changed. */
enum {
    YARN_2_0 = 20000,
    YARN_2_2 = 20200,
    YARN_2_3 = 20300,
    YARN_2_4 = 20400,
    YARN_2_4_2 = 20402,
    YARN_2_5 = 20500,
    YARN_3_0 = 30000,
    YARN_3_1 = 30100,
    YARN_LATEST = 39999,
};

typedef struct {
    int oldest, newest; /* both are included */
} YarnRange;

typedef struct {
    YarnRange range;
    const char *evidence; /* what first narrowed the range, for messages; or NULL */
    bool is_rust;         /* the port to Rust, which has arithmetic of its own */
} YarnVersions;

/* Reads 2, 2.4 or 2.4.2 as every version that starts so. False unless it is of Yarn 2 or 3. */
bool yarn_range_named(const char *text, YarnRange *range);
/* Evidence is given from the strongest down, so any that contradicts the range is passed over. */
void yarn_narrow(YarnVersions *versions, YarnRange range, const char *evidence);
/* What the manifest, the engine's files and the project file say. `file_version` is the last one's,
 * or 0. */
YarnVersions yarn_versions_known(Ast *ast, int file_version);
/* Such as "Yarn Spinner 2.3 to 2.5, going by the project file". Some evidence must be at hand. */
const char *yarn_versions_words(const Ast *ast, const YarnVersions *versions);

/* Whether the rule that came with that version holds. If the range cannot tell, there is a warning,
 * in which `before` ends the sentence "before Yarn Spinner 3, ...", and the answer is true. */
bool yarn_since(const Ast *ast, const YarnVersions *versions, int version, Place place,
                const char *before);
void yarn_hint_version(const Ast *ast);
