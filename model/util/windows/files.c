/* Paths, folders and open files on Windows. A lock is a file that is open with no sharing of the
 * right to write. Virus scanners and indexers hold a new file for a moment, so whatever they can
 * hinder is tried again. */
#include "model/util/windows/win32.h"

#include <stdlib.h>
#include <string.h>

/* In milliseconds. Replacing waits longest, since it comes after the work is done. */
enum { RETRY_PAUSE = 25, BRIEF_PATIENCE = 250, LONG_PATIENCE = 2000 };
/* In UTF-16 units. */
enum { LONGEST_PATH = 32768 };

/* Call it straight after a failure. It pauses if the failure may pass, and keeps the last error.
 * Access is "denied" to a file that is being removed, and to one that cannot yet be replaced. */
static bool worth_retrying(int *patience) {
    DWORD code = GetLastError();
    if ((code != ERROR_SHARING_VIOLATION && code != ERROR_ACCESS_DENIED) || *patience <= 0)
        return false;
    Sleep(RETRY_PAUSE);
    *patience -= RETRY_PAUSE;
    return true;
}

/* Paths */

static char *final_path(HANDLE file) {
    g_autofree wchar_t *wide = g_new(wchar_t, LONGEST_PATH);
    DWORD length = GetFinalPathNameByHandleW(file, wide, LONGEST_PATH, 0);
    if (!length || length >= LONGEST_PATH) return NULL;
    g_autofree char *path = g_strdelimit(win32_utf8(wide, -1), "\\", '/');
    if (g_str_has_prefix(path, "//?/UNC/")) return g_strconcat("//", path + 8, NULL);
    return g_strdup(path + (g_str_has_prefix(path, "//?/") ? 4 : 0));
}

static bool info_of(HANDLE file, OsFileInfo *info) {
    *info = (OsFileInfo){.kind = OS_SPECIAL_FILE};
    if (GetFileType(file) != FILE_TYPE_DISK) return true;
    BY_HANDLE_FILE_INFORMATION status;
    if (!GetFileInformationByHandle(file, &status)) return win32_failed();
    *info = (OsFileInfo){
        status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_REGULAR_FILE,
        (int64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow, status.dwVolumeSerialNumber,
        (uint64_t)status.nFileIndexHigh << 32 | status.nFileIndexLow};
    if (info->inode && info->inode != UINT64_MAX) return true;
    /* Some network and cloud drives number no files. A hash of the path then tells them apart. */
    g_autofree char *path = final_path(file);
    if (!path) return win32_failed();
    for (const char *at = path; *at; at++)
        info->inode = (info->inode ^ (uint8_t)*at) * UINT64_C(0x100000001b3);
    return true;
}

bool os_path_info(const char *path, OsFileInfo *info) {
    HANDLE file = win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    bool known = file && info_of(file, info);
    win32_close(file);
    return known;
}

char *os_real_path(const char *path) {
    HANDLE file = win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file) return NULL;
    char *real = final_path(file);
    win32_close(file);
    /* A drive that the mount manager does not know, such as a RAM disk, gives no final path. */
    return real ? real : g_strdelimit(g_canonicalize_filename(path, NULL), "\\", '/');
}

static bool may_open(const char *path, DWORD access, int patience) {
    HANDLE file = NULL;
    do file = win32_open(path, access, OPEN_EXISTING);
    while (!file && errno == EBUSY && worth_retrying(&patience));
    win32_close(file);
    return file;
}

