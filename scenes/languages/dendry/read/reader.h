/* What the parts of the reader share. Every part works on slices of one copy of a file's text, so
 * that the place of anything can be had from its address. */
#pragma once

#include "scenes/languages/dendry/read/game.h"

typedef struct {
    const char *start, *end; /* both NULL for one that is absent */
} DrySlice;

/* For "%.*s". A message quotes no more than the start of a long slice. */
#define DRY_QUOTE(slice) dry_quoted_length(slice), (slice).start

typedef struct DryProperty {
    const char *name; /* in lower case with hyphens, however it was written */
    const char *at;   /* where the name was written */
    DrySlice value;
    struct DryProperty *next;
} DryProperty;

/* An option as written. Its title, if it has one, is among its properties. */
typedef struct DryWrittenOption {
    DrySlice id; /* with its @ or # */
    DryProperty *properties;
    struct DryWrittenOption *next;
} DryWrittenOption;

/* The top of a file, or one of its sections. */
typedef struct DrySection {
    DrySlice id; /* absent for the top */
    DryProperty *properties;
    DrySlice text;
    DryWrittenOption *options;
    DryScene *scene;
    struct DrySection *next;
} DrySection;

typedef struct {
    int32_t index;
    const char *id;
    char *text; /* a copy, in which the comments among a scene's text become spaces */
    const char *original;
    DrySection *sections; /* the top comes first */
    /* The place last asked for, from which the next is counted. */
    const char *known;
    Place known_place;
} DryFile;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    DryGame *game;
    DryCode **code_end;
    DryFile *file;   /* being read */
    DryScene *scene; /* being read, or NULL */
    GArray *visits;  /* of DryVisitsRead */
    int suggestions; /* made so far; each costs a pass over every scene */
} DryReader;

/* An @id in logic. Its scene may not have been read yet, so it is checked at the end. */
typedef struct {
    JsNode *node;
    bool is_relative;
} DryVisitsRead;

/* How a piece of code is read. */
typedef enum {
    DRY_ACTION,
    DRY_CONDITION,
    DRY_EXPRESSION,
} DryCodeKind;

typedef struct {
    DryCodeKind kind;
    bool has_relative_ids; /* the engine resolves @id only in some properties */
    bool if_it_throws;     /* what a condition then counts as */
} DryUse;

/* ---- slices.c ---- */

/* The bytes of the white space at `at`, by JavaScript's reckoning; 0 if it is none. */
int dry_space_at(const char *at);
const char *dry_skip_spaces(const char *at, const char *end);
DrySlice dry_trim(DrySlice slice);
/* The first `text` in the slice, or NULL. */
const char *dry_find(DrySlice slice, const char *text);
bool dry_starts_with(DrySlice slice, const char *text);
bool dry_equals(DrySlice slice, const char *text);
int dry_quoted_length(DrySlice slice);
char *dry_copy(DryReader *reader, DrySlice slice);
/* A copy that is trimmed, and has one space for each run of white space. */
char *dry_copy_line(DryReader *reader, DrySlice slice);
/* Whether a {! block is open after the slice, going by its last {! or !} as the engine does. */
bool dry_ends_in_block(DrySlice slice, bool starts_in_block);
Place dry_place(DryReader *reader, const char *at);
void dry_error(DryReader *reader, const char *at, const char *format, ...) G_GNUC_PRINTF(3, 4);
void dry_warning(DryReader *reader, const char *at, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* ---- sections.c ---- */

/* Fills in the `sections` of the reader's file. */
void dry_split_file(DryReader *reader);

/* ---- ids.c ---- */

bool dry_is_id_letter(char letter);
/* The end of the id, such as a.b, that starts at `at`; `at` itself if there is none. */
const char *dry_id_end(const char *at, const char *end);
/* The same for an id that may start with dots. */
const char *dry_relative_id_end(const char *at, const char *end);
bool dry_is_id(DrySlice slice);
bool dry_is_quality_name(DrySlice slice);
/* The kind of an id that the engine keeps for itself, such as prevScene; else DRY_TO_SCENE. */
DryTargetKind dry_built_in(const char *id);
/* What an id means in the reader's scene. NULL, with an error, if it means nothing. */
DryTarget *dry_resolve(DryReader *reader, DrySlice id);
/* Adds the likeliest scene to the last message. */
void dry_suggest_scene(DryReader *reader, const char *id);

/* ---- code.c, logic.c and text.c. Each gives NULL after a mistake, or for nothing at all. ---- */

/* Logic and blocks in turn. */
DryCode *dry_read_action(DryReader *reader, DrySlice slice);
/* Logic, or one block. */
DryCode *dry_read_value(DryReader *reader, DrySlice slice, DryUse use);
JsNode *dry_parse_logic(DryReader *reader, DrySlice slice, DryUse use);
DryText *dry_read_paragraphs(DryReader *reader, DrySlice slice);
DryText *dry_read_title(DryReader *reader, DrySlice slice);

/* ---- values.c: each reports a value that is not of its kind ---- */

DryNumber dry_read_truth(DryReader *reader, const DryProperty *property);
DryNumber dry_read_whole(DryReader *reader, const DryProperty *property);
DryNumber dry_read_number(DryReader *reader, const DryProperty *property);
/* A number, a boolean or else a string. */
JsNode *dry_read_literal(DryReader *reader, const DryProperty *property);
/* The value less any @. Absent if it is not an id. */
DrySlice dry_read_id(DryReader *reader, DrySlice value, bool may_be_relative);
const char *dry_read_quality_name(DryReader *reader, DrySlice value);
const char **dry_read_tags(DryReader *reader, const DryProperty *property);
DryTarget *dry_read_go_to(DryReader *reader, const DryProperty *property, bool names_qualities);
/* Reports a property that is none of the `known`, which end with NULL. */
void dry_refuse_property(DryReader *reader, const DryProperty *property, const char *owner,
                         const char *const *known);

/* ---- scene.c and other_files.c ---- */

void dry_read_scene(DryReader *reader, const DrySection *section);
/* Each reads the reader's file. The scenes must have their ids by then. */
void dry_read_info(DryReader *reader);
DryQuality *dry_read_quality(DryReader *reader);
DryDisplay *dry_read_display(DryReader *reader);
