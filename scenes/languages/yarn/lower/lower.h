/* Lowers a checked Yarn project to the shared tree. This header is what the lowering files share.
 */
#pragma once

#include "scenes/ast/tree.h"
#include "scenes/languages/yarn/read/project.h"

typedef struct {
    Ast *ast;
    YarnProject *project;
    struct YarnNodes *nodes;   /* the state of nodes.c */
    struct YarnHost *host;     /* the state of host.c */
    bool is_for_user;          /* a smart variable is being lowered for the user's expressions */
    const Place *counted_stop; /* the first <<stop>> that counts a visit, or NULL */
} YarnLowering;

void yarn_lower(Ast *ast, YarnProject *project);

/* expression.c. A boolean is 1 or 0, a number a float that is rounded to 32 bits, and a string a
 * string. Whatever must happen first, such as a fault, is added to `before`. */

void yarn_declare_variables(YarnLowering *y);
Expr *yarn_value(YarnLowering *y, StmtList *before, const YarnExpr *expr);
/* The value as Yarn prints it. */
Expr *yarn_printed(YarnLowering *y, StmtList *before, const YarnExpr *expr);

/* nodes.c. `name` is any expression of type string. `call` is the call as written. */

Expr *yarn_visit_count(YarnLowering *y, StmtList *before, const YarnExpr *call,
                       const YarnExpr *name);
Expr *yarn_has_any_content(YarnLowering *y, StmtList *before, const YarnExpr *name);
/* Whether an expression of type string can come to that text, going by its literals. */
bool yarn_may_come_to(const YarnExpr *name, const char *text);
/* The script in which a conversation that starts at that title begins, or NULL. */
Script *yarn_script_of(YarnLowering *y, const char *title);

/* text.c */

/* A line's or an option's text, with its markup resolved. */
Prose *yarn_prose(YarnLowering *y, StmtList *before, const YarnLine *line);
/* Shows and counts a line, with its speaker, id and tags. Its condition is left to the caller. */
void yarn_say(YarnLowering *y, StmtList *block, const YarnLine *line);
/* Gives an option its id and tags, of which the second count once it is chosen. */
void yarn_mark_option(YarnLowering *y, Response *option, StmtList *body, const YarnLine *line);

/* host.c: what only the game knows. */

/* After the variables are declared, and before any node is lowered. */
void yarn_host_begin(YarnLowering *y);
void yarn_command(YarnLowering *y, StmtList *block, const YarnLine *command);
/* A call of a function that is not built in. */
Expr *yarn_host_call(YarnLowering *y, StmtList *before, const YarnExpr *call);
/* Once every node has its script, each with ROLE_PART: chooses the start or the deck. */
void yarn_host_finish(YarnLowering *y);
