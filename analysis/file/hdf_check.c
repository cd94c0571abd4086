#include "analysis/file/hdf_check.h"

#include "analysis/file/inventory.h"
#include "model/util/os.h"

#include <errno.h>
#include <glib.h>
#include <hdf5.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLAB_VALUES = 1 << 18,
    SPARE_BYTES = 256 << 20,
    UNPACKED_BYTES = 128 << 20, /* the size that a file which may be compressed is allowed for */
    MEMORY_FOR_A_BYTE = 8,
    SPARE_SECONDS = 3,
    BYTES_FOR_A_SECOND = 4 << 20,
    READERS = 2, /* processes, which share the reading */
};

/* Nothing in a sealed file is compressed or shared, so it has no more values, nor more text, than
 * bytes. */
typedef struct {
    size_t values_left, text_left;
    hid_t text_type, transfer, root;
    bool foreign;
    unsigned turn; /* counts the arrays; its own are those at which this is a multiple of READERS */
} Checker;

static bool spend(size_t *left, size_t amount) {
    if (amount > *left) return false;
    *left -= amount;
    return true;
}

static void *allocate_text(size_t size, void *context) {
    Checker *vet = context;
    return spend(&vet->text_left, size) ? malloc(size) : NULL;
}

static void free_text(void *text, void *context G_GNUC_UNUSED) { free(text); }

/* What it is read as, or -1 for a kind that no reader of ours asks for. Closes the type. */
static hid_t read_as(const Checker *vet, hid_t type) {
    H5T_class_t class = H5Tget_class(type);
    hid_t held = class == H5T_INTEGER ? H5T_NATIVE_INT64 : -1;
    /* The processor's own kinds of number convert safely, so there is no need to try it. */
    const hid_t usual[] = {H5T_NATIVE_INT32, H5T_NATIVE_UINT8, H5T_NATIVE_UINT16, H5T_NATIVE_UINT32,
                           H5T_NATIVE_UINT64};
    for (size_t i = 0; class == H5T_INTEGER && i < G_N_ELEMENTS(usual); i++)
        if (H5Tequal(type, usual[i]) > 0) held = usual[i];
    if (class == H5T_FLOAT) held = H5T_NATIVE_DOUBLE;
    if (class == H5T_STRING && H5Tis_variable_str(type) > 0) held = vet->text_type;
    H5Tclose(type);
    return held;
}

static herr_t check_attribute(hid_t group, const char *name, const H5A_info_t *info G_GNUC_UNUSED,
                              void *context) {
    hid_t attribute = H5Aopen(group, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    hid_t held = read_as(context, H5Aget_type(attribute));
    int64_t value = 0;
    bool sound = held >= 0 && H5Sget_simple_extent_npoints(space) == 1 &&
                 H5Aread(attribute, held, &value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return sound ? 0 : -1;
}

static bool check_group(Checker *vet, hid_t group) {
    return H5Aiterate2(group, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, check_attribute, vet) >= 0;
}

/* Asked before anything that would make the library open another file. */
static bool stands_alone(hid_t set, bool repacked) {
    hid_t creation = H5Dget_create_plist(set);
    bool alone = H5Pget_layout(creation) != H5D_VIRTUAL && H5Pget_external_count(creation) == 0;
    for (int i = H5Pget_nfilters(creation); alone && i-- > 0;) {
        H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL);
        alone = filter == H5Z_FILTER_FLETCHER32 ||
                (repacked && (filter == H5Z_FILTER_DEFLATE || filter == H5Z_FILTER_SHUFFLE));
    }
    H5Pclose(creation);
    return alone;
}

static bool read_through(Checker *vet, hid_t set, hid_t space) {
    hsize_t lengths[H5S_MAX_RANK] = {0}, start[H5S_MAX_RANK] = {0};
    int rank = H5Sget_simple_extent_dims(space, lengths, NULL);
    hid_t held = read_as(vet, H5Dget_type(set));
    if (rank < 1 || held < 0) return false;
    gsize row = 1, count = 0;
    for (int i = 1; i < rank; i++)
        if (!g_size_checked_mul(&row, row, lengths[i])) return false;
    hsize_t rows = lengths[0];
    if (!g_size_checked_mul(&count, row, rows) || !spend(&vet->values_left, count)) return false;
    if (!count) return true;
    hsize_t step = MIN(SLAB_VALUES / row + 1, rows);
    g_autofree int64_t *values = g_try_new(int64_t, step * row);
    bool sound = values;
    for (; sound && start[0] < rows; start[0] += step) {
        lengths[0] = MIN(step, rows - start[0]);
        hid_t slab = H5Screate_simple(rank, lengths, NULL);
        sound = H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, lengths, NULL) >= 0 &&
                H5Dread(set, held, slab, space, vet->transfer, values) >= 0;
        H5Sclose(slab);
    }
    return sound;
}

