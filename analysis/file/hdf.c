/* Wraps the HDF5 library. Named axes are dimension scales. A new file is written as a draft and
 * gains an inventory and a seal; a file that is read is checked against them before the library
 * parses it. */
#include "analysis/file/hdf.h"

#include "analysis/file/seal.h"
#include "model/util/arena.h"
#include "model/util/diagnostics.h"
#include "model/util/path.h"
#include "model/util/text.h"
#include "analysis/file/atomic_file.h"
#include "analysis/file/format1.h"
#include "analysis/file/hdf_check.h"
#include "analysis/file/hdf_deflate.h"
#include "analysis/file/inventory.h"
#include "model/util/os.h"

#include <errno.h>
#include <hdf5.h>
#include <hdf5_hl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Axes are never compressed, so the numbers of a long one are stored in half the width. */
enum { LONG_AXIS = 1 << 12 };
enum { CHUNK_BYTES = 1 << 18, GROWING_CHUNK_ROWS = 1024 };

typedef struct {
    int rank;
    hsize_t lengths[HDF_MOST_AXES];
    bool grows, deflated;
    hid_t scales[HDF_MOST_AXES];
} Shape;

typedef struct {
    const char *name;
    hid_t set;
} OpenAxis;

struct Hdf {
    char *shown;                      /* the path, as messages print it */
    OutputDraft *draft;               /* of a new file only */
    size_t bytes;                     /* of a file that is read */
    size_t longest_axis, most_values; /* that it can honestly have, the latter in one array */
    size_t may_deflate;               /* values that a new file may still compress */
    Inventory *inventory; /* of a new file, or of one that has no seal; otherwise NULL */
    bool is_unlisted;     /* of format 1, with neither a seal nor an inventory */
    const char *where;    /* the current group's path */
    hid_t file, group, text_type, transfer;
    GArray *axes; /* of OpenAxis: those in use since the group was entered */
    Arena *texts;
    GError *error;
};

static void fail(Hdf *hdf, Failure failure, const char *why) {
    if (!hdf->error)
        hdf->error = g_error_new(SAGASIM_ERROR, (gint)failure, "cannot %s %s: %s",
                                 hdf->draft ? "write" : "read", hdf->shown, why);
}

static void fail_by_errno(Hdf *hdf) {
    bool users_slip = errno == ENOENT || errno == ENOTDIR || errno == EACCES || errno == ELOOP ||
                      errno == ENAMETOOLONG;
    fail(hdf, users_slip ? FAILURE_INPUT : FAILURE_SYSTEM, g_strerror(errno));
}

bool hdf_ok(const Hdf *hdf, GError **error) {
    if (hdf->error) g_propagate_error(error, g_error_copy(hdf->error));
    return !hdf->error;
}

bool hdf_require(Hdf *hdf, bool sound, const char *name) {
    if (sound || hdf->error) return !hdf->error;
    g_autofree char *why =
        hdf->draft
            ? g_strdup_printf("storing %s failed (%s)", name, g_strerror(errno ? errno : EIO))
            : g_strdup_printf("it is damaged: \"%s\" is missing or inconsistent", name);
    fail(hdf, hdf->draft ? FAILURE_SYSTEM : FAILURE_INPUT, why);
    return false;
}

bool hdf_lacks_checksums(const Hdf *hdf) { return hdf->is_unlisted; }

bool hdf_require_unchanged(Hdf *hdf, bool agrees, const char *what) {
    if (agrees || hdf->error) return !hdf->error;
    g_autofree char *why = g_strdup_printf("it has been altered or damaged since it was written: "
                                           "the rest of the file disagrees with %s",
                                           what);
    fail(hdf, FAILURE_INPUT, why);
    return false;
}

/* Every close is checked, since a full disk may show itself nowhere else. */
static void release(Hdf *hdf, hid_t id, const char *name) {
    hdf_require(hdf, id >= 0 && H5Idec_ref(id) >= 0, name);
}

