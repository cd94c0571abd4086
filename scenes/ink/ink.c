#include "scenes/ink/ink.h"

#include "scenes/ink/lower.h"

void ink_read(Draft *draft) {
    InkStory *story = ink_load(draft->sources, draft->files[0], draft->arena, draft->diagnostics);
    if (story) ink_lower(draft, story);
}
