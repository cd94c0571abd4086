/* Declares and lowers assumptions, which stand in for what only the real game's engine knows. Each
 * is drawn once a game, once a turn or at every read. Every read is counted, so that results can
 * say which assumptions they rest on. */
#include "scenes/compiler/assumptions.h"

#include "model/limits.h"
#include "model/util/text.h"
#include "scenes/check/assumption_use/trace.h"
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/declare.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/misspellings.h"

#include <string.h>

#define USUAL_TRAIT_SHARE "0.1"

/* A trait is a field, so it takes no place among the names. */
static Definition *define_trait(Compiler *c, Name name) {
    Definition *assumption = ARENA_NEW(c->arena, Definition);
    *assumption = (Definition){.kind = NAME_ASSUMPTION, .name = name};
    Field *field = declare_field(c, name);
    if (field_is_known(field))
        diagnose_error(c->diagnostics, name.place, "\"%s\" is already a field", name.text);
    return field->assumption = assumption;
}

/* LOW..HIGH, between numbers. It gives whole ones unless either end has a decimal point. */
static const Snippet *spell_range(Compiler *c, const Snippet *given) {
    if (!strstr(given->text, "..")) return given;
    g_auto(GStrv) ends = g_regex_split_simple(
        "^(-?[0-9]+(?:\\.[0-9]+)?) *\\.\\. *(-?[0-9]+(?:\\.[0-9]+)?)$", given->text, 0, 0);
    if (g_strv_length(ends) < 3) return given;
    if (g_ascii_strtod(ends[1], NULL) > g_ascii_strtod(ends[2], NULL))
        diagnose_error(c->diagnostics, given->place, "this range runs backwards");
    bool whole = !strchr(ends[1], '.') && !strchr(ends[2], '.');
    Snippet *spelt = ARENA_NEW(c->arena, Snippet);
    *spelt =
        (Snippet){arena_printf(c->arena, whole ? "Floor(Between(%s, %s + 1))" : "Between(%s, %s)",
                               ends[1], ends[2]),
                  given->place};
    return spelt;
}

static void give_value(Compiler *c, Definition *assumption, const AssumptionEntry *entry) {
    static const char *const pers[] = {"game", "turn", "read"};
    const Snippet *given = entry->trait.text    ? &entry->trait
                           : entry->chance.text ? &entry->chance
                                                : &entry->value;
    if (entry->origin == ASSUMED_BY_DEFAULT && !entry->value.text &&
        c->manifest->default_chance.text)
        given = &c->manifest->default_chance;
    g_assert(given->text);
    assumption->assumed = entry;
    assumption->formula = declare_formula(c, assumption->name, spell_range(c, given));
    assumption->slot = builder_slots(c->builder, 1);
    Item item = compiler_item(c, assumption->name.place);
    item.id = assumption->name.text;
    item.kind = entry->trait.text                   ? "trait"
                : entry->origin == ASSUMED_IN_ORDER ? "order"
                                                    : pers[entry->per];
    item.text =
        entry->chance.text ? arena_printf(c->arena, CHANCE_PREFIX "%s", given->text) : given->text;
    item.scene = item.parent = -1;
    item.flags |= entry->origin == ASSUMED_BY_DEFAULT ? ITEM_DEFAULT : 0;
    assumption->assumption = builder_item(c->builder, ITEM_ASSUMPTION, item);
    if (c->symbols.assumptions->len == LIMIT_ASSUMPTIONS)
        diagnose_error(c->diagnostics, assumption->name.place,
                       "a game can have at most %d assumptions", LIMIT_ASSUMPTIONS);
    g_ptr_array_add(c->symbols.assumptions, assumption);
}

void declare_assumptions(Compiler *c) {
    for (const AssumptionEntry *entry = c->manifest->assumptions; entry; entry = entry->next) {
        Name name = compiler_name(c, entry->name);
        give_value(c,
                   entry->trait.text ? define_trait(c, name)
                                     : declare_name(c, NAME_ASSUMPTION, name, "an assumption"),
                   entry);
    }
}

static AssumptionEntry *default_entry(Compiler *c, Name name) {
    AssumptionEntry *entry = ARENA_NEW(c->arena, AssumptionEntry);
    *entry = (AssumptionEntry){.name = {name.text, name.place}, .origin = ASSUMED_BY_DEFAULT};
    return entry;
}

