/* Atomic file replacement, by writing a draft, syncing it and renaming it. The locks and drafts
 * that the process holds are kept in linked lists, which a signal handler can walk to remove
 * them. */
#include "analysis/file/atomic_file.h"

#include "analysis/file/authorship.h"
#include "model/util/diagnostics.h"
#include "model/util/path.h"
#include "model/util/text.h"
#include "model/util/os.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

/* A lock on a hidden file beside the output, which the system lifts however the process ends. */
typedef struct OutputLock {
    struct OutputLock *next;
    char *stem; /* the common start of the paths of its lock file and its drafts */
    char *path; /* of the lock file */
    int descriptor;
    int users; /* a reference count */
    OutputDraft *drafts;
} OutputLock;

struct OutputDraft {
    OutputDraft *next;
    OutputLock *lock;
    char *named, *target, *path; /* as the user gave it; with links followed; the draft's own */
    int descriptor;
};

static OutputLock *held_locks;

static bool cannot_write(const char *path, Failure failure, const char *why, GError **error) {
    g_autofree char *shown = text_printable(path);
    g_set_error(error, SAGASIM_ERROR, (gint)failure, "cannot write %s: %s", shown, why);
    return false;
}

static Failure failure_of(int number) {
    bool wrong_name = number == ENOENT || number == ENOTDIR || number == ELOOP ||
                      number == ENAMETOOLONG || number == EISDIR || number == EEXIST;
    return wrong_name ? FAILURE_INPUT : FAILURE_SYSTEM;
}

#define IN_USE "another program has it open"

static bool refused(const char *path, GError **error) {
    if (errno == EBUSY)
        return cannot_write(path, FAILURE_SYSTEM, IN_USE "; close it there, or give another name",
                            error);
    return cannot_write(path, failure_of(errno), g_strerror(errno), error);
}

/* Locks */

static void remove_drafts_left_by_a_kill(const OutputLock *lock) {
    g_autofree char *folder = path_folder(lock->stem);
    g_autofree char *start = path_name(lock->stem);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = path_join(folder, name);
        if (g_str_has_prefix(name, start) && g_str_has_suffix(name, ".part")) g_unlink(path);
    }
}

static bool open_lock_file(OutputLock *lock, const char *named, GError **error) {
    /* Some network drives have no locks. Two runs there still each write a whole file. */
    bool locked = false;
    lock->descriptor = os_open_locked(lock->path, &locked);
    if (lock->descriptor < 0 && errno == EWOULDBLOCK)
        return cannot_write(named, FAILURE_SYSTEM,
                            "another sagasim is writing it; wait for that one, or give "
                            "this one another name",
                            error);
    if (lock->descriptor < 0) return refused(named, error);
    /* Every holder writes a byte, so a lock file that is not empty was left by a killed process. */
    OsFileInfo info;
    if (locked && os_file_info(lock->descriptor, &info) && info.size)
        remove_drafts_left_by_a_kill(lock);
    return true;
}

static void lock_drop(OutputLock *lock) {
    if (--lock->users) return;
    OutputLock **link = &held_locks;
    while (*link != lock) link = &(*link)->next;
    *link = lock->next;
    g_unlink(lock->path);
    os_close(lock->descriptor);
    g_free(lock->path);
    g_free(lock->stem);
    g_free(lock);
}

/* A hash stands for the name, which may already be as long as a name can be. */
static OutputLock *lock_take(const char *folder, const char *name, const char *named,
                             GError **error) {
    g_autofree char *real = os_real_path(folder);
    if (!real) {
        refused(named, error);
        return NULL;
    }
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    g_autofree char *stem = g_strdup_printf("%s/.sagasim-%.16s", real, hash);
    for (OutputLock *lock = held_locks; lock; lock = lock->next) {
        if (!g_str_equal(lock->stem, stem)) continue;
        lock->users++;
        return lock;
    }
    g_autofree char *path = g_strconcat(stem, ".lock", NULL);
    OutputLock lock = {.next = held_locks, .stem = stem, .path = path, .users = 1};
    if (!open_lock_file(&lock, named, error)) return NULL;
    stem = path = NULL;
    held_locks = g_memdup2(&lock, sizeof lock);
    /* A disk that is already full shows itself here. */
    if (os_append(lock.descriptor, "\n", 1)) return held_locks;
    refused(named, error);
    lock_drop(held_locks);
    return NULL;
}

