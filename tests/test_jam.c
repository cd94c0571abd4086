/* The jam language: its samples, and files as Unity and editors save them. */
#include "tests/support/support.h"
