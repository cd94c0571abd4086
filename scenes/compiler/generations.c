/* Lowers the manifest's `generation`. The expression is compiled once, and each place where a
 * script ends gets an instruction that looks for a change in it. */
#include "scenes/compiler/generations.h"

#include "scenes/compiler/debug_info.h"
#include "scenes/compiler/declare.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/names.h"

static void declare_number(Compiler *c, Slot slot) {
    Name name = compiler_name(c, (Snippet){"generation", NOWHERE});
    if (g_hash_table_contains(c->symbols.names, name.key) ||
        g_hash_table_contains(c->symbols.declared, name.key) || names_find_script(c, name, NULL))
        return;
    declare_name(c, NAME_READ_ONLY, name, "a built-in name")->slot = slot;
    debug_info_name(c, slot, "generation");
}

static void lower_expression(Compiler *c, const Expr *expr, GenerationCode *code) {
    Builder *builder = c->builder;
    PureRoutine pure = pure_routine_begin(c, "the expression for a generation", false);
    Slot value = lower_value(c, expr);
    bool rolls = false;
    for (int32_t at = pure.routine.address; at < builder_here(builder); at++)
        rolls |= op_has(builder_at(builder, at)->op, ROLLS);
    if (rolls) {
        diagnose_error(c->diagnostics, expr->place, "a generation cannot go by dice");
        diagnose_hint(c->diagnostics, "roll in a script, and name the variable that it changes");
    }
    if (builder_here(builder) > pure.routine.address) {
        code->routine = pure_routine_end(c, &pure, value);
        code->slot = compiler_zero(c);
        return;
    }
    pure_routine_drop(c, &pure);
    code->slot = value;
}

void generations_declare(Compiler *c) {
    Program *program = c->builder->program;
    const Snippet *written = &c->manifest->generation;
    const Expr *expr = resolve_snippet(c, written);
    if (!expr) return;
    GenerationCode *code = &program->generation;
    program->catalog->generation = arena_strdup(program->catalog->arena, written->text);
    code->routine = NO_ROUTINE;
    c->generation_number = builder_slot(c->builder, value_number(1));
    c->generation_value = builder_slots(c->builder, 1);
    lower_expression(c, expr, code);
    declare_number(c, c->generation_number);
}

static void emit_check(Compiler *c, bool is_kept) {
    Builder *builder = c->builder;
    if (!builder->program->catalog->generation) return;
    /* A fault in the expression is reported at the manifest's line. */
    Place place = c->manifest->generation.place;
    CodePlace site = builder->site;
    if (builder->program->generation.routine != NO_ROUTINE)
        builder->site = (CodePlace){place.file < 0 ? "" : c->files[place.file], .line = place.line};
    set_d(builder_emit(builder, OP_GENERATION, c->generation_number, c->generation_value,
                       builder->program->generation.slot),
          is_kept);
    builder->site = site;
}

void generations_check(Compiler *c) { emit_check(c, false); }

void generations_note_start(Compiler *c) { emit_check(c, true); }

void generations_settle_cards(Compiler *c) {
    Program *program = c->builder->program;
    g_autoptr(GArray) cards = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (guint i = 0; i < c->symbols.scripts->len; i++) {
        const ScriptInfo *script = c->symbols.scripts->pdata[i];
        Stated stated = script->entry ? script->entry->repeats : UNSTATED;
        if (stated ? stated != STATED_EACH_GENERATION : !script->tree->once_a_generation) continue;
        if (!program->catalog->generation) {
            diagnose_error(c->diagnostics,
                           stated ? script->entry->name.place : script->tree->name.place,
                           "\"%s\" comes once a generation, but the game has no generations",
                           script->tree->name.text);
            diagnose_hint(c->diagnostics, "say in game.yaml what begins one: generation: .reign");
        }
        int32_t flags = catalog_item(program->catalog, ITEM_SCENE, script->index)->flags;
        if (c->diagnostics->errors || !(flags & ITEM_IN_DECK)) continue;
        int32_t card = script->index + 1;
        program->deck.rules[card].cooldown = NEVER;
        g_array_append_val(cards, card);
    }
    program->generation.card_count = (int32_t)cards->len;
    program->generation.cards = program_keep(program, cards);
}
