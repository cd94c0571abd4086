/* The text of page.css and page.js. The Makefile generates their definitions. */
#pragma once

extern const char PAGE_CSS[], PAGE_JS[];