static void report_default(Compiler *c, Name name, const char *message) {
    if (c->options->strict)
        diagnose_error(c->diagnostics, name.place, "%s", message);
    else
        diagnose_warning(c->diagnostics, name.place, "%s", message);
}

Definition *assumptions_add_function(Compiler *c, Name name) {
    Definition *assumption = declare_name(c, NAME_ASSUMPTION, name, "an assumption");
    AssumptionEntry *entry = default_entry(c, name);
    bool is_test = c->manifest->default_chance.text;
    *(is_test ? &entry->chance : &entry->value) = (Snippet){"0", name.place};
    give_value(c, assumption, entry);
    report_default(
        c, name,
        arena_printf(c->arena, "nothing defines the function \"%s\"%s", name.text,
                     c->options->strict || is_test ? "" : ", so it is assumed to give 0"));
    diagnose_hint(c->diagnostics,
                  "give it a value under assumptions, or define it under functions");
    return assumption;
}

void assumptions_add_trait(Compiler *c, Name trait) {
    const char *meant = misspellings_nearest_field(c, trait.text);
    AssumptionEntry *entry = default_entry(c, trait);
    entry->trait = (Snippet){USUAL_TRAIT_SHARE, trait.place};
    give_value(c, define_trait(c, trait), entry);
    report_default(c, trait,
                   arena_printf(c->arena, "nothing deals out the trait \"%s\"%s", trait.text,
                                c->options->strict || c->manifest->default_chance.text
                                    ? ""
                                    : ", so it is assumed for one in ten"));
    diagnose_hint(c->diagnostics, "set its share under assumptions, as in %s: {trait: 0.2}",
                  trait.text);
    diagnose_suggest(c->diagnostics, meant);
}

static void count_read(Compiler *c, Definition *assumption) {
    assumption->read = true;
    if (c->at.uncounted) return;
    builder_emit(c->builder, OP_COUNT,
                 builder_counter(c->builder, ITEM_ASSUMPTION, assumption->assumption), 0, 0);
}

static Slot lower_given(Compiler *c, const Definition *assumption, Place use) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Slot value = lower_pure_formula(c, assumption->formula, use, (Scope){0}, "an assumption");
    Value known;
    if (!assumption->assumed->value.text && builder_known(builder, value, &known) &&
        !(known.number >= 0 && known.number <= 1))
        diagnose_error(c->diagnostics, assumption->name.place, "a %s must be from 0 to 1",
                       assumption->assumed->chance.text ? "chance" : "trait's share");
    return assumption->assumed->chance.text ? lower_chance(c, value, mark) : value;
}

/* The value passes through the assumption's slot, so that its effects can be traced. */
static Slot lower_afresh(Compiler *c, const Definition *assumption, Place use) {
    guint mark = builder_mark(c->builder);
    builder_emit(c->builder, OP_MOVE, assumption->slot, lower_given(c, assumption, use), 0);
    return builder_operate(c->builder, OP_MOVE, assumption->slot, 0, mark);
}

Slot lower_assumption(Compiler *c, Definition *assumption, Place use) {
    if (!assumption->ready) {
        diagnose_error(c->diagnostics, use, "\"%s\" has no value yet", assumption->name.text);
        diagnose_hint(c->diagnostics, "assumptions are drawn in order: first those for the game, "
                                      "then those for the turn");
    }
    count_read(c, assumption);
    return assumption->assumed->per == ASSUME_PER_READ ? lower_afresh(c, assumption, use)
                                                       : assumption->slot;
}

Slot lower_assumed_trait(Compiler *c, Definition *assumption, Slot owner, Place use) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    count_read(c, assumption);
    /* The constant keeps few enough bits to be a valid number. */
    Slot name = builder_constant(builder, (Value){.bits = mix_name(assumption->name.key) >> 12});
    Slot lot = builder_operate(builder, OP_LOT, owner, name, mark);
    Slot share = lower_afresh(c, assumption, use);
    return builder_operate(builder, OP_LESS, lot, share, mark);
}

