/* Creates and frees a Program, and owns the memory of its tables. */
#include "model/program/program.h"

#include <string.h>

Program *program_new(void) {
    Program *program = g_new0(Program, 1);
    program->catalog = catalog_new();
    program->memory = g_ptr_array_new_with_free_func(g_aligned_free);
    program->chooser_routines = g_ptr_array_new();
    program->advisers = program->given = NO_ROUTINE;
    return program;
}

void program_free(Program *program) {
    if (!program) return;
    if (program->debug_info) program_free(program->debug_info->started_anywhere);
    catalog_free(program->catalog);
    g_ptr_array_unref(program->memory);
    g_ptr_array_unref(program->chooser_routines);
    g_free(program);
}

void *program_alloc(Program *program, size_t count, size_t size) {
    void *block = g_aligned_alloc0(count * size / CACHE_LINE + 1, CACHE_LINE, CACHE_LINE);
    g_ptr_array_add(program->memory, block);
    return block;
}

void program_release(Program *program, void *block) {
    g_ptr_array_remove_fast(program->memory, block);
}

void *program_keep(Program *program, const GArray *array) {
    size_t size = g_array_get_element_size((GArray *)array);
    void *copy = program_alloc(program, array->len, size);
    if (array->len) memcpy(copy, array->data, array->len * size);
    return copy;
}
