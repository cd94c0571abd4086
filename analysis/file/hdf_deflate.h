/* Compresses and unpacks the chunks of an HDF5 array, in the form that the library's own deflate
 * filter reads.
 */
#pragma once

#include <hdf5.h>
#include <stdbool.h>

/* Whether these bytes are so many, and repeat so much, that compressing them is about as quick as
 * writing them. */
bool hdf_deflate_pays(const void *bytes, size_t size);

/* Writes the first `rows` rows of an array whose one filter is deflate, and whose chunks are whole
 * rows. `bytes` are of the array's own type. Each value that is compressed comes out of
 * `allowance`, and chunks that it does not cover are stored as they are. */
bool hdf_deflate_write(hid_t set, hsize_t rows, const void *bytes, size_t *allowance);

/* Whether an array is laid out as hdf_deflate_write wants, and is stored as that type. */
bool hdf_deflate_reads(hid_t set, hid_t type);
/* Unpacks such an array into `bytes`, or with NULL only tries to. A chunk that unpacks to more or
 * less than its size is a failure. */
bool hdf_deflate_read(hid_t set, void *bytes);
