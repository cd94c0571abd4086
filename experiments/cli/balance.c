#include "experiments/cli/command.h"

static bool balance(const Arguments *arguments G_GNUC_UNUSED, GError **error) {
    return fail_input(error, "balance is not built yet");
}

const Command COMMAND_BALANCE = {
    .name = "balance",
    .operands = {"GAME"},
    .summary = "Measure what each response is worth",
    .about = ABOUT_GAME,
    .examples = "",
    .flags = (const Flag *const[]){NULL},
    .run = balance,
};
