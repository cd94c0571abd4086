/* Starts the sagasim program as a child process, and collects its exit status and what it printed.
 */
#include "tests/support/process.h"

#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void ran_free(Ran *ran) {
    g_free(ran->command);
    g_free(ran->out);
    g_free(ran->err);
    json_decref(ran->json);
    g_free(ran);
}

static char **words_of(const char *arguments, int ranks) {
    const char *program = g_getenv("SAGASIM");
    g_autofree char *path = g_canonicalize_filename(program ? program : "build/sagasim", NULL);
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *launcher =
        ranks ? g_strdup_printf("/usr/bin/env UCX_TLS=self,sm %s -launcher fork -hosts 127.0.0.1 "
                                "-localhost 127.0.0.1 -n %d",
                                g_getenv("MPIEXEC"), ranks)
              : g_strdup("");
    g_autofree char *line = g_strjoin(" ", launcher, quoted, arguments, NULL);
    g_autoptr(GError) error = NULL;
    char **words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, &error)) g_error("%s: %s", line, error->message);
    return words;
}

static char **environment_with(const char *variable) {
    if (!variable) return g_get_environ();
    g_auto(GStrv) parts = g_strsplit(variable, "=", 2);
    return g_environ_setenv(g_get_environ(), parts[0], parts[1], TRUE);
}

static int open_stream(const char *path, int mode) {
    int stream = open(path, mode | O_CLOEXEC);
    if (stream < 0) g_error("cannot open %s", path);
    return stream;
}

/* The streams are files, so that neither side can be left waiting on a full pipe. */
Ran *sagasim_start(Launch launch, const char *arguments) {
    Ran *ran = g_new0(Ran, 1);
    ran->command = g_strconcat("sagasim ", arguments, NULL);
    Scratch *streams = ran->streams = scratch_new();
    const char *captured = scratch_write(streams, "out", "");
    int in = open_stream(scratch_write(streams, "in", launch.input ? launch.input : ""), O_RDONLY);
    int out = open_stream(launch.output ? launch.output : captured, O_WRONLY);
    int err = open_stream(scratch_write(streams, "err", ""), O_WRONLY);

    g_auto(GStrv) words = words_of(arguments, launch.ranks);
    g_auto(GStrv) environment = environment_with(launch.variable);
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_fds(launch.folder->path, words, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                                NULL, NULL, &ran->pid, in, out, err, &error))
        g_error("%s", error->message);
    close(in);
    close(out);
    close(err);
    return ran;
}

Ran *sagasim_wait(Ran *ran) {
    int status = 0;
    if (waitpid(ran->pid, &status, 0) < 0) g_error("lost %s", ran->command);
    ran->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    ran->out = g_strdup(scratch_read(ran->streams, "out"));
    ran->err = g_strdup(scratch_read(ran->streams, "err"));
    ran->json = json_loads(ran->out, JSON_REJECT_DUPLICATES, NULL);
    scratch_free(g_steal_pointer(&ran->streams));
    return ran;
}

Ran *sagasim(Scratch *folder, const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_autofree char *arguments = g_strdup_vprintf(format, list);
    va_end(list);
    return sagasim_wait(sagasim_start((Launch){.folder = folder}, arguments));
}

Ran *sagasim_with(Launch launch, const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_autofree char *arguments = g_strdup_vprintf(format, list);
    va_end(list);
    return sagasim_wait(sagasim_start(launch, arguments));
}
