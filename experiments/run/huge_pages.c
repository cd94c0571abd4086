#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "experiments/run/huge_pages.h"

#include <stdint.h>
#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>

enum { LARGE_PAGE = 2 << 20, RESERVE = 24 << 20 };

void pages_prefer_large(void) {
    /* The reserve is taken from the heap, and stays there when it is freed. */
    mallopt(M_MMAP_THRESHOLD, RESERVE + LARGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
    char *reserve = malloc(RESERVE);
    if (reserve)
        madvise(reserve + -(uintptr_t)reserve % LARGE_PAGE, RESERVE - LARGE_PAGE, MADV_HUGEPAGE);
    free(reserve);
    mallopt(M_MMAP_THRESHOLD, LARGE_PAGE);
    /* Or another thread's heap grows by a system call for every page. */
    mallopt(M_TOP_PAD, RESERVE);
}
#else
void pages_prefer_large(void) {}
#endif
