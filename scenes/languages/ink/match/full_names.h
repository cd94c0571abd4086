/* The full names of a compiled story's knots, stitches, labels and list items, such as
 * "inn.bar.again", and which of them a name in the source means. */
#pragma once

#include "scenes/languages/ink/load/story.h"

typedef struct InkFullNames InkFullNames;

/* The story must have been through ink_locate, which names its choices. */
InkFullNames *ink_full_names_new(const InkStory *story);
void ink_full_names_free(InkFullNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InkFullNames, ink_full_names_free)

/* NULL if the author gave the container no name. */
const char *ink_full_name(const InkFullNames *names, const InkContainer *container);
const char *ink_full_item_name(const InkFullNames *names, const InkItem *item);
/* The full name of what `written` means in that scene, or NULL. */
const char *ink_name_meant(const InkFullNames *names, const char *scene, const char *written);