static bool check_set(Checker *vet, hid_t set) {
    vet->foreign = !stands_alone(set, false);
    if (vet->foreign) return false;
    if (vet->turn++ % READERS) return true;
    hid_t space = H5Dget_space(set);
    bool sound = read_through(vet, set, space);
    H5Sclose(space);
    return sound;
}

static herr_t check_link(hid_t root, const char *name, const H5L_info_t *link, void *context) {
    Checker *vet = context;
    vet->foreign = link->type != H5L_TYPE_HARD;
    if (vet->foreign) return -1;
    hid_t object = H5Oopen(root, name, H5P_DEFAULT);
    H5I_type_t kind = H5Iget_type(object);
    bool sound = kind == H5I_GROUP ? check_group(vet, object)
                                   : kind == H5I_DATASET && check_set(vet, object);
    H5Oclose(object);
    return sound ? 0 : -1;
}

static herr_t check_top_group(hid_t root, const char *name, const H5L_info_t *link, void *vet) {
    if (link->type != H5L_TYPE_HARD) return 0;
    hid_t object = H5Oopen(root, name, H5P_DEFAULT);
    bool sound = H5Iget_type(object) != H5I_GROUP || check_group(vet, object);
    H5Oclose(object);
    return sound ? 0 : -1;
}

/* Files that another program has saved */

/* Goes a name at a time, so that no link is followed on the way. */
static hid_t open_listed(Checker *vet, const char *path) {
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    hid_t object = H5Oopen(vet->root, ".", H5P_DEFAULT);
    for (char **name = names; *name && object >= 0; name++) {
        if (!**name) continue;
        H5L_info_t link;
        if (H5Lget_info(object, *name, &link, H5P_DEFAULT) < 0) return -1;
        vet->foreign = link.type != H5L_TYPE_HARD;
        if (vet->foreign) return -1;
        hid_t parent = object;
        object = H5Oopen(parent, *name, H5P_DEFAULT);
        H5Oclose(parent);
    }
    return object;
}

/* `value` has room for one value of any type. */
static bool read_attribute(Checker *vet, Entry entry, void *value) {
    const char *name = strrchr(entry.path, '/') + 1;
    g_autofree char *parent = g_strndup(entry.path, (gsize)(name - entry.path));
    hid_t attribute = H5Aopen(open_listed(vet, parent), name, H5P_DEFAULT);
    return H5Sget_simple_extent_npoints(H5Aget_space(attribute)) == 1 &&
           H5Aread(attribute, inventory_memory_type(entry.type, vet->text_type), value) >= 0;
}

static bool read_array(Checker *vet, Entry entry, Inventory *found) {
    hid_t set = open_listed(vet, entry.path);
    if (H5Iget_type(set) != H5I_DATASET) return false;
    vet->foreign = !stands_alone(set, true);
    if (vet->foreign) return false;
    hsize_t lengths[H5S_MAX_RANK] = {0};
    int rank = H5Sget_simple_extent_dims(H5Dget_space(set), lengths, NULL);
    gsize count = 1;
    for (int i = 0; i < rank; i++)
        if (!g_size_checked_mul(&count, count, lengths[i])) return false;
    if (rank < 1 || !spend(&vet->values_left, count)) return false;
    hid_t held = inventory_memory_type(entry.type, vet->text_type);
    g_autofree void *values = g_try_malloc0_n(count + 1, H5Tget_size(held));
    if (!values || (count && H5Dread(set, held, H5S_ALL, H5S_ALL, vet->transfer, values) < 0))
        return false;
    inventory_add(found, entry, rank, lengths, values);
    return H5Dclose(set) >= 0;
}

static bool read_entry(void *vet, Entry entry, Inventory *found) {
    if (entry.kind == ENTRY_ARRAY) return read_array(vet, entry, found);
    union {
        uint64_t number;
        char *text;
    } value = {0};
    bool sound = entry.kind == ENTRY_GROUP ? H5Iget_type(open_listed(vet, entry.path)) == H5I_GROUP
                                           : read_attribute(vet, entry, &value);
    if (sound) inventory_add(found, entry, 0, NULL, &value);
    return sound;
}

