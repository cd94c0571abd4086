/* A signal is something that a story tells its host: a call, a command, a tag, a label that play
 * passes, or a list item that it gains. This finds one in the catalog by a user's word for it. */
#pragma once

#include "model/program/catalog.h"

/* Whether the word could mean the signal, were there no better one. */
bool signal_may_be_called(const Item *signal, const char *word);

/* The signal that the word means, or -1. The closest kind of match wins: the id or the name as it
 * is written; then either without regard to letter case, spaces and quotes; then the last part
 * alone, as in `saver` for "achievement: saver". If two match equally well, it sets `complaint`,
 * which the caller frees. */
int32_t signal_find(const Catalog *catalog, const char *word, char **complaint);

/* A signal's name that is spelled much like the word, or NULL. */
const char *signal_nearest(const Catalog *catalog, const char *word);
