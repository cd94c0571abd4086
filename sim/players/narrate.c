/* Plays one game, and turns each stop of the machine into an event or a menu for a Listener. An
 * event that comes in the middle of a line of text is held back until the line is finished. */
#include "sim/players/narrate.h"

#include "model/util/markup.h"
#include "sim/players/advice.h"
#include "sim/players/career.h"
#include "sim/players/loops.h"
#include "sim/players/text_lines.h"
#include "sim/vm/fault.h"
#include "sim/vm/heap.h"
#include "sim/vm/machine.h"
#include "sim/vm/text.h"

typedef struct {
    Game *game;
    const Listener *listener;
    GPtrArray *strings; /* those handed to the listener */
    uint64_t lines;     /* told since the script's key was this one, which keys their variants */
    uint64_t script_key;
    Lines *text;
    GArray *held; /* of StoryEvent: what came after the start of a line that is not yet finished */
    GPtrArray *labels; /* built for the coming menu */
} Narrator;

static void clear_event(void *event) {
    g_free((void *)((StoryEvent *)event)->text);
    g_free((void *)((StoryEvent *)event)->values);
}

static void release_held(Narrator *narrator) {
    for (guint i = 0; i < narrator->held->len; i++)
        narrator->listener->tell(narrator->listener->context,
                                 &g_array_index(narrator->held, StoryEvent, i));
    g_array_set_size(narrator->held, 0);
}

static void tell_line(void *context, const char *text, const char *const *tags) {
    Narrator *narrator = context;
    const GameState *state = &narrator->game->state;
    StoryEvent event = {EVENT_LINE, state->turn, state->year, -1, text, NULL, tags};
    narrator->listener->tell(narrator->listener->context, &event);
    release_held(narrator);
}

static void finish_lines(Narrator *narrator) {
    lines_flush(narrator->text);
    release_held(narrator);
}

static void add_reader_text(Narrator *narrator, const Instruction *what) {
    Value value = narrator->game->slots[what->b];
    g_autofree char *room = value_is_text(value) ? NULL : g_malloc(LIMIT_STRING_BYTES + 1);
    if (room) *room = '\0';
    if (room && what->d == TEXT_PIECE)
        print_typed(&(Formatter){room, 0, LIMIT_STRING_BYTES}, &narrator->game->store, value);
    const char *piece = room ? room : heap_view_text(&narrator->game->store, value);
    if (what->d == TEXT_OFFER)
        g_ptr_array_add(narrator->labels, g_strdup(piece));
    else if (!value_is(value, TAG_VOID))
        lines_weave(narrator->text, (TextStep)what->d, piece);
}

static const char *printed(Narrator *narrator, Value value) {
    Formatter formatter = {g_malloc(LIMIT_STRING_BYTES + 1), 0, LIMIT_STRING_BYTES};
    formatter.text[0] = '\0';
    if (value_is(value, TAG_TEXT)) {
        g_free(formatter.text);
        return narrator->game->program->words[value_index(value)];
    }
    print_value(&formatter, narrator->game, value);
    g_ptr_array_add(narrator->strings, g_realloc(formatter.text, formatter.length + 1));
    return narrator->strings->pdata[narrator->strings->len - 1];
}

/* Text whose placeholders go wrong is told as it was written, and the game goes on as in a batch.
 */
static const char *worded(Narrator *narrator, int32_t routine, const char *as_written) {
    Game *game = narrator->game;
    uint64_t key = key_for(game->state.script_key, KEY_FLAVOUR, narrator->lines++);
    Value text;
    if (routine == NO_ROUTINE) return as_written;
    return machine_evaluate(game, routine, key, &text, NULL) ? printed(narrator, text) : as_written;
}

static PlainLine without_markup(Narrator *narrator, const char *text) {
    PlainLine plain = markup_resolve(text, narrator->game->program->catalog->text_language);
    g_ptr_array_add(narrator->strings, plain.text);
    g_clear_pointer(&plain.problem, g_free);
    return plain;
}

