/* Builds a short program by hand and runs it on either engine, so that single instructions can be
 * tested. */
#include "tests/support/workbench.h"

#include "sim/vm/heap.h"
#include "sim/vm/machine.h"
#include "tests/support/support.h"

static void declare_list(InkOperations *operations, const char *list) {
    g_auto(GStrv) words = g_strsplit_set(list, ":,", -1);
    ink_declare_list(operations, g_strstrip(words[0]));
    int32_t number = 0;
    for (char **word = words + 1; *word; word++) {
        g_auto(GStrv) sides = g_strsplit(g_strstrip(*word), "=", 2);
        number = sides[1] ? (int32_t)g_ascii_strtoll(sides[1], NULL, 10) : number + 1;
        ink_declare_item(operations, words[0], sides[0], number);
    }
}

Workbench *workbench_new(Engine engine, bool story_seeds, const char *lists) {
    Workbench *bench = g_new0(Workbench, 1);
    bench->builder = builder_new(engine, false);
    bench->operations = ink_operations_new(bench->builder, story_seeds);
    g_auto(GStrv) each = g_strsplit(lists, ";", -1);
    for (char **list = each; *list; list++) declare_list(bench->operations, *list);
    assert_true(ink_seal_lists(bench->operations));
    return bench;
}

void workbench_free(Workbench *bench) {
    ink_operations_free(bench->operations);
    game_free(bench->game);
    jit_free(bench->jit);
    program_free(bench->builder ? builder_finish(bench->builder) : bench->program);
    g_free(bench);
}

static Value list_value(Workbench *bench, const char *literal) {
    bool empty = literal[1] == ':';
    g_autofree char *inside = g_strndup(literal + 1 + empty, strlen(literal) - 2 - empty);
    g_auto(GStrv) names = g_strsplit(inside, " ", -1);
    const char *const *given = (const char *const *)names;
    size_t count = g_strv_length(names);
    Value value;
    assert_null(ink_list(bench->operations, given, empty ? 0 : count, given, count, &value));
    return value;
}

Value workbench_value(Workbench *bench, const char *literal) {
    if (*literal == '(') return list_value(bench, literal);
    if (*literal == '\'') return builder_text(bench->builder, literal + 1);
    if (g_str_has_prefix(literal, "->")) return ink_place(bench->operations, 0, literal + 2);
    if (g_str_equal(literal, "void")) return VALUE_VOID;
    if (g_ascii_isalpha(*literal)) return value_truth(g_str_equal(literal, "true"));
    double number = g_ascii_strtod(literal, NULL);
    return strchr(literal, '.') ? value_single((float)number) : value_number(number);
}

Slot workbench_slot(Workbench *bench, const char *literal) {
    return builder_slot(bench->builder, workbench_value(bench, literal));
}

const char *workbench_run(Workbench *bench, int64_t game) {
    if (bench->builder) {
        builder_emit(bench->builder, OP_END, builder_ending(bench->builder, "end"), 0, 0);
        bench->program = builder_finish(g_steal_pointer(&bench->builder));
        bench->game = game_new(bench->program, &(Options){0});
        bench->game->jit = bench->jit = jit_new(bench->program);
    }
    game_begin(bench->game, key_of_game(1, game));
    assert_int_equal(machine_run(bench->game), STOP_OVER);
    const GameEnd *end = &bench->game->state.end;
    return end->kind == OUTCOME_ENDING ? NULL : end->name;
}

const char *workbench_text(Workbench *bench, Slot slot) {
    Formatter formatter = {bench->text, 0, LIMIT_STRING_BYTES};
    assert_true(print_typed(&formatter, &bench->game->store, bench->game->slots[slot]));
    return bench->text;
}
