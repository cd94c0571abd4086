/* The ranks of a build without MPI. */
#include "experiments/mpi/ranks.h"

void ranks_start(void) {}
void ranks_end(void) {}
int ranks_count(void) { return 1; }
int ranks_index(void) { return 0; }
bool ranks_agree(GError **error) { return !*error; }
bool ranks_agree_on(const char *digest G_GNUC_UNUSED, GError **error) { return !*error; }
void ranks_alarm(void) {}
bool ranks_troubled(void) { return false; }
void ranks_share(void *bytes G_GNUC_UNUSED, size_t size G_GNUC_UNUSED) {}
void ranks_send(const void *bytes G_GNUC_UNUSED, size_t size G_GNUC_UNUSED) {}
int64_t ranks_greatest(int64_t mine) { return mine; }
void ranks_sent_all(void) {}
bool ranks_await(void) { return false; }
GBytes *ranks_receive(void) { return NULL; }
