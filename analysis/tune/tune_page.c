/* What `tune` found, as a page: the verdict, what to change or what is in the way, and each target
 * with its result drawn over it. */
#include "analysis/report/interval_plot.h"
#include "analysis/tune/tune_answer.h"

static void add_settings(Page *page, const TuneAnswer *answer) {
    for (int i = 0; i < answer->setting_count; i++) {
        const TunedSetting *setting = &answer->settings[i];
        g_autofree char *text =
            !setting->present_text ? g_strdup_printf("= %s", setting->text)
            : setting->present_number == setting->number
                ? g_strdup_printf("= %s (as it is now)", setting->text)
                : g_strdup_printf("= %s (now %s)", setting->text, setting->present_text);
        page_card_item(page, setting->name, text, NULL, NULL);
    }
}

static void add_verdict(Page *page, const TuneAnswer *answer) {
    g_autofree char *verdict = tune_verdict(answer);
    page_section(page, "answer", "Answer");
    page_card(page, answer->met ? TONE_GOOD : TONE_BAD, verdict,
              answer->met ? "With these settings:" : "The nearest that was found:");
    add_settings(page, answer);
    g_autoptr(GPtrArray) obstacles = answer->met ? NULL : tune_obstacles(answer);
    for (guint i = 0; obstacles && i < obstacles->len; i++)
        page_card(page, TONE_WARNING, "What is in the way", obstacles->pdata[i]);
    if (answer->took_fractions) page_card(page, TONE_NOTE, "Fractions", TUNE_TOOK_FRACTIONS);
    g_autofree char *stops = tune_say_stops(answer);
    if (stops) page_card(page, TONE_WARNING, "Games stopped short", stops);
}

static void add_changes(Page *page, const TuneAnswer *answer) {
    page_section(page, "edits", "What to change");
    for (int i = 0; i < answer->setting_count; i++) {
        const TunedSetting *setting = &answer->settings[i];
        if (!setting->file) continue;
        g_autofree char *place = say_place(setting->file, setting->line);
        page_card(page, TONE_NOTE, setting->name, NULL);
        page_card_item(page, "Change this line", NULL, place, setting->edited_line);
    }
    g_autofree char *lines = tune_manifest_lines(answer, false);
    if (!*lines) return;
    page_paragraph(page, "%s", tune_say_manifest(answer));
    page_data(page, "tuned", json_pack("{so}", "manifest", json_from_bytes(lines)));
    page_box(page, "tuned-manifest");
}

static void add_targets(Page *page, const TuneAnswer *answer) {
    static const Column COLUMNS[] = {{"target", NULL, COLUMN_TEXT},
                                     {"met", NULL, COLUMN_TEXT},
                                     {"result", NULL, COLUMN_FIGURE},
                                     {0}};
    static const PageColumn SHOWN[] = {{"target", "Target", SHOWN_PROSE},
                                       {"result", "In fresh games", SHOWN_PLAIN},
                                       {"met", "Verdict", SHOWN_PLAIN},
                                       {0}};
    page_section(page, "targets", "Targets");
    page_paragraph(page,
                   "The settings were tried on %s fresh game%s. The green band is the target, and "
                   "the bar is the range in which the true figure lies, 19 times in 20.",
                   say_count((double)answer->games).text, plural((double)answer->games));
    g_autoptr(Table) table = table_new(COLUMNS);
    for (int i = 0; i < answer->target_count; i++) {
        const TunedMeasure *target = &answer->targets[i];
        g_autofree char *wanted = tune_say_target(target), *result = tune_say_result(target);
        const char *met = tune_say_met(target);
        table_add_text(table, wanted);
        table_add_text(table, met);
        table_add_text(table, result);
        interval_plot_add(page,
                          &(IntervalPlot){wanted, target->is_share, 1, &met, &target->estimate,
                                          true, target->least, target->most});
    }
    page_table(page, "targets", table, SHOWN);
}

Page *tune_page(const TuneAnswer *answer) {
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, answer->seed);
    Page *page = page_new("Tuning", answer->game);
    page_fact(page, "Games in all", say_count((double)answer->games_in_all).text);
    page_fact(page, "Chooser", answer->chooser);
    page_fact(page, "Seed", seed);
    add_verdict(page, answer);
    if (answer->met) add_changes(page, answer);
    add_targets(page, answer);
    return page;
}
