#include "sim/saga.h"

#include "sim/advice.h"
#include "sim/career.h"
#include "sim/machine.h"
#include "sim/print.h"

typedef struct {
    Game *game;
    const Listener *listener;
    GPtrArray *strings; /* those handed to the listener */
    uint64_t lines;     /* told since the script's key was this one, which keys their variants */
    uint64_t script_key;
} Narrator;

static const char *printed(Narrator *narrator, Value value) {
    Printer printer = {g_malloc(LIMIT_STRING_BYTES + 1), 0, LIMIT_STRING_BYTES};
    printer.text[0] = '\0';
    if (value_is(value, TAG_TEXT)) {
        g_free(printer.text);
        return narrator->game->program->words[value_index(value)];
    }
    print_value(&printer, narrator->game, value);
    g_ptr_array_add(narrator->strings, g_realloc(printer.text, printer.length + 1));
    return narrator->strings->pdata[narrator->strings->len - 1];
}

/* Text whose placeholders go wrong is told as it was written, and the game goes on as in a batch.
 */
static const char *worded(Narrator *narrator, int32_t routine, const char *as_written) {
    Game *game = narrator->game;
    uint64_t key = key_for(game->state.script_key, KEY_FLAVOUR, narrator->lines++);
    Value text;
    return machine_evaluate(game, routine, key, &text, NULL) ? printed(narrator, text) : as_written;
}

static void tell(Narrator *narrator, const Instruction *what) {
    Game *game = narrator->game;
    const Catalog *catalog = game->program->catalog;
    g_autofree double *values = g_new0(double, catalog->tracked->len + 1);
    Told told = {(ToldKind)what->a, game->state.turn, game->state.year, what->b, "", values};
    switch (told.kind) {
    case TOLD_TURN:
        if (catalog->seasons) told.text = printed(narrator, game->slots[SLOT_SEASON]);
        break;
    case TOLD_SCENE:
        if (narrator->script_key != game->state.script_key) narrator->lines = 0;
        narrator->script_key = game->state.script_key;
        break;
    case TOLD_RETURN: break;
    case TOLD_COMMAND: told.text = catalog_item(catalog, ITEM_PASSAGE, what->b)->text; break;
    case TOLD_TEXT:
    case TOLD_SAGA:
        told.text = worded(narrator, what->c, catalog_item(catalog, ITEM_PASSAGE, what->b)->text);
        break;
    case TOLD_TEST: values[0] = game->slots[what->d].number; break;
    case TOLD_SAMPLE:
        told.item = game->state.points - 1;
        if (game->state.turns_begun && game->state.year != told.item * catalog->point_stride)
            return;
        machine_sample(game, values, 1);
        break;
    default: told.text = worded(narrator, what->c, "?"); break;
    }
    narrator->listener->tell(narrator->listener->context, &told);
}

static int32_t decide(Narrator *narrator, Player *player) {
    Game *game = narrator->game;
    const Program *program = game->program;
    int32_t count = game->state.offer_count;
    g_autofree ToldOffer *offers = g_new(ToldOffer, (gsize)count);
    for (int32_t i = 0; i < count; i++) {
        const OfferNote *note = &program->offer_notes[game->offers[i]];
        const char *label = catalog_item(program->catalog, ITEM_RESPONSE, note->response)->text;
        game->slots[SLOT_SUBJECT] = value_number(game->state.menu < 0 ? game->answers[i] : 0);
        offers[i] = (ToldOffer){note->response, worded(narrator, note->label, label)};
    }
    Counsel heard[MOST_ADVISERS];
    ToldAdvice advice[MOST_ADVISERS];
    int32_t spoke = advice_hear(game, heard);
    for (int32_t i = 0; i < spoke; i++) {
        advice_turn_to(game, heard[i].adviser);
        advice[i].adviser =
            heard[i].adviser < 0 ? "" : printed(narrator, game->slots[SLOT_SUBJECT]);
        advice[i].text = worded(narrator, heard[i].line->text, "?");
    }
    int32_t pick = player_pick(player, game);
    ToldMenu menu = {offers, count, advice, spoke, pick, player_strayed(player)};
    return narrator->listener->decide(narrator->listener->context, &menu);
}

const char *saga_persona(const Program *program, const Options *options, const Chooser *chooser,
                         int64_t number) {
    const GArray *personas = program->catalog->personas;
    if (!personas->len) return NULL;
    return g_array_index(personas, Persona, career_persona(chooser, options, number)).name;
}

SagaEnd saga_play(const Program *program, const Options *options, const Chooser *chooser,
                  int64_t number, const Listener *listener) {
    g_autoptr(Game) game = game_new(program, options);
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    Narrator narrator = {game, listener, strings, 0, 0};
    Career career;
    career_init(&career, chooser, program, options, NULL);
    int32_t persona = career_persona(chooser, options, number);
    for (int64_t earlier = number - number % options->career; earlier < number; earlier++) {
        career_begin_game(&career, game, earlier, persona);
        career_finish_game(&career, game);
    }
    career_begin_game(&career, game, number, persona);
    game->habit = HABIT_NONE;
    for (Stop stop; (stop = machine_run(game)) != STOP_OVER; g_ptr_array_set_size(strings, 0)) {
        if (stop == STOP_TELL) {
            tell(&narrator, &program->code[game->state.at - 1]);
            continue;
        }
        int32_t position = decide(&narrator, career.player);
        if (position < 0) break;
        player_note(career.player, game, position);
        machine_choose(game, position);
    }
    career_clear(&career);
    const GameState *state = &game->state;
    Whereabouts where = game_end_whereabouts(program, &state->end);
    SagaEnd end = {.abandoned = !state->over,
                   .kind = state->end.kind,
                   .name = state->over ? state->end.name : "",
                   .scene = state->over ? where.scene : "",
                   .file = where.file,
                   .line = where.line,
                   .turns = state->turns_begun,
                   .choices = state->choices,
                   .persona = persona,
                   .finals = g_new0(double, program->catalog->tracked->len + 1)};
    machine_sample(game, end.finals, 1);
    return end;
}
