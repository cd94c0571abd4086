/* The standard streams and the terminal on Linux and macOS. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "model/util/os.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool os_is_terminal(FILE *stream) { return isatty(fileno(stream)); }

int os_terminal_width(FILE *stream) {
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool os_is_empty_file(FILE *stream) {
    OsFileInfo info;
    return fflush(stream) == 0 && os_file_info(fileno(stream), &info) &&
           info.kind == OS_REGULAR_FILE && info.size == 0;
}

bool os_reader_has_left(FILE *stream) {
    struct pollfd output = {.fd = fileno(stream), .events = POLLOUT};
    return poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP);
}

void os_discard_output(void) {
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere < 0) return;
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

char *os_read_line(void) {
    char *line = NULL;
    size_t room = 0;
    if (getline(&line, &room, stdin) >= 0) return line;
    free(line);
    return NULL;
}

bool os_has_own_console(void) { return false; }

void os_wait_for_key(void) { g_free(os_read_line()); }
