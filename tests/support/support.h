/* The one header that a test needs: cmocka, scratch folders, the real program, and assertions. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/claim.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

/* Each failure shows the command and what it printed. */
#define assert_status(ran, status) assert_no_fault(status_fault(ran, status))
/* The command failed with that status, printed no answer, and said this on standard error. */
#define assert_refused(ran, status, part) assert_no_fault(refusal_fault(ran, status, part))
#define assert_contains(text, part) assert_no_fault(text_fault(text, part, true))
#define assert_lacks(text, part) assert_no_fault(text_fault(text, part, false))
/* The command succeeded, and a claim (with printf's arguments) holds of its JSON. */
#define assert_claim(ran, ...) assert_no_fault(answer_fault(ran, __VA_ARGS__))
/* Within MOST_STANDARD_ERRORS of the odds. */
#define assert_odds(hits, trials, odds) assert_no_fault(odds_fault(hits, trials, odds))

/* The value at a path in a command's JSON. The test fails if there is none. */
double answer_number(const Ran *ran, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *answer_string(const Ran *ran, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The full path of something under ../shared, which the caller frees. If it is not there the test
 * is skipped, by a jump that frees nothing, so call this first. */
char *shared_or_skip(const char *name);

/* What the assertions are made of: each gives NULL, or a message to be freed. */
char *status_fault(const Ran *ran, int status);
char *refusal_fault(const Ran *ran, int status, const char *part);
char *text_fault(const char *text, const char *part, bool wanted);
char *answer_fault(const Ran *ran, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *odds_fault(double hits, double trials, double odds);

#define assert_no_fault(fault) fail_on_fault(fault, __FILE__, __LINE__)
void fail_on_fault(char *fault, const char *file, int line);
