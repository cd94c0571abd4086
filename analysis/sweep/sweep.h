/* Measures at many points of settings, and the HDF5 file that holds them (docs/reference/sweep.md).
 */
#pragma once

#include "analysis/file/hdf.h"
#include "analysis/stats/statistics.h"
#include "model/tally/payout.h"
#include "model/util/arena.h"
#include "model/program/options.h"

enum {
    MOST_POINTS = 10000, /* the game is compiled for each before any is played */
    MOST_MEASURES = 100, /* each has its group sums at every point, all in memory */
};

typedef enum { DESIGN_GRID, DESIGN_HYPERCUBE } Design;
/* NULL-terminated, in the order of Design. */
extern const char *const DESIGN_NAMES[];

/* A level is one of the values that a setting takes. */
typedef struct {
    const char *name;
    int32_t levels;
    const char **texts;
    double *numbers; /* NaN where it is not one */
} SweepSetting;

typedef enum { SCALE_SHARE, SCALE_MEAN, SCALE_MEDIAN } Scale;

typedef struct {
    Arena *arena; /* holds all but the options */
    Options *options;
    const char *game, *content_digest, *random_scheme;
    Design design;
    int32_t setting_count, measure_count, point_count;
    SweepSetting *settings;
    const char **measures;
    int32_t *scales;  /* of Scale, along the measures */
    int32_t *levels;  /* by point, then setting. In a grid the last setting changes fastest */
    uint64_t *broken; /* by point: games that ended in a fault or at a limit */
    uint8_t *played;  /* by point: whether it has its figures yet */
    uint64_t *chooser_marks; /* by point: the start of the digest of its chooser's files, or 0 */
    /* By point, then measure. */
    Estimate *estimates;
    uint64_t *games;
    GroupSums *groups;
    Payout *payouts;            /* zeroed in a file that has none */
    bool is_from_first_release; /* read from a file of sagasim 0.1.0 */
    bool lacks_checksums;       /* and that file has lost its seal */
    bool lacks_digest;          /* and it is a checkpoint */
} Sweep;

/* With room for everything but the settings' levels. It takes the options. */
Sweep *sweep_new(Options *options, int32_t settings, int32_t measures, int32_t points);
void sweep_free(Sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)

void sweep_make_levels(Sweep *sweep, SweepSetting *setting, int32_t levels);

static inline size_t sweep_cell(const Sweep *sweep, int32_t point, int32_t measure) {
    return (size_t)point * (size_t)sweep->measure_count + (size_t)measure;
}

static inline int32_t *sweep_point(const Sweep *sweep, int32_t point) {
    return sweep->levels + (ptrdiff_t)point * sweep->setting_count;
}

/* Whether it has a mean, and nothing says what its games may have missed. */
bool sweep_lacks_payouts(const Sweep *sweep);

bool sweep_is_numeric(const SweepSetting *setting);
/* A setting's levels from the lowest number up, or as they were written. The caller frees it. */
int32_t *sweep_levels_in_order(const SweepSetting *setting);
/* "Ashvale: a grid of 9 points, 10,000 games each, seed 1, chooser random". Caller frees. */
char *sweep_describe(const Sweep *sweep);

int32_t sweep_points_played(const Sweep *sweep);
/* SHA-256, in hex, of every point's values and figures. The caller frees it. */
char *sweep_digest(const Sweep *sweep);

bool sweep_write(const Sweep *sweep, const char *path, GError **error);
/* Whether the file holds a sweep, finished or not. */
bool sweep_is_at(const char *path);
Sweep *sweep_read(const char *path, GError **error);

/* A file of another format, for a sweep with points still to play. */
bool sweep_write_checkpoint(const Sweep *sweep, const char *path, GError **error);
Sweep *sweep_read_checkpoint(const char *path, GError **error);
/* Reads a finished sweep or a checkpoint. Points that are still to play have no figures. */
Sweep *sweep_read_either(const char *path, GError **error);
