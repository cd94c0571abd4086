/* Builds a program's debug info: the name and lifetime of each slot, and the lines that read each
 * param. Proofs and explanations use it to speak in the author's words. */
#include "scenes/compiler/debug_info.h"

#include "scenes/compiler/lower_picking.h"

void debug_info_begin(Compiler *c) {
    c->param_uses = g_array_new(FALSE, FALSE, sizeof(ParamUse));
    c->slot_names = g_ptr_array_new();
    c->accounts = g_ptr_array_new();
    c->builder->keeps_tests = true;
}

void debug_info_name(Compiler *c, Slot slot, const char *format, ...) {
    if (!c->slot_names || slot < 0) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if ((guint)slot >= c->slot_names->len) g_ptr_array_set_size(c->slot_names, slot + 1);
    c->slot_names->pdata[slot] = arena_strdup(c->builder->program->catalog->arena, name);
}

static void name_fields(Compiler *c, const char *owner, int32_t row) {
    for (guint i = 0; i < c->symbols.field_list->len; i++) {
        const Field *field = c->symbols.field_list->pdata[i];
        Slot slot = field->column ? field->first + row : 0;
        if (field->scalars)
            slot = GPOINTER_TO_INT(g_hash_table_lookup(field->scalars, GINT_TO_POINTER(row)));
        if (slot) debug_info_name(c, slot, "%s%s", owner, field->name.text);
    }
}

static void name_slots(Compiler *c) {
    name_fields(c, "the field ", 0);
    name_fields(c, ".", PLAYER_ROW);
    for (guint i = 0; i < c->symbols.definitions->len; i++) {
        const Definition *named = c->symbols.definitions->pdata[i];
        Value thing;
        if (named->kind == NAME_THING && builder_known(c->builder, named->slot, &thing))
            name_fields(c, arena_printf(c->arena, "%s.", named->name.text), value_row(thing));
        else if (named->kind != NAME_FORMULA && named->slot > SLOT_SEASON)
            debug_info_name(c, named->slot, "%s", named->name.text);
    }
    debug_info_name(c, SLOT_YEAR, "year");
    debug_info_name(c, SLOT_TURN, "turn");
    debug_info_name(c, SLOT_SEASON, "season");
    debug_info_name(c, c->test_result, "the test's result (1 for a win, 2 for a loss)");
}

static void note_line(Compiler *c, const Definition *param, Place place) {
    if (place.file < 0) return;
    bool weighs = c->at.script && g_strcmp0(c->at.pure_in, "a weight") == 0;
    ParamUse use = {arena_strdup(c->builder->program->catalog->arena, param->name.text),
                    c->files[place.file], place.line, .weighs = weighs ? c->at.script->index : -1};
    g_array_append_val(c->param_uses, use);
}

void debug_info_note_read(Compiler *c, const Definition *read) {
    if (!c->param_uses || !read->is_param) return;
    note_line(c, read, c->at.place);
    if (c->at.expansions) note_line(c, read, c->at.call);
}

static void note_account(Compiler *c, const char *of_what, Place place) {
    if (!c->param_uses || place.file < 0) return;
    ParamUse use = {arena_strdup(c->builder->program->catalog->arena, of_what),
                    c->files[place.file], place.line, -1, .is_account = true};
    g_array_append_val(c->param_uses, use);
}

static bool is_call_of_host(const Compiler *c) { return c->ast->has_host && !c->at.expansions; }

void debug_info_note_call(Compiler *c, Name call) {
    if (is_call_of_host(c)) note_account(c, call.text, call.place);
}

void debug_info_note_visits(Compiler *c, const char *scene) {
    const char *visits = arena_printf(c->arena, "the visits to %s", scene);
    note_account(c, visits, c->at.place);
    if (c->at.expansions) note_account(c, visits, c->at.call);
}

void debug_info_account(Compiler *c, Slot slot, const char *of_what) {
    if (!c->accounts) return;
    if ((guint)slot >= c->accounts->len) g_ptr_array_set_size(c->accounts, slot + 1);
    c->accounts->pdata[slot] = arena_strdup(c->builder->program->catalog->arena, of_what);
}

void debug_info_doubt_call(Compiler *c, Name call, Label *past) {
    if (c->options->host_freedom == HOST_AS_DESCRIBED || !is_call_of_host(c)) return;
    Slot is_skipped = builder_slots(c->builder, 1);
    debug_info_account(c, is_skipped, call.text);
    compiler_set_place(c, call.place);
    builder_jump(c->builder, OP_IF, is_skipped, 0, past);
}

static void mark_scratch(DebugInfo *debug_info, const ScratchSlots *scratch) {
    for (guint i = 0; i < scratch->slots->len; i++)
        debug_info->lives[g_array_index(scratch->slots, Slot, i)] = SLOT_SCRATCH;
}

/* Whether it is a mistake for nothing to lead to the script. */
static bool needs_a_way(const Compiler *c, const ScriptInfo *script) {
    return script->tree->needs_a_way && !c->manifest->start.text &&
           !(script->entry && script->entry->in_deck == STATED_NO);
}

