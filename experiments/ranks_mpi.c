/* The ranks of `make MPI=1`: the only file that knows MPI. A failure of MPI itself ends every rank,
 * as is its default. Waits are polled, since MPICH's own keep a processor busy. */
#include "experiments/ranks.h"

#include "model/diagnostics.h"
#include "experiments/failure.h"

#include <fcntl.h>
#include <mpi.h>
#include <omp.h>
#include <string.h>
#include <unistd.h>

/* The checker does not see that await completes a request. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

enum { TAG_MESSAGE, TAG_TROUBLE };
enum { PAUSE_MICROSECONDS = 500, MESSAGE_BYTES = 4096 };

typedef struct {
    MPI_Request request;
    void *bytes;
} Sending;

static struct {
    int count, index;
    int finished; /* others that have sent all */
    bool alarmed, troubled, parted;
    GQueue sendings;
    GMutex turn; /* threads call MPI one at a time */
} ranks;

static void await(MPI_Request *request) {
    for (int done = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE), !done;)
        g_usleep(PAUSE_MICROSECONDS);
}

/* Ranks on one machine divide its processors, unless the user or the launcher already has. */
static void divide_processors(void) {
    MPI_Comm machine;
    int neighbours = 1, processors = omp_get_num_procs();
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    if (!g_getenv("OMP_NUM_THREADS") && processors == sysconf(_SC_NPROCESSORS_ONLN))
        omp_set_num_threads(MAX(processors / neighbours, 1));
}

void ranks_start(void) {
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks.count);
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks.index);
    divide_processors();
    if (ranks_is_first()) return;
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

void ranks_end(void) { MPI_Finalize(); }

int ranks_count(void) { return ranks.count; }

int ranks_index(void) { return ranks.index; }

static void post(const void *bytes, size_t size, int to, int tag) {
    Sending *sending = g_new(Sending, 1);
    sending->bytes = g_memdup2(bytes, size);
    g_mutex_lock(&ranks.turn);
    MPI_Isend(sending->bytes, (int)size, MPI_BYTE, to, tag, MPI_COMM_WORLD, &sending->request);
    g_queue_push_tail(&ranks.sendings, sending);
    g_mutex_unlock(&ranks.turn);
}

static void finish_sending(void) {
    for (Sending *sending; (sending = g_queue_pop_head(&ranks.sendings));) {
        await(&sending->request);
        g_free(sending->bytes);
        g_free(sending);
    }
}

bool ranks_troubled(void) {
    int found = 0;
    g_mutex_lock(&ranks.turn);
    MPI_Iprobe(MPI_ANY_SOURCE, TAG_TROUBLE, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    bool troubled = ranks.troubled |= found;
    g_mutex_unlock(&ranks.turn);
    return troubled;
}

static void take_error_of(int culprit, GError **error) {
    struct {
        int failure;
        char message[MESSAGE_BYTES];
    } told = {FAILURE_SYSTEM, ""};
    if (ranks.index == culprit && *error) {
        if (g_error_matches(*error, SAGASIM_ERROR, FAILURE_INPUT)) told.failure = FAILURE_INPUT;
        g_snprintf(told.message, sizeof told.message, "on rank %d (%s): %s", culprit,
                   g_get_host_name(), (*error)->message);
    }
    MPI_Bcast(&told, sizeof told, MPI_BYTE, culprit, MPI_COMM_WORLD);
    if (culprit == 0 && ranks_is_first()) return;
    g_clear_error(error);
    g_set_error_literal(error, SAGASIM_ERROR, told.failure, told.message);
}

void ranks_alarm(void) {
    for (int other = 0; !ranks.alarmed && other < ranks.count; other++)
        if (other != ranks.index) post(NULL, 0, other, TAG_TROUBLE);
    ranks.alarmed = true;
}

bool ranks_agree(GError **error) {
    if (ranks.parted) return !*error;
    /* One that stopped because another had failed is not the cause. */
    if (*error && !ranks.troubled) ranks_alarm();
    int is_cause = ranks.alarmed;
    g_autofree int *causes = g_new(int, (gsize)ranks.count);
    MPI_Request request;
    MPI_Iallgather(&is_cause, 1, MPI_INT, causes, 1, MPI_INT, MPI_COMM_WORLD, &request);
    await(&request);
    int culprit = -1;
    for (int other = ranks.count - 1; other >= 0; other--) {
        if (!causes[other]) continue;
        culprit = other;
        if (other != ranks.index)
            MPI_Recv(NULL, 0, MPI_BYTE, other, TAG_TROUBLE, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (culprit < 0) return true;
    finish_sending();
    take_error_of(culprit, error);
    ranks.parted = true;
    return false;
}

int64_t ranks_greatest(int64_t mine) {
    int64_t greatest = 0;
    MPI_Request request;
    MPI_Iallreduce(&mine, &greatest, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD, &request);
    await(&request);
    return greatest;
}

void ranks_share(void *bytes, size_t size) {
    MPI_Bcast(bytes, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
}

bool ranks_agree_on(const char *digest, GError **error) {
    if (!ranks_agree(error)) return false;
    g_autofree char *first = g_strdup(digest);
    ranks_share(first, strlen(first));
    if (!g_str_equal(first, digest))
        fail_input(error, "the game's files or the options are not the same as on rank 0");
    return ranks_agree(error);
}

/* An empty message is kept to mean the last. */
void ranks_send(const void *bytes, size_t size) {
    if (size) post(bytes, size, 0, TAG_MESSAGE);
}

void ranks_sent_all(void) {
    post(NULL, 0, 0, TAG_MESSAGE);
    finish_sending();
}

GBytes *ranks_receive(void) {
    g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&ranks.turn);
    for (;;) {
        MPI_Status status;
        int found = 0, size = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, TAG_MESSAGE, MPI_COMM_WORLD, &found, &status);
        if (!found) return NULL;
        MPI_Get_count(&status, MPI_BYTE, &size);
        void *bytes = g_malloc((gsize)size);
        MPI_Recv(bytes, size, MPI_BYTE, status.MPI_SOURCE, TAG_MESSAGE, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        if (size) return g_bytes_new_take(bytes, (gsize)size);
        ranks.finished++;
    }
}

bool ranks_await(void) {
    if (ranks.finished == ranks.count - 1) {
        ranks.finished = 0;
        return false;
    }
    g_usleep(PAUSE_MICROSECONDS);
    return true;
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
