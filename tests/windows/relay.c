/* Stands in under Wine for whichever program it is named after, by passing its name and arguments
 * to the sh script that RELAY names. Wine can start a Linux program but cannot wait for one, so the
 * script leaves its exit status in the file RELAY.done. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

enum { LINE = 4096, PAUSE = 10, PAUSES = 6000, NOT_RUN = 99 };

int main(int count, char **words) {
    char line[LINE], done[LINE];
    const char *script = getenv("RELAY");
    snprintf(done, LINE, "Z:%s.done", script);
    remove(done);
    int length = snprintf(line, LINE, "Z:\\bin\\sh \"%s\"", script);
    for (int i = 0; i < count && length < LINE; i++)
        length += snprintf(line + length, (size_t)(LINE - length), " \"%s\"", words[i]);
    STARTUPINFOA start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION process;
    if (!CreateProcessA("Z:\\bin\\sh", line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &process))
        return NOT_RUN;
    for (int i = 0; i < PAUSES; i++, Sleep(PAUSE)) {
        FILE *file = fopen(done, "r");
        int status = NOT_RUN;
        if (file && fscanf(file, "%d", &status) == 1) return status;
        if (file) fclose(file);
    }
    return NOT_RUN;
}
