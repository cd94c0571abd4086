#include "scenes/languages/osl/osl.h"

void osl_read(Draft *draft) {
    for (int i = 0; i < draft->file_count; i++)
        draft_add(draft,
                  parse_scripts(draft->sources, draft->files[i], draft->arena, draft->diagnostics));
}
