/* Warns of menus that can be empty, by explicit-state model checking. If a menu's guards can all be
 * false at once, a depth-first search of the statement graph looks for a game that reaches the menu
 * in such a state. A state holds the values of only a few unknowns (predicates.h), and the search
 * takes every edge that those values do not rule out. That can prove a menu sound, but the path
 * that it finds may be one that no game takes. So a strict search, which takes only edges that the
 * values settle, must confirm it. The unknowns that stop the strict search are followed too, and
 * both are repeated (abstraction refinement). A budget of moves bounds the work. */
#include "scenes/check/flow/statement_graph.h"

#include "model/limits.h"

#include <math.h>
#include <string.h>

enum { RUN_DEPTH = 4 }; /* the search steps over calls that are nested deeper than this */

typedef struct {
    const FlowStep *step;
    const FlowStep *callers[RUN_DEPTH];
    uint8_t positions[LIMIT_FLOW_UNKNOWNS];
} State;

typedef enum { MENU_SOUND, MENU_EMPTY, MENU_UNSURE } MenuVerdict;

typedef struct {
    const FlowStep *menu;
    Unknown *followed[LIMIT_FLOW_UNKNOWNS];
    int followed_count;
    GArray *worklist; /* of State */
    GHashTable *visited;
    Arena *arena;
    int moves_left;
    bool is_strict;     /* every value is one that a game has, and no condition is guessed */
    GPtrArray *lacking; /* the unknowns of the conditions that a strict search could not settle */
    bool found;
    State example;
} MenuSearch;

static guint state_hash(gconstpointer data) {
    uint64_t words[sizeof(State) / sizeof(uint64_t)], hash = 0;
    memcpy(words, data, sizeof words);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        hash = (hash ^ (hash >> 29) ^ words[i]) * 0x9e3779b97f4a7c15;
    return (guint)(hash >> 32);
}

static gboolean state_equal(gconstpointer a, gconstpointer b) {
    return memcmp(a, b, sizeof(State)) == 0;
}

static void go(MenuSearch *search, State state, const FlowStep *step) {
    search->moves_left--;
    state.step = step;
    if (step->sources && step->sources->next) {
        if (g_hash_table_contains(search->visited, &state)) return;
        State *kept = ARENA_NEW(search->arena, State);
        *kept = state;
        g_hash_table_add(search->visited, kept);
    }
    g_array_append_val(search->worklist, state);
}

/* Whether the search may give that value to an unknown that is undecided. A strict search does so
 * only for a die, or for what comes from outside the scripts. */
static bool may_decide(const MenuSearch *search, const Unknown *unknown, guint position) {
    if (!search->is_strict) return true;
    double value = unknown_value(unknown, (int)position);
    if (unknown->sides != 0) return value >= 1 && value <= unknown->sides && value == floor(value);
    return !unknown->is_computed && !unknown->has_start && !unknown->changes->len;
}

/* Goes to the step in every state where the predicate has the wanted answer, trying each value of
 * the undecided unknowns that it needs. If `step` is NULL, such a state is the goal of the search.
 */
static void go_if(MenuSearch *search, State state, const Predicate *predicate, bool wanted,
                  const FlowStep *step) {
    const Unknown *decider = NULL;
    Answer answer =
        predicate ? predicate_evaluate(predicate, state.positions, &decider) : ANSWER_OPEN;
    if (answer == (wanted ? ANSWER_NO : ANSWER_YES)) return;
    if (answer == ANSWER_OPEN && decider) {
        for (guint i = 0; i < decider->values->len && !search->found && --search->moves_left > 0;
             i++) {
            state.positions[decider->state_index] = (uint8_t)i;
            if (may_decide(search, decider, i)) go_if(search, state, predicate, wanted, step);
        }
    } else if (answer == ANSWER_OPEN && predicate && search->is_strict) {
        predicate_unknowns(predicate, search->lacking);
    } else if (step) {
        go(search, state, step);
    } else {
        search->found = true;
        search->example = state;
    }
}

static void go_on(MenuSearch *search, State state, const FlowStep *from) {
    for (const FlowEdge *edge = from->edges; edge; edge = edge->next)
        go_if(search, state, edge->predicate, edge->answer, edge->step);
}

