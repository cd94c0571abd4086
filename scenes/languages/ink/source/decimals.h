/* Carries whole decimals, such as 3.0, through the inkjs compiler, which would write them as
 * integers. */
#pragma once

#include "model/util/sources.h"

typedef struct InkDecimals InkDecimals;

InkDecimals *ink_decimals_new(const Sources *sources);
void ink_decimals_free(InkDecimals *decimals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InkDecimals, ink_decimals_free)

/* For what goes to the compiler, and for all that comes from it. The caller frees the result. */
char *ink_decimals_mask(InkDecimals *decimals, const char *source);
char *ink_decimals_unmask(InkDecimals *decimals, const char *output);
