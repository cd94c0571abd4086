/* Lowers hands, their decks and their pinned cards. A hand is a flag for each card that it can
 * hold, so that every card is a response of its own. Only JavaScript can put a card in a hand
 * twice, and such a copy is kept by its scene's number in one of a few spare variables. A browser
 * lists cards in the order in which they came, so for a chooser that takes the first, each card and
 * copy also has the number of its arrival. */
#include "scenes/languages/dendry/lower/lowering.h"

enum { LIMIT_CARD_COPIES = 4 };

/* The positions of cards and of pinned cards start here, after those of any number of decks. */
static const double FIRST_CARD = 1e12, FIRST_PINNED_CARD = 2e12;

static const char SHOWN_LABEL[] = "hand";

typedef struct {
    const DryScene *scene;
    const DryText *title; /* or NULL */
    Variable *is_held;
    Variable *arrival; /* the earliest among its copies; NULL unless the order is kept */
    bool is_in_a_deck, may_be_copied;
} HandCard;

struct DryHand {
    const DryScene *scene;
    GPtrArray *cards;  /* of HandCard */
    GPtrArray *copies; /* of Variable: each a scene's index plus one, or 0 */
    Variable *size;    /* with the copies */
    Variable *last_arrival, *copy_arrivals[LIMIT_CARD_COPIES]; /* NULL unless the order is kept */
};

static HandCard *find_card(const DryHand *hand, const DryScene *scene) {
    for (guint i = 0; i < hand->cards->len; i++)
        if (((HandCard *)hand->cards->pdata[i])->scene == scene) return hand->cards->pdata[i];
    return NULL;
}

static Variable *new_arrival(DryEngine *engine, const DryHand *hand) {
    if (!engine->ast->takes_first) return NULL;
    return dry_own_variable(engine, hand->scene->place, "arrival %d in the hand of %s",
                            ++engine->serial, hand->scene->id);
}

static void copy_variable(Ast *ast, StmtList *block, const Variable *to, const Variable *from,
                          Place place) {
    tree_set(ast, block, to, tree_variable(ast, from, place), place);
}

static void note_arrival(DryEngine *engine, StmtList *block, const DryHand *hand,
                         const Variable *arrival, Place place) {
    if (!arrival) return;
    dry_add(engine, block, hand->last_arrival, 1, place);
    copy_variable(engine->ast, block, arrival, hand->last_arrival, place);
}

static Expr *card_position(Ast *ast, const Variable *arrival, Place place) {
    if (!arrival) return NULL;
    return tree_operate(ast, EXPR_ADD, tree_variable(ast, arrival, place),
                        tree_number(ast, FIRST_CARD, place), place);
}

static Expr *entry_position(Ast *ast, const DrySelection *selection, guint i, double first) {
    if (!ast->takes_first) return NULL;
    Place place = ((const DryMenuEntry *)selection->entries->pdata[i])->option->place;
    return tree_operate(ast, EXPR_ADD,
                        selection->positions ? selection->positions[i] : tree_number(ast, i, place),
                        tree_number(ast, first, place), place);
}

static HandCard *add_card(DryEngine *engine, DryHand *hand, const DryScene *scene,
                          const DryText *title) {
    HandCard *card = find_card(hand, scene);
    if (card) return card;
    card = ARENA_NEW(engine->ast->arena, HandCard);
    *card = (HandCard){scene, title,
                       .is_held = dry_own_variable(engine, scene->place, "%s in the hand of %s",
                                                   scene->id, hand->scene->id)};
    card->arrival = new_arrival(engine, hand);
    g_ptr_array_add(hand->cards, card);
    return card;
}

static bool is_deck(const DryMenuEntry *entry) { return entry->scene && entry->scene->is_deck; }
static bool is_card(const DryMenuEntry *entry) { return entry->scene && entry->scene->is_card; }

