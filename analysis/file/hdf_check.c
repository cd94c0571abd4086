/* Walks an HDF5 file and reads every attribute and array once, within a budget set by the file's
 * size. A file without a seal is instead compared with the checksums in its inventory; or, in
 * format 1, which has none, only what that format holds is read. */
#include "analysis/file/hdf_check.h"

#include "analysis/file/format1.h"
#include "analysis/file/hdf_deflate.h"
#include "analysis/file/inventory.h"
#include "model/util/arena.h"

#include <glib.h>
#include <hdf5.h>
#include <stdbool.h>
#include <string.h>

enum { SLAB_VALUES = 1 << 18 }; /* a large array is read about this many values at a time */

/* Text is never compressed or shared, so a file has no more text than bytes. */
typedef struct {
    size_t values_left, text_left;
    hid_t text_type, transfer, root;
    bool foreign;
    bool repacked; /* another program may have stored the arrays in its own way */
    Arena *texts;  /* holds all the text that is read, until the check ends */
    /* `turn` counts the arrays. This part reads those at which it is a multiple of `parts`. */
    unsigned turn, parts;
} Checker;

static bool spend(size_t *left, size_t amount) {
    if (amount > *left) return false;
    *left -= amount;
    return true;
}

static void *allocate_text(size_t size, void *context) {
    Checker *checker = context;
    return spend(&checker->text_left, size) ? arena_alloc(checker->texts, size) : NULL;
}

static void free_text(void *text G_GNUC_UNUSED, void *context G_GNUC_UNUSED) {}

/* What it is read as, or -1 for a kind that no reader of ours asks for. Closes the type. */
static hid_t read_as(const Checker *checker, hid_t type) {
    H5T_class_t class = H5Tget_class(type);
    hid_t held = class == H5T_INTEGER ? H5T_NATIVE_INT64 : -1;
    /* The processor's own kinds of number convert safely, so there is no need to try it. */
    const hid_t usual[] = {H5T_NATIVE_INT32, H5T_NATIVE_UINT8, H5T_NATIVE_UINT16, H5T_NATIVE_UINT32,
                           H5T_NATIVE_UINT64};
    for (size_t i = 0; class == H5T_INTEGER && i < G_N_ELEMENTS(usual); i++)
        if (H5Tequal(type, usual[i]) > 0) held = usual[i];
    if (class == H5T_FLOAT) held = H5T_NATIVE_DOUBLE;
    if (class == H5T_STRING && H5Tis_variable_str(type) > 0) held = checker->text_type;
    H5Tclose(type);
    return held;
}

/* HDF5 allocates an attribute's text itself, so it is moved into the arena. */
static bool read_one_value(Checker *checker, hid_t attribute, hid_t held, void *value) {
    hid_t space = H5Aget_space(attribute);
    bool sound = held >= 0 && H5Sget_simple_extent_npoints(space) == 1 &&
                 H5Aread(attribute, held, value) >= 0;
    H5Sclose(space);
    char **text = value;
    if (sound && held == checker->text_type && *text) {
        char *copy = arena_strdup(checker->texts, *text);
        H5free_memory(*text);
        *text = copy;
    }
    return sound;
}

/* Room for one value of any type. */
typedef union {
    uint64_t number;
    char *text;
} AnyValue;

static herr_t check_attribute(hid_t group, const char *name, const H5A_info_t *info G_GNUC_UNUSED,
                              void *context) {
    hid_t attribute = H5Aopen(group, name, H5P_DEFAULT);
    hid_t held = read_as(context, H5Aget_type(attribute));
    bool sound = read_one_value(context, attribute, held, &(AnyValue){0});
    H5Aclose(attribute);
    return sound ? 0 : -1;
}

static bool check_group(Checker *checker, hid_t group) {
    return H5Aiterate2(group, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, check_attribute, checker) >= 0;
}