/* A speaker whom the line itself names is told first, in an event of their own. */
static const char *word_passage(Narrator *narrator, const Instruction *what) {
    const Game *game = narrator->game;
    const Item *passage = catalog_item(game->program->catalog, ITEM_PASSAGE, what->b);
    const char *text = worded(narrator, what->c, passage->text);
    if (!(passage->flags & ITEM_HAS_MARKUP)) return text;
    PlainLine plain = without_markup(narrator, text);
    if (plain.speaker_length) {
        StoryEvent voice = {EVENT_VOICE, game->state.turn, game->state.year, .item = -1,
                            .text = g_strndup(plain.text, plain.speaker_length)};
        g_array_append_val(narrator->held, voice);
    }
    return plain_line_speech(&plain);
}

static const char *word_label(Narrator *narrator, const OfferNote *note) {
    const Item *response =
        catalog_item(narrator->game->program->catalog, ITEM_RESPONSE, note->response);
    const char *label = worded(narrator, note->label, response->text);
    return response->flags & ITEM_HAS_MARKUP ? without_markup(narrator, label).text : label;
}

static void tell(Narrator *narrator, const Instruction *what) {
    Game *game = narrator->game;
    const Catalog *catalog = game->program->catalog;
    g_autofree double *values = g_new0(double, catalog->tracked->len + 1);
    StoryEvent event = {
        (EventKind)what->a, game->state.turn, game->state.year, what->b, "", values, NULL};
    switch (event.kind) {
    case EVENT_TURN:
        if (catalog->seasons) event.text = printed(narrator, game->slots[SLOT_SEASON]);
        break;
    case EVENT_SCENE:
        if (narrator->script_key != game->state.script_key) narrator->lines = 0;
        narrator->script_key = game->state.script_key;
        break;
    case EVENT_RETURN: break;
    case EVENT_COMMAND:
        event.text = catalog_item(catalog, ITEM_PASSAGE, what->b)->text;
        /* Wording a text moves on the dice of later variants, so a plain command is not worded. */
        if (what->c != NO_ROUTINE) event.text = worded(narrator, what->c, event.text);
        break;
    case EVENT_TEXT:
    case EVENT_SAGA: event.text = word_passage(narrator, what); break;
    case EVENT_TEST: values[0] = game->slots[what->d].number; break;
    case EVENT_SAMPLE:
        event.item = game->state.turns_begun ? game->state.points - 1 : 0;
        if (game->state.turns_begun && game->state.year != event.item * catalog->point_stride)
            return;
        machine_sample(game, values);
        break;
    default: event.text = worded(narrator, what->c, "?"); break;
    }
    event.text = g_strdup(event.text);
    event.values = g_steal_pointer(&values);
    g_array_append_val(narrator->held, event);
    if (!lines_hold_text(narrator->text)) release_held(narrator);
}

static ShownOffer built_offer(Narrator *narrator, int32_t response, const char *built) {
    char **tags, *label = lines_label(built, &tags);
    g_ptr_array_add(narrator->strings, label);
    g_ptr_array_add(narrator->strings, tags);
    for (char **tag = tags; *tag; tag++) g_ptr_array_add(narrator->strings, *tag);
    return (ShownOffer){response, label, (const char *const *)tags};
}

static int32_t decide(Narrator *narrator, Player *player) {
    Game *game = narrator->game;
    const Program *program = game->program;
    int32_t count = game->state.offer_count;
    static const char *const no_tags[] = {NULL};
    GPtrArray *labels = narrator->labels;
    g_autofree ShownOffer *offers = g_new(ShownOffer, (gsize)count);
    for (int32_t i = 0; i < count; i++) {
        const OfferNote *note = &program->offer_notes[game->offers[i]];
        game->slots[SLOT_SUBJECT] = value_number(game->state.menu < 0 ? game->answers[i] : 0);
        offers[i] = labels->len >= (guint)count
                        ? built_offer(narrator, note->response,
                                      labels->pdata[labels->len - (guint)(count - i)])
                        : (ShownOffer){note->response, word_label(narrator, note), no_tags};
    }
    g_ptr_array_set_size(labels, 0);
    Counsel heard[MOST_ADVISERS];
    ShownAdvice advice[MOST_ADVISERS];
    int32_t spoke = advice_hear(game, heard);
    for (int32_t i = 0; i < spoke; i++) {
        advice_turn_to(game, heard[i].adviser);
        advice[i].adviser =
            heard[i].adviser < 0 ? "" : printed(narrator, game->slots[SLOT_SUBJECT]);
        advice[i].text = worded(narrator, heard[i].line->text, "?");
    }
    RouteNarration *guide = narrator->listener->guide;
    int32_t pick = guide ? route_narration_pick(guide, game) : player_pick(player, game);
    ShownMenu menu = {offers, count, advice, spoke, pick, player_strayed(player)};
    return narrator->listener->decide(narrator->listener->context, &menu);
}

