/* Reads a command's arguments, by the table of flags that also gives its help. */
#pragma once

#include "model/program/options.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    TAKES_NOTHING,
    TAKES_TEXT,   /* UTF-8 */
    TAKES_PATH,   /* any bytes */
    TAKES_NUMBER, /* a whole one: 20000, 20_000, 20,000 or 2e4 */
    TAKES_SHARE,  /* above 0 and below 1: 0.005 or 0.5% */
    TAKES_WORD,   /* one of `words`, read as its index */
} Takes;

typedef struct {
    const char *name;  /* without its dashes */
    const char *value; /* as help writes it: "FILE" */
    const char *help;
    Takes takes;
    char letter;
    bool repeats;     /* so an experiment file may give a list, or a mapping if `value` has an = */
    bool names_files; /* text in which each FILE.yaml is a path */
    uint64_t least, most;
    uint64_t usual; /* a number when the flag is not given. Help states it unless it is 0 */
    const char *const *words;
    const char *noun; /* what messages call one of the words, where `name` will not do */
} Flag;

typedef struct {
    const Flag *flag;
    const char *text;
    uint64_t number;
    Place place; /* of text, in the arguments' sources */
} Given;

typedef struct {
    GPtrArray *operands;    /* what is not a flag, in order */
    GArray *given;          /* of Given */
    Sources *sources;       /* for messages to quote */
    GStringChunk *strings;  /* that came from an experiment file */
    const char *experiment; /* the file that stood for the game, or NULL */
    GArray *origins;        /* of OptionPlace, for the flags that came from it */
} Arguments;

/* `words` and `flags` end with NULL, and must outlive the result. */
Arguments *arguments_read(char *const *words, const Flag *const *flags, GError **error);
void arguments_free(Arguments *arguments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arguments, arguments_free)

/* Checks a flag's text and puts it at that position among those given. `spelt` is its name in
 * messages. */
bool arguments_insert(Arguments *arguments, guint position, Given given, const char *spelt,
                      GError **error);

/* NULL past the last. */
const char *arguments_operand(const Arguments *arguments, unsigned index);
/* Respells an operand that is a path, as the values of flags already are. */
void arguments_take_as_path(Arguments *arguments, unsigned index);
bool arguments_have(const Arguments *arguments, const Flag *flag);

/* Of a flag that is given more than once, these two take the last. */
const char *arguments_text(const Arguments *arguments, const Flag *flag);
uint64_t arguments_number(const Arguments *arguments, const Flag *flag);
/* 0 if it is not given. */
double arguments_share(const Arguments *arguments, const Flag *flag);
/* Adds a copy of each. */
void arguments_collect(const Arguments *arguments, const Flag *flag, GPtrArray *texts);

/* Fails if both are given. */
bool arguments_exclude(const Arguments *arguments, const Flag *one, const Flag *other,
                       GError **error);

/* Fails if `path` is the flag's default and is a link, which may have come with someone's game. */
bool arguments_allow_output(const Arguments *arguments, const Flag *flag, const char *path,
                            GError **error);

/* The index of a word in a NULL-terminated list, in any case; or -1, with a suggestion or the list.
 * `what` is a noun, such as "topic". */
int word_among(const char *word, const char *const *words, const char *what, GError **error);
