/* Lowers the statements of a Yarn node, by recursion over its blocks. */
#include "scenes/ast/mistakes.h"
#include "scenes/languages/yarn/lower/flow.h"

/* A longer chain of `elseif` is written with jumps, since nesting is compiled by recursion. */
enum { MOST_NESTED_PARTS = 6 };

static void lower_line(YarnLowering *y, StmtList *block, const YarnLine *line) {
    static const char IGNORED[] = "a condition on a line that is not an option is ignored";
    const YarnVersions *versions = &y->project->versions;
    const YarnExpr *written = line->condition ? line->condition->test : NULL;
    if (written && !(written->kind == YARN_EXPR_BOOLEAN && written->number != 0) &&
        !yarn_since(y->ast, versions, YARN_3_0, line->condition->place, IGNORED)) {
        diagnose_warning(y->ast->diagnostics, line->condition->place, "in Yarn Spinner 2, %s",
                         IGNORED);
        diagnose_hint(y->ast->diagnostics, "Put <<if>> and <<endif>> around the line.");
        yarn_say(y, block, line);
        return;
    }
    const Variable *mark = yarn_once_mark(y, line->condition);
    Expr *test = yarn_test(y, block, line->condition, mark, TEST_AT_ONCE);
    StmtList shown = {0};
    yarn_spend(y, &shown, mark);
    yarn_say(y, test ? &shown : block, line);
    if (test) tree_if(y->ast, block, test, shown.first, NULL, line->place);
}

/* Before Yarn Spinner 3.1 there is no way on. If the version is in doubt, the count says so. */
static Stmt *lower_empty_menu(YarnLowering *y, Place place) {
    YarnRange range = y->project->versions.range;
    StmtList block = {0};
    if (range.newest < YARN_3_1)
        tree_fault(y->ast, &block, "no option is available, so the dialogue hangs", place);
    else
        tree_mistake(y->ast, &block, "empty_menu", place,
                     range.oldest >= YARN_3_1
                         ? "no option was available, so play went on below the menu"
                         : "no option was available, so play went on below the menu; before Yarn "
                           "Spinner 3.1 the dialogue hangs");
    return block.first;
}

static void lower_options(YarnLowering *y, StmtList *block, const YarnStatement *statement) {
    Ast *ast = y->ast;
    StmtList menu = {0};
    Stmt *choice = tree_choice(ast, &menu, statement->place);
    bool may_be_empty = true;
    for (const YarnBranch *branch = statement->branches; branch; branch = branch->next) {
        const YarnLine *line = &branch->line;
        const Variable *mark = yarn_once_mark(y, line->condition);
        Expr *guard = yarn_test(y, block, line->condition, mark, TEST_IN_MENU);
        Response *option = tree_option(ast, choice, yarn_prose(y, block, line), guard);
        StmtList body = {0};
        yarn_spend(y, &body, mark);
        yarn_mark_option(y, option, &body, line);
        yarn_statements(y, &body, branch->body);
        option->body = body.first;
        may_be_empty &= guard != NULL;
    }
    if (may_be_empty) choice->otherwise = lower_empty_menu(y, statement->place);
    tree_append(block, menu);
}

static void lower_line_group(YarnLowering *y, StmtList *block, const YarnBranch *branch) {
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(YarnCandidate));
    for (; branch; branch = branch->next) {
        const YarnLine *line = &branch->line;
        YarnCandidate item = {
            .name = arena_printf(y->ast->arena, "\"%s\" (line %d)", line->source, line->place.line),
            .place = line->place,
            .conditions = line->condition,
            .mark = yarn_once_mark(y, line->condition)};
        yarn_say(y, &item.body, line);
        yarn_statements(y, &item.body, branch->body);
        g_array_append_val(items, item);
    }
    yarn_pick(y, block, (const YarnCandidate *)items->data, (int)items->len);
}

/* Adds one part of an `if` or `once` block, and gives its `if`; or NULL for an `else`. */
static Stmt *lower_part(YarnLowering *y, StmtList *block, const YarnBranch *part,
                        const char *done) {
    const Variable *mark = yarn_once_mark(y, part->line.condition);
    Expr *test = yarn_test(y, block, part->line.condition, mark, TEST_AT_ONCE);
    StmtList body = {0};
    yarn_spend(y, &body, mark);
    yarn_statements(y, test ? &body : block, part->body);
    if (!test) return NULL;
    if (done) tree_jump(y->ast, &body, NULL, done, NOWHERE);
    return tree_if(y->ast, block, test, body.first, NULL, part->line.place);
}

