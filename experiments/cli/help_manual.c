/* The man page, made from the tables of commands and flags. */
#include "experiments/cli/drop.h"
#include "experiments/cli/help.h"
#include "model/version.h"

/* Roff would take a leading dot for a request, and print dashes and quotes that cannot be pasted.
 */
static void print_roff(const char *text) {
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n')) fputs("\\&", stdout);
        switch (*at) {
        case '\\': fputs("\\e", stdout); break;
        case '-': fputs("\\-", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        case '`': fputs("\\(ga", stdout); break;
        default: putchar(*at);
        }
    }
}

static void print_item(const char *name, const char *meaning) {
    fputs(".TP\n\\fB", stdout);
    print_roff(name);
    puts("\\fR");
    print_roff(meaning);
    putchar('\n');
}

static void print_examples(const char *examples) {
    puts(".PP\n.EX");
    print_roff(examples);
    puts(".EE");
}

static void print_command(const Command *command) {
    g_autofree char *synopsis = help_synopsis(command);
    printf(".SS \"sagasim %s\"\n", synopsis);
    print_roff(command->about);
    for (const Flag *const *flag = command->flags; *flag; flag++) {
        g_autofree char *spelling = help_spelling(*flag), *meaning = help_meaning(*flag);
        print_item(spelling, meaning);
    }
    print_examples(command->examples);
}

void help_manual(const Command *const *commands) {
    puts(".TH SAGASIM 1 \"\" \"sagasim " SAGASIM_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
         ".SH NAME\nsagasim \\- measure the replayability and balance of a narrative game\n"
         ".SH SYNOPSIS\n.B sagasim\n.I COMMAND\n.RI [ ARGUMENTS ]\n"
         ".br\n.B sagasim\n.I GAME\n.RI [ FLAGS ]\n"
         ".SH DESCRIPTION\n" HELP_PURPOSE " To begin:");
    print_examples(HELP_BEGINNING);
    for (const Command *const *command = commands; *command; command++) {
        g_autofree char *synopsis = help_synopsis(*command);
        print_item(synopsis, (*command)->summary);
    }
    for (const HelpRow *row = HELP_ROWS; row->name; row++) print_item(row->name, row->meaning);
    puts(".SH \"WITH NO COMMAND\"");
    print_command(&COMMAND_DROP);
    puts(".SH COMMANDS");
    for (; *commands; commands++) print_command(*commands);
    puts(".SH \"EXIT STATUS\"\n" HELP_STATUSES "\n"
         ".SH FILES\nThese are under the prefix that sagasim was installed in, such as /usr.");
    print_item("share/sagasim/games", "The bundled games, of which `init --from` writes a copy");
    print_item("share/sagasim/personas", "The rule files of the built-in personas");
    print_item("share/doc/sagasim", "The whole manual, beginning with README.md");
}