static HostStart host_start(const Compiler *c, const ScriptInfo *script) {
    const Script *tree = script->tree;
    /* A visit that the manifest gives may have taken the scene out of the deck. */
    if (picking_was_visited(c, script)) return HOST_STARTS_IF_LOST;
    if (tree->role == ROLE_BY_NAME)
        return tree->kind != SCRIPT_CODE && !tree->needs_a_way ? HOST_STARTS_IF_LOST
                                                               : HOST_NEVER_STARTS;
    if (!c->ast->has_host || tree->role >= ROLE_HIDDEN) return HOST_NEVER_STARTS;
    const SceneEntry *entry = script->entry;
    bool is_held_back =
        entry && (entry->when.text || entry->weight.text || entry->in_deck == STATED_NO);
    return is_held_back ? HOST_STARTS : HOST_STARTS_IF_LOST;
}

/* In a hosted game, the manifest's own code only stands in for the host's. The code of a call is
 * left out, since debug_info_note_call gives it a better name. */
static void note_manifest_code(const Compiler *c, DebugInfo *debug_info) {
    const Builder *builder = c->builder;
    debug_info->in_manifest = program_alloc(builder->program, builder->sites->len, sizeof(bool));
    int32_t manifest = sources_find(c->sources, "game.yaml");
    for (int32_t file = 0; c->ast->has_host && c->files[file]; file++) {
        if (file != manifest && sources_at(c->sources, file)->kind != SOURCE_ARGUMENT) continue;
        for (guint i = 0; i < builder->sites->len; i++) {
            const CodePlace *site = &g_array_index(builder->sites, CodePlace, i);
            debug_info->in_manifest[i] |= site->file == c->files[file] && !site->caller.line;
        }
    }
}

static void note_host(Compiler *c, DebugInfo *debug_info) {
    Program *program = c->builder->program;
    debug_info->has_host = c->ast->has_host;
    debug_info->host_sets = program_alloc(program, c->builder->slots->len, sizeof(bool));
    for (guint i = 0; i < c->symbols.definitions->len; i++) {
        const Definition *named = c->symbols.definitions->pdata[i];
        if (named->kind != NAME_VARIABLE || !named->declared || named->slot < SLOTS_FIXED) continue;
        const Variable *variable = ast_find_variable(c->ast, named->name.text);
        debug_info->host_sets[named->slot] = variable && variable->host_sets;
    }
    for (guint i = 0; i < c->symbols.assumptions->len; i++)
        if (debug_info->assumption_slots[i] >= SLOTS_FIXED)
            debug_info->host_sets[debug_info->assumption_slots[i]] = true;
    debug_info->accounts =
        (const char **)program_alloc(program, c->builder->slots->len, sizeof(char *));
    for (guint i = 0; i < c->accounts->len; i++) {
        debug_info->accounts[i] = c->accounts->pdata[i];
        debug_info->host_sets[i] |= debug_info->accounts[i] != NULL;
    }
    note_manifest_code(c, debug_info);
    debug_info->host_starts = program_alloc(program, c->symbols.scripts->len, 1);
    for (guint i = 0; i < c->symbols.scripts->len; i++) {
        const ScriptInfo *script = c->symbols.scripts->pdata[i];
        debug_info->host_starts[i] = (uint8_t)host_start(c, script);
        debug_info->omits_starts |= script->tree->has_own_code && script->tree != c->ast->hand;
    }
}

static void fill_debug_info(Compiler *c) {
    Builder *builder = c->builder;
    Program *program = builder->program;
    DebugInfo *debug_info = program->debug_info = program_alloc(program, 1, sizeof(DebugInfo));
    debug_info->lives = program_alloc(program, builder->slots->len, 1);
    mark_scratch(debug_info, &builder->script_scratch);
    mark_scratch(debug_info, &builder->routine_scratch);
    debug_info->lives[SLOT_SUBJECT] = debug_info->lives[c->narrated_gender] =
        debug_info->lives[c->joined_gender] = SLOT_WILD;
    for (guint i = 0; i < c->symbols.kinds->len; i++)
        debug_info->lives[((const KindInfo *)c->symbols.kinds->pdata[i])->list] = SLOT_WILD;

    debug_info->assumption_slots =
        program_alloc(program, c->symbols.assumptions->len, sizeof(int32_t));
    for (guint i = 0; i < c->symbols.assumptions->len; i++)
        debug_info->assumption_slots[i] =
            ((const Definition *)c->symbols.assumptions->pdata[i])->slot;
    debug_info->needs_a_way = program_alloc(program, c->symbols.scripts->len, sizeof(bool));
    for (guint i = 0; i < c->symbols.scripts->len; i++)
        debug_info->needs_a_way[i] = needs_a_way(c, c->symbols.scripts->pdata[i]);
    note_host(c, debug_info);
    debug_info->param_uses = program_keep(program, c->param_uses);
    debug_info->param_use_count = (int32_t)c->param_uses->len;

    name_slots(c);
    debug_info->names = (const char **)program_alloc(program, builder->slots->len, sizeof(char *));
    for (guint i = 0; i < c->slot_names->len; i++) debug_info->names[i] = c->slot_names->pdata[i];
}

void debug_info_finish(Compiler *c) {
    if (!c->param_uses) return;
    if (!c->diagnostics->errors) fill_debug_info(c);
    g_clear_pointer(&c->param_uses, g_array_unref);
    g_clear_pointer(&c->slot_names, g_ptr_array_unref);
    g_clear_pointer(&c->accounts, g_ptr_array_unref);
}
