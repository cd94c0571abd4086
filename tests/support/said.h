/* Checks the errors and warnings that a language's reader gave against those that a test expects.
 */
#pragma once

#include "model/util/diagnostics.h"

/* Each diagnostic, in order of place, is written "LINE:COLUMN error: message | hint", and must
 * match one line of `patterns`, in which * stands for any text. "" expects none; NULL accepts any.
 */
#define assert_said(diagnostics, patterns) assert_no_fault(said_fault(diagnostics, patterns))
char *said_fault(Diagnostics *diagnostics, const char *patterns);