static void go_with(MenuSearch *search, State state, int position) {
    state.positions[state.step->change.unknown->state_index] = (uint8_t)position;
    go_on(search, state, state.step);
}

static void add_amount(MenuSearch *search, State state, const FlowChange *change) {
    const Unknown *unknown = change->unknown;
    int now = state.positions[unknown->state_index];
    if (now == UNDECIDED || change->amount != floor(change->amount)) {
        go_with(search, state, UNDECIDED);
        return;
    }
    if (search->is_strict) {
        double sum = unknown_value(unknown, now) + change->amount;
        int position = unknown_position(unknown, sum);
        go_with(search, state, unknown_value(unknown, position) == sum ? position : UNDECIDED);
        return;
    }
    /* A value that stands for an interval of numbers can land wherever either end of the interval
     * does, or anywhere between. */
    int last = (int)unknown->values->len - 1, low = now, high = now;
    if (!unknown_is_exact(unknown, now)) {
        if (low > 0 && !unknown_is_exact(unknown, low - 1)) low--;
        if (high < last && !unknown_is_exact(unknown, high + 1)) high++;
    }
    bool below_all = low == 0, above_all = high == last;
    low = below_all ? 0 : unknown_position(unknown, unknown_value(unknown, low) + change->amount);
    high =
        above_all ? last : unknown_position(unknown, unknown_value(unknown, high) + change->amount);
    for (int position = low; position <= high; position++) go_with(search, state, position);
}

static State state_without(State state, const Unknown *unknown) {
    state.positions[unknown->state_index] = UNDECIDED;
    return state;
}

static void set_truth(MenuSearch *search, State state, const FlowChange *change) {
    const Unknown *decider = NULL;
    Answer answer = predicate_evaluate(change->predicate, state.positions, &decider);
    if (answer == ANSWER_OPEN && decider) {
        for (guint i = 0; i < decider->values->len && --search->moves_left > 0; i++) {
            state.positions[decider->state_index] = (uint8_t)i;
            if (may_decide(search, decider, i)) set_truth(search, state, change);
        }
        if (search->is_strict) go_with(search, state_without(state, decider), UNDECIDED);
        return;
    }
    if (answer == ANSWER_OPEN && search->is_strict) {
        predicate_unknowns(change->predicate, search->lacking);
        go_with(search, state, UNDECIDED);
        return;
    }
    if (answer != ANSWER_YES) go_with(search, state, unknown_position(change->unknown, 0));
    if (answer != ANSWER_NO) go_with(search, state, unknown_position(change->unknown, 1));
}

static void make_change(MenuSearch *search, State state, const FlowChange *change) {
    const Unknown *unknown = change->unknown;
    for (guint i = 0; i < unknown->dependents->len; i++) {
        const Unknown *term = unknown->dependents->pdata[i];
        if (term->state_index >= 0) state.positions[term->state_index] = UNDECIDED;
    }
    if (unknown->state_index < 0)
        go_on(search, state, state.step);
    else if (change->kind == CHANGE_SET)
        go_with(search, state, unknown_position(unknown, change->amount));
    else if (change->kind == CHANGE_ADD)
        add_amount(search, state, change);
    else if (change->kind == CHANGE_TRUTH || (change->kind == CHANGE_COPY && !unknown->is_amount))
        set_truth(search, state, change);
    else
        go_with(search, state, UNDECIDED);
}

static void move(MenuSearch *search, State state) {
    const FlowStep *step = state.step;
    int depth = 0;
    while (depth < RUN_DEPTH && state.callers[depth]) depth++;
    if (step->found_by != search->arena) {
        /* Nothing that matters happens between here and the script's end. */
        if (!step->returns || depth == 0) return;
        const FlowStep *caller = state.callers[depth - 1];
        state.callers[depth - 1] = NULL;
        go_on(search, state, caller);
        return;
    }
    if (step == search->menu) go_if(search, state, step->offers, false, NULL);
    if (step->runs && depth < RUN_DEPTH) {
        state.callers[depth] = step;
        go(search, state, step->runs);
    } else if (step->change.kind != CHANGE_NONE) {
        make_change(search, state, &step->change);
    } else {
        go_on(search, state, step);
    }
}

