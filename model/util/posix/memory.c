/* Processors, and memory for machine code, on Linux and macOS. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "model/util/os.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

int os_processor_count(void) { return (int)sysconf(_SC_NPROCESSORS_ONLN); }

void *os_code_reserve(void *near, size_t size) {
    void *memory = mmap(near, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

bool os_code_install(void *memory, const void *code, size_t size) {
    if (mprotect(memory, size, PROT_READ | PROT_WRITE) != 0) return false;
    memcpy(memory, code, size);
    return mprotect(memory, size, PROT_READ | PROT_EXEC) == 0;
}

void os_code_free(void *memory, size_t size) { munmap(memory, size); }

void os_prefer_large_pages(void) {
#ifdef __GLIBC__
    enum { LARGE_PAGE = 2 << 20, RESERVE = 24 << 20 };
    /* With these thresholds the reserve is taken from the heap, and stays there when freed. */
    mallopt(M_MMAP_THRESHOLD, RESERVE + LARGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
    char *reserve = malloc(RESERVE);
    if (reserve)
        madvise(reserve + -(uintptr_t)reserve % LARGE_PAGE, RESERVE - LARGE_PAGE, MADV_HUGEPAGE);
    free(reserve);
    mallopt(M_MMAP_THRESHOLD, LARGE_PAGE);
    /* Without padding, another thread's heap grows by one system call for every page. */
    mallopt(M_TOP_PAD, RESERVE);
#endif
}