const char *narrate_persona(const Program *program, const Options *options, const Chooser *chooser,
                            int64_t number) {
    const GArray *personas = program->catalog->personas;
    if (!personas->len) return NULL;
    return g_array_index(personas, Persona, career_persona(chooser, options, number)).name;
}

/* `loops` is NULL to tell everything. */
static NarrationEnd play(const Program *program, const Options *options, const Chooser *chooser,
                         int64_t number, const Listener *listener, LoopFinder *loops) {
    g_autoptr(Game) game = game_new(program, options);
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(StoryEvent));
    g_array_set_clear_func(held, clear_event);
    Narrator narrator = {game, listener, strings, .held = held, .labels = labels};
    narrator.text = lines_new(tell_line, &narrator);
    Career career;
    career_init(&career, chooser, program, options, NULL);
    int32_t persona = career_persona(chooser, options, number);
    career_play_up_to(&career, game, number, persona);
    game->habit = HABIT_NONE;
    if (listener->guide) route_narration_begin(listener->guide, game);
    int64_t left_to_tell = loops ? loop_finder_worth_telling(loops, game) : INT64_MAX;
    for (;; g_ptr_array_set_size(strings, 0)) {
        Stop stop =
            listener->guide ? route_narration_run(listener->guide, game) : machine_run(game);
        if (stop == STOP_OVER || stop == STOP_PAUSE) break;
        if (stop == STOP_TELL) {
            const Instruction *what = &program->code[game->state.at - 1];
            if (left_to_tell-- > 0)
                (what->op == OP_BUILD_TEXT ? add_reader_text : tell)(&narrator, what);
            continue;
        }
        finish_lines(&narrator);
        int32_t position = decide(&narrator, career.player);
        if (position < 0) break;
        player_note(career.player, game, position);
        machine_choose(game, position);
        if (loops) left_to_tell = loop_finder_worth_telling(loops, game);
    }
    finish_lines(&narrator);
    lines_free(narrator.text);
    career_judge_trap(&career, game);
    career_clear(&career);
    const GameState *state = &game->state;
    OutcomePlace where = game_end_place(program, &state->end);
    char name[FAULT_NAME_BYTES];
    NarrationEnd end = {.abandoned = !state->over,
                        .loop_was_cut = left_to_tell < 0,
                        .kind = state->end.kind,
                        .name = state->over ? g_intern_string(fault_name(&state->end, name)) : "",
                        .scene = state->over ? where.scene : "",
                        .file = where.file,
                        .line = where.line,
                        .turns = state->turns_begun,
                        .choices = state->choices,
                        .persona = persona,
                        .finals = g_new0(double, program->catalog->tracked->len + 1)};
    machine_sample(game, end.finals);
    return end;
}

NarrationEnd narrate_game(const Program *program, const Options *options, const Chooser *chooser,
                          int64_t number, const Listener *listener) {
    return play(program, options, chooser, number, listener, NULL);
}

NarrationEnd narrate_game_briefly(const Program *program, const Options *options,
                                  const Chooser *chooser, int64_t number,
                                  const Listener *listener) {
    /* A guide changes the dice as it goes, so a copy would not play the same game. */
    g_autoptr(LoopFinder) loops = listener->guide ? NULL : loop_finder_new(program, options);
    return play(program, options, chooser, number, listener, loops);
}
