/* Picks a member of a node group or an item of a line group. Each strategy comes to a score for
 * every eligible candidate, of which the lowest wins, and reservoir sampling breaks ties. A binary
 * search on the winner's number then leads to its body. For `why`, each candidate is instead tested
 * against its rivals, in words that give the reason for a loss. */
#include "model/util/sort.h"
#include "scenes/ast/rivals.h"
#include "scenes/languages/yarn/lower/flow.h"

#include <string.h>

/* Every candidate is tested against every rival that `why` can name, so there is a limit on each
 * candidate's rivals, and on the pairs in a group. */
enum { MOST_RIVALS = 100, MOST_PAIRS = 10000 };

static const double INELIGIBLE = 1e15; /* above any score */

static const char *const STRATEGIES[] = {"first", "best", "best_least_recently_viewed",
                                         "random_best_least_recently_viewed", NULL};

void yarn_read_saliency(YarnLowering *y) {
    Ast *ast = y->ast;
    const YamlNode *given = yaml_member(ast->section, "saliency");
    y->nodes->saliency = SALIENCY_RANDOM;
    if (!given || given->kind == NODE_EMPTY) return;
    YamlNode word = *given;
    if (word.kind == NODE_TEXT && word.text[0] == '$') {
        y->nodes->saliency = SALIENCY_VARYING;
        y->nodes->strategy = ast_variable(ast, word.text + 1, word.place);
        return;
    }
    if (word.kind == NODE_TEXT)
        word.text = g_strdelimit(arena_strdup(ast->arena, word.text), " -", '_');
    int index = yaml_choice(&word, STRATEGIES, ast->diagnostics);
    if (index >= 0) y->nodes->saliency = (YarnSaliency)index;
}

typedef struct {
    const YarnCandidate *candidate;
    int index, complexity;
    int rank;        /* from 0, by complexity and then by order */
    int shared_rank; /* that of the first with the same complexity */
    Expr *test;      /* NULL if it is always eligible */
    Expr *views;     /* NULL under a strategy that counts none */
    const Variable *view_count;
} Entrant;

typedef struct {
    YarnLowering *y;
    Ast *ast;
    Place place;
    Entrant *entrants; /* in source order */
    Entrant **ranked;
    int count, named_rivals;
    Variable *winner; /* its index, or `count` if there is none */
} Contest;

static Expr *number(const Contest *c, double value) { return tree_number(c->ast, value, c->place); }

static Expr *value_of(const Contest *c, const Variable *variable) {
    return tree_variable(c->ast, variable, c->place);
}

static Expr *operate(const Contest *c, Expr *left, ExprKind kind, Expr *right) {
    return tree_operate(c->ast, kind, left, right, c->place);
}

static Expr *either(const Contest *c, Expr *test, Expr *yes, Expr *no) {
    return tree_call(c->ast, "If", c->place, test, yes, no, NULL);
}

static void set(const Contest *c, StmtList *block, const Variable *variable, Expr *value) {
    tree_set(c->ast, block, variable, value, NOWHERE);
}

/* All groups share these, since a winner is done with once its body begins. */
static Variable *scratch(const Contest *c, const char *name) {
    Variable *variable = yarn_own_variable(c->y, c->place, "the %s of a group", name);
    variable->is_scratch = true;
    return variable;
}

/* Scoring */

static int compare_ranks(const void *left, const void *right) {
    const Entrant *one = *(Entrant *const *)left, *other = *(Entrant *const *)right;
    return one->complexity != other->complexity ? other->complexity - one->complexity
                                                : one->index - other->index;
}

static void rank(const Contest *c) {
    sort_stably((void *)c->ranked, (size_t)c->count, sizeof(Entrant *), compare_ranks);
    for (int i = 0; i < c->count; i++) {
        bool ties = i && c->ranked[i - 1]->complexity == c->ranked[i]->complexity;
        c->ranked[i]->rank = i;
        c->ranked[i]->shared_rank = ties ? c->ranked[i - 1]->shared_rank : i;
    }
}

static Expr *strategy_is(const Contest *c, YarnSaliency saliency) {
    return operate(c, value_of(c, c->y->nodes->strategy), EXPR_EQUAL,
                   tree_text(c->ast, STRATEGIES[saliency], c->place));
}

/* A view count goes up in steps of the number of candidates, so that it outweighs any rank. */
static Expr *score_of(const Contest *c, const Entrant *one, YarnSaliency saliency) {
    switch (saliency) {
    case SALIENCY_FIRST: return number(c, one->index);
    case SALIENCY_BEST: return number(c, one->rank);
    case SALIENCY_LEAST_VIEWED: return operate(c, one->views, EXPR_ADD, number(c, one->rank));
    case SALIENCY_RANDOM: return operate(c, one->views, EXPR_ADD, number(c, one->shared_rank));
    case SALIENCY_VARYING: break;
    }
    Expr *score = score_of(c, one, SALIENCY_RANDOM);
    for (YarnSaliency other = SALIENCY_FIRST; other < SALIENCY_RANDOM; other++)
        score = either(c, strategy_is(c, other), score_of(c, one, other), score);
    return score;
}

