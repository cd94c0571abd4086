/* Finds the other programs that sagasim starts, and says how to get one that is missing. */
#pragma once

#include <glib.h>

typedef enum { TOOL_GNUPLOT, TOOL_DOT, TOOL_GIT, TOOL_INK } ToolKind;

typedef struct {
    const char *name; /* such as "inklecate" or "inkjs-compiler" */
    char *program;    /* its full path */
    char *script;     /* the first argument, if the program is Node.js; or NULL */
} Tool;

/* Looks on the PATH and then where installers put it. NULL if it is in neither. */
Tool *tool_find(ToolKind kind);
void tool_free(Tool *tool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tool, tool_free)

/* The full path of any program on the PATH, which the caller frees; or NULL. */
char *tool_on_path(const char *name);

/* The words that start it with these arguments, which end in NULL. The caller frees them. */
GStrv tool_command(const Tool *tool, const char *const *arguments);

/* What to do on this system, as a clause such as "run `brew install gnuplot`". */
const char *tool_how_to_get(ToolKind kind);
