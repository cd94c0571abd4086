/* What a game's JavaScript can do through `this`. Each part of the engine is an atom, and a use of
 * one is an intrinsic that lower/engine.h carries out. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include <string.h>

static const char CONTINUE_TITLE[] = "Continue...";

static Term part_of(JsCompiler *js, Part part, const DryScene *scene, Instance *instance) {
    Atom like = {.kind = ATOM_PART, .part = part, .scene = scene, .instance = instance};
    return js_term_of(atom_like(js->u, like));
}

Term js_part(JsCompiler *js, Part part) { return part_of(js, part, NULL, NULL); }

static Term scene_term(JsCompiler *js, const DryScene *scene) {
    if (!scene) return js_term_undefined(js);
    return js_term_of(atom_like(js->u, (Atom){.kind = ATOM_SCENE, .scene = scene}));
}

static Term remembered_arm(JsCompiler *js, Term number, void *as_id) {
    int index = (int)number.constant->number - 1;
    if (index < 0) return js_term_of(js->u->null);
    const DryScene *scene = js->game->scenes[index];
    return *(bool *)as_id ? js_term_string(js, scene->id) : scene_term(js, scene);
}

static Term remembered(JsCompiler *js, DryRegister which, bool as_id) {
    const Variable *variable = dry_register(js->engine, which);
    GPtrArray *numbers = g_ptr_array_new();
    g_ptr_array_add(numbers, (gpointer)atom_number(js->u, 0));
    for (int i = 0; i < js->game->scene_count; i++)
        if (dry_register_can_hold(js->engine, which, js->game->scenes[i]))
            g_ptr_array_add(numbers, (gpointer)atom_number(js->u, i + 1));
    if (numbers->len == 1) {
        g_ptr_array_unref(numbers);
        return js_term_of(js->u->null);
    }
    return js_choose(js, js_term_value(kinds_of(js->u, numbers), js_emit_read(js, variable)),
                     remembered_arm, &as_id);
}

static Term state_member(JsCompiler *js, const char *key) {
    static const char *const REGISTERS[DRY_SCENE_REGISTERS] = {
        [DRY_PRESENT_SCENE] = "sceneId",
        [DRY_PREVIOUS_SCENE] = "prevSceneId",
        [DRY_PREVIOUS_TOP_SCENE] = "prevTopSceneId",
        [DRY_JUMP_SCENE] = "jumpSceneId",
        [DRY_LAST_PLAYED_CARD] = "lastPlayedCard"};
    for (int i = 0; i < DRY_SCENE_REGISTERS; i++)
        if (!g_strcmp0(key, REGISTERS[i]))
            return remembered(js, (DryRegister)i, i != DRY_LAST_PLAYED_CARD);
    if (g_str_equal(key, "qualities")) return js_part(js, PART_QUALITIES);
    if (g_str_equal(key, "visits")) return js_part(js, PART_VISITS);
    if (g_str_equal(key, "currentHands")) return js_part(js, PART_HANDS);
    return js_reject(js, "the engine's state.%s", key);
}

static Term given(JsCompiler *js, DryNumber number) {
    return number.is_given ? js_term_number(js, number.value) : js_term_undefined(js);
}

static Term scene_member(JsCompiler *js, const DryScene *scene, const char *key) {
    const struct {
        const char *key;
        DryNumber number;
    } numbers[] = {{"order", scene->entry.order},         {"priority", scene->entry.priority},
                   {"frequency", scene->entry.frequency}, {"maxVisits", scene->max_visits},
                   {"minChoices", scene->min_choices},    {"maxChoices", scene->max_choices},
                   {"maxCards", scene->max_cards}};
    const struct {
        const char *key;
        bool holds;
    } flags[] = {{"isCard", scene->is_card},   {"isDeck", scene->is_deck},
                 {"isHand", scene->is_hand},   {"isPinnedCard", scene->is_pinned_card},
                 {"newPage", scene->new_page}, {"isSpecial", scene->is_special}};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (g_str_equal(key, numbers[i].key)) return given(js, numbers[i].number);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (g_str_equal(key, flags[i].key))
            return flags[i].holds ? js_term_boolean(js, true) : js_term_undefined(js);
    if (g_str_equal(key, "id")) return js_term_string(js, scene->id);
    if (g_str_equal(key, "title"))
        return scene->entry.title ? js_term_string(js, scene->entry.title->source)
                                  : js_term_undefined(js);
    /* Pictures have no effect on play, so no scene is taken to have one. */
    if (g_str_has_suffix(key, "Image") || g_str_equal(key, "image")) return js_term_undefined(js);
    return js_reject(js, "a scene's %s", key);
}

