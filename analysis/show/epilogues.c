/* Picks the epilogues out of the estimates for signals, and words what goes with them. */
#include "analysis/show/epilogues.h"

#include "analysis/stats/figures.h"

static bool is_epilogue(const Table *signals, int row) {
    return g_str_equal(table_text(signals, row, "kind"), SIGNAL_EPILOGUE);
}

static bool is_other(const Table *signals, int row) { return !is_epilogue(signals, row); }

Table *epilogues_table(const Results *results) {
    Table *table = figures_details(results, ITEM_SIGNAL);
    table_keep_if(table, is_epilogue);
    table_set_heading(table, "kind", NULL);
    table_set_heading(table, "times", NULL);
    table_set_heading(table, "name", "Epilogue");
    table_set_heading(table, "games_seen", "Games");
    table_set_heading(table, "p_seen", "Offered");
    return table;
}

void epilogues_drop(Table *signals) { table_keep_if(signals, is_other); }

void epilogues_sort(Table *epilogues) { table_sort(epilogues, "-games_seen", NULL); }

void epilogues_print_legend(FILE *out) {
    fputs(
        "Offered: the share of games that offered the epilogue, read or not, with a 95% interval\n"
        "from Low to High. One game can offer several.\n",
        out);
}
