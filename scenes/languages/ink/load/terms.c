/* Decompiles stack code to infix expressions with a stack of strings, and branches and sequences
 * to ink's braces. The text is only ever shown or matched against the source, so a damaged story
 * can at worst be spelled badly. */
#include "scenes/languages/ink/load/terms.h"

#include <string.h>

enum {
    DEEPEST = 12,       /* braces within braces; deeper ones are left out */
    LONGEST_CODE = 200, /* bytes; a longer expression is left out */
};

#define OMITTED "..."

typedef struct {
    Arena *arena;
    int depth;
} Speller;

typedef struct {
    const char *text;
    bool is_compound; /* needs brackets as an operand */
    bool is_string;
} WordedOperand;

static const char *spell(Speller speller, InkObject *first, const InkObject *end);

InkContainer *ink_arm_of(const InkContainer *wrapper) {
    return wrapper && wrapper->named_count == 1 && ink_is_branch(wrapper->named[0])
               ? wrapper->named[0]
               : NULL;
}

InkContainer *ink_start_text_of(const InkObject *divert) {
    InkContainer *target = divert->kind == INK_DIVERT ? divert->target.container : NULL;
    return target && divert->target.is_whole && ink_is_start_text(target) ? target : NULL;
}

static const char *name_of(const InkObject *object) {
    if (object->text) return object->text;
    const InkContainer *target = ink_target_container(object->target);
    if (target && target->label) return target->label;
    return target && target->name && target->role != INK_ROLE_PLAIN ? target->name : OMITTED;
}

/* The object that closes what `first` opens, or the last one. */
static InkObject *closer_of(InkObject *first, const InkObject *end, InkKind closer) {
    InkObject *object = first;
    for (int open = 0; object + 1 < end; object++) {
        open += (object->kind == first->kind) - (object->kind == closer);
        if (!open) break;
    }
    return object;
}

/* ---- expressions ---- */

static void push(GArray *stack, const char *text, bool is_compound) {
    bool fits = strnlen(text, LONGEST_CODE + 1) <= LONGEST_CODE;
    g_array_append_vals(stack, &(WordedOperand){fits ? text : OMITTED, fits && is_compound, false},
                        1);
}

static WordedOperand pop(GArray *stack) {
    if (!stack->len) return (WordedOperand){"", false, false};
    WordedOperand top = g_array_index(stack, WordedOperand, stack->len - 1);
    g_array_set_size(stack, stack->len - 1);
    return top;
}

static const char *pop_code(Arena *arena, GArray *stack, bool as_operand) {
    WordedOperand top = pop(stack);
    if (top.is_string)
        return strlen(top.text) > LONGEST_CODE ? OMITTED : arena_printf(arena, "\"%s\"", top.text);
    return as_operand && top.is_compound ? arena_printf(arena, "(%s)", top.text) : top.text;
}

static void push_call(Arena *arena, GArray *stack, const char *name, guint count) {
    g_autoptr(GString) call = g_string_new(")");
    for (guint i = 0; i < count && stack->len; i++) {
        const char *argument = pop_code(arena, stack, false);
        if (call->len <= LONGEST_CODE)
            g_string_prepend(g_string_prepend(call, i ? ", " : ""), argument);
    }
    push(stack, arena_printf(arena, "%.*s(%s", LONGEST_CODE, name, call->str), false);
}

static void push_operation(Arena *arena, GArray *stack, InkOperator op) {
    const char *token = op == INK_OP_INTERSECT ? "^" : INK_OPERATOR_TOKENS[op];
    if (g_ascii_isalpha(*token)) {
        push_call(arena, stack, token, (guint)INK_OPERATOR_OPERANDS[op]);
        return;
    }
    const char *right = pop_code(arena, stack, true);
    if (INK_OPERATOR_OPERANDS[op] == 1)
        push(stack, arena_printf(arena, "%s%s", op == INK_OP_NOT ? "not " : "-", right), false);
    else
        push(stack, arena_printf(arena, "%s %s %s", pop_code(arena, stack, true), token, right),
             true);
}

static void push_list(Arena *arena, GArray *stack, const InkList *list) {
    for (int32_t i = 0; i < list->count; i++) push(stack, list->items[i]->name, false);
    push_call(arena, stack, "", (guint)list->count);
}

/* A function starts by taking its arguments into temporaries. */
static guint parameter_count(const InkContainer *function, guint most) {
    guint count = 0;
    while (function && count < MIN((guint)function->count, most) &&
           function->content[count].kind == INK_ASSIGN)
        count++;
    return count;
}

