#include "analysis/file/atomic_file.h"

#include "analysis/file/authorship.h"
#include "model/util/diagnostics.h"
#include "model/util/text.h"
#include "model/util/os.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

/* A lock on a hidden file beside the output, which the system lifts however the process ends. */
typedef struct OutputLock {
    struct OutputLock *next;
    char *stem; /* the path of its lock and of its drafts, but for their endings */
    char *lock;
    int descriptor, users;
    OutputDraft *drafts;
} OutputLock;

struct OutputDraft {
    OutputDraft *next;
    OutputLock *claim;
    char *named, *target, *path; /* as the user gave it; with links followed; the draft's own */
    int descriptor;
};

static OutputLock *claims;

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

static bool refused(const char *path, GError **error) {
    return cannot_write(path, failure_of(errno), g_strerror(errno), error);
}

/* Claims */

static void remove_drafts_left_by_a_kill(const OutputLock *claim) {
    g_autofree char *folder = g_path_get_dirname(claim->stem);
    g_autofree char *start = g_path_get_basename(claim->stem);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_prefix(name, start) && g_str_has_suffix(name, ".part")) g_unlink(path);
    }
}

static bool take_lock(OutputLock *claim, const char *named, GError **error) {
    /* Some network drives have no locks. Two runs there still each write a whole file. */
    bool locked = false;
    claim->descriptor = os_open_locked(claim->lock, &locked);
    if (claim->descriptor < 0 && errno == EWOULDBLOCK)
        return cannot_write(named, FAILURE_SYSTEM,
                            "another sagasim is writing it; wait for that one, or give "
                            "this one another name",
                            error);
    if (claim->descriptor < 0) return refused(named, error);
    /* Every holder writes a byte, so a lock file that is not empty was left by a killed process. */
    OsFileInfo info;
    if (locked && os_file_info(claim->descriptor, &info) && info.size)
        remove_drafts_left_by_a_kill(claim);
    return true;
}

static void claim_drop(OutputLock *claim) {
    if (--claim->users) return;
    OutputLock **link = &claims;
    while (*link != claim) link = &(*link)->next;
    *link = claim->next;
    g_unlink(claim->lock);
    os_close(claim->descriptor);
    g_free(claim->lock);
    g_free(claim->stem);
    g_free(claim);
}

/* A hash stands for the name, which may already be as long as a name can be. */
static OutputLock *claim_take(const char *folder, const char *name, const char *named,
                              GError **error) {
    g_autofree char *real = os_real_path(folder);
    if (!real) {
        refused(named, error);
        return NULL;
    }
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    g_autofree char *stem = g_strdup_printf("%s/.sagasim-%.16s", real, hash);
    for (OutputLock *claim = claims; claim; claim = claim->next) {
        if (!g_str_equal(claim->stem, stem)) continue;
        claim->users++;
        return claim;
    }
    g_autofree char *lock = g_strconcat(stem, ".lock", NULL);
    OutputLock claim = {.next = claims, .stem = stem, .lock = lock, .users = 1};
    if (!take_lock(&claim, named, error)) return NULL;
    stem = lock = NULL;
    claims = g_memdup2(&claim, sizeof claim);
    /* A disk that is already full shows itself here. */
    if (os_append(claim.descriptor, "\n", 1)) return claims;
    refused(named, error);
    claim_drop(claims);
    return NULL;
}

static bool may_replace(const char *path, GError **error) {
    OsFileInfo info;
    if (!os_path_info(path, &info)) return (errno == ENOENT && *path) || refused(path, error);
    if (info.kind != OS_REGULAR_FILE)
        return cannot_write(
            path, FAILURE_INPUT,
            info.kind == OS_FOLDER ? "it is a folder" : "it is not an ordinary file", error);
    /* Renaming would succeed, but somebody made the file read-only for a reason. */
    return os_may_read_and_write(path) || refused(path, error);
}

/* Renaming onto a link would replace the link, and not the file that it names. */
static char *target_of(const char *path) {
    char *real = os_real_path(path);
    return real ? real : g_strdup(path);
}

static OutputLock *claim_file(const char *path, GError **error) {
    if (!may_replace(path, error)) return NULL;
    g_autofree char *target = target_of(path);
    g_autofree char *folder = g_path_get_dirname(target), *name = g_path_get_basename(target);
    return claim_take(folder, name, path, error);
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

static OutputLock *claim_folder(const char *folder, GError **error) {
    return make_folder(folder, error) ? claim_take(folder, ".", folder, error) : NULL;
}

bool output_claim(const char *path, GError **error) { return claim_file(path, error); }

bool output_claim_folder(const char *folder, GError **error) { return claim_folder(folder, error); }

void output_release(void) {
    for (const OutputLock *claim = claims; claim; claim = claim->next) {
        for (const OutputDraft *draft = claim->drafts; draft; draft = draft->next)
            os_remove_file(draft->path);
        os_remove_file(claim->lock);
    }
}

/* Drafts */

static void draft_free(OutputDraft *draft) {
    OutputDraft **link = &draft->claim->drafts;
    while (*link != draft) link = &(*link)->next;
    *link = draft->next;
    if (draft->descriptor >= 0) os_close(draft->descriptor);
    claim_drop(draft->claim);
    g_free(draft->named);
    g_free(draft->target);
    g_free(draft->path);
    g_free(draft);
}

static OutputDraft *draft_under(OutputLock *claim, const char *named, const char *target,
                                GError **error) {
    g_autofree char *path = g_strconcat(claim->stem, "-XXXXXX.part", NULL);
    /* The draft takes the permissions of the file it replaces, so private results stay private. */
    int descriptor = os_create_unique(path, target);
    if (descriptor < 0) {
        refused(named, error);
        return NULL;
    }
    OutputDraft draft = {claim->drafts,          claim,     g_strdup(named), g_strdup(target),
                         g_steal_pointer(&path), descriptor};
    claim->users++;
    return claim->drafts = g_memdup2(&draft, sizeof draft);
}

OutputDraft *output_begin(const char *path, GError **error) {
    OutputLock *claim = claim_file(path, error);
    if (!claim) return NULL;
    g_autofree char *target = target_of(path);
    OutputDraft *draft = draft_under(claim, path, target, error);
    claim_drop(claim);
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

bool output_commit(OutputDraft *draft, GError **error) {
    bool done = draft_close(draft, error) &&
                (g_rename(draft->path, draft->target) == 0 || refused(draft->named, error));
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
    OutputLock *claim = claim_folder(folder, error);
    if (!claim) return false;
    g_autofree OutputDraft **drafts = g_new0(OutputDraft *, paths->len);
    bool sound = true;
    for (guint i = 0; sound && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const GString *content = contents->pdata[i];
        /* The user named only the folder, so links in it are not followed out of it. */
        g_autofree char *parent = g_path_get_dirname(path);
        if (make_folder(parent, error) && may_replace(path, error) &&
            authorship_may_replace_picture(path, error))
            drafts[i] = draft_under(claim, path, path, error);
        sound = drafts[i] && draft_fill(drafts[i], content->str, content->len, error);
    }
    for (guint i = 0; i < paths->len; i++) {
        if (sound)
            sound = output_commit(drafts[i], error);
        else
            output_abandon(drafts[i]);
    }
    claim_drop(claim);
    return sound;
}

gssize output_peek(const char *path, char *head, size_t room) {
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;
    if (!file) return -1;
    size_t length = fread(head, 1, room - 1, file);
    fclose(file);
    head[length] = '\0';
    return (gssize)length;
}
