/* Sets a ledger out in tables, and prints them as text, JSON or CSV. */
#include "analysis/ledger/ledger_answer.h"

#include "analysis/show/stops.h"
#include "analysis/show/summary.h"
#include "analysis/stats/odds.h"

enum { MOST_ROWS = 6, LABEL_WIDTH = 40 };

/* clang-format off */
#define ESTIMATE(key) \
    {key, NULL, COLUMN_REAL}, {key "_low", NULL, COLUMN_REAL}, {key "_high", NULL, COLUMN_REAL}
#define PLACE \
    {"variable", NULL, COLUMN_TEXT}, {"kind", NULL, COLUMN_TEXT}, {"scene", NULL, COLUMN_TEXT}, \
    {"label", NULL, COLUMN_TEXT}, {"id", NULL, COLUMN_TEXT}, {"file", NULL, COLUMN_TEXT}, \
    {"line", NULL, COLUMN_INDEX}
#define PERIOD {"from", NULL, COLUMN_INDEX}, {"to", NULL, COLUMN_INDEX}
#define AMOUNTS ESTIMATE("gain"), ESTIMATE("loss")
/* clang-format on */

static const Column FLOWS[] = {PLACE, AMOUNTS, {"games", NULL, COLUMN_COUNT}, {0}};
static const Column FLOWS_OVER_TIME[] = {PLACE, PERIOD, AMOUNTS, {0}};
static const Column OVER_TIME[] = {PERIOD, AMOUNTS, {0}};
static const Column PERIODS[] = {PERIOD, {"played", NULL, COLUMN_COUNT}, {0}};
static const Column TOTALS[] = {
    {"variable", NULL, COLUMN_TEXT}, ESTIMATE("start"), AMOUNTS, ESTIMATE("end"), {0}};

static const char *name_of(const Ledger *ledger, int32_t account) {
    return ledger->program->catalog->tracked->pdata[account];
}

static void add_totals(Table *table, const Ledger *ledger, int32_t account, int32_t period) {
    table_add_estimate(table, flows_total_estimate(ledger, account, period, GAIN));
    table_add_estimate(table, flows_total_estimate(ledger, account, period, LOSS));
}

static void add_amounts(Table *table, const Ledger *ledger, const Flow *flow, int32_t period) {
    if (flow->key.level == BY_ACCOUNT) {
        add_totals(table, ledger, flow->key.account, period);
        return;
    }
    table_add_estimate(table, flow_estimate(ledger, flow, period, GAIN));
    table_add_estimate(table, flow_estimate(ledger, flow, period, LOSS));
}

/* When flows are grouped by response or by scene, the place is where that begins. */
static SourceLine source_of(const Ledger *ledger, const Flow *flow) {
    const StoryPlace *place = &flow->key.place;
    if (flow->key.level == BY_LINE || place->scene < 0)
        return (SourceLine){place->file, place->line};
    const Item *item = flow_response(ledger, flow);
    if (!item) item = catalog_item(ledger->program->catalog, ITEM_SCENE, place->scene);
    return (SourceLine){item->file, item->line};
}

static void add_place(Table *table, const Ledger *ledger, const Flow *flow) {
    const Item *response = flow_response(ledger, flow);
    SourceLine source = source_of(ledger, flow);
    table_add_text(table, name_of(ledger, flow->key.account));
    table_add_text(table, flow_kind(ledger, flow));
    table_add_text(table, flow_scene(ledger, flow));
    table_add_text(table, response ? response->text : "");
    table_add_text(table, response ? response->id : "");
    table_add_text(table, source.file);
    table_add_number(table, source.line);
}

static void add_period(Table *table, const Ledger *ledger, int32_t period) {
    int32_t steps = ledger->periods.steps;
    table_add_number(table, (double)ledger_time(ledger, period * steps) + 1);
    table_add_number(table, (double)ledger_time(ledger, (period + 1) * steps));
}

static bool is_idle(const Flow *flow, int32_t period) {
    return !flow || (!flow->cells[flow_cell(period, GAIN)].moments.count &&
                     !flow->cells[flow_cell(period, LOSS)].moments.count);
}

/* Every account's flows at the chosen level, in the order of the answer. */
static GPtrArray *all_flows(const Books *books) {
    GPtrArray *flows = g_ptr_array_new();
    for (int32_t i = 0; i < books->ledger->account_count; i++)
        g_ptr_array_extend_and_steal(flows,
                                     flows_ranked(books->ledger, i, books->level, FLOW_SIDES));
    return flows;
}

static Table *flows_table(const Ledger *ledger, const GPtrArray *flows) {
    Table *table = table_new(FLOWS);
    for (guint i = 0; i < flows->len; i++) {
        const Flow *flow = flows->pdata[i];
        add_place(table, ledger, flow);
        add_amounts(table, ledger, flow, WHOLE_GAME);
        table_add_number(table, (double)flow->games);
    }
    return table;
}

static void add_over_time(Table *table, const Ledger *ledger, const Flow *flow) {
    for (int32_t period = 0; period < ledger->periods.count; period++) {
        if (is_idle(flow, period)) continue;
        if (table->columns == FLOWS_OVER_TIME) add_place(table, ledger, flow);
        add_period(table, ledger, period);
        add_amounts(table, ledger, flow, period);
    }
}

void books_print_csv(const Books *books, bool over_time, FILE *out) {
    g_autoptr(GPtrArray) flows = all_flows(books);
    g_autoptr(Table) table =
        over_time ? table_new(FLOWS_OVER_TIME) : flows_table(books->ledger, flows);
    for (guint i = 0; over_time && i < flows->len; i++)
        add_over_time(table, books->ledger, flows->pdata[i]);
    table_print_csv(table, out);
}

