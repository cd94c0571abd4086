/* Visits what a Yarn project uses, by a walk of its tree in the order written. */
#include "scenes/languages/yarn/host/uses.h"

static void visit_expression(const YarnExpr *expr, const YarnUses *uses) {
    if (!expr || !uses->expression) return;
    uses->expression(expr, uses->context);
    visit_expression(expr->left, uses);
    visit_expression(expr->right, uses);
    for (const YarnExpr *argument = expr->arguments; argument; argument = argument->next)
        visit_expression(argument, uses);
}

static void visit_line(const YarnLine *line, const YarnUses *uses) {
    for (const YarnPiece *piece = line->pieces; piece; piece = piece->next)
        visit_expression(piece->value, uses);
    if (line->condition) visit_expression(line->condition->test, uses);
}

static void visit_block(const YarnStatement *statement, const YarnUses *uses) {
    for (; statement; statement = statement->next) {
        if (uses->statement) uses->statement(statement, uses->context);
        visit_line(&statement->line, uses);
        visit_expression(statement->value, uses);
        for (const YarnBranch *branch = statement->branches; branch; branch = branch->next) {
            visit_line(&branch->line, uses);
            visit_block(branch->body, uses);
        }
    }
}

void yarn_uses_in_node(const YarnNode *node, const YarnUses *uses) {
    for (const YarnCondition *when = node->when; when; when = when->next)
        visit_expression(when->test, uses);
    visit_block(node->body, uses);
}

void yarn_uses_in_project(const YarnProject *project, const YarnUses *uses) {
    for (const YarnNode *node = project->nodes; node; node = node->next)
        yarn_uses_in_node(node, uses);
    for (const YarnDeclaration *each = project->declarations; each; each = each->next)
        visit_expression(each->value, uses);
}
