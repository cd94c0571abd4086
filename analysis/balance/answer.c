/* Writes a finished balance as text, CSV, JSON and a page, all from the same rows and findings. */
#include "analysis/balance/answer.h"

#include "analysis/balance/findings.h"
#include "analysis/balance/rows.h"
#include "analysis/balance/undecided.h"

#include <math.h>

#define EFFECTS_MEAN                                                                               \
    "An effect is a response's result less the mean of its menu, with a 95% interval."

#define HABITS_MEAN                                                                                \
    "A habit is taking a response whenever it is offered. Its figures are what that does by the "  \
    "game's end, against the chooser's own play."

enum { MOST_MENUS = 5, HEADING_WIDTH = 16, LABEL_WIDTH = 44, MOST_UNDECIDED_SCENES = 10 };

static const struct {
    const char *key, *verdict;
} FAIRNESS[FAIRNESSES] = {
    [NOT_FAIR] = {"", NULL},
    [FAIR_TRADE_OFF] = {"trade_off", "fair (trade-off)"},
    [FAIR_ALIKE] = {"alike", "fair (alike)"},
    [FAIR_NO_DIFFERENCE] = {"no_difference", "fair (no difference)"},
};

static const char *verdict_words(const WorthRow *row) {
    return row->fairness == NOT_FAIR ? VERDICT_NAMES[row->verdict]
                                     : FAIRNESS[row->fairness].verdict;
}

static bool makes_no_difference(const WorthRow *row) { return row->fairness == FAIR_NO_DIFFERENCE; }

static const WorthRow *row_at(const WorthRows *all, guint index) {
    return &g_array_index(all->rows, WorthRow, index);
}

/* Where the rows of the scene that starts at `first` end. */
static guint scene_end(const WorthRows *all, guint first) {
    guint end = first;
    while (end < all->rows->len && row_at(all, end)->item->scene == row_at(all, first)->item->scene)
        end++;
    return end;
}

static bool is_alarm(const WorthRow *row) {
    return row->verdict <= VERDICT_USELESS || row->habit_verdict <= VERDICT_USELESS;
}

static const char *habit_words(const WorthRow *row) {
    return row->habit ? HABIT_VERDICT_NAMES[row->habit_verdict] : "";
}

static Estimate habit_effect(const Balance *balance, const WorthRow *row, int32_t goal) {
    return row->habit ? contrast_interval(balance, row->habit, goal) : (Estimate){NAN, NAN, NAN};
}

static const char *tolerance_source(const WorthGoal *goal) {
    if (!goal->tolerance_is_default) return "as given";
    return goal->tolerance_is_provisional ? "no choice clearly moves it"
                                          : "a tenth of a typical choice";
}

static Table *menu_table(const Balance *balance) {
    static const Column COLUMNS[] = {
        {"scene", "Menu", COLUMN_TEXT},       {"file", NULL, COLUMN_TEXT},
        {"line", "Line", COLUMN_INDEX},       {"goal", "Moves", COLUMN_TEXT},
        {"swing", "By", COLUMN_REAL},         {"swing_low", "Low", COLUMN_REAL},
        {"swing_high", "High", COLUMN_REAL},  {"as_habit", "As a habit", COLUMN_FLAG},
        {"no_difference", NULL, COLUMN_FLAG}, {0}};
    g_autoptr(GArray) menus = balance_menus(balance);
    Table *table = table_new(COLUMNS);
    for (guint i = 0; i < menus->len; i++) {
        const MenuStake *menu = &g_array_index(menus, MenuStake, i);
        const Item *item = catalog_item(balance->catalog, ITEM_RESPONSE, menu->response);
        table_add_text(table, item->scene < 0
                                  ? ""
                                  : catalog_item(balance->catalog, ITEM_SCENE, item->scene)->id);
        table_add_text(table, item->file);
        table_add_number(table, item->line);
        table_add_text(table, menu->goal < 0 ? "" : balance->goals[menu->goal].text);
        table_add_number(table, menu->swing.value);
        table_add_number(table, menu->swing.low);
        table_add_number(table, menu->swing.high);
        table_add_number(table, menu->as_habit);
        table_add_number(table, menu->no_difference);
    }
    return table;
}

