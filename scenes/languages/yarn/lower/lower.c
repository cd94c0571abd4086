/* Lowers a Yarn project scene by scene. A node's script is its statements, and a node group's picks
 * one member and runs it. */
#include "scenes/languages/yarn/lower/expression.h"
#include "scenes/languages/yarn/lower/flow.h"

static void lower_group(YarnLowering *y, StmtList *block, const YarnScene *group) {
    Ast *ast = y->ast;
    int count = (int)group->members->len;
    g_autofree YarnCandidate *candidates = g_new0(YarnCandidate, group->members->len);
    for (int i = 0; i < count; i++) {
        const YarnScene *member = group->members->pdata[i];
        if (!member->script) {
            tree_fault(ast, block, arena_printf(ast->arena, "the node %s is empty", member->name),
                       member->place);
            return;
        }
        candidates[i] =
            (YarnCandidate){member->name, member->place, member->node->when, member->spent, {0}};
        /* With no visit to count afterwards, the group need not wait for its member. */
        if (group->visits)
            yarn_detour(y, &candidates[i].body, member, member->place);
        else
            tree_jump(ast, &candidates[i].body, member->name, NULL, member->place);
    }
    yarn_pick(y, block, candidates, count);
}

static void lower_scene(YarnLowering *y, YarnScene *scene) {
    StmtList block = {0};
    y->nodes->present = scene;
    if (scene->members)
        lower_group(y, &block, scene);
    else
        yarn_statements(y, &block, scene->node->body);
    yarn_count_visit(y, &block);
    scene->script->setup = block.first;
    StmtList sent_away = {0};
    if (y->ast->effects_lead) yarn_count_all_visits(y, &sent_away);
    scene->script->sent_away = sent_away.first;
}

void yarn_lower(Ast *ast, YarnProject *project) {
    YarnLowering y = {.ast = ast, .project = project};
    yarn_nodes_begin(&y);
    yarn_plan_visits(&y);
    yarn_declare_variables(&y);
    yarn_read_saliency(&y);
    yarn_host_begin(&y);
    for (guint i = 0; i < y.nodes->scenes->len && !diagnostics_hopeless(ast->diagnostics); i++) {
        YarnScene *scene = y.nodes->scenes->pdata[i];
        if (scene->script) lower_scene(&y, scene);
    }
    yarn_name_smart_variables(&y);
    yarn_host_finish(&y);
    /* In a game of one conversation, nothing is left to read the count. */
    if (y.counted_stop && !ast->runs_by_choices)
        yarn_since(ast, &project->versions, YARN_3_0, *y.counted_stop,
                   "a node that is left by <<stop>> does not count as visited");
    yarn_nodes_end(&y);
}