static void list(Hdf *hdf, EntryKind kind, const char *name, HdfType type, const Shape *shape,
                 const void *values) {
    if (hdf->error) return;
    g_autofree char *path = path_in_tree(hdf->where, name);
    inventory_add(hdf->inventory, (Entry){kind, path, type}, shape->rank, shape->lengths, values);
}

static bool is_group(const Hdf *hdf, const char *path) {
    hid_t group = H5Gopen2(hdf->file, path, H5P_DEFAULT);
    return group >= 0 && H5Gclose(group) >= 0;
}

/* What another program has added was not checked, and so must seem to be absent. */
static bool is_ours(const Hdf *hdf, EntryKind kind, const char *name) {
    if (hdf->draft || !(hdf->inventory || hdf->is_unlisted)) return true;
    g_autofree char *path = path_in_tree(hdf->where, name);
    if (hdf->is_unlisted && kind == ENTRY_GROUP)
        return format1_has_group(path) && is_group(hdf, path);
    if (hdf->is_unlisted)
        return kind == ENTRY_ARRAY ? format1_has_array(path) : format1_has_attribute(path);
    return g_str_equal(path, "/") || inventory_has(hdf->inventory, kind, path);
}

static hid_t open_set(const Hdf *hdf, const char *name) {
    return is_ours(hdf, ENTRY_ARRAY, name) ? H5Dopen2(hdf->group, name, H5P_DEFAULT) : -1;
}

static void *allocate_text(size_t size, void *arena) { return arena_alloc(arena, size); }

static void keep_text(void *text G_GNUC_UNUSED, void *arena G_GNUC_UNUSED) {}

static Hdf *hdf_new(const char *path) {
    /* The library's own clean-up crashes after a close that failed. */
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    /* No file may have a plugin loaded for it. */
    H5PLset_loading_state(0);
    Hdf *hdf = g_new(Hdf, 1);
    *hdf = (Hdf){.shown = text_printable(path),
                 .where = "/",
                 .file = -1,
                 .group = -1,
                 .text_type = H5Tcopy(H5T_C_S1),
                 .transfer = H5Pcreate(H5P_DATASET_XFER),
                 .axes = g_array_new(FALSE, FALSE, sizeof(OpenAxis)),
                 .texts = arena_new()};
    H5Pset_buffer(hdf->transfer, HDF_CONVERSION_BYTES, NULL, NULL);
    H5Pset_vlen_mem_manager(hdf->transfer, allocate_text, hdf->texts, keep_text, NULL);
    H5Tset_size(hdf->text_type, H5T_VARIABLE);
    H5Tset_cset(hdf->text_type, H5T_CSET_UTF8);
    return hdf;
}

/* Without times, the same results give the same bytes. */
static hid_t timeless(hid_t class) {
    hid_t list = H5Pcreate(class);
    H5Pset_obj_track_times(list, 0);
    return list;
}

static void start_library(Hdf *hdf, const char *path) {
    hid_t access = H5Pcreate(H5P_FILE_ACCESS), creation = timeless(H5P_FILE_CREATE);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    /* Locks fail on some network drives, and a finished file never changes. */
    H5Pset_file_locking(access, 0, 1);
    /* No chunk is wanted twice. */
    H5Pset_cache(access, 0, 0, 0, 1);
    hdf->file = hdf->draft ? H5Fcreate(path, H5F_ACC_TRUNC, creation, access)
                           : H5Fopen(path, H5F_ACC_RDONLY, access);
    if (hdf->file >= 0) hdf->group = H5Gopen2(hdf->file, "/", H5P_DEFAULT);
    H5Pclose(creation);
    H5Pclose(access);
}

static void leave_group(Hdf *hdf) {
    for (guint i = 0; i < hdf->axes->len; i++)
        release(hdf, g_array_index(hdf->axes, OpenAxis, i).set, "an axis");
    g_array_set_size(hdf->axes, 0);
    if (hdf->group >= 0) release(hdf, hdf->group, "a group");
}

static void stop_library(Hdf *hdf) {
    leave_group(hdf);
    if (hdf->file >= 0) hdf_require(hdf, H5Fclose(hdf->file) >= 0, "the file");
    hdf->group = hdf->file = -1;
}

