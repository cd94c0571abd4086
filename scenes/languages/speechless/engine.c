/* Calls and names that only the game's engine could answer. Each is known by its printed form, and
 * is an assumption until a script assigns it. */
#include "scenes/languages/speechless/translate.h"

#include <math.h>
#include <string.h>

enum { USUAL_RANGE = 100 }; /* percentages are the commonest numbers that scripts ask for */

bool engine_only_shows(const char *function) {
    static const char *const shown[] = {
        "status",    "location",        "direction",   "move-to",        "move",
        "walk",      "follow",          "lead",        "stop-following", "ensure-nearby",
        "animation", "start-animation", "music-state", "override-music", NULL};
    return g_strv_contains(shown, function);
}

Expr *spess_assume_test(Spess *s, const char *name, Place place) {
    return ast_assumption(s->ast, name, "Chance(0.5)", ASSUME_PER_GAME, place);
}

static Expr *spess_assume_number(Spess *s, const char *name, Place place) {
    double largest = spess_usage(s, "engine", name)->largest;
    g_autofree char *range =
        g_strdup_printf("0..%.0f", largest <= USUAL_RANGE ? USUAL_RANGE : 2 * largest - 1);
    return ast_assumption(s->ast, name, range, ASSUME_PER_GAME, place);
}

bool engine_is_guessed(const Spess *s, const char *name) {
    g_autofree char *key = assumption_key(name);
    const AssumptionEntry *entry = g_hash_table_lookup(s->ast->assumption_names, key);
    return !entry || entry->origin == ASSUMED_BY_DEFAULT;
}

static bool is_current(const Form *form) {
    return form_is_symbol(form, "quest") || form_is_symbol(form, "task") ||
           form_is_symbol(form, "interaction");
}

/* The x of 'x, (unit 'x) or `player`; else NULL. */
static const char *unit_in(const Form *form) {
    if (g_str_equal(form_head(form), "unit")) form = form_item(form, 1);
    const Form *name = form_unquoted(form);
    return name && name->kind != FORM_LIST &&
                   (name != form || name->kind != FORM_SYMBOL || form_is_symbol(name, "player"))
               ? name->text
               : NULL;
}

static bool is_nametag(const Form *form) {
    return g_str_equal(form_head(form), "nametag") && unit_in(form_item(form, 1));
}

static const char *name_of(Spess *s, const Form *form) {
    Arena *arena = s->ast->arena;
    if (form_is_symbol(form, "all-complete") && s->scope->quest && s->scope->task)
        return arena_printf(arena, "(all-complete '%s '%s)", s->scope->quest, s->scope->task);
    if (form->kind != FORM_LIST) return form->text;
    if (is_nametag(form)) return arena_printf(arena, "(nametag '%s)", unit_in(form_item(form, 1)));
    g_autoptr(GString) name = g_string_new("(");
    g_string_append(name, form_head(form));
    for (const Form *item = form->items->next; item; item = item->next)
        g_string_append_printf(name, " %s",
                               is_current(item) ? spess_thing(s, item) : form_printed(item, arena));
    return arena_printf(arena, "%s)", name->str);
}

/* A function that is ever given a number is a table of variables: (trust 'jack) is trust.jack. */
static const char *cell_of(Spess *s, const Form *form) {
    if (form->kind != FORM_LIST || !spess_usage(s, "function", form_head(form))->number)
        return NULL;
    Arena *arena = s->ast->arena;
    const char *name = form_head(form);
    for (const Form *item = form->items->next; item; item = item->next)
        name = arena_printf(arena, "%s.%s", name,
                            unit_in(item)      ? unit_in(item)
                            : is_current(item) ? spess_thing(s, item)
                                               : form_printed(item, arena));
    return name;
}

