/* Translates the spans of a Speechless line into the AST's prose, with a test of whether the
 * line comes out empty. */
#include "scenes/languages/speechless/translate.h"

typedef struct {
    Spess *s;
    bool is_label; /* whether it is empty decides the game, so its dice are not just flavour */
    bool keeps;    /* it has effects, so each value is taken in its turn */
    Place place;
} ProseMaker;

bool spans_have_effects(const Span *span) {
    for (; span; span = span->next) {
        if (span->form && form_has_effects(span->form)) return true;
        for (const Arm *arm = span->arms; arm; arm = arm->next)
            if (spans_have_effects(arm->spans)) return true;
    }
    return false;
}

static void describe(Arena *arena, const Span *span, GString *out) {
    for (; span; span = span->next) {
        if (span->kind == SPAN_WORDS) g_string_append(out, span->words);
        if (span->kind == SPAN_VALUE)
            g_string_append_printf(out, "{%s}", form_printed(span->form, arena));
        if (!span->arms) continue;
        g_string_append(out, span->kind == SPAN_RANDOM ? "[? " : "[");
        for (const Arm *arm = span->arms; arm; arm = arm->next) {
            describe(arena, arm->spans, out);
            g_string_append_c(out, arm->next ? '|' : ']');
        }
    }
}

/* Tables show the words without the tests, and a guarded text without its brackets. */
static Prose *prose_for(Spess *s, const Span *spans, Place place) {
    while (spans && !spans->next && spans->kind == SPAN_CONDITION &&
           !(spans->arms->spans && spans->arms->next->spans))
        spans = spans->arms->spans ? spans->arms->spans : spans->arms->next->spans;
    g_autoptr(GString) source = g_string_new(NULL);
    describe(s->ast->arena, spans, source);
    return tree_prose(s->ast, source->str, place);
}

/* Here NULL is a test that always holds, as in Text. */
static Expr *never(const ProseMaker *line) { return tree_number(line->s->ast, 0, line->place); }
static bool is_never(const Expr *test) {
    return test && test->kind == EXPR_NUMBER && test->number == 0;
}

static Expr *either(const ProseMaker *line, Expr *one, Expr *other) {
    if (!one || !other) return NULL;
    if (is_never(one) || is_never(other)) return is_never(one) ? other : one;
    return tree_operate(line->s->ast, EXPR_OR, one, other, line->place);
}

static Expr *both(const ProseMaker *line, Expr *test, Expr *shown) {
    if (!shown || is_never(shown)) return shown ? shown : test;
    return tree_operate(line->s->ast, EXPR_AND, test, shown, line->place);
}

static Expr *add_spans(const ProseMaker *line, const Span *span, Prose *prose, StmtList *out);

static Text arm_text(const ProseMaker *line, const Arm *arm, StmtList *out) {
    Prose *prose = tree_prose(line->s->ast, "", line->place);
    return (Text){prose, add_spans(line, arm->spans, prose, out)};
}

static Expr *add_value(const ProseMaker *line, const Form *form, Prose *prose, StmtList *out) {
    Spess *s = line->s;
    Term term = spess_term(s, form, WANT_WORDS, out);
    if (line->keeps) term = term_kept(s, term, out);
    term_print(s, term, prose);
    if (!line->is_label || term.type == TERM_TEST || term.type == TERM_NUMBER) return NULL;
    return tree_operate(s->ast, EXPR_UNEQUAL, term.value, tree_text(s->ast, "", form->place),
                        form->place);
}

