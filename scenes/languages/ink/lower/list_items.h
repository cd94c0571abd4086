/* Finds where a global variable can gain a list item, which is a signal. */
#pragma once

#include "scenes/languages/ink/lower/steps.h"

/* Enters every item in the catalog, and fills in `item_signals`. */
void ink_declare_item_signals(Lowering *l);
/* Gives each assignment its `gains`. Call it once types have been inferred. */
void ink_find_gains(Lowering *l);

/* The list of those items, which are positions in InkStory.items. */
Value ink_list_of(Lowering *l, const int32_t *items, int32_t count);
/* Whether the constant is a list with the item. */
bool ink_list_has(Lowering *l, Value list, int32_t item);
