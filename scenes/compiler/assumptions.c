/* Stand-ins for what only the real game's engine knows. Every read is counted, so that results can
 * say what they rest on. */
#include "scenes/compiler/compiler.h"

#define USUAL_TRAIT_SHARE 0.1

static void record(Compiler *c, Definition *assumption, const char *kind, const char *text) {
    Item item = item_here(c, assumption->name.place);
    item.id = assumption->name.text;
    item.kind = kind;
    item.text = text;
    item.scene = item.parent = -1;
    item.flags |= assumption->assumed ? 0 : ITEM_DEFAULT;
    assumption->assumption = builder_item(c->builder, ITEM_ASSUMPTION, item);
}

/* A trait is a field, so it takes no place among the names. */
static Definition *define_trait(Compiler *c, Name name) {
    Definition *assumption = ARENA_NEW(c->arena, Definition);
    *assumption = (Definition){.kind = NAME_ASSUMPTION, .name = name};
    Field *field = field_named(c, name);
    if (field_is_known(field))
        diagnose_error(c->diagnostics, name.place, "\"%s\" is already a field", name.text);
    return field->assumption = assumption;
}

void declare_assumptions(Compiler *c) {
    static const char *const pers[] = {"game", "turn", "read"};
    for (const AssumptionEntry *entry = c->manifest->assumptions; entry; entry = entry->next) {
        Name name = name_from(c, entry->name);
        const Snippet *given = entry->trait.text    ? &entry->trait
                               : entry->chance.text ? &entry->chance
                                                    : &entry->value;
        Definition *assumption = entry->trait.text
                                     ? define_trait(c, name)
                                     : define(c, NAME_ASSUMPTION, name, "an assumption");
        assumption->assumed = entry;
        assumption->formula = formula_new(c, name, given);
        assumption->slot = builder_slots(c->builder, 1);
        record(c, assumption, entry->trait.text ? "trait" : pers[entry->per],
               entry->chance.text ? arena_printf(c->arena, "chance %s", given->text) : given->text);
    }
}

static void report_default(Compiler *c, Name name, const char *message) {
    if (c->options->strict)
        diagnose_error(c->diagnostics, name.place, "%s", message);
    else
        diagnose_warning(c->diagnostics, name.place, "%s", message);
}

Definition *assume_function(Compiler *c, Name name) {
    Definition *assumption = define(c, NAME_ASSUMPTION, name, "an assumption");
    assumption->slot = zero(c);
    record(c, assumption, "game", "0");
    report_default(c, name,
                   arena_printf(c->arena, "nothing defines the function \"%s\"%s", name.text,
                                c->options->strict ? "" : ", so it is assumed to give 0"));
    diagnose_hint(c->diagnostics,
                  "give it a value under assumptions, or define it under functions");
    return assumption;
}

void assume_trait(Compiler *c, Name trait) {
    const char *meant = nearest_field(c, trait.text);
    record(c, define_trait(c, trait), "trait", G_STRINGIFY(USUAL_TRAIT_SHARE));
    report_default(c, trait,
                   arena_printf(c->arena, "nothing deals out the trait \"%s\"%s", trait.text,
                                c->options->strict ? "" : ", so it is assumed for one in ten"));
    diagnose_hint(c->diagnostics, "set its share under assumptions, as in %s: {trait: 0.2}",
                  trait.text);
    diagnose_suggest(c->diagnostics, meant);
}

static void count_read(Compiler *c, const Definition *assumption) {
    if (c->uncounted) return;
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

Slot lower_assumption(Compiler *c, Definition *assumption, Place use) {
    if (!assumption->ready) {
        diagnose_error(c->diagnostics, use, "\"%s\" has no value yet", assumption->name.text);
        diagnose_hint(c->diagnostics, "assumptions are drawn in order: first those for the game, "
                                      "then those for the turn");
    }
    count_read(c, assumption);
    bool afresh = assumption->assumed && assumption->assumed->per == ASSUME_PER_READ;
    return afresh ? lower_given(c, assumption, use) : assumption->slot;
}

Slot lower_assumed_trait(Compiler *c, Definition *assumption, Slot owner, Place use) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    count_read(c, assumption);
    /* Few enough bits that the constant is a number. */
    Slot name = builder_constant(builder, (Value){.bits = mix_name(assumption->name.key) >> 12});
    Slot lot = builder_operate(builder, OP_LOT, owner, name, mark);
    Slot share = assumption->assumed ? lower_given(c, assumption, use)
                                     : builder_number(builder, USUAL_TRAIT_SHARE);
    return builder_operate(builder, OP_LESS, lot, share, mark);
}

void lower_assumptions_due(Compiler *c, AssumePer per) {
    for (guint i = 0; i < c->definitions->len; i++) {
        Definition *assumption = c->definitions->pdata[i];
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
    for (guint i = 0; i < c->definitions->len; i++) {
        Definition *assumption = c->definitions->pdata[i];
        if (assumption->assumed) assumption->ready = assumption->assumed->per == ASSUME_PER_READ;
    }
    lower_assumptions_due(c, ASSUME_PER_GAME);
    lower_assumptions_due(c, ASSUME_PER_TURN);
}
