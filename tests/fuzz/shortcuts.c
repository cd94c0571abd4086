/* Calls that would take most of the fuzzer's time. The linker sends them here. */
#include <glib.h>
#include <stdbool.h>

void *__real_g_aligned_alloc(gsize count, gsize size, gsize alignment);
void __real_g_aligned_free(void *block);
void *__wrap_g_aligned_alloc(gsize count, gsize size, gsize alignment);
void __wrap_g_aligned_free(void *block);
void __wrap___sanitizer_cov_trace_const_cmp8(guint64 left, guint64 right);

/* Nearly all of these comparisons are UBSan's own checks of pointers, and teach nothing. */
void __wrap___sanitizer_cov_trace_const_cmp8(guint64 left G_GNUC_UNUSED,
                                             guint64 right G_GNUC_UNUSED) {}

/* A game reserves tens of megabytes and touches little of them, but ASan marks them all each time.
 * So such blocks are kept and used again. */
enum { KEPT = 4, SMALLEST = 1 << 20, LARGEST = 48 << 20, ALIGNMENT = 4096 };

/* The fuzzer plays on one thread. */
static void *blocks[KEPT];
static bool in_use[KEPT];

void *__wrap_g_aligned_alloc(gsize count, gsize size, gsize alignment) {
    for (int i = 0; i < KEPT && count == 1 && size >= SMALLEST && size <= LARGEST; i++) {
        if (in_use[i]) continue;
        if (!blocks[i]) blocks[i] = __real_g_aligned_alloc(1, LARGEST, ALIGNMENT);
        in_use[i] = true;
        return blocks[i];
    }
    return __real_g_aligned_alloc(count, size, alignment);
}

void __wrap_g_aligned_free(void *block) {
    for (int i = 0; i < KEPT && block; i++) {
        if (blocks[i] != block) continue;
        in_use[i] = false;
        return;
    }
    __real_g_aligned_free(block);
}
