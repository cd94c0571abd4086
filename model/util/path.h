/* Joins, splits and compares paths. Inside the program a path is UTF-8 with forward slashes on
 * every system: `C:/Games/Zoë`, `//server/share/game`. GLib's functions give backslashes on
 * Windows, so a test refuses them outside model/util.
 *
 * These work on the text alone, and follow no link. The caller frees each `char *`. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether paths and commands are spelt as on Windows. Only tests change it. */
extern bool path_as_on_windows;

/* Paths that come in */

/* One from the command line, the environment or the system. Only Windows changes it. */
char *path_from_system(const char *path);
/* One that a game or an experiment gives. Its backslashes divide folders on every system, since
 * the file may have been written on any. */
char *path_from_text(const char *text);
/* Whether it ignores the folder that it is given in: `/x`, `\x`, `C:/x`, and on Windows `C:x`. */
bool path_is_rooted(const char *path);
/* Why this system would take a relative path for something other than a file of just that name,
 * such as a device or another file's stream; or NULL. The words follow the path in a message. */
const char *path_objection(const char *relative);
/* Whether a path that a file in `folder` gives lies on a network share other than that folder's.
 * Windows sends the user's credentials to any computer that is named, so such a path must not even
 * be looked up. The words of PATH_OTHER_SHARE follow it in a message. */
bool path_is_on_other_share(const char *folder, const char *path);
#define PATH_OTHER_SHARE "is on a network share, which only the command line may name"

/* Joining and splitting */

#define path_join(...) g_build_path("/", __VA_ARGS__, NULL)
/* Where a path leads when it is given in `folder`. */
char *path_from_folder(const char *folder, const char *path);
/* All but the last part: "." for a bare name, and a root for itself. */
char *path_folder(const char *path);
/* The last part, ignoring slashes after it: "/" for a root. */
char *path_name(const char *path);
/* `/`, `C:/` or `//server/share`. */
bool path_is_root(const char *path);

/* Absolute paths, which have no "." or ".." and no slash at the end but a root's */

char *path_current(void);
char *path_absolute(const char *path);
char *path_absolute_from(const char *absolute_folder, const char *path);
/* The same within a tree that is not on a disk, such as an HDF5 file, so alike on every system. */
char *path_in_tree(const char *absolute_folder, const char *path);

/* Comparing. Windows ignores letter case. */

bool path_same(const char *one, const char *other);
/* Given two absolute paths, the part of `path` after `folder`: "" for the folder itself, and NULL
 * if it is not within. */
const char *path_below(const char *folder, const char *path);
/* The way from one absolute path to another, or NULL if they are on different drives. */
char *path_between(const char *folder, const char *path);
/* Whether the last parts of a script's path are `tail`, as a user types it: in any letter case,
 * with either slash. */
bool path_ends_in(const char *path, const char *tail);
