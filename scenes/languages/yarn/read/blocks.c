/* Nests the items of a Yarn node into menus, line groups, `if` and `once` blocks and enums, by
 * recursive descent. It stops at a node's first mistake, since later ones would follow from it. */
#include "model/limits.h"
#include "scenes/languages/yarn/read/reader.h"

typedef struct {
    YarnReader *r;
    Diagnostics *diagnostics;
    const YarnItem *at;
    int nesting;
    bool has_failed;
} Nester;

static const char *const WORDS[YARN_ITEM_END + 1] = {
    [YARN_ITEM_IF] = "if",       [YARN_ITEM_ELSEIF] = "elseif", [YARN_ITEM_ELSE] = "else",
    [YARN_ITEM_ENDIF] = "endif", [YARN_ITEM_ONCE] = "once",     [YARN_ITEM_ENDONCE] = "endonce",
    [YARN_ITEM_ENUM] = "enum",   [YARN_ITEM_CASE] = "case",     [YARN_ITEM_ENDENUM] = "endenum",
};

static YarnStatement *nest_statements(Nester *n);

static bool take(Nester *n, YarnItemKind kind) {
    if (n->has_failed || n->at->kind != kind) return false;
    n->at++;
    return true;
}

/* True if the caller is to report it. */
static bool is_first_failure(Nester *n) {
    bool is_first = !n->has_failed;
    n->has_failed = true;
    return is_first;
}

static void refuse_stray(Nester *n, bool is_in_option) {
    if (!is_first_failure(n)) return;
    YarnItemKind kind = n->at->kind;
    const char *opener = kind == YARN_ITEM_ENDONCE                             ? "once"
                         : kind == YARN_ITEM_CASE || kind == YARN_ITEM_ENDENUM ? "enum"
                                                                               : "if";
    diagnose_error(n->diagnostics, n->at->place, "this <<%s>> has no <<%s>> before it%s",
                   WORDS[kind], opener, is_in_option ? " in the option's body" : "");
    if (is_in_option)
        diagnose_hint(n->diagnostics, "If it belongs outside the option, indent it less.");
}

static void close_block(Nester *n, const YarnItem *opener, YarnItemKind closer) {
    if (take(n, closer) || !is_first_failure(n)) return;
    const YarnItem *found = n->at;
    if (WORDS[found->kind]) {
        diagnose_error(n->diagnostics, found->place,
                       "expected <<%s>> here, to close the <<%s>> of line %d", WORDS[closer],
                       WORDS[opener->kind], opener->place.line);
        return;
    }
    diagnose_error(n->diagnostics, opener->place, "this <<%s>> has no <<%s>>", WORDS[opener->kind],
                   WORDS[closer]);
    if (found->kind == YARN_ITEM_DEDENT)
        diagnose_hint(
            n->diagnostics, "The option's body that holds it ends at line %d%s.", found->place.line,
            found->is_on_idle_line ? ", since blank lines and comments must be indented too" : "");
}

static void nest_block(Nester *n, YarnStatement *block) {
    const YarnItem *opener = n->at;
    bool is_if = opener->kind == YARN_ITEM_IF;
    YarnBranch **end = &block->branches;
    for (int count = 1;; count++) {
        const YarnItem *clause = n->at++;
        if (count > LIMIT_YARN_CLAUSES && is_first_failure(n))
            diagnose_error(n->diagnostics, clause->place, "an <<if>> can have at most %d parts",
                           LIMIT_YARN_CLAUSES);
        *end = clause->branch;
        end = &clause->branch->next;
        clause->branch->body = nest_statements(n);
        if (n->has_failed || clause->kind == YARN_ITEM_ELSE) break;
        if (n->at->kind != YARN_ITEM_ELSE && !(is_if && n->at->kind == YARN_ITEM_ELSEIF)) break;
    }
    close_block(n, opener, is_if ? YARN_ITEM_ENDIF : YARN_ITEM_ENDONCE);
}