void lower_assumptions_due(Compiler *c, AssumePer per) {
    for (guint i = 0; i < c->symbols.definitions->len; i++) {
        Definition *assumption = c->symbols.definitions->pdata[i];
        if (!assumption->assumed || assumption->assumed->per != per) continue;
        guint mark = builder_mark(c->builder);
        lower_key(c, assumption->name.key);
        builder_move(c->builder, assumption->slot,
                     lower_given(c, assumption, assumption->name.place), mark);
        builder_release(c->builder, mark);
        assumption->ready = true;
    }
}

void lower_first_assumptions(Compiler *c) {
    for (guint i = 0; i < c->symbols.definitions->len; i++) {
        Definition *assumption = c->symbols.definitions->pdata[i];
        if (assumption->assumed) assumption->ready = assumption->assumed->per == ASSUME_PER_READ;
    }
    lower_assumptions_due(c, ASSUME_PER_GAME);
    lower_assumptions_due(c, ASSUME_PER_TURN);
}

static bool is_left_out(const Definition *assumption) {
    return assumption->assumed->origin == ASSUMED_BY_DEFAULT && assumption->read;
}

static void report_unused(Compiler *c, Name name) {
    Spelling spelling = spelling_of(name.text);
    bool suggests = c->suggestions_left-- > 0;
    for (guint i = 0; suggests && i < c->symbols.assumptions->len; i++) {
        const Definition *other = c->symbols.assumptions->pdata[i];
        if (is_left_out(other)) spelling_offer(&spelling, other->name.text);
    }
    bool is_option = sources_at(c->sources, name.place.file)->kind == SOURCE_ARGUMENT;
    (is_option ? diagnose_error : diagnose_warning)(
        c->diagnostics, name.place, "nothing reads the assumption \"%s\"", name.text);
    diagnose_suggest(c->diagnostics, spelling.best);
}

void assumptions_report(Compiler *c) {
    const Definition *first = NULL;
    int left_out = 0;
    bool all_was_read = !c->diagnostics->errors;
    for (guint i = 0; i < c->symbols.assumptions->len; i++) {
        const Definition *assumption = c->symbols.assumptions->pdata[i];
        const AssumptionEntry *entry = assumption->assumed;
        if (entry->is_declared && is_left_out(assumption) && !left_out++) first = assumption;
        if (all_was_read && !entry->is_declared && !assumption->read &&
            entry->origin != ASSUMED_AS_POINT && entry->origin != ASSUMED_BY_DEFAULT &&
            !compiler_in_world(c, assumption->name.place))
            report_unused(c, assumption->name);
    }
    if (!first) return;
    const char *rest = left_out > 1 ? arena_printf(c->arena, " and %d more", left_out - 1) : "";
    report_default(
        c, first->name,
        arena_printf(c->arena,
                     "only the game's engine knows \"%s\"%s, and the manifest gives no value%s",
                     first->name.text, rest, c->options->strict ? "" : ", so sagasim guesses"));
    diagnose_hint(c->diagnostics,
                  "\"sagasim check GAME --assumptions\" prints lines to paste into game.yaml");
}

static void note_scratch(int32_t *uses, const ScratchSlots *scratch) {
    for (guint i = 0; i < scratch->slots->len; i++)
        uses[g_array_index(scratch->slots, Slot, i)] = USE_SCRATCH;
}

int32_t *assumptions_slot_uses(const Compiler *c) {
    const Builder *builder = c->builder;
    bool any = false;
    for (guint i = 0; i < c->symbols.assumptions->len; i++)
        any |= ((const Definition *)c->symbols.assumptions->pdata[i])->read;
    if (!any || builder->narrating || c->diagnostics->errors) return NULL;
    int32_t *uses = g_new(int32_t, builder->slots->len);
    for (guint i = 0; i < builder->slots->len; i++) uses[i] = USE_VARIABLE;
    note_scratch(uses, &builder->script_scratch);
    note_scratch(uses, &builder->routine_scratch);
    uses[c->test_result] = USE_BRIEF;
    for (guint i = 0; i < c->symbols.assumptions->len; i++) {
        const Definition *assumption = c->symbols.assumptions->pdata[i];
        uses[assumption->slot] = assumption->assumption;
    }
    return uses;
}