/* Asked before anything that would make the library open another file. */
static bool stands_alone(hid_t set, bool repacked) {
    hid_t creation = H5Dget_create_plist(set);
    bool alone = H5Pget_layout(creation) != H5D_VIRTUAL && H5Pget_external_count(creation) == 0;
    for (int i = H5Pget_nfilters(creation); alone && i-- > 0;) {
        H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL);
        alone = filter == H5Z_FILTER_FLETCHER32 || filter == H5Z_FILTER_DEFLATE ||
                (repacked && filter == H5Z_FILTER_SHUFFLE);
    }
    /* Deflate upon deflate would multiply what a few bytes can unpack to. */
    int deflates = 0;
    for (int i = H5Pget_nfilters(creation); i-- > 0;)
        deflates += H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL) ==
                    H5Z_FILTER_DEFLATE;
    H5Pclose(creation);
    return alone && deflates <= 1;
}

static bool read_through(Checker *checker, hid_t set, hid_t space) {
    hsize_t lengths[H5S_MAX_RANK] = {0}, start[H5S_MAX_RANK] = {0};
    int rank = H5Sget_simple_extent_dims(space, lengths, NULL);
    hid_t held = read_as(checker, H5Dget_type(set));
    if (rank < 1 || held < 0) return false;
    gsize row = 1, count = 0;
    for (int i = 1; i < rank; i++)
        if (!g_size_checked_mul(&row, row, lengths[i])) return false;
    hsize_t rows = lengths[0];
    if (!g_size_checked_mul(&count, row, rows) || !spend(&checker->values_left, count))
        return false;
    /* Every part counts every array against the budget, and reads only its own. */
    if (checker->turn++ % checker->parts || !count) return true;
    if (!checker->repacked && hdf_deflate_reads(set, held)) return hdf_deflate_read(set, NULL);
    hsize_t step = MIN(SLAB_VALUES / row + 1, rows);
    g_autofree int64_t *values = g_try_new(int64_t, step * row);
    bool sound = values;
    for (; sound && start[0] < rows; start[0] += step) {
        lengths[0] = MIN(step, rows - start[0]);
        hid_t slab = H5Screate_simple(rank, lengths, NULL);
        sound = H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, lengths, NULL) >= 0 &&
                H5Dread(set, held, slab, space, checker->transfer, values) >= 0;
        H5Sclose(slab);
    }
    return sound;
}

static bool check_set(Checker *checker, hid_t set) {
    checker->foreign = !stands_alone(set, checker->repacked);
    if (checker->foreign) return false;
    hid_t space = H5Dget_space(set);
    bool sound = read_through(checker, set, space);
    H5Sclose(space);
    return sound;
}

static herr_t check_link(hid_t root, const char *name, const H5L_info_t *link, void *context) {
    Checker *checker = context;
    checker->foreign = link->type != H5L_TYPE_HARD;
    if (checker->foreign) return -1;
    hid_t object = H5Oopen(root, name, H5P_DEFAULT);
    H5I_type_t kind = H5Iget_type(object);
    bool sound = kind == H5I_GROUP ? check_group(checker, object)
                                   : kind == H5I_DATASET && check_set(checker, object);
    H5Oclose(object);
    return sound ? 0 : -1;
}

static herr_t check_top_group(hid_t root, const char *name, const H5L_info_t *link, void *checker) {
    if (link->type != H5L_TYPE_HARD) return 0;
    hid_t object = H5Oopen(root, name, H5P_DEFAULT);
    bool sound = H5Iget_type(object) != H5I_GROUP || check_group(checker, object);
    H5Oclose(object);
    return sound ? 0 : -1;
}

/* Files that another program has saved */

/* Goes a name at a time, so that no link is followed on the way. */
static hid_t open_listed(Checker *checker, const char *path) {
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    hid_t object = H5Oopen(checker->root, ".", H5P_DEFAULT);
    for (char **name = names; *name && object >= 0; name++) {
        if (!**name) continue;
        H5L_info_t link;
        if (H5Lget_info(object, *name, &link, H5P_DEFAULT) < 0) return -1;
        checker->foreign = link.type != H5L_TYPE_HARD;
        if (checker->foreign) return -1;
        hid_t parent = object;
        object = H5Oopen(parent, *name, H5P_DEFAULT);
        H5Oclose(parent);
    }
    return object;
}