static bool menu_matters(const Table *menus, int row) { return *table_text(menus, row, "goal"); }

static bool menu_is_idle(const Table *menus, int row) {
    return table_number(menus, row, "no_difference") != 0;
}

static Table *goal_table(const Balance *balance) {
    static const Column COLUMNS[] = {{"goal", "Goal", COLUMN_TEXT},
                                     {"mean", "Mean", COLUMN_REAL},
                                     {"sd", "Spread", COLUMN_REAL},
                                     {"tolerance", "Tolerance", COLUMN_REAL},
                                     {"tolerance_from", "Tolerance is", COLUMN_TEXT},
                                     {0}};
    Table *table = table_new(COLUMNS);
    for (int32_t i = 0; i < balance->goal_count; i++) {
        const WorthGoal *goal = &balance->goals[i];
        table_add_text(table, goal->text);
        table_add_number(table, goal->mean);
        table_add_number(table, goal->spread);
        table_add_number(table, goal->tolerance);
        table_add_text(table, tolerance_source(goal));
    }
    return table;
}

static Table *effect_table(const Balance *balance, const WorthRows *all) {
    static const Column COLUMNS[] = {
        {"scene", NULL, COLUMN_TEXT},         {"id", NULL, COLUMN_TEXT},
        {"label", NULL, COLUMN_TEXT},         {"verdict", NULL, COLUMN_TEXT},
        {"no_difference", NULL, COLUMN_FLAG}, {"goal", NULL, COLUMN_TEXT},
        {"value", NULL, COLUMN_REAL},         {"low", NULL, COLUMN_REAL},
        {"high", NULL, COLUMN_REAL},          {"tolerance", NULL, COLUMN_REAL},
        {"decisions", NULL, COLUMN_COUNT},    {"file", NULL, COLUMN_TEXT},
        {"line", NULL, COLUMN_INDEX},         {"note", NULL, COLUMN_TEXT},
        {"fair_as", NULL, COLUMN_TEXT},       {"habit_verdict", NULL, COLUMN_TEXT},
        {"habit", NULL, COLUMN_REAL},         {"habit_low", NULL, COLUMN_REAL},
        {"habit_high", NULL, COLUMN_REAL},    {0}};
    Table *table = table_new(COLUMNS);
    for (guint i = 0; i < all->rows->len; i++) {
        const WorthRow *row = row_at(all, i);
        for (int32_t goal = 0; goal < balance->goal_count; goal++) {
            Estimate effect = worth_effect(balance, row->response, goal);
            table_add_text(table, row->scene);
            table_add_text(table, row->item->id);
            table_add_text(table, row->item->text);
            table_add_text(table, VERDICT_NAMES[row->verdict]);
            table_add_number(table, makes_no_difference(row));
            table_add_text(table, balance->goals[goal].text);
            table_add_number(table, effect.value);
            table_add_number(table, effect.low);
            table_add_number(table, effect.high);
            table_add_number(table, balance->goals[goal].tolerance);
            table_add_number(table, (double)row->decisions);
            table_add_text(table, row->item->file);
            table_add_number(table, row->item->line);
            table_add_text(table, row->note);
            table_add_text(table, FAIRNESS[row->fairness].key);
            Estimate habit = habit_effect(balance, row, goal);
            table_add_text(table, habit_words(row));
            table_add_number(table, habit.value);
            table_add_number(table, habit.low);
            table_add_number(table, habit.high);
        }
    }
    return table;
}

void balance_print_csv(const Balance *balance, FILE *out) {
    g_auto(WorthRows) all = worth_rows(balance);
    g_autoptr(Table) table = effect_table(balance, &all);
    table_print_csv(table, out);
}

/* JSON */

static json_t *estimate_to_json(const char *goal, Estimate estimate) {
    return json_pack("{ss so so so}", "goal", goal, "value",
                     cell_to_json((Cell){.number = estimate.value}, COLUMN_REAL), "low",
                     cell_to_json((Cell){.number = estimate.low}, COLUMN_REAL), "high",
                     cell_to_json((Cell){.number = estimate.high}, COLUMN_REAL));
}

