/* Defines --expect, --undecided and --known-faults, and parses each --expect line into an
 * expectation. */
#include "experiments/cli/expect.h"

const Flag FLAG_EXPECT = {"expect", "LINE", "Check a line such as 'mean(.food) > 9'; repeatable",
                          .takes = TAKES_TEXT, .repeats = true};

const Flag FLAG_KNOWN_FAULTS = {"known-faults", "PLACE",
                                "Let faults at FILE:LINE or in a scene pass; repeatable",
                                .takes = TAKES_TEXT, .repeats = true};

enum { UNDECIDED_FAILS, UNDECIDED_PASSES };

const Flag FLAG_UNDECIDED = {"undecided",
                             "WHAT",
                             "Whether an undecided line is to fail (default) or pass",
                             .takes = TAKES_WORD,
                             .words = (const char *const[]){"fail", "pass", NULL},
                             .noun = "rule for --undecided"};

Expectations *expect_read(const Arguments *arguments, Options *options, Diagnostics *diagnostics) {
    Expectations *expectations = expectations_new();
    expectations->undecided_passes =
        arguments_number(arguments, &FLAG_UNDECIDED) == UNDECIDED_PASSES;
    arguments_collect(arguments, &FLAG_KNOWN_FAULTS, expectations->known_faults);
    for (guint i = 0; i < arguments->given->len; i++) {
        const Given *given = &g_array_index(arguments->given, Given, i);
        if (given->flag != &FLAG_EXPECT) continue;
        LineCursor line = {given->text, given->text, given->place, arguments->sources, diagnostics};
        expectations_read(expectations, &line, options);
    }
    return expectations;
}
