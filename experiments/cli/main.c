/* Finds the command, runs it, and turns what came of it into the exit status. */
#include "analysis/file/atomic_file.h"
#include "analysis/show/wording.h"
#include "experiments/cli/drop.h"
#include "experiments/cli/experiment.h"
#include "experiments/cli/hdf_guard.h"
#include "experiments/cli/help.h"
#include "experiments/run/interrupt.h"
#include "sim/batch/processors.h"
#include "experiments/mpi/ranks.h"
#include "model/util/diagnostics.h"
#include "model/version.h"
#include "model/util/os.h"

#include <errno.h>
#include <string.h>

enum { STATUS_DONE, STATUS_NO, STATUS_INPUT, STATUS_SYSTEM };

const Command *const COMMANDS[] = {
    &COMMAND_INIT,     &COMMAND_CHECK,  &COMMAND_RUN,    &COMMAND_SHOW,    &COMMAND_PLOT,
    &COMMAND_REPORT,   &COMMAND_REPLAY, &COMMAND_PLAY,   &COMMAND_COMPARE, &COMMAND_BALANCE,
    &COMMAND_TRAIN,    &COMMAND_SWEEP,  &COMMAND_TUNE,   &COMMAND_FIT,     &COMMAND_WHY,
    &COMMAND_FORETELL, &COMMAND_REACH,  &COMMAND_LEDGER, &COMMAND_MERGE,   NULL,
};

/* Set when the window would vanish with what is in it, before anyone had read that. A command is
 * never held up so, since a script may have started it. */
static bool holds_window;

static void hold_window(void) {
    if (!holds_window) return;
    fputs("\nPress any key to close this window.\n", stderr);
    os_wait_for_key();
}

/* COMMAND_DROP if the words begin with a game. */
static const Command *find_command(char *const *words, GError **error) {
    const char *names[G_N_ELEMENTS(COMMANDS)] = {NULL};
    for (int i = 0; COMMANDS[i]; i++) names[i] = COMMANDS[i]->name;
    if (word_among(words[0], names, "command", NULL) < 0 && drop_is_meant(words, names))
        return &COMMAND_DROP;
    int index = word_among(words[0], names, "command", error);
    return index < 0 ? NULL : COMMANDS[index];
}

static bool is_help_flag(const char *word) {
    return g_str_equal(word, "--help") || g_str_equal(word, "-h");
}

static bool asks_for_help(char *const *words) {
    for (; *words && !g_str_equal(*words, "--"); words++)
        if (is_help_flag(*words)) return true;
    return false;
}

static bool check_operands(const Command *command, const Arguments *arguments, GError **error) {
    for (unsigned i = 0;; i++) {
        const char *wanted = i < MOST_OPERANDS ? command->operands[i] : NULL;
        const char *given = arguments_operand(arguments, i);
        if (!wanted) return !given || fail_input(error, "did not expect \"%s\"", given);
        if (wanted[0] != '[' && (!given || !*given))
            return fail_input(error, "%s is missing", wanted);
        if (g_str_has_suffix(wanted, "...")) return true;
    }
}

/* An operand is a path unless it names something in the game. */
static void take_paths(const Command *command, Arguments *arguments) {
    const char *second = command->operands[1] ? command->operands[1] : "";
    bool is_name = strstr(second, "SCENE") || strstr(second, "ENDING") || strstr(second, "TOPIC");
    for (unsigned i = 0; arguments_operand(arguments, i); i++)
        if (i != 1 || !is_name) arguments_take_as_path(arguments, i);
}

/* A usage mistake sets `*misused`. */
static bool run_command(const Command *command, char *const *words, const Command **misused,
                        GError **error) {
    if (!command->spreads && !ranks_is_first()) return true;
    if (asks_for_help(words)) {
        help_command(command);
        return true;
    }
    g_autoptr(Arguments) arguments = arguments_read(words, command->flags, error);
    if (arguments) take_paths(command, arguments);
    if (arguments && check_operands(command, arguments, error))
        return (command->reads_experiments ||
                experiment_apply(arguments, command, COMMANDS, error)) &&
               command->run(arguments, error);
    *misused = command;
    return false;
}

