/* How the system's C functions take their arguments on x86-64, for the code that the JIT makes. */
#pragma once

#include <stdbool.h>

/* SYSTEM_V marks a function that follows the System V convention, whatever the system's own is. */
#if defined(_WIN64) && defined(__x86_64__)
#define SYSTEM_V __attribute__((sysv_abi))
enum { HAS_MICROSOFT_CALLS = true };
#else
#define SYSTEM_V
enum { HAS_MICROSOFT_CALLS = false };
#endif
