/* Atomic file replacement: the one way in which sagasim writes a file that the user named. It
 * writes a draft, which is a temporary file in the same folder, and renames the draft once it is
 * whole and on the disk. A lock keeps two processes from writing the same file. Use from one
 * thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Checks that the file can be written, and locks it against other runs until output_release. Call
 * it before long work, and before reading a file that is to be resumed. */
bool output_claim(const char *path, GError **error);
/* Whether another program has the file open, and the system will therefore not replace it. A claim
 * is then refused, and a draft is committed under another name, with an error that gives it. */
bool output_is_in_use(const char *path);
/* The same as output_claim, for a folder that output_write_together will fill. It is made if need
 * be. */
bool output_claim_folder(const char *folder, GError **error);
/* For the end of the process: removes every lock and draft. A signal handler may call it. */
void output_release(void);

/* The start of the file that an output would replace, as a string in `head`, to tell whether it is
 * someone's other work. Gives the number of bytes, or -1 if no regular file can be read there. */
gssize output_peek(const char *path, char *head, size_t room);

/* Each of these takes the lock itself, for as long as it needs it. */
bool output_write(const char *path, const char *bytes, size_t size, GError **error);
/* Writes a GString to each path, all within the folder. No file is replaced until all are on the
 * disk, and none is replaced if any is a picture that sagasim did not draw. */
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
