#include "scenes/language.h"

#include "scenes/conv/conv.h"
#include "scenes/jam/jam.h"
#include "scenes/mud/mud.h"
#include "scenes/osl/osl.h"
#include "scenes/speechless/speechless.h"

#include <string.h>

const Language LANGUAGES[] = {
    {"OSL", NULL, {".osl"}, "clan", NULL, osl_read},
    {"Unholy Conversations", "conv", {".conv.txt"}, NULL, NULL, conv_read},
    {"Speechless", "speechless", {".spess", ".lisp"}, NULL, speechless_claims, speechless_read},
    {"GraphicMUD", "mud", {".xml"}, NULL, mud_claims, mud_read},
    {"the jam language", "jam", {".narrative.txt", ".asset", ".meta"}, NULL, jam_claims, jam_read},
    {0},
};

const Language *language_of(const char *file_name, size_t *stem_length) {
    size_t length = strlen(file_name);
    for (const Language *language = LANGUAGES; language->name; language++) {
        for (const char *const *ending = language->endings; *ending; ending++) {
            size_t tail = strlen(*ending);
            if (tail > length || g_ascii_strcasecmp(file_name + length - tail, *ending) != 0)
                continue;
            if (stem_length) *stem_length = length - tail;
            return language;
        }
    }
    return NULL;
}
