/* HDF5 files of arrays with named axes, written whole or not at all. The first failure is
 * remembered and later calls do nothing, so a caller checks once, on closing. Use from one thread.
 * Arrays and axes are named within the current group, or by a path from the root. */
#pragma once

#include "analysis/show/table.h"

#include <stdint.h>

typedef struct Hdf Hdf;

typedef struct {
    const char *name; /* the root's `format` attribute */
    int64_t version;  /* the one written, and the newest that is read */
} HdfFormat;

typedef enum {
    HDF_UINT8,
    HDF_INT32,
    HDF_INT64,
    HDF_UINT64,
    HDF_COUNT, /* uint64_t in memory; in the file, the narrowest unsigned type that will do */
    HDF_REAL,
    HDF_TEXT, /* char pointers */
} HdfType;

enum { HDF_MOST_AXES = 25 };

/* The names of an array's axes, slowest first. */
typedef struct {
    const char *names[HDF_MOST_AXES];
} Axes;
#define AXES(...) ((Axes){{__VA_ARGS__}})

/* The file is made under another name, which hdf_commit changes to `path`. */
Hdf *hdf_create(const char *path, HdfFormat format, GError **error);
/* Refuses a file that is cut, of another format or of a newer version, or whose values have been
 * altered. What another program has added to it is not seen. */
Hdf *hdf_open(const char *path, HdfFormat format, GError **error);
/* Whether a file is undamaged and says that it is of this format, in any version. */
bool hdf_is_of(const char *path, HdfFormat format);
/* Quicker, for a file that is not going to be read: its seal, format and version alone. */
bool hdf_is_stamped(const char *path, HdfFormat format);
/* The same, open; or NULL. Only the attributes of the root, and of the groups that hdf_has finds
 * in it, may be read. */
Hdf *hdf_open_stamp(const char *path, HdfFormat format);
/* Both free `hdf`. Closing a new file without committing it removes it. */
bool hdf_commit(Hdf *hdf, GError **error);
bool hdf_close(Hdf *hdf, GError **error);

/* False, with the first failure, if there has been one. */
bool hdf_ok(const Hdf *hdf, GError **error);
/* Fails, blaming `name`, unless what was read is sound. Returns hdf_ok. */
bool hdf_require(Hdf *hdf, bool sound, const char *name);

/* True of a file of format 1 that another program has saved. Its values have not been checked, so
 * its reader must check them against each other, with hdf_require_unchanged. */
bool hdf_lacks_checksums(const Hdf *hdf);
/* Fails, blaming `what`, unless it agrees with the rest of the file. Returns hdf_ok. */
bool hdf_require_unchanged(Hdf *hdf, bool agrees, const char *what);

/* Makes a group the current one. A new file gains it; its parent must exist. */
void hdf_enter(Hdf *hdf, const char *parent, const char *name);
bool hdf_has(Hdf *hdf, const char *name);

/* Attributes of the current group, which at first is the root. */
bool hdf_has_attribute(Hdf *hdf, const char *name);
void hdf_set(Hdf *hdf, const char *name, HdfType type, const void *value);
void hdf_set_text(Hdf *hdf, const char *name, const char *text);
int64_t hdf_get_integer(Hdf *hdf, const char *name);
/* Text that is read lives until the file is closed, and is never NULL. */
const char *hdf_get_text(Hdf *hdf, const char *name);

/* An axis numbered 0, step, 2 * step and so on. */
void hdf_axis(Hdf *hdf, const char *name, size_t length, int64_t step);
/* An axis along these values, which xarray takes as its coordinates. */
void hdf_labelled_axis(Hdf *hdf, const char *name, HdfType type, size_t length, const void *values);
void hdf_write(Hdf *hdf, const char *name, HdfType type, Axes axes, const void *values);
/* A column, under its key: the listed rows, or with NULL all. A missing whole number becomes -1. */
void hdf_write_column(Hdf *hdf, const Table *table, int column, Axes axes, const int *rows);

/* An axis that starts empty and grows, as do the arrays whose first axis it is. */
void hdf_growing_axis(Hdf *hdf, const char *name);
void hdf_append(Hdf *hdf, const char *name, HdfType type, size_t rows, const void *values);

size_t hdf_length(Hdf *hdf, const char *axis);
/* An array that must have the shape of these axes, or NULL after a failure. The caller frees it. */
void *hdf_read(Hdf *hdf, const char *name, HdfType type, Axes axes);
/* The same for an array of any shape, which must have so many values. */
void *hdf_read_all(Hdf *hdf, const char *name, HdfType type, size_t count);