static CheckReport check_inventory(Checker *vet) {
    vet->values_left *= HDF_MOST_COMPRESSION;
    char *text = NULL;
    Entry list = {ENTRY_ATTRIBUTE, INVENTORY_GROUP "/" INVENTORY_ATTRIBUTE, HDF_TEXT};
    if (!read_attribute(vet, list, (void *)&text) || !text)
        return (CheckReport){.verdict = CHECK_UNLISTED};
    g_autoptr(Inventory) inventory = inventory_from_text(text);
    if (!inventory) return (CheckReport){.verdict = CHECK_DAMAGED};
    const char *changed = inventory_first_change(inventory, read_entry, vet);
    if (!changed) return (CheckReport){.verdict = CHECK_SOUND};
    CheckReport report = {.verdict = vet->foreign ? CHECK_FOREIGN : CHECK_CHANGED};
    g_strlcpy(report.changed, changed, sizeof report.changed);
    return report;
}

/* The reading process */

/* Frees nothing, since its process is about to end. */
static CheckReport check_file(const char *path, size_t bytes, CheckDepth depth, unsigned reader) {
    Checker vet = {bytes, bytes, H5Tcopy(H5T_C_S1), H5Pcreate(H5P_DATASET_XFER), -1, false, reader};
    H5Tset_size(vet.text_type, H5T_VARIABLE);
    H5Tset_cset(vet.text_type, H5T_CSET_UTF8);
    H5Pset_vlen_mem_manager(vet.transfer, allocate_text, &vet, free_text, NULL);
    H5Pset_buffer(vet.transfer, HDF_CONVERSION_BYTES, NULL, NULL);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_cache(access, 0, 0, 0, 1);
    H5Pset_file_locking(access, 0, 1);
    hid_t root = H5Gopen2(H5Fopen(path, H5F_ACC_RDONLY, access), "/", H5P_DEFAULT);
    vet.root = root;
    if (root >= 0 && depth == CHECK_INVENTORY) return check_inventory(&vet);
    if (root >= 0 && check_group(&vet, root) &&
        (depth == CHECK_STAMP
             ? H5Literate(root, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, check_top_group, &vet)
             : H5Lvisit(root, H5_INDEX_NAME, H5_ITER_NATIVE, check_link, &vet)) >= 0)
        return (CheckReport){.verdict = CHECK_SOUND};
    return (CheckReport){.verdict = vet.foreign ? CHECK_FOREIGN : CHECK_DAMAGED};
}

typedef struct {
    const char *path;
    size_t bytes;
    CheckDepth depth;
    unsigned number; /* which of the readers this is */
} Reading;

static void read_in_child(void *context, void *report) {
    const Reading *reading = context;
    *(CheckReport *)report =
        check_file(reading->path, reading->bytes, reading->depth, reading->number);
}

static OsChild start_reader(const char *path, size_t bytes, CheckDepth depth, unsigned number) {
    size_t unpacked = depth == CHECK_INVENTORY ? MAX(bytes, UNPACKED_BYTES) : bytes;
    return os_fork_job(&(OsJob){.work = read_in_child,
                                .context = &(Reading){path, bytes, depth, number},
                                .answer_size = sizeof(CheckReport),
                                .cpu_seconds = SPARE_SECONDS + bytes / BYTES_FOR_A_SECOND,
                                .extra_bytes = SPARE_BYTES + unpacked * MEMORY_FOR_A_BYTE});
}

static CheckReport await_reader(OsChild reader) {
    CheckReport report;
    OsJobEnd end = os_await_job(reader, &report, sizeof report);
    if (end == OS_JOB_ANSWERED) return report;
    return (CheckReport){.verdict = end == OS_JOB_DIED ? CHECK_DAMAGED : CHECK_FAILED};
}

CheckReport hdf_check(const char *path, size_t bytes, CheckDepth depth) {
    OsChild readers[READERS];
    unsigned count = depth == CHECK_EVERYTHING ? READERS : 1;
    for (unsigned i = 0; i < count; i++) readers[i] = start_reader(path, bytes, depth, i);
    CheckReport report = {.verdict = CHECK_SOUND};
    int failure = 0;
    for (unsigned i = 0; i < count; i++) {
        CheckReport own = await_reader(readers[i]);
        if (report.verdict != CHECK_SOUND) continue;
        report = own;
        failure = readers[i].failure;
    }
    errno = failure;
    return report;
}
