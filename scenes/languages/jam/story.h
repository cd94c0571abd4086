/* A story in the jam language as it is read from scripts and Unity assets, before jam.c turns it
 * into an AST. A sequence is a run of spoken lines, and transitions lead from one sequence to
 * the next. Everything lives in the arena. */
#pragma once

#include "model/util/yaml.h"

#define JAM_SCRIPT ".narrative.txt"
#define JAM_ASSET ".asset"
#define JAM_META ".meta"
#define JAM_NARRATOR "Narrator"

enum { JAM_UNKNOWN = -1 }; /* a mark that a line lacks, or a count that no file gives */

typedef enum { ASSET_OTHER, ASSET_SEQUENCE, ASSET_CHARACTER, ASSET_VARIABLES } AssetKind;

typedef enum { CUE_POSE, CUE_SECOND_POSE, CUE_SOUND, CUE_MUSIC, CUE_EFFECT, CUE_COUNT } Cue;

typedef struct {
    const char *noun;
    const char *prefix;       /* in a script; NULL for poses */
    const char *flag, *index; /* keys of a compiled line, in lower case */
    const char *list;         /* the key of the sequence's list that it indexes; NULL for poses */
} CueForm;

extern const CueForm JAM_CUES[CUE_COUNT];

typedef struct {
    const char *name;
    int poses;         /* or JAM_UNKNOWN */
    bool first_person; /* narrates whatever line they are first in */
} Character;

typedef struct JamLine {
    Place place;
    const Character *stage[2]; /* whose poses the line sets; either may be NULL */
    const char *speaker;       /* NULL if the character is missing */
    const char *text;
    int cues[CUE_COUNT];
    const char *delay; /* in seconds, as written; or NULL */
    struct JamLine *next;
} JamLine;

typedef struct Sequence Sequence;

/* A link from one sequence to another. */
typedef struct Transition {
    Place place;
    const char *label; /* of a choice */
    const char *guid;  /* NULL for a null reference, and in the manifest's links */
    Sequence *to;      /* NULL for a null or dangling reference */
    int weight;        /* among the manifest's links */
    struct Transition *next;
} Transition;

struct Sequence {
    const char *name;
    Place place;
    const YamlNode *asset; /* NULL for a script on its own */
    JamLine *lines;
    Transition *choices, *onward, *links; /* each is taken only where those before it are absent */
    bool is_entry;
};

typedef struct {
    const Sources *sources;
    Arena *arena;
    Diagnostics *diagnostics;
    GPtrArray *sequences;
    GHashTable *named;   /* sequences, by folded name */
    GHashTable *cast;    /* characters, by folded name */
    bool cast_is_listed; /* in the manifest, and not only found among the assets */
    GHashTable *sequence_guids, *character_guids;
    GHashTable *fixed, *changing; /* variables' values: the tables', and the manifest's */
    GHashTable *warned;           /* variables and guids that have been warned of */
} Jam;

/* unity.c */
/* Goes by the keys alone, so the start of a file is enough. */
AssetKind jam_asset_kind(const char *text);
/* The members of the file's MonoBehaviour, or NULL after an error. */
const YamlNode *jam_asset_read(Jam *jam, int32_t file);
/* The guid in a .meta file, or NULL after a warning. */
const char *jam_meta_read(Jam *jam, int32_t file);
/* These take a missing or empty member as Unity does: "", no items, 0 and null. */
const char *jam_field_text(Jam *jam, const YamlNode *map, const char *key);
const YamlNode *jam_field_items(Jam *jam, const YamlNode *map, const char *key);
int jam_field_length(Jam *jam, const YamlNode *map, const char *key);
int jam_field_number(Jam *jam, const YamlNode *map, const char *key);
const char *jam_field_guid(Jam *jam, const YamlNode *map, const char *key);
/* Whether the member is a reference to the asset that it is in. */
bool jam_field_is_self(Jam *jam, const YamlNode *map, const char *key);

/* assets.c */
/* Takes the scripts, assets and .meta files, and leaves every sequence named and joined up. */
void jam_read_files(Jam *jam, const int32_t *files, int count);
void jam_add_character(Jam *jam, const Character *character);
Sequence *jam_sequence_named(const Jam *jam, const char *name);

/* script.c */
JamLine *jam_line_new(Jam *jam, Place place);
/* Mistakes go to `diagnostics`, with lines counted from the start of the text. */
JamLine *jam_parse_script(Jam *jam, const char *text, int32_t file, Diagnostics *diagnostics);
/* Takes every /dN out of the text, and gives the first N or NULL. */
const char *jam_take_delay(Jam *jam, char *text);

/* compiled.c */
/* Reads the lines that the game plays, and warns if the asset's script says otherwise. */
JamLine *jam_read_compiled(Jam *jam, const Sequence *sequence);

/* variables.c */
/* The text as the player sees it. The tables have had their turn at text that is `compiled`. */
const char *jam_fill(Jam *jam, const char *text, Place place, bool compiled);
/* Whether some values of the variables in `written` make it `compiled`. */
bool jam_could_become(const char *written, const char *compiled);

/* section.c */
/* Characters and variables come before the files are read, and links after. */
void jam_read_declarations(Jam *jam, const YamlNode *section);
void jam_read_links(Jam *jam, const YamlNode *section);

/* entries.c */
/* Marks the fewest sequences from which the links lead to all, and gives their number. */
int jam_mark_entries(Jam *jam);
/* Whether another sequence leads back to one so marked, which makes the choice of it a guess. */
bool jam_starts_in_circle(const Jam *jam);
