/* Paths, folders and open files on Linux and macOS. Locks are those of flock. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "model/util/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Paths */

static OsFileInfo info_of(const struct stat *status) {
    OsFileKind kind = S_ISREG(status->st_mode)   ? OS_REGULAR_FILE
                      : S_ISDIR(status->st_mode) ? OS_FOLDER
                                                 : OS_SPECIAL_FILE;
    return (OsFileInfo){kind, status->st_size, (uint64_t)status->st_dev, status->st_ino};
}

bool os_path_info(const char *path, OsFileInfo *info) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    *info = info_of(&status);
    return true;
}

char *os_real_path(const char *path) { return realpath(path, NULL); }

bool os_may_read_and_write(const char *path) { return access(path, R_OK | W_OK) == 0; }

static int is_own_entry(const struct dirent *entry) {
    return !g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, "..");
}

static int by_name(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

GStrv os_list_folder(const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_own_entry, by_name);
    if (count < 0) return NULL;
    GStrv names = g_new0(char *, (gsize)count + 1);
    for (int i = 0; i < count; i++) {
        names[i] = g_strdup(entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return names;
}

bool os_is_link(const char *path) { return g_file_test(path, G_FILE_TEST_IS_SYMLINK); }

bool os_make_link(const char *target, const char *path) { return symlink(target, path) == 0; }

void os_remove_file(const char *path) { unlink(path); }

bool os_replace_file(const char *from, const char *to) { return rename(from, to) == 0; }

char *os_make_temp_folder(GError **error) { return g_dir_make_tmp("sagasim-XXXXXX", error); }

void os_remove_folder(const char *folder) {
    g_auto(GStrv) names = os_list_folder(folder);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR) && !os_is_link(path))
            os_remove_folder(path);
        else
            g_unlink(path);
    }
    g_rmdir(folder);
}

/* Open files */

int os_open_to_read(const char *path) { return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); }

int os_create_unique(char *pattern, const char *model) {
    int file = g_mkstemp_full(pattern, O_RDWR | O_CLOEXEC, 0666);
    struct stat status;
    if (file >= 0 && stat(model, &status) == 0) fchmod(file, (status.st_mode & 0777) | 0600);
    return file;
}

int os_open_locked(const char *path, bool *locked) {
    for (;;) {
        int file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (file < 0) return -1;
        *locked = flock(file, LOCK_EX | LOCK_NB) == 0;
        if (!*locked && errno == EWOULDBLOCK) {
            close(file);
            errno = EWOULDBLOCK;
            return -1;
        }
        /* The last holder may have removed the file after we opened it. Then we try again. */
        struct stat opened, named;
        if (fstat(file, &opened) == 0 && stat(path, &named) == 0 && opened.st_ino == named.st_ino)
            return file;
        close(file);
    }
}

bool os_file_info(int file, OsFileInfo *info) {
    struct stat status;
    if (fstat(file, &status) != 0) return false;
    *info = info_of(&status);
    return true;
}

bool os_read_at(int file, void *bytes, size_t size, int64_t offset) {
    errno = EIO;
    return pread(file, bytes, size, offset) == (ssize_t)size;
}

bool os_append(int file, const void *bytes, size_t size) {
    if (lseek(file, 0, SEEK_END) < 0) return false;
    ssize_t written = 0;
    for (size_t done = 0; done < size; done += (size_t)written)
        if ((written = write(file, (const char *)bytes + done, size - done)) < 0) return false;
    return true;
}

bool os_sync(int file) { return fsync(file) == 0; }

bool os_close(int file) { return close(file) == 0; }
