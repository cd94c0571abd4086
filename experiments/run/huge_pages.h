/* A short command spends a fifth of its time in being handed memory a small page at a time. */
#pragma once

/* Asks for the first megabytes that are allocated to lie on large pages. It is only a hint, and
 * does nothing except with the GNU C library. Call it before any thread starts. */
void pages_prefer_large(void);