/* `value` has room for one value of any type. */
static bool read_attribute(Checker *checker, Entry entry, void *value) {
    const char *name = strrchr(entry.path, '/') + 1;
    g_autofree char *parent = g_strndup(entry.path, (gsize)(name - entry.path));
    hid_t attribute = H5Aopen(open_listed(checker, parent), name, H5P_DEFAULT);
    return read_one_value(checker, attribute, inventory_memory_type(entry.type, checker->text_type),
                          value);
}

static bool read_array(Checker *checker, Entry entry, Inventory *found) {
    hid_t set = open_listed(checker, entry.path);
    if (H5Iget_type(set) != H5I_DATASET) return false;
    checker->foreign = !stands_alone(set, true);
    if (checker->foreign) return false;
    hsize_t lengths[H5S_MAX_RANK] = {0};
    hid_t space = H5Dget_space(set);
    int rank = H5Sget_simple_extent_dims(space, lengths, NULL);
    H5Sclose(space);
    gsize count = 1;
    for (int i = 0; i < rank; i++)
        if (!g_size_checked_mul(&count, count, lengths[i])) return false;
    if (rank < 1 || !spend(&checker->values_left, count)) return false;
    hid_t held = inventory_memory_type(entry.type, checker->text_type);
    g_autofree void *values = g_try_malloc0_n(count + 1, H5Tget_size(held));
    if (!values || (count && H5Dread(set, held, H5S_ALL, H5S_ALL, checker->transfer, values) < 0))
        return false;
    inventory_add(found, entry, rank, lengths, values);
    return H5Dclose(set) >= 0;
}

static bool read_entry(void *checker, Entry entry, Inventory *found) {
    if (entry.kind == ENTRY_ARRAY) return read_array(checker, entry, found);
    AnyValue value = {0};
    bool sound = entry.kind == ENTRY_GROUP
                     ? H5Iget_type(open_listed(checker, entry.path)) == H5I_GROUP
                     : read_attribute(checker, entry, &value);
    if (sound) inventory_add(found, entry, 0, NULL, &value);
    return sound;
}

typedef struct {
    Checker *checker;
    const char *path;
} GroupCheck;

static herr_t check_format1_attribute(hid_t group, const char *name, const H5A_info_t *info,
                                      void *context) {
    const GroupCheck *within = context;
    g_autofree char *path = g_build_path("/", within->path, name, NULL);
    return format1_has_attribute(path) ? check_attribute(group, name, info, within->checker) : 0;
}

static bool check_format1_group(Checker *checker, hid_t group, const char *path);

static herr_t check_format1_link(hid_t group, const char *name, const H5L_info_t *link,
                                 void *context) {
    const GroupCheck *within = context;
    Checker *checker = within->checker;
    g_autofree char *path = g_build_path("/", within->path, name, NULL);
    bool for_group = format1_has_group(path), for_array = format1_has_array(path);
    if (!for_group && !for_array) return 0;
    checker->foreign = link->type != H5L_TYPE_HARD;
    if (checker->foreign) return -1;
    hid_t object = H5Oopen(group, name, H5P_DEFAULT);
    H5I_type_t kind = H5Iget_type(object);
    bool sound = object >= 0;
    if (kind == H5I_GROUP && for_group) sound = check_format1_group(checker, object, path);
    if (kind == H5I_DATASET && for_array) sound = check_set(checker, object);
    H5Oclose(object);
    return sound ? 0 : -1;
}

static bool check_format1_group(Checker *checker, hid_t group, const char *path) {
    GroupCheck within = {checker, path};
    return H5Aiterate2(group, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, check_format1_attribute,
                       &within) >= 0 &&
           H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, check_format1_link, &within) >= 0;
}

static CheckReport check_unlisted(Checker *checker) {
    int64_t version = 0;
    if (!read_attribute(checker, (Entry){ENTRY_ATTRIBUTE, "/format_version", HDF_INT64},
                        &version) ||
        version != 1)
        return (CheckReport){.verdict = CHECK_UNLISTED};
    checker->repacked = true;
    if (check_format1_group(checker, checker->root, "/"))
        return (CheckReport){.verdict = CHECK_SOUND};
    return (CheckReport){.verdict = checker->foreign ? CHECK_FOREIGN : CHECK_DAMAGED};
}

