/* Compresses the chunks of an HDF5 array, in the form that the library's own deflate filter reads.
 */
#pragma once

#include <hdf5.h>
#include <stdbool.h>

/* Whether these bytes are so many, and repeat so much, that compressing them is about as quick as
 * writing them. */
bool hdf_deflate_pays(const void *bytes, size_t size);

/* Writes `rows` rows of an array whose one filter is deflate, and whose chunks are whole rows,
 * starting with the first row of a chunk. `bytes` are of the array's own type. Each value that is
 * compressed comes out of `allowance`, and chunks that it does not cover are stored as they are. */
bool hdf_deflate_write(hid_t set, hsize_t first_row, hsize_t rows, const void *bytes,
                       size_t *allowance);
