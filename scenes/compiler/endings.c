/* Lowers the end of a game, and the manifest's `endings`. Entering a named scene writes its number
 * to one slot, and each end branches on that slot. These are ordinary instructions, so proofs,
 * searches and forks need to know nothing of them. */
#include "scenes/compiler/endings.h"

#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/debug_info.h"
#include "scenes/compiler/schedule.h"

void endings_declare(Compiler *c) {
    if (!c->manifest->endings) return;
    Catalog *catalog = c->builder->program->catalog;
    size_t scenes = (size_t)catalog_count(catalog, ITEM_SCENE);
    c->ending_numbers = arena_alloc(c->arena, (scenes + 1) * sizeof(int32_t));
    c->last_ending = builder_slot(c->builder, value_number(0));
    debug_info_name(c, c->last_ending, "the last ending entered");
    for (const Word *name = c->manifest->endings; name; name = name->next) {
        const ScriptInfo *script = schedule_script(c, name->word);
        if (!script) continue;
        const char *id = catalog_item(catalog, ITEM_SCENE, script->index)->id;
        c->ending_numbers[script->index] = builder_ending(c->builder, id) + 1;
    }
    catalog->named_endings = (int32_t)catalog->endings->len;
}

void endings_note_entry(Compiler *c, int32_t script) {
    if (!c->ending_numbers || !c->ending_numbers[script]) return;
    builder_emit(c->builder, OP_MOVE, c->last_ending,
                 builder_number(c->builder, c->ending_numbers[script]), 0);
}

static void end_with(Compiler *c, int32_t ending) {
    note_link(c, LINK_ENDING, ending);
    builder_emit(c->builder, OP_END, ending, 0, 0);
}

/* Play goes on past this only if it has entered none of them. */
static void end_if_named(Compiler *c) {
    Builder *builder = c->builder;
    for (int32_t ending = 0; ending < builder->program->catalog->named_endings; ending++) {
        Label other = {0};
        builder_jump(builder, OP_UNLESS_EQUAL, c->last_ending, builder_number(builder, ending + 1),
                     &other);
        end_with(c, ending);
        builder_bind(builder, &other);
    }
}

void endings_end_game(Compiler *c, const char *name) {
    end_if_named(c);
    end_with(c, builder_ending(c->builder, name));
}

void endings_end_incidentally(Compiler *c, const char *name) {
    end_if_named(c);
    end_with(c, builder_incidental_ending(c->builder, name));
}

void endings_before_turn(Compiler *c) {
    Builder *builder = c->builder;
    if (!builder->program->catalog->named_endings) return;
    guint mark = builder_mark(builder);
    Slot is_out = builder_scratch(builder);
    Label goes_on = {0};
    compiler_set_place(c, c->manifest->endings->word.place);
    builder_emit(builder, OP_OUT_OF_TURNS, is_out, 0, 0);
    builder_jump(builder, OP_UNLESS, is_out, 0, &goes_on);
    builder_release(builder, mark);
    end_if_named(c);
    builder_bind(builder, &goes_on);
}
