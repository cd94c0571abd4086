/* Reads a story's own clock, at the start, at every menu and at the end. Time is the running
 * maximum of the readings, so a clock that goes back, or stops giving a number, only stands still.
 */
#include "sim/vm/clock.h"

#include "sim/vm/machine.h"
#include "sim/vm/turns.h"

int32_t clock_time(Game *game) {
    double reading = machine_read_tracked(game, game->program->clock, 0);
    int32_t known = game->state.times_reached - 1;
    /* NaN fails this test too. */
    if (!(reading >= known + 1)) return known;
    return (int32_t)MIN(reading, NEVER - 1);
}

static void take_samples(Game *game, int32_t time) {
    const Catalog *catalog = game->program->catalog;
    GameState *state = &game->state;
    while (state->points < catalog->point_count &&
           catalog_point_at(catalog, state->points) <= time) {
        int32_t cell = catalog_cell(catalog, state->points++, 0);
        if (game->samples) machine_sample(game, game->samples + cell);
    }
}

void clock_advance(Game *game) {
    int32_t time = clock_time(game), first_new = game->state.times_reached;
    if (time < first_new) return;
    game->state.times_reached = time + 1;
    if (game->samples) metrics_read_between(game, first_new, time);
    take_samples(game, time);
}
