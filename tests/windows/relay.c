/* Stands in under Wine for whichever program it is named after, by passing its name and arguments
 * to the sh script that RELAY names. Wine can start a Linux program, but cannot wait for one or
 * always lend it streams. So those and the exit status go through files beside the script. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

enum { LINE = 4096, PAUSE = 10, PAUSES = 6000, NOT_RUN = 99 };

static const char *beside_script(const char *ending) {
    static char path[LINE];
    snprintf(path, LINE, "Z:%s.%s", getenv("RELAY"), ending);
    return path;
}

static void pour(FILE *from, FILE *to) {
    _setmode(_fileno(from), _O_BINARY);
    _setmode(_fileno(to), _O_BINARY);
    for (int c; (c = getc(from)) != EOF;) putc(c, to);
    fclose(from);
    fclose(to);
}

int main(int count, char **words) {
    remove(beside_script("done"));
    pour(stdin, fopen(beside_script("in"), "wb"));
    char line[LINE];
    int length = snprintf(line, LINE, "Z:\\bin\\sh \"%s\"", getenv("RELAY"));
    for (int i = 0; i < count && length < LINE; i++)
        length += snprintf(line + length, (size_t)(LINE - length), " \"%s\"", words[i]);
    STARTUPINFOA start = {.cb = sizeof start};
    PROCESS_INFORMATION process;
    if (!CreateProcessA("Z:\\bin\\sh", line, NULL, NULL, FALSE, 0, NULL, NULL, &start, &process))
        return NOT_RUN;
    for (int i = 0; i < PAUSES; i++, Sleep(PAUSE)) {
        FILE *file = fopen(beside_script("done"), "r");
        int status = NOT_RUN;
        if (file && fscanf(file, "%d", &status) == 1) {
            pour(fopen(beside_script("out"), "rb"), stdout);
            pour(fopen(beside_script("err"), "rb"), stderr);
            return status;
        }
        if (file) fclose(file);
    }
    return NOT_RUN;
}