static DryHand *hand_of(DryEngine *engine, const DryScene *scene) {
    DrySceneFacts *facts = facts_of(engine, scene);
    if (facts->hand) return facts->hand;
    DryHand *hand = facts->hand = ARENA_NEW(engine->ast->arena, DryHand);
    *hand = (DryHand){
        scene, dry_list(engine), dry_list(engine),
        .size = dry_own_variable(engine, scene->place, "the cards held in %s", scene->id)};
    hand->last_arrival = new_arrival(engine, hand);
    const GPtrArray *entries = dry_entries(engine, scene);
    for (guint i = 0; i < entries->len; i++) {
        const DryMenuEntry *deck = entries->pdata[i];
        const GPtrArray *cards = is_deck(deck) ? dry_entries(engine, deck->scene) : NULL;
        for (guint j = 0; cards && j < cards->len; j++) {
            const DryMenuEntry *entry = cards->pdata[j];
            if (is_card(entry))
                add_card(engine, hand, entry->scene, dry_entry_title(entry))->is_in_a_deck = true;
        }
    }
    for (guint i = 0; i < facts->gifts->len; i++) {
        const DryScene *gift = facts->gifts->pdata[i];
        add_card(engine, hand, gift, gift->entry.title)->may_be_copied = true;
    }
    for (int i = 0; facts->gifts->len && i < LIMIT_CARD_COPIES; i++) {
        hand->copy_arrivals[i] = new_arrival(engine, hand);
        g_ptr_array_add(
            hand->copies,
            dry_own_variable(engine, scene->place, "copy %d in the hand of %s", i + 1, scene->id));
    }
    return hand;
}

static Expr *is_held(DryEngine *engine, const HandCard *card, Place place) {
    return tree_meaning(engine->ast, tree_variable(engine->ast, card->is_held, place),
                        "%s is in the hand", card->scene->id);
}

static Expr *copy_is(DryEngine *engine, const Variable *copy, const DryScene *card, Place place) {
    return tree_meaning(engine->ast,
                        dry_compare(engine, copy, EXPR_EQUAL, card ? card->index + 1 : 0, place),
                        card ? "the hand has another copy of %s" : "there is room for a copy%s",
                        card ? card->id : "");
}

/* Empties a spare variable. Whichever copy is clicked, the engine removes the earliest. So the card
 * takes this copy's arrival, and then swaps it for any earlier one among its other copies. */
static void remove_copy(DryEngine *engine, StmtList *block, const DryHand *hand,
                        const HandCard *card, guint number, Place place) {
    Ast *ast = engine->ast;
    dry_set(engine, block, hand->copies->pdata[number], 0, place);
    if (!card->arrival) return;
    const Variable *spare = hand->copy_arrivals[number];
    copy_variable(ast, block, card->arrival, spare, place);
    for (guint i = 0; i < hand->copies->len; i++) {
        const Variable *other = hand->copy_arrivals[i];
        if (i == number) continue;
        StmtList swap = {0};
        copy_variable(ast, &swap, spare, other, place);
        copy_variable(ast, &swap, other, card->arrival, place);
        copy_variable(ast, &swap, card->arrival, spare, place);
        Expr *is_earlier = tree_operate(ast, EXPR_LESS, tree_variable(ast, other, place),
                                        tree_variable(ast, card->arrival, place), place);
        dry_when(engine, block,
                 dry_both(engine, copy_is(engine, hand->copies->pdata[i], card->scene, place),
                          is_earlier),
                 swap, place);
    }
}

/* Changes the first spare variable that holds `old`, or else runs `otherwise`. NULL is no card. */
static void replace_copy(DryEngine *engine, StmtList *block, const DryHand *hand,
                         const DryScene *old, const DryScene *new, StmtList otherwise,
                         Place place) {
    for (guint i = hand->copies->len; i-- > 0;) {
        const Variable *copy = hand->copies->pdata[i];
        StmtList found = {0}, either = {0};
        if (new) {
            dry_set(engine, &found, copy, new->index + 1, place);
            note_arrival(engine, &found, hand, hand->copy_arrivals[i], place);
        } else {
            remove_copy(engine, &found, hand, find_card(hand, old), i, place);
        }
        tree_if(engine->ast, &either, copy_is(engine, copy, old, place), found.first,
                otherwise.first, place);
        otherwise = either;
    }
    tree_append(block, otherwise);
}

