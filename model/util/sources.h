/* The text of a game, held in memory. A game is compiled from this and never from the disk, so one
 * stored in a results file compiles the same way as one in a folder. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SOURCE_GAME,     /* the designer's own file */
    SOURCE_WORLD,    /* a file of a built-in world; stored with results like the others */
    SOURCE_ARGUMENT, /* text from an option, here so that messages can quote it; never stored */
    SOURCE_CHOOSER,  /* a chooser's file: stored, but no part of the content */
} SourceKind;

typedef struct {
    SourceKind kind;
    char
        /* Relative to the game, with forward slashes: "scenes/moot.osl", "clan:game.yaml". */
        *name;
    char *path;          /* as messages print it */
    char *text;          /* valid UTF-8, with no byte-order mark, and lines that end in \n alone */
    GArray *line_starts; /* made when a line is first asked for */
    /* NULL, or a static text that the digest reads instead (scenes/worlds/digested/README.md). */
    const char *digested_text;
} Source;

typedef struct {
    GPtrArray *files; /* of Source */
    char *title;      /* what the game is called where it does not say; or NULL */
    bool closed;      /* they came from a results file, so nothing may be added from the disk */
} Sources;

/* Lines and columns count from 1, columns in characters. Line 0 means the whole file. */
typedef struct {
    int32_t file; /* index into Sources, or -1 for no file at all */
    int32_t line, column;
} Place;

#define NOWHERE ((Place){-1, 0, 0})

Sources *sources_new(void);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

/* Copies the strings, and returns the new file's index. */
int32_t sources_add(Sources *sources, SourceKind kind, const char *name, const char *path,
                    const char *text);
int32_t sources_count(const Sources *sources);
Source *sources_at(const Sources *sources, int32_t file);
/* The index of the stored file with that name, or -1. */
int32_t sources_find(const Sources *sources, const char *name);

/* Whether a rule applies that results stored before it must replay without. A game that is read
 * from the disk gains an empty file named `mark`, which is stored with its others; stored sources
 * either have that file or do not. */
bool sources_mark(Sources *sources, const char *mark);

/* A copy of one line without its end, or NULL if there is no such line. */
char *sources_line(const Sources *sources, Place place);

/* SHA-256, in hex, of the names and text of the content's files. The caller frees it. */
char *sources_digest(const Sources *sources);
/* The same for the chooser's files, or an empty string if there are none. */
char *sources_chooser_digest(const Sources *sources);
