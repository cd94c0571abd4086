/* The one way in which sagasim writes a file that the user named: as a draft beside it, renamed
 * when it is whole and on the disk, and by one process at a time. Use from one thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Proves that the file can be written, and keeps other runs from it until output_release. To ask
 * before long work, and before reading a file that is to be carried on. */
bool output_claim(const char *path, GError **error);
/* The same for a folder that output_write_together will fill. It is made if need be. */
bool output_claim_folder(const char *folder, GError **error);
/* For the end of the process: removes every lock and draft. A signal handler may call it. */
void output_release(void);

/* The start of the file that an output would replace, as a string in `head`, to tell whether it is
 * someone's other work. Gives the number of bytes, or -1 if no regular file can be read there. */
gssize output_peek(const char *path, char *head, size_t room);

/* Each of these holds a claim of its own for as long as it takes. */
bool output_write(const char *path, const char *bytes, size_t size, GError **error);
/* A GString for each path in the folder. No file is replaced until all are on the disk, and
 * none if one is a picture that sagasim did not draw. */
bool output_write_together(const char *folder, const GPtrArray *paths, const GPtrArray *contents,
                           GError **error);

typedef struct OutputDraft OutputDraft;

OutputDraft *output_begin(const char *path, GError **error);
/* Its own name, and a descriptor that is open for reading and writing. */
const char *output_draft_path(const OutputDraft *draft);
int output_descriptor(const OutputDraft *draft);
/* Both free the draft. */
bool output_commit(OutputDraft *draft, GError **error);
void output_abandon(OutputDraft *draft);
