/* Runs other programs on Windows, by CreateProcess. Each is put in a job object, which kills all
 * that it has started when we close the job or die. */
#include "model/util/windows/win32.h"

#include "model/util/os_stop.h"

#include <objbase.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>

enum { POLL_MILLISECONDS = 10 };

/* A program splits its own command line. By the C runtime's rules, backslashes are special only
 * before a quotation mark, where they must be doubled. */
static void add_argument(GString *line, const char *argument) {
    if (line->len) g_string_append_c(line, ' ');
    g_string_append_c(line, '"');
    for (const char *at = argument; *at; at++) {
        char after_backslashes = at[strspn(at, "\\")];
        if (after_backslashes == '"' || !after_backslashes) g_string_append_c(line, '\\');
        g_string_append_c(line, *at);
    }
    g_string_append_c(line, '"');
}

static wchar_t *command_line(char *const *arguments) {
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *program = g_strdelimit(g_strdup(*arguments), "/", '\\');
    add_argument(line, program);
    while (*++arguments) add_argument(line, *arguments);
    return win32_wide(line->str);
}

/* Each variable ends with a NUL, and so does the whole. */
static wchar_t *environment_block(char *const *variables) {
    if (!variables) return NULL;
    GArray *block = g_array_new(TRUE, TRUE, sizeof(wchar_t));
    for (; *variables; variables++) {
        g_autofree wchar_t *variable = win32_wide(*variables);
        if (*variable) g_array_append_vals(block, variable, (guint)wcslen(variable) + 1);
    }
    g_array_set_size(block, block->len + 1);
    return (wchar_t *)g_array_free(block, FALSE);
}

/* CreateProcess would hand a batch file to the shell, which reads arguments by other rules. */
static bool is_executable(const char *path) {
    const char *suffix = strrchr(path, '.');
    return suffix && g_ascii_strcasecmp(suffix, ".exe") == 0;
}

