/* What is known of the files that sagasim 0.1.0 wrote, beyond what they say of themselves. */
#pragma once

#include "model/util/sources.h"

/* Whether results or a sweep of format 1 may have something at that path from the root that is read
 * back. These stand in for the inventory that those files lack. */
bool format1_has_group(const char *path);
bool format1_has_array(const char *path);
bool format1_has_attribute(const char *path);

/* The digest that it gave this content. The caller frees it. */
char *format1_content_digest(const Sources *sources);
/* Whether the content has ink source. Its digest then covered a compiled story that cannot be had
 * again: an export that is not played any more, or the output of a compiler that was run otherwise.
 * So another digest does not show that the author has changed anything. */
bool format1_may_differ_in_story(const Sources *sources);
