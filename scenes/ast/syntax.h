/* The abstract syntax tree (AST) that every language is read into. The manifest's expressions are
 * OSL in every game, so the parts of OSL's reader that shared code needs are declared here too.
 * Everything lives in the caller's arena. Lists are linked through `next`. The parser knows no
 * names but keywords; the compiler resolves them. */
#pragma once

#include "model/util/arena.h"
#include "model/util/diagnostics.h"
#include "scenes/ast/snippet.h"

typedef struct {
    const char *text; /* as written; NULL where a name is optional and absent */
    const char *key;  /* from text_fold */
    Place place;
} Name;

typedef struct Expr Expr;
typedef struct Piece Piece;
typedef struct Prose Prose;
typedef struct Stmt Stmt;
typedef struct Response Response;

typedef enum {
    PIECE_WORDS,   /* words */
    PIECE_VALUE,   /* <value> */
    PIECE_VARIANT, /* <d3:a/b/c>: one of the arms, each as likely */
    PIECE_GENDER,  /* <his/her>: two arms, always the man's first */
    PIECE_EITHER,  /* two arms: the first if value is true, else the second */
} PieceKind;

struct Piece {
    PieceKind kind;
    const char *words;
    Expr *value;
    Prose *arms;
    int arm_count;
    Piece *next;
};

/* Text with placeholders. */
struct Prose {
    const char *source; /* as written, trimmed except in a string or an arm */
    Place place;
    Piece *pieces;
    Prose *next;         /* among a variant's arms */
    bool has_markup;     /* its markup and speaker are resolved as it is told */
    const char *line_id; /* of a line with markup, or NULL */
};

typedef enum {
    EXPR_NUMBER,   /* number; true and false are 1 and 0 */
    EXPR_DIE,      /* number is its sides, from 1 to LIMIT_DIE_SIDES */
    EXPR_SYMBOL,   /* name, without the apostrophe */
    EXPR_STRING,   /* prose */
    EXPR_NAME,     /* name */
    EXPR_PROPERTY, /* left.name; a leading dot has no left */
    EXPR_CALL,     /* name(arguments) */
    EXPR_NOT,      /* left */
    EXPR_NEGATE,   /* left */
    /* From here to EXPR_OR they have left and right, and their place is the operator's. */
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_EQUAL,
    EXPR_UNEQUAL,
    EXPR_LESS,
    EXPR_AT_MOST,
    EXPR_GREATER,
    EXPR_AT_LEAST,
    EXPR_AND,
    EXPR_OR,
    /* These come only from scenes/ast/float_tree.h. */
    EXPR_VALUE, /* bits, of a Value that no EXPR_NUMBER can be */
    EXPR_FLOAT, /* operation is a FloatOp; left, and perhaps right */
    EXPR_JS,    /* the same with a JsOp */
} ExprKind;

struct Expr {
    ExprKind kind;
    Place place;
    const char *source; /* where it starts in the parsed text, which must outlive the tree */
    int source_length;  /* in bytes */
    int height;         /* of the tree from here down, at most LIMIT_EXPRESSION_DEPTH */
    int operation;
    bool is_users; /* a user's name for a reader's variable, which is converted both ways */
    double number;
    uint64_t bits;
    Name name;
    Prose *prose;
    Expr *left, *right;
    Expr *arguments;
    int argument_count;
    Expr *next;          /* among a call's arguments */
    Name member;         /* of a list function's second argument: what it has in place of `it` */
    const char *meaning; /* of a test that a reader made up, in the author's terms; or NULL */
};

/* Var("item:ore"), which reaches a variable whose name would not pass in an expression. */
static inline bool is_quoted_variable(const Expr *expr) {
    return expr->kind == EXPR_CALL && g_str_equal(expr->name.key, "var") &&
           expr->argument_count == 1 && expr->arguments->kind == EXPR_STRING;
}

typedef enum {
    STMT_IF,       /* value, body, otherwise. Also a guarded statement and a yes/no fork. */
    STMT_TEXT,     /* prose, and value for who says it or NULL */
    STMT_SAGA,     /* prose */
    STMT_MUSIC,    /* value */
    STMT_SPEAKER,  /* value */
    STMT_ASSIGN,   /* target = value; the target is an EXPR_NAME or an EXPR_PROPERTY */
    STMT_INCREASE, /* target += value */
    STMT_DECREASE, /* target -= value */
    STMT_CALL,     /* value, an EXPR_CALL */
    STMT_TEST,     /* test name(target) vs against value, bonus: bonus; target and bonus optional */
    STMT_WIN,      /* body */
    STMT_LOSE,     /* body */
    STMT_TRIGGER,  /* name, carried, and value for the delay or NULL */
    STMT_FOREACH,  /* name in value, body */
    STMT_CONTINUES, /* SceneContinues */
    STMT_MENU,      /* NewChoices: body is the prompt, then responses */
    /* The rest are not OSL's. scenes/ast/tree.h says what each does. */
    STMT_CHOICE, /* responses, otherwise */
    STMT_LABEL,  /* name */
    STMT_JUMP,   /* name is the label and against the script; either may be absent */
    STMT_RUN,    /* the same */
    STMT_STOP,
    STMT_END,     /* name */
    STMT_FAULT,   /* name.text is the message */
    STMT_MARK,    /* name is its kind; prose */
    STMT_COMMAND, /* prose */
    STMT_MISTAKE, /* name is its kind; prose. See scenes/ast/mistakes.h */
} StmtKind;

