/* Finds a game's hands in its catalog, and gives the odds of their decks and cards. A hand is a
 * menu with a response HAND/DECK, where DECK is a script of the kind "deck". Its cards are the
 * responses HAND/CARD, where CARD is a scene that has DECK as a tag. */
#include "analysis/show/hand.h"

#include "analysis/stats/odds.h"

#include <string.h>

static const Column HAND[] = {
    {"hand", "Hand", COLUMN_TEXT},
    {"deck", "Deck", COLUMN_TEXT},
    {"card", "Card", COLUMN_TEXT},
    {"p_seen", "Offered", COLUMN_SHARE},
    {"p_seen_low", "Low", COLUMN_SHARE},
    {"p_seen_high", "High", COLUMN_SHARE},
    {"p_chosen", "Chosen", COLUMN_SHARE},
    {"p_chosen_low", "Low", COLUMN_SHARE},
    {"p_chosen_high", "High", COLUMN_SHARE},
    {"chosen_per_game", "Per game", COLUMN_REAL},
    {0},
};

/* A response that is named after a script. */
typedef struct {
    const Item *response, *script;
} NamedResponse;

static GArray *named_responses(const Catalog *catalog) {
    g_autoptr(GHashTable) scripts = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_SCENE); i++) {
        Item *script = catalog_item(catalog, ITEM_SCENE, i);
        g_hash_table_insert(scripts, (gpointer)script->id, script);
    }
    GArray *named = g_array_new(FALSE, FALSE, sizeof(NamedResponse));
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_RESPONSE); i++) {
        const Item *response = catalog_item(catalog, ITEM_RESPONSE, i);
        const char *slash = strrchr(response->id, '/');
        NamedResponse found = {response, slash ? g_hash_table_lookup(scripts, slash + 1) : NULL};
        if (found.script && response->scene >= 0) g_array_append_val(named, found);
    }
    return named;
}

static bool is_card_of(const NamedResponse *card, const NamedResponse *deck) {
    if (card->response->scene != deck->response->scene) return false;
    g_auto(GStrv) tags = g_strsplit(card->script->tags, " ", -1);
    g_autofree char *tag = g_strconcat("@", deck->script->id, NULL);
    return g_strv_contains((const char *const *)tags, tag);
}

/* `card` is `deck` in the row of the deck itself. */
static void add_row(Table *table, const Results *results, const NamedResponse *deck,
                    const NamedResponse *card) {
    int32_t counter = card->response->counter;
    table_add_text(table, catalog_item(results->catalog, ITEM_SCENE, deck->response->scene)->id);
    table_add_text(table, deck->script->id);
    table_add_text(table, card == deck ? "" : card->script->id);
    table_add_estimate(table, odds_of_counter(results, counter + RESPONSE_OFFERED));
    table_add_estimate(table, odds_of_counter(results, counter + RESPONSE_CHOSEN));
    table_add_number(table, (double)tally_count(results->tally, counter + RESPONSE_CHOSEN).times /
                                (double)tally_games(results->tally));
}

Table *hand_table(const Results *results) {
    Table *table = table_new(HAND);
    g_autoptr(GArray) named = named_responses(results->catalog);
    for (guint i = 0; i < named->len; i++) {
        const NamedResponse *deck = &g_array_index(named, NamedResponse, i);
        if (!g_str_equal(deck->script->kind, "deck")) continue;
        add_row(table, results, deck, deck);
        for (guint nth = 0; nth < named->len; nth++) {
            const NamedResponse *card = &g_array_index(named, NamedResponse, nth);
            if (nth != i && is_card_of(card, deck)) add_row(table, results, deck, card);
        }
    }
    return table;
}

bool is_hand_table(const Table *table) { return table_column(table, "hand") >= 0; }

void hand_print_legend(FILE *out) {
    fputs(
        "Offered: the share of games in which the card was held; with no card, in which the deck\n"
        "could be drawn from. Chosen: in which it was played, or drawn from. Low to High is a 95%\n"
        "interval. Per game: the mean number of plays, or of draws.\n"
        "A card of several decks has the same figures under each.\n",
        out);
}