static bool may_replace(const char *path, GError **error) {
    OsFileInfo info;
    if (!os_path_info(path, &info)) return (errno == ENOENT && *path) || refused(path, error);
    if (info.kind != OS_REGULAR_FILE)
        return cannot_write(
            path, FAILURE_INPUT,
            info.kind == OS_FOLDER ? "it is a folder" : "it is not an ordinary file", error);
    /* Renaming would succeed, but somebody made the file read-only for a reason. A file that is
     * only in use is no reason to throw work away. */
    return os_may_read_and_write(path) || errno == EBUSY || refused(path, error);
}

/* Renaming onto a link would replace the link, and not the file that it names. */
static char *target_of(const char *path) {
    char *real = os_real_path(path);
    return real ? real : g_strdup(path);
}

static OutputLock *lock_file(const char *path, GError **error) {
    if (!may_replace(path, error)) return NULL;
    g_autofree char *target = target_of(path);
    g_autofree char *folder = path_folder(target), *name = path_name(target);
    return lock_take(folder, name, path, error);
}

static bool make_folder(const char *folder, GError **error) {
    errno = ENOENT;
    if (*folder && g_mkdir_with_parents(folder, 0777) == 0) return true;
    int number = errno;
    g_autofree char *shown = text_printable(folder);
    g_set_error(error, SAGASIM_ERROR, (gint)failure_of(number), "cannot make the folder %s: %s",
                shown, g_strerror(number));
    return false;
}

static OutputLock *lock_folder(const char *folder, GError **error) {
    return make_folder(folder, error) ? lock_take(folder, ".", folder, error) : NULL;
}

bool output_is_in_use(const char *path) { return !os_may_read_and_write(path) && errno == EBUSY; }

bool output_claim(const char *path, GError **error) {
    OutputLock *lock = lock_file(path, error);
    if (!lock || !output_is_in_use(path)) return lock;
    lock_drop(lock);
    errno = EBUSY;
    return refused(path, error);
}

bool output_claim_folder(const char *folder, GError **error) { return lock_folder(folder, error); }

void output_release(void) {
    for (const OutputLock *lock = held_locks; lock; lock = lock->next) {
        for (const OutputDraft *draft = lock->drafts; draft; draft = draft->next)
            os_remove_file(draft->path);
        os_remove_file(lock->path);
    }
}

/* Drafts */

static void draft_free(OutputDraft *draft) {
    OutputDraft **link = &draft->lock->drafts;
    while (*link != draft) link = &(*link)->next;
    *link = draft->next;
    if (draft->descriptor >= 0) os_close(draft->descriptor);
    lock_drop(draft->lock);
    g_free(draft->named);
    g_free(draft->target);
    g_free(draft->path);
    g_free(draft);
}

static OutputDraft *draft_under(OutputLock *lock, const char *named, const char *target,
                                GError **error) {
    g_autofree char *path = g_strconcat(lock->stem, "-XXXXXX.part", NULL);
    /* The draft takes the permissions of the file it replaces, so private results stay private. */
    int descriptor = os_create_unique(path, target);
    if (descriptor < 0) {
        refused(named, error);
        return NULL;
    }
    OutputDraft draft = {lock->drafts,           lock,      g_strdup(named), g_strdup(target),
                         g_steal_pointer(&path), descriptor};
    lock->users++;
    return lock->drafts = g_memdup2(&draft, sizeof draft);
}

OutputDraft *output_begin(const char *path, GError **error) {
    OutputLock *lock = lock_file(path, error);
    if (!lock) return NULL;
    g_autofree char *target = target_of(path);
    OutputDraft *draft = draft_under(lock, path, target, error);
    lock_drop(lock);
    return draft;
}

