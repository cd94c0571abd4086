/* Small immutable sets of integers, each stored once so that equal sets are equal numbers, and on
 * top of them the sets of strings that an expression can give. A string whose parts are not all
 * known is a pattern, with wildcards for those parts. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define ANY_TEXT "\1"
#define ANY_NUMBER "\2"

typedef struct Sets Sets;
typedef int32_t Set; /* 0 is the empty one */

Sets *sets_new(void);
void sets_free(Sets *sets);

Set sets_of(Sets *sets, int32_t member);
Set sets_union(Sets *sets, Set one, Set other);
int sets_size(const Sets *sets, Set set);
int32_t sets_member(const Sets *sets, Set set, int position);

Set strings_of(Sets *sets, const char *pattern);
/* Equal strings are the same pointer. */
const char *strings_member(const Sets *sets, Set strings, int position);
/* These give wildcards in place of sets that are too large and strings that are too long. */
Set strings_union(Sets *sets, Set one, Set other);
Set strings_join(Sets *sets, Set left, Set right);
Set strings_in_case(Sets *sets, Set strings, bool is_upper);

bool pattern_has_wildcard(const char *pattern);
/* False only if no string matches both. */
bool patterns_overlap(const char *one, const char *other);
