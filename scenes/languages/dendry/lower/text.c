/* Lowers paragraphs and titles to prose. A batch only counts passages, so an insert and its
 * qdisplay are one value, which is worked out only when a game is narrated. */
#include "scenes/languages/dendry/lower/lowering.h"

#include <string.h>

static const char *const CARDINALS[] = {"zero",  "one",   "two",  "three", "four",   "five",  "six",
                                        "seven", "eight", "nine", "ten",   "eleven", "twelve"};
static const char *const ORDINALS[] = {"zeroth", "first",    "second",  "third",  "fourth",
                                       "fifth",  "sixth",    "seventh", "eighth", "ninth",
                                       "tenth",  "eleventh", "twelfth"};
static const char *const FUDGE[] = {"terrible", "poor",  "mediocre", "fair",
                                    "good",     "great", "superb"};

/* A value that is being put into words. */
typedef struct {
    DryEngine *engine;
    Ast *ast;
    Expr *number, *plain;
    Place place;
} Insert;

static Expr *compare(const Insert *insert, Expr *number, ExprKind kind, double with) {
    return tree_operate(insert->ast, kind, number, tree_number(insert->ast, with, insert->place),
                        insert->place);
}

static Expr *with_number(const Insert *insert, FloatOp op, double with) {
    return tree_float(insert->ast, op, insert->number,
                      tree_number(insert->ast, with, insert->place), insert->place);
}

static Expr *either(const Insert *insert, Expr *test, Expr *yes, Expr *no) {
    return test ? tree_call(insert->ast, "If", insert->place, test, yes, no, NULL) : yes;
}

static Expr *joined(const Insert *insert, const char *before, Expr *value, const char *after) {
    Prose *prose = tree_prose(insert->ast, "", insert->place);
    prose_add_words(insert->ast, prose, before);
    prose_add_value(insert->ast, prose, value);
    prose_add_words(insert->ast, prose, after);
    return tree_string(insert->ast, prose);
}

/* The words stand for the whole numbers from `first` up. */
static Expr *by_words(const Insert *insert, const char *const *words, int count, int first,
                      Expr *otherwise) {
    for (int i = 0; i < count; i++)
        otherwise = either(insert, compare(insert, insert->number, EXPR_EQUAL, first + i),
                           tree_text(insert->ast, words[i], insert->place), otherwise);
    return otherwise;
}

static Expr *if_whole(const Insert *insert, Expr *test, Expr *yes, Expr *no) {
    Expr *is_whole = compare(insert, with_number(insert, FLOAT_REMAINDER, 1), EXPR_EQUAL, 0);
    return either(insert, dry_both(insert->engine, is_whole, test), yes, no);
}

static Expr *as_ordinal(const Insert *insert) {
    static const char *const ENDINGS[] = {"st", "nd", "rd"};
    Expr *words = joined(insert, "", insert->plain, "th");
    for (int digit = 1; digit <= 3; digit++) {
        Expr *ends = compare(insert, with_number(insert, FLOAT_REMAINDER, 10), EXPR_EQUAL, digit);
        Expr *is_regular =
            compare(insert, with_number(insert, FLOAT_REMAINDER, 100), EXPR_UNEQUAL, 10 + digit);
        words = either(insert, dry_both(insert->engine, ends, is_regular),
                       joined(insert, "", insert->plain, ENDINGS[digit - 1]), words);
    }
    words =
        if_whole(insert, compare(insert, insert->number, EXPR_GREATER, 0), words, insert->plain);
    return by_words(insert, ORDINALS, G_N_ELEMENTS(ORDINALS), 0, words);
}

static Expr *as_fudge(const Insert *insert) {
    Expr *words = if_whole(insert, compare(insert, insert->number, EXPR_GREATER, 3),
                           joined(insert, "superb+", with_number(insert, FLOAT_SUBTRACT, 3), ""),
                           insert->plain);
    words = if_whole(insert, compare(insert, insert->number, EXPR_LESS, -3),
                     joined(insert, "terrible", with_number(insert, FLOAT_ADD, 3), ""), words);
    return by_words(insert, FUDGE, G_N_ELEMENTS(FUDGE), -3, words);
}

/* The first range that matches wins, so the chain is built from the last. */
static Expr *by_ranges(const Insert *insert, const DryRange *range) {
    g_autoptr(GPtrArray) ranges = g_ptr_array_new();
    for (; range; range = range->next) g_ptr_array_add(ranges, (gpointer)range);
    Expr *words = insert->plain;
    for (guint i = ranges->len; i-- > 0;) {
        range = ranges->pdata[i];
        DryNumber low = range->low, high = range->high;
        Expr *matches = dry_both(
            insert->engine,
            low.is_given ? compare(insert, insert->number, EXPR_AT_LEAST, low.value) : NULL,
            high.is_given ? compare(insert, insert->number, EXPR_AT_MOST, high.value) : NULL);
        words = either(insert, matches,
                       range->words ? tree_text(insert->ast, range->words, insert->place)
                                    : insert->plain,
                       words);
    }
    return words;
}

