/* A story is a small game with its answers in its comments (see tests/README.md). */
#pragma once

/* Plays the story in a file or folder through the real program. NULL if it did all that it should;
 * otherwise a report, which the caller frees. Several threads may call this at once. */
char *story_fault(const char *path);
