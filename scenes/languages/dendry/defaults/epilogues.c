/* Recognises epilogues by searching the graph of scenes, with every condition taken as possible. A
 * tag's scenes are epilogues in a menu from which play can only end, or come back unchanged. */
#include "scenes/languages/dendry/defaults/epilogues.h"

#include "model/util/text.h"

#include <string.h>

/* A way that passes more scenes than this is taken to lead back into the game. */
enum { MOST_CLOSING_SCENES = 100 };

struct DryEpilogues {
    Ast *ast;
    bool *is_epilogue, *is_last_menu; /* by scene */
};

/* What can follow an entry of a menu. */
typedef struct {
    const DryGame *game;
    const DryScene *menu;
    GHashTable *passed;
    bool ends, returns, changes, plays_on;
} Sequel;

static bool has_tag(const DryScene *scene, const char *tag) {
    return scene->tags && g_strv_contains(scene->tags, tag);
}

static void follow_scene(Sequel *sequel, const DryScene *scene);

static void follow_target(Sequel *sequel, const DryTarget *target) {
    if (target->kind == DRY_TO_SCENE)
        follow_scene(sequel, target->scene);
    else if (target->kind == DRY_TO_PREVIOUS || target->kind == DRY_TO_BEFORE_SPECIAL)
        sequel->returns = true;
    else
        sequel->plays_on = true;
}

static void follow_option(Sequel *sequel, const DryOption *option) {
    if (!option->tag) follow_target(sequel, option->target);
    for (int i = 0; option->tag && i < sequel->game->scene_count && !sequel->plays_on; i++)
        if (has_tag(sequel->game->scenes[i], option->tag))
            follow_scene(sequel, sequel->game->scenes[i]);
}

static void follow_scene(Sequel *sequel, const DryScene *scene) {
    sequel->returns |= scene == sequel->menu;
    if (scene == sequel->menu || sequel->plays_on ||
        !g_hash_table_add(sequel->passed, (gpointer)scene))
        return;
    if (scene->game_over.value != 0) {
        sequel->ends = true;
        return;
    }
    bool goes_on = scene->go_to || scene->options || scene->check_success;
    /* A scene that leads nowhere gets a "Continue..." to the root. */
    sequel->plays_on = !goes_on || scene == sequel->game->root || scene->go_to_ref ||
                       scene->is_hand || g_hash_table_size(sequel->passed) > MOST_CLOSING_SCENES;
    sequel->changes |= scene->on_arrival || scene->on_departure || scene->call;
    bool always_goes = false;
    for (const DryTarget *target = scene->go_to; target; target = target->next) {
        follow_target(sequel, target);
        always_goes |= !target->condition;
    }
    if (scene->check_success) follow_target(sequel, scene->check_success);
    if (scene->check_failure) follow_target(sequel, scene->check_failure);
    for (const DryOption *option = scene->options; option && !always_goes; option = option->next)
        follow_option(sequel, option);
}

typedef struct {
    int closing, others;
    bool can_end;
} Entries;

static void count_entry(Entries *entries, const DryGame *game, const DryScene *menu,
                        const DryScene *entry) {
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    Sequel sequel = {.game = game, .menu = menu, .passed = passed};
    follow_scene(&sequel, entry);
    bool is_closing = !sequel.plays_on && !(sequel.returns && sequel.changes);
    entries->closing += is_closing;
    entries->others += !is_closing;
    entries->can_end |= is_closing && sequel.ends;
}

/* A page of achievements or credits often serves the title menu too, so a few of the tag's scenes
 * may lead elsewhere. So may the menu's other entries, if the tag's name speaks of endings. */
static bool is_last_menu(const DryGame *game, const DryScene *menu, const char *tag) {
    Entries tagged = {0}, rest = {0};
    for (int i = 0; i < game->scene_count; i++) {
        const DryScene *scene = game->scenes[i];
        if (has_tag(scene, tag)) count_entry(&tagged, game, menu, scene);
    }
    if (tagged.closing <= tagged.others) return false;
    for (const DryOption *option = menu->options; option; option = option->next) {
        if (!option->tag && option->target->kind == DRY_TO_SCENE)
            count_entry(&rest, game, menu, option->target->scene);
        rest.others += !option->tag && option->target->kind != DRY_TO_SCENE;
        for (int i = 0; option->tag && !g_str_equal(option->tag, tag) && i < game->scene_count; i++)
            if (has_tag(game->scenes[i], option->tag))
                count_entry(&rest, game, menu, game->scenes[i]);
    }
    if (g_regex_match_simple("(^|[_-])(end(ing)?|epilog(ue)?)s?($|[_-])", tag, G_REGEX_CASELESS, 0))
        return tagged.can_end || rest.can_end;
    return (tagged.can_end || rest.can_end) && !rest.others && tagged.others * 4 <= tagged.closing;
}

