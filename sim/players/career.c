/* Begins and ends the games of a career, handing each the game before it and the same player. */
#include "sim/players/career.h"

#include "sim/players/traps.h"
#include "sim/vm/machine.h"

void career_init(Career *career, const Chooser *chooser, const Program *program,
                 const Options *options, const Jit *jit) {
    *career = (Career){options, player_new(chooser, program, options, jit), NULL, 0, NULL};
    if (options->career > 1 && program->carries_over) career->previous = game_new(program, options);
}

void career_clear(Career *career) {
    player_free(career->player);
    game_free(career->previous);
    trap_search_free(career->trap_search);
}

int32_t career_persona(const Chooser *chooser, const Options *options, int64_t number) {
    return chooser_persona(chooser, key_of_game(options->seed, number - number % options->career));
}

void career_begin_game(Career *career, Game *game, int64_t number, int32_t persona) {
    bool first = number % career->options->career == 0;
    career->number = number;
    if (first) player_begin(career->player, persona);
    game_begin(game, key_of_game(career->options->seed, number));
    game->previous = first ? NULL : career->previous;
    player_sit_down(career->player, game);
}

bool career_judge_trap(Career *career, Game *game) {
    if (!game_met_choice_cap(game) || career->number < career->options->traps_from) return false;
    if (!career->trap_search) career->trap_search = trap_search_new(game->program, career->options);
    return trap_search_name_outcome(career->trap_search, game);
}

void career_finish_game(Career *career, Game *game) {
    player_play(career->player, game);
    career_judge_trap(career, game);
    if (career->previous) game_copy(career->previous, game);
}

void career_play_up_to(Career *career, Game *game, int64_t number, int32_t persona) {
    for (int64_t earlier = number - number % career->options->career; earlier < number; earlier++) {
        career_begin_game(career, game, earlier, persona);
        career_finish_game(career, game);
    }
    career_begin_game(career, game, number, persona);
}

bool game_is_wanted(Game *game) {
    int32_t given = game->program->given;
    Value holds;
    uint64_t key = key_for(game->state.turn_key, KEY_GIVEN, 0);
    return given == NO_ROUTINE ||
           (machine_evaluate(game, given, key, &holds, NULL) && value_is_true(holds));
}