const char *output_draft_path(const OutputDraft *draft) { return draft->path; }

int output_descriptor(const OutputDraft *draft) { return draft->descriptor; }

void output_abandon(OutputDraft *draft) {
    if (!draft) return;
    g_unlink(draft->path);
    draft_free(draft);
}

/* A full disk may show itself only here. */
static bool draft_close(OutputDraft *draft, GError **error) {
    int descriptor = draft->descriptor;
    if (descriptor < 0) return true;
    if (!os_sync(descriptor)) return refused(draft->named, error);
    draft->descriptor = -1;
    return os_close(descriptor) || refused(draft->named, error);
}

static bool draft_fill(OutputDraft *draft, const char *bytes, size_t size, GError **error) {
    return (os_append(draft->descriptor, bytes, size) || refused(draft->named, error)) &&
           draft_close(draft, error);
}

/* "a.h5" gives "a.new.h5", or "a.new2.h5" if that is taken. */
static char *unused_path_beside(const char *path) {
    const char *slash = strrchr(path, '/'), *dot = strrchr(slash ? slash : path, '.');
    int stem = (int)(dot ? (size_t)(dot - path) : strlen(path));
    for (int number = 1;; number++) {
        /* With no precision, 0 is printed as nothing. */
        char *beside =
            g_strdup_printf("%.*s.new%.0d%s", stem, path, number > 1 ? number : 0, path + stem);
        if (!g_file_test(beside, G_FILE_TEST_EXISTS)) return beside;
        g_free(beside);
    }
}

/* Windows will not replace a file that somebody opened during the run. The run's work is then kept
 * under another name. */
static bool draft_rename(const OutputDraft *draft, GError **error) {
    if (os_replace_file(draft->path, draft->target)) return true;
    if (errno != EBUSY) return refused(draft->named, error);
    g_autofree char *beside = unused_path_beside(draft->target);
    if (!os_replace_file(draft->path, beside)) return refused(draft->named, error);
    g_autofree char *shown = text_printable(beside);
    g_autofree char *why = g_strconcat(IN_USE ", so the new file was saved as ", shown, NULL);
    return cannot_write(draft->named, FAILURE_SYSTEM, why, error);
}

bool output_commit(OutputDraft *draft, GError **error) {
    bool done = draft_close(draft, error) && draft_rename(draft, error);
    (done ? draft_free : output_abandon)(draft);
    return done;
}

bool output_write(const char *path, const char *bytes, size_t size, GError **error) {
    OutputDraft *draft = output_begin(path, error);
    if (draft && draft_fill(draft, bytes, size, error)) return output_commit(draft, error);
    output_abandon(draft);
    return false;
}

bool output_write_together(const char *folder, const GPtrArray *paths, const GPtrArray *contents,
                           GError **error) {
    OutputLock *lock = lock_folder(folder, error);
    if (!lock) return false;
    g_autofree OutputDraft **drafts = g_new0(OutputDraft *, paths->len);
    bool sound = true;
    for (guint i = 0; sound && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const GString *content = contents->pdata[i];
        /* The user named only the folder, so links in it are not followed out of it. */
        g_autofree char *parent = path_folder(path);
        if (make_folder(parent, error) && may_replace(path, error) &&
            authorship_may_replace_picture(path, error))
            drafts[i] = draft_under(lock, path, path, error);
        sound = drafts[i] && draft_fill(drafts[i], content->str, content->len, error);
    }
    for (guint i = 0; i < paths->len; i++) {
        if (sound)
            sound = output_commit(drafts[i], error);
        else
            output_abandon(drafts[i]);
    }
    lock_drop(lock);
    return sound;
}

gssize output_peek(const char *path, char *head, size_t room) {
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_fopen(path, "rb") : NULL;
    if (!file) return -1;
    size_t length = fread(head, 1, room - 1, file);
    fclose(file);
    head[length] = '\0';
    return (gssize)length;
}
