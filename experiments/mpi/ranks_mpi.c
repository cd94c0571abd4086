/* The ranks of `make MPI=1`: the only file that knows MPI. A failure of MPI itself ends every rank,
 * as is its default. Waits are polled, since MPICH's own keep a processor busy. */
#include "experiments/mpi/ranks.h"

#include "model/util/diagnostics.h"
#include "experiments/run/failure.h"
#include "model/util/os.h"

#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The checker does not see that await completes a request. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

enum { TAG_MESSAGE, TAG_PART, TAG_TROUBLE };
/* MPI counts bytes in an int. So a message is its size, and then its parts of at most this many. */
enum { PART_BYTES = 1 << 30 };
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
    int neighbours = 1, own = omp_get_num_procs(), all = os_processor_count();
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    if (g_getenv("OMP_NUM_THREADS")) return;
    /* A container's quota, which its ranks share, has lowered the threads if there is one. */
    int allowed = omp_get_max_threads() < own ? omp_get_max_threads() : all;
    omp_set_num_threads(CLAMP(allowed / neighbours, 1, own));
    if (ranks_is_first() && g_getenv("OMPI_COMM_WORLD_SIZE") && own < allowed / neighbours)
        fprintf(stderr,
                "sagasim: warning: each rank is bound to %d of %d processors; to use them all, "
                "give mpiexec --bind-to none\n",
                own, all);
}

/* What MPICH's launcher or Open MPI's says that it started; 0 if neither did. */
static int64_t ranks_launched(void) {
    const char *count = g_getenv("PMI_SIZE");
    if (!count) count = g_getenv("OMPI_COMM_WORLD_SIZE");
    return count ? g_ascii_strtoll(count, NULL, 10) : 0;
}

static void refuse_to_start(const char *why) {
    enum { STATUS_SYSTEM = 3 };
    if (ranks_is_first()) fprintf(stderr, "sagasim: %s\n", why);
    MPI_Finalize();
    exit(STATUS_SYSTEM);
}

void ranks_start(void) {
    /* Files are checked in a child process, and libfabric's EFA aborts at a fork unless told. */
    g_setenv("FI_EFA_FORK_SAFE", "1", FALSE);
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks.count);
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks.index);
    if (ranks.count == 1 && ranks_launched() > 1)
        refuse_to_start("mpiexec started several processes, but MPI says that this one is alone, "
                        "so each would play every game. Use the mpiexec of the MPI that sagasim "
                        "was built with, or --shard");
    if (provided < MPI_THREAD_SERIALIZED)
        refuse_to_start("this MPI cannot be called from several threads; use another, or --shard");
    divide_processors();
    if (!ranks_is_first()) os_discard_output();
}

void ranks_end(void) { MPI_Finalize(); }

int ranks_count(void) { return ranks.count; }

int ranks_index(void) { return ranks.index; }

static int part_at(size_t done, size_t size) { return (int)MIN(size - done, PART_BYTES); }

/* The caller holds the turn. */
static void post(const void *bytes, int size, int to, int tag) {
    Sending *sending = g_new(Sending, 1);
    sending->bytes = g_memdup2(bytes, (gsize)size);
    MPI_Isend(sending->bytes, size, MPI_BYTE, to, tag, MPI_COMM_WORLD, &sending->request);
    g_queue_push_tail(&ranks.sendings, sending);
}

static void post_message(const char *bytes, size_t size) {
    g_mutex_lock(&ranks.turn);
    post(&(uint64_t){size}, sizeof(uint64_t), 0, TAG_MESSAGE);
    for (size_t done = 0; done < size; done += PART_BYTES)
        post(bytes + done, part_at(done, size), 0, TAG_PART);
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
    g_mutex_lock(&ranks.turn);
    for (int other = 0; !ranks.alarmed && other < ranks.count; other++)
        if (other != ranks.index) post(NULL, 0, other, TAG_TROUBLE);
    ranks.alarmed = true;
    g_mutex_unlock(&ranks.turn);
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
    for (size_t done = 0; done < size; done += PART_BYTES)
        MPI_Bcast((char *)bytes + done, part_at(done, size), MPI_BYTE, 0, MPI_COMM_WORLD);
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
    if (size) post_message(bytes, size);
}

void ranks_sent_all(void) {
    post_message(NULL, 0);
    finish_sending();
}

GBytes *ranks_receive(void) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&ranks.turn);
    for (;;) {
        MPI_Status status;
        int found = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, TAG_MESSAGE, MPI_COMM_WORLD, &found, &status);
        if (!found) return NULL;
        uint64_t size = 0;
        MPI_Recv(&size, sizeof size, MPI_BYTE, status.MPI_SOURCE, TAG_MESSAGE, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        char *bytes = g_malloc(size);
        for (size_t done = 0; done < size; done += PART_BYTES)
            MPI_Recv(bytes + done, part_at(done, size), MPI_BYTE, status.MPI_SOURCE, TAG_PART,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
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
