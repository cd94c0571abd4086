/* The processes that mpiexec started together. A build without MPI has one, which is the first.
 * Only the first prints, and only it writes the user's files.
 *
 * A rank that fails just returns its error. It comes to ranks_agree in main, and so meets the
 * others at whichever ranks_agree they reach next; from there they all return that error. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

void ranks_start(void);
void ranks_end(void);

int ranks_count(void);
int ranks_index(void);
static inline bool ranks_is_first(void) { return ranks_index() == 0; }

/* Waits for all, and is true if none has an error. Otherwise each is left with the error of the
 * rank that failed first, and later calls wait for nobody. */
bool ranks_agree(GError **error);
/* Tells the other ranks to stop their work. This rank must then come to ranks_agree with its error.
 */
void ranks_alarm(void);
/* Whether another has failed, so that work should stop. Any thread may ask. */
bool ranks_troubled(void);

/* An agreement, which also fails unless all have the same digest of their game and options. */
bool ranks_agree_on(const char *digest, GError **error);

/* The rest are used by every rank or by none, after an agreement. */

int64_t ranks_greatest(int64_t mine);
/* Broadcasts the first rank's bytes to all. */
void ranks_share(void *bytes, size_t size);

/* The others send messages to the first, without waiting, and then say that they have sent all. */
void ranks_send(const void *bytes, size_t size);
void ranks_sent_all(void);
/* For the first: the next message, or NULL if none has come yet. */
GBytes *ranks_receive(void);
/* Pauses a moment and is true, until every other has sent all and it has been received. */
bool ranks_await(void);