static CheckReport check_inventory(Checker *checker) {
    if (H5Lexists(checker->root, INVENTORY_GROUP, H5P_DEFAULT) <= 0) return check_unlisted(checker);
    char *text = NULL;
    Entry list = {ENTRY_ATTRIBUTE, INVENTORY_GROUP "/" INVENTORY_ATTRIBUTE, HDF_TEXT};
    if (!read_attribute(checker, list, (void *)&text) || !text)
        return (CheckReport){.verdict = CHECK_UNLISTED};
    g_autoptr(Inventory) inventory = inventory_from_text(text);
    if (!inventory) return (CheckReport){.verdict = CHECK_DAMAGED};
    const char *changed = inventory_first_change(inventory, read_entry, checker);
    if (!changed) return (CheckReport){.verdict = CHECK_SOUND};
    CheckReport report = {.verdict = checker->foreign ? CHECK_FOREIGN : CHECK_CHANGED};
    g_strlcpy(report.changed, changed, sizeof report.changed);
    return report;
}

/* The whole file */

static CheckReport check_root(Checker *checker, CheckDepth depth) {
    hid_t root = checker->root;
    if (root >= 0 && depth == CHECK_INVENTORY) return check_inventory(checker);
    if (root >= 0 && check_group(checker, root) &&
        (depth == CHECK_STAMP
             ? H5Literate(root, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, check_top_group, checker)
             : H5Lvisit(root, H5_INDEX_NAME, H5_ITER_NATIVE, check_link, checker)) >= 0)
        return (CheckReport){.verdict = CHECK_SOUND};
    return (CheckReport){.verdict = checker->foreign ? CHECK_FOREIGN : CHECK_DAMAGED};
}

/* The checks leave groups, arrays and attributes open when they return early. */
static void close_with_objects(hid_t file) {
    enum {
        KINDS = H5F_OBJ_LOCAL | H5F_OBJ_GROUP | H5F_OBJ_DATASET | H5F_OBJ_DATATYPE | H5F_OBJ_ATTR
    };
    ssize_t count = H5Fget_obj_count(file, KINDS);
    g_autofree hid_t *objects = g_new(hid_t, (gsize)MAX(count, 1));
    if (count > 0) count = H5Fget_obj_ids(file, KINDS, (size_t)count, objects);
    for (ssize_t i = 0; i < count; i++) H5Idec_ref(objects[i]);
    H5Fclose(file);
}

CheckReport hdf_check_part(const char *path, size_t bytes, CheckDepth depth, unsigned part,
                           unsigned parts) {
    /* This may be a new process's first use of the library. */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    H5PLset_loading_state(0);
    Checker checker = {.values_left = depth == CHECK_INVENTORY ? bytes * HDF_MOST_COMPRESSION
                                                               : bytes + HDF_MOST_DEFLATED,
                       .text_left = bytes,
                       .texts = arena_new(),
                       .text_type = H5Tcopy(H5T_C_S1),
                       .transfer = H5Pcreate(H5P_DATASET_XFER),
                       .turn = part,
                       .parts = parts};
    H5Tset_size(checker.text_type, H5T_VARIABLE);
    H5Tset_cset(checker.text_type, H5T_CSET_UTF8);
    H5Pset_vlen_mem_manager(checker.transfer, allocate_text, &checker, free_text, NULL);
    H5Pset_buffer(checker.transfer, HDF_CONVERSION_BYTES, NULL, NULL);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_cache(access, 0, 0, 0, 1);
    H5Pset_file_locking(access, 0, 1);
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    checker.root = H5Gopen2(file, "/", H5P_DEFAULT);

    CheckReport report = check_root(&checker, depth);

    if (file >= 0) close_with_objects(file);
    H5Pclose(access);
    H5Pclose(checker.transfer);
    H5Tclose(checker.text_type);
    arena_free(checker.texts);
    return report;
}

static HdfGuard *guard;

void hdf_set_guard(HdfGuard *new_guard) { guard = new_guard; }

CheckReport hdf_check(const char *path, size_t bytes, CheckDepth depth) {
    return guard ? guard(path, bytes, depth) : hdf_check_part(path, bytes, depth, 0, 1);
}
