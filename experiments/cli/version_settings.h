/* The settings in which two versions were made to differ. */
#pragma once

#include "experiments/cli/versions.h"
#include "model/util/arena.h"

/* Of SettingChange, whose strings are in the arena or the versions. Both must have results. */
GArray *version_settings_changed(const Version *old, const Version *new, Arena *arena);
