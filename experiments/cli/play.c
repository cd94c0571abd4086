/* `play`: one game, with the choices read from standard input. */
#include "analysis/show/wording.h"
#include "experiments/cli/command.h"
#include "experiments/cli/transcript.h"
#include "model/util/os.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static void print_menu(const ShownMenu *menu) {
    if (menu->advice_count) puts("\n  Advice");
    for (int32_t i = 0; i < menu->advice_count; i++) {
        const ShownAdvice *advice = &menu->advice[i];
        print_folded("    ", "%s%s%s", advice->adviser, *advice->adviser ? ": " : "", advice->text);
    }
    putchar('\n');
    for (int32_t i = 0; i < menu->offer_count; i++) {
        g_autofree char *lead = g_strdup_printf("  %d) ", i + 1);
        print_folded(lead, "%s", menu->offers[i].label);
    }
}

/* Reads a line, without the space around it. Returns NULL at the end of input. */
static char *read_answer(int32_t offer_count) {
    bool typed = os_is_terminal(stdin);
    if (typed) printf("  Choose 1-%d, or q to stop: ", offer_count);
    fflush(stdout);
    g_autofree char *line = os_read_line();
    if (line) return g_strstrip(g_strdup(line + (g_str_has_prefix(line, BYTE_ORDER_MARK) ? 3 : 0)));
    if (typed) putchar('\n');
    return NULL;
}

static int32_t read_choice(const ShownMenu *menu) {
    for (;;) {
        g_autofree char *answer = read_answer(menu->offer_count);
        if (!answer || !g_ascii_strcasecmp(answer, "q") || !g_ascii_strcasecmp(answer, "quit"))
            return -1;
        gint64 number = 0;
        if (g_ascii_string_to_signed(answer, 10, 1, menu->offer_count, &number, NULL))
            return (int32_t)number - 1;
        if (*answer)
            print_safely(stderr, "  \"%.40s\" is not on the menu. Give a number from 1 to %d.",
                         answer, menu->offer_count);
    }
}

static int32_t ask(const ShownMenu *menu) {
    print_menu(menu);
    return read_choice(menu);
}

static bool play(const Arguments *arguments, GError **error) {
    g_autoptr(Options) options = flags_options(arguments);
    g_autoptr(Content) content =
        content_load(arguments_operand(arguments, 0), options, FOR_NARRATING, WITH_WARNINGS, error);
    if (!content) return false;
    int64_t number = (int64_t)arguments_number(arguments, &FLAG_GAME);
    if (content->program->builds_lines && !os_is_terminal(stdin))
        transcript_print_bare(content, number, read_choice);
    else
        transcript_print(content, number, ask);
    return !ferror(stdin) || fail_system(error, "cannot read standard input");
}

const Command COMMAND_PLAY = {
    .name = "play",
    .operands = {"GAME"},
    .summary = "Play one game yourself",
    .about = "Plays one game, with its menus and advice. Answer each menu with a number on a\n"
             "line of its own; q, or the end of input, stops. The same seed and choices give\n"
             "the same game, so change --seed for another.\n" ABOUT_GAME,
    .examples = "  sagasim play ferry --seed 4\n"
                "  sagasim play ferry --start scene_2Pedlar\n"
                "  yes 1 | sagasim play ferry\n",
    .flags = (const Flag *const[]){&FLAG_GAME, PLAY_FLAGS, NULL},
    .run = play,
};
