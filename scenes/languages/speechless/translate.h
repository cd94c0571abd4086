/* Translates Speechless text and Lisp forms into the AST.
 *
 * What a form means can depend on the rest of the game: a name that nothing assigns belongs to
 * the engine. So the game is translated more than once, each time with a new Spess. All but the
 * last pass are surveys, whose ASTs and diagnostics are thrown away and whose Usage records are
 * kept. */
#pragma once

#include "scenes/ast/tree.h"
#include "scenes/languages/speechless/document.h"

typedef struct Spess Spess;

typedef enum { TERM_ANY, TERM_TEST, TERM_NUMBER, TERM_TEXT } TermType;

/* A Lisp value. NIL and zero are both stored as 0, so that the manifest reads them as false and as
 * a count; `truth` tells them apart. It is the same pointer as `value` if that is never a zero. */
typedef struct {
    TermType type;
    Expr *value, *truth;
} Term;

/* What a form's value is for, which decides what to assume if only the engine knows it. */
typedef enum { WANT_NOTHING, WANT_TEST, WANT_NUMBER, WANT_VALUE, WANT_WORDS } Want;

/* Where text runs. The names are folded, and any may be NULL. */
typedef struct {
    const char *quest, *task, *interaction;
    void *data; /* the host's */
} SpessScope;

/* Quest files take over through these. Either may be NULL. */
typedef struct {
    /* Is offered every list and symbol first. If it takes one, it adds any effects to `out`, and
     * sets `term`, which starts as NIL. */
    bool (*form)(Spess *s, const Form *form, StmtList *out, Term *term);
    /* The full name of a variable in the current scope, or in `owner`'s for var-of. */
    const char *(*variable)(Spess *s, const char *name, const Form *owner);
    void *data;
} SpessHost;

typedef struct Section {
    const char *name; /* as written; NULL for what comes before the first header */
    const char *key;  /* folded; "" for the same */
    const char *task; /* from its name, or else from the nearest such name above; or NULL */
    Place place;
    Block *blocks;
    bool jumped_to; /* from another section */
    bool shadowed;  /* by a later label or section of the same name */
    struct Document *document;
    struct Section *next;
} Section;

typedef struct Document {
    const char *stem, *key; /* the key is folded */
    Section *sections;      /* the first has no name, and perhaps no blocks */
    struct Target *targets; /* its labels and sections, sorted */
    int target_count;
    struct Document *next;
} Document;

/* What the survey learns of a variable, an item, a function or a thing. */
typedef struct {
    bool written, read;
    bool declared;           /* it exists before anything assigns it */
    bool defaulted;          /* it is read with a default, for as long as it does not exist */
    bool zero, number, text; /* it can hold these */
    bool tested;             /* something asks only whether it is true */
    bool counts;             /* a script gives it what is certainly a number */
    bool given, given_false; /* by the manifest */
    bool warned;
    double largest;     /* of the numbers that it is compared with */
    GPtrArray *choices; /* the constants that it is compared with, as OSL; or NULL */
} Usage;

struct Spess {
    Ast *ast;
    bool surveying;
    bool strict;         /* no lenient reading */
    Document *documents; /* the .spess files */
    GHashTable *documents_by_key;
    SpessHost host;
    const SpessScope *scope; /* never NULL; set it around a call to translate a form there */

    GHashTable *usage;
    const Document *document; /* being translated, or NULL */
    GHashTable *scripts;      /* by Section: the list of its translations */
    GQueue waiting;           /* translations whose scripts are still empty */
    int temporaries;
};

/* document.c */

/* Splits blocks into sections, and reports jumps that lead nowhere. */
Document *document_new(Ast *ast, const char *stem, Block *blocks, bool strict, Place place);
/* Dialogue from a string. Its scripts are named `stem` and `stem.section`. */
Document *spess_parse(Spess *s, const char *stem, const char *text, Place place);
/* These go by name without case, and give NULL if there is none. A NULL `name` is the top. */
Document *spess_document(const Spess *s, const char *stem);
Section *document_section(const Document *document, const char *name);
/* The section that holds a label or has that name. `label` is NULL for the latter. */
Section *document_target(const Document *document, const char *name, const Block **label);
bool section_is_empty(const Section *section);

/* dialogue.c */

/* The ROLE_PART script of a section in a scope, made once for each such pointer, as are those that
 * it jumps to. The scope must last; NULL takes it from the names of the file and section. */
