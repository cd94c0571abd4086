/* Completion for bash, made from the tables of commands and flags. It keeps to what bash 3.2 has,
 * for macOS. Where it offers nothing, bash offers file names. */
#include "experiments/cli/drop.h"
#include "experiments/cli/help.h"

static void print_values(const Flag *flag) {
    if (flag->takes == TAKES_NOTHING) return;
    printf("        --%s", flag->name);
    if (flag->letter) printf(" | -%c", flag->letter);
    if (flag->takes == TAKES_WORD) {
        g_autofree char *words = g_strjoinv(" ", (char **)flag->words);
        printf(") words='%s' ;;\n", words);
    } else if (flag->takes == TAKES_PATH || flag->names_files) {
        puts(") return ;;");
    } else {
        puts(") compopt +o default 2>/dev/null; return ;;");
    }
}

static void print_command(const Command *command) {
    printf("    %s)\n        case $before in\n", *command->name ? command->name : "*");
    for (const Flag *const *flag = command->flags; *flag; flag++) print_values(*flag);
    fputs("        *) [[ $word == -* ]] && words='", stdout);
    for (const Flag *const *flag = command->flags; *flag; flag++) printf("--%s ", (*flag)->name);
    puts("--help' ;;\n        esac ;;");
}

void help_completion(const Command *const *commands) {
    fputs("# Completion for bash, as `sagasim help --completion` writes it.\n"
          "_sagasim() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
          "    local command=${COMP_WORDS[1]} words='' commands='",
          stdout);
    for (const Command *const *each = commands; *each; each++) printf("%s ", (*each)->name);
    puts("help'\n"
         "    COMPREPLY=()\n"
         "    # Bash splits --flag=value into three words.\n"
         "    [[ $word == = ]] && word=''\n"
         "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    ((COMP_CWORD == 1)) && command=''\n"
         "    case $command in\n"
         "    '') words=\"$commands --help --version\" ;;\n"
         "    help) words=\"$commands --man --completion\" ;;");
    for (; *commands; commands++) print_command(*commands);
    print_command(&COMMAND_DROP);
    puts("    esac\n"
         "    read -rd '' -a COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
         "    # A game may stand where a command does. With no command to offer, bash offers "
         "files.\n"
         "    if ((COMP_CWORD == 1 && ${#COMPREPLY[@]})) && [[ $word ]]; then\n"
         "        compopt -o filenames 2>/dev/null\n"
         "        while IFS= read -r before; do COMPREPLY+=(\"$before\"); done < <(compgen -f -- "
         "\"$word\")\n"
         "    fi\n"
         "    return 0\n"
         "}\n"
         "complete -o default -F _sagasim sagasim");
}
