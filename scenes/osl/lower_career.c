/* What looks beyond one game: the values that a career carries over, and --given. */
#include "scenes/osl/compiler.h"

#include "model/text.h"

/* 0, with an error, unless it names a variable or a field of something that is always there. */
static Slot carried_slot(Compiler *c, const Expr *target) {
    const Definition *named = target->kind == EXPR_NAME ? find_name(c, target->name) : NULL;
    if (named && named->kind == NAME_VARIABLE) return named->slot;
    Field *field = target->kind == EXPR_PROPERTY ? find_field(c, target->name.key) : NULL;
    if (field && (field->assigned || field->started || field->declared)) {
        guint mark = builder_mark(c->builder);
        Slot slot = fixed_field(c, lower_owner(c, target), field);
        builder_release(c->builder, mark);
        if (slot) return slot;
    }
    diagnose_error(c->diagnostics, target->place, "the game has no variable \"%.*s\" to carry over",
                   target->source_length, target->source);
    if (target->kind == EXPR_NAME && !named)
        diagnose_suggest(c->diagnostics, nearest_name(c, target->name.text, false));
    if (target->kind == EXPR_PROPERTY)
        diagnose_suggest(c->diagnostics, nearest_field(c, target->name.text));
    return 0;
}

void lower_carried(Compiler *c) {
    for (const Word *word = c->manifest->carry; word; word = word->next) {
        const Expr *target = parsed(c, &word->word);
        Slot slot = target ? carried_slot(c, target) : 0;
        if (!slot) continue;
        place_code(c, target->place);
        builder_emit(c->builder, OP_INHERIT, slot, 0, 0);
        c->builder->program->carries_over = true;
    }
}

void lower_given_condition(Compiler *c) {
    const Expr *given = parsed(c, &c->manifest->given);
    if (!given) return;
    /* A slip in a name would quietly count no game, or every game. */
    guint said = c->diagnostics->list->len;
    Aside aside = aside_begin(c, "--given", false);
    c->game_is_over = true;
    c->builder->program->given = aside_end(c, &aside, lower_value(c, given));
    c->game_is_over = false;
    diagnostics_harden(c->diagnostics, said, given->place.file);
}

Slot lower_ending(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    const GPtrArray *endings = c->builder->program->catalog->endings;
    const char *name = literal_string(c, call->arguments);
    if (!c->game_is_over || !name) {
        diagnose_error(
            c->diagnostics, call->place,
            name ? "only a finished game has an ending, so this belongs in --given or greedy"
                 : "an ending's name is a plain string, as in Ending(\"Starved\")");
        return zero(c);
    }
    g_autofree char *wanted = text_fold(name);
    Spelling spelling = spelling_of(name);
    guint mark = builder_mark(c->builder);
    Slot found = 0;
    for (guint i = 0; i < endings->len; i++) {
        g_autofree char *folded = text_fold(endings->pdata[i]);
        spelling_offer(&spelling, endings->pdata[i]);
        if (!g_str_equal(folded, wanted)) continue;
        Slot ended = builder_operate(c->builder, OP_ENDED, (int32_t)i, 0, builder_mark(c->builder));
        found = found ? builder_operate(c->builder, OP_MAX, found, ended, mark) : ended;
    }
    if (found) return found;
    if (g_str_equal(wanted, "time")) return builder_operate(c->builder, OP_ENDED, -1, 0, mark);
    diagnose_error(c->diagnostics, call->arguments->place, "the game has no ending named \"%s\"",
                   name);
    diagnose_suggest(c->diagnostics, spelling.best);
    return zero(c);
}
