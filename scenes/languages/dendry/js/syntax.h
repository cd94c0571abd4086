/* The syntax tree of JavaScript, after ESTree. Dendry's logic is read into the same tree, since the
 * engine translates logic into JavaScript. Nodes live in the caller's arena, and lists are linked
 * through `next`. */
#pragma once

#include "model/util/arena.h"
#include "model/util/diagnostics.h"

typedef enum {
    /* Expressions. */
    JS_NODE_NUMBER,  /* number */
    JS_NODE_STRING,  /* text, with its escapes undone. A template is read as a chain of + */
    JS_NODE_BOOLEAN, /* number */
    JS_NODE_NULL,
    JS_NODE_REGEX,     /* text is the pattern, and `flags` its flags */
    JS_NODE_NAME,      /* text. `this`, `undefined`, `NaN` and `Infinity` are names */
    JS_NODE_ARRAY,     /* list */
    JS_NODE_OBJECT,    /* list of JS_NODE_PROPERTY */
    JS_NODE_PROPERTY,  /* a is the key, a JS_NODE_STRING unless it is computed; b is the value */
    JS_NODE_SPREAD,    /* ...a */
    JS_NODE_FUNCTION,  /* text(list) a, where text may be NULL; number is 1 for an arrow */
    JS_NODE_MEMBER,    /* a[b]. In a.name, b is a JS_NODE_STRING. number is 1 if b is in range */
    JS_NODE_CALL,      /* a(list) */
    JS_NODE_NEW,       /* new a(list) */
    JS_NODE_UNARY,     /* text a, where text is one of - + ! ~ typeof void delete */
    JS_NODE_UPDATE,    /* a++ or a--, as text says; number is 1 if the sign comes first */
    JS_NODE_BINARY,    /* a text b, with && || ?? in and instanceof among them */
    JS_NODE_ASSIGN,    /* a text b, where text is = or += and so on */
    JS_NODE_CONDITION, /* a ? b : c */
    JS_NODE_SEQUENCE,  /* list */
    /* These two come only from logic. */
    JS_NODE_QUALITY, /* Q[text] || 0 */
    JS_NODE_VISITS,  /* state.visits[text] || 0, where text is a scene's full id */

    /* Statements. */
    JS_NODE_EXPRESSION, /* a */
    JS_NODE_DECLARE, /* text is var, let, const or function; a is one name or pattern; b or NULL */
    JS_NODE_BLOCK,   /* list; number is 1 if it only groups declarations, and is no scope */
    JS_NODE_IF,      /* if (a) b else c, where c may be NULL */
    JS_NODE_FOR,    /* for (a; b; c) d, where a is a statement; also while. Any but d may be NULL */
    JS_NODE_DO,     /* do d while (b) */
    JS_NODE_FOR_OF, /* for (a of b) d, where a is a name, a pattern or a JS_NODE_DECLARE */
    JS_NODE_FOR_IN, /* likewise */
    JS_NODE_SWITCH, /* switch (a), with a list of JS_NODE_CASE */
    JS_NODE_CASE,   /* case a: list, where a is NULL for the default */
    JS_NODE_LABELLED, /* text: a */
    JS_NODE_BREAK,    /* text is a label, or NULL */
    JS_NODE_CONTINUE, /* likewise */
    JS_NODE_RETURN,   /* a or NULL */
    JS_NODE_THROW,    /* a */
    JS_NODE_TRY,      /* try a catch (b) c finally d, where any but a may be NULL */

    /* An expression or statement that parses but is not modelled, such as a class. text names it.
     */
    JS_NODE_UNSUPPORTED,
} JsNodeKind;

/* A pattern is a JS_NODE_ARRAY or JS_NODE_OBJECT of names, and a default is a JS_NODE_ASSIGN. A gap
 * in an array is the name `undefined`. */
typedef struct JsNode {
    JsNodeKind kind;
    Place place;
    const char *source; /* as the author wrote it, for messages; NULL if the compiler made it */
    int source_length;  /* in bytes */
    const char *text, *flags;
    double number;
    bool is_optional; /* a member or call written with ?. */
    struct JsNode *a, *b, *c, *d, *list, *next;
} JsNode;

/* Reads the UTF-8 body of a function, which starts at `place`, as a JS_NODE_BLOCK. It reports the
 * first mistake and returns NULL. No tree is deeper than LIMIT_EXPRESSION_DEPTH. */
JsNode *js_parse(const char *text, size_t length, Place place, Arena *arena,
                 Diagnostics *diagnostics);