static void nest_enum(Nester *n) {
    const YarnItem *opener = n->at++;
    YarnEnum *type = ARENA_NEW(n->r->ast->arena, YarnEnum);
    *type = (YarnEnum){.name = opener->named->name, .place = opener->named->place};
    for (YarnDeclaration **end = &type->cases; take(n, YARN_ITEM_CASE); end = &(*end)->next)
        *end = n->at[-1].named;
    close_block(n, opener, YARN_ITEM_ENDENUM);
    if (!type->cases && is_first_failure(n))
        diagnose_error(n->diagnostics, opener->place, "an enum needs at least one <<case>>");
    *n->r->enums_end = type;
    n->r->enums_end = &type->next;
}

/* Called where the item `last` and its body are over. A blank line between two line groups is how
 * authors part them, so only menus are said to be split. */
static void warn_of_layout(const Nester *n, const YarnItem *last) {
    const YarnItem *cause = n->at - 1, *next = n->at;
    if (n->has_failed || !cause->is_on_idle_line || next->kind >= YARN_ITEM_INDENT) return;
    if (next->depth > last->depth &&
        cause[cause->kind == YARN_ITEM_BLANK ? -1 : 0].kind == YARN_ITEM_DEDENT) {
        diagnose_warning(n->diagnostics, next->place,
                         "this is not part of the option on line %d, whose body ends at line %d",
                         last->place.line, cause->place.line);
        diagnose_hint(n->diagnostics, "A blank line or a comment ends a body unless it is indented "
                                      "as deeply. Remove it or indent it.");
    } else if (cause->kind == YARN_ITEM_BLANK && last->kind == YARN_ITEM_OPTION &&
               next->kind == YARN_ITEM_OPTION) {
        diagnose_warning(n->diagnostics, next->place,
                         "this option starts a second menu, because line %d is blank",
                         cause->place.line);
        diagnose_hint(n->diagnostics, "For one menu, remove the blank line.");
    }
}

static void nest_menu(Nester *n, YarnStatement *menu) {
    YarnItemKind kind = n->at->kind;
    YarnBranch **end = &menu->branches;
    for (int count = 1; take(n, kind); count++) {
        const YarnItem *item = n->at - 1;
        if (count > LIMIT_OFFERS && is_first_failure(n))
            diagnose_error(n->diagnostics, item->place,
                           "a menu or a line group can have at most %d items", LIMIT_OFFERS);
        *end = item->branch;
        end = &item->branch->next;
        if (take(n, YARN_ITEM_INDENT)) {
            item->branch->body = nest_statements(n);
            if (!take(n, YARN_ITEM_DEDENT)) refuse_stray(n, true);
        }
        bool is_over = take(n, YARN_ITEM_BLANK);
        warn_of_layout(n, item);
        if (is_over) break;
    }
}

/* NULL at an item that starts no statement. */
static YarnStatement *nest_statement(Nester *n) {
    while (take(n, YARN_ITEM_BLANK)) continue;
    if (take(n, YARN_ITEM_STATEMENT)) return n->at[-1].statement;
    YarnStatement *statement = ARENA_NEW(n->r->ast->arena, YarnStatement);
    statement->place = n->at->place;
    switch (n->at->kind) {
    case YARN_ITEM_OPTION:
    case YARN_ITEM_ALTERNATIVE:
        statement->kind = n->at->kind == YARN_ITEM_OPTION ? YARN_OPTIONS : YARN_LINE_GROUP;
        nest_menu(n, statement);
        return statement;
    case YARN_ITEM_IF:
    case YARN_ITEM_ONCE:
        statement->kind = YARN_IF;
        nest_block(n, statement);
        return statement;
    case YARN_ITEM_ENUM:
        statement->kind = YARN_DECLARATION;
        nest_enum(n);
        return statement;
    default: return NULL;
    }
}

static YarnStatement *nest_statements(Nester *n) {
    if (n->nesting >= LIMIT_NESTING && is_first_failure(n))
        diagnose_error(n->diagnostics, n->at->place,
                       "options and blocks can be nested at most %d deep", LIMIT_NESTING);
    YarnStatement *first = NULL, **end = &first;
    n->nesting++;
    while (!n->has_failed && (*end = nest_statement(n))) end = &(*end)->next;
    n->nesting--;
    return first;
}

YarnStatement *yarn_nest_items(YarnReader *r, const YarnItem *items) {
    Nester n = {r, r->ast->diagnostics, .at = items};
    YarnStatement *body = nest_statements(&n);
    if (n.at->kind != YARN_ITEM_END) refuse_stray(&n, false);
    return body;
}
