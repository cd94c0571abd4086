/* Writes and reads the parts of a results file, one store_*.c for each part
 * (docs/reference/results.md). A tally and its figures can go under any group `root`, so a file can
 * hold several. There is one catalog, at the top. */
#pragma once

#include "analysis/file/hdf.h"
#include "analysis/file/results.h"

/* A field of an array of structures, stored as an array of its own. */
typedef struct {
    const char *name;
    HdfType type;
    size_t offset;
} Field;

/* The fields end at one with no name. `size` is that of one structure. */
void store_write_fields(Hdf *hdf, const Field *fields, const char *axis, const void *records,
                        size_t size);
/* Zeroed structures, one for each place on the axis, with these fields filled. Caller frees. */
void *store_read_fields(Hdf *hdf, const Field *fields, const char *axis, size_t size);

void store_write_catalog(Hdf *hdf, const Catalog *catalog);
/* The readers return NULL exactly when the file has failed. */
Catalog *store_read_catalog(Hdf *hdf, int32_t max_choices);

/* Axes of the current group, labelled with the tracked expressions and the times of points. */
void store_value_axis(Hdf *hdf, const Catalog *catalog);
void store_point_axis(Hdf *hdf, const Catalog *catalog, int32_t points);
/* An axis along records, labelled with the text at `offset` in each. */
void store_named_axis(Hdf *hdf, const char *axis, const GArray *records, size_t offset);

void store_write_trajectories(Hdf *hdf, const Catalog *catalog, const Trajectories *kept);
Trajectories *store_read_trajectories(Hdf *hdf, const Catalog *catalog);

/* The catalog's last part. */
void store_write_assumption_use(Hdf *hdf, const AssumptionUse *assumption_use);
void store_read_assumption_use(Hdf *hdf, Catalog *catalog);

void store_write_tally(Hdf *hdf, const char *root, const Catalog *catalog, const Tally *tally);
Tally *store_read_tally(Hdf *hdf, const char *root, const Catalog *catalog);

/* Called by the two functions above, for the tracked values. The tally's group must be the current
 * one on entry, and is not on return. */
void store_write_cells(Hdf *hdf, const char *root, const Catalog *catalog, const Tally *tally);
void store_read_cells(Hdf *hdf, const char *root, const Catalog *catalog, Tally *tally);

/* A tally's cells for its metrics, in a group of their own. */
void store_write_metric_cells(Hdf *hdf, const char *name, const Tally *tally);
void store_read_metric_cells(Hdf *hdf, const char *name, Tally *tally);

/* What resuming and merging need. The extent is read after the catalog, whose metrics it counts,
 * and the metrics after the tallies. */
void store_write_extent(Hdf *hdf, const Results *results);
void store_read_extent(Hdf *hdf, Results *results);
void store_read_metrics(Hdf *hdf, Results *results);

/* These two cover the personas too. */
void store_write_payouts(Hdf *hdf, const Results *results);
/* Sets the results' `payouts`, if the file has any. */
void store_read_payouts(Hdf *hdf, Results *results);

/* Estimates, for other programs; sagasim never reads them back. */
typedef struct {
    Table *items[ITEM_KINDS], *outcomes, *discovery, *economy;
} StoredFigures;

StoredFigures store_work_out_figures(const Results *results);
/* Follows store_write_tally, and frees the tables. */
void store_write_figures(Hdf *hdf, const char *root, const Catalog *catalog, StoredFigures figures);