bool hdf_close(Hdf *hdf, GError **error) {
    stop_library(hdf);
    H5Tclose(hdf->text_type);
    H5Pclose(hdf->transfer);
    g_array_unref(hdf->axes);
    output_abandon(hdf->draft);
    bool ok = hdf_ok(hdf, error);
    g_clear_error(&hdf->error);
    inventory_free(hdf->inventory);
    arena_free(hdf->texts);
    g_free(hdf->shown);
    g_free(hdf);
    return ok;
}

static Hdf *unless_failed(Hdf *hdf, GError **error) {
    if (!hdf->error) return hdf;
    hdf_close(hdf, error);
    return NULL;
}

static void refuse_unless_regular(Hdf *hdf, OsFileKind kind) {
    if (kind != OS_REGULAR_FILE)
        fail(hdf, FAILURE_INPUT,
             kind == OS_FOLDER ? "it is a folder" : "it is not an ordinary file");
}

Hdf *hdf_create(const char *path, HdfFormat format, GError **error) {
    Hdf *hdf = hdf_new(path);
    hdf->draft = output_begin(path, &hdf->error);
    if (hdf->error) return unless_failed(hdf, error);
    hdf->inventory = inventory_new();
    hdf->may_deflate = HDF_MOST_DEFLATED;
    start_library(hdf, output_draft_path(hdf->draft));
    hdf_require(hdf, hdf->group >= 0, "the file");
    hdf_set_text(hdf, "format", format.name);
    hdf_set(hdf, "format_version", HDF_INT64, &format.version);
    return unless_failed(hdf, error);
}

bool hdf_commit(Hdf *hdf, GError **error) {
    hdf_enter(hdf, "/", "");
    hdf_set(hdf, "complete", HDF_INT64, &(int64_t){1});
    g_autofree char *inventory = inventory_to_text(hdf->inventory);
    hdf_enter(hdf, INVENTORY_GROUP, "");
    hdf_set_text(hdf, INVENTORY_ATTRIBUTE, inventory);
    stop_library(hdf);
    if (hdf->error) return hdf_close(hdf, error);
    if (seal_add(output_descriptor(hdf->draft)))
        output_commit(g_steal_pointer(&hdf->draft), &hdf->error);
    else
        fail_by_errno(hdf);
    return hdf_close(hdf, error);
}

static void check_format(Hdf *hdf, HdfFormat format) {
    if (!hdf_has_attribute(hdf, "format") || !hdf_has_attribute(hdf, "format_version") ||
        !g_str_equal(hdf_get_text(hdf, "format"), format.name)) {
        g_autofree char *why = g_strdup_printf("it is HDF5, but not a %s file", format.name);
        fail(hdf, FAILURE_INPUT, why);
    } else if (hdf_get_integer(hdf, "format_version") > format.version) {
        fail(hdf, FAILURE_INPUT, "it was written by a newer version of sagasim; please upgrade");
    } else if (!hdf_has_attribute(hdf, "complete")) {
        fail(hdf, FAILURE_INPUT, "the run that was writing it never finished");
    }
}

/* Whether it has a whole seal. A file that has none may still be sound. */
static bool check_seal(Hdf *hdf, int descriptor, HdfFormat format, uint64_t *sum) {
    Seal seal = seal_check(descriptor, sum);
    if (seal == SEAL_UNREADABLE) fail_by_errno(hdf);
    if (seal == SEAL_CUT) fail(hdf, FAILURE_INPUT, "it has been cut short");
    if (seal == SEAL_BROKEN)
        fail(hdf, FAILURE_INPUT, "it has been damaged or altered since it was written");
    if (seal != SEAL_MISSING) return seal == SEAL_WHOLE;
    char start[4] = "";
    if (os_read_at(descriptor, start, sizeof start, 0) &&
        memcmp(start, "\211HDF", sizeof start) == 0)
        return false;
    g_autofree char *why = g_strdup_printf("it is not a %s file", format.name);
    fail(hdf, FAILURE_INPUT, hdf->bytes ? why : "it is empty");
    return false;
}

