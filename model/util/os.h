/* Every call to the operating system that C and GLib do not make portable. It is implemented for
 * POSIX in posix/ and for Windows in windows/, so no system's types appear here, and .ci/includes
 * refuses POSIX headers anywhere else.
 *
 * A function that fails without a GError leaves the reason in errno. An open file is a descriptor
 * of the C runtime, or -1 on failure. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Paths */

typedef enum { OS_REGULAR_FILE, OS_FOLDER, OS_SPECIAL_FILE } OsFileKind;

typedef struct {
    OsFileKind kind;
    int64_t size;           /* in bytes */
    uint64_t device, inode; /* together they identify the file, whatever path leads to it */
} OsFileInfo;

/* These follow symbolic links. The caller frees the real path, which is NULL on failure. */
bool os_path_info(const char *path, OsFileInfo *info);
char *os_real_path(const char *path);
/* Fails with EBUSY if another program has the file open and that forbids replacing it. */
bool os_may_read_and_write(const char *path);

/* The names in a folder, without "." and "..", in byte order; or NULL. The caller frees them. */
GStrv os_list_folder(const char *folder);
/* A symbolic link or, on Windows, a junction. It need not lead anywhere. */
bool os_is_link(const char *path);
bool os_make_link(const char *target, const char *path);
/* For the end of the process: it removes even a file that we have open, which must not be used
 * afterwards. Unlike g_unlink, this is safe in a signal handler. */
void os_remove_file(const char *path);
/* Renames in one step, over any file at `to`. EBUSY means that a program has one of them open. */
bool os_replace_file(const char *from, const char *to);

/* Makes a new folder that only this user can read, and returns its path for the caller to free. */
char *os_make_temp_folder(GError **error);
/* Removes a folder with all that is in it. Symbolic links are removed, and never followed. */
void os_remove_folder(const char *folder);

/* Open files. Other programs that we start do not inherit them. */

/* Returns at once even if the path is a named pipe with no writer. */
int os_open_to_read(const char *path);
/* Creates a file for reading and writing, replacing the XXXXXX in `pattern` to make its name
 * unique. If a file exists at `model`, the new one takes its permissions. */
int os_create_unique(char *pattern, const char *model);
/* Opens or creates a file and takes an exclusive lock on it, which lasts until the file is closed
 * or the process dies. It fails with EWOULDBLOCK if another process holds the lock. Where the file
 * system has no locks, it succeeds with `*locked` false. The holder may remove the file. */
int os_open_locked(const char *path, bool *locked);
bool os_file_info(int file, OsFileInfo *info);
/* Reads exactly `size` bytes. Reaching the end of the file first is the error EIO. */
bool os_read_at(int file, void *bytes, size_t size, int64_t offset);
bool os_append(int file, const void *bytes, size_t size);
/* Waits until the file's contents are on the disk. */
bool os_sync(int file);
bool os_close(int file);

/* The standard streams */

bool os_is_terminal(FILE *stream);
/* In columns, or 0 if the stream is not a terminal. */
int os_terminal_width(FILE *stream);
bool os_is_empty_file(FILE *stream);
/* After a write has failed: whether the stream is a pipe whose reader has closed it. */
bool os_reader_has_left(FILE *stream);
/* A line of standard input with its line end, for the caller to free; or NULL at the end. */
char *os_read_line(void);
/* Whether the window was made for this process, as by Explorer, and so vanishes when it exits. */
bool os_has_own_console(void);
/* Shows all that was printed, and waits for any key on Windows and for Enter elsewhere. */
void os_wait_for_key(void);

/* Processors and memory */

/* All of the machine's, including any that this process is not allowed to use. */
int os_processor_count(void);

/* Reserves addresses for machine code, at `near` if the system agrees. NULL on failure. */
void *os_code_reserve(void *near, size_t size);
/* Copies code to the start of a reservation and makes it executable. The memory is never writable
 * and executable at once. */
