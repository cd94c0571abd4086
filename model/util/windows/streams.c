/* The standard streams and the console on Windows.
 *
 * The C runtime writes to a console a byte at a time, which is slow and splits characters. So a
 * stream that goes to the console is led into a pipe, and a thread relays whole characters from it
 * as UTF-16. One pipe serves both streams and so keeps their order. Files and pipes get the
 * program's own bytes. */
#include "model/util/windows/win32.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum { OUTPUT = 1, ERRORS = 2, RELAY_BYTES = 1 << 13 };

static struct {
    HANDLE screen; /* NULL if neither stream goes to the console */
    DWORD mode_before;
    bool relays[ERRORS + 1]; /* by descriptor */
    HANDLE inlet, outlet;    /* the ends of the pipe */
    HANDLE caught_up;        /* an event, set when the thread meets a NUL, which is never text */
} console;

static HANDLE handle_of(FILE *stream) { return (HANDLE)_get_osfhandle(_fileno(stream)); }

/* The runtime's isatty would say the same of NUL. */
static bool is_console(FILE *stream) { return GetConsoleMode(handle_of(stream), &(DWORD){0}); }

/* The number of bytes at the end that only begin a character. */
static DWORD unfinished(const char *bytes, DWORD size) {
    for (DWORD back = 1; back <= MIN(size, 3); back++) {
        guchar byte = (guchar)bytes[size - back];
        if ((byte & 0xC0) != 0x80) return (DWORD)g_utf8_skip[byte] > back ? back : 0;
    }
    return 0;
}

static void show(const char *bytes, size_t size) {
    wchar_t wide[RELAY_BYTES];
    int length = MultiByteToWideChar(CP_UTF8, 0, bytes, (int)size, wide, RELAY_BYTES);
    if (length) WriteConsoleW(console.screen, wide, (DWORD)length, &(DWORD){0}, NULL);
}

static DWORD WINAPI relay(void *unused G_GNUC_UNUSED) {
    char bytes[RELAY_BYTES];
    DWORD kept = 0, count = 0;
    while (ReadFile(console.outlet, bytes + kept, RELAY_BYTES - kept, &count, NULL)) {
        DWORD size = kept + count;
        kept = unfinished(bytes, size);
        const char *at = bytes, *end = bytes + size - kept;
        for (const char *mark; (mark = memchr(at, '\0', (size_t)(end - at))); at = mark + 1) {
            show(at, (size_t)(mark - at));
            SetEvent(console.caught_up);
        }
        show(at, (size_t)(end - at));
        memmove(bytes, end, kept);
    }
    return 0;
}

/* Waits until all that was printed is on the screen. */
static void catch_up(void) {
    if (!console.screen) return;
    ResetEvent(console.caught_up);
    if (WriteFile(console.inlet, "", 1, &(DWORD){0}, NULL))
        WaitForSingleObject(console.caught_up, INFINITE);
}