/* Returns whether any scene has the tag. */
static bool mark_tag(DryEpilogues *epilogues, const DryGame *game, const char *tag) {
    bool found = false;
    for (int i = 0; i < game->scene_count; i++)
        if (has_tag(game->scenes[i], tag)) found = epilogues->is_epilogue[i] = true;
    return found;
}

static void recognise(DryEpilogues *epilogues, const DryGame *game) {
    for (int i = 0; i < game->scene_count; i++) {
        const DryScene *menu = game->scenes[i];
        if (menu->is_deck || menu->is_hand || menu == game->root) continue;
        for (const DryOption *option = menu->options; option; option = option->next)
            if (option->tag && is_last_menu(game, menu, option->tag))
                epilogues->is_last_menu[i] = mark_tag(epilogues, game, option->tag);
    }
}

/* A bare name is a tag if any scene has it, and otherwise a scene. */
static void take_name(DryEpilogues *epilogues, const DryGame *game, const YamlNode *node) {
    Diagnostics *diagnostics = epilogues->ast->diagnostics;
    if (!yaml_expect(node, NODE_TEXT, "a tag or a scene's id", diagnostics)) return;
    const char *name = node->text + (*node->text == '#' || *node->text == '@');
    if (*node->text != '@' && mark_tag(epilogues, game, name)) return;
    const DryScene *scene = *node->text == '#' ? NULL : dry_find_scene(game, name);
    if (scene) {
        epilogues->is_epilogue[scene->index] = true;
        return;
    }
    Spelling spelling = spelling_of(name);
    for (int i = 0; i < game->scene_count; i++) {
        spelling_offer(&spelling, game->scenes[i]->id);
        for (const char **tag = game->scenes[i]->tags; tag && *tag; tag++)
            spelling_offer(&spelling, *tag);
    }
    diagnose_error(diagnostics, node->place, "the game has no tag or scene named \"%s\"", name);
    diagnose_suggest(diagnostics, spelling.best);
}

DryEpilogues *dry_find_epilogues(Ast *ast, const DryGame *game) {
    size_t size = ((size_t)game->scene_count + 1) * sizeof(bool);
    DryEpilogues *epilogues = ARENA_NEW(ast->arena, DryEpilogues);
    *epilogues = (DryEpilogues){ast, arena_alloc(ast->arena, size), arena_alloc(ast->arena, size)};
    const YamlNode *named = ast->section ? yaml_member(ast->section, "epilogues") : NULL;
    if (!named) {
        recognise(epilogues, game);
        return epilogues;
    }
    memset(epilogues->is_last_menu, true, size);
    if (named->kind == NODE_EMPTY) {
        diagnose_error(ast->diagnostics, named->key_place, "\"epilogues\" needs a tag or scenes");
        diagnose_hint(ast->diagnostics, "a bare # starts a comment, so leave it out; [] is none");
    } else if (named->kind == NODE_LIST) {
        for (const YamlNode *item = named->first; item; item = item->next)
            take_name(epilogues, game, item);
    } else {
        take_name(epilogues, game, named);
    }
    return epilogues;
}

void dry_count_epilogue(const DryEpilogues *epilogues, StmtList *block, const DryScene *menu,
                        const DryScene *entry, Expr *is_offered) {
    if (!epilogues->is_last_menu[menu->index] || !epilogues->is_epilogue[entry->index]) return;
    Ast *ast = epilogues->ast;
    StmtList counting = {0};
    Prose *name = tree_plain(ast, entry->id, entry->place);
    tree_mark(ast, is_offered ? &counting : block, "epilogue", name)->is_epilogue = true;
    if (is_offered) tree_if(ast, block, is_offered, counting.first, NULL, entry->place);
}
