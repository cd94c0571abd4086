/* The names that a game's computed keys, such as Q[party + '_votes'], can spell. */
#pragma once

#include "scenes/languages/dendry/read/game.h"

typedef struct DryKeys DryKeys;

/* What a key is used for. A sum both reads and changes, but counts only as DRY_ADDS. */
typedef enum { DRY_READS = 1, DRY_SETS = 2, DRY_ADDS = 4 } DryUse;

DryKeys *dry_keys_new(const DryGame *game);
void dry_keys_free(DryKeys *keys);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DryKeys, dry_keys_free)

/* Notes a key that is written in that piece of code. */
void dry_keys_add(DryKeys *keys, const DryCode *code, const JsNode *key, DryUse use);
/* The DryUse bits of all the keys that may spell that name. */
unsigned dry_keys_uses(const DryKeys *keys, const char *name);
