/* Compresses and unpacks chunks with libdeflate, which is several times as quick as the zlib in
 * HDF5's filter, and passes them to and from the library as they are stored. */
#include "analysis/file/hdf_deflate.h"

#include <glib.h>
#include <libdeflate.h>
#include <string.h>

enum { FASTEST = 1, FEWEST_BYTES = 1 << 15, SAMPLES = 4, SAMPLE_BYTES = 1 << 11, LEAST_GAIN = 8 };

typedef struct libdeflate_compressor Compressor;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compressor, libdeflate_free_compressor)

typedef struct libdeflate_decompressor Decompressor;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decompressor, libdeflate_free_decompressor)

enum { FILTERED = 0, UNFILTERED = 1 }; /* a mask of the filters that a chunk has skipped */
enum { LARGEST_CHUNK = 1 << 26 };      /* in bytes, that is unpacked here */

typedef struct {
    hsize_t rows, chunk_rows; /* the latter is 0 unless chunks are whole rows, with deflate alone */
    gsize row_bytes, width;
} Layout;

static Layout layout_of(hid_t set) {
    hsize_t chunk[H5S_MAX_RANK] = {0}, lengths[H5S_MAX_RANK] = {0};
    hid_t creation = H5Dget_create_plist(set), type = H5Dget_type(set), space = H5Dget_space(set);
    int rank = H5Sget_simple_extent_dims(space, lengths, NULL);
    bool ours =
        H5Pget_nfilters(creation) == 1 &&
        H5Pget_filter2(creation, 0, NULL, NULL, NULL, 0, NULL, NULL) == H5Z_FILTER_DEFLATE &&
        H5Pget_chunk(creation, H5S_MAX_RANK, chunk) == rank;
    Layout layout = {lengths[0], 0, H5Tget_size(type), H5Tget_size(type)};
    for (int i = 1; ours && i < rank; i++)
        ours = chunk[i] == lengths[i] &&
               g_size_checked_mul(&layout.row_bytes, layout.row_bytes, lengths[i]);
    if (ours && layout.row_bytes) layout.chunk_rows = chunk[0];
    H5Sclose(space);
    H5Tclose(type);
    H5Pclose(creation);
    return layout;
}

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

bool hdf_deflate_write(hid_t set, hsize_t rows, const void *bytes, size_t *allowance) {
    Layout layout = layout_of(set);
    hsize_t start[H5S_MAX_RANK] = {0};
    g_autoptr(Compressor) compressor = libdeflate_alloc_compressor(FASTEST);
    if (!layout.chunk_rows || !compressor) return false;
    size_t row_bytes = layout.row_bytes, size = layout.chunk_rows * row_bytes,
           values = size / layout.width;
    size_t room = libdeflate_zlib_compress_bound(compressor, size);
    g_autofree char *packed = g_malloc(room);
    for (hsize_t row = 0; row < rows; row += layout.chunk_rows) {
        const char *whole = (const char *)bytes + row * row_bytes;
        g_autofree char *padded = NULL;
        if (rows - row < layout.chunk_rows) {
            padded = g_malloc0(size);
            whole = memcpy(padded, whole, (rows - row) * row_bytes);
        }
        bool packs = values <= *allowance;
        if (packs) *allowance -= values;
        size_t stored =
            packs ? libdeflate_zlib_compress(compressor, whole, size, packed, room) : size;
        start[0] = row;
        if (H5Dwrite_chunk(set, H5P_DEFAULT, packs ? FILTERED : UNFILTERED, start, stored,
                           packs ? packed : whole) < 0)
            return false;
    }
    return true;
}

bool hdf_deflate_reads(hid_t set, hid_t type) {
    Layout layout = layout_of(set);
    hid_t stored = H5Dget_type(set);
    bool same = H5Tget_class(stored) != H5T_STRING && H5Tequal(stored, type) > 0;
    H5Tclose(stored);
    return same && layout.chunk_rows && layout.chunk_rows <= LARGEST_CHUNK / layout.row_bytes;
}

bool hdf_deflate_read(hid_t set, void *bytes) {
    Layout layout = layout_of(set);
    hsize_t start[H5S_MAX_RANK] = {0};
    size_t size = layout.chunk_rows * layout.row_bytes,
           room = libdeflate_zlib_compress_bound(NULL, size);
    g_autoptr(Decompressor) decompressor = libdeflate_alloc_decompressor();
    g_autofree char *packed = g_malloc(room), *unpacked = g_malloc(size);
    for (; start[0] < layout.rows; start[0] += layout.chunk_rows) {
        hsize_t stored = 0;
        uint32_t mask = 0;
        if (!decompressor || H5Dget_chunk_storage_size(set, start, &stored) < 0 || stored > room ||
            H5Dread_chunk(set, H5P_DEFAULT, start, &mask, packed) < 0)
            return false;
        if (mask == FILTERED ? libdeflate_zlib_decompress(decompressor, packed, stored, unpacked,
                                                          size, NULL) != LIBDEFLATE_SUCCESS
                             : mask != UNFILTERED || stored != size)
            return false;
        if (bytes)
            memcpy((char *)bytes + start[0] * layout.row_bytes,
                   mask == FILTERED ? unpacked : packed,
                   MIN(layout.chunk_rows, layout.rows - start[0]) * layout.row_bytes);
    }
    return true;
}
