/* Finds the other programs that sagasim runs. */
#pragma once

/* Its full path, which the caller frees; or NULL. Only the PATH's absolute folders are searched:
 * "." or an empty entry could be the folder of someone else's game. */
char *os_find_program(const char *name);