/* Replacing a file takes the right to delete it. */
bool os_may_read_and_write(const char *path) {
    return may_open(path, GENERIC_READ | GENERIC_WRITE | DELETE, LONG_PATIENCE);
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GStrv os_list_folder(const char *folder) {
    g_autofree char *all = g_build_filename(folder, "*", NULL);
    g_autofree wchar_t *pattern = win32_path(all);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        /* The root of an empty drive has not even the entry ".". */
        if (GetLastError() == ERROR_FILE_NOT_FOUND) return g_new0(char *, 1);
        win32_failed();
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new();
    do {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            g_ptr_array_add(names, win32_utf8(entry.cFileName, -1));
    } while (FindNextFileW(search, &entry));
    bool is_whole = GetLastError() == ERROR_NO_MORE_FILES || win32_failed();
    FindClose(search);
    g_ptr_array_sort(names, by_name);
    g_ptr_array_add(names, NULL);
    GStrv list = (GStrv)g_ptr_array_free(names, FALSE);
    if (!is_whole) g_clear_pointer(&list, g_strfreev);
    return list;
}

/* Cloud drives mark their files as reparse points too, but those stand for no other name. */
bool os_is_link(const char *path) {
    g_autofree wchar_t *wide = win32_path(path);
    WIN32_FIND_DATAW entry;
    HANDLE file = FindFirstFileW(wide, &entry);
    if (file == INVALID_HANDLE_VALUE) return false;
    FindClose(file);
    return (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
           IsReparseTagNameSurrogate(entry.dwReserved0);
}

/* Windows allows this only to administrators, and in Developer Mode. */
bool os_make_link(const char *target, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path),
                    *reached = g_canonicalize_filename(target, folder);
    g_autofree wchar_t *wide_target = win32_path(target), *wide_path = win32_path(path);
    DWORD kind = g_file_test(reached, G_FILE_TEST_IS_DIR) ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0;
    if (!CreateSymbolicLinkW(wide_path, wide_target,
                             kind | SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE))
        return win32_failed();
    errno = ENOSYS; /* Wine reports success, and makes nothing */
    return os_is_link(path);
}

static HANDLE handle_of(int file) { return (HANDLE)_get_osfhandle(file); }

/* HDF5 opens a draft through the C runtime, which lets nobody remove a file while it is open. This
 * closes the handles behind the runtime's back, because a suspended thread may hold its locks. */
static void close_our_handles_to(const wchar_t *path) {
    enum { FIRST_OWN_DESCRIPTOR = 3, DESCRIPTORS = 64 };
    BY_HANDLE_FILE_INFORMATION wanted, found;
    HANDLE file = CreateFileW(path, FILE_READ_ATTRIBUTES, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return;
    bool known = GetFileInformationByHandle(file, &wanted);
    CloseHandle(file);
    for (int i = FIRST_OWN_DESCRIPTOR; known && i < DESCRIPTORS; i++) {
        file = handle_of(i);
        if (file != INVALID_HANDLE_VALUE && GetFileType(file) == FILE_TYPE_DISK &&
            GetFileInformationByHandle(file, &found) &&
            found.dwVolumeSerialNumber == wanted.dwVolumeSerialNumber &&
            found.nFileIndexHigh == wanted.nFileIndexHigh &&
            found.nFileIndexLow == wanted.nFileIndexLow)
            CloseHandle(file);
    }
}

/* This allocates nothing, since it is also called when memory has run out. */
void os_remove_file(const char *path) {
    wchar_t wide[LONGEST_PATH];
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, LONGEST_PATH)) return;
    if (DeleteFileW(wide) || GetLastError() != ERROR_SHARING_VIOLATION) return;
    close_our_handles_to(wide);
    for (int patience = BRIEF_PATIENCE; !DeleteFileW(wide) && worth_retrying(&patience);) continue;
}

bool os_replace_file(const char *from, const char *to) {
    g_autofree wchar_t *wide_from = win32_path(from), *wide_to = win32_path(to);
    int patience = LONG_PATIENCE;
    do {
        if (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return true;
    } while (worth_retrying(&patience));
    win32_failed();
    if (errno != EACCES) return false;
    /* The same code stands for a file that is open and for one that is forbidden to us. */
    bool is_busy = may_open(to, GENERIC_WRITE | DELETE, 0) || errno == EBUSY;
    errno = is_busy ? EBUSY : EACCES;
    return false;
}

/* The user's temporary folder is private, and a new folder in it inherits that. */
char *os_make_temp_folder(GError **error) {
    char *folder = g_dir_make_tmp("sagasim-XXXXXX", error);
    return folder ? g_strdelimit(folder, "\\", '/') : NULL;
}

void os_remove_folder(const char *folder) {
    g_autofree wchar_t *wide = win32_path(folder);
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES) return;
    bool is_folder = attributes & FILE_ATTRIBUTE_DIRECTORY;
    if (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT)) {
        g_auto(GStrv) names = is_folder ? os_list_folder(folder) : NULL;
        for (char **name = names; name && *name; name++) {
            g_autofree char *path = g_strconcat(folder, "/", *name, NULL);
            os_remove_folder(path);
        }
        if (attributes & FILE_ATTRIBUTE_READONLY) SetFileAttributesW(wide, FILE_ATTRIBUTE_NORMAL);
    }
    int patience = BRIEF_PATIENCE;
    while (!(is_folder ? RemoveDirectoryW : DeleteFileW)(wide) && worth_retrying(&patience))
        continue;
}