static void give_over_time(json_t *rows, size_t row, const Ledger *ledger, const Flow *flow) {
    g_autoptr(Table) table = table_new(OVER_TIME);
    add_over_time(table, ledger, flow);
    json_object_set_new(json_array_get(rows, row), "over_time", table_to_json(table));
}

static json_t *totals_to_json(const Books *books) {
    const Ledger *ledger = books->ledger;
    g_autoptr(Table) table = table_new(TOTALS);
    for (int32_t i = 0; i < ledger->account_count; i++) {
        table_add_text(table, name_of(ledger, i));
        table_add_estimate(table, books_value_at(books, i, 0));
        add_totals(table, ledger, i, WHOLE_GAME);
        table_add_estimate(table, books_value_at(books, i, books->results->catalog->point_count));
    }
    json_t *rows = table_to_json(table);
    for (int32_t i = 0; i < ledger->account_count; i++)
        give_over_time(rows, (size_t)i, ledger, flows_total(ledger, i));
    return rows;
}

json_t *books_to_json(const Books *books) {
    const Ledger *ledger = books->ledger;
    const Results *results = books->results;
    g_autoptr(GPtrArray) flows = all_flows(books);
    g_autoptr(Table) table = flows_table(ledger, flows);
    json_t *rows = table_to_json(table);
    for (guint i = 0; i < flows->len; i++) give_over_time(rows, i, ledger, flows->pdata[i]);
    g_autoptr(Table) periods = table_new(PERIODS);
    for (int32_t i = 0; i < flows_periods(ledger); i++) {
        add_period(periods, ledger, i);
        table_add_number(periods, (double)ledger->played[i]);
    }
    json_t *json =
        json_pack("{so sI ss so so so}", "options", options_to_json(results->options), "games",
                  (json_int_t)ledger->games, "unit", results->catalog->point_unit, "periods",
                  table_to_json(periods), "totals", totals_to_json(books), "flows", rows);
    stops_add_to_json(json, stops_of(results->tally));
    return json;
}

/* In words */

static void print_side(const Books *books, int32_t account, FlowSide side, bool all, TextOut out) {
    const Column columns[] = {{"mean", side == GAIN ? "Gain" : "Loss", COLUMN_FIGURE},
                              {"interval", "95% interval", COLUMN_FIGURE},
                              {"share", "Share", COLUMN_SHARE},
                              {"name", side == GAIN ? "Source" : "Sink", COLUMN_TEXT},
                              {"place", "Where", COLUMN_TEXT},
                              {0}};
    const Ledger *ledger = books->ledger;
    g_autoptr(GPtrArray) flows = flows_ranked(ledger, account, books->level, side);
    if (!flows->len) return;
    double total = ledger_mean(ledger, flows_total(ledger, account), WHOLE_GAME, side), rest = 0;
    guint shown = all || flows->len <= MOST_ROWS + 1 ? flows->len : MOST_ROWS;
    g_autoptr(Table) table = table_new(columns);
    for (guint i = 0; i < shown; i++) {
        Estimate mean = flow_estimate(ledger, flows->pdata[i], WHOLE_GAME, side);
        SourceLine source = source_of(ledger, flows->pdata[i]);
        g_autofree char *name = flow_name(ledger, flows->pdata[i], LABEL_WIDTH);
        g_autofree char *place = say_place(source.file, source.line);
        g_autofree char *interval =
            g_strdup_printf("%s to %s", say_number(mean.low).text, say_number(mean.high).text);
        table_add_text(table, say_number(mean.value).text);
        table_add_text(table, isnan(mean.low) ? "-" : interval);
        table_add_number(table, fmin(mean.value / total, 1));
        table_add_text(table, name);
        table_add_text(table, place);
    }
    fputc('\n', out.file);
    table_print(table, 2, out.width, out.file);
    for (guint i = shown; i < flows->len; i++)
        rest += ledger_mean(ledger, flows->pdata[i], WHOLE_GAME, side);
    if (shown < flows->len)
        print_safely(out.file, "  and %s from %s more, which --all lists", say_number(rest).text,
                     say_count(flows->len - shown).text);
}

static void print_account(const Books *books, int32_t account, bool all, TextOut out) {
    const Ledger *ledger = books->ledger;
    const Flow *total = flows_total(ledger, account);
    Words start = say_number(books_value_at(books, account, 0).value);
    Estimate end = books_value_at(books, account, books->results->catalog->point_count);
    fputc('\n', out.file);
    if (!total) {
        print_wrapped(out, "", "%s starts at %s, and never changed.", name_of(ledger, account),
                      start.text);
        return;
    }
    print_wrapped(
        out, "", "%s starts at %s, gains %s, loses %s and ends at %s.", name_of(ledger, account),
        start.text, say_number(ledger_mean(ledger, total, WHOLE_GAME, GAIN)).text,
        say_number(ledger_mean(ledger, total, WHOLE_GAME, LOSS)).text, say_number(end.value).text);
    print_side(books, account, GAIN, all, out);
    print_side(books, account, LOSS, all, out);
}

void books_print(const Books *books, bool all, TextOut out) {
    summary_print_heading(books->results, out.file);
    print_wrapped(out, "", "Every amount is a mean over these games.");
    g_autofree char *stops = stops_in_brief(stops_of(books->results->tally));
    if (stops) print_wrapped(out, "", "%s; their books close there.", stops);
    for (int32_t i = 0; i < books->ledger->account_count; i++) print_account(books, i, all, out);
}
