/* Tabulates how often each rule of a scripted chooser matched, and warns of rules that never
 * did. */
#include "analysis/show/rules.h"

#include "analysis/show/wording.h"
#include "model/program/chooser_code.h"
#include "model/util/text.h"

static const Column RULES[] = {
    {"id", NULL, COLUMN_TEXT},
    {"kind", NULL, COLUMN_TEXT},
    {"text", "Rule", COLUMN_TEXT},
    {"matched", "Matched", COLUMN_COUNT},
    {"games_matched", "In games", COLUMN_COUNT},
    {"set_aside", "Set aside", COLUMN_COUNT},
    {"built_in", NULL, COLUMN_FLAG},
    {"file", "File", COLUMN_TEXT},
    {"line", "Line", COLUMN_INDEX},
    {0},
};

Table *figures_rules(const Results *results) {
    Table *table = table_new(RULES);
    for (int32_t i = 0; i < catalog_count(results->catalog, ITEM_RULE); i++) {
        const Item *rule = catalog_item(results->catalog, ITEM_RULE, i);
        Count matched = tally_count(results->tally, rule->counter + RULE_MATCHED);
        Count set_aside = tally_count(results->tally, rule->counter + RULE_SET_ASIDE);
        table_add_text(table, rule->id);
        table_add_text(table, rule->kind);
        table_add_text(table, rule->text);
        table_add_number(table, (double)matched.times);
        table_add_number(table, (double)matched.games);
        table_add_number(table, (double)set_aside.times);
        table_add_number(table, (rule->flags & ITEM_BUILT_IN) != 0);
        table_add_text(table, rule->file);
        table_add_number(table, rule->line);
    }
    return table;
}

/* NULL if nothing is amiss. The caller frees it. */
static char *complaint_about(const Results *results, const Item *rule) {
    double strayed = (double)tally_count(results->tally, rule->counter + RULE_SET_ASIDE).games;
    if (rule->flags & ITEM_BUILT_IN || g_str_equal(rule->kind, GREEDY_RULE_KIND)) return NULL;
    if (g_str_equal(rule->kind, "choices") && strayed > 0)
        return g_strdup_printf("the list of choices ran out or did not fit in %s game%s",
                               say_count(strayed).text, plural(strayed));
    if (tally_count(results->tally, rule->counter + RULE_MATCHED).times) return NULL;
    return g_strdup_printf("never matched: %s", rule->text);
}

void rules_print_idle(const Results *results, FILE *out) {
    const char *heading = "\nRules of the chooser to look at\n";
    for (int32_t i = 0; i < catalog_count(results->catalog, ITEM_RULE); i++) {
        const Item *rule = catalog_item(results->catalog, ITEM_RULE, i);
        g_autofree char *complaint = complaint_about(results, rule);
        if (!complaint) continue;
        g_autofree char *file = text_printable(rule->file), *said = text_printable(complaint);
        fprintf(out, "%s  %s:%d: %s\n", heading, file, rule->line, said);
        heading = "";
    }
}
