/* Processors, and memory for machine code, on Windows. */
#include "model/util/windows/win32.h"

#include <string.h>

int os_processor_count(void) { return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

/* Windows takes the address as a demand, and not as a hint. So a few places are tried in turn. */
void *os_code_reserve(void *nearby, size_t size) {
    enum { PLACES = 64, GRANULE = 1 << 16 };
    size_t stride = (size / GRANULE + 1) * GRANULE;
    for (size_t i = 0; nearby && i < PLACES; i++) {
        void *memory = VirtualAlloc((char *)nearby + i * stride, size, MEM_RESERVE, PAGE_NOACCESS);
        if (memory) return memory;
    }
    return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS);
}

bool os_code_install(void *memory, const void *code, size_t size) {
    if (!VirtualAlloc(memory, size, MEM_COMMIT, PAGE_READWRITE)) return win32_failed();
    memcpy(memory, code, size);
    return (VirtualProtect(memory, size, PAGE_EXECUTE_READ, &(DWORD){0}) &&
            FlushInstructionCache(GetCurrentProcess(), memory, size)) ||
           win32_failed();
}

void os_code_free(void *memory, size_t size G_GNUC_UNUSED) { VirtualFree(memory, 0, MEM_RELEASE); }

/* Large pages need a privilege that ordinary users lack. */
void os_prefer_large_pages(void) {}