/* Marks the steps that can lead to the menu, or to a change of a followed unknown. The search skips
 * all other steps. The mark is this search's arena, which serves as a unique address. */
static void mark_what_matters(MenuSearch *search, const StatementGraph *graph) {
    g_autoptr(GPtrArray) worklist = g_ptr_array_new();
    for (guint i = 0; i < graph->steps->len; i++) {
        FlowStep *step = graph->steps->pdata[i];
        const Unknown *changed = step->change.unknown;
        bool matters = step == search->menu || (changed && changed->state_index >= 0);
        for (guint j = 0; changed && !matters && j < changed->dependents->len; j++)
            matters = ((const Unknown *)changed->dependents->pdata[j])->state_index >= 0;
        if (matters) g_ptr_array_add(worklist, step);
        step->found_by = NULL;
    }
    search->moves_left -= (int)(graph->steps->len / 16);
    while (worklist->len) {
        FlowStep *step = g_ptr_array_steal_index_fast(worklist, worklist->len - 1);
        if (step->found_by) continue;
        step->found_by = search->arena;
        for (const FlowEdge *edge = step->sources; edge; edge = edge->next)
            g_ptr_array_add(worklist, edge->step);
    }
}

static MenuVerdict verdict_of(const MenuSearch *search) {
    if (search->found) return MENU_EMPTY;
    return search->moves_left > 0 ? MENU_SOUND : MENU_UNSURE;
}

static State state_undecided(void) {
    State state = {0};
    memset(state.positions, UNDECIDED, sizeof state.positions);
    return state;
}

static MenuVerdict search_games(MenuSearch *search, const StatementGraph *graph, bool is_strict) {
    State state = state_undecided();
    for (int state_index = 0; state_index < search->followed_count; state_index++) {
        const Unknown *unknown = search->followed[state_index];
        if (unknown->has_start)
            state.positions[state_index] = (uint8_t)unknown_position(unknown, unknown->start);
    }
    search->found = false;
    search->is_strict = is_strict;
    search->arena = arena_new();
    search->visited = g_hash_table_new(state_hash, state_equal);
    search->worklist = g_array_new(false, false, sizeof(State));
    mark_what_matters(search, graph);
    go(search, state, graph->start);
    while (search->worklist->len && !search->found && search->moves_left > 0) {
        state = g_array_index(search->worklist, State, search->worklist->len - 1);
        g_array_set_size(search->worklist, search->worklist->len - 1);
        move(search, state);
    }
    g_array_unref(search->worklist);
    g_hash_table_unref(search->visited);
    arena_free(search->arena);
    return verdict_of(search);
}

/* Gives each unknown a place in the search's states. Returns false if there was no room for one. */
static bool follow_all(MenuSearch *search, const GPtrArray *unknowns) {
    bool all = true;
    for (guint i = 0; i < unknowns->len; i++) {
        Unknown *unknown = unknowns->pdata[i];
        if (unknown->state_index >= 0) continue;
        if (search->followed_count == LIMIT_FLOW_UNKNOWNS || unknown->values->len >= UNDECIDED) {
            all = false;
            continue;
        }
        unknown->state_index = search->followed_count;
        search->followed[search->followed_count++] = unknown;
    }
    return all;
}

/* These refine the search, and return whether any unknown was added. The first follows those that
 * are tested in the menu's script, and in the scripts that change the guards' unknowns. */
static bool follow_neighbours(MenuSearch *search) {
    int before = search->followed_count;
    follow_all(search, search->menu->part->asks);
    for (int state_index = 0; state_index < before; state_index++) {
        const GPtrArray *changes = search->followed[state_index]->changes;
        for (guint i = 0; i < changes->len; i++) {
            const FlowStep *step = changes->pdata[i];
            if (step->part) follow_all(search, step->part->asks);
        }
    }
    return search->followed_count > before;
}

static bool follow_lacking(MenuSearch *search) {
    int before = search->followed_count;
    follow_all(search, search->lacking);
    g_ptr_array_set_size(search->lacking, 0);
    return search->followed_count > before;
}