static json_t *response_to_json(const Balance *balance, int32_t response) {
    const Item *item = catalog_item(balance->catalog, ITEM_RESPONSE, response);
    return json_pack("{ss ss ss ss si}", "scene",
                     item->scene < 0 ? ""
                                     : catalog_item(balance->catalog, ITEM_SCENE, item->scene)->id,
                     "id", item->id, "label", item->text, "file", item->file, "line", item->line);
}

static json_t *rivals_to_json(const Balance *balance, int32_t response, bool that_beat_it) {
    json_t *rivals = json_array();
    const GPtrArray *pairs = balance->worths[response].pairs;
    for (guint i = 0; i < pairs->len; i++) {
        const Contrast *pair = pairs->pdata[i];
        int side = contrast_side(pair, response);
        if (!pair->standings[that_beat_it ? 1 - side : side].beats) continue;
        json_t *rival = response_to_json(balance, pair->responses[1 - side]), *leads = json_array();
        for (int32_t goal = 0; goal < balance->goal_count; goal++)
            json_array_append_new(leads,
                                  estimate_to_json(balance->goals[goal].text,
                                                   worth_lead(balance, pair, response, goal)));
        json_object_set_new(rival, "decisions", json_integer(pair->decisions));
        json_object_set_new(rival, "differences", leads);
        json_array_append_new(rivals, rival);
    }
    return rivals;
}

static json_t *row_to_json(const Balance *balance, const WorthRow *row) {
    json_t *object = response_to_json(balance, row->response), *effects = json_array();
    for (int32_t goal = 0; goal < balance->goal_count; goal++)
        json_array_append_new(effects,
                              estimate_to_json(balance->goals[goal].text,
                                               worth_effect(balance, row->response, goal)));
    json_object_update_new(
        object,
        json_pack("{ss ss? sb sb ss sI so so so}", "verdict", VERDICT_NAMES[row->verdict],
                  "fair_as", row->fairness == NOT_FAIR ? NULL : FAIRNESS[row->fairness].key,
                  "no_difference", makes_no_difference(row), "within_tolerance",
                  row->within_tolerance, "note", row->note, "decisions", (json_int_t)row->decisions,
                  "effects", effects, "beats", rivals_to_json(balance, row->response, false),
                  "beaten_by", rivals_to_json(balance, row->response, true)));
    json_t *habit = json_array();
    for (int32_t goal = 0; row->habit && goal < balance->goal_count; goal++)
        json_array_append_new(
            habit, estimate_to_json(balance->goals[goal].text, habit_effect(balance, row, goal)));
    json_object_update_new(object, json_pack("{ss ss? so ss}", "ends", row->ends, "habit_verdict",
                                             row->habit ? habit_words(row) : NULL, "habit", habit,
                                             "habit_ends", row->habit_ends));
    return object;
}

json_t *balance_to_json(const Balance *balance) {
    g_auto(WorthRows) all = worth_rows(balance);
    g_autoptr(Table) goals = goal_table(balance);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, balance->seed);
    json_t *responses = json_array(), *forced = json_array(), *verdicts = json_object();
    for (guint i = 0; i < all.rows->len; i++)
        json_array_append_new(responses, row_to_json(balance, row_at(&all, i)));
    for (int32_t i = 0; i < catalog_count(balance->catalog, ITEM_RESPONSE); i++)
        if (balance->worths[i].wanted && worth_is_forced(&balance->worths[i]))
            json_array_append_new(forced, response_to_json(balance, i));
    for (int i = 0; i < VERDICTS; i++)
        json_object_set_new(verdicts, VERDICT_NAMES[i], json_integer(all.verdicts[i]));
    g_autoptr(Table) menus = menu_table(balance);
    g_autoptr(GPtrArray) sentences = balance_warnings(balance);
    json_t *warnings = json_array(), *habits = json_object();
    for (guint i = 0; i < sentences->len; i++)
        json_array_append_new(warnings, json_from_bytes(sentences->pdata[i]));
    for (int i = 0; i < VERDICTS; i++)
        json_object_set_new(habits, HABIT_VERDICT_NAMES[i], json_integer(all.habit_verdicts[i]));
    return json_pack("{ss ss ss sI sI sI si so sf so so so so so so so}", "name",
                     balance->catalog->name, "chooser", balance->chooser, "seed", seed, "games",
                     (json_int_t)balance->games, "forks", (json_int_t)balance->forks,
                     "forks_cut_short", (json_int_t)balance->forks_cut_short, "rounds",
                     balance->rounds, "horizon",
                     balance->horizon < 0 ? json_null() : json_integer(balance->horizon), "alpha",
                     balance->alpha, "goals", table_to_json(goals), "verdicts", verdicts,
                     "responses", responses, "forced", forced, "habit_verdicts", habits, "menus",
                     table_to_json(menus), "warnings", warnings);
}

