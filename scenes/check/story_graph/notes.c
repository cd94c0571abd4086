/* Collects the story graph's links, conditions and variables in growing arrays during compilation,
 * and hands them to the program at the end. */
#include "scenes/check/story_graph/notes.h"

#define ARRAY_OF(Type) g_array_new(FALSE, TRUE, sizeof(Type))

static StoryPlace place_of_item(Item item, int32_t response) {
    return (StoryPlace){item.file, item.line, item.scene, response, item.flags & ITEM_BUILT_IN};
}

static StoryPlace scene_place(const Compiler *c, int32_t scene) {
    return place_of_item(*catalog_item(c->builder->program->catalog, ITEM_SCENE, scene), -1);
}

/* The present place in the source. Rules that a reader makes up, such as a quest's, have no place
 * of their own and take their scene's. */
static StoryPlace place_here(const Compiler *c) {
    if (c->notes->own_spot.file) return c->notes->own_spot;
    StoryPlace spot = place_of_item(compiler_item(c, c->at.place), c->at.response);
    if (*spot.file || spot.scene < 0) return spot;
    StoryPlace whole = scene_place(c, spot.scene);
    whole.response = spot.response;
    return whole;
}

static int32_t add_link(Compiler *c, StoryLink link) {
    link.address = builder_here(c->builder);
    return (int32_t)g_array_append_val(c->notes->links, link)->len - 1;
}

static StoryLink plain_link(LinkKind kind, int32_t item, StoryPlace spot) {
    return (StoryLink){kind, item, .condition = -1, .sense = true, .weight = -1, .origin = spot};
}

void notes_begin(Compiler *c) {
    c->notes = g_new(Notes, 1);
    *c->notes = (Notes){.arena = c->builder->program->catalog->arena,
                        .parts = ARRAY_OF(ConditionPart),
                        .conditions = ARRAY_OF(LinkCondition),
                        .links = ARRAY_OF(StoryLink),
                        .variables = ARRAY_OF(StoryVariable),
                        .stretches = ARRAY_OF(Stretch),
                        .reads = ARRAY_OF(PartRead)};
    add_link(c, plain_link(LINK_START, -1, place_here(c)));
}

void notes_free(Notes *notes) {
    if (!notes) return;
    GArray *arrays[] = {notes->parts,     notes->conditions, notes->links,
                        notes->variables, notes->stretches,  notes->reads};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
    g_free(notes);
}

SceneWays *noted_scene(Compiler *c, int32_t scene) {
    Notes *notes = c->notes;
    if (!notes->scenes) {
        notes->scenes =
            program_alloc(c->builder->program, c->symbols.scripts->len, sizeof(SceneWays));
        for (guint i = 0; i < c->symbols.scripts->len; i++)
            notes->scenes[i] = (SceneWays){-1, -1, -1, -1, -1};
    }
    return &notes->scenes[scene];
}

static void emit_naming(Compiler *c, Op op, int32_t a, int32_t b, int32_t test, int32_t index) {
    set_d(builder_emit(c->builder, op, a, b, test), index);
}

void note_start(Compiler *c) {
    if (!c->notes) return;
    g_array_index(c->notes->links, StoryLink, 0).address = builder_here(c->builder);
    note_spot(c);
    emit_naming(c, OP_PASS, 0, 0, 0, 0);
}

void note_link_if(Compiler *c, LinkKind kind, int32_t item, int32_t condition, bool sense) {
    if (!c->notes || c->at.pure_in) return;
    StoryLink link =
        plain_link(kind, item, kind == LINK_SCENE ? scene_place(c, item) : place_here(c));
    link.condition = condition;
    link.sense = sense;
    emit_naming(c, OP_PASS, 0, 0, 0, add_link(c, link));
}

void note_link(Compiler *c, LinkKind kind, int32_t item) { note_link_if(c, kind, item, -1, true); }

void note_spot(Compiler *c) {
    GArray *stretches = c->notes->stretches;
    Stretch stretch = {builder_here(c->builder), place_here(c)};
    while (stretches->len &&
           g_array_index(stretches, Stretch, stretches->len - 1).address >= stretch.address)
        g_array_set_size(stretches, stretches->len - 1);
    g_array_append_val(stretches, stretch);
}

void note_own_spot(Compiler *c, const StoryPlace *spot) {
    c->notes->own_spot = spot ? *spot : (StoryPlace){0};
    note_spot(c);
}

int32_t note_condition(Compiler *c, ConditionKind kind, int32_t item, bool skips) {
    LinkCondition condition = {kind, (int32_t)c->notes->parts->len, item, NO_ROUTINE, skips};
    return (int32_t)g_array_append_val(c->notes->conditions, condition)->len - 1;
}

