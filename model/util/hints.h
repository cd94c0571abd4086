/* Hints to the C compiler about how code runs. None changes a result. */
#pragma once

enum { CACHE_LINE = 64 };

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE __attribute__((always_inline)) inline

/* Has a function compiled for the vectors of newer x86-64 processors as well, and the best chosen
 * when the program starts. */
#if defined(__x86_64__) && defined(__gnu_linux__) && !defined(__clang__) && __GNUC__ >= 12
#define WITH_VECTORS __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define WITH_VECTORS
#endif
