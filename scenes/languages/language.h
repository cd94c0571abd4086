/* The table of languages, and what each language's reader must provide. To add a language, give
 * it a folder here and a row in language.c. */
#pragma once

#include "scenes/ast/ast.h"

/* What a language says of a file that has one of its endings. */
typedef enum {
    CLAIM_NONE,      /* another program's file: passed over in silence, and not stored */
    CLAIM_DOUBTFUL,  /* looks like a script, but cannot be one: left out with a warning */
    CLAIM_SCRIPT,    /* part of the game */
    CLAIM_SUPPORT,   /* part of the game only if the language has a CLAIM_SCRIPT there */
    CLAIM_COMPANION, /* part of the game only if the file named as it is, less its last ending, is
                      */
} Claim;

enum { CLAIM_HEAD_BYTES = 1 << 20, LANGUAGE_ENDINGS = 4 };

typedef struct {
    const char *name, *path; /* as in a Source */
} FoundFile;

/* The files that a language has claimed in one game, not yet read. */
typedef struct {
    const FoundFile *files;
    guint count;
    const char *folder;      /* the game's, or that of the one file named */
    bool is_named;           /* there is one, which the user gave as the game */
    const YamlNode *section; /* the language's part of game.yaml, or NULL */
    Sources *sources;
    Diagnostics *diagnostics;
} FoundFiles;

struct HostSurvey;

typedef struct {
    const char *name;                          /* for messages */
    const char *section;                       /* its key in the manifest, or NULL */
    const char *endings[LANGUAGE_ENDINGS + 1]; /* in lower case */
    const char *world;                         /* extended where there is no manifest, or NULL */
    /* Whether a file with one of the endings is the language's; NULL if all are. `name` is in lower
     * case. `head` is the file's first bytes, less any byte-order mark and NUL bytes: it need not
     * be UTF-8, and its line ends are as saved. A file that the user names is not asked about. */
    Claim (*claims)(const char *name, const char *head);
    /* Called once, if the game has any of its files. */
    void (*read)(Ast *ast);
    /* Whether the folder at that path is an engine's cache, not worth searching; may be NULL. */
    bool (*skips)(const char *path);
    /* The folder to search, where the path that the user named stands for a whole game of the
     * language; else NULL. The caller frees it. May be NULL. */
    char *(*home)(const char *path);
    /* Reads the files that the game needs into the sources; NULL if that is all of them. */
    void (*gather)(const FoundFiles *claimed);
    /* A game's own engine runs it, and so can start its scenes and write its variables. Where
     * that differs from game to game, the reader sets the Ast's `has_host`. */
    bool has_host;
    bool has_main_file; /* the first that it gathers, from which the story starts */
    /* Reads any other files that the language's section names, in the game's folder; may be NULL.
     */
    void (*supplement)(const YamlNode *section, const char *folder, Sources *sources,
                       Diagnostics *diagnostics);
    /* Adds what a draft manifest needs (scenes/draft/survey.h); may be NULL. */
    void (*survey)(Ast *ast, struct HostSurvey *survey);
} Language;

/* Ends with a NULL name. */
extern const Language LANGUAGES[];

/* By the file's ending, in any case; or NULL. `stem_length`, if given, gets what comes before it.
 */
const Language *language_of(const char *file_name, size_t *stem_length);
bool language_is_used(const Language *language, const Sources *sources);
/* Whether any language takes the folder for an engine's cache. */
bool languages_skip(const char *folder);
/* The world for a game with no manifest: that of its languages, if they agree on one. */
const char *languages_world(const Sources *sources);
/* The name of the file that the game's story starts from, where its language picks one file among
 * those at hand; or NULL. */
const char *languages_story(const Sources *sources);
/* Has each language read its files into the AST. */
void languages_read(Ast *ast);
/* Has each language survey its files. False if the game has one that cannot. */
bool languages_survey(Ast *ast, struct HostSurvey *survey);