typedef struct {
    uint64_t device, inode, sum;
} Identity;

static char *objection(const CheckReport *report, HdfFormat format, CheckDepth depth) {
    g_autofree char *changed = text_printable(report->changed);
    switch (report->verdict) {
    case CHECK_CHANGED:
        return g_strdup_printf("\"%s\" has been altered or damaged since it was written", changed);
    case CHECK_UNLISTED:
        return g_strdup_printf("it is not a %s file, or has been altered since it was written and "
                               "has no checksums of its values to check them by",
                               format.name);
    case CHECK_FOREIGN:
        return g_strdup("it has been altered to use links, other files or filters, which sagasim "
                        "never does");
    default:
        return g_strdup(depth == CHECK_INVENTORY ? "it has been cut short, damaged or altered"
                                                 : "it has been damaged or altered");
    }
}

/* A command opens its file several times: for its kind, its tally and its rows. The last sound file
 * is remembered, so that it is checked only once. */
static void check_structure(Hdf *hdf, const char *path, HdfFormat format, Identity identity,
                            CheckDepth depth) {
    static Identity last_sound;
    static CheckDepth last_depth;
    if (memcmp(&identity, &last_sound, sizeof identity) == 0 && depth <= last_depth) return;
    CheckReport report = hdf_check(path, hdf->bytes, depth);
    if (report.verdict == CHECK_SOUND) {
        last_sound = identity;
        last_depth = depth;
    } else if (report.verdict == CHECK_FAILED) {
        fail_by_errno(hdf);
    } else {
        g_autofree char *why = objection(&report, format, depth);
        fail(hdf, FAILURE_INPUT, why);
    }
}

static void read_inventory(Hdf *hdf) {
    hdf->is_unlisted = H5Lexists(hdf->file, INVENTORY_GROUP, H5P_DEFAULT) <= 0;
    if (hdf->is_unlisted) return;
    hdf_enter(hdf, INVENTORY_GROUP, "");
    hdf->inventory = inventory_from_text(hdf_get_text(hdf, INVENTORY_ATTRIBUTE));
    hdf_require(hdf, hdf->inventory, INVENTORY_GROUP);
    hdf_enter(hdf, "/", "");
}

static Hdf *open_to_depth(const char *path, HdfFormat format, CheckDepth depth, GError **error) {
    Hdf *hdf = hdf_new(path);
    OsFileInfo info;
    Identity identity = {0};
    int descriptor = os_open_to_read(path);
    if (descriptor < 0 || !os_file_info(descriptor, &info)) {
        fail_by_errno(hdf);
    } else {
        refuse_unless_regular(hdf, info.kind);
        hdf->bytes = (size_t)info.size;
        identity = (Identity){.device = info.device, .inode = info.inode};
    }
    bool sealed = !hdf->error && check_seal(hdf, descriptor, format, &identity.sum);
    if (descriptor >= 0) os_close(descriptor);
    if (!hdf->error) check_structure(hdf, path, format, identity, sealed ? depth : CHECK_INVENTORY);
    /* That check has verified every chunk's checksum. */
    if (depth == CHECK_EVERYTHING) H5Pset_edc_check(hdf->transfer, H5Z_DISABLE_EDC);
    /* No axis of a sealed file is compressed, so none has more values than the file has bytes. */
    hdf->longest_axis = hdf->bytes * (sealed ? 1 : HDF_MOST_COMPRESSION);
    hdf->most_values = hdf->longest_axis + (sealed ? HDF_MOST_DEFLATED : 0);
    if (!hdf->error) start_library(hdf, path);
    if (hdf->group < 0) fail(hdf, FAILURE_INPUT, "it has been cut short or damaged");
    if (!hdf->error && !sealed) read_inventory(hdf);
    if (!hdf->error) check_format(hdf, format);
    return unless_failed(hdf, error);
}

Hdf *hdf_open(const char *path, HdfFormat format, GError **error) {
    return open_to_depth(path, format, CHECK_EVERYTHING, error);
}

Hdf *hdf_open_stamp(const char *path, HdfFormat format) {
    return open_to_depth(path, format, CHECK_STAMP, NULL);
}

