#include "experiments/cli/command.h"

static bool tune(const Arguments *arguments G_GNUC_UNUSED, GError **error) {
    return fail_input(error, "tune is not built yet");
}

const Command COMMAND_TUNE = {
    .name = "tune",
    .operands = {"GAME"},
    .summary = "Find settings that meet targets",
    .about = ABOUT_GAME,
    .examples = "",
    .flags = (const Flag *const[]){NULL},
    .run = tune,
};