/* Text */

static void add_effect(Table *table, Estimate effect) {
    g_autofree char *text = isnan(effect.low)
                                ? g_strdup(say_signed(effect.value).text)
                                : g_strdup_printf("%s ±%s", say_signed(effect.value).text,
                                                  say_number(effect.high - effect.value).text);
    table_add_text(table, text);
}

static void print_scene(const Balance *balance, const WorthRows *all, guint first, int width,
                        FILE *out) {
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    g_autofree Column *columns = g_new0(Column, (gsize)balance->goal_count + 4);
    columns[0] = (Column){"line", "Line", COLUMN_INDEX};
    columns[1] = (Column){"label", "Response", COLUMN_TEXT};
    columns[2] = (Column){"verdict", "Verdict", COLUMN_TEXT};
    for (int32_t i = 0; i < balance->goal_count; i++) {
        g_ptr_array_add(headings, text_fitted(balance->goals[i].text, HEADING_WIDTH));
        columns[3 + i] = (Column){"effect", headings->pdata[i], COLUMN_FIGURE};
    }
    g_autoptr(Table) table = table_new(columns);
    guint end = scene_end(all, first);
    for (guint i = first; i < end; i++) {
        const WorthRow *row = row_at(all, i);
        g_autofree char *label = text_fitted(row->item->text, LABEL_WIDTH);
        table_add_number(table, row->item->line);
        table_add_text(table, label);
        table_add_text(table, verdict_words(row));
        for (int32_t goal = 0; goal < balance->goal_count; goal++)
            add_effect(table, worth_effect(balance, row->response, goal));
    }
    for (guint i = first; i < end; i++) {
        const WorthRow *row = row_at(all, i);
        if (!row->habit) continue;
        g_autofree char *label = g_strconcat("Always: ", row->item->text, NULL);
        g_autofree char *fitted = text_fitted(label, LABEL_WIDTH);
        table_add_number(table, row->item->line);
        table_add_text(table, fitted);
        table_add_text(table, habit_words(row));
        for (int32_t goal = 0; goal < balance->goal_count; goal++)
            add_effect(table, habit_effect(balance, row, goal));
    }
    fputc('\n', out);
    print_safely(out, "%s (%s)", row_at(all, first)->scene, row_at(all, first)->item->file);
    table_print(table, 2, width, out);
    for (guint i = first; i < end; i++) {
        const WorthRow *row = row_at(all, i);
        g_autofree char *place = say_place(row->item->file, row->item->line);
        if (*row->note) print_safely(out, "  %s: %s", place, row->note);
        if (*row->habit_ends) print_safely(out, "  %s: as a habit it %s", place, row->habit_ends);
    }
}

static void print_menus(const Balance *balance, bool every, int width, FILE *out) {
    g_autoptr(Table) menus = menu_table(balance);
    g_autoptr(GString) idle = g_string_new(NULL);
    for (int i = 0; i < table_rows(menus); i++) {
        if (!menu_is_idle(menus, i)) continue;
        g_autofree char *place =
            say_place(table_text(menus, i, "file"), table_number(menus, i, "line"));
        g_string_append_printf(idle, "%s%s (%s)", idle->len ? ", " : "",
                               table_text(menus, i, "scene"), place);
    }
    table_keep_if(menus, menu_matters);
    if (!every) table_keep_first(menus, MOST_MENUS);
    if (table_rows(menus)) {
        fputs("\nMenus that matter most\n", out);
        table_print(menus, 2, width, out);
    }
    if (!idle->len) return;
    fputc('\n', out);
    print_wrapped((TextOut){out, width}, "", "Menus that make no difference to the goals: %s",
                  idle->str);
}

