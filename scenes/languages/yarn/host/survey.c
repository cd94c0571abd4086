/* Surveys a Yarn project for a draft manifest, in one walk over its nodes. A group is one part. */
#include "scenes/languages/yarn/host/survey.h"

#include "model/util/text.h"
#include "scenes/languages/yarn/host/guesses.h"
#include "scenes/languages/yarn/host/titles.h"
#include "scenes/languages/yarn/host/uses.h"
#include "scenes/languages/yarn/host/variables.h"
#include "scenes/languages/yarn/types/types.h"

#include <string.h>

typedef struct {
    Ast *ast;
    HostSurvey *survey;
    GHashTable *positions; /* in `calls`, from 1, by folded name */
} Surveying;

static void add_parts(const YarnTitles *titles, HostSurvey *survey) {
    g_autofree guint *positions = g_new0(guint, titles->all->len + 1);
    bool has_start = false;
    for (guint i = 0; i < titles->all->len; i++) {
        const YarnTitle *title = titles->all->pdata[i];
        if (!title->has_content) continue;
        SurveyedPart part = {.scene = {title->text, title->tags, false},
                             .is_opening = g_str_equal(title->text, YARN_USUAL_START)};
        has_start |= part.is_opening;
        positions[i] = survey->parts->len;
        g_array_append_val(survey->parts, part);
    }
    survey->has_opening |= has_start;
    survey->opening_is_scene = has_start;
    survey->deals_itself = !has_start;
    for (guint i = 0; i < titles->all->len; i++) {
        const YarnTitle *title = titles->all->pdata[i];
        for (guint j = 0; j < title->leads_to->len; j++) {
            const YarnTitle *to = title->leads_to->pdata[j];
            SurveyedLink link = {positions[i], positions[to->position]};
            if (to->has_content) g_array_append_val(survey->links, link);
        }
    }
}

static SurveyedCall *call_named(const Surveying *s, const char *name) {
    GArray *calls = s->survey->calls;
    char *key = text_fold(name);
    guint position = GPOINTER_TO_UINT(g_hash_table_lookup(s->positions, key));
    if (!position) {
        SurveyedCall call = {.name = name};
        position = g_array_append_val(calls, call)->len;
    }
    g_hash_table_insert(s->positions, key, GUINT_TO_POINTER(position));
    return &g_array_index(calls, SurveyedCall, position - 1);
}

/* A quoted phrase or a {value} is one word. */
static int count_words(const char *text) {
    int count = 0;
    for (; *(text += strspn(text, " \t,()")); count++) {
        const char *closer = *text == '"'   ? strchr(text + 1, '"')
                             : *text == '{' ? strchr(text, '}')
                                            : NULL;
        text = closer ? closer + 1 : text + strcspn(text, " \t,()");
    }
    return count;
}

static void note_command(const YarnStatement *statement, void *context) {
    if (statement->kind != YARN_COMMAND) return;
    const Surveying *s = context;
    const char *text = statement->line.source;
    size_t length = strcspn(text, " \t:=(){");
    if (!length || (g_ascii_ispunct(*text) && *text != '_')) return;
    SurveyedCall *call = call_named(s, arena_strndup(s->ast->arena, text, length));
    call->argument_count = MAX(call->argument_count, count_words(text + length));
}

static void add_tags(const Surveying *s, const YarnLine *line) {
    for (const char **tag = line->tags; tag && *tag; tag++)
        if (!g_str_has_prefix(*tag, "shadow:") && !g_str_equal(*tag, "lastline"))
            g_ptr_array_add(s->survey->tags, (gpointer)*tag);
}

static void note_tags(const YarnStatement *statement, void *context) {
    add_tags(context, &statement->line);
    for (const YarnBranch *branch = statement->branches; branch; branch = branch->next)
        add_tags(context, &branch->line);
}

static void note_call(const YarnExpr *expr, void *context) {
    const Surveying *s = context;
    g_autofree char *key = expr->kind == YARN_EXPR_CALL ? text_fold(expr->text) : NULL;
    if (!key || !g_hash_table_contains(s->positions, key)) return;
    int count = 0;
    for (const YarnExpr *argument = expr->arguments; argument; argument = argument->next) count++;
    SurveyedCall *call = call_named(s, expr->text);
    call->argument_count = MAX(call->argument_count, count);
}

static void add_messages(Ast *ast, const YarnProject *project, HostSurvey *survey) {
    g_autoptr(GHashTable) positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Surveying s = {ast, survey, positions};
    const YarnGuesses *guesses = yarn_guesses_new(ast, project);
    for (const YarnFunction *function = project->functions; function; function = function->next) {
        SurveyedCall *call = call_named(&s, function->name);
        call->needs_answer = function->gives != YARN_UNKNOWN;
        call->is_test = function->gives == YARN_BOOLEAN;
        call->usual = yarn_guess_answer(guesses, function, NULL);
    }
    yarn_uses_in_project(project, &(YarnUses){NULL, note_call, &s});
    yarn_uses_in_project(project, &(YarnUses){note_command, NULL, &s});
    yarn_uses_in_project(project, &(YarnUses){note_tags, NULL, &s});
}

void yarn_survey(Ast *ast, HostSurvey *survey) {
    yarn_drop_signs(ast);
    YarnProject *project = yarn_read_project(ast);
    if (!project || !yarn_check_types(ast, project)) return;
    g_autoptr(YarnTitles) titles = yarn_titles_new(ast, project);
    add_parts(titles, survey);
    add_messages(ast, project, survey);
    for (const YarnVariable *each = project->variables; each; each = each->next) {
        SurveyedVariable variable = {.name = each->name,
                                     .start = yarn_written_start(ast, each),
                                     .is_truth = each->type == YARN_BOOLEAN,
                                     .is_read = each->is_tested,
                                     .is_set = each->is_set || each->formula};
        g_array_append_val(survey->variables, variable);
    }
}
