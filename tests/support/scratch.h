/* A temporary folder, which is removed with all that is in it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *path;
    GPtrArray *strings; /* those handed out by the functions below, which last as long as it does */
} Scratch;

Scratch *scratch_new(void);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

const char *scratch_path(Scratch *scratch, const char *name);
/* Makes any folders that the name needs, and returns the file's path. */
const char *scratch_write(Scratch *scratch, const char *name, const char *text);
/* Writes game/game.yaml, unless the manifest is NULL, and game/story.osl. Returns the folder. */
const char *scratch_game(Scratch *scratch, const char *manifest, const char *script);
/* NULL if there is no such file. */
const char *scratch_read(Scratch *scratch, const char *name);
/* The names in one of its folders, hidden ones too, in order and with spaces between them. */
const char *scratch_list(Scratch *scratch, const char *name);

/* The names in any folder, in order. Empty if there is no such folder. */
GPtrArray *folder_names(const char *path);