bool hdf_is_stamped(const char *path, HdfFormat format) {
    Hdf *hdf = hdf_open_stamp(path, format);
    return hdf && hdf_close(hdf, NULL);
}

bool hdf_is_of(const char *path, HdfFormat format) {
    Hdf *hdf = hdf_open(path, (HdfFormat){format.name, INT64_MAX}, NULL);
    return hdf && hdf_close(hdf, NULL);
}

void hdf_enter(Hdf *hdf, const char *parent, const char *name) {
    if (hdf->error) return;
    g_autofree char *joined = g_build_path("/", parent, name, NULL);
    g_autofree char *path = path_in_tree("/", joined);
    leave_group(hdf);
    hdf->where = arena_strdup(hdf->texts, path);
    hdf->group = is_ours(hdf, ENTRY_GROUP, path) ? H5Gopen2(hdf->file, path, H5P_DEFAULT) : -1;
    if (hdf->group < 0 && hdf->draft) {
        hid_t creation = timeless(H5P_GROUP_CREATE);
        hdf->group = H5Gcreate2(hdf->file, path, H5P_DEFAULT, creation, H5P_DEFAULT);
        H5Pclose(creation);
        list(hdf, ENTRY_GROUP, path, HDF_UINT8, &(Shape){0}, NULL);
    }
    hdf_require(hdf, hdf->group >= 0, path);
}

bool hdf_has(Hdf *hdf, const char *name) {
    H5L_info_t link;
    return !hdf->error && (is_ours(hdf, ENTRY_ARRAY, name) || is_ours(hdf, ENTRY_GROUP, name)) &&
           H5Lget_info(hdf->group, name, &link, H5P_DEFAULT) >= 0 && link.type == H5L_TYPE_HARD;
}

bool hdf_has_attribute(Hdf *hdf, const char *name) {
    return !hdf->error && is_ours(hdf, ENTRY_ATTRIBUTE, name) && H5Aexists(hdf->group, name) > 0;
}

static hid_t memory_type(const Hdf *hdf, HdfType type) {
    return inventory_memory_type(type, hdf->text_type);
}

void hdf_set(Hdf *hdf, const char *name, HdfType type, const void *value) {
    if (hdf->error) return;
    hid_t space = H5Screate(H5S_SCALAR), stored = memory_type(hdf, type);
    hid_t attribute = H5Acreate2(hdf->group, name, stored, space, H5P_DEFAULT, H5P_DEFAULT);
    hdf_require(hdf, H5Awrite(attribute, stored, value) >= 0, name);
    list(hdf, ENTRY_ATTRIBUTE, name, type, &(Shape){0}, value);
    release(hdf, attribute, name);
    H5Sclose(space);
}

void hdf_set_text(Hdf *hdf, const char *name, const char *text) {
    hdf_set(hdf, name, HDF_TEXT, (const char *[]){text ? text : ""});
}

