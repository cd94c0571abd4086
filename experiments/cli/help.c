/* Prints the overview and each command's help, from the tables of commands and flags. */
#include "experiments/cli/help.h"

enum { COMMAND_COLUMN = 22, FLAG_COLUMN = 20 };

char *help_synopsis(const Command *command) {
    GString *synopsis = g_string_new(command->name);
    for (int i = 0; i < MOST_OPERANDS && command->operands[i]; i++)
        g_string_append_printf(synopsis, "%s%s", synopsis->len ? " " : "", command->operands[i]);
    return g_string_free(synopsis, FALSE);
}

const HelpRow HELP_ROWS[] = {
    {"help [COMMAND]", "Give a command's flags and examples"},
    {"help --man", "Print the man page"},
    {"help --completion", "Print a script that makes bash complete commands and flags"},
    {"--version", "Give the version"},
    {NULL, NULL},
};

void help_overview(const Command *const *commands, FILE *out) {
    fputs(HELP_PURPOSE
          "\n\nUsage: sagasim COMMAND [ARGUMENTS]\n"
          "       sagasim GAME    plays it and opens its report; see `sagasim help GAME`\n"
          "\nCommands:\n",
          out);
    for (; *commands; commands++) {
        g_autofree char *synopsis = help_synopsis(*commands);
        fprintf(out, "  %-*s %s\n", COMMAND_COLUMN, synopsis, (*commands)->summary);
    }
    for (const HelpRow *row = HELP_ROWS; row->name; row++)
        fprintf(out, "  %-*s %s\n", COMMAND_COLUMN, row->name, row->meaning);
    fputs("\nTo begin:\n" HELP_BEGINNING "\nExit status: " HELP_STATUSES "\n", out);
}

char *help_spelling(const Flag *flag) {
    GString *spelt = g_string_new("");
    if (flag->letter) g_string_append_printf(spelt, "-%c, ", flag->letter);
    g_string_append_printf(spelt, "--%s", flag->name);
    if (flag->value) g_string_append_printf(spelt, " %s", flag->value);
    return g_string_free(spelt, FALSE);
}

char *help_meaning(const Flag *flag) {
    if (!flag->usual) return g_strdup(flag->help);
    return g_strdup_printf("%s (default %" G_GUINT64_FORMAT ")", flag->help, flag->usual);
}

static void print_flag(const Flag *flag) {
    g_autofree char *spelling = help_spelling(flag), *meaning = help_meaning(flag);
    printf("  %-*s %s\n", FLAG_COLUMN, spelling, meaning);
}

void help_command(const Command *command) {
    g_autofree char *synopsis = help_synopsis(command);
    printf("Usage: sagasim %s%s\n\n%s", synopsis, *command->flags ? " [FLAGS]" : "",
           command->about);
    if (*command->flags) puts("\nFlags:");
    for (const Flag *const *flag = command->flags; *flag; flag++) print_flag(*flag);
    printf("\nExamples:\n%s", command->examples);
}
