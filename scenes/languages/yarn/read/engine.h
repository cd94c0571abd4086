/* What the files of a Unity, Godot, .NET or Rust project say of its version of Yarn Spinner. */
#pragma once

#include "scenes/languages/yarn/read/versions.h"

/* Searches that absolute folder and those above it. A finding is added to the sources as a built-in
 * file, so that results keep it, though not the engine's files, and replay by it. */
void yarn_engine_gather(const char *folder, Sources *sources);
/* Narrows the range by that finding, if the sources have one. */
void yarn_engine_narrow(const Ast *ast, YarnVersions *versions);
