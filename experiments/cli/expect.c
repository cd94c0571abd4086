#include "experiments/cli/expect.h"

const Flag FLAG_EXPECT = {"expect", "LINE", "Check a line such as 'mean(.food) > 9'; repeatable",
                          .takes = TAKES_TEXT, .repeats = true};

Expectations *expect_read(const Arguments *arguments, Options *options, Diagnostics *diagnostics) {
    Expectations *expectations = expectations_new();
    for (guint i = 0; i < arguments->given->len; i++) {
        const Given *given = &g_array_index(arguments->given, Given, i);
        if (given->flag != &FLAG_EXPECT) continue;
        Phrase line = {given->text, given->text, given->place, arguments->sources, diagnostics};
        expectations_read(expectations, &line, options);
    }
    return expectations;
}
