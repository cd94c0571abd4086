/* Warns of properties that have no effect: a frequency that no menu uses, and a property that was
 * put after the blank line and so is text. */
#include "scenes/languages/dendry/check/rules.h"

#include <string.h>

/* Holds each scene, and the text of each tag, that a menu with max-choices lists. */
typedef struct {
    GHashTable *scenes, *tags;
} Thinned;

static void add_thinned(Thinned thinned, const DryScene *menu) {
    for (const DryOption *option = menu->options; option; option = option->next)
        if (option->tag)
            g_hash_table_add(thinned.tags, (char *)option->tag);
        else if (option->target->scene)
            g_hash_table_add(thinned.scenes, option->target->scene);
}

static bool is_thinned(Thinned thinned, const DryScene *scene) {
    for (const char **tag = scene->tags; tag && *tag; tag++)
        if (g_hash_table_contains(thinned.tags, *tag)) return true;
    return g_hash_table_contains(thinned.scenes, scene);
}

static void check_frequencies(Ast *ast, const DryGame *game) {
    g_autoptr(GHashTable) scenes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tags = g_hash_table_new(g_str_hash, g_str_equal);
    Thinned thinned = {scenes, tags};
    for (int i = 0; i < game->scene_count; i++)
        if (game->scenes[i]->max_choices.is_given) add_thinned(thinned, game->scenes[i]);
    DryRepeats cards = {0}, others = {0};
    for (int i = 0; i < game->scene_count; i++) {
        const DryScene *scene = game->scenes[i];
        if (scene->entry.frequency.is_given && !is_thinned(thinned, scene))
            dry_repeats_add(scene->is_card ? &cards : &others, scene, scene->entry.frequency.place);
        for (const DryOption *option = scene->options; option; option = option->next)
            if (option->entry.frequency.is_given && !scene->max_choices.is_given)
                dry_repeats_add(scene->is_deck ? &cards : &others, scene,
                                option->entry.frequency.place);
    }
    dry_repeats_warn(
        ast, &cards, "idle_frequency",
        "this frequency does nothing, since a deck deals each of its cards as often as any other",
        "frequency counts only where max-choices cuts a list short, so give the deck "
        "max-choices: 1, or use priority");
    dry_repeats_warn(
        ast, &others, "idle_frequency",
        "this frequency does nothing, since no menu that offers it has max-choices",
        "frequency only decides which entries stay when max-choices cuts a menu short");
}

/* The length of the property's name that the line starts with, or 0. Prose can start with "Title:"
 * or "Go to:", so a name must be one word with a small first letter. */
static size_t property_at(const char *line) {
    static const char *const NAMES[] = {"title",
                                        "subtitle",
                                        "unavailablesubtitle",
                                        "viewif",
                                        "chooseif",
                                        "order",
                                        "priority",
                                        "frequency",
                                        "onarrival",
                                        "ondisplay",
                                        "ondeparture",
                                        "call",
                                        "achievement",
                                        "goto",
                                        "gotoref",
                                        "setjump",
                                        "setroot",
                                        "gameover",
                                        "newpage",
                                        "isspecial",
                                        "tags",
                                        "maxvisits",
                                        "maxvisitsvar",
                                        "countvisitsmax",
                                        "minchoices",
                                        "maxchoices",
                                        "ishand",
                                        "maxcards",
                                        "isdeck",
                                        "iscard",
                                        "ispinnedcard",
                                        "checkquality",
                                        "broaddifficulty",
                                        "narrowdifficulty",
                                        "difficultyscaler",
                                        "difficultyincrement",
                                        "checksuccessgoto",
                                        "checkfailuregoto",
                                        "cardimage",
                                        "faceimage",
                                        "setbg",
                                        "audio",
                                        NULL};
    if (!g_ascii_islower(*line)) return 0;
    g_autoptr(GString) name = g_string_new(NULL);
    size_t length = 0;
    for (; g_ascii_isalpha(line[length]) || line[length] == '-' || line[length] == '_'; length++)
        if (g_ascii_isalpha(line[length])) g_string_append_c(name, g_ascii_tolower(line[length]));
    return line[length] == ':' && g_strv_contains(NAMES, name->str) ? length : 0;
}

/* Warns of the paragraph's first such line. */
static void check_paragraph(Ast *ast, const DryText *text) {
    Place place = text->place;
    for (const char *line = text->source; line; place.line++) {
        size_t length = property_at(line);
        if (length) {
            mistake_warn(ast, "stray_property", place,
                         arena_printf(ast->arena,
                                      "this \"%.*s\" comes after a blank line, so it is shown as "
                                      "text and does nothing",
                                      (int)length, line),
                         "move it up among the scene's properties, above the first blank line");
            return;
        }
        line = strchr(line, '\n');
        if (line) line++;
    }
}

void dry_check_properties(Ast *ast, const DryGame *game) {
    check_frequencies(ast, game);
    for (int i = 0; i < game->scene_count; i++)
        for (const DryText *text = game->scenes[i]->text; text; text = text->next)
            check_paragraph(ast, text);
}
