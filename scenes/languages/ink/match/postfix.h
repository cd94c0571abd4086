/* Tells whether an export is up to date with its source when no compiler is installed. Both are
 * put into one canonical form, and the forms are compared. The form is a string for each part of
 * the story, in the order written: prose without its white space, and code as postfix tokens. A
 * token is a tab, its text and a line end. A string value in code keeps its blanks, which code can
 * compare. */
#pragma once

#include "scenes/languages/ink/load/story.h"

#define POSTFIX_OPENING ""        /* the part before the first knot */
#define POSTFIX_GLOBAL "VAR %s"   /* the part that declares a global */
#define POSTFIX_BLOCK_END "}"     /* after an arm, an alternative or a choice's body */
#define POSTFIX_TUNNEL "->"       /* after a tunnel's target */
#define POSTFIX_ASSIGN "="        /* after the value and the variable's name */
#define POSTFIX_SPACE_OR_NOT '\r' /* in a source's string, where the compilers differ */
#define POSTFIX_QUOTE "\""        /* before and after a string value */

typedef struct {
    const char *name; /* "knot", "knot.stitch", or one of the above */
    Place place;
    GString *form;
} PostfixPart;

static inline void postfix_token(GString *form, const char *token) {
    g_string_append_printf(form, "\t%s\n", token);
}

/* A tab would start a token, so a string's own is written as a form feed. */
static inline void postfix_character(GString *form, char character, bool in_string) {
    if (!g_ascii_isspace(character) || (in_string && character == ' '))
        g_string_append_c(form, character);
    else if (in_string && character == '\t')
        g_string_append_c(form, '\f');
}

/* Two floats have one token only if they are equal in the 32 bits that play uses. */
void postfix_number(GString *form, double number, bool is_float);

static inline void postfix_truth(GString *form, bool truth) {
    postfix_token(form, truth ? "true" : "false");
}

/* The PostfixParts of the source whose first file is `main`, with their names in the arena. What
 * cannot be read as ink is kept as prose, and so matches no compiled story. Without
 * `has_truths`, true and false are written as 1 and 0, as compilers before ink 1.0 wrote them. */
GPtrArray *postfix_of_source(const Sources *sources, int32_t main, bool has_truths, Arena *arena);

/* The first part of the source that the story does not have just as written, or NOWHERE. The story
 * must have been through ink_locate, which names its choices. */
Place ink_first_mismatch(const InkStory *story, const Sources *sources, int32_t main);
