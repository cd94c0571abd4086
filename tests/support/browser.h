/* A page in headless Chromium, driven over its DevTools pipe. Any error fails the test. */
#pragma once

#include "tests/support/scratch.h"

typedef struct Browser Browser;

/* Chromium is looked for on the PATH. If it is not there the test is skipped, by a jump that frees
 * nothing, so call this first. */
Browser *browser_or_skip(void);
void browser_free(Browser *browser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Browser, browser_free)

/* Returns when the file has loaded, in a window of that many pixels. */
void browser_open(Browser *browser, const char *path, int width);
/* The value of a JavaScript expression, as text that lasts as long as the browser. */
const char *browser_ask(Browser *browser, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* These act on whatever has the focus. `key` is '\t' or '\r'. */
void browser_type(Browser *browser, const char *text);
void browser_press(Browser *browser, char key);