static bool can_vary(Spess *s, const Form *form) {
    const char *head = form_head(form);
    if (form->kind == FORM_SYMBOL) return spess_is_variable(s, form->text);
    if (g_str_equal(head, "var") || g_str_equal(head, "item-count")) return true;
    for (const Form *item = form_item(form, 1); item && !g_str_equal(head, "quote");
         item = item->next)
        if (can_vary(s, item)) return true;
    return false;
}

static void report_varying(Spess *s, const Form *form) {
    if (form->kind == FORM_LIST && can_vary(s, form))
        diagnose_warning(s->ast->diagnostics, form->place,
                         "this call stands for one value, whatever its arguments come to");
}

static void note_choice(Usage *usage, Term constant, Arena *arena) {
    const Expr *value = constant.value;
    const char *spelt = value->kind == EXPR_SYMBOL
                            ? arena_printf(arena, "'%s", value->name.text)
                            : arena_printf(arena, "\"%s\"", value->prose->source);
    /* OSL's strings cannot hold these as they are. */
    if (value->kind == EXPR_STRING && strpbrk(value->prose->source, "\"<\\\n")) return;
    if (!usage->choices) usage->choices = g_ptr_array_new();
    if (!g_ptr_array_find_with_equal_func(usage->choices, spelt, g_str_equal, NULL))
        g_ptr_array_add(usage->choices, (gpointer)spelt);
}

void engine_compare(Spess *s, const Form *form, const Form *constant) {
    Term term = term_constant(s, constant);
    if (!term.value || term_constant(s, form).value) return;
    const char *head = form_head(form);
    const Form *first = form_item(form, 1);
    if (g_str_equal(head, "+")) {
        for (; first; first = first->next) engine_compare(s, first, constant);
        return;
    }
    Usage *usage = first && g_str_equal(head, "item-count")
                       ? spess_usage(s, "item", form_unquoted(first)->text)
                       : spess_usage(s, "engine", name_of(s, form));
    usage->number |= term.type == TERM_NUMBER;
    usage->tested |= term.type == TERM_TEST;
    if (term.type == TERM_NUMBER) usage->largest = MAX(usage->largest, ceil(term.value->number));
    if (term.type == TERM_TEXT) note_choice(usage, term, s->ast->arena);
}

/* Writes an expression that picks evenly among `count` choices from `first` on. The index past the
 * last choice stands for 'other. */
static void spell_choice(const GPtrArray *choices, guint first, guint count, GString *out) {
    if (count == 1) {
        g_string_append(out, choices && first < choices->len ? choices->pdata[first] : "'other");
        return;
    }
    guint half = count / 2;
    g_string_append_printf(out, "If(d%u <= %u, ", count, half);
    spell_choice(choices, first, half, out);
    g_string_append(out, ", ");
    spell_choice(choices, first + half, count - half, out);
    g_string_append_c(out, ')');
}

static Term assumed(Spess *s, const Form *form, const char *name, const Usage *usage) {
    const char *head = form->kind == FORM_LIST ? form_head(form) : form->text;
    if (usage->choices || is_nametag(form)) {
        g_autoptr(GString) usual = g_string_new(NULL);
        spell_choice(usage->choices, 0, usage->choices ? usage->choices->len + 1 : 1, usual);
        Expr *value = ast_assumption(s->ast, name, usual->str, ASSUME_PER_GAME, form->place);
        return (Term){TERM_TEXT, value, value};
    }
    if (!usage->number && (usage->tested || g_str_has_suffix(head, "-p")))
        return term_test(spess_assume_test(s, name, form->place));
    return term_number(s, spess_assume_number(s, name, form->place));
}

/* Words decide nothing, so they need no assumption: the form stands for what it would print. */
static Term stand_in(Spess *s, const Form *form) {
    Arena *arena = s->ast->arena;
    return term_string(s,
                       is_nametag(form) ? unit_in(form_item(form, 1))
                                        : arena_printf(arena, "{%s}", form_printed(form, arena)),
                       form->place);
}

