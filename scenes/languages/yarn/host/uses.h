/* Visits every statement and expression of a Yarn node. */
#pragma once

#include "scenes/languages/yarn/read/project.h"

/* Any of the functions may be NULL. */
typedef struct {
    void (*statement)(const YarnStatement *statement, void *context);
    void (*expression)(const YarnExpr *expr, void *context); /* and each of its parts */
    void *context;
} YarnUses;

void yarn_uses_in_node(const YarnNode *node, const YarnUses *uses);
/* In every node, and in the values of declarations. */
void yarn_uses_in_project(const YarnProject *project, const YarnUses *uses);
