/* A Yarn project as its files describe it. It lives in the Ast's arena, and lists are linked
 * through `next`. The reader fills in what is written, and the type checker the fields that say so.
 */
#pragma once

#include "scenes/languages/yarn/read/versions.h"

typedef enum { YARN_UNKNOWN, YARN_NUMBER, YARN_STRING, YARN_BOOLEAN } YarnType;

typedef enum {
    YARN_EXPR_NUMBER,   /* number, already rounded to 32 bits */
    YARN_EXPR_STRING,   /* text */
    YARN_EXPR_BOOLEAN,  /* number */
    YARN_EXPR_VARIABLE, /* text, without its $ */
    YARN_EXPR_CASE, /* owner.text; `owner` is NULL in .text. The type checker makes it a literal */
    YARN_EXPR_CALL, /* text(arguments) */
    YARN_EXPR_NEGATE,   /* left */
    YARN_EXPR_NOT,      /* left */
    YARN_EXPR_MULTIPLY, /* the rest have left and right */
    YARN_EXPR_DIVIDE,
    YARN_EXPR_REMAINDER,
    YARN_EXPR_ADD,
    YARN_EXPR_SUBTRACT,
    YARN_EXPR_LESS,
    YARN_EXPR_AT_MOST,
    YARN_EXPR_GREATER,
    YARN_EXPR_AT_LEAST,
    YARN_EXPR_EQUAL,
    YARN_EXPR_UNEQUAL,
    YARN_EXPR_AND,
    YARN_EXPR_OR,
    YARN_EXPR_XOR,
} YarnExprKind;

typedef struct YarnExpr {
    YarnExprKind kind;
    Place place;
    const char *source; /* as written */
    int source_length;  /* in bytes */
    bool is_bracketed;
    double number;
    const char *text, *owner;
    struct YarnExpr *left, *right, *arguments, *next;
    /* From the type checker. An enum's value has its raw type. */
    YarnType type;
    struct YarnVariable *variable;
} YarnExpr;

/* Words, with markup and the escapes of [ ] : still in them; or else an inserted value. */
typedef struct YarnPiece {
    const char *words;
    YarnExpr *value;
    struct YarnPiece *next;
} YarnPiece;

/* A line's <<if>> or <<once>>, a `when:` header, or the test of a block. */
typedef struct YarnCondition {
    bool is_once;
    YarnExpr *test; /* or NULL */
    Place place;
    struct YarnCondition *next; /* among a node's headers */
} YarnCondition;

/* A line, an option, an item of a line group or a command. */
typedef struct {
    const char *source; /* its text as written, without condition, tags or comment */
    Place place;
    YarnPiece *pieces;
    YarnCondition *condition; /* or NULL */
    const char *id;           /* from #line:, or NULL */
    const char **tags;        /* the others, without their #; ends with NULL */
} YarnLine;

/* An option, an item of a line group, or a part of an `if` or `once` block. */
typedef struct YarnBranch {
    YarnLine line; /* a part of a block has only a place and, unless it is `else`, a condition */
    struct YarnStatement *body;
    struct YarnBranch *next;
} YarnBranch;

typedef enum {
    YARN_LINE,       /* line */
    YARN_COMMAND,    /* line */
    YARN_OPTIONS,    /* branches */
    YARN_LINE_GROUP, /* branches */
    YARN_IF,         /* branches, of which the first that holds runs. A `once` block is one too */
    YARN_SET,        /* target = value; $a += b is read as $a = $a + b */
    YARN_JUMP,       /* value, which is a string literal unless the name is worked out in play */
    YARN_DETOUR,     /* likewise */
    YARN_RETURN,
    YARN_STOP,
    YARN_CALL,        /* value */
    YARN_DECLARATION, /* of a variable or an enum, or an empty body. It does nothing */
} YarnStatementKind;

typedef struct YarnStatement {
    YarnStatementKind kind;
    Place place;
    YarnLine line;
    YarnBranch *branches;
    YarnExpr *target, *value;
    struct YarnStatement *next;
} YarnStatement;

typedef struct YarnHeader {
    const char *key, *value;
    Place place;
    struct YarnHeader *next;
} YarnHeader;

typedef struct YarnNode {
    const char *title, *subtitle; /* the second may be NULL */
    Place place;
    YarnCondition *when; /* NULL unless it is a member of a group */
    YarnHeader *headers; /* all of them, as written */
    YarnStatement *body; /* NULL for an empty node, which the reference drops */
    struct YarnNode *next;
} YarnNode;

typedef struct YarnDeclaration {
    const char *name;
    Place place;
    YarnExpr *value;
    const char *type_name; /* after `as`, or NULL */
    struct YarnDeclaration *next;
} YarnDeclaration;

typedef struct YarnEnum {
    const char *name;
    Place place;
    YarnDeclaration *cases; /* whose values may be NULL */
    struct YarnEnum *next;
} YarnEnum;

typedef struct YarnVariable {
    const char *name;
    Place place; /* of its declaration, or else its first use */
    YarnType type;
    YarnExpr *start;        /* a literal, or NULL for its type's default */
    YarnExpr *formula;      /* of a smart variable, or NULL */
    bool is_set, is_tested; /* by some script */
    Variable *variable;     /* once it is lowered */
    struct YarnVariable *next;
} YarnVariable;

/* A function that only the game knows. */
typedef struct YarnFunction {
    const char *name;
    Place place;
    YarnType gives;
    struct YarnFunction *next;
} YarnFunction;

typedef struct {
    int file_version; /* of the project file; 1 for the old stub, and 0 where there is none */
    YarnVersions versions;
    int needs; /* the oldest version of Yarn Spinner that has all that the scripts use, or 0 */
    bool has_old_title; /* that only Yarn Spinner 2 accepts */
    bool is_sound;      /* it was read with no error */
    YarnNode *nodes;    /* with files in the byte order of their paths */
    YarnDeclaration *declarations;
    YarnEnum *enums;
    /* From the type checker. */
    YarnVariable *variables;
    YarnFunction *functions;
} YarnProject;

/* Reads the Ast's files. It reports every mistake that it can find, and then returns NULL. */
YarnProject *yarn_read_project(Ast *ast);