/* Without quest files, a text that asks for other quests' names must be shared between them. */
static bool is_own_name(Spess *s, const Form *form, const Usage *usage) {
    if (!s->scope->quest || !g_str_equal(form_head(form), "name") ||
        !form_is_symbol(form_item(form, 1), "quest"))
        return false;
    Usage own = {0};
    note_choice(&own, term_symbol(s, s->scope->quest, form->place), s->ast->arena);
    g_autoptr(GPtrArray) spelt = own.choices;
    return s->host.form || !usage->choices ||
           (spelt &&
            g_ptr_array_find_with_equal_func(usage->choices, spelt->pdata[0], g_str_equal, NULL));
}

Term engine_read(Spess *s, const Form *form, Want want) {
    Place place = form->place;
    const char *cell = cell_of(s, form), *name = name_of(s, form);
    if (cell || want != WANT_WORDS) report_varying(s, form);
    if (cell) return term_number(s, spess_read(s, cell, place).value);
    if (is_current(form) || form_is_symbol(form, "player")) return term_symbol(s, name, place);
    Usage *usage = spess_usage(s, "engine", name);
    usage->read = true;
    usage->number |= want == WANT_NUMBER;
    usage->tested |= want == WANT_TEST;
    if (is_own_name(s, form, usage)) return term_symbol(s, s->scope->quest, place);
    bool is_shown_only = want == WANT_WORDS && (!usage->number || usage->choices);
    Term term = is_shown_only ? stand_in(s, form) : assumed(s, form, name, usage);
    if (form->kind == FORM_SYMBOL && !form_is_symbol(form, "all-complete") &&
        engine_is_guessed(s, name))
        spess_report_undeclared(s, name, "its value is a guess", place);
    if (!usage->written) return term;
    Expr *assigned = spess_exists(s, name, place);
    Term record = spess_read(s, name, place);
    return assigned ? term_either(s, assigned, record, term) : record;
}

bool engine_is_assigned(Spess *s, const Form *form) {
    return cell_of(s, form) || spess_usage(s, "engine", name_of(s, form))->written;
}

bool engine_is_idle(Spess *s, const Form *place) {
    return engine_only_shows(form_head(place)) &&
           !spess_usage(s, "engine", name_of(s, place))->read;
}

void engine_write(Spess *s, const Form *place, Term term, StmtList *out) {
    const char *head = form_head(place);
    if (form_is_evaluated(place) || !*head) {
        diagnose_error(s->ast->diagnostics, place->place, "this cannot be assigned");
        diagnose_hint(s->ast->diagnostics, "a variable is written (var 'name)");
        return;
    }
    report_varying(s, place);
    if (s->surveying && term.type == TERM_NUMBER && !engine_only_shows(head))
        spess_usage(s, "function", head)->number = true;
    const char *cell = cell_of(s, place), *name = name_of(s, place);
    if (cell) {
        spess_write(s, cell, (Term){TERM_NUMBER, term.value, term.value}, place->place, out);
        return;
    }
    Usage *usage = spess_usage(s, "engine", name);
    usage->written = true;
    if (usage->read) spess_write(s, name, term, place->place, out);
}

void engine_report_skipped(Spess *s, const Form *form) {
    const char *head = form_head(form);
    Usage *usage = spess_usage(s, "function", head);
    if (s->surveying || usage->warned) return;
    usage->warned = true;
    diagnose_warning(s->ast->diagnostics, form->place,
                     "what \"%s\" does is not modelled, so it changes nothing here", head);
    diagnose_suggest(s->ast->diagnostics, operator_nearest(head));
}

void engine_do(Spess *s, const Form *form, StmtList *out) {
    const char *head = form_head(form);
    if (engine_only_shows(head)) {
        for (const Form *item = form->items->next; item; item = item->next)
            if (form_has_effects(item)) spess_term(s, item, WANT_NOTHING, out);
    } else if (!g_str_equal(head, "clear-pending-interactions")) {
        engine_report_skipped(s, form);
    }
    tree_command(s->ast, out, form_printed(form, s->ast->arena), form->place);
}
