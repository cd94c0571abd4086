/* A manifest is built in layers: the world's game.yaml, the game's, then each option. Every layer
 * is a YAML tree from a source file of its own, read over what the earlier ones left. */
#pragma once

#include "model/util/yaml.h"
#include "scenes/manifest/manifest.h"

typedef struct {
    Manifest *manifest;
    Sources *sources;
    Arena *arena;
    Diagnostics *diagnostics;
    GHashTable *entries; /* by their list and name */
    GHashTable *tails;   /* the last `next` of each list, by its head */
    int32_t file;        /* of the present layer */
    bool in_option;
    const YamlNode *order; /* `story_order`, until every assumption of the manifest has been read */
    const YamlNode *root;  /* of the present layer */
} Layers;

typedef struct Key {
    const char *name;
    void (*read)(Layers *layers, const YamlNode *node, void *field);
    size_t offset;
    bool is_section; /* it holds keys, which --set reaches with a dot */
} Key;

/* keys.c */
void layer_read_keys(Layers *layers, const YamlNode *map, const Key *keys, void *target);
void layer_read_expression(Layers *layers, const YamlNode *node, void *snippet);
const YamlNode *layer_members(Layers *layers, const YamlNode *map);
void layer_displace_definitions(Layers *layers, const void *kept, const char *name);
void layer_read(Layers *layers, const YamlNode *root);
/* Drops what was displaced or repeated. */
void layer_finish(Layers *layers);
typedef enum { KEY_UNKNOWN, KEY_VALUE, KEY_SECTION } KeyKind;
KeyKind layer_key_kind(const char *name);

/* entries.c. Every kind of named entry starts with its name, so one set of functions
 * serves all their lists. */
typedef struct {
    void *head; /* the address of the pointer to the first */
    size_t size, next_offset;
} NamedList;
#define NAMED_LIST(head, Type) ((NamedList){(void *)(head), sizeof(Type), offsetof(Type, next)})

/* NULL if there is none. Case, a function's parameters and `ourClan` before a dot do not count. */
void *layer_find(Layers *layers, const void *head, const char *name);
/* The entry of that name, which is appended if it is new. Unless `open`, an option can only change
 * one that exists. NULL after an error. */
void *layer_entry(Layers *layers, NamedList list, Snippet name, bool open);
/* Takes out an earlier layer's entry of that name, which leaves it with no name until the sweep. */
void layer_displace(Layers *layers, const void *head, const char *name);
void layer_sweep(NamedList list);
/* Keeps the first of each expression. */
void layer_drop_repeats(Word **words);

/* sections.c. To an option, only a language that the game uses has a section. */
bool layer_is_section(const Layers *layers, const char *key);
void layer_section(Layers *layers, const YamlNode *member);

/* assumptions.c */
void layer_read_assumptions(Layers *layers, const YamlNode *node, void *unused);
void layer_read_order(Layers *layers, const YamlNode *node, void *unused);
/* Makes assumptions of the order's points and flags, for the options to change. */
void layer_settle_order(Layers *layers);

/* options.c */
void layer_options(Layers *layers, const Options *options);