/* NULL if there is no such qdisplay. */
static Expr *as_displayed(const Insert *insert, const char *id) {
    if (!id) return insert->plain;
    if (g_str_equal(id, "cardinal") || g_str_equal(id, "number"))
        return by_words(insert, CARDINALS, G_N_ELEMENTS(CARDINALS), 0, insert->plain);
    if (g_str_equal(id, "ordinal")) return as_ordinal(insert);
    if (g_str_equal(id, "fudge")) return as_fudge(insert);
    for (const DryDisplay *display = insert->engine->game->displays; display;
         display = display->next)
        if (g_str_equal(display->id, id)) return by_ranges(insert, display->ranges);
    return NULL;
}

/* The engine works out every insert, even in a branch that is not shown. `crashes` gets a fault for
 * an unknown qdisplay, and is NULL for a title, which may not be shown. */
static void add_insert(DryEngine *engine, StmtList *block, StmtList *crashes, Prose *prose,
                       const DrySpan *span) {
    Ast *ast = engine->ast;
    Place place = span->insert->place;
    StmtList steps = {0};
    Expr *value = js_value(engine->js, &steps, span->insert);
    if (value && (steps.first || !span->insert->is_logic)) {
        Variable *kept = dry_own_variable(engine, place, "the insert %d", ++engine->serial);
        variable_holds_js_values(ast, kept);
        tree_set(ast, &steps, kept, value, place);
        value = tree_variable(ast, kept, place);
    }
    tree_append(block, steps);
    if (!value) value = tree_text(ast, "...", place);
    Insert insert = {engine, ast, tree_js(ast, JS_TO_NUMBER, value, NULL, place),
                     tree_js(ast, JS_TO_STRING, value, NULL, place), place};
    Expr *words = as_displayed(&insert, span->display);
    prose_add_value(ast, prose, words ? words : insert.plain);
    if (words || !crashes) return;
    g_autofree char *message =
        g_strdup_printf("the engine crashes, since there is no qdisplay \"%s\"", span->display);
    tree_fault(ast, crashes, message, place);
}

/* Spells the spans as tables show them: much as written, but without markup. */
static void spell(GString *out, const DrySpan *span) {
    for (; span; span = span->next) {
        if (span->words) g_string_append(out, span->words);
        if (span->insert) {
            g_autofree char *source = g_strstrip(g_strdup(span->insert->source));
            g_string_append_printf(out, "[+ %s%s%s +]", source, span->display ? " : " : "",
                                   span->display ? span->display : "");
        }
        if (!span->condition) continue;
        g_autofree char *source = g_strstrip(g_strdup(span->condition->source));
        g_string_append_printf(out, "[? if %s: ", source);
        spell(out, span->if_it_holds);
        g_string_append(out, " ?]");
    }
}

static Prose *lower_spans(DryEngine *engine, StmtList *block, StmtList *crashes,
                          const DrySpan *span, Place place) {
    Ast *ast = engine->ast;
    g_autoptr(GString) source = g_string_new(NULL);
    spell(source, span);
    Prose *prose = tree_prose(ast, g_strstrip(g_strdelimit(source->str, "\n", ' ')), place);
    for (; span; span = span->next) {
        if (span->words) prose_add_words(ast, prose, span->words);
        if (span->insert) add_insert(engine, block, crashes, prose, span);
        if (!span->condition) continue;
        Expr *test = dry_test(engine, block, span->condition, false, NULL);
        Prose *arm = lower_spans(engine, block, crashes, span->if_it_holds, span->condition->place);
        prose_add_either(ast, prose, test, arm, NULL);
    }
    return prose;
}

Prose *dry_lower_title(DryEngine *engine, StmtList *block, const DryText *title) {
    return lower_spans(engine, block, NULL, title->spans, title->place);
}

static bool has_own_text(const DrySpan *span) {
    for (; span; span = span->next)
        if (span->insert || (span->words && span->words[strspn(span->words, " \t\n")])) return true;
    return false;
}

/* A paragraph of nothing but conditional texts gives a passage for each, read only if it holds. */
static void lower_paragraph(DryEngine *engine, StmtList *block, StmtList *passages,
                            const DrySpan *span, Place place) {
    if (has_own_text(span)) {
        tree_say(engine->ast, passages, NULL, lower_spans(engine, block, block, span, place));
        return;
    }
    for (; span; span = span->next) {
        if (!span->condition) continue;
        Expr *test = dry_test(engine, block, span->condition, false, NULL);
        StmtList shown = {0};
        lower_paragraph(engine, block, &shown, span->if_it_holds, span->condition->place);
        dry_when(engine, passages, test, shown, span->condition->place);
    }
}

/* The engine works out all of a scene's text before it shows any. */
void dry_lower_text(DryEngine *engine, StmtList *block, const DryText *paragraph) {
    StmtList passages = {0};
    for (; paragraph; paragraph = paragraph->next)
        lower_paragraph(engine, block, &passages, paragraph->spans, paragraph->place);
    tree_append(block, passages);
}
