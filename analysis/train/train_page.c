/* What `train` found, as a page: the verdict, the players side by side, and the rules. */
#include "analysis/report/interval_plot.h"
#include "analysis/train/train_answer.h"

static void add_verdict(Page *page, const TrainAnswer *answer) {
    g_autoptr(GPtrArray) verdict = train_verdict(answer), warnings = train_warnings(answer);
    g_ptr_array_add(verdict, NULL);
    g_autofree char *rest = g_strjoinv(" ", (char **)verdict->pdata + 1);
    page_section(page, "answer", "Answer");
    page_card(page, TONE_NOTE, verdict->pdata[0], *rest ? rest : NULL);
    for (guint i = 0; i < warnings->len; i++)
        page_card(page, TONE_WARNING, "Warning", warnings->pdata[i]);
}

static void add_players(Page *page, const TrainAnswer *answer) {
    g_autoptr(Table) players = train_players(answer);
    const char *names[ENTRANTS] = {0};
    Estimate values[ENTRANTS] = {0};
    for (int i = 0; i < table_rows(players); i++) {
        names[i] = table_text(players, i, "player");
        values[i] =
            (Estimate){table_number(players, i, "value"), table_number(players, i, "value_low"),
                       table_number(players, i, "value_high")};
    }
    const char *figure = answer->is_amount ? "Mean at the end" : "Games won";
    page_section(page, "players", "Players");
    page_paragraph(page,
                   "Each played the same %s fresh games, which training never saw. A bar is the "
                   "range in which the true figure lies, 19 times in 20.%s",
                   say_count((double)answer->games).text,
                   answer->reads_state
                       ? " A fixed strategy chooses without looking at the state of the game."
                       : "");
    interval_plot_add(page, &(IntervalPlot){.title = figure,
                                            .is_share = !answer->is_amount,
                                            .count = table_rows(players),
                                            .labels = names,
                                            .estimates = values});
    const PageColumn columns[] = {
        {"player", "Player", SHOWN_PLAIN}, {"value", figure, SHOWN_INTERVAL}, {0}};
    page_table(page, "players", players, columns);
}

static void add_rules(Page *page, const TrainAnswer *answer) {
    static const PageColumn COLUMNS[] = {{"label", "Pick", SHOWN_PROSE},
                                         {"when", "When", SHOWN_PROSE},
                                         {"scene", "In", SHOWN_PLAIN},
                                         {0}};
    g_autofree char *player = train_describe_player(answer), *word = shell_word(answer->file);
    page_section(page, "rules", "How it plays");
    page_paragraph(page, "%s To have it play in any other command, add --chooser %s.", player,
                   word);
    if (table_rows(answer->rules)) page_table(page, "rules", answer->rules, COLUMNS);
}

Page *train_page(const TrainAnswer *answer) {
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, answer->seed);
    Page *page = page_new("Training", answer->game);
    page_fact(page, "Goal", answer->goal);
    page_fact(page, "Baseline", answer->chooser);
    page_fact(page, "Seed", seed);
    add_verdict(page, answer);
    add_players(page, answer);
    add_rules(page, answer);
    return page;
}