/* It is all expressions, since `why` would show an `if` statement as one of the author's. */
static void find_winner(const Contest *c, StmtList *block) {
    YarnSaliency saliency = c->y->nodes->saliency;
    Variable *score = scratch(c, "latest score"), *best = scratch(c, "best score");
    Variable *ties = scratch(c, "ties");
    set(c, block, c->winner, number(c, c->count));
    set(c, block, best, number(c, INELIGIBLE - 1));
    for (const Entrant *one = c->entrants; one < c->entrants + c->count; one++) {
        Expr *own = score_of(c, one, saliency);
        set(c, block, score, one->test ? either(c, one->test, own, number(c, INELIGIBLE)) : own);
        Expr *wins = operate(c, value_of(c, score), EXPR_LESS, value_of(c, best));
        if (saliency >= SALIENCY_RANDOM) {
            Expr *is_level = operate(c, value_of(c, score), EXPR_EQUAL, value_of(c, best));
            set(c, block, ties,
                either(c, wins, number(c, 1), operate(c, value_of(c, ties), EXPR_ADD, is_level)));
            Expr *roll = tree_call(c->ast, "Roll", c->place, value_of(c, ties), NULL);
            Expr *is_lucky = operate(c, roll, EXPR_EQUAL, number(c, 1));
            wins = operate(c, wins, EXPR_OR, operate(c, is_level, EXPR_AND, is_lucky));
        }
        set(c, block, c->winner, either(c, wins, number(c, one->index), value_of(c, c->winner)));
        set(c, block, best,
            tree_call(c->ast, "Min", c->place, value_of(c, best), value_of(c, score), NULL));
    }
}

/* Running the winner */

static StmtList body_of(const Contest *c, const Entrant *one) {
    StmtList body = {0};
    if (one->view_count) {
        Expr *step = number(c, c->count);
        if (c->y->nodes->saliency == SALIENCY_VARYING)
            step = either(
                c,
                operate(c, strategy_is(c, SALIENCY_FIRST), EXPR_OR, strategy_is(c, SALIENCY_BEST)),
                number(c, 0), step);
        tree_set(c->ast, &body, one->view_count, step, NOWHERE)->kind = STMT_INCREASE;
    }
    yarn_spend(c->y, &body, one->candidate->mark);
    tree_append(&body, one->candidate->body);
    return body;
}

/* A winner is eligible, but testing that again lets a proof and `why` see what its body needs. */
static Stmt *if_eligible(const Contest *c, const Entrant *one, Stmt *body) {
    StmtList block = {0};
    return one->test ? tree_if(c->ast, &block, one->test, body, NULL, one->candidate->place) : body;
}

/* For a winner from `first` up to but not including `end`. */
static Stmt *run_winner(const Contest *c, int first, int end) {
    if (first >= c->count) return NULL;
    const Entrant *one = &c->entrants[first];
    if (end <= first + 1) return if_eligible(c, one, body_of(c, one).first);
    int middle = (first + end) / 2;
    Expr *is_early = operate(c, value_of(c, c->winner), EXPR_LESS, number(c, middle));
    tree_meaning(c->ast, is_early, "the group picks %s or one before it",
                 c->entrants[middle - 1].candidate->name);
    StmtList block = {0};
    return tree_if(c->ast, &block, is_early, run_winner(c, first, middle),
                   run_winner(c, middle, end), NOWHERE);
}

/* Explaining */

static Expr *has_won(const Contest *c, const Entrant *one) {
    return operate(c, value_of(c, c->winner), EXPR_EQUAL, number(c, one->index));
}

/* Adds a clause that fails when `loss` is true. */
static Expr *and_not(const Contest *c, Expr *clauses, Expr *loss, const char *rival,
                     const char *reason) {
    Expr *clause =
        tree_unbeaten(c->ast, loss, arena_printf(c->ast->arena, "to %s%s", rival, reason));
    return clauses ? operate(c, clauses, EXPR_AND, clause) : clause;
}

/* Why the rival wins where view counts do not settle it; NULL if it then cannot. */
static const char *reason_for_loss(const Contest *c, const Entrant *one, const Entrant *rival) {
    YarnSaliency saliency = c->y->nodes->saliency;
    if (saliency == SALIENCY_VARYING) return "";
    if (saliency != SALIENCY_FIRST && rival->complexity != one->complexity)
        return rival->complexity < one->complexity
                   ? NULL
                   : arena_printf(c->ast->arena, " on complexity (%d against %d)", one->complexity,
                                  rival->complexity);
    if (saliency == SALIENCY_RANDOM) return " by chance";
    return rival->index < one->index ? " on order" : NULL;
}

