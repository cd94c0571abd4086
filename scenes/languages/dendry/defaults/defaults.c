/* Ranks a game's qualities by how much of the game turns on them, and looks among them for one that
 * counts time. Both go by the uses that usage.h collects. */
#include "scenes/languages/dendry/defaults/defaults.h"

#include "model/util/time_units.h"
#include "model/value/exponential.h"
#include "scenes/languages/dendry/defaults/usage.h"

#include <math.h>
#include <string.h>

/* Each tracked value costs time at every point, and the summary lists this many. */
enum { MOST_TRACKED = 20 };
/* Of those whose names end in the same word, so that one family does not crowd out the rest. */
enum { MOST_OF_A_FAMILY = 2 };

static bool has_word(const char *name, const char *words) {
    g_autofree char *pattern = g_strdup_printf("(^|[_-])(%s)s?($|[_-])", words);
    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS, 0);
}

/* ---- What is tracked ---- */

static bool is_number(const Ast *ast, const QualityUsage *usage) {
    return !usage->holds_other_things && ast_find_variable(ast, usage->name);
}

/* Flags are set and never worked out, and a date or timer says nothing of how a game is going. */
static bool is_amount(const QualityUsage *usage) {
    if (usage->copy_of && !usage->tests) return false;
    if (!usage->changes && !usage->tests) return false;
    if (has_word(usage->name, "timer|cooldown")) return false;
    return usage->variety > 1;
}

static bool is_date(const QualityUsage *usage) {
    return has_word(usage->name, "time") || time_unit_in(usage->name);
}

static double doublings(double count) { return portable_log_to_base(1 + count, 2); }

/* Logarithms keep any one kind of use from deciding. Variety tells a stock, which is spent and
 * tested in many amounts, from a count of moves. What is shown and tested must change, even if only
 * through computed keys, which usage.h cannot see. */
static double score_of(const QualityUsage *usage) {
    int changes = MAX(usage->changes, usage->is_shown ? usage->tests : 0);
    double score = doublings(changes) + doublings(usage->tests) + doublings(usage->reads) +
                   doublings(usage->variety) + 3 * usage->is_shown;
    return is_date(usage) ? score / 4 : score;
}

static gint by_score(gconstpointer left, gconstpointer right) {
    double a = score_of(*(QualityUsage *const *)left), b = score_of(*(QualityUsage *const *)right);
    return (a < b) - (a > b);
}

/* Counts the quality in its family, and says whether there was room. */
static bool joins_family(GHashTable *sizes, const char *name) {
    const char *family = strrchr(name, '_');
    if (!family) return true;
    int size = GPOINTER_TO_INT(g_hash_table_lookup(sizes, family)) + 1;
    g_hash_table_insert(sizes, (gpointer)family, GINT_TO_POINTER(size));
    return size <= MOST_OF_A_FAMILY;
}

/* A small game has all its numbers tracked. The second pass gives what room is left to the rest of
 * the families. */
static void choose_tracked(Ast *ast, const GPtrArray *usages) {
    g_autoptr(GPtrArray) numbers = g_ptr_array_new();
    for (guint i = 0; i < usages->len; i++)
        if (is_number(ast, usages->pdata[i])) g_ptr_array_add(numbers, usages->pdata[i]);
    g_ptr_array_sort(numbers, by_score);
    g_autoptr(GHashTable) families = g_hash_table_new(g_str_hash, g_str_equal);
    int tracked = 0;
    for (int pass = 0; pass < 2; pass++)
        for (guint i = 0; i < numbers->len && tracked < MOST_TRACKED; i++) {
            const QualityUsage *usage = numbers->pdata[i];
            Variable *variable = ast_find_variable(ast, usage->name);
            if (variable->tracked) continue;
            variable->tracked = numbers->len <= MOST_TRACKED ||
                                (is_amount(usage) && (pass || joins_family(families, usage->name)));
            tracked += variable->tracked;
        }
    ast->untracked = (int32_t)numbers->len - tracked;
}

/* ---- The clock ---- */

static bool only_counts_up(const QualityUsage *usage) {
    return usage->steps && usage->steps == usage->changes && !usage->is_reset_in_play &&
           !usage->holds_other_things;
}

/* Whether the name is a unit of time and no more, as "month" and "days" are. */
static const char *bare_unit(const QualityUsage *usage) {
    bool is_one_word = g_regex_match_simple("^((current|game|total)_?)?[a-z]+\\z", usage->name,
                                            G_REGEX_CASELESS, 0);
    return is_one_word ? time_unit_in(usage->name) : NULL;
}

static const QualityUsage *find_named(const GPtrArray *usages, const char *name) {
    for (guint i = 0; i < usages->len; i++)
        if (g_str_equal(((QualityUsage *)usages->pdata[i])->name, name)) return usages->pdata[i];
    return NULL;
}

/* The shortest unit that the game counts, which is taken to be what its "time" goes by. */
static const char *shortest_unit(const GPtrArray *usages) {
    static const char *const UNITS[] = {"hour", "day", "week", "month", "season", "year"};
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++) {
        const QualityUsage *usage = find_named(usages, UNITS[i]);
        if (usage && usage->steps) return UNITS[i];
    }
    return "turn";
}

static const char *from_its_start(Ast *ast, const QualityUsage *usage) {
    if (usage->start <= 1) return usage->name;
    return arena_printf(ast->arena, "%s - %.0f", usage->name, usage->start);
}

static const char *clock_of(Ast *ast, const char *value, const char *unit) {
    return arena_printf(ast->arena, "{value: %s, unit: %s}", value, unit);
}

/* A quality that only counts up is preferred; failing that, months that go round within years. */
static const char *evident_clock(Ast *ast, const GPtrArray *usages) {
    const QualityUsage *time = find_named(usages, "time"), *year = find_named(usages, "year"),
                       *month = find_named(usages, "month"), *best = NULL;
    if (time && only_counts_up(time))
        return clock_of(ast, from_its_start(ast, time), shortest_unit(usages));
    if (year && only_counts_up(year) && month && month->steps && !only_counts_up(month)) {
        const char *years =
            year->start != 0 ? arena_printf(ast->arena, "(year - %.0f)", year->start) : "year";
        return clock_of(ast, arena_printf(ast->arena, "%s * 12 + month", years), "month");
    }
    for (guint i = 0; i < usages->len; i++) {
        const QualityUsage *usage = usages->pdata[i];
        if (only_counts_up(usage) && bare_unit(usage) && (!best || usage->reads > best->reads))
            best = usage;
    }
    return best ? clock_of(ast, from_its_start(ast, best), bare_unit(best)) : NULL;
}

void dry_choose_defaults(Ast *ast, const DryGame *game) {
    g_autoptr(GPtrArray) usages = dry_quality_usage(game);
    choose_tracked(ast, usages);
    ast->evident_clock = evident_clock(ast, usages);
}