static void push_object(Arena *arena, GArray *stack, const InkObject *object) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    switch (object->kind) {
    case INK_INT: push(stack, arena_printf(arena, "%d", object->integer), false); break;
    case INK_BOOL: push(stack, object->integer ? "true" : "false", false); break;
    case INK_FLOAT:
        g_ascii_formatd(digits, sizeof digits, "%g", (double)object->real);
        push(stack, arena_strdup(arena, digits), false);
        break;
    case INK_VOID: push(stack, "", false); break;
    case INK_LIST: push_list(arena, stack, object->list); break;
    case INK_TARGET: push(stack, arena_printf(arena, "-> %s", name_of(object)), false); break;
    case INK_POINTER:
    case INK_VARIABLE:
    case INK_COUNT: push(stack, name_of(object), false); break;
    case INK_OPERATOR: push_operation(arena, stack, object->op); break;
    case INK_CALL:
        push_call(arena, stack, name_of(object),
                  parameter_count(ink_target_container(object->target), stack->len));
        break;
    case INK_EXTERNAL: push_call(arena, stack, object->text, (guint)object->integer); break;
    case INK_CHOICE_COUNT: push_call(arena, stack, "CHOICE_COUNT", 0); break;
    case INK_TURN: push_call(arena, stack, "TURNS", 0); break;
    case INK_TURNS_SINCE: push_call(arena, stack, "TURNS_SINCE", 1); break;
    case INK_READ_COUNT: push_call(arena, stack, "READ_COUNT", 1); break;
    case INK_RANDOM: push_call(arena, stack, "RANDOM", 2); break;
    case INK_SEED_RANDOM: push_call(arena, stack, "SEED_RANDOM", 1); break;
    case INK_LIST_FROM_INT: push_call(arena, stack, "", 2); break;
    case INK_LIST_RANGE: push_call(arena, stack, "LIST_RANGE", 3); break;
    case INK_LIST_RANDOM: push_call(arena, stack, "LIST_RANDOM", 1); break;
    default: break;
    }
}

static void evaluate(Speller speller, GArray *stack, InkObject *first, const InkObject *end) {
    for (InkObject *object = first; object < end; object++) {
        if (object->kind != INK_STRING_START) {
            push_object(speller.arena, stack, object);
            continue;
        }
        InkObject *closer = closer_of(object, end, INK_STRING_END);
        g_array_append_vals(stack,
                            &(WordedOperand){spell(speller, object + 1, closer), false, true}, 1);
        object = closer;
    }
}

const char *ink_spell_code(Arena *arena, InkObject *first, const InkObject *end) {
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(WordedOperand));
    evaluate((Speller){arena, 0}, stack, first, end);
    return pop_code(arena, stack, false);
}

/* ---- terms ---- */

const char *ink_tidy(Arena *arena, const char *text) {
    char *tidy = arena_strdup(arena, text), *to = tidy;
    for (; *text; text++)
        if (!g_ascii_isspace(*text))
            *to++ = *text;
        else if (to > tidy && to[-1] != ' ')
            *to++ = ' ';
    to[to > tidy && to[-1] == ' ' ? -1 : 0] = '\0';
    return tidy;
}

static void read_choice(Arena *arena, InkTerm *term, GArray *stack) {
    uint8_t flags = term->last->flags;
    term->kind = TERM_CHOICE;
    term->code = flags & INK_HAS_CONDITION ? pop_code(arena, stack, false) : "";
    const char *bracketed = flags & INK_HAS_BRACKET_TEXT ? pop(stack).text : "";
    const char *start = flags & INK_HAS_START_TEXT ? pop(stack).text : "";
    term->text = ink_tidy(arena, arena_printf(arena, "%s%s", start, bracketed));
}

/* Makes a term of the object that uses what is on the stack. False if it is no such object. */
static bool read_use(Arena *arena, InkTerm *term, GArray *stack) {
    const InkObject *use = term->last;
    switch (use->kind) {
    case INK_CHOICE: read_choice(arena, term, stack); return true;
    case INK_ASSIGN:
    case INK_FUNCTION_RETURN:
        term->kind = TERM_LOGIC;
        term->code = arena_printf(arena, "%s%s %s", use->text ? use->text : "return",
                                  use->text ? " =" : "", pop_code(arena, stack, false));
        return true;
    case INK_DIVERT:
    case INK_TUNNEL:
        term->kind = use->is_conditional ? TERM_CONDITION : TERM_DIVERT;
        if (!use->is_conditional) push_call(arena, stack, name_of(use), stack->len);
        term->code = pop_code(arena, stack, false);
        return true;
    case INK_TUNNEL_RETURN:
    case INK_DONE:
    case INK_END:
        term->kind = TERM_DIVERT;
        term->code = use->kind == INK_DONE ? "DONE" : use->kind == INK_END ? "END" : "->";
        return true;
    default: return false;
    }
}

