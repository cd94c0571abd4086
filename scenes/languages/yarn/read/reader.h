/* What the files of the Yarn reader share. A cursor moves through each file once. A node's body is
 * first listed as items, with marks where indentation opens and closes an option's body, and the
 * items are then nested by recursive descent. */
#pragma once

#include "scenes/languages/yarn/read/project.h"

typedef struct {
    Ast *ast;
    YarnProject *project;
    YarnNode **nodes_end;
    YarnDeclaration **declarations_end;
    YarnEnum **enums_end;
    GPtrArray *tagged; /* the YarnLines that have an id or tags */

    const char *at;      /* the cursor */
    const char *counted; /* the point of this line that `place` describes */
    Place place;
    int nesting, operators; /* in the expression that is being read */
} YarnReader;

typedef enum {
    YARN_ITEM_STATEMENT, /* one that holds no others */
    YARN_ITEM_OPTION,
    YARN_ITEM_ALTERNATIVE, /* of a line group */
    YARN_ITEM_IF,
    YARN_ITEM_ELSEIF,
    YARN_ITEM_ELSE,
    YARN_ITEM_ENDIF,
    YARN_ITEM_ONCE,
    YARN_ITEM_ENDONCE,
    YARN_ITEM_ENUM,
    YARN_ITEM_CASE,
    YARN_ITEM_ENDENUM,
    YARN_ITEM_INDENT,
    YARN_ITEM_DEDENT,
    YARN_ITEM_BLANK, /* a blank line, or before Yarn 2.3 the edge of a block, that ends a menu */
    YARN_ITEM_END,
} YarnItemKind;

typedef struct {
    YarnItemKind kind;
    Place place;
    int depth;                /* of its physical line */
    bool is_on_idle_line;     /* a dedent that a blank line or a comment caused */
    YarnStatement *statement; /* of a statement */
    YarnBranch *branch;       /* of an option, an alternative, or a part of a block */
    YarnDeclaration *named;   /* of an enum or a case */
} YarnItem;

/* cursor.c. Only yarn_next_line leaves the line. */

void yarn_open_file(YarnReader *r, int32_t file);
/* False at the end of the file. */
bool yarn_next_line(YarnReader *r);
Place yarn_here(YarnReader *r);
void yarn_skip_spaces(YarnReader *r);
bool yarn_sees(const YarnReader *r, const char *text);
/* These skip spaces first. A word is not taken from the start of a longer name. */
bool yarn_take(YarnReader *r, const char *text);
bool yarn_take_word(YarnReader *r, const char *word);
bool yarn_expect(YarnReader *r, const char *text);
/* Whether only spaces and a comment are left on the line. */
bool yarn_line_is_over(YarnReader *r);
/* The identifier at the cursor, or NULL. */
const char *yarn_name(YarnReader *r);
/* The same for a node's title, which Yarn 2 lets hold nearly anything. */
const char *yarn_title(YarnReader *r);
/* Reports an error at the cursor, and returns false. */
bool yarn_fail(YarnReader *r, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* new_syntax.c */

/* For what Yarn 2 refuses. False after an error. */
bool yarn_needs_3(YarnReader *r, Place place, const char *what);
typedef enum {
    YARN_SHOWS_NOTHING,
    YARN_SHOWS_3,
    YARN_SHOWS_3_IF_ALLOWED, /* Yarn 3 refuses it where the project file is of version 2 */
} YarnSignOf3;
/* For what Yarn 2 takes for something else, which `in_2` says. */
bool yarn_reads_as_3(YarnReader *r, Place place, YarnSignOf3 sign, const char *in_2);

/* expression.c. These return NULL after an error. */

YarnExpr *yarn_read_expression(YarnReader *r);
YarnExpr *yarn_read_variable(YarnReader *r);

/* line.c. These return false or NULL after an error. */

/* Reads text, condition and tags, to the end of the line. */
bool yarn_read_line(YarnReader *r, YarnLine *line);
/* Reads the text of a command for the game, and its >>. */
bool yarn_read_command_text(YarnReader *r, YarnLine *line);
/* Reads what follows the word `if` or `once`. */
YarnCondition *yarn_read_condition(YarnReader *r, bool is_once, Place place);

/* command.c: reads from after << to after >>. After an error the item still has its kind. */
bool yarn_read_command(YarnReader *r, YarnItem *item);

/* layout.c: lists the items from after --- to after ===. The last is YARN_ITEM_END. */
GArray *yarn_list_items(YarnReader *r, const YarnNode *node);

/* blocks.c */
YarnStatement *yarn_nest_items(YarnReader *r, const YarnItem *items);

/* nodes.c */
void yarn_read_nodes(YarnReader *r, int32_t file);

/* names.c: titles, subtitles and line ids must be unique, and a shadow must match its line. */
void yarn_check_names(YarnReader *r);
