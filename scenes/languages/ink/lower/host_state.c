/* The state that a host gives an ink story, or reads from it: the arguments and visits with which
 * it starts, the globals that the host writes, and the one that holds the next scene. */
#include "scenes/languages/ink/lower/picking.h"

#include "model/util/text.h"
#include "scenes/ast/picking.h"
#include "scenes/ast/tree.h"
#include "scenes/compiler/debug_info.h"

#include <string.h>

/* start = knot "(" arguments ")". The manifest is left with the knot's name. */
static void take_arguments(Lowering *l) {
    Snippet *start = &l->ast->manifest->start;
    const char *bracket = start->text ? strchr(start->text, '(') : NULL;
    if (!bracket || bracket == start->text) return;
    /* A stitch's name has a dot, which a function's cannot. */
    Snippet as_call = {arena_strdup(l->arena, start->text), start->place};
    memset((char *)as_call.text, 'x', (size_t)(bracket - start->text));
    const Expr *call = parse_expression(as_call, l->arena, l->ast->diagnostics);
    *start = snippet_slice(l->arena, *start, start->text, bracket);
    const InkContainer *scene = ink_counted_named(l->story, start->text);
    if (!call || !scene) return;
    int32_t wanted = scene->count ? ink_parameter_count(scene->content) : 0;
    if (call->kind != EXPR_CALL || call->argument_count != wanted) {
        diagnose_error(l->ast->diagnostics, start->place, "%s takes %d argument%s", start->text,
                       wanted, plural(wanted));
        return;
    }
    l->start = scene;
    l->start_arguments = arena_alloc(l->arena, ((size_t)wanted + 1) * sizeof(InkObject *));
    const InkObject **last = l->start_arguments;
    for (const Expr *argument = call->arguments; argument; argument = argument->next)
        *last++ = ink_argument(l->ast, l->story, argument);
}

static bool is_global(const Lowering *l, const char *name) {
    for (int32_t i = 0; i < l->story->global_count; i++)
        if (text_same_name(l->story->globals[i]->name, name)) return true;
    return false;
}

/* ink reads a knot's name as its count of visits, so `--set quay=1` gives that count. */
static void take_set_visits(Lowering *l) {
    Manifest *manifest = l->ast->manifest;
    for (Entry **link = &manifest->variables, *entry; (entry = *link);) {
        if (!entry->from_option || is_global(l, entry->name.text) ||
            !ink_counted_named(l->story, entry->name.text) || !picking_applies(l->ast)) {
            link = &entry->next;
            continue;
        }
        *link = entry->next;
        entry->next = manifest->host.visits;
        manifest->host.visits = entry;
    }
}

/* Only scenes stay in the manifest's list, since the compiler knows no labels. */
static void take_visits(Lowering *l) {
    l->visits = arena_alloc(l->arena, (size_t)l->story->container_count * sizeof(Entry *));
    for (Entry **link = &l->ast->manifest->host.visits, *entry; (entry = *link);) {
        const InkContainer *counted = ink_counted_named(l->story, entry->name.text);
        if (counted && !l->visits[counted->id]) l->visits[counted->id] = entry;
        if (counted && !l->scripts[counted->id])
            *link = entry->next;
        else
            link = &entry->next;
    }
}

void ink_take_start(Lowering *l) {
    take_arguments(l);
    take_set_visits(l);
    take_visits(l);
}

/* Gives the variable a slot that proofs take the real host to be able to write. */
static void leave_to_host(Lowering *l, Var *var, const char *what) {
    *var->home = builder_slot(l->compiler->builder, var->start);
    debug_info_account(l->compiler, *var->home, what);
}

void ink_start_host(Lowering *l) {
    for (int32_t i = 0; i < l->story->container_count; i++) {
        int32_t count = l->visits[i] ? picking_visit_count(l->ast, l->visits[i]) : 0;
        if (!count) continue;
        l->containers[i].visits = ink_var(l, VAR_INTERNAL, NULL, value_number(count));
        l->containers[i].last_turn = ink_var(l, VAR_INTERNAL, NULL, value_number(0));
        if (l->ast->options->host_freedom == HOST_AS_DESCRIBED) continue;
        const char *visits = arena_printf(l->arena, "the visits to %s", l->visits[i]->name.text);
        leave_to_host(l, l->containers[i].visits, visits);
        leave_to_host(l, l->containers[i].last_turn, visits);
        debug_info_name(l->compiler, *l->containers[i].visits->home, "the count of visits to %s",
                        l->visits[i]->name.text);
    }
    const char *next = l->ast->manifest->host.next.text;
    for (int32_t i = 0; next && i < l->story->global_count; i++) {
        const InkGlobal *global = l->story->globals[i];
        if (g_str_equal(global->name, next) || (!l->next && text_same_name(global->name, next)))
            l->next = global;
    }
    if (!l->next) return;
    /* A game that starts in the middle has passed the scene that the variable starts with. */
    bool is_due =
        l->scripts[l->story->root->id]->role == ROLE_GAME_START || l->settings[l->next->id];
    l->compiler->next_is_set = builder_slot(l->compiler->builder, value_number(is_due));
    l->next_is_set = ink_var(l, VAR_INTERNAL, &l->compiler->next_is_set, value_number(is_due));
    l->next_is_set->is_read = true;
}

StepInput ink_hosts_argument(Lowering *l) {
    Var *argument = ink_var(l, VAR_INTERNAL, NULL, VALUE_VOID);
    leave_to_host(l, argument, "the scene's arguments");
    return ink_reading(argument);
}

void ink_name_places(Lowering *l) {
    for (guint i = 0; l->next && i < l->destinations->len; i++) {
        const DivertValue *destination = &g_array_index(l->destinations, DivertValue, i);
        int32_t index = l->containers[destination->target.container->id].script;
        if (index < 0 || !destination->target.is_whole) continue;
        ScriptInfo *script = l->compiler->symbols.scripts->pdata[index];
        script->place = builder_constant(l->compiler->builder, destination->value);
    }
}

const Expr *ink_read_instead(const Lowering *l, const InkGlobal *global) {
    const AssumptionEntry *entry = global ? picking_written(l->ast, global->name) : NULL;
    if (!entry || entry->per != ASSUME_PER_READ) return NULL;
    return tree_name(l->ast, entry->name.text, entry->name.place);
}