/* evaluation: "ev" code ("out" | "pop" | assignment)? "/ev" ("thread"? use)? */
static void read_evaluation(Speller speller, InkTerm *term, GArray *stack, const InkObject *end) {
    InkObject *closer = closer_of(term->first, end, INK_EVAL_END);
    InkObject *inner = closer > term->first ? closer - 1 : closer;
    evaluate(speller, stack, term->first + 1, closer);
    term->last = inner;
    bool is_assignment = inner->kind == INK_ASSIGN && read_use(speller.arena, term, stack);
    if (!is_assignment && inner->kind != INK_OUTPUT && inner->kind != INK_POP) {
        term->last = closer + 1 + (closer + 1 < end && closer[1].kind == INK_THREAD);
        if (term->last < end && read_use(speller.arena, term, stack)) return;
    }
    term->last = closer;
    if (is_assignment) return;
    term->kind = inner->kind == INK_OUTPUT ? TERM_VALUE
                 : inner->kind == INK_POP  ? TERM_LOGIC
                                           : TERM_CONDITION;
    term->code = pop_code(speller.arena, stack, false);
}

static InkTerm read_term(Speller speller, InkObject *first, const InkObject *end) {
    InkTerm term = {TERM_OTHER, first < end ? first : NULL, first, "", ""};
    if (!term.first) return term;
    if (first->kind == INK_TEXT || first->kind == INK_TAG) {
        term.kind = first->kind == INK_TAG           ? TERM_TAG
                    : g_str_equal(first->text, "\n") ? TERM_LINE_END
                                                     : TERM_WORDS;
        term.text = first->text;
    } else if (first->kind == INK_TAG_START) {
        term.kind = TERM_TAG;
        term.last = closer_of(first, end, INK_TAG_END);
        term.text = spell(speller, first + 1, term.last);
    } else if (first->kind == INK_CONTAINER) {
        term.kind = TERM_NESTED;
    } else {
        g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(WordedOperand));
        if (first->kind == INK_THREAD && first + 1 < end && first[1].kind == INK_DIVERT)
            term.last++;
        if (first->kind == INK_EVAL_START)
            read_evaluation(speller, &term, stack, end);
        else
            read_use(speller.arena, &term, stack);
    }
    return term;
}

InkTerm ink_term(Arena *arena, InkObject *first, const InkObject *end) {
    return read_term((Speller){arena, 0}, first, end);
}

/* ---- prose ---- */

static const char *spell_whole(Speller speller, const InkContainer *container) {
    return spell(speller, container->content, ink_end(container));
}

static void spell_sequence(Speller speller, const InkContainer *sequence, GString *out) {
    const char *mark = "";
    for (const InkObject *object = sequence->content; object < ink_end(sequence); object++)
        if (object->kind == INK_SHUFFLE_INDEX)
            mark = "~";
        else if (object->kind == INK_OPERATOR && object->op == INK_OP_REMAINDER)
            mark = "&";
    g_string_append_printf(out, "{%s", mark);
    for (int32_t i = 0; i < sequence->named_count; i++)
        g_string_append_printf(out, "%s%s", i ? "|" : "", spell_whole(speller, sequence->named[i]));
    g_string_append_c(out, '}');
}

static void spell_nested(Speller speller, const InkObject *object, const char *condition,
                         GString *out) {
    const InkContainer *container = object->container;
    if (ink_is_sequence(container)) {
        spell_sequence(speller, container, out);
        return;
    }
    const InkContainer *arm = ink_arm_of(container);
    if (!arm) {
        g_string_append(out, spell_whole(speller, container));
        return;
    }
    if (object->index > 0 && ink_arm_of(object[-1].container))
        g_string_append_c(out, '|');
    else
        g_string_append_printf(out, "{%s:", condition);
    g_string_append(out, spell_whole(speller, arm));
    if (object + 1 == ink_end(object->parent) || !ink_arm_of(object[1].container))
        g_string_append_c(out, '}');
}

static const char *spell(Speller speller, InkObject *first, const InkObject *end) {
    if (++speller.depth > DEEPEST) return OMITTED;
    g_autoptr(GString) out = g_string_new("");
    const char *condition = "";
    for (InkTerm term = read_term(speller, first, end); term.first;
         term = read_term(speller, term.last + 1, end)) {
        /* A choice point prints its start text by a divert, the first thing in its string. */
        const InkContainer *start = term.first == first ? ink_start_text_of(first) : NULL;
        if (start && start->parent == first->parent && first->index == START_TEXT_INDEX)
            g_string_append(out, spell_whole(speller, start));
        if (term.kind == TERM_WORDS || term.kind == TERM_LINE_END) g_string_append(out, term.text);
        if (term.kind == TERM_VALUE) g_string_append_printf(out, "{%s}", term.code);
        if (term.kind == TERM_NESTED) spell_nested(speller, term.first, condition, out);
        condition = term.kind == TERM_CONDITION ? term.code : "";
    }
    return arena_strdup(speller.arena, out->str);
}

const char *ink_spell(Arena *arena, InkObject *first, const InkObject *end) {
    return spell((Speller){arena, 0}, first, end);
}