/* Holds just when an eligible candidate has won; NULL if nothing can beat it. */
static Expr *is_unbeaten(const Contest *c, const Entrant *one) {
    YarnSaliency saliency = c->y->nodes->saliency;
    bool views_count = saliency == SALIENCY_LEAST_VIEWED || saliency == SALIENCY_RANDOM;
    Expr *clauses = NULL, *is_named = has_won(c, one);
    for (int i = 0; i < MIN(c->count, c->named_rivals); i++) {
        const Entrant *rival = saliency == SALIENCY_FIRST ? &c->entrants[i] : c->ranked[i];
        if (rival == one) continue;
        const char *name = rival->candidate->name, *reason = reason_for_loss(c, one, rival);
        Expr *loss = has_won(c, rival);
        is_named = operate(c, is_named, EXPR_OR, loss);
        if (views_count) {
            Expr *is_fresher = operate(c, rival->views, EXPR_LESS, one->views);
            clauses =
                and_not(c, clauses, operate(c, loss, EXPR_AND, is_fresher), name, " on view count");
            loss = operate(c, loss, EXPR_AND, operate(c, is_fresher, EXPR_NOT, NULL));
        }
        if (reason) clauses = and_not(c, clauses, loss, name, reason);
    }
    if (c->count > c->named_rivals)
        clauses = and_not(c, clauses, operate(c, is_named, EXPR_NOT, NULL),
                          "another of this large group", "");
    return clauses ? tree_meaning(c->ast, clauses, "it is picked from its group") : NULL;
}

/* Goes through the candidates twice: first the losers, and then the winner. So every loser is
 * tested, and what stands in its way is its own test and not the winner's. */
static void run_winner_with_reasons(Contest *c, StmtList *block) {
    Ast *ast = c->ast;
    const char *again = yarn_new_label(c->y), *done = yarn_new_label(c->y);
    Variable *round = scratch(c, "round");
    set(c, block, round, number(c, 0));
    tree_label(ast, block, again, NOWHERE);
    for (const Entrant *one = c->entrants; one < c->entrants + c->count; one++) {
        c->place = one->candidate->place;
        StmtList body = body_of(c, one), tested = {0};
        tree_jump(ast, &body, NULL, done, NOWHERE);
        Expr *unbeaten = is_unbeaten(c, one);
        Stmt *winning =
            unbeaten ? tree_if(ast, &tested, unbeaten, body.first, NULL, c->place) : body.first;
        Expr *has_turn = operate(c, has_won(c, one), EXPR_EQUAL, value_of(c, round));
        tree_meaning(ast, has_turn, "the group considers %s", one->candidate->name);
        tree_if(ast, block, has_turn, if_eligible(c, one, winning), NULL, NOWHERE);
    }
    StmtList second = {0};
    set(c, &second, round, number(c, 1));
    tree_jump(ast, &second, NULL, again, NOWHERE);
    Expr *is_due = operate(c, value_of(c, c->winner), EXPR_LESS, number(c, c->count));
    tree_if(ast, block, tree_meaning(ast, is_due, "something in the group is eligible"),
            second.first, NULL, NOWHERE);
    tree_label(ast, block, done, NOWHERE);
}

void yarn_pick(YarnLowering *y, StmtList *block, const YarnCandidate *candidates, int count) {
    g_assert(count > 0);
    g_autofree Entrant *entrants = g_new0(Entrant, (gsize)count);
    g_autofree Entrant **ranked = g_new(Entrant *, (gsize)count);
    Contest c = {y, y->ast, candidates[0].place, entrants, ranked, count, 0, NULL};
    c.named_rivals = CLAMP(MOST_PAIRS / count, 1, MOST_RIVALS);
    c.winner = scratch(&c, "winner");
    for (int i = 0; i < count; i++) {
        const YarnCandidate *one = &candidates[i];
        ranked[i] = &entrants[i];
        entrants[i] =
            (Entrant){.candidate = one,
                      .index = i,
                      .complexity = yarn_complexity(one->conditions),
                      .test = yarn_test(y, block, one->conditions, one->mark, TEST_REPEATED)};
        if (y->nodes->saliency < SALIENCY_LEAST_VIEWED) continue;
        Variable *views = yarn_own_variable(y, one->place, "view count %d", ++y->nodes->made);
        views->is_scratch = true;
        entrants[i].view_count = views;
        entrants[i].views = value_of(&c, views);
    }
    rank(&c);
    find_winner(&c, block);
    if (y->ast->is_explaining) {
        run_winner_with_reasons(&c, block);
    } else {
        Stmt *search = run_winner(&c, 0, count + 1);
        tree_append(block, (StmtList){search, search});
    }
}