void dry_hand_add(DryEngine *engine, StmtList *block, const DryScene *scene, const DryScene *gift,
                  Place place) {
    Ast *ast = engine->ast;
    const DryHand *hand = hand_of(engine, scene);
    const HandCard *card = find_card(hand, gift);
    g_assert(card && card->may_be_copied);
    StmtList first = {0}, again = {0}, too_many = {0};
    g_autofree char *message = g_strdup_printf(
        "a hand can hold at most %d further copies of its cards", LIMIT_CARD_COPIES);
    tree_fault(ast, &too_many, message, place);
    replace_copy(engine, &again, hand, NULL, gift, too_many, place);
    dry_set(engine, &first, card->is_held, 1, place);
    note_arrival(engine, &first, hand, card->arrival, place);
    tree_if(ast, block, is_held(engine, card, place), again.first, first.first, place);
    dry_add(engine, block, hand->size, 1, place);
}

void dry_hand_empty(DryEngine *engine, StmtList *block, const DryScene *scene, Place place) {
    const DryHand *hand = hand_of(engine, scene);
    for (guint i = 0; i < hand->cards->len; i++)
        dry_set(engine, block, ((const HandCard *)hand->cards->pdata[i])->is_held, 0, place);
    for (guint i = 0; i < hand->copies->len; i++)
        dry_set(engine, block, hand->copies->pdata[i], 0, place);
    dry_set(engine, block, hand->size, 0, place);
}

Expr *dry_hand_size(DryEngine *engine, const DryScene *scene, Place place) {
    return tree_variable(engine->ast, hand_of(engine, scene)->size, place);
}

static void drop_if_unviewable(DryEngine *engine, StmtList *block, const DryHand *hand,
                               const HandCard *card) {
    Place place = hand->scene->place;
    StmtList held = {0}, dropped = {0};
    Expr *is_viewable = dry_is_viewable(engine, &held, card->scene, NULL);
    if (!is_viewable) return;
    dry_set(engine, &dropped, card->is_held, 0, place);
    dry_add(engine, &dropped, hand->size, -1, place);
    for (guint i = 0; card->may_be_copied && i < hand->copies->len; i++) {
        StmtList copied = {0};
        dry_set(engine, &copied, hand->copies->pdata[i], 0, place);
        dry_add(engine, &copied, hand->size, -1, place);
        dry_when(engine, &dropped, copy_is(engine, hand->copies->pdata[i], card->scene, place),
                 copied, place);
    }
    dry_when(engine, &held, dry_not(engine, is_viewable, place), dropped, place);
    dry_when(engine, block, is_held(engine, card, place), held, place);
}

/* Builds the deck's menu. Gives the cards in it, and in `tests` whether each can be drawn. */
static GPtrArray *find_drawable(DryEngine *engine, StmtList *block, const DryHand *hand,
                                const DryScene *deck, GPtrArray *tests) {
    DrySelection selection = dry_select(engine, block, deck, false);
    dry_require_titles(engine, block, &selection);
    GPtrArray *cards = g_ptr_array_new();
    for (guint i = 0; i < selection.entries->len; i++) {
        const DryMenuEntry *entry = selection.entries->pdata[i];
        if (!is_card(entry)) continue;
        HandCard *card = find_card(hand, entry->scene);
        Expr *is_open = dry_both(engine, selection.shown[i], selection.enabled[i]);
        Expr *is_free = dry_not(engine, is_held(engine, card, deck->place), deck->place);
        g_ptr_array_add(cards, card);
        g_ptr_array_add(tests, dry_both(engine, is_open, is_free));
    }
    return cards;
}

