/* Tells from a batch's counts that all or most of its story was out of reach, and says so. */
#include "analysis/show/out_of_reach.h"

#include "analysis/show/wording.h"
#include "analysis/stats/figures.h"

/* A smaller batch may have missed most scenes only for want of games. */
enum { ENOUGH_GAMES = 100 };

bool out_of_reach_is_all(const Results *results) {
    static const ItemKind SHOWN[] = {ITEM_PASSAGE, ITEM_RESPONSE};
    const Catalog *catalog = results->catalog;
    bool has_any = false;
    for (size_t kind = 0; kind < G_N_ELEMENTS(SHOWN); kind++)
        for (int32_t i = 0; i < catalog_count(catalog, SHOWN[kind]); i++) {
            const Item *item = catalog_item(catalog, SHOWN[kind], i);
            if (tally_count(results->tally, item->counter).times) return false;
            has_any |= !(item->flags & ITEM_BUILT_IN);
        }
    /* A scene that is drawn from the deck is met even if its text is still to be written. An ink
     * story is different, since its top runs whether or not it holds anything. */
    for (int32_t i = 0; !*catalog->story && i < catalog_count(catalog, ITEM_SCENE); i++) {
        const Item *scene = catalog_item(catalog, ITEM_SCENE, i);
        if (!(scene->flags & ITEM_HIDDEN) && tally_count(results->tally, scene->counter).times)
            return false;
    }
    return has_any && tally_games(results->tally) > 0;
}

static bool print_if_most(const Results *results, int replays, FILE *out) {
    /* Both of these narrow the story on purpose. */
    if (results->options->start || results->options->given) return false;
    g_autoptr(Table) scenes = figures_scenes(results, replays);
    table_keep_if(scenes, scene_is_visible);
    int count = table_rows(scenes), seen = 0, seen_once = 0;
    for (int row = 0; row < count; row++) {
        double games = table_number(scenes, row, "games_seen");
        seen += games > 0;
        seen_once += games == 1;
    }
    /* Scenes that only one game met are the sign that more games would find more (Good-Turing). */
    if (2 * seen >= count || (seen_once && tally_games(results->tally) < ENOUGH_GAMES))
        return false;
    print_safely(out, "Most of this story was out of reach: no game came to %s of its %s scene%s.",
                 say_count(count - seen).text, say_count(count).text, plural(count));
    return true;
}

void out_of_reach_print(const Results *results, const ShowOptions *options, FILE *out) {
    if (out_of_reach_is_all(results))
        fputs("Nothing was played: no game showed a line or a choice, so the story was out of "
              "reach.\n",
              out);
    else if (!print_if_most(results, options->replays, out))
        return;
    g_autofree char *game = shell_word(options->game ? options->game : "GAME");
    fputs("If your engine picks the scenes or sets variables, say how in game.yaml. For a draft:\n",
          out);
    print_safely(out, "  sagasim check %s --draft", game);
    fputc('\n', out);
}