struct Stmt {
    StmtKind kind;
    Place place;
    Name name, against;
    Expr *target, *value, *bonus;
    Prose *prose;
    Stmt *body, *otherwise;
    Response *responses;
    Stmt *carried;      /* of STMT_ASSIGN: the variables that a trigger's script is to start with */
    bool is_epilogue;   /* a STMT_MARK that counts the closing scene in `prose` as offered */
    bool leaves_runs;   /* a STMT_JUMP or STMT_STOP that returns to no STMT_RUN */
    bool is_incidental; /* a STMT_END that nobody wrote, for when play has nowhere to go */
    Expr *as_delay;     /* what was carried, if the first OSL read the same text as a delay */
    Stmt *next;
};

struct Response {
    Place place;
    int number;       /* as written, or else its position from 1; unique in its menu */
    const char *id;   /* in a STMT_CHOICE: its name within the script, or NULL to go by its label */
    Expr *guard;      /* or NULL */
    bool is_built_in; /* the language's engine offers it, and no designer wrote it */
    /* Where play decides the order in which a player sees the menu: a number that is less for an
     * earlier response. It is NULL for all of a menu's responses, or for none. */
    Expr *position;
    Prose *label;
    Stmt *body;
    Response *next;
};

typedef struct Advice {
    Place place;
    Expr *condition; /* NULL for [Default] */
    bool priority;
    Prose *prose;
    const char *recommends; /* the digits in its closing bracket; "" if there is none */
    struct Advice *next;
} Advice;

typedef struct Tag {
    Name name; /* without the @ */
    struct Tag *next;
} Tag;

typedef enum { SCRIPT_SCENE, SCRIPT_NEWS, SCRIPT_CODE, SCRIPT_QUEST } ScriptKind;

/* How play comes to a script. */
typedef enum {
    ROLE_BY_NAME,    /* OSL: its kind, name and tags decide */
    ROLE_ENTRY,      /* an entry point: a scene in the deck */
    ROLE_PART,       /* a scene that only other scripts lead to */
    ROLE_HIDDEN,     /* the same, but players do not meet it as a scene */
    ROLE_GAME_START, /* the rest are hidden hooks, run in order and before the manifest's */
    ROLE_TURN_START,
    ROLE_TURN_END,
} ScriptRole;

typedef struct Script {
    ScriptKind kind;
    ScriptRole role;
    const char *noun;         /* its kind in results, such as "stage"; NULL for "scene" or "code" */
    Name name;                /* a script with no header line is a scene named after its file */
    Expr *condition, *weight; /* or NULL */
    bool may_repeat;
    bool once_a_generation;  /* it may repeat, but only in a later generation */
    bool reach_is_checked;   /* by its reader, which can better say why nothing reaches it */
    bool menus_may_be_empty; /* as is usual in its language, so that no warning is due */
    bool has_own_code;       /* which its reader emits, in place of statements */

    /* With ROLE_BY_NAME, the reader works these out from the script's name and tags. */
    bool in_deck;
    bool needs_a_way;  /* only the deck or another script can start it, and not the real engine */
    const char *event; /* a key that a scene shares with its follow-ups, or NULL */
    bool is_follow_up;

    Tag *tags;
    Stmt *setup;
    Stmt *sent_away; /* its reader's bookkeeping for when the host's Go leaves it, or NULL */
    Response *responses;
    Advice *advice;
    struct Script *next;
} Script;

/* Each reports all the mistakes that it can find, and leaves what it could not read out of the
 * tree, so that a tree is always well formed. */
Script *parse_scripts(const Sources *sources, int32_t file, Arena *arena, Diagnostics *diagnostics);
Stmt *parse_statements(Snippet snippet, Arena *arena, Diagnostics *diagnostics);
/* Line ends count as spaces. NULL after an error. */
Expr *parse_expression(Snippet snippet, Arena *arena, Diagnostics *diagnostics);

/* The names to which OSL gives a fixed meaning. */
typedef struct {
    const char *player, *player_key; /* the entity that owns a field written with a leading dot */
    const char *player_name;         /* what text calls that entity until the game names it */
    const char *gender_field;        /* the key of the field that a PIECE_GENDER looks at */
    const char *second_gender;       /* the value of that field which picks the second arm */
} OslNames;

extern const OslNames OSL_NAMES;
/* A folded name without the player's before its dot, so that both ways to write a field match. */
const char *osl_without_player(const char *key);