/* Counts the cards that can be drawn, picks a position among them, and counts down to it. */
static Stmt *lower_draw(DryEngine *engine, const DryHand *hand, const DryScene *deck) {
    Ast *ast = engine->ast;
    Place place = deck->place;
    StmtList block = {0}, dealt = {0};
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(GPtrArray) cards = find_drawable(engine, &block, hand, deck, tests);
    const Variable *pick = dry_own_variable(engine, place, "the pick among cards");
    dry_set(engine, &block, pick, 0, place);
    tree_set(ast, &dealt, pick, engine->dice->pick(ast, tree_variable(ast, pick, place), place),
             place);
    for (guint i = 0; i < cards->len; i++) {
        const HandCard *card = cards->pdata[i];
        StmtList counted = {0}, passed = {0}, taken = {0};
        dry_add(engine, &counted, pick, 1, place);
        dry_when(engine, &block, tests->pdata[i], counted, place);
        dry_set(engine, &taken, card->is_held, 1, place);
        note_arrival(engine, &taken, hand, card->arrival, place);
        dry_add(engine, &taken, hand->size, 1, place);
        tree_mark(ast, &taken, "drawn", tree_plain(ast, card->scene->id, place));
        tree_jump(ast, &taken, NULL, SHOWN_LABEL, place);
        Expr *is_picked = tree_meaning(ast, dry_compare(engine, pick, EXPR_AT_MOST, 1, place),
                                       "it is the card drawn from %s", deck->id);
        dry_when(engine, &passed, is_picked, taken, place);
        dry_add(engine, &passed, pick, -1, place);
        dry_when(engine, &dealt, tests->pdata[i], passed, place);
    }
    Expr *has_any = tree_meaning(ast, dry_compare(engine, pick, EXPR_GREATER, 0, place),
                                 "%s has a card to give", deck->id);
    dry_when(engine, &block, has_any, dealt, place);
    tree_jump(ast, &block, NULL, SHOWN_LABEL, place);
    return block.first;
}

/* The trial draw stops at the first card that it finds, and is not made for a full hand. */
static void offer_deck(DryEngine *engine, StmtList *block, Stmt *choice, const DryHand *hand,
                       const DrySelection *selection, guint i) {
    Ast *ast = engine->ast;
    const DryMenuEntry *entry = selection->entries->pdata[i];
    const DryScene *deck = entry->scene;
    Place place = entry->option->place;
    DryNumber most = hand->scene->max_cards;
    Expr *has_room =
        most.is_given
            ? tree_meaning(ast, dry_compare(engine, hand->size, EXPR_LESS, most.value, most.place),
                           "the hand has room")
            : NULL;
    Expr *is_open = dry_both(engine, has_room, selection->shown[i]);
    const Variable *gives = dry_own_variable(engine, place, "a card to give in %s", deck->id);
    StmtList trial = {0};
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_ptr_array_unref(find_drawable(engine, &trial, hand, deck, tests));
    tree_set(ast, &trial, gives, dry_any(engine, tests, place), place);
    dry_when(engine, block, is_open, trial, place);
    Expr *can_give =
        tree_meaning(ast, tree_variable(ast, gives, place), "%s has a card to give", deck->id);
    Response *response = dry_respond(engine, block, choice, dry_entry_title(entry), entry->id,
                                     dry_both(engine, is_open, can_give), place);
    response->body = lower_draw(engine, hand, deck);
    response->position = entry_position(ast, selection, i, 0);
}

static void play(DryEngine *engine, StmtList *block, const DryHand *hand, const DryScene *card,
                 Place place) {
    dry_add(engine, block, hand->size, -1, place);
    if (engine->is_kept[DRY_LAST_PLAYED_CARD])
        dry_set(engine, block, dry_register(engine, DRY_LAST_PLAYED_CARD), card->index + 1, place);
    dry_move_to_scene(engine, block, card, place);
}

