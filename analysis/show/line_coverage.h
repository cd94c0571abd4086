/* A batch's counts by the files and lines of the script, for the report and for editors. */
#pragma once

#include "analysis/file/results.h"

/* A passage, response or variant. */
typedef struct {
    ItemKind kind;
    int32_t index; /* among the catalog's items of its kind */
    const Item *item;
    int32_t last_line; /* of those that its words run over */
    uint64_t games;    /* that read it, or were offered it */
} CoveredText;

typedef struct {
    int32_t line;
    uint64_t games; /* that read the most read text on it */
} CoveredLine;

typedef struct {
    const char *name;
    const Source *source; /* NULL if the results do not hold it */
    int32_t source_index; /* among the sources, if it has one */
    bool is_built_in;
    GArray *texts; /* of CoveredText, by line. Those that have none come first */
    GArray *lines; /* of CoveredLine, in order: those on which some text lies */
} CoveredFile;

/* An array of CoveredFile, which borrows from `results`: every stored source, and then any other
 * file in which the catalog places a scene or some text. */
GPtrArray *line_coverage(const Results *results);