/* Returns how many scenes it left out. */
static int print_scenes(const Balance *balance, const WorthRows *all, bool every, int width,
                        FILE *out) {
    int undecided = 0, left_out = 0;
    for (guint first = 0, end; first < all->rows->len; first = end) {
        bool notable = every, open = false;
        end = scene_end(all, first);
        for (guint i = first; i < end; i++) {
            notable |= is_alarm(row_at(all, i)) || *row_at(all, i)->ends ||
                       *row_at(all, i)->habit_ends || makes_no_difference(row_at(all, i));
            open |= row_at(all, i)->verdict == VERDICT_UNDECIDED;
        }
        if (notable || (open && undecided++ < MOST_UNDECIDED_SCENES))
            print_scene(balance, all, first, width, out);
        else
            left_out++;
    }
    return left_out;
}

void balance_print(const Balance *balance, bool all, int width, FILE *out) {
    enum { FEW_RESPONSES = 40 };
    g_auto(WorthRows) rows = worth_rows(balance);
    g_autoptr(Table) goals = goal_table(balance);
    print_safely(out, "%s: %s game%s and %s forks, chooser %s, seed %" G_GUINT64_FORMAT,
                 balance->catalog->name, say_count((double)balance->games).text,
                 plural((double)balance->games), say_count((double)balance->forks).text,
                 balance->chooser, balance->seed);
    print_wrapped((TextOut){out, width}, "",
                  "Effects are read %s%s. A difference within the tolerance counts as none.",
                  say_horizon(balance).text,
                  balance->horizon < 0 ? "" : ", and verdicts go by the game's end");
    fprintf(out, "%s\n", EFFECTS_MEAN);
    if (rows.habits) print_wrapped((TextOut){out, width}, "", "%s", HABITS_MEAN);
    fputc('\n', out);
    table_print(goals, 2, width, out);
    int left_out = print_scenes(balance, &rows, all || rows.rows->len <= FEW_RESPONSES, width, out);
    print_menus(balance, all, width, out);
    fprintf(out, "\n%u response%s: %d dominant, %d useless, %d fair, %d undecided.\n",
            rows.rows->len, plural(rows.rows->len), rows.verdicts[VERDICT_DOMINANT],
            rows.verdicts[VERDICT_USELESS], rows.verdicts[VERDICT_FAIR],
            rows.verdicts[VERDICT_UNDECIDED]);
    if (rows.verdicts[VERDICT_FAIR])
        fprintf(out,
                "Of the fair: %d trade-off%s, %d alike within tolerance, %d with no difference at "
                "all.\n",
                rows.fairnesses[FAIR_TRADE_OFF], plural(rows.fairnesses[FAIR_TRADE_OFF]),
                rows.fairnesses[FAIR_ALIKE], rows.fairnesses[FAIR_NO_DIFFERENCE]);
    if (rows.habits)
        fprintf(out, "%d habit%s: %d dominant, %d ruinous, %d fair, %d undecided.\n", rows.habits,
                plural(rows.habits), rows.habit_verdicts[VERDICT_DOMINANT],
                rows.habit_verdicts[VERDICT_USELESS], rows.habit_verdicts[VERDICT_FAIR],
                rows.habit_verdicts[VERDICT_UNDECIDED]);
    if (rows.forced)
        fprintf(out, "Not judged: %d that had nothing else on the menu.\n", rows.forced);
    bool unsettled = false;
    for (guint i = 0; i < balance->contrasts->len; i++) {
        const Contrast *contrast = balance->contrasts->pdata[i];
        unsettled |= contrast->samples && contrast_is_wanted(balance, contrast) &&
                     contrast_is_open(balance, contrast);
    }
    if (unsettled) fputs("To settle more, raise -n, or narrow the question with --scene.\n", out);
    if (left_out) fprintf(out, "--all lists the other %d scene%s.\n", left_out, plural(left_out));
}

/* The page */

static void add_row_to_card(Page *page, const WorthRow *row, const char *note) {
    g_autofree char *text = g_strdup_printf("\"%s\"%s%s", row->item->text, *note ? ": " : "", note);
    g_autofree char *place = say_place(row->item->file, row->item->line);
    page_card_item(page, row->scene, text, place, NULL);
}

