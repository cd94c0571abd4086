#include "sim/vm/gauges.h"

#include "sim/vm/machine.h"

/* In a gauge's fraction cell, until it has been read. */
enum { UNREAD = -1 };

static double *sample_of(const Game *game, int32_t gauge, int32_t part) {
    int32_t cell = catalog_gauge_cell(game->program->catalog, gauge) + part;
    return game->samples + (size_t)cell * game->sample_stride;
}

static void read_gauge(Game *game, int32_t gauge) {
    const GaugeCode *code = &game->program->gauges[gauge];
    /* One salt for all, so that a measure does not depend on which others are asked for. */
    uint64_t key = key_for(game->state.turn_key, KEY_TRACKED, LIMIT_TRACKED);
    double reading = NAN;
    Value value;
    if (machine_evaluate(game, code->routine, key, &value, NULL)) {
        if (code->is_condition)
            reading = value_is_true(value);
        else if (value_is_number(value))
            reading = value.number;
    }
    *sample_of(game, gauge, GAUGE_READING) = reading;
    *sample_of(game, gauge, GAUGE_FRACTION) = reading > floor(reading);
}

void gauges_begin(Game *game) {
    for (int32_t i = 0; i < game->program->catalog->gauge_count; i++)
        *sample_of(game, i, GAUGE_FRACTION) = UNREAD;
}

void gauges_read(Game *game, int32_t year) {
    for (int32_t i = 0; i < game->program->catalog->gauge_count; i++)
        if (game->program->gauges[i].year == year) read_gauge(game, i);
}

void gauges_finish(Game *game) {
    for (int32_t i = 0; i < game->program->catalog->gauge_count; i++)
        if (*sample_of(game, i, GAUGE_FRACTION) == UNREAD) read_gauge(game, i);
}