/* For a menu that a search has found empty. */
static MenuVerdict confirm(MenuSearch *search, const StatementGraph *graph) {
    for (bool is_first = true;; is_first = false) {
        if (search_games(search, graph, true) == MENU_EMPTY) return MENU_EMPTY;
        bool has_more = is_first && follow_neighbours(search);
        if (!(follow_lacking(search) || has_more)) return MENU_UNSURE;
        MenuVerdict verdict = search_games(search, graph, false);
        if (verdict != MENU_EMPTY) return verdict;
    }
}

static void describe(GString *text, const Unknown *unknown, int position) {
    double value = unknown_value(unknown, position);
    g_string_append_printf(text, "%s%s is ", text->len ? " and " : "", unknown->name);
    if (unknown->is_amount)
        g_string_append_printf(text, "%g", value);
    else
        g_string_append(text, value != 0 ? "true" : "false");
}

static void report(const MenuSearch *search, MenuVerdict verdict, int guard_unknowns,
                   const Ast *ast) {
    Diagnostics *diagnostics = ast->diagnostics;
    g_autoptr(GString) when = g_string_new(NULL);
    for (int state_index = 0; state_index < guard_unknowns; state_index++) {
        const Unknown *unknown = search->followed[state_index];
        int position = search->example.positions[state_index];
        if (position == UNDECIDED) continue;
        const Variable *variable = unknown->name ? ast_find_variable(ast, unknown->name) : NULL;
        if (!unknown->name || unknown->has_symbols || (variable && variable->is_scratch)) {
            g_string_truncate(when, 0);
            break;
        }
        describe(when, unknown, position);
    }
    if (verdict == MENU_UNSURE) {
        diagnose_warning(diagnostics, search->menu->stmt->place,
                         "cannot tell whether this menu always has an option");
        const Stmt *otherwise = search->menu->stmt->otherwise;
        diagnose_hint(diagnostics, "it has none %s%s; `run` reports %s if a game comes to that",
                      when->len ? "when " : "if all are hidden at once", when->str,
                      otherwise && otherwise->kind == STMT_MISTAKE ? "it" : "a dead end");
        return;
    }
    diagnose_warning(diagnostics, search->menu->stmt->place, "this menu can be empty");
    if (when->len)
        diagnose_hint(diagnostics, "no option is offered when %s", when->str);
    else
        diagnose_hint(diagnostics, "its options can all be hidden at once");
}

/* Returns the number of moves that it took. */
static int check_menu(const StatementGraph *graph, const FlowStep *menu) {
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();
    MenuSearch search = {.menu = menu, .lacking = lacking, .moves_left = LIMIT_FLOW_MOVES};
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    predicate_unknowns(menu->offers, asked);
    if (follow_all(&search, asked)) go_if(&search, state_undecided(), menu->offers, false, NULL);
    int guard_unknowns = search.followed_count;
    if (search.found && search_games(&search, graph, false) == MENU_EMPTY) {
        MenuVerdict verdict = confirm(&search, graph);
        if (verdict != MENU_SOUND) report(&search, verdict, guard_unknowns, graph->ast);
    }
    for (int state_index = 0; state_index < search.followed_count; state_index++)
        search.followed[state_index]->state_index = -1;
    return LIMIT_FLOW_MOVES - search.moves_left;
}

/* Whether the author wrote what happens when nothing is offered. */
static bool has_fallback(const Stmt *menu) {
    const Stmt *otherwise = menu->otherwise;
    return otherwise && otherwise->kind != STMT_FAULT && otherwise->place.line > menu->place.line;
}

void flow_check_menus(StatementGraph *graph) {
    int moves = 0;
    for (guint i = 0; i < graph->steps->len && moves < LIMIT_FLOW_ALL_MOVES; i++) {
        const FlowStep *step = graph->steps->pdata[i];
        const Stmt *stmt = step->stmt;
        if (!step->reached || !stmt || stmt->kind != STMT_CHOICE || !stmt->place.line ||
            has_fallback(stmt) || step->part->script->menus_may_be_empty)
            continue;
        if (step->offers)
            moves += check_menu(graph, step);
        else if (!stmt->responses)
            diagnose_warning(graph->ast->diagnostics, stmt->place, "this menu has no options");
    }
}
