/* Content that is built into the program: scenes/games, scenes/starter and scenes/worlds. */
#pragma once

typedef struct {
    const char *name; /* relative to scenes/, as in "worlds/clan/game.yaml" */
    const char *text;
} EmbeddedFile;

/* In order of name, and ending with a NULL name. The Makefile generates it. */
extern const EmbeddedFile EMBEDDED_FILES[];