static void get(Hdf *hdf, const char *name, HdfType type, void *value) {
    if (!hdf_require(hdf, is_ours(hdf, ENTRY_ATTRIBUTE, name), name)) return;
    hid_t attribute = H5Aopen(hdf->group, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    hdf_require(hdf,
                H5Sget_simple_extent_npoints(space) == 1 &&
                    H5Aread(attribute, memory_type(hdf, type), value) >= 0,
                name);
    release(hdf, space, name);
    release(hdf, attribute, name);
}

int64_t hdf_get_integer(Hdf *hdf, const char *name) {
    int64_t value = 0;
    get(hdf, name, HDF_INT64, &value);
    return value;
}

const char *hdf_get_text(Hdf *hdf, const char *name) {
    char *text = NULL;
    get(hdf, name, HDF_TEXT, (void *)&text);
    const char *kept = arena_strdup(hdf->texts, text ? text : "");
    H5free_memory(text);
    return kept;
}

static Shape shape_of_set(hid_t set) {
    Shape shape = {0};
    hsize_t most[HDF_MOST_AXES] = {0};
    hid_t space = H5Dget_space(set);
    if (H5Sget_simple_extent_ndims(space) <= HDF_MOST_AXES)
        shape.rank = H5Sget_simple_extent_dims(space, shape.lengths, most);
    shape.grows = most[0] == H5S_UNLIMITED;
    H5Sclose(space);
    return shape;
}

static hid_t keep_axis(Hdf *hdf, const char *name, hid_t set) {
    OpenAxis axis = {arena_strdup(hdf->texts, name), set};
    if (set >= 0) g_array_append_val(hdf->axes, axis);
    return set;
}

static hid_t open_axis(Hdf *hdf, const char *name) {
    for (guint i = 0; i < hdf->axes->len; i++) {
        const OpenAxis *axis = &g_array_index(hdf->axes, OpenAxis, i);
        if (g_str_equal(axis->name, name)) return axis->set;
    }
    return keep_axis(hdf, name, open_set(hdf, name));
}

static Shape shape_of_axes(Hdf *hdf, Axes axes) {
    Shape shape = {0};
    for (; shape.rank < HDF_MOST_AXES && axes.names[shape.rank]; shape.rank++) {
        hid_t scale = open_axis(hdf, axes.names[shape.rank]);
        Shape axis = shape_of_set(scale);
        hdf_require(hdf, axis.rank == 1, axes.names[shape.rank]);
        shape.scales[shape.rank] = scale;
        shape.lengths[shape.rank] = axis.lengths[0];
        shape.grows |= axis.grows;
    }
    return shape;
}

/* Saturates, so that absurd lengths in a file cannot wrap round to a small count. */
static size_t values_in(const Shape *shape, int first_axis) {
    gsize count = 1;
    for (int i = first_axis; i < shape->rank; i++)
        if (!g_size_checked_mul(&count, count, shape->lengths[i])) count = G_MAXSIZE;
    return count;
}

static hid_t create_set(Hdf *hdf, const char *name, hid_t type, const Shape *shape) {
    hid_t creation = timeless(H5P_DATASET_CREATE);
    hsize_t most[HDF_MOST_AXES], chunk[HDF_MOST_AXES];
    memcpy(most, shape->lengths, sizeof most);
    memcpy(chunk, shape->lengths, sizeof chunk);
    size_t row_bytes = values_in(shape, 1) * H5Tget_size(type);
    if (!row_bytes || !(shape->grows || shape->lengths[0])) {
        /* An empty array has no use for chunks, but h5repack cannot compress a file without. */
        for (int i = 0; i < shape->rank; i++) chunk[i] = 1;
        H5Pset_chunk(creation, shape->rank, chunk);
    } else if (type != hdf->text_type) { /* text cannot have a checksum */
        hsize_t rows = shape->grows ? GROWING_CHUNK_ROWS : shape->lengths[0];
        /* Equal chunks, since the last takes its whole size in the file however little it holds. */
        hsize_t chunks = rows * row_bytes / CHUNK_BYTES + 1;
        chunk[0] = (rows + chunks - 1) / chunks;
        if (shape->grows) most[0] = H5S_UNLIMITED;
        H5Pset_chunk(creation, shape->rank, chunk);
        /* A compressed chunk has a checksum of its own. */
        if (shape->deflated)
            H5Pset_deflate(creation, 1);
        else
            H5Pset_fletcher32(creation);
    }
    hid_t space = H5Screate_simple(shape->rank, shape->lengths, most);
    hid_t set = H5Dcreate2(hdf->group, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Sclose(space);
    H5Pclose(creation);
    return set;
}

static void write_axis(Hdf *hdf, const char *name, HdfType type, Shape shape, const void *values) {
    if (hdf->error) return;
    hid_t set = keep_axis(hdf, name, create_set(hdf, name, memory_type(hdf, type), &shape));
    hdf_require(hdf,
                H5Dwrite(set, memory_type(hdf, type), H5S_ALL, H5S_ALL, hdf->transfer, values) >=
                        0 &&
                    H5DSset_scale(set, name) >= 0,
                name);
    list(hdf, ENTRY_ARRAY, name, type, &shape, values);
}

void hdf_axis(Hdf *hdf, const char *name, size_t length, int64_t step) {
    if (length >= LONG_AXIS && length <= INT32_MAX && step == 1) {
        g_autofree int32_t *numbers = g_new(int32_t, length);
        for (size_t i = 0; i < length; i++) numbers[i] = (int32_t)i;
        hdf_labelled_axis(hdf, name, HDF_INT32, length, numbers);
        return;
    }
    g_autofree int64_t *values = g_new(int64_t, length + 1);
    for (size_t i = 0; i <= length; i++) values[i] = (int64_t)i * step;
    hdf_labelled_axis(hdf, name, HDF_INT64, length, values);
}

void hdf_labelled_axis(Hdf *hdf, const char *name, HdfType type, size_t length,
                       const void *values) {
    write_axis(hdf, name, type, (Shape){.rank = 1, .lengths = {length}}, values);
}

void hdf_growing_axis(Hdf *hdf, const char *name) {
    write_axis(hdf, name, HDF_INT64, (Shape){.rank = 1, .grows = true}, &(int64_t){0});
}

static hid_t narrowest_type(const uint64_t *counts, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) bits |= counts[i];
    if (bits <= UINT16_MAX) return bits <= UINT8_MAX ? H5T_NATIVE_UINT8 : H5T_NATIVE_UINT16;
    return bits <= UINT32_MAX ? H5T_NATIVE_UINT32 : H5T_NATIVE_UINT64;
}

/* A copy in a narrower type, which the caller frees. */
static void *narrowed(const uint64_t *counts, size_t count, size_t width) {
    void *copy = g_malloc_n(count + 1, width);
    for (size_t i = 0; width == 1 && i < count; i++) ((uint8_t *)copy)[i] = (uint8_t)counts[i];
    for (size_t i = 0; width == 2 && i < count; i++) ((uint16_t *)copy)[i] = (uint16_t)counts[i];
    for (size_t i = 0; width == 4 && i < count; i++) ((uint32_t *)copy)[i] = (uint32_t)counts[i];
    return copy;
}

void hdf_write(Hdf *hdf, const char *name, HdfType type, Axes axes, const void *values) {
    if (hdf->error) return;
    errno = 0;
    Shape shape = shape_of_axes(hdf, axes);
    size_t count = values_in(&shape, 0);
    hid_t stored = type == HDF_COUNT ? narrowest_type(values, count) : memory_type(hdf, type);
    size_t width = H5Tget_size(stored);
    g_autofree void *narrow =
        type == HDF_COUNT && width < sizeof(uint64_t) ? narrowed(values, count, width) : NULL;
    const void *bytes = narrow ? narrow : values;
    /* A growing array has no values yet to judge by. Real numbers are mostly small and whole. */
    shape.deflated =
        shape.grows ? type == HDF_REAL : type != HDF_TEXT && hdf_deflate_pays(bytes, count * width);
    hid_t set = create_set(hdf, name, stored, &shape);
    if (count)
        hdf_require(hdf,
                    shape.deflated
                        ? hdf_deflate_write(set, shape.lengths[0], bytes, &hdf->may_deflate)
                        : H5Dwrite(set, stored, H5S_ALL, H5S_ALL, hdf->transfer, bytes) >= 0,
                    name);
    list(hdf, ENTRY_ARRAY, name, type, &shape, values);
    for (int i = 0; i < shape.rank && !hdf->error; i++)
        hdf_require(hdf, H5DSattach_scale(set, shape.scales[i], (unsigned)i) >= 0, name);
    release(hdf, set, name);
}

void hdf_write_column(Hdf *hdf, const Table *table, int column, Axes axes, const int *rows) {
    if (hdf->error) return;
    Shape shape = shape_of_axes(hdf, axes);
    size_t count = values_in(&shape, 0);
    ColumnType kind = table->columns[column].type;
    HdfType type = kind == COLUMN_REAL || kind == COLUMN_SHARE ? HDF_REAL : HDF_INT64;
    if (kind == COLUMN_TEXT) type = HDF_TEXT;
    g_autofree void *values = g_new(Cell, count + 1);
    for (size_t i = 0; i < count; i++) {
        Cell cell = table_cell(table, rows ? rows[i] : (int)i, column);
        if (type == HDF_TEXT)
            ((const char **)values)[i] = cell.text;
        else if (type == HDF_REAL)
            ((double *)values)[i] = cell.number;
        else
            ((int64_t *)values)[i] = fabs(cell.number) < 0x1p63 ? (int64_t)cell.number : -1;
    }
    hdf_write(hdf, table->columns[column].key, type, axes, values);
}

void hdf_append(Hdf *hdf, const char *name, HdfType type, size_t rows, const void *values) {
    if (hdf->error || !rows) return;
    errno = 0;
    hid_t set = H5Dopen2(hdf->group, name, H5P_DEFAULT);
    Shape whole = shape_of_set(set), added = whole;
    hsize_t start[HDF_MOST_AXES] = {whole.lengths[0]};
    added.lengths[0] = rows;
    whole.lengths[0] += rows;
    hdf_require(hdf, H5Dset_extent(set, whole.lengths) >= 0, name);
    hid_t to = H5Dget_space(set), from = H5Screate_simple(added.rank, added.lengths, NULL);
    /* Later rows may start within a chunk, which the library's own filter must then complete. */
    if (type == HDF_REAL && !start[0])
        hdf_require(hdf, hdf_deflate_write(set, rows, values, &hdf->may_deflate), name);
    else
        hdf_require(hdf,
                    H5Sselect_hyperslab(to, H5S_SELECT_SET, start, NULL, added.lengths, NULL) >=
                            0 &&
                        H5Dwrite(set, memory_type(hdf, type), from, to, hdf->transfer, values) >= 0,
                    name);
    list(hdf, ENTRY_ARRAY, name, type, &added, values);
    H5Sclose(from);
    H5Sclose(to);
    release(hdf, set, name);
}

size_t hdf_length(Hdf *hdf, const char *axis) {
    if (hdf->error) return 0;
    Shape shape = shape_of_axes(hdf, AXES(axis));
    bool fits = hdf->draft || shape.lengths[0] <= hdf->longest_axis;
    return hdf_require(hdf, fits, axis) ? shape.lengths[0] : 0;
}

/* The array must have that shape or, with none, so many values. */
static void *read_set(Hdf *hdf, const char *name, HdfType type, const Shape *wanted, size_t size) {
    hid_t set = open_set(hdf, name);
    Shape found = shape_of_set(set);
    size_t count = values_in(&found, 0);
    bool fits = wanted ? found.rank == wanted->rank &&
                             memcmp(found.lengths, wanted->lengths, sizeof found.lengths) == 0
                       : count == size;
    bool sound = fits && count <= hdf->most_values;
    g_autofree void *values = NULL;
    if (hdf_require(hdf, sound, name)) {
        hid_t held = memory_type(hdf, type);
        values = g_malloc0_n(count + 1, H5Tget_size(held));
        /* Another program, which leaves no seal, may have left chunks out. */
        if (count && !hdf->inventory && !hdf->is_unlisted && hdf_deflate_reads(set, held))
            hdf_require(hdf, hdf_deflate_read(set, values), name);
        else if (count)
            hdf_require(hdf, H5Dread(set, held, H5S_ALL, H5S_ALL, hdf->transfer, values) >= 0,
                        name);
        for (size_t i = 0; type == HDF_TEXT && i < count; i++)
            if (!((const char **)values)[i]) ((const char **)values)[i] = "";
    }
    release(hdf, set, name);
    return hdf->error ? NULL : g_steal_pointer(&values);
}

void *hdf_read(Hdf *hdf, const char *name, HdfType type, Axes axes) {
    if (hdf->error) return NULL;
    Shape wanted = shape_of_axes(hdf, axes);
    return read_set(hdf, name, type, &wanted, 0);
}

void *hdf_read_all(Hdf *hdf, const char *name, HdfType type, size_t count) {
    return hdf->error ? NULL : read_set(hdf, name, type, NULL, count);
}