static Expr *add_condition(const ProseMaker *line, const Span *span, Prose *prose, StmtList *out) {
    Ast *ast = line->s->ast;
    Expr *test = spess_test(line->s, span->form, out);
    if (line->keeps) test = term_kept(line->s, term_test(test), out).truth;
    StmtList if_so = {0}, if_not = {0};
    Text yes = arm_text(line, span->arms, &if_so), no = arm_text(line, span->arms->next, &if_not);
    if (if_so.first || if_not.first)
        tree_if(ast, out, test, if_so.first, if_not.first, line->place);
    prose_add_either(ast, prose, test, yes.prose, no.prose);
    if (!yes.shown && !no.shown) return NULL;
    Expr *fails = tree_operate(ast, EXPR_NOT, test, NULL, line->place);
    return either(line, both(line, test, yes.shown), both(line, fails, no.shown));
}

static bool is_blank(const Span *span) {
    return span->kind == SPAN_WORDS && g_str_equal(span->words, " ");
}

static bool has_words(const Span *span) {
    while (span && (span->kind != SPAN_WORDS || is_blank(span))) span = span->next;
    return span != NULL;
}

static bool is_flavour(const ProseMaker *line, const Span *span) {
    for (const Arm *arm = span->arms; arm; arm = arm->next)
        if (spans_have_effects(arm->spans) || (line->is_label && !has_words(arm->spans)))
            return false;
    return true;
}

static Expr *add_flavour(const ProseMaker *line, const Span *span, Prose *prose, StmtList *out) {
    ProseMaker inner = *line;
    inner.is_label = false;
    Prose *arms = NULL, **tail = &arms;
    for (const Arm *arm = span->arms; arm; arm = arm->next, tail = &(*tail)->next)
        *tail = arm_text(&inner, arm, out).prose;
    prose_add_variant(line->s->ast, prose, arms);
    return NULL;
}

static Expr *add_lottery(const ProseMaker *line, const Span *span, Prose *prose, StmtList *out) {
    Ast *ast = line->s->ast;
    Place place = line->place;
    const Variable *lot = spess_temporary(line->s, place);
    tree_set(ast, out, lot,
             tree_call(ast, "Roll", place, tree_number(ast, span->arm_count, place), NULL), place);
    Expr *shown = never(line);
    int number = 1;
    for (const Arm *arm = span->arms; arm; arm = arm->next) {
        Expr *drawn = tree_operate(ast, EXPR_EQUAL, tree_variable(ast, lot, place),
                                   tree_number(ast, number++, place), place);
        StmtList effects = {0};
        Text text = arm_text(line, arm, &effects);
        if (effects.first) tree_if(ast, out, drawn, effects.first, NULL, place);
        prose_add_either(ast, prose, drawn, text.prose, NULL);
        shown = either(line, shown, both(line, drawn, text.shown));
    }
    return shown;
}

static Expr *add_span(const ProseMaker *line, const Span *span, Prose *prose, StmtList *out) {
    if (span->kind == SPAN_VALUE) return add_value(line, span->form, prose, out);
    if (span->kind == SPAN_CONDITION) return add_condition(line, span, prose, out);
    if (span->kind == SPAN_RANDOM)
        return (is_flavour(line, span) ? add_flavour : add_lottery)(line, span, prose, out);
    prose_add_words(line->s->ast, prose, span->words);
    return is_blank(span) ? never(line) : NULL;
}

static Expr *add_spans(const ProseMaker *line, const Span *span, Prose *prose, StmtList *out) {
    ProseMaker inner = *line;
    inner.is_label &= !has_words(span);
    Expr *shown = never(line);
    for (; span; span = span->next) shown = either(line, shown, add_span(&inner, span, prose, out));
    return shown;
}

Text spess_text(Spess *s, const Span *spans, Expr *front, bool is_label, Place place,
                StmtList *out) {
    ProseMaker line = {s, is_label, spans_have_effects(spans), place};
    Prose *prose = prose_for(s, spans, place);
    if (front) {
        Prose *joined = tree_prose(s->ast, "", place);
        prose_add_value(s->ast, joined, front);
        prose_add_either(s->ast, prose, front, joined, NULL);
    }
    Expr *shown = add_spans(&line, spans, prose, out);
    return (Text){prose, front ? either(&line, front, shown) : shown};
}
