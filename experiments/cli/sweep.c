#include "experiments/cli/command.h"

static bool sweep(const Arguments *arguments G_GNUC_UNUSED, GError **error) {
    return fail_input(error, "sweep is not built yet");
}

const Command COMMAND_SWEEP = {
    .name = "sweep",
    .operands = {"GAME"},
    .summary = "Measure a game over a grid of settings",
    .about = ABOUT_GAME,
    .examples = "",
    .flags = (const Flag *const[]){NULL},
    .run = sweep,
};
