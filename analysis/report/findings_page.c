/* Lays out the findings as cards: what breaks games first, then all that no game had, by root cause
 * (drawn by browser/findings.js), and then the rest. */
#include "analysis/report/findings_page.h"

#include "analysis/report/unseen.h"
#include "analysis/show/wording.h"
#include "analysis/stats/odds.h"

#include <math.h>

/* A card lists at most this many items, since the tables have them all. A fault is always listed if
 * it has a transcript. */
enum { MOST_ITEMS = 40 };

static void add_finding(Page *page, const Finding *finding) {
    const Table *items = finding->items;
    int left = 0;
    page_card(page, finding->tone, finding->title, finding->text);
    for (int row = 0; row < table_rows(items); row++) {
        const char *transcript = table_text(items, row, "transcript");
        if (row >= MOST_ITEMS && !*transcript) {
            left++;
            continue;
        }
        page_item(page, &(PageItem){.name = table_text(items, row, "name"),
                                    .text = table_text(items, row, "text"),
                                    .scene = table_text(items, row, "scene"),
                                    .file = table_text(items, row, "file"),
                                    .line = (int)table_number(items, row, "line"),
                                    .folded = transcript,
                                    .folded_title = "How that game ended"});
    }
    if (!left) return;
    g_autofree char *rest = g_strdup_printf("%s more", say_count(left).text);
    page_item(page, &(PageItem){.name = rest, .text = "are not listed here."});
}

static void add_causes(Page *page, const Results *results, const Reasons *reasons,
                       const GPtrArray *groups) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(StoryTarget));
    double words = 0, games = (double)tally_games(results->tally);
    for (guint i = 0; i < groups->len; i++) {
        const UnseenGroup *group = groups->pdata[i];
        g_array_append_vals(all, group->targets->data, group->targets->len);
        words += group->words;
    }
    g_autofree char *count = unseen_count(all);
    g_autofree char *title = g_strdup_printf("No game showed %s", count);
    g_autofree char *text = g_strdup_printf(
        "That is %s word%s%s. Being unseen does not prove a thing impossible, but after %s game%s "
        "its odds in a game are very likely below %s. %s",
        say_count(round(words)).text, plural(round(words)),
        groups->len > 1 ? ", grouped here by what keeps games away, with the most words first" : "",
        say_count(games).text, plural(games),
        say_odds(odds_of_games(results, (uint64_t[TALLY_GROUPS]){0}).high).text,
        reasons && reasons->note ? reasons->note : "");
    page_data(page, "causes",
              json_pack("{ss ss so}", "title", title, "text", g_strchomp(text), "groups",
                        unseen_to_json(groups, results, reasons)));
    page_box(page, "causes");
}

void report_findings(Page *page, const Results *results, const Reasons *reasons,
                     const GPtrArray *findings) {
    g_autoptr(GPtrArray) groups = unseen_by_cause(results, reasons);
    for (guint i = 0; i < findings->len; i++)
        if (((const Finding *)findings->pdata[i])->tone == TONE_BAD)
            add_finding(page, findings->pdata[i]);
    if (groups->len) add_causes(page, results, reasons, groups);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->tone != TONE_BAD && !finding->is_unseen) add_finding(page, finding);
    }
    if (!findings->len && !groups->len)
        page_card(page, TONE_GOOD, "Nothing stands out",
                  "No game had a fault. Every scene, ending, response and line came up, and no "
                  "test is clearly one-sided.");
}