static bool give_help(char *const *words, GError **error) {
    const char *name = words[0];
    if (!name || is_help_flag(name) || g_str_equal(name, "help")) {
        help_overview(COMMANDS, stdout);
        return true;
    }
    if (g_str_equal(name, "--man")) {
        help_manual(COMMANDS);
        return true;
    }
    if (g_str_equal(name, "--completion")) {
        help_completion(COMMANDS);
        return true;
    }
    const Command *command =
        g_ascii_strcasecmp(name, "GAME") == 0 ? &COMMAND_DROP : find_command(words, error);
    if (command) help_command(command);
    return command;
}

static bool obey(char *const *words, const Command **misused, GError **error) {
    if (g_str_equal(words[0], "help") || is_help_flag(words[0])) return give_help(words + 1, error);
    if (g_str_equal(words[0], "--version") || g_str_equal(words[0], "version")) {
        puts("sagasim " SAGASIM_VERSION);
        return true;
    }
    const Command *command = find_command(words, error);
    if (command != &COMMAND_DROP) return command && run_command(command, words + 1, misused, error);
    holds_window = os_has_own_console();
    return run_command(command, words, misused, error);
}

static int report(const GError *error, const Command *misused) {
    print_safely(stderr, "sagasim: %s", error->message);
    if (misused) {
        g_autofree char *synopsis = help_synopsis(misused);
        fprintf(stderr, "Usage: sagasim %s. See `sagasim help %s`.\n", synopsis,
                *misused->name ? misused->name : "GAME");
    }
    return g_error_matches(error, SAGASIM_ERROR, FAILURE_INPUT) ? STATUS_INPUT : STATUS_SYSTEM;
}

/* GLib would abort with a message about its own source. This must allocate nothing. */
static void end_without_memory(const char *domain, GLogLevelFlags level, const char *message,
                               gpointer unused) {
    if (!strstr(message, "failed to allocate")) {
        g_log_default_handler(domain, level, message, unused);
        return;
    }
    output_release();
    fputs("sagasim: there is not enough memory for this game\n", stderr);
    hold_window();
    os_exit_now(STATUS_SYSTEM);
}

int main(int count, char **words) {
    words = os_start(words);
    hdf_guard_serve();
    if (count < 2) {
        holds_window = os_has_own_console();
        if (holds_window)
            drop_explain();
        else
            help_overview(COMMANDS, stderr);
        hold_window();
        return STATUS_INPUT;
    }
    os_prefer_large_pages();
    processors_keep_to_quota();
    ranks_start();
    os_survive_failed_writes();
    os_on_stop_signal(interrupt_end_now);
    hdf_set_guard(hdf_check_in_children);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, end_without_memory, NULL);

    g_autoptr(GError) error = NULL;
    const Command *misused = NULL;
    int status = obey(words + 1, &misused, &error) ? STATUS_DONE : STATUS_NO;
    output_release();
    ranks_agree(&error);
    int cause = fflush(stdout) == 0 ? 0 : errno;
    if (error) status = report(error, misused);
    /* It is no failure when a reader such as `head` has had all that it wants. */
    if (ferror(stdout) && !os_reader_has_left(stdout)) {
        fprintf(stderr, "sagasim: cannot write to standard output%s%s\n", cause ? ": " : "",
                cause ? g_strerror(cause) : "");
        status = STATUS_SYSTEM;
    }
    ranks_end();
    /* mpiexec takes death by a signal for a crash, and combines the ranks' statuses. */
    if (ranks_count() == 1) interrupt_pass_on();
    os_on_stop_signal(interrupt_end_now);
    hold_window();
    return ranks_is_first() ? status : STATUS_DONE;
}