static bool start_relay(HANDLE screen) {
    console.caught_up = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (!console.caught_up || !CreatePipe(&console.outlet, &console.inlet, NULL, 8 * RELAY_BYTES) ||
        !CreateThread(NULL, 0, relay, NULL, 0, NULL))
        return false;
    /* The stream's own handle is closed when it is led into the pipe. */
    HANDLE self = GetCurrentProcess();
    if (!DuplicateHandle(self, screen, self, &console.screen, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return false;
    GetConsoleMode(screen, &console.mode_before);
    SetConsoleMode(screen, ENABLE_PROCESSED_OUTPUT | ENABLE_WRAP_AT_EOL_OUTPUT |
                               ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    atexit(win32_end_streams);
    return true;
}

void win32_start_streams(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    for (int i = OUTPUT; i <= ERRORS; i++) {
        FILE *stream = i == OUTPUT ? stdout : stderr;
        _setmode(i, _O_BINARY);
        console.relays[i] =
            is_console(stream) && (console.screen || start_relay(handle_of(stream)));
        if (console.relays[i] || i == ERRORS) setvbuf(stream, NULL, _IONBF, 0);
    }
    int pipe = console.screen ? _open_osfhandle((intptr_t)console.inlet, 0) : -1;
    for (int i = OUTPUT; i <= ERRORS; i++)
        if (console.relays[i]) _dup2(pipe, i);
}

void win32_end_streams(void) {
    catch_up();
    if (console.screen) SetConsoleMode(console.screen, console.mode_before);
}

static bool is_relayed(const FILE *stream) {
    return (stream == stdout && console.relays[OUTPUT]) ||
           (stream == stderr && console.relays[ERRORS]);
}

bool os_is_terminal(FILE *stream) { return is_relayed(stream) || is_console(stream); }

int os_terminal_width(FILE *stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!is_relayed(stream) || !GetConsoleScreenBufferInfo(console.screen, &screen)) return 0;
    return screen.srWindow.Right - screen.srWindow.Left + 1;
}

bool os_is_empty_file(FILE *stream) {
    OsFileInfo info;
    return fflush(stream) == 0 && os_file_info(_fileno(stream), &info) &&
           info.kind == OS_REGULAR_FILE && info.size == 0;
}

/* A write to a pipe waits for room, so it fails for no other reason. */
bool os_reader_has_left(FILE *stream) {
    return ferror(stream) && GetFileType(handle_of(stream)) == FILE_TYPE_PIPE;
}

void os_discard_output(void) {
    for (int i = OUTPUT; i <= ERRORS; i++) {
        int nowhere = _open_osfhandle((intptr_t)win32_open("NUL", GENERIC_WRITE, OPEN_EXISTING), 0);
        if (nowhere < 0) return;
        _dup2(nowhere, i);
        _close(nowhere);
        console.relays[i] = false;
    }
}

/* Ctrl-Z at the start of a line ends the input, as it does in other programs. */
static char *read_typed_line(void) {
    enum { CTRL_Z = 26, HANDLER_MILLISECONDS = 1000 };
    catch_up();
    g_autoptr(GArray) line = g_array_new(FALSE, FALSE, sizeof(wchar_t));
    for (wchar_t unit = 0; unit != '\n';) {
        DWORD count = 0;
        if (!ReadConsoleW(handle_of(stdin), &unit, 1, &count, NULL) || !count) {
            /* Ctrl-C ends the reading before its handler has begun. */
            Sleep(HANDLER_MILLISECONDS);
            return NULL;
        }
        g_array_append_val(line, unit);
    }
    const wchar_t *text = (const wchar_t *)line->data;
    return *text == CTRL_Z ? NULL : win32_utf8(text, (int)line->len);
}

char *os_read_line(void) {
    if (is_console(stdin)) return read_typed_line();
    GString *line = g_string_new(NULL);
    for (int byte = 0; byte != '\n' && (byte = getchar()) != EOF;)
        g_string_append_c(line, (char)byte);
    return g_string_free(line, line->len == 0);
}

/* A shell would be attached to the console too. With a stream redirected, a program started us. */
bool os_has_own_console(void) {
    DWORD processes[2];
    return console.relays[OUTPUT] && is_console(stdin) && GetConsoleProcessList(processes, 2) == 1;
}

void os_wait_for_key(void) {
    fflush(stdout);
    catch_up();
    HANDLE keyboard = handle_of(stdin);
    FlushConsoleInputBuffer(keyboard);
    /* Shift, Ctrl and Alt give no character, so the message can still be copied. */
    INPUT_RECORD input;
    while (ReadConsoleInputW(keyboard, &input, 1, &(DWORD){0}))
        if (input.EventType == KEY_EVENT && input.Event.KeyEvent.bKeyDown &&
            input.Event.KeyEvent.uChar.UnicodeChar)
            return;
}
