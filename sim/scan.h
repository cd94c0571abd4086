/* When a loop over a list is worth running as a Scan. */
#pragma once

/* Setting a scan up costs about as much as this many members do, taken one at a time. */
enum { SHORTEST_INTERPRETED_SCAN = 6, SHORTEST_COMPILED_SCAN = 16 };
