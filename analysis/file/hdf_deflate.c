/* Compresses chunks with libdeflate, which is several times as quick as the zlib in HDF5's filter,
 * and hands them to the library ready made. */
#include "analysis/file/hdf_deflate.h"

#include <glib.h>
#include <libdeflate.h>
#include <string.h>

enum { FASTEST = 1, FEWEST_BYTES = 1 << 15, SAMPLES = 4, SAMPLE_BYTES = 1 << 11, LEAST_GAIN = 5 };

typedef struct libdeflate_compressor Compressor;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compressor, libdeflate_free_compressor)

bool hdf_deflate_pays(const void *bytes, size_t size) {
    if (size < FEWEST_BYTES) return false;
    char sample[SAMPLES][SAMPLE_BYTES], packed[sizeof sample / LEAST_GAIN];
    /* Fifths, since quarters would fall on the same place in the rows of 32 groups. */
    for (size_t i = 0; i < SAMPLES; i++)
        memcpy(sample[i], (const char *)bytes + size / (SAMPLES + 1) * (i + 1), SAMPLE_BYTES);
    g_autoptr(Compressor) compressor = libdeflate_alloc_compressor(FASTEST);
    return compressor &&
           libdeflate_zlib_compress(compressor, sample, sizeof sample, packed, sizeof packed);
}

bool hdf_deflate_write(hid_t set, hsize_t first_row, hsize_t rows, const void *bytes,
                       size_t *allowance) {
    enum { FILTERED = 0, UNFILTERED = 1 }; /* a mask of the filters that a chunk has skipped */
    hsize_t chunk[H5S_MAX_RANK] = {0}, start[H5S_MAX_RANK] = {0};
    hid_t creation = H5Dget_create_plist(set), type = H5Dget_type(set);
    int rank = H5Pget_chunk(creation, H5S_MAX_RANK, chunk);
    size_t values = 1, width = H5Tget_size(type);
    H5Tclose(type);
    H5Pclose(creation);
    g_autoptr(Compressor) compressor = libdeflate_alloc_compressor(FASTEST);
    if (rank < 1 || !compressor || first_row % chunk[0]) return false;
    for (int i = 0; i < rank; i++) values *= chunk[i];
    size_t size = values * width, row_bytes = size / chunk[0];
    size_t room = libdeflate_zlib_compress_bound(compressor, size);
    g_autofree char *packed = g_malloc(room);
    for (hsize_t row = 0; row < rows; row += chunk[0]) {
        const char *whole = (const char *)bytes + row * row_bytes;
        g_autofree char *padded = NULL;
        if (rows - row < chunk[0]) {
            padded = g_malloc0(size);
            whole = memcpy(padded, whole, (rows - row) * row_bytes);
        }
        bool packs = values <= *allowance;
        if (packs) *allowance -= values;
        size_t stored =
            packs ? libdeflate_zlib_compress(compressor, whole, size, packed, room) : size;
        start[0] = first_row + row;
        if (H5Dwrite_chunk(set, H5P_DEFAULT, packs ? FILTERED : UNFILTERED, start, stored,
                           packs ? packed : whole) < 0)
            return false;
    }
    return true;
}