int32_t note_part(Compiler *c, PartKind kind, int32_t parent, const char *text, const char *left,
                  const char *right) {
    Notes *notes = c->notes;
    int32_t index = (int32_t)notes->parts->len;
    ConditionPart part = {.kind = kind,
                          .condition = (int32_t)notes->conditions->len - 1,
                          .parent = parent,
                          .text = arena_strdup(notes->arena, text),
                          .left = left ? arena_strdup(notes->arena, left) : "",
                          .right = right ? arena_strdup(notes->arena, right) : "",
                          .origin = place_here(c),
                          .address = -1,
                          .peek = NO_ROUTINE};
    g_array_append_val(notes->parts, part);
    for (int32_t at = index; at >= 0; at = noted_part(notes, at)->parent)
        noted_part(notes, at)->end = index + 1;
    return index;
}

void note_reads_since(Compiler *c, int32_t part, int32_t begins) {
    PartRead read = {part, begins, builder_here(c->builder), -1};
    g_array_append_val(c->notes->reads, read);
}

void note_reads(Compiler *c, int32_t part, Slot slot) {
    PartRead read = {part, 0, 0, slot};
    g_array_append_val(c->notes->reads, read);
}

void note_variable(Compiler *c, const char *name, Slot slot, int32_t slots) {
    StoryVariable variable = {arena_strdup(c->notes->arena, name), slot, slots, NULL, 0};
    g_array_append_val(c->notes->variables, variable);
}

void emit_watch(Compiler *c, int32_t part, Slot left, Slot right, int32_t test) {
    noted_part(c->notes, part)->address = builder_here(c->builder);
    emit_naming(c, OP_WATCH, left, right, test, part);
}

void emit_judge(Compiler *c, int32_t condition, bool held) {
    bool in_routine = c->builder->scratch == &c->builder->routine_scratch;
    emit_naming(c, OP_JUDGE, held, in_routine, 0, condition);
}

static int32_t add_arrival(Compiler *c, LinkKind kind, int32_t scene) {
    StoryLink link = plain_link(kind, scene, scene_place(c, scene));
    link.condition = noted_scene(c, scene)->condition;
    if (kind == LINK_DRAW) link.weight = noted_scene(c, scene)->weight;
    return add_link(c, link);
}

/* Gives each script a new entry point, an ARRIVE followed by a jump to its top. A draw, hook or
 * trigger comes in there, while a jump from another script goes straight to the top. */
static void write_arrivals(Compiler *c) {
    Builder *builder = c->builder;
    g_autofree bool *hooked = g_new0(bool, c->symbols.scripts->len);
    g_autofree bool *triggered = g_new0(bool, c->symbols.scripts->len);
    bool draws = false;
    for (int32_t at = 0; at < builder_here(builder); at++) {
        const Instruction *step = builder_at(builder, at);
        if (step->op == OP_HOOK) hooked[step->a] = true;
        if (step->op == OP_TRIGGER) triggered[step->a] = true;
        draws |= step->op == OP_DRAW;
    }
    for (int32_t i = 0; i < (int32_t)c->symbols.scripts->len; i++) {
        SceneWays *scene = noted_scene(c, i);
        if (draws && catalog_item(builder->program->catalog, ITEM_SCENE, i)->flags & ITEM_IN_DECK)
            scene->draw = add_arrival(c, LINK_DRAW, i);
        if (hooked[i]) scene->hook = add_arrival(c, LINK_HOOK, i);
        if (triggered[i]) scene->due = add_arrival(c, LINK_DUE, i);
        ScriptCode *code = &g_array_index(builder->scripts, ScriptCode, i);
        int32_t top = code->entry, first = top;
        /* A limit that is met in this entry code must be blamed on the same line as in a program
         * without a story graph. */
        while (first < builder_here(builder) && builder_at(builder, first)->op == OP_PASS) first++;
        if (first < builder_here(builder))
            builder->site = g_array_index(builder->sites, CodePlace, first);
        code->entry = builder_landing(builder);
        emit_naming(c, OP_ARRIVE, 0, 0, 0, i);
        builder_emit(builder, OP_JUMP, 0, 0, top);
    }
}

void notes_close(Compiler *c) {
    if (!c->notes || c->diagnostics->errors) return;
    write_arrivals(c);
    variables_name(c);
}

void notes_hand_over(Notes *notes, Program *program) {
    StoryGraph *story_graph = program->story_graph = program_alloc(program, 1, sizeof(StoryGraph));
    *story_graph = (StoryGraph){.parts = program_keep(program, notes->parts),
                                .conditions = program_keep(program, notes->conditions),
                                .links = program_keep(program, notes->links),
                                .part_count = (int32_t)notes->parts->len,
                                .condition_count = (int32_t)notes->conditions->len,
                                .link_count = (int32_t)notes->links->len,
                                .scenes = notes->scenes};
    g_autofree int32_t *last_links = links_connect(program);
    variables_trace(notes, program, last_links);
}
