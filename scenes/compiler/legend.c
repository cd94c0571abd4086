/* The legend of a program that is compiled for explaining. */
#include "scenes/compiler/compiler.h"

void legend_begin(Compiler *c) {
    c->param_uses = g_array_new(FALSE, FALSE, sizeof(ParamUse));
    c->builder->keeps_tests = true;
}

static void note_line(Compiler *c, const Definition *param, Place place) {
    if (place.file < 0) return;
    bool weighs = c->script && g_strcmp0(c->pure_in, "a weight") == 0;
    ParamUse use = {arena_strdup(c->builder->program->catalog->arena, param->name.text),
                    c->files[place.file], place.line, weighs ? c->script->index : -1};
    g_array_append_val(c->param_uses, use);
}

void legend_note_read(Compiler *c, const Definition *read) {
    if (!c->param_uses || !read->is_param) return;
    note_line(c, read, c->place);
    if (c->expansions) note_line(c, read, c->call);
}

static void mark_scratch(Legend *legend, const ScratchSlots *scratch) {
    for (guint i = 0; i < scratch->slots->len; i++)
        legend->lives[g_array_index(scratch->slots, Slot, i)] = SLOT_SCRATCH;
}

/* The real game's engine starts missions, code and whatever is tagged for it. */
static bool needs_a_way(const Compiler *c, const ScriptInfo *script) {
    const Script *tree = script->tree;
    for (const Tag *tag = tree->tags; tag; tag = tag->next)
        if (g_str_equal(tag->name.key, "codetrigger")) return false;
    return tree->role == ROLE_BY_NAME && !tree->has_own_code && tree->kind <= SCRIPT_NEWS &&
           !g_str_has_prefix(tree->name.key, "mission_") && !c->manifest->start.text &&
           !(script->entry && script->entry->in_deck == STATED_NO);
}

void legend_finish(Compiler *c) {
    if (!c->param_uses) return;
    Builder *builder = c->builder;
    Program *program = builder->program;
    Legend *legend = program->legend = program_alloc(program, 1, sizeof(Legend));
    legend->lives = program_alloc(program, builder->slots->len, 1);
    mark_scratch(legend, &builder->script_scratch);
    mark_scratch(legend, &builder->routine_scratch);
    legend->lives[SLOT_SUBJECT] = legend->lives[c->told_sex] = legend->lives[c->joined_sex] =
        SLOT_WILD;
    for (guint i = 0; i < c->kinds->len; i++)
        legend->lives[((const KindInfo *)c->kinds->pdata[i])->list] = SLOT_WILD;

    legend->assumption_slots = program_alloc(program, c->assumptions->len, sizeof(int32_t));
    for (guint i = 0; i < c->assumptions->len; i++)
        legend->assumption_slots[i] = ((const Definition *)c->assumptions->pdata[i])->slot;
    legend->needs_a_way = program_alloc(program, c->scripts->len, sizeof(bool));
    for (guint i = 0; i < c->scripts->len; i++)
        legend->needs_a_way[i] = needs_a_way(c, c->scripts->pdata[i]);
    legend->param_uses = program_keep(program, c->param_uses);
    legend->param_use_count = (int32_t)c->param_uses->len;
    g_clear_pointer(&c->param_uses, g_array_unref);
}