static void add_habit_card(Page *page, const WorthRows *all, Verdict verdict, const char *title,
                           const char *text) {
    if (all->habit_verdicts[verdict]) page_card(page, TONE_BAD, title, text);
    for (guint i = 0; i < all->rows->len; i++)
        if (row_at(all, i)->habit_verdict == verdict)
            add_row_to_card(page, row_at(all, i), row_at(all, i)->habit_ends);
}

static void add_endings_card(Page *page, const WorthRows *all) {
    bool opened = false;
    for (guint i = 0; i < all->rows->len; i++) {
        if (!*row_at(all, i)->ends) continue;
        if (!opened)
            page_card(page, TONE_NOTE, "Games end otherwise",
                      "These change how or when games end.");
        opened = true;
        add_row_to_card(page, row_at(all, i), row_at(all, i)->ends);
    }
}

static void add_cards(Page *page, const Balance *balance, const WorthRows *all) {
    g_autoptr(GPtrArray) warnings = balance_warnings(balance);
    for (guint i = 0; i < warnings->len; i++)
        page_card(page, TONE_BAD, "Warning", warnings->pdata[i]);
    static const struct {
        const char *title, *text;
        Tone tone;
        Verdict verdict;
        Fairness fairness;
    } CARDS[] = {
        {"Dominant", "These beat everything offered with them, so players always take them.",
         TONE_BAD, VERDICT_DOMINANT, NOT_FAIR},
        {"Useless", "Something offered with these is no worse on any goal, and better on some.",
         TONE_WARNING, VERDICT_USELESS, NOT_FAIR},
        {"No difference at all", "No fork found these to change any goal.", TONE_NOTE, VERDICT_FAIR,
         FAIR_NO_DIFFERENCE},
        {"Alike", "These trade nothing: they are fair only because a rival is too close to matter.",
         TONE_NOTE, VERDICT_FAIR, FAIR_ALIKE},
    };
    for (int card = 0; card < (int)G_N_ELEMENTS(CARDS); card++) {
        bool opened = false;
        for (guint i = 0; i < all->rows->len; i++) {
            const WorthRow *row = row_at(all, i);
            if (row->verdict != CARDS[card].verdict || row->fairness != CARDS[card].fairness)
                continue;
            if (!opened) page_card(page, CARDS[card].tone, CARDS[card].title, CARDS[card].text);
            opened = true;
            add_row_to_card(page, row, row->note);
        }
    }
    add_habit_card(page, all, VERDICT_DOMINANT, "Dominant habits",
                   "Always taking one of these gains on some goal, and loses on none.");
    add_habit_card(page, all, VERDICT_USELESS, "Ruinous habits",
                   "Always taking one of these loses for nothing, or loses many games.");
    add_endings_card(page, all);
    if (!warnings->len && all->fairnesses[FAIR_TRADE_OFF] == (int32_t)all->rows->len &&
        all->habit_verdicts[VERDICT_FAIR] == all->habits)
        page_card(page, TONE_GOOD, "Nothing to mend", "Every response is a real trade-off.");
}