static void offer_card(DryEngine *engine, StmtList *block, Stmt *choice, const DryHand *hand,
                       const HandCard *card) {
    Place place = card->scene->place;
    StmtList body = {0}, last = {0};
    dry_set(engine, &last, card->is_held, 0, place);
    if (card->may_be_copied)
        replace_copy(engine, &body, hand, card->scene, NULL, last, place);
    else
        body = last;
    play(engine, &body, hand, card->scene, place);
    Response *response = dry_respond(engine, block, choice, card->title, card->scene->id,
                                     is_held(engine, card, place), place);
    response->body = body.first;
    response->position = card_position(engine->ast, card->arrival, place);
    /* The author listed it nowhere, so it is no mistake if JavaScript never puts it there. */
    response->is_built_in = !card->is_in_a_deck;
}

static void offer_copy(DryEngine *engine, Stmt *choice, const DryHand *hand, guint number) {
    Ast *ast = engine->ast;
    Place place = hand->scene->place;
    const Variable *copy = hand->copies->pdata[number];
    Prose *label = tree_plain(ast, "Another copy of a card", place);
    StmtList body = {0};
    for (guint i = 0; i < hand->cards->len; i++) {
        const HandCard *card = hand->cards->pdata[i];
        if (!card->may_be_copied) continue;
        StmtList played = {0};
        remove_copy(engine, &played, hand, card, number, place);
        play(engine, &played, hand, card->scene, place);
        dry_when(engine, &body, copy_is(engine, copy, card->scene, place), played, place);
    }
    tree_jump(ast, &body, NULL, SHOWN_LABEL, place);
    Expr *guard = tree_meaning(ast, tree_variable(ast, copy, place), "the hand has a card twice");
    Response *response = tree_option(ast, choice, label, guard);
    response->id = arena_printf(ast->arena, "copy-%u", number + 1);
    response->is_built_in = true;
    response->position = card_position(ast, hand->copy_arrivals[number], place);
    response->body = body.first;
}

/* The engine ignores the choose-if of a deck, and the browser that of a pinned card. */
void dry_lower_hand(DryEngine *engine, StmtList *block) {
    Ast *ast = engine->ast;
    const DryScene *scene = engine->present;
    const DryHand *hand = hand_of(engine, scene);
    DrySelection selection = dry_select(engine, block, scene, false);
    dry_require_titles(engine, block, &selection);
    if (!dry_menu_is_never_empty(engine, scene)) {
        StmtList empty = {0};
        dry_end_unless_continued(engine, &empty);
        Expr *has_entry = dry_any_is_enabled(engine, &selection, scene->place);
        dry_when(engine, block, dry_not(engine, has_entry, scene->place), empty, scene->place);
    }
    for (guint i = 0; i < hand->cards->len; i++)
        drop_if_unviewable(engine, block, hand, hand->cards->pdata[i]);

    tree_label(ast, block, SHOWN_LABEL, scene->place);
    StmtList menu = {0}, stuck = {0};
    Stmt *choice = tree_choice(ast, &menu, scene->place);
    for (guint i = 0; i < selection.entries->len; i++)
        if (is_deck(selection.entries->pdata[i]))
            offer_deck(engine, block, choice, hand, &selection, i);
    for (guint i = 0; i < hand->cards->len; i++)
        offer_card(engine, block, choice, hand, hand->cards->pdata[i]);
    for (guint i = 0; i < hand->copies->len; i++) offer_copy(engine, choice, hand, i);
    for (guint i = 0; i < selection.entries->len; i++) {
        const DryMenuEntry *entry = selection.entries->pdata[i];
        if (!entry->scene || !entry->scene->is_pinned_card || is_deck(entry)) continue;
        StmtList body = {0};
        dry_move_to_scene(engine, &body, entry->scene, entry->option->place);
        Response *response = dry_respond(engine, block, choice, dry_entry_title(entry), entry->id,
                                         selection.shown[i], entry->option->place);
        response->body = body.first;
        response->position = entry_position(ast, &selection, i, FIRST_PINNED_CARD);
    }
    tree_fault(ast, &stuck, "the player has no card to draw or play", scene->place);
    choice->otherwise = stuck.first;
    tree_append(block, menu);
}