Term js_visits(JsCompiler *js, const char *id) {
    const DryScene *scene = dry_find_scene(js->game, id);
    const Variable *visits = scene ? dry_visits(js->engine, scene) : NULL;
    return visits ? js_term_float(js, js_emit_read(js, visits)) : js_term_undefined(js);
}

static Term answer(JsCompiler *js, const Atom *menu, const char *key) {
    return cell_read(js, instance_field(js, menu->instance, key));
}

Term js_engine_get(JsCompiler *js, const Atom *owner, const char *key) {
    if (owner->kind == ATOM_SCENE) return scene_member(js, owner->scene, key);
    const DryScene *scene = dry_find_scene(js->game, key);
    bool is_length = g_str_equal(key, "length");
    switch (owner->part) {
    case PART_ENGINE:
        if (g_str_equal(key, "state")) return js_part(js, PART_STATE);
        if (g_str_equal(key, "game")) return js_part(js, PART_GAME);
        break;
    case PART_GAME:
        if (g_str_equal(key, "scenes")) return js_part(js, PART_SCENES);
        break;
    case PART_STATE: return state_member(js, key);
    case PART_SCENES: return scene_term(js, scene);
    case PART_VISITS: return js_visits(js, key);
    case PART_HANDS:
        return scene && scene->is_hand ? part_of(js, PART_HAND, scene, NULL)
                                       : js_term_undefined(js);
    case PART_HAND:
        if (!is_length) break;
        return js_term_float(
            js, js->is_silent ? js->blank : dry_hand_size(js->engine, owner->scene, js->at.place));
    case PART_MENU:
        if (is_length) return answer(js, owner, "count");
        if (g_str_equal(key, "0")) return part_of(js, PART_FIRST_ENTRY, NULL, owner->instance);
        break;
    case PART_FIRST_ENTRY:
        if (g_str_equal(key, "title")) return part_of(js, PART_FIRST_TITLE, NULL, owner->instance);
        break;
    default: break;
    }
    return js_reject(js, "the engine's \"%s\"", key);
}

Term js_title_is(JsCompiler *js, Term title, Term other) {
    if (other.constant != atom_string(js->u, CONTINUE_TITLE))
        return js_reject(js, "a test of a menu's title against anything but \"%s\"",
                         CONTINUE_TITLE);
    return js_term_truth(js, answer(js, title.constant, "continues"));
}

static void empty_hand(JsCompiler *js, const DryScene *hand, Term length) {
    if (length.constant != atom_number(js->u, 0))
        js_reject(js, "setting a hand to anything but an empty array");
    else if (!js->is_silent)
        dry_hand_empty(js->engine, js->at.block, hand, js->at.place);
}

void js_engine_put(JsCompiler *js, const Atom *owner, const char *key, Term value) {
    const DryScene *scene = dry_find_scene(js->game, key);
    bool is_part = owner->kind == ATOM_PART;
    if (is_part && owner->part == PART_VISITS) {
        const Variable *visits = scene ? dry_visits(js->engine, scene) : NULL;
        if (visits)
            js_emit_set(js, visits,
                        js_term_expr(js, js_term_or_zero(js, js_term_numeric(js, value))));
    } else if (is_part && owner->part == PART_HANDS) {
        if (scene && scene->is_hand) empty_hand(js, scene, js_length(js, value));
    } else if (is_part && owner->part == PART_HAND && g_str_equal(key, "length")) {
        empty_hand(js, owner->scene, value);
    } else if (!g_str_equal(key, is_part ? "disableSaves" : "image")) {
        js_reject(js, "a change to the engine's \"%s\"", key);
    }
}