/* Open files */

/* The descriptor owns the handle, and translates no line ends. */
static int descriptor_of(HANDLE handle) {
    if (!handle || handle == INVALID_HANDLE_VALUE) {
        win32_failed();
        return -1;
    }
    int file = _open_osfhandle((intptr_t)handle, 0);
    if (file < 0) CloseHandle(handle);
    return file;
}

int os_open_to_read(const char *path) {
    return descriptor_of(win32_open(path, GENERIC_READ, OPEN_EXISTING));
}

/* The list of who may use the file, which the caller frees; or NULL. */
static void *permissions_of(const char *path) {
    g_autofree wchar_t *wide = win32_path(path);
    DWORD size = 0;
    GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    g_autofree void *permissions = g_malloc(size);
    bool known =
        size && GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, permissions, size, &size);
    return known ? g_steal_pointer(&permissions) : NULL;
}

int os_create_unique(char *pattern, const char *model) {
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    char *blanks = g_strrstr(pattern, "XXXXXX");
    g_autofree void *permissions = permissions_of(model);
    SECURITY_ATTRIBUTES security = {sizeof security, permissions, FALSE};
    for (;;) {
        for (int i = 0; i < 6; i++) blanks[i] = LETTERS[g_random_int_range(0, sizeof LETTERS - 1)];
        g_autofree wchar_t *wide = win32_path(pattern);
        HANDLE file = CreateFileW(wide, GENERIC_READ | GENERIC_WRITE,
                                  FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &security,
                                  CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
        if (file != INVALID_HANDLE_VALUE || GetLastError() != ERROR_FILE_EXISTS)
            return descriptor_of(file);
    }
}

int os_open_locked(const char *path, bool *locked) {
    g_autofree wchar_t *wide = win32_path(path);
    HANDLE file = NULL;
    int patience = BRIEF_PATIENCE;
    do
        file = CreateFileW(wide, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                           NULL, OPEN_ALWAYS, FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_OPEN_REPARSE_POINT,
                           NULL);
    while (file == INVALID_HANDLE_VALUE && worth_retrying(&patience));
    int descriptor = descriptor_of(file);
    *locked = descriptor >= 0;
    if (!*locked && errno == EBUSY) errno = EWOULDBLOCK;
    return descriptor;
}

bool os_file_info(int file, OsFileInfo *info) { return info_of(handle_of(file), info); }

/* One call moves less than 4 GiB, and network drives refuse much less than that. */
static DWORD piece_of(size_t size) { return (DWORD)MIN(size, 1 << 24); }

bool os_read_at(int file, void *bytes, size_t size, int64_t offset) {
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        uint64_t at = (uint64_t)offset + done;
        OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
        if (!ReadFile(handle_of(file), (char *)bytes + done, piece_of(size - done), &count, &place))
            return win32_failed();
        errno = EIO;
        if (!count) return false;
    }
    return true;
}

bool os_append(int file, const void *bytes, size_t size) {
    HANDLE handle = handle_of(file);
    if (!SetFilePointerEx(handle, (LARGE_INTEGER){.QuadPart = 0}, NULL, FILE_END))
        return win32_failed();
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count)
        if (!WriteFile(handle, (const char *)bytes + done, piece_of(size - done), &count, NULL))
            return win32_failed();
    return true;
}

bool os_sync(int file) { return FlushFileBuffers(handle_of(file)) || win32_failed(); }

bool os_close(int file) { return _close(file) == 0; }
