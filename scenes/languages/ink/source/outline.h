/* A line scanner for ink source. It is not a parser: it finds only a story's included files, the
 * headers of its knots and stitches, and the words under each header. */
#pragma once

#include "model/util/arena.h"
#include "model/util/diagnostics.h"

typedef struct {
    const char *name; /* of the file, with forward slashes */
    Place place;
} InkInclude;

/* Where the name that starts here ends; `at` itself if none does. */
const char *ink_skip_name(const char *at);
/* The text's lines, with a space for each character of a comment so that columns stay true. Ink
 * takes comments out before it reads anything else, even from strings. */
GPtrArray *ink_lines(const char *text, Arena *arena);

/* Of InkInclude, whose names are in the arena. */
GArray *ink_includes(const Sources *sources, int32_t file, Arena *arena);
/* The name among the sources of what the story whose first file is `main` includes so. */
const char *ink_included_name(const char *main, const char *include, Arena *arena);
/* The files by their names without case, as on the systems that most stories are written on. */
GHashTable *ink_files_by_name(const Sources *sources);
/* Its index, or -1. */
int32_t ink_file_named(GHashTable *files, const char *name);

/* A word, a divert with its target's last name, or the bullets of a choice. */
typedef struct {
    const char *text;
    Place place;
    const char *label; /* a choice's, or NULL */
    bool is_logic;     /* its line has code in it */
} InkToken;

#define INK_BULLET "*"

/* Adds the tokens of a text that starts at that place. One that repeats the last is left out, since
 * `x += 1` and `x = x + 1` compile alike. */
void ink_tokenize(const char *text, Place place, Arena *arena, GArray *tokens);

typedef struct {
    const char *name; /* "knot", "knot.stitch", or "" for what is outside them */
    Place place;
    bool is_function;
    GArray *tokens;
} InkSection;

typedef struct {
    GPtrArray *sections;      /* in the order written */
    GHashTable *by_name;      /* InkSection */
    GHashTable *declarations; /* the InkToken of each global's name */
} InkOutline;

/* Of the story whose first file is `main`. Included files that are not at hand are passed over. */
InkOutline ink_outline(const Sources *sources, int32_t main, Arena *arena);
void ink_outline_clear(InkOutline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InkOutline, ink_outline_clear)
