/* What the files of this folder share: the Win32 headers, and the passage of text and errors
 * between the program's forms and the system's. */
#pragma once

#include "model/util/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <io.h>

/* The caller frees what these return. Text that is not UTF-8 gives an empty string, which names no
 * file, and half of a surrogate pair gives U+FFFD. A length of -1 reads up to the NUL. */
wchar_t *win32_wide(const char *text);
char *win32_utf8(const wchar_t *text, int length);
/* The same as win32_wide, with backslashes for slashes. */
wchar_t *win32_path(const char *path);

/* Sets errno from GetLastError, and returns false. */
bool win32_failed(void);
/* Sets the error to "cannot ACTION WHAT: " and the reason in GetLastError, and returns false. */
bool win32_cannot(const char *action, const char *what, GError **error);

/* Opens a file that other programs may still read, write and remove. NULL on failure. */
HANDLE win32_open(const char *path, DWORD access, DWORD disposition);
/* Does nothing for NULL. */
void win32_close(HANDLE handle);

/* streams.c */

void win32_start_streams(void);
/* Shows all that was printed, and leaves the console as it was found. It takes no stream's lock. */
void win32_end_streams(void);

/* programs.c */

/* Starts the command's program in a job object, with `streams` as its input, output and errors in
 * place of the command's. It inherits nothing else. Closing `*job` kills all that is in it.
 * `limits` are added to the job's, and `flags` to those of CreateProcess. Returns the process, or
 * NULL with the reason in GetLastError. */
HANDLE win32_spawn(const OsCommand *command, const HANDLE streams[3],
                   JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits, DWORD flags, HANDLE *job);
