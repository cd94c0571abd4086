#include "experiments/cli/help.h"

enum { FIRST_COLUMN = 20 };

char *help_synopsis(const Command *command) {
    GString *synopsis = g_string_new(command->name);
    for (int i = 0; i < MOST_OPERANDS && command->operands[i]; i++)
        g_string_append_printf(synopsis, " %s", command->operands[i]);
    return g_string_free(synopsis, FALSE);
}

void help_overview(const Command *const *commands, FILE *out) {
    fputs("sagasim plays a narrative game many times, and tells you what players will meet.\n"
          "\nUsage: sagasim COMMAND [ARGUMENTS]\n\nCommands:\n",
          out);
    for (; *commands; commands++) {
        g_autofree char *synopsis = help_synopsis(*commands);
        fprintf(out, "  %-*s %s\n", FIRST_COLUMN, synopsis, (*commands)->summary);
    }
    fprintf(out, "  %-*s %s\n", FIRST_COLUMN, "help [COMMAND]",
            "Give a command's flags and examples");
    fprintf(out, "  %-*s %s\n", FIRST_COLUMN, "--version", "Give the version");
    fputs("\nTo begin:\n"
          "  sagasim init ferry\n"
          "  sagasim run ferry\n"
          "  sagasim show ferry.h5 scenes\n"
          "\nExit status: 0 done, 2 bad usage or input, 3 the system failed.\n",
          out);
}

static void print_flag(const Flag *flag) {
    g_autoptr(GString) spelt = g_string_new("");
    if (flag->letter) g_string_append_printf(spelt, "-%c, ", flag->letter);
    g_string_append_printf(spelt, "--%s %s", flag->name, flag->value ? flag->value : "");
    printf("  %-*s%s", FIRST_COLUMN, spelt->str, flag->help);
    if (flag->usual) printf(" (default %" G_GUINT64_FORMAT ")", flag->usual);
    putchar('\n');
}

void help_command(const Command *command) {
    g_autofree char *synopsis = help_synopsis(command);
    printf("Usage: sagasim %s%s\n\n%s", synopsis, *command->flags ? " [FLAGS]" : "",
           command->about);
    if (*command->flags) puts("\nFlags:");
    for (const Flag *const *flag = command->flags; *flag; flag++) print_flag(*flag);
    printf("\nExamples:\n%s", command->examples);
}
