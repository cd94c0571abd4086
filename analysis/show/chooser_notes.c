/* Words the notes on the chooser, from greedy's counts of menus and from how games ended. */
#include "analysis/show/chooser_notes.h"

#include "analysis/show/stops.h"
#include "analysis/show/wording.h"
#include "model/program/chooser_code.h"

#include <string.h>

typedef struct {
    uint64_t menus, unsure;
    bool were_counted;
} GreedyMenus;

static GreedyMenus greedy_menus(const Results *results) {
    for (int32_t i = 0; i < catalog_count(results->catalog, ITEM_RULE); i++) {
        const Item *rule = catalog_item(results->catalog, ITEM_RULE, i);
        if (g_str_equal(rule->kind, GREEDY_RULE_KIND))
            return (GreedyMenus){tally_count(results->tally, rule->counter + RULE_MATCHED).times,
                                 tally_count(results->tally, rule->counter + RULE_SET_ASIDE).times,
                                 true};
    }
    return (GreedyMenus){0};
}

void chooser_notes_print(const Results *results, FILE *out) {
    GreedyMenus greedy = greedy_menus(results);
    if (greedy.unsure)
        fprintf(out,
                "\nGreedy could not tell the best responses apart at %s of its menus.\n"
                "They did alike, or luck hid the difference. There it took what seemed best.\n",
                say_share((double)greedy.unsure / (double)greedy.menus).text);
    if (2 * stops_at_choice_cap(results->tally) > tally_games(results->tally) &&
        !strstr(results->options->chooser, "explorer"))
        fputs("\nMost games met the cap on choices, so this player may be going round in circles.\n"
              "Try --chooser explorer, which prefers what is new.\n",
              out);
}

void chooser_notes_add_to_json(json_t *answer, const Results *results) {
    GreedyMenus greedy = greedy_menus(results);
    if (!greedy.were_counted) return;
    json_object_set_new(answer, "greedy",
                        json_pack("{sI sI}", "menus", (json_int_t)greedy.menus, "menus_unsure",
                                  (json_int_t)greedy.unsure));
}
