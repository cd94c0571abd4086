/* Converts text between UTF-8 and UTF-16, and Win32's error codes to errno by a table. */
#include "model/util/windows/win32.h"

wchar_t *win32_wide(const char *text) {
    wchar_t *wide = g_utf8_to_utf16(text, -1, NULL, NULL, NULL);
    return wide ? wide : g_new0(wchar_t, 1);
}

char *win32_utf8(const wchar_t *text, int length) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, length, NULL, 0, NULL, NULL);
    char *bytes = g_malloc0((gsize)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, length, bytes, size, NULL, NULL);
    return bytes;
}

wchar_t *win32_path(const char *path) {
    g_autofree char *native = g_strdelimit(g_strdup(path), "/", '\\');
    return win32_wide(native);
}

static int errno_of(DWORD code) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_NOT_READY: return ENOENT;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_NETWORK_ACCESS_DENIED: return EACCES;
    case ERROR_PRIVILEGE_NOT_HELD: return EPERM;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE: return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_NOT_SAME_DEVICE: return EXDEV;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT: return ENOMEM;
    case ERROR_BAD_EXE_FORMAT: return ENOEXEC;
    case ERROR_INVALID_PARAMETER: return EINVAL;
    default: return EIO;
    }
}

bool win32_failed(void) {
    errno = errno_of(GetLastError());
    return false;
}

bool win32_cannot(const char *action, const char *what, GError **error) {
    DWORD code = GetLastError();
    g_autofree char *why = g_win32_error_message((gint)code);
    g_set_error(error, G_FILE_ERROR, (gint)g_file_error_from_errno(errno_of(code)),
                "cannot %s %s: %s", action, what, why);
    return false;
}

HANDLE win32_open(const char *path, DWORD access, DWORD disposition) {
    wchar_t *wide = win32_path(path);
    /* Without the last flag, a folder cannot be opened. */
    HANDLE file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    DWORD code = GetLastError();
    g_free(wide);
    SetLastError(code);
    if (file != INVALID_HANDLE_VALUE) return file;
    win32_failed();
    return NULL;
}

void win32_close(HANDLE handle) {
    DWORD code = GetLastError();
    if (handle) CloseHandle(handle);
    SetLastError(code);
}
