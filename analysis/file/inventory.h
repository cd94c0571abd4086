/* The list, kept inside an HDF5 file, of every group, array and attribute that sagasim wrote there,
 * each with a checksum of its shape and values. Unlike the seal it does not depend on how they are
 * stored, so it outlasts annotating and repacking. What it does not list is never read. */
#pragma once

#include "analysis/file/hdf.h"

#include <hdf5.h>

/* The group and the attribute that hold it. */
#define INVENTORY_GROUP "/checksums"
#define INVENTORY_ATTRIBUTE "list"

typedef enum { ENTRY_GROUP = 'g', ENTRY_ARRAY = 'd', ENTRY_ATTRIBUTE = 'a' } EntryKind;

typedef struct {
    EntryKind kind;
    const char *path; /* from the root. An attribute's is its group's and then its name */
    HdfType type;     /* in memory, which is how the values are summed */
} Entry;

typedef struct Inventory Inventory;

Inventory *inventory_new(void);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

/* Lists the entry, or adds rows to it if it is listed. An attribute or a group has rank 0. */
void inventory_add(Inventory *inventory, Entry entry, int rank, const hsize_t *lengths,
                   const void *values);
bool inventory_has(const Inventory *inventory, EntryKind kind, const char *path);

/* A line for each entry, in order, and a last line. The caller frees it. */
char *inventory_to_text(const Inventory *inventory);
/* NULL if the text is not a whole list. */
Inventory *inventory_from_text(const char *text);

/* Has `read` add each entry's values to `found`, and gives the path of the first for which it fails
 * or whose checksum differs; or NULL. */
typedef bool (*EntryReader)(void *context, Entry entry, Inventory *found);
const char *inventory_first_change(const Inventory *inventory, EntryReader read, void *context);

/* The library's type for values in memory. */
hid_t inventory_memory_type(HdfType type, hid_t text_type);
