/* The start and end of the process on Windows, and console events in the place of signals. Ctrl-C
 * and Ctrl-Break stand for SIGINT, and closing the window or logging off for SIGTERM. */
#include "model/util/windows/win32.h"

#include "model/util/os_stop.h"

#include <shellapi.h>
#include <string.h>

static HANDLE main_thread;

static void show_last_words(int signal G_GNUC_UNUSED) { win32_end_streams(); }

/* The shells of Windows leave wildcards to the program, and PowerShell does not pass on whether one
 * was quoted. So they are expanded only where they cannot be arithmetic: in the name of a results
 * file, as in `merge shard*.h5`. A word that matches nothing stays as it is. */
static void add_expanded(GStrvBuilder *words, const char *word) {
    const char *name = word;
    for (const char *at = word; *at; at++)
        if (strchr("/\\:", *at)) name = at + 1;
    g_autofree char *lead = g_strndup(word, (gsize)(name - word)),
                    *pattern = g_utf8_casefold(name, -1);
    bool expands = strpbrk(name, "*?") && g_str_has_suffix(pattern, ".h5"), matched = false;
    g_auto(GStrv) entries = expands ? os_list_folder(*lead ? lead : ".") : NULL;
    for (char **entry = entries; entry && *entry; entry++) {
        g_autofree char *folded = g_utf8_casefold(*entry, -1),
                        *path = g_strconcat(lead, *entry, NULL);
        if (**entry == '.' || !g_pattern_match_simple(pattern, folded)) continue;
        g_strv_builder_add(words, path);
        matched = true;
    }
    if (!matched) g_strv_builder_add(words, word);
}

/* Main's own arguments have lost whatever the system's code page lacks. */
char **os_start(char **arguments G_GNUC_UNUSED) {
    /* A drive with no disk in it is an error, and not a dialog. */
    SetErrorMode(SEM_FAILCRITICALERRORS);
    main_thread =
        OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, FALSE, GetCurrentThreadId());
    win32_start_streams();
    signal(SIGABRT, show_last_words);
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int i = 0; i < count; i++) {
        g_autofree char *word = win32_utf8(wide[i], -1);
        add_expanded(words, word);
    }
    LocalFree((void *)wide);
    return g_strv_builder_end(words);
}

/* A signal's handler interrupts the program, but an event's runs beside it. So the main thread is
 * suspended meanwhile, or it could begin a draft after the handler has removed them all. */
static DWORD WINAPI interrupt_main_thread(void *signal) {
    SuspendThread(main_thread);
    /* Suspension has taken effect only once this returns. */
    GetThreadContext(main_thread, &(CONTEXT){.ContextFlags = CONTEXT_CONTROL});
    stop_take_signal(*(const int *)signal);
    ResumeThread(main_thread);
    return 0;
}

static BOOL WINAPI take_event(DWORD event) {
    enum { LONGEST_SUSPENSION = 1000 }; /* in milliseconds */
    int signal = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT ? SIGINT : SIGTERM;
    HANDLE handler = CreateThread(NULL, 0, interrupt_main_thread, &signal, 0, NULL);
    if (!handler) return FALSE;
    /* The handler may be waiting for a lock of the system's that the main thread holds. */
    if (WaitForSingleObject(handler, LONGEST_SUSPENSION) == WAIT_TIMEOUT) {
        ResumeThread(main_thread);
        WaitForSingleObject(handler, INFINITE);
    }
    CloseHandle(handler);
    /* After any other event, Windows ends the process when this returns, or in five seconds. */
    if (signal != SIGINT) Sleep(INFINITE);
    return TRUE;
}

void os_on_stop_signal(void (*handler)(int signal)) {
    static bool is_listening;
    stop_set_handler(handler);
    if (!is_listening) is_listening = SetConsoleCtrlHandler(take_event, TRUE);
}

bool os_is_ctrl_c(int signal) { return signal == SIGINT; }

/* The tick count moves only every 16 ms. */
int64_t os_milliseconds(void) { return g_get_monotonic_time() / 1000; }

/* Shells know this status as an interruption, and stop a batch file at it. */
void os_die_by_signal(int signal G_GNUC_UNUSED) { os_exit_now((int)STATUS_CONTROL_C_EXIT); }

void os_exit_now(int status) {
    win32_end_streams();
    for (;;) TerminateProcess(GetCurrentProcess(), (UINT)status);
}

/* No failed write kills a process on Windows. */
void os_survive_failed_writes(void) {}