Script *spess_script(Spess *s, const Section *section, const SpessScope *scope);
/* Whether anything has asked for the section. */
bool spess_is_used(const Spess *s, const Section *section);
/* Fills the scripts that have been asked for. */
void spess_build(Spess *s);

/* prose.c */

typedef struct {
    Prose *prose;
    Expr *shown; /* true if it does not come out empty; NULL if it never does */
} Text;

bool spans_have_effects(const Span *spans);
/* `front`, if given, is a string or 0, and is put before it. */
Text spess_text(Spess *s, const Span *spans, Expr *front, bool is_label, Place place,
                StmtList *out);

/* forms.c. Each adds to `out` what must run before its result is read. */

Term spess_term(Spess *s, const Form *form, Want want, StmtList *out);
Expr *spess_test(Spess *s, const Form *form, StmtList *out);
Expr *spess_number(Spess *s, const Form *form, StmtList *out);
/* A form and those after it, for their effects. */
void spess_do(Spess *s, const Form *forms, StmtList *out);
bool form_has_effects(const Form *form);
/* The constant that a form is, or a term with no value. */
Term term_constant(Spess *s, const Form *form);
/* The function of ours that a name may be a misspelling of, or NULL. */
const char *operator_nearest(const char *name);
bool form_is_evaluated(const Form *form);

/* values.c: terms, variables and the inventory. */

Usage *spess_usage(Spess *s, const char *kind, const char *name);
Term term_test(Expr *test);
Term term_number(Spess *s, Expr *number);
Term term_symbol(Spess *s, const char *name, Place place);
Term term_string(Spess *s, const char *text, Place place);
Term term_nil(Spess *s, Place place);
/* `yes` if the test holds, and else `no`. */
Term term_either(Spess *s, Expr *test, Term yes, Term no);
/* What {FORM} prints. */
void term_print(Spess *s, Term term, Prose *prose);
/* A variable of our own, which no script names. */
Variable *spess_temporary(Spess *s, Place place);
/* The term as it is now, whatever changes later. */
Term term_kept(Spess *s, Term term, StmtList *out);

/* Learns the names of the manifest's variables and params, before the first survey. */
void spess_note_manifest(Spess *s);
/* These take full names. `start` is a constant form, or NULL for NIL. */
void spess_declare(Spess *s, const char *variable, const Form *start, Place place);
Term spess_read(Spess *s, const char *variable, Place place);
/* Whether a script, a quest file or the manifest gives it a value. */
bool spess_is_variable(Spess *s, const char *variable);
/* Warns, once, that nothing does. */
void spess_report_undeclared(Spess *s, const char *variable, const char *outcome, Place place);
/* Whether it has been declared or assigned by now; NULL if it always has. */
Expr *spess_exists(Spess *s, const char *variable, Place place);
void spess_write(Spess *s, const char *variable, Term term, Place place, StmtList *out);
/* How many the player holds. If no script gives any, the count at the start is an assumption. */
Variable *spess_item(Spess *s, const char *item, bool is_given, Place place);
bool spess_item_is_given(Spess *s, const char *item);

/* engine.c: what only the game's engine knows or does. */

/* `name` is a Lisp form as printed. Each is drawn once a game. */
Expr *spess_assume_test(Spess *s, const char *name, Place place);
/* Whether the user left that assumption out. */
bool engine_is_guessed(const Spess *s, const char *name);
/* A call, or a bare name, that nothing here defines. */
Term engine_read(Spess *s, const Form *form, Want want);
void engine_write(Spess *s, const Form *place, Term term, StmtList *out);
void engine_do(Spess *s, const Form *form, StmtList *out);
/* Whether calling or assigning that function only changes how the game looks or sounds. */
bool engine_only_shows(const char *function);
/* Whether it is such a place, and nothing reads it. */
bool engine_is_idle(Spess *s, const Form *place);
/* Whether some script assigns that call. */
bool engine_is_assigned(Spess *s, const Form *form);
/* Warns, once for each function, that what the call does is not modelled. */
void engine_report_skipped(Spess *s, const Form *form);
/* Notes that a form, which may be the engine's, is compared with a constant. */
void engine_compare(Spess *s, const Form *form, const Form *constant);

/* state.c */

/* For one thing that no quest file defines. `verb` is such as "complete-p" or "activate". */
Expr *spess_state_test(Spess *s, const char *verb, const Form *thing);
void spess_state_change(Spess *s, const char *verb, const Form *thing, StmtList *out);
/* A name for the thing that a form stands for, the same however it is reached. */
const char *spess_thing(Spess *s, const Form *thing);
