/* Lowers the script that deals a hand from the deck and lets the player pick a scene from it. Each
 * place in the hand is filled by weighted reservoir sampling among the cards that are left. */
#include "scenes/compiler/lower_picking.h"

#include "model/limits.h"
#include "model/util/text.h"
#include "scenes/ast/tree.h"
#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/names.h"
#include "scenes/compiler/schedule.h"
#include "scenes/emit/peephole.h"

typedef struct {
    const ScriptInfo *script;
    Slot weight;   /* 0 unless it can still be dealt */
    Slot held;     /* true if it is in the hand */
    Slot ready_at; /* the first turn in which it can come again */
} HandCard;

static int32_t flags_of(const Compiler *c, const ScriptInfo *script) {
    return catalog_item(c->builder->program->catalog, ITEM_SCENE, script->index)->flags;
}

static void weigh_card(Compiler *c, const HandCard *card) {
    Builder *builder = c->builder;
    const ScriptInfo *script = card->script;
    guint mark = builder_mark(builder);
    Label out = {0};
    builder_emit(builder, OP_MOVE, card->weight, compiler_zero(c), 0);
    builder_emit(builder, OP_MOVE, card->held, compiler_zero(c), 0);
    builder_jump(builder, OP_IF_LESS, SLOT_TURN, card->ready_at, &out);
    const ScriptInfo *hand = c->at.script;
    c->at.script = script;
    c->at.pure_in = "a scene's condition";
    const Expr *when = script->entry ? resolve_snippet(c, &script->entry->when) : NULL;
    if (script->tree->condition) lower_branch(c, script->tree->condition, false, &out);
    if (when) lower_branch(c, when, false, &out);
    builder_move(builder, card->weight, schedule_weight(c, script), mark);
    c->at.pure_in = NULL;
    c->at.script = hand;
    builder_release(builder, mark);
    builder_bind(builder, &out);
}

static void hold(Compiler *c, const HandCard *card) {
    builder_emit(c->builder, OP_MOVE, card->held, builder_number(c->builder, 1), 0);
    builder_emit(c->builder, OP_MOVE, card->weight, compiler_zero(c), 0);
}

/* With `takes_all`, every card that has a weight goes into the hand. Otherwise one does. */
static void deal(Compiler *c, const HandCard *cards, int32_t count, bool takes_all) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Slot zero = compiler_zero(c), total = compiler_copy(c, zero), dealt = compiler_copy(c, zero);
    Slot lot = builder_scratch(builder);
    for (int32_t i = 0; i < count && !takes_all; i++) {
        Label passed = {0};
        builder_jump(builder, OP_UNLESS_LESS, zero, cards[i].weight, &passed);
        builder_emit(builder, OP_ADD, total, total, cards[i].weight);
        builder_emit(builder, OP_UNIFORM, lot, 0, 0);
        builder_emit(builder, OP_MULTIPLY, lot, lot, total);
        builder_jump(builder, OP_UNLESS_AT_MOST, lot, cards[i].weight, &passed);
        builder_emit(builder, OP_MOVE, dealt, builder_number(builder, i), 0);
        builder_bind(builder, &passed);
    }
    for (int32_t i = 0; i < count; i++) {
        Label passed = {0};
        builder_jump(builder, OP_UNLESS_LESS, zero, cards[i].weight, &passed);
        if (!takes_all)
            builder_jump(builder, OP_UNLESS_EQUAL, dealt, builder_number(builder, i), &passed);
        hold(c, &cards[i]);
        builder_bind(builder, &passed);
    }
    builder_release(builder, mark);
}

static void offer_hand(Compiler *c, const HandCard *cards, int32_t count) {
    Builder *builder = c->builder;
    Place place = c->ast->hand->name.place;
    int32_t first = menu_add_offers(c, count), cooldown = schedule_cooldown_turns(c);
    for (int32_t i = 0; i < count; i++) {
        Name name = cards[i].script->tree->name;
        Item item = compiler_item(c, place);
        item.id = arena_printf(c->arena, "%s/%s", c->at.path, name.text);
        item.kind = "response";
        item.text = name.text;
        menu_record_offer(c, first + i, item, i + 1,
                          lower_narrated_prose(c, tree_plain((Ast *)c->ast, name.text, place)));
        g_array_index(builder->offers, Offer, first + i).guard =
            clause_of_truth(cards[i].held, true);
    }
    compiler_set_place(c, place);
    builder_menu(builder, first, count);
    lower_stop(c);
    for (int32_t i = 0; i < count; i++) {
        const ScriptInfo *script = cards[i].script;
        g_array_index(builder->offers, Offer, first + i).target = builder_landing(builder);
        note_link(c, LINK_RESPONSE,
                  g_array_index(builder->offer_notes, OfferNote, first + i).response);
        builder_emit(
            builder, OP_ADD, cards[i].ready_at, SLOT_TURN,
            builder_number(builder, flags_of(c, script) & ITEM_REPEATS ? cooldown : NEVER));
        lower_jump(c, &(Stmt){.kind = STMT_JUMP, .place = place, .against = script->tree->name});
    }
}

/* The deck's cards, of HandCard. It reports a deck that no hand can be dealt from. */
static GArray *hand_cards(Compiler *c, Place place) {
    GArray *cards = g_array_new(FALSE, FALSE, sizeof(HandCard));
    bool cooldown_varies = schedule_varying_cooldown(c);
    for (guint i = 0; i < c->symbols.scripts->len; i++) {
        const ScriptInfo *script = c->symbols.scripts->pdata[i];
        if (!(flags_of(c, script) & ITEM_IN_DECK)) continue;
        cooldown_varies |= script->tree->once_a_generation ||
                           (script->entry && script->entry->repeats == STATED_EACH_GENERATION);
        Slot first = builder_slots(c->builder, 3);
        HandCard card = {script, first, first + 1, first + 2};
        g_array_append_val(cards, card);
    }
    if (cooldown_varies)
        diagnose_error(c->diagnostics, place,
                       "a hand needs a fixed cooldown, and no scene that comes once a generation");
    if (cards->len > LIMIT_OFFERS) {
        diagnose_error(c->diagnostics, place, "a hand can be dealt from at most %d scenes",
                       LIMIT_OFFERS);
        g_array_set_size(cards, 0);
    }
    return cards;
}

void lower_hand(Compiler *c) {
    if (!c->ast->hand) return;
    const Snippet *setting = &c->manifest->host.hand;
    const ScriptInfo *hand = names_find_script(c, c->ast->hand->name, NULL);
    g_autoptr(GArray) deck = hand_cards(c, setting->place);
    const HandCard *cards = (const HandCard *)deck->data;
    int32_t count = (int32_t)deck->len;
    int32_t size = text_same_name(setting->text, "all")
                       ? count
                       : lower_setting(c, setting, "hand", 1, LIMIT_OFFERS, 1);
    lower_enter_script(c, hand);
    ScriptCode *code = &g_array_index(c->builder->scripts, ScriptCode, hand->index);
    code->entry = builder_landing(c->builder);
    code->first_menu = (int32_t)c->builder->menus->len;
    note_link(c, LINK_SCENE, hand->index);
    lower_event(c, EVENT_SCENE, hand->index, NO_ROUTINE, 0);
    for (int32_t i = 0; i < count; i++) weigh_card(c, &cards[i]);
    for (int32_t i = 0; i < (size < count ? size : 1); i++) deal(c, cards, count, size >= count);
    if (count)
        offer_hand(c, cards, count);
    else
        lower_stop(c);
    lower_enter_script(c, NULL);
}