static void add_responses(Page *page, const Balance *balance, const WorthRows *all, bool habits) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree Column *columns = g_new0(Column, 3 * (gsize)balance->goal_count + 6);
    g_autofree PageColumn *shown = g_new0(PageColumn, (gsize)balance->goal_count + 5);
    Column *column = columns;
    *column++ = (Column){"scene", NULL, COLUMN_TEXT};
    *column++ = (Column){"label", NULL, COLUMN_TEXT};
    *column++ = (Column){"verdict", NULL, COLUMN_TEXT};
    *column++ = (Column){"file", NULL, COLUMN_TEXT};
    *column++ = (Column){"line", NULL, COLUMN_INDEX};
    shown[0] = (PageColumn){"scene", "Scene", SHOWN_PLAIN};
    shown[1] = (PageColumn){"label", "Response", SHOWN_PROSE};
    shown[2] = (PageColumn){"verdict", "Verdict", SHOWN_PLAIN};
    for (int32_t goal = 0; goal < balance->goal_count; goal++) {
        static const char *const ENDINGS[] = {"", "_low", "_high"};
        for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++) {
            g_ptr_array_add(names, g_strdup_printf("goal%d%s", goal, ENDINGS[i]));
            *column++ = (Column){names->pdata[names->len - 1], NULL, COLUMN_REAL};
        }
        g_ptr_array_add(names, text_fitted(balance->goals[goal].text, HEADING_WIDTH));
        shown[3 + goal] =
            (PageColumn){column[-3].key, names->pdata[names->len - 1], SHOWN_INTERVAL};
    }
    shown[3 + balance->goal_count] = (PageColumn){"file", "Where", SHOWN_PLACE};

    g_autoptr(Table) table = table_new(columns);
    for (guint i = 0; i < all->rows->len; i++) {
        const WorthRow *row = row_at(all, i);
        if (habits && !row->habit) continue;
        table_add_text(table, row->scene);
        table_add_text(table, row->item->text);
        table_add_text(table, habits ? habit_words(row) : verdict_words(row));
        table_add_text(table, row->item->file);
        table_add_number(table, row->item->line);
        for (int32_t goal = 0; goal < balance->goal_count; goal++) {
            Estimate effect = habits ? habit_effect(balance, row, goal)
                                     : worth_effect(balance, row->response, goal);
            table_add_number(table, effect.value);
            table_add_number(table, effect.low);
            table_add_number(table, effect.high);
        }
    }
    page_table(page, habits ? "habits" : "responses", table, shown);
}

static void add_menus(Page *page, const Balance *balance) {
    static const PageColumn COLUMNS[] = {{"scene", "Menu", SHOWN_PLAIN},
                                         {"goal", "Moves", SHOWN_PROSE},
                                         {"swing", "By", SHOWN_INTERVAL},
                                         {"as_habit", "As a habit", SHOWN_PLAIN},
                                         {"no_difference", "No difference", SHOWN_PLAIN},
                                         {"file", "Where", SHOWN_PLACE},
                                         {0}};
    g_autoptr(Table) menus = menu_table(balance);
    page_section(page, "menus", "Menus");
    page_paragraph(page, "Those that matter most come first, each with the goal that it moves by "
                         "the most tolerances.");
    page_table(page, "menus", menus, COLUMNS);
}

Page *balance_page(const Balance *balance) {
    static const PageColumn GOAL_COLUMNS[] = {{"goal", "Goal", SHOWN_PROSE},
                                              {"mean", "Mean", SHOWN_PLAIN},
                                              {"sd", "Spread", SHOWN_PLAIN},
                                              {"tolerance", "Tolerance", SHOWN_PLAIN},
                                              {"tolerance_from", "Tolerance is", SHOWN_PLAIN},
                                              {0}};
    g_auto(WorthRows) all = worth_rows(balance);
    g_autoptr(Table) goals = goal_table(balance);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, balance->seed);
    Page *page = page_new("Balance", balance->catalog->name);
    page_fact(page, "Games", say_count((double)balance->games).text);
    page_fact(page, "Forks", say_count((double)balance->forks).text);
    page_fact(page, "Chooser", balance->chooser);
    page_fact(page, "Seed", seed);
    page_section(page, "verdicts", "Verdicts");
    for (int i = 0; i < VERDICT_FAIR; i++)
        page_tile(page, say_count(all.verdicts[i]).text, VERDICT_NAMES[i]);
    for (int i = FAIR_TRADE_OFF; i < FAIRNESSES; i++)
        page_tile(page, say_count(all.fairnesses[i]).text, FAIRNESS[i].verdict);
    add_cards(page, balance, &all);
    undecided_add_section(page, balance, &all);
    page_section(page, "goals", "Goals");
    page_paragraph(page,
                   "Higher is better. Effects are read %s, and a difference within the tolerance "
                   "counts as none. The mean and spread are those of ordinary games at their end.",
                   say_horizon(balance).text);
    page_table(page, "goals", goals, GOAL_COLUMNS);
    page_section(page, "responses", "Responses");
    page_paragraph(page, "%s The worst scenes come first.", EFFECTS_MEAN);
    add_responses(page, balance, &all, false);
    if (all.habits) {
        page_section(page, "habits", "Habits");
        page_paragraph(page, "%s", HABITS_MEAN);
        add_responses(page, balance, &all, true);
    }
    add_menus(page, balance);
    return page;
}