void js_achieve(JsCompiler *js, const char *name) {
    g_autofree char *in_game = g_strconcat("game_achievement_", name, NULL);
    cell_write(js, cell_of_quality(js, in_game + strlen("game_")), js_term_number(js, 1));
    cell_write(js, cell_of_quality(js, in_game), js_term_number(js, 1));
}

static Term achieve_arm(JsCompiler *js, Term name, void *context) {
    (void)context;
    const Atom *text = name.constant ? atom_as_string(js->u, name.constant) : NULL;
    if (!text || text->kind != ATOM_STRING)
        return js_fault(js, "this achievement's name is made in play");
    js_achieve(js, text->text);
    return js_term_undefined(js);
}

static Term add_card_arm(JsCompiler *js, Term card, void *context) {
    const DryScene *hand = ((const Atom *)context)->scene;
    /* Code that returns a card throws on reading one that is missing, if only for its picture. */
    if (card.kinds->mask & MAY_BE_NULLISH) return js_throw(js);
    if (!card.constant || card.constant->kind != ATOM_SCENE)
        return js_fault(js, "this puts in a hand something that is no card");
    if (!js->is_settled) dry_hand_may_get(js->engine, hand, card.constant->scene);
    if (!js->is_silent)
        dry_hand_add(js->engine, js->at.block, hand, card.constant->scene, js->at.place);
    return js_term_undefined(js);
}

static Term menu_arm(JsCompiler *js, Term object, void *context) {
    (void)context;
    return part_of(js, PART_MENU, NULL, object.constant->instance);
}

static Term ask_arm(JsCompiler *js, Term scene, void *call) {
    if (!scene.constant || scene.constant->kind != ATOM_SCENE) return js_throw(js);
    DryMenuAnswer asked = {js->blank, js->blank};
    if (!js->is_silent)
        asked = dry_ask_menu(js->engine, js->at.block, scene.constant->scene, js->at.place);
    Term keys[] = {js_term_string(js, "count"), js_term_string(js, "continues")};
    Term values[] = {js_term_float(js, asked.count), js_term_float(js, asked.starts_with_continue)};
    Term menu = js_choose(js, js_allocate(js, call, ATOM_OBJECT, 2, keys, values), menu_arm, NULL);
    return js_select(js, js_term_truth(js, values[0]), menu, js_term_of(js->u->null));
}

Term js_engine_call(JsCompiler *js, const JsNode *call, const Atom *owner, const Term *arguments,
                    int count) {
    /* What else the engine has is refused. Any other name is no method, so calling it throws. */
    static const char *const METHODS[] = {"beginGame",
                                          "choose",
                                          "chooseCard",
                                          "displayChoices",
                                          "displaySceneContent",
                                          "drawCard",
                                          "gameOver",
                                          "getCurrentChoices",
                                          "getCurrentScene",
                                          "getExportableState",
                                          "getRootSceneId",
                                          "goToScene",
                                          "isGameOver",
                                          "playCard",
                                          "playPinnedCard",
                                          "setState",
                                          NULL};
    const char *name = call->a->b->text;
    Term first = count ? arguments[0] : js_term_undefined(js);
    if (!g_str_equal(name, "achieve")) js_note_use(js, js->engine, true);
    if (owner->kind == ATOM_PART && owner->part == PART_HAND && g_str_equal(name, "push")) {
        for (int i = 0; i < count; i++) js_choose(js, arguments[i], add_card_arm, (void *)owner);
        return js_engine_get(js, owner, "length");
    }
    if (owner->kind == ATOM_PART && owner->part == PART_QUALITIES) return js_throw(js);
    if (owner->kind == ATOM_PART && owner->part == PART_ENGINE) {
        if (g_str_equal(name, "achieve")) return js_choose(js, first, achieve_arm, NULL);
        if (g_str_equal(name, "_compileChoices"))
            return js_choose(js, first, ask_arm, (void *)call);
        if (g_str_equal(name, "getCurrentScene")) return remembered(js, DRY_PRESENT_SCENE, false);
        if (*name != '_' && !g_strv_contains(METHODS, name)) return js_throw(js);
    }
    return js_reject(js, "the engine's %s()", name);
}