bool os_code_install(void *memory, const void *code, size_t size);
void os_code_free(void *memory, size_t size);

/* Other programs */

typedef struct {
    char **arguments;   /* the program's full path comes first, and NULL last */
    char **environment; /* NULL for our own */
    const char *folder; /* the program's working folder */
    /* Its streams are files, so neither side can block the other. With no `input` it reads nothing,
     * and with no `errors` its standard error goes to `output` too. */
    const char *input, *output, *errors;
    double seconds; /* the time limit, or 0 for none */
} OsCommand;

typedef struct {
    bool succeeded; /* it exited with status 0 */
    bool killed;    /* a signal or a crash ended it */
    bool timed_out;
    int stop_signal; /* see os_run; 0 if none came */
} OsOutcome;

/* Runs a program and waits for it. Returns false if it could not be started. No shell is
 * used, so on Windows only an .exe file can be run.
 *
 * A program with a time limit leaves no process behind. If a signal for the handler of
 * os_on_stop_signal comes while it runs, the program is killed and the signal is put off: the
 * caller removes its temporary files, and then passes `stop_signal` to os_resume_signal. */
bool os_run(const OsCommand *command, OsOutcome *outcome, GError **error);
/* Calls the handler for a signal that os_run put off. Does nothing for 0. */
void os_resume_signal(int stop_signal);
/* Opens a file in the user's program for its kind, and does not wait for that program. */
bool os_open_document(const char *path, GError **error);

/* The whole process. What follows forks, exits, sets signal handlers or changes the state of the
 * process, so it is for the sagasim program alone. The library must never call it. */

/* Call this first, with main's arguments. It readies the standard streams for UTF-8 with LF line
 * ends, and returns the arguments in UTF-8, which last as long as the process. */
char **os_start(char **arguments);

/* Sets the handler of the signals that ask a program to stop: Ctrl-C, termination and hang-up, or
 * on Windows Ctrl-C, Ctrl-Break and the closing of the console. A signal that is ignored, as under
 * nohup, stays ignored. Any thread may run the handler. */
void os_on_stop_signal(void (*handler)(int signal));
/* These four are safe in a signal handler. The clock is monotonic. */
bool os_is_ctrl_c(int signal);
int64_t os_milliseconds(void);
void os_die_by_signal(int signal);
/* Flushes no stream and runs no exit handler. */
_Noreturn void os_exit_now(int status);

/* Makes a write to a closed pipe, or past the limit on file size, fail and not kill the process. */
void os_survive_failed_writes(void);
/* Throws away all later standard output and standard error. */
void os_discard_output(void);
/* Asks for the first megabytes that are allocated to lie on large pages, since a short command
 * otherwise spends a fifth of its time in page faults. Only the GNU C library takes the hint. Call
 * it before any thread starts. */
void os_prefer_large_pages(void);

/* A job that may crash, loop or exhaust memory, and so runs in another copy of this program. That
 * copy may start afresh, so the work can rely on nothing but its request, which holds no pointers.
 */
typedef void OsWork(const void *request, void *answer);

typedef struct {
    OsWork *work;
    const void *request;
    size_t request_size;
    size_t answer_size;   /* at most 512 bytes, which a pipe passes in one piece */
    uint64_t cpu_seconds; /* the most processor time that it may use */
    uint64_t extra_bytes; /* the most memory that it may use beyond what we have already */
} OsJob;

typedef struct OsChild OsChild;

typedef enum { OS_JOB_ANSWERED, OS_JOB_DIED, OS_JOB_NOT_STARTED } OsJobEnd;

/* Every child must be awaited, which frees it. If it was not started, errno then says why. */
OsChild *os_start_job(const OsJob *job);
OsJobEnd os_await_job(OsChild *child, void *answer, size_t answer_size);
/* Call this straight after os_start, with the work of the program's jobs. In a copy that was
 * started afresh for a job, it does the job and exits. */
void os_serve_job(OsWork *work);
