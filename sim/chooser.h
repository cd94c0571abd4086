/* Stand-ins for the player. A chooser is read-only once made, and shared by all threads. */
#pragma once

#include "model/program.h"

typedef struct Chooser Chooser;

/* From the text of --chooser. NULL, with a FAILURE_INPUT error, if it names none. */
Chooser *chooser_new(const char *description, const Program *program, GError **error);
void chooser_free(Chooser *chooser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chooser, chooser_free)