/* The process is left suspended. Returns 0, or the system's code for what went wrong. */
static DWORD create_process(const OsCommand *command, const HANDLE streams[3], DWORD flags,
                            PROCESS_INFORMATION *child) {
    if (!is_executable(command->arguments[0])) return ERROR_BAD_EXE_FORMAT;
    g_autofree wchar_t *program = win32_path(command->arguments[0]),
                       *line = command_line(command->arguments),
                       *environment = environment_block(command->environment),
                       *folder = command->folder ? win32_path(command->folder) : NULL;
    /* The list may not name a handle twice. */
    HANDLE inherited[] = {streams[0], streams[1], streams[2]};
    size_t count = streams[2] == streams[1] ? 2 : 3;
    for (size_t i = 0; i < count; i++)
        SetHandleInformation(inherited[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    g_autofree void *attributes = g_malloc(size);
    if (!InitializeProcThreadAttributeList(attributes, 1, 0, &size)) return GetLastError();
    STARTUPINFOEXW start = {{.cb = sizeof start,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = streams[0],
                             .hStdOutput = streams[1],
                             .hStdError = streams[2]},
                            attributes};
    flags |= CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
    bool created = UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                             inherited, count * sizeof *inherited, NULL, NULL) &&
                   CreateProcessW(program, line, NULL, NULL, TRUE, flags, environment, folder,
                                  &start.StartupInfo, child);
    DWORD code = created ? 0 : GetLastError();
    DeleteProcThreadAttributeList(attributes);
    return code;
}

HANDLE win32_spawn(const OsCommand *command, const HANDLE streams[3],
                   JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits, DWORD flags, HANDLE *job) {
    limits.BasicLimitInformation.LimitFlags |=
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    *job = CreateJobObjectW(NULL, NULL);
    if (!*job ||
        !SetInformationJobObject(*job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        return NULL;
    PROCESS_INFORMATION child = {0};
    DWORD code = create_process(command, streams, flags, &child);
    SetLastError(code);
    if (code) return NULL;
    if (AssignProcessToJobObject(*job, child.hProcess)) {
        ResumeThread(child.hThread);
    } else {
        TerminateProcess(child.hProcess, EXIT_FAILURE);
        g_clear_pointer(&child.hProcess, win32_close);
    }
    win32_close(child.hThread);
    return child.hProcess;
}

/* Killing takes a moment, and until it is over their files and folder cannot be removed. */
static void kill_all(HANDLE job) {
    enum { MOST_POLLS = 200 };
    TerminateJobObject(job, STATUS_CONTROL_C_EXIT);
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION account;
    for (int i = 0; i < MOST_POLLS &&
                    QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &account,
                                              sizeof account, NULL) &&
                    account.ActiveProcesses;
         i++)
        Sleep(POLL_MILLISECONDS);
}

static void await_program(HANDLE process, HANDLE job, double seconds, OsOutcome *outcome) {
    if (seconds > 0) {
        g_autoptr(GTimer) timer = g_timer_new();
        while (WaitForSingleObject(process, POLL_MILLISECONDS) == WAIT_TIMEOUT &&
               !stop_is_postponed() && !outcome->timed_out)
            outcome->timed_out = g_timer_elapsed(timer, NULL) > seconds;
        kill_all(job);
    }
    WaitForSingleObject(process, INFINITE);
    DWORD status = EXIT_FAILURE;
    GetExitCodeProcess(process, &status);
    outcome->succeeded = status == 0;
    /* The codes of crashes begin with the hex digit C, and those of .NET's exceptions with E. */
    outcome->killed = status >> 28 == 0xC || status >> 28 == 0xE;
    outcome->timed_out &= !outcome->succeeded;
}

/* Leaves `*file` as it is if there is no path. */
static bool open_stream(const char *path, DWORD access, HANDLE *file, GError **error) {
    DWORD disposition = access == GENERIC_READ ? OPEN_EXISTING : CREATE_ALWAYS;
    return !path || (*file = win32_open(path, access, disposition)) ||
           win32_cannot("open", path, error);
}

static HANDLE start_program(const OsCommand *command, HANDLE *job, GError **error) {
    HANDLE input = NULL, output = NULL, errors = NULL, process = NULL;
    if (open_stream(command->input ? command->input : "NUL", GENERIC_READ, &input, error) &&
        open_stream(command->output, GENERIC_WRITE, &output, error) &&
        open_stream(command->errors, GENERIC_WRITE, &errors, error)) {
        /* Ctrl-C does not reach a new process group. */
        process = win32_spawn(command, (HANDLE[]){input, output, errors ? errors : output},
                              (JOBOBJECT_EXTENDED_LIMIT_INFORMATION){0},
                              command->seconds > 0 ? CREATE_NEW_PROCESS_GROUP : 0, job);
        if (!process) win32_cannot("start", command->arguments[0], error);
    }
    win32_close(input);
    win32_close(output);
    win32_close(errors);
    return process;
}

bool os_run(const OsCommand *command, OsOutcome *outcome, GError **error) {
    *outcome = (OsOutcome){0};
    bool is_timed = command->seconds > 0;
    if (is_timed) stop_postpone();
    HANDLE job = NULL, process = start_program(command, &job, error);
    if (process) await_program(process, job, command->seconds, outcome);
    win32_close(process);
    win32_close(job);
    if (is_timed) outcome->stop_signal = stop_end_postponing();
    return process;
}

bool os_open_document(const char *path, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree wchar_t *wide = win32_path(absolute);
    /* The shell's extensions use COM. Without NOASYNC, our exit could cut the request short. */
    HRESULT com = CoInitializeEx(NULL, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
    SHELLEXECUTEINFOW request = {.cbSize = sizeof request,
                                 .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                                 .lpFile = wide,
                                 .nShow = SW_SHOWNORMAL};
    bool opened = ShellExecuteExW(&request) || win32_cannot("open", path, error);
    if (SUCCEEDED(com)) CoUninitialize();
    return opened;
}
