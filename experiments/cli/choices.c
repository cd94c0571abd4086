/* Replays one game and writes down its choices as a YAML chooser file. */
#include "experiments/cli/choices.h"

#include "model/util/text.h"
#include "sim/players/narrate.h"

#include <string.h>

/* Leaves out whatever YAML would refuse, or take for the end of a line. */
static void print_comment(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    fputs("  # ", stdout);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (text_is_plain(letter))
            fwrite(at, 1, (size_t)(g_utf8_next_char(at) - at), stdout);
        else
            putchar(' ');
    }
    putchar('\n');
}

static void print_item(const char *name) {
    g_autoptr(GString) item = g_string_new("  - ");
    if (name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+./")])
        text_append_quoted(item, name);
    else
        g_string_append(item, name);
    fputs(item->str, stdout);
}

static void tell(void *context G_GNUC_UNUSED, const StoryEvent *told G_GNUC_UNUSED) {}

static int32_t decide(void *context, const ShownMenu *menu) {
    const ShownOffer *taken = &menu->offers[menu->pick];
    int alike = 0;
    for (const ShownOffer *offer = menu->offers; offer < taken; offer++)
        alike += offer->response == taken->response;
    g_autoptr(GString) name =
        g_string_new(catalog_item(context, ITEM_RESPONSE, taken->response)->id);
    if (alike) g_string_append_printf(name, "+%d", alike);
    print_item(name->str);
    print_comment(taken->label);
    return ferror(stdout) ? -1 : menu->pick;
}

void choices_print(const Content *content, int64_t number) {
    const Options *options = content->options;
    printf("# To play these again, replay the game with --chooser THIS_FILE.yaml,\n"
           "# --seed %" G_GUINT64_FORMAT " --game %" G_GINT64_FORMAT
           " and the batch's other flags.\nchoices:\n",
           options->seed, number);
    Listener listener = {tell, decide, content->program->catalog, NULL};
    for (int64_t game = number - number % options->career; game <= number; game++) {
        if (options->career > 1) printf("  # Game %" G_GINT64_FORMAT "\n", game);
        g_free(narrate_game_briefly(content->program, options, content->chooser, game, &listener)
                   .finals);
    }
}
