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
/* Draws frames until a JavaScript expression is true. */
void browser_wait(Browser *browser, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The text of the first element that a CSS selector finds, after scrolling to what holds it. */
const char *browser_text(Browser *browser, const char *selector);

/* Each returns when the page has answered. A click or a move is the mouse's, after scrolling to the
 * element; `across` goes from 0 at its left to 1 at its right. `address` is "#scene=ford". */
void browser_click(Browser *browser, const char *selector);
void browser_point(Browser *browser, const char *selector, double across);
void browser_go(Browser *browser, const char *address);
void browser_back(Browser *browser);
void browser_reload(Browser *browser);

/* Prints to PDF on paper that many inches wide, and gives the value that an expression had when the
 * page was ready for it. */
const char *browser_print(Browser *browser, double inches, const char *expression);
/* Lays the page out as for paper, until the next browser_open. */
void browser_preview_print(Browser *browser);

/* These act on whatever has the focus. `key` is '\t' or '\r', and `name` is "ArrowLeft",
 * "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End" or "Escape". */
void browser_type(Browser *browser, const char *text);
void browser_press(Browser *browser, char key);
void browser_press_named(Browser *browser, const char *name);
