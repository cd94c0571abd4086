/* Surveys an ink story for a draft manifest, in one pass over its objects. */
#include "scenes/draft/survey.h"

#include "scenes/languages/ink/ink.h"
#include "scenes/languages/ink/lower/lower.h"
#include "scenes/languages/ink/lower/picking.h"

/* The knot or function that holds the container, or else the story's root. */
static const InkContainer *outer_part(const InkStory *story, const InkContainer *container) {
    const InkContainer *scene = container->scene;
    if (!scene) return story->root;
    return scene->role == INK_ROLE_STITCH ? scene->parent : scene;
}

static void add_parts(Ast *ast, const InkStory *story, HostSurvey *survey, guint *positions) {
    for (int32_t i = 0; i < story->container_count; i++) {
        const InkContainer *container = story->containers[i];
        bool is_root = container == story->root;
        if (!is_root && container->scene != container) continue;
        SurveyedPart part = {.scene = {is_root ? "(opening)" : ink_scene_name(story, container),
                                       is_root ? NULL : ink_tags_of(ast, container),
                                       container->role == INK_ROLE_STITCH},
                             .is_opening = is_root,
                             .is_function = container->role == INK_ROLE_FUNCTION,
                             .parameter_count =
                                 container->count ? ink_parameter_count(container->content) : 0};
        positions[i] = survey->parts->len;
        g_array_append_val(survey->parts, part);
    }
}

static SurveyedVariable variable_of(Ast *ast, const InkGlobal *global) {
    SurveyedVariable variable = {.name = global->name};
    if (global->declaration->index < 1) return variable;
    const InkObject *value = global->declaration - 1;
    variable.is_truth = value->kind == INK_BOOL;
    variable.holds_scene = value->kind == INK_TARGET;
    if (value->kind == INK_INT) variable.start = arena_printf(ast->arena, "%d", value->integer);
    if (value->kind == INK_FLOAT)
        variable.start = arena_strdup(
            ast->arena, g_ascii_formatd((char[G_ASCII_DTOSTR_BUF_SIZE]){0}, G_ASCII_DTOSTR_BUF_SIZE,
                                        "%.7g", (double)value->real));
    return variable;
}

static InkKind kind_after(const InkObject *object) {
    return object->index + 1 < object->parent->count ? object[1].kind : INK_NOTHING;
}

/* A variable that is passed by reference may be both read and set. */
static void note_variable(const InkStory *story, const InkObject *object, SurveyedVariable *all) {
    for (int32_t i = 0; object->kind == INK_POINTER && i < story->global_count; i++)
        if (g_str_equal(all[i].name, object->text)) all[i].is_read = all[i].is_set = true;
    if (!object->global || object->is_temporary || object == object->global->declaration) return;
    SurveyedVariable *variable = &all[object->global->id];
    if (object->kind != INK_ASSIGN) {
        variable->is_read = true;
        return;
    }
    variable->is_set = true;
    for (int32_t back = 1; back <= MIN(2, object->index); back++)
        variable->holds_scene |= object[-back].kind == INK_TARGET;
}

static void note_diverted_variable(const InkStory *story, const InkObject *object,
                                   SurveyedVariable *all) {
    if (object->kind != INK_DIVERT && object->kind != INK_TUNNEL && object->kind != INK_CALL)
        return;
    for (int32_t i = 0; !object->target.container && i < story->global_count; i++)
        all[i].is_read |= g_strcmp0(all[i].name, object->text) == 0;
}

static void survey_story(Ast *ast, const InkStory *story, HostSurvey *survey) {
    g_autofree guint *positions = g_new0(guint, (gsize)story->container_count);
    g_autofree SurveyedVariable *variables =
        g_new0(SurveyedVariable, (gsize)story->global_count + 1);
    g_autofree SurveyedCall *calls = g_new0(SurveyedCall, (gsize)story->external_count + 1);
    g_autofree bool *is_called = g_new0(bool, (gsize)story->container_count);
    INK_EACH_OBJECT(story, object) {
        const InkContainer *scene = object->kind == INK_TUNNEL && object->target.container
                                        ? object->target.container->scene
                                        : NULL;
        if (scene && scene->role == INK_ROLE_STITCH) is_called[scene->id] = true;
    }
    add_parts(ast, story, survey, positions);
    for (int32_t i = 0; i < story->global_count; i++)
        variables[i] = variable_of(ast, story->globals[i]);
    for (int32_t i = 0; i < story->external_count; i++)
        calls[i] = (SurveyedCall){.name = story->externals[i]->name,
                                  .argument_count = story->externals[i]->argument_count};
    INK_EACH_OBJECT(story, object) {
        guint from = positions[outer_part(story, object->parent)->id];
        SurveyedPart *part = &g_array_index(survey->parts, SurveyedPart, from);
        /* A later stitch may be a tunnel that only its own knot calls. */
        part->returns |= object->kind == INK_TUNNEL_RETURN &&
                         !is_called[object->parent->scene ? object->parent->scene->id : 0];
        part->ends_game |= object->kind == INK_END;
        note_variable(story, object, variables);
        note_diverted_variable(story, object, variables);
        if (object->kind == INK_EXTERNAL)
            calls[object->external->id].needs_answer |= !object->external->fallback &&
                                                        kind_after(object) != INK_POP &&
                                                        kind_after(object) != INK_OUTPUT;
        if (object->kind == INK_TAG) g_ptr_array_add(survey->tags, (gpointer)object->text);
        if (object->kind == INK_TAG_START && kind_after(object) == INK_TEXT)
            g_ptr_array_add(survey->tags, (gpointer)object[1].text);
        const InkContainer *target = ink_destination(object);
        if (part->is_opening && object->parent != story->declarations)
            survey->has_opening |= target || (object->kind == INK_TEXT && *object->text != '\n' &&
                                              kind_after(object) != INK_TAG_END);
        SurveyedLink link = {from, target ? positions[outer_part(story, target)->id] : from};
        if (link.to != from) g_array_append_val(survey->links, link);
    }
    g_array_append_vals(survey->variables, variables, (guint)story->global_count);
    g_array_append_vals(survey->calls, calls, (guint)story->external_count);
}

void ink_survey(Ast *ast, HostSurvey *survey) {
    for (int i = 0; i < ast->file_count; i++) {
        if (!ink_is_compiled(sources_at(ast->sources, ast->files[i])->name)) continue;
        const InkStory *story = ink_load(ast->sources, ast->files[i], ast->arena, ast->diagnostics);
        if (story) survey_story(ast, story, survey);
        return;
    }
}