static void lower_if(YarnLowering *y, StmtList *block, const YarnBranch *parts) {
    g_assert(parts);
    int count = 0;
    for (const YarnBranch *part = parts; part; part = part->next) count++;
    if (count > MOST_NESTED_PARTS) {
        const char *done = yarn_new_label(y);
        for (const YarnBranch *part = parts; part; part = part->next)
            lower_part(y, block, part, done);
        tree_label(y->ast, block, done, NOWHERE);
        return;
    }
    Stmt *latest = lower_part(y, block, parts, NULL);
    for (const YarnBranch *part = parts->next; part && latest; part = part->next) {
        StmtList otherwise = {0};
        Stmt *next = lower_part(y, &otherwise, part, NULL);
        latest->otherwise = otherwise.first;
        latest = next;
    }
}

static void lead_to(YarnLowering *y, StmtList *block, const YarnStatement *statement,
                    const YarnScene *target) {
    if (statement->kind == YARN_DETOUR)
        yarn_detour(y, block, target, statement->place);
    else
        tree_jump(y->ast, block, target->name, NULL, statement->place)->leaves_runs =
            y->nodes->present->is_detoured_to;
}

static void lower_computed_move(YarnLowering *y, StmtList *block, const YarnStatement *statement) {
    Ast *ast = y->ast;
    Place place = statement->place;
    const YarnExpr *written = statement->value;
    const Variable *name = yarn_keep(y, block, yarn_value(y, block, written), place);
    const char *done = statement->kind == YARN_DETOUR ? yarn_new_label(y) : NULL;
    if (!done) yarn_count_all_visits(y, block);
    for (guint i = 0; i < y->nodes->scenes->len; i++) {
        const YarnScene *target = y->nodes->scenes->pdata[i];
        if (!yarn_may_name(y, written, target)) continue;
        StmtList going = {0};
        lead_to(y, &going, statement, target);
        if (done) tree_jump(ast, &going, NULL, done, NOWHERE);
        tree_if(ast, block, yarn_is_named(y, name, target, place), going.first, NULL, place);
    }
    tree_fault(
        ast, block,
        arena_printf(ast->arena, "%.*s names no node", written->source_length, written->source),
        place);
    if (done) tree_label(ast, block, done, NOWHERE);
}

/* A jump or a detour. */
static void lower_move(YarnLowering *y, StmtList *block, const YarnStatement *statement) {
    const YarnExpr *name = statement->value;
    if (name->kind != YARN_EXPR_STRING) {
        lower_computed_move(y, block, statement);
        return;
    }
    const YarnScene *target = yarn_scene_named(y, name, "a game that comes here ends in a fault");
    if (!target) {
        bool is_empty = g_hash_table_contains(y->nodes->named, name->text);
        tree_fault(y->ast, block,
                   arena_printf(y->ast->arena, "the node %s is %s", name->text,
                                is_empty ? "empty" : "missing"),
                   statement->place);
        return;
    }
    if (statement->kind == YARN_JUMP) yarn_count_all_visits(y, block);
    lead_to(y, block, statement, target);
}

static void lower_stop(YarnLowering *y, StmtList *block, const YarnStatement *stop) {
    if (y->project->versions.range.newest >= YARN_3_0) {
        yarn_count_all_visits(y, block);
        if (y->nodes->present->visits && !y->counted_stop) y->counted_stop = &stop->place;
    }
    tree_stop(y->ast, block, stop->place)->leaves_runs = y->nodes->present->is_detoured_to;
}

static void lower_statement(YarnLowering *y, StmtList *block, const YarnStatement *statement) {
    Ast *ast = y->ast;
    Place place = statement->place;
    switch (statement->kind) {
    case YARN_LINE: lower_line(y, block, &statement->line); break;
    case YARN_COMMAND: yarn_command(y, block, &statement->line); break;
    case YARN_OPTIONS: lower_options(y, block, statement); break;
    case YARN_LINE_GROUP: lower_line_group(y, block, statement->branches); break;
    case YARN_IF: lower_if(y, block, statement->branches); break;
    case YARN_SET:
        tree_set(ast, block, statement->target->variable->variable,
                 yarn_value(y, block, statement->value), place);
        break;
    case YARN_JUMP:
    case YARN_DETOUR: lower_move(y, block, statement); break;
    case YARN_RETURN:
        yarn_count_visit(y, block);
        tree_stop(ast, block, place);
        break;
    case YARN_STOP: lower_stop(y, block, statement); break;
    case YARN_CALL: yarn_keep(y, block, yarn_value(y, block, statement->value), place); break;
    case YARN_DECLARATION: break;
    }
}

void yarn_statements(YarnLowering *y, StmtList *block, const YarnStatement *statements) {
    for (const YarnStatement *one = statements; one; one = one->next)
        lower_statement(y, block, one);
}
