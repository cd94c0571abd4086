/* Orders the estimates for signals, and words what goes with them. */
#include "analysis/show/signals.h"

#include "analysis/show/epilogues.h"
#include "analysis/stats/figures.h"

Table *signals_table(const Results *results) {
    Table *table = figures_details(results, ITEM_SIGNAL);
    epilogues_drop(table);
    if (results->tally->from_format_1) table_keep_first(table, 0);
    return table;
}

void signals_sort(Table *signals) { table_sort(signals, "id", NULL); }

void signals_print_legend(FILE *out) {
    fputs("Seen: the share of games in which the story made the call or command, showed the tag,\n"
          "passed the label or gained the item, with a 95% interval from Low to High.\n",
          out);
}

void signals_print_none(const Results *results, FILE *out) {
    fputs(results->tally->from_format_1
              ? "These results are from before sagasim counted signals; run the game again.\n"
              : "This game has no calls, commands, tags, labels or list items.\n",
          out);
}
