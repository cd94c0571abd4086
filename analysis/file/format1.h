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
